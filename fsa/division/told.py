"""What the rows of a user's profile, such as `uo=uo̯` and `ia=i a`, say of adjacent vowels."""

from __future__ import annotations

import re
from typing import NamedTuple

from fsa.arrays import Array
from fsa.division.candidates import Divisions
from fsa.division.phrases import decided
from fsa.division.sounds import NON_SYLLABIC, Sounds
from fsa.segments import ipa
from fsa.segments.segment import Segment
from fsa.words.lexicon import Lexicon
from fsa.words.profile import Profile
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


def rows_of_vowels(profile: Profile) -> dict[str, str]:
    """The rows that only join or part two vowels."""
    rows = {**profile.diphthongs, **profile.rows}
    return {
        g: s for g, s in rows.items() if _unmarked(g) == g and (_is_hiatus(s) or _is_diphthong(s))
    }


def overrulings(words: Lexicon, reader: WordReader) -> dict[Pair, bool]:
    """Whether each pair is one nucleus, where words come with a row that their divider lacks."""
    own = reader.profile.diphthongs.items() | reader.profile.rows.items()
    if not (rows := dict(rows_of_vowels(words.told).items() - own)):
        return {}
    told = Told.of(words, rows, reader)
    return told.whole | told.single


def as_told(logs: Array, divisions: Divisions, told: dict[Pair, bool], sounds: Sounds) -> Array:
    """The candidates' log probabilities, with each of these pairs surely joined or parted."""
    labels = sounds.toneless[divisions.batch.labels]
    for (left, right), is_joined in told.items():
        is_pair = (labels[divisions.lefts] == left) & (labels[divisions.rights] == right)
        logs = decided(logs, divisions, is_pair & divisions.joinable, is_joined)
    return logs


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


def _is_hiatus(sound: str) -> bool:
    """Whether some IPA is two vowels as two segments."""
    return " " in sound and _unmarked(sound) == sound and bool(_TWO_VOWELS.fullmatch(sound))


def _is_diphthong(sound: str) -> bool:
    """Whether some IPA is two vowels, tied or with the second non-syllabic."""
    return " " not in sound and _unmarked(sound) != sound and bool(_TWO_VOWELS.fullmatch(sound))


def _unmarked(text: str) -> str:
    """Without the marks that make one segment of two vowels."""
    return "".join(sign for sign in text if sign not in NON_SYLLABIC + ipa.TIES)
