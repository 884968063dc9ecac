"""What Python does for the playground. tests/book/test_playground.py plays it."""

import re
from html import unescape

import pytest

from alteach.replication.baram import baram_folds, tuned_svm
from alteach.replication.baram.examples import EXAMPLES, example_learners
from alteach.widgets import Playground
from alteach.widgets.playground.race import GAMMA, PROBLEMS, STARTS, fold_of


@pytest.mark.parametrize(
    ("problems", "options", "cure"),
    [
        (["banana"], {}, "Give any of 'xor', 'ring'"),
        ([["xor", "ring"]], {}, "each as its own argument"),
        ([], {"budget": 0}, "budget"),
        ([], {"budget": 101}, "at most 100"),
        ([], {"seed": -1}, "seed"),
    ],
)
def test_bad_arguments_are_refused(problems, options, cure):
    with pytest.raises(ValueError, match=cure):
        Playground(*problems, **options)


def test_only_the_chosen_problems_are_offered_in_their_order():
    html = Playground("satellites", "xor", budget=2)._repr_html_()
    titles = re.findall(r'"title":"(.*?)"', unescape(html))
    assert titles == ["Satellites", "XOR"]


def test_a_seed_fixes_the_game():
    first, again, other = (
        Playground("xor", budget=2, seed=seed)._repr_html_() for seed in (0, 0, 1)
    )
    assert first == again != other


@pytest.mark.parametrize("name", PROBLEMS)
def test_each_start_has_the_same_pool_and_its_own_label_of_each_class(name):
    folds = [fold_of(name, 0, start) for start in range(STARTS)]
    assert len({tuple(fold.start) for fold in folds}) == STARTS
    for fold in folds:
        assert (fold.X == folds[0].X).all()
        assert fold.y[fold.start].tolist() == [-1, 1]


def test_the_kernel_width_is_the_one_that_cross_validation_picks():
    widths = {example_learners(name)["SIMPLE"].model.gamma for name in EXAMPLES}
    assert widths | {tuned_svm(baram_folds("xor", 1)[0]).gamma} == {GAMMA}
