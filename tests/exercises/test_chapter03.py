import numpy as np
import pytest
from scipy.optimize import nnls

from alteach.exercises import check, watch
from alteach.strategies import Random


def mixing(
    simple=lambda f: -np.abs(f),
    curious=lambda state, f: state.rng.random(len(f)),
    when=lambda round_: round_ % 3 == 2,
):
    def mixed(state):
        f = state.model.decision(state.unlabelled)
        return curious(state, f) if when(state.round) else simple(f)

    return mixed


@pytest.mark.parametrize(
    "right",
    [
        mixing(),
        mixing(simple=lambda f: -(f**2)),
        mixing(simple=lambda f: list(1 / np.abs(f))),
        mixing(simple=lambda f: np.abs(f) == np.abs(f).min()),
        mixing(curious=lambda state, f: state.rng.permutation(f)),
        mixing(curious=lambda state, f: np.eye(len(f))[state.rng.integers(len(f))]),
        # Equal scores are how chapter 1 teaches random sampling.
        mixing(curious=lambda state, f: Random().score(state)),
    ],
)
def test_accepts_any_scores_that_ask_the_right_rows(right, capsys):
    check("3.3", right)
    assert "correct" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("wrong", "hint"),
    [
        (mixing(simple=np.abs), "Negate it"),
        (mixing(simple=lambda f: -f), "on either side"),
        (mixing(simple=np.zeros_like), "random in round 0"),
        (mixing(when=lambda round_: round_ % 3 == 0), "random in round 0"),
        (mixing(when=lambda round_: False), "Round 2 should be random"),
        (mixing(when=lambda round_: round_ in (2, 5, 8)), "Round 11 should be random"),
        (mixing(when=lambda round_: round_ in range(2, 80, 3)), "Round 101 should be"),
        (mixing(curious=lambda _, f: np.random.default_rng().random(len(f))), "not repeat"),
        (mixing(curious=lambda _, f: np.random.default_rng(0).random(len(f))), "the seed"),
        (mixing(curious=lambda state, f: state.rng.random(len(f)) - abs(f)), "favours"),
        (mixing(curious=lambda state, f: state.rng.random()), "one score for each row"),
        (lambda state: None, "returns nothing"),
    ],
)
def test_says_what_is_wrong(wrong, hint):
    with pytest.raises(AssertionError, match=hint):
        check("3.3", wrong)


def test_a_strategy_fitted_to_the_fixed_rounds_is_rejected():
    with pytest.raises(AssertionError, match="should be random"):
        check("3.3", mixing(when=lambda round_: round_ in (2, 5, 8, 11, 14, 101)))


def solver(rounds=100, returns=True, corrected=lambda K, by: K + by * np.eye(len(K))):
    def guess_and_solve(K, y, correction):
        rows = list(range(len(y)))
        for _ in range(rounds):
            c = np.zeros(len(y))
            c[rows] = np.linalg.solve(corrected(K, correction)[np.ix_(rows, rows)], y[rows])
            short = (y * (K @ c) < 1) & (c == 0) & returns
            before, rows = rows, np.flatnonzero((y * c > 0) | short).tolist()
            if rows == before:
                break
        return c

    return guess_and_solve


def by_least_squares(K, y, correction):
    """The dual as non-negative least squares. It changes K, and returns a list."""
    K[np.diag_indices(len(y))] += correction
    root = np.linalg.cholesky(K * np.outer(y, y))
    return list(y * nnls(root.T, np.linalg.solve(root, np.ones(len(y))))[0])


RIGHT = [solver(), by_least_squares]


@pytest.mark.parametrize("right", RIGHT)
def test_accepts_any_right_solver(right, capsys):
    check("3.6", right)
    assert "correct" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("wrong", "hint"),
    [
        (solver(rounds=1), "should rest"),
        (solver(returns=False), r"\[-3, 2\].*have to come back"),
        (solver(corrected=lambda K, by: K + 2 * np.eye(len(K))), "should be its label"),
        (solver(corrected=lambda K, by: K + by + 1e-3 * np.eye(len(K))), "diagonal alone"),
        (lambda K, y, by: np.abs(solver()(K, y, by)), "label's sign"),
        (lambda K, y, by: [c for c in solver()(K, y, by) if c], "even if 0"),
        (lambda K, y, by: y * np.nan, "NaN"),
        (
            lambda K, y, by: solver()(K, y, by) if len(y) < 5 else 0.0 * y,
            "demand is not met",
        ),
    ],
)
def test_says_what_is_wrong_with_a_solver(wrong, hint):
    with pytest.raises(AssertionError, match=hint):
        check("3.6", wrong)


def capped(
    blank=lambda c, y: np.zeros(len(y)),
    leaves=lambda c, y: y * c < 0,
    may_join=lambda S: ~S,
    move=lambda S, out, into: (S & ~out) | into,
    rounds=100,
):
    """The loop as the text gives it, which returns c when its rounds run out."""

    def guess_and_solve(K, y, correction):
        S, c = np.ones(len(y), bool), np.zeros(len(y))
        for _ in range(rounds):
            c = blank(c, y)
            c[S] = np.linalg.solve(K[S][:, S] + correction * np.eye(S.sum()), y[S])
            out, into = S & leaves(c, y), may_join(S) & (y * (K @ c) < 1)
            if not (out | into).any():
                break
            S = move(S, out, into)
        return c

    return guess_and_solve


@pytest.mark.parametrize("rounds", [99, 100])
@pytest.mark.parametrize(
    ("slip", "hint"),
    [
        ({"blank": lambda c, y: np.zeros_like(y)}, "are integers.*zeros_like"),
        ({"blank": lambda c, y: c}, "every coefficient at 0"),
        ({"leaves": lambda c, y: c < 0}, "sign with its label"),
        (
            {"may_join": lambda S: True, "move": lambda S, out, into: S ^ (out | into)},
            "resting rows alone",
        ),
    ],
)
def test_names_the_slip_in_a_loop_that_runs_out_of_rounds(slip, hint, rounds):
    with pytest.raises(AssertionError, match=hint):
        check("3.6", capped(**slip, rounds=rounds))


def test_a_loop_that_finds_the_svm_but_never_notices_is_accepted():
    check("3.6", capped(may_join=lambda S: True))


def test_the_picture_shows_how_far_off_a_solver_is():
    right, wrong = (watch("3.6", each).parts() for each in (by_least_squares, solver(1)))
    assert right["sentence"].endswith(" is 0.000.")
    assert not wrong["sentence"].endswith(" is 0.000.")
    assert "42 of the 42" in wrong["sentence"]
