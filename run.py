"""Build, serve or print the book, open its notebooks, teach a course from it, or test it all.

Each command installs what it needs into .venv/, the first time.
"""

# Keeps this file readable by an old Python, which must get as far as the version check.
from __future__ import annotations

import argparse
import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
SCRIPTS = VENV / ("Scripts" if os.name == "nt" else "bin")
OLDEST_PYTHON = (3, 11)
NOTEBOOKS = "notebooks"  # the reader's own copies
WITHOUT_MENUS = "course/homework/without_menus"
LOCK = "constraints.txt"
# Each extra of pyproject.toml that a command may need, and the others that it includes.
INCLUDES = {
    "lab": [],
    "book": [],
    "homework": [],
    "pdf": ["book"],
    "test": ["lab", "book", "homework", "pdf"],
}
EVERYTHING = "test"
EXTRA_OF = {"students": "lab", "slides": "book", "mark": "homework", "contest": "lab"}
# These take their own arguments, so each has its module and its line of help here.
FOR_A_CLASS = {
    "homework": ("course.homework.hand_out", "write a Part's homework from your seed"),
    "mark": ("course.homework.mark", "mark a folder of homework"),
    "contest": ("course.contest", "race a folder of strategies, and write a leaderboard"),
}
PORT = 8347  # fixed, because a browser keeps the reader's answers by address
SITE = "_build/html"
UNFINISHED = "_build/unfinished"  # there while a build runs, and after one that failed
STARTED = "_build/started"  # its date is the build's
NO_RUN_BUTTONS = f"{SITE}/_static/python/MISSING.txt"  # why, if the book has none
LONGEST_INSIDE = 162  # characters in the longest path that the install makes
BROWSERS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    *(
        os.path.join(os.environ[folder], "Google", "Chrome", "Application", "chrome.exe")
        for folder in ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")
        if folder in os.environ
    ),
)


class Outcome(NamedTuple):
    """How one stage of the tests ended."""

    passed: bool
    skipped: int = 0


def call(program: str, *arguments: str, folder: Path | None = None) -> bool:
    """Run one of the environment's programs, and say whether it succeeded."""
    path = os.pathsep.join([str(SCRIPTS), os.environ.get("PATH", "")])
    environment = {**os.environ, "PATH": path}
    if folder:
        environment["PYTHONPATH"] = str(ROOT)
    command = [str(SCRIPTS / program), *arguments]
    with subprocess.Popen(command, cwd=folder or ROOT, env=environment) as process:
        try:
            return process.wait() == 0
        except KeyboardInterrupt:
            # The program has had the Ctrl-C too; JupyterLab asks before it stops.
            process.wait()
            raise


def prepare(newest: bool = False, extra: str = EVERYTHING) -> None:
    """Make sure that .venv holds this extra, by default at the locked versions."""
    stamp = VENV / "installed.sha256"
    files = [(ROOT / n).read_bytes() for n in ("requirements.txt", "pyproject.toml", LOCK)]
    wanted = hashlib.sha256(b"\0".join([os.fsencode(ROOT), *files])).hexdigest()
    held = [] if newest else installed_extras(stamp, wanted)
    if extra in held:
        return
    check_path_length()
    if not has_pip():
        held = []
        if not create_environment():
            sys.exit("Could not create .venv. On Debian or Ubuntu, install python3-venv.")
    if not held:
        # Written last, so that an interrupted install is taken up again.
        stamp.unlink(missing_ok=True)
    print("Installing into .venv. The first time, this takes a few minutes.", flush=True)
    target = ["-r", "requirements.txt"] if extra == EVERYTHING else ["-e", f".[{extra}]"]
    versions = ["--upgrade", "--upgrade-strategy=eager"] if newest else ["-c", LOCK]
    if not call("python", "-m", "pip", "install", "--quiet", *target, *versions):
        sys.exit("The install failed; see above. Run the same command to try again.")
    extras = sorted({*held, extra, *INCLUDES[extra]})
    stamp.write_text("newest" if newest else " ".join([wanted, *extras]))


def installed_extras(stamp: Path, wanted: str) -> list[str]:
    """The extras that were installed from the project's files as they are now."""
    words = stamp.read_text().split() if stamp.exists() else []
    # A downloaded chapter, if it is run here, installs a copy in place of the checkout.
    copies = [*VENV.glob("lib/*/site-packages/alteach"), *VENV.glob("Lib/*/alteach")]
    return words[1:] if words[:1] == [wanted] and not copies else []


def check_path_length() -> None:
    """Windows allows 260 characters in a path, unless long paths are turned on."""
    probe = ROOT / ("x" * LONGEST_INSIDE)
    try:
        probe.touch()
    except OSError as error:
        sys.exit(
            f"Cannot make a file with a long name in {ROOT} ({error.strerror}), as the install "
            "must. Move the project to a short path that you can write to, such as "
            "C:\\alteach, or turn on long paths in Windows."
        )
    probe.unlink()


def has_pip() -> bool:
    """False if .venv is missing, half made, or was made in another folder."""
    try:
        answer = subprocess.run([str(SCRIPTS / "pip"), "--version"], capture_output=True)
    except OSError:
        return False
    return os.fsencode(VENV) in answer.stdout


