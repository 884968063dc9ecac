"""A session's file on disk, written so that nobody's labels are lost."""

import hashlib
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import SoftFileLock, Timeout

from alteach.core.files import check_folder_of, full_path, name_for_copy, replace_file
from alteach.session import storage

PATIENCE = 10  # seconds to wait for another session


class SessionFile:
    """One session's view of a file: it knows whether someone else has written to it."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = full_path(path)
        self._seen = _digest(b"")

    def read(self) -> storage.Saved:
        """The saved session."""
        content = self.path.read_bytes()
        saved = storage.decode(content, self.path)
        self._seen = _digest(content)
        return saved

    def update(self, saved: storage.Saved) -> None:
        """Write, unless someone else has since this session last looked."""
        with _alone_at(self.path):
            if self._foreign_content():
                raise RuntimeError(
                    f"Another session has changed {self.path}, so this one is out of date "
                    "and nothing was recorded. Open the file again (run the cell that makes "
                    "the Session) to go on with every label."
                )
            self._write(saved)

    def overwrite(self, saved: storage.Saved) -> None:
        """Write, keeping a copy of anything that would otherwise be lost."""
        with _alone_at(self.path):
            old = self._foreign_content()
            if old and not self._is_part_of(old, saved):
                copy = name_for_copy(self.path)
                replace_file(copy, old)
                warnings.warn(
                    f"{self.path} held something that this session does not, so it is kept "
                    f"as {copy.name}. To go on with saved labels, use Session.load.",
                    stacklevel=3,
                )
            self._write(saved)

    def _write(self, saved: storage.Saved) -> None:
        content = storage.encode(saved)
        replace_file(self.path, content)
        self._seen = _digest(content)

    def _foreign_content(self) -> bytes:
        content = self.path.read_bytes() if self.path.exists() else b""
        return b"" if _digest(content) == self._seen else content

    def _is_part_of(self, content: bytes, saved: storage.Saved) -> bool:
        try:
            old = storage.decode(content, self.path)
        except ValueError:
            return False
        same_pool = old.fingerprint == saved.fingerprint
        return same_pool and old.by_row().items() <= saved.by_row().items()


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()


@contextmanager
def _alone_at(path: Path) -> Iterator[None]:
    """Keep other sessions out between looking at a file and replacing it."""
    check_folder_of(path)
    # A lock by marker works on every disk, and filelock clears that of a dead process.
    marker = path.with_name(f".{path.name}.lock")
    try:
        with SoftFileLock(marker, timeout=PATIENCE):
            yield
    except Timeout:
        raise TimeoutError(
            f"Another session has been writing {path} for {PATIENCE} seconds. If none is "
            f"running, on any machine, delete {marker}."
        ) from None
    except OSError as error:
        if error.filename and Path(error.filename) == marker:
            error.filename = str(path)
        error.add_note(
            f"{path} could not be written, so nothing was recorded. Put that right and "
            "try again."
        )
        raise
