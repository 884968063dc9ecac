"""The rules that docs/book.md gives for exercises that run in the page."""

import re
from copy import deepcopy
from itertools import count, cycle
from pathlib import Path

import nbformat
import numpy as np
import pytest
from exercise_boxes import runnable_by_page
from exercise_cells import exercises_in

from alteach.exercises import check, checking
from alteach.exercises.checking import NotYet
from alteach.exercises.page import run

PAGES = runnable_by_page(Path(__file__).parents[2] / "book")
CHECKED = {
    exercise.number: exercise
    for _, exercises in PAGES.values()
    for exercise in exercises
    if exercise.calls[0].startswith("check")
}


def test_a_chapter_has_one_method_to_build_and_watch(chapter_path):
    exercises = exercises_in(nbformat.read(chapter_path, as_version=4).cells)
    (main,) = [exercise for exercise in exercises if exercise.kind == "build it"]
    assert main.starter is not None
    checked, watched = main.calls
    assert checked.startswith(f'check("{main.number}", ')
    assert watched == checked.replace("check", "watch", 1)


@pytest.mark.parametrize("number", CHECKED)
def test_a_starter_runs_and_is_not_yet_right(number):
    report = run(CHECKED[number].starter.source, CHECKED[number].calls)
    assert report["verdict"] == "not yet", report["message"]


@pytest.mark.parametrize("number", CHECKED)
def test_a_table_of_the_right_results_is_not_an_answer(number, monkeypatch):
    monkeypatch.setattr(checking, "fresh_seed", count(1000).__next__)
    exercise, names, results = CHECKED[number], {"np": np}, []
    exec(exercise.solution, names)
    solution = names[re.findall(r"(\w+)\)$", exercise.calls[0])[0]]

    def recorded(*arguments, **named):
        result = solution(*arguments, **named)
        results.append(deepcopy(result))
        return result

    def replayed(*arguments, **named):
        solution(*arguments, **named)  # for a check that counts the labels asked for
        return next(table)

    check(number, recorded)
    table = cycle(results)
    with pytest.raises(NotYet):
        check(number, replayed)
