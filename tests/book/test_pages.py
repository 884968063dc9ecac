"""Every built page, opened from disk as a reader without a network would open it."""

import re
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import TimeoutError as PlaywrightTimeout
from readers import SITE

PAGES = SITE / "book"
PHONE = {"width": 360, "height": 740}
OUTSIDE = re.compile(r"^(?!file:|data:)")

pytestmark = [
    pytest.mark.browser,
    pytest.mark.skipif(
        not PAGES.exists(), reason="build the book first: python run.py book"
    ),
]

SETTLE = """async () => {
    await window.MathJax?.startup?.promise;
    document.querySelectorAll("article details").forEach((fold) => (fold.open = true));
    await document.fonts.ready;
}"""
PROSE = """(article) => {
    const copy = article.cloneNode(true);
    copy.querySelectorAll("pre, code, script, mjx-container").forEach((e) => e.remove());
    return copy.textContent;
}"""
# Boxes that clip or scroll hide their contents from the page's own width.
TOO_WIDE = """() => ["html", ".bd-article-container", ".bd-article"].filter((name) => {
    const element = document.querySelector(name);
    return element.scrollWidth > element.clientWidth + 1;
})"""
# What scrolls sideways, but cannot be reached with the Tab key to be scrolled.
OUT_OF_REACH = """() => [...document.querySelectorAll("article *:not(mjx-container *)")]
    .filter((box) => box.scrollWidth > box.clientWidth + 1)
    .filter((box) => /auto|scroll/.test(getComputedStyle(box).overflowX))
    .filter((box) => box.getAttribute("tabindex") !== "0")
    .map((box) => box.outerHTML.slice(0, 200))"""
# axe is slow over thousands of elements. It gets a copy of the article without MathJax's
# insides, which are not ours, and with one token of each colour in each listing.
SWAP_IN_A_LIGHT_COPY = """(article) => {
    const copy = article.cloneNode(true);
    copy.querySelectorAll("mjx-container").forEach((maths) => maths.replaceChildren());
    for (const listing of copy.querySelectorAll("pre, dt.sig")) {
        const seen = new Set();
        for (const token of listing.querySelectorAll("span")) {
            const kind = `${token.parentElement.className} > ${token.className}`;
            if (seen.has(kind)) token.replaceWith(...token.childNodes);
            seen.add(kind);
        }
        listing.normalize();
    }
    article.replaceWith(copy);
    return () => copy.replaceWith(article);
}"""
# Only the colours differ between the themes.
RULES = {"light": {}, "dark": {"runOnly": ["color-contrast", "link-in-text-block"]}}


@pytest.fixture(scope="module")
def visit(browser, source_path):
    """The page at phone width with its drop-downs open, and what went wrong on the way."""
    path = PAGES / f"{source_path.stem}.html"
    page = browser.new_page(viewport=PHONE)
    seen = SimpleNamespace(page=page, path=path, outside=[], errors=[])

    def refuse(route):
        seen.outside.append(route.request.url)
        route.abort()

    page.route(OUTSIDE, refuse)
    page.on("pageerror", lambda error: seen.errors.append(str(error)))
    page.on("requestfailed", lambda request: seen.errors.append(request.url))
    page.goto(path.as_uri())
    page.evaluate(SETTLE)
    yield seen
    page.close()


def test_nothing_is_requested_from_outside(visit):
    assert visit.outside == []


def test_no_script_fails_and_no_file_is_missing(visit):
    assert visit.errors == []


def test_the_maths_renders(visit):
    article = visit.page.locator("article.bd-article")
    # MathJax paints an unknown command red instead of calling it an error.
    faults = "mjx-merror, mjx-mtext[style*='red'], .math:not(:has(mjx-container))"
    assert article.locator(faults).count() == 0
    assert re.findall(r".{0,30}\$.{0,30}", article.evaluate(PROSE)) == []


def test_every_control_changes_its_figure(visit):
    for slider in visit.page.locator(".alteach-slider").all():
        picture = slider.locator("img")
        for control in slider.locator("label").all():
            handle = control.get_by_role("slider")
            start, steps = handle.input_value(), int(handle.get_attribute("max"))
            pictures, texts = set(), set()
            for key in ["Home"] + ["ArrowRight"] * steps:
                handle.press(key)
                pictures.add(picture.evaluate("(img) => img.decode().then(() => img.src)"))
                texts.add(handle.get_attribute("aria-valuetext"))
            assert len(pictures) > 1, control.text_content()
            assert len(texts) == steps + 1, control.text_content()
            handle.fill(start)


