"""Give paragraphs and glossary entries anchors, and write what the search page reads.

Sphinx's own search knows only which page holds a word, and fetches that page for an
excerpt, which a site on disk may not do. So the prose is written out as a script.
"""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from docutils import nodes
from search_places import places_in
from sphinx.application import Sphinx

GLOSSARY = "book/glossary"
INDEX = "_static/search/places.js"


def _add_anchors(app: Sphinx, doctree: nodes.document) -> None:
    blocks = doctree.findall(lambda node: isinstance(node, nodes.paragraph | nodes.row))
    for number, block in enumerate(blocks):
        lead = block.next_node(lambda node: bool(node.astext()))
        if app.env.docname == GLOSSARY and isinstance(lead, nodes.strong):
            term = lead.astext().replace("–", " ")  # make_id would join the two names
            block["ids"].append(nodes.make_id(f"term {term}"))
        elif not block["ids"] and not isinstance(block.parent, nodes.entry):
            block["ids"].append(f"passage-{number}")


def _give_search_mathjax(app: Sphinx) -> None:
    """Sphinx links it only from the pages that it knows to have maths."""
    app.env.domaindata["math"]["has_equations"]["search"] = True


def _reading_order(app: Sphinx) -> list[str]:
    order = [app.config.root_doc]
    for docname in order:
        order += app.env.toctree_includes.get(docname, [])
    return order


def _write_index(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return
    site = Path(app.outdir)
    pages = map(app.builder.get_target_uri, _reading_order(app))
    places = [asdict(place) for page in pages for place in places_in(site, page)]
    listed = json.dumps(places, ensure_ascii=False, separators=(",", ":"))
    (site / INDEX).write_text(f"const PLACES = {listed};\n", encoding="utf-8")


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("builder-inited", _give_search_mathjax)
    app.connect("doctree-read", _add_anchors)
    app.connect("build-finished", _write_index)
    return {"parallel_read_safe": True}
