"""Neighbourhood density: how many words are one edit away."""

from __future__ import annotations

import numpy as np

from fsa.arrays import Array, leaders, numbered
from fsa.machines.trie import ROOT, Trie
from fsa.words.batch import Batch
from fsa.words.substrings import Substrings


def neighbourhood_density(lexicon: Batch, words: Batch) -> Array:
    """For each word, the number of distinct forms in the lexicon at edit distance exactly 1.

    This is Luce and Pisoni's (1998) density, found with no distances. A frame is a word with a
    blank, as in k_t, and is numbered by the states of a prefix trie and a suffix trie. A `slot`
    has the blank in place of a segment, and a `gap` has it between two. Two words with a slot in
    common differ by a substitution. If one's gap is the other's slot, they differ by an insertion.
    """
    both = Batch(np.concatenate([lexicon.labels, words.labels]))
    labels, known = both.labels, np.arange(len(both)) < len(lexicon)
    # (positions,) The state of what comes before each position, and of what comes from it on.
    prefixes, suffixes = np.roll(_states(both, 1), 1), _states(both, -1)
    # Homophones in the lexicon are one form.
    firsts = np.zeros(len(both), bool)
    firsts[numbered(prefixes[both.ends])[1]] = True
    listed, asked = (known & firsts)[both.owners], ~known[both.owners]
    # A frame can match only if the lexicon has its prefix, which rules out most at once.
    asked &= np.isin(prefixes, prefixes[listed], kind="table")
    scale = int(suffixes.max()) + 1
    gaps = prefixes * scale + suffixes
    slots = prefixes * scale + np.roll(suffixes, -1)
    segment = labels > 0
    # Deleting either of two equal segments in a row gives one word, so only the first counts.
    leading = segment & (labels != np.roll(labels, 1))

    def matches(mine: Array, chosen: Array, theirs: Array) -> Array:
        """For each word, how often the frames at its `chosen` positions are among `theirs`."""
        places = np.flatnonzero(asked & chosen)
        numbers = leaders(np.concatenate([theirs, mine[places]]))
        found = np.bincount(numbers[: len(theirs)], minlength=len(numbers))[numbers[len(theirs) :]]
        return np.bincount(both.owners[places], found, len(both))[len(lexicon) :]

    itself = matches(gaps, ~segment, gaps[listed & ~segment])
    substituted = matches(slots, segment, slots[listed & segment]) - itself * words.lengths
    inserted = matches(gaps, asked, slots[listed & leading])
    deleted = matches(slots, leading, gaps[listed])
    return (substituted + inserted + deleted).astype(int)


def _states(words: Batch, direction: int) -> Array:
    """(positions,) The state of the words' own trie after each label, or `ROOT` at a boundary."""
    trie = Trie.of(Substrings.of(words, direction))[0]
    return np.maximum(trie.state_sequence(words, direction), ROOT)
