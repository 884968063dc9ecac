"""Hand display maths to MathJax as written, which is what JupyterLab does.

Sphinx wraps a formula of several lines in ``split``, where ``\\tag`` is an error.
"""

import re
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.writers.html5 import HTML5Translator

TAG = re.compile(r"\\tag\{([^{}]+)\}")


def _write_display(page: HTML5Translator, formula: nodes.math_block) -> None:
    tex = formula.astext().strip()
    if tag := TAG.search(tex):
        formula["ids"] = [nodes.make_id(f"equation-{tag[1]}")]
    attributes: dict[str, Any] = {"class": "math notranslate nohighlight", "data-tex": tex}
    page.body.append(page.starttag(formula, "div", **attributes))
    page.body.append(rf"\[{page.encode(tex)}\]</div>")
    raise nodes.SkipNode


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_node(nodes.math_block, override=True, html=(_write_display, None))
    return {"parallel_read_safe": True}
