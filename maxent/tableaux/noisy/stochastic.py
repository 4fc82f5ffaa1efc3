"""Stochastic OT (Boersma and Hayes 2001): ranking values with Gaussian noise give the ranking.

The probabilities are integrated, not simulated. Going down the scale of values, a set of survivors
is thinned by whichever of its active constraints comes first. Those sets are the states of an
acyclic graph. A forward pass over it integrates by the trapezium rule on a grid of values, and a
backward pass gives the gradient.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from fsa import limits
from fsa.arrays import Array, offsets
from maxent.tableaux.ranking.arguments import members
from maxent.tableaux.ranking.bounding import front
from maxent.tableaux.ranking.survivors import Survivors

_STEP, _MARGIN = 1 / 10, 7  # the grid's step and its reach past the values, in units of the noise
_BATCH = 2_000  # arcs at a time
_LEAST = 1e-290  # keeps the log of a possible winner's probability finite


class _Arcs(NamedTuple):
    """Ways from one set of survivors to a smaller. A value is one tableau's for one constraint."""

    sources: Array
    targets: Array
    deciding: Array  # the value that comes first
    deactivated: Any  # (arcs, values) those that must be lower, and then matter no more


class NoisyRanking:
    """Each candidate's chance of winning. `blocks` are (rows, constraints), no two rows alike."""

    precision = 1e-10

    def __init__(self, blocks: Sequence[Array]) -> None:
        sizes, size = np.array(list(map(len, blocks))), blocks[0].shape[1]
        self._starts, self._owners = offsets(sizes)[:-1], np.repeat(np.arange(len(sizes)), sizes)
        survivors, roots, ends, count = Survivors(), [], {}, 0
        by_active = defaultdict(list)
        for tableau, block in enumerate(blocks):
            rows, first = front(block), tableau * size
            roots.append(survivors.add(block[rows]))
            number = roots[-1]
            while number < len(survivors):
                after, active = survivors.step(number)
                if not active:
                    ends[self._starts[tableau] + rows[survivors.rows(number)[0]]] = number
                for place in members(active):
                    deactivated = active & ~survivors.step(after[place])[1] & ~(1 << place)
                    arc = (
                        number,
                        after[place],
                        first + place,
                        [first + i for i in members(deactivated)],
                    )
                    by_active[active.bit_count()].append(arc)
                count, number = count + active.bit_count(), number + 1
                cure = "list fewer candidates or constraints, or use another framework"
                limits.check(count, limits.NOISY_MOVES, "steps for Stochastic OT, at least", cure)
        self._sets, self._roots = len(survivors), np.array(roots)
        self._winners, self._ends = np.array(list(ends)), np.array(list(ends.values()))
        self.possible = np.isin(np.arange(sizes.sum()), self._winners)
        # Each arc leaves fewer constraints active, so this order reaches a set before it leaves.
        self._arcs = [
            _as_arrays(arcs[first : first + _BATCH], len(blocks) * size)
            for _, arcs in sorted(by_active.items(), reverse=True)
            for first in range(0, len(arcs), _BATCH)
        ]

    def log_probabilities(self, values: Array) -> Array:
        """`values` are each tableau's ranking values, (tableaux, constraints), over the noise."""
        from scipy.special import log_ndtr

        self._values = values
        top, bottom = (values.max() + _MARGIN) // _STEP, (values.min() - _MARGIN) // _STEP
        distinct, self._kinds = np.unique(values.ravel(), return_inverse=True)
        points = np.arange(top, bottom, -1) * _STEP
        self._z_scores = points - distinct[:, None]  # (distinct, points)
        self._log_density = np.log(_STEP / np.sqrt(2 * np.pi)) - self._z_scores**2 / 2
        self._log_below = log_ndtr(self._z_scores)
        # (sets, points) the chance of arriving at each set, at each point of the scale
        self._forward = np.zeros((self._sets, self._z_scores.shape[1]))
        self._forward[self._roots, 0] = 1
        for arcs, _, chances in self._chances(self._arcs):
            _add_at(self._forward, arcs.targets, _cumulative(self._forward[arcs.sources]) * chances)
        self._masses = np.zeros(len(self.possible))
        self._masses[self._winners] = self._forward[self._ends].sum(axis=1) + _LEAST
        self._sums = np.add.reduceat(self._masses, self._starts)[self._owners]
        return np.where(self.possible, np.log(np.maximum(self._masses, _LEAST) / self._sums), -1e9)

    def gradient(self, counts: Array) -> Array:
        """That of Σ count × log probability at the values last given, (tableaux, constraints)."""
        totals = np.add.reduceat(counts, self._starts)[self._owners]
        by_winner = counts / np.maximum(self._masses, _LEAST) - totals / self._sums
        backward = np.zeros(self._forward.shape)  # (sets, points) the adjoint of `_forward`
        backward[self._ends] = by_winner[self._winners, None]
        # (distinct, points) The reversed hazard, φ(z) / Φ(z).
        hazards = np.exp(self._log_density - self._log_below) / _STEP
        gradient = np.zeros(self._values.size)
        for arcs, deactivated, chances in self._chances(self._arcs[::-1]):
            onward = backward[arcs.targets] * chances
            _add_at(backward, arcs.sources, _cumulative(onward[:, ::-1])[:, ::-1])
            mass = onward * _cumulative(self._forward[arcs.sources])  # (arcs, points)
            own = (mass * self._z_scores[self._kinds[arcs.deciding]]).sum(axis=1)
            gradient += np.bincount(arcs.deciding, own, len(gradient))
            lower = np.einsum("ip,ip->i", mass[arcs.deactivated.row], hazards[deactivated.col])
            gradient -= np.bincount(arcs.deactivated.col, lower, len(gradient))
        return gradient.reshape(self._values.shape)

    def slopes(self) -> Array:
        """The Jacobian of the log probabilities last found, (candidates, constraints)."""
        values = self._values
        # Tableaux do not affect each other, so one pass serves a possible winner of each.
        before = offsets(self.possible)  # (candidates + 1,): the possible winners above each
        turns = np.where(self.possible, before[:-1] - before[self._starts][self._owners], -1)
        if 2 * turns.max() > values.shape[1]:  # then a pass for each constraint is quicker
            nudged = [self.log_probabilities(values + s) for s in 1e-6 * np.eye(values.shape[1])]
            return (np.array(nudged) - self.log_probabilities(values)).T / 1e-6
        slopes = np.zeros((len(self.possible), values.shape[1]))
        for turn in range(turns.max() + 1):
            chosen = turns == turn
            slopes[chosen] = self.gradient(chosen.astype(float))[self._owners[chosen]]
        return slopes

    def _chances(self, batches: Sequence[_Arcs]) -> Iterator[tuple[_Arcs, Any, Array]]:
        """For each arc and point, the chance that it is taken there with the deactivated lower."""
        for arcs in batches:
            places = arcs.deactivated.row, self._kinds[arcs.deactivated.col]
            deactivated = type(arcs.deactivated)(
                (arcs.deactivated.data, places), (len(arcs.sources), len(self._z_scores))
            )
            logs = deactivated @ self._log_below + self._log_density[self._kinds[arcs.deciding]]
            yield arcs, deactivated, np.exp(np.maximum(logs, -700))


def _cumulative(chances: Array) -> Array:
    """The running sum along each row, by the trapezium rule."""
    return np.cumsum(chances, axis=1) - chances / 2


def _add_at(totals: Array, places: Array, rows: Array) -> None:
    order = np.argsort(places, kind="stable")
    distinct, firsts = np.unique(places[order], return_index=True)
    totals[distinct] += np.add.reduceat(rows[order], firsts)


def _as_arrays(arcs: list[Any], values: int) -> _Arcs:
    from scipy.sparse import coo_array

    sources, targets, deciding, deactivated = zip(*arcs, strict=True)
    rows = np.repeat(np.arange(len(arcs)), list(map(len, deactivated)))
    columns = np.array([place for places in deactivated for place in places], int)
    lower = coo_array((np.ones(len(rows)), (rows, columns)), (len(arcs), values))
    return _Arcs(np.array(sources), np.array(targets), np.array(deciding), lower)
