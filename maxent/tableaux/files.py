"""Tableau files: OTSoft, the MaxEnt Grammar Tool, maxent.ot, hgR, Praat, workbooks, DataFrames."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import takewhile
from typing import TYPE_CHECKING, Any, TypeAlias

from fsa.errors import InputError, located, notify
from fsa.files import PathLike
from fsa.sheets.cells import looks_numeric
from fsa.sheets.columns import Row
from fsa.sheets.sheet import Sheet, open_sheet
from fsa.sheets.table import DataTable
from maxent.tableaux import praat
from maxent.tableaux.assembly import Said, assemble
from maxent.tableaux.columns import TABLEAUX
from maxent.tableaux.grid import Grid
from maxent.tableaux.responses import with_responses
from maxent.tableaux.scales import as_list
from maxent.tableaux.tableaux import Tableaux

if TYPE_CHECKING:
    from pandas import DataFrame

TableauData: TypeAlias = "Tableaux | Sheet | PathLike | DataFrame | Mapping[str, Any]"

_ECHO = "Input: "  # how the Grammar Tool's output begins each tableau
_TRAILER = "[end of tableaux]"  # OT-Help's
_SIGNS_DROPPED = (
    "every violation has a minus sign, as in Harmonic Grammar, so -1 is read as one violation; "
    "if they are rewards, name one in `keep_columns`"
)


def read_tableaux(
    data: TableauData,
    *,
    keep_columns: Iterable[str] = (),
    ignore_columns: Iterable[str] = (),
    by: Iterable[str] = (),
    covariates: Iterable[str] = (),
    frequencies: TableauData | None = None,
    observed: bool = True,
) -> Tableaux:
    """Read tableaux from a file of any of the field's tools, or from a table laid out like one.

    The columns are input, candidate, optionally `hidden`, frequency, and then the constraints.
    Speakers, remarks and a solver's figures are told from constraints, with a notice.

    Args:
        data: A text file, a workbook, a DataFrame or a dictionary of columns.
        keep_columns: Columns that are constraints, whatever they look like.
        ignore_columns: Columns that are not.
        by: Columns that group the tableaux, such as the speaker. Each group has its own.
        covariates: Columns that weights will be scaled by.
        frequencies: Responses, in place of the tableaux' own frequencies: a Praat
            PairDistribution, or a table of input, output and optionally frequency.
        observed: Whether some column must be the frequency, whatever its heading.

    Returns:
        The tableaux, in the order of their first rows.

    Example:
        >>> rows = {"Input": "pat", "Output": ["pa", "pat"], "Frequency": [3, 1], "NoCoda": [0, 1]}
        >>> maxent.read_tableaux(rows)
        <1 tableau with 2 candidates and 1 constraint>
    """
    keep, ignore, by, covariates = map(as_list, (keep_columns, ignore_columns, by, covariates))
    # The inputs may be groups too, even in OTSoft's files, which give them no heading.
    as_groups = [name for name in by if name.lower() == "input"]
    by = [name for name in by if name not in as_groups]
    alone = frequencies is None  # if not, a column may be in either file
    tableaux = _read(data, [keep, ignore, by, covariates], alone, observed and alone, keep)
    if frequencies is not None:
        sheet = source_of(frequencies)
        if isinstance(sheet, Tableaux):
            raise InputError("this holds no frequencies; give a PairDistribution", sheet.source)
        with located(sheet.source):
            grid = _grid(sheet, [*by, *covariates, *ignore])
            tableaux = with_responses(tableaux, grid, [*by, *covariates], ignore)
    return _with_input_labels(tableaux, as_groups)


def _with_input_labels(tableaux: Tableaux, names: Iterable[str]) -> Tableaux:
    for name in set(names) - set(tableaux.labels):
        inputs = [tableaux.inputs[owner] for owner in tableaux.owners.tolist()]
        tableaux = replace(tableaux, labels={**tableaux.labels, name: inputs})
    return tableaux


def read_alike(
    data: TableauData, fitted: Tableaux, ignore: Iterable[str] = (), covariates: Iterable[str] = ()
) -> Tableaux:
    """New tableaux, in which any column that is named for a `fitted` constraint is one."""
    labels = [name for name in fitted.labels if name.lower() != "input"]
    names = [fitted.constraints, [*labels, *ignore], [], covariates]
    rewards = fitted.constraints if (fitted.violations < 0).sum() else ()
    new = _read(data, names, required=False, rewards=rewards)
    return _with_input_labels(new, set(fitted.labels) - set(labels))


def _read(
    data: TableauData,
    names: Iterable[Iterable[str]],
    required: bool,
    observed: bool = True,
    rewards: Iterable[str] = (),
) -> Tableaux:
    """`names` are those of the columns in each field of `Said`. `rewards` keep their signs."""
    found = source_of(data)
    if isinstance(found, Tableaux):
        return found
    names = list(map(list, names))
    with located(found.source):
        grid = _grid(found, [name for some in names for name in some])
        tableaux = assemble(grid, Said(*(grid.places(some, required) for some in names)), observed)
    if any((grid.columns[place].values < 0).any() for place in grid.places(rewards, False)):
        return tableaux
    marks = tableaux.violations.data
    if len(marks) and (marks < 0).all():
        notify(grid.about(_SIGNS_DROPPED))
        return replace(tableaux, violations=-tableaux.violations)
    return tableaux


def _grid(sheet: Sheet, reserved: list[str]) -> Grid:
    if len(sheet.head) > 1 and all(_is_bias(cells) for _, cells in sheet.head[1:]):
        raise InputError("this looks like a bias file; give it with `bias`, after the tableaux")
    table = DataTable(sheet, TABLEAUX, reserved=reserved)
    if not table.header:
        raise InputError(
            "there is no header; the first row needs three cells for input, candidate and "
            "frequency, then the constraints' names, with tabs or commas between them"
        )
    # An unquoted comma in a name would put each later name out of step.
    opened = [name for name in table.header if name.count("(") > name.count(")")]
    closed = [name for name in table.header if name.count("(") < name.count(")")]
    if opened and closed and not table.columns[-1].filled:
        cause = f"a comma has cut a name in two ({opened[0]}, {closed[0]}); put it in quote marks"
        raise sheet.error(cause, table.header_line)
    return Grid.of(table)


def _is_bias(cells: list[str]) -> bool:
    return len(cells) == 3 and list(map(looks_numeric, cells)) == [False, True, True]


def source_of(data: TableauData) -> Tableaux | Sheet:
    """Tableaux that need no more reading, or else a table's cells."""
    if isinstance(data, Tableaux | Sheet):
        return data
    if not isinstance(data, str | os.PathLike):
        return open_sheet(_as_frame(data))
    file = praat.open_binary(data)
    if file is None:
        sheet = open_sheet(data)
        file = praat.open_praat(sheet)
    if file is not None:
        if file.kind == "OTGrammar":
            return praat.grammar_tableaux(file)
        return Sheet(praat.pair_rows(file), file.source)
    first_row = sheet.head[0][1] if sheet.head else []
    if len(first_row) > 1 and first_row[0].startswith(_ECHO):
        return Sheet.of_rows(list(_echoed(sheet)), sheet.source)
    if any(cells[0].lower() == _TRAILER for _, cells in sheet.sample):
        rows = takewhile(lambda row: row[1][0].lower() != _TRAILER, sheet.rows())
        return Sheet.of_rows(list(rows), sheet.source)
    return sheet


def _as_frame(data: Any) -> DataFrame:
    import pandas

    table = pandas.DataFrame(data) if isinstance(data, Mapping) else data
    if not isinstance(table, pandas.DataFrame) or table.shape[1] < 2 or not len(table):
        raise InputError("give a file, or a DataFrame of input, candidate, frequency, violations")
    return table


def _echoed(sheet: Sheet) -> Iterator[Row]:
    """The tableaux that the Grammar Tool repeats in its output, laid out as it read them."""
    name, is_first = "", True
    for line, cells in takewhile(lambda row: "|weights|" not in row[1][0], sheet.rows()):
        if cells[0].startswith(_ECHO):
            if is_first:
                yield line, ["", "", "", *cells[1:]]
            name, is_first = cells[0].removeprefix(_ECHO), False
        elif len(cells) > 1:
            yield line, [name, *cells]
            name = ""
