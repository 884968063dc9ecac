"""Every answer, worked out again from the hand-out's data by the package or by brute force.

HOMEWORK_SEEDS=300 soaks more seeds than CI can afford.
"""

import json
import os
import re
from functools import cache
from itertools import combinations, product
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import optimize, stats
from scipy.spatial.distance import cdist
from scipy.special import expit, softmax
from sklearn import metrics
from sklearn.neighbors import KNeighborsClassifier

from alteach.plain import boundary_variance, comb, deficiency, design, exp3, exp4, svm
from alteach.plain.logistic import weighted_rows
from course.homework import judge
from course.homework.assignment import TITLES, draw_assignment, result
from course.homework.notebooks import hand_out
from course.homework.question import Function
from course.homework.seed import Seed

SEEDS = range(int(os.environ.get("HOMEWORK_SEEDS", 8)))
BOOK = Path(__file__).parents[2] / "book"


@cache
def seed(number):
    return Seed(f"seed {number}")


@cache
def drawn(part, number):
    return draw_assignment(part, seed(number))


def bits(p):
    return stats.entropy(p, base=2)


def coin(p):
    return bits(np.array([p, 1 - p]))


def greedily(score, rows, size):
    batch = []
    for _ in range(size):
        batch.append(
            max((r for r in rows if r not in batch), key=lambda r: score([*batch, r]))
        )
    return batch


def part_1(d):
    p = d.past_wells / d.past_wells.sum()

    def tests(place, low=0, high=8):
        if high - low == 1:
            return 0
        cut = min(range(low + 1, high), key=lambda c: abs(p[low:c].sum() - p[c:high].sum()))
        return 1 + (tests(place, low, cut) if place < cut else tests(place, cut, high))

    def vote_chances(K, labelled, y):
        votes = [
            np.array(
                [
                    1 + sum(k[i] for i, a in zip(labelled, y, strict=True) if a == c)
                    for k in K
                ]
            )
            for c in (1, -1)
        ]
        return votes[0] / sum(votes)

    def worst_doubt(K, labelled, y):
        U = [i for i in range(len(K)) if i not in labelled]
        return [
            max(coin(vote_chances(K, [*labelled, x], [*y, a])[U]).mean() for a in (1, -1))
            for x in U
        ]

    def wary_farthest(X, labelled, count, skip):
        asked = []
        for _ in range(count):
            gaps = cdist(X, X[labelled + asked]).min(axis=1)
            asked.append(sorted(np.flatnonzero(gaps), key=lambda i: -gaps[i])[skip])
        return asked

    def errors(rows):
        X, y = d.survey, d.survey_labels
        fits = (KNeighborsClassifier(1).fit(X[rows[:n]], y[rows[:n]]) for n in range(2, 10))
        return [np.sum(fit.predict(X) != y) for fit in fits]

    def features(X):
        ones = np.c_[np.ones(len(X)), X]
        return np.array([np.outer(x, x).ravel() for x in ones])

    curves = d.active_runs, d.passive_runs, d.ceilings
    longer = [
        np.c_[d.active_runs, *[d.active_runs[:, -1]] * 20],
        np.c_[d.passive_runs, *[d.ceilings] * 20],
    ]
    known, others = features(d.known_rows), features(d.candidates)
    c = svm.solve(known @ known.T, [1, -1])
    f = others @ (c @ known)
    runs = [[0, *wary_farthest(d.survey, [0], 8, skip)] for skip in (0, 4)]
    gaps = [cdist(d.survey, d.survey[rows]).min(axis=1) for rows in runs]
    counts = [tests(place) for place in range(8)]
    return {
        "halving_tests": counts,
        "halving_mean": np.repeat(counts, d.past_wells).mean(),
        "scanning_mean": sum(p[sample:].sum() for sample in range(7)),
        "fewest_tests": bits(p),
        "deficiency_at_4": deficiency.deficiency(*curves),
        "deficiency_without": [
            deficiency.deficiency(*(np.delete(a, i, 0) for a in curves)) for i in range(3)
        ],
        "deficiency_error": deficiency.deficiency_error(*curves),
        "deficiency_at_24": deficiency.deficiency(*longer, d.ceilings),
        "coefficients": c,
        "decision_values": f,
        "simple_order": np.argsort(abs(f)),
        "kff_scores": cdist(others, known, "sqeuclidean").min(axis=1),
        "vote_chances": vote_chances,
        "worst_doubt": worst_doubt,
        "wary_farthest": wary_farthest,
        "plain_errors": errors(runs[0]),
        "wary_errors": errors(runs[1]),
        "last_gaps": [*np.max(gaps, axis=1), *np.mean(gaps, axis=1)],
    }


