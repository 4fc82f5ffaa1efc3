"""Fits one part of a wordlikeness model: an n-gram table over a view, and then its machine."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from fsa.arrays import Array
from fsa.machines.table import Table
from fsa.machines.weighted import WeightedAcceptor
from fsa.models.wordlikeness import Part
from maxent.fitting.lbfgs import LBFGS
from maxent.fitting.optimizer import optimize
from maxent.fitting.similarity import TOLERANCE_PER_EVENT, NgramPrior, Sharing, SimilarityPrior
from maxent.phonotactics.counts import OFF_TIER
from maxent.wordlikeness.views import MergedTier

_FLOOR = 0.01  # what a context that training never met counts for


class _TableLikelihood:
    """P(value | context) ∝ exp(-weight), for a table of n-grams with these counts."""

    def __init__(self, counts: Array) -> None:
        rows = counts.reshape(-1, counts.shape[-1])  # (contexts, values)
        self.size = counts.size
        self._shape, self._met = rows.shape, np.flatnonzero(rows.any(axis=1))
        self._counts = rows[self._met]
        self._totals = self._counts.sum(axis=1, keepdims=True)

    def evaluate(self, weights: Array) -> tuple[float, Array]:
        """The negative log-likelihood and its gradient."""
        surprisals = _normalized(weights.reshape(self._shape)[self._met])
        gradient = np.zeros(self._shape)
        gradient[self._met] = self._counts - self._totals * np.exp(-surprisals)
        return float(np.vdot(self._counts, surprisals)), gradient.ravel()


def _normalized(weights: Array) -> Array:
    """Weights shifted to be surprisals along their last axis: -log softmax(-weights)."""
    shifted = weights - weights.min(axis=-1, keepdims=True)
    return shifted + np.log(np.exp(-shifted).sum(axis=-1, keepdims=True))


@dataclass(frozen=True, eq=False)
class NgramTable:
    """-log P(value | context), in `surprisals`, which has the shape of `counts`."""

    view: MergedTier
    counts: Array
    surprisals: Array
    converged: bool

    @classmethod
    def fit(cls, view: MergedTier, counts: Array, sharing: Sharing, bias: Array) -> NgramTable:
        """The likeliest table under the similarity prior.

        Args:
            view: What the n-grams are made of.
            counts: See `MergedTier.counts`.
            sharing: The prior's settings.
            bias: (labels, labels) The prior's mean for each symbol after each other.
        """
        history = view.alike[np.ix_(view.remembered, view.remembered)]
        covariances = sharing.covariances([*[history] * (counts.ndim - 1), view.alike])
        examples = (view.values == np.arange(len(view))[:, None]).argmax(axis=1)  # (values,)
        mu = np.broadcast_to(bias[np.ix_(examples[view.remembered], examples)], counts.shape)
        prior = SimilarityPrior([NgramPrior.of(covariances, counts)], mu.ravel())
        likelihood, tolerance = _TableLikelihood(counts), TOLERANCE_PER_EVENT * counts.sum()
        fit = optimize(likelihood, prior, method=LBFGS(prior.steps), tolerance=tolerance)
        return cls(view, counts, _normalized(fit.weights.reshape(counts.shape)), fit.converged)

    def part(self, name: str, pairs: Array | None = None) -> Part:
        """The table as a machine, with a state for each memory and for each of the `pairs`.

        Args:
            name: The part's.
            pairs: For a trigram, (memories, memories) whether each context has a state. After any
                other it backs off to one symbol, and averages over what may precede it.
        """
        view, size = self.view, len(self.view.remembered)
        names = [view.names[value] for value in view.remembered]
        lasts, rows, contexts = np.arange(size), self.surprisals, names
        states = np.tile(lasts, (size, 1))  # (memories, memories): the state after the two
        if pairs is not None:
            # P(c | b) is the mean of P(c | a b) over each a, by how often training met `a b`.
            visits = self.counts.sum(axis=2, keepdims=True) + _FLOOR
            rows = -np.log((visits * np.exp(-rows)).sum(axis=0) / visits.sum(axis=0))
            rows[0] = self.surprisals[0, 0]  # the start, as only it comes after a boundary
            # The states of pairs are numbered after those of single memories.
            firsts, seconds = np.nonzero(pairs & (lasts > 0))
            states[firsts, seconds] = size + np.arange(len(firsts))
            lasts = np.append(lasts, seconds)
            rows = np.vstack([rows, self.surprisals[firsts, seconds]])
            contexts = names + [
                f"{names[a]} {names[b]}" for a, b in zip(firsts, seconds, strict=True)
            ]
        next = states[np.ix_(lasts, view.memories)]
        if (view.values == OFF_TIER).any():  # those symbols cost nothing, and leave the state alone
            next = np.column_stack([next, np.arange(len(next))])
            rows = np.pad(rows, ((0, 0), (0, 1)))
        table = Table(
            np.where(view.values == OFF_TIER, len(view), view.values), next.astype(np.int32)
        )
        return Part(name, WeightedAcceptor(table, rows), tuple(contexts), tuple(view.names))
