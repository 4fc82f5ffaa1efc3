"""Bootstrap intervals and cross-validation for tableaux."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from fsa.arrays import Array, numbered
from fsa.errors import InputError
from fsa.progress import stepping
from fsa.tables import frame
from maxent.tableaux.fit import TableauFit
from maxent.tableaux.mixed.fit import MixedFit
from maxent.tableaux.tableaux import Tableaux

if TYPE_CHECKING:
    from pandas import DataFrame

UNITS = "auto", "response", "tableau"


def bootstrap(
    fit: TableauFit, resamples: int = 1000, seed: int = 0, unit: str = "auto", level: float = 0.95
) -> DataFrame:
    """Percentile bootstrap intervals for the weights (Efron and Tibshirani 1993).

    Args:
        fit: The result of `fit_tableaux`.
        resamples: The number of refits.
        seed: The random seed.
        unit: What is resampled: `"response"`, `"tableau"`, or the name of a column of groups.
            `"auto"` is a fit's random column; else the response if the frequencies are whole
            numbers; else the tableau.
        level: The share of the refits that an interval covers.

    Returns:
        `constraint`, `weight`, `low` and `high`.

    Example:
        >>> rows = {"Input": "pat", "Output": ["pa", "pat"], "Frequency": [90, 9], "NoCoda": [0, 1]}
        >>> maxent.bootstrap(maxent.fit_tableaux(rows), 50).low.item() > 1
        True
    """
    if resamples < 2 or not 0 < level < 1:
        raise InputError("the bootstrap needs at least 2 resamples and a level between 0 and 1")
    tableaux, random = fit.tableaux, np.random.default_rng(seed)
    units = _SamplingUnits.of(tableaux, unit := _chosen(fit, unit))
    weights = []  # (resamples, constraints)
    with stepping(range(resamples), "resample") as steps:
        for _ in steps:
            drawn = random.multinomial(units.counts.sum(), units.counts / units.counts.sum())
            if isinstance(fit, MixedFit) and unit in tableaux.labels:
                sample = _as_new_groups(tableaux, unit, np.repeat(units.numbers, drawn))
            else:
                sample = tableaux.observing(units.frequencies(drawn))
            weights.append(fit.refit(sample, fit.prior).fit.weights / fit.units)
    low, high = np.quantile(weights, [(1 - level) / 2, (1 + level) / 2], axis=0)
    names = list(tableaux.constraints)
    estimates = fit.fit.weights / fit.units
    return frame({"constraint": names, "weight": estimates, "low": low, "high": high})


def cross_validate(
    fit: TableauFit, sigmas: Sequence[float], folds: int = 5, seed: int = 0, unit: str = "auto"
) -> DataFrame:
    """Compare priors by k-fold cross-validation of the log-likelihood.

    Args:
        fit: The result of `fit_tableaux`.
        sigmas: The values of σ to compare, all on the same folds. inf is no prior.
        folds: The number of parts that are held out in turn.
        seed: The random seed.
        unit: What is dealt into folds, as for `bootstrap`.

    Returns:
        `sigma`; `held_out_log_likelihood`, the sum over the folds; and `mean_per_fold`, which is
        what maxent.ot reports. Higher is better.

    Example:
        >>> rows = {"Input": "pat", "Output": ["pa", "pat"], "Frequency": [90, 9], "NoCoda": [0, 1]}
        >>> table = maxent.cross_validate(maxent.fit_tableaux(rows), [0.1, float("inf")])
        >>> table.sigma[table.held_out_log_likelihood.idxmax()].item()
        inf
    """
    tableaux, random = fit.tableaux, np.random.default_rng(seed)
    units = _SamplingUnits.of(tableaux, _chosen(fit, unit))
    left = units.counts
    if not 2 <= folds <= left.sum():
        raise InputError(f"the number of folds must be from 2 to {left.sum():,}, not {folds}")
    held_out = np.zeros(len(sigmas))
    with stepping(range(folds, 0, -1), "fold") as steps:
        for remaining in steps:
            taken = random.multivariate_hypergeometric(left, left.sum() // remaining)
            left = left - taken
            train = tableaux.observing(tableaux.frequencies - units.frequencies(taken))
            for index, sigma in enumerate(sigmas):
                trained = fit.refit(train, replace(fit.prior, sigma=sigma), afresh=True)
                # P(held out | trained on) = P(both) / P(trained on), even with shared speakers.
                held_out[index] += trained.score(tableaux.frequencies) - trained.fit.log_likelihood
    return frame(
        {
            "sigma": np.array(sigmas, float),
            "held_out_log_likelihood": held_out,
            "mean_per_fold": held_out / folds,
        }
    )


def _chosen(fit: TableauFit, unit: str) -> str:
    """The unit, or its column. Of several random columns, the fewest groups say the least."""
    if unit == "auto" and isinstance(fit, MixedFit):
        return min(fit.effects, key=lambda effect: len(effect.groups)).column
    if unit == "auto":
        return "response" if fit.tableaux.counted else "tableau"
    return unit if unit in UNITS else fit.tableaux.label_name(unit)


def _as_new_groups(tableaux: Tableaux, column: str, drawn: Array) -> Tableaux:
    """A cluster bootstrap sample: each drawing of a group's tableaux is a group of its own."""
    codes = tableaux.groups(column)[1]
    copies = [np.flatnonzero(codes == group) for group in drawn]
    sample = tableaux.take(np.concatenate(copies))
    names = np.repeat(np.arange(len(copies)), list(map(len, copies)))[sample.owners]
    return replace(sample, labels={**sample.labels, column: names.astype(str).tolist()})


class _SamplingUnits(NamedTuple):
    """The observed units, in an order that is not the file's, so that a seed draws the same ones.

    Attributes:
        numbers: (units,) The number of each: that of its row, its tableau or its group.
        counts: (units,) How many there are of each.
        owners: (rows,) The number of each row's unit.
        shares: (rows,) The frequency that one of its unit gives each row.
    """

    numbers: Array
    counts: Array
    owners: Array
    shares: Array

    @classmethod
    def of(cls, tableaux: Tableaux, unit: str) -> _SamplingUnits:
        rows, frequencies = _observed_rows(tableaux), tableaux.frequencies
        if unit != "response":
            codes = np.arange(len(tableaux)) if unit == "tableau" else tableaux.groups(unit)[1]
            owners = codes[tableaux.owners]
            numbers = owners[rows][numbered(owners[rows])[1]]
            return cls(numbers, np.ones(len(numbers), int), owners, frequencies)
        if not tableaux.counted or frequencies.sum() >= 1e9:
            cause = "responses must be whole numbers, under 10⁹ in all"
            raise InputError(f'{cause}; use `unit="tableau"`')
        size = len(frequencies)
        return cls(rows, frequencies[rows].astype(int), np.arange(size), np.ones(size))

    def frequencies(self, counts: Array) -> Array:
        """Each row's frequency, given so many of each unit."""
        return np.bincount(self.numbers, counts, len(self.owners))[self.owners] * self.shares


def _observed_rows(tableaux: Tableaux) -> Array:
    """The rows that have a frequency, sorted by their labels, input and candidate."""
    rows = np.flatnonzero(tableaux.frequencies)
    texts = [np.array(cells)[rows] for cells in (tableaux.candidates, *tableaux.labels.values())]
    inputs = np.array(tableaux.inputs)[tableaux.owners[rows]]
    return rows[np.lexsort([tableaux.frequencies[rows], texts[0], inputs, *texts[1:]])]
