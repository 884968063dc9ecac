"""Fetching the page's Python, and building without it."""

import shutil
from types import SimpleNamespace

import exercise_boxes
import nbformat
import pytest
import python_runtime
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from sphinx.errors import SphinxError

CELLS = [
    new_markdown_cell("# A <b> page"),
    new_markdown_cell(
        '**Exercise 5.2 (build it).** `check("5.2", f)`', metadata={"tags": ["exercise"]}
    ),
    new_code_cell('f = "</div>"', metadata={"tags": ["exercise", "runnable"]}),
]


@pytest.fixture
def app(tmp_path, monkeypatch):
    monkeypatch.delenv(exercise_boxes.REQUIRED, raising=False)
    (tmp_path / "book").mkdir()
    nbformat.write(new_notebook(cells=CELLS), tmp_path / "book/page.ipynb")
    return SimpleNamespace(srcdir=tmp_path, outdir=tmp_path / "html")


def why_missing(app):
    exercise_boxes.install_runtime(app)
    assert not (app.outdir / "_static/python/vendor").exists()
    assert list(app.srcdir.glob(".runtime_cache/*")) == []
    return (app.outdir / "_static/python/MISSING.txt").read_text()


def test_without_npm_the_build_goes_on_unless_run_is_required(app, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "npm was not found. Install Node.js" in why_missing(app)
    monkeypatch.setenv(exercise_boxes.REQUIRED, "1")
    with pytest.raises(SphinxError, match="npm was not found"):
        exercise_boxes.install_runtime(app)


@pytest.mark.skipif(shutil.which("npm") is None, reason="npm was not found")
def test_without_a_network_the_build_says_so(app, monkeypatch, tmp_path):
    monkeypatch.setenv("npm_config_offline", "true")
    monkeypatch.setenv("npm_config_cache", str(tmp_path / "empty"))
    assert "The first build needs a network" in why_missing(app)


def test_a_numpy_that_is_not_the_pinned_one_is_refused(app, monkeypatch, tmp_path):
    version = (python_runtime.PINS / "numpy.txt").read_text().split("==")[1].split()[0]
    name = f"numpy-{version}-py3-none-{python_runtime.PLATFORM[-1]}.whl"
    (tmp_path / name).write_bytes(b"something else")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    monkeypatch.setattr(shutil, "which", lambda name: "an npm that is never reached")
    assert "DO NOT MATCH THE HASHES" in why_missing(app)


def test_a_page_without_python_points_to_its_notebook():
    with_python, without = (
        exercise_boxes.with_boxes(CELLS, can)[-1] for can in (True, False)
    )
    assert "run-box" in with_python.source
    assert with_python.source.count("</div>") == 1
    assert "run-box" not in without.source
    assert "download the chapter's notebook" in without.source


def test_the_list_of_exercises_links_to_each(app):
    listed = exercise_boxes.progress_list(app.srcdir / "book")
    assert "A &lt;b&gt; page" in listed
    assert 'href="page.html#exercise-5-2"' in listed
