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
LAPTOP = {"width": 1280, "height": 720}
OUTSIDE = re.compile(r"^(?!file:|data:)")

pytestmark = [
    pytest.mark.browser,
    pytest.mark.skipif(
        not PAGES.exists(), reason="build the book first: python run.py book"
    ),
]

# Text that is still fading in would count as faint, and a sliding sidebar as narrow.
STILL = "* { transition: none !important; animation: none !important }"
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
SCROLLERS = """[...document.querySelectorAll("article *:not(mjx-container *, pre *)")]
    .filter((box) => box.scrollWidth > box.clientWidth + 1)
    .filter((box) => /auto|scroll/.test(getComputedStyle(box).overflowX))"""
# What scrolls sideways, but has no arrows on its edge, or cannot be reached with Tab.
UNMARKED = f"""() => {SCROLLERS}
    .filter((box) => box.getAttribute("tabindex") !== "0"
        || !getComputedStyle(box).backgroundImage.includes("svg"))
    .map((box) => box.outerHTML.slice(0, 200))"""
# Scrolls each table to its end, and returns the row names that left, or hid the last column.
LOST_ROW_NAMES = f"""() => {SCROLLERS}.flatMap((box) => {{
    box.scrollLeft = box.scrollWidth;
    const lost = [...box.querySelectorAll("tbody tr")].filter((row) => {{
        const name = row.querySelector("th:has(+ td)") ?? row.cells[0];
        const [first, last, frame] = [name, row.lastElementChild, box]
            .map((part) => part.getBoundingClientRect());
        return first.left < frame.left - 1 || first.right > last.left + 1;
    }});
    box.scrollLeft = 0;
    return lost.map((row) => row.innerText);
}})"""
WIDE_TABLES = """() => [...document.querySelectorAll("article table")]
    .filter((table) => table.offsetWidth > table.closest("div, section").clientWidth + 1)
    .map((table) => `${table.offsetWidth} px: ${table.rows[0].innerText}`)"""
MATHS_CUT_OFF = """() => [...document.querySelectorAll("mjx-math, mjx-math .tex-piece")]
    .filter((part) => {
        const block = part.closest("div, p, li, td, th");
        const [inner, outer] = [part, block].map((each) => each.getBoundingClientRect());
        return inner.left < outer.left - 1 || inner.right > outer.right + 1;
    })
    .map((part) => part.closest(".math").textContent)"""
STRAY_STOPS = """() => [...document.querySelectorAll("article span.math")].filter((maths) => {
    if (!/^[,.;:]/.test(maths.nextSibling?.data ?? "")) return false;
    const stop = new Range();
    stop.setStart(maths.nextSibling, 0);
    stop.setEnd(maths.nextSibling, 1);
    const end = [...maths.querySelectorAll("mjx-math, mjx-math .tex-piece")].at(-1);
    return stop.getBoundingClientRect().left < end.getBoundingClientRect().right - 2;
}).map((maths) => maths.textContent)"""
THIN_AND_TALL = """(cells) => cells
    .filter((cell) => cell.offsetHeight > 300 && cell.offsetWidth < 280)
    .map((cell) => cell.innerText)"""
DISPLAYS = """(formulas) => formulas.map((formula) => ({
    tex: formula.dataset.tex,
    id: formula.id,
    read: [...formula.querySelectorAll("math")].map((maths) => maths.textContent),
    size: parseFloat(getComputedStyle(formula.querySelector("mjx-math")).fontSize),
}))"""
# The formulas whose size or symbols are not those of their TeX, typeset as it was written.
UNLIKE_THE_SOURCE = r"""(formulas) => {
    const plain = formulas.map((formula) => formula.appendChild(
        MathJax.tex2chtml(formula.dataset.tex.replace(/\\tag\{.*?\}/, ""))));
    if (plain.length) MathJax.chtmlStylesheet(); // adds the rules that only these need
    const unlike = formulas.filter((formula, i) => {
        const both = [formula, plain[i]];
        const [ours, theirs] = both.map((each) => each.querySelector("mjx-math"));
        const [read, meant] = both.map((each) => each.querySelector("math").textContent);
        return read !== meant
            || Math.abs(ours.offsetWidth - theirs.offsetWidth) > 2
            || Math.abs(ours.offsetHeight - theirs.offsetHeight) > 4;
    });
    plain.forEach((copy) => copy.remove());
    return unlike.map((formula) => formula.dataset.tex);
}"""
# A key press costs a round trip, so the page itself takes a handle through its steps.
EVERY_STEP = """async (handle) => {
    const picture = handle.closest(".alteach-slider").querySelector("img");
    const steps = [];
    for (const value of [...Array(+handle.max + 1).keys(), handle.defaultValue]) {
        handle.value = value;
        handle.dispatchEvent(new Event("input", { bubbles: true }));
        await picture.decode();
        steps.push([picture.src, handle.getAttribute("aria-valuetext")]);
    }
    const [pictures, texts] = [0, 1].map((i) => new Set(steps.map((step) => step[i])).size);
    return { pictures, texts, steps: +handle.max + 1 };
}"""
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
    page.add_style_tag(content=STILL)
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
    for handle in visit.page.locator(".alteach-slider input:enabled").all():
        seen = handle.evaluate(EVERY_STEP)
        assert seen["pictures"] > 1, handle
        assert seen["texts"] == seen["steps"], handle
    assert visit.page.locator(".alteach-slider input:disabled").count() == 0


