"""Every exercise that runs in the page, solved there and failed there, in both browsers."""

import re
import shutil
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from exercise_boxes import runnable_by_page
from readers import SITE, serving

pytestmark = pytest.mark.browser

PAGES = runnable_by_page(Path(__file__).parents[2] / "book")
HEAD = """<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">
<link rel="stylesheet" href="exercises.css"><script src="exercises.js"></script>"""
# Right on the first case, and then the same whatever it is asked.
STUCK = """
def stuck(function, results=[]):
    def answer(*arguments, **named):
        if not results:
            results.append(function(*arguments, **named))
        return results[0]
    return answer
{name} = stuck({name})
"""


@pytest.fixture(scope="module")
def site(site, tmp_path_factory):
    """A site with one page, of all the built exercises. Python takes seconds to start."""
    folder = tmp_path_factory.mktemp("site")
    shutil.copytree(SITE / "_static/python", folder / "python")
    for name in ("exercises.js", "exercises.css"):
        shutil.copy(SITE / "_static" / name, folder)
    markup = [HEAD]
    for page in PAGES:
        built = BeautifulSoup((SITE / f"book/{page}.html").read_bytes(), "html.parser")
        markup += [str(box.find_parent(class_="box")) for box in built.select(".run-box")]
    (folder / "index.html").write_text("".join(markup), encoding="utf-8")
    with serving(folder) as address:
        yield address


def test_each_solution_passes_and_a_wrong_answer_does_not(reader):
    reader.go(reader.address)
    for page, (_, exercises) in PAGES.items():
        for exercise in exercises:
            box = reader.box(exercise.number)
            fail(box, exercise)
            solve(box, exercise)
            assert box.text(".run-tick") == (
                "✓ Raced" if page == "capstone" else "✓ Solved"
            )


def fail(box, exercise):
    if exercise.continues:
        wrong = None  # its starter
    else:
        (name,) = re.findall(r"(\w+)\)$", exercise.calls[0])
        wrong = exercise.solution + STUCK.format(name=name)
    verdict, message = box.run(wrong)
    assert (verdict, message[:9]) == ("not yet", "Not yet: "), (exercise.number, message)
    assert box.text(".run-tick") == "", exercise.number


def solve(box, exercise):
    verdict, message = box.run(exercise.solution)
    assert verdict == "correct", (exercise.number, message)
    if exercise.kind == "build it":
        images = f"[...{box.find('.run-panels')}.children]"
        box.reader.wait_for(f"{images}.every((image) => image.complete)")
        widths = box.reader.js(f"{images}.map((image) => image.naturalWidth)")
        assert min(widths) > 0, exercise.number
