"""Errors and warnings as a student should read them: with their own lines, and none of ours."""

import traceback
from typing import Any

from alteach.exercises.checking import NotYet

OWN, ABOVE = "your code", "the box above"  # the file names that their code runs under
_LONGEST = 2_000  # characters of an error's message
_DEEPEST = 6  # frames of a traceback, from its end


def explain(error: BaseException) -> str:
    if isinstance(error, NotYet):
        return f"Not yet: {error}"[:_LONGEST]
    report = traceback.TracebackException.from_exception(error)
    own = [frame for frame in report.stack if frame.filename in (OWN, ABOVE)]
    lines = traceback.StackSummary.from_list(own[-_DEEPEST:]).format()
    if isinstance(error, ModuleNotFoundError):
        # In place of Pyodide's advice, which is to install it from another site.
        lines.append(
            f"This needs the module {error.name!r}, which the page lacks. It has NumPy, Python's "
            "standard library and alteach.plain. For more, download the chapter's notebook."
        )
    else:
        lines.append("".join(report.format_exception_only())[:_LONGEST])
    if not own and not isinstance(error, SyntaxError):
        lines.append("Compare your function's arguments and its result with the starter's.")
    text = "".join(lines).replace(", in <module>", "").rstrip()
    for name in (OWN, ABOVE):
        text = text.replace(f'  File "{name}", line', f"In {name}, line")
    return text


def show_own_warning(
    message: Any,
    category: Any,
    filename: str,
    lineno: int,
    file: Any = None,
    line: Any = None,
) -> None:
    if filename in (OWN, ABOVE):
        print(f"Warning in {filename}, line {lineno}: {message}")
