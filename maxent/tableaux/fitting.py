"""Fits a grammar to tableaux, in any of the frameworks."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Literal, get_args

import numpy as np

from fsa.errors import InputError, listing, notify, quote
from maxent.fitting.prior import Prior
from maxent.tableaux.files import TableauData, read_tableaux
from maxent.tableaux.fit import TableauFit
from maxent.tableaux.mixed.effects import read_effects
from maxent.tableaux.mixed.fit import fit_mixed
from maxent.tableaux.model import MaxEntModel
from maxent.tableaux.noisy.fit import fit_noisy
from maxent.tableaux.scales import as_list, column_of, prior_with_terms, read_terms, with_terms
from maxent.tableaux.tableaux import Tableaux
from maxent.tableaux.weights import best_fit

Framework = Literal["maxent", "noisy-hg", "stochastic-ot"]
NOISE = 2.0  # Praat's, and Boersma and Hayes's
_LEAST_GAIN = 1e-3  # in log-likelihood, for which a weight is let below 0


def fit_tableaux(
    data: TableauData,
    prior: Prior | None = None,
    *,
    by: Iterable[str] = (),
    scale: Iterable[str] = (),
    random: Iterable[str] = (),
    framework: str = "maxent",
    noise: float = NOISE,
) -> TableauFit[Tableaux]:
    """Find the weights that best fit tableaux.

    Args:
        data: Tableaux, or whatever `read_tableaux` takes.
        prior: By default a weak one, with weights of 0 or more.
        by: As for `read_tableaux`.
        scale: Each `"CONSTRAINT:COLUMN"` adds a fitted scale times that column to the weight. A
            column of words has a scale for each level but the last in alphabetical order, or
            the one named in `"CONSTRAINT:factor(COLUMN, ref=LEVEL)"`.
        random: Each `"COLUMN"` lets all the weights vary by its groups, and each
            `"CONSTRAINT:COLUMN"` lets that one.
        framework: `"maxent"`, `"noisy-hg"` or `"stochastic-ot"`.
        noise: The standard deviation of the noise in the last two.

    Returns:
        The weights, with their statistics.

    Example:
        >>> rows = {"Input": "pat", "Output": ["pa", "pat"], "Frequency": [3, 1], "NoCoda": [0, 1]}
        >>> round(maxent.fit_tableaux(rows).weights["NoCoda"], 3)
        1.099
    """
    if framework not in get_args(Framework):
        known = listing(get_args(Framework))
        raise InputError(f"there is no `framework` {quote(framework)}; use one of {known}")
    scale, random = as_list(scale), as_list(random)
    if random and framework != "maxent":
        raise InputError(f"`random` is not fitted in {framework}; leave it out, or use maxent")
    groups = [*as_list(by), *map(column_of, random)]
    plain = read_tableaux(data, by=groups, covariates=map(column_of, scale))
    plain.check_usable()
    terms = read_terms(plain, scale)
    tableaux, prior = with_terms(plain, terms), prior_with_terms(prior or Prior(), plain, terms)
    effects = read_effects(tableaux, random, plain.constraints) if random else []

    def fitted(prior: Prior) -> TableauFit:
        if effects:
            return fit_mixed(tableaux, prior, terms, effects)
        if framework != "maxent":
            return fit_noisy(tableaux, prior, terms, framework, noise)
        return TableauFit(MaxEntModel(tableaux), prior, best_fit(tableaux, prior), terms)

    fit, freed = fitted(prior), list[str]()
    # Freeing one weight may bring another down to the bound.
    while held := [name for name in _held_arbitrarily(fit) if name not in freed]:
        negative = prior.negative | np.isin(tableaux.constraints, freed + held)
        trial = fitted(replace(prior, negative=negative))
        if trial.fit.log_likelihood <= fit.fit.log_likelihood + _LEAST_GAIN:
            break
        fit, freed = trial, freed + held
    if freed:
        notify(
            "a scaled weight is that of the reference level, or of 0 in a column that is never 0, "
            f"so it may be below 0: {listing(freed)}"
        )
    return fit


def _held_arbitrarily(fit: TableauFit) -> list[str]:
    """The weights that are held at 0 at an arbitrary point: a reference level, or the year 0."""
    names: set[str] = set()
    for term in fit.terms:
        values = term.values(fit.tableaux)
        if term.levels or values.min() > 0 or values.max() < 0:
            names.update(term.constraints)
    return [name for name, weight in fit.weights.items() if name in names and weight == 0]
