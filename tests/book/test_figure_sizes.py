"""Every slider on a projector, and every figure on a phone."""

import re
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest
from PIL import Image
from readers import SITE

from alteach.exercises.svg import FONT

PROJECTOR = {"width": 1280, "height": 720}
PHONE = {"width": 375, "height": 667}
SMALLEST_POINTS = 7  # less than any static figure uses

pytestmark = [
    pytest.mark.browser,
    pytest.mark.skipif(
        not SITE.exists(), reason="build the book first: python run.py book"
    ),
]

# What a reader sees at each position of a slider's handles.
EVERY_FRAME = """(slider) => {
    const handles = [...slider.querySelectorAll("input")];
    const image = slider.querySelector("img");
    const words = [...slider.querySelectorAll("span, b, p")];
    const inkOf = (element) => {
        const range = new Range();
        range.selectNodeContents(element);
        return range.getBoundingClientRect();
    };
    const size = (element) => parseFloat(getComputedStyle(element).fontSize);
    const overlap = (a, b) =>
        Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
        Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 4;
    const { frames } = JSON.parse(slider.querySelector("script").textContent);
    return Object.keys(frames).map((position) => {
        position.split(",").forEach((index, i) => (handles[i].value = index));
        handles[0].dispatchEvent(new Event("input", { bubbles: true }));
        const [box, picture] = [slider, image].map((e) => e.getBoundingClientRect());
        const close = document.querySelectorAll(".alteach-close");
        const solid = [...handles, image.parentElement, ...close];
        const parts = [
            ...words.filter((word) => word.textContent).map(inkOf),
            ...solid.map((part) => part.getBoundingClientRect()),
        ];
        const scale = Math.min(
            ...["width", "height"].map((side) => picture[side] / image.getAttribute(side)));
        return {
            box: [box.x, box.y, box.width, box.height],
            picture: [picture.x - box.x, picture.y - box.y, picture.width, picture.height],
            clipped: parts.some((part) => part.left < box.left - 1 || part.top < box.top - 1 ||
                part.right > box.right + 1 || part.bottom > box.bottom + 1),
            overlapping: parts.some((a, i) => parts.slice(0, i).some((b) => overlap(a, b))),
            pans: ["Width", "Height"].some((s) =>
                image.parentElement[`scroll${s}`] > image.parentElement[`client${s}`] + 1),
            words: Math.min(...words.map(size)),
            value: Math.min(...[...slider.querySelectorAll("b")].map(size)),
            inPicture: scale * image.dataset.smallestText,
            track: Math.min(...handles.map((handle) => handle.offsetWidth)),
            step: Math.min(...handles.map((handle) => handle.offsetWidth / handle.max)),
        };
    });
}"""
PANS_TO_EVERY_EDGE = """(image) => {
    const view = image.parentElement;
    view.scrollTo({ left: 0, top: 0, behavior: "instant" });
    const first = image.getBoundingClientRect();
    view.scrollTo({ left: 1e5, top: 1e5, behavior: "instant" });
    const last = image.getBoundingClientRect();
    return getComputedStyle(view).overflow === "auto" && first.left >= 0 && first.top >= 0 &&
        last.right <= innerWidth + 1 && last.bottom <= innerHeight + 1;
}"""


@pytest.fixture(scope="module")
def page(browser, notebook_path):
    with browser.new_page(viewport=PROJECTOR) as page:
        page.route(re.compile("mathjax"), lambda route: route.abort())
        page.goto((SITE / "book" / f"{notebook_path.stem}.html").as_uri())
        page.evaluate(
            "document.querySelectorAll('details').forEach((d) => (d.open = true))"
        )
        # As on an iPhone, and quicker. test_presenting.py uses the real full screen.
        page.evaluate("delete Document.prototype.fullscreenEnabled")
        yield page


def sliders_of(page, viewport):
    page.keyboard.press("Escape")  # after a test that has failed
    page.set_viewport_size(viewport)
    for slider in page.locator(".alteach-slider").all():
        yield slider, slider.locator("img").get_attribute("alt")


def assert_whole_and_still(frames, name):
    assert not any(frame["clipped"] for frame in frames), name
    assert not any(frame["overlapping"] for frame in frames), name
    assert len({(*frame["picture"], frame["track"]) for frame in frames}) == 1, name


def least(frames, measure):
    return min(frame[measure] for frame in frames)


def test_every_slider_fills_a_projector_in_large_type(page):
    for slider, name in sliders_of(page, PROJECTOR):
        button = slider.locator("xpath=preceding-sibling::button[1]")
        assert button.inner_text() == "Full screen (F)"
        button.dispatch_event("click")
        frames = slider.evaluate(EVERY_FRAME)
        page.keyboard.press("f")
        assert_whole_and_still(frames, name)
        assert frames[0]["box"] == [0, 0, 1280, 720], name
        assert not frames[0]["pans"], name
        assert least(frames, "words") >= 20, name
        assert least(frames, "value") >= 32, name
        assert least(frames, "inPicture") >= 20, name


def test_on_a_phone_every_slider_has_long_tracks_and_a_tap_enlarges_it(page):
    for slider, name in sliders_of(page, PHONE):
        assert (
            slider.locator("xpath=preceding-sibling::button[1]").inner_text() == "Enlarge"
        )
        frames = slider.evaluate(EVERY_FRAME)
        assert_whole_and_still(frames, name)
        assert least(frames, "track") >= 250, name
        assert least(frames, "step") >= 10, name

        slider.locator("img").dispatch_event("click")
        frames = slider.evaluate(EVERY_FRAME)
        assert_whole_and_still(frames, name)
        assert frames[0]["box"] == [0, 0, 375, 667], name
        assert least(frames, "inPicture") >= 10, name
        assert least(frames, "track") >= 250, name
        assert slider.locator("img").evaluate(PANS_TO_EVERY_EDGE), name
        page.keyboard.press("f")


def test_on_a_phone_a_tap_enlarges_every_static_figure(page):
    page.keyboard.press("Escape")
    page.set_viewport_size(PHONE)
    for figure in page.locator("article img:not([src^='data:'])").all():
        address, name = figure.evaluate("(image) => [image.src, image.alt]")
        with Image.open(url2pathname(urlsplit(address).path)) as file:
            points = 72 * file.width / file.info["dpi"][0]
        assert figure.locator("xpath=preceding-sibling::button[1]").is_visible(), name
        figure.dispatch_event("click")
        copy = page.locator("dialog[open] img")
        assert copy.get_attribute("alt") == name
        assert SMALLEST_POINTS * copy.bounding_box()["width"] / points >= 10, name
        assert copy.evaluate(PANS_TO_EVERY_EDGE), name
        page.keyboard.press("Escape")


def test_on_a_phone_a_tap_enlarges_every_picture_of_a_solution(page):
    page.keyboard.press("Escape")
    page.set_viewport_size(PHONE)
    for panels in page.locator(".alteach-picture > div:has(img)").all():
        assert panels.locator("xpath=preceding-sibling::button[1]").is_visible()
        panels.locator("img").last.dispatch_event("click")
        copies = page.locator("dialog[open] img")
        scales = copies.evaluate_all("(all) => all.map((i) => i.width / i.naturalWidth)")
        assert len(scales) == panels.locator("img").count()
        assert min(scales) * FONT > 15
        page.keyboard.press("Escape")


def test_paper_gets_no_buttons(page):
    page.set_viewport_size(PHONE)
    page.emulate_media(media="print")
    shown = page.locator(".alteach-open:visible").count()
    page.emulate_media(media="screen")
    assert shown == 0
