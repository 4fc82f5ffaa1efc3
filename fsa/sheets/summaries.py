"""The rows of a table that are no data: weights above it, and totals and notes below."""

from __future__ import annotations

import math
import re
import statistics
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile

from fsa.errors import InputError
from fsa.sheets.cells import cell, is_alone, is_prose, looks_numeric
from fsa.sheets.columns import Row
from fsa.sheets.numbers import number

FENCE = re.compile(r"```\w*")
"""What is left around a table that was copied from a chat or a README."""

SUBTOTALS = frozenset({"Total", "TOTAL", "Total:", "Subtotal", "SUBTOTAL", "Grand Total"})
"""Labels that are no transcription, and so mark a total wherever transcriptions should be."""

_TOTAL = r"(grand |overall |sub)?(total[es]?|sum(me|a|s)?|gesamt|means?|averages?|avg|median|sd)"
_WEIGHTS = r"(constraint |fitted )?weights?|wt?s?|mu|μ|sigma|σ|l?l|.*likelihood.*|objective.*"
_STATISTICS: dict[str, Callable[[list[float]], float]] = {
    "mean|av": statistics.fmean,
    "median": statistics.median,
    "sd": statistics.stdev,
}


def has_summary_label(cells: Iterable[str], weights: bool = False) -> bool:
    """Whether some cell is a label such as `Total`; or, with `weights`, such as `Weights`."""
    pattern = f"({_TOTAL}|{_WEIGHTS}) ?[:=]?" if weights else f"{_TOTAL} ?[:=]?"
    return any(re.fullmatch(pattern, text.lower()) for text in cells)


def is_phrase(cells: Sequence[str]) -> bool:
    """Whether a row has nothing but some words of prose, as a title or a note has."""
    return is_alone(cells) and is_prose("".join(cells))


def footnotes(rows: Sequence[Row]) -> list[int]:
    """The lines of the phrases that end some rows, and that an empty line sets apart."""
    upwards = reversed(rows[1:])
    lines = [line for line, _ in takewhile(lambda row: is_phrase(row[1]), upwards)]
    filled = {line for line, _ in rows}
    first = min((line for line in lines if line - 1 not in filled), default=math.inf)
    return [line for line in lines if line >= first]


@dataclass(frozen=True)
class Summaries:
    """Says what a row is, if it is not data.

    Attributes:
        key: The column that every row of data fills.
        roles: The columns that have roles.
        has_weights: Whether the other columns are numbers that may have weights above them.
        labels: The keys that no row of data has.
        cells: Gives a column's cells in the rows of data, but for those on some lines.
    """

    key: int
    roles: Collection[int]
    has_weights: bool
    labels: Collection[str]
    cells: Callable[[int, Collection[int]], Iterable[str]]

    def anywhere(self, cells: Sequence[str]) -> str | None:
        """A row with no key is a total if it has such a label, or a comment after `# `."""
        key, labels = cell(cells, self.key), _labels(cells)
        if key and not looks_numeric(key) and key not in self.labels:
            return None
        if any(map(looks_numeric, cells)) and has_summary_label(labels, self.has_weights):
            return "a total"
        return "a note" if is_phrase(cells) and cells[0].startswith("# ") else None

    def at_an_end(self, rows: Sequence[Row], is_top: bool) -> dict[int, str]:
        """Under its line, what each row is until the first of data. They run from the end inward.

        Raises `InputError` for a last row that may be data or a total.
        """
        labelled = [line for line, _ in takewhile(lambda row: self._is_labelled(row[1]), rows)]
        found = {}
        for line, cells in rows:
            what = self.anywhere(cells) or self._note(cells, is_top)
            if is_top and self._are_weights(cells) and not has_summary_label(cells):
                what = "weights"
            elif not what and self._is_total(cells, line, {line, *labelled}, is_top):
                what = "a total"
            if not what:
                break
            found[line] = what
        return found

    def _is_labelled(self, cells: Sequence[str]) -> bool:
        return has_summary_label([cell(cells, self.key)], self.has_weights)

    def _note(self, cells: Sequence[str], is_top: bool) -> str | None:
        is_dashes = is_top and not "".join(cells).strip("-–—")  # as in a row of units
        is_note = (is_phrase(cells) or is_dashes) and not cell(cells, self.key)
        return "a note" if is_note or FENCE.fullmatch("".join(cells)) else None

    def _are_weights(self, cells: Sequence[str]) -> bool:
        labels = _labels(cells)
        is_bare = all(cell(cells, place) in ("", *labels) for place in self.roles)
        is_named = len(labels) == 1 and has_summary_label(labels, True)
        return self.has_weights and is_bare and (is_named or not labels)

    def _is_total(self, cells: Sequence[str], line: int, skip: set[int], is_top: bool) -> bool:
        """The word `total` is a total only if its numbers are."""
        key = cell(cells, self.key)
        numbers = {place: text for place, text in enumerate(cells) if looks_numeric(text)}
        allowed_labels = [key] if self._is_labelled(cells) else []
        if not numbers or _labels(cells) != allowed_labels or self.key in numbers:
            return False
        read = [(text, _values(self.cells(place, skip))) for place, text in numbers.items()]
        columns = [(text, others) for text, others in read if _values([text]) and len(others) > 1]
        if columns and all(_sums_up(text, others, key) for text, others in columns):
            return True
        if is_top or not key:
            return not key and self.has_weights and not all(map(str.isdecimal, numbers.values()))
        is_largest = columns and all(number(text) > max(others) for text, others in columns)
        if not key.islower() or is_largest:
            cause = "this looks like a summary; remove it, or move the row up if it is data"
            raise InputError(cause, None, line)
        return False


def _labels(cells: Iterable[str]) -> list[str]:
    return [text for text in cells if text and not looks_numeric(text)]


def _values(cells: Iterable[str]) -> list[float]:
    found = []
    for text in cells:
        with suppress(InputError):
            found.append(number(text))
    return found


def _sums_up(text: str, values: list[float], label: str) -> bool:
    """Whether a figure is, to the decimals that it shows, the sum or what else its label says."""
    decimals = re.search(r"[.,](\d+)$", text)
    rounding = 0.5 * 10 ** -len(decimals[1]) if decimals else 0
    for pattern, statistic in _STATISTICS.items():
        if re.search(pattern, label.lower()):
            return math.isclose(number(text), statistic(values), abs_tol=rounding)
    # Each term may have been rounded too.
    return math.isclose(number(text), math.fsum(values), abs_tol=rounding * (len(values) + 1))
