"""Which weights the data leave open, and which they push without limit."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from fsa.arrays import Array
from maxent.fitting.choices import dense
from maxent.fitting.optimizer import Fit, optimize
from maxent.fitting.prior import WEAK_SIGMA, Prior
from maxent.tableaux.tableaux import Tableaux

_ROUNDING = 1e-11
_DRIFT = 0.01  # the change in a penalty that matters


class Contrasts(NamedTuple):
    """How rival candidates differ in their violations, which is all that the data can speak to.

    Attributes:
        flat: (constraints, directions) The null space of those differences. Each weight is measured
            in units of its constraint's spread within the observed tableaux.
    """

    flat: Array

    @classmethod
    def of(cls, products: Array) -> Contrasts:
        """From the (constraints, constraints) Gram matrix of the differences."""
        scales = np.sqrt(np.where(products.diagonal() > 0, products.diagonal(), 1))
        return cls(_null_space(products / np.outer(scales, scales)))

    def flat_directions(self, held: Array) -> Array:
        """An orthonormal basis of the changes of weight that alter no prediction.

        The weights that are `held` at 0 can only rise, which may rule some changes out.
        """
        slopes = self.flat[held]
        slopes = slopes[(slopes**2).sum(axis=1) > _ROUNDING]
        stuck = slopes[~_can_rise(slopes)]
        return self.flat @ _null_space(stuck.T @ stuck)

    def added_rank(self, added: Array, given: Array) -> int:
        """How many independent contrasts the `added` constraints make beyond the `given` ones."""
        if not self.flat.size:
            return int(added.sum())
        return self._rank(added | given) - self._rank(given)

    def _rank(self, chosen: Array) -> int:
        # Each flat direction that moves only the chosen weights costs them one contrast.
        others = self.flat[~chosen]
        return int(chosen.sum()) - _null_space(others.T @ others).shape[1]


def _null_space(products: Array) -> Array:
    values, vectors = np.linalg.eigh(products)
    return vectors[:, values < _ROUNDING]


def _can_rise(slopes: Array) -> Array:
    """Whether some mix of directions raises each weight and lowers none.

    `slopes` is (weights, directions).
    """
    size, directions = slopes.shape
    # Usually the plain sum of the directions shows it, which saves importing the solver.
    if (slopes @ slopes.sum(axis=0) > 1e-6).all():
        return np.ones(size, bool)
    from scipy.optimize import linprog

    # A linear program: choose a mix, and each weight's gain from 0 to 1, at most its rise.
    best = linprog(
        np.append(np.zeros(directions), -np.ones(size)),
        A_ub=np.hstack([-slopes.round(10), np.eye(size)]),
        b_ub=np.full(size, 1e-5),
        bounds=[(-1e4, 1e4)] * directions + [(0, 1)] * size,
    )
    return best.x[directions:] > 0.5


def unbounded_in(tableaux: Tableaux, fit: Fit, prior: Prior, information: Array) -> Array:
    """`unbounded`, for MaxEnt over listed candidates."""
    reach = dense(abs(tableaux.violations).max(axis=0)).ravel()
    reach, total = np.where(reach > 0, reach, 1), tableaux.frequencies.sum()
    return unbounded(tableaux.likelihood, fit, prior, information, reach, total)


def unbounded(
    make_likelihood: Callable[[], Any],
    fit: Fit,
    prior: Prior,
    information: Array,
    reach: Array,
    observations: float,
) -> Array:
    """Separation (Albert and Anderson 1984): whether each weight grows as the prior weakens.

    A weight with a finite best value settles, so its drift vanishes with 1/σ². One that only
    rules out unobserved candidates gains about 1 / (its margin) for every e-fold of σ².

    Args:
        make_likelihood: Makes a `Likelihood` with an `information` method. Most fits need none.
        fit: Its optimum under the `prior`.
        prior: The prior.
        information: (weights, weights) The information there.
        reach: (weights,) How much a unit of each weight changes a penalty.
        observations: The summed frequency.
    """
    usual = np.all(np.asarray(prior.sigma) == WEAK_SIGMA) and not np.any(prior.mu)
    if usual and not drifting(fit.weights, information, prior, reach).any():
        return np.zeros(len(fit.weights), bool)
    # The weaker prior is scaled to the data, to stay clear of their rounding error.
    sigma = 1e5 / np.sqrt(max(observations, 1e-3))
    faint = Prior(0, max(sigma, 10 * WEAK_SIGMA) / np.clip(reach, 1e-12, 1), prior.negative)
    likelihood = make_likelihood()
    weights = optimize(likelihood, faint, fit.weights, tolerance=1e-13, warn=False).weights
    likelihood.evaluate(weights)
    return drifting(weights, likelihood.information(), faint, reach)


def drifting(weights: Array, information: Array, prior: Prior, reach: Array) -> Array:
    """Whether a weaker prior would move each weight enough to matter, given its `reach`.

    The drift is dw / d log σ² = H⁻¹ (w - μ) / σ², by the implicit function theorem.
    """
    free, precisions = prior.free(weights), prior.precisions(len(weights))
    curvature = (information + np.diag(np.maximum(precisions, 1e-30)))[free][:, free]
    drift = np.zeros(len(weights))
    pull = (precisions * (weights - prior.mu))[free]
    drift[free] = np.linalg.solve(curvature, pull) if pull.any() else 0
    return abs(drift) * reach > _DRIFT
