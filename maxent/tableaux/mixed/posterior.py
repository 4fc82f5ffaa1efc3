"""The covariance of the groups' deviations, given the data.

Groups of one column share no tableau, so the largest column's part of the curvature is a block for
each group. Only the other columns' part, a Schur complement, is a dense matrix.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from fsa.arrays import Array


class Posterior:
    """The inverse of I + `roots`ᵀ `roots`, by block elimination. `roots` is (rows, deviations).

    The matrix is [[A, B], [Bᵀ, D]], where A is `groups` blocks of some `width` along the diagonal.
    `_blocks` is A⁻¹, `_links` is A⁻¹ B, and `_schur` is D - Bᵀ A⁻¹ B.
    """

    def __init__(self, roots: Any, groups: int, width: int) -> None:
        self._width, self._first = width, groups * width
        first, products = self._first, (roots.T @ roots).tocoo()
        rows, columns, values = products.row, products.col, products.data
        rest = roots.shape[1] - first
        blocks, others = np.zeros((first, width)), np.zeros((first + rest, rest))
        within, beside = (rows < first) & (columns < first), columns >= first
        blocks[rows[within], columns[within] % width] = values[within]
        others[rows[beside], columns[beside] - first] = values[beside]

        blocks = blocks.reshape(groups, width, width) + np.eye(width)
        self._blocks = np.linalg.inv(blocks)
        self._links = self._each_block(others[:first])  # (first, rest)
        self._schur = others[first:] + np.eye(rest) - others[:first].T @ self._links
        self.log_determinant = (
            np.linalg.slogdet(blocks)[1].sum() + np.linalg.slogdet(self._schur)[1]
        )

    def _each_block(self, sides: Array) -> Array:
        shape = len(self._blocks), self._width, sides.size // self._first
        return (self._blocks @ sides.reshape(shape)).reshape(sides.shape)

    def times(self, sides: Array) -> Array:
        """The covariance times a vector or a matrix."""
        top = sides[: self._first]
        rest = np.linalg.solve(self._schur, sides[self._first :] - self._links.T @ top)
        return np.concatenate([self._each_block(top) - self._links @ rest, rest])

    def times_each_row(self, places: Array, values: Array) -> Array:
        """For each sparse row, the covariance times that row, at the row's own `places`.

        `places` and `values` are (rows, terms), and the first terms are one block's.
        """
        width, shape = self._width, (len(self._blocks), self._width, len(self._schur))
        among = np.linalg.inv(self._schur)  # (rest, rest)
        across = -self._links @ among  # (first, rest)
        blocks = self._blocks - across.reshape(shape) @ self._links.reshape(shape).swapaxes(1, 2)
        own, others = places[:, :width], places[:, width:] - self._first
        result = np.zeros(values.shape)
        for term in range(width):
            result[:, :width] += blocks[own[:, 0] // width, term] * values[:, [term]]
        for term, other in enumerate(others.T[:, :, None], width):
            result[:, :width] += across[own, other] * values[:, [term]]
            covariances = np.hstack([across[own, other], among[others, other]])  # (rows, terms)
            result[:, term] = (covariances * values).sum(axis=1)
        return result
