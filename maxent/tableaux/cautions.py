"""What should not be read into a fit's weights, in plain words."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress
from typing import Any

from fsa.arrays import Array
from fsa.errors import listing
from maxent.tableaux.estimates import Estimates
from maxent.tableaux.markup import so_many
from maxent.tableaux.rows import Rows
from maxent.tableaux.scales import Term
from maxent.tableaux.tableaux import Tableaux


def cautions_of(
    estimates: Estimates, tableaux: Rows, terms: Sequence[Term], framework: str
) -> list[str]:
    """A sentence or two for each thing that could mislead."""
    cautions, weights = [], estimates.fit.weights
    if names := list(compress(tableaux.constraints, estimates.undetermined)):
        cautions.append(
            f"The data cannot fix the weights of {listing(names, 20)}: other "
            "values predict the same, and the prior chose among them."
        )
        if (rank := estimates.rank) < (size := len(weights)):
            cautions[-1] += (
                f" The data fix {so_many(rank, 'combination')} of the {size} weights. AIC and "
                f"BIC count all {size}, as is the custom; counting {rank} would lower AIC by "
                f"{2 * (size - rank)}."
            )
    if names := list(compress(tableaux.constraints, estimates.unbounded)):
        cautions.append(
            f"Only the prior keeps the weights of {listing(names, 20)} finite: they "
            "rule out candidates that were never observed, so their size reflects σ."
        )
    if framework != "stochastic-ot" and (names := _scaled_below_zero(weights, tableaux, terms)):
        cautions.append(
            f"With their scales, the weights of {listing(names, 20)} are below 0 in some "
            "tableaux, where they reward violations."
        )
    if isinstance(tableaux, Tableaux) and weights.size and _are_rewards(tableaux.violations):
        cautions.append(
            "Every violation is negative, so each constraint is read as a reward. If they are "
            "penalties in the Harmonic Grammar style, remove the minus signs."
        )
    if not tableaux.counted:
        cautions.append(
            "The frequencies are not whole numbers. Standard errors, tests and information "
            "criteria take them as counts of responses, and mislead if they are proportions."
        )
    return cautions


def _are_rewards(violations: Any) -> bool:
    return bool(violations.min() < 0 and violations.max() <= 0)


def _scaled_below_zero(fitted: Array, tableaux: Rows, terms: Sequence[Term]) -> list[str]:
    size = len(fitted) - len(terms)
    weights: dict[str, Any] = dict(zip(tableaux.constraints[:size], fitted[:size], strict=True))
    scaled = dict.fromkeys(name for term in terms for name in term.constraints)
    for term, scale in zip(terms, fitted[size:], strict=True):
        for name in term.constraints:
            weights[name] = weights.get(name, 0) + scale * term.values(tableaux)
    return [name for name in scaled if weights[name].min() < -1e-6]
