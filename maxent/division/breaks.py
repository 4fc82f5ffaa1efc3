"""Settles where words break: as they are marked, and elsewhere as a divider finds likeliest."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fsa.arrays import Array
from fsa.division.candidates import Divisions
from fsa.division.divider import Divider
from fsa.division.phrases import across_gaps
from fsa.division.words import Words
from fsa.errors import added_up, notices
from fsa.segments import ipa
from fsa.words.batch import Batch, parts
from fsa.words.lexicon import Lexicon
from maxent.division.marks import (
    begin_syllables,
    junctions_at,
    nearly_all,
    phrases_among,
    stress_mark,
    with_dots,
)
from maxent.english.spellings import transcribed

_SEGMENTS_AT_ONCE = 200_000
_LEAST_LOG = -700.0  # whose exp is still above 0
_LEVEL = f"[{ipa.TONE_LETTERS}{ipa.RAISED_DIGITS}{ipa.DIGITS}]"
_TONE = re.compile(rf"{_LEVEL}(?:[ ⁻ˀ-]?{_LEVEL})*ˀ?")


class Breaks(NamedTuple):
    """One division of each word.

    Attributes:
        places: The position of the first segment after each break.
        nuclei: The mask of the positions that are nuclei.
        probabilities: (words,) That of the divider's choices, among those that the marks allow.
        is_open: (words,) Whether the marks left any choice.
        joins: For each pair of adjacent vowels that they left open, whether it is one nucleus.
    """

    places: Array
    nuclei: Array
    probabilities: Array
    is_open: Array
    joins: Array


def settled(given: Lexicon, words: Words, divider: Divider, is_own: bool) -> Breaks:
    """The likeliest division of each word that agrees with its marks.

    Args:
        given: The words as they were typed.
        words: As the divider read them.
        divider: Chooses where the marks do not.
        is_own: Whether it was fitted to these words. Only then may the habits of the whole list
            say what one word's marks mean.
    """
    batch, divisions = words.segments, divider.candidates(words.segments)
    marks, joined = _marked(given, words, divider, divisions, is_own)
    gaps = across_gaps(divisions, _texts(given), words.readers[-1])
    marks = np.union1d(marks, divisions.rights[gaps])
    is_settled = joined | _holds(divisions, marks)  # (junctions,)
    allowed = ~is_settled[divisions.junctions]  # (candidates,)
    if divider.inventory.has_tone:
        by_tone, joined_by_tone = _agreeing_with_tones(given, words, divider, divisions)
        allowed &= by_tone & ~joined_by_tone[divisions.junctions]
    choices = np.bincount(divisions.junctions, allowed, len(is_settled))
    is_open = batch.count(divisions.lefts[choices > 1]) > 0

    # A model may rule out every candidate, which leaves them equal.
    logs = np.fmax(_log_probabilities(batch, divider, is_open, divisions), _LEAST_LOG)
    logs[~allowed] = -np.inf
    chosen = divisions.likeliest(logs)[choices > 0]
    totals = np.bincount(divisions.junctions, np.exp(logs), len(choices))[choices > 0]
    shares = np.bincount(divisions.owners[chosen], logs[chosen] - np.log(totals), len(batch))
    places = np.union1d(marks, divisions.places[chosen[~divisions.joined[chosen]]])
    joins = divisions.joined[chosen][(divisions.joinable & (choices > 1))[choices > 0]]
    return Breaks(places, divisions.nuclei, np.exp(shares), is_open, joins)


def _marked(
    given: Lexicon, words: Words, divider: Divider, divisions: Divisions, is_own: bool
) -> tuple[Array, Array]:
    """The breaks that `.` and stress marks show, and which junctions their absence joins."""
    batch, nuclei, profile = words.segments, divisions.nuclei, divider.reader.profile | given.told
    has_dot = batch.count(words.breaks) > 0  # (words,)
    dots = words.breaks[(batch.depths[words.breaks] > 0) & (batch.labels[words.breaks] != 0)]
    stresses = np.setdiff1d(_places(given, words, divider, stress_mark(profile), r".\g<0>"), dots)
    junctions, inside = junctions_at(divisions, stresses)
    stresses, junctions = stresses[inside], junctions[inside]
    # A mark straight before a vowel may only say that the vowel is stressed.
    is_trusted = has_dot[batch.owners[stresses]] | (is_own and begin_syllables(stresses, nuclei))
    is_trusted &= ~_holds(divisions, dots)[junctions]
    marks = np.union1d(dots, stresses[~nuclei[stresses] | is_trusted])

    # Adjacent vowels with no mark between them are one nucleus, if their word is marked in full.
    is_marked, apart = _holds(divisions, marks), divisions.rights > divisions.lefts + 1
    in_full = batch.count(divisions.lefts[apart & ~is_marked]) == 0
    in_full &= has_dot | (is_own and has_dot.any() and nearly_all(is_marked[apart]))
    joined = divisions.joinable & ~is_marked & in_full[batch.owners[divisions.lefts]]
    if joined.any():  # a space or a hyphen may stand for a mark
        phrases = phrases_among(with_dots(_texts(given), profile), batch)
        joined &= ~np.isin(batch.owners[divisions.lefts], phrases)
    return marks, joined


def _agreeing_with_tones(
    given: Lexicon, words: Words, divider: Divider, divisions: Divisions
) -> tuple[Array, Array]:
    """The candidates that tone letters and digits allow, and the junctions that they join.

    A tone stands after its nucleus or after its whole syllable, so no break comes between it and
    its vowel. In mai˥ the two vowels share a tone, and so a nucleus; in ma˥i˩ they do not.
    """
    tones = _places(given, words, divider, _TONE, r"\g<0>.")
    junctions, inside = junctions_at(divisions, tones)
    earliest = np.zeros(len(divisions.lefts), np.intp)  # (junctions,)
    earliest[junctions[inside]] = tones[inside]
    is_toned = np.zeros(len(divisions.nuclei), bool)  # (positions,) the nucleus before each tone
    vowels = words.segments.nearest(divisions.nuclei)[0][tones - 1]
    is_toned[vowels[vowels >= 0]] = True
    is_toned &= divisions.nuclei
    ahead = words.segments.nearest(is_toned | ~divisions.nuclei)[1][divisions.rights]
    joined = divisions.joinable & ~is_toned[divisions.lefts] & is_toned[ahead]
    are_two = (is_toned[divisions.lefts] & is_toned[ahead])[divisions.junctions]
    allowed = (divisions.places >= earliest[divisions.junctions]) & ~(divisions.joined & are_two)
    return allowed, joined


def _places(
    given: Lexicon, words: Words, divider: Divider, mark: re.Pattern[str], dotted: str
) -> Array:
    """The position after each mark as it was typed, before reading gave it to a vowel.

    The words are read again with a `.` beside each mark, so the places of their own are among them.
    """
    texts = _texts(given)
    if not mark.search("\n".join(texts)):
        return np.zeros(0, np.intp)
    rows = np.array([i for i, text in enumerate(texts) if mark.search(text)], np.intp)
    rewritten = [mark.sub(dotted, texts[i]) for i in rows]
    again = replace(given.take(rows.tolist()), words=rewritten, typed=None)
    with notices(lambda notice: None), added_up():  # the first reading has said it all
        read = divider.read(transcribed(again, divider.reader))
    batch, breaks = read.segments, read.breaks
    breaks = breaks[(batch.lengths == words.segments.lengths[rows])[batch.owners[breaks]]]
    return words.segments.starts[rows[batch.owners[breaks]]] + batch.depths[breaks]


def _texts(given: Lexicon) -> list[str]:
    return [word if isinstance(word, str) else "" for word in given.words]


def _holds(divisions: Divisions, places: Array) -> Array:
    """(junctions,) Whether each has a break at one of these places."""
    junctions, inside = junctions_at(divisions, places)
    return np.bincount(junctions[inside], minlength=len(divisions.lefts)) > 0


def _log_probabilities(batch: Batch, divider: Divider, wanted: Array, every: Divisions) -> Array:
    """(candidates,) Those of the wanted words, worked out a part at a time, and 0 for the rest."""
    rows, logs = np.flatnonzero(wanted), np.zeros(len(every))
    size = _SEGMENTS_AT_ONCE if divider.subwords is None else _SEGMENTS_AT_ONCE // 10
    some = (batch.take(rows[part]) for part in parts(batch.lengths[rows], size))
    found = [divider.log_probabilities(divider.candidates(words)) for words in some]
    logs[wanted[every.owners]] = np.concatenate([np.zeros(0), *found])
    return logs
