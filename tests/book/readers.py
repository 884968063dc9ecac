"""A reader at a page of the served book, in Chromium or in Firefox.

Playwright drives only its own build of Firefox, so the system's is driven by Marionette.
"""

import json
import os
import threading
import time
from abc import ABC, abstractmethod
from contextlib import contextmanager
from pathlib import Path

import serve

SITE = Path(os.environ.get("ALTEACH_SITE", Path(__file__).parents[2] / "_build" / "html"))
PATIENCE = 90  # seconds
WEBDRIVER_KEYS = {
    "Tab": "\ue004",
    "Enter": "\ue007",
    "Shift": "\ue008",
    "Control": "\ue009",
    "Escape": "\ue00c",
    "PageUp": "\ue00e",
    "PageDown": "\ue00f",
    "ArrowRight": "\ue014",
}


@contextmanager
def serving(folder):
    """The address of a folder, served as `run.py serve` serves the book."""
    with serve.server(folder, 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


class Reader(ABC):
    def __init__(self, address):
        self.address = address

    @abstractmethod
    def go(self, url): ...

    @abstractmethod
    def js(self, expression): ...

    @abstractmethod
    def click(self, selector): ...

    @abstractmethod
    def press(self, *keys):
        """Press these keys together."""

    @abstractmethod
    def type(self, text): ...

    def wait_for(self, expression):
        deadline = time.monotonic() + PATIENCE
        while not (value := self.js(expression)):
            assert time.monotonic() < deadline, f"Waited in vain for {expression}"
            time.sleep(0.03)
        return value

    def open(self, page):
        self.go(f"{self.address}book/{page}.html")

    def box(self, number):
        box = Box(self, number)
        self.wait_for(f"{box.find('.run-bar')} !== null")
        self.js(f"{box.find('.run-bar')}.scrollIntoView({{behavior: 'instant'}})")
        self.wait_for(f"{box.find('.cm-content')} !== null")
        return box


class Box:
    def __init__(self, reader, number):
        self.reader, self.number = reader, number
        self.selector = f"#exercise-{number.replace('.', '-')}"

    def find(self, part):
        return f"document.querySelector({json.dumps(f'{self.selector} {part}')})"

    def text(self, part):
        return self.reader.js(f"{self.find(part)}.textContent")

    def count(self, part):
        selector = json.dumps(f"{self.selector} {part}")
        return self.reader.js(f"document.querySelectorAll({selector}).length")

    def click(self, part):
        self.reader.js(
            f"{self.find(part)}.scrollIntoView({{block: 'center', behavior: 'instant'}})"
        )
        self.reader.click(f"{self.selector} {part}")

    def press(self, label):
        buttons = f"[...{self.find('.run-bar')}.children].map((each) => each.textContent)"
        self.click(f".run-bar > :nth-child({self.reader.js(buttons).index(label) + 1})")

    @property
    def code(self):
        lines = f"[...{self.find('.cm-content')}.querySelectorAll('.cm-line')]"
        return "\n".join(self.reader.js(f"{lines}.map((line) => line.textContent)"))

    def paste(self, code):
        """Replace the answer, as pasting over all of it does."""
        self.reader.js(f"{self.find('.cm-content')}.focus()")
        self.reader.press("Control", "a")
        clipboard = f"{{clipboardData: {{getData: () => {json.dumps(code)}}}}}"
        event = f"Object.assign(new Event('paste', {{cancelable: true}}), {clipboard})"
        self.reader.js(f"{self.find('.cm-content')}.dispatchEvent({event})")

    def verdict(self):
        """Wait for the run to end, and return its verdict and message."""
        self.reader.wait_for(
            f"{self.find('.run-bar > :nth-child(2)')}.ariaDisabled === 'true'"
        )
        kind = self.reader.js(f"{self.find('.run-verdict')}.dataset.verdict")
        return kind, self.text(".run-verdict")

    def run(self, code=None):
        if code is not None:
            self.paste(code)
        self.press("Run")
        return self.verdict()


class Chromium(Reader):
    def __init__(self, address, page):
        super().__init__(address)
        self.page = page

    def go(self, url):
        self.page.goto(url)

    def js(self, expression):
        return self.page.evaluate(expression)

    def click(self, selector):
        self.page.click(selector)

    def press(self, *keys):
        self.page.keyboard.press("+".join(keys).replace("Control", "ControlOrMeta"))

    def type(self, text):
        self.page.keyboard.type(text)


class Firefox(Reader):
    def __init__(self, address, marionette):
        super().__init__(address)
        self.marionette = marionette

    def go(self, url):
        self.marionette.navigate(url)

    def js(self, expression):
        return self.marionette.execute_script(f"return ({expression})", sandbox=None)

    def click(self, selector):
        self.marionette.find_element("css selector", selector).click()

    def press(self, *keys):
        actions = self.marionette.actions.sequence("key", "keyboard")
        codes = [WEBDRIVER_KEYS.get(key, key) for key in keys]
        for code in codes:
            actions.key_down(code)
        for code in reversed(codes):
            actions.key_up(code)
        actions.perform()

    def type(self, text):
        keys = text.replace("\n", WEBDRIVER_KEYS["Enter"])
        self.marionette.actions.sequence("key", "keyboard").send_keys(keys).perform()
