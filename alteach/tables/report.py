"""What a comparison on a user's table found, in words and as a file."""

from dataclasses import dataclass
from os import PathLike
from typing import Any

from alteach.core.files import full_path
from alteach.core.spreadsheets import write_table
from alteach.evaluation.experiment import Comparison
from alteach.plain.deficiency import mean_of
from alteach.tables.table import aligned, printable

_BASELINE = "Random"


@dataclass(frozen=True, eq=False, repr=False)
class TableComparison:
    """The result of `compare_table`. Print it for a report.

    Attributes:
        comparison: The learning curves and deficiencies, for `plot_learning_curves`.
        settings: What was done, in words, by topic.
        commonest_share: The share of the labels that the commonest class has.
    """

    comparison: Comparison
    settings: dict[str, str]
    commonest_share: float

    def to_csv(self, path: str | PathLike[str]) -> None:
        """Write each strategy's mean learning curve, with its standard error."""
        rows: list[Any] = [["strategy", "labels", "accuracy", "standard_error"]]
        for name, accuracy in self.comparison.accuracy.items():
            for count, folds in zip(
                self.comparison.n_labels[name], accuracy.T, strict=True
            ):
                rows.append([name, int(count), *(round(x, 6) for x in mean_of(folds))])
        write_table(full_path(path), rows)

    def __repr__(self) -> str:
        done = [aligned(topic, text) for topic, text in self.settings.items()]
        return "\n".join([*done, "", *self._scores(), "", *self._reading()])

    def _scores(self) -> list[str]:
        names = list(self.comparison.accuracy)
        width = max(19, *map(len, names))
        lines = [f"{'Strategy':{width}}  {'Deficiency':14}  Final accuracy"]
        for name in names:
            final = mean_of(self.comparison.accuracy[name][:, -1])
            deficiency = self._deficiency(name)
            lines.append(f"{printable(name):{width}}  {deficiency:14}  {final:.1%}")
        return lines

    def _deficiency(self, name: str) -> str:
        if name == _BASELINE:
            return "1"
        try:
            return format(self.comparison.deficiency(name))
        except ValueError:  # random sampling is already at its ceiling: see the caution
            return "undefined"

    def _reading(self) -> list[str]:
        ceilings = self.comparison.ceiling[_BASELINE]
        passive = self.comparison.accuracy[_BASELINE][:, 1:].mean(axis=1)
        ceiling, gain = mean_of(ceilings), mean_of(ceilings - passive)
        notes = {
            "Whole pool": f"{ceiling:.1%} with every row labelled. Always answering with "
            f"the commonest class gives {self.commonest_share:.1%}.",
            "Reading": "A deficiency below 1 beats random sampling. Each ± is a standard "
            "error over the folds: a gap of under two of them may be chance.",
        }
        if any(self._deficiency(name).endswith("?") for name in self.comparison.accuracy):
            notes["Reading"] += " A ? is an error that needs more folds to be known."
        if ceiling.value <= self.commonest_share + 0.01 or gain.value <= 2 * gain.error:
            notes["Caution"] = (
                "More labels gain this model little here, so the deficiencies mean little. "
                "Check the label column and the features."
            )
        return [aligned(topic, text) for topic, text in notes.items()]
