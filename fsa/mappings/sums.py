"""Exact sums over all the outputs of each input, of every length, by forward-backward.

A step reads one input symbol: any number of insertions, and then a change or a deletion. So its
transfer matrix is (I − Insert)⁻¹ (Change + Delete), where the inverse is the ε-closure of Mohri
(2002), and an input's total is a product of such matrices. A mass is exp(-penalty).
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from fsa.arrays import Array, numbered, offsets, row_keys
from fsa.errors import listing
from fsa.machines.sums import DivergenceError, path_sums
from fsa.machines.table import BLOCKED
from fsa.mappings.edits import INSERT
from fsa.mappings.machine import EditMachine, InputContexts

TINY = 1e-250  # a mass this small may have lost its digits
_FEW_STATES = 6  # up to here, a matrix for each item is quicker than grouping items by context
_CELLS_AT_ONCE = 8_000_000


def out_of_range() -> DivergenceError:
    """The error for sums that floating point cannot hold."""
    return DivergenceError(
        "some input has no output with a penalty under about 500; use smaller weights, or ranks"
    )


@dataclass(frozen=True, eq=False)
class Steps:
    """The transfer matrix of each input context, under some weights.

    Attributes:
        machine: The constraints.
        in_context: (contexts, edits) The part of an edit's mass that the input context decides.
        in_state: (states, edits) The part that depends on the state.
        slots: (states, edits) The next state, plus `machine.noninserting` if the edit is an
            insertion. So it is a column of `backward` and `to_come` side by side.
        gaps: (contexts,) Those with the same number here have the same insertions.
        closures: (gaps, states, states) The ε-closure: the mass of all the runs of insertions.
        onward: (contexts, states, noninserting) The mass of a whole step.
    """

    machine: EditMachine
    in_context: Array
    in_state: Array
    slots: Array
    gaps: Array
    closures: Array
    onward: Array

    @classmethod
    def of(
        cls, machine: EditMachine, contexts: InputContexts, weights: Array, bound: bool = False
    ) -> Steps:
        """The steps. With `bound`, what they add up to is no less than any one output's mass.

        That is so because an output has just one symbol in each place. Of the edits that write
        something between two states, only the heaviest is then kept.
        """
        states, noninserting = len(machine.next), machine.noninserting
        inserts, unwritten = machine.edits.inserts, machine.edits.unwritten
        with np.errstate(over="ignore", invalid="ignore"):
            in_context = contexts.masses(weights)
            in_state = np.where(machine.next == BLOCKED, 0, np.exp(-(machine.counts @ weights)))
            masses = in_context[:, None, :] * in_state  # (contexts, states, edits)
        if not np.isfinite(masses).all():
            raise out_of_range()
        slots = np.maximum(machine.next, 0) + noninserting * inserts
        arcs = np.zeros((len(in_context), states, noninserting + states))
        rows = np.arange(len(in_context) * states).reshape(-1, states, 1)
        deleting, masses[:, :, unwritten] = masses[:, :, unwritten], 0
        cells = rows * arcs.shape[2] + slots
        (np.maximum if bound else np.add).at(arcs.ravel(), cells.ravel(), masses.ravel())
        for place, edit in enumerate(unwritten):
            arcs[:, np.arange(states), slots[:, edit]] += deleting[:, :, place]

        gaps, examples = numbered(row_keys(in_context[:, inserts]))
        try:
            # (I − Insert)⁻¹
            closures = np.array(
                [path_sums(arcs[c, :, noninserting:], np.eye(states)) for c in examples]
            )
        except DivergenceError:
            raise _too_cheap(machine, contexts) from None
        onward = np.empty((len(in_context), states, noninserting))
        for gap, runs in enumerate(closures):
            onward[gaps == gap] = runs @ arcs[gaps == gap, :, :noninserting]
        return cls(machine, in_context, in_state, slots, gaps, closures, onward)

    @cached_property
    def transfer(self) -> Array:
        """(contexts, noninserting, noninserting) The steps from one input symbol to the next."""
        return np.ascontiguousarray(self.onward[:, : self.machine.noninserting])


def _too_cheap(machine: EditMachine, contexts: InputContexts) -> DivergenceError:
    """The error for insertions whose sum is infinite."""
    edits, cause = machine.edits, "ever longer outputs have an infinite total"
    free = (contexts.allowed & ~contexts.counts.any(axis=2)).any(axis=0) & (edits.kinds == INSERT)
    if names := dict.fromkeys(edits.symbols.written[label - 1] for label in edits.outputs[free]):
        return DivergenceError(
            f"in some places no Dep counts the insertion of {listing(names)}, so {cause}; add "
            "one for those with no context, or forbid it with `never`"
        )
    return DivergenceError(
        f"insertion is so cheap that {cause}; give each Dep more weight (above the log of the "
        "number of segments is always enough)"
    )


def by_context(numbers: Array) -> Iterator[tuple[int, Array]]:
    """Each context that occurs in `numbers`, with the places where it does."""
    order = np.argsort(
        numbers.astype(np.int16 if numbers.max() < 1 << 15 else np.intp), kind="stable"
    )
    for context, (first, last) in enumerate(pairwise(offsets(np.bincount(numbers)).tolist())):
        if first < last:
            yield context, order[first:last]


def times(vectors: Array, matrices: Array, numbers: Array) -> Array:
    """Each of (items, ..., n) vectors times the matrix of its context, in (contexts, n, m)."""
    if matrices.shape[1] <= _FEW_STATES and vectors.ndim == 2:
        return np.einsum("in,inm->im", vectors, matrices.take(numbers, axis=0))
    result = np.empty((*vectors.shape[:-1], matrices.shape[2]))
    for context, places in by_context(numbers):
        chosen = vectors[places]
        flat = chosen.reshape(-1, chosen.shape[-1]) @ matrices[context]
        result[places] = flat.reshape(*chosen.shape[:-1], -1)
    return result


def input_parts(contexts: InputContexts, cells: int) -> list[Array]:
    """The inputs in runs that are small enough to keep so many cells for each position."""
    runs = contexts.inputs.starts // max(_CELLS_AT_ONCE // cells, 2_000)
    return np.split(np.arange(len(contexts)), np.flatnonzero(np.diff(runs)) + 1)


@dataclass(frozen=True, eq=False)
class OutputSums:
    """Forward and backward masses of some inputs.

    They are scaled so that `forward[p] @ transfer @ backward[p]` is 1 at each position p.

    Attributes:
        steps: The matrices.
        contexts: The inputs.
        forward: (positions, noninserting) The mass of reaching each state before a position.
        scales: (positions,) What each step multiplied that by.
    """

    steps: Steps
    contexts: InputContexts
    forward: Array
    scales: Array

    @classmethod
    def of(cls, steps: Steps, contexts: InputContexts) -> OutputSums:
        """Multiply out each input's steps."""
        forward = np.empty((len(contexts.numbers), steps.machine.noninserting))
        scales, reached = np.empty(len(forward)), np.zeros((len(contexts), forward.shape[1]))
        reached[:, 0] = 1
        for places in contexts.inputs.places:
            forward[places] = reached = reached[: len(places)]
            reached = times(reached, steps.transfer, contexts.numbers[places])
            scales[places] = totals = reached @ np.ones(reached.shape[1])
            if not TINY < totals.min() <= totals.max() < 1 / TINY:
                raise out_of_range()
            reached /= totals[:, None]
        return cls(steps, contexts, forward, scales)

    @cached_property
    def log_z(self) -> Array:
        """(inputs,) The log of the total mass of each input's outputs."""
        return np.add.reduceat(np.log(self.scales), self.contexts.inputs.starts)

    @cached_property
    def backward(self) -> Array:
        """(positions, noninserting) The mass of finishing from each state after a position."""
        backward, transposed = np.empty_like(self.forward), self.steps.transfer.transpose(0, 2, 1)
        to_come = np.zeros((len(self.contexts), backward.shape[1]))
        to_come[:, 0] = 1  # a word's end leads to state 0
        with np.errstate(over="ignore", invalid="ignore"):
            for places in reversed(self.contexts.inputs.places):
                backward[places] = running = (
                    to_come[: len(places)] / self.scales.take(places)[:, None]
                )
                to_come[: len(places)] = times(running, transposed, self.contexts.numbers[places])
        if not np.isfinite(backward).all():
            raise out_of_range()
        return backward

    @cached_property
    def to_come(self) -> Array:
        """(positions, states) The mass of finishing from each state just before a position."""
        return times(self.backward, self.steps.onward.transpose(0, 2, 1), self.contexts.numbers)

    def expected_steps(self, frequencies: Array) -> Array:
        """(contexts, noninserting, noninserting) How much the inputs use each `transfer` cell."""
        forward = self.forward * frequencies[self.contexts.inputs.owners, None]
        expected_steps = np.zeros(self.steps.transfer.shape)
        for context, places in by_context(self.contexts.numbers):
            expected_steps[context] = forward[places].T @ self.backward[places]
        return expected_steps
