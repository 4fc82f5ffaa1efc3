"""Word lists: plain, with counts or labels, with a header, or in another program's format."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import chain

import numpy as np

from fsa.errors import InputError, listing, located, plural, quote, suggestion
from fsa.files import PathLike
from fsa.formats.lexicons import lexicon_sheet
from fsa.formats.word_columns import WORD_LIST
from fsa.segments.inventory import Inventory
from fsa.sheets.cells import (
    has_ipa_letter,
    is_gap,
    is_set_off,
    is_spaced,
    letter_count,
    looks_numeric,
    mostly,
)
from fsa.sheets.columns import RowBlock, composed
from fsa.sheets.headings import kinds_of, named_column
from fsa.sheets.numbers import Numerals
from fsa.sheets.sheet import Sheet
from fsa.sheets.table import DataTable, spreadsheet_error
from fsa.words.evidence import RARE
from fsa.words.lexicon import Lexicon
from fsa.words.profile import Profile

_ERROR_INITIALS = "#E12"  # only such a cell can be a `spreadsheet_error`, which is slow to ask
_PLACEHOLDERS = {"spn", "sil"}  # what aligners give noises and unknown words
_COMMENT = re.compile(r"#+ .*\w{3}[^#]*")
_PLAIN_WORD = re.compile(r"[^\W\d]{4,}")


def read_lexicon(
    path: PathLike | Sheet,
    inventory: Inventory | None = None,
    column: str | None = None,
    keep_columns: bool = False,
    *,
    where: str | None = None,
    written: str | None = None,
    profile: Profile | PathLike | None = None,
    read: Iterable[str] = (),
) -> Lexicon:
    """A whole word list, with each word as the file writes it.

    Args:
        path: A text file, a workbook or a CLDF dataset; `-` for standard input; or `cmudict` for
            the shipped dictionary.
        inventory: The segments to expect, which help to tell a spelling from them.
        column: The name of the column of words, or its number from 1.
        keep_columns: Whether to keep the text of all the other columns, in `other_columns`.
        where: Read only the rows that have a value in a column, as in `Language_ID=Maori`.
        written: The words' alphabet. `Lexicon.read_as` describes this and the next two.
        profile: An orthography profile, or its file.
        read: Rows of a profile, such as `ng=ŋ`.

    Returns:
        The words with their line numbers, and their spellings and frequencies if the file has any.

    Example:
        >>> with open("words.csv", "w", encoding="utf-8") as file:
        ...     _ = file.write("word,ipa,gloss\\nchat,ʃ a,cat\\nlit,l i,bed\\n")
        >>> lexicon = fsa.read_lexicon("words.csv", keep_columns=True)
        >>> lexicon.words, lexicon.other_columns
        (['ʃ a', 'l i'], {'word': ['chat', 'lit'], 'gloss': ['cat', 'bed']})
    """
    parts = stream_lexicon(path, inventory, column, keep_columns, where=where)
    return Lexicon.joined(list(parts)).read_as(written, profile, read)


def stream_lexicon(
    path: PathLike | Sheet,
    inventory: Inventory | None = None,
    column: str | None = None,
    keep_columns: bool = False,
    *,
    where: str | None = None,
) -> Iterator[Lexicon]:
    """A word list in parts, so that memory does not grow with the file.

    Args:
        path: As for `read_lexicon`.
        inventory: The segments to expect, which help to tell a spelling from them.
        column: The name of the column of words, or its number from 1.
        keep_columns: Whether to keep the text of all the other columns, in `other_columns`.
        where: As for `read_lexicon`.

    Returns:
        Lexicons that follow each other in the file, all with the same columns.

    Example:
        >>> next(fsa.stream_lexicon("cmudict")).spellings[0]
        "'bout"
    """
    sheet, said = lexicon_sheet(path, () if inventory is None else inventory.variants, column)
    table = DataTable(sheet, WORD_LIST, {"words": "2" if path == "cmudict" else column})
    parts = stream_words(table, column is None, keep_columns, where, said, path == "cmudict")
    first = next(parts, None)
    if first is None:
        raise sheet.error("there are no words; put one word on each line")
    if (second := next(parts, None)) is None:
        return iter([first])
    return (replace(part, is_part=True) for part in chain([first, second], parts))


def stream_words(
    table: DataTable,
    is_inferred: bool = True,
    keep_columns: bool = False,
    where: str | None = None,
    said: str = "",
    quiet: bool = False,
) -> Iterator[Lexicon]:
    """The words of a table, and at their end a notice of how it was read.

    Args:
        table: One with the roles of `WORD_LIST`.
        is_inferred: Whether the column of words was not the user's choice.
        keep_columns: As for `read_lexicon`.
        where: As for `read_lexicon`.
        said: What to say of the file's format.
        quiet: Give no notice.
    """
    kept = _other_columns(table) if keep_columns else {}
    spelled, counts = table.place("spellings"), table.roles.get("counts")
    template = replace(described(table), refusal=_refusal(table, is_inferred, where))
    count = None
    if counts:
        count = cache(partial(_count, table.numerals(counts.place, counts=True), counts.heading))
    remarks: list[int] = []
    uncounted = 0
    for part in _chosen_rows(table, where):
        words, problems = part.column(table.key.place), bad_cells(table, part)
        cut = table.cut_rows(part) | (_cut_words(table, part) if is_inferred else {})
        # A few such rows are left out. More show that the column is not what it seems.
        if len(cut) > RARE * len(words) and not template.refusal:
            template = replace(template, refusal=(cut[min(cut)], part.lines[min(cut)]))
        remarks += [part.lines[row] for row in table.long_rows(part) if row not in cut]
        cells = part.column(counts.place) if counts else []
        if not table.header:
            uncounted += cells.count("")
        spellings = None if spelled is None else composed(part.column(spelled))
        yield replace(
            template,
            # A plain list is the fast path, and the word reader composes its accents anyway.
            words=words if len(part.columns) == 1 else composed(words),
            frequencies=np.array(list(map(count, cells))) if count else None,
            spellings=spellings if table.header or not spellings else _unnumbered(spellings),
            lines=part.lines,
            other_columns={name: part.column(place) for name, place in kept.items()},
            problems=problems | cut,
        )
    if not quiet:
        notes = [said]
        if uncounted:
            lacking = "word has no count, and is", "of the words have no count, and are"
            notes.append(f"{plural(uncounted, *lacking)} given 1")
        if remarks and not keep_columns:
            lines = listing(remarks)
            notes.append(f"the cells past column {table.width} were not read in line {lines}")
        table.tell({"kept": list(kept.values())}, *notes)


def described(table: DataTable) -> Lexicon:
    """A lexicon with no words yet, but with what a table's headings say of them."""
    words, counts = table.key, table.roles.get("counts")
    is_set_apart = mostly(words.share(lambda text: is_set_off(text) or has_ipa_letter(text)))
    return Lexicon(
        [],
        source=table.source,
        counted=counts is not None and counts.kinds != {"scaled frequency"},
        beside_spellings="spellings" in table.roles and is_set_apart,
    ).headed(words.heading)


