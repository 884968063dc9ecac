"""A game in which the reader is the active learner. It runs in the browser alone."""

import json
from html import escape
from importlib.resources import files

from alteach.checks import check_count
from alteach.palette import CLASSES
from alteach.widgets.playground.race import PROBLEMS, race

MAX_BUDGET = 100  # the page refits and redraws within one click

# In the order of their use of one another.
_SCRIPTS = ("svm.js", "game.js", "drawing.js", "element.js")


class Playground:
    """Buy labels by clicking, and race Random, SIMPLE, KFF and COMB from the same start.

    Make it a cell's last expression. Once shown, it needs no kernel and no network.

    Args:
        *problems: Any of "xor", "ring", "satellites" and "concentric_rings". By default
            all four. The first is shown first.
        budget: How many labels the reader may buy, at most 100.
        seed: Another seed gives another pool and another start.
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
        self._races = [race(name, int(budget), seed) for name in names]

    def _repr_html_(self) -> str:
        data = {"races": self._races, "classes": [colour for colour, _ in CLASSES[:2]]}
        game = escape(json.dumps(data, separators=(",", ":")))
        template = f"<style>{_read('look.css')}</style>{_read('layout.html')}"
        return (
            f'<alteach-playground data-game="{game}">'
            "The playground needs JavaScript. In a notebook, run this cell again."
            "</alteach-playground>"
            # The one rule that must see the page outside the playground's shadow tree.
            '<style>[data-jp-theme-light="false"] alteach-playground {color-scheme: dark}'
            f'</style><script>(() => {{"use strict"; const TEMPLATE = {json.dumps(template)};\n'
            f"{''.join(map(_read, _SCRIPTS))}}})()</script>"
        )


def _read(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")
