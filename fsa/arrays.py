"""Array idioms for ragged data: runs of items laid end to end.

Three words of 2, 1 and 3 segments lie in one array of 6 items. Their `lengths` are [2, 1, 3] and
their `starts` are [0, 2, 3].
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
_SPARSEST = 32  # cells for each key, past which sorting is quicker than a table
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # 2⁶⁴ over the golden ratio, which spreads keys evenly


def offsets(lengths: Array) -> Array:
    """Where each run starts, followed by the total length: [2, 1, 3] gives [0, 2, 3, 6]."""
    result = np.zeros(len(lengths) + 1, np.intp)
    np.cumsum(lengths, out=result[1:])
    return result


def run_lengths(starts: Array, total: int) -> Array:
    """The length of each run among `total` items: [0, 2, 3] and 6 give [2, 1, 3]."""
    return np.diff(starts, append=total)


def spans(starts: Array, lengths: Array) -> Array:
    """The indices of some runs, end to end: starts [7, 0] and lengths [2, 1] give [7, 8, 0]."""
    shifts = starts - offsets(lengths)[:-1]
    indices = shifts.take(owners_of(lengths))
    indices += np.arange(len(indices))
    return indices


def owners_of(lengths: Array) -> Array:
    """The run that each item is in: [2, 0, 1] gives [0, 0, 2]. `np.repeat` would be slower."""
    bounds = offsets(lengths)
    return np.cumsum(np.bincount(bounds[1:])[:-1]) if len(lengths) else bounds[:0]


def places_in_runs(owners: Array) -> Array:
    """Each item's place in its run, if the owners are sorted: [4, 4, 7] gives [0, 1, 0]."""
    return np.arange(len(owners)) - firsts_of_runs(owners)


def firsts_of_runs(owners: Array) -> Array:
    """The index at which each item's run begins: [4, 4, 7] gives [0, 0, 2]."""
    firsts = np.arange(len(owners))
    firsts[1:] *= owners[1:] != owners[:-1]
    return np.maximum.accumulate(firsts)


def log_sum_exp(values: Array, starts: Array) -> Array:
    """log Σ exp over the runs of `values` that begin at `starts`. Each needs one finite value."""
    peaks = np.maximum.reduceat(values, starts)  # taken off first, so that exp cannot overflow
    shifted = values - np.repeat(peaks, run_lengths(starts, len(values)))
    return peaks + np.log(np.add.reduceat(np.exp(shifted), starts))


def log_softmax(scores: Array, starts: Array) -> Array:
    """Each item's log probability within its run, where probability goes as exp(score)."""
    return scores - np.repeat(log_sum_exp(scores, starts), run_lengths(starts, len(scores)))


def numbered(keys: Array) -> tuple[Array, Array]:
    """Number the distinct keys in order of first appearance.

    Returns:
        Each key's number, and the index at which each number first appears. So [9, 9, 4] gives
        [0, 0, 1] and [0, 2].
    """
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    order = np.argsort(first)
    return np.argsort(order)[inverse], first[order]


def numbered_rows(columns: Iterable[Array], rows: int) -> tuple[Array, Array]:
    """`numbered`, for the rows of a table that comes a column at a time and is never held whole.

    The columns are codes from 0 to 2³¹. They are the digits of an exact mixed-radix key, which is
    renumbered whenever another digit would overflow it.
    """
    keys, bound = np.zeros(rows, np.int64), 1  # every key is below the bound
    for column in columns:
        radix = int(column.max(initial=0)) + 1
        if bound * radix >= 1 << 63:
            keys, bound = leaders(keys), rows
        keys *= radix
        keys += column
        bound *= radix
    # These keys are in no order, so hashing them is quicker than the sort in `numbered`.
    found, places = leaders(keys), np.arange(rows)
    earliest = places.copy()
    np.minimum.at(earliest, found, places)
    earliest = earliest.take(found)  # (rows,) the first row that equals each
    is_first = earliest == places
    return np.cumsum(is_first).take(earliest) - 1, np.flatnonzero(is_first)


def leaders(keys: Array) -> Array:
    """For each integer key, the index of one item that stands for all with that key.

    So [9, 4, 9] may give [2, 1, 2]. Fibonacci hashing (Knuth 1973, §6.4) is several times as fast
    as sorting. Keys that share a slot are compared, so the result is exact.
    """
    bits = len(keys).bit_length() + 1
    slots = (keys.astype(np.uint64) * _GOLDEN >> np.uint64(64 - bits)).view(np.int64)
    holders = np.empty(1 << bits, np.intp)  # (slots,)
    holders[slots] = np.arange(len(keys))  # one key wins each slot, and the others try again
    found = holders.take(slots)
    waiting = np.flatnonzero(keys.take(found) != keys)
    while len(waiting):
        own = slots.take(waiting)
        holders[own] = waiting
        found[waiting] = winners = holders.take(own)
        waiting = waiting.compress(keys.take(winners) != keys.take(waiting))
    return found


def distinct(keys: Array) -> tuple[Array, Array]:
    """`numbered`, for integer keys whose numbers may come in any order."""
    found = leaders(keys)
    examples = np.flatnonzero(found == np.arange(len(keys)))
    numbers = np.empty(len(keys), np.intp)
    numbers[examples] = np.arange(len(examples))
    return numbers.take(found), examples


def ranked(keys: Array) -> tuple[Array, Array]:
    """The distinct keys in order, and each key's place among them, as `np.unique` gives them."""
    if not len(keys) or (span := keys.max() - (least := keys.min()) + 1) > _SPARSEST * len(keys):
        return np.unique(keys, return_inverse=True)
    cells = np.subtract(keys, least, dtype=np.intp)
    present, places = np.zeros(span, bool), np.empty(span, np.int32)
    present[cells] = True
    found = np.flatnonzero(present)
    places[found] = np.arange(len(found))
    return least + found, places.take(cells).astype(np.intp)


def unsorted(values: Array, order: Array) -> Array:
    """The values as they were before `order` sorted them."""
    result = np.empty_like(values)
    result[order] = values
    return result


def compact(numbers: Array) -> Array:
    """Counts or labels in the smallest type that holds them, for a model file."""
    return numbers.astype(np.min_scalar_type(int(numbers.max(initial=0))))


def row_keys(matrix: Array) -> Array:
    """One sortable key per row, equal where the rows are equal: the row's bytes."""
    rows = np.ascontiguousarray(matrix)
    return rows.view(f"V{rows.shape[1] * rows.itemsize}").ravel()
