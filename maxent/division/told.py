"""What the rows of a user's profile, such as `uo=uo̯` and `ia=i a`, say of adjacent vowels."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import NamedTuple

from fsa.division.sounds import NON_SYLLABIC, Sounds
from fsa.division.words import as_segments
from fsa.errors import InputError, notices
from fsa.formats.inventories import Features, with_encoding
from fsa.segments import ipa
from fsa.segments.segment import Segment
from fsa.words.lexicon import Lexicon
from fsa.words.reader import WordReader

_TWO_VOWELS = re.compile(
    f"[{ipa.VOWELS}][^{ipa.VOWELS}{NON_SYLLABIC} ]* ?[{ipa.VOWELS}][^{ipa.VOWELS} ]*"
)

Pair = tuple[int, int]
"""The labels of two vowels, without stress and tone."""


class Told(NamedTuple):
    """The user's word on some pairs of vowels.

    Attributes:
        single: Under each pair that has a row of `read`, whether it is one nucleus.
        whole: The same for a whole profile. If it has any such row, it has every diphthong.
    """

    single: dict[Pair, bool]
    whole: dict[Pair, bool]

    @classmethod
    def of(cls, words: Lexicon, rows: dict[str, str], reader: WordReader) -> Told:
        """What the user has said of some words, given their `vowel_rows`."""
        sounds = Sounds(reader.inventory)

        def verdicts(rows: dict[str, str]) -> dict[Pair, bool]:
            return {pair: " " not in s for s in rows.values() if (pair := pair_of(s, sounds))}

        single = {g: s for g, s in words.readings.rows.items() if g in rows or _is_hiatus(s)}
        # A spaced list's profile has `ai → a i` only so that unspaced words can be scored.
        whole = {g: s for g, s in rows.items() if g not in single and (" " in g) == reader.spaced}
        return cls(verdicts(single), verdicts(whole))


def vowel_rows(words: Lexicon, features: Features) -> dict[str, str]:
    """The user's rows that only join or part two vowels, and change no sound as `ei=ai̯` does.

    A divider does not read by these, so that its results keep the user's own signs.
    """
    told = {**words.told.diphthongs, **words.told.rows}
    rows = {
        g: s for g, s in told.items() if _unmarked(g) == g and (_is_hiatus(s) or _is_diphthong(s))
    }
    if not rows:
        return {}
    try:
        with notices(lambda notice: None):
            reader = with_encoding(without(words, rows), features)[1].reader
    except InputError:  # the words cannot be read without them
        return {}
    sounds = Sounds(reader.inventory)
    return {g: s for g, s in rows.items() if _is_written(g, pair_of(s, sounds), sounds, reader)}


def without(words: Lexicon, rows: dict[str, str]) -> Lexicon:
    """The same words, to be read without these rows."""
    profile = None if words.profile is None else words.profile.without(rows)
    return replace(words, profile=profile, readings=words.readings.without(rows))


def pair_of(sound: str, sounds: Sounds) -> Pair | None:
    """The two vowels of some IPA such as `uo̯` or `i a`, if the list has both."""
    labels = {
        Segment.of(name).base: int(sounds.toneless[label])
        for label, name in enumerate(sounds.inventory.sounds, 1)
        if sounds.vocoids[label]
    }
    letters = ipa.split_letters(_unmarked(sound).replace(" ", ""))
    found = [labels.get(Segment.of(letter).base, 0) for letter in letters]
    return (found[0], found[1]) if len(found) == 2 and all(found) else None


def _is_written(grapheme: str, pair: Pair | None, sounds: Sounds, reader: WordReader) -> bool:
    """Whether a grapheme is the list's own signs for two vowels, and is read as those."""
    if pair is None:
        return False
    signs = "".join(reader.inventory.parsed[label - 1].letters for label in pair)
    reading = reader.attempt([grapheme])
    labels = sounds.toneless[as_segments(reading.batch, reader)[0].labels[:-1]]
    return grapheme.replace(" ", "") == signs and tuple(labels.tolist()) == pair


def _is_hiatus(sound: str) -> bool:
    """Whether some IPA is two vowels as two segments."""
    return " " in sound and _unmarked(sound) == sound and bool(_TWO_VOWELS.fullmatch(sound))


def _is_diphthong(sound: str) -> bool:
    """Whether some IPA is two vowels, tied or with the second non-syllabic."""
    return " " not in sound and _unmarked(sound) != sound and bool(_TWO_VOWELS.fullmatch(sound))


def _unmarked(text: str) -> str:
    """Without the marks that make one segment of two vowels."""
    return "".join(sign for sign in text if sign not in NON_SYLLABIC + ipa.TIES)
