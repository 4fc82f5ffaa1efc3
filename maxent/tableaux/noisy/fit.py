"""A fit of Noisy HG or Stochastic OT, and its statistics."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from fsa.errors import InputError, listing, notify
from maxent.fitting.prior import Prior
from maxent.tableaux.fit import TableauFit, likelihood_ratio_test
from maxent.tableaux.noisy.model import NoisyModel
from maxent.tableaux.scales import Term, as_list
from maxent.tableaux.tableaux import Tableaux

CENTRE = 100.0  # of ranking values, by custom


def fit_noisy(
    tableaux: Tableaux, prior: Prior, terms: Sequence[Term], framework: str, noise: float
) -> NoisyFit:
    """The weights or ranking values of greatest likelihood."""
    if not 0 < noise < np.inf:
        raise InputError("`noise` must be above 0")
    model, size = NoisyModel.of(tableaux, terms, framework, noise), len(tableaux.constraints)
    if model.ranks:
        ranked = np.arange(size) < size - len(terms)
        prior = Prior(prior.mu + CENTRE * ranked, prior.sigma, negative=True)
        if tableaux.fixed:
            notify("the file's fixed rankings hold in `rank` and `typology`, but not in a fit")
    return NoisyFit(model, prior, model.best_fit(prior), terms, framework)


@dataclass(frozen=True, eq=False, repr=False)
class NoisyFit(TableauFit[Tableaux]):
    """Weights, or ranking values, under which some responses may be impossible."""

    model: NoisyModel

    @property
    def noise(self) -> float:
        """The standard deviation of the noise that the values go with."""
        return self.model.noise

    @property
    def log_likelihood(self) -> float:
        """Σ frequency × log P(candidate). It is -inf if an observed candidate can never win."""
        return -np.inf if len(self.model.likelihood.impossible) else self.fit.log_likelihood

    @property
    def cautions(self) -> list[str]:
        """In plain words, what should not be read into the values."""
        tableaux, rows = self.tableaux, self.model.likelihood.impossible
        if not len(rows):
            return super().cautions
        names = (f"{tableaux.inputs[tableaux.owners[r]]} → {tableaux.candidates[r]}" for r in rows)
        return [
            f"In {self.framework}, no values ever give {listing(dict.fromkeys(names), 4)}, as "
            "rivals bound them. So the log-likelihood is -inf. The values are fitted to the other "
            f"responses, whose log-likelihood is {self.fit.log_likelihood:.3f}.",
            *super().cautions,
        ]

    def summary(self) -> dict[str, Any]:
        """That of any fit, with the noise, and the responses that this framework cannot give."""
        impossible = float(self.tableaux.frequencies[self.model.likelihood.impossible].sum())
        return super().summary() | {
            "noise": self.noise,
            "impossible_responses": impossible,
            "log_likelihood_of_possible": self.fit.log_likelihood,
        }

    def likelihood_ratio(self, constraints: str | Iterable[str]) -> dict[str, Any]:
        """The χ² test of scales. Without a constraint, the grammar is not nested in this one.

        Such a grammar has `df` 0 and no p value, and is compared by its criteria.
        """
        smaller = self.without(names := as_list(constraints))
        is_nested = len(smaller.weights) == len(self.weights)
        df = self.parameters - smaller.parameters if is_nested else 0
        if not df:
            notify(f"in {self.framework} a constraint takes its noise with it; compare by AIC")
        test = likelihood_ratio_test(", ".join(names), self, smaller, df)
        return test if df else test | {"chi_square": np.nan}
