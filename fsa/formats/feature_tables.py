"""Finds the values in a feature table, whichever way round it is and however it is coded."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from fsa.errors import notify, quote
from fsa.margins import MOST
from fsa.segments.inventory import SIGNS
from fsa.sheets.cells import (
    LETTERS_IN_A_SEGMENT,
    cell,
    is_error,
    is_missing,
    letter_count,
    looks_numeric,
    mostly,
)
from fsa.sheets.headings import kinds_of
from fsa.sheets.schema import Column, Role, Schema
from fsa.sheets.sheet import Sheet
from fsa.sheets.table import DataTable

_SIGNS = SIGNS | {"'+": 1, "'-": -1, "—": -1}
_TERNARY = {"1": 1, "+1": 1, "-1": -1, "−1": -1, "0": 0}
_BINARY = {"1": 1, "0": -1, "x": 0, "true": 1, "false": -1, "yes": 1, "no": -1}
_NEEDS = "a feature table needs a row of feature names, then a row for each segment with +, - or 0"


@dataclass(frozen=True)
class FeatureGrid:
    """A table's `cells[row][column]`. Each row and each column has a line and a name."""

    rows: list[tuple[int, str]]
    columns: list[tuple[int, str]]
    cells: list[list[str]]

    def line(self, row: int, column: int) -> int:
        """A cell's line. Of its two names, one is in the header and the other on its line."""
        return max(self.rows[row][0], self.columns[column][0])

    def transposed(self) -> FeatureGrid:
        """The grid with its rows as columns."""
        return FeatureGrid(self.columns, self.rows, list(map(list, zip(*self.cells, strict=True))))


def _is_value(text: str) -> bool:
    """Whether a cell is meant as a value, though it may be a wrong one. x may be a segment."""
    return text in _SIGNS or looks_numeric(text) or (_plain(text) in _BINARY and text != "x")


def _first_column(free: list[Column], taken: Mapping[str, Column]) -> Column | None:
    """The first of text, as the rows' numbers may come before it. Segments may be numbers too."""
    columns = [c for c in free if c.filled and "serial" not in c.kinds]
    texts = [c for c in columns if c.type == "text" and "remark" not in c.kinds]
    return next(iter(texts or columns), None)


def _is_uclas(cells: Sequence[str]) -> bool:
    """The UCLA learner's header starts with an empty cell."""
    return not cells[0] and not any(map(_is_value, cells[1:2]))


FEATURE_TABLE = Schema(
    (
        Role("segments", ("segment", "feature")),  # over + and -, segment is a feature's name
        Role("segments", (), "any", _first_column),
    ),
    ("segments",),
    _NEEDS,
    "features",
    is_value=_is_value,
    is_header=_is_uclas,
)


def find_grid(sheet: Sheet) -> FeatureGrid:
    """The table with a row for each segment and a column for each feature, and no remarks."""
    if all(len(cells) == 1 for _, cells in sheet.head):
        sheet = sheet.rewritten(lambda line: "\t".join(line.split()))
    table = DataTable(sheet, FEATURE_TABLE)
    grid, remarks = _as_written(table)
    _check_lengths(sheet, grid)
    if is_transposed := _is_transposed(table, grid):
        rows = dict(zip(grid.rows, grid.cells, strict=True))
        for line, name in [row for row, cells in rows.items() if _is_remark(row[1], cells)]:
            table.left_out[line] = "a remark"
            del rows[line, name]
        grid = FeatureGrid(list(rows), grid.columns, list(rows.values())).transposed()
    if is_transposed or remarks or table.left_out:
        features = [c.place for c in table.columns if c is not table.key and c not in remarks]
        said = "the columns were read as segments, and the rows as features"
        table.tell({"features": features}, said if is_transposed else "")
    return grid


def _is_transposed(table: DataTable, grid: FeatureGrid) -> bool:
    """Whether the segments are along the top."""
    if not _are_segments(grid.columns):
        return False
    down_the_side = _are_segments(grid.rows)
    if down_the_side is None and table.key.kinds.isdisjoint({"segment", "feature"}):
        cause = "the segments may be the rows or the columns; head the first column"
        raise table.sheet.error(f"{cause} segment or feature, for what it holds")
    return "feature" in table.key.kinds if down_the_side is None else not down_the_side


