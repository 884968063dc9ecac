"""Opening and closing full screen, and enlarging on a phone, as a person would."""

import json
import re
from base64 import b64decode
from io import BytesIO

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect
from readers import SITE

DEMOS = SITE / "book" / "demos.html"
SLIDERS = "[...document.querySelectorAll('.alteach-slider')]"
PRESENTED = f"{SLIDERS}.findIndex((slider) => slider.hasAttribute('data-presenting'))"
VALUES = "[...document.querySelectorAll('[data-presenting] b')].map((b) => b.textContent)"
CLOSED = "!document.querySelector('dialog.alteach-stage') && !document.fullscreenElement"

pytestmark = [
    pytest.mark.browser,
    pytest.mark.skipif(
        not SITE.exists(), reason="build the book first: python run.py book"
    ),
]


def press(reader, *keys):
    for key in keys:
        reader.press(key)


def scroll_to(reader, index):
    reader.js(
        f"{SLIDERS}[{index}].scrollIntoView({{block: 'center', behavior: 'instant'}})"
    )


def open_demos(browser, **device):
    page = browser.new_page(**device)
    page.route(re.compile("mathjax"), lambda route: route.abort())
    page.goto(DEMOS.as_uri())
    return page


def test_a_lecture_can_be_given_from_the_keyboard(reader):
    reader.open("demos")
    reader.wait_for("document.querySelector('mjx-container') !== null")
    reader.js("document.querySelector('article summary').focus()")
    for leave in ("f", "Escape"):
        scroll_to(reader, 3)
        top = reader.js(f"{SLIDERS}[3].getBoundingClientRect().top")
        press(reader, "f")
        reader.wait_for("document.fullscreenElement !== null")
        assert reader.js(PRESENTED) == 3
        press(reader, "ArrowRight", "ArrowRight", "ArrowRight")
        assert reader.js(VALUES) == ["Concentric Rings", "0"]
        press(reader, "PageDown")  # a clicker carries over to the other handle
        assert reader.js(VALUES) == ["Ring", "5"]
        press(reader, *["PageUp"] * 4)
        assert reader.js(VALUES) == ["Ring", "0"]
        press(reader, leave)
        reader.wait_for(CLOSED)
        assert reader.js(
            "document.activeElement === document.querySelector('article summary')"
        )
        reader.wait_for(f"Math.abs({SLIDERS}[3].getBoundingClientRect().top - {top}) < 2")

    reader.js(
        "document.querySelector('article').prepend(document.createElement('textarea'))"
    )
    reader.js("document.querySelector('article textarea').focus({preventScroll: true})")
    press(reader, "f")
    assert reader.js("document.activeElement.value") == "f"
    assert reader.js(CLOSED)


def test_the_key_opens_what_has_focus_or_is_pointed_at_or_is_most_in_view(browser):
    with open_demos(browser, viewport={"width": 1280, "height": 1400}) as page:

        def opened_by(key):
            page.keyboard.press(key)
            index = page.evaluate(PRESENTED)
            page.keyboard.press("Escape")
            page.wait_for_function(CLOSED)
            return index

        # The first slider's foot, and all of the second.
        page.evaluate(
            f"scrollBy({{top: {SLIDERS}[0].getBoundingClientRect().bottom - 200,"
            " behavior: 'instant'})"
        )
        assert [opened_by(key) for key in ("f", "ControlOrMeta+f", "Alt+f")] == [1, -1, -1]
        page.mouse.move(640, 150)
        assert opened_by("F") == 0
        page.evaluate(f"{SLIDERS}[1].querySelector('input').focus({{preventScroll: true}})")
        assert opened_by("f") == 1

        page.locator("alteach-playground").scroll_into_view_if_needed()
        page.locator(".alteach-open").first.click()
        box = page.locator("alteach-playground[data-presenting]").bounding_box()
        assert box == {"x": 0, "y": 0, "width": 1280, "height": 1400}
        # The browser's own way out of full screen.
        page.wait_for_function("document.fullscreenElement !== null")
        page.evaluate("document.exitFullscreen()")
        page.wait_for_function(CLOSED)


def test_a_finger_enlarges_and_closes_each_kind_of_picture(browser, site):
    with browser.new_page(viewport={"width": 375, "height": 667}, has_touch=True) as page:
        page.route(re.compile("mathjax"), lambda route: route.abort())
        page.add_init_script(
            "delete Element.prototype.requestFullscreen;"
            "delete Document.prototype.fullscreenEnabled;"
        )
        page.goto(f"{site}book/05-kff.html")
        page.add_style_tag(
            content="* { transition: none !important; scroll-behavior: auto !important }"
        )
        box = page.locator("#exercise-5-2")
        box.locator(".run-bar").scroll_into_view_if_needed()
        editor = box.locator(".cm-content")
        editor.fill("")
        page.evaluate(f"{SLIDERS}[0].scrollIntoView()")
        page.keyboard.press("f")  # a letter, not the key
        assert (editor.text_content(), page.evaluate(CLOSED)) == ("f", True)
        editor.fill(
            "from alteach.exercises.panel import Panel\n"
            "from alteach.exercises.picture import Picture\n"
            "Picture([Panel('A', 'x', 'y').curve('B', [1, 2])], 'A line.')"
        )
        box.get_by_role("button", name="Run", exact=True).press("Enter")
        box.locator(".run-panels").wait_for(timeout=120_000)
        for kind in (".run-panels img", ".alteach-slider img", ".cell_output > img"):
            picture = page.locator(kind).first
            small = picture.bounding_box()["width"]
            picture.tap()
            assert page.locator("dialog[open] img").bounding_box()["width"] > 1.3 * small
            for theme in ("light", "dark"):
                page.evaluate(f"document.documentElement.dataset.theme = '{theme}'")
                assert Axe().run(page, "dialog[open]").response["violations"] == [], kind
            page.get_by_role("dialog").get_by_role("button", name="Close").tap()
            page.wait_for_function(CLOSED)

        button = page.locator(".alteach-enlarge").first
        button.press("Enter")
        expect(page.get_by_role("dialog")).to_be_visible()
        page.keyboard.press("Escape")
        expect(button).to_be_focused()


def test_the_core_of_concentric_rings_stands_out_from_its_tint():
    *_, data = re.findall(r'>(\{"texts".*?)</script>', DEMOS.read_text(encoding="utf-8"))
    address, _ = json.loads(data)["frames"]["2,3"]
    image = Image.open(BytesIO(b64decode(address.split(",")[1])))
    simple = np.array_split(np.asarray(image) / 255, 4, axis=1)[1]
    purple = np.argwhere(simple[..., 2] - simple[..., 1] > 0.25)
    row, column = np.median(purple, axis=0).astype(int)
    light = simple[row - 20 : row + 20, column - 20 : column + 20] ** 2.2 @ [
        0.21,
        0.72,
        0.07,
    ]
    core, tint = np.quantile(light, [0.1, 0.9])
    assert (tint + 0.05) / (core + 0.05) > 3
