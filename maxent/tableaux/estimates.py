"""How well the data fix each fitted weight: standard errors, intervals and identifiability."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from fsa.arrays import Array
from fsa.errors import InputError
from maxent.fitting.optimizer import Fit
from maxent.fitting.prior import Prior
from maxent.tableaux.identifiability import Contrasts


class Informative(Protocol):
    """What `Estimates` asks of a likelihood."""

    @property
    def contrasts(self) -> Contrasts:
        """Which combinations of weights it depends on."""

    def information(self, fit: Fit, prior: Prior) -> Array:
        """(weights, weights) The information matrix at the fit's weights."""

    def unbounded(self, fit: Fit, prior: Prior, information: Array) -> Array:
        """Whether each weight would grow without limit but for the prior."""


@dataclass(frozen=True, eq=False)
class Estimates:
    """The statistics of a fit's weights, as arrays, each computed when first asked for."""

    fit: Fit
    likelihood: Informative
    prior: Prior

    @cached_property
    def information(self) -> Array:
        """(weights, weights) The likelihood's curvature at the fit."""
        return self.likelihood.information(self.fit, self.prior)

    @cached_property
    def covariance(self) -> Array:
        """The inverse of the objective's Hessian: the Laplace approximation to the posterior.

        It is 0 for a weight that is held at 0.
        """
        size, is_free = len(self.fit.weights), self.prior.free(self.fit.weights)
        free = np.ix_(is_free, is_free)
        curvature = (self.information + np.diag(self.prior.precisions(size)))[free]
        # Scaled to a unit diagonal, so that the pseudoinverse's cutoff does not depend on units.
        units = np.sqrt(np.where(curvature.diagonal() > 0, curvature.diagonal(), 1))
        units = np.outer(units, units)
        covariance = np.zeros((size, size))
        covariance[free] = np.linalg.pinv(curvature / units, rcond=1e-14, hermitian=True) / units
        return covariance

    @property
    def rank(self) -> int:
        """The number of independent combinations of weights that the data fix."""
        return len(self.fit.weights) - self._flat.shape[1]

    @cached_property
    def unbounded(self) -> Array:
        """Whether each weight would grow without limit but for the prior, as under separation."""
        return self.likelihood.unbounded(self.fit, self.prior, self.information)

    @cached_property
    def undetermined(self) -> Array:
        """Whether each weight is not identifiable: it could change and alter no prediction."""
        # Besides those in the null space, any that owes a tenth of its variance to a weak prior.
        covariance, precisions = self.covariance, self.prior.precisions(len(self.fit.weights))
        from_prior = covariance**2 @ (precisions * self.prior.weak) > covariance.diagonal() / 10
        if from_prior.any():
            from_prior &= ~self.unbounded
        return from_prior | ((self._flat**2).sum(axis=1) > 1e-9)

    @cached_property
    def standard_errors(self) -> Array:
        """From the `covariance`; NaN for a weight at 0 or one that the data do not fix."""
        variances = self.covariance.diagonal()
        fixed = (variances > 0) & ~self.undetermined & ~self.unbounded
        return np.sqrt(np.where(fixed, variances, np.nan))

    def intervals(self, level: float, degrees_of_freedom: float = np.inf) -> Array:
        """(weights, 2) Wald intervals, from the normal distribution or else from Student's t."""
        from statistics import NormalDist

        if not 0 < level < 1:
            raise InputError("the level must be between 0 and 1")
        critical = NormalDist().inv_cdf((1 + level) / 2)
        if degrees_of_freedom < np.inf:
            from scipy.special import stdtrit

            critical = float(stdtrit(degrees_of_freedom, (1 + level) / 2))
        return self.fit.weights[:, None] + np.outer(self.standard_errors, [-critical, critical])

    @cached_property
    def _flat(self) -> Array:
        return self.likelihood.contrasts.flat_directions(held=~self.prior.free(self.fit.weights))
