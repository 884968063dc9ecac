"""Find and read what a course site's export holds."""

import json
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from course.homework.assignment import HomeworkError
from course.homework.stamp import Stamp, find_stamp

LITTER = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"}
MOST_BYTES = 100 * 2**20
# What a browser adds to a second copy, or what follows the student's number in Canvas.
COPY_MARKS = re.compile(r" ?\(\d+\)$|(_\d{4,})_\d{4,}_.*")


@dataclass
class Submission:
    student: str
    file: str  # its path within the folder
    sources: list[str] = field(default_factory=list)  # of its code cells
    stamp: Stamp | None = None
    refusal: str = ""  # why it cannot be marked
    notes: list[str] = field(default_factory=list)


def find_submissions(folder: Path) -> list[Submission]:
    """One for each notebook, and one for each student or loose file with no notebook."""
    if not folder.is_dir():
        cures = {".zip": "Unzip it first.", ".ipynb": "Put it in one, and name that."}
        cure = cures.get(folder.suffix.lower(), "Check the path.")
        raise HomeworkError(f"{folder} is not a folder. {cure}")
    top = folder
    # Unzipping often wraps the class in one more folder.
    while len(inside := entries(top)) == 1 and len(notebooks_in(inside[0])) > 1:
        top = inside[0]
    found = []
    for entry in entries(top):
        student = tidy(entry.name if entry.is_dir() else entry.stem)
        notebooks = notebooks_in(entry)
        found += [read(student, path, folder) for path in notebooks]
        if not notebooks:
            held = (
                ", ".join(tidy(path.name) for path in files_in(entry)[:5])
                or "an empty folder"
            )
            refusal = f"no .ipynb file, only {held}"
            found.append(Submission(student, relative(entry, folder), refusal=refusal))
    if not found:
        raise HomeworkError(f"{folder} is empty.")
    counts = Counter(map(owner, found))
    for submission in found:
        if (files_of_theirs := counts[owner(submission)]) > 1:
            submission.notes.append(
                f"One of {files_of_theirs} files under this name: choose."
            )
    return found


def owner(submission: Submission) -> str:
    return COPY_MARKS.sub(r"\1", submission.student)


def entries(folder: Path) -> list[Path]:
    kept = (
        p for p in folder.iterdir() if not p.name.startswith(".") and p.name not in LITTER
    )
    return sorted(kept, key=lambda path: (path.name.casefold(), path.name))


def files_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    inside = (
        entry for entry in entries(path) if not (entry.is_symlink() and entry.is_dir())
    )
    return [file for entry in inside for file in files_in(entry)]


def notebooks_in(path: Path) -> list[Path]:
    """Also those that a browser has renamed, as to work.ipynb.txt."""
    return [file for file in files_in(path) if ".ipynb" in file.name.lower()]


def tidy(name: str) -> str:
    """A file's name as text: macOS splits accents off, and old archives spoil them."""
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode())


def relative(path: Path, folder: Path) -> str:
    return tidy(path.relative_to(folder).as_posix())


def read(student: str, path: Path, folder: Path) -> Submission:
    submission = Submission(student, relative(path, folder))
    try:
        if path.stat().st_size > MOST_BYTES:
            submission.refusal = (
                f"the file is over {MOST_BYTES >> 20} MB; clear its outputs"
            )
            return submission
        # Not nbformat.read, which objects to much that does not matter here.
        cells = json.loads(path.read_bytes())["cells"]
        texts = [(cell["cell_type"], "".join(cell.get("source", ""))) for cell in cells]
    except OSError as error:
        submission.refusal = f"the file cannot be read ({error.strerror})"
    except (ValueError, KeyError, TypeError, RecursionError):
        submission.refusal = "the file is damaged, or is not a notebook"
    else:
        submission.sources = [
            t.replace("\r\n", "\n") for kind, t in texts if kind == "code"
        ]
        submission.stamp = find_stamp("\n".join(text for _, text in texts))
    return submission
