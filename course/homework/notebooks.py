"""An assignment as nbgrader's notebooks: the answer key, the hand-out and the hidden tests."""

import copy
import inspect
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from nbformat import NotebookNode, v4
from nbgrader.preprocessors import ClearSolutions

from course.homework.assignment import TITLES, Assignment, Drawn, Task, result
from course.homework.question import Function, Item, Value
from course.homework.source import assign, heading_and_body, plain
from course.homework.stamp import Stamp

RULES = Path(__file__).with_name("rules.md")
SETUP = '''import numpy as np


def example(function, arguments, expected):
    """Try your function on a small case, and say how it did."""
    try:
        got = function(*arguments)
    except NotImplementedError:
        return print("Not written yet.")
    fits = got is not None and np.shape(got) == np.shape(expected)
    if fits and np.allclose(got, expected, rtol=0, atol=0.001):
        return print("That agrees. The hidden tests try harder cases.")
    print(f"Expected {expected}, but got {got}.")'''
LAST_CHECK = """for name, shape in shapes.items():
    answer = globals().get(name)
    if answer is None:
        print(f"{name}: no answer yet")
    elif np.shape(answer) != shape or np.asarray(answer).dtype.kind not in "iuf":
        print(f"{name}: should be", f"numbers in the shape {shape}" if shape else "one number")
    else:
        print(f"{name}: has the right form")"""


@dataclass(frozen=True)
class HiddenTest:
    task: Task
    about: str
    marks: int
    cell: NotebookNode


def stamp_of(assignment: Assignment) -> Stamp:
    tag, seen, data = assignment.seed.tag, [], []
    for question in assignment.questions:
        cells = without_solutions(cells_of(question)).cells
        seen.append(tag("\n".join(cell.source for cell in cells))[:6])
        names = [task.item.name for task in question.tasks]
        data.append(tag(plain([question.data, names]))[:6])
    return Stamp(assignment.part, tag("seed"), tuple(seen), tuple(data))


def hand_out(assignment: Assignment) -> NotebookNode:
    return without_solutions(all_cells(assignment))


def answer_key(assignment: Assignment) -> NotebookNode:
    """The hand-out filled in, with the likely slips under each answer."""
    warning = (
        "**Answer key. Do not hand this out.** It names the slips that the marker knows."
    )
    cells = [v4.new_markdown_cell(warning, id="warning")]
    tasks = {f"answer-{task.question}{task.letter}": task for task in assignment.tasks}
    for cell in all_cells(assignment):
        cells.append(cell)
        if cell.id in tasks and (slips := list_slips(tasks[cell.id].item)):
            cells.append(v4.new_markdown_cell(slips, id=f"slips-{cell.id}"))
    return notebook(cells)


def list_slips(item: Item) -> str:
    if isinstance(item, Function):
        return "\n".join(f"- {say}" for say in item.slips)
    values = (plain(np.round(wrong, 4).tolist()) for wrong in item.slips.values())
    return "\n".join(f"- `{v}`: {say}" for v, say in zip(values, item.slips, strict=True))


def notebook(cells: list[NotebookNode]) -> NotebookNode:
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})


def without_solutions(cells: list[NotebookNode]) -> NotebookNode:
    cleared, _ = ClearSolutions().preprocess(notebook(copy.deepcopy(cells)), {})
    for cell in cleared.cells:
        # A blank value must not raise an error, or Run All would stop at it.
        cell.source = cell.metadata.pop("blank", cell.source)
    return cleared


def all_cells(assignment: Assignment) -> list[NotebookNode]:
    stamp = stamp_of(assignment)
    opening = (
        f"# Homework {assignment.part}\n\n**{TITLES[assignment.part]}.** "
        f"{len(assignment.questions)} questions, {assignment.marks} marks.\n\n"
        + RULES.read_text("utf-8")
    )
    values = [task.item for task in assignment.tasks if isinstance(task.item, Value)]
    shapes = "".join(f'    "{v.name}": {np.shape(v.right)},\n' for v in values)
    closing = (
        "## Before you hand in\n\nRestart the kernel, run all the cells, and save. The cell "
        "below checks that your numbers have the right form, not that they are right. Hand in "
        "this `.ipynb` file; in Colab, get it from *File → Download*.\n\n"
        # Twice, and in the text, since Colab may drop metadata and a student a cell.
        f"<!-- {stamp} -->"
    )
    return [
        v4.new_markdown_cell(opening, id="rules"),
        code("setup", f"# Keep the next line: the marker reads it.\n# {stamp}\n{SETUP}"),
        *(cell for question in assignment.questions for cell in cells_of(question)),
        v4.new_markdown_cell(closing, id="closing"),
        code("check-forms", f"shapes = {{\n{shapes}}}\n{LAST_CHECK}"),
    ]


