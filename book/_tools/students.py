"""Write the book's notebooks without their solutions. `python run.py students` runs this."""

import hashlib
import re
import sys
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

# Guards hold answers, need the solutions, and fail when a student changes a setting.
REMOVED = {"solution", "guard"}
LINK = re.compile(r"\[([^\[\]]+)\]\(([\w./-]+\.(?:md|ipynb))(?:#[^)]*)?\)")
# A page that only Sphinx can show.
DIRECTIVE = re.compile(r"^(`{3,}|:{3,})\{", re.MULTILINE)
CHECK = re.compile(r"`(check\(.*?\))`")
# What each file held when it was written, to tell a student's work from an old copy.
RECORD = ".written"


def without_solutions(cells: list[NotebookNode]) -> list[NotebookNode]:
    """The cells, with room for an answer where each solution was."""
    kept: list[NotebookNode] = []
    question: list[NotebookNode] = []
    for cell in cells:
        tags = set(cell.metadata.get("tags", []))
        if "solution" in tags and question:
            kept.append(_room_for_answer(question))
            question = []
        if not tags & REMOVED:
            kept.append(cell)
            question += [cell] if "exercise" in tags else []
    return kept


def _room_for_answer(question: list[NotebookNode]) -> NotebookNode:
    text = "\n".join(cell.source for cell in question)
    if check := CHECK.search(text):
        # Commented out, so that "Run All" gets past an exercise that is not done yet.
        cell = new_code_cell(f"# When you are ready, remove the # below.\n# {check[1]}")
    elif "(on paper)" in text:
        cell = new_markdown_cell("*Your answer.*")
    else:
        cell = new_code_cell("# Your answer.")
    cell.id = f"{question[0].id}-answer"
    return cell


def student_pages(book: Path) -> dict[str, str]:
    """The name and contents of each file. A link to a page left out becomes plain text."""
    paths = sorted([*book.glob("*.ipynb"), *book.glob("*.md")])
    texts = {path.name: path.read_text(encoding="utf-8") for path in paths}
    texts = {name: text for name, text in texts.items() if not DIRECTIVE.search(text)}

    def relink(markdown: str) -> str:
        return LINK.sub(lambda link: link[0] if link[2] in texts else link[1], markdown)

    pages = {}
    for name, text in texts.items():
        if name.endswith(".md"):
            pages[name] = relink(text)
            continue
        notebook = nbformat.reads(text, as_version=4)
        notebook.cells = without_solutions(notebook.cells)
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                cell.source = relink(cell.source)
            else:
                cell.update(outputs=[], execution_count=None)
        pages[name] = nbformat.writes(notebook) + "\n"
    return pages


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
