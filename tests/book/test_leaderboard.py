"""The contest's leaderboard in a browser, and an entry as the book's page downloads it."""

import json
from pathlib import Path

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe

from alteach.exercises.capstone.results import RIVALS
from course.contest.cells import code_of
from course.contest.contest import Board
from course.contest.entries import Entry
from course.contest.leaderboard import write_page
from course.contest.limits import Limits
from course.contest.loading import GIVEN
from course.contest.reference import Reference
from course.contest.sets import Draw
from course.contest.standings import standings
from course.contest.supervisor import Fault, Outcome

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("leaderboard")]

RUNNER = Path(__file__).parents[2] / "book/_ext/runner/page"
MARKUP = '</script><img src=x onerror=alert(1)> & "é"'
LONG = "student-04_assignsubmission_file_" + "0123456789" * 4
SPEEDS = {"student-01": 0.4, "student-02": 0.4, MARKUP: 0.2, LONG: 0.03}
PHONE, PROJECTOR = {"width": 360, "height": 740}, {"width": 1280, "height": 720}
SMALLEST_TEXT = """() => Math.min(...[...document.querySelectorAll("body *")]
    .filter((each) => each.checkVisibility() && [...each.childNodes].some(
        (node) => node.nodeType === Node.TEXT_NODE && node.data.trim()))
    .map((each) => parseFloat(getComputedStyle(each).fontSize) *
        (each.ownerSVGElement?.getScreenCTM().a ?? 1)))"""


def curves(speed):
    """Made-up learning curves on two sets of three folds."""
    speeds = speed * np.array([[0.9, 1, 1.1], [1.8, 2, 2.2]])
    return 0.9 - 0.4 * np.exp(-speeds[..., None] * np.arange(31))


def board_of(speeds):
    rivals = {name: curves(0.05 + 0.02 * at) for at, name in enumerate(RIVALS)}
    finished = [(Outcome(Entry(n, Path(), n), []), curves(s)) for n, s in speeds.items()]
    draw = Draw.of("s", ["xor", "banana"], 3)
    rows = standings(draw, Reference(rivals, np.full((2, 3), 0.9)), finished)
    fault = Fault(MARKUP, "XOR, fold 1, line 2", MARKUP)
    failed = Outcome(Entry("student-05", Path(), ""), [MARKUP], fault=fault)
    return Board(rows, [failed], Limits(30, 1024))


@pytest.fixture(scope="module")
def show(browser, tmp_path_factory):
    """Opens a board. There must be no script error, and no request but for the page."""
    path = tmp_path_factory.mktemp("board") / "leaderboard.html"
    with browser.new_page() as page:
        heard = []
        page.on("request", lambda request: heard.append(request.url))
        page.on("pageerror", heard.append)

        def show(speeds=SPEEDS, size=PROJECTOR):
            write_page(board_of(speeds), {MARKUP: "A stray."}, MARKUP, path)
            page.set_viewport_size(size)
            page.goto(path.as_uri())
            return page

        yield show
        assert set(heard) == {path.as_uri()}


def test_it_ranks_names_the_ties_and_keeps_users_text_as_text(show):
    page = show()
    ranks = page.locator("#board tbody td:first-child").all_inner_texts()
    assert ranks == ["=1", "=1", "3", *["rival"] * 5, "4"]
    names = page.locator("#board tbody th").all_inner_texts()
    assert names == ["student-01", "student-02", MARKUP, *RIVALS[::-1], LONG]
    assert page.locator("#board td.ranks").all_inner_texts()[:3] == ["1", "1", "none"]
    assert page.inner_text("#twins") == "student-01 and student-02"
    assert page.inner_text("#level").startswith("Tied with student-01: student-02.")
    assert page.title() == page.inner_text("#failed code") == MARKUP
    assert page.inner_text("#notes").count(MARKUP) == 2
    assert page.locator("img").count() == 0


def test_every_entry_can_see_its_own_curves_among_five_at_most(show):
    page = show()
    page.locator("#board").get_by_text(MARKUP).click()
    for label, row in [("And", "KFF (rival)"), ("And also", "1. student-02")]:
        page.get_by_role("combobox", name=label, exact=True).select_option(label=row)
    for at, figure in enumerate(page.locator("figure").all()):
        names = figure.locator("li span:first-of-type").all_inner_texts()
        assert names == [MARKUP, "Cover First", "KFF", "student-02", "Random"]
        assert figure.locator("[role=img] > path[opacity]").count() == 5  # the bands
        # Read the topmost line off the chart, by the ticks of its axis.
        line = figure.locator("[role=img] > g > path[stroke]").last.get_attribute("d")
        heights = [float(point.split()[1]) for point in line.split("L")]
        ticks = figure.locator("text[text-anchor=end]").evaluate_all(
            "(all) => all.map((t) => [t.previousSibling.getBBox().y, +t.textContent])"
        )
        shown = np.polyval(np.polyfit(*np.transpose(ticks), 1), heights)
        np.testing.assert_allclose(shown, 100 * curves(0.2)[at, :, 1:].mean(0), atol=0.02)
    assert at == 1


@pytest.mark.parametrize(("size", "least"), [(PHONE, 14), (PROJECTOR, 20)])
def test_it_reads_on_a_phone_and_a_projector_and_axe_finds_nothing(show, size, least):
    page = show(size=size)
    assert page.evaluate("document.documentElement.scrollWidth") == size["width"]
    assert page.evaluate(SMALLEST_TEXT) >= least
    found = Axe().run(page).response["violations"]
    assert [(each["id"], each["nodes"][0]["html"]) for each in found] == []


def test_with_no_finisher_it_still_shows_the_faults_and_the_rivals(show):
    page = show({})
    assert page.inner_text(".headline") == "No entry finished."
    assert page.inner_text("#failed dt") == "student-05"
    assert page.inner_text("#about").startswith("Cover First has")


def test_the_pages_own_download_of_all_answers_is_an_entry(browser, tmp_path):
    score = "def score(state):\n    return 'raced'"
    answers = {
        "5.2": {"code": "1 / 0", "passed": "1 / 0", "calls": ['check("5.2", f)']},
        "20.1": {"code": "def score(", "passed": score, "calls": ["race(score)"]},
    }
    stored = {f"alteach-answer:{n}": json.dumps(each) for n, each in answers.items()}
    with browser.new_page() as page:
        page.route("**", lambda route: route.fulfill(content_type="text/html", body=""))
        page.route("**/*.js", lambda r: r.fulfill(path=RUNNER / Path(r.request.url).name))
        page.goto("http://localhost/")  # which the routes answer
        page.evaluate("(stored) => void Object.assign(localStorage, stored)", stored)
        with page.expect_download() as download:
            page.evaluate("import('/answers.js').then((answers) => answers.download())")
        download.value.save_as(tmp_path / "answers.py")
    cells, notes = code_of(tmp_path / "answers.py", GIVEN)
    names = {}
    exec("".join(cells.values()).replace("print(race(score))", ""), names)
    assert names["score"](None) == "raced"
    assert "later draft" in notes[0]
