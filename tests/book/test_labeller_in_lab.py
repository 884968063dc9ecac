"""Labelling by hand in JupyterLab: by key, by search and by mouse, and through a restart."""

import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

from alteach import Session

pytestmark = pytest.mark.browser

UNHURRIED = 700  # ms; longer than a double click
ODD = "=<b>odd</b> $x$"
CELL = """
import time
from pathlib import Path

import numpy as np
import pandas as pd

from alteach import Learner, Session
from alteach.models import Logistic
from alteach.widgets import Labeller


def in_order(state):
    while Path("busy").exists():
        time.sleep(0.01)
    return -state.unlabelled


ids = pd.Index([f"<u>{row}</u>" for row in range(30)], name="$id$")
table = pd.DataFrame({"x": np.arange(30) / 30}, ids)
classes = ["ham", "spam", "lost_or_stolen_card", "card_arrival", "Card", *"cdefghi"]
session = Session(table, Learner(Logistic(), in_order), {0: "ham", 1: "spam"},
                  classes=classes, autosave="saved.json")
text = "<i>offer</i> {} for $5 or $6" + 40 * "\\nand more"
Labeller(session, show=text.format).widget
"""
RUN_ALL = "jupyterapp.commands.execute('notebook:run-all-cells')"
RESTART = f"""async () => {{
    await jupyterapp.shell.currentWidget.sessionContext.restartKernel();
    await {RUN_ALL};
}}"""
CELLS = """jupyterapp.shell.currentWidget.content.widgets.map(
    (cell) => [cell.model.type, cell.model.sharedModel.getSource()])"""


class Person:
    """Someone at the labeller, who knows what the saved file should hold."""

    def __init__(self, page, folder):
        self.page, self.folder, self.keys = page, folder, page.keyboard
        self.screen = page.locator(".alteach-labeller[tabindex]")
        self.labels = {0: "ham", 1: "spam"}

    def button(self, name):
        return self.screen.get_by_role("button", name=name, exact=True)

    def sees(self, row, new=None):
        expect(self.screen.locator(".alteach-card")).to_contain_text(
            f"<i>offer</i> {row} for $5 or $6"
        )
        self.labels |= new or {}
        assert Session.read_labels(self.folder / "saved.json") == self.labels

    def reads(self, text):
        expect(self.screen).to_contain_text(text)

    def double_clicks(self, name, gap):
        self.page.wait_for_timeout(UNHURRIED)
        self.button(name).hover()
        for pause in (gap, 0):  # at one spot, whatever is drawn there by then
            self.page.mouse.down()
            self.page.mouse.up()
            self.page.wait_for_timeout(pause)
        self.reads("A second click was ignored")


def use_the_keys(me):
    me.sees(2)
    me.reads("Row 2 · $id$ <u>2</u>")
    place = me.button("spam").bounding_box()
    me.button("spam").click()
    me.sees(3, {2: "spam"})
    for row in (3, 4):  # the same label twice, as soon as each row is there
        me.keys.press("1")
        me.sees(row + 1, {row: "ham"})
    me.keys.press("s")
    me.sees(6)
    me.keys.press("u")
    me.sees(5)
    me.reads("Taken back: the skip of row 5")

    me.keys.down("2")
    me.sees(6, {5: "spam"})
    for _ in range(3):
        me.keys.down("2")  # held
    me.keys.up("2")
    me.keys.type("mddxz")  # each is one of JupyterLab's shortcuts

    (me.folder / "busy").touch()
    me.keys.type("341")
    (me.folder / "busy").unlink()
    me.reads("An answer came before this row was on show")
    me.sees(7, {6: "lost_or_stolen_card"})
    me.keys.press("PageDown")
    assert me.screen.locator(".alteach-row").evaluate("row => row.scrollTop") > 0
    assert me.button("spam").bounding_box() == place


def search(me):
    me.screen.get_by_placeholder("A new class").fill(ODD)
    me.page.wait_for_timeout(100)
    me.keys.press("Enter")
    box = me.screen.get_by_role("searchbox")  # as there are now 13 classes
    expect(box).to_be_visible()
    typed = {"CARD sto": "lost_or_stolen_card", "card": "Card", "arr_ca": "card_arrival"}
    for row, (letters, label) in enumerate((typed | {"odd": ODD}).items(), 7):
        me.keys.type(f"{letters}\n")
        me.sees(row + 1, {row: label})
        expect(box).to_be_focused()
        expect(box).to_have_value("")
    me.keys.type("zz1\n")
    me.keys.press("Escape")
    me.keys.press("2")
    me.sees(12, {11: "spam"})


def correct(me):
    me.screen.get_by_placeholder("Find by id").fill("offer</i> 3")
    me.reads("1–1 of 1")
    me.button("Change").first.click()
    me.sees(3)
    me.keys.press("2")
    me.sees(12, {3: "spam"})
    me.keys.press("ArrowLeft")
    me.reads("to spam, so it is ham again")
    me.sees(12, {3: "ham"})


def test_a_job_by_key_search_and_mouse_survives_run_all_and_a_restart(run_in_lab, tmp_path):
    page = run_in_lab(new_notebook(cells=[new_code_cell(CELL)]))
    me = Person(page, tmp_path)
    for step in (use_the_keys, search, correct):
        step(me)
    me.double_clicks("ham", gap=0)
    me.sees(13, {12: "ham"})
    me.keys.type("arriv")  # the first click clears this, and so moves the buttons
    me.double_clicks("card_arrival", gap=300)
    me.sees(14, {13: "card_arrival"})
    assert page.evaluate(CELLS) == [["code", CELL]]
    assert me.screen.locator("u, .alteach-row i, mjx-container").count() == 0

    for row, again in enumerate((RUN_ALL, RESTART), 14):
        page.evaluate(again)
        expect(me.screen.locator(".alteach-message")).to_have_text("")
        me.sees(row)
        me.screen.locator(".alteach-hint").click()
        me.keys.press("1")
        me.sees(row + 1, {row: "ham"})
    me.button("Export CSV").click()
    me.reads("labels.csv has an apostrophe")
    exported = pd.read_csv(tmp_path / "labels.csv")["label"].dropna().to_dict()
    assert exported == me.labels | {10: f"'{ODD}"}
