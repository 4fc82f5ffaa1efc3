"""What a set of winner-loser pairs entails, and where it contradicts itself.

An argument is an elementary ranking condition, or ERC (Prince 2002): `higher` has its Ws and
`lower` its Ls. Sets of constraints are the bits of an integer.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from fsa.arrays import Array, numbered, row_keys
from fsa.errors import notify
from maxent.tableaux.ranking.demotion import demote

_CONFLICT_STEPS = 2_000_000


class Argument(NamedTuple):
    """One of the `higher` constraints dominates all of the `lower`. `pair` is its evidence."""

    higher: int
    lower: int
    pair: int


def members(bits: int) -> Iterator[int]:
    """The places of the bits that are set."""
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


def as_bits(flags: Array) -> int:
    """The integer whose bits are these flags."""
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def _arguments(differences: Array) -> list[Argument]:
    """The distinct arguments of the pairs in which some constraint prefers the loser."""
    telling = np.flatnonzero((differences < 0).any(axis=1))
    firsts = telling[numbered(row_keys(np.sign(differences[telling]).astype(np.int8)))[1]]
    return [
        Argument(as_bits(differences[pair] > 0), as_bits(differences[pair] < 0), pair)
        for pair in firsts.tolist()
    ]


def kept_below(arguments: Iterable[Argument], held: int) -> int:
    """The constraints that RCD cannot place until one of those that are `held` back is placed."""
    pending = list(arguments)
    while True:
        lower = 0
        for argument in pending:
            lower |= argument.lower
        unexplained = [argument for argument in pending if not argument.higher & ~(lower | held)]
        if len(unexplained) == len(pending):
            return lower
        pending = unexplained


def basis(differences: Array) -> list[Argument]:
    """The fewest and shortest arguments that say all that consistent pairs do.

    This is the skeletal basis (Brasoveanu and Prince 2011), with one lower constraint to each.
    """
    found: list[Argument] = []
    for higher, lower, pair in sorted(_arguments(differences), key=lambda a: a.higher.bit_count()):
        unentailed = lower & ~kept_below(found, higher)
        found += [Argument(higher, 1 << place, pair) for place in members(unentailed)]
    # Drop the Ws that transitivity rules out, and then the arguments that the others entail.
    for index, (higher, lower, pair) in enumerate(found):
        for place in members(higher):
            if kept_below(found, higher ^ (1 << place)) & lower:
                higher ^= 1 << place
        found[index] = Argument(higher, lower, pair)
    for argument in found[::-1]:
        others = [other for other in found if other is not argument]
        if kept_below(others, argument.higher) & argument.lower:
            found = others
    return found


def smallest_conflict(differences: Array) -> list[int]:
    """As few of some inconsistent pairs as are still inconsistent.

    In such a set, each constraint that prefers some winner also prefers some loser.
    """
    arguments = _arguments(differences)
    best = _irreducible(differences, [argument.pair for argument in arguments])
    against = [
        [argument for argument in arguments if argument.lower >> place & 1]
        for place in range(differences.shape[1])
    ]
    # Breadth-first search: each set grows by a pair that has an L where it has only Ws.
    sets = {(higher, lower): [pair] for higher, lower, pair in arguments}
    steps = 0
    for size in range(1, len(best)):
        for (higher, lower), pairs in sets.items():
            if not higher & ~lower:
                return sorted(pairs)
        if size + 1 == len(best):
            break
        grown: dict[tuple[int, int], list[int]] = {}
        for (higher, lower), pairs in sets.items():
            choices = min((against[place] for place in members(higher & ~lower)), key=len)
            if (steps := steps + len(choices)) > _CONFLICT_STEPS:
                notify("every pair in the conflict is needed for it, but a smaller one may exist")
                return best
            for other in choices:
                grown.setdefault((higher | other.higher, lower | other.lower), [*pairs, other.pair])
        sets = grown
    return best


def _irreducible(differences: Array, pairs: Sequence[int]) -> list[int]:
    """An irreducible inconsistent subset of the pairs, by insertion with binary search."""
    needed: list[int] = []
    while demote(differences[needed]).consistent:
        # The last pair of the shortest run that completes a conflict is needed for it.
        last = bisect_left(
            range(len(pairs)),
            True,
            key=lambda end: not demote(differences[[*needed, *pairs[: end + 1]]]).consistent,
        )
        needed.append(pairs[last])
    return sorted(needed)
