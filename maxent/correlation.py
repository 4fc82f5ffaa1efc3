"""Correlation coefficients along the last axis, so that many resamples take one call."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from fsa.arrays import Array

_ROUNDING = 1e-9  # relative


def pearson(x: Array, y: Array) -> Any:
    """Pearson's r. It is NaN where a side is constant or not finite."""
    if x.shape[-1] < 2:
        return np.full(x.shape[:-1], np.nan)
    with np.errstate(invalid="ignore", divide="ignore"):
        varied = (np.ptp(x, axis=-1) > 0) & (np.ptp(y, axis=-1) > 0)
        x, y = x - x.mean(axis=-1, keepdims=True), y - y.mean(axis=-1, keepdims=True)
        r = (x * y).sum(axis=-1) / np.sqrt((x * x).sum(axis=-1) * (y * y).sum(axis=-1))
    return np.where(varied, r, np.nan)


def spearman(x: Array, y: Array) -> Any:
    """Spearman's ρ, with ties given their mean rank."""
    from scipy.stats import rankdata

    return pearson(rankdata(x, axis=-1), rankdata(y, axis=-1))


def kendall(x: Array, y: Array) -> Any:
    """Kendall's τ-b."""
    from scipy.stats import kendalltau

    if x.shape[-1] < 2:
        return np.full(x.shape[:-1], np.nan)
    pairs = zip(x.reshape(-1, x.shape[-1]), y.reshape(-1, y.shape[-1]), strict=True)
    return np.reshape(
        [
            kendalltau(a, b, method="asymptotic").statistic if len(a) > 2 else pearson(a, b)
            for a, b in pairs
        ],
        x.shape[:-1],
    )


def ordinal_codes(values: Array) -> Array:
    """Small whole numbers with the same order and ties, which are much quicker to sort."""
    if np.isnan(values).any():
        return values
    distinct, codes = np.unique(values, return_inverse=True)
    return codes.astype(np.min_scalar_type(len(distinct)))


def partial_pearson(x: Array, y: Array, covariates: Array) -> Any:
    """Pearson's r between what the (..., items, covariates) leave of each side, by least squares.

    It is NaN where they leave nothing, or too few degrees of freedom.
    """
    centred = covariates - covariates.mean(axis=-2, keepdims=True)
    spreads = np.ptp(covariates, axis=-2, keepdims=True)
    centred /= np.where(spreads > 0, spreads, np.inf)  # so that units do not matter
    inverse = np.linalg.pinv(centred, _ROUNDING)

    def residuals(values: Array) -> Array:
        values = values - values.mean(axis=-1, keepdims=True)
        left = values - (centred @ (inverse @ values[..., None]))[..., 0]
        is_left = left.std(axis=-1, keepdims=True) > _ROUNDING * values.std(axis=-1, keepdims=True)
        return np.where(is_left, left, np.nan)

    with np.errstate(invalid="ignore"):
        r = pearson(residuals(x), residuals(y))
    return np.where(x.shape[-1] > 2 + (spreads > 0).sum(axis=(-2, -1)), r, np.nan)


def partial_spearman(x: Array, y: Array, covariates: Array) -> Any:
    """`partial_pearson` of the ranks."""
    from scipy.stats import rankdata

    ranks = rankdata(x, axis=-1), rankdata(y, axis=-1), rankdata(covariates, axis=-2)
    return partial_pearson(*ranks)


def interval(values: Array) -> tuple[float, float]:
    """The 95% percentile bootstrap interval, leaving out the values that are undefined."""
    defined = values[np.isfinite(values)]
    low, high = np.quantile(defined, [0.025, 0.975]) if len(defined) else (np.nan, np.nan)
    return float(low), float(high)


def p_value(values: Array) -> float:
    """The two-sided bootstrap p against 0, as (r + 1) / (n + 1) (Davison and Hinkley 1997)."""
    defined = values[np.isfinite(values)]
    beyond = min(np.count_nonzero(defined <= 0), np.count_nonzero(defined >= 0))
    return min(1.0, 2 * (int(beyond) + 1) / (len(defined) + 1)) if len(defined) else np.nan


def bootstrap_samples(size: int, resamples: int, seed: int) -> Iterator[Array]:
    """Samples of `size` items' numbers, drawn with replacement, in blocks of (samples, size)."""
    random = np.random.default_rng(seed)
    for block in np.array_split(np.arange(resamples), 1 + resamples * size // 1_000_000):
        yield random.integers(size, size=(len(block), size))
