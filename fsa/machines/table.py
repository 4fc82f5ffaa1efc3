"""A deterministic acceptor's topology as a next-state table."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fsa.archive.schema import stored_as
from fsa.arrays import Array, numbered, row_keys
from fsa.words.batch import Batch

BLOCKED = -1


@stored_as("table")
@dataclass(frozen=True, eq=False)
class Table:
    """`next[state, columns[label]]` is the state that a label leads to, or `BLOCKED`.

    State 0 is the start. Labels that the machine does not tell apart share a column. Column 0
    is the word's end and belongs to label 0 alone; it holds 0 for a final state. An arc is
    numbered by its place in `next.ravel()`.

    Attributes:
        columns: The column of each label, of shape (labels,).
        next: The states that arcs lead to, of shape (states, columns).
    """

    columns: Array
    next: Array

    def __post_init__(self) -> None:
        # OpenFst trusts destinations, and a bad one crashes the process.
        states, width = self.next.shape
        if not (
            self.next.dtype.kind == self.columns.dtype.kind == "i"
            and BLOCKED <= self.next.min() <= self.next.max() < states
            and self.columns[0] == 0
            and 0 < self.columns[1:].min() <= self.columns.max() < width
        ):
            raise ValueError("the table points outside itself")

    @classmethod
    def merged(cls, next: Array) -> Table:
        """The table of (states, labels) next states, with one column for labels alike."""
        columns, labels = numbered(row_keys(next[:, 1:].T))
        return cls(
            np.append(0, columns + 1), np.ascontiguousarray(next[:, np.append(0, labels + 1)])
        )

    def __len__(self) -> int:
        return len(self.next)

    @property
    def width(self) -> int:
        """The number of columns."""
        return int(self.next.shape[1])

    @cached_property
    def multiplicities(self) -> Array:
        """How many labels share each column."""
        return np.bincount(self.columns, minlength=self.width)

    @cached_property
    def entered(self) -> Array:
        """How many states each column leads into."""
        reached = np.zeros((len(self) + 1, self.width), bool)
        reached[self.next, np.arange(self.width)] = True
        return reached[:-1].sum(axis=0)

    def walk(self, batch: Batch) -> Iterator[Array]:
        """The arcs that words take at each of `batch.steps`: composition, for many strings.

        What follows a blocked arc in a word is arbitrary.
        """
        targets = self.next.ravel()  # (arcs,)
        firsts = np.zeros(len(batch), np.intp)  # (words still running,): their states' first arcs
        for labels in batch.steps:
            arcs = self.columns.take(labels) + firsts[: len(labels)]
            yield arcs
            firsts = np.multiply(targets.take(arcs), self.width, dtype=np.intp)

    def paths(self, batch: Batch) -> Array:
        """The arc taken at each position of the batch."""
        arcs = np.empty(len(batch.labels), np.intp)
        for places, taken in zip(batch.places, self.walk(batch), strict=True):
            arcs[places] = taken
        return arcs % self.next.size

    def arcs_of(self, factor: Table) -> Array:
        """(states, columns) For each arc of this product, the arc of one of its factors."""
        columns = np.zeros(self.width, np.intp)
        columns[self.columns] = factor.columns
        states, newest = np.full(len(self), BLOCKED), np.zeros(1, np.intp)
        states[0] = 0
        while len(newest):  # breadth first
            targets = self.next[newest]
            is_new = (targets != BLOCKED) & (states[targets] == BLOCKED)
            states[targets[is_new]] = factor.next[states[newest]][:, columns][is_new]
            newest = np.unique(targets[is_new])
        return states[:, None] * factor.width + columns

    def rejects(self, batch: Batch) -> Array:
        """Whether each word meets a blocked arc."""
        return batch.count(self.next.ravel()[self.paths(batch)] == BLOCKED) > 0
