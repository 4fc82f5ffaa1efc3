"""A fit whose weights vary by group, and its statistics."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from fsa.arrays import Array
from fsa.errors import listing, quote
from fsa.formats.tables import from_records
from fsa.tables import frame
from maxent.fitting.prior import Prior
from maxent.tableaux.fit import TableauFit, likelihood_ratio_test
from maxent.tableaux.mixed.effects import Effect
from maxent.tableaux.mixed.model import MixedModel
from maxent.tableaux.model import MaxEntModel
from maxent.tableaux.scales import Term
from maxent.tableaux.tableaux import Tableaux
from maxent.tableaux.weights import best_fit

if TYPE_CHECKING:
    from pandas import DataFrame

_FEW_RESPONSES = 5  # for each group


def fit_mixed(
    tableaux: Tableaux, prior: Prior, terms: Sequence[Term], effects: Sequence[Effect]
) -> MixedFit:
    """The weights and variances of greatest marginal likelihood."""
    model, fit = MixedModel.fitted(tableaux, prior, effects)
    return MixedFit(model, prior, fit, terms)


@dataclass(frozen=True, eq=False, repr=False)
class MixedFit(TableauFit[Tableaux]):
    """Shared weights, and each one's variance by group. The log-likelihood is the marginal one."""

    model: MixedModel

    @property
    def effects(self) -> Sequence[Effect]:
        """Which weights vary, and over which groups."""
        return self.model.effects

    @property
    def variances(self) -> Array:
        """The variance of each constraint of each effect, in turn."""
        return self.model.variances

    @property
    def standard_deviations(self) -> dict[str, dict[str, float]]:
        """For each column and constraint, how far the groups' weights spread."""
        spreads = iter(np.sqrt(self.variances).tolist())
        return {e.column: {name: next(spreads) for name in e.constraints} for e in self.effects}

    def group_weights(self) -> DataFrame:
        """`column`, `group`, `constraint`, the likeliest `deviation`, and `weight` with it."""
        weights = self.weights
        return frame(
            from_records(
                {"column": effect.column, "group": group, "constraint": name}
                | {"deviation": deviation, "weight": weights.get(name, 0) + deviation}
                for effect, deviations in self.model.deviations(self.fit.weights)
                for group, row in zip(effect.groups, deviations.tolist(), strict=True)
                for name, deviation in zip(effect.constraints, row, strict=True)
            )
        )

    def variation_test(self, column: str) -> dict[str, Any]:
        """The χ² test against the grammar in which no weight varies by this column."""
        others = [effect for effect in self.effects if effect.column != column]
        tableaux, prior = self.tableaux, self.prior
        smaller: TableauFit[Tableaux]
        if others:
            smaller = fit_mixed(tableaux, prior, self.terms, others)
        else:
            smaller = TableauFit(MaxEntModel(tableaux), prior, best_fit(tableaux, prior))
        df = self.parameters - smaller.parameters
        return likelihood_ratio_test(f"random {column}", self, smaller, df)

    @property
    def cautions(self) -> list[str]:
        """In plain words, what should not be read into the weights and their spreads."""
        cautions = super().cautions
        for effect in self.effects:
            if names := effect.confounded():
                cautions.append(
                    f"The data fix only sums of the variances of {listing(names, 20)} by "
                    f"{quote(effect.column)}, as these constraints tell the same rivals apart. "
                    f"{names[0]}:{effect.column} as the random effect varies that weight alone."
                )
            if self.tableaux.frequencies.sum() < _FEW_RESPONSES * len(effect.groups):
                cautions.append(
                    f"There are under {_FEW_RESPONSES} responses for each {quote(effect.column)}, "
                    "so Laplace's approximation may misjudge the variances."
                )
        return cautions

    def summary(self) -> dict[str, Any]:
        """That of any fit, and each `random` column's groups and standard deviations."""
        spreads = self.standard_deviations
        random = {
            e.column: {"groups": len(e.groups), "standard_deviations": spreads[e.column]}
            for e in self.effects
        }
        return super().summary() | {"random": random}

    def show(self) -> DataFrame:
        """That of any fit, and a column such as `sd_by_Speaker` for each random effect."""
        table = super().show()
        for column, spreads in self.standard_deviations.items():
            table[f"sd_by_{column}"] = [spreads.get(n, np.nan) for n in self.tableaux.constraints]
        return table
