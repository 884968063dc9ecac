"""Write the book's notebooks without their solutions. `python run.py students` runs this."""

import hashlib
import re
import sys
from pathlib import Path

import nbformat

# The book's Download button shares this code, so it lives with the extensions.
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "_ext"))
from student_copy import LINK, student_copy

# A page that only Sphinx can show.
DIRECTIVE = re.compile(r"^(`{3,}|:{3,})\{", re.MULTILINE)
# What each file held when it was written, to tell a student's work from an old copy.
RECORD = ".written"


def student_pages(book: Path) -> dict[str, str]:
    """The name and contents of each file. A link to a page left out becomes plain text."""
    paths = sorted([*book.glob("*.ipynb"), *book.glob("*.md")])
    texts = {path.name: path.read_text(encoding="utf-8") for path in paths}
    texts = {name: text for name, text in texts.items() if not DIRECTIVE.search(text)}

    def relink(link: re.Match[str]) -> str:
        return link[0] if link["page"] in texts else link["text"]

    return {
        name: LINK.sub(relink, text)
        if name.endswith(".md")
        else nbformat.writes(student_copy(text, relink)) + "\n"
        for name, text in texts.items()
    }


def write(book: Path, folder: Path) -> dict[str, bool]:
    """Write the pages, but over no file that has been changed.

    Returns those files' names, each with whether the book's page has changed as well.
    """
    folder.mkdir(parents=True, exist_ok=True)
    record = folder / RECORD
    written = set(record.read_text().split()) if record.exists() else set()
    changed = {}
    for name, text in student_pages(book).items():
        path, content = folder / name, text.encode()
        if path.exists() and _digest(path.read_bytes()) not in {*written, _digest(content)}:
            changed[name] = _digest(content) not in written
        else:
            path.write_bytes(content)
            written.add(_digest(content))
    record.write_text("\n".join(sorted(written)))
    return changed


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


if __name__ == "__main__":
    target = Path(sys.argv[1])
    try:
        left_alone = write(Path(__file__).parents[1], target)
    except OSError as error:
        sys.exit(f"Could not write the notebooks: {error}. Choose another folder.")
    print(f"The notebooks, without solutions, are in {target}.")
    if left_alone:
        print(f"Kept as you changed them (move one to renew it): {', '.join(left_alone)}")
    if outdated := [name for name, is_old in left_alone.items() if is_old]:
        print(
            f"From an older edition of the book, and so may not run: {', '.join(outdated)}. "
            "Rename each to keep your work, and run this again for a new copy."
        )
