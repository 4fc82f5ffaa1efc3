"""The n-grams of a list of words, as cells of a dense table with an axis for each place.

A word is padded with the boundary, label 0: once at its end, and as often as need be at its start.
So one n-gram ends at each position of a `Batch`.
"""

from __future__ import annotations

import numpy as np

from fsa.arrays import Array
from fsa.words.batch import Batch

OFF_TIER = -1


def each_alone(on_tier: Array) -> Array:
    """The groups in which each member of a tier, given as a mask over labels, is by itself."""
    return np.where(on_tier, np.cumsum(on_tier) - 1, OFF_TIER)


def projected(words: Batch, values: Array) -> Batch:
    """The words on a tier. `values` has each label's value or `OFF_TIER`, and 0 for `#` alone."""
    labels = values[words.labels]
    return Batch(labels[labels != OFF_TIER])


def padded_ngrams(words: Batch, order: int, width: int, merged: Array | None = None) -> Array:
    """(positions,) The n-gram that ends at each position, as its place in the flattened table.

    Args:
        words: Their labels are below `width`.
        order: The length of the n-grams.
        width: The size of the last axis, and unless labels are `merged` of the others too.
        merged: (labels,) What each label counts as in the history. The boundary must stay 0.
    """
    cells = words.labels.astype(np.intp)
    history = cells.copy() if merged is None else merged[cells]
    size = _history_size(width, merged)
    for back in range(1, order):
        # Rolling by 1 brings the previous word's closing boundary round as this word's opening one.
        earlier = np.roll(history, back) * (width * size ** (back - 1))
        cells += earlier if back == 1 else earlier * (words.depths >= back)  # 0 before the word
    return cells


def ngram_counts(
    words: Batch, weights: Array, order: int, width: int, merged: Array | None = None
) -> Array:
    """The table of `padded_ngrams`, oldest place first. Each word counts for its weight."""
    shape = *[_history_size(width, merged)] * (order - 1), width
    cells = padded_ngrams(words, order, width, merged)
    return np.bincount(cells, weights[words.owners], np.prod(shape)).reshape(shape)


def _history_size(width: int, merged: Array | None) -> int:
    return width if merged is None else int(merged.max()) + 1
