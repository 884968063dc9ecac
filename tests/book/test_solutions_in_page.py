"""Every exercise that runs in the page, solved there and failed there, in both browsers."""

import re
from pathlib import Path

import pytest
from exercise_boxes import runnable_by_page

pytestmark = pytest.mark.browser

PAGES = runnable_by_page(Path(__file__).parents[2] / "book")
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


@pytest.mark.parametrize("page", PAGES)
def test_the_solution_passes_and_a_wrong_answer_does_not(reader, page):
    reader.open(page)
    for exercise in PAGES[page][1]:
        box = reader.box(exercise.number)
        if exercise.continues:
            wrong = None  # its starter
        else:
            (name,) = re.findall(r"(\w+)\)$", exercise.calls[0])
            wrong = exercise.solution + STUCK.format(name=name)
        verdict, message = box.run(wrong)
        assert (verdict, message[:9]) == ("not yet", "Not yet: "), (
            exercise.number,
            message,
        )
        assert box.text(".run-tick") == ""

        verdict, message = box.run(exercise.solution)
        assert verdict == "correct", (exercise.number, message)
        assert box.text(".run-tick") == ("✓ Raced" if page == "capstone" else "✓ Solved")
        if exercise.kind == "build it":
            images = f"[...{box.find('.run-panels')}.children]"
            reader.wait_for(f"{images}.every((image) => image.complete)")
            assert min(reader.js(f"{images}.map((image) => image.naturalWidth)")) > 0
