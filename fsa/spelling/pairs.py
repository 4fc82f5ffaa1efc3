"""Pairs of one input symbol and its outputs, such as x:ks or a silent e, and alignments by them.

The input is letters and the output is segments, or the other way round.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fsa.archive.schema import stored_as
from fsa.arrays import Array, offsets, owners_of, spans
from fsa.loops import fast
from fsa.machines.lattice import FINAL, Lattice, Paths
from fsa.machines.ranks import RankedSet
from fsa.machines.trie import Trie
from fsa.words.batch import Batch, parts
from fsa.words.substrings import Substrings

_STATES = 50_000  # at a time
_UNSEEN = 20.0  # the weight of each symbol in a pair that training never met: more than any other


@stored_as("pairs")
@dataclass(frozen=True, eq=False)
class PairAlphabet:
    """The pairs of a language, sorted by input. Pair 0 is the word's end, with no output.

    Attributes:
        inputs: (pairs,) The input symbol of each.
        outputs: Their outputs, as the labels of a `Batch`.
        counts: (pairs,) How often each was met in training.
    """

    inputs: Array
    outputs: Array
    counts: Array

    def __len__(self) -> int:
        return len(self.inputs)

    @cached_property
    def chunks(self) -> Batch:
        """Each pair's outputs, as a word."""
        return Batch(self.outputs.astype(np.intp))

    @cached_property
    def bounds(self) -> Array:
        """(input symbols + 1,) Symbol s has the pairs from `bounds[s]` up to `bounds[s + 1]`."""
        return offsets(np.bincount(self.inputs))

    def has(self, symbols: Array) -> Array:
        """Whether each input symbol has any pair."""
        return np.isin(symbols, self.inputs)

    def output_of(self, paths: Batch) -> Batch:
        """The outputs of words that are given as pairs."""
        chunks, labels = self.chunks, paths.labels
        sizes = chunks.lengths.take(labels) + (labels == 0)  # the end keeps its boundary
        return Batch(chunks.labels.take(spans(chunks.starts.take(labels), sizes)))

    def align(self, inputs: Batch, outputs: Batch) -> Array:
        """(input positions,) How many outputs go with each input, in the likeliest alignment.

        Any two words can be aligned, as a last resort by pairs that training never met.
        """
        ratios = -(-outputs.lengths // np.maximum(inputs.lengths, 1))
        longest = int(self.chunks.lengths.max())
        sizes = np.zeros(len(inputs.labels), np.intp)
        for most in np.unique(np.maximum(ratios, longest)).tolist():
            alike = np.flatnonzero(np.maximum(ratios, longest) == most)
            for part in parts((inputs.lengths[alike] + 1) * (outputs.lengths[alike] + 1), _STATES):
                some = AlignmentGrids.of(inputs.take(alike[part]), outputs.take(alike[part]), most)
                paths = some.lattice.best(self._weights(some))
                sizes[inputs.positions(alike[part])] = some.sizes(paths)
        return sizes

    def _weights(self, alignments: AlignmentGrids) -> Array:
        """(arcs,) -log P(outputs | input) for each arc's pair."""
        (trie, keys, known), pieces = self._index, alignments.chunks()
        labels = alignments.lattice.labels
        symbols = np.minimum(alignments.inputs, len(self.bounds) - 1)  # the last has no pairs
        wanted = symbols * np.intp(len(trie)) + trie.walk(pieces).take(labels)
        found = known.take(keys.ranks(wanted))
        return np.where(found < np.inf, found, _UNSEEN * (1 + abs(pieces.lengths - 1)).take(labels))

    @cached_property
    def _index(self) -> tuple[Trie, RankedSet, Array]:
        """The trie of the outputs; the pairs as input × states + state; and each rank's weight."""
        trie, states = Trie.of(Substrings.of(self.chunks))
        keys, order = np.unique(self.inputs * np.intp(len(trie)) + states, return_index=True)
        weights = -np.log(self.counts / np.bincount(self.inputs, self.counts)[self.inputs])
        exact = np.round(weights[order] * 2**20) / 2**20  # so that ties are always broken one way
        return trie, RankedSet(keys, len(self.bounds) * len(trie)), np.append(np.inf, exact)


class AlignmentGrids(NamedTuple):
    """Every way to deal out words' outputs, in order, among their input symbols.

    Attributes:
        lattice: A path has an arc for each input position. Its label is the index in `chunks` of
            the outputs that it takes.
        inputs: (arcs,) The input symbol of each arc.
        outputs: The words' outputs.
        most: The most outputs of one input.
    """

    lattice: Lattice
    inputs: Array
    outputs: Batch
    most: int

    @classmethod
    def of(cls, inputs: Batch, outputs: Batch, most: int) -> AlignmentGrids:
        """A word with more than `most` outputs for each input has no path."""
        states = int((inputs.lengths + 1) @ (outputs.lengths + 1))
        arrays = inputs.labels, inputs.ends, outputs.ends
        *fields, symbols = fast(_grids, states * most // 2)(*arrays, most, states)
        return cls(Lattice(*fields), symbols, outputs, most)

    def chunks(self) -> Substrings:
        """The runs of 0 to `most` outputs from each output position, cut short at a word's end."""
        outputs, width = self.outputs, self.most + 1
        starts = owners_of(np.full(len(outputs.labels), width))
        room = outputs.ends.take(outputs.owners.take(starts)) - starts
        return Substrings(outputs.labels, starts, np.minimum(np.arange(len(starts)) % width, room))

    def sizes(self, paths: Paths) -> Array:
        """The number of outputs that each arc of some paths takes."""
        return self.lattice.labels.take(paths.arcs) % (self.most + 1)


def _grids(
    labels: Array, ends: Array, output_ends: Array, most: int, room: int
) -> tuple[Array, Array, Array, Array, Array]:
    """The fields of the lattice of alignments, and each arc's input symbol.

    A state is i inputs with j outputs. Row i has only the states that lie on some path.
    """
    starts, bounds = np.empty(len(ends), np.intp), np.empty(room + 1, np.intp)
    size = room * (most + 1)
    targets, chunks = np.empty(size, np.intp), np.empty(size, np.int32)
    symbols = np.empty(size, np.int32)
    states = arcs = first = first_output = 0
    for word in range(len(ends)):
        n, m = ends[word] - first, output_ends[word] - first_output
        starts[word] = states
        if m > most * n:
            bounds[states] = arcs
            states += 1
        for i in range(n + 1 if m <= most * n else 0):
            low, high = max(0, m - most * (n - i)), min(m, most * i)
            next_low, next_row = max(0, m - most * (n - i - 1)), states + high - low + 1
            for j in range(low, high + 1):
                bounds[states] = arcs
                states += 1
                for taken in range(max(0, next_low - j) if i < n else 0, min(most, m - j) + 1):
                    targets[arcs] = next_row + j + taken - next_low if i < n else FINAL
                    chunks[arcs] = (first_output + j) * (most + 1) + taken
                    symbols[arcs] = labels[first + i]
                    arcs += 1
        first, first_output = ends[word] + 1, output_ends[word] + 1
    bounds[states] = arcs
    return starts, bounds[: states + 1].copy(), targets[:arcs], chunks[:arcs], symbols[:arcs]
