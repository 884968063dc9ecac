"""Fetch reveal.js, pinned by its hash."""

import shutil
import subprocess
from pathlib import Path

from course.slides.script import SlideError

PINS = Path(__file__).with_name("vendor")
CACHE = Path(__file__).parents[2] / ".slides_cache"
FILES = ("dist/reveal.js", "dist/reveal.css", "dist/plugin/notes.js", "LICENSE")


def copy_reveal(folder: Path) -> None:
    """Only the first call needs a network: after that, npm has the file in its cache."""
    npm = shutil.which("npm")
    if npm is None:
        raise SlideError("The slides need npm. Install Node.js, which includes it.")
    shutil.copytree(PINS, CACHE, dirs_exist_ok=True)
    options = ["--prefer-offline", "--ignore-scripts", "--no-audit", "--no-fund"]
    done = subprocess.run(
        [npm, "ci", *options, "--fetch-retries=0"], cwd=CACHE, capture_output=True
    )
    if done.returncode:
        raise SlideError(
            "npm could not fetch and verify reveal.js. The first build needs a network. "
            f"It said:\n{done.stderr.decode(errors='replace').strip()[:600]}"
        )
    folder.mkdir()
    for name in FILES:
        shutil.copy(CACHE / "node_modules/reveal.js" / name, folder)
