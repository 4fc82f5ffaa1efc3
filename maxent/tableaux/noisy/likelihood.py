"""The likelihood of tableaux under a noisy grammar, for the shared optimiser."""

from __future__ import annotations

import copy
from collections.abc import Sequence

import numpy as np

from fsa.arrays import Array, log_sum_exp, numbered, offsets, row_keys, run_lengths, spans
from fsa.errors import InputError, quote
from maxent.tableaux.noisy.harmonic import NoisyHarmony
from maxent.tableaux.noisy.stochastic import NoisyRanking
from maxent.tableaux.scales import Term
from maxent.tableaux.tableaux import Tableaux

_WIDEST = 400  # no data ask for values so many standard deviations of the noise apart


class NoisyLikelihood:
    """A function of the weights or ranking values, and then the scales.

    Tableaux that are alike are one kind, which is worked out once. Candidates that tie are one
    class, and share its probability. Responses that no values could give are left out, and counted
    as `impossible`.
    """

    exact = False

    def __init__(
        self, tableaux: Tableaux, terms: Sequence[Term], framework: str, noise: float
    ) -> None:
        self.size, self._noise = len(tableaux.constraints), noise
        names = tableaux.constraints[: self.size - len(terms)]
        shifts = np.zeros((len(tableaux), len(terms)))
        for place, term in enumerate(terms):
            values = term.values(tableaux)
            shifts[:, place] = values[tableaux.starts]
            if (values != shifts[tableaux.owners, place]).any():
                raise InputError(
                    f"{quote(term.column)} differs between rivals, which only maxent can scale by"
                )
        kinds, firsts = numbered(row_keys(np.column_stack([tableaux.patterns, shifts])))
        self._shifts = shifts[firsts]  # (kinds, terms)
        scaled = [[name in term.constraints for name in names] for term in terms]
        self._scaled = np.reshape(scaled, (len(terms), len(names)))

        blocks, classes = [], []  # for each kind, its distinct rows, and each row's place in them
        for first in firsts:
            marks = tableaux.blocks[first][:, : len(names)]
            places, distinct = numbered(row_keys(marks))
            blocks.append(marks[distinct])
            classes.append(places)
        self._grammar = (NoisyHarmony if framework == "noisy-hg" else NoisyRanking)(blocks)
        self.precision = self._grammar.precision
        sizes, counts = np.array(list(map(len, classes))), np.array(list(map(len, blocks)))
        placed = np.concatenate(classes) + np.repeat(offsets(counts)[:-1], sizes)
        self._classes = placed[spans(offsets(sizes)[kinds], sizes[kinds])]  # (rows,)
        self._log_ties = np.log(np.bincount(placed))[self._classes]
        self._kinds = kinds[tableaux.owners]

        rows = len(self._classes)
        self._tableaux = tableaux
        self._overt = np.arange(rows) if tableaux.overt is None else tableaux.overt
        self._parses = run_lengths(self._overt, rows)
        self._possible = np.logical_or.reduceat(self._grammar.possible[self._classes], self._overt)
        self._observe(tableaux.frequencies)

    def observing(self, frequencies: Array) -> NoisyLikelihood:
        """The likelihood of other frequencies of the same candidates."""
        other = copy.copy(self)
        other._observe(frequencies)
        return other

    def _observe(self, frequencies: Array) -> None:
        counts = np.add.reduceat(frequencies, self._overt)
        self.impossible = self._overt[(counts > 0) & ~self._possible]
        self._counts = counts * self._possible
        owners = self._tableaux.owners[self._overt]
        self._totals = np.bincount(owners, self._counts)[owners]

    def log_probabilities(self, point: Array) -> Array:
        """Each row's log probability within its tableau."""
        return self._grammar.log_probabilities(self._values(point))[self._classes] - self._log_ties

    def evaluate(self, point: Array) -> tuple[float, Array]:
        """The negative log-likelihood and its gradient."""
        if isinstance(self._grammar, NoisyRanking) and np.ptp(self._values(point)) > _WIDEST:
            return np.inf, np.zeros(self.size)
        logs = self.log_probabilities(point)
        self._logs = log_sum_exp(logs, self._overt)
        self._shares = np.exp(logs - np.repeat(self._logs, self._parses))  # of each candidate
        counts = np.repeat(self._counts, self._parses) * self._shares
        slopes = self._grammar.gradient(np.bincount(self._classes, counts))
        self._gradient = -self._by_parameter(slopes, self._shifts).sum(axis=0)
        return float(-self._counts @ self._logs), self._gradient

    def curvature(self) -> Array:
        """The information, with Levenberg-Marquardt damping to keep steps near the noise's size."""
        if isinstance(self._grammar, NoisyHarmony):
            return self.information()
        reach = np.append(np.ones(self._scaled.shape[1]), abs(self._shifts).max(axis=0))
        steepest = (abs(self._gradient) / np.where(reach, reach, 1)).max()
        return self.information() + np.diag(steepest * reach**2 / (4 * self._noise))

    def information(self) -> Array:
        """The expected (Fisher) information at the point last evaluated."""
        slopes = self._grammar.slopes()[self._classes] * self._shares[:, None]
        slopes = np.add.reduceat(self._by_parameter(slopes, self._shifts[self._kinds]), self._overt)
        return slopes.T @ (slopes * (self._totals * np.exp(self._logs))[:, None])

    def _values(self, point: Array) -> Array:
        """Each kind of tableau's weights or ranking values, in units of the noise."""
        weights, scales = np.split(point / self._noise, [self._scaled.shape[1]])
        return weights + (self._shifts * scales) @ self._scaled

    def _by_parameter(self, slopes: Array, shifts: Array) -> Array:
        return np.hstack([slopes, slopes @ self._scaled.T * shifts]) / self._noise
