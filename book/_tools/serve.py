"""Serve the built book to this computer alone. `python run.py serve` runs this.

It uses only the standard library, so that a built book needs no install.
"""

import errno
import os
import sys
import threading
import webbrowser
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

LOOPBACK = "127.0.0.1"
# Windows takes types from its registry, which may call a script plain text.
TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".json": "application/json",
    ".mjs": "text/javascript",
    ".svg": "image/svg+xml",
    ".wasm": "application/wasm",
}


class Handler(SimpleHTTPRequestHandler):
    extensions_map = TYPES

    def handle(self) -> None:
        # A browser hangs up whenever its reader leaves a page that is still loading.
        with suppress(ConnectionError):
            super().handle()

    def end_headers(self) -> None:
        # Asking by date is not enough: a build copies files with their old dates.
        self.send_header("Cache-Control", "no-store")
        super().end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        """Log no requests."""


class Server(ThreadingHTTPServer):
    # On Windows this option lets two servers share a port without a word.
    allow_reuse_address = os.name != "nt"
    request_queue_size = 64  # a page asks for its files all at once


def server(folder: Path, port: int) -> ThreadingHTTPServer:
    """A server of the folder, bound but not yet serving. Port 0 takes any free one."""
    return Server((LOOPBACK, port), partial(Handler, directory=str(folder)))


def claim(folder: Path, port: int) -> ThreadingHTTPServer:
    """A server on this very port, or an exit that says what to do."""
    try:
        return server(folder, port)
    except OSError as error:
        sys.exit(_refusal(error, port))


def address_of(listening: ThreadingHTTPServer) -> str:
    return f"http://{LOOPBACK}:{listening.server_port}/"


def serve(listening: ThreadingHTTPServer, open_browser: bool) -> None:
    """Answer requests until Ctrl-C."""
    with suppress(KeyboardInterrupt):
        if open_browser:
            # Some browsers do not return until they are closed.
            address = address_of(listening)
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        listening.serve_forever()


def _refusal(error: OSError, port: int) -> str:
    cure = (
        "choose another port with --port, and keep to it: "
        "your browser stores your answers separately for each port."
    )
    if error.errno != errno.EADDRINUSE:
        return f"Port {port} cannot be used ({error.strerror}), so {cure}"
    return (
        f"Port {port} is taken. If you are serving the book already, it is at "
        f"http://{LOOPBACK}:{port}/. If not, stop the program that has the port, or {cure}"
    )
