"""Finds the tiers on which segments depend on each other at a distance.

As for Gouskova and Gallagher (2020), a tier is a natural class, or else the vowels without a class
of transparent ones. Its worth is the gain of its best few constraints X Y, over a baseline that
knows all about neighbours and nothing else: the Markov chain of the bigrams of the tier around it.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fsa.arrays import Array, numbered, row_keys
from fsa.notation.constraints import Tier
from fsa.segments.classes import TRIVIAL, natural_classes
from fsa.segments.inventory import SYLLABIC_FEATURES, Inventory
from fsa.segments.prosody import is_prosodic
from fsa.words.batch import Batch
from maxent.phonotactics.class_names import ClassNames
from maxent.phonotactics.common import common_segments, listed_class, telling_features
from maxent.phonotactics.counts import each_alone, ngram_counts, projected
from maxent.phonotactics.gain import gain, least_gain
from maxent.phonotactics.training import Training

MOST_TIERS = 3
# For each word. Harmony needs less, as its tier adds few states to that of the vowels.
LEAST_WORTH, LEAST_WORTH_OF_HARMONY = 0.02, 0.008
_TRIED = 150  # the simplest classes are tried as tiers, and as X and Y
_CONSTRAINTS = 3  # whose gains add up to a tier's
_SAMPLE = 12_000  # words


def discover_tiers(training: Training, known: Sequence[Tier] = ()) -> list[Tier]:
    """The vowels, and then the tiers that are worth most, up to `MOST_TIERS` in all.

    A further tier lies either outside those so far, as the stops do, or inside one, as the stressed
    vowels or the harmonic ones do. The result does not depend on the order of the words.

    Args:
        training: The lexicon.
        known: The tiers that there are already, which are not found again.

    Returns:
        The new tiers, each named in words. `members(symbols)` gives one as a mask over labels.
    """
    symbols, common = training.encoding.symbols, common_segments(training)
    features = telling_features(symbols, common)
    classes = natural_classes(symbols, common, features, most=_TRIED)
    search = _Search(training, classes.members[TRIVIAL:])
    # Tiers are compared by their common segments alone.
    masks = [common, *(tier.members(symbols) & common for tier in known)]
    masks.sort(key=np.count_nonzero, reverse=True)
    candidates = dict(zip(classes.names[TRIVIAL:], classes.members[TRIVIAL:], strict=True))
    found = []
    syllabic = symbols.find_feature(*SYLLABIC_FEATURES)
    if syllabic and (vowels := (symbols.feature(syllabic) > 0) & common).any():
        vowels |= symbols.boundary
        if not any((mask == vowels).all() for mask in masks):
            found.append(f"[+{syllabic}]")
            masks.append(vowels)
        qualities = [name for name in features if not is_prosodic(name)]
        harmonic = _without_a_class(symbols, vowels, qualities)
        inner = [mask for mask in masks if (mask <= vowels).all()]
        # Stress alternates across the vowels that are seldom stressed, and that is no harmony.
        of_quality = [not _names_prosody(name) for name in classes.names[TRIVIAL:]]
        among = (
            _Search(training, classes.members[TRIVIAL:][of_quality])
            if not all(of_quality)
            else search
        )
        if name := among.best(harmonic, inner, harmonic=True):
            found.append(name)
        # Any other tier among the vowels is one of stress or tone.
        candidates = {
            name: members
            for name, members in candidates.items()
            if not (members & vowels).any() or _names_prosody(name)
        }
    while len(found) < MOST_TIERS and (name := search.best(candidates, masks, harmonic=False)):
        found.append(name)
        masks.append(candidates[name] | symbols.boundary)
    names = ClassNames(symbols, common)
    tiers = [Tier(criteria=criteria, shortest=2) for criteria in found]
    return [replace(tier, name=names.of_tier(tier).partition(" such as")[0]) for tier in tiers]


def _names_prosody(name: str) -> bool:
    return any(is_prosodic(value[1:]) for value in name.strip("[]").split(","))


def _without_a_class(symbols: Inventory, vowels: Array, features: list[str]) -> dict[str, Array]:
    """The vowels without each natural class of them, which need leave no natural class."""
    classes = natural_classes(symbols, vowels, features, most=_TRIED)
    rests = vowels & ~symbols.boundary & ~classes.members[TRIVIAL:]
    return {name: rest for rest in rests if (name := listed_class(symbols, rest))}


class _Search:
    """Weighs tiers on a sample of the words. A tier is a mask over labels, with the boundary."""

    def __init__(self, training: Training, classes: Array) -> None:
        self._batch, self._weights = training.batch, training.weights
        if (step := -(-len(self._batch) // _SAMPLE)) > 1:
            # Shared beginnings are evenly spread by taking the words in their own order.
            order = np.lexsort([self._weights, np.array(self._batch.strings(), object)])[::step]
            self._batch, self._weights = self._batch.take(order), self._weights[order]
        self._classes = classes  # (classes, labels) those that may be X and Y
        self._tokens = ngram_counts(self._batch, self._weights, 1, classes.shape[1])
        self._parents: dict[bytes, tuple[Batch, Array]] = {}

    def best(self, tiers: dict[str, Array], others: list[Array], harmonic: bool) -> str | None:
        """The name of the tier that is worth most, if any is. Near ties go to the earlier."""
        masks = (np.append(True, members[1:]) for members in tiers.values())
        worths = np.array([self._worth(mask, others, harmonic) for mask in masks])
        return list(tiers)[(worths > 0.9 * worths.max()).argmax()] if worths.any() else None

    def _worth(self, tier: Array, others: list[Array], harmonic: bool) -> float:
        """A tier's gain, or 0 if that is too little or it does not fit in among the `others`."""
        if (parent := _parent(tier, others)) is None:
            return 0.0
        tokens = self._tokens[1:][tier[1:]]
        if harmonic:
            if 2 * tokens.sum() < self._tokens[1:][parent[1:]].sum():
                return 0.0  # transparent vowels are the minority
            least = LEAST_WORTH_OF_HARMONY
        else:
            # A tier of many segments multiplies the product's states by more, so it must earn more.
            variety = (tokens.sum() ** 2 + 1) / (tokens @ tokens + 1)  # the inverse Simpson index
            least = LEAST_WORTH * variety**0.5
        worth = self._gain(tier, parent, harmonic)
        by_chance = _CONSTRAINTS * least_gain(_TRIED, 2, 0)
        return worth if worth > max(least * self._weights.sum(), by_chance) else 0.0

    def _gain(self, tier: Array, parent: Array, harmonic: bool) -> float:
        if parent.tobytes() not in self._parents:
            words = projected(self._batch, each_alone(parent))
            bigrams = ngram_counts(words, self._weights, 2, int(parent.sum()))
            self._parents[parent.tobytes()] = words, bigrams
        (words, bigrams), kept = self._parents[parent.tobytes()], tier[parent]
        on_tier = projected(words, each_alone(kept))
        # The word's edges are left out: what happens there says more of length than of a tier.
        observed = ngram_counts(on_tier, self._weights, 2, int(tier.sum()))[1:, 1:]
        adjacent, across = bigrams[np.ix_(kept, kept)][1:, 1:], _across(bigrams, kept)[1:, 1:]
        if harmonic:  # the evidence is which vowels go together across the transparent ones
            observed = np.maximum(observed - adjacent, 0)
            expected = _with_margins(across, observed)
        else:
            expected = adjacent + across
        members = self._classes[:, 1:][:, tier[1:]]
        return _best_gains(observed, expected, members, self._tokens.sum())


