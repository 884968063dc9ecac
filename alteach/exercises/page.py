"""Runs what a student has typed into a page's exercise box, and reports it as JSON data."""

import ast
import json
import linecache
import sys
import traceback
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from alteach import exercises
from alteach.exercises.checking import NotYet, judge
from alteach.exercises.picture import Picture

Report: TypeAlias = dict[str, Any]

OWN, ABOVE = "your code", "the box above"
_LONGEST = 2_000  # characters of an error's message
_DEEPEST = 6  # frames of a traceback, from its end


def run(
    code: str,
    calls: Sequence[str],
    above: str = "",
    early: Callable[[Report], Any] = lambda report: None,
) -> Report:
    """Run the code, and then the exercise's calls, such as `check("5.2", farthest_first)`.

    Args:
        code: The student's code. As in a notebook, the value of its last line is shown.
        calls: The first to fail gives the verdict. Later ones may still draw a wrong answer.
        above: Code to run first, for a box that continues the one above it.
        early: Hears of a failure at once, since drawing a wrong answer may never end.

    Returns:
        A `verdict` of "correct", "not yet" or "error", a `message`, and `pictures`.
    """
    ours = {
        name: getattr(exercises, name) for name in exercises.__all__ + exercises.__book__
    }
    names: dict[str, Any] = {"__name__": "__main__", "np": np, "input": _no_input, **ours}
    report: Report = {"verdict": "correct", "message": "", "pictures": []}
    # The student's own last line, such as race(score, "ring"), takes the place of ours.
    last = code.rstrip().rpartition("\n")[2].partition("(")[0]
    calls = [call for call in calls if last == "check" or not call.startswith(f"{last}(")]
    steps = [
        partial(_execute_both, above, code, names),
        *(partial(_call, call, names, ours | {"check": judge}) for call in calls),
    ]
    with warnings.catch_warnings():  # which forgets those that an earlier run showed
        warnings.showwarning = _show_own_warning
        for step in steps:
            try:
                _show(step(), report["pictures"])
            except BaseException as error:  # sys.exit() too, which would end the worker
                if report["verdict"] == "correct":
                    verdict = "not yet" if isinstance(error, NotYet) else "error"
                    report.update(verdict=verdict, message=explain(error))
                    early(report)
                if not isinstance(error, NotYet):
                    break
    return report


def run_json(request: str, early: Callable[[str], Any]) -> str:
    """`run`, for the page's worker."""
    report = run(**json.loads(request), early=lambda report: early(json.dumps(report)))
    sys.stdout.flush()
    return json.dumps(report)


def _execute_both(above: str, code: str, names: dict[str, Any]) -> Any:
    _execute(above, ABOVE, names)
    return _execute(code, OWN, names)


def _execute(code: str, name: str, names: dict[str, Any]) -> Any:
    linecache.cache[name] = (len(code), None, code.splitlines(keepends=True), name)
    tree = ast.parse(code, name)
    match tree.body[-1:]:
        case [ast.Expr(last)] if not isinstance(last, ast.Constant):
            exec(compile(ast.Module(tree.body[:-1], []), name, "exec"), names)
            return eval(compile(ast.Expression(last), name, "eval"), names)
    exec(compile(tree, name, "exec"), names)
    return None


def _call(call: str, theirs: dict[str, Any], ours: dict[str, Any]) -> Any:
    names = theirs | ours  # a student's own `check` must not stand in for ours
    for node in ast.walk(ast.parse(call)):
        if isinstance(node, ast.Name) and node.id not in names:
            raise NotYet(f"Your code must define {node.id}, with exactly that name.")
    return eval(call, names)


def _show(value: Any, pictures: list[dict[str, Any]]) -> None:
    if isinstance(value, Picture):
        pictures.append(value.parts())
    elif value is not None:
        print(repr(value))


def _show_own_warning(
    message: Any,
    category: Any,
    filename: str,
    lineno: int,
    file: Any = None,
    line: Any = None,
) -> None:
    if filename in (OWN, ABOVE):
        print(f"Warning in {filename}, line {lineno}: {message}")


def _no_input(prompt: str = "") -> str:
    raise RuntimeError("input() does not work in the page. Put the value in your code.")


def explain(error: BaseException) -> str:
    """An error as a student should read it: with their own lines, and none of ours."""
    if isinstance(error, NotYet):
        return f"Not yet: {error}"[:_LONGEST]
    report = traceback.TracebackException.from_exception(error)
    own = [frame for frame in report.stack if frame.filename in (OWN, ABOVE)]
    lines = traceback.StackSummary.from_list(own[-_DEEPEST:]).format()
    if isinstance(error, ModuleNotFoundError):
        # In place of Pyodide's advice, which is to install it from another site.
        lines.append(
            f"The page has no module {error.name!r}. It has NumPy, Python's standard library "
            "and alteach.plain. For more, download the chapter's notebook."
        )
    else:
        lines.append("".join(report.format_exception_only())[:_LONGEST])
    if not own and not isinstance(error, SyntaxError):
        lines.append("Compare your function's arguments and its result with the starter's.")
    text = "".join(lines).replace(", in <module>", "").rstrip()
    for name in (OWN, ABOVE):
        text = text.replace(f'  File "{name}", line', f"In {name}, line")
    return text
