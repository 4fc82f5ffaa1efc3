"""Sums, best paths and samples over acyclic machines, whatever their paths stand for.

A word's readings, the words of a shape, a pair's alignments and a word's divisions are all built
as lattices, and have no arithmetic of their own. As in k2, one object holds a whole batch of them.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fsa.arrays import Array, owners_of
from fsa.loops import fast

FINAL = -1
"""The target of an arc that ends a path."""


class Paths(NamedTuple):
    """Paths through lattices, with their arcs end to end.

    Attributes:
        owners: (paths,) The lattice of each, in order.
        lengths: (paths,) Its number of arcs.
        arcs: (Σ lengths,) Those arcs.
    """

    owners: Array
    lengths: Array
    arcs: Array

    def sums(self, values: Array) -> Array:
        """(paths,) Each path's sum of some (arcs,) values, such as the weights."""
        return np.add.reduceat(values.take(self.arcs), np.cumsum(self.lengths) - self.lengths)


@dataclass(frozen=True, eq=False)
class Lattice:
    """The topology of one acyclic acceptor for each of some items, such as words.

    An item's states run from its start to the next item's. They are in topological order: an arc
    leads to a later state, or to `FINAL`. Weights are given apart, as an (arcs,) array of
    penalties, so that a fit builds the topology once. A path's probability goes as exp(-weight).

    Attributes:
        starts: (items,) The start state of each.
        bounds: (states + 1,) State s has the arcs from `bounds[s]` up to `bounds[s + 1]`.
        targets: (arcs,) The state that each leads to.
        labels: (arcs,) What each stands for, which only the lattice's builder knows.
    """

    starts: Array
    bounds: Array
    targets: Array
    labels: Array

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def sizes(self) -> Array:
        """(items,) The number of arcs of each."""
        return np.diff(self.bounds[self.starts], append=len(self.targets))

    @property
    def sources(self) -> Array:
        """(arcs,) The state that each leaves."""
        return owners_of(np.diff(self.bounds))

    def total(self, weights: Array) -> Array:
        """(items,) -log Σ exp(-weight) over each item's paths, or inf if it has none."""
        return self._pushed(weights)[0]

    def posteriors(self, weights: Array) -> tuple[Array, Array]:
        """The `total`, and (arcs,) the probability that a path takes each arc: forward-backward."""
        totals, chances = self._pushed(weights)
        return totals, fast(_forward, len(chances))(self.starts, self.bounds, self.targets, chances)

    def best(self, weights: Array, k: int = 1) -> Paths:
        """Each item's `k` lightest paths, lightest first. Of equals, the earlier arc comes first.

        A path of weight inf is listed too, if there are not enough others.
        """
        self._check(weights)
        steps, k = len(weights), min(k, 1 << 40)  # no memory holds more, and a sum cannot overflow
        counts = fast(_count_paths, steps)(self.bounds, self.targets, k)
        arrays = self.starts, self.bounds, self.targets, weights, counts
        lengths, arcs = fast(_k_best, steps + 4 * int(counts.sum()))(*arrays)
        return Paths(np.repeat(np.arange(len(self)), counts[self.starts]), lengths, arcs)

    def sample(
        self, weights: Array, n: int, random: np.random.Generator | Sequence[np.random.Generator]
    ) -> Paths:
        """`n` independent paths of each item that has any. Each may have its own `random`."""
        totals, chances = self._pushed(weights)
        owners, none = np.flatnonzero(totals < np.inf), np.zeros(0, np.intp)
        drawn = [(none, none)]
        for item in owners.tolist():
            own = random[item] if isinstance(random, Sequence) else random
            start = int(self.starts[item])
            drawn.append(fast(_draw, 20 * n)(start, self.bounds, self.targets, chances, n, own))
        lengths, arcs = map(np.concatenate, zip(*drawn, strict=True))
        return Paths(np.repeat(owners, n), lengths, arcs)

    def _pushed(self, weights: Array) -> tuple[Array, Array]:
        """Weight pushing (Mohri 2009): the totals, and each arc's probability given its source."""
        self._check(weights)
        least, masses, chances = fast(_backward, len(weights))(self.bounds, self.targets, weights)
        return least.take(self.starts) - np.log(masses.take(self.starts)), chances

    def _check(self, weights: Array) -> None:
        """A compiled loop would read past the end of too few weights, and pass over a NaN."""
        if weights.shape != self.targets.shape or not weights.min(initial=0) > -np.inf:
            raise ValueError("a lattice needs one weight for each arc, and none NaN or -inf")


