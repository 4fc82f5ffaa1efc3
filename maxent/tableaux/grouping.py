"""Which rows are rivals in one tableau, and what it means when a candidate comes twice.

Arrays have the shape (rows,). `tableau` and `candidate` number each row's tableau and candidate,
and `divided` numbers the tableaux that there would be if some column split them.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from fsa.arrays import Array, numbered, numbered_rows
from fsa.errors import notify, quote
from fsa.sheets.cells import mostly
from maxent.tableaux.columns import names_groups
from maxent.tableaux.grid import BLANK, Grid, GridColumn

# Slashes, brackets, spaces and invisible characters: what one typing of an input may add.
_DECORATION = re.compile(r"[/\[\]| \u00ad\u200b-\u200f\u2060\ufeff]")


def filled_down(column: GridColumn) -> Array:
    """Each row's code, where a blank cell continues the one above."""
    rows = np.arange(len(column.codes))
    return column.codes[np.maximum.accumulate(np.where(column.types == BLANK, 0, rows))]


def completed(grid: Grid, column: GridColumn) -> GridColumn:
    """A column of groups with a value in each row. One written once holds until the next."""
    blank = column.types == BLANK
    # Where values are written over and over, a blank is a gap and not a ditto.
    is_repeated = ((column.codes[1:] == column.codes[:-1]) & ~blank[1:]).any()
    if blank[0] or (is_repeated and blank.any()):
        cause = f"under {quote(column.name)}, a value is missing; fill it in, or remove the row"
        raise grid.error(cause, int(blank.argmax()))
    return replace(column, codes=filled_down(column))


def check_each_input_has(grid: Grid, numbers: GridColumn, inputs: GridColumn) -> None:
    """Refuse a blank in a number that goes with the input, as it could be 0 or a ditto."""
    owners, firsts = numbered(filled_down(inputs))
    # An input that comes again with another value shows that the column holds conditions.
    if numbers.wordy or paired(owners, filled_down(numbers)).max() > owners.max():
        return
    if (blank := numbers.types[firsts] == BLANK).any():
        row = firsts[blank.argmax()]
        cause = f"under {quote(numbers.name)}, the value for {quote(inputs[row])} is missing"
        raise grid.error(f"{cause}; write it, even if it is 0", row)


def by_input(grid: Grid, inputs: GridColumn, otsoft: bool) -> Array:
    """Each row's tableau. Rows with one input share it, except where OTSoft would start anew."""
    if not inputs[0]:
        raise grid.error("the first candidate has no input; name it in the first column", 0)
    named = inputs.types != BLANK
    if not otsoft or named.all():
        return numbered(filled_down(inputs))[0]
    # An input repeated on the very next row continues its tableau, as a blank one would.
    repeated = np.append(False, inputs.codes[1:] == inputs.codes[:-1])
    return np.cumsum(named & ~repeated) - 1


def by_labels(
    grid: Grid,
    tableau: Array,
    candidate: Array,
    labels: Sequence[GridColumn],
    no_inputs: bool,
    by: Sequence[GridColumn],
    explained: Callable[[Array, Array], bool],
    all_observed: bool,
) -> tuple[Array, list[GridColumn]]:
    """Each row's tableau, once each speaker, condition or item has its own; and those labels.

    Where that would leave a candidate with no rival, the rows list only what was observed, and
    they stay together. With `no_inputs`, any label that every row has may be doing their job. The
    user has named the `by` labels as groups. `explained` is `explains` for these rows.
    If they were `all_observed`, a group may well leave out the candidates that it never chose.
    """
    dividing = []
    for label in labels:
        divided = paired(tableau, filled_down(label))
        if divided.max() == tableau.max():
            continue
        is_partial = _leaves_no_rival(tableau, divided, candidate) or (
            all_observed and _leaves_incomplete(tableau, divided, candidate)
        )
        # A label that says why one candidate has two sets of violations must still divide.
        if is_partial and not explained(tableau, divided):
            continue
        as_input = no_inputs and not label.tally[BLANK]
        if (
            label in by
            or as_input
            or names_groups(label)
            or separates_repeats(tableau, divided, candidate)
        ):
            tableau = divided
            dividing.append(label)
    return tableau, dividing


def check_spellings(grid: Grid, groups: GridColumn) -> None:
    """Refuse two names of groups that differ only in case or spaces, as `Ann` and `ann` do."""
    codes: dict[str, int] = {}
    for code, text in enumerate(groups.texts):
        other = codes.setdefault(_DECORATION.sub("", text).casefold().rstrip(".,;"), code)
        if other != code and len(text) > 1:  # conditions may well be A and a
            rare, usual = sorted((code, other), key=lambda c: (groups.codes == c).sum())
            raise grid.error(
                f"under {quote(groups.name)}, {quote(groups.texts[rare])} differs from "
                f"{quote(groups.texts[usual])} only in case, spaces or a stop; spell them alike, "
                "or rename one",
                int(np.argmax(groups.codes == rare)),
            )


def describes_groups(
    column: GridColumn, groups: Sequence[GridColumn], tableau: Array, candidate: Array
) -> bool:
    """Whether a column goes with the speaker and not with the candidate, as a speech rate does."""
    for group in groups:
        codes, values = filled_down(group), np.zeros(len(group.texts), int)
        values[codes] = column.codes
        if (values[codes] == column.codes).all():
            named = paired(tableau, candidate)
            # With a group for each row, any column would go with the group.
            mixed = paired(codes.astype(int), named).max() + 1 > len(np.unique(codes))
            return bool(mixed) and separates_repeats(
                tableau, paired(tableau, column.codes), candidate
            )
    return False


