"""Shows a word's syllable breaks in its spelling, as in lem.on."""

from __future__ import annotations

import unicodedata
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache
from itertools import accumulate

import numpy as np

from fsa.arrays import offsets
from fsa.segments.ipa import SYLLABLE_MARK
from fsa.spelling import letters as script
from fsa.spelling.speller import Speller
from fsa.words.batch import Batch


def spelled_divisions(
    speller: Speller, spellings: Sequence[str], divisions: Sequence[str]
) -> list[str]:
    """Each spelling with the breaks of the division beside it, or nothing if that is unreadable.

    A break falls between the letters of two segments. One that is inside a character, such as a
    kana or the x of taxi, is shown after it.
    """
    reading, mark = speller.reader.attempt(divisions), speller.reader.tokens.mark
    segments = speller.writer.concrete(reading.batch.without(mark))
    letters = _letters(speller, spellings)
    letters_before = offsets(speller.writing.pairs.align(segments, letters))  # (positions + 1,)
    marks = np.flatnonzero(reading.batch.labels == mark)
    following = marks - np.arange(len(marks))  # the position of the segment after each
    owners = segments.owners[following]
    cuts = letters_before[following] - letters_before[segments.starts[owners]]

    @cache
    def characters(spelling: str) -> tuple[list[str], list[int]]:
        """A spelling's characters, each with its marks; and how many letters end with each."""
        found: list[str] = []
        for sign in spelling:
            is_mark = found and unicodedata.category(sign).startswith("M")
            found.append(found.pop() + sign if is_mark else sign)
        own = _letters(speller, found).lengths
        return found, list(accumulate(own.tolist()))

    places: list[set[int]] = [set() for _ in spellings]
    for row, cut in zip(owners.tolist(), cuts.tolist(), strict=True):
        if cut:
            text = spellings[row]
            places[row].add(cut if text.isascii() else bisect_left(characters(text)[1], cut) + 1)
    shown = []
    for row, (text, own) in enumerate(zip(spellings, places, strict=True)):
        parts = text if text.isascii() else characters(text)[0]
        dotted = (SYLLABLE_MARK + part if i in own else part for i, part in enumerate(parts))
        shown.append("" if row in reading.problems else "".join(dotted))
    return shown


def _letters(speller: Speller, spellings: Sequence[str]) -> Batch:
    """Spellings as labels. A sign that is no letter keeps its place, under a label of its own."""
    keys = script.folded(spellings, speller.dictionary.dotless)
    others = "".join({*"".join(keys)} - {*speller.letters})
    return script.labelled(keys, speller.letters + others).words
