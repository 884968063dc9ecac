"""Which of a folder's files are entries, and what each is called."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

from alteach.exercises.capstone.results import RIVALS

SUFFIXES = (".py", ".ipynb")
LITTER = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"}
_MOODLE_SUFFIX = re.compile(r"(?<=.)_\d+_assignsubmission_file_?$")


@dataclass(frozen=True)
class Entry:
    """A file to race.

    Attributes:
        name: Its name on the board.
        path: Where it is.
        file: That path from the contest's folder, fit to show.
        has_folder: Whether it lies in a student's own folder, and may import from there.
        notes: What was unclear about it.
    """

    name: str
    path: Path
    file: str
    has_folder: bool = False
    notes: tuple[str, ...] = ()


def find_entries(
    folder: Path, ignored: Collection[Path] = ()
) -> tuple[list[Entry], dict[str, str]]:
    """The entries, and the reason for leaving out each other file."""
    entries: list[Entry] = []
    left_out: dict[str, str] = {}
    for top in sorted(folder.iterdir()):
        if _is_litter(top.name) or top in ignored:
            continue
        files = _files_in(top) if top.is_dir() else [top]
        code = [path for path in files if path.suffix.lower() in SUFFIXES]
        chosen = code if len(code) == 1 else list(filter(_mentions_score, code))
        if not files:
            left_out[_shown(top, folder)] = "The folder is empty."
        for path in files:
            file = _shown(path, folder)
            if path not in chosen:
                left_out[file] = _why_not(path)
            elif path == top:
                entries.append(Entry(file.removesuffix(path.suffix), path, file))
            elif len(chosen) == 1:
                name = _MOODLE_SUFFIX.sub("", _shown(top, folder))
                entries.append(Entry(name, path, file, True))
            else:
                note = f"Its folder holds {len(chosen)} entries, and each has a row."
                entries.append(Entry(file, path, file, True, (note,)))
    return _told_apart(entries), left_out


def read_text(path: Path) -> str:
    """A file's text. Another encoding than these can spoil only comments and strings."""
    data = path.read_bytes()
    encoding = "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    return re.sub(r"\r\n?", "\n", data.decode(encoding, "replace"))


def printable(text: str) -> str:
    """Text on one line, with nothing that a terminal would obey or a file refuse."""
    words = " ".join(unicodedata.normalize("NFC", text).split())
    return "".join(letter if letter.isprintable() else "�" for letter in words)


def _shown(path: Path, folder: Path) -> str:
    return printable(path.relative_to(folder).as_posix())


def _is_litter(name: str) -> bool:
    return name.startswith(".") or name in LITTER


def _files_in(folder: Path) -> list[Path]:
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file() and not any(map(_is_litter, path.relative_to(folder).parts))
    ]


def _mentions_score(path: Path) -> bool:
    try:
        return bool(re.search(r"def +score *\((?!self\b)", read_text(path)))
    except OSError:
        return True  # so that it gets a row, which says why it cannot be read


def _why_not(path: Path) -> str:
    if path.suffix.lower() in SUFFIXES:
        return "It has no `def score`, so it is run only if an entry imports it."
    if path.suffix.lower() == ".zip":
        return "It is an archive. Unpack it, if it holds an entry."
    return "It is not a .py or .ipynb file."


def _told_apart(entries: list[Entry]) -> list[Entry]:
    """Entries that share a name, with each other or with a rival, go by their files' names."""
    uses = Counter(name.casefold() for name in [*RIVALS, *(e.name for e in entries)])
    return [
        replace(each, name=each.file) if uses[each.name.casefold()] > 1 else each
        for each in entries
    ]
