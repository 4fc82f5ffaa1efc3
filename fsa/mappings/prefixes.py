"""Forward masses of the beginnings of outputs, for the search that grows them symbol by symbol.

A beginning has one row of the table of edit distance, of shape (input positions, kind states,
beginnings): the mass of having written it and read so much of the input. This is the prefix search
of Graves et al. (2006). The outputs are not known beforehand, so no lattice can be built.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fsa.arrays import Array
from fsa.machines.table import BLOCKED
from fsa.mappings.machine import Machine, Sites
from fsa.mappings.moves import DELETE, END, INSERT
from fsa.words.batch import Batch


@dataclass(frozen=True, eq=False)
class EditTable:
    """Fills the rows for some inputs.

    Attributes:
        machine: The constraints.
        at_site: (sites + 1, moves) The masses of moves. The last site, past a word's end, has none.
        by_kind: (kinds, kind states, kind states) The masses of the acceptor that watches kinds.
        kinds: (input positions, pairs) The sites.
    """

    machine: Machine
    at_site: Array
    by_kind: Array
    kinds: Array

    @classmethod
    def of(cls, machine: Machine, sites: Sites, weights: Array, words: Array) -> EditTable:
        """The rows of the chosen inputs."""
        at_site = np.pad(sites.masses(weights), ((0, 1), (0, 0)))
        states, kinds = np.nonzero(machine.kind_next != BLOCKED)
        by_kind = np.zeros((machine.kind_next.shape[1], *(len(machine.kind_next),) * 2))
        masses = np.exp(-(machine.kind_counts[states, kinds] @ weights))
        by_kind[kinds, states, machine.kind_next[states, kinds]] = masses
        places, inside = grid(sites.inputs, words)
        return cls(
            machine, at_site, by_kind, np.where(inside, sites.kinds[places], len(at_site) - 1)
        )

    def masses(self, moves: Array | int) -> Array:
        """(input positions, 1, pairs) The mass of each pair's move at each of its sites."""
        return self.at_site.ravel().take(self.kinds * self.at_site.shape[1] + moves)[:, None]

    @cached_property
    def deletions(self) -> Array:
        """(input positions, 1, pairs) The masses of deleting."""
        return self.masses(DELETE)

    @cached_property
    def ends(self) -> Array:
        """A row of the masses of ending the word."""
        return self.masses(END) * self.by_kind[END, :, :1]

    def first(self) -> Array:
        """The row in which nothing is written yet."""
        row = np.zeros(self.ends.shape)
        row[0, 0] = 1
        return self._deleting(row)

    def write(self, row: Array, labels: Array) -> Array:
        """The next row, after each pair's output has one more label."""
        keeping, inserting = (
            self.machine.moves.keeping(labels),
            self.machine.moves.inserting(labels),
        )
        following = self.by_kind[INSERT].T @ row
        following *= self.masses(inserting)
        following[1:] += (self.through(row, keeping) * self.masses(keeping))[:-1]
        return self._deleting(following)

    def through(self, row: Array, moves: Array) -> Array:
        """A row after the acceptor of kinds has read a move for each pair."""
        kinds, matrices = self.machine.moves.kinds[moves], self.by_kind.transpose(0, 2, 1)
        usual, other = matrices[kinds.min()], matrices[kinds.max()]  # KEEP and COPY
        if np.array_equal(usual, other):
            return usual @ row
        return np.where(kinds == kinds.min(), usual @ row, other @ row)

    def _deleting(self, row: Array) -> Array:
        step = self.by_kind[DELETE].T
        for place in range(len(row) - 1):
            row[place + 1] += step @ row[place] * self.deletions[place]
        return row


def grid(inputs: Batch, words: Array) -> tuple[Array, Array]:
    """(longest + 1, words) The positions of the words' symbols and ends, and which are real."""
    lengths = inputs.lengths[words]
    depths = np.arange(lengths.max() + 1)[:, None]
    return inputs.starts[words] + np.minimum(depths, lengths), depths <= lengths


def rescale(row: Array) -> Array:
    """Make each pair's masses sum to 1, unless they are all 0, and give the (pairs,) divisors."""
    totals = row.sum(axis=(0, 1))
    totals[totals == 0] = 1
    row /= totals
    return totals