def part_2(d):
    def after(arms, rewards):
        logs = np.zeros(3)
        for arm, reward in zip(arms, rewards, strict=True):
            p = exp3.probabilities(softmax(logs), d.game_eta)
            logs = exp3.reweigh(logs, exp3.estimates(p, arm, reward), d.game_eta, 3)
        return logs * 3 / d.game_eta, exp3.probabilities(softmax(logs), d.game_eta)

    def miss(reward):
        arm = 3 - sum(d.game_arms)
        return (
            after([*d.game_arms, arm], [*d.game_rewards, reward])[1][arm] - d.later_chance
        )

    def accuracy(claimed, right):
        flagged = np.isin(np.arange(200), np.r_[:right, 200 - claimed + right : 200])
        return np.mean(flagged == (np.arange(200) < d.minority_rows))

    def squared_errors(p, losses, kappa):
        return p @ (np.diag(losses / (p + kappa)) - losses) ** 2

    def replay(arms, losses, m, rate, kappa):
        logs = np.zeros(m)
        for arm, loss in zip(arms, losses, strict=True):
            logs[arm] -= rate * loss / (softmax(logs)[arm] + kappa)
        return softmax(logs)

    def rank_advice(scores, decay):
        runs = [range(np.sum(scores > s), np.sum(scores >= s)) for s in scores]
        weights = np.array([sum(decay**r / len(run) for r in run) for run in runs])
        return weights / weights.sum()

    def shared_weights(weights, advice, arm, reward, eta, share):
        k, m = advice.shape
        p = exp4.probabilities(weights / weights.sum(), advice, eta)
        credits = exp4.estimates(advice[:, arm], p[arm], reward)
        new = softmax(exp3.reweigh(np.log(weights), credits, eta, m))
        return np.where(np.eye(k), 1 - share, share / (k - 1)) @ new

    def play(payouts, greedy):
        weights, won = np.ones(3) / 3, 0
        for rewards, toss in zip(payouts, d.coins, strict=True):
            p = exp4.probabilities(weights, d.panel, 0.3)
            arm = p.argmax() if greedy else np.searchsorted(np.cumsum(p), toss)
            weights = shared_weights(weights, d.panel, arm, rewards[arm], 0.3, 0)
            won += rewards[arm]
        return weights, won

    totals, p = after(d.game_arms, d.game_rewards)
    cems = coin(d.claimed / 200)
    possible = [
        accuracy(n, right)
        for n in (d.claimed[0], 200 - d.claimed[0])
        for right in range(max(0, n + d.minority_rows - 200), min(n, d.minority_rows) + 1)
    ]
    experts = [sum(advice @ rewards for rewards in d.payouts) for advice in d.panel]
    (by_lot, won), (greedy, greedy_won) = play(d.payouts, False), play(d.payouts, True)
    return {
        "estimated_totals": totals,
        "third_chances": p,
        "torn_reward": optimize.brentq(miss, 0, 1.01),
        "estimate_spreads": stats.bernoulli(p).std() / p,
        "cems": cems,
        "accuracies": list(map(accuracy, d.claimed, d.rightly_claimed)),
        "comb_rewards": list(map(comb.utility, cems, cems[1:])),
        "accuracy_range": [min(possible), max(possible)],
        "squared_errors": squared_errors,
        "replay": replay,
        "rank_advice": rank_advice,
        "shared_weights": shared_weights,
        "expert_totals": experts,
        "drawn_weights": by_lot,
        "greedy_weights": greedy,
        "control_weights": play(np.full((60, 4), 0.5), True)[0],
        "regrets": [max(experts) - won, max(experts) - greedy_won],
    }


