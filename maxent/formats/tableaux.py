"""Tableau files: OTSoft, the MaxEnt Grammar Tool, maxent.ot, hgR, workbooks and DataFrames."""

from __future__ import annotations

import os
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from fsa.arrays import Array, numbered, offsets
from fsa.errors import InputError, located, quote
from fsa.formats.files import PathLike, write_text
from fsa.formats.sheets import Row, Sheet, cell, find_column, heading, looks_numeric, number
from fsa.formats.tables import table_text
from maxent.fitting.choices import dense
from maxent.formats.violations import parse_cells
from maxent.tableaux.tableaux import Tableaux

_TRAILER = "[end of tableaux]"
_SOLUTION = "Input: "


@dataclass
class _Rows:
    """A file's rows as written, before they are grouped into tableaux.

    Column 0 of `numbers` is the frequency, and the rest are violations.
    """

    names: list[str]
    abbreviations: list[str]
    labels: list[list[str]]
    proportions: bool
    source: str | None = None
    lines: list[int] = field(default_factory=list)
    numbers: Any = None

    def error(self, row: int, message: str) -> InputError:
        if self.source is None:
            return InputError(f"row {row + 1}: {message}")
        return InputError(message, self.source, self.lines[row])


def read_tableaux(data: Tableaux | PathLike | Any) -> Tableaux:
    """Tableaux from a file of any of the field's tools, or from a DataFrame laid out like one.

    The columns are input, candidate, optionally `hidden`, frequency, then the constraints. Where
    blank inputs continue a tableau, each named row starts one. Where every row names its input,
    rows with the same input are one tableau, and identical rows add their frequencies.
    """
    if isinstance(data, Tableaux):
        return data
    if not isinstance(data, str | os.PathLike):
        return _grouped(_frame_rows(data))
    sheet = Sheet(data)
    with located(sheet.source):
        return _grouped(_sheet_rows(sheet))


def _headed(header: Sequence[str], abbreviations: Sequence[str] = ()) -> _Rows:
    """Empty rows for a header, which starts at the input's column."""
    width = 3 if heading(cell(header, 2)) in ("hidden", "hr", "parse") else 2
    names = list(header[width + 1 :])
    for index, name in enumerate(names):
        if not name or name in names[:index]:
            cause = f"the name {quote(name)} is used twice" if name else "a constraint has no name"
            raise InputError(f"{cause}; give each column of violations its own")
    short = [cell(abbreviations, width + 1 + i) or name for i, name in enumerate(names)]
    proportions = width == 2 and heading(cell(header, 2)) == "probability"
    return _Rows(names, short, [[] for _ in range(width)], proportions)


def _frame_rows(frame: Any) -> _Rows:
    from scipy.sparse import csc_array

    if not hasattr(frame, "iloc") or frame.shape[1] < 3 or not len(frame):
        raise InputError("give a file, or a DataFrame of input, candidate, frequency, violations")
    import pandas

    rows = _headed([str(name) for name in frame.columns])
    width = len(rows.labels)
    for column, labels in enumerate(rows.labels):
        values = frame.iloc[:, column].astype(object)
        labels += [str(value).strip() for value in values.where(values.notna(), "").tolist()]
    places, values = [], []
    for column in range(width, frame.shape[1]):
        cells = frame.iloc[:, column]
        if not pandas.api.types.is_numeric_dtype(cells):
            cells = cells.astype(object).where(cells.astype(str).str.strip() != "", 0)
        numbers = pandas.to_numeric(cells.fillna(0), errors="coerce").to_numpy(float)
        for row in np.flatnonzero(~np.isfinite(numbers))[:1]:
            raise rows.error(
                row, f"{cells.iloc[row]!r} under {cells.name} is not a number; correct it"
            )
        places.append(np.flatnonzero(numbers))
        values.append(numbers[places[-1]])
    bounds = offsets(np.array(list(map(len, places))))
    shape = len(frame), len(places)
    rows.numbers = csc_array(
        (np.concatenate(values), np.concatenate(places), bounds), shape
    ).tocsr()
    return rows


