"""OLD20 (Yarkoni, Balota and Yap 2008): how far away a word's 20 nearest neighbours are.

A filter-and-refine search gives it exactly. Every form of the lexicon gets a cheap lower bound on
its distance, and true distances are worked out in that order until no other form could be nearer.
"""

from __future__ import annotations

import numpy as np

from fsa.arrays import Array, places_in_runs
from fsa.loops import fast
from fsa.machines.trie import first_of_each
from fsa.words.batch import Batch

NEAREST = 20
_BITS = 63  # of a whole number, without its sign
_FAR = 126  # lower bounds are kept in bytes, and so go no higher. One more means "not to be tried"
_ONES = 0x0101010101010101  # a 1 in each of eight bytes
_SIGNS = ~(0x7F * _ONES)  # and the sign bit of each


def old20(lexicon: Batch, words: Batch) -> Array:
    """(words,) The mean edit distance to the 20 nearest other forms, or to all if fewer."""
    forms = lexicon.take(first_of_each(lexicon))  # the shortest first
    both = Batch(np.concatenate([forms.labels, words.labels]).astype(np.intp))
    bags, lengths = _bags(both), both.lengths.astype(np.int16)
    spare = lengths - np.bitwise_count(bags)  # the segments that have no bit of their own
    arrays = len(forms), both.labels, both.starts, lengths, bags, spare
    rows, means = len(forms) + np.arange(len(words)), np.empty(len(words))
    is_long = words.lengths >= _BITS
    if not is_long.all():
        means[~is_long] = fast(_mean_nearest, len(forms) * len(words))(rows[~is_long], *arrays)
    if is_long.any():  # these need Python's integers, which have any number of bits
        means[is_long] = _mean_nearest(rows[is_long], *arrays)
    return means


def _bags(words: Batch) -> Array:
    """(words,) Each word's bag of segments as bits: one for its first t, one for its second t, …

    Bits are given out from the commonest down, and the rarest have to share.
    """
    width = int(words.labels.max(initial=0)) + 1
    keys = np.sort(words.owners * width + words.labels)  # each word's labels, in order
    items = places_in_runs(keys) * width + keys % width  # (positions,), and 0 at a boundary
    ranks = np.argsort(np.argsort(-np.bincount(items[items > 0], minlength=1), kind="stable"))
    return np.bitwise_or.reduceat((items > 0) << ranks[items] % _BITS, words.starts)


def _mean_nearest(
    rows: Array,
    forms: int,
    labels: Array,
    starts: Array,
    lengths: Array,
    bags: Array,
    spare: Array,
) -> Array:
    """`old20` for some `rows` of a batch, whose first so many words are the `forms`.

    The search widens its radius by one edit at a time. `lower` has each form's lower bound, and the
    last four arguments have the shape (words of the batch,).
    """
    means, longest, width = np.empty(len(rows)), lengths.max(), labels.max() + 1
    lower = np.empty(8 * (forms // 8 + 1), np.int8)
    eights, firsts = lower.view(np.int64), np.searchsorted(lengths[:forms], np.arange(longest + 2))
    for row, word in enumerate(rows):
        size, places = int(lengths[word]), [0] * width
        for place in range(size):
            places[labels[starts[word] + place]] |= 1 << place
        found = np.zeros(longest + 1, np.intp)  # how many forms are at each distance
        count = total = 0  # of the forms that are sure to be among the nearest
        lower[:], first, last = _FAR + 1, firsts[size], firsts[size]
        for radius in range(1, longest + 1):
            # Only the forms whose length is within the radius can be, so the others wait.
            wider = firsts[max(size - radius, 0)], firsts[min(size + radius, longest) + 1]
            for new in slice(wider[0], first), slice(last, wider[1]):
                _bag_distances(
                    lower[new], size, bags[word], spare[word], lengths[new], bags[new], spare[new]
                )
            (first, last), radii = wider, (min(radius, _FAR) + 1) * _ONES
            for group in range(first // 8, last // 8 + 1):
                # SWAR: eight bytes in one number. One within the radius turns negative.
                if (eights[group] - radii) & _SIGNS and count + found[radius] < NEAREST:
                    for form in range(8 * group, 8 * group + 8):
                        if lower[form] <= min(radius, _FAR):
                            found[_edit_distance(places, size, labels, starts[form])] += 1
                            lower[form] = _FAR + 1
            taken = min(found[radius], NEAREST - count)
            count, total = count + taken, total + taken * radius
            if count == NEAREST:
                break
        means[row] = total / count if count else np.nan
    return means


def _bag_distances(
    lower: Array, size: int, bag: int, own: int, lengths: Array, bags: Array, spare: Array
) -> None:
    """Fills in the bag distance (Bartolini, Ciaccia and Patella 2002) from a word to some forms.

    Each segment of the longer word that the other lacks takes an edit. Spare ones may be shared.
    """
    for form in range(len(lower)):
        shared = _bit_count(bag & bags[form]) + min(own, spare[form])
        lower[form] = min(max(size, lengths[form]) - shared, _FAR)


def _bit_count(bits: int) -> int:
    """The population count, which numba lacks, by sideways addition (Knuth 2011, §7.1.3)."""
    bits -= bits >> 1 & 0x55 * _ONES
    bits = (bits & 0x33 * _ONES) + (bits >> 2 & 0x33 * _ONES)
    bits = (bits + (bits >> 4)) & 0x0F * _ONES
    bits += bits >> 8
    bits += bits >> 16
    return (bits + (bits >> 32)) & 0x7F


def _edit_distance(places: list[int], size: int, labels: Array, position: int) -> int:
    """Myers's (1999) bit-parallel algorithm, in Hyyrö's (2001) form.

    Args:
        places: For each label, a bit for each place where one word has it.
        size: That word's length.
        labels: A batch that has the other word.
        position: Where that begins.
    """
    # A column of the table of distances is kept as the rows at which it rises (VP) and falls (VN).
    # `level` is D0, and `up` and `down` are HP and HN.
    rises, falls, distance = -1, 0, size
    while labels[position]:
        same = places[labels[position]]
        level = (((same & rises) + rises) ^ rises) | same | falls
        up, down = (falls | ~(level | rises)) << 1 | 1, (rises & level) << 1
        distance += (up >> size & 1) - (down >> size & 1)
        rises, falls, position = down | ~(level | up), up & level, position + 1
    return distance
