"""Forward masses of the prefixes of outputs, for the search that grows them symbol by symbol.

A prefix has one row of the table of edit distance, of shape (input positions, kind states,
prefixes): the mass of having written it and read so much of the input. This is the prefix search
of Graves et al. (2006). The outputs are not known beforehand, so no lattice can be built.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fsa.arrays import Array
from fsa.machines.table import BLOCKED
from fsa.mappings.edits import END, INSERT
from fsa.mappings.machine import EditMachine, InputContexts
from fsa.words.batch import Batch


@dataclass(frozen=True, eq=False)
class EditTable:
    """Fills the rows for some inputs.

    Attributes:
        machine: The constraints.
        in_context: (contexts + 1, edits) The masses of edits, with none past a word's end.
        by_kind: (roles, kind states, kind states) The masses of the acceptor that reads kinds.
        numbers: (input positions, prefixes) The input context at each position.
    """

    machine: EditMachine
    in_context: Array
    by_kind: Array
    numbers: Array

    @classmethod
    def of(
        cls, machine: EditMachine, contexts: InputContexts, weights: Array, words: Array
    ) -> EditTable:
        """The rows of the chosen inputs."""
        in_context = np.pad(contexts.masses(weights), ((0, 1), (0, 0)))
        states, kinds = np.nonzero(machine.kind_next != BLOCKED)
        by_kind = np.zeros((machine.kind_next.shape[1], *(len(machine.kind_next),) * 2))
        masses = np.exp(-(machine.kind_counts[states, kinds] @ weights))
        by_kind[kinds, states, machine.kind_next[states, kinds]] = masses
        places, inside = grid(contexts.inputs, words)
        return cls(
            machine,
            in_context,
            by_kind,
            np.where(inside, contexts.numbers[places], len(in_context) - 1),
        )

    def masses(self, edits: Array | int) -> Array:
        """(input positions, 1, prefixes) The mass of each prefix's edit at each of its contexts."""
        cells = self.numbers * self.in_context.shape[1] + edits
        return self.in_context.ravel().take(cells)[:, None]

    @cached_property
    def deletions(self) -> list[tuple[Array, Array]]:
        """For each edit that writes nothing, its matrix of kind states and its `masses`."""
        edits = self.machine.edits
        return [(self.by_kind[edits.kinds[e]].T, self.masses(e)) for e in edits.unwritten]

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
        """The next row, after each prefix has one more label."""
        edits = self.machine.edits
        inserting = edits.inserting(labels)
        following = self.through(row, inserting) * self.masses(inserting)
        for kind in edits.writers:
            if kind != INSERT:
                reading = edits.making(kind, labels)
                following[1:] += (self.through(row, reading) * self.masses(reading))[:-1]
        return self._deleting(following)

    def through(self, row: Array, edits: Array) -> Array:
        """A row after the acceptor of kinds has read an edit for each prefix."""
        roles, matrices = self.machine.edits.roles[edits], self.by_kind.transpose(0, 2, 1)
        usual, *others = np.flatnonzero(np.bincount(roles)).tolist()
        following = matrices[usual] @ row
        for role in others:
            if not np.array_equal(matrices[role], matrices[usual]):
                following = np.where(roles == role, matrices[role] @ row, following)
        return following

    def _deleting(self, row: Array) -> Array:
        for place in range(len(row) - 1):
            for step, masses in self.deletions:
                row[place + 1] += step @ row[place] * masses[place]
        return row


def grid(inputs: Batch, words: Array) -> tuple[Array, Array]:
    """(longest + 1, words) The positions of the words' symbols and ends, and which are real."""
    lengths = inputs.lengths[words]
    depths = np.arange(lengths.max() + 1)[:, None]
    return inputs.starts[words] + np.minimum(depths, lengths), depths <= lengths


def rescale(row: Array) -> Array:
    """Make each prefix's masses sum to 1, unless all are 0, and give the (prefixes,) divisors."""
    totals = row.sum(axis=(0, 1))
    totals[totals == 0] = 1
    row /= totals
    return totals
