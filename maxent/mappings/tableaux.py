"""Pairs as tableaux whose rivals are not listed, so that the statistics of tableaux serve them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from fsa.arrays import Array
from fsa.machines.sums import DivergenceError
from fsa.mappings.candidates import log_probabilities
from fsa.mappings.grammar import MappingGrammar
from fsa.tables import frame
from maxent.fitting.optimizer import Fit, optimize
from maxent.fitting.prior import Prior
from maxent.mappings.likelihood import PairLikelihood
from maxent.mappings.training import Observations
from maxent.mappings.weights import best_fit, finite_start
from maxent.tableaux import identifiability
from maxent.tableaux.estimates import Estimates
from maxent.tableaux.identifiability import Contrasts
from maxent.tableaux.rows import Rows

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, eq=False, repr=False)
class PairRows(Rows):
    """A row for each pair. Its alignment is hidden, and its rivals are all other outputs.

    Attributes:
        grammar: The constraints, whose machine counts the violations. Its weights are not used.
        data: The pairs.
    """

    grammar: MappingGrammar
    data: Observations

    @classmethod
    def of(cls, grammar: MappingGrammar, data: Observations) -> PairRows:
        """The rows of some pairs."""
        inputs, outputs = data.texts
        return cls(
            constraints=grammar.labels,
            inputs=[inputs.words[row] for row in data.starts.tolist()],
            starts=data.starts,
            candidates=outputs.words,
            frequencies=data.frequencies,
            grammar=grammar,
            data=data,
            source=inputs.source,
        )

    def __repr__(self) -> str:
        return f"<{len(self.data):,} pairs with {len(self.constraints):,} constraints>"

    def likelihood(self, frequencies: Array | None = None) -> PairLikelihood:
        """The likelihood of the observed frequencies, or of others."""
        frequencies = self.frequencies if frequencies is None else frequencies
        return PairLikelihood(self.grammar.machine, self.data, frequencies)

    def select(self, places: Sequence[int]) -> PairRows:
        constraints = tuple(self.grammar.constraints[place] for place in places)
        weights = self.grammar.weights[list(places)]
        grammar = replace(self.grammar, constraints=constraints, weights=weights)
        return replace(self, constraints=grammar.labels, grammar=grammar)


@dataclass(frozen=True, eq=False)
class PairModel:
    """The `TableauModel` of MaxEnt over all of GEN's outputs."""

    tableaux: PairRows

    extra_parameters = 0
    degrees_of_freedom = np.inf

    @cached_property
    def contrasts(self) -> Contrasts:
        # Under low weights every difference between candidates shows in their covariance.
        likelihood = self.tableaux.likelihood(np.sign(self.tableaux.frequencies))
        finite_start(likelihood)
        covariance = likelihood.curvature()
        varies = covariance.diagonal() > 1e-10
        return Contrasts.of(covariance * np.outer(varies, varies))

    def information(self, fit: Fit, prior: Prior) -> Array:
        """The observed information."""
        likelihood = self.tableaux.likelihood()
        likelihood.evaluate(fit.weights)
        return likelihood.information()

    def unbounded(self, fit: Fit, prior: Prior, information: Array) -> Array:
        # Only which outputs occur matters to this, and large counts would add rounding errors.
        seen = np.sign(self.tableaux.frequencies)
        return identifiability.unbounded(
            lambda: self.tableaux.likelihood(seen).aligned_by(fit.weights),
            fit,
            prior,
            information,
            reach=np.ones(len(fit.weights)),  # the nearest rivals are a violation apart
            observations=seen.sum(),
        )

    def log_likelihood(self, weights: Array, frequencies: Array) -> float:
        return -self.tableaux.likelihood(frequencies).evaluate(weights)[0]

    def predict(self, weights: Array, tableaux: PairRows, temperature: float) -> DataFrame:
        machine, data = tableaux.grammar.machine, tableaux.data
        contexts, scaled = machine.contexts(data.inputs), weights / temperature
        predicted = np.exp(log_probabilities(machine, contexts, scaled, data.owners, data.outputs))
        totals = np.where(tableaux.totals > 0, tableaux.totals, np.nan)
        observed = tableaux.frequencies / totals[data.owners]
        columns = {
            "input": data.texts.inputs.words,
            "output": tableaux.candidates,
            "frequency": tableaux.frequencies,
        }
        return frame(
            columns | {"observed": observed, "predicted": predicted, "error": predicted - observed}
        )

    def refit(
        self, tableaux: PairRows, prior: Prior, start: Array, afresh: bool
    ) -> tuple[PairModel, Fit]:
        """Hidden alignments can give several optima, so it always stays near the `start`."""
        return PairModel(tableaux), optimize(tableaux.likelihood(), prior, start)

    def reduced(self, full: Estimates, kept: Array) -> tuple[PairModel, Fit]:
        places = np.flatnonzero(kept)
        tableaux, start = self.tableaux.select(places.tolist()), full.fit.weights[kept]
        likelihood = tableaux.likelihood()
        try:
            fit = best_fit(likelihood, full.prior.take(places), start)
        except DivergenceError:  # without Dep, every output has the probability 0
            fit = Fit(start, -np.inf, np.inf, converged=True, iterations=0)
        return PairModel(tableaux), fit
