"""MaxEnt with random slopes: a mixed-effects conditional logit model."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from fsa.arrays import Array, log_softmax
from fsa.errors import InputError
from maxent.fitting.choices import dense
from maxent.fitting.optimizer import Fit, optimize
from maxent.fitting.prior import Prior
from maxent.tableaux import identifiability
from maxent.tableaux.estimates import Estimates
from maxent.tableaux.identifiability import Contrasts
from maxent.tableaux.mixed.effects import Effect
from maxent.tableaux.mixed.laplace import MarginalLikelihood
from maxent.tableaux.scales import prior_and
from maxent.tableaux.tableaux import Tableaux
from maxent.tableaux.weights import best_fit

if TYPE_CHECKING:
    from pandas import DataFrame

_STEP = 1e-4  # of the finite differences


@dataclass(frozen=True, eq=False)
class MixedModel:
    """The `TableauModel` of the shared weights, given the effects' fitted `variances`."""

    tableaux: Tableaux
    effects: Sequence[Effect]
    variances: Array

    @classmethod
    def fitted(
        cls, tableaux: Tableaux, prior: Prior, effects: Sequence[Effect], start: Array | None = None
    ) -> tuple[MixedModel, Fit]:
        """Maximum marginal likelihood. A `start` has the weights and then the variances."""
        if tableaux.overt is not None:
            raise InputError(
                "`random` is not fitted with hidden structure; use `scale`, or drop that"
            )
        size, likelihood = len(tableaux.constraints), MarginalLikelihood(tableaux, effects)
        if start is None:
            reach = np.concatenate([abs(effect.marks).max(axis=0) for effect in effects])
            variances = 0.25 / np.where(reach, reach, 1) ** 2
            start = np.append(best_fit(tableaux, prior).weights, variances)
        whole = prior_and(prior, size, np.full(likelihood.size - size, np.inf), negative=False)
        fit = optimize(likelihood, whole, start, tolerance=1e-9)
        return cls(tableaux, effects, fit.weights[size:]), replace(fit, weights=fit.weights[:size])

    @property
    def extra_parameters(self) -> int:
        return len(self.variances)

    @property
    def degrees_of_freedom(self) -> float:
        return min(len(effect.groups) for effect in self.effects) - 1

    @cached_property
    def contrasts(self) -> Contrasts:
        return Contrasts.of(self.tableaux.contrasts())

    def information(self, fit: Fit, prior: Prior) -> Array:
        """The observed information of the profile likelihood, with the variances refitted."""
        likelihood = MarginalLikelihood(self.tableaux, self.effects)
        point, free = np.append(fit.weights, self.variances), prior.free(fit.weights)
        size, gradient = len(fit.weights), likelihood.evaluate(point)[1]
        approximate = likelihood.curvature()
        # Differences of the gradient, along directions that whiten the approximate curvature.
        # Each basis is (parameters, directions): first the weights', and then the variances'.
        bases = []
        for places in np.flatnonzero(free), size + np.flatnonzero(self.variances > 1e-6):
            scales = np.sqrt(approximate.diagonal()[places]) + 1e-150
            block = approximate[places][:, places]
            values, vectors = np.linalg.eigh(block / np.outer(scales, scales))
            basis = np.zeros((len(point), len(places)))
            basis[places] = vectors / scales[:, None] / np.sqrt(np.maximum(values, 1e-8))
            bases.append(basis[:, (values > 1e-8) & (abs(basis).max(axis=0) < 1e3)])
        axes, count = np.hstack(bases), bases[0].shape[1]
        slopes = [likelihood.evaluate(point + _STEP * axis)[1] - gradient for axis in axes.T]
        hessian = np.reshape(slopes, axes.T.shape) @ axes / _STEP
        hessian = (hessian + hessian.T) / 2
        # The Schur complement takes out the variances' block.
        inverse = np.linalg.pinv(hessian[count:, count:], rcond=1e-3, hermitian=True)
        explained = hessian[:count, count:] @ inverse @ hessian[count:, :count]
        shared = hessian[:count, :count] - explained
        # Back to weights. Directions that were left out keep their approximate curvature.
        back = (approximate @ axes)[:size, :count]
        return approximate[:size, :size] + back @ (shared - np.eye(count)) @ back.T

    def unbounded(self, fit: Fit, prior: Prior, information: Array) -> Array:
        return identifiability.unbounded_in(self.tableaux, fit, prior, information)

    def log_likelihood(self, weights: Array, frequencies: Array) -> float:
        """The marginal one."""
        likelihood = MarginalLikelihood(self.tableaux.observing(frequencies), self.effects)
        return -likelihood.evaluate(np.append(weights, self.variances))[0]

    def predict(self, weights: Array, tableaux: Tableaux, temperature: float) -> DataFrame:
        """A group that was not fitted has the shared weights."""
        penalties = tableaux.violations @ weights
        for effect, deviations in self.deviations(weights):
            rows = dict(zip(effect.groups, deviations, strict=True))
            unseen = np.zeros(len(effect.constraints))
            cells = tableaux.labels.get(effect.column, [""] * len(penalties))
            marks = effect.marks  # all that is left of a constraint whose shared weight was dropped
            if {*effect.constraints} <= {*tableaux.constraints} or tableaux is not self.tableaux:
                marks = dense(tableaux.violations[:, list(map(tableaux.place, effect.constraints))])
            penalties += (marks * np.array([rows.get(cell, unseen) for cell in cells])).sum(axis=1)
        logs = log_softmax(-penalties / temperature, tableaux.starts)
        return tableaux.compared(penalties, np.exp(logs))

    def deviations(self, weights: Array) -> Iterator[tuple[Effect, Array]]:
        """Each effect with its conditional modes, (groups, constraints)."""
        likelihood = MarginalLikelihood(self.tableaux, self.effects)
        likelihood.evaluate(np.append(weights, self.variances))
        parts = np.split(likelihood.deviations, np.cumsum([effect.size for effect in self.effects]))
        for effect, part in zip(self.effects, parts, strict=False):
            yield effect, part.reshape(len(effect.groups), -1)

    def refit(
        self, tableaux: Tableaux, prior: Prior, start: Array, afresh: bool
    ) -> tuple[MixedModel, Fit]:
        effects = [effect.regrouped(tableaux) for effect in self.effects]
        point = None if afresh else np.append(start, self.variances)
        return self.fitted(tableaux, prior, effects, point)

    def reduced(self, full: Estimates, kept: Array) -> tuple[MixedModel, Fit]:
        """The other shared weights are held at 0. The groups still vary about that."""
        places, start = np.flatnonzero(kept), np.append(full.fit.weights[kept], self.variances)
        tableaux = self.tableaux.select(places.tolist())
        return self.fitted(tableaux, full.prior.take(places), self.effects, start)