def bad_cells(table: DataTable, part: RowBlock) -> dict[int, str]:
    """Under each row whose cell holds no word, why."""
    words, found = part.column(table.key.place), {}
    text = "\t".join(words)
    is_dictionary = "spellings" in table.roles and any(name in text for name in _PLACEHOLDERS)
    missing = {"NA", "N/A", "n/a", "<NA>"} if "transcription" in table.key.kinds else set()
    if all(words) and not is_dictionary and not any(sign in text for sign in (*"#\n-:", *missing)):
        return {}
    spellings = part.column(table.roles["spellings"].place) if is_dictionary else []
    for row, word in enumerate(words):
        if not word or word in missing:
            found[row] = f"{table.key} has no word; fill it in or remove the row"
        # `sil` may be a word, unless it is spelled as in `<eps>` or `!SIL`.
        elif (
            is_dictionary
            and word in _PLACEHOLDERS
            and (word == "spn" or not spellings[row].isalpha())
        ):
            found[row] = f"{word} is an aligner's placeholder, and no word"
        elif "\n" in word:
            found[row] = f"{quote(word)} runs over several lines; give each word a row"
        elif _COMMENT.fullmatch(word) and not is_spaced(word[1:].strip()):
            found[row] = "this is a comment"
        elif word[0] in _ERROR_INITIALS and (cause := spreadsheet_error(word)):
            found[row] = cause
    return found


