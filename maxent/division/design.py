"""The cues' values as a matrix, and the weights that best predict the marks."""

from __future__ import annotations

from functools import reduce
from operator import add

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator

from fsa.arrays import Array
from fsa.division.candidates import Divisions
from fsa.division.cues import Cues
from fsa.division.families import Scope
from fsa.division.values import Values
from fsa.threads import one_thread
from maxent.fitting.choices import ChoiceLikelihood
from maxent.fitting.lbfgs import LBFGS
from maxent.fitting.optimizer import Fit, optimize
from maxent.fitting.prior import Prior

# A fit stops when a step promises less than so much for each mark or response, since a long
# list's last digits cost the most and matter the least.
_TOLERANCE, _ROUGH = 2e-7, 2e-5
_SAMPLE = 4_000  # junctions from which the curvature is estimated


class Design(LinearOperator):
    """The (candidates, cues) matrix. It is stored as one for each scope of `Values`."""

    def __init__(self, cues: Cues, divisions: Divisions) -> None:
        super().__init__(float, (len(divisions), len(cues)))
        self.cues, self.divisions, self._values = cues, divisions, Values(cues, divisions)
        self._matrices = [self._values.matrix(scope) for scope in Scope]

    def _matvec(self, weights: Array) -> Array:
        return self._values.spread(*(matrix @ weights for matrix in self._matrices))

    def _rmatvec(self, amounts: Array) -> Array:
        pairs = zip(self._values.gathered(amounts), self._matrices, strict=True)
        return np.sum([sums @ matrix for sums, matrix in pairs], axis=0)

    def rows(self, chosen: Array) -> csr_array:
        """Some of the matrix, written out."""
        pairs = zip(self._values.rows(chosen), self._matrices, strict=True)
        return reduce(add, (matrix[rows] for rows, matrix in pairs))

    def likelihood(self, counts: Array) -> ChoiceLikelihood:
        """The likelihood of these counts of each candidate."""
        return ChoiceLikelihood(self, self.divisions.starts, counts)

    @one_thread()
    def fit(
        self, counts: Array, prior: Prior, start: Array | None = None, rough: bool = False
    ) -> Fit:
        """Minimise the negative log-likelihood plus the prior's penalty.

        Newton's method would need a Hessian of tens of thousands of cues. L-BFGS needs none, and
        is quick once it is preconditioned.
        """
        likelihood, precisions = self.likelihood(counts), prior.precisions(self.shape[1])
        origin = np.asarray(prior.mu) if start is None else start
        method = self._preconditioned(likelihood, origin, precisions)
        tolerance = (_ROUGH if rough else _TOLERANCE) * counts.sum()
        return optimize(likelihood, prior, origin, method, tolerance=tolerance)

    def _preconditioned(
        self, likelihood: ChoiceLikelihood, weights: Array, precisions: Array
    ) -> LBFGS:
        """L-BFGS with an inverse root of the Hessian: whole for the graded cues, else diagonal."""
        divisions, graded = self.divisions, len(self.cues.graded)
        totals = np.add.reduceat(likelihood.frequencies, divisions.starts)  # (junctions,)
        chances = np.exp(likelihood.log_probabilities(weights))  # (candidates,)
        judged = np.flatnonzero(totals)
        sample = judged[:: len(judged) // _SAMPLE + 1]
        rows = divisions.rows(sample)
        part = ChoiceLikelihood(
            self.rows(rows)[:, :graded].toarray(),
            divisions.take(sample).starts,
            likelihood.frequencies[rows],
        )
        part.evaluate(weights[:graded])
        hessian = part.information() * len(judged) / len(sample) + np.diag(precisions[:graded])
        variances = self.rmatvec(totals[divisions.junctions] * chances * (1 - chances))[graded:]
        block = np.linalg.inv(np.linalg.cholesky(hessian)).T
        return LBFGS((variances + precisions[graded:]) ** -0.5, block)
