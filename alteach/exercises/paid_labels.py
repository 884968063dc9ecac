"""A teacher for a student's function to call, which keeps the bill."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from alteach.arrays import Labels
from alteach.exercises.checking import NotYet


@dataclass
class PaidLabels:
    """Answers for one row at a time. It refuses a repeat, or a row beyond the budget.

    Attributes:
        name: What the exercise calls this function.
        answers: What it says of each row.
        budget: The most rows that may be asked.
        asked: The rows so far, in their order.
    """

    name: str
    answers: Labels
    budget: int
    asked: list[int] = field(default_factory=list)

    def __call__(self, row: Any) -> Any:
        if not (isinstance(row, int | np.integer) and 0 <= row < len(self.answers)):
            raise NotYet(
                f"Give `{self.name}` the position of one row, a whole number from 0 to "
                f"{len(self.answers) - 1}, and not {row!r:.60}."
            )
        if len(self.asked) == self.budget and row not in self.asked:
            raise NotYet(f"The budget is {self.budget}, but you ask for one more row.")
        if row in self.asked:
            raise NotYet(
                f"You ask about row {row} twice, and every call of `{self.name}` is paid for. "
                "Keep the answers, and choose only among the rows that are left."
            )
        self.asked.append(int(row))
        return self.answers[row].item()
