"""From a grid of cells to tableaux: the steps, in order."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from fsa.arrays import Array, numbered_rows, offsets, run_lengths
from fsa.errors import InputError, listing, quote
from fsa.sheets.cells import cell
from fsa.sheets.numbers import are_serial
from maxent.tableaux import grouping
from maxent.tableaux.columns import (
    COUNTS,
    Roles,
    check_parses,
    find_roles,
    is_label,
    names_groups,
    rival_codes,
    unclear,
)
from maxent.tableaux.grid import BLANK, Grid, GridColumn
from maxent.tableaux.nested import flattened
from maxent.tableaux.responses import by_group
from maxent.tableaux.solvers import solver_columns
from maxent.tableaux.tableaux import Tableaux

_NO_INPUT = "(input)"


class Said(NamedTuple):
    """The places of the columns that the user has spoken of."""

    kept: set[int]  # constraints
    ignored: set[int]  # no constraints
    by: set[int]  # groups
    covariates: set[int]  # what weights are scaled by


def assemble(grid: Grid, said: Said, observed: bool) -> Tableaux:
    """The tableaux in the rows below a header. Unless `observed`, they need no frequencies."""
    kept, named = said.kept, said.by | said.covariates
    roles = find_roles(grid, kept | said.ignored | named, observed)
    grid = flattened(grid, roles, said.ignored | named)
    if roles.input is not None and not said.by and not any(map(names_groups, grid.columns)):
        for place in sorted(said.covariates):
            grouping.check_each_input_has(grid, grid.columns[place], grid.columns[roles.input])
    grid = replace(
        grid,
        columns=[
            grouping.completed(grid, c) if i in named else c for i, c in enumerate(grid.columns)
        ],
    )
    candidates = grid.columns[roles.candidate]
    if (blank := candidates.types == BLANK).any():
        row = int(blank.argmax())
        raise grid.error(f"the candidate is missing; name it in column {roles.candidate + 1}", row)
    for form in roles.input, roles.candidate, roles.hidden:
        if form is not None:
            grid.check_forms(grid.columns[form])

    tableau = _by_input(grid, roles)  # (rows,)
    check_parses(grid, roles, tableau)
    labels, numeric = _other_columns(grid, roles, kept, said.ignored | named, tableau)
    labels += [grid.columns[place] for place in sorted(named | said.ignored) if place in roles]
    by = [grid.columns[place] for place in sorted(said.by)]
    groups = [label for label in labels if label in by or names_groups(label)]
    for label in groups:
        if grid.columns.index(label) not in roles:
            grouping.check_spellings(grid, label)
    # OTSoft and maxent.ot take a blank count for 0, and their files have no groups.
    are_items = all("item" in label.kinds for label in groups)  # which only number the tableaux
    frequencies = grid.counts(roles.frequency, blank_is_zero=are_items or not observed)
    for column in list(numeric):
        # One candidate's violations are the same for every speaker, so these are none.
        describes = grouping.describes_groups(column, groups, tableau, candidates.codes)
        if describes and grid.columns.index(column) not in kept:
            numeric.remove(column)
            labels.append(column)

    def explained(whole: Array, divided: Array) -> bool:
        return grouping.explains(whole, divided, rival_codes(grid, roles), _contents(grid, numeric))

    no_inputs, all_observed = roles.input is None, bool(frequencies.all())
    tableau, dividing = grouping.by_labels(
        grid, tableau, candidates.codes, labels, no_inputs, by, explained, all_observed
    )
    keys = _partial_groups(grid, said, tableau, candidates)
    if keys and roles.hidden is not None:
        raise InputError(
            f"some value of {quote(keys[0].name)} lacks candidates that others have; list them "
            "all, or give the responses as `frequencies`"
        )
    sure = [grid.columns[place] for place in kept]
    counts = _constraints(grid, numeric, sure, tableau, frequencies)
    _tell(grid, roles, counts, labels, dividing, observed)
    tableaux, rows = _tableaux(grid, roles, tableau, frequencies, counts, labels)
    return by_group(tableaux, grid, rows, frequencies, labels, keys) if keys else tableaux


def _partial_groups(
    grid: Grid, said: Said, tableau: Array, candidates: GridColumn
) -> list[GridColumn]:
    """The columns whose groups list only their own responses, and are yet to get whole tableaux."""
    by = [grid.columns[place] for place in sorted(said.by)]
    keys = [c for c in by if grouping.paired(tableau, c.codes).max() > tableau.max()]
    for column in (grid.columns[place] for place in sorted(said.covariates)):
        divided = grouping.paired(tableau, column.codes)
        if grouping.separates_repeats(tableau, divided, candidates.codes):
            keys.append(column)
    return keys


def _tell(
    grid: Grid,
    roles: Roles,
    counts: list[GridColumn],
    labels: list[GridColumn],
    dividing: list[GridColumn],
    observed: bool,
) -> None:
    """Say what each column was taken for."""
    others = [label for label in labels if label not in dividing]
    uses = {"groups with tableaux of their own": dividing, "labels": others, "constraints": counts}
    places = {name: list(map(grid.columns.index, columns)) for name, columns in uses.items()}
    is_counted = roles.frequency < len(grid.columns)
    counted = grid.columns[roles.frequency] if is_counted else None
    fractional = [quote(column.name) for column in counts if not column.is_whole]
    remarks = []
    if roles.input is None:
        remarks.append("with no column of inputs, the rows are rivals for one")
    if observed and not is_counted:
        remarks.append("with no column of counts, each row is one response")
    if fractional:
        remarks.append(f"there are fractions under {listing(fractional)}")
    grid.table.tell(
        {"counts": [roles.frequency] if is_counted else [], **places},
        *remarks,
        is_headed=counted is None or bool(counted.kinds & COUNTS) or not counted.name,
    )


def _contents(grid: Grid, numeric: list[GridColumn]) -> Array:
    """A number for each row, shared by those with the same whole numbers."""
    return numbered_rows((c.value_codes for c in numeric if c.is_whole), len(grid))[0]


def _by_input(grid: Grid, roles: Roles) -> Array:
    if roles.input is None:
        return np.zeros(len(grid), int)
    inputs = grid.columns[roles.input]
    # maxent.ot's header is one row that names every column. OTSoft's is anything else.
    otsoft = not inputs.name or any(column.abbreviation for column in grid.columns)
    return grouping.by_input(grid, inputs, otsoft)


def _other_columns(
    grid: Grid, roles: Roles, kept: set[int], ignored: set[int], tableau: Array
) -> tuple[list[GridColumn], list[GridColumn]]:
    """The columns that have none of the `roles`: those that are labels, and those of numbers."""
    labels, numeric = [], []
    for place, column in enumerate(grid.columns):
        if place in roles or not (column.name or set(column.texts) - {"", "0"}):
            continue
        if place in ignored or (place not in kept and is_label(grid, place, roles, tableau)):
            labels.append(column)
        elif place not in kept and _numbers_rows(column, tableau):
            raise unclear(column, "numbers the rows")
        else:
            numeric.append(column)
    return labels, numeric


def _numbers_rows(column: GridColumn, tableau: Array) -> bool:
    """In one tableau a gradient constraint might count up as row numbers do, but not in several."""
    if len(column.texts) < len(tableau) or not tableau.any() or not are_serial(column.values):
        return False
    return not column.is_small or bool((np.diff(column.values[column.codes]) > 0).all())


def _constraints(
    grid: Grid,
    numeric: list[GridColumn],
    sure: list[GridColumn],
    tableau: Array,
    frequencies: Array,
) -> list[GridColumn]:
    """The columns of violations: those of numbers, less a solver's figures."""
    figures = solver_columns(grid, numeric, sure, tableau, frequencies)
    counts = [column for column in numeric if column not in figures]
    for name, uses in Counter(column.name for column in counts).items():
        if name and uses > 1:
            cause = f"the name {quote(name)} is used twice; give each column of violations its own"
            raise InputError(cause, grid.source, grid.table.header_line)
    for column in counts:
        if not column.name:
            raise grid.error(
                "there is a value under no name, or to the right of the last constraint; "
                "name its column or clear it",
                int(np.flatnonzero(grid.numbers(column)[column.codes]).min(initial=len(grid) - 1)),
            )
    return counts


