"""A notebook as a student gets it, from `run.py students` or from the page's Download."""

import re
from collections.abc import Callable

import nbformat
from exercise_cells import calls_in, tags_of
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

# Guards hold answers, need the solutions, and fail when a student changes a setting.
REMOVED = {"solution", "guard"}
# A link to another page of the book.
LINK = re.compile(
    r"\[(?P<text>[^\[\]]+)\]\((?P<page>[\w./-]+\.(?:md|ipynb))(?:#(?P<anchor>[^)]*))?\)"
)

RUN_FIRST = (
    "> **Run this notebook first.** Its pictures and results appear when you choose "
    "*Run → Run All Cells* (in Colab, *Runtime → Run all*). Do so each time you open it."
)


def student_copy(source: str, relink: Callable[[re.Match[str]], str]) -> NotebookNode:
    """The notebook with no solutions or outputs, and each `LINK` as `relink` writes it."""
    notebook = nbformat.reads(source, as_version=4)
    notebook.cells = without_solutions(notebook.cells)
    # Under the title, before any text that speaks of a picture that is not there yet.
    notebook.cells.insert(1, new_markdown_cell(RUN_FIRST, id="run-first"))
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = LINK.sub(relink, cell.source)
        elif cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
    return notebook


def without_solutions(cells: list[NotebookNode]) -> list[NotebookNode]:
    """The cells, with room for an answer where each solution was."""
    kept: list[NotebookNode] = []
    question: list[NotebookNode] = []
    for cell in cells:
        tags = set(tags_of(cell))
        if "solution" in tags and question:
            kept += _room_for_answer(question)
            question = []
        if not tags & REMOVED:
            kept.append(cell)
            question += [cell] if "exercise" in tags else []
    return kept


def _room_for_answer(question: list[NotebookNode]) -> list[NotebookNode]:
    text = "\n".join(cell.source for cell in question if cell.cell_type == "markdown")
    if calls := calls_in(text):
        # A cell each: "Not yet" ends its cell, and a picture shows only as a last line.
        # Commented out, so that "Run All" gets past an exercise that is not done yet.
        cells = [
            new_code_cell(f"# When you are ready, remove the # below.\n# {call}")
            for call in calls
        ]
    elif "(on paper)" in text:
        cells = [new_markdown_cell("*Your answer.*")]
    else:
        cells = [new_code_cell("# Your answer.")]
    for at, cell in enumerate(cells):
        cell.id = f"{question[0].id}-answer{f'-{at + 1}' if at else ''}"
    return cells
