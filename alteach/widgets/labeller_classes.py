"""The classes that the labeller offers, and the key of each."""

import re
from collections.abc import Iterable
from typing import Any

from alteach.checks import as_labels
from alteach.session import Session

MAX_CLASSES = 100
_KEYS = "1234567890AB"  # with more classes than these, there is a search box
_DIGITS = tuple(_KEYS[:10])


class Classes:
    """A list that only grows, so that no button moves and no class takes another's place."""

    def __init__(self, session: Session, given: Iterable[Any]) -> None:
        self._session = session
        accepted = session.classes
        like = as_labels(accepted) if accepted else session._now.y
        self._labels: list[Any] = as_labels(list(given), like).tolist()
        if accepted and (odd := [label for label in self._labels if label not in accepted]):
            raise ValueError(
                f"The session does not accept the class {odd[0]!r}. Leave classes out, to "
                "offer the session's own, or call session.add_class first."
            )
        self._check(self.labels())

    def labels(self) -> list[Any]:
        """Every class, with any that the session has gained."""
        known = self._session.classes or sorted(set(self._session.labels.values()))
        self._labels = list(dict.fromkeys([*self._labels, *known]))
        return self._labels

    def add(self, typed: str) -> str:
        """Offer one more, and say so."""
        text, labels = " ".join(typed.split()), self.labels()
        if not text:
            return "Type the new class first."
        if text.casefold() in (str(label).casefold() for label in labels):
            return f"{text} has a button already."
        label = _like(labels, text)
        self._check([*labels, label])
        if self._session.classes:
            self._session.add_class(label)
        self._labels = [*labels, label]
        return f"{label} has a button now."

    def _check(self, labels: list[Any]) -> None:
        if len(labels) > MAX_CLASSES:
            raise ValueError(
                f"There are {len(labels):,} classes, and the limit is {MAX_CLASSES} buttons. "
                "Merge classes, or use the session's ask and tell."
            )
        if len(labels) > 2 and (strategy := self._session.strategy).binary_only:
            raise ValueError(
                f"{strategy.name} handles two classes, not {len(labels)}. Use a strategy "
                "for many classes, such as the default."
            )


def need_search(labels: list[Any]) -> bool:
    """Whether the classes are too many to have a key each."""
    return len(labels) > len(_KEYS)


def class_keys(labels: list[Any]) -> list[str]:
    """Each class's key, or "". A class that is a digit has that digit."""
    names = list(map(str, labels))
    if need_search(labels):  # letters go to the search, and so do digits if it needs them
        numbered = any(re.search(r"(?<![^\W_])\d", name) for name in names)
        free = iter(() if numbered else _DIGITS)
        return [next(free, "") for _ in names]
    free = iter(key for key in _KEYS if key not in _DIGITS or key not in names)
    return [name if name in _DIGITS else next(free) for name in names]


def skip_and_undo_keys(labels: list[Any]) -> tuple[str, str]:
    """Letters, unless the search box needs those."""
    return ("→", "←") if need_search(labels) else ("S", "U")


def _like(labels: list[Any], text: str) -> Any:
    """Typed text, as a label of the same kind as the others."""
    if not labels or isinstance(labels[0], str):
        return text
    if isinstance(labels[0], bool):
        if text.lower() in ("true", "false"):
            return text.lower() == "true"
        raise ValueError(f"The labels are booleans, so type True or False, not {text!r}.")
    if text.removeprefix("-").isdecimal():
        return int(text)
    raise ValueError(f"The labels are whole numbers, so type one, not {text!r}.")
