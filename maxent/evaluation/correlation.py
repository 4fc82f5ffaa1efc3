"""Correlation coefficients along the last axis, so that many resamples take one call."""

from __future__ import annotations

from typing import Any

import numpy as np

from fsa.arrays import Array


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


def interval(values: Array) -> tuple[float, float]:
    """The central 95% of resampled values, leaving out those that are undefined."""
    defined = values[np.isfinite(values)]
    low, high = np.quantile(defined, [0.025, 0.975]) if len(defined) else (np.nan, np.nan)
    return float(low), float(high)
