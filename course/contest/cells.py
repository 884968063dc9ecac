"""The code to run, out of a script, a download of all a student's answers, or a notebook."""

import ast
import json
import re
import symtable
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from alteach.exercises.checking import NotYet
from course.contest.entries import read_text

SCRIPT = "<entry>"  # the file name that a script runs under; a notebook's are "<cell 3>"
_DEFINITION = re.compile(r"^(?:def +score *\(|score *=)", re.MULTILINE)
_ANSWER = re.compile(r"^(?=# %% Exercise \w+\.\d+: )", re.MULTILINE)  # from answers.js
_RACE, _REVEAL = "# %% Exercise 20.1: ", "# %% Exercise 20.2: "
_EXAMPLE = "middle_first"  # which the chapter itself races


class Code(NamedTuple):
    """Pieces of source in their order, by file name, and what was unclear in choosing them."""

    cells: dict[str, str]
    notes: list[str]


def code_of(path: Path, given: Collection[str]) -> Code:
    """An entry's code, which may count on the names in `given`."""
    text = read_text(path)
    if path.suffix.lower() == ".ipynb":
        code = _notebook_code(text, given)
    elif _ANSWER.search(text):
        code = _capstone_answer(text)
    else:
        code = Code({SCRIPT: text}, [])
    if (count := len(_DEFINITION.findall("\n".join(code.cells.values())))) > 1:
        code.notes.append(f"It defines `score` {count} times, and the last one counts.")
    return code


def _capstone_answer(text: str) -> Code:
    """The capstone's part of all the answers. The rest is blanked, so lines keep their numbers."""
    heading, *answers = _ANSWER.split(text)
    race, reveal = (
        "".join(each for each in answers if each.startswith(title))
        for title in (_RACE, _REVEAL)
    )
    if not _DEFINITION.search(heading + race + reveal):
        raise NotYet(
            "These answers hold no `score` that has finished a race. Run Exercise 20.1 to "
            "its end, and download them again."
        )
    # The answer to Exercise 20.2 holds a copy of the function, which may be of another age.
    title = _RACE if _DEFINITION.search(heading + race) else _REVEAL
    kept = [each if each.startswith(title) else "\n" * each.count("\n") for each in answers]
    notes = []
    if f"{_RACE}a later draft" in race:
        notes.append(
            "Its later draft of Exercise 20.1 is commented out. The version that last "
            "finished a race counts."
        )
    return Code({SCRIPT: heading + "".join(kept)}, notes)


def _notebook_code(text: str, given: Collection[str]) -> Code:
    cells = _notebook_cells(text)
    # The starter is called `score`, and may still be there beside the student's own function.
    raced = re.findall(r"^race\((\w+)", "\n".join(cells.values()), re.MULTILINE)
    notes = [
        f"It also races `{name}`, but `score` is what counts."
        for name in sorted(set(raced) - {"score", _EXAMPLE})
    ]
    return Code(_needed(cells, given), notes)


def _notebook_cells(text: str) -> dict[str, str]:
    try:
        cells = [each for each in json.loads(text)["cells"] if each["cell_type"] == "code"]
        return {f"<cell {n}>": "".join(each["source"]) for n, each in enumerate(cells, 1)}
    except (ValueError, LookupError, TypeError):
        raise NotYet("It is not a notebook that Jupyter can open. Save it again.") from None


def _needed(cells: dict[str, str], given: Collection[str]) -> dict[str, str]:
    """The cells that define `score`, those that set what they use, and so on."""
    magic = re.compile(r"^(?:%%?[a-z]|!).*", re.MULTILINE)
    cells = {file: magic.sub("", source) for file, source in cells.items()}
    names = {file: _names(source) for file, source in cells.items()}
    needed, kept = {"score", "*"}, set[str]()
    while more := {file for file in cells if names[file][0] & needed} - kept:
        kept |= more
        needed |= {name for file in more for name in names[file][1]} - {*given}
    return {file: source for file, source in cells.items() if file in kept}


def _names(source: str) -> tuple[set[str], set[str]]:
    """The global names that a cell sets or changes, and those that it uses."""
    try:
        top = symtable.symtable(source, "", "exec")
    except SyntaxError:  # which matters only if the cell is needed, and is then reported
        return set(re.findall(r"^def +(\w+)", source, re.MULTILINE)), set()
    sets = {symbol.get_name() for symbol in top.get_symbols() if symbol.is_local()}
    for statement in ast.parse(source).body:
        match statement:
            case (
                ast.Assign([ast.Subscript(ast.Name(name)) | ast.Attribute(ast.Name(name))])
                | ast.AugAssign(
                    ast.Subscript(ast.Name(name)) | ast.Attribute(ast.Name(name))
                )
                | ast.Expr(ast.Call(ast.Attribute(ast.Name(name))))
                | ast.ImportFrom(names=[ast.alias("*" as name)])
            ):
                sets.add(name)
    return sets, _globals_in(top)


def _globals_in(table: symtable.SymbolTable) -> set[str]:
    own = {symbol.get_name() for symbol in table.get_symbols() if symbol.is_global()}
    return own.union(*map(_globals_in, table.get_children()))
