"""Result tables: DataFrames for the library's users, plain columns for the command line."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pandas import DataFrame

Columns = dict[str, Any]
"""A table as named columns of equal length, each a list or an array."""

NOTES = ("transcription", "listed", "spelled", "found", "problem")
"""The columns that a result ends in only if some row has something to say there."""

_plain: ContextVar[Callable[[str], str] | None] = ContextVar("plain_tables", default=None)


def frame(columns: Columns, index: Any = None, texts: Collection[str] = ()) -> DataFrame:
    """The table that a public function returns: a DataFrame, unless inside `plain_tables`.

    Library code that calls such a function reads its result as `np.asarray(table[name])`, which
    suits both. The columns named in `texts` are known to hold only strings.
    """
    if reworded := _plain.get():
        if "problem" in columns:
            causes = {cause: reworded(cause) for cause in set(columns["problem"])}
            return columns | {"problem": list(map(causes.__getitem__, columns["problem"]))}
        return columns
    import numpy as np
    import pandas

    def column(name: str, cells: Any) -> Any:
        if name not in texts or not len(cells):
            return cells
        # Left to infer the type, pandas takes three times as long.
        return pandas.Series(np.fromiter(cells, object, len(cells)), dtype=str, copy=False).values

    return pandas.DataFrame({k: column(k, v) for k, v in columns.items()}, index, copy=False)


@contextmanager
def plain_tables(reworded: Callable[[str], str] | None = None) -> Iterator[None]:
    """Inside this block, results are `Columns`. Importing pandas would double a quick command.

    `reworded` puts the column `problem` in the terms of the user's interface.
    """
    token = _plain.set(reworded or _plain.get() or str)
    try:
        yield
    finally:
        _plain.reset(token)
