"""The notebooks that `python run.py students` writes."""

import re
import runpy
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

BOOK = Path(__file__).parents[2] / "book"
SCRIPT = BOOK / "_tools/students.py"
write = runpy.run_path(str(SCRIPT))["write"]


@pytest.fixture(scope="session")
def handout(tmp_path_factory):
    folder = tmp_path_factory.mktemp("handout")
    subprocess.run([sys.executable, SCRIPT, folder], check=True)
    return folder


def cells_of(path):
    return nbformat.read(path, as_version=4).cells


def test_solutions_and_guards_go_and_everything_else_stays(handout, notebook_path):
    given = {cell.id: cell.source for cell in cells_of(handout / notebook_path.name)}
    exercises = 0
    for cell in cells_of(notebook_path):
        if {"solution", "guard"} & set(cell.metadata.get("tags", [])):
            assert not any(cell.source in source for source in given.values()), cell.source
        else:
            assert cell.id in given, cell.source
            exercises += cell.source.startswith("**Exercise")
    # An untagged solution would get through, and so would an untagged part of one.
    assert not any("**Solution" in source for source in given.values())
    assert sum(name.endswith("-answer") for name in given) == exercises
    names = list(given)
    answers = [at for at, name in enumerate(names) if "-answer" in name]
    if answers and (rest := names[answers[-1] + 1 :]):
        assert given[rest[0]].startswith("## ")


def test_a_notebook_says_to_run_it_before_its_first_section(handout, notebook_path):
    text = "\n".join(cell.source for cell in cells_of(handout / notebook_path.name))
    assert "Run All Cells" in text.split("\n## ")[0]


def test_no_cell_needs_a_name_from_a_removed_one(handout):
    ruff = [sys.executable, "-m", "ruff", "check", "--isolated", "--select=F821", handout]
    result = subprocess.run([*ruff, "--no-cache"], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


def test_every_link_has_its_file(handout):
    pages = [*handout.glob("*.md"), *handout.glob("*.ipynb")]
    text = "".join(page.read_text(encoding="utf-8") for page in pages)
    targets = set(re.findall(r"\]\(([\w./-]+\.\w+)[#)]", text))
    assert "bibliography.md" in targets
    assert {target for target in targets if not (handout / target).exists()} == set()
    assert "{eval-rst}" not in text


def test_a_chapter_runs_by_itself_and_its_checks_say_not_yet(handout, tmp_path):
    notebook = nbformat.read(handout / "06-exp3.ipynb", as_version=4)
    checks = [cell for cell in notebook.cells if "\n# check(" in cell.source]
    for cell in checks:
        cell.source = cell.source.replace("\n# check(", "\ncheck(")
        cell.metadata.tags = ["raises-exception"]
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    assert checks
    assert all("Not yet" in cell.outputs[0].traceback[0] for cell in checks)


def handed_out(folder, question, starter):
    """The student's copy of a notebook that has one exercise."""
    cells = [
        new_markdown_cell(question, metadata={"tags": ["exercise"]}),
        new_code_cell(starter, metadata={"tags": ["exercise", "runnable"]}),
        new_code_cell("secret", metadata={"tags": ["solution"]}),
    ]
    nbformat.write(new_notebook(cells=cells), folder / "one.ipynb")
    write(folder, folder / "mine")
    return nbformat.read(folder / "mine/one.ipynb", as_version=4)


def test_each_call_in_the_text_is_offered_once_in_a_cell_of_its_own(tmp_path):
    calls = ['check("1.1", f)', 'watch("1.1", f)', "race(f, folds=(1, 2))", "reveal(f)"]
    question = " and ".join(f"`{call}`" for call in [*calls, calls[0], "print(f)"])
    notebook = handed_out(tmp_path, question, "f = None")
    offered = [cell.source.splitlines()[-1] for cell in notebook.cells[3:]]
    assert offered == [f"# {call}" for call in calls]
    assert len({cell.id for cell in notebook.cells}) == len(notebook.cells)


def test_the_picture_shows_after_a_not_yet(tmp_path):
    starter = (
        "from alteach.exercises import check, watch\n"
        "def f(X, first, count): return list(range(count))"
    )
    notebook = handed_out(tmp_path, '`check("5.2", f)`, `watch("5.2", f)`', starter)
    check, watch = notebook.cells[3:]
    for cell in (check, watch):
        cell.source = cell.source.replace("\n# ", "\n")
    NotebookClient(notebook, allow_errors=True).execute()
    assert "Not yet" in check.outputs[0].traceback[0]
    assert "<img" in watch.outputs[0].data["text/html"]


def test_an_old_copy_is_renewed_but_a_students_work_is_kept(tmp_path):
    book, folder = tmp_path / "book", tmp_path / "mine"
    book.mkdir()

    def publish(code):
        for name in ("worked.ipynb", "untouched.ipynb"):
            cell = new_code_cell(code, outputs=[new_output("stream", text="an answer")])
            cell.metadata["of"] = name
            nbformat.write(new_notebook(cells=[cell]), book / name)
        return write(book, folder)

    assert publish("first") == {}
    (folder / "worked.ipynb").write_text("my work")
    assert write(book, folder) == {"worked.ipynb": False}
    assert publish("second") == write(book, folder) == {"worked.ipynb": True}
    assert (folder / "worked.ipynb").read_text() == "my work"
    cell, _advice = cells_of(folder / "untouched.ipynb")
    assert (cell.source, cell.outputs) == ("second", [])
