"""The schema of tableaux, and which of a table's other columns are constraints.

A column of numbers is a constraint, unless its heading says otherwise and it holds what that
heading promises. Its numbers never make it anything else; they can only have it refused. A column
of words or percentages is a label.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from fsa.arrays import Array, numbered
from fsa.errors import InputError, quote
from fsa.margins import MOST
from fsa.sheets.cells import cell, looks_numeric
from fsa.sheets.numbers import FEWEST_SERIALS
from fsa.sheets.schema import Column, Role, Schema
from maxent.tableaux.grid import BLANK, MANY_VIOLATIONS, NUMBER, WORD, Grid, GridColumn

GROUPS = frozenset({"speaker", "group", "language", "condition", "item"})
"""The kinds of heading whose values have tableaux of their own."""
COUNTS = frozenset({"frequency", "winner", "observed"})
_LABELS = GROUPS | {"serial", "remark", "measure", "rating"}
# The usual constraints, whose marks are not to be taken for frequencies.
_CONSTRAINT = re.compile(
    r"\*.+|(max|dep|id|ident|faith|align|agree|anchor|parse|ocp)([ (\[_-].*)?"
    r"|no.?coda|onset|ft.?bin|non.?fin(ality)?",
    re.IGNORECASE,
)
_ALSO_CONSTRAINTS = {"n", "p", "obs", "prob"}  # of the headings of counts
# What people type for a violation, or get from a formula, in place of a number.
_MARK = re.compile(r"\W*\w?\W*|\d.*|#.*|true|false|yes|no|n/?a|nan|-?inf", re.IGNORECASE)


class Roles(NamedTuple):
    """The places of the columns that every tableau needs. One tableau alone needs no input.

    Where each row is one response, the frequency's place is past the last column.
    """

    input: int | None
    candidate: int
    hidden: int | None
    frequency: int


def is_otsofts(cells: Sequence[str]) -> bool:
    """Whether a row is one of OTSoft's header rows: three empty cells, and then names."""
    return not any(cells[:3]) and bool(cell(cells, 3)) and not any(map(looks_numeric, cells))


def _forms(free: list[Column], taken: Mapping[str, Column]) -> list[Column]:
    """The likeliest columns for whichever of the inputs and the candidates no heading has named."""
    wanted = 2 - len(taken.keys() & {"inputs", "candidates"})
    counts_place = taken["counts"].place if "counts" in taken else 2
    columns = [c for c in free if c.filled and not c.kinds & (_LABELS - {"item"})]
    first_two, texts = columns[:2], [c for c in columns if c.type == "text"]
    if not any(c.heading for c in first_two):  # OTSoft's layout, in which forms may be numbers
        forms = first_two
    elif texts:
        forms = [c for c in texts if c.place < counts_place] or texts
    else:  # the forms are numbers, and a column with no heading has R's row numbers
        forms = [c for c in first_two if c.heading and c.place < min(2, counts_place)]
    # An item is the input only for want of another.
    others = [column for column in forms if "item" not in column.kinds]
    return (others if len(others) >= wanted else forms)[:wanted]


def _candidates(free: list[Column], taken: Mapping[str, Column]) -> Column | None:
    return next(reversed(_forms(free, taken)), None)


def _inputs(free: list[Column], taken: Mapping[str, Column]) -> Column | None:
    is_second = taken["candidates"].place == 1 and not taken["candidates"].heading
    forms = free[:1] if is_second else _forms(free, taken)
    return next((column for column in forms if column.place < taken["candidates"].place), None)


_NO_CANDIDATES = "no column holds the candidates; head one `Output`"
TABLEAUX = Schema(
    (
        Role("candidates", ("output", "response"), "form", _candidates, _NO_CANDIDATES),
        Role("inputs", ("input",), "form", _inputs),
        Role("parses", ("hidden", "parse"), "parse"),
        Role("counts", ("frequency", "winner"), "any"),
    ),
    ("candidates",),
    "there are no candidates, so put one on each row below the header",
    "constraints",
    has_weights=True,
    is_header=is_otsofts,
)


