"""Writing files that survive a crash."""

import os
import shutil
import tempfile
import uuid
from contextlib import suppress
from itertools import count
from pathlib import Path


def full_path(path: str | os.PathLike[str]) -> Path:
    """A path with ~ and links followed, which no change of directory moves."""
    return Path(path).expanduser().resolve()


def check_folder_of(path: Path) -> None:
    """Refuse a path at which no file can be made."""
    if path.is_dir():
        raise IsADirectoryError(f"{path} is a folder. Give the name of a file in it.")
    if not path.parent.is_dir():
        raise FileNotFoundError(
            f"The folder {path.parent} does not exist. Create it first."
        )


def replace_file(path: Path, content: bytes) -> None:
    """Replace the file in one step, so that a crash leaves the old one or the new."""
    check_folder_of(path)
    path = path.resolve()  # write through a link, not over it
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex}.tmp")
    try:
        with draft.open("wb") as file:
            with suppress(OSError):  # a new file, or a disk without permissions
                shutil.copymode(path, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
        _flush_folder(path.parent)
    except OSError as error:
        if error.filename is None:
            raise
        raise OSError(
            error.errno, error.strerror, str(path)
        ) from None  # not the draft's name
    finally:
        draft.unlink(missing_ok=True)


def _flush_folder(folder: Path) -> None:
    with suppress(OSError):  # against a power cut, on the systems that offer it
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def unused_name(path: Path) -> Path:
    """The path itself if it is free, or else the first free name-2, name-3 and so on."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
    return next(p for p in numbered if not p.exists()) if path.exists() else path


def name_for_copy(path: Path) -> Path:
    """Where to keep a file that is about to be replaced."""
    return unused_name(path.with_stem(f"{path.stem}-replaced"))


def make_writable_folder(folder: Path) -> None:
    """Create a folder for results, so that a fault shows before the wait and not after."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise type(error)(
            f"Nothing can be written in {folder} ({error.strerror}). Choose another folder."
        ) from None
