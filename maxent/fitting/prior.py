"""The Gaussian prior on weights."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from fsa.arrays import Array
from fsa.errors import InputError

WEAK_SIGMA = 50_000**0.5
"""The default of the MaxEnt Grammar Tool, and of the UCLA command-line learner's wrapper."""


@dataclass(frozen=True, eq=False)
class Prior:
    """Adds Σ (w - μ)² / (2σ²) to the summed negative log-likelihood.

    Each field is one value, or one for each weight.

    Attributes:
        mu: The weight that is preferred.
        sigma: How far from it a weight may easily stray. A σ of inf is no prior.
        negative: Whether a weight may fall below 0.

    Example:
        >>> maxent.Prior(mu=0, sigma=2).precisions(2).tolist()
        [0.25, 0.25]
    """

    mu: Array | float = 0.0
    sigma: Array | float = WEAK_SIGMA
    negative: Array | bool = False

    def __post_init__(self) -> None:
        if not (np.all(np.abs(self.mu) < 1e9) and np.all(np.asarray(self.sigma) > 1e-9)):
            raise InputError("σ must be above 0 and μ must be finite; a σ of inf means no prior")

    def precisions(self, size: int) -> Array:
        """1/σ² for each of `size` weights."""
        if any(np.shape(values) not in ((), (size,)) for values in (self.mu, self.sigma)):
            raise InputError(f"μ and σ must each be one number, or {size}: one for each weight")
        return np.broadcast_to(np.asarray(self.sigma, float) ** -2.0, size)

    @property
    def weak(self) -> Array:
        """Whether each weight's prior is there only to keep it finite."""
        return np.asarray(self.sigma) >= WEAK_SIGMA

    def free(self, weights: Array) -> Array:
        """Whether each weight could be lower: it is not at its bound."""
        return (weights > 0) | self.negative

    def take(self, kept: Array) -> Prior:
        """The prior of the chosen weights."""
        fields: list[Any] = [self.mu, self.sigma, self.negative]
        return Prior(*(np.asarray(value)[kept] if np.ndim(value) else value for value in fields))
