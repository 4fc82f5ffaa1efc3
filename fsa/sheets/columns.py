"""Rows held by column, which is how a million of them are read quickly."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from fsa.arrays import Array

Row = tuple[int, list[str]]
"""A line's number and its cells."""

CHARACTERS = [chr(code).strip("\0").strip() for code in range(128)]
"""The `texts` of a column whose cells have at most one character."""


@dataclass(frozen=True, eq=False)
class Coded(Sequence[str]):
    """A dictionary-encoded column: row i is `texts[codes[i]]`, so no string is made for each."""

    texts: list[str]
    codes: Array

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, row: Any) -> Any:
        return self.texts[self.codes[row]]

    def __iter__(self) -> Iterator[str]:
        return map(self.texts.__getitem__, self.codes.tolist())


class RowBlock(NamedTuple):
    """Some of a table's rows. Each column has a trimmed cell for each line."""

    lines: Sequence[int]
    columns: list[Sequence[str]]

    def column(self, index: int | None) -> list[str]:
        """A column's cells, which are empty if the table lacks it or no row here is that long."""
        if index is None or index >= len(self.columns):
            return [""] * len(self.lines)
        cells = self.columns[index]
        return cells if isinstance(cells, list) else list(cells)

    def row(self, row: int) -> list[str]:
        """A row's cells, without the empty ones at its end."""
        return without_tail([column[row] for column in self.columns])

    def take(self, rows: Sequence[int]) -> RowBlock:
        """The chosen rows."""
        chosen = np.array(rows, np.intp)
        columns: list[Sequence[str]] = [
            Coded(c.texts, c.codes[chosen]) if isinstance(c, Coded) else [c[row] for row in rows]
            for c in self.columns
        ]
        return RowBlock([self.lines[row] for row in rows], columns)


def composed(texts: list[str]) -> list[str]:
    """The texts in NFC."""
    is_composed = unicodedata.is_normalized("NFC", "\n".join(texts))
    return texts if is_composed else [unicodedata.normalize("NFC", text) for text in texts]


def without_tail(cells: list[str]) -> list[str]:
    """A row without the empty cells at its end."""
    while cells and not cells[-1]:
        cells.pop()
    return cells


def split_wide(lines: list[str], delimiter: str) -> list[Sequence[str]]:
    """The trimmed columns of lines with no quote marks, most of whose cells are single digits."""
    raw = "\n".join([*lines, ""]).encode()
    data = np.frombuffer(raw, np.uint8)
    ends: Array = np.flatnonzero((data == ord(delimiter)) | (data == ord("\n"))).astype(np.int32)
    sizes = np.diff(ends, prepend=np.int32(-1)) - 1  # (cells,)
    widths = np.diff(np.flatnonzero(data[ends] == ord("\n")), prepend=-1)  # (rows,)
    if widths.min() < widths.max():  # short rows get empty cells
        written = np.arange(widths.max()) < widths[:, None]
        padded = np.zeros((2, *written.shape), np.int32)
        padded[0][written], padded[1][written] = ends, sizes
        ends, sizes = padded
    ends, sizes = ends.reshape(len(lines), -1), sizes.reshape(len(lines), -1)  # (rows, columns)
    last_bytes = np.ascontiguousarray((data[ends - 1] * (sizes > 0)).T)  # (columns, rows)
    # A cell of one byte is its own code. Only the columns with longer cells are decoded.
    columns: list[Sequence[str]] = [Coded(CHARACTERS, codes) for codes in last_bytes]
    for index in np.flatnonzero(sizes.max(axis=0) > 1).tolist():
        bounds = zip(
            (ends[:, index] - sizes[:, index]).tolist(), ends[:, index].tolist(), strict=True
        )
        text = b"\n".join([raw[start:end] for start, end in bounds]).decode()
        columns[index] = list(map(str.strip, text.split("\n")))
    return columns
