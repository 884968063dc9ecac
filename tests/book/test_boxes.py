"""The exercise box, used as a student would use it."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from exercise_boxes import runnable_by_page
from readers import SITE

pytestmark = pytest.mark.browser

ROOT = Path(__file__).parents[2]
PAGES = runnable_by_page(ROOT / "book")
(EXERCISE,) = PAGES["05-kff"][1]
RIGHT = EXERCISE.solution
MARKUP = "<img src=x onerror=window.ran=1><b>$x$ \\(x\\)</b>"


def box_of(reader):
    reader.open("05-kff")
    return reader.box("5.2")


def test_the_keyboard_alone_types_runs_and_leaves(reader):
    box = box_of(reader)
    starter, focused = box.code, "document.activeElement.textContent"
    reader.js(f"{box.find('.run-main')}.focus()")
    reader.press("Shift", "Tab")
    assert reader.js("document.activeElement.ariaLabel") == "Python code for Exercise 5.2"
    reader.press("Tab")  # one who is only passing through
    assert (reader.js(focused), box.code) == ("Run", starter)

    reader.press("Shift", "Tab")
    reader.type("if count:\nprint(1 / 4)\nreturn [9][1]")
    reader.press("Tab")
    assert box.code.endswith("\n" + " " * 12 + "return [9][1]")
    reader.press("Shift", "Tab")
    reader.press("Shift", "Enter")
    verdict, message = box.verdict()
    assert (verdict, box.text(".run-printed")) == ("error", "0.25\n")
    line = len(box.code.splitlines())
    assert message.startswith(
        f"In your code, line {line}, in farthest_first\n    return [9][1]\n"
    )
    assert message.endswith("\nIndexError: list index out of range")
    reader.press("Escape")
    reader.press("Tab")
    assert reader.js(focused) == "Run"


def test_an_endless_loop_floods_nothing_and_can_be_stopped(reader):
    box = box_of(reader)
    box.paste("print('so far', end='')\nwhile True:\n    pass")
    box.press("Run")
    reader.wait_for(f"{box.find('.run-printed')}.textContent === 'so far'")
    box.paste("while True:\n    print('again')")
    box.press("Run")
    reader.wait_for(f"{box.find('.run-printed')}.textContent.includes('is left out')")
    assert len(box.text(".run-printed")) < 21_000
    box.press("Stop")
    assert box.verdict() == ("stopped", "Stopped.")
    box.press("Run")  # and again, perhaps before Python is back
    box.press("Stop")
    assert box.verdict() == ("stopped", "Stopped.")
    assert box.run(RIGHT) == ("correct", "Exercise 5.2: correct.")
    assert box.text(".run-printed") == ""


def test_whatever_the_code_says_is_shown_as_text(reader):
    box = box_of(reader)
    picture = f"""
