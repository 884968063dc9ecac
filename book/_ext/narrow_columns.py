"""Mark what ``book.css`` may wrap or stack, in tables and printed text, to fit a column."""

import re
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.writers.html5 import HTML5Translator

CELL = re.compile(r"<td\b.*?</td>")
# How many words in a cell are too many, with two columns and with more.
TOO_MANY_IN_TWO, TOO_MANY = 30, 8


def _unbroken(markup: str) -> str:
    """A table in which each estimate stays on one line with its error."""
    return CELL.sub(lambda cell: cell[0].replace(" ± ", "&nbsp;±&nbsp;"), markup)


def _stack_if_wordy(table: nodes.table) -> None:
    """Prose is unreadable in thin columns, so a phone shows it row by row."""
    head, *rows = table.findall(nodes.row)
    longest = max((len(cell.astext().split()) for row in rows for cell in row), default=0)
    limit = TOO_MANY if len(head) > 2 else TOO_MANY_IN_TWO
    # The style sheet repeats the headings, and cannot typeset maths.
    if longest >= limit and not any(head.findall(nodes.math)):
        table["classes"].append("stacked")
        for row in rows:
            for heading, cell in zip(head, row, strict=True):
                if cell.astext():
                    cell["heading"] = heading.astext()


def _on_doctree_resolved(app: Sphinx, doctree: nodes.document, name: str) -> None:
    for output in doctree.findall(nodes.raw):
        if 'class="dataframe"' in output.astext():
            output[:] = [nodes.Text(_unbroken(output.astext()))]
    for table in doctree.findall(nodes.table):
        _stack_if_wordy(table)
    for printed in doctree.findall(nodes.literal_block):
        # Text that is lined up with spaces must keep its lines.
        if "stream" in printed["classes"] and "  " not in printed.astext():
            printed["classes"].append("sentences")


def _open_cell(page: HTML5Translator, cell: nodes.entry) -> None:
    HTML5Translator.visit_entry(page, cell)
    if "heading" in cell:
        marked = f'<td data-heading="{page.attval(cell["heading"])}"'
        page.body[-1] = page.body[-1].replace("<td", marked)


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("doctree-resolved", _on_doctree_resolved)
    app.add_node(
        nodes.entry, override=True, html=(_open_cell, HTML5Translator.depart_entry)
    )
    return {"parallel_read_safe": True}
