"""The playground in a browser, held to the package's own SVM, strategies and deficiency."""

from dataclasses import replace

import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from players import APART, BUDGET, XOR, Player, long_game, playing, short_game, write_page
from playwright.sync_api import expect
from scipy.spatial import KDTree

from alteach import Learner, deficiency, simulate
from alteach.models import KernelSVM
from alteach.strategies import KFF, Comb, Random, Simple
from alteach.widgets.playground.race import GAMMA, PROBLEMS, RANDOM_RUNS, fold_of

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("playground")]

# Notes the keys that the page is left with, as a deck's listener would.
OVERHEAR = "heard = []; addEventListener('keydown', (event) => heard.push(event.key))"


@pytest.fixture
def player(browser, tmp_path):
    address = write_page(tmp_path / "page.html", long_game(), short_game())
    with playing(browser, address, before=OVERHEAR) as player:
        yield player


def svm_on(fold, rows):
    labelled = [*fold.start, *rows]
    return KernelSVM(GAMMA).fit(fold.X[labelled], fold.y[labelled])


def queries(strategy, fold, budget):
    steps = simulate(fold, Learner(KernelSVM(GAMMA), strategy), budget).steps
    return [step.query[0] for step in steps[:-1]]


def test_decision_values_are_those_of_kernel_svm(player):
    player = Player(player.page, 1)
    for name, (title, _) in PROBLEMS.items():
        fold = fold_of(name, seed=0)
        player.choose(title)
        # SIMPLE's rows crowd the boundary; after them, some rows fall outside the margin.
        rows = queries(Simple(), fold, 20)
        rows += [*np.setdiff1d(np.arange(2, 400), rows)[:80]]
        values = player.js(
            """({game}, [rows, X]) => [0, 1, 5, 20, 100].map((spent) =>
                X.map(game.step([...game.race.start, ...rows.slice(0, spent)]).f))""",
            [list(map(int, rows)), fold.X.tolist()],
        )
        for spent, f in zip([0, 1, 5, 20, 100], values, strict=True):
            svm = svm_on(fold, rows[:spent])
            np.testing.assert_allclose(f, svm.decision_function(fold.X), rtol=0, atol=1e-6)
        assert name != "xor" or len(svm.support_) < len(rows)


@pytest.mark.parametrize("start", [0, 2])
def test_deficiency_ranks_the_learners_throughout_a_game_by_mouse(player, start):
    fold, model = fold_of("xor", 0, start), KernelSVM(GAMMA)
    rows = [row for row in APART if row not in fold.start][: BUDGET + 1]

    def accuracy(rows):
        return svm_on(fold, rows).score(fold.X_test, fold.y_test)

    def curve(strategy, fold=fold):
        return simulate(fold, Learner(model, strategy), BUDGET).accuracy[1:]

    repeats = [replace(fold, seed=fold.seed + run) for run in range(RANDOM_RUNS)]
    curves = {strategy.name: curve(strategy) for strategy in (Simple(), KFF(), Comb())}
    curves["Random"] = np.mean([curve(Random(), each) for each in repeats], axis=0)
    curves["You"] = [accuracy(rows[: i + 1]) for i in range(BUDGET)]
    ceiling = model.fit(fold.X, fold.y).score(fold.X_test, fold.y_test)

    player.choose(str(start + 1))
    for before, spent in [(0, 4), (4, 29), (29, 30)]:
        player.click(*fold.X[rows[before:spent]])
        wanted = {
            name: round(deficiency(values[:spent], curves["Random"][:spent], ceiling), 2)
            for name, values in curves.items()
        }
        shown = player.standings
        assert [wanted[name] for name in shown] == sorted(wanted.values())
        for name, (place, now, area) in shown.items():
            assert int(place.lstrip("=")) == 1 + sum(
                v < wanted[name] for v in wanted.values()
            )
            assert float(now[:-1]) == pytest.approx(
                100 * curves[name][spent - 1], abs=0.0501
            )
            assert area == f"{wanted[name]:.2f}"
    player.click(fold.X[rows[-1]])  # over the budget
    assert player.bought == rows[:BUDGET]
    for name in wanted.keys() - {"You"}:
        (sentence,) = [each for each in player.text("#news").split(".") if name in each]
        assert ("beat" in sentence) == (wanted["You"] < wanted[name])


