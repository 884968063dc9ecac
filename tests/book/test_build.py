"""What passes and what fails the build, tried on tiny books with the real configuration."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from pypdf import PdfReader

ROOT = Path(__file__).parents[2]

pytestmark = pytest.mark.slow

BROKEN_SLIDER = """
from alteach.widgets import Control, Slider

def draw(ax, n):
    ax.plot([0, 1 / (3 - n)])

Slider(draw, alt="A line.", size=(2, 2), n=Control("n", [1, 2, 3]))
"""


def text(source, *tags):
    return new_markdown_cell(source, metadata={"tags": list(tags)})


def code(source, *tags):
    return new_code_cell(source, metadata={"tags": list(tags)})


def build(folder, *cells):
    """Build a book whose first page has these cells; return its exit status and log."""
    shutil.copy(ROOT / "_config.yml", folder)
    for name in ("_ext", "_static"):
        shutil.copytree(ROOT / "book" / name, folder / "book" / name)
    parts = "[{caption: Reference, chapters: [file: book/papers]}]"
    toc = f"format: jb-book\nroot: book/page\nparts: {parts}"
    (folder / "_toc.yml").write_text(toc)
    (folder / "book/papers.md").write_text("# Papers\n\n## Baram et al. (2004)\n")
    kernel = {"name": "python3", "display_name": "Python 3"}
    notebook = new_notebook(cells=[text("# Page"), *cells], metadata={"kernelspec": kernel})
    nbformat.write(notebook, folder / "book/page.ipynb")
    command = [Path(sys.executable).with_name("jupyter-book"), "build", folder]
    result = subprocess.run(
        [*command, "-W", "--keep-going"], capture_output=True, text=True
    )
    return result.returncode, result.stderr


def test_a_sound_page_is_dressed_by_its_tags(tmp_path):
    status, log = build(
        tmp_path,
        text("[Baram](papers.md#baram-et-al-2004)"),
        text("$$\n\\begin{aligned} a \\\\ b \\end{aligned} \\tag{1.1}\n$$"),
        text("**Exercise 1.** ONE", "exercise"),
        code("TWO = 2", "exercise"),
        text("**Exercise 2.** THREE", "exercise"),
        text("**Solution.**\n\nFOUR", "solution"),
        code("FIVE = 5", "guard"),
        code("print('SIX'[:FIVE])", "solution", "remove-input"),
        text("SEVEN"),
        text("**EIGHT & a <b>.**\n\nNINE", "more"),
        text("**Table A.1.** TEN", "more", "caption"),
        text("**ELEVEN**", "more"),
    )
    assert status == 0, log
    html = (tmp_path / "_build/html/book/page.html").read_text(encoding="utf-8")
    assert 'href="papers.html#baram-et-al-2004"' in html
    assert "{split}" not in html
    marks = r"box-exercise|</?details|Solution|ONE|TWO|THREE|FOUR|FIVE|SIX|SEVEN"
    marks += r"|<summary>EIGHT &amp; a &lt;b&gt;<|table-a-1|NINE|TEN|ELEVEN"
    article = html.split("<article")[1].split("</article>")[0]
    assert " ".join(re.findall(marks, article)) == (
        "box-exercise ONE TWO box-exercise THREE <details Solution FOUR SIX </details SEVEN"
        " <details <summary>EIGHT &amp; a &lt;b&gt;< table-a-1 NINE TEN </details"
        " <details ELEVEN </details"
    )


@pytest.mark.parametrize(
    ("cells", "complaints"),
    [
        pytest.param([code(BROKEN_SLIDER)], ["The slider was at {'n': 3}"], id="slider"),
        pytest.param([code("assert 1 > 2", "guard")], ["AssertionError"], id="guard"),
        pytest.param(
            [
                text("[a](absent.ipynb) [b](papers.md#nobody-1999)"),
                code("import warnings; warnings.warn('careful')"),
            ],
            ["absent.ipynb", "nobody-1999", "stderr was found"],
            id="dead links and warnings",
        ),
    ],
)
def test_a_fault_fails_the_build(tmp_path, cells, complaints):
    status, log = build(tmp_path, *cells)
    assert status != 0
    for complaint in complaints:
        assert complaint in log


@pytest.mark.browser
def test_the_pdf_has_every_page_with_stills_solutions_maths_and_links(tmp_path, chromium):
    status, log = build(
        tmp_path,
        text("[Baram](papers.md#baram-et-al-2004) has $\\alpha$."),
        code(BROKEN_SLIDER.replace("3 - n", "4 - n"), "hide-input"),
        text("**Solution.**\n\nUNFOLDED", "solution"),
    )
    assert status == 0, log
    first, output = tmp_path / "_build/html/book/page.html", tmp_path / "book.pdf"
    script = ROOT / "book/_tools/pdf.py"
    subprocess.run([sys.executable, script, first, output, chromium], check=True)

    pdf = PdfReader(output)
    contents, page, papers = (" ".join(each.extract_text().split()) for each in pdf.pages)
    assert "Page 2 Reference Papers 3" in contents
    assert "UNFOLDED" in page
    assert "α" in page
    assert "def draw" not in page
    assert "Show the code" not in page
    assert "Baram et al. (2004)" in papers
    assert [image.image.size for image in pdf.pages[1].images] == [(250, 250)]
    (link,) = pdf.pages[1].annotations
    assert pdf.get_destination_page_number(pdf.named_destinations[link["/Dest"]]) == 2
    bookmarks = {
        entry.title: pdf.get_destination_page_number(entry) for entry in pdf.outline
    }
    assert bookmarks == {"Page": 1, "Papers": 2}
