"""run.py: when it installs, and how it judges the stages."""

import importlib.util
import sys
import tomllib
from itertools import chain
from pathlib import Path

import pytest
from packaging.requirements import Requirement


@pytest.fixture
def run(tmp_path, monkeypatch):
    """run.py, moved to an empty project."""
    spec = importlib.util.spec_from_file_location(
        "run", Path(__file__).parents[1] / "run.py"
    )
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.ROOT, module.VENV = tmp_path, tmp_path / ".venv"
    module.SCRIPTS = module.VENV / "bin"
    (tmp_path / "requirements.txt").write_text("numpy\n")
    (tmp_path / "pyproject.toml").write_text("")
    (tmp_path / "constraints.txt").write_text("")
    # Registers the variable, so that run.py's change to it is undone.
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    return module


@pytest.fixture
def installs(run):
    """The calls to pip, which is replaced along with the making of the environment."""
    calls = []
    run.create_environment = lambda: run.VENV.mkdir(exist_ok=True) is None
    run.call = lambda *command: calls.append(command) is None
    return calls


def test_an_old_python_gets_a_plain_message(run, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "version_info", (3, 9, 2))
        with pytest.raises(SystemExit, match=r"3\.11 or newer, and this is Python 3\.9"):
            run.main(["book"])


@pytest.mark.parametrize("name", ["requirements.txt", "pyproject.toml", "constraints.txt"])
def test_installs_once_and_again_after_a_change(run, installs, name):
    run.prepare()
    run.prepare()
    assert len(installs) == 1
    (run.ROOT / name).write_text("# changed")
    run.prepare()
    assert len(installs) == 2


def test_a_failed_install_is_repeated_even_if_the_change_is_undone(run, installs):
    run.prepare()
    (run.ROOT / "requirements.txt").write_text("scipy\n")
    working, run.call = run.call, lambda *command: False
    with pytest.raises(SystemExit, match="install failed"):
        run.prepare()
    (run.ROOT / "requirements.txt").write_text("numpy\n")
    run.call = working
    run.prepare()
    assert len(installs) == 2


def test_a_failed_stage_fails_the_run_but_does_not_stop_it(run, installs, capsys):
    run.STAGES = {"first": lambda: run.Outcome(False), "second": lambda: run.Outcome(True)}
    assert run.main(["test"]) == 1
    summary = capsys.readouterr().out.split("== Summary\n")[1].splitlines()
    assert [line.split()[:2] for line in summary] == [["first", "FAILED"], ["second", "ok"]]


@pytest.mark.parametrize(("options", "status"), [([], 0), (["--no-skips"], 1)])
def test_skips_are_reported_and_can_be_forbidden(run, capsys, options, status):
    (run.ROOT / "test_it.py").write_text("import pytest\ndef test_it(): pytest.skip()")
    run.SCRIPTS = Path(sys.executable).parent
    run.prepare = lambda newest: None
    run.STAGES = {"pytest": lambda: run.pytest("-n", "0")}
    assert run.main(["test", *options]) == status
    assert "(1 skipped)" in capsys.readouterr().out


def test_lab_opens_copies_unless_the_solutions_are_wanted(run, installs):
    run.prepare = lambda newest: None
    assert run.main(["lab"]) == run.main(["lab", "--solutions"]) == 0
    assert installs == [
        ("python", "book/_tools/students.py", str(run.ROOT / "notebooks")),
        ("jupyter-lab", "notebooks/welcome.ipynb"),
        ("jupyter-lab", "book/welcome.ipynb"),
    ]


def test_a_students_folder_is_relative_to_the_user(run, installs, tmp_path, monkeypatch):
    (tmp_path / "course").mkdir()
    monkeypatch.chdir(tmp_path / "course")
    run.main(["students", "week1"])
    assert installs[-1][-1] == str(tmp_path / "course" / "week1")


def test_a_missing_browser_is_reported_before_any_work(run, installs):
    with pytest.raises(SystemExit, match="--chromium PATH"):
        run.main(["pdf", "--chromium", "no-such-browser"])
    assert installs == []


def test_no_pdf_is_printed_from_a_failed_build(run, installs):
    run.prepare, run.build_book = lambda newest: None, lambda: False
    assert run.main(["pdf", "--chromium", sys.executable]) == 1
    assert installs == []


def test_the_newest_versions_are_tried_once_and_the_locked_come_back(run, installs):
    run.STAGES = {}
    for options in ([], ["--newest"], [], []):
        run.main(["test", *options])
    assert ["constraints.txt" in command for command in installs] == [True, False, True]
    assert "--upgrade" in installs[1]


def test_the_quick_form_neither_builds_the_book_nor_runs_slow_tests(run, installs):
    run.prepare = lambda newest: None
    run.call = lambda *command: installs.append(command) is not None
    run.main(["test", "--quick"])
    programs = [command[0] for command in installs]
    assert programs == ["ruff", "ruff", "mypy", "lint-imports", "pytest"]
    assert installs[-1][-1] == "not browser and not slow"


def test_a_path_too_long_for_the_install_is_refused_first(run, installs):
    run.LONGEST_INSIDE = 5000
    with pytest.raises(SystemExit, match="short path"):
        run.prepare()
    assert installs == []


def test_every_requirement_is_locked():
    root = Path(__file__).parents[1]
    project = tomllib.loads((root / "pyproject.toml").read_text("utf-8"))["project"]
    lines = (root / "constraints.txt").read_text("utf-8").splitlines()
    pins = [line.split(" ;")[0].split("==") for line in lines if not line.startswith("#")]
    for text in chain(project["dependencies"], *project["optional-dependencies"].values()):
        if (wanted := Requirement(text)).name != "alteach":
            locked = [version for name, version in pins if name == wanted.name]
            assert locked, text
            assert all(version in wanted.specifier for version in locked), text