def _matrix(grid: Grid, counts: Sequence[GridColumn]) -> Any:
    """The violations as a CSR matrix, (rows, constraints)."""
    from scipy.sparse import csc_array, csr_array

    if not counts:
        return csr_array((len(grid), 0))
    rows, values = [], []
    for column in counts:
        numbers = grid.numbers(column)
        rows.append(np.flatnonzero((numbers != 0).take(column.codes)).astype(np.int32))
        values.append(numbers[column.codes[rows[-1]]])
    bounds = offsets(np.array(list(map(len, rows)))).astype(np.int32)
    parts = np.concatenate(values), np.concatenate(rows), bounds
    return csc_array(parts, (len(grid), len(counts))).tocsr()


def _tableaux(
    grid: Grid,
    roles: Roles,
    tableau: Array,
    frequencies: Array,
    counts: list[GridColumn],
    labels: list[GridColumn],
) -> tuple[Tableaux, Array]:
    """The tableaux, with each one's rows together; and (grid rows,) where each row went in them."""
    candidates, violations = grid.columns[roles.candidate], _matrix(grid, counts)
    named = grouping.paired(tableau, candidates.codes)  # (rows,) the candidate, among all of them
    if roles.hidden is None:
        copies = grouping.first_copies(grid, named, candidates, tableau, counts)
        if roles.frequency < len(grid.columns):  # responses are meant to repeat
            grouping.tell_of_copies(grid, candidates, copies)
        rows = np.flatnonzero(copies == np.arange(len(grid)))
        rows = rows[np.argsort(tableau[rows], kind="stable")]
        frequencies, overt = np.bincount(copies, frequencies)[rows], None
        # Rows that were added up keep a label only if they agree on it.
        labels = [label for label in labels if (label.codes == label.codes[copies]).all()]
    else:
        rows, copies = np.lexsort([named, tableau]), np.arange(len(grid))
        overt = _run_starts(named[rows])
        frequencies = _once_each(grid, rows, frequencies[rows], overt)
    starts = _run_starts(tableau[rows])
    if overt is None and cell(grid.table.header, roles.frequency).lower() == "probability":
        totals = np.add.reduceat(frequencies, starts)  # hgR counts each tableau equally
        frequencies /= np.where(totals > 0, totals, 1)[tableau[rows]]

    inputs = [_NO_INPUT] * len(starts)
    if roles.input is not None:
        column = grid.columns[roles.input]
        inputs = [
            column.texts[code] for code in grouping.filled_down(column)[rows[starts]].tolist()
        ]
        grouping.check_inputs(
            grid, inputs, candidates, rows[starts], run_lengths(starts, len(rows)) == 1
        )
    places = np.zeros(len(grid), int)
    places[rows] = np.arange(len(rows))
    tableaux = Tableaux(
        constraints=[column.name for column in counts],
        inputs=inputs,
        starts=starts,
        candidates=candidates.cells(rows),
        frequencies=frequencies,
        violations=violations[rows],
        abbreviations=[column.abbreviation or column.name for column in counts],
        hidden=None if roles.hidden is None else grid.columns[roles.hidden].cells(rows),
        overt=overt,
        source=grid.source,
        lines=grid.lines[rows],
        labels={label.name: label.cells(rows) for label in labels if label.name},
    )
    return tableaux, places[copies]


def _run_starts(numbers: Array) -> Array:
    return np.flatnonzero(np.diff(numbers, prepend=-1))


def _once_each(grid: Grid, rows: Array, frequencies: Array, overt: Array) -> Array:
    """A candidate's frequency, which hgR repeats on each of its parses, on the first alone."""
    largest = np.maximum.reduceat(frequencies, overt)
    repeated = np.repeat(largest, run_lengths(overt, len(frequencies)))
    if (differs := (frequencies != 0) & (frequencies != repeated)).any():
        row = rows[differs.argmax()]
        raise grid.error("parses of one candidate differ in frequency; make them equal", row)
    return np.bincount(overt, largest, len(frequencies))
