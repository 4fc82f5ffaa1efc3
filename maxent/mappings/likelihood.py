"""The likelihood of pairs: each output against all possible ones, summed over its alignments."""

from __future__ import annotations

import numpy as np

from fsa.arrays import Array, log_softmax, log_sum_exp
from fsa.machines.sums import DivergenceError
from fsa.mappings.alignments import Alignments
from fsa.mappings.machine import EditMachine
from fsa.mappings.parses import parses
from fsa.mappings.sums import Steps, input_parts
from maxent.mappings.moments import Moments
from maxent.mappings.training import Observations

_ROUNDING = 1e-13  # of the value, for each observation: it is a small difference of large sums
_STEP = 1e-4  # of the central differences
_SETTLED = 1e-8  # a pair whose alignment varies less than this adds nothing to the curvature


class PairLikelihood:
    """-Σ frequency × log P(output | input).

    Args:
        machine: The constraints.
        data: The pairs.
        frequencies: (pairs,) In place of the data's own.
    """

    exact = False

    def __init__(
        self, machine: EditMachine, data: Observations, frequencies: Array | None = None
    ) -> None:
        frequencies = data.frequencies if frequencies is None else frequencies
        self.machine, self.size = machine, machine.size
        self.contexts = machine.contexts(data.inputs)
        seen, totals = np.flatnonzero(frequencies), np.bincount(data.owners, frequencies)
        self.frequencies, self.rounding = frequencies[seen], _ROUNDING * float(totals.sum())
        outputs, self._owners = parses(data.outputs.take(seen), machine.edits)
        self.pairs = Alignments(
            machine, self.contexts.take(data.owners[seen][self._owners]), outputs
        )
        if machine.edits.structure:  # `pairs` has each parse that GEN can make
            kept = np.flatnonzero(self.pairs.log_masses(np.zeros(self.size)) > -np.inf)
            self.pairs, self._owners = self.pairs.take(kept), self._owners[kept]
        self._has_parses = len(self._owners) > len(seen)
        self._markedness = machine.markedness.total(
            self.pairs.outputs, self.frequencies[self._owners], self.size
        )
        runs = input_parts(self.contexts, machine.noninserting * self.size)
        self._parts = [(self.contexts.take(run), totals[run]) for run in runs]

    def evaluate(self, weights: Array) -> tuple[float, Array]:
        """The value, and its gradient: observed less expected violations."""
        if (moments := self.moments(weights)) is None:
            return np.inf, np.zeros(self.size)
        self._weights = weights
        log_mass, observed = self.observed(weights)
        return moments.log_z - log_mass, observed - moments.expected

    def moments(self, weights: Array) -> Moments | None:
        """The sums over all outputs, unless they diverge."""
        try:
            self._moments = Moments(Steps.of(self.machine, self.contexts, weights), self._parts)
        except DivergenceError:
            return None
        return self._moments

    def observed(self, weights: Array) -> tuple[float, Array]:
        """The summed log masses of the pairs, and their violations, averaged over alignments."""
        if self._has_parses:
            logs, starts = (
                self.pairs.log_masses(weights),
                np.unique(self._owners, return_index=True)[1],
            )
            shares = self.frequencies[self._owners] * np.exp(log_softmax(logs, starts))
            markedness = self.machine.markedness.total(self.pairs.outputs, shares, self.size)
            violations = _aligned(self.pairs, weights, shares)[1] + markedness
            return float(self.frequencies @ log_sum_exp(logs, starts)), violations
        logs, faithfulness = _aligned(self.pairs, weights, self.frequencies)
        return float(self.frequencies @ logs), faithfulness + self._markedness

    def curvature(self) -> Array:
        """The Hessian at the weights last evaluated, if each pair's alignment were known."""
        return self._moments.covariance()

    def information(self) -> Array:
        """The true Hessian: that, less the covariance among each pair's own alignments.

        This is the missing information principle (Louis 1982). The second part is the slope of the
        observed violations, by central differences.
        """
        weights, pairs, hidden = self._weights, self.pairs, np.zeros((self.size, self.size))
        if self._has_parses:
            for place, step in enumerate(_STEP * np.eye(self.size)):
                lower, higher = self.observed(weights - step)[1], self.observed(weights + step)[1]
                hidden[place] = (lower - higher) / (2 * _STEP)
            return self.curvature() - (hidden + hidden.T) / 2
        # Doubling the weights squares each alignment's share, so this is 0 if one has it all.
        spread = -np.expm1(pairs.log_masses(2 * weights) - 2 * pairs.log_masses(weights))
        unsure = np.flatnonzero(spread * self.frequencies > _SETTLED)
        if len(unsure):
            some = pairs.take(unsure)
            by_kinds = self.machine.kind_counts.any(axis=(0, 1))
            for place in {*self.machine.faithfulness, *np.flatnonzero(by_kinds).tolist()}:
                step = _STEP * (np.arange(self.size) == place)
                lower, higher = (
                    _aligned(some, weights + s, self.frequencies[unsure])[1] for s in (-step, step)
                )
                hidden[place] = (lower - higher) / (2 * _STEP)
        return self.curvature() - (hidden + hidden.T) / 2

    def aligned_by(self, weights: Array) -> AlignedLikelihood:
        """The likelihood in which alignments keep the shares that these weights give them."""
        log_mass, observed = self.observed(weights)
        return AlignedLikelihood(self, observed, log_mass + observed @ weights)


class AlignedLikelihood:
    """The bound that EM's M-step minimises: convex, cheap, and tight where the E-step was made.

    Args:
        whole: The true likelihood.
        observed: (constraints,) The pairs' violations.
        entropy: That of their alignments.
    """

    exact = False  # it is, but a gradient costs so much less that BFGS updates pay

    def __init__(self, whole: PairLikelihood, observed: Array, entropy: float) -> None:
        self.whole, self.observed, self.entropy = whole, observed, entropy
        self.size, self.rounding = whole.size, whole.rounding

    def evaluate(self, weights: Array) -> tuple[float, Array]:
        """The value and its gradient."""
        if (moments := self.whole.moments(weights)) is None:
            return np.inf, np.zeros(self.size)
        value = moments.log_z + self.observed @ weights - self.entropy
        return float(value), self.observed - moments.expected

    def curvature(self) -> Array:
        """The Hessian at the weights last evaluated."""
        return self.whole.curvature()

    information = curvature


def _aligned(pairs: Alignments, weights: Array, frequencies: Array) -> tuple[Array, Array]:
    """The pairs' log masses, and their summed violations of faithfulness."""
    logs, tally, by_kinds = pairs.expected(weights, frequencies, pairs.contexts.numbers)
    return logs, np.tensordot(tally, pairs.contexts.counts[: len(tally)]) + by_kinds
