"""Stochastic gradient descent, for fits with millions of weights of which a word touches few."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, Protocol, cast

import numpy as np

from fsa.arrays import Array
from fsa.loops import fast
from fsa.progress import report
from maxent.fitting.objective import Iterate, Objective


class Stochastic(Protocol):
    """A negative log-likelihood that is a sum over minibatches."""

    size: int
    """The number of weights."""

    def gradients(self, weights: Array) -> Iterator[tuple[Array, Array]]:
        """One epoch. For each minibatch, some weights' indices and the slope in each.

        The weights change in place between minibatches.
        """


@dataclass(frozen=True, eq=False)
class AdaGrad:
    """AdaGrad (Duchi, Hazan and Singer 2011), in single precision.

    It seeks no optimum, and so takes no prior and gives the objective no value. It is regularised
    by its few epochs, and by any dropout in the likelihood.

    Attributes:
        rates: (weights,) Each weight's learning rate.
        squares: (weights,) A damping term plus each weight's squared slopes so far, which slow its
            steps. They are added to in place, so that a second fit goes on from the first.
    """

    rates: Array
    squares: Array
    iterations: ClassVar[int] = 6

    def minimize(
        self, objective: Objective, start: Array, tolerance: float, iterations: int
    ) -> tuple[Iterate, bool, int]:
        """The weights after so many epochs, with a step for each minibatch."""
        if np.isfinite(objective.lower).any() or objective.precisions.any():
            raise ValueError("AdaGrad needs a flat prior that allows negative weights")
        weights = start.astype(np.float32)
        for epoch in range(iterations):
            report(f"fitting weights; pass {epoch + 1} of {iterations}", epoch / iterations)
            for indices, slopes in cast(Stochastic, objective.likelihood).gradients(weights):
                fast(_step, len(slopes))(indices, slopes, self.rates, self.squares, weights)
        return Iterate(weights, np.nan, np.zeros(0), np.nan), True, iterations


def _step(indices: Array, slopes: Array, rates: Array, squares: Array, weights: Array) -> None:
    for place in range(len(indices)):
        index, slope = indices[place], slopes[place]
        squares[index] += slope * slope
        weights[index] -= rates[index] * slope / np.sqrt(squares[index])
