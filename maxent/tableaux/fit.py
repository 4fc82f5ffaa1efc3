"""A fit as a whole: its criteria, tests, predictions and summary."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING, Any, Generic, Self, cast

import numpy as np

from fsa.arrays import Array
from fsa.errors import InputError, listing, notify
from fsa.tables import frame
from maxent.fitting.optimizer import Fit
from maxent.fitting.prior import Prior
from maxent.tableaux.cautions import cautions_of
from maxent.tableaux.estimates import Estimates
from maxent.tableaux.files import TableauData, read_alike
from maxent.tableaux.markup import so_many
from maxent.tableaux.model import Data, TableauModel
from maxent.tableaux.scales import Term, as_list, kept_terms, with_terms
from maxent.tableaux.tableaux import Tableaux

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, eq=False, repr=False)
class TableauFit(Generic[Data]):
    """Fitted weights, with what a paper would report of them, computed when first asked for.

    The `model` has all that depends on the framework, and the `estimates` have the statistics.
    The last columns of the `tableaux` are those of the `terms`, whose weights are the scales.
    """

    model: TableauModel[Data]
    prior: Prior
    fit: Fit
    terms: Sequence[Term] = ()
    framework: str = "maxent"

    @property
    def tableaux(self) -> Data:
        """What was fitted."""
        return self.model.tableaux

    @cached_property
    def estimates(self) -> Estimates:
        """The statistics of `fit.weights`, before they are named or divided by their `units`."""
        return Estimates(self.fit, self.model, self.prior)

    @property
    def weights(self) -> dict[str, float]:
        """Each constraint's weight, in the order of the file."""
        scales = self.scales
        return {name: w for name, w in self._named(self.fit.weights).items() if name not in scales}

    @property
    def scales(self) -> dict[str, float]:
        """Each scale, as `CONSTRAINT:COLUMN`, or `CONSTRAINT:COLUMN=level` for a factor."""
        values = self._named(self.fit.weights)
        return {term.name: values[term.name] for term in self.terms}

    @property
    def units(self) -> Array:
        """What each of `fit.weights` is divided by, to be in the units of the user's column."""
        units = [term.unit for term in self.terms]
        return np.append(np.ones(len(self.fit.weights) - len(units)), units)

    @property
    def log_likelihood(self) -> float:
        """Σ frequency × log P(candidate), without the prior."""
        return self.fit.log_likelihood

    @property
    def converged(self) -> bool:
        """Whether the optimiser reached the optimum."""
        return self.fit.converged

    @property
    def rank(self) -> int:
        """The number of independent combinations of weights that the data fix."""
        return self.estimates.rank

    @property
    def undetermined(self) -> list[str]:
        """The constraints whose weights could change without changing any prediction."""
        return list(compress(self.tableaux.constraints, self.estimates.undetermined))

    @property
    def unbounded(self) -> list[str]:
        """The constraints whose weights would grow without limit but for the prior."""
        return list(compress(self.tableaux.constraints, self.estimates.unbounded))

    @property
    def standard_errors(self) -> dict[str, float]:
        """From the objective's curvature; NaN for a weight at 0 or one that the data do not fix."""
        return self._named(self.estimates.standard_errors)

    def intervals(self, level: float = 0.95) -> dict[str, list[float]]:
        """Wald intervals. With random effects they use t, with one df fewer than the groups."""
        return self._named(self.estimates.intervals(level, self.model.degrees_of_freedom))

    @property
    def parameters(self) -> int:
        """How many parameters the criteria count."""
        return len(self.fit.weights) + self.model.extra_parameters

    @property
    def criteria(self) -> dict[str, float]:
        """AIC, AICc and BIC, with k the number of parameters and n the summed frequency."""
        return _criteria(self.log_likelihood, self.parameters, self.tableaux.frequencies.sum())

    @property
    def cautions(self) -> list[str]:
        """In plain words, what should not be read into the weights."""
        return cautions_of(self.estimates, self.tableaux, self.terms, self.framework)

    def predict(self, data: TableauData | None = None, temperature: float = 1.0) -> DataFrame:
        """Observed beside predicted.

        Args:
            data: New tableaux with the same constraints. By default, those that were fitted.
            temperature: Divides the penalties.

        Returns:
            The table of `Tableaux.predict`.
        """
        if not 0 < temperature < np.inf:
            raise InputError("the temperature must be above 0")
        tableaux: Any = self.tableaux
        if data is not None:
            tableaux = _read_like(data, tableaux, self.terms)
        return self.model.predict(self.fit.weights, tableaux, temperature)

    def refit(self, tableaux: Data, prior: Prior, afresh: bool = False) -> Self:
        """The same model fitted to resampled data: from these weights, or else `afresh`."""
        model, fit = self.model.refit(tableaux, prior, self.fit.weights, afresh)
        return replace(self, model=model, prior=prior, fit=fit)

    def score(self, frequencies: Array) -> float:
        """The log-likelihood of other frequencies of the same candidates."""
        return self.model.log_likelihood(self.fit.weights, frequencies)

    def without(self, constraints: Iterable[str]) -> Self:
        """The fit of the same data and prior without some constraints.

        A noisy grammar loses their noise too. Random effects remain, and vary about 0.
        """
        kept = self._kept(constraints)
        model, fit = self.model.reduced(self.estimates, kept)
        prior, terms = self.prior.take(np.flatnonzero(kept)), kept_terms(self.terms, kept)
        return replace(self, model=model, prior=prior, fit=fit, terms=terms)

    def likelihood_ratio(self, constraints: str | Iterable[str]) -> dict[str, Any]:
        """The χ² test of this grammar against the one without some constraints.

        Args:
            constraints: The names of constraints, which take their scales with them, or of scales.

        Returns:
            `chi_square`, `df` and `p`, with the smaller grammar's log-likelihood and criteria.
            If the other constraints can stand in for those dropped, `df` is 0 and `p` is NaN.
        """
        kept = self._kept(names := as_list(constraints))
        smaller = self.without(names)
        # A weight that is held at 0 stands in for nothing, and a weight of 0 needs no stand-in.
        stand_ins = kept & self.fit.weights[~kept].any()
        stand_ins[kept] &= smaller.prior.free(smaller.fit.weights)
        df = self.model.contrasts.added_rank(~kept, stand_ins)
        if not df:
            notify(f"the other constraints can stand in for {listing(names)}, so there is no test")
        return likelihood_ratio_test(", ".join(names), self, smaller, df)

    def summary(self) -> dict[str, Any]:
        """Everything that `fit tableaux` prints by default."""
        return {
            "weights": self.weights,
            "scales": self.scales,
            "framework": self.framework,
            **self.fit.summary(),
            "log_likelihood": self.log_likelihood,
            "standard_errors": self.standard_errors,
            "intervals": self.intervals(),
            "parameters": self.parameters,
            **self.criteria,
            "tableaux": len(self.tableaux),
            "candidates": len(self.tableaux.candidates),
            "observations": float(self.tableaux.frequencies.sum()),
            "undetermined": self.undetermined,
            "unbounded": self.unbounded,
            "cautions": self.cautions,
        }

    def show(self) -> DataFrame:
        """A table of `constraint`, `weight` and `standard_error`."""
        return frame(
            {
                "constraint": list(self.tableaux.constraints),
                "weight": self.fit.weights / self.units,
                "standard_error": list(self.standard_errors.values()),
            }
        )

    def __repr__(self) -> str:
        state = "converged" if self.converged else "NOT converged"
        data = repr(self.tableaux)[1:-1]
        if self.terms:
            data = repr(cast(Tableaux, self.tableaux).select(range(len(self.weights))))[1:-1]
            data = f"{data.replace(' and', ',')} and {so_many(len(self.terms), 'scale')}"
        kind = "Fit" if self.framework == "maxent" else f"Fit in {self.framework}"
        return f"<{kind} of {data}: log-likelihood {self.log_likelihood:.3f}, {state}>"

    def _repr_html_(self) -> str:
        from html import escape

        lines = "".join(f"<p>{escape(line)}</p>" for line in [repr(self)[1:-1], *self.cautions])
        return lines + self.show().to_html(index=False, na_rep="", max_rows=60)

    def _named(self, values: Array) -> dict[str, Any]:
        """A value or a row for each weight, by name and in the user's units."""
        scaled = (values.T / self.units).T.tolist()
        return dict(zip(self.tableaux.constraints, scaled, strict=True))

    def _kept(self, dropped: Iterable[str]) -> Array:
        """Whether each column is kept. A scale goes with any of its constraints."""
        names, scales = self.tableaux.constraints, {term.scale for term in self.terms}
        gone = {n if n in scales else names[self.tableaux.place(n)] for n in as_list(dropped)}
        gone |= {term.name for term in self.terms if gone & {term.scale, *term.constraints}}
        return np.array([name not in gone for name in names])