from alteach.exercises.panel import Panel
from alteach.exercises.picture import Picture
print(said := {MARKUP!r})
def farthest_first(*_): raise ValueError(said)
Picture([Panel(said, said, said).curve(said, [1, 2])], said, [[said], [said]])"""
    assert box.run(picture)[1].endswith(f"ValueError: {MARKUP}")
    for part in (".run-printed", ".run-picture p", ".run-table th", ".run-table td"):
        assert box.text(part).strip() == MARKUP
    assert reader.js(f"{box.find('.run-panels img')}.alt") == MARKUP
    assert box.count(".run-box :is(b, img, mjx-container)") == 1
    assert reader.js("window.ran") is None


def test_python_recovers_from_whatever_the_code_does(reader):
    box = box_of(reader)
    for code, said in [
        ("import scipy", "This needs the module 'scipy'"),
        ("from alteach.strategies import KFF", "It has NumPy"),
        ("def f(): f()\nf()", "RecursionError"),
        ("np.ones((10**5, 10**5))", "array is too big"),
        ("import os; os.abort()", "Python crashed"),
        ("np.random.default_rng = 0\nexit(3)", "SystemExit: 3"),
    ]:
        verdict, message = box.run(code)
        assert (verdict, said in message) == ("error", True), message
    assert box.run(RIGHT)[0] == "correct"


def test_an_answer_survives_a_reload_and_a_reset_can_be_undone(reader):
    box = box_of(reader)
    starter = box.code
    box.run(RIGHT)
    reader.open("welcome")
    total = sum(len(exercises) for _, exercises in PAGES.values())
    said = reader.wait_for(
        "document.querySelector('.run-progress [role=status]')?.textContent"
    )
    assert said == f"You have solved 1 of {total}."
    assert reader.js("document.querySelector('[data-state=solved]').textContent") == "✓ 5.2"

    box = box_of(reader)
    assert (box.code, box.text(".run-tick")) == (RIGHT, "✓ Solved")
    box.press("Reset")
    assert (box.code, box.text(".run-tick")) == (starter, "✓ Solved")
    box.press("Undo reset")
    assert (box.code, box.text(".run-tick")) == (RIGHT, "✓ Solved")
    box.press("Reset")
    reader.open("welcome")
    assert box_of(reader).code == starter


def test_from_disk_the_box_says_what_to_do(reader):
    reader.go((SITE / "book/05-kff.html").as_uri())
    said = reader.wait_for("document.querySelector('.run-box').innerText")
    assert (
        said.strip() == "To edit and run this here, open the book with python run.py serve."
    )
    assert "def farthest_first" in reader.js(
        "document.querySelector('.tag_runnable').innerText"
    )
    reader.open("welcome")


def test_nothing_heavy_loads_before_it_is_needed(in_chromium):
    asked = []
    in_chromium.page.context.on("request", lambda request: asked.append(request.url))

    def loaded():
        return {
            url.rsplit("/", 1)[1]
            for url in asked
            if "python/vendor/" in url or ".zip" in url
        }

    in_chromium.open("05-kff")
    in_chromium.wait_for("document.querySelector('.run-bar') !== null")
    assert loaded() == set()
    box = in_chromium.box("5.2")
    box.paste(RIGHT)
    assert loaded() == {"codemirror.js"}
    box.run()
    assert {"pyodide.asm.wasm", "numpy.zip", "alteach.zip"} <= loaded()


def test_a_lost_download_is_named_and_the_next_run_tries_again(in_chromium):
    box, context = box_of(in_chromium), in_chromium.page.context
    for file in ("worker.js", "pyodide.asm.wasm", "python_stdlib.zip", "numpy.zip"):
        context.route(f"**/{file}", lambda route: route.fulfill(status=503), times=1)
        assert box.run(RIGHT)[1].startswith("Python did not start"), file
    assert box.run()[0] == "correct"


def test_released_answers_open_and_download_as_a_script_that_runs(in_chromium):
    stored = (ROOT / "tests/released/answers/version-1.json").read_text()
    in_chromium.open("welcome")
    in_chromium.js(f"void Object.assign(localStorage, {stored})")
    box = box_of(in_chromium)
    assert box.code == json.loads(json.loads(stored)["alteach-answer:5.2"])["code"]
    assert box.text(".run-tick") == "✓ Solved"
    in_chromium.open("06-exp3")
    other = in_chromium.box("6.3")
    other.paste("def unfinished(\n'''θ")
    with in_chromium.page.expect_download() as download:
        other.press("Download all my answers")
    script = download.value.path()
    assert "#     pass  # a draft" in script.read_text("utf-8")
    assert "# def unfinished(\n# '''θ" in script.read_text("utf-8")
    ran = subprocess.check_output([sys.executable, script], text=True)
    assert ran == "Exercise 5.2: correct.\n"


def test_a_race_downloads_with_the_function_that_ran_and_prints_its_result(in_chromium):
    in_chromium.open("capstone")
    box = in_chromium.box("20.2")
    assert box.run("guess = 1") == ("correct", "The race is over.")
    with in_chromium.page.expect_download() as download:
        box.press("Download all my answers")
    command = [sys.executable, "-X", "utf8", download.value.path()]
    assert box.text(".run-picture p") in subprocess.check_output(command, encoding="utf-8")


def test_a_pasted_answer_is_tidied_and_is_what_gets_printed(in_chromium):
    box_of(in_chromium).paste("if 1:\n\ta = 1\n\u00a0\u00a0\u00a0\u00a0b = 2")
    in_chromium.open("05-kff")  # so that there is no editor yet
    in_chromium.wait_for("document.querySelector('.run-bar') !== null")
    in_chromium.page.emulate_media(media="print")
    printed = in_chromium.page.inner_text("#exercise-5-2")
    assert printed.strip().endswith("if 1:\n    a = 1\n    b = 2")
    assert "def farthest_first" not in printed


def test_two_tabs_keep_in_step(in_chromium):
    box = box_of(in_chromium)
    second = type(in_chromium)(in_chromium.address, in_chromium.page.context.new_page())
    box_of(second).paste("newer = 1")
    in_chromium.wait_for(f"{box.find('.cm-content')}.textContent === 'newer = 1'")
    assert box.code == "newer = 1"


def test_a_browser_that_keeps_nothing_says_so_and_still_runs(in_chromium):
    box = box_of(in_chromium)
    in_chromium.js("void (Storage.prototype.setItem = () => { throw new Error('full') })")
    assert box.run(RIGHT)[0] == "correct"
    assert "not keeping your answers" in box.text(".run-note")
    with in_chromium.page.expect_download() as download:
        box.press("Download all my answers")
    assert RIGHT.strip() in download.value.path().read_text("utf-8")


def test_a_phone_can_tap_its_way_through_and_axe_finds_nothing(browser, site):
    phone = {
        "viewport": {"width": 360, "height": 740},
        "has_touch": True,
        "is_mobile": True,
    }
    with browser.new_page(**phone) as page:
        page.goto(f"{site}book/05-kff.html#exercise-5-2")
        page.locator(".cm-content").tap()
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.insert_text(f"print('a long line ' * 9)  # why\n{RIGHT}")
        page.get_by_role("button", name="Run", exact=True).tap()
        page.locator(".run-picture").wait_for(timeout=120_000)
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        for part in ("#exercise-5-2", ".run-progress"):
            if part == ".run-progress":
                page.goto(f"{site}book/welcome.html")
                page.locator("[data-state=solved]").wait_for()
            page.add_style_tag(content="* { transition: none !important }")
            for theme in ("light", "dark"):
                page.evaluate(f"document.documentElement.dataset.theme = '{theme}'")
                assert Axe().run(page, part).response["violations"] == [], (part, theme)
