"""A colour and a shape for each strategy and each class, in every figure."""

import zlib
from collections.abc import Iterable
from typing import Any

# From the colour-blind-safe palettes of Okabe and Ito, and of Paul Tol.
NAMED = {
    "Random": ("#666666", "x"),
    "SIMPLE": ("#0072B2", "o"),
    "SELF-CONF": ("#E69F00", "s"),
    "KFF": ("#009E73", "^"),
    "COMB": ("#D55E00", "D"),
    "Logistic Bound": ("#882255", "P"),
    "TED": ("#44AA99", "v"),
    "QUIRE": ("#999933", "<"),
    "Fisher": ("#56B4E9", ">"),
    "SVM BMAL": ("#332288", "p"),
    "Disc": ("#CC79A7", "h"),
    "Boundary Variance": ("#661188", "*"),
    "Cover First": ("#000000", "P"),
    "Best expert": ("#444444", "o"),
    "Taking turns": ("#553311", "d"),
    "Constant reward": ("#EE8899", "X"),
    "Committee": ("#CC3311", "v"),
    "BALD": ("#997700", "P"),
    "ALBL": ("#004488", "h"),
    "BADGE": ("#EE3377", "X"),
    "TypiClust": ("#33BBEE", "s"),
    "ProbCover": ("#994455", "<"),
    "MaxHerding": ("#EE7733", "D"),
}
NAMED["Yours"] = ("#AA3399", "o")  # the reader's, in an exercise
NAMED["Uncertainty"] = NAMED["SIMPLE"]  # the same rule, by its usual name
SPARES = [
    ("#000000", "*"),
    ("#AA4499", "X"),
    ("#8C510A", "d"),
    ("#117733", "H"),
    ("#6699CC", "8"),
    ("#EE6677", "1"),
]
CLASSES = [
    ("#4B3F9E", "o"),
    ("#CC5566", "s"),
    ("#117733", "^"),
    ("#B8960C", "D"),
    ("#3399BB", "v"),
    ("#AA4499", "P"),
    ("#8C510A", "X"),
    ("#555555", "p"),
    ("#44AA99", "<"),
    ("#882255", ">"),
]


def style_of(name: str) -> dict[str, Any]:
    """A strategy's colour, marker and line, as keywords for `Axes.plot`."""
    spare = SPARES[zlib.crc32(name.encode()) % len(SPARES)]
    colour, marker = NAMED.get(name, spare)
    return {
        "color": colour,
        "marker": marker,
        "linestyle": "--" if name == "Random" else "-",
    }


def styles_of(names: Iterable[str]) -> dict[str, dict[str, Any]]:
    """Styles for one plot, in which the names that are not ours get different ones."""
    styles = {name: style_of(name) for name in names}
    for index, name in enumerate(name for name in styles if name not in NAMED):
        lap, place = divmod(index, len(SPARES))
        colour, marker = SPARES[place]
        styles[name].update(
            color=colour, marker=marker, linestyle=["-", ":", "-."][lap % 3]
        )
    return styles