def likelihood_ratio_test(
    dropped: str, larger: TableauFit, smaller: TableauFit, df: int
) -> dict[str, Any]:
    """Twice the gain in log-likelihood, against χ² (Wilks 1938), and the smaller fit's criteria."""
    from scipy.special import chdtrc

    statistic = max(2 * (larger.log_likelihood - smaller.log_likelihood), 0.0)
    return {
        "dropped": dropped,
        "log_likelihood": smaller.log_likelihood,
        "chi_square": statistic,
        "df": df,
        "p": float(chdtrc(df, statistic)) if df else np.nan,
        **_criteria(smaller.log_likelihood, smaller.parameters, larger.tableaux.frequencies.sum()),
    }


def _criteria(log_likelihood: float, k: int, n: float) -> dict[str, float]:
    """AIC (Akaike 1974), AICc (Hurvich and Tsai 1989) and BIC (Schwarz 1978)."""
    aic = 2 * k - 2 * log_likelihood
    return {
        "aic": aic,
        "aicc": aic + 2 * k * (k + 1) / float(n - k - 1) if n > k + 1 else np.nan,
        "bic": k * float(np.log(n)) - 2 * log_likelihood,
    }


def _read_like(data: TableauData, fitted: Tableaux, terms: Sequence[Term]) -> Tableaux:
    """New tableaux with the columns of the `fitted` ones, in their order."""
    size = len(fitted.constraints) - len(terms)
    plain = fitted.select(range(size)) if terms else fitted
    new = read_alike(data, plain, covariates=[term.column for term in terms])
    places = [fitted.place(name) for name in new.constraints]
    if missing := set(range(size)) - set(places):
        names = listing(fitted.constraints[place] for place in sorted(missing))
        raise InputError(f"there is no column for {names}; add it", new.source)
    new = new.select(np.argsort(places).tolist())
    new = replace(new, constraints=plain.constraints, abbreviations=plain.abbreviations)
    return with_terms(new, terms)
