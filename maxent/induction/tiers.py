"""Finds the tiers on which segments depend on each other at a distance.

As for Gouskova and Gallagher (2020), a tier is a natural class. Its gain is that of the best
few constraints X Y on it, over a baseline that knows all about neighbours and nothing else: the
Markov chain of the lexicon's own bigrams.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

import numpy as np

from fsa.arrays import Array
from fsa.notation.constraints import Tier
from fsa.segments.classes import natural_classes
from fsa.segments.inventory import SYLLABIC_FEATURES
from maxent.induction.ngrams import each_alone, observed_ngrams
from maxent.induction.rare import rarest
from maxent.induction.selection import gain, least_gain
from maxent.phonotactics.training import Training

MOST_TIERS = 3
LEAST_WORTH_PER_WORD = 0.02
_TRIED = 300  # the simplest classes are tried as tiers, and as X and Y
_CONSTRAINTS = 3  # whose gains add up to a tier's


def discover_tiers(training: Training, known: Sequence[Tier]) -> list[Tier]:
    """The vowel tier if it is worth having, and then the best others, one at a time.

    A further tier lies either outside those so far, as the stops do, or inside one, as stressed
    vowels do. Its baseline is then the chain of that tier's bigrams, so it must add something.

    Args:
        training: The lexicon.
        known: The tiers that there are already, the default among them.
    """
    symbols, tokens = training.encoding.symbols, training.tokens
    classes = natural_classes(symbols, most=_TRIED, telling=~rarest(tokens))
    # The first three classes have every segment, or none.
    names, members = classes.names[3:], classes.members[3:]  # members: (classes, labels)
    by_chance = _CONSTRAINTS * least_gain(len(classes), 2, 0)
    least = LEAST_WORTH_PER_WORD * training.total
    masks = sorted((tier.members(symbols) for tier in known), key=np.count_nonzero, reverse=True)
    bigrams = [_bigrams(training, mask) for mask in masks]
    found: list[Tier] = []

    @cache
    def tier_gain(name: str, parent: int) -> float:
        tier = Tier(name, name).members(symbols)
        observed = _bigrams(training, tier)
        expected = _censored(bigrams[parent], tier[masks[parent]])
        # The word's edges are left out: what happens there says more of length than of a tier.
        inner = observed[1:, 1:], expected[1:, 1:], members[:, tier & ~symbols.boundary]
        return _best_gains(*inner, tokens.sum())

    def offer(name: str, segments: Array, least: float) -> float:
        """The gain of a class as a tier, or 0 if it is too little or the class does not fit in."""
        parent = _parent(segments | symbols.boundary, masks)
        if parent is None or tier_gain(name, parent) <= max(least, by_chance):
            return 0.0
        return tier_gain(name, parent)

    def add(name: str) -> None:
        found.append(Tier(name, name, shortest=2))
        masks.append(found[-1].members(symbols))
        bigrams.append(_bigrams(training, masks[-1]))

    if syllabic := symbols.find_feature(*SYLLABIC_FEATURES):
        vowels = symbols.feature(syllabic) > 0
        if vowels.any() and offer(f"[+{syllabic}]", vowels, least):
            add(f"[+{syllabic}]")
    while len(found) < MOST_TIERS and names:
        # A tier of many segments multiplies the product's states by more, so it must earn more.
        gains = np.array(
            [
                offer(name, segments, least * _variety(tokens[segments]) ** 0.5)
                for name, segments in zip(names, members, strict=True)
            ]
        )
        if not gains.any():
            break
        add(names[int((gains > 0.9 * gains.max()).argmax())])  # near ties go to the simpler
    return found


def _parent(tier: Array, others: list[Array]) -> int | None:
    """The place of the last of the `others` that holds a tier, unless it equals or cuts one."""
    parent = None
    for index, other in enumerate(others):
        if (other >= tier).all() and (other != tier).any():
            parent = index
        elif (other & tier)[1:].any():
            return None
    return parent


def _variety(tokens: Array) -> float:
    """The effective number of segments with these counts: the inverse Simpson index."""
    return float((tokens.sum() ** 2 + 1) / (tokens @ tokens + 1))


def _bigrams(training: Training, tier: Array) -> Array:
    """The (tier, tier) counts of the lexicon's bigrams on a tier, which is a mask over labels."""
    return observed_ngrams(training.batch, training.weights, each_alone(tier), 2).astype(float)


def _censored(bigrams: Array, kept: Array) -> Array:
    """The (kept, kept) bigram counts that the chain of `bigrams` expects, with the rest hidden.

    This is the censored Markov chain, or stochastic complement (Meyer 1989).
    """
    transitions = bigrams / np.maximum(bigrams.sum(axis=1, keepdims=True), 1e-9)
    hidden = ~kept
    staying = np.eye(hidden.sum()) - transitions[np.ix_(hidden, hidden)]
    # (hidden, kept) The chance that each kept symbol is the first to come after a hidden one.
    absorbed = np.linalg.solve(staying, transitions[np.ix_(hidden, kept)])
    return bigrams[np.ix_(kept, kept)] + bigrams[np.ix_(kept, hidden)] @ absorbed


def _best_gains(observed: Array, expected: Array, members: Array, positions: float) -> float:
    """The total gain of the best few pairs of classes, each given those before it.

    Args:
        observed: (segments, segments) The bigram counts on a tier.
        expected: (segments, segments) What the baseline expects of them.
        members: (classes, segments) Whether each segment is in each class.
        positions: The number of segments and word ends in the lexicon.
    """
    members = np.unique(members, axis=0).astype(float)
    seen, total = members @ observed @ members.T, 0.0  # seen: (classes, classes)
    for _ in range(_CONSTRAINTS):
        predicted = members @ expected @ members.T
        gains = gain(seen, predicted, positions)
        best = np.unravel_index(gains.argmax(), gains.shape)
        total += gains[best]
        matched = np.outer(members[best[0]], members[best[1]]) > 0
        expected = np.where(matched, expected * seen[best] / max(predicted[best], 1e-9), expected)
    return total
