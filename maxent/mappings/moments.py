"""The mean and the covariance of the violations, over all the outputs of some inputs.

These are the first- and second-order expectation semirings (Li and Eisner 2009), as matrices.
"""

from __future__ import annotations

import numpy as np

from fsa.arrays import Array
from fsa.mappings.machine import InputContexts
from fsa.mappings.sums import OutputSums, Steps, by_context, times


class Moments:
    """Sums over inputs, each counted `frequencies` times.

    Args:
        steps: The transfer matrix of each input context.
        parts: The inputs in parts, each with its (inputs,) frequencies.

    Attributes:
        log_z: The summed logs of the inputs' totals.
        expected: (constraints,) The summed expected violations.
    """

    def __init__(self, steps: Steps, parts: list[tuple[InputContexts, Array]]) -> None:
        self.steps, self.parts, self.context_counts = steps, parts, parts[0][0].counts
        machine, expected_steps, self.log_z = steps.machine, np.zeros(steps.transfer.shape), 0.0
        for contexts, frequencies in parts:
            sums = OutputSums.of(steps, contexts)
            self.log_z += float(frequencies @ sums.log_z)
            expected_steps += sums.expected_steps(frequencies)
        # (contexts, states, noninserting) The mass of all but the rest of a step, from within it.
        self.around = np.empty(steps.onward.shape)
        for gap, runs in enumerate(steps.closures):
            self.around[steps.gaps == gap] = (
                runs[: machine.noninserting].T @ expected_steps[steps.gaps == gap]
            )
        worth = np.concatenate([self.around, self.around @ steps.onward.transpose(0, 2, 1)], axis=2)
        states = np.arange(len(machine.next))[:, None]
        # (contexts, states, edits) How often each edit is expected to be made.
        self.arc_counts = worth[:, states, steps.slots] * steps.in_state * steps.in_context[:, None]
        self.expected = np.tensordot(self.arc_counts.sum(axis=0), machine.counts)
        self.expected += np.tensordot(self.arc_counts.sum(axis=1), self.context_counts)

    def covariance(self) -> Array:
        """(constraints, constraints) The summed covariance: E[f fᵀ] − E[f] E[f]ᵀ for each input.

        Two violations come from one edit, from two edits of one step, or from different steps.
        """
        counts, in_context = self.steps.machine.counts, self.context_counts
        size = counts.shape[2]
        one_edit = np.zeros((size, size))
        for marks, made in (
            (counts, self.arc_counts.sum(axis=0)),
            (in_context, self.arc_counts.sum(axis=1)),
        ):
            one_edit += np.tensordot(marks * made[:, :, None], marks, ((0, 1), (0, 1)))
        # (edits, contexts, constraints)
        mixed = self.arc_counts.transpose(2, 0, 1) @ counts.transpose(1, 0, 2)
        # Of each symmetric pair of terms, this has one.
        ordered = np.tensordot(mixed, in_context, ((1, 0), (0, 1)))
        matrices, squares = _ViolationMatrices(self.steps, in_context), np.zeros((size, size))
        for context in range(len(in_context)):
            insertions, step = matrices.at(context)
            # An insertion, and then a later edit of its step.
            first = (insertions.transpose(0, 2, 1) @ self.around[context]).reshape(size, -1)
            ordered += first @ step[:, self.steps.machine.noninserting :].reshape(size, -1).T
        for contexts, frequencies in self.parts:
            across, means = self._across_steps(
                OutputSums.of(self.steps, contexts), frequencies, matrices
            )
            ordered += across
            squares += means.T @ (means * frequencies[:, None])
        return one_edit + ordered + ordered.T - squares

    def _across_steps(
        self, sums: OutputSums, frequencies: Array, matrices: _ViolationMatrices
    ) -> tuple[Array, Array]:
        """Σ E[violations in one step × those in a later one], and each input's mean violations."""
        contexts, noninserting = sums.contexts, self.steps.machine.noninserting
        size = self.context_counts.shape[2]
        # (positions, constraints, noninserting) The masses, each times the violations of its step.
        behind, ahead = np.empty((2, len(contexts.numbers), size, noninserting))
        after = sums.backward * frequencies[contexts.inputs.owners, None]
        for context, places in by_context(contexts.numbers):
            step = matrices.at(context)[1][:, :noninserting]
            forward = sums.forward[places] @ step.transpose(1, 0, 2).reshape(noninserting, -1)
            behind[places] = forward.reshape(-1, size, noninserting)
            ahead[places] = (after[places] @ step.reshape(-1, noninserting).T).reshape(
                -1, size, noninserting
            )
        carried, across = np.zeros((len(contexts), size, noninserting)), np.zeros((size, size))
        for places in contexts.inputs.places:
            running = carried[: len(places)]
            across += np.tensordot(running, ahead[places], ((0, 2), (0, 2)))
            running = times(running, self.steps.transfer, contexts.numbers[places]) + behind[places]
            carried[: len(places)] = running / sums.scales[places, None, None]
        means = np.empty((len(contexts), size))
        means[contexts.inputs.order] = carried[:, :, 0]
        return across, means


class _ViolationMatrices:
    """A context's matrices with each path's mass times its violations of each constraint."""

    _CELLS_KEPT = 20_000_000

    def __init__(self, steps: Steps, context_counts: Array) -> None:
        from scipy.sparse import csr_array

        self.steps, self.context_counts = steps, context_counts
        states, self.width = len(steps.slots), len(steps.slots) + steps.machine.noninserting
        cells = (np.arange(states)[:, None] * self.width + steps.slots).ravel()
        entries = steps.in_state.ravel(), (cells, np.arange(len(cells)))
        self.gather = csr_array(entries, shape=(states * self.width, len(cells)))
        self.kept: dict[int, tuple[Array, Array]] = {}

    def at(self, context: int) -> tuple[Array, Array]:
        """Single insertions, and whole steps: (constraints, states, states ended in)."""
        if context in self.kept:
            return self.kept[context]
        steps, noninserting = self.steps, self.steps.machine.noninserting
        marks = (steps.machine.counts + self.context_counts[context]) * steps.in_context[
            context, :, None
        ]
        arcs = (self.gather @ marks.reshape(-1, marks.shape[2])).T.reshape(
            -1, 2 * noninserting, self.width
        )
        # No insertion leads to a noninserting state.
        insertions = np.ascontiguousarray(arcs[:, :, -noninserting:])
        first_edits = arcs[:, :, :noninserting] + insertions @ steps.onward[context, noninserting:]
        found = insertions, steps.closures[steps.gaps[context]] @ first_edits
        if len(self.kept) * 2 * insertions.size < self._CELLS_KEPT:
            self.kept[context] = found
        return found
