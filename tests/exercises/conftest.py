from itertools import count

import pytest

from alteach.exercises import checking


@pytest.fixture(autouse=True)
def repeatable_fresh_cases(monkeypatch):
    """The cases that are new at each call still are, but in a fixed order."""
    monkeypatch.setattr(checking, "fresh_seed", count(1000).__next__)
