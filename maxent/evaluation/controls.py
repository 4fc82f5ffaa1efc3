"""What else may explain ratings: covariates such as length, and the groups that words are in."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fsa.arrays import Array
from fsa.errors import InputError, listing, notices, notify, quote
from fsa.models.model import Model
from maxent.correlation import pearson
from maxent.evaluation.columns import COUNTED
from maxent.evaluation.files import Ratings, as_rated

_SHARED_RANGE = 0.75  # on one scale, the groups have this much of the ratings' range in common
_POOLING_SHIFT = 0.1  # a change in ρ that is worth a notice


def covariate_table(ratings: Ratings, names: Sequence[str], model: Model) -> Array:
    """The (words, covariates) values: a column that was read, or else a count by the model."""
    for name in names:
        if name not in ratings.covariates and name not in COUNTED:
            raise InputError(
                f"the ratings were read without the covariate {quote(name)}; "
                "give `read_ratings` the same `covariates`"
            )
    columns = [
        ratings.covariates[name] if name in ratings.covariates else _counted(name, ratings, model)
        for name in names
    ]
    return np.reshape(columns, (len(names), len(ratings.words))).T.astype(float)


def _counted(name: str, ratings: Ratings, model: Model) -> Array:
    model = replace(model, encoding=model.encoding.with_optional_stress())
    with notices(lambda notice: None):  # scoring says it all
        model, reading = model.attempt(as_rated(ratings.words, model).words)
    words = model.likeliest(model.encoding.annotate(reading.batch))
    if name == "length":
        return words.lengths
    return words.count(model.encoding.symbols.vowels[words.labels])


def within_groups(scores: Array, ratings: Ratings) -> float:
    """Spearman's ρ with each word ranked in its own group, so that no group's scale matters."""
    from scipy.stats import rankdata

    groups, ranks = np.array(ratings.groups), np.array([scores, ratings.ratings])  # (2, words)
    for group in np.unique(groups):
        chosen = groups == group
        ranks[:, chosen] = (rankdata(ranks[:, chosen], axis=1) - 0.5) / chosen.sum()
    return float(pearson(*ranks))


def tell_of_scales(ratings: Ratings) -> None:
    """Say so if the groups that `all` pools seem to have been rated on different scales."""
    groups, values = np.array(ratings.groups), ratings.ratings
    if ratings.responses is not None:  # they show a scale's ends better than means do
        groups, values = groups[ratings.responses.words], ratings.responses.ratings
    names = list(dict.fromkeys(groups.tolist()))
    lows, highs = np.array([np.quantile(values[groups == name], [0, 1]) for name in names]).T
    if highs.min() - lows.max() < _SHARED_RANGE * np.ptp(values):
        ranges = (f"{n} {a:.3g} to {b:.3g}" for n, a, b in zip(names, lows, highs, strict=True))
        notify(
            f"the row all pools groups whose ratings have different ranges ({listing(ranges, 4)}); "
            "if their scales differ, use spearman_within_groups or the groups' own rows"
        )


def tell_of_pooling(model: str, pooled: float, within: float) -> None:
    """Say so if a model's ρ owes much to how the groups differ, in ratings or in penalties."""
    if abs(pooled - within) > _POOLING_SHIFT:
        notify(
            f"for {model}, ρ is {pooled:.2f} with the groups pooled and {within:.2f} within them, "
            "so the row all depends on how the groups differ"
        )
