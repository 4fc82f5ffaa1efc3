"""Estimates the natural-class bigram model of Albright (2009)."""

from __future__ import annotations

import numpy as np

from fsa import limits
from fsa.errors import notify
from fsa.formats.inventories import name_indistinct
from fsa.models.class_bigram import ClassBigram
from fsa.notation.parser import segment_set
from fsa.segments.classes import NaturalClasses, natural_classes
from fsa.segments.inventory import Inventory
from fsa.words.lexicon import Weighting
from maxent.phonotactics.counts import ngram_counts
from maxent.phonotactics.training import Features, Training, Words

MOST_CLASSES = 2_000  # where there are too many to list; the time grows with its square
_BLOCK = 256  # first classes at a time, to bound the memory


def fit_class_bigram(
    words: Words,
    features: Features = None,
    *,
    syllables: bool = False,
    weighting: Weighting = "type",
) -> ClassBigram:
    """Scores the bigram ab by the classes A ∋ a and B ∋ b that maximise P(AB) / (|A| |B|).

    P(AB) is the share of the training bigrams that fall in the two classes, and 1 / |A| is the
    chance that A is realised as a. The word boundary is a class of its own.

    Args:
        words: The training words.
        features: A feature table; by default one is chosen to suit the words.
        syllables: Whether onsets and codas are different symbols.
        weighting: How much a word's frequency counts.

    Returns:
        The model in which P(b | a) is proportional to that score.

    Example:
        >>> model = maxent.fit_class_bigram(["P L EY1", "B R EY1"], "arpabet-stress")
        >>> similar, unlike = model.score(["B L EY1", "L B EY1"]).penalty
        >>> bool(similar < unlike)
        True
    """
    training = Training.of(words, features, weighting, syllables)
    symbols, batch = training.encoding.symbols, training.batch
    name_indistinct(training.encoding.inventory)
    classes, width = _classes(symbols), len(symbols) + 1
    counts = ngram_counts(batch, training.weights, 2, width)
    # The first class is [], which mixes segments with the boundary.
    names, members = classes.names[1:], classes.members[1:]  # members: (classes, labels)
    realised = members / members.sum(axis=1, keepdims=True)  # (classes, labels): 1 / |A|
    following = realised @ (counts / counts.sum())  # (classes, labels): P(A b) / |A|
    # (labels, classes) For each a and B, the best P(A B) / (|A| |B|) with a in A, and that A.
    best, firsts = np.full((width, len(names)), -1.0), np.zeros((width, len(names)), np.intp)
    for start in range(0, len(names), _BLOCK):
        block = slice(start, start + _BLOCK)
        pairs = following[block] @ realised.T  # (block, classes)
        for first in np.flatnonzero(members[block].any(axis=0)).tolist():
            holders = np.flatnonzero(members[block, first])
            held = pairs[holders]
            better = np.flatnonzero(held.max(axis=0) > best[first])
            rows = held[:, better].argmax(axis=0)
            best[first, better], firsts[first, better] = held[rows, better], start + holders[rows]
    scores, parses = np.empty((width, width)), []
    for first in range(width):
        seconds = np.where(members.T, best[first], -1).argmax(axis=1)  # (labels,) the best B
        scores[first] = best[first, seconds]
        parses += [names[firsts[first, second]] + names[second] for second in seconds]
    return ClassBigram(training.encoding, scores, tuple(parses), info=training.summary())


def _classes(symbols: Inventory) -> NaturalClasses:
    """Every natural class; or if they are too many, the simplest and each segment by itself."""
    classes = natural_classes(symbols, most=limits.NATURAL_CLASSES + 1)
    if len(classes) <= limits.NATURAL_CLASSES:
        return classes
    notify(
        f"there are over {limits.NATURAL_CLASSES:,} natural classes, so only the "
        f"{MOST_CLASSES:,} with the fewest features are used, and each segment by itself"
    )
    return NaturalClasses(
        classes.names[:MOST_CLASSES] + [segment_set([segment]) for segment in symbols.segments],
        np.vstack([classes.members[:MOST_CLASSES], np.eye(len(symbols) + 1, dtype=bool)[1:]]),
        np.append(classes.sizes[:MOST_CLASSES], np.full(len(symbols), len(symbols.features))),
    )
