"""The schema of ratings, which are in one column, or in one for each rater."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import partial
from itertools import chain, takewhile

from fsa.errors import InputError, listing, quote
from fsa.formats.word_columns import SPELLINGS, WORDS, of_transcriptions
from fsa.sheets.cells import mostly
from fsa.sheets.headings import find_column, heading, kinds_of, named_column
from fsa.sheets.numbers import Numerals, answer, are_serial
from fsa.sheets.schema import Column, Role, Schema
from fsa.sheets.table import DataTable

_NUMBERED = re.compile(r"(\D*?) ?\d+")
_DECIMAL = re.compile(r"[-+]?\d*[.,](\d{1,2}|\d{4,})")  # which cannot mark thousands
_RATED = "rating", "some rating", "judgment", "response"
_PEOPLE = {"judge", "sub", "pp", "s", "p", "r", ""}

COUNTED = "length", "syllables"
"""The covariates that need no column, as they are counted in the words."""
RATINGS = Schema(
    (
        replace(WORDS, otherwise=partial(of_transcriptions, option="word")),
        SPELLINGS,
        Role("raters", ("speaker",), "any"),
        Role("groups", ("group",), "any"),
    ),
    ("words", "spellings"),
    "put a word and its rating on each row",
    "ratings",
)


def covariate_columns(table: DataTable, names: Iterable[str]) -> dict[str, int]:
    """The places of the covariates that are columns. One headed `length` is used as it stands."""
    return {
        name: named_column(table.header, name)
        for name in names
        if name not in COUNTED or find_column(table.header, name) is not None
    }


def covariate_numerals(table: DataTable, name: str, place: int, rated: list[int]) -> Numerals:
    """What reads a covariate's column. Refuses one of categories, or the ratings' own."""
    if place in rated or place >= len(table.columns):
        cause = f"the covariate {quote(name)} must be a column of numbers other than the ratings"
        raise InputError(f"{cause}; give another")
    column = table.columns[place]
    texts = [text for text in column.filled if RATINGS.is_text(text)]
    names = [text for text in texts if answer(text) is None]
    if column.type == "text" and not mostly(len(texts) - len(names), len(texts)):
        raise InputError(
            f"the covariate {quote(name)} has categories, such as {quote(names[0])}, and not "
            "numbers; give it as `group`, or make a column of 1 and 0 for each category but one"
        )

    def cells() -> Iterable[str]:
        """A rating such as 4.5 shows that the comma in 1,426 marks thousands."""
        own = list(table.cells(place))
        marks = {*"".join(own)} & {".", ","}
        ratings = filter(_DECIMAL.fullmatch, chain.from_iterable(map(table.cells, rated)))
        return [*own, *filter(marks.isdisjoint, ratings)]

    return replace(table.numerals(place, counts="frequency" in column.kinds), cells=cells)


def rating_columns(table: DataTable, asked: str | None, taken: Collection[int] = ()) -> list[int]:
    """The column of ratings, or several if each is a rater's.

    `asked` is the user's choice: a column, a range such as `Ann:Cy`, or a list with commas.
    Otherwise a place that is `taken` is chosen only if its heading alone says that it has ratings.
    """
    if asked:
        return _chosen(table, asked)
    free = [column for column in table.columns if column not in table.roles.values()]
    rest = [column for column in free if column.place not in taken]
    # A column that is headed as the ratings gives way only to another that is.
    if any(c.kinds & {*_RATED} for c in rest) or not any(c.kinds & {*_RATED} for c in free):
        free = rest
    numbered = [column for column in free if _is_a_raters(column.heading)]
    is_one_series = len(numbered) > 1 and len({_stem(c.heading) for c in numbered}) == 1
    for kind in _RATED:
        headed = [column for column in free if kind in column.kinds and column not in numbered]
        if len(headed) == 1 or (headed and kind == "rating"):
            return [_alone(table, headed[0])]
    if is_one_series and "raters" not in table.roles:
        return [column.place for column in numbered]
    numbers = [column for column in free if column.type == "number"]
    others = [column for column in numbers if not _has_another_use(table, column)]
    if not table.header and table.width == 2:
        others = free[:1]
    possible = [column for column in numbers if "mean" in column.kinds] or others
    if len(possible) != 1:
        raise _unclear(table, numbers)
    return [possible[0].place]


def _alone(table: DataTable, named: Column) -> int:
    """A heading that is repeated, or spans columns that have none, may stand over many raters."""
    name = heading(named.heading)
    namesakes = [c for c in table.columns if name in (heading(c.heading), _stem(c.heading))]
    bare = takewhile(lambda c: not c.heading, table.columns[named.place + 1 : table.width])
    spanned = [column for column in bare if column.type == "number"]
    if [c.place for c in spanned] == [len(table.header)] and table.sheet.delimiter == ",":
        raise InputError(
            "the rows have a number more than the header has names; write a rating such as 4,5 "
            "with a point, or, if there is a column for each rater, give `rating` their range, "
            f"{named.place + 1}:{named.place + 2}"
        )
    if len(namesakes + spanned) > 1:
        raise _unclear(table, namesakes + spanned)
    return named.place


def _has_another_use(table: DataTable, column: Column) -> bool:
    """Whether a column's heading is that of something else, or it numbers the rows."""
    numbers = (float(text) if text.isdecimal() else -1 for text in table.cells(column.place))
    return bool(column.kinds - {"some rating", "judgment", "response"}) or are_serial(numbers)


def _stem(name: str) -> str | None:
    """What stands before the number in a heading such as `rater_2`."""
    numbered = _NUMBERED.fullmatch(heading(name))
    return numbered[1] if numbered else None


def _is_a_raters(name: str) -> bool:
    stem = _stem(name)
    kinds = {"speaker", "rating", "judgment", "response"}
    return stem is not None and (stem in _PEOPLE or not kinds_of(stem).isdisjoint(kinds))


def _chosen(table: DataTable, asked: str) -> list[int]:
    if (whole := find_column(table.header, asked)) is not None:
        return [whole]
    places: list[int] = []
    for piece in asked.split(","):
        ends = [named_column(table.header, end.strip()) for end in piece.split(":", 1)]
        if max(ends) >= len(table.columns):
            raise InputError(f"there is no column {max(ends) + 1}; give `rating` another")
        places += range(min(ends), max(ends) + 1)
    return list(dict.fromkeys(places))


def _unclear(table: DataTable, likely: list[Column]) -> InputError:
    names = listing(map(quote, filter(None, table.header)), 12) or "the numbers from 1"
    message = f"it is not clear which column holds the ratings; give `rating` with one of {names}"
    if len(likely) > 1:
        span = f"{likely[0].place + 1}:{likely[-1].place + 1}"
        message += f", or, if there is a column for each rater, with their range, as in {span}"
    return InputError(message)
