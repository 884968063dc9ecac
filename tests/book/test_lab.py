"""The book in JupyterLab: its first page, and its first slider."""

from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect
from students import write

pytestmark = pytest.mark.browser

BOOK = Path(__file__).parents[2] / "book"


def test_a_live_slider_changes_its_figure(run_in_lab):
    notebook = nbformat.read(min(BOOK.glob("[0-9][0-9]-*.ipynb")), as_version=4)
    is_slider = [c.cell_type == "code" and "Slider(" in c.source for c in notebook.cells]
    del notebook.cells[is_slider.index(True) + 1 :]
    page = run_in_lab(notebook)

    picture = page.locator("img.widget-image")
    picture.wait_for()
    before = picture.screenshot()
    source = picture.get_attribute("src")
    handle = page.locator(".noUi-handle").first
    handle.press("End" if float(handle.get_attribute("aria-valuenow")) == 0 else "Home")
    expect(picture).not_to_have_attribute("src", source)
    picture.evaluate("(img) => img.decode()")
    assert picture.screenshot() != before


def test_the_welcome_page_says_to_run_it_on_its_first_screen(browser, lab, tmp_path):
    address, token = lab
    write(BOOK, tmp_path)
    with browser.new_page(viewport={"width": 1280, "height": 720}) as page:
        page.route(lambda url: not url.startswith(address), lambda route: route.abort())
        page.goto(f"{address}lab/tree/welcome.ipynb?token={token}", timeout=180_000)
        advice = page.locator(".jp-RenderedMarkdown blockquote", has_text="Run All Cells")
        expect(advice).to_be_in_viewport(ratio=1, timeout=180_000)