def test_copying_a_rival_ties_with_it_and_the_verdict_says_so(player):
    player.buy(queries(Simple(), XOR, BUDGET))
    places = {name: place for name, (place, *_) in player.standings.items()}
    assert places == {"COMB": "1", "You": "=2", "SIMPLE": "=2", "Random": "4", "KFF": "5"}
    assert player.text("#news") == (
        "You came joint second. You beat Random and KFF. You tied with SIMPLE. "
        "You lost to COMB."
    )


@pytest.mark.parametrize("strategy", [Simple(), KFF()], ids=lambda strategy: strategy.name)
def test_following_a_hint_repeats_that_strategys_run(player, strategy):
    player.element.get_by_role("radio", name=strategy.name).press("Space")
    player.page.keyboard.press("Shift+Tab")
    for _ in range(6):
        player.page.keyboard.press("Enter")
    for _ in range(6):  # the star wins, even off its centre and among other dots
        box = player.find(".star").bounding_box()
        player.page.mouse.click(
            box["x"] + box["width"] / 2 + 4, box["y"] + box["height"] / 2
        )
    steps = simulate(XOR, Learner(KernelSVM(GAMMA), strategy), 13).steps
    assert player.bought == [step.query[0] for step in steps[:12]]
    order = player.js("(element) => element.ranking")
    assert (np.diff(steps[12].scores[order]) <= 1e-9).all()
    glows = player.find(".glow").evaluate_all("(all) => all.map((e) => +e.style.opacity)")
    assert len(glows) == len(order) == len(XOR.X) - 14
    assert glows == sorted(glows, reverse=True)


def test_the_arrow_keys_reach_every_dot(player):
    moves = player.js("""({game, keyboard}) => game.unlabelled.map((row) => [row,
        [[1, 0], [-1, 0], [0, 1], [0, -1]].flatMap((arrow) => [0, 0.3].map((stride) => {
            keyboard.aim(row);
            keyboard.walk(arrow, stride);
            return keyboard.cursor;
        }))])""")
    moves, reached = dict(moves), {2}
    while more := {to for row in reached for to in moves[row]} - reached:
        reached |= more
    assert reached == set(moves)

    player.click(XOR.X[2])
    for key, axis, sign in [("ArrowLeft", 0, -1), ("ArrowUp", 1, 1)]:
        player.js("({keyboard}) => keyboard.aim(3)")
        player.page.keyboard.press(key)
        player.page.keyboard.press("Space")
        assert sign * (XOR.X[player.bought[-1]] - XOR.X[3])[axis] > 0


def test_a_double_click_or_tap_buys_one_label_but_two_quick_ones_buy_two(player):
    device = player.page.context.new_cdp_session(player.page)
    clock = player.page.evaluate("Date.now() / 1000")

    def tap(row, after):
        """The device stamps the time, so the machine's load plays no part."""
        nonlocal clock
        clock += after
        x, y = player.place(XOR.X[row])
        for kind, points in [("touchStart", [{"x": x, "y": y}]), ("touchEnd", [])]:
            touch = {"type": kind, "touchPoints": points, "timestamp": clock}
            device.send("Input.dispatchTouchEvent", touch)

    # Two dots that are about 12 px apart, as the two halves of a double tap may be.
    pairs = KDTree(XOR.X).query_pairs(0.07) - KDTree(XOR.X).query_pairs(0.06)
    one, neighbour = min(pair for pair in pairs if min(pair) > 1)
    tap(one, after=0)
    tap(neighbour, after=0.15)
    expect(player.find("#left")).to_have_text("29")
    tap(APART[0], after=0.1)
    tap(APART[1], after=0.1)
    expect(player.find("#left")).to_have_text("27")
    tap(one, after=1)
    tap(neighbour, after=0.6)
    expect(player.find("#left")).to_have_text("26")
    assert player.bought == [one, *APART[:2], neighbour]

    player.press("Reset")
    player.page.mouse.dblclick(*player.place(XOR.X[one]))
    player.click(XOR.X[neighbour])
    assert player.bought == [one, neighbour]


def test_a_click_on_a_label_buys_nothing_and_says_why(player):
    player.buy(range(2, 20))
    player.click(*XOR.X[:20], *(XOR.X[:20] + 0.02))
    assert player.bought == [*range(2, 20)]
    assert "has its label already" in player.text("#news")


