"""A game in which the reader is the active learner. It runs in the browser alone."""

import json
from hashlib import sha256
from html import escape
from importlib.resources import files

from alteach.checks import check_count
from alteach.palette import CLASSES
from alteach.widgets.playground.race import PROBLEMS, races

MAX_BUDGET = 100  # the page refits and redraws within one click

# In the order of their use of one another.
_SCRIPTS = ("svm", "game", "store", "board", "chart", "words", "gestures", "element")
_STYLES = ("look", "layout")


class Playground:
    """Buy labels by clicking, and race Random, SIMPLE, KFF and COMB from the same start.

    Make it a cell's last expression. Once shown, it needs no kernel and no network.
    Each problem has three starts, and the browser remembers the games.

    Args:
        *problems: Any of "xor", "ring", "satellites" and "concentric_rings". By default
            all four. The first is shown first.
        budget: How many labels the reader may buy, at most 100.
        seed: Another seed gives another pool and other starts.
    """

    def __init__(self, *problems: str, budget: int = 30, seed: int = 0) -> None:
        for name in problems:
            if not isinstance(name, str) or name not in PROBLEMS:
                raise ValueError(
                    f"{name!r} is not one of the playground's problems. Give any of "
                    f"{', '.join(map(repr, PROBLEMS))}, each as its own argument."
                )
        check_count("budget", budget)
        if budget > MAX_BUDGET:
            raise ValueError(f"budget is at most {MAX_BUDGET}, not {budget}.")
        names = dict.fromkeys(problems or PROBLEMS)
        self._races = [races(name, int(budget), seed) for name in names]

    def _repr_html_(self) -> str:
        classes = [colour for colour, _ in CLASSES[:2]]
        data = {"races": self._races, "classes": classes, "digest": self._digest()}
        game = escape(json.dumps(data, separators=(",", ":")))
        styles = "".join(_read(f"{name}.css") for name in _STYLES)
        template = json.dumps(f"<style>{styles}</style>{_read('layout.html')}")
        scripts = "".join(_read(f"{name}.js") for name in _SCRIPTS)
        present = files("alteach.widgets").joinpath("present.js").read_text("utf-8")
        return (
            f'<alteach-playground data-game="{game}">'
            "The playground needs JavaScript. In a notebook, run this cell again."
            f"</alteach-playground><style>{_read('themes.css')}</style>"
            f'<script>(() => {{"use strict"; const TEMPLATE = {template};\n{scripts}\n'
            # On a slide it is presented from the start, and the deck has its own full screen.
            'if (document.querySelector("alteach-playground[data-presenting]")) return;\n'
            f"{present}}})()</script>"
        )

    def _digest(self) -> str:
        """Names all that gives a stored move its meaning. A change drops stored games."""
        meaning = [
            [
                race["pool"],
                race["budget"],
                [r["start"] for r in (race, *race["otherStarts"])],
            ]
            for race in self._races
        ]
        return sha256(json.dumps(meaning).encode()).hexdigest()[:16]


def _read(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")
