"""The gradient of a speller's conditional random field (Lafferty, McCallum and Pereira 2001)."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from fsa.arrays import Array, offsets
from fsa.loops import fast
from fsa.machines.readings import Choices, Composition, LazyProduct
from fsa.machines.table import Table
from fsa.machines.weighted import WeightedAcceptor
from fsa.spelling.cues import BEAM, ContextCues, cue_gradient, weigh_pairs
from fsa.spelling.pairs import PairAlphabet
from fsa.words.batch import Batch
from maxent.spelling.recipe import MINIBATCH

KEPT_BY_DROPOUT = 0.75
"""The share of the cues that `weigh_pairs` keeps, so that their weights count for as much after."""
_LEAST_SLOPE = 0.01  # a pair whose probability is nearer than this to the truth teaches nothing


class PathLikelihood:
    """-log P(path | input) over some aligned words. Its slope is observed less expected counts.

    The weights are those of the cues, and then those of every arc of the memories.

    Attributes:
        words: The indices of the words that an epoch passes over.
    """

    def __init__(
        self, pairs: PairAlphabet, cues: ContextCues, memories: Sequence[Table], paths: Batch
    ) -> None:
        self.pairs, self.table, self.paths, self.memories = pairs, cues.table, paths, memories
        self.words, self.random = np.arange(len(paths)), np.random.default_rng(0)
        self.symbols = pairs.inputs.astype(np.intp).take(paths.labels)  # (positions,)
        self.cues = cues.longest(paths.with_labels(self.symbols), pairs)  # (positions, chains)
        self.product = LazyProduct.of(list(map(WeightedAcceptor.accepting, memories)))
        self.first_arc = len(cues.traits)
        self.size = self.first_arc + len(self.product.weights)
        self._arc_slopes = np.zeros(len(self.product.weights), np.float32)  # 0 between minibatches

    def gradients(self, weights: Array) -> Iterator[tuple[Array, Array]]:
        """For each minibatch, the slopes of the cues' weights and then those of the memories'."""
        product = replace(self.product, weights=weights[self.first_arc :])
        order = self.random.permutation(self.words)
        positions, cuts = self.paths.positions(order), offsets(self.paths.lengths[order] + 1)
        for places in np.split(positions, cuts[MINIBATCH:-1:MINIBATCH]):
            cues, truth = self.cues.take(places, axis=0), self.paths.labels.take(places)
            salt = int(self.random.integers(1 << 30, 1 << 31)) | 1
            words, choices = weigh_pairs(
                self.symbols.take(places), cues, self.pairs, self.table, weights, salt
            )
            expected, met = np.zeros(len(choices.labels)), [self._observe(truth, product)]
            for part in product.search(words, choices, BEAM):
                met.append(self._expect(part, choices, expected, product))
            slopes = fast(_residuals, len(expected))(truth, *choices[:2], expected)
            yield cue_gradient(cues, self.table, Choices(*slopes), salt)
            arcs = np.concatenate(met)
            yield fast(_collect, len(arcs))(arcs, self._arc_slopes, self.first_arc)

    def memories_with(self, weights: Array) -> list[WeightedAcceptor]:
        """The memories with their part of the weights, in half precision."""
        cuts = offsets(np.array([table.next.size for table in self.memories]))[1:-1]
        parts = np.split(weights[self.first_arc :].astype(np.float16), cuts)
        return [
            WeightedAcceptor(table, part.reshape(table.next.shape))
            for table, part in zip(self.memories, parts, strict=True)
        ]

    def _observe(self, truth: Array, product: LazyProduct) -> Array:
        tables = product.firsts, product.widths, product.next
        return fast(_add_paths, 4 * len(truth))(truth, *tables, self._arc_slopes)

    def _expect(
        self, part: Composition, choices: Choices, expected: Array, product: LazyProduct
    ) -> Array:
        lattice = part.lattice
        _, posteriors = lattice.posteriors(part.weights)
        arrays = lattice.bounds, lattice.labels, posteriors, part.states, choices.labels
        loop = fast(_take_posteriors, 4 * len(posteriors))
        return loop(*arrays, product.firsts, product.widths, expected, self._arc_slopes)


def _add_paths(pairs: Array, firsts: Array, widths: Array, next: Array, slopes: Array) -> Array:
    """Add 1 to the slope of each arc that the true paths take in the memories, and list those."""
    states, arcs = np.zeros(len(widths), np.intp), np.empty((len(pairs), len(widths)), np.intp)
    for position in range(len(pairs)):
        for memory in range(len(widths)):
            arc = firsts[memory, pairs[position]] + states[memory] * widths[memory]
            slopes[arc] += 1
            arcs[position, memory], states[memory] = arc, next[arc]
    return arcs.ravel()


def _take_posteriors(
    bounds: Array,
    choices: Array,
    posteriors: Array,
    states: Array,
    pairs: Array,
    firsts: Array,
    widths: Array,
    expected: Array,
    slopes: Array,
) -> Array:
    """Add each lattice arc's posterior to its choice's, and take it off its memory arcs' slopes."""
    arcs, end = np.empty(len(posteriors) * len(widths), np.intp), 0
    for state in range(len(states)):
        for arc in range(bounds[state], bounds[state + 1]):
            expected[choices[arc]] += posteriors[arc]
            for memory in range(len(widths)):
                own = firsts[memory, pairs[choices[arc]]] + states[state, memory] * widths[memory]
                arcs[end] = own
                end += slopes[own] == 0
                slopes[own] -= posteriors[arc]
    return arcs[:end]


def _collect(arcs: Array, slopes: Array, first: int) -> tuple[Array, Array]:
    """The weights and the slopes of some memory arcs, each once. Their slopes go back to 0."""
    indices, found, end = np.empty(len(arcs), np.uint32), np.empty(len(arcs), np.float32), 0
    for arc in arcs:
        indices[end], found[end] = first + arc, slopes[arc]
        end += slopes[arc] != 0
        slopes[arc] = 0
    return indices[:end], found[:end]


def _residuals(
    truth: Array, code_bounds: Array, pairs: Array, expected: Array
) -> tuple[Array, Array, Array]:
    """For each position, the pairs whose observed and expected counts differ, and by how much.

    Position p has the choices of code p + 1. Its true pair may have been pruned from them.
    """
    bounds, size = np.zeros(len(truth) + 1, np.intp), len(pairs) + len(truth)
    labels, slopes, end = np.empty(size, np.intp), np.empty(size), 0
    for position in range(len(truth)):
        missing = 1.0 if truth[position] else 0.0
        for choice in range(code_bounds[position + 1], code_bounds[position + 2]):
            if pairs[choice] == truth[position]:
                missing -= expected[choice]
            elif expected[choice] > _LEAST_SLOPE:
                labels[end], slopes[end] = pairs[choice], -expected[choice]
                end += 1
        if missing > _LEAST_SLOPE:
            labels[end], slopes[end] = truth[position], missing
            end += 1
        bounds[position + 1] = end
    return bounds, labels[:end], slopes[:end]
