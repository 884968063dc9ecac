"""A player at a page of playgrounds, for the tests in test_playground*.py."""

from contextlib import contextmanager
from functools import cache

import numpy as np
from scipy.spatial import KDTree

from alteach.widgets import Playground
from alteach.widgets.playground.race import fold_of

BUDGET = 30
XOR = fold_of("xor", seed=0)
# Rows that no other row's marker can cover, so that a click can mean only one.
GAPS = KDTree(XOR.X).query(XOR.X, k=2, p=np.inf)[0][:, 1]
APART = [row for row in range(2, len(XOR.X)) if GAPS[row] > 0.04]
HEAD = """<!doctype html><html lang=en><meta charset=utf-8><title>Page</title>
    <meta name=viewport content="width=device-width"><body style="min-height: 300vh">"""


@cache
def long_game():
    return Playground("xor", "satellites")._repr_html_()


@cache
def short_game():
    return Playground(budget=2)._repr_html_()


def write_page(path, *parts):
    path.write_text(f"{HEAD}<main><h1>Page</h1>{''.join(parts)}</main>", encoding="utf-8")
    return path.as_uri()


@contextmanager
def playing(browser, address, width=800, height=800, before=""):
    """A player of the page's first playground. A script's error fails the test."""
    errors, size = [], {"width": width, "height": height}
    with browser.new_context(viewport=size, has_touch=True, offline=True) as context:
        context.on("weberror", lambda failure: errors.append(failure.error))
        context.add_init_script(before)
        page = context.new_page()
        page.goto(address)
        yield Player(page)
    assert errors == []


class Player:
    def __init__(self, page, index=0):
        self.page = page
        self.element = page.locator("alteach-playground").nth(index)
        self.find, self.js = self.element.locator, self.element.evaluate

    @property
    def bought(self):
        return self.js("(element) => element.game.bought")

    @property
    def standings(self):
        """Each learner's place, accuracy and deficiency, as the table has them."""
        rows = self.find("tbody tr").evaluate_all(
            "(rows) => rows.map((row) => [...row.cells].map((c) => c.textContent.trim()))"
        )
        return {name: (place, *numbers) for place, name, *numbers in rows}

    def text(self, part):
        return " ".join(self.find(part).inner_text().split())

    def place(self, point):
        """Where a point of the plane is on the screen."""
        box = self.find("#board").bounding_box()
        across, down = (np.array(point) * [1, -1] + 1.1) / 2.2
        return box["x"] + across * box["width"], box["y"] + down * box["height"]

    def click(self, *points):
        for point in points:
            self.page.mouse.click(*self.place(point))

    def buy(self, rows):
        """Without a gesture, for tests of what follows from it."""
        self.js(
            "(element, rows) => rows.forEach((row) => element.buy(row))", [*map(int, rows)]
        )

    def choose(self, name):
        self.element.get_by_role("radio", name=name, exact=True).check()

    def press(self, button):
        self.element.get_by_role("button", name=button).click()
