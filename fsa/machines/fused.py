"""The sum over a word's readings with no lattice: composition and the forward pass in one loop.

It is up to twice as fast as `Lattice.total` (`python -m benchmarks.loops`), as it stores no arc
and takes no logs. So it can overflow or run out of room, and then it declines to answer.
"""

from __future__ import annotations

import math

import numpy as np

from fsa.arrays import Array

WIDEST_WEIGHT = 300.0
"""No arc may weigh more than this, or less than its negative, unless it is blocked."""
KEY_BITS = 50
"""The machines' states must fit in so many bits, which leaves room to hash them."""
_LEAST, _MOST = 1e-150, 1e150  # masses that one more arc cannot take out of a float's range
_ROOM = 1 << 12  # states at one position


def fused_totals(
    codes: Array,
    code_bounds: Array,
    code_labels: Array,
    firsts: Array,
    widths: Array,
    next: Array,
    masses: Array,
    shifts: Array,
    totals: Array,
) -> None:
    """Fills the (words,) `totals` as `LazyProduct.total` would, with NaN where it declines.

    A state of the product is a key, in which machine m's state lies from bit `shifts[m]` on, and it
    has a forward mass. `slots` is a hash table of them. If it misses a key, that only costs work.
    The states before and after a position lie in the two halves of `keys` and `sums` in turn.

    The arguments are those of `readings._compose`, with (arcs,) `masses` as exp(-weight).
    """
    keys, sums, slots = np.zeros(2 * _ROOM, np.intp), np.ones(2 * _ROOM), np.zeros(_ROOM, np.intp)
    word, first, last, is_sure = 0, 0, 1, True  # the states so far lie from `first` up to `last`
    for code in codes:
        start = end = _ROOM - first  # the next ones go in the other half
        for source in range(first, last):
            for choice in range(code_bounds[code], code_bounds[code + 1]):
                label, mass, key = code_labels[choice], sums[source], 0
                for machine in range(len(widths)):
                    state = (keys[source] & ((1 << shifts[machine + 1]) - 1)) >> shifts[machine]
                    arc = firsts[machine, label] + state * widths[machine]
                    mass *= masses[arc]
                    key += int(next[arc]) << shifts[machine]
                if mass == 0:
                    continue
                if not _LEAST < mass < _MOST:
                    is_sure = False
                    continue
                slot = (key + (key >> 10) * 97 + (key >> 20) * 1021) & (_ROOM - 1)
                if start <= slots[slot] < end and keys[slots[slot]] == key:
                    sums[slots[slot]] += mass
                elif end < start + _ROOM:
                    slots[slot], keys[end], sums[end] = end, key, mass
                    end += 1
                else:
                    is_sure = False
        first, last = start, end
        if code == 0:  # every final state has the key 0
            total = -math.log(sums[first]) if last > first else math.inf
            totals[word] = total if is_sure and last <= first + 1 else math.nan
            word, first, last, is_sure = word + 1, 0, 1, True
            keys[0], sums[0] = 0, 1
