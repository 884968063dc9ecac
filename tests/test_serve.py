"""`python run.py serve`, on a book of a few files and a port that the system picks."""

import mimetypes
import os
import re
import shutil
import signal
import subprocess
import sys
import threading
from http.client import HTTPConnection
from pathlib import Path

import pytest
from serve import server

ROOT = Path(__file__).parents[1]


@pytest.fixture
def site(tmp_path):
    folder = tmp_path / "_build/html"
    folder.mkdir(parents=True)
    (folder / "index.html").write_text("the book")
    return folder


@pytest.fixture
def listening(site):
    with server(site, 0) as bound:
        threading.Thread(target=bound.serve_forever, args=[0.01]).start()
        yield bound
        bound.shutdown()


@pytest.fixture
def command(tmp_path):
    """The command, in a project with nothing to install from, and no libraries."""
    (tmp_path / "book/_tools").mkdir(parents=True)
    for name in ("run.py", "book/_tools/serve.py"):
        shutil.copy(ROOT / name, tmp_path / name)
    return [sys.executable, "-S", tmp_path / "run.py", "serve"]


def get(port, path):
    connection = HTTPConnection("127.0.0.1", port)
    connection.request("GET", path)
    with connection.getresponse() as response:
        return response, response.read()


def test_only_the_site_is_served_and_only_to_this_computer(listening, site):
    (site.parent / "outside.txt").write_text("private")
    assert listening.socket.getsockname()[0] == "127.0.0.1"
    assert get(listening.server_port, "/")[1] == b"the book"
    assert get(listening.server_port, "/../outside.txt")[0].status == 404


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("a.mjs", "text/javascript"),
        ("a.js", "text/javascript"),
        ("a.wasm", "application/wasm"),
    ],
)
def test_types_do_not_come_from_the_system(listening, site, monkeypatch, name, kind):
    mimetypes.init()
    monkeypatch.setitem(mimetypes.types_map, Path(name).suffix, "text/plain")
    assert mimetypes.guess_type(name)[0] == "text/plain"
    (site / name).touch()
    assert get(listening.server_port, f"/{name}?v=1")[0].headers["Content-Type"] == kind


def test_a_rebuilt_book_is_served_and_the_browser_keeps_nothing(listening, site):
    assert get(listening.server_port, "/")[0].headers["Cache-Control"] == "no-store"
    shutil.rmtree(site)
    site.mkdir()
    (site / "index.html").write_text("rebuilt")
    assert get(listening.server_port, "/")[1] == b"rebuilt"


def test_a_taken_port_is_refused_with_the_cure_before_any_build(listening, site, command):
    shutil.rmtree(site)
    port = listening.server_port
    result = subprocess.run(
        [*command, "--no-browser", "--port", str(port)], capture_output=True, text=True
    )
    assert (result.returncode, result.stdout) == (1, "")
    assert re.fullmatch(rf"Port {port} is taken\..*--port.*answers.*\n", result.stderr)


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send one process a Ctrl-C")
def test_it_opens_the_browser_serves_quietly_and_ends_on_ctrl_c(site, command, tmp_path):
    with subprocess.Popen(
        [*command, "--port", "0"],
        env=os.environ | {"BROWSER": "echo opened %s"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        # A test run in the background would pass on its deafness to Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            address = re.search(r"http://127\.0\.0\.1:(\d+)/", process.stdout.readline())
            assert process.stdout.readline() == f"opened {address[0]}\n"
            assert get(int(address[1]), "/")[1] == b"the book"
            assert get(int(address[1]), "/absent")[0].status == 404
            process.send_signal(signal.SIGINT)
            assert (process.stdout.read(), process.wait()) == ("", 0)
        finally:
            process.kill()
    assert not (tmp_path / ".venv").exists()
