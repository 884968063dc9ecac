"""The lectures' scripts: what they must hold, and what a slip in one is told."""

import json
import re
from itertools import accumulate, pairwise
from pathlib import Path

import pytest

from course.slides.build import LECTURES, build
from course.slides.deck import deck_html
from course.slides.exhibits import Exhibits
from course.slides.script import SlideError, read_lecture

BOOK = Path(__file__).parents[2] / "book"
MOST_WORDS = 70  # on one slide, with its answer
PAGE = """
<div class="cell_output"><img src="bumps.png" alt="Bumps."></div>
<div class="cell-caption"><b>Figure 3.1.</b> The model’s
bumps.</div>
<div class="cell_output"><div class="alteach-slider"><label><span>Width</span></label>
<script>{"texts": [["1", "5"]]}</script></div></div>
<div class="cell-caption"><b>Figure 3.10.</b> Widths.</div>
<div class="math" data-tex="a &lt; b. \\tag{3.1}"></div>
"""

each_lecture = pytest.mark.parametrize("script", LECTURES, ids=lambda path: path.stem)


def shown_on(slide):
    return " ".join([slide.title, *(block.text for block in slide.blocks)])


def test_each_lecture_of_the_longest_plan_has_a_deck_of_that_name():
    guide = (BOOK / "instructors.md").read_text(encoding="utf-8")
    planned = re.findall(r"^\| (\d\. [^|]+) \|", guide, re.MULTILINE)
    assert [read_lecture(path)[0].title for path in LECTURES] == planned


@each_lecture
def test_it_fills_the_lecture_and_asks_the_class_every_ten_minutes_or_so(script):
    slides = read_lecture(script)
    ends = list(accumulate(slide.minutes for slide in slides))
    asked = [end for end, slide in zip(ends, slides, strict=True) if slide.is_question]
    assert 70 <= ends[-1] <= 75
    assert max(b - a for a, b in pairwise([0, *asked, ends[-1]])) <= 12


@each_lecture
def test_a_slide_has_few_words_and_its_speaker_has_more(script):
    for slide in read_lecture(script):
        prose = re.sub(r"\$\$?[^$]+\$\$?", "x", shown_on(slide))
        assert len(re.findall(r"[^\W\d][\w'-]*", prose)) <= MOST_WORDS, slide.title
        assert len(slide.notes.text.split()) >= 12, slide.title


@each_lecture
def test_a_result_on_a_slide_is_still_in_its_chapter(script):
    """The chapters' guards hold their prose to the runs, and this holds the slides to it."""
    slides, result = read_lecture(script), re.compile(r"\d+\.\d+%?|\d+%")
    used = (b for slide in slides for b in slide.blocks if b.command == "figure")
    chapters = {f"{block.argument.split('.')[0].lower():0>2}-" for block in used}
    prose = "".join(
        "".join(cell["source"])
        for path in BOOK.glob("*.ipynb")
        if path.name[:3] in chapters or f"0{path.name[:2]}" in chapters
        for cell in json.loads(path.read_bytes())["cells"]
        if cell["cell_type"] == "markdown"
    )
    in_the_book = set(result.findall(prose))
    # A question may make up its own numbers.
    for slide in (slide for slide in slides if not slide.is_question):
        said = shown_on(slide) + slide.notes.text
        assert set(result.findall(said)) <= in_the_book, slide.title


@pytest.fixture
def site(tmp_path):
    (tmp_path / "book").mkdir()
    (tmp_path / "files").mkdir()
    (tmp_path / "book/03-simple.html").write_text(PAGE, encoding="utf-8")
    (tmp_path / "book/bumps.png").write_bytes(b"the picture")
    return tmp_path


def deck_of(site, script):
    (site / "1.md").write_bytes(script.encode())
    return deck_html(read_lecture(site / "1.md"), Exhibits(site, site / "files"))


def test_a_slide_gets_the_books_own_picture_and_equation(site):
    script = "## <b>\n::figure 3.1 model's bumps\n::equation 3.1\n<i>\n::notes 2\n"
    markup = deck_of(site, script)
    assert (site / "files/bumps.png").read_bytes() == b"the picture"
    assert 'alt="Bumps."' in markup
    assert r"\[a &lt; b \]" in markup
    assert "Figure 3.1 · Equation 3.1" in markup
    assert "<b>" not in markup
    assert "<i>" not in markup
    as_saved_on_windows = "\ufeff" + script.replace("\n", " \r\n") + "---\r\n"
    assert deck_of(site, as_saved_on_windows) == markup


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ("::figure 3.2 bumps", "line 2: The book has no Figure 3.2"),
        ("::figure 3.1 widths", "It is now: Figure 3.1. The model's bumps."),
        ("::figure 3.1", "quote a few words"),
        ("::figure 4.1 bumps", "no chapter or appendix 4"),
        ("::figure bumps", "Give its number"),
        ("::equation 3.2", "no equation"),
        ("::figure 3.1 bumps\n::set Width = 1", "line 3: `::set` must follow"),
        ("::figure 3.10 widths\n::set Depth = 1", "a name from .'Width'."),
        ("::figure 3.10 widths\n::set Width = 2", "It has .'1', '5'."),
        ("::figur 3.1", "::figur is no command"),
        ("---\n## Two", "line 1: End each slide"),
        ("::notes 1\n---\nNo title", "line 4: Begin each slide"),
        ("::notes soon\n---\n## Two", "minutes as a number"),
    ],
)
def test_a_slip_is_named_with_its_line(site, body, complaint):
    with pytest.raises(SlideError, match=complaint):
        deck_of(site, f"## One\n{body}\n::notes 1\n")


def test_without_npm_the_cure_is_named_and_the_old_decks_stay(site, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr("course.slides.build.FROM_THE_SITE", [])
    with pytest.raises(SlideError, match=r"Install Node\.js"):
        build([], site, site / "book")
    assert (site / "book/bumps.png").exists()
