"""Where a formula may break. test_pages.py checks how the book's own formulas come out."""

import pytest
from maths_breaks import with_breaks

PIECE = r"\class{tex-piece}"
RUNS = [rf"\class{{tex-run tex-{kind}}}" for kind in ("qquad", "quad", "indent")]


def outline(tex):
    """The marked TeX, with each piece in «these», and without spaces."""
    marked, closers, text = with_breaks(tex), [], ""
    for run in RUNS:
        marked = marked.replace(run + "{", "\0")
    for letter in marked.replace(PIECE + "{", "«").replace(" ", ""):
        if letter in "«\0{":
            closers.append({"«": "»", "\0": "", "{": "}"}[letter])
        text += closers.pop() if letter == "}" else letter.strip("\0")
    return text


@pytest.mark.parametrize(
    ("tex", "pieces"),
    [
        (r"a = b, \qquad c = d", "«a=b,»«c=d»"),
        (r"a, \quad b; \qquad c", "««a,»«b;»»«c»"),
        ("abcd + efgh = ijk - l", "««abcd»«+efgh»»««=ijk»«-l»»"),
        ("f(x) = abc + d = e", "«««f(x)»«=abc»»«+d»»«=e»"),
        (r"abc \times d + e", r"««abc»«\timesd»»«+e»"),
        (r"abc + \dots + z", r"«abc»«+\dots+z»"),
        (
            r"\begin{aligned} abc + d &= efg + h \\[6pt] &= i \end{aligned}",
            r"\begin{aligned}abc+d&{}«=efg»«+h»\\[6pt]&{}=i\end{aligned}",
        ),
        (
            r"\begin{aligned} &\quad = abc + d \end{aligned}",
            r"\begin{aligned}&«\quad=abc»«+d»\end{aligned}",
        ),
        (
            r"\begin{gathered} abc + d \\ e \end{gathered}",
            r"\begin{gathered}«abc»«+d»\\e\end{gathered}",
        ),
    ],
)
def test_spaces_break_first_then_relations_then_signs(tex, pieces):
    assert outline(tex) == pieces


@pytest.mark.parametrize(
    "tex",
    [
        "x = -abc",
        "abc_-(x)",
        "abc (d + e)",
        r"\frac{abc + d}{e}",
        r"\lVert abc - d \rVert",
        r"\left. abc + d \right|",
        r"\left( abc \leftarrow d \right)",
        r"\text{a well-known = sign}",
        r"\begin{pmatrix} abc + d & e \\ f & g \end{pmatrix}",
        r"\textstyle \sum abc + \sum d",
        r"abc \not= d",
        r"\quad abc",
        "",
    ],
)
def test_nothing_breaks_inside_a_bracket_or_after_an_operator(tex):
    assert with_breaks(tex) == tex
