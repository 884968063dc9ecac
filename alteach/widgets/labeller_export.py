"""The labeller's Export: it keeps one file current, and destroys nobody's labels."""

import shutil
from pathlib import Path
from zipfile import BadZipFile

import pandas as pd

from alteach.core.files import unused_name
from alteach.core.spreadsheets import is_workbook
from alteach.session import Session


def export_current(session: Session, path: Path) -> str:
    """Export, and say where to."""
    old = _exported_labels(path) if path.exists() else {}
    if old is None:
        session.export(other := unused_name(path))
        return (
            f"{path.name} is not an export, so the labels and predictions are in {other}."
        )
    note, labels = "", {str(row): str(label) for row, label in session.labels.items()}
    if any(labels.get(row) not in (y, y.removeprefix("'")) for row, y in old.items()):
        copy = shutil.copy(path, unused_name(path.with_stem(f"{path.stem}-replaced")))
        note = f" It held other labels, so it was first copied to {Path(copy).name}."
    session.export(path)
    return f"The labels and predictions are in {path}.{note}"


def _exported_labels(path: Path) -> dict[str, str] | None:
    """The labels in an earlier export, as texts; None if the file is something else."""
    try:
        read = pd.read_excel if is_workbook(path) else pd.read_csv
        table = read(path, dtype=str, keep_default_na=False)
    except (ValueError, BadZipFile):
        return None
    if not {"row", "label", "predicted"} <= set(table.columns):
        return None
    told = table[table["label"] != ""]
    return dict(zip(told["row"], told["label"], strict=True))
