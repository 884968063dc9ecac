"""What `watch` shows: a few panels, a table, and a sentence on what to see in them."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

from alteach.exercises.panel import Panel


@dataclass(frozen=True)
class Picture:
    """A result that a notebook and the page's exercise box can both show.

    Attributes:
        panels: They stand side by side, or one above another on a phone.
        sentence: The result in words and numbers, for those who cannot see the panels too.
        table: Rows of text, of which the first is the heading.
    """

    panels: Sequence[Panel]
    sentence: str
    table: Sequence[Sequence[str]] = ()

    def parts(self) -> dict[str, Any]:
        """The picture as JSON data, from which the page builds its own elements."""
        return {
            "panels": [
                {"svg": b64encode(panel.svg().encode()).decode(), "alt": panel.alt}
                for panel in self.panels
            ],
            "sentence": self.sentence,
            "table": [list(row) for row in self.table],
        }

    def __repr__(self) -> str:
        return "\n".join([*(" | ".join(row) for row in self.table), self.sentence])

    def _repr_html_(self) -> str:
        images = "".join(
            f'<img src="data:image/svg+xml;base64,{panel["svg"]}"'
            f' alt="{escape(panel["alt"])}" style="max-width: 100%; min-width: 0">'
            for panel in self.parts()["panels"]
        )
        rows = "".join(
            f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in row)}</tr>"
            for at, row in enumerate(self.table)
            for tag in ["td" if at else "th"]
        )
        layout = "display: flex; flex-wrap: wrap; gap: 6px; align-items: start"
        return (
            # MathJax would otherwise read the text as maths.
            '<div class="alteach-picture mathjax_ignore tex2jax_ignore">'
            f'<p>{escape(self.sentence)}</p><div style="{layout}">{images}</div>'
            f"{f'<table>{rows}</table>' if rows else ''}</div>"
        )
