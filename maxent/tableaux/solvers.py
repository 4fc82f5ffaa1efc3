"""Tells counts of violations from the figures that a solver has written beside them."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from fsa.arrays import Array
from maxent.tableaux.columns import is_shared, unclear
from maxent.tableaux.grid import Grid, GridColumn

ROUNDING = 0.0051
"""How far off a figure may be that is shown to two decimals."""
_SAMPLE = 1_000  # rows to which a weighted sum is fitted
_TALLIES = frozenset({"figure", "frequency", "winner"})


def solver_columns(
    grid: Grid,
    columns: Sequence[GridColumn],
    sure: Sequence[GridColumn],
    tableau: Array,
    frequencies: Array,
) -> list[GridColumn]:
    """Those of the `columns` that are a solver's figures. `tableau` holds each row's tableau.

    That takes both a heading such as `H` and numbers to match. With only one of the two, a column
    is refused, unless the user is `sure` of it. Whole numbers under `Harmony` are a constraint's.
    """
    whole = [c for c in columns if not c.kinds & _TALLIES and not (grid.numbers(c) % 1).any()]
    tallies = [column for column in whole if _is_tally(column, tableau, frequencies)]
    counts = [c for c in whole if "harmony" not in c.kinds and c not in tallies]
    for column in (c for c in counts if not c.is_small or "prob" in c.name.lower()):
        if column not in sure and is_shared(column.values[column.codes], tableau):
            raise unclear(column, "never tells rivals apart, and may be each tableau's frequency")
    figures, doubtful = [], []
    for column in (column for column in columns if column not in [*counts, *sure]):
        is_headed = bool(column.kinds & {*_TALLIES, "harmony"}) or not column.name
        if _holds_figures(column, counts, tableau, frequencies):
            if not is_headed:
                raise unclear(column, "holds numbers like a solver's harmonies or probabilities")
            figures.append(column)
        elif is_headed and column.name and column not in whole:
            doubtful.append(column)
    # Beside figures that were checked, the others on a solver's sheet need only their headings.
    if doubtful and not figures:
        raise unclear(
            doubtful[0], "is headed like a count or a solver's figure, but does not add up"
        )
    return [*figures, *doubtful]


def _holds_figures(
    column: GridColumn, counts: list[GridColumn], tableau: Array, frequencies: Array
) -> bool:
    values = column.values[column.codes]
    if np.isnan(values).any():  # only a column with a figure's heading has come so far
        return True
    if is_shared(values, tableau):  # as Z is, so that it could decide nothing
        return bool(values.any() or column.kinds & _TALLIES)
    if not column.is_whole:
        is_overdetermined = len(values) > len(counts)
        return _is_share(values, tableau, frequencies) or (
            is_overdetermined and _is_harmony(column, counts)
        )
    if column.kinds & _TALLIES and _is_another_count(column, tableau, frequencies):
        return True
    # A harmony is whole too, if the weights are.
    return _is_tally(column, tableau, frequencies) or (
        abs(values).max() > 1 and _is_harmony(column, counts)
    )


def _is_another_count(column: GridColumn, tableau: Array, frequencies: Array) -> bool:
    """Whether whole numbers are unlike violations, or are largest where the frequencies are."""
    values = column.values[column.codes]
    largest = np.zeros((2, tableau.max() + 1))
    np.maximum.at(largest[0], tableau, values)
    np.maximum.at(largest[1], tableau, frequencies)
    is_top = (values == largest[0, tableau]) & (values > 0)
    agrees = np.ptp(frequencies) > 0 and (frequencies == largest[1, tableau])[is_top].all()
    return bool(values.all() or not column.is_small or agrees)


def _is_tally(column: GridColumn, tableau: Array, frequencies: Array) -> bool:
    """Whether large numbers add up to 100 in each tableau, or to its frequency, once rounded."""
    if column.is_small:
        return False
    sums = np.bincount(tableau, column.values[column.codes])
    return any((abs(sums - total) <= 1).all() for total in (100, np.bincount(tableau, frequencies)))


def _is_share(values: Array, tableau: Array, frequencies: Array) -> bool:
    """Whether each tableau's values add up as probabilities, their logs or their errors do."""
    sizes, totals = np.bincount(tableau), np.bincount(tableau, frequencies)

    def add_up_to(terms: Array, total: Array | float, rounding: float = ROUNDING) -> bool:
        return bool((abs(np.bincount(tableau, terms) - total) <= rounding * sizes).all())

    if values.min() >= 0:  # percentages and counts are shown to one decimal
        return (
            add_up_to(values, 1)
            or add_up_to(values, 100, 10 * ROUNDING)
            or add_up_to(values, totals, 10 * ROUNDING)
            or add_up_to(np.exp(-values), 1)
        )
    if values.max() > 0:
        return abs(values).max() < 1 and len(sizes) > 1 and add_up_to(values, 0)
    per_response = values / np.where(frequencies > 0, frequencies, 1)
    return any(add_up_to(np.exp(logs), 1) for logs in (values, values * np.log(10), per_response))


def _is_harmony(column: GridColumn, counts: list[GridColumn]) -> bool:
    """Whether a column is a weighted sum of several counts, or exp(-that)."""
    from scipy.optimize import nnls  # non-negative least squares

    if not counts or len(column.codes) < len(counts):
        return False
    # A large file is judged by rows from all over it, and by one for each of many values.
    choices = np.arange(len(column.codes)), np.unique(column.codes, return_index=True)[1]
    rows = np.concatenate([rows[:: 1 + len(rows) // _SAMPLE] for rows in choices])
    violations = abs(np.column_stack([count.values[count.codes[rows]] for count in counts]))
    values = abs(column.values[column.codes[rows]])

    def fits(penalties: Array, rounding: Array) -> bool:
        scaled, target = violations / rounding[:, None], penalties / rounding
        weights = nnls(scaled, target)[0]
        # A multiple of one count is a scaled constraint.
        is_sum = np.count_nonzero(weights > ROUNDING) > 1 or "harmony" in column.kinds
        # The weights were fitted to rounded figures, which may double the error.
        return is_sum and bool(abs(scaled @ weights - target).max() <= 2)

    if fits(values, np.full(len(rows), ROUNDING)):
        return True
    return 0 < values.min() <= values.max() <= 1 and fits(-np.log(values), ROUNDING / values)
