"""Tables whose cells have types, which are workbooks and DataFrames, as columns of text."""

from __future__ import annotations

import datetime
import re
import warnings
from itertools import zip_longest
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np

from fsa.errors import InputError, notify, quote
from fsa.files import PathLike, explaining
from fsa.sheets.columns import Coded, RowBlock

if TYPE_CHECKING:
    from pandas import DataFrame

_Cells = list[tuple[Any, ...]]  # rows of openpyxl's cells
_STRICT = b"http://purl.oclc.org/ooxml/spreadsheetml/main"


def frame_part(table: DataFrame) -> RowBlock:
    """A DataFrame as the file that it would save: a header on line 1, and a line for each row."""
    import pandas

    if any(name is not None and name not in table.columns for name in table.index.names):
        table = table.reset_index()
    # Columns that pandas has merely numbered have no header.
    is_named = list(table.columns) != list(range(table.shape[1]))
    columns: list[Any] = []
    for name, cells in table.items():
        codes, values = pandas.factorize(cells)  # a missing value's code is -1
        heading = "" if str(name).startswith("Unnamed: ") or not is_named else _text(name)
        texts = [heading, "", *map(_text, values.tolist())]  # so the values' codes start at 2
        columns.append(Coded(texts, np.append(0, codes + 2).astype(np.min_scalar_type(len(texts)))))
    return RowBlock(range(1, len(table) + 2), columns)


def workbook_part(path: PathLike) -> RowBlock:
    """The visible sheet that has the most cells."""
    sheets = _visible_sheets(path)
    sizes = {
        name: sum(cell.value is not None for row in formulas for cell in row)
        for name, (_, formulas) in sheets.items()
    }
    if not sizes:
        raise _unreadable(path)
    largest = max(sizes, key=sizes.__getitem__)
    if sum(map(bool, sizes.values())) > 1:
        notify(f"{path}: only the largest sheet, {quote(largest)}, was read")
    values, formulas = sheets[largest]
    _check_calculated(values, formulas, str(path))
    rows = ([_text(cell.value) for cell in row] for row in values)
    columns = [list(column) for column in zip_longest(*rows, fillvalue="")]
    for left, top, bottom in _merged_ranges(path, largest):
        # A cell that is merged over several rows is a value of each.
        if left <= len(columns):
            column = columns[left - 1]
            column[top:bottom] = column[top - 1 : top] * len(column[top:bottom])
    return RowBlock(range(1, len(values) + 1), list(columns))


def _visible_sheets(path: PathLike) -> dict[str, tuple[_Cells, _Cells]]:
    """Each sheet's cells twice: with the results of its formulas, and with the formulas."""
    sheets = {}
    with explaining(path, "read"), open(path, "rb") as stream:
        try:
            books = [_loaded(stream, read_only=True, data_only=only) for only in (True, False)]
            for values, formulas in zip(*(book.worksheets for book in books), strict=True):
                if values.sheet_state == "visible":
                    # Some programs write a wrong size, which would cut the sheet short.
                    values.reset_dimensions()
                    formulas.reset_dimensions()
                    sheets[values.title] = list(values.rows), list(formulas.rows)
        except Exception:  # openpyxl lets through whatever zipfile and the XML parser raise
            raise _unreadable(path) from None
    return sheets


def _loaded(stream: BinaryIO, **options: bool) -> Any:
    import openpyxl

    # It warns of what it would lose in saving the workbook, which is never done here.
    warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")
    return openpyxl.load_workbook(stream, **options)


def _merged_ranges(path: PathLike, title: str) -> list[tuple[int, int, int]]:
    """The first column, first row and last row of each merged range of a sheet, from 1."""
    import zipfile

    # Only openpyxl's slow mode gives the ranges, and most workbooks have none.
    with zipfile.ZipFile(path) as book:
        names = (name for name in book.namelist() if "worksheets/" in name)
        if not any(b"mergeCell " in book.read(name) for name in names):
            return []
    with open(path, "rb") as stream:
        ranges = _loaded(stream)[title].merged_cells.ranges
    return [(merged.min_col, merged.min_row, merged.max_row) for merged in ranges]


def _unreadable(path: PathLike) -> InputError:
    import zipfile

    cause = "this is not a sound .xlsx workbook with a visible sheet; save it again"
    try:
        with zipfile.ZipFile(path) as book:
            if _STRICT in book.read("xl/workbook.xml"):
                cause = 'this is a Strict Open XML workbook; save it as an "Excel Workbook" or CSV'
    except (zipfile.BadZipFile, KeyError):
        pass
    return InputError(cause, str(path))


def _check_calculated(values: _Cells, formulas: _Cells, source: str) -> None:
    for line, rows in enumerate(zip(values, formulas, strict=True), 1):
        for cell, formula in zip(*rows, strict=True):
            # A formula that gives "" has no value either, but is marked as text.
            if formula.data_type == "f" and cell.value is None and cell.data_type == "n":
                cause = "a formula that was never calculated; open the workbook and save it again"
                raise InputError(f"cell {formula.coordinate} holds {cause}", source, line)


def _text(value: object) -> str:
    """A cell as text that reads back as its value."""
    if isinstance(value, float):
        # In a text file 1.125 may mean 1125, which 1.1250 cannot.
        return re.sub(r"^(-?[1-9]\d{0,2}\.\d{3})$", r"\g<1>0", str(value).removesuffix(".0"))
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    # The format escapes control characters, as in _x000D_ for a carriage return.
    text = "" if value is None else str(value)
    return re.sub(r"([\t\r\n]|_x000[9AD]_)+", " ", text).strip()
