"""The schema of word lists, and how a column with no heading is known to hold the words."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping

from fsa.errors import InputError
from fsa.margins import MOST, Margin
from fsa.sheets.cells import has_ipa_letter, has_sampa_sign, is_set_off, letter_count, mostly
from fsa.sheets.schema import Column, Role, Schema, after, unnamed
from fsa.words.evidence import RARE

SET_OFF = Margin(0.4, 0.6)
"""The share of a column that is spaced or in slashes. Glosses such as `to go` are now and then."""
IPA_LETTERS = Margin(0.02, 0.05)
"""The share of a column that has the IPA's own letters, which many words do without."""
RIVAL = Margin(0.5, 0.6)
"""Beside the column that has most of some sign, the part of that which makes another its rival."""

_IDENTIFIER = re.compile(r"[A-Za-z_ -]*\d{2,}|\S+\.(wav|mp3|ogg|flac|aiff?|m4a)", re.IGNORECASE)
_LATIN = re.compile("[A-Za-z\u00c0-\u02ff\u1d00-\u1eff]")
_Test = Callable[[Column], float]
_LOW, _HIGH = 0, 1  # the ends of a `Margin`
_MOST_REPEATS = 4  # rows for each distinct value, in a column that is as varied as words are


def of_transcriptions(
    free: list[Column], taken: Mapping[str, Column], option: str = "column"
) -> Column | None:
    """The only column of that type; or else the one headed `word`, or the first.

    In doubt, the refusal names the `option` that chooses.
    """
    texts = sorted([*free, *filter(None, [taken.get("spellings")])], key=lambda c: c.place)
    named = [column for column in texts if not column.kinds.isdisjoint({"word", "spelling"})]
    columns = [c for c in texts if c in named or c in unnamed(texts)]
    # A transcription has about as many values as its words. With far fewer it classifies them.
    least = min((len(set(column.filled)) for column in named), default=0)
    are_as_varied = {c.place: MOST.says(len(set(c.filled)), least) for c in texts}
    if not (columns := [c for c in columns or texts if are_as_varied[c.place] is not False]):
        return None
    # The choice must be the same at both ends of the margins.
    one, *others = dict.fromkeys([*_likeliest(columns, _LOW), *_likeliest(columns, _HIGH)])
    if not others and are_as_varied[one.place] is None:
        others = named
    if others:
        raise InputError(
            f"{one} and {others[0]} could each be the words; choose one with "
            f"`{option}={one.place + 1}` or `{option}={others[0].place + 1}`, or, if each row is "
            "one word, put spaces between its segments"
        )
    return one


def _likeliest(columns: list[Column], end: int) -> list[Column]:
    """The column of words, or all that could be. `end` chooses the margins' low or high ends."""

    def best(test: _Test, least: float) -> list[Column]:
        """The columns that pass a test about as well as any, if one passes it."""
        shares = list(map(test, columns))
        pairs = zip(columns, shares, strict=True)
        return [c for c, share in pairs if share > RIVAL[end] * max(shares) >= RIVAL[end] * least]

    # A few values that come again and again classify the words, as their onsets do.
    varied = best(lambda c: min(_MOST_REPEATS * len(set(c.filled)) / len(c.sample), 1), 1)
    columns = varied or columns
    set_off = best(_set_off_share, SET_OFF[end])
    columns = set_off or columns
    phonetic = best(lambda c: c.share(has_ipa_letter), IPA_LETTERS[end])
    columns = phonetic or best(lambda c: c.share(has_sampa_sign), SET_OFF[end]) or columns
    if columns[0].heading:
        return [min(columns, key=lambda c: ("word" not in c.kinds, "item" in c.kinds))]
    are_letters = all(c.share(lambda text: letter_count(text) == 1) == 1 for c in columns[:2])
    if set_off or phonetic or are_letters:
        return columns
    columns = best(lambda c: 1 - c.share(_IDENTIFIER.fullmatch), SET_OFF[end]) or columns
    return (best(lambda c: c.share(_LATIN.search), SET_OFF[end]) or columns)[:1]


def _set_off_share(column: Column) -> float:
    """A word of one segment has no spaces, and so says nothing. Nor do just a few others."""
    others = column.share(lambda text: letter_count(text) <= 1 and not is_set_off(text))
    return column.share(is_set_off) / max(1 - others, RARE / SET_OFF.low)


def _before_the_words(free: list[Column], taken: Mapping[str, Column]) -> Column | None:
    """Dictionaries put the spelling first."""
    words = taken.get("words")
    if words is None or words.heading:
        return next((c for c in free if c.filled and c.kinds & {"word", "spelling"}), None)
    earlier = (c for c in free if c.place < words.place and c.filled)
    return next((c for c in earlier if not mostly(c.share(_IDENTIFIER.fullmatch))), None)


def _of_counts(free: list[Column], taken: Mapping[str, Column]) -> Column | None:
    """The numbers after the words, unless they are only a few rows' remarks."""
    return after("words")([c for c in free if len(c.filled) > RARE * len(c.sample)], taken)


_NO_WORDS = "every column holds numbers or nothing; add a column of words"
WORDS = Role("words", ("transcription",), "text", of_transcriptions, _NO_WORDS)
SPELLINGS = Role("spellings", ("word", "spelling"), "text", _before_the_words)
COUNTS = Role("counts", ("frequency", "observed", "scaled frequency"), "number", _of_counts)
WORD_LIST = Schema((WORDS, SPELLINGS, COUNTS), ("words", "spellings"), "put one word on each line")
