"""What a fit minimises: a negative log-likelihood plus the penalty of a Gaussian prior."""

from __future__ import annotations

from typing import Any, NamedTuple, Protocol

import numpy as np

from fsa.arrays import Array
from fsa.progress import report
from maxent.fitting.prior import Prior

# Armijo backtracking shrinks a step until the value falls by this share of what the slope promises.
SUFFICIENT_DECREASE, SHRINKAGE = 1e-4, 0.4


class Differentiable(Protocol):
    """A negative log-likelihood as a function of the weights."""

    size: int
    """The number of weights."""

    def evaluate(self, weights: Array) -> tuple[float, Array]:
        """The value and its gradient. The value is inf where the model is not proper."""


class Likelihood(Differentiable, Protocol):
    """One that can give its curvature too, as Newton's method needs."""

    exact: bool
    """Whether `curvature` is the true Hessian. If not, it is refined by BFGS updates."""

    def curvature(self) -> Any:
        """The Hessian at the weights last evaluated.

        A sparse one may have further rows, for variables that are minimised out.
        """


class Iterate(NamedTuple):
    """Some weights, with the objective's `value` and `gradient`. `loss` leaves out the prior."""

    weights: Array
    value: float
    gradient: Array
    loss: float


class Objective:
    """The negative log posterior, up to a constant.

    Attributes:
        precisions: (weights,) 1/σ², which is the diagonal of the penalty's Hessian.
        lower: (weights,) Each weight's bound: 0 or -inf.
    """

    def __init__(self, likelihood: Differentiable, prior: Prior) -> None:
        self.likelihood, self._mu = likelihood, prior.mu
        self.precisions = prior.precisions(likelihood.size)
        self.lower = np.broadcast_to(np.where(prior.negative, -np.inf, 0.0), likelihood.size)

    def at(self, weights: Array) -> Iterate:
        """The objective at these weights."""
        loss, gradient = self.likelihood.evaluate(weights)
        report(f"fitting weights; the log-likelihood is {-loss:,.1f}")
        deviations = weights - self._mu
        pull = self.precisions * deviations
        return Iterate(weights, loss + float(pull @ deviations) / 2, gradient + pull, loss)
