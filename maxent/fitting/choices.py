"""The likelihood of choices among candidates: those of a tableau, or the arcs of a PDFA's state."""

from __future__ import annotations

from typing import Any

import numpy as np

from fsa.arrays import Array, log_sum_exp

DENSE_WEIGHTS = 1_000


class ChoiceLikelihood:
    """P(candidate) ∝ multiplicity × exp(-Σ weight × violations), within each tableau.

    `violations` is a dense or sparse (candidate × constraint) matrix, and `starts` holds each
    tableau's first row. With hidden structure, `overt` holds the first row of each run of
    candidates that sound alike, and only a run's total frequency matters.
    """

    exact = True

    def __init__(
        self,
        violations: Any,
        starts: Array,
        frequencies: Array,
        overt: Array | None = None,
        multiplicities: Array | float = 1.0,
    ) -> None:
        self.violations, self.frequencies = violations, frequencies
        self.size: int = violations.shape[1]
        self._bias = np.log(multiplicities)
        self._levels = [
            (runs, np.add.reduceat(frequencies, runs), np.diff(runs, append=len(frequencies)))
            for runs in ([starts] if overt is None else [starts, overt])
        ]
        self._expected: list[Array] = []

    def log_probabilities(self, weights: Array) -> Array:
        """Each candidate's log probability within its tableau."""
        return self._normalized(self._bias - self.violations @ weights, 0)

    def evaluate(self, weights: Array) -> tuple[float, Array]:
        logs = self.log_probabilities(weights)
        _, totals, lengths = self._levels[0]
        self._expected = [np.repeat(totals, lengths) * np.exp(logs)]
        if len(self._levels) == 1:
            value, observed = -self.frequencies @ (logs - self._bias), self.frequencies
        else:
            runs, totals, lengths = self._levels[1]
            value = -totals @ log_sum_exp(logs, runs)
            observed = np.repeat(totals, lengths) * np.exp(self._normalized(logs, 1))
            self._expected.append(observed)
        return float(value), self.violations.T @ (observed - self._expected[0])

    def curvature(self) -> Any:
        dense_already = isinstance(self.violations, np.ndarray)
        if self.size <= DENSE_WEIGHTS or len(self._levels) > 1 or dense_already:
            return self.information()
        from scipy.sparse import block_array, diags_array

        roots, sums, totals = self._moments(0)
        if 10 * len(totals) > self.size:
            return roots.T @ roots - sums.T @ scaled_rows(sums, 1 / totals)
        # A large tableau would tie all its constraints together, unless it gets an intercept.
        return block_array([[roots.T @ roots, sums.T], [sums, diags_array(totals)]], format="csr")

    def information(self) -> Array:
        """The Hessian at the weights last evaluated, as a dense matrix."""
        moments = map(self._moments, range(len(self._levels)))
        overall, *within = (gram(r) - gram(scaled_rows(s, t**-0.5)) for r, s, t in moments)
        return overall - sum(within)

    def _normalized(self, scores: Array, level: int) -> Array:
        runs, _, lengths = self._levels[level]
        return scores - np.repeat(log_sum_exp(scores, runs), lengths)

    def _moments(self, level: int) -> tuple[Any, Any, Array]:
        """Violations times the root of their expected frequency, and each run's expected totals."""
        matrix, expected = self.violations, self._expected[level]
        runs, totals, _ = self._levels[level]
        if isinstance(matrix, np.ndarray):
            sums = np.add.reduceat(matrix * expected[:, None], runs)
        else:
            rows = np.arange(len(expected) + 1, dtype=matrix.indices.dtype)
            sums = type(matrix)((expected, rows[:-1], rows[np.append(runs, -1)])) @ matrix
        return scaled_rows(matrix, np.sqrt(expected)), sums, np.where(totals > 0, totals, 1)


def dense(matrix: Any) -> Array:
    """A dense or sparse matrix as a dense one."""
    return matrix if isinstance(matrix, np.ndarray) else matrix.toarray()


def gram(matrix: Any) -> Array:
    """matrixᵀ · matrix. Unless it is very sparse, dense blocks of rows multiply fastest."""
    rows, size = matrix.shape
    if isinstance(matrix, np.ndarray) or matrix.nnz < rows * size / 50:
        return dense(matrix.T @ matrix)
    step = 1 + 500_000 // (size + 1)
    blocks = (matrix[first : first + step].toarray() for first in range(0, rows, step))
    return sum((block.T @ block for block in blocks), np.zeros((size, size)))


def scaled_rows(matrix: Any, factors: Array) -> Any:
    """A dense or CSR matrix with each row multiplied by its factor."""
    if isinstance(matrix, np.ndarray):
        return matrix * factors[:, None]
    data = matrix.data * np.repeat(factors, np.diff(matrix.indptr))
    return type(matrix)((data, matrix.indices, matrix.indptr), shape=matrix.shape)
