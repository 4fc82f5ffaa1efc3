"""The rows of a user's profile that a divider keeps apart, so as to write the user's own signs."""

from __future__ import annotations

from dataclasses import replace

from fsa.division.sounds import Sounds
from fsa.division.told import Pair, pair_of, rows_of_vowels
from fsa.division.words import as_segments
from fsa.errors import InputError, notices
from fsa.formats.inventories import Features, with_encoding
from fsa.words.lexicon import Lexicon
from fsa.words.reader import WordReader


def vowel_rows(words: Lexicon, features: Features) -> dict[str, str]:
    """The user's rows that only join or part two vowels, and change no sound as `ei=ai̯` does.

    A divider does not read by these, so that its results keep the user's own signs.
    """
    if not (rows := rows_of_vowels(words.told)):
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


def _is_written(grapheme: str, pair: Pair | None, sounds: Sounds, reader: WordReader) -> bool:
    """Whether a grapheme is the list's own signs for two vowels, and is read as those."""
    if pair is None:
        return False
    signs = "".join(reader.inventory.parsed[label - 1].letters for label in pair)
    reading = reader.attempt([grapheme])
    labels = sounds.toneless[as_segments(reading.batch, reader)[0].labels[:-1]]
    return grapheme.replace(" ", "") == signs and tuple(labels.tolist()) == pair
