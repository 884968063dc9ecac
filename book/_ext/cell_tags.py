"""Dress a notebook's cells by their tags, so that chapters can be plain Markdown."""

import re
from html import escape
from typing import Any

import nbformat
from exercise_cells import HEADING, anchor_of
from nbformat import NotebookNode
from sphinx.application import Sphinx

FOLDS = ("solution", "proof", "more")
BOXES = ("goals", "note", "theorem", "predict", "exercise")
# Outermost first: a caption can sit in a box, and a box in a drop-down.
WRAPPERS = (*FOLDS, *BOXES, "caption")
TAGS = (
    *WRAPPERS,
    "guard",
    "hide-input",
    "remove-input",
    "runnable",
    "continues",
    "progress",
)

# JupyterLab shows a collapsed cell's first line. In the book the drop-down says it.
FOLD_TITLE = re.compile(r"\A\*\*(Solution|Proof)\.?\*\*\s*")
OWN_TITLE = re.compile(r"\A\*\*([^*\n]+?)\.?\*\*(\n\n|\Z)")  # a bold line by itself
CAPTION = re.compile(r"\*\*((?:Figure|Table) (?:\w+\.)?\d+)\.\*\*")
IMPORT_PROMPTS = {
    "code_prompt_show": "Show the imports",
    "code_prompt_hide": "Hide the imports",
}


def dress(cells: list[NotebookNode]) -> list[NotebookNode]:
    """Put cells of raw HTML round each run of cells that share a tag."""
    dressed: list[NotebookNode] = []
    opened: list[str] = []
    last_shown = 0  # where in `dressed`
    for cell in cells:
        tags = cell.metadata.get("tags", [])
        if "guard" in tags:
            # A removed cell still runs, and does not end the run that it stands in.
            tags.append("remove-cell")
        else:
            if "caption" in tags and (numbered := CAPTION.match(cell.source)):
                # Above the figure, so that a link shows it and not only its caption.
                dressed.insert(last_shown, _figure_anchor(numbered[1]))
            wanted = [tag for tag in WRAPPERS if tag in tags]
            kept = _still_open(opened, wanted, cell)
            dressed += [_closing(tag) for tag in reversed(opened[kept:])]
            dressed += [_opening(tag, cell) for tag in wanted[kept:]]
            opened, last_shown = wanted, len(dressed)
            if cell.cell_type == "markdown" and set(tags) & set(FOLDS):
                title = OWN_TITLE if "more" in tags else FOLD_TITLE
                cell.source = title.sub("", cell.source)
        if "hide-input" in tags and cell.source.startswith(("import ", "from ")):
            cell.metadata.setdefault("mystnb", {}).update(IMPORT_PROMPTS)
        dressed.append(cell)
    return dressed + [_closing(tag) for tag in reversed(opened)]


def _still_open(opened: list[str], wanted: list[str], cell: NotebookNode) -> int:
    """Count the open wrappers, from the outside in, that this cell carries on."""
    kept = 0
    for old, new in zip(opened, wanted, strict=False):
        if old != new or _starts_another(new, cell):
            break
        kept += 1
    return kept


def _starts_another(tag: str, cell: NotebookNode) -> bool:
    if cell.cell_type == "code":
        return False
    if tag in FOLDS:
        return tag == "more" and bool(OWN_TITLE.match(cell.source))
    return tag != "exercise" or cell.source.startswith("**Exercise")


def _opening(tag: str, cell: NotebookNode) -> NotebookNode:
    if tag in FOLDS:
        own = OWN_TITLE.match(cell.source) if tag == "more" else None
        title = escape(own[1]) if own else tag.title()
        return _html(f'<details class="fold fold-{tag}"><summary>{title}</summary>')
    if tag not in BOXES:
        return _html('<div class="cell-caption">')
    numbered = HEADING.match(cell.source)
    anchor = f' id="{anchor_of(numbered[1])}"' if numbered else ""
    return _html(f'<div class="box box-{tag}"{anchor}>')


def _figure_anchor(name: str) -> NotebookNode:
    anchor = re.sub(r"\W", "-", name.lower())
    return _html(f'<div class="figure-anchor" id="{anchor}"></div>')


def _closing(tag: str) -> NotebookNode:
    return _html("</details>" if tag in FOLDS else "</div>")


def _html(markup: str) -> NotebookNode:
    return nbformat.v4.new_markdown_cell(markup)


def _on_source_read(app: Sphinx, docname: str, source: list[str]) -> None:
    if str(app.env.doc2path(docname)).endswith(".ipynb"):
        notebook = nbformat.reads(source[0], as_version=4)
        notebook.cells = dress(notebook.cells)
        source[0] = nbformat.writes(notebook)


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("source-read", _on_source_read)
    return {"parallel_read_safe": True}
