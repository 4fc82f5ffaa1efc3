"""A projected Newton method, for weights with a lower bound.

Weak priors and overlapping constraints make these problems too ill-conditioned for L-BFGS-B to
reach the optimum quickly, and most likelihoods here can give their curvature.

A Hessian is (weights, weights), dense or sparse. A sparse one may have further rows and columns,
for variables that are minimised out.
"""

from __future__ import annotations

from typing import Any, cast

import numpy as np

from fsa.arrays import Array
from maxent.fitting.objective import SHRINKAGE, SUFFICIENT_DECREASE, Iterate, Likelihood, Objective

_RIDGE = 1e-13
_BACKTRACKS = 80
_REFRESH = 10  # steps between computations of a Hessian that is not exact
_MOST_STALLS = 12
_CORE = 400  # the rows of a sparse system that its preconditioner inverts exactly


class Newton:
    """Projected Newton (compare Bertsekas 1982), with backtracking by Armijo's (1966) rule.

    Where the likelihood's curvature is not `exact`, it is a quasi-Newton method: BFGS updates
    refine the Hessian, which is computed anew every few steps, or once a weight has moved by 1.
    """

    iterations = 300

    def minimize(
        self, objective: Objective, start: Array, tolerance: float, iterations: int
    ) -> tuple[Iterate, bool, int]:
        """The last iterate, whether it converged, and the steps taken.

        It has converged when the squared Newton decrement is below `tolerance`, or several times
        in a row below the objective's rounding error.
        """
        likelihood, lower = cast(Likelihood, objective.likelihood), objective.lower
        current = objective.at(start)
        # A value that is a small difference of large sums says how far off it may be.
        rounding = getattr(likelihood, "rounding", 0.0)
        hessian: Any = None
        anchor = start + np.inf  # where the Hessian was last computed
        done = stalled = 0  # `stalled` counts the steps in a row that were only noise
        while np.isfinite(current.value) and done < iterations:
            weights, value, gradient, _ = current
            done += 1
            is_near = abs(weights - anchor).max(initial=0) < 1
            if likelihood.exact or done % _REFRESH == 0 or not is_near:
                hessian = _regularized(likelihood.curvature(), objective.precisions)
                anchor = weights
            step = _bounded_step(hessian, gradient, weights - lower)
            decrement, noise = -gradient @ step, 1e-12 * abs(value) + rounding
            stalled = stalled + 1 if decrement < noise else 0
            if decrement < tolerance or stalled > _MOST_STALLS:
                return current, True, done
            for _ in range(_BACKTRACKS):
                trial = objective.at(np.maximum(weights + step, lower))
                if trial.value <= value + SUFFICIENT_DECREASE * (gradient @ step) + noise:
                    break
                step *= SHRINKAGE
            else:
                break
            if not likelihood.exact:
                hessian = _bfgs_update(hessian, trial.weights - weights, trial.gradient - gradient)
            current = trial
        return current, False, done


def _regularized(hessian: Any, precisions: Array) -> Any:
    """The likelihood's Hessian plus the prior's, made positive definite.

    Negative eigenvalues change sign: eigenvalue modification (Nocedal and Wright 2006, §3.4).
    """
    padded = np.pad(precisions, (0, hessian.shape[0] - len(precisions)))
    # With no prior, a faint ridge keeps rounding errors from moving undetermined weights.
    diagonal = np.maximum(padded, _RIDGE * (1 + abs(hessian.diagonal()).max()))
    if not isinstance(hessian, np.ndarray):
        from scipy.sparse import diags_array

        return (hessian + diags_array(diagonal)).tocsr()
    hessian = hessian + np.diag(diagonal)
    try:
        np.linalg.cholesky(hessian)
    except np.linalg.LinAlgError:  # it curves downwards somewhere, as hidden structure can
        values, vectors = np.linalg.eigh(hessian)
        floor = max(precisions.min(), _RIDGE * abs(values).max())
        hessian = (vectors * np.maximum(abs(values), floor)) @ vectors.T
    return hessian


def _bounded_step(hessian: Any, gradient: Array, room: Array) -> Array:
    """The step to the quadratic model's minimum, by an active-set method with projected searches.

    Args:
        hessian: The objective's Hessian.
        gradient: (weights,) Its gradient.
        room: (weights,) How far each weight may fall.
    """
    size, extra = len(gradient), (0, hessian.shape[0] - len(gradient))
    gradient, room = np.pad(gradient, extra), np.pad(room, extra, constant_values=np.inf)
    step, free = np.zeros(len(room)), (room > 0) | (gradient < 0)
    while len(moving := np.flatnonzero(free)):
        change = _solve(hessian, moving, -(gradient + hessian @ step)[moving], size)
        left = (room + step)[moving]
        falling = np.flatnonzero(change < -left)
        if not len(falling):
            step[moving] += change
            break
        # Go part of the way, hold the weights that are at their bounds, and solve for the rest
        # again. The first bound is always a gain, and passing several at once saves solutions.
        breakpoints = left[falling] / -change[falling]
        ranks = 2 ** np.arange(len(breakpoints).bit_length()) - 1  # the 1st, 2nd, 4th...
        tried = np.sort(breakpoints)[ranks]
        trials = np.tile(step, (len(tried), 1))  # (tried, weights)
        trials[:, moving] += np.maximum(np.outer(tried, change), -left)
        best = np.argmin((trials * (gradient + (hessian @ trials.T).T / 2)).sum(axis=1))
        step, held = trials[best], moving[falling[breakpoints <= tried[best]]]
        step[held], free[held] = -room[held], False
    return step[:size]


def _solve(hessian: Any, chosen: Array, side: Array, size: int) -> Array:
    """The x with hessian[chosen, chosen] · x = side. The first `size` rows are the weights'.

    A sparse system is solved by sparse LU if it has further rows, and otherwise roughly, by
    preconditioned conjugate gradients: an inexact Newton step.
    """
    if isinstance(hessian, np.ndarray):
        return np.linalg.solve(hessian[chosen][:, chosen], side)
    from scipy.sparse.linalg import LinearOperator, cg, splu

    order = np.argsort(np.diff(hessian.indptr)[chosen], kind="stable")  # the sparsest rows first
    system = hessian[chosen[order]][:, chosen[order]]
    if hessian.shape[0] > size:
        # Eliminating the rows in that order keeps the fill-in among the few dense ones.
        options = {"SymmetricMode": True}
        solution = splu(system.tocsc(), "NATURAL", 0, options=options).solve(side[order])
    else:
        # The densest rows are the ill-conditioned ones, so the preconditioner is exact there.
        cut, diagonal = max(0, len(side) - _CORE), system.diagonal()
        core = np.linalg.inv(system[cut:, cut:].toarray())
        inverse = LinearOperator(
            system.shape, lambda x: np.append(x[:cut] / diagonal[:cut], core @ x[cut:]), dtype=float
        )
        solution = cg(system, side[order], rtol=1e-2, maxiter=2_000, M=inverse)[0]
    return solution[np.argsort(order)]


def _bfgs_update(hessian: Array, step: Array, change: Array) -> Array:
    """The BFGS update for a `change` in the gradient, unless the curvature condition fails."""
    predicted = hessian @ step
    if not change @ step > 1e-3 * (predicted @ step) > 0:
        return hessian
    gained = np.outer(change, change / (change @ step))
    return hessian + gained - np.outer(predicted, predicted / (predicted @ step))
