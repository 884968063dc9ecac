"""Runs what a student has typed into a page's exercise box, and reports it as JSON data."""

import ast
import builtins
import json
import linecache
import math
import random
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from alteach import exercises
from alteach.exercises.checking import NotYet, judge
from alteach.exercises.page_errors import ABOVE, OWN, explain, show_own_warning
from alteach.exercises.picture import Picture

Report: TypeAlias = dict[str, Any]

_OURS = {name: getattr(exercises, name) for name in exercises.__all__ + exercises.__book__}


def run(
    code: str,
    calls: Sequence[str],
    above: str = "",
    early: Callable[[Report], Any] = lambda report: None,
) -> Report:
    """Run the code, and then the exercise's calls, such as `check("5.2", farthest_first)`.

    Args:
        code: The student's code. The value of its last line is shown, and so is any picture.
        calls: The first to fail gives the verdict. Later ones may still draw a wrong answer.
        above: Code to run first, for a box that continues the one above it.
        early: Hears of a failure at once, since drawing a wrong answer may never end.

    Returns:
        A `verdict` of "correct", "not yet" or "error", a `message`, and `pictures`.
    """
    report: Report = {"verdict": "correct", "message": "", "pictures": []}

    def fail(verdict: str, error: BaseException) -> None:
        if report["verdict"] == "correct":
            report.update(verdict=verdict, message=explain(error))
            early(report)

    with _leaving_no_trace():
        try:
            for step in _steps(code, calls, above):
                try:
                    if isinstance(value := step(), Picture):
                        report["pictures"].append(value.parts())
                except NotYet as error:
                    fail("not yet", error)
        except BaseException as error:  # sys.exit() too, which would end the worker
            fail("error", error)
    return report


def run_json(request: str, early: Callable[[str], Any]) -> str:
    """`run`, for the page's worker."""
    report = run(**json.loads(request), early=lambda report: early(json.dumps(report)))
    return json.dumps(report)


def _steps(code: str, calls: Sequence[str], above: str) -> Iterator[Callable[[], Any]]:
    """Each statement to run, and then each call to make."""
    names = {"__name__": "__main__", "np": np, **_OURS}
    names |= {"input": _no_input, "exit": sys.exit, "quit": sys.exit}
    for statement in _statements(above, ABOVE):
        if _called(statement) not in _OURS:  # its own box shows these
            yield partial(_execute, statement, ABOVE, names)

    ours = {ast.unparse(ast.parse(call)): call for call in calls}
    statements = _statements(code, OWN)
    typed = {ast.unparse(statement) for statement in statements}
    for statement in statements:
        if ast.unparse(statement) not in ours:  # a pasted solution ends with them
            yield partial(_execute, statement, OWN, names, statement is statements[-1])
    # A call of the student's own, such as race(score, "ring"), takes the place of ours.
    replaced = set(map(_called, statements)) - {"check"}
    for text, call in ours.items():
        if text in typed or call.partition("(")[0] not in replaced:
            yield partial(_call, call, names)


def _statements(code: str, file: str) -> list[ast.stmt]:
    linecache.cache[file] = (len(code), None, code.splitlines(keepends=True), file)
    return ast.parse(code, file).body


def _called(statement: ast.stmt) -> str | None:
    match statement:
        case ast.Expr(ast.Call(ast.Name(name))):
            return name
    return None


def _execute(
    statement: ast.stmt, file: str, names: dict[str, Any], is_last: bool = False
) -> Any:
    if not isinstance(statement, ast.Expr):
        return exec(compile(ast.Module([statement], []), file, "exec"), names)
    value = eval(compile(ast.Expression(statement.value), file, "eval"), names)
    if is_last and value is not None and not isinstance(value, Picture):
        print(repr(value))
    return value


def _call(call: str, theirs: dict[str, Any]) -> Any:
    # A student's own `check` must not stand in for ours.
    names = theirs | _OURS | {"check": judge}
    for node in ast.walk(ast.parse(call)):
        if isinstance(node, ast.Name) and node.id not in names:
            raise NotYet(f"Your code must define {node.id}, with exactly that name.")
    return eval(call, names)


def _no_input(prompt: str = "") -> str:
    raise RuntimeError("input() does not work in the page. Put the value in your code.")


@contextmanager
def _leaving_no_trace() -> Iterator[None]:
    """One Python serves every run, so a slip such as `np.random.seed = 0` must be undone."""
    ours = [
        module for name, module in list(sys.modules.items()) if name.startswith("alteach")
    ]
    modules = [builtins, math, random, sys, np, np.random, np.linalg, *ours]
    before = [(vars(module), dict(vars(module))) for module in modules]
    with warnings.catch_warnings(), np.errstate(), np.printoptions():
        warnings.showwarning = show_own_warning
        try:
            yield
        finally:
            for members, originals in before:
                members.update(originals)
