"""Reading the results of `alteach reproduce`."""

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path

import numpy as np

from alteach.arrays import Floats
from alteach.evaluation import Comparison, Estimate
from alteach.plain.deficiency import area_ratio, jackknife
from alteach.replication import store
from alteach.replication.experiment import Experiment, Record, unpack_curve

STORED = Path(__file__).parent / "stored.zip"


class Results:
    """A folder of results, or a zip file of one: by default ours, which come with the package.

    A run is found by its data set, its name (such as "SIMPLE") and its protocol, which is
    "baram" unless given. Runs are paired: fold i is the same problem for every name.
    """

    def __init__(self, folder: str | PathLike[str] | None = None) -> None:
        self.folder = STORED if folder is None else Path(folder).expanduser()
        self._read: dict[str, dict[int, Record]] = {}

    def records(self, data: str, name: str, protocol: str = "baram") -> dict[int, Record]:
        """What each finished fold gave, by the fold's number."""
        path = store.path_of(self.folder, (protocol, data, name))
        if str(path) not in self._read and path.exists():
            self._read[str(path)] = store.read(path)[1]
        if not self._read.get(str(path)):
            raise ValueError(
                f"{self.folder} holds no runs of {name!r} on {data!r} under the protocol "
                f"{protocol!r}. Check the names, or run alteach reproduce first."
            )
        return self._read[str(path)]

    def values(
        self, field: str, data: str, names: Sequence[str], protocol: str = "baram"
    ) -> Floats:
        """One field of the records, as (names, folds), on the folds that all names have."""
        return self._fields(data, [(name, field) for name in names], protocol)

    def comparison(
        self,
        data: str,
        names: Sequence[str] = ("Random", "SIMPLE", "KFF", "SELF-CONF", "COMB"),
        protocol: str = "baram",
    ) -> Comparison:
        """The learning curve of every fold, as `compare` would have returned them."""
        runs = dict(zip(names, self._paired(data, names, protocol), strict=True))
        if bare := [name for name in names if any("gains" not in r for r in runs[name])]:
            raise ValueError(f"No curves are kept for {bare}. Ask for the deficiency.")
        accuracy = {n: np.array([unpack_curve(r) for r in runs[n]]) for n in names}
        n_labels = {
            n: 2 + runs[n][0].get("batch_size", 1) * np.arange(accuracy[n].shape[1])
            for n in names
        }
        passive = [name for name in names if "ceiling" in runs[name][0]]
        ceiling = {n: np.array([record["ceiling"] for record in runs[n]]) for n in passive}
        return Comparison(n_labels, accuracy, {}, ceiling)

    def gaps(self, data: str, names: Sequence[str], baseline: str = "Random") -> Floats:
        """Each fold's mean distance below the ceiling: a row a name, then the baseline's."""
        runs = self._paired(data, [*names, baseline], "baram")
        ceiling = np.array([record["ceiling"] for record in runs[-1]])
        return ceiling - np.array([[record["area"] for record in run] for run in runs])

    def deficiency(self, data: str, name: str, baseline: str = "Random") -> Estimate:
        """A learner's deficiency under Baram et al.'s protocol; NaN if it is undefined."""
        return ratio_of_gaps(*self.gaps(data, [name], baseline))

    def difference(
        self, data: str, first: str, second: str, baseline: str = "Random"
    ) -> Estimate:
        """The first learner's deficiency less the second's, with the paired error."""
        one, other, passive = self.gaps(data, [first, second], baseline)
        return ratio_of_gaps(one - other, passive)

    def seconds(self, experiments: Iterable[Experiment]) -> float:
        """The CPU time that the finished folds of these experiments took."""
        keys = {e.key for top in experiments for e in (top, top.needs) if e}
        runs = (self.records(data, name, protocol) for protocol, data, name in keys)
        return sum(record["seconds"] for run in runs for record in run.values())

    def _fields(
        self, data: str, wanted: Sequence[tuple[str, str]], protocol: str = "baram"
    ) -> Floats:
        runs = self._paired(data, [name for name, _ in wanted], protocol)
        pairs = zip(runs, wanted, strict=True)
        return np.array([[record[field] for record in run] for run, (_, field) in pairs])

    def _paired(self, data: str, names: Sequence[str], protocol: str) -> list[list[Record]]:
        runs = [self.records(data, name, protocol) for name in names]
        shared = sorted(set.intersection(*map(set, runs)))
        if not shared:
            raise ValueError(f"{list(names)} share no fold of {data!r}. Finish the run.")
        return [[run[index] for index in shared] for run in runs]


def ratio_of_gaps(gap: Floats, passive: Floats) -> Estimate:
    """The ratio of two mean gaps over paired folds, with its jackknife error."""
    error = jackknife(area_ratio, gap, passive) if len(gap) > 1 else np.nan
    return Estimate(
        float(area_ratio(gap.mean(keepdims=True), passive.mean(keepdims=True))[0]), error
    )
