"""From letters to segments, or back: a conditional random field over a word's strings of pairs.

A path's weight has two parts. Cues weigh each pair by the input around it. Small acceptors weigh it
by the pairs before it: one remembers the last pair, and others the last vowel, or whether the word
has had its stress. An n-gram of pairs then rescores the lightest paths.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fsa.archive.schema import stored_as
from fsa.arrays import Array, firsts_of_runs, places_in_runs
from fsa.machines.readings import LazyProduct
from fsa.machines.trie import word_numbers
from fsa.machines.weighted import WeightedAcceptor
from fsa.spelling.backoff import SparseNgram
from fsa.spelling.cues import BEAM, ContextCues, weigh_pairs
from fsa.spelling.pairs import PairAlphabet
from fsa.threads import in_threads
from fsa.words.batch import Batch, parts

PATHS = 8
"""How many of a word's paths are rescored. It is fixed, so asking for more changes no number."""
_NGRAM_SHARE = 0.3  # of a rescored path's weight
_POSITIONS = 16_000  # at a time, so that the working arrays stay in the processor's cache


class Transductions(NamedTuple):
    """Some outputs of each of some words, with a word's likeliest first.

    Attributes:
        owners: (outputs,) The index of each one's word.
        words: The outputs.
        probabilities: (outputs,) The probability of each, given its word.
    """

    owners: Array
    words: Batch
    probabilities: Array

    def take(self, chosen: Array) -> Transductions:
        """Those at some indices."""
        return Transductions(
            self.owners[chosen], self.words.take(chosen), self.probabilities[chosen]
        )


@stored_as("spelling transducer")
@dataclass(frozen=True, eq=False)
class Transducer:
    """P(path | input) ∝ exp(-weight / temperature), over the paths that are within the beam.

    Attributes:
        pairs: The labels of its paths.
        cues: Their weights, given the input.
        memories: Acceptors of pairs, whose weights add to those.
        ngram: It shares out again the probability of the `PATHS` lightest paths.
        temperature: What makes the probabilities right on held-out words.
    """

    pairs: PairAlphabet
    cues: ContextCues
    memories: Sequence[WeightedAcceptor]
    ngram: SparseNgram
    temperature: float = 1.0

    @property
    def parameters(self) -> int:
        """The number of weights that are not 0, and of n-grams."""
        weights = self.cues.weights, *(memory.weights for memory in self.memories)
        return int(sum(map(np.count_nonzero, weights))) + len(self.ngram.labels)

    def best(self, words: Batch, most: int = 1) -> Transductions:
        """Each word's likeliest outputs. Paths with one output are added up, and none is empty.

        Args:
            words: Inputs, each of whose symbols has some pair.
            most: How many to give for each.
        """

        def best_of(part: slice) -> Transductions:
            some = Batch(words.labels[words.starts[part.start] : words.ends[part.stop - 1] + 1])
            own = self._outputs(self.paths(some, max(PATHS, 2 * most)), most)
            return own._replace(owners=own.owners + part.start)

        none = Transductions(np.zeros(0, np.intp), Batch.of([]), np.zeros(0))
        return _joined([none, *in_threads(best_of, parts(words.lengths + 1, _POSITIONS))])

    def paths(self, words: Batch, most: int) -> Transductions:
        """Each word's lightest paths, as pairs, with their probabilities before the rescoring."""
        cues = self.cues.longest(words, self.pairs)
        codes, choices = weigh_pairs(
            words.labels, cues, self.pairs, self.cues.table, self.cues.penalties
        )
        found = []
        for first, lattice, weights, _ in self._product.search(codes, choices, BEAM):
            weights /= self.temperature
            paths = lattice.best(weights, most)
            chances = np.exp(lattice.total(weights).take(paths.owners) - paths.sums(weights))
            labels = choices.labels.take(lattice.labels.take(paths.arcs))
            found.append(Transductions(first + paths.owners, Batch(labels), chances))
        return _joined(found)

    def _outputs(self, paths: Transductions, most: int) -> Transductions:
        """The likeliest outputs of some paths.

        A word's leading paths are rescored, and those with one output are added up. A later path
        only stands for an output that has no other, so that a longer list changes no number.
        """
        best = paths.probabilities.take(firsts_of_runs(paths.owners))
        is_leading = (places_in_runs(paths.owners) < PATHS) & (
            paths.probabilities > np.exp(-BEAM) * best
        )
        if most == 1:  # no later path can come first
            paths, is_leading = (
                paths.take(np.flatnonzero(is_leading)),
                np.ones(is_leading.sum(), bool),
            )
        owners, chances = paths.owners, paths.probabilities.copy()
        rivals = np.flatnonzero(is_leading & (np.bincount(owners, is_leading).take(owners) > 1))
        chances[rivals] = self._rescored(paths.take(rivals))

        words = self.pairs.output_of(paths.words)
        keys = owners * (len(words.labels) + 2) + word_numbers(words)
        _, firsts, outputs = np.unique(keys, return_index=True, return_inverse=True)
        is_first = firsts.take(outputs) == np.arange(len(outputs))
        totals = np.bincount(outputs, chances * (is_leading | is_first))
        order = np.lexsort([firsts, -totals, owners[firsts]])
        order = order[words.lengths.take(firsts[order]) > 0]
        order = order[places_in_runs(owners[firsts[order]]) < most]
        return Transductions(owners[firsts[order]], words.take(firsts[order]), totals[order])

    def _rescored(self, paths: Transductions) -> Array:
        """(paths,) The same probability for each word, shared out with the n-gram's help."""
        owners, chances = paths.owners, paths.probabilities
        joint = self.ngram.penalties(paths.words) / self.temperature
        joint -= joint.take(firsts_of_runs(owners))
        masses = chances ** (1 - _NGRAM_SHARE) * np.exp(-_NGRAM_SHARE * joint.clip(-100, 100))
        return masses * np.bincount(owners, chances)[owners] / np.bincount(owners, masses)[owners]

    @cached_property
    def _product(self) -> LazyProduct:
        product = LazyProduct.of(self.memories)
        return replace(product, weights=product.weights.astype(np.float32))


def _joined(some: Sequence[Transductions]) -> Transductions:
    owners, words, probabilities = zip(*some, strict=True)
    labels = np.concatenate([batch.labels for batch in words])
    return Transductions(np.concatenate(owners), Batch(labels), np.concatenate(probabilities))
