"""Harmonic bounding, simple and collective (Samek-Lodovici and Prince 1999)."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fsa.arrays import Array
from fsa.inequalities import winning_weights
from maxent.tableaux.ranking.demotion import demote


class Bound(NamedTuple):
    """A row that no ranking picks, and the rivals of which one always beats it."""

    row: int
    rivals: list[int]
    wins_by_weights: bool


def betters(violations: Array) -> Array:
    """For each row of a tableau, the first unbounded row that is nowhere worse: perhaps itself."""
    found = np.empty(len(violations), int)
    left = np.argsort(violations.sum(axis=1), kind="stable")
    while len(left):
        covered = (violations[left] >= violations[left[0]]).all(axis=1)
        found[left[covered]] = left[0]
        left = left[~covered]
    return found


def front(violations: Array) -> Array:
    """The Pareto front: the rows that no single rival bounds, one for each set that ties."""
    return np.unique(betters(violations))


def bounds(violations: Array) -> Iterator[Bound]:
    """The rows of a tableau that are bounded, by one rival or by several together."""
    better = betters(violations)
    best = np.unique(better)
    collective = {}
    if len(best) > 2:  # collective bounding takes two rivals
        for row in best.tolist():
            rivals = best[best != row]
            differences = violations[rivals] - violations[row]
            if len(left := demote(differences).unexplained):
                collective[row] = rivals[left].tolist(), winning_weights(differences) is not None
    ties = (violations == violations[better]).all(axis=1)
    for row, rival in enumerate(better.tolist()):
        if not ties[row]:
            yield Bound(row, [rival], False)
        elif rival in collective:
            yield Bound(row, *collective[rival])
