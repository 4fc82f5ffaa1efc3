"""The likelihood of choices among candidates: those of a tableau, or the arcs of a PDFA's state."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from fsa.arrays import Array, log_softmax, log_sum_exp, run_lengths
from fsa.threads import one_thread

DENSE_WEIGHTS = 1_000


class _Runs(NamedTuple):
    """Rows in groups: the candidates of each tableau, or the parses of each candidate."""

    starts: Array
    lengths: Array
    totals: Array  # of the frequencies

    @classmethod
    def of(cls, starts: Array, frequencies: Array) -> _Runs:
        lengths = run_lengths(starts, len(frequencies))
        return cls(starts, lengths, np.add.reduceat(frequencies, starts))

    def share_out(self, log_shares: Array) -> Array:
        """Each row's part of its run's total."""
        return np.repeat(self.totals, self.lengths) * np.exp(log_shares)


class ChoiceLikelihood:
    """P(candidate) ∝ multiplicity × exp(-Σ weight × violations), within each tableau.

    It is the conditional logit (McFadden 1974), which is MaxEnt OT (Goldwater and Johnson 2003).

    Args:
        violations: A dense or CSR matrix, (rows, constraints).
        starts: Each tableau's first row.
        frequencies: How often each row was observed.
        overt: With hidden structure, the first row of each run of parses that sound alike. Only a
            run's total frequency matters.
        multiplicities: How many candidates each row stands for.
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
        self._log_multiplicities = np.log(multiplicities)
        self._tableaux = _Runs.of(starts, frequencies)
        self._parses = None if overt is None else _Runs.of(overt, frequencies)
        # Each row's frequency at the weights last evaluated: as predicted, and as observed.
        self._expected = self._observed = frequencies

    def log_probabilities(self, weights: Array) -> Array:
        """Each row's log probability within its tableau."""
        scores = self._log_multiplicities - self.violations @ weights
        return log_softmax(scores, self._tableaux.starts)

    def evaluate(self, weights: Array) -> tuple[float, Array]:
        """The negative log-likelihood, and its gradient: observed less expected violations."""
        logs = self.log_probabilities(weights)
        self._expected = self._tableaux.share_out(logs)
        if (parses := self._parses) is None:
            value = -self.frequencies @ (logs - self._log_multiplicities)
        else:
            value = -parses.totals @ log_sum_exp(logs, parses.starts)
            self._observed = parses.share_out(log_softmax(logs, parses.starts))
        return float(value), self.violations.T @ (self._observed - self._expected)

    def curvature(self) -> Any:
        """The Hessian at the weights last evaluated. It is sparse if there are many weights."""
        dense_already = isinstance(self.violations, np.ndarray)
        if self.size <= DENSE_WEIGHTS or self._parses is not None or dense_already:
            return self.information()
        from scipy.sparse import block_array, diags_array

        roots, sums, totals = self._moments(self._tableaux, self._expected)
        if 10 * len(totals) > self.size:
            return roots.T @ roots - sums.T @ scaled_rows(sums, 1 / totals)
        # A large tableau would tie all its constraints together, unless it gets an intercept.
        return block_array([[roots.T @ roots, sums.T], [sums, diags_array(totals)]], format="csr")

    def information(self) -> Array:
        """That Hessian, the observed information, as a dense matrix.

        It is the covariance of the violations, less that among hidden parses (Louis 1982).
        """
        overall = self._covariance(self._tableaux, self._expected)
        if self._parses is None:
            return overall
        return overall - self._covariance(self._parses, self._observed)

    def _covariance(self, runs: _Runs, frequencies: Array) -> Array:
        """Σ over runs of the run's total × the covariance of its violations."""
        roots, sums, totals = self._moments(runs, frequencies)
        return gram(roots) - gram(scaled_rows(sums, totals**-0.5))

    def _moments(self, runs: _Runs, frequencies: Array) -> tuple[Any, Any, Array]:
        """Each row's violations × √frequency, each run's summed violations, and its total or 1."""
        matrix = self.violations
        if isinstance(matrix, np.ndarray):
            sums = np.add.reduceat(matrix * frequencies[:, None], runs.starts)
        else:
            rows = np.arange(len(frequencies) + 1, dtype=matrix.indices.dtype)
            bounds = rows[np.append(runs.starts, -1)]
            members = type(matrix)((frequencies, rows[:-1], bounds))  # (runs, rows)
            sums = members @ matrix
        roots = scaled_rows(matrix, np.sqrt(frequencies))
        return roots, sums, np.where(runs.totals > 0, runs.totals, 1)


def dense(matrix: Any) -> Array:
    """A dense or sparse matrix as a dense one."""
    return matrix if isinstance(matrix, np.ndarray) else matrix.toarray()


@one_thread()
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
