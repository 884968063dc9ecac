r"""Mark where a formula may break into lines, which MathJax 3 cannot do itself.

The formula is grouped with ``\class`` into runs of pieces, one level for each kind of
break. ``book.css`` lets a run wrap when it does not fit, so the outermost breaks first.
It is still one formula to MathJax, and so to a screen reader.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

Tokens = list[str]

TOKEN = re.compile(
    r"\\(?:begin|end)\{[^{}]*\}"
    r"|\\(?:left|right)(?![a-zA-Z])\s*(?:\\[a-zA-Z]+|\\?.)"
    r"|\\\\(?:\[[^\]]*\])?"
    r"|\\[a-zA-Z]+|\\?.",
    re.DOTALL,
)
GROUP = re.compile(r"\{|\\(begin|left)\b.*"), re.compile(r"\}|\\(end|right)\b.*")
BRACKET = (
    re.compile(r"[(\[]|\\(\{|l(vert|Vert|angle|ceil|floor))"),
    re.compile(r"[)\]]|\\(\}|r(vert|Vert|angle|ceil|floor))"),
)
ROWS = re.compile(r"\\begin\{(aligned|gathered)\}")
RELATIONS = {"=", "<", ">", r"\le", r"\leq", r"\ge", r"\geq", r"\approx", r"\leftarrow"}
SIGNS = {"+", "-", r"\pm"}
PRODUCTS = {r"\times", r"\cdot"}
SPACES = {r"\,", r"\;", r"\!", r"\quad", r"\qquad"}
# No line ends in one of these. Nor in \dots, whose height depends on what follows.
UNFINISHED = RELATIONS | SIGNS | PRODUCTS | {*"^_,:/", r"\not", r"\dots"}
# Each of these acts on the rest of its group, which therefore must stay whole.
SWITCHES = {r"\textstyle", r"\displaystyle", r"\color", r"\rm", r"\over", r"\choose"}
FONT = re.compile(r"\\(math[a-z]+|text|operatorname|hat|bar|tilde)")
# In symbols. A left-hand side shorter than a fair line stands alone only as a last resort.
FAIR_LINE = 8
SHORTEST_LINE = 3  # wider than the indent


def _outside(tokens: Tokens, pair: tuple[re.Pattern[str], ...]) -> Iterator[int]:
    """The places of the tokens that no such pair encloses. The pair itself is outside."""
    opener, closer = pair
    depth = 0
    for place, token in enumerate(tokens):
        depth -= bool(closer.fullmatch(token))
        if depth == 0:
            yield place
        depth += bool(opener.fullmatch(token))


def _ink(tokens: Tokens) -> Tokens:
    return [t for t in tokens if not t.isspace() and t not in {*SPACES, "{", "}"}]


def length(tex: str) -> int:
    """Roughly how many symbols wide a formula is."""
    ink = [token for token in _ink(TOKEN.findall(tex)) if not FONT.fullmatch(token)]
    return len(ink) - 2 * (ink.count("^") + ink.count("_"))


def _places(marks: set[str], tokens: Tokens) -> list[int]:
    """Where these marks stand between two operands, outside any group or bracket."""
    found = []
    for place in sorted({*_outside(tokens, GROUP)} & {*_outside(tokens, BRACKET)}):
        if tokens[place] in marks and _ink(tokens[:place]) and _ink(tokens[place + 1 :]):
            last = [token for token in tokens[:place] if not token.isspace()][-1]
            if marks <= SPACES or last not in UNFINISHED:
                found.append(place)
    return found


def _best_breaks(tokens: Tokens) -> tuple[str, list[int]]:
    """The best kind of break that this line has, and its places."""

    def after(least: int, marks: set[str]) -> list[int]:
        return [p for p in _places(marks, tokens) if length("".join(tokens[:p])) >= least]

    choices = [
        ("qquad", _places({r"\qquad"}, tokens)),
        ("quad", _places({r"\quad"}, tokens)),
        ("indent", after(FAIR_LINE, RELATIONS)),
        ("indent", after(SHORTEST_LINE, SIGNS)),
        ("indent", after(SHORTEST_LINE, RELATIONS)),
        ("indent", after(SHORTEST_LINE, PRODUCTS)),
    ]
    return next(((kind, places) for kind, places in choices if places), ("", []))


def _line(tokens: Tokens) -> str:
    kind, places = _best_breaks(tokens)
    if not places or any(tokens[place] in SWITCHES for place in _outside(tokens, GROUP)):
        return "".join(tokens)
    first, *rest = (tokens[a:b] for a, b in pairwise([0, *places, len(tokens)]))
    # The style sheet puts a gap in place of a space, and drops it at a break.
    pieces = [first, *(piece[1:] if piece[0] in SPACES else piece for piece in rest)]
    run = "".join(rf"\class{{tex-piece}}{{{_line(piece)}}}" for piece in pieces)
    return rf"\class{{tex-run tex-{kind}}}{{{run}}}"


def _row(tokens: Tokens) -> str:
    """Only the last cell breaks, so that the columns stay aligned."""
    tabs = [place for place in _outside(tokens, GROUP) if tokens[place] == "&"]
    if not tabs:
        return _line(tokens)
    before, cell = tokens[: tabs[-1] + 1], tokens[tabs[-1] + 1 :]
    # MathJax itself puts {} before an operator that opens a cell, but not if it is grouped.
    opening = "" if "".join(cell).lstrip().startswith(tuple(SPACES)) else "{}"
    return "".join(before) + opening + _line(cell)


def with_breaks(tex: str) -> str:
    """TeX that looks the same where it fits on a line, and wraps where it does not."""
    tokens = TOKEN.findall(tex.strip())
    if len([*_outside(tokens, GROUP)]) != 2 or not ROWS.fullmatch(tokens[0]):
        return _line(tokens)
    begin, *body, _ = tokens
    ends = [place for place in _outside(body, GROUP) if body[place].startswith("\\\\")]
    # Each row is followed by its \\, and the last by the \end.
    return begin + "".join(
        _row(body[a + 1 : b]) + tokens[b + 1] for a, b in pairwise([-1, *ends, len(body)])
    )
