"""Build the experiment that tests J/2 against the excess log-loss of real fits."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from alteach.arrays import Floats, Labels
from alteach.exercises.checking import cases, require, require_numbers
from alteach.exercises.mistakes import require_right
from alteach.exercises.panel import Panel
from alteach.exercises.picture import Picture
from alteach.palette import style_of
from alteach.plain.deficiency import mean_of
from alteach.plain.design import criterion, inverse_information
from alteach.plain.logistic import (
    excess_log_loss,
    log_likelihoods,
    newton_fit,
    sigma,
    weighted_rows,
)

_FIT_TOLERANCE = 1e-3  # wide enough for any optimiser that has converged
_SIZES, _DRAWS, _COPIES = (40, 80, 160), 30, 4


class Trial(NamedTuple):
    """The arguments of the student's function."""

    X: Floats
    V: Floats
    w_star: Floats
    mu: float
    labellings: Labels


def exercise_5(predict_and_measure: Callable[..., Any]) -> None:
    for count, rng in enumerate(cases()):
        features = 2 + count % 3
        X = _unit_rows(8 + 4 * count + int(rng.integers(4)), features, rng)
        V = _unit_rows(int(rng.integers(5, 12)), features, rng)
        w_star, mu = 2 * rng.normal(size=features), round(rng.uniform(0.1, 0.8), 2)
        labellings = _labellings(X, w_star, int(rng.integers(3, 6)), rng)
        labellings[-1] = 1  # only the regulariser keeps this fit finite
        trial = Trial(X, V, w_star, mu, labellings)
        predicted, losses = _run(predict_and_measure, trial)
        _require_prediction(predicted, trial)
        _require_losses(losses, trial)


