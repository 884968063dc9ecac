"""What a comparison on a user's table found, in words and as a file."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any, NamedTuple

from alteach.core.files import full_path
from alteach.core.scores import TITLES
from alteach.core.spreadsheets import write_table
from alteach.evaluation.experiment import Comparison
from alteach.evaluation.statistics import paired_t_test
from alteach.plain.deficiency import mean_of
from alteach.tables.table import aligned, printable
from alteach.tables.verdict import LEVEL, LabelsNeeded, in_words, labels_needed

_BASELINE = "Random"
_WIDTH = 80
_BEFORE_LABELLING = (
    "# Before you label, add autosave='job.json' to keep every answer, holdout=200\n"
    "# to set a test sample aside, and classes=[...] to catch typing errors."
)


class RealJob(NamedTuple):
    """What the line that starts a session depends on."""

    model_arguments: Sequence[str]  # those of `table_model` after the table, as Python
    has_unlabelled_rows: bool


@dataclass(frozen=True, eq=False, repr=False)
class TableComparison:
    """The result of `compare_table`. Print it for a report.

    Attributes:
        comparison: The learning curves and deficiencies, for `plot_learning_curves`. They
            are in terms of its `metric`. If that is not accuracy, its `measures` hold that.
        settings: What was done, in words, by topic.
        commonest_share: The share of the labels that the commonest class has.
        chance: The best score without the features, in the same metric.
    """

    comparison: Comparison
    settings: dict[str, str]
    commonest_share: float
    chance: float | None = None
    _cautions: Sequence[str] = ()
    _job: RealJob | None = None

    @property
    def labels_needed(self) -> dict[str, LabelsNeeded]:
        """For each strategy, the labels that match random sampling's whole budget.

        Each has the estimate `labels`, its 95% interval over the folds from `low` to
        `high`, the labels that `random` sampling had, and whether it clearly `saves` any.
        The starting labels are counted, and a count is None if the runs end before it.
        """
        return {n: self._needed(n) for n in self.comparison.values if n != _BASELINE}

    def to_csv(self, path: str | PathLike[str]) -> None:
        """Write each strategy's mean learning curve, with its standard error.

        The column `accuracy` always holds accuracy. Any other metric adds two columns,
        such as `f1` and `f1_standard_error`.
        """
        found = self.comparison
        header, curves = (
            ["strategy", "labels", "accuracy", "standard_error"],
            [found.values],
        )
        if "accuracy" in found.measures:
            name = found.metric + "_" * (found.metric in header)
            header += [name, f"{name}_standard_error"]
            curves.insert(0, found.measures["accuracy"])
        rows: list[Any] = [header]
        for name, counts in found.n_labels.items():
            for step, count in enumerate(counts):
                means = (x for each in curves for x in mean_of(each[name][:, step]))
                rows.append([name, int(count), *(round(x, 6) for x in means)])
        write_table(full_path(path), rows)

    def __repr__(self) -> str:
        return f"{self._findings()}\n\n{self._next_step()}".rstrip()

    def _findings(self) -> str:
        done = [aligned(topic, text) for topic, text in self.settings.items()]
        parts = [done, self._scores(), self._reading(), self._verdict()]
        return "\n\n".join("\n".join(lines) for lines in parts if lines)

    def _next_step(self, *reading: str) -> str:
        """The code that starts a session, after any lines that read the table."""
        if self._job is None:
            return ""
        model = ", ".join(["table", *self._job.model_arguments])
        names = ["Learner", "Session", *["datasets"] * bool(reading)]
        names += [*["models"] * model.startswith("table, models."), "table_model"]
        arguments = ["table.X", f"Learner(table_model({model}))"]
        lead = "To start the real job with this model"
        if self._job.has_unlabelled_rows:
            arguments.append("table.labels")
        else:
            lead = "To start the real job, put a DataFrame of unlabelled rows for table.X"
        code = [f"from alteach import {', '.join(names)}", *reading]
        code += [python_call("session = Session", arguments), _BEFORE_LABELLING]
        return "\n".join([f"{lead}:", *code])

    @property
    def _title(self) -> str:
        return TITLES.get(self.comparison.metric, self.comparison.metric)

    @property
    def _format(self) -> str:
        is_share = self.comparison.metric in ("accuracy", "balanced_accuracy")
        return ".1%" if is_share else ".3f"

    def _beside_names(self, texts: dict[str, str]) -> list[str]:
        width = max(19, *(len(printable(name)) for name in self.comparison.values))
        return [f"{printable(name):{width}}  {text}" for name, text in texts.items()]

    def _scores(self) -> list[str]:
        lines = {
            name: f"{self._deficiency(name):14}  {mean_of(values[:, -1]):{self._format}}"
            for name, values in self.comparison.values.items()
        }
        heading = {"Strategy": f"{'Deficiency':14}  Final {self._title}"}
        return self._beside_names(heading) + self._beside_names(lines)

    def _deficiency(self, name: str) -> str:
        if name == _BASELINE:
            return "1"
        try:
            return format(self.comparison.deficiency(name))
        except ValueError:  # random sampling is already at its ceiling: see the caution
            return "undefined"

    def _reading(self) -> list[str]:
        ceiling = mean_of(self.comparison.ceiling[_BASELINE])
        chance = self.commonest_share if self.chance is None else self.chance
        reading = (
            "A deficiency below 1 beats random sampling. Each ± is a standard error over "
            "the folds: a gap of under two of them may be chance."
        )
        if any(self._deficiency(name).endswith("?") for name in self.comparison.values):
            reading += " A ? is an error that needs more folds to be known."
        whole = (
            f"{ceiling:{self._format}} with every row labelled. Guessing without the "
            f"features gives {chance:{self._format}}."
        )
        cautions = [*self._cautions, *self._doubts(chance)]
        return [
            aligned("Whole pool", whole),
            aligned("Reading", reading),
            *(aligned("Caution", caution) for caution in cautions),
        ]

    def _doubts(self, chance: float) -> list[str]:
        """The first reason, if there is one, to make little of the numbers."""
        curves, ceilings = self.comparison.values, self.comparison.ceiling[_BASELINE]
        passive = curves[_BASELINE]
        best = max(ceilings.mean(), *(values[:, -1].mean() for values in curves.values()))
        if self.comparison.metric == "accuracy" and self._cautions and best < chance + 0.05:
            return []  # the metric is at fault, and not the data
        if best <= chance + 0.01:
            return [
                f"This model's {self._title} is little or no better than guessing, so the "
                "comparison means little. Try another model, and check the label column "
                "and the features."
            ]
        room = mean_of(ceilings - passive[:, 1:].mean(axis=1))
        if room.value <= 2 * room.error:
            return [
                f"The whole pool gives no clearly better {self._title} than a few random "
                "labels, so the deficiencies mean little."
            ]
        own = self._needed(_BASELINE)
        if (
            self._random_gains()
            and own.labels is not None
            and 4 * own.labels < 3 * own.random
        ):
            return [
                f"Random sampling itself levels off by about {own.labels:,} labels. Hold "
                "the counts below against that, or lower the budget."
            ]
        return []

    def _needed(self, name: str) -> LabelsNeeded:
        curves = self.comparison.values
        return labels_needed(
            self.comparison.n_labels[name], curves[name], curves[_BASELINE]
        )

    def _verdict(self) -> list[str]:
        if not (needed := self.labels_needed):
            return []
        counts = self.comparison.n_labels[_BASELINE]
        heading = (
            f"Verdict: the labels needed to match random sampling with {counts[-1]:,}, "
            f"counting the {counts[0]} at the start (in brackets, a {LEVEL:.0%} interval "
            "over the folds)."
        )
        lines = {name: str(count) for name, count in needed.items()}
        if not self._random_gains():
            heading += (
                " Random sampling gains nothing clear from its budget, so matching it "
                f"means little. Go by the lead in {self._title} at the end."
            )
            lines = {n: f"{in_words(needed[n])}: {self._lead(n)}" for n in needed}
        return [textwrap.fill(heading, _WIDTH), *self._beside_names(lines)]

    def _random_gains(self) -> bool:
        passive = self.comparison.values[_BASELINE]
        return paired_t_test(passive[:, -1], passive[:, 0]).win_tie_loss().wins > 0

    def _lead(self, name: str) -> str:
        ends = (self.comparison.values[each][:, -1] for each in (name, _BASELINE))
        test = paired_t_test(*ends)
        lead, doubt = test.difference.item(), ", maybe by chance" * test.win_tie_loss().ties
        if lead == 0:
            return "it ends level"
        return (
            f"it ends {abs(lead):{self._format}} {'ahead' if lead > 0 else 'behind'}{doubt}"
        )


def python_call(function: str, arguments: Sequence[str]) -> str:
    """A call as source code, on more lines than one only if it is too long."""
    if len(line := f"{function}({', '.join(arguments)})") <= _WIDTH:
        return line
    lines = ["   "]
    for argument in arguments:
        if lines[-1].strip() and len(f"{lines[-1]} {argument},") > _WIDTH:
            lines.append("   ")
        lines[-1] += f" {argument},"
    return "\n".join([f"{function}(", *lines, ")"])
