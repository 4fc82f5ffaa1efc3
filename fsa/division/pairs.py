"""What a plain word list shows of its adjacent vowels, which may be diphthongs.

A diphthong stands where single vowels do, and about as often as one of them. Hiatus arises where
morphemes meet, so it comes late in the word, and is rarer than the same vowels apart.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from fsa.arrays import Array
from fsa.division.candidates import Divisions
from fsa.division.sounds import GLIDE, PAIR_KINDS, Sounds
from fsa.machines.trie import Trie
from fsa.words.batch import Batch
from fsa.words.substrings import Substrings

_MARKED = 0.5  # with so many marked diphthongs for each unmarked pair, the lack of a mark is hiatus


def count_pairs(sounds: Sounds, words: Batch) -> tuple[Trie, dict[str, float], dict[str, Array]]:
    """The `pairs`, some of the `shares`, and the `vowels` of `LexiconCounts`."""
    words = words.with_labels(sounds.toneless[words.labels])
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
    chosen = {
        "junctions": np.ones(len(at), bool),
        "words": words.count(vowels)[words.owners[at]] == 2,
        "first": is_first[at],
        "closed": is_closed[at + 1],
    }
    counts = {
        name: np.bincount(states[mask], minlength=len(trie)).astype(np.int32)
        for name, mask in chosen.items()
    }
    reverses = trie.walk(Substrings(labels, at + 1, np.full(len(at), 2), -1))
    matched = np.minimum(counts["junctions"][reverses] / counts["junctions"][states], 1)
    is_closing = sounds.height[rights] > sounds.height[lefts]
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
        "closing one-way": (1 - matched)[is_closing].sum() / (len(at) + 1),
        "doubt": 0,  # a fit sets it, by what other languages teach
        "marks diphthongs": sounds.gliding[labels].sum() > _MARKED * (lefts != rights).sum(),
    }
    tallies = {
        "quality": sounds.toneless,
        "all": np.bincount(labels[vowels], minlength=size),
        "opens": np.bincount(lefts, minlength=size),
        "closes": np.bincount(rights, minlength=size),
        "adjacent": np.bincount(kinds[is_adjacent], minlength=PAIR_KINDS),
        "apart": np.bincount(kinds[~is_adjacent], minlength=PAIR_KINDS),
        "first": np.bincount(kinds[is_adjacent][is_first[at]], minlength=PAIR_KINDS),
    }
    return replace(trie, counts=counts), {k: float(v) for k, v in shares.items()}, tallies
