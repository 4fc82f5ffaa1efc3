"""Rows of cells from a file as people save it: tabs, commas, semicolons, or a workbook."""

from __future__ import annotations

import csv
import re
import unicodedata
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice, repeat, zip_longest
from pathlib import Path
from typing import TYPE_CHECKING

from fsa.errors import InputError
from fsa.files import PathLike, TextFile
from fsa.sheets.columns import Row, RowBlock, composed, split_wide, without_tail
from fsa.sheets.separators import (
    EDGE_ROWS,
    QUOTED,
    SAMPLE_ROWS,
    Census,
    records,
    spans_lines,
    spread,
)
from fsa.sheets.workbooks import frame_part, workbook_part

if TYPE_CHECKING:
    from pandas import DataFrame

_WIDE = 8  # columns; with more, arrays split the lines faster than strings do
# What our CSV output, like others', puts before text that a spreadsheet would run as a formula.
_FORMULA_GUARD = re.compile(r"^'(?=\s*[-=+@])")


def open_sheet(table: Sheet | PathLike | DataFrame) -> Sheet:
    """The cells of a text file, a workbook or a DataFrame."""
    if isinstance(table, Sheet):
        return table
    if hasattr(table, "columns"):
        return Sheet(frame_part(table), "the DataFrame (with its header as line 1)")
    if Path(table).suffix.lower() in (".xlsx", ".xlsm"):
        return Sheet(workbook_part(table), str(table))
    file = TextFile(table)
    return TextSheet(file, file.source, guarded=Path(table).suffix.lower() == ".csv")


class Sheet:
    """Cells that are held in memory. Rows that are empty are passed over."""

    delimiter = "\t"

    def __init__(self, cells: RowBlock, source: str) -> None:
        self._cells, self.source = _without_empty_rows(cells), source

    @staticmethod
    def of_rows(rows: Sequence[Row], source: str) -> Sheet:
        """The sheet of some rows."""
        columns = zip_longest(*(cells for _, cells in rows), fillvalue="")
        return Sheet(RowBlock([line for line, _ in rows], list(map(list, columns))), source)

    def error(self, message: str, line: int | None = None) -> InputError:
        """An error about this file."""
        return InputError(message, self.source, line)

    def parts(self) -> Iterator[RowBlock]:
        """All the rows, many at a time and by column. This is the fast way in."""
        if self._cells.lines:
            yield self._cells

    def rows(self) -> Iterator[Row]:
        """All the rows in NFC, without the empty cells at their ends."""
        return map(self._row, range(len(self._cells.lines)))

    @cached_property
    def head(self) -> list[Row]:
        """The first rows: where a title or a header would be."""
        return list(islice(self.rows(), EDGE_ROWS))

    @cached_property
    def sample(self) -> list[Row]:
        """In order: the first rows, some hundreds from all over the table, and the last."""
        count = len(self._cells.lines)
        ends = *range(count)[:EDGE_ROWS], *range(count)[-EDGE_ROWS:]
        chosen = {*ends, *spread(count, SAMPLE_ROWS)}
        return list(map(self._row, sorted(chosen)))

    @cached_property
    def lines(self) -> list[str]:
        """The `sample` as lines of text."""
        return ["\t".join(cells) for _, cells in self.sample]

    def rewritten(self, rewrite: Callable[[str], str]) -> Sheet:
        """The sheet of a format whose lines `rewrite` turns into cells with tabs between."""
        rows = [(line, rewrite("\t".join(cells)).split("\t")) for line, cells in self.rows()]
        return Sheet.of_rows(rows, self.source)

    def widths(self) -> dict[int, int]:
        """How many cells each line was written with, where lines can differ in that."""
        return {}

    def _row(self, row: int) -> Row:
        return self._cells.lines[row], composed(self._cells.row(row))


