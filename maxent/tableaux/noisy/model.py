"""Noisy HG and Stochastic OT, fitted by Fisher scoring from several starts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from fsa.arrays import Array
from fsa.errors import InputError
from maxent.fitting.optimizer import Fit, optimize
from maxent.fitting.prior import WEAK_SIGMA, Prior
from maxent.tableaux.estimates import Estimates
from maxent.tableaux.identifiability import Contrasts, drifting
from maxent.tableaux.noisy.likelihood import NoisyLikelihood
from maxent.tableaux.scales import Term, kept_terms
from maxent.tableaux.tableaux import Tableaux
from maxent.tableaux.weights import best_fit

if TYPE_CHECKING:
    from pandas import DataFrame

_RESTARTS = 3


@dataclass(frozen=True, eq=False)
class NoisyModel:
    """The `TableauModel` of weights or ranking values. `noise` is a standard deviation."""

    tableaux: Tableaux
    terms: Sequence[Term]
    framework: str
    noise: float
    likelihood: NoisyLikelihood

    degrees_of_freedom = np.inf

    @classmethod
    def of(
        cls, tableaux: Tableaux, terms: Sequence[Term], framework: str, noise: float
    ) -> NoisyModel:
        """The model of these tableaux."""
        likelihood = NoisyLikelihood(tableaux, terms, framework, noise)
        return cls(tableaux, terms, framework, noise, likelihood)

    @property
    def ranks(self) -> bool:
        """Whether the parameters are ranking values."""
        return self.framework == "stochastic-ot"

    @property
    def extra_parameters(self) -> int:
        return -1 if self.ranks else 0  # only differences of ranking values matter

    @cached_property
    def contrasts(self) -> Contrasts:
        if self.ranks:  # violations do not add up, so `undetermined` goes by the prior's part alone
            return Contrasts(flat=np.zeros((self.likelihood.size, 0)))
        return Contrasts.of(self.tableaux.contrasts())

    def best_fit(self, prior: Prior) -> Fit:
        """The best of some starts. Noisy HG without hidden structure has one optimum."""
        size = self.likelihood.size
        starts = [np.zeros(size) + prior.mu]
        spacing = self.noise * (np.arange(size) < size - len(self.terms))  # 0 for the scales
        if self.ranks:
            order = best_fit(self.tableaux, Prior()).weights.argsort(kind="stable").argsort()
            starts.append(starts[0] + spacing * (order - order.mean()))
            normals = np.random.default_rng(0).normal(size=(_RESTARTS, size))
            starts += list(starts[0] + spacing * normals)
        elif self.tableaux.overt is not None:
            starts.append(best_fit(self.tableaux, prior).weights * self.noise)
        trials = (optimize(self.likelihood, prior, s, tolerance=1e-3, warn=False) for s in starts)
        return self._polished(prior, min(trials, key=lambda fit: round(fit.objective, 2)).weights)

    def information(self, fit: Fit, prior: Prior) -> Array:
        """The expected (Fisher) information."""
        self.likelihood.evaluate(fit.weights)
        information = self.likelihood.information()
        if not self.ranks:
            return information
        # Holding the mean still makes each standard error that of a distance from it.
        held = _tied_together(information, len(information) - len(self.terms), self.noise)
        return information + 1e4 * (1 + information.max()) * np.outer(held, held)

    def unbounded(self, fit: Fit, prior: Prior, information: Array) -> Array:
        # A normal tail is thin, so such a value drifts by a tenth of the noise or more.
        reach = np.full(len(fit.weights), 0.2 / self.noise)
        return drifting(fit.weights, information, prior, reach) & prior.weak

    def log_likelihood(self, weights: Array, frequencies: Array) -> float:
        """That of the responses that are possible."""
        return -self.likelihood.observing(frequencies).evaluate(weights)[0]

    def predict(self, weights: Array, tableaux: Tableaux, temperature: float) -> DataFrame:
        """The temperature multiplies the noise. A ranking has no penalties."""
        likelihood = self.likelihood
        if tableaux is not self.tableaux:
            likelihood = NoisyLikelihood(tableaux, self.terms, self.framework, self.noise)
        penalties = tableaux.violations @ weights
        if self.ranks:
            penalties = np.full(len(penalties), np.nan)
        if self.ranks and np.ptp(weights) / self.noise / temperature > 10_000:
            raise InputError("this temperature leaves almost no noise; use `rank`, or raise it")
        probabilities = np.exp(likelihood.log_probabilities(weights / temperature))
        return tableaux.compared(penalties, probabilities)

    def refit(
        self, tableaux: Tableaux, prior: Prior, start: Array, afresh: bool
    ) -> tuple[NoisyModel, Fit]:
        """The tableaux must have the same candidates."""
        likelihood = self.likelihood.observing(tableaux.frequencies)
        model = replace(self, tableaux=tableaux, likelihood=likelihood)
        return model, model.best_fit(prior) if afresh else model._polished(prior, start)

    def reduced(self, full: Estimates, kept: Array) -> tuple[NoisyModel, Fit]:
        """The other constraints go, and their noise with them."""
        if not kept.any():
            raise InputError(f"{self.framework} needs a constraint; keep one")
        places, terms = np.flatnonzero(kept), kept_terms(self.terms, kept)
        tableaux = self.tableaux.select(places.tolist())
        model = NoisyModel.of(tableaux, terms, self.framework, self.noise)
        return model, model.best_fit(full.prior.take(places))

    def _polished(self, prior: Prior, start: Array) -> Fit:
        tolerance = self.likelihood.precision * max(1, self.tableaux.frequencies.sum())
        return optimize(self.likelihood, prior, start, tolerance=tolerance)


def _tied_together(information: Array, constraints: int, noise: float) -> Array:
    """Whether each value is in the largest set whose distances are known to within the noise.

    A value that is free to wander would take the mean along, and so unsettle all the others.
    """
    ranked = np.arange(len(information)) < constraints
    covariance = np.linalg.inv(information + np.eye(len(information)) / WEAK_SIGMA**2)
    variances = covariance.diagonal()
    of_distances = variances[:, None] + variances - 2 * covariance  # (values, values)
    tied = (of_distances < noise**2) & np.outer(ranked, ranked)
    largest = tied[tied.sum(axis=1).argmax()]
    return largest if largest.sum() > 1 else ranked
