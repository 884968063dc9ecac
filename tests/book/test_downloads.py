"""Download gives the student's copy, which installs the site's wheel from wherever it is."""

import json
import os
import re
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import urlopen
from zipfile import ZipFile

import nbformat
import pytest
from downloads import build_wheel
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from packaging.requirements import Requirement
from serve import server
from sphinx.errors import ExtensionError
from students import student_pages

ROOT = Path(__file__).parents[2]

# IPython would expand {1+1} and $In, a shell $HOME and the backticks, and Markdown ends at ).
AWKWARD = "Zoë's 书 {1+1} $In $HOME `pwd` (a;b&c) [d] #e 100% @f $&"
AWKWARD += "" if os.name == "nt" else ' "g" \\h'
PUBLIC = "https://course.example/"  # answered by the test itself, from the built files

# One worker takes them all, and so builds the book once.
pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("downloads")]


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    """A built book of one chapter, with the real configuration."""
    folder = tmp_path_factory.mktemp("book")
    shutil.copy(ROOT / "_config.yml", folder)
    for name in ("_ext", "_static"):
        shutil.copytree(ROOT / "book" / name, folder / "book" / name)
    toc = "format: jb-book\nroot: book/page\nchapters: [file: book/papers]"
    (folder / "_toc.yml").write_text(toc)
    (folder / "book/papers.md").write_text(
        "# Papers\n\n## Gu's bound\n\n```{note}\nA.\n```"
    )
    cells = [
        new_markdown_cell("# Page\n\nÉtude of [a bound](papers.md#gus-bound)."),
        new_code_cell('shown = "</script>"'),
        new_code_cell("assert 'SECRET'", metadata={"tags": ["guard"]}),
        new_markdown_cell("**Exercise 1.1 (on paper).**", metadata={"tags": ["exercise"]}),
        new_markdown_cell("**Solution.**\n\nSECRET", metadata={"tags": ["solution"]}),
    ]
    kernel = {"name": "python3", "display_name": "Python 3"}
    notebook = new_notebook(cells=cells, metadata={"kernelspec": kernel})
    nbformat.write(notebook, folder / "book/page.ipynb")
    command = [Path(sys.executable).with_name("jupyter-book"), "build", folder, "-W"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return folder


@pytest.fixture(scope="module")
def site(book, tmp_path_factory):
    """The built book, moved to a folder with an awkward name."""
    return shutil.copytree(book / "_build/html", tmp_path_factory.mktemp("www") / AWKWARD)


@pytest.fixture
def page(browser):
    with browser.new_page() as opened:
        yield opened


@contextmanager
def served(site):
    with server(site.parent, 0) as bound:
        threading.Thread(target=bound.serve_forever, args=[0.01]).start()
        try:
            yield f"http://127.0.0.1:{bound.server_port}/{site.as_uri().split('/')[-1]}"
        finally:
            bound.shutdown()


@pytest.fixture(params=["disk", "served"])
def address(request, site):
    if request.param == "disk":
        yield site.as_uri()
    else:
        with served(site) as found:
            yield found


def click_download(page):
    page.get_by_label("Download this page").click()
    page.locator(".btn-download-source-button").click()


def downloaded(page, address):
    # With the marks left bare that a browser leaves bare when a reader types them.
    typed = re.sub("%(2[46-9]|3B|40|5[BD])", lambda mark: unquote(mark[0]), address)
    page.goto(f"{typed}/book/page.html?from=mail#page")
    with page.expect_download() as event:
        click_download(page)
    assert event.value.suggested_filename == "page.ipynb"
    notebook = nbformat.read(event.value.path(), as_version=4)
    nbformat.validate(notebook)
    return notebook


def given_to_pip(cell, folder):
    """Run the cell in a kernel whose pip only prints its arguments, and return those."""
    (folder / "pip.py").write_text("import json, sys; print(json.dumps(sys.argv[1:]))")
    notebook = new_notebook(cells=[cell])
    NotebookClient(notebook, resources={"metadata": {"path": folder}}).execute()
    lines = "".join(output.text for output in notebook.cells[0].outputs).splitlines()
    return [json.loads(line) for line in lines if line.startswith("[")]


@pytest.mark.browser
def test_the_download_is_the_students_copy_and_loads_on_the_click(book, page, address):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(f"{address}/book/page.html")
    assert not any(".ipynb" in url for url in asked)
    cells = downloaded(page, address).cells
    assert any(".ipynb" in url for url in asked)

    handout = nbformat.reads(student_pages(book / "book")["page.ipynb"], as_version=4)
    assert cells[2:] == handout.cells[1:]
    assert "SECRET" not in json.dumps(cells)
    link = re.fullmatch(r"# Page\n\nÉtude of \[a bound\]\(([^ ()]+)\)\.", cells[1].source)
    page.goto(link[1])
    assert page.locator(":target h2").inner_text().startswith("Gu")


@pytest.mark.browser
def test_the_first_cell_gives_pip_the_sites_wheel(site, page, address, tmp_path):
    cell = downloaded(page, address).cells[0]
    install, renew = given_to_pip(cell, tmp_path)
    wanted, (wheel,) = Requirement(install[-1]), site.glob("_static/*.whl")
    assert (install[0], wanted.name, wanted.extras) == ("install", "alteach", {"notebook"})
    assert renew[-1] == wanted.url
    with urlopen(wanted.url) as response:
        assert response.read() == wheel.read_bytes()
    assert "Colab cannot reach" in cell.source
    assert f'%pip install "./{wheel.name}[notebook]"' in cell.source


@pytest.mark.browser
def test_a_public_site_needs_no_advice_about_colab(site, page):
    def answer(route):
        path = urlsplit(route.request.url).path.removeprefix("/term/")
        route.fulfill(path=site / path) if (site / path).exists() else route.abort()

    page.route("**/*", answer)
    source = downloaded(page, f"{PUBLIC}term").cells[0].source
    assert f'"alteach[notebook] @ {PUBLIC}term/_static/alteach-' in source
    assert "Colab" not in source


@pytest.mark.browser
def test_a_download_that_fails_says_so(site, page):
    with served(site) as address:
        page.goto(f"{address}/book/page.html")
        page.route("**/*.ipynb.js", lambda route: route.abort())
        said = []
        page.on("dialog", lambda dialog: (said.append(dialog.message), dialog.dismiss()))
        with page.expect_event("dialog"):
            click_download(page)
    assert "Could not load page.ipynb" in said[0]


def test_the_old_address_has_the_students_copy(site):
    first, *cells = nbformat.read(site / "_sources/book/page.ipynb", as_version=4).cells
    assert [cell.source for cell in cells[2:]] == [
        'shown = "</script>"',
        "**Exercise 1.1 (on paper).**",
        "*Your answer.*",
    ]
    assert (site / re.search(r"_static/\S+\.whl", first.source)[0]).exists()
    assert not any(b"SECRET" in path.read_bytes() for path in site.glob("_sources/*/*"))


def test_the_wheel_takes_nothing_stale_and_leaves_nothing(tmp_path):
    project = tmp_path / "project"
    for name in ("alteach/__init__.py", "alteach/set.npz", "build/lib/alteach/old.py"):
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).touch()
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, project)
    before = set(project.rglob("*"))
    with ZipFile(build_wheel(project, tmp_path)) as wheel:
        packed = {name for name in wheel.namelist() if ".dist-info/" not in name}
    assert packed == {"alteach/__init__.py", "alteach/set.npz"}
    assert set(project.rglob("*")) == before


def test_a_wheel_that_cannot_be_made_fails_the_build(tmp_path):
    (tmp_path / "alteach").mkdir()
    with pytest.raises(ExtensionError, match=r"pip install -e"):
        build_wheel(tmp_path, tmp_path)
    (tmp_path / "pyproject.toml").write_text("[project]\nname = 'alteach'")
    with pytest.raises(ExtensionError, match=r"(?s)Could not make.*version"):
        build_wheel(tmp_path, tmp_path)
