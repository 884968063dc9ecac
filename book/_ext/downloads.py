"""Make Download give the student's copy of a notebook, and host the wheel that it installs.

A page read from disk cannot fetch a file, but it can load a script. So each notebook is
also written as a script, which `downloads.js` loads on the click and completes with the
site's address.
"""

import json
import posixpath
import re
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import nbformat
from nbformat.v4 import new_code_cell
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.errors import ExtensionError
from student_copy import student_copy

import alteach

SCRIPT = Path(__file__).with_suffix(".js")
WHEEL_FOLDER = "_static"
SITE = "@SITE@/"  # stands for the address, which only the reader's browser knows
MAKE_WHEEL = "from setuptools import build_meta; build_meta.build_wheel('dist')"
# For a copy that was saved by its address, with no script to complete it.
NO_ADDRESS = """\
# This notebook needs the alteach package. The Download button on its page in the book
# gives a copy that installs it. Or save {wheel}
# from the book's site, put it beside this notebook, and remove the # below.
# %pip install "./{name}[notebook]"\
"""


def build_wheel(project: Path, folder: Path) -> Path:
    """Build the project's wheel into the folder, with no network, and return its path."""
    if not (project / "pyproject.toml").exists():
        raise ExtensionError(
            f"The site's wheel is made from the project, but alteach was loaded from "
            f"{project}. Build with `python run.py book`, or `pip install -e .` first."
        )
    # From a copy: setuptools leaves files behind, and packs those that it left before.
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch)
        litter = shutil.ignore_patterns("__pycache__", ".*")
        shutil.copytree(project / "alteach", copy / "alteach", ignore=litter)
        for pattern in ("pyproject.toml", "README.md", "LICEN[CS]E*"):
            for path in project.glob(pattern):
                shutil.copy(path, copy)
        command = [sys.executable, "-c", MAKE_WHEEL]
        made = subprocess.run(command, cwd=copy, capture_output=True, text=True)
        if made.returncode:
            raise ExtensionError(f"Could not make the site's wheel:\n{made.stderr}")
        (wheel,) = copy.glob("dist/*.whl")
        return Path(shutil.copy(wheel, folder))


def _link_to_site(app: Sphinx, docname: str, link: re.Match[str]) -> str:
    path = posixpath.normpath(posixpath.join(posixpath.dirname(docname), link["page"]))
    target = posixpath.splitext(path)[0]
    address = SITE + app.builder.get_target_uri(target)
    if anchor := link["anchor"]:
        # A heading's name in Markdown is not always its id in the page.
        headings = app.env.metadata.get(target, {}).get("myst_slugs", {})
        address += f"#{headings[anchor][1] if anchor in headings else anchor}"
    return f"[{link['text']}]({address})"


def _write_copies(app: Sphinx, docname: str, wheel: str) -> None:
    source = Path(app.env.doc2path(docname)).read_text(encoding="utf-8")
    plain = student_copy(source, lambda link: link[0])
    linked = student_copy(source, partial(_link_to_site, app, docname))
    advice = NO_ADDRESS.format(wheel=wheel, name=posixpath.basename(wheel))
    for notebook in (plain, linked):
        notebook.cells.insert(0, new_code_cell(advice, id="install-alteach"))

    # Sphinx has put the authors' copy here.
    path = Path(app.outdir, "_sources", f"{docname}.ipynb")
    nbformat.write(plain, path)
    parcel = json.dumps({"notebook": linked, "wheel": wheel, "placeholder": SITE})
    script = f"document.currentScript.parcel = {parcel};\n"
    path.with_suffix(".ipynb.js").write_text(script, encoding="ascii")


def _on_build_finished(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return
    wheel = build_wheel(Path(alteach.__file__).parents[1], Path(app.outdir, WHEEL_FOLDER))
    for docname in sorted(app.env.found_docs):
        if str(app.env.doc2path(docname)).endswith(".ipynb"):
            _write_copies(app, docname, f"{WHEEL_FOLDER}/{wheel.name}")


def _add_script(app: Sphinx, config: Config) -> None:
    config.html_static_path.append(str(SCRIPT))
    app.add_js_file(SCRIPT.name)


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("config-inited", _add_script)
    app.connect("build-finished", _on_build_finished)
    return {"parallel_read_safe": True}
