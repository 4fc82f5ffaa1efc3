"""What a fit asks of its framework, and the answers for plain MaxEnt."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Protocol, Self, TypeVar

import numpy as np

from fsa.arrays import Array
from maxent.fitting.optimizer import Fit, optimize
from maxent.fitting.prior import Prior
from maxent.tableaux import identifiability
from maxent.tableaux.estimates import Estimates, Informative
from maxent.tableaux.identifiability import Contrasts
from maxent.tableaux.rows import Rows
from maxent.tableaux.tableaux import Tableaux
from maxent.tableaux.weights import refit_without

if TYPE_CHECKING:
    from pandas import DataFrame

Data = TypeVar("Data", bound=Rows)


class TableauModel(Informative, Protocol[Data]):
    """The likelihood of some tableaux in one framework, as a function of their weights."""

    @property
    def tableaux(self) -> Data:
        """The data, with a constraint's name for each weight."""

    @property
    def extra_parameters(self) -> int:
        """What the criteria add to the number of weights."""

    @property
    def degrees_of_freedom(self) -> float:
        """Those of a Wald interval, or inf."""

    def log_likelihood(self, weights: Array, frequencies: Array) -> float:
        """That of other frequencies of the same candidates."""

    def predict(self, weights: Array, tableaux: Data, temperature: float) -> DataFrame:
        """Observed beside predicted, for its own tableaux or others with the same constraints."""

    def refit(self, tableaux: Data, prior: Prior, start: Array, afresh: bool) -> tuple[Self, Fit]:
        """The model of resampled data, and its fit. `afresh` lets it ignore the `start`."""

    def reduced(self, full: Estimates, kept: Array) -> tuple[Self, Fit]:
        """The model with only the `kept` weights, and its fit."""


@dataclass(frozen=True, eq=False)
class MaxEntModel:
    """MaxEnt over listed candidates (Goldwater and Johnson 2003): a conditional logit model.

    Attributes:
        whole: The tableaux.
        columns: If it uses only some of their constraints, which.
    """

    whole: Tableaux
    columns: list[int] | None = None

    extra_parameters = 0
    degrees_of_freedom = np.inf

    @cached_property
    def tableaux(self) -> Tableaux:
        # A likelihood ratio test never asks for these, and so copies no violations.
        return self.whole if self.columns is None else self.whole.select(self.columns)

    @cached_property
    def contrasts(self) -> Contrasts:
        return Contrasts.of(self.tableaux.contrasts())

    def information(self, fit: Fit, prior: Prior) -> Array:
        """The observed information."""
        likelihood = self.tableaux.likelihood()
        likelihood.evaluate(fit.weights)
        return likelihood.information()

    def unbounded(self, fit: Fit, prior: Prior, information: Array) -> Array:
        return identifiability.unbounded_in(self.tableaux, fit, prior, information)

    def log_likelihood(self, weights: Array, frequencies: Array) -> float:
        return -self.tableaux.likelihood(frequencies).evaluate(weights)[0]

    def predict(self, weights: Array, tableaux: Tableaux, temperature: float) -> DataFrame:
        return tableaux.predict(weights, temperature)

    def refit(
        self, tableaux: Tableaux, prior: Prior, start: Array, afresh: bool
    ) -> tuple[MaxEntModel, Fit]:
        # With hidden structure, stay near the optimum that the restarts found.
        first = None if afresh and tableaux.overt is None else start
        return MaxEntModel(tableaux), optimize(tableaux.likelihood(), prior, first)

    def reduced(self, full: Estimates, kept: Array) -> tuple[MaxEntModel, Fit]:
        fit = refit_without(self.tableaux, full.prior, full.fit, full.information, kept)
        return MaxEntModel(self.tableaux, np.flatnonzero(kept).tolist()), fit