def criterion(V, mu, rows):
    return design.criterion(V, design.inverse_information(mu, np.array(rows, dtype=float)))


def part_3(d):
    def ted(*batch):
        return criterion(d.targets, 1, [d.told_row, *d.on_offer[list(batch)]])

    def curvature(x, counts):
        def loss(w):
            return np.sum(counts * (np.exp(w * x) - np.exp(d.true_weight * x) * w * x))

        w, step = d.true_weight, 1e-4
        return (loss(w + step) - 2 * loss(w) + loss(w - step)) / step**2

    def rises(Z, M, A0):
        def J(rows):
            return np.linalg.solve(A0 + sum(np.outer(z, z) for z in rows), M).trace()

        return [J(np.delete(Z, i, 0)) - J(Z) for i in range(len(Z))]

    def prune(Z, M, A0, size):
        kept = np.arange(len(Z))
        while len(kept) > size:
            kept = np.delete(kept, np.argmin(rises(Z[kept], M, A0)))
        return kept

    def label_values(X, w, labelled, mu, prices, batch=()):
        Z = X * np.sqrt(expit(X @ w) * expit(-X @ w))[:, None]
        V, known = np.delete(Z, labelled, 0), [*labelled, *batch]
        falls = [criterion(V, mu, Z[known]) - criterion(V, mu, [*Z[known], z]) for z in Z]
        return np.where(np.isin(range(len(X)), known), 0, falls / prices)

    def spend(X, w, labelled, mu, prices, money):
        batch = []
        while True:
            affordable = prices <= money - prices[batch].sum()
            values = label_values(X, w, labelled, mu, prices, batch) * affordable
            if not values.any():
                return batch
            batch.append(values.argmax())

    def every_batch(Z, mu):
        return {b: criterion(Z, mu, Z[list(b)]) for b in combinations(range(14), 3)}

    gains = [ted() - ted(i) for i in range(5)]
    pair = greedily(lambda batch: -ted(*batch), range(5), 2)
    A = curvature(d.sites, d.repeats)
    fitted, true = (
        every_batch(weighted_rows(d.clinic, w), 0.1) for w in (d.w_fitted, d.w_true)
    )
    unweighted = every_batch(d.clinic, 0.4)
    bound, flat, ideal = (min(js, key=js.get) for js in (fitted, unweighted, true))
    nearest = tuple(sorted(np.argsort(abs(d.clinic @ d.w_fitted))[:3]))
    noise = stats.poisson(np.exp(d.true_weight * d.sites)).var()
    line = np.linspace(0, 20, 20001)
    return {
        "j_now": ted(),
        "first_gains": gains,
        "second_gains": [ted(pair[0]) - ted(pair[0], i) for i in range(5)],
        "j_after": [ted(*np.argsort(gains)[-2:]), ted(*pair)],
        "information": A,
        # The push's variance, over the square of the curvature.
        "weight_spread": np.sqrt(d.repeats @ (noise * d.sites**2)) / A,
        "excess_loss": curvature(d.watched, 1) / 2 / A,
        "best_site": line[np.argmax(line**2 * np.exp(d.true_weight * line))],
        "rises": rises,
        "prune": prune,
        "label_values": label_values,
        "spend": spend,
        "fitted_batch": bound,
        "ted_batch": flat,
        "true_js": [true[batch] for batch in (bound, flat, nearest, ideal)],
        "random_j": np.mean(list(true.values())),
    }


