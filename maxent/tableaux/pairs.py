"""Files of pairs: an input, an output and perhaps a count on each row."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import groupby
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np

from fsa.errors import InputError, listing, quote
from fsa.files import PathLike
from fsa.formats.wordlists import bad_cells, read_lexicon
from fsa.margins import MOST
from fsa.sheets.cells import LETTERS_IN_A_SEGMENT, cell, looks_numeric, mostly
from fsa.sheets.schema import Column, Finder, Role, Schema, after, unnamed
from fsa.sheets.sheet import Sheet, open_sheet
from fsa.sheets.table import DataTable
from fsa.words.lexicon import Lexicon
from fsa.words.profile import Profile

if TYPE_CHECKING:
    from pandas import DataFrame

PairData: TypeAlias = (
    "Pairs | Sheet | PathLike | DataFrame | Mapping[str, Any] | Iterable[Sequence[Any]]"
)

_ARROW = re.compile(r"\s*(?:-+>|=>|→|⟶|⇒|>)\s*")
_WIDE_GAP = re.compile(r" {2,}|(?<=[/\]]) +(?=[/\[\d])")
# Headings of forms that do not say which is the input.
_FORM = (
    r"stem|root|base|derived|singular|plural|sg|pl|present|past|infinitive|(masc|fem)(uline|inine)?"
    r"|(nomin|accus|d|abl|loc)ative|genitive|(un)?(suf|pre|af)fix(ed)?|before|after|from|to|in|out"
    r"|form|word|(v|col|column)(?=\W?\d)"
)
_FORM_HEADING = re.compile(rf"(({_FORM})[\W\d_]*)+", re.IGNORECASE)
ALIKE = 0.5
"""The share of their letters that an input and its output usually have in common."""


class Pairs(NamedTuple):
    """Inputs and their outputs, row by row, as text. The outputs have the frequencies."""

    inputs: Lexicon
    outputs: Lexicon

    def without_stress(self) -> Pairs:
        """The same pairs without stress digits and stress marks."""
        return Pairs(self.inputs.without_stress(), self.outputs.without_stress())

    def without_tone(self) -> Pairs:
        """The same pairs, for a grammar that is to ignore tone."""
        return Pairs(self.inputs.without_tone(), self.outputs.without_tone())

    def with_variants(self, segments: Sequence[str]) -> Pairs:
        """The pairs with one for each variant of an output, as in `Lexicon.with_variants`."""
        outputs = replace(self.outputs, spellings=self.inputs.words).with_variants(segments)
        return Pairs(replace(outputs, words=outputs.spellings or [], frequencies=None), outputs)

    def read_as(
        self,
        written: str | None = None,
        profile: Profile | PathLike | None = None,
        read: Iterable[str] = (),
    ) -> Pairs:
        """The same pairs, both sides of which are read as in `Lexicon.read_as`."""
        rows = [read] if isinstance(read, str) else list(read)
        return Pairs(*(side.read_as(written, profile, rows) for side in self))


def _is_in(column: Column, mark: str) -> bool | None:
    return MOST.says(sum(text[0] == mark for text in column.filled), len(column.filled))


def _side(own: str, other: str) -> Finder:
    """Slashes mark the inputs and brackets the outputs. Without them, the inputs come first."""

    def find(free: list[Column], taken: Mapping[str, Column]) -> Column | None:
        columns = unnamed(free) or [c for c in free if c.filled]
        wanted = 2 - len(taken.keys() & {"inputs", "outputs"})
        if len(columns) < wanted:
            columns = [c for c in free if c.filled]
        marked = [c for c in columns if _is_in(c, own)]
        unmarked = [c for c in columns if not _is_in(c, other)]
        if len(marked) == 1 and len(columns) - wanted in (0, len(unmarked) - 1):
            return marked[0]
        if len(columns) != wanted:
            return None
        # Marks on some of the rows may go against the order of the columns.
        against = _is_in(columns[0], other), _is_in(columns[-1], own)
        return None if wanted == 2 and None in against else (unmarked or columns)[0]

    return find


def _only_numbers(free: list[Column], taken: Mapping[str, Column]) -> Column | None:
    found = after("inputs", "outputs")(free, taken)
    if found and any(column.place > found.place and column.filled for column in free):
        raise InputError("several columns have numbers; head the one to use `frequency`")
    return found


_UNCLEAR = (
    "it is not clear which columns hold the pairs; head them input and output, or give "
    "`input_column` and `output_column`"
)
PAIRS = Schema(
    (
        Role("inputs", ("input",), "text", _side("/", "["), _UNCLEAR),
        Role("outputs", ("output",), "text", _side("[", "/"), _UNCLEAR),
        Role("counts", ("frequency", "observed", "winner"), "count", _only_numbers),
    ),
    ("outputs",),
    "there are no pairs, so write an input, a tab and its output on each line",
)


def read_pairs(
    data: PairData, input_column: str | None = None, output_column: str | None = None
) -> Pairs:
    """Read pairs of input and output.

    The columns are `input`, `output` and optionally `frequency` or `winner`: by those names or the
    usual others (`UR`, `SR`, `count`), or else in that order, unless /slashes/ and [brackets] show
    another. A row with no input repeats the one above, and a starred output was never observed.

    Args:
        data: A text file, a workbook, a DataFrame, a dictionary of columns, or a list of pairs.
        input_column: The column of inputs, by name or by number from 1.
        output_column: The column of outputs.

    Returns:
        The `inputs` and the `outputs`, as two lexicons of one length.

    Example:
        >>> maxent.read_pairs([("bad", "bat", 3), ("bada", "bada", 1)]).outputs.words
        ['bat', 'bada']
    """
    if isinstance(data, Pairs):
        return data
    table = _table(_sheet(data), PAIRS, {"inputs": input_column, "outputs": output_column})
    rows, counted = table.rows(), table.place("counts")
    count = None if counted is None else table.counter(counted)
    inputs: list[str] = []
    outputs, frequencies, starred = [], np.ones(len(rows)), []
    for place, (line, cells) in enumerate(rows):
        inputs.append(cell(cells, table.place("inputs")) or "".join(inputs[-1:]))
        outputs.append(cell(cells, table.key.place))
        if not inputs[-1] or not outputs[-1]:
            raise table.sheet.error("the input or the output is missing; write ∅ for nothing", line)
        # Where the inputs are starred too, both are reconstructions.
        if is_starred := outputs[-1][0] == "*" and inputs[-1][0] != "*":
            outputs[-1], frequencies[place] = outputs[-1][1:].lstrip(), 0
            starred.append(line)
        if count is not None:
            frequencies[place] = count(cell(cells, counted), line, is_starred)
            if is_starred and frequencies[place]:
                cause = "a starred output is one that is never said; remove its * or its count"
                raise table.sheet.error(cause, line)
    if not frequencies.any():
        raise table.sheet.error("every frequency is 0; say which outputs were observed")
    if count is None:
        _check_uncounted(table, len(set(inputs)) < len({*zip(inputs, outputs, strict=True)}))
    is_bare = not table.header and not input_column and count is None
    if is_bare and isinstance(data, str | os.PathLike | Sheet):
        _check_first(table, inputs, outputs)
    table.tell({}, f"a star means never observed, in line {listing(starred, 5)}" if starred else "")
    lines = [line for line, _ in rows]
    return Pairs(
        Lexicon(inputs, source=table.source, lines=lines),
        Lexicon(outputs, frequencies, source=table.source, lines=lines),
    )


def read_forms(path: PathLike | Sheet, column: str | None = None, side: str = "input") -> Lexicon:
    r"""Read a list of inputs or of outputs: a word list, or one side of a file of pairs.

    Args:
        path: A text file or a workbook.
        column: The column, by name or by number from 1.
        side: `input` or `output`: which to take if the file has both and `column` is not given.

    Returns:
        The words. One that a file of pairs repeats on the next row is given once.

    Example:
        >>> with open("pairs.csv", "w") as file:
        ...     _ = file.write("UR,SR\nbad,bat\nbad,bad")
        >>> maxent.read_forms("pairs.csv").words
        ['bad']
    """
    sheet, role = open_sheet(path), f"{side}s"
    if column is not None or (table := _as_pairs(sheet, role)) is None:
        return read_lexicon(sheet, column=column)
    rows = [
        (line, text, problems.get(row))
        for part in table.parts()
        for problems in [bad_cells(table, part)]
        for row, (line, text) in enumerate(
            zip(part.lines, part.column(table.key.place), strict=True)
        )
        if text or side != "input" or "outputs" not in table.roles
    ]
    if "outputs" in table.roles and "inputs" in table.roles:
        rows = [next(same) for _, same in groupby(rows, key=lambda row: row[1])]
    table.tell()
    lines, words, causes = map(list, zip(*rows, strict=True))
    problems = {row: cause for row, cause in enumerate(causes) if cause}
    return Lexicon(words, source=sheet.source, lines=lines, problems=problems)


def has_outputs(path: PathLike | Sheet) -> bool:
    """Whether a file that `read_forms` takes is one of pairs."""
    table = _as_pairs(open_sheet(path), "inputs")
    return table is not None and "outputs" in table.roles


def has_arrow(text: str) -> bool:
    """Whether a text is an input and an output with an arrow between them."""
    return len(_at_arrow([text])) > 1


def _as_pairs(sheet: Sheet, role: str) -> DataTable | None:
    """The table of a file that has a column of inputs or of outputs, unless it is a word list."""
    optional = tuple(replace(own, missing="") for own in PAIRS.roles)
    try:
        table = _table(sheet, replace(PAIRS, roles=optional, keys=(role,)), {})
    except InputError:
        return None
    if table.header:
        return table if role[:-1] in table.key.kinds else None
    if not {"inputs", "outputs"} <= table.roles.keys():
        return None
    inputs, outputs = table.roles["inputs"].sample, table.roles["outputs"].sample
    # A spelling resembles its transcription too, but is not spaced as that may be.
    is_spaced_alike = any(" " in word for word in inputs) == any(" " in word for word in outputs)
    alike = sum(_similarity(*pair) >= ALIKE for pair in zip(inputs, outputs, strict=True))
    verdict = is_spaced_alike and MOST.says(alike, len(inputs))
    if verdict is None:
        raise sheet.error(f"these may be pairs, or words with glosses; give `column` of the {role}")
    return table if verdict else None


def _sheet(data: Any) -> Sheet:
    if isinstance(data, str | os.PathLike | Sheet) or hasattr(data, "columns"):
        return open_sheet(data)
    if isinstance(data, Mapping):
        data = [list(data), *zip(*data.values(), strict=True)]
    listed = [[pair] if isinstance(pair, str) else [str(x).strip() for x in pair] for pair in data]
    return Sheet.of_rows(list(enumerate(listed, 1)), "the list of pairs")


def _table(sheet: Sheet, schema: Schema, chosen: Mapping[str, str | None]) -> DataTable:
    """An arrow, or else spaces alone, may part input from output. `# ` starts a comment."""
    comments = {line for line, cells in sheet.rows() if cells[0][:2] == "# " and not cells[1:]}
    rows = [(line, _at_arrow(cells)) for line, cells in sheet.rows() if line not in comments]
    if all(len(cells) == 1 for _, cells in rows):
        rows = _at_spaces(rows)
    parted = Sheet.of_rows(rows, sheet.source)
    parted.delimiter = sheet.delimiter
    table = DataTable(parted, schema, chosen)
    table.left_out |= dict.fromkeys(comments, "a note")
    return table


def _at_spaces(rows: list[tuple[int, list[str]]]) -> list[tuple[int, list[str]]]:
    """Rows of one cell, split at wide gaps or else at any spaces, if that makes most into pairs."""
    for gap in _WIDE_GAP, re.compile(" +"):
        split = {line: parts for line, (text,) in rows if _is_a_row(parts := gap.split(text))}
        # Spaces that part single letters are those between segments.
        if mostly(sum(len(a) > 1 or len(b) > 1 for a, b, *_ in split.values()), len(rows)):
            return [(line, split.get(line, cells)) for line, cells in rows]
    return rows


def _is_a_row(cells: list[str]) -> bool:
    """Whether there are an input, an output and perhaps a count."""
    return len(cells) in (2, 3)


def _at_arrow(cells: list[str]) -> list[str]:
    if len(cells) > 2 and _ARROW.fullmatch(cells[1]):
        return [cells[0], *cells[2:]]
    parts = _ARROW.split(cells[0])
    is_pair = len(parts) == 2 and all(parts) and all(map(looks_numeric, cells[1:2]))
    return [*parts, *cells[1:]] if is_pair else cells


def _check_uncounted(table: DataTable, has_rivals: bool) -> None:
    """Refuse to count every row once, if a column may say that some were not observed."""
    for column in (c for c in table.columns if c.filled and c not in table.roles.values()):
        is_unknown = column.kinds <= {"figure", "harmony", "scaled frequency"}
        if "winner" in column.kinds or (has_rivals and is_unknown and column.holds("count")):
            raise table.sheet.error(
                f"{column} may say which outputs were observed; write numbers there and head it "
                "`frequency`, or head it notes to leave it out",
                table.header_line,
            )


def _check_first(table: DataTable, inputs: list[str], outputs: list[str]) -> None:
    """Refuse a first row that may be a header in words that do not say which column is which."""
    names, others = (inputs[0], outputs[0]), "".join(inputs[1:] + outputs[1:])
    if names[0] == names[1] or not others:
        return
    is_odd = all(map(_FORM_HEADING.fullmatch, names))
    is_odd |= all(name.istitle() for name in names) and others.islower()
    is_worded = all(len(n) > LETTERS_IN_A_SEGMENT and n.replace(" ", "").isalpha() for n in names)
    if is_worded and (similarity := _similarity(*names)) < ALIKE:
        usual = map(_similarity, table.roles["inputs"].sample[1:], table.key.sample[1:])
        is_odd |= not set(others).issuperset("".join(names)) or min(usual) > similarity
    if is_odd:
        raise table.sheet.error(
            f"{quote(names[0])} and {quote(names[1])} may be headings; give "
            f'`input_column="{names[0]}"` if they are, or `input_column=1` if they are a pair',
            table.first_line,
        )


def _similarity(first: str, second: str) -> float:
    return SequenceMatcher(None, first.strip("/[]"), second.strip("/[]*")).ratio()
