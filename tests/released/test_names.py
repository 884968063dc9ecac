"""What was released still works: names, signatures, flags, checks and page addresses.

names.json is a record of the release. Add to it with each release, and take nothing out.
"""

import inspect
import json
import pkgutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from alteach.cli import main
from alteach.exercises import check

ROOT = Path(__file__).parents[2]
RELEASED = json.loads(Path(__file__).with_name("names.json").read_text("utf-8"))


@pytest.mark.parametrize("module", RELEASED["modules"])
def test_a_module_keeps_its_public_names(module):
    for name in RELEASED["modules"][module]:
        assert name in import_module(module).__all__
        assert hasattr(import_module(module), name)


@pytest.mark.parametrize("name", RELEASED["members"])
def test_a_class_keeps_its_members(name):
    kind = pkgutil.resolve_name(name)
    fields = {field for base in kind.__mro__ for field in inspect.get_annotations(base)}
    assert set(RELEASED["members"][name]) <= {*dir(kind), *fields}


@pytest.mark.parametrize("name", RELEASED["signatures"])
def test_a_call_that_worked_still_does(name):
    now = inspect.signature(pkgutil.resolve_name(name)).parameters
    kept = set()
    for at, written in enumerate(RELEASED["signatures"][name].split("; ")):
        if not written:
            continue
        start, has_default, default = written.partition("=")
        kept.add((parameter := now[start.lstrip("*:")]).name)
        if start.startswith("*"):
            assert parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
        elif not start.startswith(":"):  # a colon marks one that is given by name only
            assert (list(now)[at], parameter.kind) == (
                start,
                parameter.POSITIONAL_OR_KEYWORD,
            )
        assert not has_default or parameter.default is not parameter.empty
        assert default in ("", "...", repr(parameter.default))
    assert all(now[new].default is not inspect.Parameter.empty for new in now.keys() - kept)


@pytest.mark.parametrize("command", RELEASED["flags"])
def test_a_command_keeps_its_flags(command, capsys):
    program, name = command.split()
    if program == "alteach":
        with pytest.raises(SystemExit):
            main([name, "--help"])
        text = capsys.readouterr().out
    else:
        text = subprocess.check_output(
            [sys.executable, ROOT / program, name, "-h"], text=True
        )
    assert set(RELEASED["flags"][command]) <= set(text.replace(",", " ").split())


def test_checks_keep_their_numbers_and_pages_their_addresses():
    for number in RELEASED["checks"]:
        with pytest.raises(AssertionError):  # an unknown number is a ValueError
            check(number, lambda *arguments, **named: None)
    listed = (ROOT / "_toc.yml").read_text("utf-8").split()
    assert {f"book/{page}" for page in RELEASED["pages"]} <= set(listed)
