"""The likelihood of tableaux with the groups' deviations integrated out.

A group's weight is the shared weight plus √variance × u, where u is standard normal: the
non-centred parameterisation. The integral over u is the Laplace approximation (Tierney and Kadane
1986), a Gaussian about the conditional mode, as in lme4's glmer with nAGQ = 1.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from fsa.arrays import Array, log_softmax, offsets
from maxent.fitting.choices import dense
from maxent.tableaux.mixed.effects import Effect
from maxent.tableaux.mixed.posterior import Posterior
from maxent.tableaux.tableaux import Tableaux

_FLOOR = 1e-12  # under each variance, so that the slope at 0 is defined


class MarginalLikelihood:
    """A function of the shared weights and then the variances, one for each term.

    A term is one constraint of one effect. A deviation is one term's value in one group.
    """

    exact = False

    def __init__(self, tableaux: Tableaux, effects: Sequence[Effect]) -> None:
        self._tableaux, self._violations = tableaux, dense(tableaux.violations)
        self._totals = tableaux.totals[tableaux.owners]
        self._blocks = len(effects[0].groups), len(effects[0].constraints)
        self._marks = np.hstack([effect.marks for effect in effects])  # (rows, terms)
        bounds = offsets(np.array([effect.size for effect in effects]))
        self._places = np.hstack(  # (rows, terms) the deviation that each mark is multiplied by
            [
                start
                + effect.codes[:, None] * len(effect.constraints)
                + np.arange(len(effect.constraints))
                for start, effect in zip(bounds, effects, strict=False)
            ]
        )
        self._terms = np.zeros(bounds[-1], int)  # (deviations,)
        self._terms[self._places] = np.arange(self._marks.shape[1])
        self.size = self._violations.shape[1] + self._marks.shape[1]
        self._modes, self._sigmas = np.zeros(bounds[-1]), np.ones(self._marks.shape[1])

    @property
    def deviations(self) -> Array:
        """The likeliest deviations at the point last evaluated, by effect, group and constraint."""
        return self._modes * self._sigmas[self._terms]

    def evaluate(self, point: Array) -> tuple[float, Array]:
        """The negative log-likelihood and its gradient.

        The value is loss(û) + ½ û·û + ½ log det H, where û are the modes and H their Hessian.
        """
        weights, variances = np.split(point, [self._violations.shape[1]])
        if variances.max() > 1e12:
            return np.inf, np.zeros(self.size)
        self._sigmas = np.sqrt(np.maximum(variances, _FLOOR))
        value = self._find_modes(self._violations @ weights)
        expected, residuals = self._expected, self._tableaux.frequencies - self._expected

        # The determinant moves with the penalties, directly and because the modes move.
        centred = self._centred(self._marks * self._sigmas)  # (rows, terms), as are `leverages`
        leverages = centred * self._posterior.times_each_row(self._places, centred)
        by_penalty = -expected * self._centred(leverages.sum(axis=1, keepdims=True))[:, 0] / 2
        moved = self._posterior.times(self._summed(centred * by_penalty[:, None]))
        by_penalty -= expected * (centred * moved[self._places]).sum(axis=1)

        self._scores = -self._summed(self._marks * residuals[:, None])  # deviation / variance
        by_deviation = self._summed(self._marks * by_penalty[:, None])
        by_variance = np.bincount(self._terms, self._scores * (by_deviation - self._scores / 2))
        by_variance += expected @ leverages / self._sigmas**2 / 2
        gradient = np.append((residuals + by_penalty) @ self._violations, by_variance)
        return value + self._posterior.log_determinant / 2, gradient

    def curvature(self) -> Array:
        """The weights' information, and the variances' average information.

        The second is as in the AI algorithm of Gilmour, Thompson and Cullis (1995).
        """
        shared = self._violations.shape[1]
        columns = np.hstack([self._violations, self._marks * self._scores[self._places] / 2**0.5])
        columns = self._centred(columns) * np.sqrt(self._expected)[:, None]
        linked = self._roots.T @ columns
        curvature = columns.T @ columns - linked.T @ self._posterior.times(linked)
        curvature[:shared, shared:] = curvature[shared:, :shared] = 0
        return curvature

    def _find_modes(self, shared: Array) -> float:
        """The conditional modes, by penalised IRLS. Returns their penalised loss."""
        frequencies, scaled = self._tableaux.frequencies, self._marks * self._sigmas

        def objective(modes: Array) -> tuple[float, Array]:
            penalties = shared + (scaled * modes[self._places]).sum(axis=1)
            logs = log_softmax(-penalties, self._tableaux.starts)
            return float(modes @ modes / 2 - frequencies @ logs), logs

        starts = [(*objective(modes), modes) for modes in (self._modes, 0 * self._modes)]
        value, logs, self._modes = min(starts, key=lambda start: start[0])
        for _ in range(200):
            self._shares = np.exp(logs)
            self._expected = self._totals * self._shares
            self._roots = self._sparse(self._centred(scaled) * np.sqrt(self._expected)[:, None])
            self._posterior = Posterior(self._roots, *self._blocks)
            gradient = self._modes + self._summed(scaled * (frequencies - self._expected)[:, None])
            step = -self._posterior.times(gradient)
            if abs(step).max() < 1e-10:
                break
            while (reached := objective(self._modes + step))[0] > value * (1 + 1e-12):
                step /= 2  # step halving
            self._modes, (value, logs) = self._modes + step, reached
        return value

    def _centred(self, columns: Array) -> Array:
        """Each row less its tableau's expected value."""
        means = np.add.reduceat(columns * self._shares[:, None], self._tableaux.starts)
        return columns - means[self._tableaux.owners]

    def _summed(self, values: Array) -> Array:
        """For each deviation, the sum of the `values`, (rows, terms), that belong to it."""
        return np.bincount(self._places.ravel(), values.ravel(), len(self._modes))

    def _sparse(self, values: Array) -> Any:
        """Those values as a matrix, (rows, deviations)."""
        from scipy.sparse import csr_array

        bounds = np.arange(len(values) + 1) * values.shape[1]
        parts = values.ravel(), self._places.ravel(), bounds
        return csr_array(parts, (len(values), len(self._modes)))
