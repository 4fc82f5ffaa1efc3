"""The likelihood of a lexicon under the normalised product of a PDFA's factors.

That is the co-emission product, whose likelihood is concave (Shibata and Heinz 2019).
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from fsa.arrays import Array, log_softmax, offsets
from fsa.machines.factored import FactorProduct
from fsa.machines.table import BLOCKED
from maxent.fitting.choices import ChoiceLikelihood
from maxent.fitting.objective import Likelihood
from maxent.fitting.optimizer import Fit, optimize
from maxent.fitting.prior import Prior

_SPARSE_COST = 200  # a multiplication costs about this much more in a sparse matrix


def fit_factors(product: FactorProduct, observed: Array, sigmas: Array) -> Fit:
    """The weights of all the factors' cells that best fit a lexicon.

    Args:
        product: The product of the factors.
        observed: (states, columns) How often the lexicon takes each arc.
        sigmas: (cells,) The standard deviation of the prior on each weight.
    """
    prior, size = Prior(0, sigmas, negative=True), len(sigmas)
    # The two forms have the same optimum, so take the one whose Newton steps are quicker.
    arcs, factors = observed.any(axis=1).sum() * product.table.width, len(product.firsts) - 1
    is_dense = size**3 < _SPARSE_COST * float(arcs) * factors**2
    form = FactorLikelihood if is_dense else as_choices
    likelihood: Likelihood = form(product, observed, size)
    # With no prior, a weight that the words say nothing of would stay wherever it started.
    start = _unigram_weights(product, observed, size) if np.isfinite(sigmas).all() else None
    return optimize(likelihood, prior, start, tolerance=1e-8)


def _unigram_weights(product: FactorProduct, observed: Array, size: int) -> Array:
    """The best weights that ignore the state. From 0, rare segments would take many more steps."""
    used = product.table.multiplicities > 0
    one_state = ChoiceLikelihood(
        product.has_value[used],
        np.zeros(1, int),
        observed.sum(axis=0)[used],
        multiplicities=product.table.multiplicities[used],
    )
    by_value = optimize(one_state, Prior(0, 1, negative=True), tolerance=0.1, warn=False).weights
    weights = np.zeros(size)
    weights[product.cells] = by_value
    return weights


class FactorLikelihood:
    """P(symbol | state) ∝ exp(-Σ weight of the cell that each factor uses).

    It never lists the cells of each arc, so it suits a large product of small factors. It has
    `size` cells in all; see `fit_factors` for the other arguments.
    """

    exact = True

    def __init__(self, product: FactorProduct, observed: Array, size: int) -> None:
        reached = observed.any(axis=1)  # the other states have no bearing on the likelihood
        self.size = size
        self._product = replace(product, cells=product.cells[reached])
        self._observed = observed[reached]  # (states, columns)
        self._visits = self._observed.sum(axis=1, keepdims=True)  # (states, 1)
        self._log_multiplicities = np.log(np.maximum(product.table.multiplicities, 1))
        self._blocked = (product.table.next[reached] == BLOCKED) | (
            product.table.multiplicities == 0
        )

    def evaluate(self, weights: Array) -> tuple[float, Array]:
        """The negative log-likelihood and its gradient."""
        product, observed = self._product, self._observed
        scores = self._log_multiplicities - weights[product.cells] @ product.has_value.T
        scores[self._blocked] = -np.inf
        logs = log_softmax(scores.ravel(), np.arange(len(scores)) * scores.shape[1])
        logs = logs.reshape(scores.shape)  # (states, columns)
        self._expected = self._visits * np.exp(logs)
        value = np.vdot(observed, np.where(self._blocked, 0, self._log_multiplicities - logs))
        return float(value), product.total(observed - self._expected, self.size)

    def curvature(self) -> Array:
        """The (cells, cells) Hessian: each state adds the covariance of the next values."""
        cells, half = self._product.cells, np.zeros((self.size, self.size))
        for value, first, last, covariances in self._covariances():
            covariances[:, : last - first] /= 2  # pairs within a factor come up in both orders
            rows, row_of = np.unique(cells[:, value], return_inverse=True)
            places = row_of[:, None] * self.size + cells[:, first:]
            sums = np.bincount(places.ravel(), covariances.ravel(), len(rows) * self.size)
            half[rows] += sums.reshape(len(rows), self.size)
        return half + half.T

    def _covariances(self) -> Iterator[tuple[int, int, int, Array]]:
        """Each value, where its factor's values start and end, and its covariances.

        Those are with the values of its own and of the later factors: (states, those values).
        """
        has_value = self._product.has_value
        by_column = self._expected.T.copy()  # (columns, states), as rows are quicker to pick
        totals = self._expected @ has_value  # (states, values)
        means = totals / self._visits
        for first, last in pairwise(self._product.firsts):
            sizes = has_value[:, first:last].sum(axis=0)
            values = first + np.argsort(sizes)
            # If every symbol has one of the values, their covariances add up to 0. That gives
            # those of the commonest value, which would be the most work.
            complete, rest = sizes.sum() == len(has_value), np.zeros_like(totals[:, first:])
            for value in values[:-1] if complete else values:
                holders = has_value[:, value] > 0
                covariances = by_column[holders].T @ has_value[holders, first:]
                covariances -= totals[:, [value]] * means[:, first:]
                rest -= covariances
                yield value, first, last, covariances
            if complete:
                yield values[-1], first, last, rest


def as_choices(product: FactorProduct, observed: Array, size: int) -> ChoiceLikelihood:
    """The same likelihood with each reached state as a tableau, and its arcs as the candidates.

    Its Hessian is sparse, which suits factors with many cells, such as a bigram over segments.
    """
    from scipy.sparse import csr_array

    table = product.table
    states, columns = np.nonzero((table.next != BLOCKED) & observed.any(axis=1, keepdims=True))
    values = csr_array(product.has_value)[columns]  # (arcs, values)
    lengths = np.diff(values.indptr)
    cells = product.cells[np.repeat(states, lengths), values.indices]
    violations = csr_array((values.data, cells, values.indptr), shape=(len(states), size))
    return ChoiceLikelihood(
        violations,
        offsets(np.unique(states, return_counts=True)[1])[:-1],
        observed[states, columns],
        multiplicities=table.multiplicities[columns],
    )