def grid_values(sheet: Sheet, grid: FeatureGrid) -> list[list[int]]:
    """Each cell as +1, -1 or 0. What `0` means is settled by the other values in the table."""
    used = {_plain(text) for row in grid.cells for text in row} - {"0"}
    if used & _SIGNS.keys() or not (used - {"x"}) & (_TERNARY | _BINARY).keys():
        code, cure = _SIGNS, "+, - or 0"
    elif used & {"-1", "−1"}:
        code, cure = _TERNARY, "1, -1 or 0"
    else:
        code, cure = _BINARY, "1 for +, 0 for - or x for no value"
        if "1" in used:
            notify(f"{sheet.source}: 1 was read as + and 0 as -")
    for i, row in enumerate(grid.cells):
        for j, text in enumerate(row):
            if _plain(text) not in code and not _is_unspecified(text):
                raise sheet.error(
                    f"{quote(grid.rows[i][1])} has {quote(text)} for {grid.columns[j][1]}; "
                    f"write {cure}, in the same way all through the table",
                    grid.line(i, j),
                )
    return [[code.get(_plain(text), 0) for text in row] for row in grid.cells]


def _plain(text: str) -> str:
    return text.lower().removesuffix(".0")


def _is_unspecified(text: str) -> bool:
    return text == "?" or (is_missing(text) and not is_error(text))


def _are_segments(names: Sequence[tuple[int, str]]) -> bool | None:
    short = sum(letter_count(name) <= LETTERS_IN_A_SEGMENT for _, name in names)
    return MOST.says(short, len(names))


def _is_remark(name: str, cells: Sequence[str]) -> bool:
    """Whether a name is that of a remark or a count, and its cells are not a feature's."""
    used = set(map(_plain, filter(None, cells)))
    is_coded = "+" in used or {"0", "1"} <= used <= {*_TERNARY, *_BINARY}
    return not is_coded and not kinds_of(name).isdisjoint({"remark", "frequency", "serial"})


def _as_written(table: DataTable) -> tuple[FeatureGrid, list[Column]]:
    """The grid as the file has it, and the columns that are remarks or counts."""
    header, body, line = table.header, table.rows(), table.header_line
    if line is None:
        raise table.sheet.error(f"there is no header; {_NEEDS}")
    # R leaves out the header's first cell.
    if header[0] and all(len(c) == len(header) + 1 and _is_value(c[-1]) for _, c in body):
        header = ["", *header]
    kept, remarks = [], []
    for column in table.columns:
        name = cell(header, column.place)
        if column is table.key or not (name or column.filled):
            continue
        words = [t for t in column.filled if any(map(str.isalpha, t)) and t not in ("x", "NA")]
        is_worded = column.type == "text" and mostly(len(words), len(column.filled))
        if _is_remark(name, column.filled) or (not name and column.place < table.key.place):
            remarks.append(column)
        elif not is_worded:
            kept.append(column.place)
        elif name and len(set(words)) < len(words) == len(body) and " " not in "".join(words):
            raise table.sheet.error(
                f"{quote(name)} has values such as {quote(words[0])}; give each of them a column "
                "of + and -, or head this one notes to leave it out",
                line,
            )
        else:
            remarks.append(column)
    if not kept:
        raise table.sheet.error(f"there are no features; {_NEEDS}")
    grid = FeatureGrid(
        [(number, cell(cells, table.key.place)) for number, cells in body],
        [(line, cell(header, place)) for place in kept],
        [[cell(cells, place) for place in kept] for _, cells in body],
    )
    return grid, remarks


def _check_lengths(sheet: Sheet, grid: FeatureGrid) -> None:
    """Refuse a row whose values may have slipped into other columns."""
    named = max((index + 1 for index, (_, name) in enumerate(grid.columns) if name), default=0)
    # Short rows are plausible only in a table that leaves other cells empty too.
    uses_blanks = any(not row[i] and any(row[i:]) for row in grid.cells for i in range(named))
    widths = sheet.widths()
    for (line, name), row in zip(grid.rows, grid.cells, strict=True):
        is_short = any(row) and not row[named - 1] and widths.get(line, named + 1) <= named
        if any(row[named:]) or (is_short and not uses_blanks):
            raise sheet.error(
                f"{quote(name)} has {sum(map(bool, row))} values for {named} headings; give it "
                "one for each, with 0 for unspecified",
                line,
            )