def _sheet_rows(sheet: Sheet) -> _Rows:
    from scipy.sparse import csr_array

    line, header, abbreviations, indent = _header(sheet)
    with located(sheet.source, line):
        rows = _headed(header, abbreviations)
    rows.source, width = sheet.source, len(rows.labels)
    parts = []
    for numbers, cells in _body(sheet, line + 1, indent + width):
        columns = list(zip(*cells, strict=True))[indent:]
        for labels, column in zip(rows.labels, columns, strict=False):
            texts = [text.strip() for text in column]
            labels += (
                texts
                if "".join(texts).isascii()
                else [unicodedata.normalize("NFC", t) for t in texts]
            )
        owners, *rest = parse_cells(
            list(columns[-1]), sheet.delimiter, ["frequency", *rows.names], numbers
        )
        parts.append((owners + len(rows.lines), *rest))
        rows.lines += numbers
    if not parts:
        raise InputError("there are no candidates; put one on each row below the header")
    owners, places, values = map(np.concatenate, zip(*parts, strict=True))
    bounds = offsets(np.bincount(owners, minlength=len(rows.lines)))
    rows.numbers = csr_array((values, places, bounds), (len(rows.lines), len(rows.names) + 1))
    return rows


def _header(sheet: Sheet) -> tuple[int, list[str], list[str], int]:
    """The header's last line, its names and abbreviations, and the columns before the input's."""
    head: list[Row] = sheet.head
    if head and head[0][1][0].startswith(_SOLUTION):
        return 0, ["", "", "", *head[0][1][1:]], [], 0
    if head[1:] and all(len(cells) == 3 and looks_numeric(cells[1]) for _, cells in head[1:]):
        raise InputError("this looks like a bias file; give it with --bias, after the tableaux")
    for index, (line, cells) in enumerate(head):
        if looks_numeric(cell(cells, 2)) and cell(cells, 1):
            break
        if len(cells) > 3 or (len(cells) == 3 and all(cells)):
            # R writes row numbers in a column of their own.
            indent = int(not cells[0] and find_column(cells, "input") == 1)
            below = head[index + 1] if index + 1 < len(head) else (0, [])
            worded = all(not looks_numeric(text) for text in below[1][2:]) and len(below[1]) > 3
            if worded and (not below[1][1] or heading(below[1][0]) == "input"):
                return below[0], cells[indent:], below[1][indent:], indent
            return line, cells[indent:], [], indent
    raise InputError(
        "there is no header; the first row needs three cells for input, candidate and frequency, "
        "then the constraints' names, with tabs or commas between them"
    )


def _body(sheet: Sheet, start: int, width: int) -> Iterator[tuple[list[int], list[list[str]]]]:
    """Blocks of line numbers and rows, each row its `width` labels and then all its numbers."""
    mark = sheet.delimiter
    blocks = sheet.blocks() if start > 1 else iter([(1, list(_echoed(sheet)))])
    for first, lines in blocks:
        numbers, rows, ended = [], [], False
        for line_number, line in enumerate(lines, first):
            if line_number < start or not line.strip(mark + " "):
                continue
            if ended := line[:17].lower() == _TRAILER:
                break
            if '"' in line:
                cells = next(sheet.split([line], line_number), (0, []))[1]
                if not cells:
                    continue
                # A decimal comma in quotes must not become two cells.
                with located(sheet.source, line_number):
                    numeric = [repr(number(c)) if mark in c else c for c in cells[width:]]
                cells = [*cells[:width], mark.join(numeric)]
            else:
                cells = line.split(mark, width)
            numbers.append(line_number)
            rows.append(cells if len(cells) > width else cells + [""] * (width + 1 - len(cells)))
        if rows:
            yield numbers, rows
        if ended:
            return