def test_a_numbered_chapter_has_a_slider_and_its_own_number(chapter_path, browser):
    # Without scripts too, the reader gets the start frame.
    with browser.new_page(java_script_enabled=False) as page:
        page.route(OUTSIDE, lambda route: route.abort())
        page.goto((PAGES / f"{chapter_path.stem}.html").as_uri())
        assert page.locator(".alteach-slider img:visible").count() > 0
        number = page.locator("article h1 .section-number").text_content()
    assert number.strip() == f"{int(chapter_path.stem[:2])}."


def test_every_image_has_alt_text(visit):
    for image in visit.page.locator("article img").all():
        # Given none, Sphinx writes the file's name.
        assert not re.fullmatch(r"\s*|\S+\.\w+", image.get_attribute("alt") or "")


def test_the_page_is_under_3_mb_before_shared_assets(visit):
    images = visit.page.locator("article img:not([src^='data:'])").all()
    files = {visit.path, *(PAGES / image.get_attribute("src") for image in images)}
    assert sum(path.stat().st_size for path in files) < 3_000_000


def test_a_phone_needs_no_sideways_scroll(visit):
    assert visit.page.evaluate(TOO_WIDE) == []


def test_the_keyboard_reaches_what_scrolls_and_skips_plain_maths(visit):
    # The tab stops follow the layout after a short delay.
    with suppress(PlaywrightTimeout):
        visit.page.wait_for_function(f"!({OUT_OF_REACH})().length", polling=200)
    assert visit.page.evaluate(OUT_OF_REACH) == []
    assert visit.page.locator("mjx-container[tabindex='0']").count() == 0


def serious_faults(page, theme):
    page.evaluate("(theme) => (document.documentElement.dataset.theme = theme)", theme)
    # Text that is still fading in would count as faint.
    page.add_style_tag(
        content="* { transition: none !important; animation: none !important }"
    )
    options = {"resultTypes": ["violations"], **RULES[theme]}
    found = Axe().run(page, "article.bd-article", options).response["violations"]
    return [
        (fault["id"], node["html"], node["failureSummary"])
        for fault in found
        for node in fault["nodes"]
        if node["impact"] in ("serious", "critical")
    ]


def test_axe_finds_nothing_serious_in_either_theme(visit):
    swap_back = visit.page.locator("article.bd-article").evaluate_handle(
        SWAP_IN_A_LIGHT_COPY
    )
    faults = {theme: serious_faults(visit.page, theme) for theme in RULES}
    swap_back.evaluate("(swap) => swap()")
    assert faults == {"light": [], "dark": []}


def test_axe_would_notice_text_that_is_faint_in_one_theme(browser):
    with browser.new_page() as page:
        page.goto((PAGES / "bibliography.html").as_uri())
        faint = '<div class="box box-note" style="color: #333">Faint in the dark.</div>'
        page.locator("article.bd-article").evaluate("(a, m) => (a.innerHTML = m)", faint)
        assert serious_faults(page, "light") == []
        assert [rule for rule, *_ in serious_faults(page, "dark")] == ["color-contrast"]


@cache
def anchors_of(path):
    return set(re.findall(r'\bid="([^"]+)"', path.read_text(encoding="utf-8")))


def test_no_internal_link_is_dead(visit):
    links = visit.page.evaluate("[...document.links].map((link) => link.href)")
    inside = [url for url in map(urlsplit, set(links)) if url.scheme == "file"]
    assert inside
    for url in inside:
        path = Path(url2pathname(url.path))
        assert path.is_file(), url.geturl()
        assert not url.fragment or unquote(url.fragment) in anchors_of(path), url.geturl()


def test_the_playground_plays_on_the_first_page_and_follows_the_theme(browser):
    with browser.new_page(offline=True) as page:
        page.goto((PAGES / "welcome.html").as_uri())
        page.locator("#board").press("Enter")
        assert page.locator("#left").text_content() == "29"
        cards = set()
        for theme in RULES:
            page.evaluate(
                "(theme) => (document.documentElement.dataset.theme = theme)", theme
            )
            cards.add(
                page.locator("#game").evaluate("(e) => getComputedStyle(e).background")
            )
        assert len(cards) == 2
