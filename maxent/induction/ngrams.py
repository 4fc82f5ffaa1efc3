"""Observed and expected counts of the strings of up to four symbols on a tier.

The counts of length n are an array with n axes, one for each place in the n-gram. An axis runs
over groups of symbols: `groups[label]` is a label's group, or `OFF_TIER`. Group 0 is the word
boundary alone. Often each symbol is a group by itself; see `each_alone`.
"""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np

from fsa.arrays import Array
from fsa.machines.sums import path_sums, transitions
from fsa.machines.table import Table
from fsa.words.batch import Batch
from maxent.phonotactics.counts import padded_ngrams, projected


def observed_ngrams(batch: Batch, weights: Array, groups: Array, length: int) -> Array:
    """The count of each n-gram of a length in the words, which have `weights`."""
    (owners, cells), size = ngram_cells(batch, groups, length), int(groups.max()) + 1
    counts = np.bincount(cells, weights[owners], size**length)
    if length == 1:
        counts[0] *= 2  # a word has two boundaries
    return counts.reshape((size,) * length).astype(np.float32)


def ngram_cells(batch: Batch, groups: Array, length: int) -> tuple[Array, Array]:
    """Each n-gram in the words: its word, and its place in the flattened array of counts.

    A constraint sees one boundary at each end of a word, so n-grams that begin with two are none.
    """
    words = projected(batch, groups)
    fits = words.depths + 2 >= length
    return words.owners[fits], padded_ngrams(words, length, int(groups.max()) + 1)[fits]


class ExpectedNgrams:
    """The n-gram counts that a grammar expects on one tier.

    They are those of the Markov chain that takes each arc as often as the grammar does. That
    chain is the grammar itself unless the length of words is bounded.

    Args:
        table: The grammar's product machine.
        arc_counts: (states, columns) How often the grammar expects the lexicon to take each arc.
        on_tier: The tier, as a mask over labels.
    """

    def __init__(self, table: Table, arc_counts: Array, on_tier: Array) -> None:
        self._table, self._arc_counts, self._on_tier = table, arc_counts, on_tier
        # (states, columns) The probability of each arc, once the chain is in its state.
        self._probabilities = arc_counts / np.maximum(arc_counts.sum(axis=1, keepdims=True), 1e-200)
        self._targets = np.maximum(table.next, 0)  # a word's end leads to the next one's start

    def counts(self, groups: Array, length: int) -> Array:
        """The expected count of each n-gram of a length."""
        shares = self._shares(groups)  # (columns, groups)
        if length == 1:
            counts = self._arc_counts.sum(axis=0) @ shares
            counts[0] *= 2  # a word has two boundaries
        elif length == 2:
            counts = shares.T @ (_float32(self._forward).T @ _float32(self._probabilities)) @ shares
        else:
            counts = self._long_counts(shares, length)
        return _float32(counts)

    def _shares(self, groups: Array) -> Any:
        """The sparse (columns, groups) matrix of the share of a column's labels in each group."""
        from scipy.sparse import csr_array

        columns = self._table.columns[self._on_tier]
        shares = 1 / self._table.multiplicities[columns]
        shape = self._table.width, int(groups.max()) + 1
        return csr_array((shares, (columns, groups[self._on_tier])), shape=shape)

    @cached_property
    def _forward(self) -> Array:
        """(states, columns) How often the chain is in a state with that as its last tier symbol."""
        states, width = self._arc_counts.shape
        cells = self._targets.astype(np.intp) * width + np.arange(width)
        arrived = np.bincount(cells.ravel(), self._arc_counts.ravel(), states * width)
        forward = arrived.reshape(states, width)
        visible = np.unique(self._table.columns[self._on_tier])
        forward[:, visible] = self._closure(forward[:, visible], forward=True)
        return forward

    def _long_counts(self, shares: Any, length: int) -> Array:
        """Trigrams or 4-grams. The matrices are sparse, as few strings lead to any one state."""
        from scipy.sparse import csr_array

        states, size = len(self._table), shares.shape[1]
        # (states, groups) The chance that the next symbol on the tier is in each group.
        backward = _float32(self._closure(self._probabilities @ shares, forward=False))
        # (states, groups × states) The chance of reading a group's segment and reaching a state.
        parts = shares[1:].tocoo()
        columns = parts.row + 1
        step = csr_array(
            (
                _float32(self._probabilities[:, columns] * parts.data).ravel(),
                (parts.col * states + self._targets[:, columns]).ravel(),
                np.arange(states + 1) * len(columns),
            ),
            shape=(states, size * states),
        )

        def extended(reached: Array) -> Any:
            """From how often some strings end in each state, the same for one segment more."""
            return (csr_array(_float32(reached).T) @ step).reshape(-1, states)

        pairs = extended(self._forward @ shares)  # (groups × groups, states)
        if length == 3:
            return (pairs @ backward).reshape((size,) * 3)
        pairs = pairs.tocsr()
        by_first = (pairs[first * size : (first + 1) * size].toarray().T for first in range(size))
        blocks = [extended(self._closure(block, forward=True)) @ backward for block in by_first]
        return np.reshape(blocks, (size,) * 4)

    def _closure(self, values: Array, forward: bool) -> Array:
        """The ε-closure: carry (states, any) values across any run of segments off the tier."""
        if self._on_tier.all():
            return values
        skipping = self._skipping.T if forward else self._skipping
        return path_sums(skipping, values, check=False, patient=True, tolerance=1e-4)

    @cached_property
    def _skipping(self) -> Any:
        """The sparse (states, states) chances of moving by one segment that is not on the tier."""
        table = self._table
        off_tier = np.bincount(table.columns[~self._on_tier], minlength=table.width)
        matrix = transitions(
            table, self._probabilities * off_tier / np.maximum(table.multiplicities, 1)
        )
        matrix.eliminate_zeros()
        return matrix


def _float32(values: Array) -> Array:
    """Single precision, which is enough for ranking, without the denormals that slow it."""
    return np.where(values > 1e-12, values, 0).astype(np.float32, copy=False)
