"""Numbers as people punctuate them. What a point or a comma means is settled by its column."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from fsa.errors import InputError, quote
from fsa.sheets.cells import is_error, looks_numeric

_PLAIN = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([\u00a0\u202f '’,.])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d*)?")
_AMBIGUOUS = re.compile(r"[-+−]?[1-9]\d{0,2}([.,])\d{3}")  # thousands, or three decimals
_ANSWERS = dict.fromkeys(["true", "yes", "y", "winner", "☞", "👉", "→", "->", "✓", "✔"], 1.0)
_ANSWERS |= dict.fromkeys(["false", "no", "n", "loser", "✗"], 0.0)
FEWEST_SERIALS = 4
"""Fewer numbers than this count up by chance, so they are not taken for the rows' numbers."""


def answer(text: str) -> float | None:
    """1 for `yes` or a winner's mark, and 0 for `no`."""
    return _ANSWERS.get(text.lower())


def number(text: str) -> float:
    """A number by itself. `0,5` is a half and `50%` too, but `1,234` is refused as ambiguous."""
    if text.isascii() and text.isdigit() and math.isfinite(whole := float(text)):
        return whole
    if (ambiguous := _AMBIGUOUS.fullmatch(text)) and ambiguous[1] == ",":
        raise _ambiguous(text)
    plain = text.replace("−", "-").removesuffix("%").rstrip()
    if (grouped := _GROUPED.fullmatch(plain)) and not _AMBIGUOUS.fullmatch(plain):
        plain = plain.replace(grouped[1], "")
    plain = plain.replace(",", ".")
    if not text:
        raise InputError("an empty cell is not a number; fill it in")
    if is_error(text):
        raise InputError(f"{quote(text)} is a spreadsheet's slip and not a number; retype it")
    if not _PLAIN.fullmatch(plain) or not math.isfinite(float(plain)):
        raise InputError(f"{quote(text)} is not a number; write one such as 2 or 0.5")
    return float(plain) / 100 if text.endswith("%") else float(plain)


def are_serial(values: Iterable[float]) -> bool:
    """Whether some numbers, in any order, are those of rows: whole, and each one past the last."""
    ordered = sorted(values)
    is_consecutive = all(b == a + 1 and not a % 1 for a, b in pairwise(ordered))
    return len(ordered) >= FEWEST_SERIALS and is_consecutive


def _ambiguous(text: str) -> InputError:
    whole, decimal = re.sub("[.,]", "", text), text.replace(",", ".") + "0"
    return InputError(f"{quote(text)} could be {whole} or {decimal}; write it as one of those")


@dataclass(frozen=True)
class Numerals:
    """Reads the numbers of one column.

    Attributes:
        cells: Gives all the column's cells. It is called only if some number needs the others.
        counts: Whether they count things, so that 1.500 may well be 1500.
        semicolons: Whether those part the cells, as they do where the comma is the decimal mark.
        percentages: Whether its numbers are written as those.
    """

    cells: Callable[[], Iterable[str]]
    counts: bool
    semicolons: bool
    percentages: bool

    def __call__(self, text: str) -> float:
        """A cell's number. Raises `InputError` if it has none, or could have two."""
        if text.endswith("%") != self.percentages and looks_numeric(text) and text.strip("0., %"):
            has, is_one = ("has", "is not") if self.percentages else ("has no other", "is one")
            cause = f"this column {has} percentages, and {quote(text)} {is_one}"
            raise InputError(f"{cause}; write all in one way")
        if not (ambiguous := _AMBIGUOUS.fullmatch(text)):
            return number(text)
        if self._decimal_mark is None:
            raise _ambiguous(text)
        return number(text.replace(ambiguous[1], "." if ambiguous[1] == self._decimal_mark else ""))

    @cached_property
    def _decimal_mark(self) -> str | None:
        """The one that the column's other numbers show, or else the one that the file suggests."""
        numbers = list(filter(looks_numeric, self.cells()))
        punctuated = [text for text in numbers if "." in text or "," in text]
        shown = {
            _decimal_mark_of(text) for text in set(punctuated) if not _AMBIGUOUS.fullmatch(text)
        }
        if shown:
            return shown.pop() if len(shown) == 1 else None
        marks = {text[-4] for text in punctuated}  # each has three digits after its mark
        usual = "," if self.semicolons else "."
        is_among_whole = len(punctuated) < len(numbers)
        if marks == {usual} and not (is_among_whole and self.counts):
            return usual
        return "." if marks == {"."} and not is_among_whole else None


def _decimal_mark_of(text: str) -> str:
    """The decimal mark that a number has, or leaves over by marking its thousands."""
    last = re.findall("[.,]", text)[-1]
    other = "," if last == "." else "."
    return last if text.count(last) == 1 else other
