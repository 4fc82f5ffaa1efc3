"""Estimators for n-gram machines."""

from __future__ import annotations

from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from fsa.arrays import Array, compact
from fsa.errors import InputError
from fsa.machines.trie import ROOT, Trie
from fsa.models.ngram import Ngram
from fsa.models.pdfa import Factor, Pdfa
from fsa.spelling.backoff import SparseNgram
from fsa.words.batch import Batch
from fsa.words.lexicon import Weighting
from fsa.words.substrings import Substrings
from maxent.fitting.similarity import Sharing
from maxent.phonotactics.pdfa import weigh_factors
from maxent.phonotactics.training import Features, Training, Words

Smoothing = Literal["kneser-ney", "similarity", "add-k", "none"]


def fit_ngram(
    words: Words,
    features: Features = None,
    *,
    order: int = 2,
    smoothing: Smoothing = "kneser-ney",
    k: float = 1.0,
    syllables: bool = False,
    weighting: Weighting = "type",
) -> Ngram | Pdfa:
    """An n-gram machine over segments, or over segments in syllable positions.

    Args:
        words: The lexicon, or its words.
        features: The feature table, or its file. It lists the segments that are possible.
        order: The symbols in an n-gram, from 1 to 5.
        smoothing: `kneser-ney` is interpolated, with the discount n₁ / (n₁ + 2n₂) at each order.
            `similarity` fits a PDFA of one factor, in which similar segments share their evidence.
            `add-k` adds `k` to every count, and `none` is maximum likelihood.
        k: What `add-k` adds.
        syllables: Whether to tell onsets from codas.
        weighting: How much a word counts, given its frequency.

    Returns:
        The model.

    Example:
        >>> model = maxent.fit_ngram(["t a", "t i", "k a"], smoothing="none")
        >>> round(model.conditional("a", "# t"), 2)
        0.5
    """
    if not 1 <= order <= 5:
        raise InputError(f"the order must be from 1 to 5, not {order}")
    if smoothing not in ("kneser-ney", "similarity", "add-k", "none"):
        raise InputError(
            f"unknown smoothing {smoothing!r}; use kneser-ney, similarity, add-k or none"
        )
    if not 0 < k < np.inf:
        raise InputError('k must be above 0; for no smoothing use `smoothing="none"`')
    if smoothing == "similarity":
        training = Training.of(words, features, weighting, syllables).sorted()
        return weigh_factors(training, [Factor(order=order)], smoothing, [Sharing().sigma])
    training = Training.of(words, features, weighting, syllables, needed=syllables)
    counted = np.flatnonzero(training.weights)
    batch, width = training.batch.take(counted), len(training.encoding.symbols) + 1
    contexts, tree = _contexts(batch, order, width)
    size = len(tree.shorter)

    # An n-gram is numbered context × width + symbol. `types` ignores the words' frequencies.
    grams, inverse, types = np.unique(
        contexts * width + batch.labels, return_inverse=True, return_counts=True
    )
    counts = np.bincount(inverse, training.weights[counted][batch.owners])
    # Each n-gram keeps a mass, and each context has a spare one, which gives its back-off weight.
    if smoothing == "kneser-ney":
        grams, counts, discounts = _kneser_ney(grams, counts, types, tree, width)
        masses, spare = counts - discounts, np.bincount(grams // width, discounts, size)
        totals = np.bincount(grams // width, counts, size)
    else:
        masses, spare = counts, np.full(size, k * width if smoothing == "add-k" else 0.0)
        totals = np.bincount(grams // width, counts, size) + spare
    backoffs = np.divide(spare, totals, out=np.ones(len(totals)), where=totals > 0)
    interpolated = smoothing == "kneser-ney" or order == 1
    if order == 1:  # the one-symbol contexts are still states, and back off wholly to the empty one
        backoffs[1:] = 1
    return Ngram(
        encoding=training.encoding,
        order=order,
        **tree._asdict(),
        backoffs=backoffs,
        grams=grams,
        masses=masses / totals[grams // width],
        interpolated=interpolated,
        info=training.summary() | {"smoothing": smoothing},
    )


def fit_sparse_ngram(words: Batch, order: int, width: int) -> SparseNgram:
    """Interpolated Kneser-Ney for words of any labels below `width`. The order is at least 2."""
    contexts, tree = _contexts(words, order, width)
    grams, types = np.unique(contexts * width + words.labels, return_counts=True)
    grams, counts, taken = _kneser_ney(grams, types, types, tree, width)
    owners, labels = np.divmod(grams, width)
    discounts = np.zeros(order)
    discounts[np.searchsorted(tree.levels, owners, "right") - 1] = taken
    size = ROOT + len(tree.shorter)
    trie = Trie.of_arcs(ROOT + tree.shorter[1:], tree.oldest[1:])
    sizes = np.bincount(ROOT + owners, minlength=size)
    return SparseNgram(trie, compact(sizes), compact(labels), compact(counts), discounts)


class _ContextTree(NamedTuple):
    """The fields of `Ngram` that describe its contexts.

    Attributes:
        levels: (lengths + 1,) The first context of each length.
        shorter: (contexts,) The back-off state, or suffix link: the context less its oldest symbol.
        oldest: (contexts,) That symbol.
        openings: (contexts of two symbols or more,) The n-gram whose arc leads to each.
    """

    levels: Array
    shorter: Array
    oldest: Array
    openings: Array


def _contexts(batch: Batch, order: int, width: int) -> tuple[Array, _ContextTree]:
    """Each position's longest context, and the tree of them all.

    The contexts are the states of a trie that reads leftwards, less `ROOT`. So 0 is the empty one,
    1 + s is the symbol s, and each longer one is an older symbol before a shorter context.
    """
    # Every symbol is a context, met or not. A word's first context is the boundary, label 0.
    labels = np.concatenate([np.arange(width), np.roll(batch.labels, 1)])
    lengths = np.concatenate([np.ones(width, int), np.minimum(batch.depths + 1, order - 1)])
    trie, states = Trie.of(Substrings(labels, np.arange(len(labels)), lengths, -1))
    shorter, oldest = np.append(0, trie.sources - ROOT), np.append(0, trie.labels.astype(int))
    levels = [0, 1, 1 + width]
    while len(levels) <= order:  # the next level's contexts have `shorter` ones in this
        levels.append(int(np.searchsorted(shorter, levels[-1])))

    # The n-gram that leads to a context: the same symbols, with the newest as the outcome.
    older, newest = np.zeros(len(shorter), int), oldest.copy()
    for first, last in pairwise(levels[2:]):
        here, rest = slice(first, last), shorter[first:last]
        older[here] = trie.step(ROOT + older[rest], oldest[here]) - ROOT
        newest[here] = newest[rest]
    openings = (older * width + newest)[levels[2] :]
    return states[width:] - ROOT, _ContextTree(np.array(levels), shorter, oldest, openings)


def _kneser_ney(
    grams: Array, counts: Array, types: Array, tree: _ContextTree, width: int
) -> tuple[Array, Array, Array]:
    """Interpolated Kneser-Ney (Chen and Goodman 1998): n-grams of every order, counts, discounts.

    Lower orders have continuation counts: one for each symbol that an n-gram is seen to follow.
    Discounts come from type counts, so that they do not depend on the scale of the frequencies.
    An order with no n-gram that is seen once, or none seen twice, has the discount 0.5.
    """
    levels, shorter = tree.levels, tree.shorter
    found, lower = [], np.zeros(0, int)  # `lower`: the level above's n-grams, less their oldest
    for level in reversed(range(len(levels) - 1)):
        # The n-grams whose longest context is of this length.
        own = slice(*np.searchsorted(grams, levels[level : level + 2] * width))
        suffixes, continuations = np.unique(lower, return_counts=True)
        cells = np.concatenate([grams[own], suffixes])
        level_counts = np.concatenate([counts[own], continuations])
        level_types = np.concatenate([types[own], continuations])
        once, twice = np.count_nonzero(level_types == 1), np.count_nonzero(level_types == 2)
        discount = once / (once + 2 * twice) if once and twice else 0.5
        found.append((cells, level_counts, np.minimum(discount, level_counts)))
        lower = shorter[cells // width] * width + cells % width
    grams, counts, discounts = map(np.concatenate, zip(*found, strict=True))
    in_order = np.argsort(grams)
    return grams[in_order], counts[in_order], discounts[in_order]
