"""The classes that a session was given, which keep typing errors out of its labels."""

import warnings
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from alteach.checks import as_labels
from alteach.core import Strategy
from alteach.grids.cells import key, tidy
from alteach.phrases import listed
from alteach.session.progress import Progress

_ALIKE = 0.5  # below it the nearest class is no hint: that of "no" may be True


def spelling(label: Any) -> str:
    """A label without the differences of case and spacing that nobody means."""
    return key(tidy(label))


def not_a_class(row: int, label: Any, classes: Sequence[Any]) -> str:
    """The sentence that points out a typing error."""
    by_spelling = {spelling(known): known for known in classes}
    if near := get_close_matches(spelling(label), by_spelling, 1, _ALIKE):
        hint = f"The nearest is {by_spelling[near[0]]!r}."
    else:
        hint = f"They are {listed(list(map(repr, classes)))}."
    return f"Row {row} has the label {label!r}, which is not one of the classes. {hint}"


def declared(classes: Any, strategy: Strategy) -> tuple[Any, ...]:
    """Classes as a user gives them, checked. None stands for any."""
    if classes is None:
        return ()
    if isinstance(classes, str) or not isinstance(classes, Iterable):
        raise TypeError('Pass the classes as a list, such as ["ham", "spam"].')
    given = sorted(classes, key=str) if isinstance(classes, set) else list(classes)
    distinct = tuple(dict.fromkeys(as_labels(given).tolist()))
    if len(distinct) < 2:
        raise ValueError(
            f"classes is {list(distinct)}. Give at least two, or leave it out to accept any "
            "label."
        )
    check_two_at_most(strategy, distinct)
    return distinct


def check_two_at_most(strategy: Strategy, labels: Iterable[Any]) -> None:
    """Refuse a third class, if the strategy handles only two."""
    if strategy.binary_only and len(classes := set(labels)) > 2:
        raise ValueError(
            f"{strategy.name} handles two classes, but the labels would have "
            f"{len(classes)}: {sorted(classes)}. Check for a typing error, or use a "
            "strategy for many classes, such as Simple()."
        )


def with_class(now: Progress, label: Any) -> Progress:
    """With one more class to choose from."""
    if not now.classes:
        raise ValueError(
            "This session accepts any label, so just tell it. To accept only some, give "
            "the Session classes=[...]."
        )
    return now.but(classes=declared([*now.classes, label], now.strategy))


def saved_classes(given: tuple[Any, ...], saved: Progress, path: Path) -> tuple[Any, ...]:
    """The classes of a saved job that is opened with these. It keeps every label."""
    if not given:
        return saved.classes
    as_labels(given, saved.y)
    used = set(saved.y.tolist())
    classes = (*given, *(c for c in saved.classes if c in used and c not in given))
    if odd := {row: y for row, y in saved.by_row().items() if y not in classes}:
        warnings.warn(
            f"{path.name} has labels outside classes, in row {listed(list(odd))}. "
            f"{not_a_class(*next(iter(odd.items())), classes)} They are kept: correct them "
            "with relabel, or add them to classes.",
            stacklevel=3,
        )
    return classes
