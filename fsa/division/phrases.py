"""Vowels that meet only because reading runs the parts of a phrase together."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from fsa.arrays import Array
from fsa.division.candidates import Divisions
from fsa.division.words import as_segments
from fsa.segments.ipa import JOINERS, SYLLABLE_MARK
from fsa.words.profile import SPACE
from fsa.words.reader import WordReader
from fsa.words.spacing import is_in_parts

_NEVER = -60.0  # a log probability. Lattices need a finite one


def across_gaps(divisions: Divisions, texts: Sequence[str], reader: WordReader) -> Array:
    """(junctions,) Whether each is of two vowels with a phrase's space or hyphen between them.

    Args:
        divisions: The candidates of some words.
        texts: Those words as they were typed.
        reader: What read them.
    """
    batch, own = divisions.batch, reader.profile.rows
    joiner = re.compile("|".join(re.escape(s) for s in JOINERS if not own.get(s)) or "$^")
    has_phrases = own.get(SPACE) != SYLLABLE_MARK
    chosen = np.flatnonzero(batch.count(divisions.lefts[divisions.joinable]))
    dotted = {}
    for row, size in zip(chosen.tolist(), batch.lengths[chosen].tolist(), strict=True):
        text = texts[row]
        is_phrase = has_phrases and 0 < text.count(" ") < size - 1 and is_in_parts(text)
        if is_phrase or joiner.search(text):
            text = joiner.sub(SYLLABLE_MARK, text.replace(SYLLABLE_MARK, ""))
            dotted[row] = text.replace(" ", SYLLABLE_MARK) if is_phrase else text
    if not dotted:
        return np.zeros(len(divisions.lefts), bool)
    rows = np.array([*dotted])
    again, gaps = as_segments(reader.attempt([*dotted.values()]).batch, reader)
    gaps = gaps[(again.lengths == batch.lengths[rows])[again.owners[gaps]]]
    places = batch.starts[rows[again.owners[gaps]]] + again.depths[gaps]
    return divisions.joinable & np.isin(divisions.rights, places)


def parted_at_gaps(
    logs: Array, divisions: Divisions, texts: Sequence[str], reader: WordReader
) -> Array:
    """The candidates' log probabilities, with a sure break at each junction `across_gaps`."""
    return decided(logs, divisions, across_gaps(divisions, texts, reader), is_joined=False)


def decided(logs: Array, divisions: Divisions, junctions: Array, is_joined: bool) -> Array:
    """The candidates' log probabilities, with the vowels of some junctions joined or parted."""
    breaks, logs = divisions.starts[junctions], logs.copy()  # no break is the next candidate
    logs[breaks], logs[breaks + 1] = (_NEVER, 0) if is_joined else (0, _NEVER)
    return logs