def _with_margins(expected: Array, observed: Array) -> Array:
    """The expected table, scaled to the totals of the observed one's rows and columns."""
    for axis in (0, 1) * 3:
        wanted, total = (table.sum(axis=axis, keepdims=True) for table in (observed, expected))
        expected = expected * wanted / np.maximum(total, 1e-9)
    return expected


def _parent(tier: Array, others: list[Array]) -> Array | None:
    """The last of the `others` that holds a tier, unless it equals or cuts one."""
    parent = None
    for other in others:
        if (other >= tier).all() and (other != tier).any():
            parent = other
        elif (other & tier)[1:].any():
            return None
    return parent


def _across(bigrams: Array, kept: Array) -> Array:
    """The (kept, kept) counts of pairs that the chain of `bigrams` expects across hidden symbols.

    With the adjacent pairs, this is the censored Markov chain (Meyer 1989).
    """
    transitions = bigrams / np.maximum(bigrams.sum(axis=1, keepdims=True), 1e-9)
    hidden = ~kept
    staying = np.eye(hidden.sum()) - transitions[np.ix_(hidden, hidden)]
    # (hidden, kept) The chance that each kept symbol is the first to come after a hidden one.
    absorbed = np.linalg.solve(staying, transitions[np.ix_(hidden, kept)])
    return bigrams[np.ix_(kept, hidden)] @ absorbed


def _best_gains(observed: Array, expected: Array, members: Array, positions: float) -> float:
    """The total gain of the best few pairs of classes, each given those before it.

    Args:
        observed: (segments, segments) The bigram counts on a tier.
        expected: (segments, segments) What the baseline expects of them.
        members: (classes, segments) Whether each segment is in each class.
        positions: The number of segments and word ends in the lexicon.
    """
    members = members[numbered(row_keys(np.packbits(members, axis=1)))[1]].astype(float)
    seen, total = members @ observed @ members.T, 0.0  # seen: (classes, classes)
    for _ in range(_CONSTRAINTS):
        predicted = members @ expected @ members.T
        gains = gain(seen, predicted, positions)
        best = np.unravel_index(gains.argmax(), gains.shape)
        total += gains[best]
        matched = np.outer(members[best[0]], members[best[1]]) > 0
        expected = np.where(matched, expected * seen[best] / max(predicted[best], 1e-9), expected)
    return total
