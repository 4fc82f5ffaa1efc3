"""Word-division judgments: the BYU survey's table, or rows of word, division and responses."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace

from fsa.errors import InputError, located
from fsa.files import PathLike
from fsa.formats.lexicons import lexicon_sheet
from fsa.formats.word_columns import SPELLINGS, WORD_LIST
from fsa.formats.wordlists import read_lexicon, stream_words
from fsa.margins import MOST
from fsa.segments import ipa
from fsa.segments.inventory import Inventory
from fsa.sheets.cells import cell
from fsa.sheets.headings import find_column
from fsa.sheets.numbers import number
from fsa.sheets.schema import Column, Role, Schema
from fsa.sheets.sheet import Sheet, open_sheet
from fsa.sheets.table import DataTable
from fsa.words.lexicon import Lexicon
from fsa.words.spacing import SYLLABLES
from maxent.division.judgments import Judgments, Response, SurveyItem, unmarked
from maxent.downloads import BLICK, BYU, public_file
from maxent.english.dictionary import cmudict, pronunciations

_BYU_HEADING = re.compile(r"# of (c*)\.c?\*", re.IGNORECASE)
_SYLLABLE_MARKS = ".-·‧•$|="
_NO_SEGMENT = re.compile(rf"[\sˈˌ/\[\]{re.escape(_SYLLABLE_MARKS)}]")
_NUCLEUS = re.compile(f"(?:[{ipa.VOWELS}AEIOU@][{ipa.DIACRITICS}]*)+")
_NO_HEADER = (
    "there is no header; name the columns word, division and responses, and write each division "
    "as in L EH1 . M AH0 N"
)


def _uncounted(free: list[Column], taken: Mapping[str, Column]) -> None:
    if "participants" not in taken and any(column.type == "number" for column in free):
        raise InputError(
            "no column is named responses; rename the counts, or add a column named "
            "participant if each row is one response"
        )


JUDGMENTS = Schema(
    (
        Role("divisions", ("division",), "text", None, _NO_HEADER),
        replace(SPELLINGS, otherwise=None),
        Role("participants", ("speaker",), "any"),
        Role("counts", ("frequency", "observed"), "number", _uncounted),
    ),
    ("divisions",),
    "write a division and its count on each row",
)
_MARKED_WORDS = replace(WORD_LIST.roles[0], headings=("division", "transcription"))
MARKED_LIST = replace(WORD_LIST, roles=(_MARKED_WORDS, *WORD_LIST.roles[1:]))
SURVEY = Schema((SPELLINGS,), ("spellings",), "write a word on each row", "counts")


def read_judgments(path: PathLike = "byu", lexicon: Lexicon | None = None) -> Judgments:
    """Judgments from a file, or the BYU survey by the name `byu`.

    Args:
        path: A table with the columns `division`, `responses` and optionally `word`, or one in
            the survey's own layout.
        lexicon: Pronounces the survey's spellings. The default is the BLICK lexicon, and a word
            that it lacks comes from the CMU dictionary.

    Returns:
        The responses, and the words that had to be left out.

    Example:
        >>> with open("judgments.csv", "w") as file:
        ...     _ = file.write("division,responses\\nL EH1 . M AH0 N,5\\nL EH1 M . AH0 N,15\\n")
        >>> maxent.read_judgments("judgments.csv")
        <Judgments of 1 words>
    """
    return _judgments(open_sheet(public_file(BYU) if path == "byu" else path), lexicon)


def read_divisions(
    path: PathLike,
    lexicon: Lexicon | None = None,
    inventory: Inventory | None = None,
    column: str | None = None,
    where: str | None = None,
) -> Judgments | Lexicon:
    """Judgments if a file's header says that it has them, and else its words, marked or not.

    Args:
        path: A word list or `cmudict`; or judgments or `byu`.
        lexicon: As in `read_judgments`.
        inventory: As in `fsa.read_lexicon`.
        column: The column of words in a word list. By default, one headed `division` is preferred,
            or one that repeats the words with syllable marks.
        where: As in `fsa.read_lexicon`.

    Returns:
        What `fit_divisions` and `evaluate_divisions` take.

    Example:
        >>> with open("words.txt", "w") as file:
        ...     _ = file.write("p a . t a\\nt a k\\n")
        >>> maxent.read_divisions("words.txt")
        <Lexicon of 2 words>
    """
    if path == "byu":
        return read_judgments(path, lexicon)
    if path == "cmudict":
        return read_lexicon(path, inventory, column)
    sheet, said = lexicon_sheet(path, () if inventory is None else inventory.variants, column)
    if column is None and _is_survey(sheet):
        return _judgments(sheet, lexicon)
    table = DataTable(sheet, MARKED_LIST, {"words": column})
    has_responses = any(c.type == "number" or "speaker" in c.kinds for c in table.columns)
    if column is None and "division" in table.key.kinds and has_responses:
        return _judgments(sheet, lexicon)
    return _marked_words(table, said, column is None, False, where)


def read_marked(
    path: PathLike,
    inventory: Inventory | None = None,
    column: str | None = None,
    keep_columns: bool = False,
    where: str | None = None,
) -> Lexicon:
    """`read_lexicon`, but from the column with syllable marks, as `read_divisions` finds it."""
    if path == "cmudict":
        return read_lexicon(path, inventory, column, keep_columns, where=where)
    sheet, said = lexicon_sheet(path, () if inventory is None else inventory.variants, column)
    table = DataTable(sheet, MARKED_LIST, {"words": column})
    return _marked_words(table, said, column is None, keep_columns, where)


def _marked_words(
    table: DataTable, said: str, is_inferred: bool, keep_columns: bool, where: str | None
) -> Lexicon:
    mark = "."
    if is_inferred and "division" not in table.key.kinds and (copy := _marked_copy(table)):
        table = DataTable(table.sheet, MARKED_LIST, {"words": str(copy[0].place + 1)})
        mark, said = copy[1], f"{copy[0]} repeats the words with syllable marks"
    parts = list(stream_words(table, is_inferred, keep_columns, where, said))
    if not parts:
        raise table.sheet.error("there are no words; put one word on each line")
    return Lexicon.joined(parts).read_as(read=[f"{mark}=."] * (mark != "."))


def _marked_copy(table: DataTable) -> tuple[Column, str] | None:
    """A column that has the syllable marks which the column of words lacks, and its mark."""
    words = table.key.sample
    for column in table.columns if table.key.share(lambda word: "." in word) == 0 else ():
        for mark in _SYLLABLE_MARKS if column.type == "text" else "":
            marked = [pair for pair in zip(words, column.sample, strict=True) if mark in pair[1]]
            # Marks in another column may part spellings or glosses, so its letters must be these.
            copies = [text for word, text in marked if _letters(text) == _letters(word)]
            if column is table.key or (is_copy := MOST.says(len(copies), len(marked))) is False:
                continue
            # A hyphen may part morphemes, which are often no single syllables.
            parts = [part for text in copies for part in text.split(mark)]
            whole = sum(len(_NUCLEUS.findall(part.replace(" ", ""))) == 1 for part in parts)
            verdict = is_copy and (mark == "." or SYLLABLES.says(whole, len(parts)))
            if verdict is None:
                raise table.sheet.error(
                    f"{mark} may or may not part syllables in {column}; give `column="
                    f'{column.place + 1}` and `read="{mark}=."` to use its marks, or '
                    f"`column={table.key.place + 1}` not to"
                )
            if verdict:
                return column, mark
    return None


def _letters(text: str) -> str:
    return _NO_SEGMENT.sub("", text)


def _is_survey(sheet: Sheet) -> bool:
    return any(_BYU_HEADING.fullmatch(text) for _, cells in sheet.head for text in cells)


def _judgments(sheet: Sheet, lexicon: Lexicon | None) -> Judgments:
    if not _is_survey(sheet):
        return Judgments(_responses(DataTable(sheet, JUDGMENTS)), sheet.source)
    known = pronunciations(lexicon or read_lexicon(public_file(BLICK)))
    return Judgments.of_survey(
        _survey(DataTable(sheet, SURVEY)), [known, pronunciations(cmudict())], sheet.source
    )


def _responses(table: DataTable) -> list[Response]:
    counted, responses = table.place("counts"), []
    count = None if counted is None else table.counter(counted)
    for line, cells in table.rows():
        division = cell(cells, table.key.place)
        if not unmarked(division):
            raise table.sheet.error("the division is missing; write it as in L EH1 . M AH0 N", line)
        word = cell(cells, table.place("spellings")) or unmarked(division)
        times = 1.0 if count is None else count(cell(cells, counted), line, False)
        responses.append(Response(word, division, times, line))
    table.tell()
    return responses


def _survey(table: DataTable) -> list[SurveyItem]:
    medial = find_column(table.header, "# of medial consonants")
    patterns = map(_BYU_HEADING.fullmatch, table.header)
    columns = {len(match[1]): place for place, match in enumerate(patterns) if match}
    counters, items = {place: table.counter(place) for place in columns.values()}, []
    for line, cells in table.rows():
        counts = {n: counters[i](cell(cells, i), line, False) for n, i in columns.items()}
        with located(table.source, line):
            consonants = int(number(cell(cells, medial)))
        items.append(SurveyItem(cell(cells, table.key.place), consonants, counts, line))
    if table.left_out:
        table.tell({"counts": [c.place for c in table.columns if c is not table.key]})
    return items
