"""Acceptors whose arcs carry counts, and their products."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from fsa import limits
from fsa.archive.schema import stored_as
from fsa.arrays import Array, offsets, owners_of, spans
from fsa.errors import InputError
from fsa.machines import openfst
from fsa.machines.table import BLOCKED, Table
from fsa.machines.weighted import WeightedAcceptor
from fsa.words.batch import Batch


@stored_as("counted acceptor")
@dataclass(frozen=True, eq=False)
class CountedAcceptor:
    """A table with a sparse (arc × parameter) matrix of counts, in compressed rows.

    A parameter is a constraint of a grammar or a cell of a PDFA's factor. Arc `a` counts
    `counts[i]` towards `parameters[i]` for each entry `i` in `bounds[a] : bounds[a + 1]`.

    Attributes:
        table: The states and arcs.
        bounds: (arcs + 1,) Where each arc's entries start, followed by their number.
        parameters: (entries,) What each entry counts towards.
        counts: (entries,) How much it counts.
    """

    table: Table
    bounds: Array
    parameters: Array
    counts: Array

    def __post_init__(self) -> None:
        sizes = self.bounds[-1], len(self.parameters), len(self.counts)
        if len(self.bounds) != self.table.next.size + 1 or len(set(sizes)) > 1:
            raise ValueError("the counts do not fit the table")

    @classmethod
    def of(
        cls, table: Table, counts: Array | float = 0.0, parameters: Array | int = 0
    ) -> CountedAcceptor:
        """An acceptor with at most one count on each arc. With none, it only accepts or rejects.

        Args:
            table: The states and arcs.
            counts: (states, columns) Each arc's count, or anything that broadcasts to that.
            parameters: What each arc counts towards, likewise.
        """
        counts, parameters = (np.broadcast_to(x, table.next.shape) for x in (counts, parameters))
        held = (counts != 0) & (table.next != BLOCKED)
        return cls(
            table,
            offsets(held.ravel()).astype(np.int32),
            parameters[held].astype(np.int32),
            counts[held].astype(float),
        )

    @classmethod
    def from_fst(cls, fst: openfst.Fst, segments: Sequence[str]) -> CountedAcceptor:
        """A deterministic pynini acceptor, whose weights become the counts of parameter 0."""
        graph = openfst.import_acceptor(fst, segments)
        limits.check(len(graph.finals), limits.STATES, "states in the acceptor", "minimise it")
        cells = graph.sources * (len(segments) + 1) + graph.inputs
        if (graph.inputs == 0).any() or len(np.unique(cells)) < len(cells):
            raise InputError(
                "the acceptor is not deterministic; pass it through pynini.rmepsilon "
                "and pynini.determinize"
            )
        next, weights = openfst.to_table(graph, len(segments) + 1)
        return cls.of(Table(np.arange(len(segments) + 1), next), weights)

    def shifted(self, first: int) -> CountedAcceptor:
        """The same acceptor with its parameters numbered from `first`."""
        return replace(self, parameters=self.parameters + first)

    def intersect(self, other: CountedAcceptor) -> CountedAcceptor:
        """The product, each of whose arcs carries the counts of the two arcs that it joins."""
        table, mine, theirs = openfst.intersect(self.table, other.table)
        # Number the other's arcs and entries after this one's, and copy two runs for each new arc.
        starts = np.concatenate([self.bounds[:-1], other.bounds[:-1] + self.bounds[-1]])
        arcs = np.column_stack([mine, theirs + self.table.next.size])  # (new arcs, 2)
        lengths = np.concatenate([np.diff(self.bounds), np.diff(other.bounds)])[arcs]
        lengths[table.next.ravel() == BLOCKED] = 0
        limits.check(
            lengths.sum(), 5 * limits.ARCS, "counts in the product machine", "use a smaller model"
        )
        taken = spans(starts[arcs.ravel()], lengths.ravel())
        return CountedAcceptor(
            table,
            offsets(lengths[:, 0] + lengths[:, 1]).astype(np.int32),
            np.concatenate([self.parameters, other.parameters])[taken],
            np.concatenate([self.counts, other.counts])[taken],
        )

    def matrix(self, size: int) -> Any:
        """The counts as a scipy (arc × `size`) matrix."""
        from scipy.sparse import csr_array

        shape = len(self.bounds) - 1, size
        return csr_array((self.counts, self.parameters, self.bounds), shape=shape)

    def dense(self, size: int) -> tuple[Array, Array]:
        """The next states, (states, labels), and counts, (states, labels, `size`)."""
        counts, table = np.zeros((self.table.next.size, size)), self.table
        arcs = owners_of(np.diff(self.bounds))
        np.add.at(counts, (arcs, self.parameters), self.counts)
        shaped = counts.reshape(*table.next.shape, size)
        return table.next[:, table.columns], shaped[:, table.columns]

    def weighted(self, weights: Array) -> WeightedAcceptor:
        """The machine whose arcs weigh Σ weight × count."""
        arcs = owners_of(np.diff(self.bounds))
        totals = np.bincount(arcs, self.counts * weights[self.parameters], self.table.next.size)
        shaped = totals.reshape(self.table.next.shape)
        return WeightedAcceptor(self.table, np.where(self.table.next == BLOCKED, np.inf, shaped))

    def entries(self, batch: Batch) -> tuple[Array, Array, Array]:
        """Every count that the words meet: its word, its parameter and its amount."""
        arcs = self.table.paths(batch)  # (positions,)
        starts = self.bounds[arcs]
        lengths = self.bounds[arcs + 1] - starts
        taken = spans(starts, lengths)  # (entries,), as are the results
        return np.repeat(batch.owners, lengths), self.parameters[taken], self.counts[taken]

    def total(self, batch: Batch, weights: Array, size: int) -> Array:
        """The weighted words' total count of each of `size` parameters."""
        observed = np.repeat(arc_counts(self.table, batch, weights), np.diff(self.bounds))
        return np.bincount(self.parameters, self.counts * observed, size).astype(float)


def arc_counts(table: Table, batch: Batch, weights: Array) -> Array:
    """How often the words take each arc, as a (states, columns) matrix. Words have `weights`."""
    totals = np.bincount(table.paths(batch), weights[batch.owners], table.next.size)
    return totals.reshape(table.next.shape)


def product(acceptors: Sequence[CountedAcceptor]) -> CountedAcceptor:
    """The intersection of all the acceptors, with reachable states only."""
    if len(acceptors) == 1:
        return acceptors[0]
    half = len(acceptors) // 2
    return product(acceptors[:half]).intersect(product(acceptors[half:]))


def small_products(
    acceptors: Sequence[CountedAcceptor], arcs: int = 400_000
) -> list[CountedAcceptor]:
    """A few products whose counts add up to those of the full product, which may be too large.

    Neighbours in the list are joined for as long as their product surely has at most `arcs` arcs.
    """
    if len(acceptors) <= 1:
        return list(acceptors)
    half = len(acceptors) // 2
    left, right = small_products(acceptors[:half], arcs), small_products(acceptors[half:], arcs)
    if openfst.product_bound(left[-1].table, right[0].table) > arcs:
        return left + right
    return [*left[:-1], left[-1].intersect(right[0]), *right[1:]]