def find_roles(grid: Grid, settled: set[int], observed: bool = True) -> Roles:
    """The table's roles. With no heading for it, the frequency follows the candidate.

    The user has said what the `settled` columns are. Unless the tableaux must be `observed`, a
    column with a name of its own is not the frequency.
    """
    inputs, candidates = grid.table.place("inputs"), grid.table.key.place
    # The inputs may be in a column that the user has also named as groups.
    groups = [c for c in grid.table.columns if c.place in settled and c.type == "text"]
    earlier = [c for c in groups if c.place < candidates and "speaker" not in c.kinds]
    if headed := [column for column in groups if "input" in column.kinds]:
        inputs = headed[0].place
    elif inputs is None and earlier:
        inputs = max(earlier, key=lambda column: ("item" in column.kinds, column.place)).place
    roles = Roles(inputs, candidates, grid.table.place("parses"), len(grid.columns))
    frequency = _frequency(grid, roles, settled, observed)
    return roles if frequency is None else roles._replace(frequency=frequency)


def _frequency(grid: Grid, roles: Roles, settled: set[int], observed: bool) -> int | None:
    """The place of the frequencies, by the first rule that applies, or None if there are none."""
    free = {
        place: column
        for place, column in enumerate(grid.columns)
        if place not in (*roles, *settled) and not is_remark(column) and not column.kinds & _LABELS
    }
    # After the candidates come some columns with no name, and then the rest.
    later = [place for place in free if place > roles.candidate]
    nameless = list(takewhile(lambda place: not free[place].name, later))
    filled = [place for place in nameless if free[place].is_filled]
    rest = later[len(nameless) :]

    # In OTSoft's layout, every column that has a name is a constraint.
    if nameless and not grid.columns[roles.candidate].name:
        return (filled or nameless)[0]
    if "counts" in grid.table.roles:
        return grid.table.place("counts")
    if filled:
        return filled[0]

    # A heading such as `N` may be the frequency's or a constraint's.
    headed = [place for place in free if "observed" in free[place].kinds]
    if headed:
        is_first = bool(rest) and rest[0] in headed
        place = rest[0] if is_first else headed[0]
        _check_headed(grid, roles, free[place], is_first, observed)
        return place

    # No heading tells, so it is the column after the candidates, unless each row is a response.
    if not rest or not observed or _lists_responses(grid, roles, free[rest[0]]):
        return None
    if nameless:  # it was left empty
        return nameless[0]
    _check_unheaded([free[place] for place in rest])
    return rest[0]


def _check_headed(
    grid: Grid, roles: Roles, column: GridColumn, is_first: bool, observed: bool
) -> None:
    """Refuse a column such as `N` unless its place or its numbers show that it is the frequency."""
    is_hgrs = column.name == "p" and roles.hidden is not None
    if column.name.lower() not in _ALSO_CONSTRAINTS or not column.is_small or is_hgrs:
        return
    is_grouped = any(map(names_groups, grid.columns))  # which is why candidates repeat
    is_needed = observed and (is_grouped or _are_responses(grid, roles, column) is False)
    if not is_first or (column.is_whole and not is_needed):
        raise InputError(
            f"{quote(column.name)} may be the frequency or a constraint; head it `Frequency`, or "
            f'give `keep_columns="{column.name}"`'
        )


def _check_unheaded(columns: list[GridColumn]) -> None:
    """Refuse the first column of numbers as the frequency, if it looks like a constraint."""
    name = quote(columns[0].name)
    large = [column for column in columns if not column.is_small]
    if large and columns[0].is_small:
        cause = f"{name} or {quote(large[0].name)} could hold the frequencies"
        raise InputError(f"{cause}; head one `Frequency`")
    if _CONSTRAINT.fullmatch(columns[0].name):
        raise InputError(
            f"no column says what was observed, and {name} looks like a constraint; add a column "
            "headed `Frequency` or `Winner`, or give `frequencies`"
        )


def _lists_responses(grid: Grid, roles: Roles, numbers: GridColumn) -> bool:
    if (verdict := _are_responses(grid, roles, numbers)) is None:
        raise InputError(
            f"{quote(numbers.name)} may be the frequency, or each row may be one response; head "
            "it `Frequency`, or add a column of 1s with that heading"
        )
    return verdict


def _are_responses(grid: Grid, roles: Roles, numbers: GridColumn) -> bool | None:
    """Whether each row is a response, so that the first column of `numbers` is no frequency.

    Whole tableaux list rivals equally often. A table of counts that leaves out what was never
    observed does not, but it has no 0, and a candidate's count is not always the same. Where the
    tableaux are of both kinds, the answer is None.
    """
    if roles.input is not None and grid.columns[roles.input].tally[BLANK]:
        return False
    codes = np.zeros(len(grid), int)
    if roles.input is not None:
        codes += grid.columns[roles.input].codes
    pairs, firsts = numbered(codes * len(grid) + rival_codes(grid, roles))
    repeats, owners = np.bincount(pairs), numbered(codes[firsts])[0]  # (input-candidate pairs,)
    sizes = np.bincount(owners)  # (inputs,), as is `uneven`
    uneven = np.bincount(owners, repeats != (np.bincount(owners, repeats) / sizes)[owners]) > 0
    if (numbers.codes != numbers.codes[firsts[pairs]]).any():
        return bool((numbers.values == 0).any()) and MOST.says(uneven.sum(), len(uneven))
    shares = (repeats > 1).mean(), uneven.sum() / max((sizes > 1).sum(), 1)
    return MOST.says(max(shares))


