"""Finds the few distinct chunks that a long text is made of, so that each is read only once."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np

from fsa.arrays import Array, distinct, leaders, ranked, run_lengths
from fsa.segments import ipa

END = "\n"
_NOT_A_LETTER = re.compile(
    rf"[\s\d.ˈˌ{ipa.DIACRITICS}{ipa.TIES}{ipa.TONE_MARKS}{ipa.APOSTROPHES}"
    f"{re.escape(ipa.JOINERS + ipa.ENCLOSERS)}]"
)
# A character's bit flags. `_LEADS` is for a mark that goes with the next letter, as a tie does.
_LETTER, _IN_RUNS, _LEADS, _BINDS_NEXT, _BINDS_PREVIOUS = 1, 2, 4, 8, 16
_LONGEST_SHARED = 32  # characters. A longer chunk is read each time, as it seldom comes twice


@dataclass(frozen=True)
class Cohesion:
    """Where a chunk must not end.

    Attributes:
        pairs: Pairs of letters that may be in one segment, whatever marks are between them.
        phrases: Those that may be so even with a space between them.
        runs: The letters of which any run may be one segment.
        binds_next: The letters that the next one may go on with, whatever it is.
        binds_previous: The letters that may go on with the one before, whatever it is.
        by_spaces: Whether a word that has spaces is cut only there.
    """

    pairs: frozenset[str]
    phrases: frozenset[str] = frozenset()
    runs: str = ""
    binds_next: str = ""
    binds_previous: str = ""
    by_spaces: bool = True

    @classmethod
    def within(cls, rows: Mapping[str, str], runs: str = "", by_spaces: bool = True) -> Cohesion:
        """What keeps each of a profile's graphemes whole, and a mark with its letter."""
        pairs, phrases, binds_next, binds_previous = set[str](), set[str](), "", ""
        for grapheme, sound in rows.items():
            letters = "".join(map(_base_letter, _NOT_A_LETTER.sub("", grapheme)))
            found = list(map("".join, pairwise(letters)))
            pairs.update(found)
            if " " in grapheme:
                phrases.update(found)
            is_mark = not _NOT_A_LETTER.sub("", sound)
            if _NOT_A_LETTER.match(grapheme) or (is_mark and sound):
                binds_previous += letters[:1]
            if is_mark and (not sound or sound[-1] in ipa.TIES):
                binds_next += letters[-1:]
        return cls(
            frozenset(pairs), frozenset(phrases), runs, binds_next, binds_previous, by_spaces
        )


def joined(words: Sequence[str]) -> str:
    """The words as text, each closed by `END`. A no-break space is a space."""
    text = END.join([*words, ""]).replace("\u00a0", " ")
    if text.count(END) != len(words):
        text = "".join(" ".join(word.split()) + END for word in words)
    return text


