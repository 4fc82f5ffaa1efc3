"""The correspondences between an input and one output, as the lattice of edit distance.

Summing over it is stochastic edit distance (Ristad and Yianilos 1998). Markedness is the same for
every correspondence, and is added apart.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from fsa.arrays import Array
from fsa.loops import fast
from fsa.machines.lattice import FINAL, Lattice
from fsa.machines.table import BLOCKED
from fsa.mappings.edits import END, INSERT
from fsa.mappings.machine import EditMachine, InputContexts
from fsa.words.batch import Batch, parts

_STATES_AT_ONCE = 20_000  # so that the lattices stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Alignments:
    """Pairs of input and output. `contexts` holds the input of each of the `outputs`."""

    machine: EditMachine
    contexts: InputContexts
    outputs: Batch

    def take(self, pairs: Array) -> Alignments:
        """The chosen pairs."""
        return Alignments(self.machine, self.contexts.take(pairs), self.outputs.take(pairs))

    def log_masses(self, weights: Array) -> Array:
        """(pairs,) The log of the total mass of each pair's correspondences, or -inf."""
        logs = -self.machine.markedness.weighted(weights).score(self.outputs)
        for pairs, lattice, costs in self._lattices(weights, self.contexts.numbers):
            logs[pairs] -= lattice.total(costs)
        return logs

    def expected(
        self, weights: Array, frequencies: Array, groups: Array
    ) -> tuple[Array, Array, Array]:
        """The `log_masses`, and how often the pairs are expected to make each edit.

        Args:
            weights: The constraints' weights.
            frequencies: (pairs,) How much each pair counts.
            groups: (positions,) Under what number each input position's edits are tallied.

        Returns:
            The log masses; the tally, (groups, edits); and (constraints,) the expected violations
            of the constraints that count by kinds of edit.
        """
        machine, width = self.machine, len(self.machine.edits)
        logs = -machine.markedness.weighted(weights).score(self.outputs)
        tally, by_kind = np.zeros((groups.max() + 1) * width), np.zeros(machine.kind_next.shape)
        for pairs, lattice, costs in self._lattices(weights, groups):
            totals, posteriors = lattice.posteriors(costs)
            logs[pairs] -= totals
            posteriors *= np.repeat(frequencies[pairs], lattice.sizes)  # (arcs,)
            np.add.at(tally, lattice.labels, posteriors)
            if machine.kind_counts.any():
                kinds = machine.edits.roles[lattice.labels % width]
                states = lattice.sources % len(by_kind)  # as `_edit_lattices` numbers them
                np.add.at(by_kind, (states, kinds), posteriors)
        return logs, tally.reshape(-1, width), np.tensordot(by_kind, machine.kind_counts)

    def _lattices(self, weights: Array, groups: Array) -> Iterator[tuple[slice, Lattice, Array]]:
        """Some pairs at a time, with their lattices and the arcs' weights."""
        machine, contexts, outputs = self.machine, self.contexts, self.outputs
        edits = machine.edits
        inputs, next = contexts.inputs, machine.kind_next[:, edits.roles].astype(np.intp)
        in_context = np.where(contexts.allowed, contexts.counts @ weights, np.inf)
        in_state = np.where(
            next == BLOCKED, np.inf, (machine.kind_counts @ weights)[:, edits.roles]
        )
        sizes = (inputs.lengths + 1) * (outputs.lengths + 1) * len(next)  # (pairs,) of states
        # Each way on from a state: its edit, and whether it reads and whether it writes.
        moves = np.array(
            [
                *((edit, 1, 0) for edit in edits.unwritten),
                *((edits.making(kind, np.array(0)), kind != INSERT, 1) for kind in edits.writers),
                (END, 0, 0),
            ],
            np.intp,
        )
        spans = np.column_stack([inputs.starts, inputs.ends, outputs.starts, outputs.ends])
        loop = fast(_edit_lattices, len(moves) * int(sizes.sum()))
        for pairs in parts(sizes, _STATES_AT_ONCE):
            texts = spans[pairs], contexts.numbers, groups, outputs.labels, moves
            *fields, costs = loop(*texts, in_context, in_state, next, sizes[pairs].sum())
            yield pairs, Lattice(*fields), costs


def _edit_lattices(
    spans: Array,
    contexts: Array,
    groups: Array,
    outputs: Array,
    moves: Array,
    in_context: Array,
    in_state: Array,
    next: Array,
    states: int,
) -> tuple[Array, Array, Array, Array, Array]:
    """A lattice and its weights. An arc's label is its position's group × edits + its edit.

    A state is how much of the output is written, how much of the input is read, and a kind state of
    the `EditMachine`, which counts fastest.

    Args:
        spans: (pairs, 4) Where each input starts and ends among the positions, and each output.
        contexts: (input positions,) The input context at each, and in `groups` its group.
        outputs: (output positions,) The label at each.
        moves: (moves, 3) An edit, to which the label that it writes is added; whether it reads;
            and whether it writes.
        in_context: (contexts, edits) The penalty of each edit there.
        in_state: (kind states, edits) Its penalty there, and in `next` the state that it leads to.
        states: How many the lattice has.
    """
    kind_states, width = next.shape
    starts, bounds = np.empty(len(spans), np.intp), np.empty(states + 1, np.intp)
    most = (len(moves) - 1) * states + 1
    targets, labels = np.empty(most, np.intp), np.empty(most, np.intp)
    weights, reached = np.empty(most), np.zeros(states + 1, np.bool_)
    state = arcs = 0
    for pair, (first_in, end_in, first_out, end_out) in enumerate(spans):
        starts[pair], reached[state] = state, True
        row = (end_in - first_in + 1) * kind_states
        for written in range(first_out, end_out + 1):
            for read in range(first_in, end_in + 1):
                can_read, can_write, cell = read < end_in, written < end_out, state
                for kind in range(kind_states):
                    bounds[state] = arcs
                    for move in range(len(moves) if reached[state] else 0):
                        reads, writes = moves[move, 1], moves[move, 2]
                        edit = moves[move, 0] + writes * outputs[written]
                        goal = cell + reads * kind_states + writes * row
                        fits = (can_read or not reads) and (can_write or not writes)
                        if fits and (edit != END or not (can_read or can_write)):
                            weights[arcs] = in_context[contexts[read], edit] + in_state[kind, edit]
                            if weights[arcs] < np.inf:
                                targets[arcs] = FINAL if edit == END else goal + next[kind, edit]
                                labels[arcs] = groups[read] * width + edit
                                reached[targets[arcs]] = True
                                arcs += 1
                    state += 1
    bounds[states] = arcs
    return starts, bounds, targets[:arcs], labels[:arcs], weights[:arcs]
