"""Each tableau's winner and its losers, and the search for the winners' hidden structure.

The search backtracks over parses, by inconsistency detection (Tesar 2004).
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from fsa import limits
from fsa.arrays import Array, offsets, run_lengths
from fsa.inequalities import winning_weights
from maxent.tableaux.ranking.bounding import front
from maxent.tableaux.ranking.demotion import demote
from maxent.tableaux.tableaux import Tableaux

Verdicts = Callable[[Array], Array]
"""Says of each row of differences whether the winner is ahead."""


class Interpretation(NamedTuple):
    """A row that is taken as the winner, and the rows that it must beat."""

    winner: int
    losers: Array
    differences: Array  # (losers, constraints)


def most_frequent(tableaux: Tableaux) -> Array:
    """Whether each row was observed, and as often as any of its rivals."""
    most = np.maximum.reduceat(tableaux.frequencies, tableaux.starts)[tableaux.owners]
    return (tableaux.frequencies == most) & (most > 0)


def readings(tableaux: Tableaux) -> Iterator[list[Interpretation]]:
    """For each most frequent candidate that has rivals, a reading for each parse that could win."""
    rows = np.arange(len(tableaux.candidates))
    firsts = rows if tableaux.overt is None else tableaux.overt
    sizes = run_lengths(firsts, len(rows))
    wins = most_frequent(tableaux)[firsts]
    for first, size in zip(firsts[wins].tolist(), sizes[wins].tolist(), strict=True):
        owner = tableaux.owners[first]
        block, start = tableaux.blocks[owner], int(tableaux.starts[owner])
        parses = np.arange(size) + first - start
        losers = np.delete(np.arange(len(block)), parses)
        if not len(losers):
            continue
        if tableaux.overt is not None:  # what beats a rival also beats all that the rival bounds
            parses, losers = parses[front(block[parses])], losers[front(block[losers])]
        yield [
            Interpretation(start + p, start + losers, block[losers] - block[p])
            for p in parses.tolist()
        ]


def by_ranking(differences: Array) -> Verdicts | None:
    """A ranking under which no loser wins, if there is one."""
    demotion = demote(differences)
    order = [place for stratum in demotion.strata for place in stratum]

    def ahead(rows: Array) -> Array:
        ranked = rows[:, order]
        return ranked[np.arange(len(rows)), (ranked != 0).argmax(axis=1)] > 0

    return ahead if demotion.consistent else None


def by_weighting(differences: Array) -> Verdicts | None:
    """A weighting under which every winner wins, if there is one."""
    weights = winning_weights(differences)
    return None if weights is None else lambda rows: rows @ weights > 1e-6


def consistent_readings(
    choices: Sequence[Sequence[Interpretation]],
    solve: Callable[[Array], Verdicts | None],
    given: Array,
) -> list[Interpretation] | None:
    """One reading from each of the `choices`, such that a grammar gives them all, or else None.

    This is Tesar's inconsistency detection: try each parse of a form that the grammar gets wrong,
    and go back when no grammar is left. `given` are the differences that must hold in any case.
    """
    flat = [reading for choice in choices for reading in choice]
    if not flat:
        return []
    stacked = np.vstack([reading.differences for reading in flat])
    starts = offsets(np.array([len(reading.losers) for reading in flat]))[:-1]
    sizes = np.array(list(map(len, choices)))
    firsts, ties = offsets(sizes)[:-1], ~stacked.any(axis=1)

    def telling(reading: Interpretation) -> Array:
        return reading.differences[reading.differences.any(axis=1)]

    stack = [np.vstack([given, *(telling(choice[0]) for choice in choices if len(choice) == 1)])]
    tried = 0
    while stack:
        tried += 1
        limits.check(tried, limits.PARSE_CHOICES, "choices of parses to try", "use fewer inputs")
        if (ahead := solve(known := stack.pop())) is None:
            continue
        wins = np.logical_and.reduceat(ahead(stacked) | ties, starts)  # (readings,)
        wrong = np.flatnonzero(~np.logical_or.reduceat(wins, firsts))
        if not len(wrong):
            return [c[int(wins[first:].argmax())] for c, first in zip(choices, firsts, strict=True)]
        fewest = choices[wrong[sizes[wrong].argmin()]]
        stack += [np.vstack([known, telling(reading)]) for reading in reversed(fewest)]
    return None


def best_readings(
    choices: Sequence[Sequence[Interpretation]],
    solve: Callable[[Array], Verdicts | None],
    given: Array,
) -> list[Interpretation] | None:
    """`consistent_readings`, in which a winner ties with a loser only if there is no other way."""
    untied = list(map(without_ties, choices))
    found = consistent_readings(untied, solve, given)
    if found is None and list(map(len, untied)) != list(map(len, choices)):
        return consistent_readings(choices, solve, given)
    return found


def without_ties(choice: Sequence[Interpretation]) -> Sequence[Interpretation]:
    """The parses that some constraint tells from each loser, unless that leaves none."""
    return [reading for reading in choice if reading.differences.any(axis=1).all()] or choice
