"""A live slider in JupyterLab: full screen, and after the notebook is reopened."""

import pytest
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

SLIDER = """from alteach.widgets import Control, Slider
def draw(ax, slope, name):
    ax.plot([0, 1], [0, slope])
    return f"{name} ends at {slope}."
Slider(draw, alt="A line.", slope=Control("Slope", [1, 2]), name=Control("Name", "ABC"))"""
SIZE = "(element) => parseFloat(getComputedStyle(element).fontSize)"


def test_a_live_slider_presents_and_leaves_a_still_picture(run_in_lab):
    page = run_in_lab(new_notebook(cells=[new_code_cell(SLIDER)]))
    page.set_viewport_size({"width": 1280, "height": 720})
    slider, still = page.locator(".alteach-slider"), page.locator(".alteach-still")
    expect(slider).to_contain_text("A ends at 1.")
    expect(still).to_be_hidden()

    page.get_by_role("button", name="Full screen (F)").click()
    assert slider.bounding_box() == {"x": 0, "y": 0, "width": 1280, "height": 720}
    page.keyboard.press("ArrowRight")
    expect(slider).to_contain_text("A ends at 2.")
    page.keyboard.press("PageDown")
    expect(slider).to_contain_text("B ends at 1.")
    for part, least in [
        (".widget-label:visible", 20),
        (".alteach-sentence .widget-html-content", 20),
        (".widget-readout", 32),
    ]:
        for words in slider.locator(part).all():
            assert words.evaluate(SIZE) >= least
            expect(words).to_be_in_viewport(ratio=0.99)
    assert slider.locator("img").bounding_box()["height"] > 540
    page.keyboard.type("dda")  # elsewhere these delete a cell and add one
    page.keyboard.press("Escape")
    expect(page.locator("[data-presenting]")).to_have_count(0)
    expect(page.locator(".jp-Cell")).to_have_count(1)

    page.locator(".jp-InputPrompt").first.click()
    page.keyboard.press("f")
    expect(slider).to_have_attribute("data-presenting", "")
    page.keyboard.press("f")
    expect(page.locator("[data-presenting]")).to_have_count(0)

    page.evaluate("jupyterapp.commands.execute('docmanager:save').then(() => {})")
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    page.reload()
    error = page.get_by_text("model not found")
    expect(error).to_be_attached()
    expect(error).to_be_hidden()
    expect(still).to_contain_text("run this cell")
    expect(still.get_by_alt_text("A line.")).to_be_visible()
