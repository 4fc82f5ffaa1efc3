"""Spellings as labels. A letter is a character in lower case and NFD, so an accent is one too."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fsa import limits
from fsa.arrays import Array
from fsa.errors import quote
from fsa.words.batch import Batch
from fsa.words.chunks import character_codes, joined

_TYPED = str.maketrans("’\u2010\u2011", "'--")
_ILL_FORMED = re.compile(r"^[ '-]|[ -]$|[\u1100-\u11ff\u3099\u309a]|([\u0300-\u036f])\1")


def folded(spellings: Sequence[str], dotless: bool) -> list[str]:
    """Spellings as their letters. With `dotless`, the small letter of I is ı, as in Turkish."""
    text = joined(spellings)
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).translate(_TYPED).replace("İ", "i")
    text = text.replace("I", "ı") if dotless else text
    return unicodedata.normalize("NFD", text.lower()).split("\n")[:-1]


class LabelledSpellings(NamedTuple):
    """Spellings as labels.

    Attributes:
        words: The labels. A word that has a problem has none.
        problems: Under the index of each such word, the cause and the cure.
    """

    words: Batch
    problems: dict[int, str]


def labelled(spellings: Sequence[str], letters: str) -> LabelledSpellings:
    """Folded spellings as labels from 1, in the order of `letters`."""
    codes, own = character_codes("\n".join([*spellings, ""])), character_codes(letters + "\n")
    table = np.full(int(max(codes.max(initial=0), own.max())) + 1, -1)
    table[own] = np.arange(1, len(own) + 1)
    table[ord("\n")] = 0
    words, problems = Batch(table.take(codes)), {}
    for place in np.flatnonzero(words.labels < 0).tolist()[::-1]:
        index, sign = int(words.owners[place]), quote(chr(codes[place]))
        problems[index] = (
            f"{quote(unicodedata.normalize('NFC', spellings[index]))} has {sign}, which the "
            "speller has not learned to read; check the spelling and its language"
        )
    words = words.without(-1)
    is_odd = (words.lengths == 0) | (words.lengths > limits.SPELLING_LENGTH)
    for index in np.flatnonzero(is_odd).tolist():
        cause = f"a spelling has from 1 to {limits.SPELLING_LENGTH} letters; give each word a row"
        problems.setdefault(index, cause)
    if problems:
        words = words.with_words(np.array(list(problems)), Batch.of([[]] * len(problems)))
    return LabelledSpellings(words, problems)


def written(words: Batch, letters: str) -> list[str]:
    """Labels as spellings, in NFC."""
    codes = character_codes("\n" + letters).astype("<u4").take(words.labels)
    return unicodedata.normalize("NFC", codes.tobytes().decode("utf-32-le")).split("\n")[:-1]


def is_accent(sign: str) -> bool:
    """Whether a sign is an accent or a vowel point, without which a word can still be read."""
    return unicodedata.combining(sign) > 9  # the lower classes are viramas, nuktas and the like


def is_well_formed(spelling: str) -> bool:
    """Whether a spelling begins with a letter, and has no stray mark or piece of a Hangul block."""
    return not _ILL_FORMED.search(spelling) and unicodedata.category(spelling[0])[0] != "M"


def letter_sequences(words: Batch, width: int) -> tuple[Array, Array]:
    """Each two letters in a row, and again each word's first two and last two.

    Returns:
        A code below 3 × `width`² for each, which says both letters and which of the three kinds it
        is; and the index of its word.
    """
    pairs = np.roll(words.labels, 1) * width + words.labels  # (positions,) the two that end there
    seconds, lasts = (words.starts + 1)[words.lengths > 1], (words.ends - 1)[words.lengths > 1]
    codes = np.concatenate([pairs, pairs[seconds] + width**2, pairs[lasts] + 2 * width**2])
    return codes, np.concatenate([words.owners, words.owners[seconds], words.owners[lasts]])
