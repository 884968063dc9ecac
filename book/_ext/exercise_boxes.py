"""Give each coding exercise its editor and Run button, and put Python into the site."""

import json
import os
import shutil
from html import escape
from pathlib import Path
from typing import Any

import nbformat
from exercise_cells import Exercise, exercises_in, tags_of
from nbformat import NotebookNode
from python_runtime import Unavailable, runtime, write_package
from sphinx.application import Sphinx
from sphinx.errors import SphinxError

RUNNER = Path(__file__).with_name("runner")
REQUIRED = "ALTEACH_REQUIRE_RUN"  # "1" makes a book without Run buttons a failure
_DOWNLOAD = "download the chapter's notebook, from the menu at the top of the page"
NOTEBOOK_ONLY = (
    f"This check needs scikit-learn, which the page lacks. To run it, {_DOWNLOAD}."
)
NO_RUNTIME = f"This copy of the book was built without Run buttons. To run it, {_DOWNLOAD}."


def with_boxes(cells: list[NotebookNode], can_run: bool) -> list[NotebookNode]:
    """The cells, with a box for the script to fill, or a note, after each coding exercise."""
    following = {
        id(exercise.question[-1]): _box(exercise, can_run)
        for exercise in exercises_in(cells)
        if exercise.calls
    }
    boxed = []
    for cell in cells:
        boxed.append(cell)
        if markup := following.get(id(cell)):
            boxed.append(
                nbformat.v4.new_markdown_cell(markup, metadata={"tags": ["exercise"]})
            )
    return boxed


def _box(exercise: Exercise, can_run: bool) -> str:
    if exercise.starter is None or not can_run:
        return (
            f'<p class="run-note">{NO_RUNTIME if exercise.starter else NOTEBOOK_ONLY}</p>'
        )
    facts = {
        "number": exercise.number,
        "starter": exercise.starter.source,
        "calls": exercise.calls,
        "continues": exercise.continues,
    }
    return (
        f'<div class="run-box" data-exercise="{escape(json.dumps(facts))}">'
        '<noscript><p class="run-note">Run needs JavaScript. Turn it on, and reload.</p>'
        "</noscript></div>"
    )


def runnable_by_page(book: Path) -> dict[str, tuple[str, list[Exercise]]]:
    """For each page that has some: its title, and the exercises that run in it."""
    pages = {}
    for path in sorted(book.glob("*.ipynb")):
        cells = nbformat.read(path, as_version=4).cells
        if runnable := [each for each in exercises_in(cells) if each.starter]:
            pages[path.stem] = (cells[0].source.splitlines()[0].lstrip("# "), runnable)
    return pages


def progress_list(book: Path) -> str:
    """A link to every exercise that runs in the page, for the script to tick."""
    items = []
    for page, (title, exercises) in runnable_by_page(book).items():
        links = "".join(
            f'<a href="{page}.html#{each.anchor}" data-number="{each.number}"'
            f' class="{"main" if each.kind == "build it" else ""}">{each.number}</a>'
            for each in exercises
        )
        items.append(f"<li><span>{escape(title.split(':')[0])}</span>{links}</li>")
    return f'<div class="run-progress"><ul>{"".join(items)}</ul></div>'


def install_runtime(app: Sphinx) -> None:
    """Before any page is read, since each must know whether it can offer Run."""
    site = Path(app.outdir) / "_static" / "python"
    shutil.rmtree(site, ignore_errors=True)
    if not runnable_by_page(Path(app.srcdir) / "book"):
        return
    shutil.copytree(RUNNER / "page", site)
    try:
        fetched = runtime(Path(app.srcdir) / ".runtime_cache")
    except Unavailable as error:
        if os.environ.get(REQUIRED) == "1":
            raise SphinxError(f"The Run buttons are required, but {error}") from None
        message = f"The book was built without Run buttons: {error}\nThen build it again.\n"
        (site / "MISSING.txt").write_text(message, encoding="utf-8")
        print(message)
        return
    shutil.copytree(fetched, site / "vendor")
    write_package(site / "alteach.zip")


def _on_source_read(app: Sphinx, docname: str, source: list[str]) -> None:
    path = Path(app.env.doc2path(docname))
    if path.suffix == ".ipynb":
        notebook = nbformat.reads(source[0], as_version=4)
        can_run = (Path(app.outdir) / "_static/python/vendor").exists()
        notebook.cells = with_boxes(notebook.cells, can_run)
        for cell in notebook.cells:
            if "progress" in tags_of(cell):
                cell.source += f"\n\n{progress_list(path.parent)}"
        source[0] = nbformat.writes(notebook)


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("builder-inited", install_runtime)
    # Before cell_tags, which puts the new cells inside their exercises.
    app.connect("source-read", _on_source_read, priority=400)
    return {"parallel_read_safe": True}
