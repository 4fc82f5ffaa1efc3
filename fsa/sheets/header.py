"""Finds a table's header: by its headings, or by its standing over numbers.

Nothing else makes a row a header, so an odd word at the top of a list is still a word.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from fsa.sheets.cells import cell, has_ipa_letter, is_alone, is_prose, is_set_off, mostly
from fsa.sheets.columns import Row
from fsa.sheets.headings import find_column, kinds_of, may_be_a_word
from fsa.sheets.schema import Schema
from fsa.sheets.sheet import Sheet
from fsa.sheets.summaries import FENCE, has_summary_label

HEADER_ROWS = 2
"""Names, and abbreviations or units. More text than this above numbers counts against them."""


class Top(NamedTuple):
    """The rows above the data."""

    titles: Sequence[Row]
    headers: Sequence[Row]


def find_top(sheet: Sheet, schema: Schema, asked: Collection[str]) -> Top:
    """A table's titles and the rows of its header. The user has `asked` for some headings."""
    return _HeaderSearch(sheet, schema, [name for name in asked if not name.isdecimal()]).top()


@dataclass(frozen=True)
class _HeaderSearch:
    sheet: Sheet
    schema: Schema
    asked: Sequence[str]

    def top(self) -> Top:
        head = self.sheet.head
        place = self._by_headings()
        if place is None:
            place = self._at_the_top()
        if place is None:
            titles = list(takewhile(self._is_title, range(len(head) - 1)))
            return Top(head[: len(titles)], [])
        first = place
        if place > 0 and self._are_full_names(head[place - 1][1], head[place][1]):
            first -= 1
        more = takewhile(lambda row: self._continues(head[place][1], row[1]), head[place + 1 :])
        return Top(head[:first], head[first : place + 1 + len(list(more))])

    def _by_headings(self) -> int | None:
        """The first row that has two different headings. No row of data has."""
        head = self.sheet.head
        for place, (line, cells) in enumerate(head):
            kinds = set(filter(None, map(self._kinds, cells)))
            differ = any(one.isdisjoint(other) for one in kinds for other in kinds)
            is_ours = any(not some.isdisjoint({*self.schema.kinds(), "asked"}) for some in kinds)
            is_likely = is_ours or (not place and all(map(self._is_surely_heading, cells)))
            if differ and is_likely and not self._is_data(cells):
                # Sorting a sheet can move its header down among the rows.
                is_adjacent = place > 0 and head[place - 1][0] == line - 1
                if is_adjacent and self._is_like_the_body(head[place - 1][1]):
                    cure = "move it to the top, or put an empty line between it and the title"
                    raise self.sheet.error(f"the header is below rows of data; {cure}", line)
                return place
        return None

    def _at_the_top(self) -> int | None:
        """Of the rows above any data, the one that heads the key, or most columns of numbers."""
        leading = [row[1] for row in takewhile(lambda r: not self._is_data(r[1]), self.sheet.head)]
        if (place := self._by_key_heading(leading)) is not None:
            return place
        # Being another program's header counts for as much as heading one column.
        scores = [self._numbers_headed(cells) + self.schema.is_header(cells) for cells in leading]
        return scores.index(max(scores)) if any(scores) else None

    def _by_key_heading(self, leading: list[list[str]]) -> int | None:
        """The first row with the key's heading, if only titles and headings are above it."""
        keys = {*self.schema.kinds(self.schema.keys), "asked"}
        for place, cells in enumerate(leading):
            is_known_header = self.schema.is_header(cells)
            is_title = place + 1 < len(self.sheet.head) and self._is_title(place)
            is_lone_cell = is_alone(cells) and self._is_wide
            # A lone cell further right may be a heading, beside row numbers that have none.
            is_caption = is_lone_cell and bool(cells[0])
            if (is_title or is_caption) and not is_known_header:
                continue
            if any(self._kinds(text) & keys and self._is_surely_heading(text) for text in cells):
                return place
            if not (self._numbers_headed(cells) or is_known_header or is_lone_cell):
                return None  # this row may be a word, so none below it is a header
        return None

    def _kinds(self, text: str) -> frozenset[str]:
        """`kinds_of` a heading, and the kind `asked` if the user has named it."""
        is_asked = find_column([text], *self.asked) is not None
        return kinds_of(text) | {"asked"} if is_asked else kinds_of(text)

    def _is_surely_heading(self, text: str) -> bool:
        return text in self.asked or not may_be_a_word(text)

    @cached_property
    def _columns(self) -> list[list[str]]:
        rows = [cells for _, cells in self.sheet.sample]
        return [[cell(cells, place) for cells in rows] for place in range(max(map(len, rows)))]

    @cached_property
    def _is_wide(self) -> bool:
        """Whether most rows have several cells."""
        rows = self.sheet.sample
        return mostly(sum(not is_alone(cells) for _, cells in rows), len(rows))

    @cached_property
    def _numeric(self) -> list[bool]:
        """Whether each column is mostly numbers, but for a header above them."""
        found = []
        for cells in self._columns:
            values, texts = self.schema.tally(cells)
            above = list(takewhile(lambda text: not self.schema.is_value(text), cells))
            texts -= min(self.schema.tally(above)[1], HEADER_ROWS)
            found.append(mostly(values, values + texts))
        return found

    def _numbers_headed(self, cells: Sequence[str]) -> int:
        """In how many columns of numbers a row has text."""
        if is_alone(cells) and cells[0]:
            return 0  # a title
        return sum(n and self.schema.is_text(t) for t, n in zip(cells, self._numeric, strict=False))

    def _is_data(self, cells: Sequence[str]) -> bool:
        """Whether a row has a transcription, or a name with a number in a column of numbers."""
        if self.schema.is_header(cells):
            return False
        pairs = list(zip(cells, self._numeric, strict=False))
        names = [text for text, is_numeric in pairs if text and not is_numeric]
        numbers = [text for text, is_numeric in pairs if is_numeric and self.schema.is_value(text)]
        if numbers and names:
            # Raters may be numbered, as in word,1,2,3. Weights may stand above the header.
            counting = numbers == [str(n) for n in range(1, max(len(numbers), 2) + 1)]
            is_named = counting and any(self._kinds(text) & self.schema.kinds() for text in names)
            return not is_named and not (self.schema.has_weights and has_summary_label(names, True))
        if self._numbers_headed(cells) > 1:
            return False
        return any(is_set_off(t) or (has_ipa_letter(t) and not is_prose(t)) for t in names)

    def _is_like_the_body(self, cells: Sequence[str]) -> bool:
        """Whether a row is as full as most below it, and has numbers wherever they do."""
        return not is_alone(cells) and all(
            self.schema.is_value(cell(cells, place)) if is_numeric else cell(cells, place)
            for place, is_numeric in enumerate(self._numeric)
            if mostly(sum(map(bool, self._columns[place])), len(self._columns[place]))
        )

    def _is_title(self, place: int) -> bool:
        """Whether a row is a phrase by itself, and something besides shows that it is no word."""
        (line, cells), (next_line, following) = self.sheet.head[place : place + 2]
        text = "".join(cells)
        if not is_alone(cells) or FENCE.fullmatch(text):
            return bool(FENCE.fullmatch(text))
        is_apart = next_line > line + 1
        is_unlike_the_next = self._is_wide or bool(self._kinds(following[0]))
        if not is_prose(text):
            return is_apart and text[0].isupper() and not is_set_off(text) and is_unlike_the_next
        is_marked = (text[0].isupper() and text[1].islower()) or text[0] == "#"
        return is_apart or is_marked or is_unlike_the_next or is_set_off(following[0])

    def _are_full_names(self, cells: Sequence[str], header: Sequence[str]) -> bool:
        """Whether a row above the header names each column that has no heading of a role."""
        rest = [i for i, text in enumerate(header) if text and not self._kinds(text)]
        named = [i for i, text in enumerate(cells) if text]
        is_worded = all(self.schema.is_text(cells[place]) for place in named)
        return self.schema.has_weights and bool(rest) and named == rest and is_worded

    def _continues(self, header: Sequence[str], cells: Sequence[str]) -> bool:
        """Whether a row has abbreviations or units, or starts as the header does (UCLA's do)."""
        if len(header) > 2 and all(header[:2]) and list(cells[:2]) == list(header[:2]):
            return True
        if any(map(self.schema.is_value, cells)):
            return False
        if self.schema.is_header(header) and self.schema.is_header(cells):
            return True
        # It names columns of numbers, and has nothing where a word or a form would be.
        pairs = zip(cells, self._numeric, strict=False)
        forms = [text for text, is_numeric in pairs if not is_numeric][:2]
        has_no_forms = all(not text or self._kinds(text) for text in forms)
        return bool(self._numbers_headed(cells)) and has_no_forms