def part_4(d):
    def variances(row, *noises):
        rows = [row] * len(noises)
        among = d.covariance[np.ix_(rows, rows)] + np.diag(noises)
        across = d.covariance[rows]
        return np.diag(d.covariance - across.T @ np.linalg.solve(among, across))

    def gain(row, *noises):
        return d.doubts @ (np.diag(d.covariance) - variances(row, *noises))

    def sign_test(first, second):
        wins, played = np.sum(first > second), np.sum(first != second)
        return stats.binomtest(wins, played).pvalue if played else 1

    def holm(p):
        return [min(1, max(q * np.sum(p >= q) for q in p[p <= one])) for one in p]

    def cohens_kappa(before, after):
        return metrics.cohen_kappa_score(before, after) if len({*before, *after}) > 1 else 0

    def stopping_round(history, level, window):
        kappas = list(map(cohens_kappa, history, history[1:]))
        calm = np.flatnonzero(
            np.convolve(kappas, np.ones(window) / window, "valid") >= level
        )
        return calm[0] + window if len(calm) else -1

    def halves(table):
        masks = [np.array(m) for m in product([False, True], repeat=8) if sum(m) == 4]
        winners = [(table[np.argmin(table @ mask)], mask) for mask in masks]
        return np.mean([(row @ mask / 4, row @ ~mask / 4) for row, mask in winners], axis=0)

    t = stats.ttest_rel(d.ours, d.theirs).statistic
    leads = d.ours - d.theirs
    row = np.argmax([gain(i, 2) for i in range(3)])
    others = d.trials.sum(axis=1, keepdims=True) - d.trials
    return {
        "paired_t": t,
        "unpaired_t": stats.ttest_ind(d.ours, d.theirs, equal_var=False).statistic,
        "share_as_extreme": stats.permutation_test(
            [leads], np.sum, permutation_type="samples"
        ).pvalue,
        "folds_needed": next(n for n in range(2, 999) if t * np.sqrt(n / 6) >= 5),
        "hasty_gains": [gain(i, 2) for i in range(3)],
        "variances_after": np.diag(boundary_variance.after_label(d.covariance, row)),
        "gains_for_the_money": [gain(row, 0.5), gain(row, 2, 2)],
        "variance_left": d.doubts @ variances(row, 0),
        "sign_test": sign_test,
        "holm": holm,
        "cohens_kappa": cohens_kappa,
        "stopping_round": stopping_round,
        "reported": d.trials.mean(axis=1).min(),
        "left_out": d.trials[others.argmin(axis=0), range(8)],
        "choosing_and_judging": halves(d.trials),
        "optimism": [halves(d.trials[:k]) @ [-1, 1] for k in (2, 4, 8)],
    }


def part_5(d):
    def posterior(chances):
        return d.beliefs * chances / (d.beliefs @ chances)

    def expected_fall(p):
        return sum(
            d.beliefs @ q * (bits(d.beliefs) - bits(posterior(q))) for q in (p, 1 - p)
        )

    def labels_bought(frauds):
        bands = np.repeat([0, 1, 2], d.bought)
        truth = np.concatenate(
            [np.arange(n) < k for n, k in zip(d.bought, frauds, strict=True)]
        )
        return {
            "y_true": truth,
            "y_pred": bands == 0,
            "sample_weight": 1 / d.band_chances[bands],
        }

    def batch_ignorance(P, rows):
        answers = np.array(list(product([0, 1], repeat=len(rows))))
        joint = np.where(answers, P[:, None, rows], 1 - P[:, None, rows]).prod(axis=2)
        return bits(joint.sum(axis=0)) + np.log2(len(P)) - bits(joint.ravel())

    def score(K, rows, worth):
        cover = np.zeros(len(K))
        for row in rows:
            cover += K[row] * (1 - cover)
        return np.average(cover, weights=worth)

    def cover_gains(K, labelled, worth):
        return [
            score(K, {*labelled, i}, worth) - score(K, labelled, worth)
            for i in range(len(K))
        ]

    def cover_batch(K, labelled, worth, size):
        rows = set(range(len(K))) - set(labelled)
        return greedily(lambda batch: score(K, labelled + batch, worth), rows, size)

    def one_draw(losses, share):
        p = (1 - share) * d.model_doubt / d.model_doubt.sum() + share / 40
        values = losses / (40 * p)
        return p, p @ values, np.sqrt(np.cov(values, aweights=p, ddof=0) / 10)

    falls = [expected_fall(p) for p in d.opinions.T]
    after = posterior(1 - d.opinions[:, np.argmax(falls)])
    sample = labels_bought(d.frauds)
    _, fp, fn, tp = metrics.confusion_matrix(**sample).ravel()
    p, mean, _ = one_draw(d.mistakes, 0)
    culprit = np.argmax(d.mistakes / p)
    mended = d.mistakes * (np.arange(40) != culprit)
    return {
        "committee_chances": np.average(d.opinions, 0, d.beliefs),
        "ignorances": falls,
        "new_beliefs": after,
        "entropy_falls": [max(falls), bits(d.beliefs) - bits(after)],
        "naive_f1": metrics.f1_score(sample["y_true"], sample["y_pred"]),
        "stream_counts": [tp, fp, fn],
        "fair_scores": metrics.precision_recall_fscore_support(**sample, average="binary")[
            :3
        ],
        "error_rate": metrics.zero_one_loss(**sample, normalize=False) / 2000,
        "f1_with_one_more": metrics.f1_score(
            **labels_bought(d.frauds + np.array([0, 0, 1]))
        ),
        "batch_ignorance": batch_ignorance,
        "informative_batch": lambda P, size: greedily(
            lambda rows: batch_ignorance(P, rows), range(P.shape[1]), size
        ),
        "cover_gains": cover_gains,
        "cover_batch": cover_batch,
        "expected_estimates": [np.average(d.mistakes, weights=p), mean],
        "weighted_spreads": [one_draw(d.mistakes, s)[2] for s in (0, 0.25, 0.5, 0.75, 1)],
        "spreads_without": [one_draw(mended, s)[2] for s in (0, 1)],
        "chance_unseen": stats.binom.pmf(0, 10, p[culprit]),
    }


