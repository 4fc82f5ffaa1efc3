"""Neighbourhoods by edit distance: how many words are one edit away, and how far 20 are."""

from __future__ import annotations

import numpy as np

from fsa.arrays import Array, numbered, places_in_runs
from fsa.loops import fast
from fsa.machines.trie import ROOT, Trie, first_of_each
from fsa.words.batch import Batch
from fsa.words.substrings import Substrings

NEAREST = 20
_BITS = 63  # of a whole number, without its sign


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
        keys, counts = np.unique(theirs, return_counts=True)
        places = np.minimum(np.searchsorted(keys, mine[asked & chosen]), len(keys) - 1)
        found = np.where(keys[places] == mine[asked & chosen], counts[places], 0)
        return np.bincount(both.owners[asked & chosen], found, len(both))[len(lexicon) :]

    itself = matches(gaps, ~segment, gaps[listed & ~segment])
    substituted = matches(slots, segment, slots[listed & segment]) - itself * words.lengths
    inserted = matches(gaps, asked, slots[listed & leading])
    deleted = matches(slots, leading, gaps[listed])
    return (substituted + inserted + deleted).astype(int)


def old20(lexicon: Batch, words: Batch) -> Array:
    """For each word, the mean edit distance to the 20 nearest other forms in the lexicon.

    This is the OLD20 of Yarkoni, Balota and Yap (2008). A smaller lexicon gives all its forms.
    """
    forms = lexicon.take(first_of_each(lexicon))  # the shortest first
    both = Batch(np.concatenate([forms.labels, words.labels]).astype(np.intp))
    bags, by_length = _bags(both), np.arange(both.lengths.max(initial=0) + 2)
    return fast(_mean_nearest, len(forms) * len(words))(
        *(both.labels, both.starts, both.lengths, bags, np.bitwise_count(bags).astype(np.intp)),
        np.searchsorted(forms.lengths, by_length),
    )


def _mean_nearest(
    labels: Array, starts: Array, lengths: Array, bags: Array, bits: Array, firsts: Array
) -> Array:
    """The forms come first, and those of length n are from `firsts[n]`. The rest are the words.

    A form is passed over if a lower bound shows that it cannot enter the nearest so far. Most are,
    by the bag distance (Bartolini, Ciaccia and Patella 2002): each segment that only one of two
    words has takes an edit. The others get the Wagner-Fischer algorithm.
    """
    forms, longest = firsts[-1], len(firsts) - 2
    means, row = np.full(len(starts) - forms, np.nan), np.zeros(longest + 1, np.intp)
    for word in range(forms, len(starts)):
        size, worst = lengths[word], longest + 1
        nearest = np.full(NEAREST, worst)
        for trial in range(1, 2 * longest + 2):
            longer = trial // 2 * (1 if trial % 2 else -1)  # 0, -1, 1, -2, 2, …
            if abs(longer) >= worst:
                break
            if not 0 <= size + longer <= longest:
                continue
            for form in range(firsts[size + longer], firsts[size + longer + 1]):
                both, shared = bags[word] & bags[form], 0
                while both:  # numba makes this one instruction
                    both, shared = both & (both - 1), shared + 1
                if max(bits[word] + max(longer, 0), bits[form] - min(longer, 0)) - shared >= worst:
                    continue
                for j in range(size + 1):
                    row[j] = j
                for i in range(size + longer):
                    diagonal, row[0] = row[0], i + 1
                    for j in range(size):
                        changed = labels[starts[form] + i] != labels[starts[word] + j]
                        distance = min(row[j] + 1, row[j + 1] + 1, diagonal + changed)
                        diagonal, row[j + 1] = row[j + 1], distance
                if 0 < row[size] < worst:
                    nearest[nearest.argmax()] = row[size]
                    worst = nearest.max()
        if nearest.min() <= longest:
            means[word - forms] = nearest[nearest <= longest].mean()
    return means


def _bags(words: Batch) -> Array:
    """(words,) Each word's bag of segments as bits: one for its first t, one for its second t, …

    Those are given out from the commonest down, and the rarest have to share. That only makes two
    words seem more alike, so a bound from the bags still holds.
    """
    width = int(words.labels.max(initial=0)) + 1
    keys = np.sort(words.owners * width + words.labels)  # each word's labels, in order
    items = places_in_runs(keys) * width + keys % width
    ranks = np.argsort(np.argsort(-np.bincount(items[items > 0], minlength=1), kind="stable"))
    return np.bitwise_or.reduceat((items > 0) << ranks[items] % _BITS, words.starts)


def _states(words: Batch, direction: int) -> Array:
    """(positions,) The state of the words' own trie after each label, or `ROOT` at a boundary."""
    trie = Trie.of(Substrings.of(words, direction))[0]
    return np.maximum(trie.state_sequence(words, direction), ROOT)