def find_chunks(text: str, cohesion: Cohesion) -> tuple[list[tuple[str, bool]], Array]:
    """Cut `joined` text before each letter that is sure to begin a segment.

    So "ˈt͡ʃaɪ̯.na" is "ˈt͡ʃ", "aɪ̯.", "n", "a" and `END`.

    Returns:
        The distinct chunks in NFC, each with whether its word has spaces; and the number of
        each chunk of the text in turn.
    """
    present, characters = ranked(character_codes(text))  # (distinct characters,), (characters,)
    alphabet = list(map(chr, present.tolist()))
    flags = np.array([_flags(sign, cohesion) for sign in alphabet], np.uint8).take(characters)
    is_end = characters == alphabet.index(END)  # (characters,), as is `flags`

    places = np.flatnonzero((flags & _LETTER > 0) | is_end)  # (letters and ends,), as are the next
    own, letters = flags.take(places), characters.take(places)
    before = np.roll(own, 1)  # the flags of the letter before
    is_tied = (own & _BINDS_PREVIOUS > 0) | (before & _BINDS_NEXT > 0)
    in_run = own & before & _IN_RUNS > 0
    begins = ~(is_tied | in_run | _in_pairs(letters, alphabet, cohesion.pairs))
    spaced, leads = np.zeros(len(characters), bool), flags & _LEADS > 0  # (characters,)
    if " " in alphabet and cohesion.by_spaces:
        is_space, ends = characters == alphabet.index(" "), np.flatnonzero(is_end)
        sizes = np.diff(ends, prepend=-1)  # (words,)
        spaced = np.repeat(np.logical_or.reduceat(is_space, ends + 1 - sizes), sizes)
        follows_space = np.roll(is_space & ~np.roll(leads, 1), 1).take(places)
        follows_space &= ~(is_tied | _in_pairs(letters, alphabet, cohesion.phrases))
        in_spaced = spaced.take(places)
        begins = (in_spaced & follows_space) | (~in_spaced & begins)
    # A word's first letter takes the marks before it, so its chunk begins with the word.
    begins &= ~np.roll(leads, 1).take(places) & (before & _LETTER > 0)
    is_start = is_end | np.roll(is_end, 1)
    is_start[places.compress(begins)] = True

    starts = np.flatnonzero(is_start)  # (chunks,)
    lengths, has_spaces = run_lengths(starts, len(characters)), spaced.take(starts)
    numbers, examples = distinct(2 * _keys(characters, len(alphabet), starts, lengths) + has_spaces)
    found = zip(starts[examples].tolist(), lengths[examples].tolist(), strict=True)
    texts = (unicodedata.normalize("NFC", text[a : a + n]) for a, n in found)
    return list(zip(texts, has_spaces[examples].tolist(), strict=True)), numbers


def character_codes(text: str) -> Array:
    """(characters,) The code point of each, without a sign."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def _keys(characters: Array, size: int, starts: Array, lengths: Array) -> Array:
    """(chunks,) A number that only equal chunks share: their characters, as its digits."""
    radix, longer = size + 1, np.flatnonzero(lengths > 1)
    keys, bound = characters.take(starts) + 1, radix  # every key is below the bound
    for depth in range(1, min(lengths.max(), _LONGEST_SHARED)):
        if bound * radix >= 1 << 62:  # renumber, so that any key that grows passes all the others
            keys, bound = leaders(keys) + len(keys), 2 * len(keys)
        digits = characters.take(starts.take(longer) + depth) + 1
        keys[longer], bound = keys.take(longer) * radix + digits, bound * radix
        longer = longer.compress(lengths.take(longer) > depth + 1)
    keys[longer] = -1 - longer  # a chunk that is too long gets a key of its own
    return keys


def _in_pairs(letters: Array, alphabet: list[str], pairs: frozenset[str]) -> Array:
    """For each of some letters' places in an alphabet, whether it ends one of the pairs."""
    numbers = {letter: n for n, letter in enumerate(set("".join(pairs)), 1)}
    if not numbers:
        return np.zeros(len(letters), bool)
    is_pair = np.zeros((len(numbers) + 1,) * 2, bool)
    for pair in pairs:
        is_pair[numbers[pair[0]], numbers[pair[1]]] = True
    by_character = np.array([numbers.get(_base_letter(character), 0) for character in alphabet])
    found = by_character.take(letters)
    return is_pair.take(np.roll(found, 1) * len(is_pair) + found)


@cache
def _base_letter(letter: str) -> str:
    """Text may come composed or not, and with g or ɡ."""
    return ipa.standard(unicodedata.normalize("NFD", letter)[0])


@cache
def _flags(character: str, cohesion: Cohesion) -> int:
    if _NOT_A_LETTER.match(character):
        return _LEADS if character in ipa.TIES + ipa.LEADING else 0
    letter, flags = _base_letter(character), _LETTER
    if character in cohesion.runs or letter in cohesion.runs:
        flags |= _IN_RUNS
    if letter in cohesion.binds_next:
        flags |= _BINDS_NEXT
    if letter in cohesion.binds_previous:
        flags |= _BINDS_PREVIOUS
    return flags