@pytest.mark.slow
@pytest.mark.parametrize(
    ("part", "solve"), list(enumerate([part_1, part_2, part_3, part_4, part_5], 1))
)
def test_another_method_gets_every_answer_from_the_hand_out(part, solve):
    for number in SEEDS:
        assignment, data = drawn(part, number), {"np": np}
        for cell in hand_out(assignment).cells:
            if cell.id.startswith("data"):
                exec(cell.source, data)
        answers = solve(SimpleNamespace(**data))
        for item in (task.item for task in assignment.tasks):
            ours, where = answers[item.name], (number, item.name)
            if isinstance(item, Function):
                for call in [
                    item.example[0],
                    *(c for test in item.tests for c in test.calls),
                ]:
                    assert judge.agrees(
                        result(ours, call), result(item.solution, call), 1e-8
                    ), where
            else:
                assert judge.agrees(ours, item.right, item.tolerance / 10), where


@pytest.mark.slow
@pytest.mark.parametrize("part", TITLES)
def test_one_seeds_answers_are_of_little_use_under_another(part):
    for tasks in zip(*(drawn(part, number).tasks for number in SEEDS), strict=True):
        items = [task.item for task in tasks]
        if isinstance(items[0], Function):
            items = [
                str([result(i.solution, c) for t in i.tests for c in t.calls])
                for i in items
            ]
            matches = [a == b for a, b in combinations(items, 2)]
        else:
            matches = [
                judge.agrees(a.right, b.right, a.tolerance)
                for a, b in combinations(items, 2)
            ]
        assert np.mean(matches) < 0.25, tasks[0].item.name


@cache
def chapter(number):
    (path,) = BOOK.glob(f"{int(number):02}-*.ipynb")
    return "\n".join("".join(c["source"]) for c in json.loads(path.read_bytes())["cells"])


@pytest.mark.parametrize("part", TITLES)
def test_what_a_question_cites_is_in_the_book(part):
    for question in drawn(part, 0).questions:
        text = " ".join(
            " ".join([question.opening, *(t.text for t in question.tasks)]).split()
        )
        for number, equation in re.findall(r"(?<=[.d] \()(\d+)\.(\d+)\)", text):
            assert rf"\tag{{{number}.{equation}}}" in chapter(number)
        reading = re.search(r"Reread (.*?)\*", text)[1]
        chapters = "\n".join(
            map(chapter, re.findall(r"(?:chapters?|\d and) (\d+)", reading))
        )
        assert chapters
        for heading in re.findall(r'"(.*?)"', reading):
            assert f"## {heading}" in chapters, (question.title, heading)
