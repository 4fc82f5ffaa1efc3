"""Fits many grammars to the rivals at once, each with one constraint more or fewer.

Rivals of one pair that the shared constraints do not tell apart are summed beforehand, so a step of
Newton's method is a few small products for all the trials together.
"""

from __future__ import annotations

import numpy as np
from scipy.sparse import csr_array

from fsa.arrays import Array, numbered_rows, ranked

_PRECISION = 1 / 15**2  # of the prior on weights
_STEPS, _LONGEST_STEP, _TOLERANCE = 25, 5.0, 0.01
_HOPE = 2.0  # a cost will not fall by more than so many times its squared Newton decrement
_FINALISTS = 3


class Trials:
    """Tableaux of each pair's observed output and its rivals.

    Args:
        pairs: (rivals,) The pair of each rival, in order.
        frequencies: (pairs,) What each counts for.
        excess: (constraints, rivals) How many more violations each has than its observed output.
    """

    def __init__(self, pairs: Array, frequencies: Array, excess: Array) -> None:
        codes = (excess - excess.min(initial=0)).astype(np.intp)
        self._groups, firsts = numbered_rows([pairs, *codes], len(pairs))
        self._sizes, self._marks = np.bincount(self._groups), excess[:, firsts].T
        used, self._starts, self._owners = np.unique(pairs[firsts], True, True)
        self._frequencies, size = frequencies[used], len(excess)
        rows, columns = np.nonzero(self._marks)
        cells = self._owners[rows] * size + columns, rows
        # (pairs × constraints, groups) Takes probabilities to each pair's expected excess.
        self._means = csr_array(
            (self._marks[rows, columns], cells), (len(used) * size, len(firsts))
        )
        # Far fewer profiles of violations are distinct across the pairs.
        kinds, examples = numbered_rows(codes[:, firsts], len(firsts))
        self._by_kind = csr_array((np.ones(len(kinds)), (kinds, np.arange(len(kinds)))))
        marks = self._marks[examples]
        self._squares = (marks[:, :, None] * marks[:, None]).reshape(len(marks), -1)

    def __len__(self) -> int:
        return len(self._sizes)

    def without(
        self, start: Array, dropped: list[list[int]], ceilings: Array
    ) -> tuple[Array, Array]:
        """Each trial's cost and (trials, constraints) weights, with some constraints held at 0."""
        held = np.zeros((len(dropped), len(start) + 1), bool)
        for trial, places in enumerate(dropped):
            held[trial, [*places, -1]] = True
        entries = np.zeros((4, 0), np.intp)
        costs, weights = self._fit(np.append(start, 0) * ~held, held, entries, ceilings)
        return costs, weights[:, :-1]

    def adding(self, start: Array, excess: Array, ceilings: Array) -> tuple[Array, Array]:
        """The same with each of some (trials, rivals) constraints, whose weight comes last."""
        trials, rivals = np.nonzero(excess)
        amounts = excess[trials, rivals].astype(np.intp)
        least = amounts.min()
        shape = len(excess), len(self), amounts.max() - least + 1
        cells = np.ravel_multi_index((trials, self._groups[rivals], amounts - least), shape)
        keys, same = ranked(cells)
        trials, groups, amounts = np.unravel_index(keys, shape)
        entries = np.array([trials, groups, amounts + least, np.bincount(same)])
        weights = np.tile(np.append(start, 2), (len(excess), 1))
        return self._fit(weights, np.zeros(weights.shape, bool), entries, ceilings)

    def _fit(
        self, weights: Array, held: Array, entries: Array, ceilings: Array
    ) -> tuple[Array, Array]:
        """Projected Newton steps. A trial whose step does not help takes a shorter one next.

        One is given up when it cannot get under its ceiling, or as far under as the best few are.
        """
        costs, slopes, curvatures = self._evaluate(weights, entries)
        scales, identity = np.ones(len(weights)), np.eye(weights.shape[1])
        live = np.arange(len(weights))
        for _ in range(_STEPS):
            free = ~held[live] & ((weights[live] > 0) | (slopes[live] < 0))
            matrices = np.where(free[:, :, None] & free[:, None], curvatures[live], identity)
            steps = -np.linalg.solve(matrices, (slopes[live] * free)[:, :, None])[:, :, 0]
            decrements, over = -(steps * slopes[live]).sum(axis=1), costs - ceilings
            bar = min(np.sort(over)[:_FINALISTS][-1], 0)
            goes_on = (decrements > _TOLERANCE) & (over[live] - _HOPE * decrements <= bar)
            if not goes_on.any():
                break
            entries = entries[:, goes_on[entries[0]]]
            entries[0] = (np.cumsum(goes_on) - 1)[entries[0]]
            live, steps = live[goes_on], steps[goes_on]
            steps *= (scales[live] / np.maximum(abs(steps).max(axis=1) / _LONGEST_STEP, 1))[:, None]
            tried = np.maximum(weights[live] + steps, 0)
            found = self._evaluate(tried, entries)
            better = found[0] < costs[live]
            for old, new in zip((costs, slopes, curvatures, weights), (*found, tried), strict=True):
                old[live[better]] = new[better]
            scales[live] = np.where(better, np.minimum(2 * scales[live], 1.4), scales[live] / 3)
        return costs, weights

    def _evaluate(self, weights: Array, entries: Array) -> tuple[Array, Array, Array]:
        """Each trial's negative log posterior, with its gradient and its Hessian.

        The `entries` say of the new constraints: in this trial and this group, this excess is had
        by so many rivals.
        """
        trials, groups, amounts, counts = entries
        count, size, frequencies = len(weights), self._marks.shape[1], self._frequencies
        masses = np.exp(np.minimum(self._marks @ -weights[:, :-1].T, 300))  # (groups, trials)
        cells, new = (
            groups * count + trials,
            np.exp(np.minimum(-amounts * weights[trials, -1], 300)),
        )

        def summed(values: Array) -> Array:
            return np.bincount(cells, values, masses.size).reshape(masses.shape)

        shares = masses * (self._sizes[:, None] - summed(counts) + summed(counts * new))
        totals = 1 + np.add.reduceat(shares, self._starts)  # (pairs, trials)
        scales = (1 / totals)[self._owners]
        shares *= scales
        first = (masses * scales).ravel()[cells] * counts * new * amounts
        firsts, often = summed(first), frequencies[self._owners, None]
        means = np.empty((count, len(totals), size + 1))
        means[:, :, :-1] = (self._means @ shares).reshape(-1, size, count).transpose(2, 0, 1)
        means[:, :, -1] = np.add.reduceat(firsts, self._starts).T
        second = np.empty((count, size + 1, size + 1))
        second[:, :-1, :-1] = ((self._by_kind @ (shares * often)).T @ self._squares).reshape(
            count, size, size
        )
        second[:, -1, :-1] = second[:, :-1, -1] = (firsts * often).T @ self._marks
        second[:, -1, -1] = np.bincount(trials, first * amounts * often[groups, 0], count)
        second -= means.transpose(0, 2, 1) @ (means * frequencies[:, None])
        return (
            frequencies @ np.log(totals) + _PRECISION / 2 * (weights**2).sum(axis=1),
            _PRECISION * weights - frequencies @ means,
            second + _PRECISION * np.eye(size + 1),
        )
