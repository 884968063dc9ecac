"""Runs the folds that a folder lacks, and stores each as it ends."""

import time
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

from joblib import Parallel, delayed
from joblib.parallel import get_active_backend
from tqdm import tqdm

from alteach.core.files import make_writable_folder
from alteach.evaluation.experiment import one_thread
from alteach.replication import store
from alteach.replication.cluster import run_on
from alteach.replication.experiment import Experiment, Record
from alteach.replication.results import Results


def reproduce(
    experiments: Iterable[Experiment],
    folder: str | PathLike[str],
    *,
    n_jobs: int | None = None,
    progress: bool = True,
) -> Results:
    """Run every fold that the folder does not hold yet.

    Only this process writes, so the workers need no shared disk: inside
    `joblib.parallel_config(backend="dask")` they are those of a Dask cluster.

    Args:
        experiments: What to run, such as a study's `experiments`.
        folder: Where the results are kept.
        n_jobs: The number of joblib workers; −1 for all cores. It never changes the result.
        progress: Whether to show a progress bar.
    """
    folder, wanted = Path(folder).expanduser(), _distinct(experiments)
    first = _distinct(e.needs for e in wanted if e.needs)
    for experiment in first + wanted:
        store.finished(folder, experiment)  # refuse other settings before any work
    _run_missing(first, folder, n_jobs, "Tuning" if progress else None)
    _run_missing(wanted, folder, n_jobs, "Running" if progress else None)
    return Results(folder)


def run_one(experiment: Experiment, index: int, given: Record) -> Record:
    """One fold's record, with its number and the CPU seconds that it took."""
    with one_thread():
        start = time.process_time()
        record = experiment.run(index, given)
        return {"fold": index, "seconds": round(time.process_time() - start, 3), **record}


def _distinct(experiments: Iterable[Experiment]) -> list[Experiment]:
    longest: dict[tuple[str, str, str], Experiment] = {}
    for experiment in sorted(experiments, key=lambda e: -e.folds):
        if longest.setdefault(experiment.key, experiment).settings != experiment.settings:
            raise ValueError(
                f"Two experiments on {experiment.data} are called {experiment.name!r}, but "
                "their settings differ. Give each a name of its own."
            )
    return list(longest.values())


def _run_missing(
    experiments: list[Experiment], folder: Path, n_jobs: int | None, title: str | None
) -> None:
    units = []
    for experiment in experiments:
        done = store.finished(folder, experiment)
        given = store.finished(folder, experiment.needs) if experiment.needs else {}
        missing = (index for index in range(experiment.folds) if index not in done)
        units += [(experiment, index, given.get(index, {})) for index in missing]
    if not units:
        return
    make_writable_folder(folder)
    # All experiments advance together, so the time left is well estimated.
    units.sort(key=lambda unit: unit[1] / unit[0].folds)
    total = sum(experiment.folds for experiment in experiments)
    with tqdm(
        desc=title,
        total=total,
        initial=total - len(units),
        unit="run",
        smoothing=0,
        disable=title is None,
    ) as bar:
        for number, record in _run([(n, *unit) for n, unit in enumerate(units)], n_jobs):
            store.append(folder, units[number][0], record)
            bar.update()


def _run(units: list[Any], n_jobs: int | None) -> Iterable[tuple[int, Record]]:
    # Through joblib, a task that Dask gives up on would be waited for without end.
    if client := getattr(get_active_backend()[0], "client", None):
        return run_on(client, _numbered, units)
    parallel = Parallel(n_jobs, return_as="generator_unordered", batch_size=1)
    return parallel(delayed(_numbered)(*unit) for unit in units)


def _numbered(
    number: int, experiment: Experiment, index: int, given: Record
) -> tuple[int, Record]:
    return number, run_one(experiment, index, given)
