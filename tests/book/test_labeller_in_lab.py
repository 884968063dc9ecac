"""Labelling by hand in JupyterLab, with a kernel restart half-way, and with double clicks."""

import re
import runpy
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

from alteach import Session

pytestmark = pytest.mark.browser

BOOK = Path(__file__).parents[2] / "book"
UNHURRIED = 800  # ms; longer than a double click
ODD = "=<b>odd</b> $x$"
CELL = """
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline

from alteach import Learner, Session
from alteach.models import KernelSVM
from alteach.widgets import Labeller

texts = [f"<i>offer</i> number {i} for $5 or $6" for i in range(10)]
learner = Learner(make_pipeline(TfidfVectorizer(), KernelSVM()), lambda s: -s.unlabelled)
Labeller(Session(texts, learner, {0: "ham", 1: "spam"}, autosave="saved.json"))
"""
RUN_ALL = "jupyterapp.commands.execute('notebook:run-all-cells').then(() => {})"
SHOW_LABELLER = """async () => {
    const notebook = jupyterapp.shell.currentWidget.content;
    await notebook.scrollToItem(notebook.widgets.findIndex(
        (cell) => cell.model.sharedModel.getSource().includes("Labeller(mine")), "start");
}"""
RESTART = """async () => {
    await jupyterapp.shell.currentWidget.sessionContext.restartKernel();
    await jupyterapp.commands.execute("notebook:clear-all-cell-outputs");
    await jupyterapp.commands.execute("notebook:run-all-cells");
}"""


def test_label_skip_undo_resume_and_export(run_in_lab, tmp_path):
    page = run_in_lab(new_notebook(cells=[new_code_cell(CELL)]))
    screen = page.locator(".jp-OutputArea .widget-vbox")

    def click(name, then_row):
        page.wait_for_timeout(UNHURRIED)
        screen.get_by_role("button", name=name, exact=True).click()
        expect(screen).to_contain_text(f"<i>offer</i> number {then_row} for $5 or $6")

    click("spam", then_row=3)
    click("Skip", then_row=4)
    click("spam", then_row=5)
    click("Undo", then_row=4)
    screen.get_by_placeholder("A new class").fill(ODD)
    click("Add class", then_row=4)
    click(ODD, then_row=5)
    labels = {0: "ham", 1: "spam", 2: "spam", 4: ODD}
    assert Session.read_labels(tmp_path / "saved.json") == labels

    page.evaluate(RESTART)
    expect(screen).to_contain_text("4 labelled, 1 skipped, 5 left")
    expect(screen.get_by_role("cell", name=ODD)).to_be_visible()
    click("ham", then_row=6)
    click("Export CSV", then_row=6)
    expect(screen).to_contain_text("labels.csv has an apostrophe")
    exported = pd.read_csv(tmp_path / "labels.csv")
    assert exported["label"].dropna().to_dict() == labels | {4: f"'{ODD}", 5: "ham"}
    assert exported["predicted"].notna().all()


def test_chapter_16_keeps_a_readers_labels(run_in_lab, tmp_path):
    student_pages = runpy.run_path(str(BOOK / "_tools/students.py"))["student_pages"]
    notebook = nbformat.reads(student_pages(BOOK)["16-your-own-data.ipynb"], as_version=4)
    same = "assert list(resumed.labels.items()) == list(twin.labels.items())"
    notebook.cells.append(new_code_cell(f"{same}\nPath('finished').touch()"))
    page, saved = run_in_lab(notebook), tmp_path / "my-labelling" / "mine.json"
    screen = page.locator(".jp-OutputArea .widget-vbox").filter(has_text="Add class")

    def wait_for_the_last_cell():
        for _ in range(900):
            if (tmp_path / "finished").exists():
                (tmp_path / "finished").unlink()
                page.evaluate(SHOW_LABELLER)
                return
            page.wait_for_timeout(200)
        pytest.fail("The chapter did not run to its end")

    def double_click(name, gap, counts):
        page.wait_for_timeout(UNHURRIED)
        button = screen.get_by_role("button", name=name, exact=True)
        button.hover()
        for pause in (gap, 2 * UNHURRIED):  # at one spot, whatever is drawn there by then
            page.mouse.down()
            page.mouse.up()
            page.wait_for_timeout(pause)
        expect(screen).to_contain_text(counts)

    wait_for_the_last_cell()
    double_click("3", 0, "11 labelled, 0 skipped")
    double_click("3", 200, "12 labelled, 0 skipped")
    double_click("7", 450, "13 labelled, 0 skipped")
    double_click("Skip", 300, "13 labelled, 1 skipped")
    double_click("Undo", 300, "13 labelled, 0 skipped")
    expect(screen).to_contain_text(re.compile(r"Taken back: the skip of row \d+"))
    double_click("Export CSV", 300, "mine.csv")
    labels = Session.read_labels(saved)
    assert list(labels.values())[10:] == [3, 3, 7]

    for again in (RUN_ALL, RESTART):
        page.evaluate(again)
        wait_for_the_last_cell()
        expect(screen).to_contain_text("13 labelled")
        assert Session.read_labels(saved) == labels
    double_click("5", 300, "14 labelled")
    double_click("Export CSV", 300, "mine.csv")
    assert list(saved.parent.glob("mine*.csv")) == [saved.with_suffix(".csv")]
    exported = pd.read_csv(saved.with_suffix(".csv"))["label"].dropna().to_dict()
    assert exported == Session.read_labels(saved)
