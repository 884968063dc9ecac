"""Write each formula into the page for MathJax, in pieces that can wrap.

Sphinx would put a formula of several lines in ``split``, where ``\\tag`` is an error.
"""

import re
from typing import Any

from docutils import nodes
from maths_breaks import length, with_breaks
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.writers.html5 import HTML5Translator

CLASSES = "math notranslate nohighlight"
TAG = re.compile(r"\\tag\{([^{}]+)\}")
STOP = re.compile(r"[,.;:?!)’”]+s?")
SHORT_INLINE = 12  # symbols


def _write_display(page: HTML5Translator, formula: nodes.math_block) -> None:
    tex = formula.astext().strip()
    # The number is set apart, so that it can go on a line of its own.
    number = ""
    if tag := TAG.search(tex):
        formula["ids"] = [nodes.make_id(f"equation-{tag[1]}")]
        number = rf'<span class="tex-number">\(\text{{({page.encode(tag[1])})}}\)</span>'
    attributes: dict[str, Any] = {"class": CLASSES, "data-tex": tex}
    page.body.append(page.starttag(formula, "div", **attributes))
    page.body.append(rf"\[{page.encode(with_breaks(TAG.sub('', tex)))}\]{number}</div>")
    raise nodes.SkipNode


def _write_inline(page: HTML5Translator, formula: nodes.math) -> None:
    tex = formula.astext()
    if length(tex) > SHORT_INLINE:
        tex = with_breaks(tex)
    page.body.append(rf'<span class="{CLASSES}">\({page.encode(tex)}\)</span>')
    raise nodes.SkipNode


def _keep_the_stops(app: Sphinx, doctree: nodes.document, name: str) -> None:
    """A browser would start a line with the comma that follows a formula."""
    for formula in list(doctree.findall(nodes.math)):
        line = formula.parent
        place = line.index(formula)
        for text in line[place + 1 : place + 2]:
            if isinstance(text, nodes.Text) and (stop := STOP.match(text)):
                pair = nodes.inline("", "", formula, nodes.Text(stop[0]))
                pair["classes"].append("tex-with-stop")
                line[place : place + 2] = [pair, nodes.Text(text[stop.end() :])]


def _fix_the_size(app: Sphinx, config: Config) -> None:
    """MathJax would size maths by the reader's font, and what fits would vary with it."""
    config.mathjax3_config["chtml"] = {"matchFontHeight": False, "scale": 1.18}


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("config-inited", _fix_the_size)
    app.connect("doctree-resolved", _keep_the_stops)
    app.add_node(nodes.math_block, override=True, html=(_write_display, None))
    app.add_node(nodes.math, override=True, html=(_write_inline, None))
    return {"parallel_read_safe": True}