def create_environment() -> bool:
    return subprocess.call([sys.executable, "-m", "venv", "--clear", str(VENV)]) == 0


def build_book() -> bool:
    (ROOT / SITE / "index.html").unlink(missing_ok=True)
    # Sphinx leaves the pages of renamed chapters behind.
    if (ROOT / "_build").exists():
        shutil.rmtree(ROOT / "_build")
    (ROOT / "_build").mkdir()
    (ROOT / UNFINISHED).touch()
    (ROOT / STARTED).touch()
    built = call("jupyter-book", "build", ".", "--all", "--warningiserror", "--keep-going")
    if built:
        (ROOT / UNFINISHED).unlink()
    return built


def is_built() -> bool:
    return (ROOT / SITE / "index.html").exists() and not (ROOT / UNFINISHED).exists()


def is_up_to_date() -> bool:
    """Whether the book was built after the last change to a chapter or the package."""
    files = [*ROOT.glob("*.yml"), *ROOT.glob("book/**/*.*"), *ROOT.glob("alteach/**/*.*")]
    changes = [f.stat().st_mtime for f in files if f.is_file() and f.suffix != ".pyc"]
    started = (ROOT / STARTED).stat().st_mtime if (ROOT / STARTED).exists() else 0
    return is_built() and max(changes, default=0) <= started


def build_slides() -> bool:
    if not is_up_to_date():
        print(
            "The slides take their figures from the book, so it is built first.", flush=True
        )
        if not build_book():
            return False
    return call("python", "-m", "course.slides.build", SITE)


def run_for_a_class(command: str, arguments: list[str]) -> bool:
    # -P, or a student's numpy.py in the user's folder would be imported.
    return call(
        "python", "-P", "-m", FOR_A_CLASS[command][0], *arguments, folder=Path.cwd()
    )


def report_missing_run_buttons() -> None:
    if (ROOT / NO_RUN_BUTTONS).exists():
        reason = (ROOT / NO_RUN_BUTTONS).read_text(encoding="utf-8")
        # It quotes npm or pip, whose symbols a Windows log may not have.
        encoding = sys.stdout.encoding or "utf-8"
        print("", reason.strip().encode(encoding, "replace").decode(encoding), sep="\n")
        sys.stdout.flush()


def serve_book(port: int, open_browser: bool) -> bool:
    from book._tools import serve  # not at the top, which an old Python must get past

    # The port first, so that nobody waits for a build only to hear that it is taken.
    with serve.claim(ROOT / SITE, port) as server:
        if not is_built():
            print(
                "There is no finished build of the book, so it is built first.", flush=True
            )
            prepare(extra="book")
            if not build_book():
                return False
        print(f"The book is at {serve.address_of(server)} (Ctrl-C stops it).", flush=True)
        report_missing_run_buttons()
        serve.serve(server, open_browser)
    return True


def write_students(folder: Path) -> bool:
    return call("python", "book/_tools/students.py", str(folder.resolve()))


def open_lab(solutions: bool) -> bool:
    # nbgrader, once it is installed for the homework, would add menus that lead nowhere.
    folders = [str(ROOT / WITHOUT_MENUS), os.environ.get("JUPYTER_CONFIG_PATH")]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, folders))
    if solutions:
        return call("jupyter-lab", "book/welcome.ipynb")
    # Copies, because "Run All" in JupyterLab unfolds every solution.
    written = write_students(ROOT / NOTEBOOKS)
    return written and call("jupyter-lab", f"{NOTEBOOKS}/welcome.ipynb")


def find_chromium(given: str | None) -> str:
    for name in [given] if given else BROWSERS:
        if path := shutil.which(name):
            return os.path.abspath(path)
    sys.exit(
        f"The PDF needs Chromium or Chrome, and {given or 'chromium'} was not found. "
        "Install one, or give its program with --chromium PATH."
    )


def build_pdf(chromium: str) -> bool:
    files = "_build/html/book/welcome.html", "_build/active-learning.pdf"
    return build_book() and call("python", "book/_tools/pdf.py", *files, chromium)


def check(program: str, *arguments: str) -> Outcome:
    return Outcome(call(program, *arguments))


def pytest(*arguments: str) -> Outcome:
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder) / "report.xml"
        if not call("pytest", "-q", "-n", "auto", f"--junitxml={report}", *arguments):
            return Outcome(False)
        skips = ElementTree.parse(report).iter("skipped")
        return Outcome(True, sum(skip.get("type") != "pytest.xfail" for skip in skips))


def run_notebooks() -> Outcome:
    # The copies that students run. The build runs the solutions and the guards too.
    with tempfile.TemporaryDirectory() as folder:
        if not write_students(Path(folder)):
            return Outcome(False)
        # loadfile keeps a notebook's cells on one worker, in order.
        return pytest("--dist=loadfile", "--nbval-lax", "--nbval-current-env", folder)