class TextSheet(Sheet):
    """A text file, which each method reads afresh, so that memory does not grow with it.

    Args:
        text: Its blocks of whole lines.
        source: Its name.
        guarded: Whether it may have a `'` before text that a spreadsheet would run.
        rewrite: Turns each line into cells with tabs between, in place of the usual separators.
    """

    def __init__(
        self,
        text: Iterable[str],
        source: str,
        guarded: bool = False,
        rewrite: Callable[[str], str] | None = None,
    ) -> None:
        self.text, self.source, self._rewrite = text, source, rewrite
        # Excel's way to name the separator.
        self._declared = re.match(r'"?sep=(.)"? *(\n|$)', next(iter(text), ""))
        self._marks = {"\t"}
        if rewrite is None:
            census = Census(text, self._declared[1] if self._declared else None)
            self.delimiter, self._marks, self.lines = census.delimiter, census.marks, census.sample
        self._guarded = guarded or self.delimiter != "\t"
        self._multiline = '"' in self._marks and spans_lines(text, self.delimiter)

    def rewritten(self, rewrite: Callable[[str], str]) -> Sheet:
        return TextSheet(self.text, self.source, rewrite=rewrite)

    def widths(self) -> dict[int, int]:
        numbered = (pair for first, lines in self._blocks() for pair in enumerate(lines, first))
        return {line: text.count(self.delimiter) + 1 for line, text in numbered}

    def parts(self) -> Iterator[RowBlock]:
        for first, lines in self._blocks():
            numbers = range(first, first + len(lines))
            if (part := _without_empty_rows(RowBlock(numbers, self._columns(lines, first)))).lines:
                yield part

    def rows(self) -> Iterator[Row]:
        for first, lines in self._blocks():
            yield from filter(lambda row: row[1], map(self._split, enumerate(lines, first)))

    @cached_property
    def sample(self) -> list[Row]:
        drawn: list[tuple[int, str]] = []
        last: deque[tuple[int, str]] = deque(maxlen=EDGE_ROWS)
        by_width: dict[int, tuple[int, str]] = {}  # so that a column of few cells is seen
        blank = f' \t"{self.delimiter}'
        for first, lines in self._raw_blocks():
            # Reservoir sampling by blocks: each gets its share of the lines seen so far.
            quota = round(SAMPLE_ROWS * len(lines) / (first + len(lines) - 1))
            drawn = [drawn[i] for i in spread(len(drawn), SAMPLE_ROWS - quota)]
            drawn += [(first + i, lines[i]) for i in spread(len(lines), quota)]
            filled = (i for i in reversed(range(len(lines))) if lines[i].strip(blank))
            last.extend((first + i, lines[i]) for i in sorted(islice(filled, EDGE_ROWS)))
            if self.delimiter in self._marks:
                widths = list(map(str.count, lines, repeat(self.delimiter)))
                for place in map(widths.index, set(widths) - by_width.keys()):
                    by_width[widths[place]] = first + place, lines[place]
        chosen, rewrite = {*drawn, *last, *by_width.values()}, self._rewrite or str
        rows = dict([*(self._split((line, rewrite(text))) for line, text in chosen), *self.head])
        return [row for row in sorted(rows.items()) if row[1]]

    def _blocks(self) -> Iterator[tuple[int, list[str]]]:
        for first, lines in self._raw_blocks():
            yield first, lines if self._rewrite is None else list(map(self._rewrite, lines))

    def _raw_blocks(self) -> Iterator[tuple[int, list[str]]]:
        """All the lines, many at a time, with the number of the first.

        A row whose quoted cell spans lines comes whole, in the place of its first line, and its
        other lines are empty.
        """
        # Files that were joined leave their byte order marks at the starts of lines.
        blocks = (text.replace("\ufeff", "").split("\n") for text in self.text)
        first = 1
        for lines in records(blocks, self.delimiter) if self._multiline else blocks:
            if first == 1 and self._declared:
                lines[0] = ""
            yield first, lines
            first += len(lines)

    def _split(self, numbered: tuple[int, str]) -> Row:
        line, text = numbered
        cells = next(self._split_lines([unicodedata.normalize("NFC", text)], line))
        return line, without_tail(self._trimmed(cells))

    def _columns(self, lines: list[str], first: int) -> list[Sequence[str]]:
        columns: Iterable[Sequence[str]]
        mark = self.delimiter
        if '"' in self._marks:
            columns = zip_longest(*self._split_lines(lines, first), fillvalue="")
        elif mark not in self._marks:
            columns = [lines]
        elif max(counts := set(map(str.count, lines, repeat(mark)))) >= _WIDE and mark.isascii():
            wide = split_wide(lines, mark)
            return [self._trimmed(cells) if isinstance(cells, list) else cells for cells in wide]
        elif len(counts) == 1:  # where the rows are equally long, one split does for them all
            cells, width = mark.join(lines).split(mark), counts.pop() + 1
            columns = [cells[column::width] for column in range(width)]
        else:
            columns = zip_longest(*map(str.split, lines, repeat(mark)), fillvalue="")
        return list(map(self._trimmed, columns))

    def _split_lines(self, lines: Iterable[str], first: int) -> Iterator[list[str]]:
        """Each line's untrimmed cells."""
        rows: Iterator[list[str]] = map(_tabbed_cells, lines)
        if self.delimiter != "\t":
            trimmed = map(str.rstrip, lines)
            rows = csv.reader(trimmed, delimiter=self.delimiter, skipinitialspace=True, strict=True)
        line_number = first
        try:
            for cells in rows:
                yield cells
                line_number += 1
        except csv.Error:
            raise self.error(
                'a quote mark is not closed at the end of its cell; write "" for one inside a '
                "quoted cell, or save the file with tabs",
                line_number,
            ) from None

    def _trimmed(self, cells: Sequence[str]) -> list[str]:
        if self._guarded and "'" in "".join(cells):
            return [_FORMULA_GUARD.sub("", text).strip() for text in cells]
        return list(map(str.strip, cells))


def _tabbed_cells(line: str) -> list[str]:
    """Among tabs quote marks are text, unless a spreadsheet wrapped a whole cell in them."""
    if '"' not in line:
        return line.split("\t")
    if "\n" in line:
        return next(csv.reader([line], delimiter="\t"))
    return [
        text[1:-1].replace('""', '"') if QUOTED.fullmatch(text) else text
        for text in line.split("\t")
    ]


def _without_empty_rows(part: RowBlock) -> RowBlock:
    if any(map(all, part.columns)):  # one full column shows that no row is empty
        return part
    empty: Iterable[int] = range(len(part.lines))
    for cells in part.columns:
        empty = [row for row in empty if not cells[row]]
    dropped = set(empty)
    return part.take([r for r in range(len(part.lines)) if r not in dropped]) if dropped else part
