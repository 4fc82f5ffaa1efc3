"""Weighted machines, and scoring batches of words by walking their tables."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from fsa.archive.schema import stored_as
from fsa.arrays import Array, unsorted
from fsa.machines import openfst
from fsa.machines.table import BLOCKED, Table
from fsa.words.batch import Batch


@stored_as("weighted acceptor")
@dataclass(frozen=True, eq=False)
class WeightedAcceptor:
    """A table whose arcs weigh a penalty or a -log probability, or inf if they are blocked.

    `weights` has the shape of `table.next`: (states, columns).
    """

    table: Table
    weights: Array

    def __post_init__(self) -> None:
        if self.weights.shape != self.table.next.shape or not self.weights.min() > -np.inf:
            raise ValueError("the weights do not fit the table")

    @classmethod
    def accepting(cls, table: Table) -> WeightedAcceptor:
        """The machine that gives weight 0 to whatever the table accepts."""
        return cls(table, np.where(table.next == BLOCKED, np.inf, 0.0))

    @classmethod
    def normalized(cls, table: Table, scores: Array) -> WeightedAcceptor:
        """The PDFA whose probabilities are proportional to `scores`, which it overwrites."""
        scores[table.next == BLOCKED] = 0
        totals = scores @ table.multiplicities
        scores /= np.where(totals > 0, totals, 1)[:, None]
        with np.errstate(divide="ignore"):
            np.log(scores, out=scores)
        return cls(table, np.subtract(0.0, scores, out=scores))

    def score(self, batch: Batch) -> Array:
        """The weight of each word's path."""
        weights = self.weights.ravel()  # (arcs,)
        totals = np.zeros(len(batch))  # (words,), longest first, so those still running lead
        for arcs in self.table.walk(batch):
            totals[: len(arcs)] += weights.take(arcs)
        return unsorted(totals, batch.order)

    def best_beginnings(self, most: int) -> Array:
        """(states,) The least weight of a path of up to `most` symbols from the start to each.

        It is Bellman and Ford's algorithm, with a bound because a cycle may weigh less than 0.
        """
        best, changed = np.full(len(self.table), np.inf), np.zeros(1, np.intp)
        best[0] = 0
        for _ in range(most):
            earlier = best.copy()
            reached = best[changed, None] + self.weights[changed, 1:]
            np.minimum.at(best, self.table.next[changed, 1:].ravel(), reached.ravel())
            changed = np.flatnonzero(best < earlier)
        return best

    def best_endings(self, most: int) -> Array:
        """(states,) The least weight of a path of up to `most` symbols from each to the end."""
        targets, weights, best = self.table.next[:, 1:], self.weights[:, 1:], self.weights[:, 0]
        for _ in range(most):
            best = np.minimum(best, (weights + best[targets]).min(axis=1))
        return best

    def intersect(self, other: WeightedAcceptor) -> WeightedAcceptor:
        """The product, in which weights add."""
        table, mine, theirs = openfst.intersect(self.table, other.table)
        weights = self.weights.ravel()[mine] + other.weights.ravel()[theirs]
        shaped = weights.reshape(table.next.shape)
        return WeightedAcceptor(table, np.where(table.next == BLOCKED, np.inf, shaped))

    def to_fst(self) -> openfst.Fst:
        """The machine as a `log64` pynini acceptor over labels."""
        next, weights, columns = self.table.next, self.weights, self.table.columns
        if not np.array_equal(columns, np.arange(self.table.width)):
            next, weights = next[:, columns], weights[:, columns]
        return openfst.from_table(np.where(np.isinf(weights), BLOCKED, next), weights)
