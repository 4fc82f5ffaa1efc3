"""A whole table of tableaux in memory. Each distinct text is held once, so it takes little room."""

from __future__ import annotations

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, count

import numpy as np

from fsa.arrays import Array
from fsa.errors import InputError, quote
from fsa.margins import MOST
from fsa.sheets.cells import cell, looks_numeric
from fsa.sheets.columns import Coded
from fsa.sheets.headings import find_column, kinds_of, named_column
from fsa.sheets.numbers import Numerals
from fsa.sheets.table import DataTable, spreadsheet_error

BLANK, NUMBER, WORD = range(3)
_ERROR_INITIALS = "#E12"  # how a spreadsheet's errors begin, so that most cells need no closer look
MANY_VIOLATIONS = 10
"""Few candidates violate one constraint so often, while counts and labels often reach this."""


@dataclass(frozen=True, eq=False)
class GridColumn:
    """A column's cells, with its name and what reads its numbers."""

    texts: list[str]
    codes: Array  # (rows,) each cell's place in `texts`
    numerals: Numerals
    name: str = ""
    abbreviation: str = ""

    def __getitem__(self, row: int) -> str:
        return self.texts[self.codes[row]]

    @property
    def kinds(self) -> frozenset[str]:
        """What its heading says that it holds."""
        return kinds_of(self.name)

    @cached_property
    def text_types(self) -> Array:
        """(texts,) BLANK, NUMBER or WORD."""
        types = np.full(len(self.texts), WORD, np.uint8)
        types[np.fromiter(map(looks_numeric, self.texts), bool)] = NUMBER
        types[[code for code, text in enumerate(self.texts) if not text]] = BLANK
        return types

    @property
    def types(self) -> Array:
        """Whether each cell is BLANK, a NUMBER or a WORD."""
        return self.text_types.take(self.codes)

    @cached_property
    def tally(self) -> Array:
        """How many cells there are of each type."""
        types = self.types
        return np.array([np.count_nonzero(types == type) for type in (BLANK, NUMBER, WORD)])

    @cached_property
    def values(self) -> Array:
        """The number that each of the `texts` stands for, or NaN. R writes a blank as NA."""
        values = np.full(len(self.texts), np.nan)
        for code, text in enumerate(self.texts):
            with suppress(InputError):
                values[code] = 0 if text in ("", "NA") else self.numerals(text)
        return values

    @property
    def value_codes(self) -> Array:
        """(rows,) A code for each cell, shared by those of equal value, such as 0 and a blank."""
        values, codes = np.unique(np.nan_to_num(self.values), return_inverse=True)
        if len(values) == len(self.texts):
            return self.codes
        return codes.astype(self.codes.dtype).take(self.codes)

    @property
    def wordy(self) -> bool | None:
        """Whether it has words and not numbers, or None if it has many of both."""
        return MOST.says(int(self.tally[WORD]), int(self.tally[WORD] + self.tally[NUMBER]))

    @property
    def is_filled(self) -> bool:
        """Whether any of its cells is."""
        return any(self.texts)

    @property
    def is_whole(self) -> bool:
        """Whether none of its numbers is a fraction."""
        return not (np.nan_to_num(self.values) % 1).any()

    @property
    def is_small(self) -> bool:
        """Whether none of its numbers is larger than violations usually are."""
        return not (abs(self.values) >= MANY_VIOLATIONS).any()

    def cells(self, rows: Array) -> list[str]:
        """The texts of some rows."""
        return list(map(self.texts.__getitem__, self.codes[rows].tolist()))

    def take(self, rows: Array | slice) -> GridColumn:
        """The column of only some rows."""
        codes = self.codes[rows]
        used = np.bincount(codes, minlength=len(self.texts)) > 0
        renumbered = (np.cumsum(used) - 1).astype(codes.dtype).take(codes)
        return replace(self, texts=list(compress(self.texts, used.tolist())), codes=renumbered)


