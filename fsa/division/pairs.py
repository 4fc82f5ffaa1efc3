"""What a plain word list shows of its adjacent vowels, which may be diphthongs.

A diphthong stands where single vowels do, and about as often as one of them. Hiatus arises where
morphemes meet, so it comes late in the word, and is rarer than the same vowels apart.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fsa.arrays import Array
from fsa.division.candidates import Divisions
from fsa.division.sounds import GLIDE, PAIR_KINDS, Sounds
from fsa.machines.trie import Trie
from fsa.words.batch import Batch
from fsa.words.substrings import Substrings

_MARKED = 0.5  # with so many marked diphthongs for each unmarked pair, the lack of a mark is hiatus


class Told(NamedTuple):
    """What the user's profile says of adjacent vowels. Labels are without stress.

    Attributes:
        joined: Under each diphthong that a row makes, its two vowels.
        parted: The pairs that a row keeps apart.
        is_whole: Whether it has every diphthong, so that all other pairs are apart.
    """

    joined: Mapping[int, tuple[int, int]] = {}
    parted: tuple[tuple[int, int], ...] = ()
    is_whole: bool = False


def count_pairs(
    sounds: Sounds, words: Batch, told: Told
) -> tuple[Trie, dict[str, float], dict[str, Array]]:
    """The `pairs`, some of the `shares`, and the `vowels` of `LexiconCounts`."""
    words = _as_typed(words.with_labels(sounds.plain[words.labels]), told.joined)
    labels, size = words.labels, len(sounds.plain)
    vowels = sounds.inventory.vowels[labels]  # (positions,), as are the next
    before, after = np.roll(vowels, 1), np.roll(vowels, -1)
    is_first = np.diff(np.maximum.accumulate(np.where(vowels, words.owners, -1)), prepend=-1) > 0
    is_closed = np.roll(~vowels & (labels != 0), -1) & ~np.roll(vowels, -2)
    offglides = (sounds.sonority[labels] == GLIDE) & before & ~after
    single = vowels & ~before & ~after

    every = Divisions.of(words, sounds.inventory.vowels)
    is_adjacent = every.rights == every.lefts + 1  # (junctions,)
    kinds = sounds.kind_of_pair(labels[every.lefts], labels[every.rights])
    at = every.lefts[is_adjacent]  # (pairs,)
    lefts, rights = labels[at], labels[at + 1]
    trie, states = Trie.of(Substrings(labels, at, np.full(len(at), 2)))
    keys = lefts.astype(np.intp) * size + rights
    chosen = {
        "junctions": np.ones(len(at), bool),
        "words": words.count(vowels)[words.owners[at]] == 2,
        "first": is_first[at],
        "closed": is_closed[at + 1],
        "parted": np.isin(keys, [left * size + right for left, right in told.parted]),
    }
    counts = {
        name: np.bincount(states[mask], minlength=len(trie)).astype(np.int32)
        for name, mask in chosen.items()
    }
    reverses = trie.walk(Substrings(labels, at + 1, np.full(len(at), 2), -1))
    matched = np.minimum(counts["junctions"][reverses] / counts["junctions"][states], 1)
    having = {
        "offglide": offglides,
        "vowel pair": at,
        "doubled vowel": at[lefts == rights],
        "diphthong": sounds.diphthong[labels],
    }
    shares = {name: (words.count(places) > 0).mean() for name, places in having.items()} | {
        "junctions": len(is_adjacent),
        "first": is_first[single].sum() / max(single.sum(), 1),
        "closed": is_closed[single].sum() / max(single.sum(), 1),
        "one-way": (1 - matched).sum() / max(len(at), 1),
        "offglides to a pair": offglides.sum() / max(len(at), 1),
        "whole profile": told.is_whole,
        "marks diphthongs": sounds.gliding[labels].sum() > _MARKED * (lefts != rights).sum(),
    }
    tallies = {
        "all": np.bincount(labels[vowels], minlength=size),
        "opens": np.bincount(lefts, minlength=size),
        "closes": np.bincount(rights, minlength=size),
        "adjacent": np.bincount(kinds[is_adjacent], minlength=PAIR_KINDS),
        "apart": np.bincount(kinds[~is_adjacent], minlength=PAIR_KINDS),
        "first": np.bincount(kinds[is_adjacent][is_first[at]], minlength=PAIR_KINDS),
    }
    return replace(trie, counts=counts), {k: float(v) for k, v in shares.items()}, tallies


def _as_typed(words: Batch, joined: Mapping[int, tuple[int, int]]) -> Batch:
    """With two vowels for each diphthong that a row made, so that it sways no other pair."""
    places = np.flatnonzero(np.isin(words.labels, list(joined)))
    if not len(places):
        return words
    parts = np.array([joined[label] for label in words.labels[places].tolist()])  # (places, 2)
    labels = words.labels.copy()
    labels[places] = parts[:, 1]
    return Batch(np.insert(labels, places, parts[:, 0]))
