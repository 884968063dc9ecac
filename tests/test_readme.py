"""The README's example runs, and its links and those of docs/ lead somewhere."""

import re
from pathlib import Path
from types import SimpleNamespace

import pytest
from sklearn.datasets import load_digits

from alteach import datasets

ROOT = Path(__file__).parents[1]
README = ROOT / "README.md"


def test_the_example_learns(capsys):
    (code,) = re.findall(r"```python\n(.*?)```", README.read_text("utf-8"), re.DOTALL)
    exec(code, {})
    assert float(capsys.readouterr().out) > 0.8


@pytest.mark.parametrize(
    "page", [README, *sorted(ROOT.glob("docs/*.md"))], ids=lambda p: p.name
)
def test_no_link_is_dead(page):
    prose = re.sub(r"`[^`]*`", "", page.read_text("utf-8"))
    links = re.findall(r'(?:\]\(|src=")([\w./-]+)[)#"]', prose)
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.filterwarnings("error")
def test_the_example_learns_other_data_too(capsys, monkeypatch):
    digits = load_digits()
    monkeypatch.setattr(
        datasets, "load", lambda _: SimpleNamespace(X=digits.data, y=digits.target)
    )
    test_the_example_learns(capsys)