@dataclass(frozen=True, eq=False)
class Grid:
    """The rows of data of a `table`, by column, and each row's line."""

    table: DataTable
    columns: list[GridColumn]
    lines: Array

    @classmethod
    def of(cls, table: DataTable) -> Grid:
        """Read all of a table's rows."""
        encoders = [_DictionaryEncoder() for _ in table.columns]
        lines: list[Array] = []
        for part in table.parts():
            if cut := table.cut_rows(part):
                row, cause = next(iter(cut.items()))
                raise table.sheet.error(cause, part.lines[row])
            for place, encoder in enumerate(encoders):
                cells = part.columns[place] if place < len(part.columns) else part.column(place)
                encoder.add(cells)
            lines.append(np.asarray(part.lines))
        if not lines:
            raise InputError(table.schema.empty)
        columns = [
            GridColumn(
                *encoder.coded(),
                table.numerals(c.place),
                c.heading,
                cell(table.abbreviations, c.place),
            )
            for c, encoder in zip(table.columns, encoders, strict=True)
        ]
        return cls(table, columns, np.concatenate(lines))

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def source(self) -> str:
        """The table's name."""
        return self.table.source

    def take(self, rows: Array | slice) -> Grid:
        """The table of only some rows."""
        return Grid(self.table, [column.take(rows) for column in self.columns], self.lines[rows])

    def places(self, names: Iterable[str], required: bool) -> set[int]:
        """The columns that have these names, each of which may be `required` to exist."""
        header = self.table.header
        found = (named_column(header, n) if required else find_column(header, n) for n in names)
        return {place for place in found if place is not None and place < len(header)}

    def where(self, *rows: int) -> str:
        """Rows as a message names them: `line 2`, or `lines 2 and 4`."""
        noun = "lines" if len(rows) > 1 else "line"
        return f"{noun} {' and '.join(str(self.lines[row]) for row in rows)}"

    def about(self, message: str) -> str:
        """A notice about this table."""
        return f"{self.source}: {message}"

    def error(self, message: str, row: int) -> InputError:
        """An error in one of its rows."""
        return InputError(message, self.source, int(self.lines[row]))

    def numbers(self, column: GridColumn) -> Array:
        """A column's `values`, if all its cells are numbers."""
        if (unread := np.isnan(column.values)).any():
            code = int(unread.argmax())
            try:
                column.numerals(column.texts[code])
            except InputError as error:
                cause = f"under {quote(column.name or 'frequency')}, {error.message}"
                raise self.error(cause, int(np.argmax(column.codes == code))) from None
        return column.values

    def counts(self, place: int, blank_is_zero: bool) -> Array:
        """Each row's number in a column that counts responses. Past the last, each counts 1."""
        if place == len(self.columns):
            return np.ones(len(self))
        column, read = self.columns[place], self.table.counter(place)
        values = np.zeros(len(column.texts))
        for code, row in zip(*np.unique(column.codes, return_index=True), strict=True):
            values[code] = read(column.texts[code], int(self.lines[row]), blank_is_zero)
        return values[column.codes]

    def check_forms(self, column: GridColumn) -> None:
        """Refuse a spreadsheet's error in place of an input or a candidate."""
        for code, text in enumerate(column.texts):
            if text[:1] in _ERROR_INITIALS and (cause := spreadsheet_error(text)):
                raise self.error(cause, int(np.argmax(column.codes == code)))


class _DictionaryEncoder:
    """Gives each distinct text of a column a code, a part at a time."""

    def __init__(self) -> None:
        self._codes: dict[str, int] = defaultdict(count().__next__)
        self._parts: list[Coded | Array] = []

    def add(self, cells: Sequence[str]) -> None:
        self._parts.append(cells if isinstance(cells, Coded) else self._numbered(cells))

    def coded(self) -> tuple[list[str], Array]:
        """The texts and each cell's code. Texts that differ in Unicode form or spacing are one."""
        coded = [part for part in self._parts if isinstance(part, Coded)]
        if coded:  # they share their texts, of which few are used
            used = np.bincount(np.concatenate([c.codes for c in coded]), None, len(coded[0].texts))
            recoded = np.zeros(len(used), np.uint32)
            recoded[used > 0] = self._numbered(list(compress(coded[0].texts, used.tolist())))
        texts = list(self._codes)
        merged: Array = np.arange(len(texts))
        if _plain(together := "|".join(texts)) != together:
            codes: dict[str, int] = {}
            merged = np.array([codes.setdefault(_plain(text), len(codes)) for text in texts])
            texts = list(codes)
        merged = merged.astype(np.min_scalar_type(len(texts)))
        recoded = merged[recoded] if coded else merged
        parts = (recoded.take(p.codes) if isinstance(p, Coded) else merged[p] for p in self._parts)
        return texts, np.concatenate(list(parts))

    def _numbered(self, cells: Sequence[str]) -> Array:
        return np.fromiter(map(self._codes.__getitem__, cells), np.uint32, len(cells))


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())
