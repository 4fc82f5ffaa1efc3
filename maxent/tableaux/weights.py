"""The search for the best weights: from nothing, or from a fit that had more constraints."""

from __future__ import annotations

import numpy as np

from fsa.arrays import Array
from fsa.errors import LimitError
from fsa.inequalities import winning_weights
from maxent.fitting.choices import ChoiceLikelihood
from maxent.fitting.optimizer import Fit, optimize
from maxent.fitting.prior import Prior
from maxent.tableaux.ranking import winners
from maxent.tableaux.tableaux import Tableaux

RESTARTS = 8
_REUSES = 2  # of the full fit's Hessian


def best_fit(tableaux: Tableaux, prior: Prior) -> Fit:
    """The optimum. Hidden structure can give several, so the best of some seeded starts is kept."""
    likelihood, start = tableaux.likelihood(), None
    if not likelihood.size:
        loss, _ = likelihood.evaluate(np.zeros(0))
        return Fit(np.zeros(0), -loss, loss, converged=True, iterations=0)
    if tableaux.overt is not None:
        trials = (optimize(likelihood, prior, start, warn=False) for start in _starts(tableaux))
        start = min(trials, key=lambda fit: round(fit.objective, 8)).weights
    return optimize(likelihood, prior, start)


def _starts(tableaux: Tableaux) -> list[Array]:
    """Weights that make the commonest forms win, if any do; and seeded ones, unless that is all."""
    starts = list(np.random.default_rng(0).exponential(2, (RESTARTS, len(tableaux.constraints))))
    starts[0][:] = 0
    choices = list(map(winners.without_ties, winners.readings(tableaux)))
    nothing = np.zeros((0, len(tableaux.constraints)))
    try:
        chosen = winners.consistent_readings(choices, winners.by_weighting, nothing)
    except LimitError:
        return starts
    if not chosen:
        return starts
    differences = np.vstack([reading.differences for reading in chosen])
    telling = differences.any(axis=1)
    if (weights := winning_weights(differences[telling])) is None:
        return starts
    varies = np.add.reduceat(tableaux.frequencies > 0, tableaux.starts).max() > 1
    return [*starts, weights] if varies or not telling.all() else [starts[0], 5 * weights]


def refit_without(
    tableaux: Tableaux, prior: Prior, full: Fit, information: Array, kept: Array
) -> Fit:
    """The optimum for the `kept` constraints alone, given the `full` fit and its Hessian."""
    places = np.flatnonzero(kept)
    prior = prior.take(places)
    if tableaux.overt is None and kept.any():
        likelihood = _Subset(tableaux.likelihood(), kept, full.weights, information)
        fit = optimize(likelihood, prior, full.weights[kept], warn=False)
        if fit.converged:
            return fit
    return best_fit(tableaux.select(places.tolist()), prior)


class _Subset:
    """A likelihood in which only the `kept` weights may differ from 0.

    The Hessian is the costly part of a fit, and dropping a constraint changes little of it. So the
    full fit's is offered while the weights stay near it, for the optimiser to refine. The optimum
    is the same.
    """

    exact = False

    def __init__(
        self, whole: ChoiceLikelihood, kept: Array, full: Array, information: Array
    ) -> None:
        self.size = int(kept.sum())
        self._whole, self._kept = whole, kept
        self._full, self._information = full[kept], information
        self._near, self._requests = True, 0

    def evaluate(self, weights: Array) -> tuple[float, Array]:
        self._near = abs(weights - self._full).max() < 1
        padded = np.zeros(self._whole.size)
        padded[self._kept] = weights
        value, gradient = self._whole.evaluate(padded)
        return value, gradient[self._kept]

    def curvature(self) -> Array:
        # If the optimiser keeps asking, the borrowed one is not getting it there.
        self._requests += 1
        borrow = self._near and self._requests <= _REUSES
        hessian = self._information if borrow else self._whole.information()
        return hessian[self._kept][:, self._kept]
