"""The file format of results. docs/replication.md describes it."""

import io
import json
import os
import re
import zipfile
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeAlias

from alteach.checks import check_count
from alteach.core.files import replace_file
from alteach.replication.experiment import Experiment, Record

FORMAT = "alteach-results"
VERSION = 1

Place: TypeAlias = Any  # a Path, or a zipfile.Path


def _opened(folder: Path) -> Place:
    """A folder of results to read, which may be packed in a zip file."""
    if folder.suffix != ".zip" or not folder.is_file():
        return folder
    return _unpacked(folder, folder.stat().st_mtime_ns)


@lru_cache(maxsize=2)
def _unpacked(path: Path, _changed: int) -> zipfile.Path:
    archive = zipfile.ZipFile(io.BytesIO(path.read_bytes()))  # so that no file stays open
    archive.filename = str(path)
    return zipfile.Path(archive)


def path_of(folder: Path, key: tuple[str, str, str]) -> Place:
    """The file that holds one experiment."""
    protocol, data, name = (
        re.sub(r"[^\w.]+", "-", part.lower()).strip("-") for part in key
    )
    return _opened(folder) / protocol / data / f"{name}.jsonl"


def read(path: Place) -> tuple[dict[str, Any], dict[int, Record]]:
    """A file's header, and its records by fold. A line that a kill cut short is left out."""
    try:
        header, *records = map(json.loads, path.read_bytes().split(b"\n")[:-1])
        if header["format"] != FORMAT:
            raise ValueError(f"its format is {header['format']!r}")
        check_count("its version", header["version"])
        if header["version"] <= VERSION:
            for record in records:
                check_count("a fold's number", record["fold"], least=0)
            return header, dict(sorted({r["fold"]: r for r in records}.items()))
    except (ValueError, TypeError, LookupError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
        raise ValueError(
            f"{path} is damaged, or is not a file of results: {cause.rstrip('.')}. "
            "Move it away, and its folds will be run again."
        ) from error
    raise ValueError(
        f"{path} has format version {header['version']}, newer than this alteach reads "
        f"(up to {VERSION}). Upgrade alteach, or use another folder."
    )


def finished(folder: Path, experiment: Experiment) -> dict[int, Record]:
    """The folds of an experiment that are done, refused if they had other settings."""
    path = path_of(folder, experiment.key)
    if not path.exists():
        return {}
    header, records = read(path)
    wanted = json.loads(_line(_header(experiment)))
    # Runs that kept more than is wanted now are the same runs.
    if header.get("curves") and "curves" in wanted:
        wanted["curves"] = True
    if "measures" in wanted and set(wanted["measures"]) < set(header.get("measures", ())):
        wanted["measures"] = header["measures"]
    for name in sorted((wanted.keys() | header.keys()) - {"version"}):
        if header.get(name) != wanted.get(name):
            raise ValueError(
                f"{path} holds runs with {name} = {header.get(name)}, but these would have "
                f"{wanted.get(name)}. Use another folder, or move that file away."
            )
    return records


def append(folder: Path, experiment: Experiment, record: Record) -> None:
    """Add one fold to an experiment's file."""
    path = path_of(folder, experiment.key)
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        replace_file(path, _line(_header(experiment)))
    text = path.read_bytes()
    if not text.endswith(b"\n"):
        os.truncate(path, text.rfind(b"\n") + 1)
    with path.open("ab", buffering=0) as file:
        file.write(_line(record))


def _header(experiment: Experiment) -> dict[str, Any]:
    named = dict(zip(("protocol", "data", "name"), experiment.key, strict=True))
    return {"format": FORMAT, "version": VERSION, **named, **experiment.settings}


def _line(data: dict[str, Any]) -> bytes:
    return json.dumps(data, separators=(",", ":"), allow_nan=False).encode() + b"\n"
