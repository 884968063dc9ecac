"""Runs what a student has typed into a page's exercise box, and reports it as JSON data."""

import ast
import linecache
import traceback
from collections.abc import Sequence
from typing import Any

import numpy as np

from alteach import exercises
from alteach.exercises.checking import NotYet
from alteach.exercises.picture import Picture

OWN, ABOVE = "your code", "your code in the box above"
_LONGEST = 2_000  # characters of an error's message
_DEEPEST = 8  # frames of a traceback, from its end


def run(code: str, calls: Sequence[str], above: str = "") -> dict[str, Any]:
    """Run the code, and then the exercise's calls, such as `check("5.2", farthest_first)`.

    Args:
        code: The student's code. As in a notebook, the value of its last line is shown.
        calls: The first decides the verdict. The rest may still draw a wrong answer.
        above: Code to run first, for a box that continues the one above it.

    Returns:
        A `verdict` of "correct", "not yet" or "error", a `message`, and `pictures`.
    """
    ours = {
        name: getattr(exercises, name) for name in exercises.__all__ + exercises.__book__
    }
    names: dict[str, Any] = {"__name__": "__main__", "np": np, "input": _no_input, **ours}
    report: dict[str, Any] = {"verdict": "correct", "message": "", "pictures": []}

    def show(value: Any) -> None:
        if isinstance(value, Picture):
            if (parts := value.parts()) not in report["pictures"]:
                report["pictures"].append(parts)
        elif value is not None and value is not Ellipsis:
            print(repr(value))

    def attempt(action: Any, *arguments: Any) -> None:
        try:
            show(action(*arguments))
        except BaseException as error:  # sys.exit() too, which would end the worker
            if report["verdict"] == "correct":
                verdict = "not yet" if isinstance(error, NotYet) else "error"
                report.update(verdict=verdict, message=explain(error))

    attempt(_execute_both, above, code, names)
    for call in calls:
        if report["verdict"] != "error":
            # The student's own `check` or `watch` must not stand in for ours.
            attempt(_call, call, names | ours)
    return report


def _execute_both(above: str, code: str, names: dict[str, Any]) -> Any:
    _execute(above, ABOVE, names)
    return _execute(code, OWN, names)


def _execute(code: str, name: str, names: dict[str, Any]) -> Any:
    linecache.cache[name] = (len(code), None, code.splitlines(keepends=True), name)
    tree = ast.parse(code, name)
    match tree.body[-1:]:
        case [ast.Expr(ast.Constant())]:
            pass
        case [ast.Expr(last)]:
            exec(compile(ast.Module(tree.body[:-1], []), name, "exec"), names)
            return eval(compile(ast.Expression(last), name, "eval"), names)
    exec(compile(tree, name, "exec"), names)
    return None


def _call(call: str, names: dict[str, Any]) -> Any:
    for node in ast.walk(ast.parse(call)):
        if isinstance(node, ast.Name) and node.id not in names:
            raise NotYet(f"Your code must define {node.id}, with exactly that name.")
    return eval(call, names)


def _no_input(prompt: str = "") -> str:
    raise RuntimeError("input() does not work in the page. Put the value in your code.")


def explain(error: BaseException) -> str:
    """An error as a student should read it: with their own lines, and none of ours."""
    if isinstance(error, NotYet):
        return f"Not yet: {error}"[:_LONGEST]
    report = traceback.TracebackException.from_exception(error)
    own = [frame for frame in report.stack if frame.filename in (OWN, ABOVE)]
    lines = traceback.StackSummary.from_list(own[-_DEEPEST:]).format()
    text = "".join([*lines, "".join(report.format_exception_only())[:_LONGEST]])
    for name in (OWN, ABOVE):
        text = text.replace(f'  File "{name}", line', f"In {name}, line")
    if isinstance(error, ModuleNotFoundError):
        # Pyodide adds advice on installing it, which would need another site.
        text = "".join([*text.splitlines(keepends=True)[: "".join(lines).count("\n")]])
        return (
            f"{text}The page has no module {error.name!r}. It has NumPy, Python's standard "
            "library and alteach.plain. For more, download the chapter's notebook."
        )
    if not own and not isinstance(error, SyntaxError):
        return (
            "Your function's arguments or its result are not what the exercise asks for. "
            f"Compare them with the starter's.\n{text}"
        ).rstrip()
    return text.replace(", in <module>", "").rstrip()
