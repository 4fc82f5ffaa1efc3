"""The prior under which n-grams of similar segments have similar weights.

It is a Gaussian process over a table of n-grams, whose covariance is a Kronecker product with a
factor for each position. That matrix is never built: multiplying by it takes one small matrix
product along each axis of the table.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fsa.arrays import Array
from fsa.errors import InputError
from maxent.fitting.objective import Differentiable

TOLERANCE_PER_EVENT = 1e-6
"""The tolerance of a fit under this prior, for each symbol that the likelihood is of."""


@dataclass(frozen=True)
class Sharing:
    """How far n-grams share their evidence.

    Attributes:
        sigma: The standard deviation of the part of a weight that depends on the last symbol alone.
        before: Relative to that, of the part that depends on the symbol before it too.
        earlier: The same for each earlier symbol.
        own: The share of a symbol's variance that no other symbol has a part in.
    """

    sigma: float = 2.0
    before: float = 0.7
    earlier: float = 0.7
    own: float = 0.3

    def __post_init__(self) -> None:
        if not 1e-9 < self.sigma < 1e3:
            raise InputError("with the similarity prior, σ must be above 0 and below 1,000")

    def covariances(self, similarities: Sequence[Array]) -> list[Array]:
        """The covariance for each position, oldest first, from the similarity of its values."""
        *history, last = ((1 - self.own) * s + self.own * np.eye(len(s)) for s in similarities)
        scales = [self.earlier] * (len(history) - 1) + [self.before]
        # The 1 is what all values have in common: it lets an n-gram learn from shorter ones.
        return [
            *(1 + scale**2 * alike for scale, alike in zip(scales, history, strict=False)),
            self.sigma**2 * last,
        ]


@dataclass(frozen=True, eq=False)
class NgramPrior:
    """The weights of one table of n-grams, as (L₁ ⊗ … ⊗ Lₙ) z, where z are standard normals.

    Attributes:
        roots: For each position, a (values, values) square root L of its covariance.
        steps: (normals,) Roughly the posterior standard deviation of each.
        cells: (weights,) Each weight's place in the flattened table.
    """

    roots: list[Array]
    steps: Array
    cells: Array | slice

    @classmethod
    def of(
        cls, covariances: Sequence[Array], counts: Array, cells: Array | None = None
    ) -> NgramPrior:
        """The prior with these covariances.

        Args:
            covariances: A (values, values) matrix for each position.
            counts: How often each weight's n-gram occurs. They speed the fit, and do not change it.
            cells: (weights,) Each weight's place in the flattened table, unless they fill it.
        """
        places = slice(None) if cells is None else cells
        table = np.zeros([len(covariance) for covariance in covariances])
        table.ravel()[places] = counts.ravel()
        roots = []
        for axis, covariance in enumerate(covariances):
            values, vectors = np.linalg.eigh(covariance)
            root = vectors * np.sqrt(values.clip(0))
            # Any rotation of a root is a root. In this one, the data tie the normals least.
            totals = np.moveaxis(table, axis, 0).reshape(len(root), -1).sum(axis=1)
            spread = root.T * totals @ root
            if axis == table.ndim - 1:  # adding the same to every outcome changes nothing
                spread -= np.outer(totals @ root, totals @ root) / totals.sum()
            roots.append(root @ np.linalg.eigh(spread)[1])
        *history, last = roots
        rows = table.reshape(-1, len(last))  # (contexts, values), as are the variances
        visits = np.maximum(rows.sum(axis=1, keepdims=True), 1e-9)
        variances = rows @ last**2 - (rows @ last) ** 2 / visits
        squares = [*(root.T**2 for root in history), np.eye(len(last))]
        curvatures = 1 + _along_axes(squares, variances)
        return cls(roots, curvatures**-0.5, places)

    def weights(self, normals: Array) -> Array:
        """The weights that the normals stand for."""
        return _along_axes(self.roots, normals)[self.cells]

    def by_normal(self, gradient: Array) -> Array:
        """A gradient with respect to the weights, as one with respect to the normals."""
        table = np.zeros(len(self.steps))
        table[self.cells] = gradient
        return _along_axes([root.T for root in self.roots], table)


@dataclass(frozen=True, eq=False)
class SimilarityPrior:
    """Adds ½ (w - μ)ᵀ Σ⁻¹ (w - μ), for weights that are those of some `tables` in turn."""

    tables: Sequence[NgramPrior]
    mu: Array | float = 0.0

    @property
    def steps(self) -> Array:
        """The `steps` of all the tables: a diagonal preconditioner for the normals."""
        return np.concatenate([table.steps for table in self.tables])

    def weights(self, normals: Array) -> Array:
        """The weights that independent unit normals stand for."""
        pieces = np.split(normals, np.cumsum([len(table.steps) for table in self.tables])[:-1])
        return self.mu + np.concatenate(list(map(NgramPrior.weights, self.tables, pieces)))

    def by_normal(self, gradient: Array) -> Array:
        """A gradient with respect to the weights, as one with respect to the normals."""
        sizes = [len(table.steps[table.cells]) for table in self.tables]
        pieces = np.split(gradient, np.cumsum(sizes)[:-1])
        return np.concatenate(list(map(NgramPrior.by_normal, self.tables, pieces)))


class NonCentred:
    """A likelihood in the non-centred parameterisation (Papaspiliopoulos, Roberts and Sköld 2007).

    The weights are μ + L z, where L Lᵀ is the prior's covariance. This is a function of z, whose
    prior is standard normal, so the covariance is never inverted.
    """

    def __init__(self, likelihood: Differentiable, prior: SimilarityPrior) -> None:
        self.size, self._likelihood, self._prior = len(prior.steps), likelihood, prior

    def evaluate(self, normals: Array) -> tuple[float, Array]:
        """The negative log-likelihood, and its gradient with respect to the normals."""
        value, gradient = self._likelihood.evaluate(self._prior.weights(normals))
        return value, self._prior.by_normal(gradient)


def _along_axes(matrices: Sequence[Array], table: Array) -> Array:
    """The Kronecker product of square matrices times a flattened table with an axis for each."""
    for matrix in matrices:
        table = table.reshape(len(matrix), -1).T @ matrix.T  # the axis just done moves to the end
    return table.ravel()
