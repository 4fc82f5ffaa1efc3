"""An interpolated n-gram of pairs. With a thousand labels, it is too wide to unfold to a table."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fsa.archive.schema import stored_as
from fsa.arrays import Array, offsets
from fsa.loops import fast
from fsa.machines.trie import ROOT, Trie
from fsa.words.batch import Batch


@stored_as("sparse ngram")
@dataclass(frozen=True, eq=False)
class SparseNgram:
    """P(s | h) = mass(h, s) + backoff(h) × P(s | h less its oldest label), as in `fsa.Ngram`.

    Attributes:
        contexts: The contexts h, read leftwards. Label 0 is the word's start.
        sizes: (contexts,) How many labels each is seen before.
        labels: (n-grams,) Those labels, rising within each context. Label 0 is the word's end.
        counts: (n-grams,) Kneser-Ney's counts.
        discounts: (order,) What is taken off a count, for each length of context.
    """

    contexts: Trie
    sizes: Array
    labels: Array
    counts: Array
    discounts: Array

    @cached_property
    def tables(self) -> tuple[Array, Array, Array, Array]:
        """For each context its first n-gram and its first longer context; `masses`; `backoffs`."""
        firsts, longer = offsets(self.sizes), ROOT + 1 + offsets(self.contexts.degrees)
        levels = [0, ROOT + 1]  # the first context of each length
        while len(levels) <= len(self.discounts):
            levels.append(int(longer[levels[-1]]))
        discounts = np.repeat(self.discounts, np.diff(levels))  # (contexts,)
        totals = np.diff(offsets(self.counts).take(firsts))
        backoffs = np.where(totals > 0, discounts * self.sizes / np.maximum(totals, 1), 1)
        masses = (self.counts - np.repeat(discounts, self.sizes)) / np.repeat(totals, self.sizes)
        return firsts, longer, masses.astype(np.float32), backoffs.astype(np.float32)

    def penalties(self, words: Batch) -> Array:
        """(words,) -log P of each."""
        loop = fast(_probabilities, 30 * len(words.labels))
        found = loop(words.labels, *self._labels, *self.tables)
        return -np.bincount(words.owners, np.log(found), len(words))

    @cached_property
    def _labels(self) -> tuple[Array, Array]:
        """The oldest label of each context, and each n-gram's newest."""
        return np.append([0, 0], self.contexts.labels).astype(np.int32), self.labels.astype(
            np.int32
        )


def _probabilities(
    words: Array,
    oldest: Array,
    newest: Array,
    firsts: Array,
    longer: Array,
    masses: Array,
    backoffs: Array,
) -> Array:
    """(positions,) The probability of each label, given those before it in its word."""
    found = np.empty(len(words))
    uniform = 1 / (firsts[ROOT + 1] - firsts[ROOT])
    for position in range(len(words)):
        probability, context, before = uniform, ROOT, position
        while context >= 0:
            gram = _find(newest, firsts[context], firsts[context + 1], words[position])
            probability = probability * backoffs[context] + (masses[gram] if gram >= 0 else 0)
            before = max(before - 1, -1)  # before the first word stands the last one's end
            context = _find(oldest, longer[context], longer[context + 1], words[before])
        found[position] = probability
    return found


def _find(labels: Array, low: int, high: int, label: int) -> int:
    """Binary search: the place of a label among `labels[low:high]`, or -1."""
    size = high - low
    while size > 1:
        half = size // 2
        low += half * (labels[low + half] <= label)
        size -= half
    return low if size and labels[low] == label else -1