def rival_codes(grid: Grid, roles: Roles) -> Array:
    """A number for each row, shared by those with the same candidate and the same parse."""
    codes = grid.columns[roles.candidate].codes.astype(int)
    if roles.hidden is None:
        return codes
    return numbered(codes * len(grid) + grid.columns[roles.hidden].codes)[0]


def check_parses(grid: Grid, roles: Roles, tableau: Array) -> None:
    """Refuse numbers under `Hidden` if they tell no candidate's parses apart."""
    if roles.hidden is not None and grid.columns[roles.hidden].wordy is False:
        candidates = tableau * len(grid) + grid.columns[roles.candidate].codes
        parses = tableau * len(grid) + rival_codes(grid, roles)
        if len(np.unique(parses)) == len(np.unique(candidates)):
            raise unclear(grid.columns[roles.hidden], "may number the parses or be a constraint")


def names_groups(column: GridColumn) -> bool:
    """Whether a column's heading says that it tells speakers, conditions or items apart."""
    return bool(column.kinds & GROUPS) or column.name.lower() == "id"


def is_remark(column: GridColumn) -> bool:
    """Whether a column is mostly words. Marks such as `*!` are a mistake, not a remark."""
    words = (t for t, type in zip(column.texts, column.text_types, strict=True) if type == WORD)
    if not column.wordy or _CONSTRAINT.fullmatch(column.name):
        return False
    return not (column.name and all(map(_MARK.fullmatch, words)))


def is_label(grid: Grid, place: int, roles: Roles, tableau: Array | None = None) -> bool:
    """Whether a column says something about its rows, and counts no violations.

    `tableau` has each row's. Without it, any column with a label's heading is taken for one.
    """
    column = grid.columns[place]
    is_percentages = (
        all(text.endswith("%") for text in column.texts if text) and column.tally[NUMBER]
    )
    if is_percentages and not _CONSTRAINT.fullmatch(column.name):
        return True
    if is_remark(column) or (column.wordy and place < roles.candidate):
        return True
    if not column.name:
        return place < roles.candidate  # R's row numbers
    if not column.kinds & _LABELS:
        return False
    if tableau is None or column.wordy is not False:
        return True
    return not _holds_violations(column, tableau, rival_codes(grid, roles))


def _holds_violations(column: GridColumn, tableau: Array, rivals: Array) -> bool:
    """Whether numbers under a heading such as `Block` or `ID` are a constraint's all the same."""
    values = column.values[column.codes]
    known = ~np.isnan(values)  # a slip in one cell is refused later, and decides nothing
    values, tableau, rivals = values[known], tableau[known], rivals[known]
    # One candidate always has the same violations, and a constraint tells some rivals apart.
    if not is_shared(values, tableau * len(known) + rivals) or is_shared(values, tableau):
        return False
    is_distinct = len(np.unique(values)) == len(values) >= FEWEST_SERIALS and column.is_whole
    is_serial = is_distinct and (not column.is_small or (np.diff(values) > 0).all())
    is_speaker = "speaker" in column.kinds
    if is_serial or values.min() >= MANY_VIOLATIONS or (is_speaker and values.min() > 0):
        return False
    is_note = "remark" in column.kinds and column.tally[BLANK] > 0
    if is_distinct or is_speaker or is_note or values.min() > 0:
        raise unclear(column, "may be a label or a constraint")
    return True


def is_shared(values: Array, groups: Array) -> bool:
    """Whether the rows of each group all have one value."""
    numbers, firsts = numbered(groups)
    return bool((values == values[firsts[numbers]]).all())


def unclear(column: GridColumn, doubt: str) -> InputError:
    """The refusal of a column that may be a constraint or not."""
    return InputError(
        f'{quote(column.name)} {doubt}; give `keep_columns="{column.name}"` if it is a '
        f'constraint, or `ignore_columns="{column.name}"` if not'
    )
