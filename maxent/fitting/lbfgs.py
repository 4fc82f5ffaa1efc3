"""Preconditioned L-BFGS, for fits with too many weights to have a Hessian."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from fsa.arrays import Array
from maxent.fitting.objective import SHRINKAGE, SUFFICIENT_DECREASE, Iterate, Objective

_MEMORY = 5  # past steps
_BACKTRACKS = 40


@dataclass(frozen=True, eq=False)
class LBFGS:
    """Limited-memory BFGS (Liu and Nocedal 1989) with Armijo backtracking, for a convex objective.

    It is preconditioned by a change of variables, weights = start + P x, where P Pᵀ is roughly
    the inverse Hessian. P sets the speed, and does not move the optimum. On tables of n-grams,
    scipy's L-BFGS-B spends longer on its own steps than on the objective.

    Attributes:
        diagonal: (weights - first,) The diagonal of P, after the block.
        block: (first, first) A dense block of P, for the first weights.
    """

    diagonal: Array
    block: Array = field(default_factory=lambda: np.zeros((0, 0)))
    iterations: ClassVar[int] = 2_000

    def minimize(
        self, objective: Objective, start: Array, tolerance: float, iterations: int
    ) -> tuple[Iterate, bool, int]:
        """The last iterate, whether a step promised less than `tolerance`, and the steps taken."""
        if np.isfinite(objective.lower).any():
            raise ValueError("L-BFGS keeps to no bounds, so its prior must allow negative weights")
        point, current = np.zeros(len(start)), objective.at(start)
        gradient = self._transposed_times(current.gradient)
        history: deque[tuple[Array, Array, float]] = deque(maxlen=_MEMORY)
        for done in range(iterations):
            step = _direction(gradient, history)
            if -gradient @ step < tolerance:
                return current, True, done
            for _ in range(_BACKTRACKS):
                trial = objective.at(start + self._times(point + step))
                if trial.value <= current.value + SUFFICIENT_DECREASE * (gradient @ step):
                    break
                step *= SHRINKAGE
            else:
                return current, False, done
            new_gradient = self._transposed_times(trial.gradient)
            change = new_gradient - gradient
            history.append((step, change, float(step @ change)))
            point, current, gradient = point + step, trial, new_gradient
        return current, False, iterations

    def _times(self, point: Array) -> Array:
        first = len(self.block)
        return np.append(self.block @ point[:first], self.diagonal * point[first:])

    def _transposed_times(self, gradient: Array) -> Array:
        first = len(self.block)
        return np.append(gradient[:first] @ self.block, self.diagonal * gradient[first:])


def _direction(gradient: Array, history: Sequence[tuple[Array, Array, float]]) -> Array:
    """The two-loop recursion (Nocedal 1980), over steps s, changes of gradient y, and s · y."""
    direction, alphas = -gradient, []
    for step, change, product in reversed(history):
        alphas.append(step @ direction / product)
        direction -= alphas[-1] * change
    if history:
        _, change, product = history[-1]
        direction *= product / (change @ change)
    for (step, change, product), alpha in zip(history, reversed(alphas), strict=True):
        direction += (alpha - change @ direction / product) * step
    return direction