def paired(first: Array, second: Array) -> Array:
    """A number for each distinct pair of codes, in order of first appearance."""
    return numbered(first * (int(second.max()) + 1) + second)[0]


def first_copies(
    grid: Grid,
    named: Array,
    candidates: GridColumn,
    tableau: Array,
    counts: Sequence[GridColumn],
) -> Array:
    """For each row, the first with the same tableau, candidate and violations.

    `named` numbers the candidates of all the tableaux, and `counts` are the columns of violations.
    """
    if named.max() + 1 == len(named):
        return np.arange(len(named))
    copies, firsts = numbered_rows(chain([named], (c.value_codes for c in counts)), len(named))
    if pair := _first_repeat(named[firsts]):
        first, second = firsts[list(pair)].tolist()
        twice = (
            f"{quote(candidates[first])} is in one tableau twice, on {grid.where(first, second)}"
        )
        is_usual = mostly((np.bincount(named[firsts])[named[firsts]] > 1).mean())
        differing = [column for column in counts if column[first] != column[second]]
        for column in differing:
            divided = paired(tableau, column.codes)
            never_zero = grid.numbers(column).all()
            if "parse" in column.kinds:
                raise grid.error(
                    f"{twice}; if {quote(column.name)} numbers its parses, head it `Hidden`", second
                )
            if never_zero or (is_usual and not _leaves_no_rival(tableau, divided, named)):
                raise grid.error(
                    f"{twice}, and {quote(column.name)} tells them apart; if that is no "
                    f'constraint, give `ignore_columns="{column.name}"`, and if it is, give the '
                    "candidates or their inputs different names",
                    second,
                )
        notify(grid.about(f"{twice}, with different violations, so the two are rivals"))
    return firsts[copies]


def tell_of_copies(grid: Grid, candidates: GridColumn, copies: Array) -> None:
    """Say that rows were added up, if any of the `first_copies` is another row."""
    if pair := _first_repeat(copies):
        added = np.count_nonzero(copies != np.arange(len(copies)))
        notify(
            grid.about(
                f"{quote(candidates[pair[0]])} is on {grid.where(*pair)} with the same violations; "
                f"the frequencies of such rows were added ({added:,} in all)"
            )
        )


def check_inputs(
    grid: Grid, inputs: Sequence[str], candidates: GridColumn, rows: Array, alone: Array
) -> None:
    """Speak up where a slip in typing an input may have cut a tableau in two.

    Each tableau has its input, its first row, and whether it has one candidate `alone`.
    """
    # Case can be a real contrast, as in /paD/ and /pad/, so the two are never just merged.
    plain = _DECORATION.sub("", "\n".join(inputs)).casefold().split("\n")
    firsts: dict[str, int] = {}
    alike = [
        (first, index)
        for index, text in enumerate(plain)
        if inputs[first := firsts.setdefault(text, index)] != inputs[index]
    ]
    # Where the candidates differ in the same way, the difference is meant.
    meant = {
        pair
        for pair in alike
        if (a := candidates[rows[pair[0]]]) != (b := candidates[rows[pair[1]]])
        and a.casefold() == b.casefold()
    }
    alike = [pair for pair in alike if pair not in meant or alone[list(pair)].any()]
    if alike:
        first, second = next((pair for pair in alike if alone[list(pair)].any()), alike[0])
        message = (
            f"the inputs {quote(inputs[first])} and {quote(inputs[second])}, on "
            f"{grid.where(rows[first], rows[second])}, differ only in case, spaces or slashes"
        )
        if alone[[first, second]].any():
            cure = "which leaves a candidate with no rival; spell them alike, or add its rivals"
            raise grid.error(f"{message}, {cure}", rows[second])
        notify(grid.about(f"{message}; they are two tableaux unless you spell them alike"))
    if alone.any() and not alone.all():
        first = int(alone.argmax())
        notify(
            grid.about(
                f"{quote(inputs[first])}, on {grid.where(rows[first])}, has only one candidate; "
                f"such tableaux ({alone.sum():,} in all) say nothing about the weights"
            )
        )


def _sizes(tableau: Array, candidate: Array) -> Array:
    """For each row, how many different candidates its tableau has."""
    firsts = numbered(paired(tableau, candidate))[1]
    return np.bincount(tableau[firsts])[tableau]


def _leaves_no_rival(tableau: Array, divided: Array, candidate: Array) -> bool:
    """Whether dividing the tableaux takes all of some candidate's rivals away."""
    return bool(((_sizes(divided, candidate) == 1) & (_sizes(tableau, candidate) > 1)).any())


def _leaves_incomplete(tableau: Array, divided: Array, candidate: Array) -> bool:
    """Whether dividing the tableaux leaves one without a candidate that two others share."""
    lacking = (_sizes(divided, candidate) < _sizes(tableau, candidate)).any()
    return bool(lacking) and separates_repeats(tableau, divided, candidate)


def explains(tableau: Array, divided: Array, candidate: Array, contents: Array) -> bool:
    """Whether a candidate's violations differ within the tableaux, but not once divided."""
    before, after = paired(tableau, candidate), paired(divided, candidate)
    return bool(paired(before, contents).max() > before.max()) and bool(
        paired(after, contents).max() == after.max()
    )


def separates_repeats(tableau: Array, divided: Array, candidate: Array) -> bool:
    """Whether dividing the tableaux separates rows that have the same candidate."""
    return bool(paired(divided, candidate).max() > paired(tableau, candidate).max())


def _first_repeat(keys: Array) -> tuple[int, int] | None:
    """The places of the first key that comes twice."""
    numbers, firsts = numbered(keys)
    repeats = np.flatnonzero(firsts[numbers] != np.arange(len(keys)))
    if not len(repeats):
        return None
    return int(firsts[numbers[repeats[0]]]), int(repeats[0])
