"""Fetches what runs Python in the page: Pyodide, NumPy and CodeMirror, all pinned by hash."""

import hashlib
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import alteach

PINS = Path(__file__).with_name("runner") / "vendor"
PACKAGE = Path(alteach.__file__).parent
PYODIDE = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "pyodide-lock.json",
    "python_stdlib.zip",
)
PLATFORM = ("--python-version", "3.14", "--platform", "pyemscripten_2026_0_wasm32")
LARGEST_DATA = 150_000  # bytes of a data set that every student downloads
PATIENCE = 300  # seconds for each download


class Unavailable(Exception):
    """The runtime could not be fetched. The message gives the cause and the cure."""


def runtime(cache: Path) -> Path:
    """The folder of the runtime's files. They are fetched only if the pins have changed."""
    pins = [Path(__file__), *sorted(path for path in PINS.iterdir() if path.is_file())]
    folder = cache / hashlib.sha256(b"\0".join(map(Path.read_bytes, pins))).hexdigest()[:16]
    if not folder.exists():
        cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            # Renamed last, so that an interrupted fetch is never taken for a whole one.
            _fetch(Path(scratch)).rename(folder)
        for older in set(cache.iterdir()) - {folder}:
            shutil.rmtree(older)
    return folder


def _fetch(scratch: Path) -> Path:
    npm = shutil.which("npm")
    if npm is None:
        raise Unavailable("npm was not found. Install Node.js, which includes it.")
    shutil.copytree(PINS, scratch, dirs_exist_ok=True)
    modules, fetched = scratch / "node_modules", scratch / "fetched"
    # Each client refuses a file whose hash is not the pinned one.
    download = ["download", "--quiet", "--retries=1", "--no-deps", "--only-binary=:all:"]
    wheel = [*PLATFORM, "--require-hashes", "-r", "numpy.txt"]
    pip = [sys.executable, "-m", "pip", *download, *wheel]
    _call("pip could not fetch and verify NumPy for the browser", pip, scratch)
    install = ["ci", "--ignore-scripts", "--no-audit", "--no-fund", "--fetch-retries=0"]
    _call("npm could not fetch and verify Pyodide and CodeMirror", [npm, *install], scratch)
    bundle = ["codemirror.js", "--bundle", "--minify", "--format=esm", "--outdir=fetched"]
    esbuild = [npm, "exec", "--offline", "--", "esbuild", *bundle]
    _call("esbuild could not bundle CodeMirror", esbuild, scratch)
    next(scratch.glob("numpy-*.whl")).rename(fetched / "numpy.zip")
    for name in PYODIDE:
        shutil.copy(modules / "pyodide" / name, fetched)
    (fetched / "NOTICES.txt").write_text(_notices(modules), encoding="utf-8")
    return fetched


def _call(failure: str, command: list[str], folder: Path) -> None:
    try:
        subprocess.run(
            command, cwd=folder, capture_output=True, timeout=PATIENCE, check=True
        )
    except (subprocess.CalledProcessError, subprocess.TimeoutExpired) as error:
        said = (error.stderr or b"").decode(errors="replace").strip()[:600]
        raise Unavailable(
            f"{failure}. The first build needs a network, and Node.js 18 or newer. "
            f"It said:\n{said or f'nothing for {PATIENCE} seconds'}"
        ) from error


def _notices(modules: Path) -> str:
    """The licences that must travel with these files."""
    notices = [
        "Pyodide is under the Mozilla Public License 2.0, and includes Python, under the "
        "PSF licence. Its source is at https://github.com/pyodide/pyodide.\n",
        "NumPy's licences are inside numpy.zip.\n",
    ]
    for path in sorted([*modules.glob("*/LICENSE"), *modules.glob("@*/*/LICENSE")]):
        name = path.parent.relative_to(modules).as_posix()
        notices.append(f"The npm package {name}\n\n{path.read_text(encoding='utf-8')}")
    return "\n\n".join(notices)


def write_package(path: Path) -> None:
    """Zip the package's own modules, with its small data sets."""
    data = [file for file in PACKAGE.rglob("*.npz") if file.stat().st_size < LARGEST_DATA]
    with ZipFile(path, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        for file in sorted([*PACKAGE.rglob("*.py"), *data]):
            archive.write(file, file.relative_to(PACKAGE.parent))
