"""Write values and functions as the Python that a notebook's cells hold."""

import ast
import inspect
import textwrap
from collections.abc import Callable
from typing import Any

import numpy as np

WIDTH = 88


def plain(value: Any) -> str:
    """A value on one line, exactly. It needs NumPy, as `np`."""
    if isinstance(value, np.ndarray):
        return f"np.array({plain(value.tolist())}{'' if value.size else f', {value.dtype.name!r}'})"
    if isinstance(value, np.generic):
        return plain(value.item())
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(plain, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key!r}: {plain(v)}" for key, v in value.items()) + "}"
    if isinstance(value, float) and not np.isfinite(value):
        return f"{'-' if value < 0 else ''}np.{abs(value)}"
    return repr(value)


def assign(name: str, value: Any) -> str:
    """`name = value`, with a table's columns lined up, so that it can be read on paper."""
    line = f"{name} = {plain(value)}"
    if not isinstance(value, np.ndarray) or value.ndim not in (1, 2):
        return line
    if value.ndim == 1 and len(line) <= WIDTH:
        return line
    width = max(len(plain(entry)) for entry in value.flat)
    rows = [", ".join(plain(e).rjust(width) for e in row) for row in np.atleast_2d(value)]
    if value.ndim == 1:
        lines = textwrap.wrap(", ".join(map(plain, value)), WIDTH - 4)
    else:
        lines = [f"[{row}]," for row in rows]
        if len(rows) > 12:  # too long for paper, so save the scrolling
            each = max(1, WIDTH // (len(lines[0]) + 1))
            lines = [" ".join(lines[i : i + each]) for i in range(0, len(lines), each)]
    return "\n".join([f"{name} = np.array([", *(f"    {text}" for text in lines), "])"])


def heading_and_body(function: Callable[..., Any]) -> tuple[str, str]:
    """A function's `def` line without its annotations, and the code below it."""
    text = textwrap.dedent(inspect.getsource(function))
    definition = ast.parse(text).body[0]
    if not isinstance(definition, ast.FunctionDef):
        raise TypeError("a solution must be written with def")
    for node in ast.walk(definition):
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.FunctionDef):
            node.returns = None
    heading, _, body = ast.unparse(definition).partition("\n")
    return heading, body
