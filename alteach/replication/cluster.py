"""Running on Dask: only with this very code, and never waiting for a task that is lost."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

_SOURCES = sorted(Path(__file__).parents[1].rglob("*.py"), key=Path.as_posix)
# Taken on import, since files that change later do not change what a worker runs.
CODE = hashlib.sha256("".join(p.read_text("utf-8") for p in _SOURCES).encode()).hexdigest()
_CURE = "Install this alteach on every worker, restart them, and run the same command."


def run_on(
    client: Any, function: Callable[..., Any], units: Sequence[Any]
) -> Iterator[Any]:
    """`function(*unit)` for every unit, in the order in which they end."""
    from distributed import as_completed

    try:
        client.run(_check_code, CODE)
    except ImportError as error:
        raise ValueError(f"A Dask worker lacks this alteach ({error}). {_CURE}") from error
    futures = [client.submit(_run, CODE, function, unit, pure=False) for unit in units]
    try:
        for future in as_completed(futures):
            try:
                result = future.result()
            except Exception as error:
                raise ValueError(
                    f"Dask gave up on a fold ({type(error).__name__}: {error}). The finished "
                    "folds are kept. Check the workers' logs and memory, and run it again."
                ) from error
            yield result
    finally:
        for future in futures:
            future.release()


def _run(code: str, function: Callable[..., Any], unit: Any) -> Any:
    _check_code(code)  # again, since a worker may have joined later
    return function(*unit)


def _check_code(code: str) -> None:
    if code != CODE:
        raise ValueError(f"A Dask worker runs other code than this alteach. {_CURE}")