def watch_5(predict_and_measure: Callable[..., Any]) -> Picture:
    rng, w_star = np.random.default_rng(0), np.array([3.0, 0, 0, 0, 0])
    V, pool = _unit_rows(40, 5, rng), _unit_rows(max(_SIZES) // _COPIES, 5, rng)
    X = np.repeat(pool, _COPIES, axis=0)
    teachers = {
        "A new toss for every copy": _labellings(X, w_star, _DRAWS, rng),
        "One toss for all four copies": np.repeat(
            _labellings(pool, w_star, _DRAWS, rng), _COPIES, axis=1
        ),
    }
    found = {}
    for title, labellings in teachers.items():
        trials = (Trial(X[:n], V, w_star, 1 / 9, labellings[:, :n]) for n in _SIZES)
        predicted, losses = zip(
            *(_run(predict_and_measure, t) for t in trials), strict=True
        )
        found[title] = np.array(predicted), np.array(losses).T
    drawn = [
        line for half, losses in found.values() for line in (half, losses.mean(axis=0))
    ]
    limits = min(0, np.min(drawn)), max(1, 1.2 * np.max(drawn))
    panels = [
        Panel(
            title,
            f"{title}: your J/2 and your measured losses, against the number of rows.",
            "training rows",
            "excess log-loss",
            ylim=limits,
        )
        .curve("Predicted by J/2", half, _SIZES, "#222222")
        .curve("Measured", losses, _SIZES, style_of("Yours")["color"])
        for title, (half, losses) in found.items()
    ]
    (half, apart), (_, shared) = found.values()
    return Picture(
        panels,
        f"With {_SIZES[-1]} rows you predict {half[-1]:.1f}. Over {_DRAWS} labellings, you "
        f"measure {mean_of(apart[:, -1]):.1f} when every copy has its own toss, and "
        f"{mean_of(shared[:, -1]):.1f} when the copies share one.",
    )


def _run(predict_and_measure: Callable[..., Any], t: Trial) -> tuple[float, Floats]:
    got = predict_and_measure(
        t.X.copy(), t.V.copy(), t.w_star.copy(), t.mu, t.labellings.copy()
    )
    require(got is not None and got is not Ellipsis, "Your function returns nothing yet.")
    require(
        isinstance(got, tuple | list) and len(got) == 2,
        "Return two things: the prediction, and the losses of the labellings.",
    )
    draws = len(t.labellings)
    predicted = require_numbers(got[0], (), "For the prediction, which is one number,")
    losses = require_numbers(got[1], (draws,), f"For the losses of {draws} labellings,")
    require(np.isfinite(predicted), "Your prediction is NaN or infinity.")
    require(
        np.isfinite(losses).all(),
        "Your losses hold NaN or infinity. Print your fitted weights. If they blow up, look "
        "at Newton's step. If they do not, look at what you take the logarithm of.",
    )
    return float(predicted), losses.astype(float)


def _require_prediction(got: float, t: Trial) -> None:
    def half(training: Floats, validation: Floats) -> float:
        return criterion(validation, inverse_information(t.mu, training)) / 2

    Z, Z_valid = weighted_rows(t.X, t.w_star), weighted_rows(t.V, t.w_star)
    wanted = half(Z, Z_valid)
    slips = [
        (2 * wanted, "Your prediction is J. Eq. (12.10) has half of it."),
        (
            half(t.X, Z_valid),
            "Your A counts every training row in full. Weight each by its D.",
        ),
        (half(Z, t.V), "Your M counts every validation row in full. Weight each by its D."),
        (half(t.X, t.V), "That is TED's criterion. Weight the rows of A and of M by D."),
        (half(Z, Z), "Your M is made of the training rows. Make it from V."),
        (wanted / len(t.V), "Sum the prediction over the rows of V; do not average."),
    ]
    case = f"For the prediction, with {len(t.X)} rows, mu = {t.mu} and D taken at w_star,"
    require_right(got, wanted, case, slips, tolerance=1e-6)


def _require_losses(got: Floats, t: Trial) -> None:
    fits = newton_fit(t.X, t.labellings, t.mu)
    wanted, true = excess_log_loss(t.V, t.w_star, fits), log_likelihoods(t.V @ t.w_star)
    at_zero = inverse_information(t.mu, t.X / 2)
    misses = (fits - t.w_star) @ weighted_rows(t.V, t.w_star).T
    slips = [
        *_measuring_slips(t, fits),
        (
            wanted - (np.exp(true) * true).sum(),
            "Your losses are the whole log-loss. Subtract what the true weights suffer.",
        ),
        (
            -wanted,
            "Your losses have the wrong sign. A fit suffers more than the true weights.",
        ),
        (wanted / len(t.V), "Sum each loss over the rows of V; do not average."),
        (wanted / np.log(2), "Your losses are in bits. Use natural logarithms."),
        (
            (misses**2).sum(axis=1) / 2,
            "Your losses come from the parabola, which is one of the approximations on trial. "
            "Use the log-loss itself.",
        ),
        (
            excess_log_loss(t.V, t.w_star, t.labellings @ t.X @ at_zero / 2),
            "Your fits stop after one Newton step. Repeat it, with a new gradient and A.",
        ),
    ]
    case = (
        f"With {len(t.X)} rows and mu = {t.mu}, your prediction is right, but not your "
        f"losses. The first labelling's fit is w = {fits[0].round(3)}. Print yours: if it "
        "differs, look at step 2, and if it agrees, at step 3. For the losses,"
    )
    require_right(got, wanted, case, slips, _FIT_TOLERANCE)


def _measuring_slips(t: Trial, fits: Floats) -> list[tuple[Floats, str]]:
    """What right fits give if the log-loss is taken wrongly."""
    true, fitted = t.V @ t.w_star, fits @ t.V.T
    p, own = sigma(true), sigma(fitted)

    def loss(f: Floats, plus: Any, minus: Any = None) -> Floats:
        minus = 1 - plus if minus is None else minus
        return (plus * np.logaddexp(0, -f) + minus * np.logaddexp(0, f)).sum(axis=-1)

    def excess(plus: Any, minus: Any = None) -> Floats:
        return loss(fitted, plus, minus) - loss(true, plus, minus)

    cure = "In the log-loss, p is the true probability of +1, which comes from w_star."
    own_p = f"Your p is the fit's own probability. {cure}"
    hard_p = f"Your p is a hard label. {cure}"
    told = 1.0 * (t.labellings > 0)
    return [
        (
            excess_log_loss(t.X, t.w_star, fits),
            "You sum each loss over the training rows. Sum it over the rows of V.",
        ),
        (
            loss(fits @ t.X.T, told) - loss(t.X @ t.w_star, told),
            f"You measure each fit on its own training labels. Sum over the rows of V. {cure}",
        ),
        (loss(fitted, own) - loss(true, p), own_p),
        (excess(own), own_p),
        (excess(1.0 * (true > 0)), hard_p),
        (excess(np.sign(true)), hard_p),
        (excess(1.0 * (fitted > 0)), hard_p),
        (loss(fitted, 1.0 * (fitted > 0)) - loss(true, 1.0 * (true > 0)), hard_p),
        (
            excess(p, 0),
            "Your log-loss has only the term for the label +1. Add the term for −1, whose "
            "weight is 1 − p.",
        ),
        (excess(p, 1), "Your log-loss counts the label −1 in full. Its weight is 1 − p."),
    ]


def _unit_rows(count: int, features: int, rng: np.random.Generator) -> Floats:
    rows = rng.normal(size=(count, features))
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def _labellings(X: Floats, w_star: Floats, draws: int, rng: np.random.Generator) -> Labels:
    return np.where(rng.random((draws, len(X))) < sigma(X @ w_star), 1, -1)
