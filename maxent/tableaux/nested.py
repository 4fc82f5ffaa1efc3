"""Prickett's layout of hidden structure: inputs, candidates and parses on rows of their own."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from fsa.errors import quote
from maxent.tableaux.columns import Roles, is_label
from maxent.tableaux.grid import BLANK, NUMBER, Grid


def flattened(grid: Grid, roles: Roles, named: set[int]) -> Grid:
    """The grid with a full row for each parse. Any other layout is left as it is.

    The user has said that the `named` columns are no constraints.
    """
    if roles.hidden is None or roles.input is None:
        return grid
    has_input, has_candidate, has_frequency, is_parse = (
        grid.columns[place].types != BLANK
        if place < len(grid.columns)
        else np.zeros(len(grid), bool)
        for place in (roles.input, roles.candidate, roles.frequency, roles.hidden)
    )
    if not (is_parse & ~has_candidate).any():
        return grid
    rows = np.arange(len(grid))
    inputs = np.maximum.accumulate(np.where(has_input, rows, 0))  # (rows,) where each is named
    candidates = np.maximum.accumulate(np.where(has_candidate, rows, -1))
    sources = {roles.input: inputs, roles.candidate: candidates, roles.frequency: candidates}
    marked = np.zeros(len(grid), bool)
    for place, column in enumerate(grid.columns):
        if place in roles:
            continue
        if place in named or is_label(grid, place, roles):
            # A parse with no label of its own has its candidate's, or else its input's.
            filled = column.types != BLANK
            above = np.where(filled[candidates], candidates, inputs)
            sources[place] = np.where(filled | is_parse[above], rows, above)
        else:
            marked |= column.types == NUMBER
    for wrong, message in [
        (is_parse & (candidates < inputs), "this parse has no candidate; name one above it"),
        (marked & ~is_parse, "these violations have no parse; name it"),
        (has_frequency & ~has_candidate, "this frequency has no candidate; put it beside one"),
        (
            has_candidate & ~np.isin(rows, candidates[is_parse]),
            "{} has no parse; list one below it",
        ),
        (has_input & ~np.isin(rows, inputs[is_parse]), "this input has no candidate; list one"),
    ]:
        if wrong.any():
            row = int(wrong.argmax())
            raise grid.error(message.format(quote(grid.columns[roles.candidate][row])), row)
    columns = [column.take(sources.get(i, rows)[is_parse]) for i, column in enumerate(grid.columns)]
    return replace(grid, columns=columns, lines=grid.lines[is_parse])