def cells_of(question: Drawn) -> list[NotebookNode]:
    number = question.number
    heading = f"## Question {number}: {question.title} ({count(question.marks)})"
    cells = [v4.new_markdown_cell(f"{heading}\n\n{question.opening}", id=f"text-{number}")]
    if question.data:
        lines = [assign(name, value) for name, value in question.data.items()]
        cells.append(code(f"data-{number}", "\n".join(lines)))
    for task in question.tasks:
        name, item = f"{number}{task.letter}", task.item
        text = f"**{task.label}, {count(item.marks)}.** {task.text}"
        cells += [
            v4.new_markdown_cell(text, id=f"text-{name}"),
            answer(f"answer-{name}", task),
        ]
        if isinstance(item, Function):
            arguments, expected = item.example
            named = zip(
                arguments, inspect.signature(item.solution).parameters, strict=False
            )
            listed = "".join(
                f"        {plain(value)},  # {word}\n" for value, word in named
            )
            call = (
                f"    {item.name},\n    [\n{listed}    ],\n    expected={plain(expected)},"
            )
            cells.append(code(f"check-{name}", f"example(\n{call}\n)"))
    return cells


def count(marks: int) -> str:
    return f"{marks} mark{'' if marks == 1 else 's'}"


def code(name: str, source: str, **role: Any) -> NotebookNode:
    facts = {"grade_id": name, "schema_version": 3, "grade": False, "solution": False}
    metadata = {"nbgrader": facts | {"locked": "solution" not in role} | role}
    return v4.new_code_cell(source, id=name, metadata=metadata)


def answer(name: str, task: Task) -> NotebookNode:
    item = task.item
    if isinstance(item, Function):
        heading, body = heading_and_body(item.solution)
        source = f"{heading}\n    ### BEGIN SOLUTION\n{body}\n    ### END SOLUTION"
        return code(name, source, solution=True)
    right = np.round(item.right, 8).tolist()
    cell = code(name, f"{item.name} = {plain(right)}", solution=True)
    cell.metadata["blank"] = f"{item.name} = None  # {form_of(item)}"
    return cell


def form_of(value: Value) -> str:
    kind = "number" if value.tolerance else "whole number"
    shape = np.shape(value.right)
    form = (
        f"a list of {' lists of '.join(map(str, shape))} {kind}s" if shape else f"a {kind}"
    )
    return f"{form}, to within {value.tolerance:g}" if value.tolerance else form


def hidden_tests(assignment: Assignment) -> list[HiddenTest]:
    """nbgrader's test cells. They hold inputs and results, but no seed and no solution."""
    tests: list[HiddenTest] = []

    def add(task: Task, about: str, marks: int, check: str, *arguments: Any) -> None:
        # Evaluated apart from the student's names, which may have rebound `np`.
        call = f"{check}(names, {', '.join(map(plain, arguments))})"
        source = f"__import__('_judge').run({call!r}, __import__('__main__'))\n{marks}"
        cell = code(f"test-{len(tests)}", source, grade=True, points=marks)
        tests.append(HiddenTest(task, about, marks, cell))

    for task in assignment.tasks:
        item = task.item
        if isinstance(item, Value):
            facts = item.name, item.right, item.tolerance, dict(item.slips)
            add(task, "", item.marks, "check_value", *facts)
            continue
        for test in item.tests:
            calls = [
                (
                    call,
                    result(item.solution, call),
                    {say: result(slip, call) for say, slip in item.slips.items()},
                )
                for call in test.calls
            ]
            add(task, test.about, test.marks, "check_function", item.name, calls)
    return tests
