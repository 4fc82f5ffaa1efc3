"""The ranks of whole numbers within a set, found without searching unless it is very sparse."""

from __future__ import annotations

import numpy as np

from fsa.arrays import Array, offsets

_LARGEST_TABLE = 600_000  # cells
_SPARSEST = 1_024  # bits for each member


class RankedSet:
    """Distinct numbers below `limit`, in rising order, ranked from `first`. Others have rank 0.

    A table of the ranks is nearly all empty, so a large set is a bit vector with a directory of
    its ranks (Jacobson 1989): one bit for each number, and a running count for each 64. Where
    even that would be nearly empty, as with a script of thousands of signs, they are searched for.
    """

    def __init__(self, members: Array, limit: int, first: int = 1) -> None:
        self._table, self._members, self._first = None, None, first
        if limit > max(_LARGEST_TABLE, _SPARSEST * len(members)):
            self._members = np.append(members, limit)
        elif limit <= _LARGEST_TABLE:
            self._table = np.zeros(limit, np.int32)
            self._table[members] = first + np.arange(len(members))
        else:
            self._bits = np.zeros(limit // 64 + 1, np.int64)  # (blocks,), as is the next
            np.add.at(self._bits, members >> 6, np.int64(1) << (members & 63))
            self._before = first - 1 + offsets(np.bitwise_count(self._bits.view(np.uint64)))

    def ranks(self, numbers: Array) -> Array:
        """The rank of each number."""
        if self._table is not None:
            return self._table.take(numbers).astype(np.intp)
        if self._members is not None:
            places = np.searchsorted(self._members, numbers)
            return (self._first + places) * (self._members.take(places) == numbers)
        # A rank is a count of the set bits up to the number's own. Shifting drops the later bits
        # and makes that one the sign, which spreads to a mask of ones only for a member.
        blocks = numbers >> 6
        upto = self._bits.take(blocks) << (~numbers & 63)
        return (self._before.take(blocks) + np.bitwise_count(upto.view(np.uint64))) & (upto >> 63)