def test_keys_buy_once_a_press_and_go_to_the_page_when_the_board_has_no_use_for_them(
    player,
):
    keyboard = player.page.keyboard

    def heard(*keys):
        for key in keys:
            keyboard.press(key)
        return player.page.evaluate("heard.splice(0)")

    def hold(key):
        for _ in range(5):
            keyboard.down(key)
        keyboard.up(key)

    player.click(XOR.X[APART[0]])
    player.page.mouse.move(*player.place(XOR.X[APART[1]]))
    assert heard("Space") == [" "]
    assert player.bought == APART[:1]

    assert heard("ArrowLeft", "PageDown", "Enter", "Space") == ["PageDown"]
    hold("Enter")
    hold("Space")
    assert len(player.bought) == 5
    player.find("#undo").focus()
    hold("Enter")
    assert heard("Space") == []
    assert len(player.bought) == 3
    player.element.get_by_role("radio", name="Off").focus()
    assert heard("ArrowRight") == []

    short = Player(player.page, 1)
    short.find("#board").press("Enter")
    hold("Space")
    assert short.text("#left") == "0"
    assert heard() == []
    assert heard("ArrowDown", "Space", "Enter") == ["ArrowDown", " ", "Enter"]
    top = player.page.evaluate("scrollY")
    keyboard.press("ArrowDown")
    player.page.wait_for_function(f"scrollY > {top}")


def test_undo_takes_back_a_label_or_a_reset_in_its_own_game(player):
    pictures = [player.find("#pool").inner_html()]
    for row in APART[:2]:
        player.buy([row])
        pictures.append(player.find("#pool").inner_html())
    assert len(set(pictures)) == 3
    for elsewhere, back in [("Satellites", "XOR"), ("2", "1")]:
        player.choose(elsewhere)
        assert player.bought == []
        player.choose(back)
    player.find("#reset").dblclick()
    assert player.find("#pool").inner_html() == pictures[0]
    for picture in reversed(pictures):
        player.press("Undo")
        assert player.find("#pool").inner_html() == picture
    expect(player.find("#undo")).to_be_disabled()


def test_the_tints_show_the_models_guess_and_a_missing_boundary_is_explained(player):
    player.buy(APART[:10])
    f = svm_on(XOR, APART[:10]).decision_function(XOR.X)
    shaded = player.find("#region").evaluate(
        "(path, X) => X.map(([x, y]) => path.isPointInFill(new DOMPoint(100 * x, -100 * y)))",
        (XOR.X + 1e-4).tolist(),  # off the seams between cells
    )
    assert (shaded == (f > 0))[abs(f) > 0.005].all()
    assert player.text("#legend") == "The model's guess: circle square"

    player.choose("Satellites")
    fold = fold_of("satellites", seed=0)
    circles = np.flatnonzero(fold.y < 0)[1:9]
    assert (svm_on(fold, circles).predict(fold.X) < 0).all()
    player.buy(circles)
    assert "circles outvote squares. Try beside a square" in player.text("#news")
    assert player.text("#legend") == "The model calls every dot a circle."
    player.buy(KDTree(fold.X).query(fold.X[fold.start[1]], k=[2, 3])[1])
    assert "Your accuracy went" in player.text("#news")  # the advice works


def test_it_plays_in_jupyterlab(run_in_lab):
    code = "from alteach.widgets import Playground\nPlayground('xor', budget=5)"
    page = run_in_lab(new_notebook(cells=[new_code_cell(code)]))
    player = Player(page)
    player.find("#board").wait_for()
    player.click(XOR.X[APART[0]])
    assert player.bought == APART[:1]
    # In JupyterLab these keys would otherwise leave the cell, or edit it.
    for key in ("ArrowDown", "ArrowDown", "Enter", "Space"):
        page.keyboard.press(key)
    assert len(player.bought) == 3

    page.keyboard.press("f")
    expect(player.element).to_have_attribute("data-presenting", "")
    page.get_by_role("dialog").get_by_role("button", name="Close").click()
    expect(page.locator("alteach-playground:not([data-presenting])")).to_be_visible()
    assert len(player.bought) == 3

    light = player.find("#game").evaluate("(e) => getComputedStyle(e).backgroundColor")
    page.evaluate("document.body.dataset.jpThemeLight = false")
    expect(player.find("#game")).not_to_have_css("background-color", light)