def _cut_words(table: DataTable, part: RowBlock) -> dict[int, str]:
    """The rows in which the cell after the word is out of place, and looks like the rest of it."""
    after = table.key.place + 1
    if after >= len(part.columns):
        return {}
    words, following, suspects = part.column(after - 1), part.column(after), table.long_rows(part)
    if after < len(table.columns) and table.columns[after].type == "number":
        suspects = [row for row, text in enumerate(following) if not text.isdecimal()]
    return {
        row: f"{quote(words[row])} and {quote(text)} may be one word that a stray "
        f"{table.sheet.delimiter!r} has cut in two; remove it, or give `column={after}` if the "
        "word is whole"
        for row in suspects
        if not looks_numeric(text := following[row]) and not is_gap(text)
        if is_set_off(text) or has_ipa_letter(text) or 0 < letter_count(text) <= 2
    }


def _refusal(
    table: DataTable, is_inferred: bool, where: str | None
) -> tuple[str, int | None] | None:
    """Why no model should be fitted to the table as it is, though each row can be scored."""
    if where is None:
        for column in table.columns:
            if column.heading == "Language_ID" and len(names := sorted(set(column.filled))) > 1:
                cure = f'choose one, as in `where="Language_ID={names[0]}"`'
                return f"the words are of several languages ({listing(names)}); {cure}", None
    firsts = [column.sample[0] for column in table.columns]
    is_labelled = len(firsts) > 1 and any("remark" in kinds_of(text) for text in firsts)
    if is_labelled and is_inferred and not table.header and all(map(_is_plain_word, firsts)):
        cure = "name the words' `column`, or give its number if there is no header"
        return f"{listing(map(quote, firsts))} may be a header; {cure}", table.first_line
    top, *others = table.key.filled
    if table.header or len(others) < 2 or not _is_plain_word(top):
        return None
    are_transcribed = all(is_set_off(word) or letter_count(word) <= 2 for word in others)
    differs_in_layout = are_transcribed and any(map(is_set_off, others)) and not top.isupper()
    differs_in_case = top.istitle() and all(word == word.lower() for word in others)
    if not (differs_in_layout or differs_in_case) or not is_inferred:
        return None
    cure = f'give `column="{top}"` if it is a heading, or `column={table.key.place + 1}` if a word'
    return f"{quote(top)} is written unlike the words below it; {cure}", table.first_line


def _is_plain_word(text: str) -> bool:
    return bool(_PLAIN_WORD.fullmatch(text)) and not has_ipa_letter(text)


def _chosen_rows(table: DataTable, where: str | None) -> Iterator[RowBlock]:
    if where is None:
        yield from table.parts()
        return
    name, _, value = map(str.strip, where.partition("="))
    with located(table.source):
        place, seen = named_column(table.header, name), set()
    for part in table.parts():
        seen.update(cells := part.column(place))
        if rows := [row for row, text in enumerate(cells) if text == value]:
            yield part.take(rows)
    if value not in seen:
        cure = suggestion(value, sorted(seen))
        raise table.sheet.error(f"no row has {quote(value)} under {quote(name)}; {cure}")


def _unnumbered(spellings: list[str]) -> list[str]:
    """A dictionary's spellings without the numbers of their variants, as in `read(2)`."""
    return re.sub(r"\(\d+\)(?![^\0])", "", "\0".join(spellings)).split("\0")


def _other_columns(table: DataTable) -> dict[str, int]:
    """A name of its own for each column but the words', and the column's place."""
    names: dict[str, int] = {}
    for column in table.columns:
        if column is not table.key and (column.heading or column.filled):
            name = column.heading or str(column)
            names[f"{name} (column {column.place + 1})" if name in names else name] = column.place
    return names


def _count(read: Numerals, heading: str, text: str) -> float:
    """A count, or NaN if it cannot be read, which matters only if it is used.

    In the UCLA learner's lists, which have no header, a word with no count occurs once.
    """
    try:
        return read(text or ("" if heading else "1"))
    except InputError:
        return np.nan
