"""Writing a sheet for someone to label. docs/formats.md describes it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from alteach.arrays import Rows
from alteach.session.job import Job
from alteach.session.progress import Progress


@contextmanager
def sheet_written(path: Path, job: Job, now: Progress, rows: Rows) -> Iterator[None]:
    """Write the sheet. If the block fails, the path is left as it was."""
    yield
    raise NotImplementedError
