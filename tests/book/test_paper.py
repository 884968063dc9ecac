"""A page printed from the browser. The whole book's PDF has the same layout."""

import re
from io import BytesIO

import pytest
from pypdf import PdfReader
from readers import SITE

pytestmark = [
    pytest.mark.browser,
    pytest.mark.skipif(
        not (SITE / "book").exists(), reason="build the book first: python run.py book"
    ),
]

STATE = """() => ({
    colour: getComputedStyle(document.querySelector("article p")).color,
    open: document.querySelectorAll("article details[open]").length,
    width: document.querySelector("article table").getBoundingClientRect().width,
})"""
WIDE_TABLE = "".join(f"<td>WIDE{column:02}</td>" for column in range(20))


@pytest.fixture
def page(browser):
    with browser.new_page(color_scheme="dark") as opened:
        opened.route("**/tex-chtml.js", lambda route: route.abort())
        yield opened


def printed(page):
    """Each sheet's text, without its spaces."""
    sheets = PdfReader(BytesIO(page.pdf(format="A4"))).pages
    return ["".join(sheet.extract_text().split()) for sheet in sheets]


def test_a_chapter_prints_whole_from_the_dark_theme_and_is_put_back(page):
    page.goto((SITE / "book/05-kff.html").as_uri())
    page.locator(".fold-solution").first.evaluate(
        "(fold, cells) => fold.insertAdjacentHTML('beforeend', cells)",
        '<div class="cell"><div class="cell_output"><div class="output text_html">'
        f"<table><tr>{WIDE_TABLE}</tr></table></div></div></div>",
    )
    page.evaluate(f"addEventListener('beforeprint', () => (window.onPaper = ({STATE})()))")
    before = page.evaluate(STATE)
    text = "".join(printed(page))

    assert re.findall(r"WIDE(\d\d)", text) == [f"{column:02}" for column in range(20)]
    assert not re.search("Showthecode|Fullscreen", text)
    for solution in page.locator(".fold-solution").all():
        prose = solution.locator("p").first.text_content()
        assert max(re.findall(r"(?<![\\\w])[a-eg-z]+\b", prose), key=len) in text
    assert text.count("Solution") == page.locator(".fold-solution").count()
    ink = page.evaluate("onPaper.colour")
    assert max(map(int, re.findall(r"\d+", ink))) < 80
    assert page.evaluate(STATE) == before
    assert before["colour"] != ink


def test_no_page_break_parts_a_table_from_its_header_or_cuts_a_code_box(page):
    page.goto((SITE / "book/data.html").as_uri())
    page.emulate_media(media="screen")  # as pdf.py does, without the theme's own rules
    # Each trial starts a sheet, and stands a little lower on it than the one before.
    trials = range(225, 260, 3)
    markup = ""
    for at in trials:
        gap = f'<div style="break-before: page; height: {at}mm"></div>'
        rows = "".join(f"<tr><td>ROW{at}.{row}.</td></tr>" for row in range(10))
        lines = "\n".join(f"LINE{at}.{line}." for line in range(6))
        markup += (
            f'{gap}<div class="cell"><div class="cell_output"><div class="output text_html">'
            f"<table><thead><tr><th>TOP{at}</th></tr><tr><th>HEAD{at}</th></tr></thead>"
            f"<tbody>{rows}</tbody></table></div></div></div>"
            f'{gap}<div class="cell"><div class="cell_input"><div class="highlight">'
            f"<pre>{lines}</pre></div></div></div>"
        )
    page.locator("article").evaluate(
        "(article, html) => (article.innerHTML = html)", markup
    )
    sheets = printed(page)
    for at in trials:
        for text in sheets:
            parts = {f"{part}{at}" in text for part in ("TOP", "HEAD", "ROW")}
            assert len(parts) == 1, text
        assert [text.count(f"LINE{at}") for text in sheets if f"LINE{at}" in text] == [6]
