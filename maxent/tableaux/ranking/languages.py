"""Every way that some tableaux can come out, under ranking.

A language is a tuple of each tableau's winning row. Of rows that tie, it names the first.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache, reduce
from math import perm
from operator import or_
from typing import Any

from fsa import limits
from fsa.arrays import Array
from maxent.tableaux.ranking.arguments import members
from maxent.tableaux.ranking.bounding import front
from maxent.tableaux.ranking.demotion import as_pairs, demote
from maxent.tableaux.ranking.survivors import Survivors

Language = tuple[int, ...]
SMALLER = "use fewer inputs or constraints, or give `fixed` rankings"


def ranked_languages(
    blocks: Sequence[Array], fixed: list[tuple[int, int]], last: int | None = None
) -> Iterator[tuple[Language, int, list[int]]]:
    """Each language, with a number of rankings that give it and one of them. It may come again.

    It is dynamic programming over prefixes of rankings. Those that leave the same survivors go on
    as one, with their number, so the work grows with the typology and not with the factorial.
    Sets of constraints are bits, and `sets` has each tableau's number in `Survivors`.
    """
    size, survivors = blocks[0].shape[1], Survivors()
    fronts = list(map(front, blocks))
    step = cache(survivors.step)
    fixed = [(higher, lower) for higher, lower in fixed if lower != last]
    above = [sum(1 << high for high, low in fixed if low == place) for place in range(size)]
    by_fixed = [place for stratum in demote(as_pairs(fixed, size)).strata for place in stratum]

    @cache
    def still_fixed(unplaced: int) -> int:
        pairs = (1 << higher | 1 << lower for higher, lower in fixed)
        return reduce(or_, (pair for pair in pairs if pair & unplaced == pair), 0)

    # By how many constraints still matter: (survivors, those) → [rankings, the prefix of one]
    waiting: list[dict[tuple[Language, int], list[Any]]] = [{} for _ in range(size + 1)]
    active = cache(lambda sets: reduce(or_, [step(number)[1] for number in sets]))

    steps = 0.0

    def reach(sets: Language, unplaced: int, count: int, prefix: tuple[int, ...]) -> None:
        nonlocal steps
        left = unplaced & (active(sets) | still_fixed(unplaced))
        # The constraints that no longer matter may go anywhere among those that do.
        count *= perm(unplaced.bit_count(), (unplaced ^ left).bit_count())
        level = waiting[left.bit_count()]
        if known := level.get((sets, left)):
            known[0] += count
            return
        level[sets, left] = [count, prefix]
        # Steps are counted as soon as they are due, and cost more the more tableaux there are.
        steps += left.bit_count() * (1 + len(blocks) / 20)
        limits.check(steps, limits.TYPOLOGY_STEPS, "steps in this typology, at least", SMALLER)

    start = tuple(survivors.add(block[rows]) for block, rows in zip(blocks, fronts, strict=True))
    reach(start, sum(1 << place for place in range(size) if place != last), 1, ())
    for level in reversed(waiting[1:]):
        for (sets, unplaced), (count, prefix) in level.items():
            after = list(zip(*[step(number)[0] for number in sets], strict=True))
            for place in members(unplaced):
                if not above[place] & unplaced:
                    reach(after[place], unplaced ^ (1 << place), count, (*prefix, place))
        level.clear()

    @cache
    def winner(tableau: int, number: int) -> int:
        if last is not None:
            number = step(number)[0][last]
        return int(fronts[tableau][survivors.rows(number)[0]])

    for (sets, _), (count, prefix) in waiting[0].items():
        rest = sorted((place for place in by_fixed if place not in prefix), key=lambda p: p == last)
        yield tuple(map(winner, range(len(sets)), sets)), count, [*prefix, *rest]
