"""Responses that are listed apart from their rivals, and the tableaux that each group then has."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from fsa.arrays import Array, numbered, run_lengths
from fsa.errors import InputError, quote, suggestion
from maxent.tableaux import grouping
from maxent.tableaux.columns import COUNTS, find_roles
from maxent.tableaux.grid import Grid, GridColumn
from maxent.tableaux.tableaux import Tableaux


def by_group(
    pooled: Tableaux,
    table: Grid,
    rows: Array,
    counts: Array,
    labels: Sequence[GridColumn],
    keys: Sequence[GridColumn],
) -> Tableaux:
    """A whole tableau for each input that each group responded to.

    Each response in the `table` has its row among the `pooled` tableaux, its count, and its cell
    in the `labels`. The `keys` are those labels that tell the groups apart.
    """
    owners = groups = pooled.owners[rows]
    for key in keys:
        groups = grouping.paired(groups, key.codes)
    groups, firsts = numbered(groups)
    tableaux = pooled.take(owners[firsts])
    places = tableaux.starts[groups] + rows - pooled.starts[owners]
    carried = {
        label.name: label.cells(firsts[tableaux.owners])
        for label in labels
        if label.name and (label.codes == label.codes[firsts[groups]]).all()
    }
    frequencies = np.bincount(places, counts, len(tableaux.candidates))
    origin = table.source, table.lines[firsts[tableaux.owners]]
    return replace(
        tableaux,
        frequencies=frequencies,
        labels={**tableaux.labels, **carried},
        label_origin=origin,
    )


def with_responses(
    tableaux: Tableaux, table: Grid, by: Collection[str], ignore: Collection[str]
) -> Tableaux:
    """The tableaux with the frequencies of a table of inputs and outputs, in place of their own."""
    keys = table.places(by, required=False)
    roles = find_roles(table, keys | table.places(ignore, required=False))
    if roles.input is None:
        raise InputError("no column holds the inputs; head one `Input`")
    if is_counted := roles.frequency < len(table.columns):
        column = table.columns[roles.frequency]
        if len(table.columns) > 3 and not column.kinds & COUNTS:
            raise InputError(
                f"{quote(column.name)} may or may not count the responses; head it `Frequency`, "
                "or name it in `ignore_columns`"
            )
    counts = table.counts(roles.frequency, blank_is_zero=False)

    inputs, outputs = table.columns[roles.input], table.columns[roles.candidate]
    pooled = tableaux.take(tableaux.unrepeated) if not tableaux.labels else tableaux
    whole = [pooled.row_name(row, r" \-> ") for row in range(len(pooled.candidates))]
    if set(outputs.texts) & (set(whole) - set(pooled.candidates)):  # the structure was observed
        pooled = replace(pooled, candidates=whole, hidden=None, overt=None)
    rows = _rows(pooled, table, replace(inputs, codes=grouping.filled_down(inputs)), outputs)
    labels = [column for place, column in enumerate(table.columns) if place not in roles]
    groups = [table.columns[place] for place in sorted(keys)]
    pooled_over = [table.columns.index(label) for label in labels if label not in groups]
    table.table.tell(
        {
            "counts": [roles.frequency] if is_counted else [],
            "groups": sorted(keys),
            "pooled over, unless `by` names them": pooled_over,
        }
    )
    if keys:
        for column in groups:
            grouping.check_spellings(table, column)
        filled = [grouping.completed(table, column) for column in groups]
        return by_group(pooled, table, rows, counts, [*labels, *filled], filled)
    return replace(pooled, frequencies=np.bincount(rows, counts, len(pooled.candidates)))


def _rows(tableaux: Tableaux, table: Grid, inputs: GridColumn, outputs: GridColumn) -> Array:
    """Each response's row among the tableaux."""
    places: dict[str, list[int]] = {}
    for index, name in enumerate(tableaux.inputs):
        places.setdefault(name, []).append(index)
    sizes = run_lengths(tableaux.starts, len(tableaux.candidates))
    kinds, firsts = numbered(grouping.paired(inputs.codes.astype(int), outputs.codes))
    rows = []
    for first in firsts.tolist():
        name, output = inputs[first], outputs[first]
        if not name or not output:
            raise table.error("this row has no input or no output; fill it in, or remove it", first)
        if len(found := places.get(name, [])) != 1:
            cause = "several tableaux have" if found else "no tableau has"
            cure = "give each its own" if found else suggestion(name, places)
            raise table.error(f"{cause} the input {quote(name)}; {cure}", first)
        start = int(tableaux.starts[found[0]])
        rivals = list(tableaux.candidates[start : start + sizes[found[0]]])
        if output not in rivals:
            cure = suggestion(output, dict.fromkeys(rivals))
            raise table.error(f"{quote(name)} has no candidate {quote(output)}; {cure}", first)
        rows.append(start + rivals.index(output))
    return np.array(rows)[kinds]
