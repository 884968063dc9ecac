"""Every slide of every deck, opened from disk on a projector of 1280 × 720."""

import re
import shutil
from types import SimpleNamespace

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from readers import SITE

from course.slides.build import LECTURES, build

pytestmark = [
    pytest.mark.browser,
    pytest.mark.skipif(
        not (SITE / "slides/reveal").exists(),
        reason="build the slides first: python run.py slides",
    ),
]

READY = "window.Reveal?.isReady() && MathJax.startup?.promise?.then(() => true)"
# Goes through the deck with all of each slide showing, and lists what is wrong.
FAULTS = """async () => {
  const faults = [];
  for (const [index, slide] of Reveal.getSlides().entries()) {
    Reveal.slide(index, 0, 99);
    await Promise.all([...slide.querySelectorAll("img")].map((image) => image.decode()));
    await new Promise(requestAnimationFrame);
    const found = new Set();
    const spills = (inner, outer) => {
      const [a, b] = [inner, outer].map((element) => element.getBoundingClientRect());
      return a.width && Math.max(b.left - a.left, a.right - b.right, b.top - a.top,
        a.bottom - b.bottom) > 1.5;
    };
    const sheet = slide.querySelector(".sheet");
    for (const part of sheet.children) if (spills(part, sheet)) found.add("overflows");
    for (const column of slide.querySelectorAll(".column")) {
      const game = column.querySelector("alteach-playground")?.shadowRoot;
      const inside = "*:not(svg *, mjx-assistive-mml, mjx-assistive-mml *)";
      for (const each of [column, game].flatMap((e) => [...e?.querySelectorAll(inside) ?? []])) {
        const { overflowX, fontSize } = getComputedStyle(each);
        const clips = overflowX !== "visible" || each.matches("pre, p");
        const spare = each.clientWidth > 1 ? each.scrollWidth - each.clientWidth : 0;
        if (spills(each, column) || (clips && spare > 1)) found.add("overflows");
        const hasText = [...each.childNodes].some((n) => n.nodeType === 3 && n.data.trim());
        if (hasText && each.offsetWidth > 1 && parseFloat(fontSize) < 20) found.add("small text");
      }
    }
    for (const image of slide.querySelectorAll("img")) {
      const scale = Math.min(image.clientWidth / image.naturalWidth,
        image.clientHeight / image.naturalHeight);
      // The book's figures have type of 10 points, at 130 dots an inch.
      const type = scale * (image.dataset.smallestText ?? (10 * 130) / 72);
      if (type < 15.5) found.add(`figure's type is ${type.toFixed(1)} px`);
    }
    const bare = slide.cloneNode(true);
    bare.querySelectorAll("script, pre, code, mjx-container").forEach((e) => e.remove());
    const isRed = slide.querySelector("[data-mjx-error], [data-mml-node][fill=red]");
    if (isRed || /\\$|\\\\[[(]/.test(bare.textContent)) found.add("broken maths");
    faults.push(...[...found].map((fault) => `slide ${index + 1}: ${fault}`));
  }
  return faults;
}"""
TRIAL = """
## Too many words
{words}
::notes 1
---
## Too wide
$$ {terms} 1 $$
::notes 1
---
## Unknown
$\\nosuchcommand$
::notes 1
---
## A slider
::figure 1 COMB's seventh query
::set Sharpness β = 10
::set Sharpness β = 100
::notes 1
Say $x^2$ aloud.
---
## A game
::playground
::notes 1
"""


def opened(browser, path):
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    seen = SimpleNamespace(page=page, errors=[])
    page.context.route(re.compile(r"^(?!file:|data:)"), lambda route: route.abort())
    page.on("pageerror", lambda error: seen.errors.append(str(error)))
    page.on("requestfailed", lambda request: seen.errors.append(request.url))
    page.goto(path.as_uri())
    page.wait_for_function(READY)
    return seen


@pytest.fixture(scope="module")
def carried(tmp_path_factory):
    """The decks' folder by itself, as on a memory stick."""
    return shutil.copytree(SITE / "slides", tmp_path_factory.mktemp("stick") / "my slides")


@pytest.mark.parametrize("name", [path.stem for path in LECTURES])
def test_every_slide_fits_and_can_be_read(browser, carried, name):
    deck = opened(browser, carried / f"{name}.html")
    with deck.page:
        assert deck.page.evaluate(FAULTS) == []
    assert deck.errors == []


def test_the_index_leads_to_every_deck(browser, carried):
    with browser.new_page() as page:
        page.goto((carried / "index.html").as_uri())
        links = page.evaluate("[...document.links].map((link) => link.href)")
        assert Axe().run(page).response["violations"] == []
    assert links == [(carried / f"{path.stem}.html").as_uri() for path in LECTURES]


@pytest.fixture(scope="module")
def trial(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trial")
    script = TRIAL.format(words="word " * 400, terms="x + " * 40)
    (folder / "trial.md").write_text(script, encoding="utf-8")
    build([folder / "trial.md"], SITE, folder / "slides")
    with opened(browser, folder / "slides/trial.html").page as page:
        yield page


@pytest.mark.xdist_group("trial deck")
class TestATrialDeck:
    def test_its_faults_would_be_noticed(self, trial):
        expected = ["slide 1: overflows", "slide 2: overflows", "slide 3: broken maths"]
        assert trial.evaluate(FAULTS) == expected

    def test_a_clicker_moves_the_slider_even_after_a_drag(self, trial):
        trial.evaluate("Reveal.slide(3, 0, -1)")
        handle, picture = trial.get_by_role("slider"), trial.locator(".present img")
        expect(handle).to_have_attribute("aria-valuetext", "10")
        first = picture.get_attribute("src")
        handle.click(position={"x": 2, "y": 10})
        expect(handle).to_have_attribute("aria-valuetext", "0")
        expect(handle).not_to_be_focused()
        trial.keyboard.press("PageDown")
        expect(handle).to_have_attribute("aria-valuetext", "100")
        assert picture.get_attribute("src") != first
        trial.keyboard.press("PageUp")
        expect(picture).to_have_attribute("src", first)

    def test_the_playground_plays_and_then_lets_the_clicker_by(self, trial):
        trial.evaluate("Reveal.slide(4)")
        board = trial.locator("#board")
        board.press("ArrowLeft")
        board.press("Enter")
        expect(trial.locator("#left")).to_have_text("29")
        assert trial.evaluate("Reveal.getIndices().h") == 4
        board.click()
        expect(trial.locator("#board:focus")).to_have_count(0)
        trial.keyboard.press("ArrowLeft")
        assert trial.evaluate("Reveal.getIndices().h") == 3

    def test_the_speaker_sees_the_notes_with_their_maths(self, trial):
        trial.evaluate("Reveal.slide(3, 0, -1); document.activeElement.blur()")
        with trial.expect_popup() as speaker:
            trial.keyboard.press("s")
        with speaker.value as window:
            notes = window.locator(".speaker-controls-notes .value")
            expect(notes).to_contain_text("aloud", timeout=60_000)
            expect(notes.locator("svg")).to_be_visible()
