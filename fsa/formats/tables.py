"""Result tables as TSV, CSV, JSON or a workbook, written a part at a time."""

from __future__ import annotations

import errno
import io
import json
import math
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import groupby, pairwise
from typing import Any, Literal

import numpy as np

from fsa import limits
from fsa.files import PathLike, replacing
from fsa.tables import Columns

Format = Literal["tsv", "csv", "json"]
_NUMBER = "%.13g"
_NUMERAL = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?([eE][-+]?[0-9]{1,2})?")
_ROWS = 1 << 14


def table_text(parts: Iterable[Columns], format: Format = "tsv") -> Iterator[str]:
    """The text of a table whose parts all have the same columns. NaN is an empty cell or null."""
    started = has_rows = False
    for columns in parts:
        if not started:
            yield "[" if format == "json" else _rows({name: [name] for name in columns}, format)
        for first in range(0, len(next(iter(columns.values()))), _ROWS):
            text = _rows({name: v[first : first + _ROWS] for name, v in columns.items()}, format)
            yield f",{text}" if format == "json" and has_rows else text
            has_rows = True
        started = True
    if format == "json":
        yield "\n]\n"


def write_workbook(sheets: Mapping[str, Iterable[Columns]], path: PathLike) -> None:
    """Write an `.xlsx` workbook with a sheet for each table, each of which comes in parts."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    def cell(sheet: Any, value: Any) -> Any:
        if not isinstance(value, str):
            return value
        text = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", value))
        text.data_type = "s"  # or text that starts with = would be a formula
        return text

    # Rows are gathered first, as openpyxl cannot give up on a half-written sheet.
    tables = {title: _sheet_rows(parts) for title, parts in sheets.items()}
    book = Workbook(write_only=True)
    with replacing(path) as stream:
        # Whatever openpyxl has open when a write fails prints a traceback once it is collected.
        # So it zips in memory, and its sheets, which it keeps in temporary files, are closed here.
        zipped = io.BytesIO()
        try:
            for title, rows in tables.items():
                sheet = book.create_sheet(title)
                for row in rows:
                    sheet.append([cell(sheet, value) for value in row])
                sheet.close()
        except Exception as error:
            with suppress(Exception):
                sheet.close()
            if type(error).__name__ != "SerialisationError":
                raise
            # openpyxl writes through lxml if it is installed, whose error is "IO_ENOSPC" or so.
            code = getattr(errno, str(error).removeprefix("IO_"), errno.EIO)
            raise OSError(code, os.strerror(code)) from None
        book.save(zipped)
        stream.write(zipped.getbuffer())


def _sheet_rows(parts: Iterable[Columns]) -> list[Sequence[Any]]:
    rows: list[Sequence[Any]] = []
    for columns in parts:
        rows = rows or [list(columns)]
        rows += zip(*map(_plain, columns.values()), strict=True)
        limits.check(len(rows), limits.SHEET_ROWS, "rows for a workbook", "name the file .csv")
    if len(rows) < 2:
        return rows
    # The first column names the rows, and so is text whatever it holds.
    names, *others = zip(*rows[1:], strict=True)
    return [rows[0], *zip(names, *map(_as_numbers, others), strict=True)]


def _as_numbers(cells: Sequence[Any]) -> Sequence[Any]:
    """A column of numerals, such as one kept from the user's file, as numbers that can be summed.

    It stays text if any would lose something, as 007 would, or 1.10 beside 1.1.
    """
    filled = {cell for cell in cells if cell != ""}
    if not all(isinstance(cell, str) and _NUMERAL.fullmatch(cell) for cell in filled):
        return cells
    numbers = {cell: float(cell) for cell in filled}
    return list(map(numbers.get, cells)) if len({*numbers.values()}) == len(filled) else cells


def records(columns: Columns) -> list[dict[str, Any]]:
    """A table as one dictionary for each row."""
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def from_records(rows: Iterable[dict[str, Any]]) -> Columns:
    """The columns of a table given row by row."""
    listed = list(rows)
    return {name: [row[name] for row in listed] for name in (listed[0] if listed else ())}


def json_text(value: Any, indent: int | None = 2) -> str:
    """Strict JSON: NaN is null, and an infinity is the string `Infinity` or `-Infinity`."""
    return json.dumps(_plain(value), ensure_ascii=False, indent=indent)


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else json.dumps(value)
    return value


def _rows(columns: Columns, format: Format) -> str:
    if format == "json":
        return ",".join(f"\n{json_text(row, None)}" for row in records(columns))
    separator = "," if format == "csv" else "\t"
    fields = [_field(values, format) for values in _with_digits_joined(columns, separator)]
    # One format call for all the rows is several times faster than one for each.
    template = separator.join(spec for spec, _ in fields) + "\n"
    filled, count = [values for spec, values in fields if spec], len(next(iter(columns.values())))
    cells = [None] * (count * len(filled))
    for place, values in enumerate(filled):
        cells[place :: len(filled)] = values
    return (template * count) % tuple(cells)


class _Cells(list[str]):
    """For each row, the finished text of several cells."""


def _with_digits_joined(columns: Columns, separator: str) -> Iterator[Any]:
    """The columns, with each run of one-digit counts as one. Violations have thousands."""
    for is_counts, run in groupby(columns.values(), lambda v: getattr(v, "dtype", 0) == np.int16):
        if not is_counts:
            yield from run
            continue
        counts = np.array(list(run))  # (columns, rows)
        # Without its sign a negative count is large too.
        wide = np.flatnonzero(counts.view(np.uint16).max(axis=1) > 9).tolist()
        for before, after in pairwise([-1, *wide, len(counts)]):
            if digits := after - before - 1:  # the columns between two wide ones
                # Two bytes to a cell: its digit, and the separator after it.
                text = counts[before + 1 : after].T + np.int16(ord("0") + (ord(separator) << 8))
                data = text.astype("<i2", order="C", copy=False).tobytes().decode()
                yield _Cells(
                    data[at : at + 2 * digits - 1] for at in range(0, len(data), 2 * digits)
                )
            if after < len(counts):
                yield counts[after]


def _field(values: Any, format: Format) -> tuple[str, list[Any]]:
    """A column's format and the values to put in it. An empty column has neither."""
    if isinstance(values, _Cells):
        return "%s", values
    if isinstance(values[0], str):
        special = '\t\n\r",=+-@' if format == "csv" else '\t\n\r"'
        try:
            text = "".join(values)
        except TypeError:
            return _mixed(values, format)
        if any(map(text.__contains__, special)):
            return "%s", list(map(_csv_cell if format == "csv" else _tsv_cell, values))
        return "%s", values
    array = np.asarray(values)
    if array.dtype.kind in "OU" and any(isinstance(value, str) for value in values):
        return _mixed(values, format)
    if array.dtype.kind in "iub":
        return "%s", array.tolist()
    missing = np.isnan(array := array.astype(float))
    if missing.all():
        return "", []
    if missing.any():
        return "%s", ["" if math.isnan(x) else _NUMBER % x for x in array.tolist()]
    return _NUMBER, array.tolist()


def _mixed(values: Any, format: Format) -> tuple[str, list[Any]]:
    """The `_field` of a column that has both text and numbers."""
    cells = (_field([value], format) for value in values)
    return "%s", [spec % tuple(filling) for spec, filling in cells]


def _tsv_cell(text: str) -> str:
    text = " ".join(text.split())
    return quoted(text) if text.startswith('"') else text


def _csv_cell(text: str) -> str:
    # A spreadsheet would run it as a formula. A lone sign, such as a feature's value, is none,
    # and nor is a negative number.
    if len(bare := text.strip()) > 1 and bare[0] in "=+-@" and not _NUMERAL.fullmatch(bare):
        text = f"'{text}"
    return quoted(text) if any(mark in text for mark in ',"\n\r') else text


def quoted(text: str) -> str:
    """A cell in quote marks, as spreadsheets write one."""
    return '"{}"'.format(text.replace('"', '""'))


def rounded(value: Any) -> str:
    """A cell for people to read: three decimals, or three digits if it is tiny."""
    if not isinstance(value, float | np.floating):
        return str(value)
    if math.isnan(value):
        return ""
    return f"{value:.2e}" if 0 < abs(float(value)) < 0.001 else f"{value:.3f}"
