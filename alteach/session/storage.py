"""The file format of a saved session. docs/formats.md describes it."""

import hashlib
import json
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from alteach.arrays import Labels, Rows, frozen
from alteach.checks import as_labels, as_rows

FORMAT = "alteach-session"
VERSION = 2


@dataclass(frozen=True, eq=False)
class Saved:
    """A session without its data and its learner."""

    pool_size: int
    fingerprint: str
    seed: int
    strategy: str
    rows: Rows
    labels: Labels
    skipped: Rows
    history: list[dict[str, Any]]  # the present is last
    classes: tuple[Any, ...]
    holdout: Rows
    corrected: tuple[tuple[int, Any], ...]

    def by_row(self) -> dict[int, Any]:
        """The labels, as {row: label}."""
        return dict(zip(self.rows.tolist(), self.labels.tolist(), strict=True))


def encode(saved: Saved) -> bytes:
    """The content of a file."""
    document = {
        "format": FORMAT,
        "version": VERSION,
        "pool": {"size": saved.pool_size, "sha256": saved.fingerprint},
        "seed": saved.seed,
        "strategy": saved.strategy,
        "rows": saved.rows.tolist(),
        "labels": saved.labels.tolist(),
        "skipped": saved.skipped.tolist(),
        "classes": saved.classes,
        "holdout": saved.holdout.tolist(),
        "corrected": saved.corrected,
        "history": saved.history,
    }
    signed = document | {"checksum": _checksum(document)}
    return (json.dumps(signed, allow_nan=False) + "\n").encode()


def decode(content: bytes, path: Path) -> Saved:
    """Read the content of the file at `path`, which must be just as it was written."""
    document = _document(content, path)
    if document.pop("checksum", None) != _checksum(document):
        raise ValueError(
            f"{path} is damaged, or was edited: its checksum does not match. Restore it from "
            "a copy, or get its labels with Session.read_labels and check them."
        )
    if document["version"] == 1:
        document = _from_version_1(document)
    size = document["pool"]["size"]
    return Saved(
        pool_size=size,
        fingerprint=document["pool"]["sha256"],
        seed=document["seed"],
        strategy=document["strategy"],
        rows=as_rows(document["rows"], size),
        labels=as_labels(document["labels"]),
        skipped=as_rows(document["skipped"], size),
        history=document["history"],
        classes=tuple(document["classes"]),
        holdout=frozen(as_rows(document["holdout"], size)),
        corrected=tuple(map(tuple, document["corrected"])),
    )


def decode_labels(content: bytes, path: Path) -> dict[int, Any]:
    """The labels alone, which outlive damage to any other field."""
    document = _document(content, path)
    try:
        rows = as_rows(document["rows"], sys.maxsize).tolist()
        return dict(zip(rows, as_labels(document["labels"]).tolist(), strict=True))
    except (ValueError, KeyError) as error:
        raise _damaged(path, "its rows and labels do not pair up") from error


def _from_version_1(document: dict[str, Any]) -> dict[str, Any]:
    history = [at | {"corrected": 0, "handouts": []} for at in document["history"]]
    return document | {"classes": [], "holdout": [], "corrected": [], "history": history}


def _document(content: bytes, path: Path) -> dict[str, Any]:
    try:
        document = json.loads(content)
    except ValueError as error:
        raise _damaged(path, "it is not whole JSON") from error
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise _damaged(path, f"its format is not {FORMAT!r}")
    version = document.get("version")
    if type(version) is not int:
        raise _damaged(path, "it has no version number")
    if version > VERSION:
        raise ValueError(
            f"{path} has format version {version}, newer than this alteach reads (up to "
            f"{VERSION}). Upgrade alteach to open it."
        )
    return document


def _checksum(document: dict[str, Any]) -> str:
    # Through JSON and back, so that neither layout nor the order of keys matters.
    text = json.dumps(json.loads(json.dumps(document)), sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()


def _damaged(path: Path, cause: str) -> ValueError:
    return ValueError(
        f"{path} is damaged, or is not a saved session: {cause}. Check the path, or restore "
        "the file from a copy."
    )
