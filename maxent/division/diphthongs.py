"""Unmarked diphthongs as rows of a profile: those that a divider finds, or is told."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Container, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from fsa.division.divider import Divider
from fsa.division.sounds import NON_SYLLABIC
from fsa.division.told import Pair
from fsa.errors import listing, notify
from fsa.segments import ipa
from fsa.segments.segment import Segment
from maxent.division.evidence import Evidence
from maxent.division.prior import WIDE_MARGIN

_LISTED = 24


def with_rows(guesser: Divider, evidence: Evidence) -> Divider:
    """The divider as the user's rows overrule it, with its diphthongs in its profile.

    A whole profile changes only the pairs that it differs on, so the printed one changes nothing.
    """
    told, guessed = evidence.told, _guesses(guesser, evidence)
    verdicts = {pair: joins for pair, joins in told.whole.items() if guessed.get(pair) != joins}
    if told.whole:
        kept = {*told.whole, *_joined_by_marks(evidence)}
        verdicts |= {pair: False for pair, joins in guessed.items() if joins and pair not in kept}
    verdicts |= told.single
    pairs = np.reshape([*verdicts], (-1, 2)).astype(int)  # (verdicts, 2)
    joins = np.array([*verdicts.values()], bool)
    divider = _counting(guesser, verdicts={"joined": pairs[joins], "parted": pairs[~joins]})
    rows = _rows(guessed | verdicts, divider, overruled=verdicts)
    reader = replace(divider.reader, profile=replace(divider.reader.profile, diphthongs=rows))
    return replace(divider, encoding=replace(divider.encoding, reader=reader))


def tell_of_rows(divider: Divider, evidence: Evidence) -> None:
    """Name a fit's diphthongs; or those that it would have found, had the list been clearer."""
    shares, rows = _shares(divider), divider.reader.profile.diphthongs
    if any(" " not in sound for sound in rows.values()):
        grapheme, sound = next(iter(rows.items()))
        apart = " ".join(ipa.split_letters(sound.replace(NON_SYLLABIC, "")))
        cure = "(`phonofsa profile --diphthongs` has all); to part one, give "
        cure += f'`read="{grapheme}={apart}"`'
        if evidence.told.whole:
            cure = "(adjacent vowels that no row of the profile joins are two nuclei)"
        notify(f"diphthongs with no mark: {_listed(rows)} {cure}")
    elif not evidence.told.whole and 0 < shares["doubt"] < 2 * WIDE_MARGIN:  # between the margins
        sure = _counting(divider, shares=shares | {"doubt": 0.0})
        if rows := _rows(_guesses(sure, evidence), sure):
            notify(
                "it is not clear that the list has unmarked diphthongs, so adjacent vowels are two "
                f"nuclei. The likeliest are {_listed(rows)}; to join one, give "
                f'`read="{"=".join(next(iter(rows.items())))}"`'
            )


def _guesses(divider: Divider, evidence: Evidence) -> dict[Pair, bool]:
    """Whether the divider mostly joins each pair that a row could match, the commonest first."""
    sounds, labels = evidence.cues.sounds, evidence.counted.labels
    every = divider.candidates(evidence.counted)
    pairs = every.take(np.flatnonzero(every.joinable & (sounds.stress[labels[every.rights]] == 0)))
    is_joined = divider.probabilities(pairs)[pairs.joined] > 0.5  # (pairs,)
    lefts, rights = (sounds.toneless[labels[at]] for at in (pairs.lefts, pairs.rights))
    sizes = Counter(zip(lefts.tolist(), rights.tolist(), strict=True))
    votes = Counter(zip(lefts[is_joined].tolist(), rights[is_joined].tolist(), strict=True))
    return {p: 2 * votes[p] > sizes[p] for p in sorted(sizes, key=lambda p: (-sizes[p], p))}


def _joined_by_marks(evidence: Evidence) -> set[Pair]:
    divisions = evidence.divisions
    rights = divisions.places[divisions.joined & (evidence.counts > 0)]
    labels = evidence.cues.sounds.toneless[divisions.batch.labels]
    return set(zip(labels[rights - 1].tolist(), labels[rights].tolist(), strict=True))


def _rows(
    pairs: dict[Pair, bool], divider: Divider, overruled: Container[Pair] = ()
) -> dict[str, str]:
    """A row for each joined pair, and then for those that must be kept apart.

    Those are the `overruled`, and such as `a iː`, in which the row for `a i` would match.
    """
    signs = ["", *(segment.letters for segment in divider.inventory.parsed)]
    sounds = ["", *(Segment.of(sound).letters for sound in divider.inventory.sounds)]
    joined, apart = {}, []
    for (left, right), joins in pairs.items():
        grapheme = signs[left] + " " * divider.reader.spaced + signs[right]
        if joins:
            glide = sounds[right][0] + NON_SYLLABIC + sounds[right][1:]
            joined[grapheme] = unicodedata.normalize("NFC", sounds[left] + glide)
        else:
            apart.append((grapheme, f"{sounds[left]} {sounds[right]}", (left, right) in overruled))
    return joined | {g: s for g, s, is_told in apart if is_told or g.startswith(tuple(joined))}


def _listed(rows: Mapping[str, str]) -> str:
    return listing((f"{g} → {sound}" for g, sound in rows.items() if " " not in sound), _LISTED)


def _shares(divider: Divider) -> dict[str, float]:
    return divider.cues.counts.shares if divider.cues else {}


def _counting(divider: Divider, **counts: Any) -> Divider:
    """The divider with some other counts."""
    return replace(divider, cues=divider.cues and divider.cues.with_counts(**counts))
