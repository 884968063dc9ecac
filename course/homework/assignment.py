"""Draw a Part's questions from a seed."""

import ast
import copy
import importlib.util
import keyword
import re
import traceback
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from string import ascii_lowercase
from types import ModuleType
from typing import Any

import numpy as np

from course.homework import judge
from course.homework.question import Function, Item, Question, RedrawError, Rng, require
from course.homework.seed import Seed

QUESTIONS = Path(__file__).parent / "questions"
TITLES = {
    1: "Part I: Three ways to ask",
    2: "Part II: Letting a bandit choose",
    3: "Part III: Asking in batches",
    4: "Part IV: From papers to practice",
    5: "Part V: Active learning today",
}
MOST_DRAWS = 5000
NOTEBOOKS_OWN = ("np", "example", "shapes", "shape", "name", "answer")


class HomeworkError(Exception):
    """Something that the instructor must put right."""


@dataclass(frozen=True)
class Task:
    """An item, with its place in the assignment and its text."""

    question: int
    letter: str
    text: str
    item: Item

    @property
    def label(self) -> str:
        return f"{self.question}({self.letter})"


@dataclass(frozen=True)
class Drawn:
    """A question, with this seed's numbers."""

    number: int
    path: Path
    title: str
    opening: str
    data: dict[str, Any]
    tasks: list[Task]

    @property
    def marks(self) -> int:
        return sum(task.item.marks for task in self.tasks)


@dataclass(frozen=True)
class Assignment:
    part: int
    seed: Seed
    questions: list[Drawn]

    @property
    def tasks(self) -> list[Task]:
        return [task for question in self.questions for task in question.tasks]

    @property
    def marks(self) -> int:
        return sum(question.marks for question in self.questions)


def draw_assignment(part: int, seed: Seed, added: Sequence[Path] = ()) -> Assignment:
    paths = [*sorted(QUESTIONS.glob(f"part{part}/*.py")), *added]
    questions, taken = [], set(NOTEBOOKS_OWN)
    for number, path in enumerate(paths, 1):
        try:
            question = draw_question(number, path, seed)
        except HomeworkError as error:
            raise HomeworkError(f"{path}: {error}") from None
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [f.lineno for f in frames if f.filename == str(path.absolute())]
            where = f"{path}, line {lines[-1]}" if lines else path
            raise HomeworkError(f"{where}: {type(error).__name__}: {error}") from error
        for name in [*question.data, *(task.item.name for task in question.tasks)]:
            if name in taken:
                raise HomeworkError(f"{path}: the name `{name}` is taken. Choose another.")
            if not name.isidentifier() or keyword.iskeyword(name):
                raise HomeworkError(f"{path}: `{name}` is no Python name. Choose another.")
            taken.add(name)
        questions.append(question)
    return Assignment(part, seed, questions)


def draw_question(number: int, path: Path, seed: Seed) -> Drawn:
    module = load(path)
    title, _, body = (module.__doc__ or "").strip().partition("\n")
    opening, *texts = re.split(r"^\([a-z]\) ", body, flags=re.MULTILINE)
    question = well_posed(module, seed.rng(title))
    if not texts or len(texts) != len(question.items):
        raise HomeworkError(
            f"it has {len(question.items)} items, but {len(texts)} paragraphs of its "
            "docstring begin with (a), (b) and so on. Write one for each item."
        )
    for item in question.items:
        check_item(item)
    tasks = [
        Task(number, letter, text.strip(), item)
        for letter, text, item in zip(ascii_lowercase, texts, question.items, strict=False)
    ]
    return Drawn(
        number, path, title.rstrip("."), opening.strip(), dict(question.data), tasks
    )


def check_item(item: Item) -> None:
    shares = (
        [test.marks for test in item.tests] if isinstance(item, Function) else [item.marks]
    )
    if not (shares and all(isinstance(marks, int) and marks > 0 for marks in shares)):
        raise HomeworkError(f"the marks for `{item.name}` must be whole numbers above 0.")
    if isinstance(item, Function):
        if not all(test.calls for test in item.tests):
            raise HomeworkError(f"a test of `{item.name}` has no calls.")
        arguments, expected = item.example
        for call in [arguments, *(call for test in item.tests for call in test.calls)]:
            if not isinstance(call, tuple):
                raise HomeworkError(
                    f"each call of `{item.name}` must be a tuple of arguments. "
                    "One argument needs a comma after it: (P,)."
                )
            result(item.solution, call)  # so that a crash is reported with its line
        if not judge.agrees(got := result(item.solution, arguments), expected, 0.001):
            raise HomeworkError(
                f"`{item.name}` gives {got}, but its example expects {expected}."
            )
    elif (
        np.asarray(item.right).dtype.kind not in "iuf" or not np.isfinite(item.right).all()
    ):
        raise HomeworkError(
            f"the answer `{item.name}` is {item.right!r}, and must be made of finite "
            "numbers. For a choice, or a yes or no, number the options."
        )


def load(path: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(path.stem, path.absolute())
    if not (path.is_file() and spec and spec.loader):
        raise HomeworkError("there is no such .py file.")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    if not (module.__doc__ and hasattr(module, "question")):
        raise HomeworkError("it needs a docstring, and a function `question(rng)`.")
    source = path.read_text("utf-8-sig")
    docstring = ast.get_source_segment(source, ast.parse(source).body[0]) or ""
    if "\\" in docstring and docstring[0] not in "rR":
        raise HomeworkError(
            'begin its docstring with r""", or Python will spoil the maths.'
        )
    return module


def well_posed(module: ModuleType, rng: Rng) -> Question:
    """Draw until the question meets its own demands, and no known slip would earn marks."""
    for _ in range(MOST_DRAWS):
        try:
            with np.errstate(all="ignore"):  # a slip may divide by zero
                question: Question = module.question(rng)
                for item in question.items:
                    require_slips_to_show(item)
            return question
        except RedrawError as error:
            unmet = error
    raise HomeworkError(
        f"none of {MOST_DRAWS} draws was fit to set. The last failed {unmet}."
    )


def require_slips_to_show(item: Item) -> None:
    for say in item.slips:
        if isinstance(item, Function):
            calls = [call for test in item.tests for call in test.calls]
            hidden = all(
                judge.agrees(
                    result(item.slips[say], call), result(item.solution, call), 1e-4
                )
                for call in calls
            )
        else:
            hidden = judge.agrees(item.slips[say], item.right, 2 * item.tolerance)
        require(not hidden, f'to tell the answer `{item.name}` from the slip "{say}"')


def result(function: Any, arguments: Any) -> Any:
    with np.errstate(all="ignore"):
        return function(*copy.deepcopy(arguments))
