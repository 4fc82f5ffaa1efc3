"""Word lists whose cells are parted by spaces: pronouncing dictionaries, and words with counts."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Container
from functools import cache, partial

from fsa.formats.features import read_features
from fsa.margins import MOST, Margin
from fsa.segments import ipa
from fsa.sheets.cells import (
    LETTERS_IN_A_SEGMENT,
    has_ipa_letter,
    has_sampa_sign,
    is_spaced,
    letter_count,
    mostly,
)
from fsa.sheets.sheet import Sheet
from fsa.words.evidence import RARE
from fsa.words.profile import Profile

_COMMENT = ";;;"
# The Montreal Forced Aligner takes up to four of these after the spelling, on any lines.
_PROBABILITIES = re.compile(r"(?:[ \t]+(?:\d+\.\d+|1)(?=[ \t]+\S)){1,4}")
_ALIGNERS_LINE = re.compile(rf"\S+({_PROBABILITIES.pattern})?[ \t]+([^\t]+)")
_COUNTED_WORD = re.compile(r"\s*((?:[^\s\d]\S* +)*[^\s\d]\S*) +(\d+(?:\.\d+)?)\s*")
_TONE = re.compile(r"\d|[1-5]{2,3}")
_SYLLABLES = re.compile(rf"(?i)[{ipa.VOWELS}][^\d]*?[^\W\d{ipa.VOWELS}][^\d]*?[{ipa.VOWELS}]")
NOT_TONES = Margin(0, 0.1)
"""The share of the last numbers that are no tones: too large, too rare, or after two vowels."""


def parted(sheet: Sheet, known: Container[str], column: str | None) -> tuple[Sheet, str]:
    """The sheet in cells, if it is in one of these formats, and what to say of that.

    Args:
        sheet: The file.
        known: The segments that the words are expected to have.
        column: The user's choice. 1 keeps each line whole, and 2 makes it a dictionary's.
    """
    lines = [line for line in sheet.lines if line.strip() and not line.startswith(_COMMENT)]
    entries = [_without_comment(line) for line in lines]
    if _is_aligners(entries):
        return sheet.rewritten(_aligners_entry), "read as the Montreal Forced Aligner's dictionary"
    unparted = [line for line in entries if not re.search("[\t,;]", line[1:].replace("/, /", ""))]
    if column not in (None, "2") or not mostly(len(unparted), len(entries)):
        return sheet, ""
    is_dictionary = MOST.says(sum(_is_entry(line, known) for line in unparted), len(entries))
    if is_dictionary or column:
        is_lower = mostly(sum(line.split()[0].islower() for line in unparted), len(unparted))
        return sheet.rewritten(partial(dictionary_entry, is_lower=is_lower)), ""
    if is_dictionary is None:
        raise sheet.error(
            "only some lines seem to start with a spelling; give `column=2` if all do, or "
            "`column=1` if each line is one word"
        )
    if _ends_in_counts(sheet, entries):
        said = "the number that ends each line is its count (`column=1` keeps it in the word)"
        return sheet.rewritten(_counted_word), said
    return sheet, ""


def dictionary_entry(line: str, is_lower: bool = True) -> str:
    """A line of CMUdict, or one like it, with a tab after its spelling and without its comment."""
    spelling, _, word = (_without_comment(line) if "#" in line else line).lstrip().partition(" ")
    if spelling.startswith(_COMMENT):
        return ""
    if word.endswith("/"):  # the spelling may then be a phrase
        return re.sub(" +(?=/)", "\t", line.strip(), count=1)
    # In a dictionary in capitals, a letter's name is an entry: B  B IY1.
    if is_lower and spelling.isupper() and _arpabet().fullmatch(spelling) and word.isupper():
        return f"\t{spelling} {word}"
    return f"{spelling}\t{word}"


def _without_comment(line: str) -> str:
    """A comment follows ARPAbet. In other alphabets # may be a sound."""
    entry, is_commented, _ = line.partition(" #")
    phones = entry.split()[1:] if is_commented else []
    return entry if phones and all(map(_arpabet().fullmatch, phones)) else line


