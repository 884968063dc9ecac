"""The wheel works by itself, away from the checkout and the book's dependencies."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

ROOT = Path(__file__).parents[1]

SESSION = """
import importlib.util
import sys

import alteach
from alteach import Learner, Session, datasets
from alteach.models import KernelSVM
from alteach.strategies import Simple

assert alteach.__file__.startswith(sys.prefix), alteach.__file__
for name in ("ipywidgets", "IPython", "sphinx"):
    assert importlib.util.find_spec(name) is None, f"{name} came with the wheel"

data = datasets.load("banana")
session = Session(data.X, Learner(KernelSVM(gamma=1.0), Simple()), seed=0)
for _ in range(80):
    rows = session.ask()
    session.tell(rows, data.y[rows])
print((session.predict(data.X) == data.y).mean())
"""


def output_of(*command, cwd):
    environment = {
        name: value for name, value in os.environ.items() if name != "PYTHONPATH"
    }
    result = subprocess.run(
        command, cwd=cwd, env=environment, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.mark.slow
def test_the_wheel_is_complete_and_runs_a_session(tmp_path):
    # Built from a copy: setuptools would take stale files from the checkout's build/.
    source = tmp_path / "source"
    package = source / "alteach"
    shutil.copytree(ROOT / "alteach", package, ignore=shutil.ignore_patterns("__pycache__"))
    for path in [ROOT / "pyproject.toml", ROOT / "README.md", *ROOT.glob("LICENSE*")]:
        shutil.copy(path, source)
    files = {p.relative_to(source).as_posix() for p in package.rglob("*") if p.is_file()}
    output_of(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, cwd=source)
    (wheel,) = tmp_path.glob("*.whl")
    with ZipFile(wheel) as archive:
        assert files - set(archive.namelist()) == set()

    output_of(sys.executable, "-m", "venv", "fresh", cwd=tmp_path)
    python = tmp_path / "fresh" / ("Scripts" if os.name == "nt" else "bin") / "python"
    locked = ["-c", ROOT / "constraints.txt"]
    output_of(python, "-m", "pip", "install", "--no-compile", *locked, wheel, cwd=tmp_path)
    # Always answering with the commoner class scores 0.55.
    assert float(output_of(python, "-c", SESSION, cwd=tmp_path)) > 0.7


@pytest.mark.parametrize("library", ["matplotlib", "ipywidgets"])
def test_importing_the_package_loads_no_display_library(library, tmp_path):
    code = "import sys; from alteach import *; print(*sys.modules)"
    assert library not in output_of(sys.executable, "-c", code, cwd=tmp_path).split()
