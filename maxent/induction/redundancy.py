"""Finds redundant constraints, by backward elimination without refitting."""

from __future__ import annotations

import numpy as np

from fsa.arrays import Array
from maxent.fitting.strings import StringLikelihood


def redundant_constraints(
    likelihood: StringLikelihood, weights: Array, given: int, least: float
) -> list[int]:
    """The constraints that can go, each at a loss of less than `least` in log-likelihood.

    With the other weights held, a constraint's loss is about E (exp(w) - 1) - w O. Refitting them
    leaves only the share of it that their violations do not predict: 1 - R², or the inverse of its
    variance inflation factor.

    Args:
        likelihood: The likelihood, last evaluated at `weights`.
        weights: (constraints,) The fitted weights.
        given: How many constraints at the head of the list must stay.
        least: The loss that is worth a constraint.
    """
    learned = np.arange(len(weights)) >= given
    redundant = np.flatnonzero(learned & (weights <= 0)).tolist()
    alone = likelihood.expected * np.expm1(weights) - weights * likelihood.observed
    covariance = likelihood.curvature()  # (constraints, constraints)
    covariance += np.diag(1e-6 * covariance.diagonal() + 1e-9)  # two may be exactly alike
    while True:
        # One goes at a time, since of two that do the same work only one is redundant.
        left = np.setdiff1d(np.arange(len(weights)), redundant)
        block = covariance[np.ix_(left, left)]
        inverse_vif = 1 / abs(block.diagonal() * np.linalg.inv(block).diagonal())
        losses = np.where(learned[left], alone[left] * inverse_vif, np.inf)
        if losses.min() >= least:
            return redundant
        redundant.append(int(left[losses.argmin()]))