def _is_entry(line: str, known: Container[str]) -> bool:
    """Whether a line starts with what can only be a spelling."""
    spelling, *segments = line.split()
    if not segments or spelling in known:
        return False
    if re.fullmatch(r"[^/\[]+ +/[^ ].*/", line.strip()):
        return True
    if len(segments) == 1 and _is_phonetic(segments[0]) and not _is_phonetic(spelling):
        return min(map(letter_count, (spelling, *segments))) > LETTERS_IN_A_SEGMENT
    # BL in BL IH1 K is segments that were run together: a spelling has a vowel letter.
    if not re.search("(?i)[aeiouy]|[^\0-\x7f]", spelling):
        return False
    letters = letter_count(spelling.partition("(")[0])
    has_enough_segments = 2 * len(segments) >= letters
    if all(map(_arpabet().fullmatch, segments)):
        is_phones = spelling.isupper() and (_arpabet().fullmatch(spelling) or spelling[-1] in "012")
        return f"{spelling}  " in line or (not is_phones and has_enough_segments)
    phones = [segment.upper() for segment in segments]
    if any(len(phone) > 1 for phone in phones) and all(map(_phone().fullmatch, phones)):
        return not _phone().fullmatch(spelling.upper()) and has_enough_segments
    # Other segments can be told from a spelling only by being about one for each of its letters.
    is_within_a_third = 3 * abs(len(segments) - letters) <= letters + 1
    single = sum(letter_count(segment) <= 1 for segment in segments)
    are_mostly_single = 4 * single >= 3 * len(segments)
    return letters > 2 and len(segments) > 2 and is_within_a_third and are_mostly_single


def _is_phonetic(text: str) -> bool:
    return has_ipa_letter(text) or has_sampa_sign(text)


@cache
def _phone() -> re.Pattern[str]:
    """One ARPAbet segment."""
    names = [*read_features("arpabet").segments, *Profile.shipped("arpabet").rows]
    return re.compile(f"(?:{'|'.join(names)})[012]?")


@cache
def _arpabet() -> re.Pattern[str]:
    """One ARPAbet segment, or several with no spaces."""
    return re.compile(f"(?:{_phone().pattern})+")


def _is_aligners(entries: list[str]) -> bool:
    """Whether there are probabilities before the phones, and not in columns of their own."""
    if len({line.count("\t") for line in entries}) == 1 and "\t" in entries[0]:
        return False
    found = list(filter(None, map(_ALIGNERS_LINE.fullmatch, map(str.strip, entries))))
    fitting = [match for match in found if is_spaced(match[2])]
    return any("." in (match[1] or "") for match in fitting) and mostly(len(fitting), len(entries))


def _aligners_entry(line: str) -> str:
    spelling = re.match(r"[^\t]*(?=\t)|\S*", line.strip())[0]  # type: ignore[index]
    rest = line.strip()[len(spelling) :]
    numbers = _PROBABILITIES.match(rest)
    return f"{spelling}\t{' '.join(rest[numbers.end() if numbers else 0 :].split())}"


def _ends_in_counts(sheet: Sheet, lines: list[str]) -> bool:
    found = list(filter(None, map(_COUNTED_WORD.fullmatch, lines)))
    if not mostly(len(found), len(lines)):
        return False
    # A tone language has a tone on each syllable, and not only at the end.
    odd = {m for m in found if not _TONE.fullmatch(m[2]) or _SYLLABLES.search(m[1])}
    numbers = Counter(m[2] for m in found)
    rare = {m for m in found if numbers[m[2]] <= RARE * len(found)}
    others = len(odd | rare) if odd else 0
    verdict = MOST.says(len(found), len(lines)) and NOT_TONES.says(others, len(found))
    if verdict is None:
        raise sheet.error(
            "the numbers that end the lines may be counts or tones; give `column=1` if they are "
            "tones, or else put a tab before each"
        )
    return verdict


def _counted_word(line: str) -> str:
    return re.sub(r"(?<=\S) +(?=\d+(?:\.\d+)?\s*$)", "\t", line)
