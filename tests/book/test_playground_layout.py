"""The playground fits a phone, a column, a projector and a slide, in old browsers too."""

import re

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from players import APART, XOR, long_game, playing, short_game, write_page
from playwright.sync_api import expect

from alteach.widgets.playground.race import fold_of

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("playground")]

# Every line of text as it is rendered, and the board.
PIECES = """(element) => {
    const walker = document.createTreeWalker(element.part("game"), NodeFilter.SHOW_TEXT);
    const pieces = [], range = new Range();
    for (let node; (node = walker.nextNode()); ) {
        const parent = node.parentElement;
        if (!node.data.trim() || parent.matches("#position")) continue;
        range.selectNode(node);
        const size = parseFloat(getComputedStyle(parent).fontSize) * (parent.getCTM?.().a ?? 1);
        for (const box of range.getClientRects()) pieces.push([node.data, size, box.toJSON()]);
    }
    return [...pieces, ["board", Infinity, element.part("board").getBoundingClientRect().toJSON()]];
}"""
LOOK = """({shadowRoot}) => [...shadowRoot.querySelectorAll("*")].map((part) => {
    const {color, background, fill, stroke, font, width, height} = getComputedStyle(part);
    return [color, background, fill, stroke, font, width, height].join();
})"""
# What Safari 15.0 lacks. Misspelt, it is as unknown to Chromium.
NEWER_CSS = (
    r"light-dark\(|color-mix\(|@container|container-type|(?<=\d)(cq|dv)\w+|:has\(|subgrid"
    r"|:focus-visible"
)
NEWER_JS = """for (const name of ["at", "findLast", "toSorted", "toReversed", "with"])
    delete Array.prototype[name];
    delete Object.hasOwn; delete Object.groupBy; delete window.structuredClone"""


def on_a_slide(style=""):
    game = long_game().replace(
        "<alteach-playground ", "<alteach-playground data-presenting ", 1
    )
    return f'<div style="width: 1220px; height: 620px; {style}">{game}</div>'


def stages(player):
    """Pauses at each kind of message: the start, hints, no boundary, a reset and the end."""
    yield
    player.choose("SIMPLE")
    player.js("(element) => element.buy(element.ranking[0])")
    yield
    player.js("""(element) => {
        while (element.game.spent < 29) element.game.buy(element.game.ranking("SIMPLE")[0]);
        element.buy(element.game.ranking("SIMPLE")[0]);
    }""")
    assert "You tied with" in player.text("#news")  # the longest verdict
    yield
    player.press("Reset")
    yield
    player.choose("Satellites")
    player.buy(np.flatnonzero(fold_of("satellites", seed=0).y < 0)[1:9])
    assert "No boundary left" in player.text("#news")
    yield


def check_every_stage(player, smallest):
    """Text is large enough, inside the box, and clear of other text and of the board."""
    boards = set()
    for _ in stages(player):
        box = player.js("(element) => element.getBoundingClientRect().toJSON()")
        pieces = player.js(PIECES)
        for i, (text, size, a) in enumerate(pieces):
            assert size >= smallest, text
            assert box["left"] <= a["left"] <= a["right"] <= box["right"], text
            assert box["top"] <= a["top"] <= a["bottom"] <= box["bottom"], text
            for other, _, b in pieces[:i]:
                across = min(a["right"], b["right"]) - max(a["left"], b["left"])
                down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
                assert across < 1 or down < 5, (text, other)
        board = pieces[-1][2]
        boards.add((board["top"] - box["top"], board["width"]))
    assert len(boards) == 1  # it never moves under the pointer
    undo, reset = (player.find(part).bounding_box() for part in ("#undo", "#reset"))
    assert undo["y"] - reset["y"] > 300


def test_presented_or_on_a_slide_it_fits_in_large_type(browser, tmp_path):
    with playing(
        browser, write_page(tmp_path / "page.html", long_game()), 1280, 720
    ) as player:
        player.click(XOR.X[APART[0]])
        player.page.keyboard.press("f")
        expect(player.find("#game")).to_have_attribute("data-layout", "stage")
        player.page.keyboard.press("Space")
        assert player.bought == APART[:1]
        player.press("Undo")
        assert player.element.bounding_box() == {
            "x": 0,
            "y": 0,
            "width": 1280,
            "height": 720,
        }
        check_every_stage(player, smallest=20)

        player.page.goto(write_page(tmp_path / "slide.html", on_a_slide()))
        assert player.element.bounding_box()["height"] == 620
        assert player.page.locator(".alteach-open").count() == 0
        check_every_stage(player, smallest=20)
        assert player.find("#board").bounding_box()["width"] > 500
        assert player.find("#chart").bounding_box()["height"] > 250
        assert player.find("#left").bounding_box()["height"] > 50


def test_clicks_hit_their_dots_on_a_scaled_slide(browser, tmp_path):
    with playing(browser, write_page(tmp_path / "empty.html"), 1280, 720) as player:
        for i, style in enumerate(
            ["transform: translate(40px, 9px) scale(0.6)", "zoom: 0.7"]
        ):
            player.page.goto(write_page(tmp_path / f"{i}.html", on_a_slide(style)))
            player.click(*XOR.X[APART[:6]])
            assert player.bought == APART[:6]


def test_in_the_books_column_the_chart_can_be_read(browser, tmp_path):
    with playing(browser, write_page(tmp_path / "page.html", long_game()), 704) as player:
        check_every_stage(player, smallest=13)
        assert player.find("#chart").bounding_box()["height"] > 260


def test_on_a_phone_the_race_is_on_the_screen_with_the_board(browser, tmp_path):
    # The book leaves 343 px of a phone's 375.
    with playing(
        browser, write_page(tmp_path / "page.html", long_game()), 359, 667
    ) as player:
        player.find("#status").evaluate("(e) => e.scrollIntoView()")
        player.page.touchscreen.tap(*player.place(XOR.X[APART[0]]))
        assert player.bought == APART[:1]
        for part in ("#news", "#board", "#chart", "table"):
            expect(player.find(part)).to_be_in_viewport(ratio=0.99)
        player.press("Undo")
        check_every_stage(player, smallest=12)


def test_both_themes_pass_axe_and_look_the_same_without_what_safari_15_lacks(
    browser, tmp_path
):
    old = re.sub(NEWER_CSS, lambda match: f"{match[0][0]}x{match[0][1:]}", short_game())
    looks = []
    for html, before in [(short_game(), ""), (old, NEWER_JS)]:
        with playing(
            browser, write_page(tmp_path / "page.html", html), before=before
        ) as player:
            player.buy([5, 6])
            for theme, width, layout in [("light", 800, "column"), ("dark", 359, "narrow")]:
                player.page.set_viewport_size({"width": width, "height": 1000})
                player.page.evaluate(f"document.documentElement.dataset.theme = '{theme}'")
                expect(player.find("#game")).to_have_attribute("data-layout", layout)
                looks.append(player.js(LOOK))
                if not before:
                    results = Axe().run(player.page)
                    assert results.violations_count == 0, results.generate_report()
    assert looks[:2] == looks[2:]
