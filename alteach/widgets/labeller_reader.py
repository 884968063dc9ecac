"""How the labeller presents a pool's rows: by name, in full, and in a few words."""

import re
from collections.abc import Callable, Sequence
from html import escape, unescape
from typing import Any

import numpy as np
import pandas as pd

from alteach.core.matrices import dense
from alteach.core.pool import take
from alteach.session import Session
from alteach.widgets.labeller_row import (
    as_html,
    cell_text,
    image_html,
    row_html,
    thumbnail_html,
)

_SNIPPET = 160  # characters: more than a line holds
_FEW_COLUMNS = 8
_MARKUP = re.compile(r"<(dt|style|script)\b.*?</\1>|<[^>]*>", re.DOTALL)


class Reader:
    """Reads the session's pool afresh each time, since rows may be added to it."""

    def __init__(
        self,
        session: Session,
        show: Callable[[int], Any] | None,
        shape: tuple[int, ...] | None,
    ) -> None:
        self._session, self._show, self._shape = session, show, shape
        self._words: dict[int, str] = {}
        self._thumbnails: dict[int, str] = {}
        self._draws_pictures = shape is not None
        width = np.prod(self._data.shape[1:], dtype=int)
        if shape is not None and np.prod(shape) != width:
            raise ValueError(
                f"A row has {width:,} values, which do not fill an image of shape {shape}. "
                "Give the image's height and width, or a function as show."
            )

    def html(self, row: int) -> str:
        """The whole row."""
        if self._shape is not None:
            pixels = np.asarray(dense(take(self._data, [row])))
            return image_html(np.reshape(pixels, self._shape))
        markup = as_html(self._show(row)) if self._show else row_html(self._data, row)
        self._draws_pictures = markup.startswith("<img")
        return markup

    def ids(self, rows: Sequence[int]) -> list[str]:
        """What the user's table calls each row, as in "ticket 1042"; or else nothing."""
        index = getattr(self._data, "index", None)
        if index is None or (
            index.names == [None] and index.equals(pd.RangeIndex(len(index)))
        ):
            return [""] * len(rows)
        names = ["id" if name is None else name for name in index.names]
        keys = index.take(rows).to_frame().astype(object).to_numpy()
        return [", ".join(map("{} {}".format, names, key)) for key in keys]

    def name(self, row: int) -> str:
        """A row, as a sentence mentions it."""
        (own,) = self.ids([row])
        return f"{row} ({own})" if own else str(row)

    def words(self, rows: Sequence[int]) -> list[str]:
        """Each row's text, on one line. Pictures have none."""
        if self._draws_pictures:
            return [""] * len(rows)
        if new := [row for row in rows if row not in self._words]:
            texts = map(self._shown_text, new) if self._show else _texts(self._data, new)
            self._words |= zip(new, (" ".join(t.split()) for t in texts), strict=True)
        return [self._words[row] for row in rows]

    def snippet_html(self, row: int) -> str:
        """Enough of a row to know it by."""
        if self._draws_pictures and row not in self._thumbnails:
            markup = self._html_or_nothing(row)
            self._thumbnails[row] = thumbnail_html(markup) if markup[:4] == "<img" else ""
        return self._thumbnails.get(row) or escape(self.words([row])[0][:_SNIPPET])

    @property
    def _data(self) -> Any:
        return self._session._job.pool.data

    def _shown_text(self, row: int) -> str:
        return unescape(_MARKUP.sub(" ", self._html_or_nothing(row)))

    def _html_or_nothing(self, row: int) -> str:
        try:
            return self.html(row)
        except Exception:  # it is reported when the row itself is put on show
            return ""


def _texts(X: Any, rows: list[int]) -> list[str]:
    """A table's texts, the longest first; or, if it has none, its first few numbers."""
    part = take(X, rows)
    if isinstance(part, pd.DataFrame):
        texts = part.select_dtypes(exclude=["number", "bool", "datetime", "datetimetz"])
        if texts.shape[1]:
            cells = texts.astype(object).fillna("").to_numpy()
            return [" · ".join(sorted(map(str, c), key=len, reverse=True)) for c in cells]
        part = part.iloc[:, :_FEW_COLUMNS].astype(object).to_numpy()
    if part.ndim == 1:
        return list(map(cell_text, part))
    return [" · ".join(map(cell_text, cells)) for cells in dense(part[:, :_FEW_COLUMNS])]
