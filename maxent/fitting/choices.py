"""The likelihood of choices among candidates: those of a tableau, or the arcs of a PDFA's state."""

from __future__ import annotations

from typing import Any

import numpy as np

from fsa.arrays import Array, log_sum_exp

DENSE_WEIGHTS = 1_000
_DENSE_CELLS = 40_000_000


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
        if self.size <= DENSE_WEIGHTS or len(self._levels) > 1:
            return self.information()
        from scipy.sparse import block_array, diags_array

        # With an intercept for each tableau the matrix stays sparse.
        squares, sums, totals = self._moments(0)
        return block_array([[squares, sums.T], [sums, diags_array(totals)]], format="csr")

    def information(self) -> Array:
        """The Hessian at the weights last evaluated, as a dense matrix."""
        covariances = []
        for level in range(len(self._levels)):
            squares, sums, totals = self._moments(level)
            if sums.shape[0] * self.size <= _DENSE_CELLS:
                sums = dense(sums)
            scaled = sums * totals[:, None] ** -0.5
            covariances.append(dense(squares) - dense(scaled.T @ scaled))
        return covariances[0] - sum(covariances[1:])

    def _normalized(self, scores: Array, level: int) -> Array:
        runs, _, lengths = self._levels[level]
        return scores - np.repeat(log_sum_exp(scores, runs), lengths)

    def _moments(self, level: int) -> tuple[Any, Any, Array]:
        """Expected products of violations overall, and expected violations in each run."""
        matrix, expected = self.violations, self._expected[level]
        runs, totals, _ = self._levels[level]
        if isinstance(matrix, np.ndarray):
            weighted = matrix * expected[:, None]
            sums = np.add.reduceat(weighted, runs)
        else:
            weighted = scaled_rows(matrix, expected)
            sums = summed_rows(weighted, runs)
        return matrix.T @ weighted, sums, np.where(totals > 0, totals, 1)


def dense(matrix: Any) -> Array:
    """A dense or sparse matrix as a dense one."""
    return matrix if isinstance(matrix, np.ndarray) else matrix.toarray()


def scaled_rows(matrix: Any, factors: Array) -> Any:
    """A CSR matrix with each row multiplied by its factor."""
    data = matrix.data * np.repeat(factors, np.diff(matrix.indptr))
    return type(matrix)((data, matrix.indices, matrix.indptr), shape=matrix.shape)


def summed_rows(matrix: Any, starts: Array) -> Any:
    """The sums of the runs of a CSR matrix's rows that begin at `starts`."""
    count = matrix.shape[0]
    adder = type(matrix)((np.ones(count), np.arange(count), np.append(starts, count)))
    return adder @ matrix