CHECKS: dict[str, Callable[[], Outcome]] = {
    "ruff check": partial(check, "ruff", "check"),
    "ruff format": partial(check, "ruff", "format", "--check"),
    "mypy": partial(check, "mypy"),
    "import rules": partial(check, "lint-imports"),
}
QUICK_STAGES: dict[str, Callable[[], Outcome]] = {
    **CHECKS,
    "pytest": partial(pytest, "--dist=worksteal", "-m", "not browser and not slow"),
}
STAGES: dict[str, Callable[[], Outcome]] = {
    **CHECKS,
    "pytest": partial(pytest, "--dist=worksteal", "-m", "not browser"),
    "notebooks": run_notebooks,
    "book": lambda: Outcome(build_book()),
    "slides": partial(check, "python", "-m", "course.slides.build", SITE),
    # loadgroup keeps a page's tests on one worker, which opens the page once.
    "browser": partial(pytest, "--dist=loadgroup", "-m", "browser", "tests/book"),
}


def run_stages(stages: dict[str, Callable[[], Outcome]], allow_skips: bool) -> bool:
    """Run every stage, whatever became of those before it, and print a summary."""
    lines, all_passed = [], True
    for name, stage in stages.items():
        print(f"\n== {name}", flush=True)
        started = time.monotonic()
        outcome = stage()
        passed = outcome.passed and (allow_skips or not outcome.skipped)
        all_passed &= passed
        seconds = time.monotonic() - started
        line = f"{name:<14}{'ok' if passed else 'FAILED':<8}{seconds:4.0f} s"
        lines.append(line + (f"  ({outcome.skipped} skipped)" if outcome.skipped else ""))
    print("\n== Summary", *lines, sep="\n")
    return all_passed


def port_number(text: str) -> int:
    if not (text.isdecimal() and int(text) < 2**16):
        raise argparse.ArgumentTypeError(f"give a whole number up to 65535, not {text}")
    return int(text)


def parse(argv: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.set_defaults(no_skips=False, newest=False, quick=False)
    commands = parser.add_subparsers(dest="command", required=True)
    book = commands.add_parser("book", help=f"build the book into {SITE}")
    book.add_argument(
        "--no-skips", action="store_true", help="fail if it would have no Run buttons"
    )
    serve = commands.add_parser("serve", help="open the book, with working Run buttons")
    serve.add_argument("--port", type=port_number, default=PORT, help=f"by default {PORT}")
    serve.add_argument("--no-browser", action="store_true", help="only print the address")
    test = commands.add_parser("test", help="run every check and test")
    test.add_argument(
        "--no-skips",
        action="store_true",
        help="fail if a test is skipped, or the book would have no Run buttons",
    )
    test.add_argument(
        "--quick", action="store_true", help="leave out the book and the slow tests"
    )
    test.add_argument(
        "--newest",
        action="store_true",
        help="use the newest libraries, not the locked ones",
    )
    lab = commands.add_parser("lab", help="open your copies of the chapters in JupyterLab")
    lab.add_argument(
        "--solutions", action="store_true", help="open the originals, in book/"
    )
    students = commands.add_parser("students", help="write the chapters without solutions")
    students.add_argument("folder", nargs="?", type=Path, default=ROOT / "students")
    pdf = commands.add_parser("pdf", help="build the book and _build/active-learning.pdf")
    pdf.add_argument("--chromium", metavar="PATH", help="Chromium or Chrome, to print with")
    commands.add_parser("slides", help=f"build the lectures' slides into {SITE}/slides")
    for name, (_, purpose) in FOR_A_CLASS.items():
        commands.add_parser(name, help=purpose, add_help=False)
    options, others = parser.parse_known_args(argv)
    if options.command not in FOR_A_CLASS:
        return parser.parse_args(argv)
    options.arguments = others
    return options


def main(argv: list[str] | None = None) -> int:
    if sys.version_info < OLDEST_PYTHON:
        found = ".".join(map(str, sys.version_info[:2]))
        sys.exit(f"alteach needs Python 3.11 or newer, and this is Python {found}.")
    options = parse(argv)
    # The matrices are small, so more threads only slow the notebooks and the tests.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    if options.no_skips:
        os.environ["ALTEACH_REQUIRE_RUN"] = "1"
    if options.command == "serve":
        return 0 if serve_book(options.port, open_browser=not options.no_browser) else 1

    # Before the minutes of installing and building.
    chromium = find_chromium(options.chromium) if options.command == "pdf" else ""
    prepare(options.newest, EXTRA_OF.get(options.command, options.command))
    if options.command == "book":
        succeeded = build_book()
    elif options.command == "test":
        stages = QUICK_STAGES if options.quick else STAGES
        succeeded = run_stages(stages, allow_skips=not options.no_skips)
    elif options.command == "students":
        succeeded = write_students(options.folder)
    elif options.command == "slides":
        succeeded = build_slides()
    elif options.command in FOR_A_CLASS:
        succeeded = run_for_a_class(options.command, options.arguments)
    elif options.command == "pdf":
        succeeded = build_pdf(chromium)
    else:
        succeeded = open_lab(options.solutions)
    if options.command in ("book", "pdf", "test") and not options.quick:
        report_missing_run_buttons()  # last, or the build's log would bury it
    return 0 if succeeded else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