def _echoed(sheet: Sheet) -> Iterator[str]:
    """The tableaux that the Grammar Tool repeats in its output, line for line as it read them."""
    name = ""
    for _, lines in sheet.blocks():
        for line in lines:
            if line.startswith("|weights|"):
                return
            if line.startswith(_SOLUTION):
                name = line.split(sheet.delimiter)[0].removeprefix(_SOLUTION)
            if line.startswith(_SOLUTION) or sheet.delimiter not in line:
                yield ""
            else:
                yield f"{name}{sheet.delimiter}{line}"
                name = ""


def _grouped(rows: _Rows) -> Tableaux:
    inputs, candidates, *hidden = rows.labels
    frequencies, violations = rows.numbers[:, [0]].toarray().ravel(), rows.numbers[:, 1:]
    if not inputs[0]:
        raise rows.error(0, "the first candidate has no input; name it in the first column")
    if "" in candidates:
        raise rows.error(candidates.index(""), "the candidate is missing; name it in column 2")
    for row in np.flatnonzero(frequencies < 0)[:1]:
        raise rows.error(row, "the frequency is negative; correct it")
    order = np.arange(len(inputs))
    continued = "" in inputs
    tableau = np.cumsum(list(map(bool, inputs))) - 1 if continued else _numbers(inputs)
    named = numbered(tableau * len(inputs) + _numbers(candidates))[0]
    if not continued and not hidden and named.max() + 1 < len(named):
        # Rows are identical if their names and a random combination of their violations agree.
        digest = violations @ np.random.default_rng(0).random(violations.shape[1])
        copies, order = numbered(named + 1j * digest)
        frequencies = np.bincount(order[copies], frequencies, len(inputs))
    order = order[np.lexsort([named[order] if hidden else order, tableau[order]])]
    starts = np.flatnonzero(np.diff(tableau[order], prepend=-1))
    frequencies, overt = frequencies[order], None
    if hidden:
        overt = np.flatnonzero(np.diff(named[order], prepend=-1))
        frequencies = _once_each(frequencies, overt, rows, order)
    if rows.proportions:
        totals = np.add.reduceat(frequencies, starts)
        frequencies /= np.where(totals > 0, totals, 1)[tableau[order]]
    places = order.tolist()
    return Tableaux(
        rows.names,
        [inputs[row] for row in order[starts].tolist()],
        starts,
        [candidates[row] for row in places],
        frequencies,
        violations[order],
        rows.abbreviations,
        [hidden[0][row] for row in places] if hidden else None,
        overt,
        rows.source,
        np.array(rows.lines)[order] if rows.lines else None,
    )


def _numbers(names: list[str]) -> Array:
    """Each name's number, in order of first appearance."""
    numbers = {name: index for index, name in enumerate(dict.fromkeys(names))}
    return np.fromiter(map(numbers.__getitem__, names), np.intp, len(names))


def _once_each(frequencies: Array, overt: Array, rows: _Rows, order: Array) -> Array:
    """A candidate's frequency, which hgR repeats on each of its parses, on the first alone."""
    largest = np.maximum.reduceat(frequencies, overt)
    repeated = np.repeat(largest, np.diff(overt, append=len(frequencies)))
    for row in np.flatnonzero((frequencies != 0) & (frequencies != repeated))[:1]:
        raise rows.error(order[row], "parses of one candidate differ in frequency; make them equal")
    return np.bincount(overt, largest, len(frequencies))


def write_otsoft(tableaux: Tableaux, path: PathLike) -> None:
    """Write the file that OTSoft, the Grammar Tool and maxent.ot read."""
    if tableaux.overt is not None:
        raise InputError("OTSoft files have no hidden structure; drop that column first")
    inputs = [""] * len(tableaux.candidates)
    for start, name in zip(tableaux.starts.tolist(), tableaux.inputs, strict=True):
        inputs[start] = name
    counts = dense(tableaux.violations).T
    columns = [inputs, list(tableaux.candidates), tableaux.frequencies, *counts]
    _, *body = table_text([{str(index): column for index, column in enumerate(columns)}])
    headers = tableaux.constraints, tableaux.abbreviations or tableaux.constraints
    write_text(
        path, "".join("\t".join(["", "", "", *names]) + "\n" for names in headers) + "".join(body)
    )
