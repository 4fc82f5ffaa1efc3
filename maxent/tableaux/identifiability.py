"""Which weights the data leave open, and which they push without limit."""

from __future__ import annotations

import numpy as np

from fsa.arrays import Array
from maxent.fitting.choices import dense, gram
from maxent.fitting.optimizer import Fit, optimize
from maxent.fitting.prior import WEAK_SIGMA, Prior
from maxent.tableaux.tableaux import Tableaux


def flat_directions(tableaux: Tableaux) -> Array:
    """An orthonormal basis of the changes of weight that alter no observed tableau's predictions.

    Each weight is measured in units of its constraint's spread within tableaux.
    """
    rows = np.flatnonzero((tableaux.totals > 0)[tableaux.owners])
    differences = (
        tableaux.violations[rows] - tableaux.violations[tableaux.starts[tableaux.owners[rows]]]
    )
    products = gram(differences)
    scales = np.sqrt(np.where(products.diagonal() > 0, products.diagonal(), 1))
    values, vectors = np.linalg.eigh(products / np.outer(scales, scales))
    return vectors[:, values < 1e-11]


def unbounded(tableaux: Tableaux, prior: Prior, fit: Fit, information: Array) -> Array:
    """Whether each weight keeps growing as the prior weakens.

    A weight with a finite best value settles, so its drift vanishes with 1/σ². One that only
    rules out unobserved candidates gains about 1 / (its margin) for every e-fold of σ².
    """
    size = len(fit.weights)
    reach = dense(abs(tableaux.violations).max(axis=0)).ravel()

    def drifting(weights: Array, information: Array, prior: Prior) -> Array:
        free, precisions = (weights > 0) | prior.negative, prior.precisions(size)
        curvature = (information + np.diag(precisions))[free][:, free]
        drift = np.zeros(size)
        drift[free] = np.linalg.solve(curvature, (precisions * (weights - prior.mu))[free])
        return abs(drift) * reach > 0.01

    usual = np.all(np.asarray(prior.sigma) == WEAK_SIGMA) and not np.any(prior.mu)
    if usual and not drifting(fit.weights, information, prior).any():
        return np.zeros(size, bool)
    # The weaker prior is scaled to the data, to stay clear of their rounding error.
    sigma = 1e5 / np.sqrt(max(tableaux.frequencies.sum(), 1e-3))
    faint = Prior(0, max(sigma, 10 * WEAK_SIGMA), prior.negative)
    likelihood = tableaux.likelihood()
    weights = optimize(likelihood, faint, fit.weights, tolerance=1e-13, warn=False).weights
    likelihood.evaluate(weights)
    return drifting(weights, likelihood.information(), faint)
