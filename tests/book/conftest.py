"""The browsers, JupyterLab, and one test case for each page or notebook of the book."""

import json
import os
import re
import runpy
import secrets
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import pytest
import readers
from playwright.sync_api import expect, sync_playwright
from readers import SITE

BOOK = Path(__file__).parents[2] / "book"
FIREFOXES = ("firefox-esr", "firefox")
SOURCES = {
    "source_path": ["*.ipynb", "*.md"],
    "notebook_path": ["*.ipynb"],
    "chapter_path": ["[0-9][0-9]-*.ipynb"],
    "numbered_path": ["[0-9][0-9]-*.ipynb", "[a-z]-*.ipynb"],  # appendices too
}
PATIENCE = 180  # seconds
KERNEL_IS_IDLE = """() =>
    window.jupyterapp?.shell.currentWidget?.sessionContext
        ?.session?.kernel?.status === "idle"
"""


def pytest_generate_tests(metafunc):
    for name in SOURCES.keys() & metafunc.fixturenames:
        paths = sorted(path for pattern in SOURCES[name] for path in BOOK.glob(pattern))
        # One worker takes all of a page's tests, and so opens the page once.
        cases = [
            pytest.param(path, id=path.stem, marks=pytest.mark.xdist_group(path.stem))
            for path in paths
        ]
        metafunc.parametrize(name, cases, scope="module")


@pytest.fixture(scope="session")
def chromium():
    names = runpy.run_path(str(BOOK.parent / "run.py"))["BROWSERS"]
    executable = next(filter(None, map(shutil.which, names)), None)
    if executable is None:
        pytest.skip("Neither Chromium nor Chrome was found")
    return executable


@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="session")
def site():
    """The address of the built book, served as `run.py serve` serves it."""
    if not (SITE / "_static/python/vendor").exists():
        pytest.skip("build the book first, with its Run buttons: python run.py book")
    with readers.serving(SITE) as address:
        yield address


@pytest.fixture
def in_chromium(browser, site):
    """A new reader. The test fails if a script does, or if anything outside is asked for."""
    faults = []
    with browser.new_context() as context:
        context.on("weberror", lambda failure: faults.append(str(failure.error)))

        def refuse(route):
            faults.append(route.request.url)
            route.abort()

        context.route(re.compile(f"^(?!{re.escape(site)}|file:|data:|blob:)"), refuse)
        yield readers.Chromium(site, context.new_page())
    assert faults == []


@pytest.fixture(scope="session")
def firefox(tmp_path_factory):
    executable = next(filter(None, map(shutil.which, FIREFOXES)), None)
    if executable is None:
        pytest.skip("Firefox was not found")
    driver = pytest.importorskip("marionette_driver.marionette")  # not installed on macOS
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    folder = tmp_path_factory.mktemp("firefox")
    marionette = driver.Marionette(
        bin=executable,
        port=port,
        headless=True,
        workspace=str(folder),
        gecko_log=str(folder / "gecko.log"),
    )
    marionette.start_session()
    yield marionette
    marionette.quit(in_app=False)
    marionette.cleanup()


@pytest.fixture
def in_firefox(firefox, site):
    reader = readers.Firefox(site, firefox)
    yield reader
    reader.js("localStorage.clear()")
    reader.go("about:blank")


@pytest.fixture(params=["chromium", "firefox"])
def reader(request):
    """A reader with no saved answers, in each browser."""
    return request.getfixturevalue(f"in_{request.param}")


@pytest.fixture
def lab(tmp_path):
    """The address and token of a JupyterLab that serves tmp_path on the loopback."""
    private = tmp_path / ".jupyter"
    token = secrets.token_hex()
    folders = (
        "JUPYTER_CONFIG_DIR",
        "JUPYTER_RUNTIME_DIR",
        "JUPYTER_DATA_DIR",
        "IPYTHONDIR",
    )
    environment = os.environ | dict.fromkeys(folders, str(private))
    environment["JUPYTER_TOKEN"] = token
    environment["JUPYTER_CONFIG_PATH"] = str(BOOK.parent / "course/homework/without_menus")
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--LabApp.expose_app_in_browser=True",
        # These three would otherwise call out.
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    command = [sys.executable, "-m", "jupyterlab", *options]
    with subprocess.Popen(command, cwd=tmp_path, env=environment) as server:
        try:
            yield address_of(server, private), token
        finally:
            server.terminate()
            try:
                server.wait(10)
            except subprocess.TimeoutExpired:  # it may wait for an idle thread for ever
                server.kill()


def address_of(server, runtime_folder):
    """Wait for the file in which the server says which port it has taken."""
    deadline = time.monotonic() + PATIENCE
    while server.poll() is None and time.monotonic() < deadline:
        time.sleep(0.2)
        # The page that opens the browser is written after the facts.
        if any(runtime_folder.glob("jpserver-*-open.html")):
            (facts,) = runtime_folder.glob("jpserver-*.json")
            return json.loads(facts.read_text())["url"]
    pytest.fail("JupyterLab did not start")


@pytest.fixture
def run_in_lab(browser, lab, tmp_path):
    """A function that opens a notebook in JupyterLab, runs it all and returns the page.

    The kernel works in tmp_path. The page's waits, and expect's, are patient.
    """
    address, token = lab
    # JupyterLab renders only the cells in view.
    page = browser.new_page(viewport={"width": 1200, "height": 1600})
    page.set_default_timeout(PATIENCE * 1000)
    page.route(lambda url: not url.startswith(address), lambda route: route.abort())

    def run(notebook):
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, tmp_path / "notebook.ipynb")
        page.goto(f"{address}lab/tree/notebook.ipynb?token={token}")
        page.wait_for_function(KERNEL_IS_IDLE, polling=200)
        page.evaluate(
            "jupyterapp.commands.execute('notebook:run-all-cells').then(() => {})"
        )
        return page

    expect.set_options(timeout=PATIENCE * 1000)
    yield run
    expect.set_options(timeout=None)
    page.close()
