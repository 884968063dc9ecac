"""The file that an export is about to replace, which may hold somebody's work."""

import shutil
import warnings
from collections.abc import Iterable
from pathlib import Path
from zipfile import BadZipFile

import pandas as pd

from alteach.core.files import name_for_copy
from alteach.core.spreadsheets import check_not_ours, is_workbook, unguarded
from alteach.grids.cells import tidy
from alteach.session.progress import Progress


def is_export(path: Path) -> bool:
    """Whether a file has the columns of an export."""
    return _earlier_export(path, rows=0) is not None


def keep_copy_if_needed(path: Path, columns: Iterable[str], now: Progress) -> None:
    """Copy a file aside, unless it is an export with no other columns or labels."""
    if not (path.is_file() and path.stat().st_size):
        return
    check_not_ours(path)
    if (old := _earlier_export(path)) is not None and set(old.columns) <= set(columns):
        # A workbook gives 1.0 back as 1.
        ours = {
            (str(row), str(form)) for row, y in now.ever_told() for form in (y, tidy(y))
        }
        told = old.loc[old["label"] != "", ["row", "label"]].to_numpy()
        if all((row, y) in ours or (row, unguarded(y)) in ours for row, y in told):
            return
    copy = name_for_copy(path)
    shutil.copy(path, copy)
    warnings.warn(
        f"{path.name} held something that this export does not, so it is kept as "
        f"{copy.name}.",
        stacklevel=4,
    )


def _earlier_export(path: Path, rows: int | None = None) -> pd.DataFrame | None:
    """Its cells as texts, or None if the file is something else."""
    as_text = {"dtype": str, "keep_default_na": False, "nrows": rows}
    try:
        if is_workbook(path):
            (table,) = pd.read_excel(path, None, engine="openpyxl", **as_text).values()
        else:
            table = pd.read_csv(path, **as_text)
    except (ValueError, KeyError, SyntaxError, BadZipFile):
        return None
    return table if {"row", "label", "predicted"} <= set(table.columns) else None
