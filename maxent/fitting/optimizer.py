"""Maximum a posteriori weights, for any MaxEnt likelihood and by any of three methods."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, cast

import numpy as np

from fsa.arrays import Array
from fsa.errors import ConvergenceWarning, notify
from fsa.threads import one_thread
from maxent.fitting.adagrad import AdaGrad, Stochastic
from maxent.fitting.lbfgs import LBFGS
from maxent.fitting.newton import Newton
from maxent.fitting.objective import Differentiable, Objective
from maxent.fitting.prior import Prior
from maxent.fitting.similarity import NonCentred, SimilarityPrior

TOLERANCE = 1e-11


@dataclass(frozen=True, eq=False)
class Fit:
    """Where the optimiser stopped. `objective` is -`log_likelihood` plus the prior's penalty."""

    weights: Array
    log_likelihood: float
    objective: float
    converged: bool
    iterations: int

    def summary(self) -> dict[str, Any]:
        """What a model file records of its fit."""
        names = "log_likelihood", "converged", "iterations"
        return {name: getattr(self, name) for name in names}


@one_thread()
def optimize(
    likelihood: Differentiable | Stochastic,
    prior: Prior | SimilarityPrior,
    start: Array | None = None,
    method: Newton | LBFGS | AdaGrad | None = None,
    *,
    tolerance: float = TOLERANCE,
    iterations: int | None = None,
    warn: bool = True,
) -> Fit:
    """Minimise the negative log-likelihood plus the prior's penalty.

    Args:
        likelihood: What is fitted. Newton's method needs a `Likelihood`, with its curvature,
            and `AdaGrad` one that is `Stochastic`.
        prior: The prior, which also says whether weights may be negative. A `SimilarityPrior`
            needs `LBFGS`. The search is then in the non-centred parameterisation, over standard
            normals, and `start` and the preconditioner are in terms of those.
        start: (weights,) Where to start; by default at 0.
        method: By default `Newton`, which suits a `Prior` alone.
        tolerance: It has converged when a step promises a smaller fall in the objective.
        iterations: The most steps, or `AdaGrad`'s epochs; by default the method's own limit.
        warn: Whether to give a `ConvergenceWarning` if it has not converged by then.
    """
    method, fitted = method or Newton(), cast(Differentiable, likelihood)
    if isinstance(prior, SimilarityPrior):
        objective = Objective(NonCentred(fitted, prior), Prior(0, 1, negative=True))
    else:
        objective = Objective(fitted, prior)
    start = np.maximum(0.0 if start is None else start, objective.lower)
    limit = method.iterations if iterations is None else iterations
    last, converged, done = method.minimize(objective, start, tolerance, limit)
    if warn and not converged:
        notify(
            f"the fit did not converge in {done} steps, so its weights are not the best; "
            "try a smaller `sigma`",
            ConvergenceWarning,
        )
    weights = prior.weights(last.weights) if isinstance(prior, SimilarityPrior) else last.weights
    return Fit(weights, -float(last.loss), float(last.value), converged, done)
