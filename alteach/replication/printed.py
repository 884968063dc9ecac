"""The numbers that the papers print. They are shown beside ours, and used for nothing else."""

import json
from importlib import resources
from typing import Any

__book__ = ["printed"]


def printed(table: str) -> dict[str, dict[str, Any]]:
    """A paper's table, by line and column: "table1" to "table8", or "gu-table1"."""
    text = (resources.files("alteach.replication") / "printed.json").read_text("utf-8")
    return json.loads(text)[table]


def beside(ours: Any, theirs: Any) -> str:
    """One cell of a table: our value, then the paper's in brackets."""
    return f"{ours} ({theirs})"