def _backward(bounds: Array, targets: Array, weights: Array) -> tuple[Array, Array, Array]:
    """The backward algorithm. The paths from state s add up to `masses[s]` × exp(-`least[s]`).

    Keeping the least weight apart means that nothing underflows, with no log at each state.
    """
    states = len(bounds) - 1
    least, masses = np.zeros(states + 1), np.ones(states + 1)  # the last cells are `FINAL`'s
    chances = np.zeros(len(targets))
    for state in range(states - 1, -1, -1):
        first, last = bounds[state], bounds[state + 1]
        lightest, mass = math.inf, 0.0
        for arc in range(first, last):
            lightest = min(lightest, weights[arc] + least[targets[arc]])
        least[state] = lightest
        if lightest == math.inf:
            continue
        if last - first == 1:
            masses[state], chances[first] = masses[targets[first]], 1.0
            continue
        for arc in range(first, last):
            target = targets[arc]
            chances[arc] = masses[target] * math.exp(lightest - (weights[arc] + least[target]))
            mass += chances[arc]
        for arc in range(first, last):
            chances[arc] /= mass
        if mass > 1e100:  # only a very long word has so many paths
            least[state], mass = lightest - math.log(mass), 1.0
        masses[state] = mass
    return least, masses, chances


def _forward(starts: Array, bounds: Array, targets: Array, chances: Array) -> Array:
    """Each arc's posterior: its probability given its source, times that of reaching the source."""
    reached, posteriors = np.zeros(len(bounds)), np.empty(len(chances))
    for start in starts:
        reached[start] = 1
    for state in range(len(bounds) - 1):
        for arc in range(bounds[state], bounds[state + 1]):
            posteriors[arc] = chances[arc] * reached[state]
            reached[targets[arc]] += posteriors[arc]
    return posteriors


def _count_paths(bounds: Array, targets: Array, most: int) -> Array:
    """The number of paths from each state and from `FINAL`, up to `most`."""
    counts = np.ones(len(bounds), np.intp)
    for state in range(len(bounds) - 2, -1, -1):
        count = 0
        for arc in range(bounds[state], bounds[state + 1]):
            count += counts[targets[arc]]
        counts[state] = min(count, most)
    return counts


def _k_best(
    starts: Array, bounds: Array, targets: Array, weights: Array, counts: Array
) -> tuple[Array, Array]:
    """The k-best Viterbi algorithm (Huang and Chiang 2005), run backwards.

    A state's sorted list of paths is merged from its targets' lists. A path is its cost, its first
    arc, and the path that is the rest of it.
    """
    firsts = np.cumsum(counts) - counts  # where each state's list is, in the next three arrays
    size = firsts[FINAL] + 1
    costs, first_arcs, rests = np.zeros(size), np.zeros(size, np.intp), np.zeros(size, np.intp)
    used = np.zeros(len(targets), np.intp)  # how many of its target's paths each arc has given
    for state in range(len(bounds) - 2, -1, -1):
        for path in range(firsts[state], firsts[state + 1]):
            first_arcs[path] = -1
            for arc in range(bounds[state], bounds[state + 1]):
                if used[arc] < counts[targets[arc]]:
                    rest = firsts[targets[arc]] + used[arc]
                    if first_arcs[path] < 0 or weights[arc] + costs[rest] < costs[path]:
                        costs[path], first_arcs[path] = weights[arc] + costs[rest], arc
                        rests[path] = rest
            used[first_arcs[path]] += 1
    lengths: list[int] = []
    arcs: list[int] = []
    for start in starts:
        for path in range(firsts[start], firsts[start + 1]):
            before = len(arcs)
            while path != firsts[FINAL]:
                arcs.append(first_arcs[path])
                path = rests[path]
            lengths.append(len(arcs) - before)
    return np.array(lengths, np.intp), np.array(arcs, np.intp)


def _draw(
    start: int, bounds: Array, targets: Array, chances: Array, n: int, random: np.random.Generator
) -> tuple[Array, Array]:
    """Ancestral sampling: the lengths and the arcs of `n` paths from one state."""
    lengths = np.zeros(n, np.intp)
    arcs: list[int] = []
    for path in range(n):
        state = start
        while state != FINAL:
            left, chosen = random.random(), 0
            for arc in range(bounds[state], bounds[state + 1]):
                if chances[arc] > 0:
                    left, chosen = left - chances[arc], arc
                    if left < 0:
                        break
            arcs.append(chosen)
            lengths[path] += 1
            state = targets[chosen]
    return lengths, np.array(arcs, np.intp)