def test_the_keyboard_moves_a_slider(visit):
    for slider in visit.page.locator(".alteach-slider").all()[:1]:
        handle, shown = slider.get_by_role("slider").first, set()
        for key in ("Home", "End"):
            handle.press(key)
            shown.add(handle.get_attribute("aria-valuetext"))
        assert len(shown) == 2


def test_a_numbered_chapter_has_a_slider_and_its_own_number(chapter_path):
    markup = (PAGES / f"{chapter_path.stem}.html").read_text(encoding="utf-8")
    assert 'class="alteach-slider' in markup
    assert f'<h1><span class="section-number">{int(chapter_path.stem[:2])}. <' in markup


def test_without_scripts_a_slider_shows_its_start_frame(browser):
    with browser.new_page(java_script_enabled=False, offline=True) as page:
        page.goto((PAGES / "01-why-ask.html").as_uri())
        assert page.locator(".alteach-slider img:visible").count() > 0


def test_every_image_has_alt_text(visit):
    images = visit.page.locator("article img")
    for alt in images.evaluate_all("(images) => images.map((image) => image.alt)"):
        # Given none, Sphinx writes the file's name.
        assert not re.fullmatch(r"\s*|\S+\.\w+", alt)


def test_the_page_is_under_3_mb_before_shared_assets(visit):
    images = visit.page.locator("article img:not([src^='data:'])").all()
    files = {visit.path, *(PAGES / image.get_attribute("src") for image in images)}
    assert sum(path.stat().st_size for path in files) < 3_000_000


def test_a_phone_needs_no_sideways_scroll(visit):
    assert visit.page.evaluate(TOO_WIDE) == []


def test_what_scrolls_shows_it_and_the_keyboard_reaches_it_but_skips_plain_maths(visit):
    # The marks follow the layout after a short delay.
    with suppress(PlaywrightTimeout):
        visit.page.wait_for_function(f"!({UNMARKED})().length", polling=200)
    assert visit.page.evaluate(UNMARKED) == []
    assert visit.page.locator("mjx-container[tabindex='0']").count() == 0


def test_a_table_that_scrolls_keeps_its_row_names_in_view(visit):
    assert visit.page.evaluate(LOST_ROW_NAMES) == []


def test_a_phone_does_not_squeeze_prose_into_thin_columns(visit):
    assert visit.page.locator("article td").evaluate_all(THIN_AND_TALL) == []


def test_a_printed_sentence_wraps(visit):
    for text in visit.page.locator(".stream [data-scrolls]").all_text_contents():
        assert re.search(r"  |\S{30}", text)  # in columns, or with nowhere to break


def test_an_estimate_cannot_wrap_away_from_its_error(visit):
    cells = visit.page.locator("table.dataframe td").all_text_contents()
    assert [cell for cell in cells if " ± " in cell] == []


def test_a_phone_shows_all_of_every_formula(visit):
    assert visit.page.evaluate(MATHS_CUT_OFF) == []


def test_no_line_starts_with_the_stop_after_a_formula(visit):
    assert visit.page.evaluate(STRAY_STOPS) == []


def test_a_displayed_formula_is_legible_and_is_read_whole_before_its_number(visit):
    for formula in visit.page.locator("div.math").evaluate_all(DISPLAYS):
        tags = re.findall(r"\\tag\{(.*?)\}", formula["tex"])
        assert formula["size"] >= 16
        assert formula["read"][1:] == [f"({tag})" for tag in tags]
        for tag in tags:
            assert formula["id"] == f"equation-{tag.lower().replace('.', '-')}"


def test_a_laptop_shows_all_of_every_table_and_each_formula_as_written(visit):
    visit.page.set_viewport_size(LAPTOP)
    faults = [
        *visit.page.evaluate(WIDE_TABLES),
        *visit.page.locator("div.math").evaluate_all(UNLIKE_THE_SOURCE),
    ]
    visit.page.set_viewport_size(PHONE)
    assert faults == []


def serious_faults(page, theme):
    page.evaluate("(theme) => (document.documentElement.dataset.theme = theme)", theme)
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
        page.add_style_tag(content=STILL)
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
