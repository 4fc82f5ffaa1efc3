"""Reads any kind of table by its schema, and accounts for every line and every column.

A column gets its role from an option; else from its heading; else from its type or the format's
order, as the role's `otherwise` says.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property, partial

from fsa.errors import InputError, listing, located, notify, quote
from fsa.margins import MOST
from fsa.sheets.cells import cell, is_error, is_missing, is_set_off, looks_numeric, mostly
from fsa.sheets.columns import Row, RowBlock, composed
from fsa.sheets.header import find_top
from fsa.sheets.headings import kinds_of, named_column
from fsa.sheets.numbers import Numerals, answer
from fsa.sheets.schema import Column, Role, Schema, Type
from fsa.sheets.separators import EDGE_ROWS
from fsa.sheets.sheet import Sheet
from fsa.sheets.summaries import SUBTOTALS, Summaries, footnotes, is_phrase

_REPEAT = "a repeat of the header"
_Overseer = Callable[["DataTable", Mapping[str, Sequence[int]]], object]
_overseer: ContextVar[_Overseer | None] = ContextVar("overseer", default=None)


@contextmanager
def overseen(overseer: _Overseer) -> Iterator[None]:
    """Show a function each table that is read in this block, and the columns that have each use."""
    token = _overseer.set(overseer)
    try:
        yield
    finally:
        _overseer.reset(token)


class DataTable:
    """A sheet read by a schema.

    Args:
        sheet: The cells.
        schema: The kind of file.
        chosen: Under some roles' names, the columns that the user gave, by name or number.
        reserved: The names of columns that the user has another use for.

    Attributes:
        header: Each column's name, if there is a header.
        abbreviations: The header's second row, if it has one.
        columns: All the columns.
        roles: Under each role's name, its column.
        left_out: What each line is that is neither data nor the header.
    """

    def __init__(
        self,
        sheet: Sheet,
        schema: Schema,
        chosen: Mapping[str, str | None] | None = None,
        reserved: Sequence[str] = (),
    ) -> None:
        if not sheet.head:
            raise sheet.error(f"the file is empty; {schema.empty}")
        self.sheet, self.schema, self.source = sheet, schema, sheet.source
        given = {role: name for role, name in (chosen or {}).items() if name}
        self._top = titles, headers = find_top(sheet, schema, [*given.values(), *reserved])
        self.left_out = {line: "a title" for line, _ in titles}
        self._start = max((line for line, _ in [*titles, *headers]), default=0) + 1
        self._top_rows = {_folded(cells) for _, cells in [*titles, *headers]}
        self.abbreviations = headers[1][1] if len(headers) > 1 else []
        names = headers[0][1] if headers else []
        size = max(len(names), len(self.abbreviations))
        self.header = [cell(names, i) or cell(self.abbreviations, i) for i in range(size)]
        self._body = [row for row in sheet.sample if row[0] >= self._start]
        if not self._body:
            raise sheet.error(f"there is a header and nothing below it; {schema.empty}")
        rows = [cells for _, cells in self._body if _folded(cells) not in self._top_rows]
        self.columns = [
            self._column(place, [cell(cells, place) for cells in rows])
            for place in range(max(size, *(len(cells) for _, cells in self._body)))
        ]
        self._is_plain = True  # whether the headings say all that there is to say
        with located(sheet.source):
            self.roles = self._assigned(given, reserved)
            self.key = next(self.roles[name] for name in schema.keys if name in self.roles)
            self._leave_out_the_ends()

    def place(self, role: str) -> int | None:
        """The column that has a role, from 0, if any has."""
        return self.roles[role].place if role in self.roles else None

    @property
    def header_line(self) -> int | None:
        """The line of the header's first row, if there is one."""
        return self._top.headers[0][0] if self._top.headers else None

    @property
    def first_line(self) -> int:
        """The line of the first row below the header."""
        return self._body[0][0]

    @cached_property
    def width(self) -> int:
        """How many columns the table has. A cell further right is a remark or a mistake."""
        usual = [c.place for c in self.columns if mostly(len(c.filled), len(c.sample))]
        return 1 + max(len(self.header) - 1, *usual, *(c.place for c in self.roles.values()))

    def parts(self) -> Iterator[RowBlock]:
        """The rows of data, many at a time."""
        for part in self.sheet.parts():
            self._leave_out_strays(part)
            first, last = part.lines[0], part.lines[-1]
            if first < self._start or any(first <= line <= last for line in self.left_out):
                part = part.take([r for r, line in enumerate(part.lines) if self._is_data(line)])
            if part.lines:
                yield part

    def rows(self) -> list[Row]:
        """All the rows of data, in NFC. One that a comma or a spreadsheet has spoilt is refused."""
        rows: list[Row] = []
        # Sessions may be known by their dates.
        needed = [column.place for column in self.roles.values() if "speaker" not in column.kinds]
        for part in self.parts():
            if cut := self.cut_rows(part):
                row, cause = next(iter(cut.items()))
                raise self.sheet.error(cause, part.lines[row])
            for row, line in enumerate(part.lines):
                cells = composed(part.row(row))
                for place in needed:
                    if error := spreadsheet_error(cell(cells, place)):
                        raise self.sheet.error(error, line)
                if self._is_a_header(cells):
                    self._check_order(line, cells)
                    self.left_out[line] = _REPEAT
                else:
                    rows.append((line, cells))
        if not rows:
            raise self.sheet.error(f"no row holds data; {self.schema.empty}")
        return rows

    def cells(self, place: int, skipped: Collection[int] = ()) -> Iterator[str]:
        """A column's cells in all the rows of data, but for those on some lines."""
        for part in self.parts():
            pairs = zip(part.lines, part.column(place), strict=True)
            yield from (text for line, text in pairs if line not in skipped)

    def cut_rows(self, part: RowBlock, used: int = 0) -> dict[int, str]:
        """Under each row that is too long because a comma may have cut a number, what to say.

        The caller has `used` so many columns, whether or not they have headings.
        """
        if self.sheet.delimiter != ",":
            return {}
        found, width = {}, max(len(self.header) or self.width, used)
        for row in self.long_rows(part, width):
            cells = part.row(row)
            for left, right, column in zip(cells, cells[1:], self.columns, strict=False):
                if column.type == "number" and left.lstrip("-").isdecimal() and right.isdecimal():
                    found[row] = (
                        f"this row is too long, so {left},{right} may be one number; write it "
                        "with a point or with no comma, or remove the extra cell"
                    )
        return found

    def long_rows(self, part: RowBlock, width: int | None = None) -> list[int]:
        """The rows that have cells past the last column."""
        beyond = part.columns[width or self.width :]
        return [row for row, cells in enumerate(zip(*beyond, strict=True)) if any(cells)]

    def numerals(self, place: int, counts: bool = False) -> Numerals:
        """What reads a column's numbers, which may be `counts` of something."""
        numbers = [t for t in self.columns[place].filled if looks_numeric(t) and t.strip("0., %")]
        plain = sum(not text.endswith("%") for text in numbers)
        percentages = bool(numbers) and not mostly(plain, len(numbers))
        return Numerals(
            partial(self.cells, place), counts, self.sheet.delimiter == ";", percentages
        )

    def counter(self, place: int) -> Callable[[str, int, bool], float]:
        """What reads a column of counts, from a cell, its line, and whether a blank there is 0."""
        numerals, column = self.numerals(place, counts=True), self.columns[place]

        def count(text: str, line: int, blank_is_zero: bool = False) -> float:
            if text in ("", "NA") and (blank_is_zero or "winner" in column.kinds):
                return 0.0
            with located(self.source, line):
                if is_missing(text):
                    raise InputError(f"the count under {column} is missing; write it, even if 0")
                value = answer(text)
                if value is None:
                    value = numerals(text)
                if value < 0:
                    raise InputError(f"the count {text} is negative; correct it")
            return value

        return count

    def tell(
        self, uses: Mapping[str, Sequence[int]] | None = None, *more: str, is_headed: bool = True
    ) -> None:
        """Say in one notice how the table was read, but not what its headings make plain.

        Args:
            uses: What the caller made of the columns that have no role, by their places.
            more: Anything else to say.
            is_headed: Whether the headings say as much as `uses` does.
        """
        named = {name: [column.place] for name, column in self.roles.items()} | dict(uses or {})
        used = {place for places in named.values() for place in places}
        if unused := [c.place for c in self.columns if c.place not in used and c.filled]:
            named["not used"] = unused
        # Where a column was passed over, it matters which ones were chosen.
        plain = {self.schema.rest, "kept", *([] if unused else [*self.roles, "counts"])}
        said = [
            f"{name}: {listing((self.columns[place] for place in places), 12)}"
            for name, places in named.items()
            if places and len(self.columns) > 1
            if not (name in plain and self._is_plain and is_headed)
        ]
        lines = defaultdict(list)
        for line, what in sorted(self.left_out.items()):
            lines[what].append(line)
        if len(self.columns) == 1 and "word" in self.key.kinds:  # it could have been a word
            lines[f"the heading {quote(self.key.heading)}"] = [self.header_line or 0]
        said += [f"line {listing(found, 20)} left out as {what}" for what, found in lines.items()]
        if said := [*said, *filter(None, more)]:
            notify(f"{self.source}: {'; '.join(said)}")
        if overseer := _overseer.get():
            overseer(self, named)

    def _column(self, place: int, cells: list[str]) -> Column:
        values, texts = self.schema.tally(cells)
        type: Type = "text" if texts else "any"
        if mostly(values, values + texts):
            type = "number"
        is_mixed = MOST.says(values, values + texts) is None
        return Column(place, cell(self.header, place), cells, type, is_mixed)

    def _assigned(self, given: Mapping[str, str], reserved: Sequence[str]) -> dict[str, Column]:
        """Each role's column, in three passes: by option, by heading, and by its `otherwise`."""
        taken: dict[str, Column] = {}
        for use, name in given.items():
            place = named_column(self.header, name)
            if place >= len(self.columns) or not self.columns[place].filled:
                raise InputError(f"column {place + 1} is empty; give the column of the {use}")
            taken[use] = self.columns[place]
        kept = {name.lower() for name in reserved}

        def free() -> list[Column]:
            others = [column for column in self.columns if column not in taken.values()]
            return [column for column in others if column.heading.lower() not in kept]

        for role in self.schema.roles:
            headed = [c for kind in role.headings for c in free() if c.answers_to(role, kind)]
            if headed and role.name not in taken:
                taken[role.name] = headed[0]
        for role in self.schema.roles:
            find = None if role.name in taken else role.otherwise
            if find and (column := find([c for c in free() if c.holds(role.type)], taken)):
                taken = {name: other for name, other in taken.items() if other is not column}
                taken[role.name] = column
                self._is_plain &= self._is_evident(column, role)
            if role.name not in taken and role.missing:
                raise InputError(role.missing)
        if taken.keys().isdisjoint(self.schema.keys):
            raise InputError(f"no column holds the {self.schema.keys[-1]}; {self.schema.empty}")
        return {role.name: taken[role.name] for role in self.schema.roles if role.name in taken}

    def _is_evident(self, column: Column, role: Role) -> bool:
        """Whether a column that was found with no heading of its role could have been no other."""
        if self.header:
            is_known_header = self.schema.is_header(self.header)
            return is_known_header or not column.kinds.isdisjoint(self.schema.kinds())
        return sum(other.holds(role.type) for other in self.columns) == 1

    @cached_property
    def _summaries(self) -> Summaries:
        places = [column.place for column in self.roles.values()]
        has_weights = self.schema.has_weights
        labels = SUBTOTALS if has_weights or self._is_transcribed else ()
        return Summaries(self.key.place, places, has_weights, labels, self.cells)

    @cached_property
    def _is_transcribed(self) -> bool:
        return "output" in self.key.kinds or bool(MOST.says(self.key.share(is_set_off)))

    def _leave_out_the_ends(self) -> None:
        # In a list of spellings alone, a phrase may be one of them.
        if self.width > 1 or self._is_transcribed:
            self.left_out |= dict.fromkeys(footnotes(self._body[-EDGE_ROWS:]), "a note")
        rows = [row for row in self._body if self._is_data(row[0])]
        # Each search stops short of the far end, so that it leaves a row of data.
        upwards, downwards = rows[1:][::-1], rows[:-1]
        self.left_out |= self._summaries.at_an_end(upwards[:EDGE_ROWS], is_top=False)
        if self.header or self.width > 1:
            self.left_out |= self._summaries.at_an_end(downwards[:EDGE_ROWS], is_top=True)

    def _is_data(self, line: int) -> bool:
        return line >= self._start and line not in self.left_out

    def _leave_out_strays(self, part: RowBlock) -> None:
        """Find the subtotals, and the headers and titles of tables that were joined to this one."""
        for row in self._suspects(part):
            cells = part.row(row)
            if _folded(cells) in self._top_rows and not self._is_a_word(cells):
                self.left_out[part.lines[row]] = _REPEAT
                if row and self.width > 1 and is_phrase(part.row(row - 1)):
                    self.left_out[part.lines[row - 1]] = "a title"
            elif what := self._summaries.anywhere(cells):
                self.left_out[part.lines[row]] = what

    def _suspects(self, part: RowBlock) -> list[int]:
        """The few rows that need a second look: their key is blank, or may be a label."""
        keys = part.column(self.key.place)
        copied = {"", *(cell(cells, self.key.place) for rows in self._top for _, cells in rows)}
        spellings = {f(text) for text in copied for f in (str, str.lower, str.title, str.upper)}
        spellings.update(self._summaries.labels)
        if spellings.isdisjoint(keys):
            return []
        return [
            r for r, key in enumerate(keys) if key in spellings and self._is_data(part.lines[r])
        ]

    def _is_a_word(self, cells: list[str]) -> bool:
        """Under `word`, in a list of spellings, the row `word` is one."""
        is_named = len(cells) == 1 and "word" in kinds_of(cells[0])
        return is_named and bool(MOST.says(self.key.share(lambda t: t.isascii() and t.isalpha())))

    def _is_a_header(self, cells: list[str]) -> bool:
        """Whether a row heads every role, as `UR, SR` does below `input, output`."""
        kinds = [kinds_of(cell(cells, column.place)) for column in self.roles.values()]
        if len(kinds) < 2 or not all(kinds):
            return False
        return all(any(some & set(role.headings) for some in kinds) for role in self._used_roles)

    def _check_order(self, line: int, header: list[str]) -> None:
        for role in self._used_roles:
            if kinds_of(cell(header, self.place(role.name))).isdisjoint(role.headings):
                cause = "this header has the columns in another order; put them in one order"
                raise self.sheet.error(cause, line)

    @cached_property
    def _used_roles(self) -> list[Role]:
        return [role for role in self.schema.roles if role.name in self.roles]


def _folded(cells: Sequence[str]) -> tuple[str, ...]:
    return tuple(text.lower() for text in cells)


def spreadsheet_error(text: str) -> str | None:
    """What to say of a cell that should hold text, if a spreadsheet has put an error in it."""
    if not is_error(text):
        return None
    is_retyped = text[-1] == "?" or text[0] != "#"  # it took the text for a formula or a date
    cure = "retype it with ' in front" if is_retyped else "fill it in"
    return f"the cell holds {quote(text)}, which a spreadsheet put there; {cure}"
