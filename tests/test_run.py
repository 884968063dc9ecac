"""run.py: when it installs, and how it judges the stages."""

import ast
import importlib.util
import json
import os
import platform
import sys
import tomllib
from importlib import metadata
from itertools import chain
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
EXTRAS = PROJECT["optional-dependencies"]


@pytest.fixture
def run(tmp_path, monkeypatch):
    """run.py, moved to an empty project."""
    spec = importlib.util.spec_from_file_location("run", ROOT / "run.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.ROOT, module.VENV = tmp_path, tmp_path / ".venv"
    module.SCRIPTS = module.VENV / "bin"
    (tmp_path / "requirements.txt").write_text("numpy\n")
    (tmp_path / "pyproject.toml").write_text("")
    (tmp_path / "constraints.txt").write_text("")
    # Registers the variables, so that run.py's changes to them are undone.
    monkeypatch.setenv("ALTEACH_REQUIRE_RUN", "0")
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", "mine")
    return module


@pytest.fixture
def installs(run):
    """The calls to pip, which is replaced along with the making of the environment."""
    calls = []
    run.create_environment = lambda: run.VENV.mkdir(exist_ok=True) is None
    run.has_pip = run.VENV.exists
    run.call = lambda *command, **where: calls.append(command) is None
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
    run.prepare = lambda *wishes: None
    run.STAGES = {"pytest": lambda: run.pytest("-n", "0")}
    assert run.main(["test", *options]) == status
    assert "(1 skipped)" in capsys.readouterr().out


def test_lab_opens_copies_unless_the_solutions_are_wanted(run, installs):
    run.prepare = lambda *wishes: None
    assert run.main(["lab"]) == run.main(["lab", "--solutions"]) == 0
    assert installs == [
        ("python", "book/_tools/students.py", str(run.ROOT / "notebooks")),
        ("jupyter-lab", "notebooks/welcome.ipynb"),
        ("jupyter-lab", "book/welcome.ipynb"),
    ]


def test_lab_hides_the_markers_menus_and_keeps_the_users_settings(run, installs):
    run.main(["lab"])
    ours, theirs = os.environ["JUPYTER_CONFIG_PATH"].split(os.pathsep)
    assert (ROOT / Path(ours).relative_to(run.ROOT) / "labconfig").is_dir()
    assert theirs == "mine"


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
    run.prepare, run.build_book = lambda *wishes: None, lambda: False
    assert run.main(["pdf", "--chromium", sys.executable]) == 1
    assert installs == []


def test_the_newest_versions_are_tried_once_and_the_locked_come_back(run, installs):
    run.STAGES = {}
    for options in ([], ["--newest"], [], []):
        run.main(["test", *options])
    assert ["constraints.txt" in command for command in installs] == [True, False, True]
    assert "--upgrade" in installs[1]


def test_the_quick_form_neither_builds_the_book_nor_runs_slow_tests(run, installs):
    run.prepare = lambda *wishes: None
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
    lines = (ROOT / "constraints.txt").read_text("utf-8").splitlines()
    pins = [line.split(" ;")[0].split("==") for line in lines if not line.startswith("#")]
    for text in chain(PROJECT["dependencies"], *EXTRAS.values()):
        if (wanted := Requirement(text)).name != "alteach":
            locked = [pin for name, pin in pins if name == canonicalize_name(wanted.name)]
            assert locked, text
            assert all(version in wanted.specifier for version in locked), text


def targets(calls):
    """What pip was asked for, each time."""
    return [call[call.index("--quiet") + 2] for call in calls if "pip" in call]


@pytest.mark.parametrize(
    ("commands", "expected"),
    [
        ("lab students lab", [".[lab]"]),
        ("students book lab book", [".[lab]", ".[book]"]),
        ("pdf book lab", [".[pdf]", ".[lab]"]),
        ("book pdf test", [".[book]", ".[pdf]", "requirements.txt"]),
        ("homework mark contest lab", [".[homework]", ".[lab]"]),
        ("slides book", [".[book]"]),
        ("test lab students book pdf slides mark contest", ["requirements.txt"]),
    ],
)
def test_a_command_installs_only_what_it_lacks(run, installs, commands, expected):
    run.STAGES, run.find_chromium = {}, lambda given: "chromium"
    assert all(run.main([command]) == 0 for command in commands.split())
    assert targets(installs) == expected
    assert all(call[-2:] == ("-c", "constraints.txt") for call in installs if "pip" in call)


def test_a_new_lock_outdates_every_extra(run, installs):
    run.prepare()
    (run.ROOT / "constraints.txt").write_text("# changed")
    run.prepare(extra="lab")
    run.prepare(extra="book")
    assert targets(installs) == ["requirements.txt", ".[lab]", ".[book]"]


def test_a_student_who_fails_to_install_more_can_still_work(run, installs):
    run.prepare(extra="lab")
    run.call = lambda *command: False
    for _ in range(2):
        with pytest.raises(SystemExit, match="install failed"):
            run.prepare(extra="book")
        run.prepare(extra="lab")


@pytest.mark.parametrize("folder", ["lib/python3.12/site-packages", "Lib/site-packages"])
def test_the_checkout_comes_back_if_a_wheel_has_replaced_it(run, installs, folder):
    run.prepare(extra="lab")
    (run.VENV / folder / "alteach").mkdir(parents=True)
    run.prepare(extra="lab")
    assert targets(installs) == [".[lab]", ".[lab]"]


def brought_by(extra):
    """The names of all that an extra installs, with what those need in turn."""
    seen, waiting = set(), [("alteach", ""), ("alteach", extra)]
    while waiting:
        if (item := waiting.pop()) in seen:
            continue
        seen.add(item)
        name, part = item
        if name == "alteach":
            texts = EXTRAS[part] if part else PROJECT["dependencies"]
        else:
            texts = metadata.requires(name) or []
        for need in map(Requirement, texts):
            if not need.marker or need.marker.evaluate({"extra": part}):
                waiting += [(canonicalize_name(need.name), e) for e in ["", *need.extras]]
    return {name for name, _ in seen}


def test_an_extra_includes_the_others_that_it_is_said_to(run):
    for extra, included in run.INCLUDES.items():
        assert all(brought_by(other) <= brought_by(extra) for other in included)
    is_intel_mac = (sys.platform, platform.machine()) == ("darwin", "x86_64")
    extras = set(EXTRAS) - ({"embed"} if is_intel_mac else set())
    assert all(brought_by(extra) <= brought_by(run.EVERYTHING) for extra in extras)
    assert not brought_by("lab") & {"sphinx", "playwright", "pytest", "distributed"}
    assert not brought_by("book") & {"jupyterlab", "playwright", "pytest"}


def code_in(path):
    text = path.read_text("utf-8")
    if path.suffix == ".py":
        return text
    cells = [cell for cell in json.loads(text)["cells"] if cell["cell_type"] == "code"]
    return "\n".join("".join(cell["source"]) for cell in cells)


@pytest.mark.parametrize(
    ("extra", "patterns"),
    [
        (
            "notebook",
            ["book/*.ipynb", "alteach/exercises/**/*.py", "alteach/widgets/**/*.py"],
        ),
        ("lab", ["book/_tools/students.py", "book/_ext/student_copy.py"]),
        ("book", ["book/_ext/*.py"]),
        ("book", ["course/slides/*.py"]),
        ("homework", ["course/*.py", "course/homework/**/*.py"]),
        ("lab", ["course/*.py", "course/contest/*.py"]),
        ("pdf", ["book/_tools/pdf.py"]),
    ],
)
def test_an_extra_has_all_that_its_users_import(extra, patterns):
    imported = set()
    for path in chain(*map(ROOT.glob, patterns)):
        for node in ast.walk(ast.parse(code_in(path))):
            if isinstance(node, ast.Import):
                imported |= {alias.name.split(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.split(".")[0])
    ours = {"alteach", "course", *(path.stem for path in ROOT.glob("book/_ext/*.py"))}
    libraries = imported - ours - sys.stdlib_module_names
    homes, brought = metadata.packages_distributions(), brought_by(extra)
    assert libraries
    for library in libraries:
        assert brought & set(map(canonicalize_name, homes.get(library, []))), library


def test_a_downloaded_chapter_leaves_colabs_libraries_alone():
    # From pip-freeze.gpu.txt in googlecolab/backend-info, at commit 003ff57.
    shipped = {
        "ipywidgets": "7.7.1",
        "matplotlib": "3.10.0",
        "numpy": "2.1.3",
        "pandas": "2.2.3",
        "pillow": "11.3.0",
        "scikit-learn": "1.6.1",
        "scipy": "1.16.3",
    }
    needs = map(Requirement, [*PROJECT["dependencies"], *EXTRAS["notebook"]])
    allowed = {need.name: need.specifier for need in needs}
    assert [name for name, version in shipped.items() if version not in allowed[name]] == []


@pytest.mark.parametrize("command", ["book", "test"])
@pytest.mark.parametrize(("options", "required"), [([], "0"), (["--no-skips"], "1")])
def test_no_skips_has_the_build_require_run_buttons(run, command, options, required):
    seen = []
    run.prepare, run.STAGES = lambda *wishes: None, {"book": run.STAGES["book"]}
    run.call = lambda *command: seen.append(os.environ["ALTEACH_REQUIRE_RUN"]) is None
    assert run.main([command, *options]) == 0
    assert seen == [required]


def building(run, succeeds=True, missing=""):
    """Put a builder of one page in place of jupyter-book, and return its list of calls."""
    calls = []

    def call(program, *arguments):
        calls.append((program, *arguments))
        if program != "jupyter-book":
            return True
        folder = run.ROOT / "_build/html/_static/python"
        folder.mkdir(parents=True)
        (run.ROOT / "_build/html/index.html").touch()
        if missing:
            (folder / "MISSING.txt").write_text(missing, encoding="utf-8")
        return succeeds

    run.call = call
    return calls


@pytest.fixture
def served(monkeypatch):
    """Whether each server would have opened the browser. None of them starts serving."""
    monkeypatch.syspath_prepend(ROOT)
    opened = []
    monkeypatch.setattr(
        "book._tools.serve.serve", lambda _, browser: opened.append(browser)
    )
    return opened


@pytest.mark.parametrize("command", ["book", "pdf", "test", "serve --port 0"])
def test_why_run_is_missing_is_said_last(run, installs, served, capsys, command):
    run.STAGES, run.find_chromium = {"book": run.STAGES["book"]}, lambda given: "chromium"
    building(run, missing="No npm.\nInstall Node.js.\n")
    assert run.main(command.split()) == 0
    assert capsys.readouterr().out.endswith("\nNo npm.\nInstall Node.js.\n")


def test_serve_builds_until_a_build_has_finished(run, installs, served):
    failed = building(run, succeeds=False)
    assert run.main(["serve", "--port", "0"]) == 1
    assert (targets(failed), served) == ([".[book]"], [])

    calls = building(run)
    assert run.main(["serve", "--port", "0"]) == 0
    (run.VENV / "installed.sha256").unlink()
    assert run.main(["serve", "--port", "0", "--no-browser"]) == 0
    assert [call[0] for call in calls] == ["jupyter-book"]
    assert served == [True, False]


def test_slides_rebuild_the_book_only_when_it_is_behind(run, installs):
    chapter = run.ROOT / "book/01.ipynb"
    chapter.parent.mkdir()
    chapter.touch()
    calls = building(run)
    assert run.main(["slides"]) == run.main(["slides"]) == 0
    later = (run.ROOT / run.STARTED).stat().st_mtime + 5
    os.utime(chapter, (later, later))
    assert run.main(["slides"]) == 0
    steps = [call[0] for call in calls if "pip" not in call]
    assert steps == ["jupyter-book", "python", "python", "jupyter-book", "python"]


def test_no_slides_are_made_from_a_failed_build(run, installs):
    calls = building(run, succeeds=False)
    assert run.main(["slides"]) == 1
    assert calls[-1][0] == "jupyter-book"


def test_a_class_command_gets_its_arguments_in_the_users_folder(run, monkeypatch, capfd):
    project, desk = run.ROOT, run.ROOT / "desk"
    desk.mkdir()
    monkeypatch.chdir(desk)
    (desk / "json.py").write_text("raise SystemExit('a student wrote this')")
    report = "import json, os, sys; print(json.dumps([os.getcwd(), *sys.argv[1:]]))"
    (project / "report.py").write_text(report)
    run.SCRIPTS, run.prepare = Path(sys.executable).parent, lambda *wishes: None
    run.FOR_A_CLASS["contest"] = ("report", "")
    arguments = ["my class", "--seed", "two words", "--help"]
    assert run.main(["contest", *arguments]) == 0
    assert json.loads(capfd.readouterr().out) == [str(desk), *arguments]


def test_the_port_is_the_same_every_time(run):
    assert run.parse(["serve"]).port == 8347


@pytest.mark.parametrize("port", ["-1", "65536", "http"])
def test_a_port_must_be_one(run, capsys, port):
    with pytest.raises(SystemExit):
        run.parse(["serve", "--port", port])
    assert "a whole number up to 65535" in capsys.readouterr().err
