"""Minimal pairs: nonce words one segment apart, in a named feature or in a constraint."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fsa.arrays import Array, numbered, places_in_runs, row_keys
from fsa.errors import InputError, listing, notify, quote
from fsa.machines.weighted import WeightedAcceptor
from fsa.models.grammar import Grammar
from fsa.notation.constraints import Constraint
from fsa.segments.inventory import Inventory
from fsa.tables import Columns
from fsa.words.batch import Batch
from maxent.stimuli.setting import Setting
from maxent.wordlikeness.recipe import words_to_an_onset


@dataclass(frozen=True, eq=False)
class Pairing:
    """How a partner differs from its word.

    Attributes:
        setting: The language.
        contrast: A constraint that the partner alone violates, if any.
        costs: (labels, labels) The size of each change of one segment, or inf if it will not do.
    """

    setting: Setting
    contrast: Constraint | None
    costs: Array

    @classmethod
    def of(cls, setting: Setting, contrast: str | None, differ: str | None) -> Pairing | None:
        """The pairing that the arguments of `match` ask for, if any."""
        if contrast is None and differ is None:
            return None
        pluses, kinds = _pluses(setting.model.inventory), setting.kinds
        costs = np.array([(pluses != row).sum(axis=1) for row in pluses], float)
        costs[(kinds[:, None] != kinds) | np.eye(len(kinds), dtype=bool)] = np.inf
        if differ is not None:
            costs = np.where(_opposed(setting, differ, costs), 1.0, np.inf)
        return cls(setting, None if contrast is None else Constraint.of(contrast), costs)

    def repairs(self, violators: Array, free: Array) -> Array:
        """Each word that one change makes of a violator, and that obeys the constraint.

        Words are (words, places) segments, and `free` is the mask of the places that may change.
        """
        if not len(violators):
            return violators
        violators = violators[numbered(row_keys(violators))[1]]
        changed = self._changes(violators[self._violations(violators) == 1], free)[0]
        changed = changed[self._violations(changed) == 0]
        return changed[numbered(row_keys(changed))[1]]

    def nearest(
        self, words: Array, free: Array, meets: Callable[[Batch], Array]
    ) -> tuple[Array, Array, Array]:
        """The smallest changes that make partners of some words. A word may have several, or none.

        Args:
            words: (words, places) Segments.
            free: (places,) Whether each may change.
            meets: Says which words meet the other conditions.

        Returns:
            The partners, each one's word's index, and the cost of each change.
        """
        partners, owners, costs = self._changes(words, free)
        fits = np.ones(len(owners), bool)
        if self.contrast is not None:
            fits = self._violations(partners) == 1
        fits[fits] = meets(Batch.of_rows(partners[fits]))
        least = np.full(len(words), np.inf)
        np.minimum.at(least, owners[fits], costs[fits])
        fits &= costs == least[owners]
        return partners[fits], owners[fits], costs[fits]

    def described(self, words: Batch, partners: Batch) -> Columns:
        """Where each pair differs, counting segments from 1, and in what."""
        inventory = self.setting.model.inventory
        places = np.flatnonzero(words.labels != partners.labels)  # (pairs,)
        own, other = words.labels[places], partners.labels[places]
        features, pluses = np.array(inventory.features), _pluses(inventory)
        differences = pluses[own] != pluses[other]  # (pairs, features)
        return {
            "position": words.depths[places] + 1,
            "segment": [inventory.segments[label - 1] for label in own],
            "partner_segment": [inventory.segments[label - 1] for label in other],
            "features": [" ".join(features[row]) for row in differences],
        }

    def other_differences(self, words: Batch, partners: Batch) -> Array | None:
        """For each pair, how many of a grammar's other constraints tell the two apart."""
        model = self.setting.model
        if self.contrast is None or not isinstance(model, Grammar):
            return None
        own = self.contrast.notation.lstrip("*")
        others = [constraint.notation.lstrip("*") != own for constraint in model.constraints]
        first, second = (model.count(self.setting.symbols(b))[:, others] for b in (words, partners))
        return (first != second).sum(axis=1).astype(float)

    def _changes(self, words: Array, free: Array) -> tuple[Array, Array, Array]:
        """Every word that is one change from these, with its source's index and the cost."""
        owners, places, labels = np.nonzero(np.isfinite(self.costs)[words] & free[:, None])
        changed = words[owners]
        changed[np.arange(len(owners)), places] = labels
        return changed, owners, self.costs[words[owners, places], labels]

    def _violations(self, words: Array) -> Array:
        return self._counter.score(self.setting.symbols(Batch.of_rows(words)))

    @cached_property
    def _counter(self) -> WeightedAcceptor:
        assert self.contrast is not None
        return self.contrast.compile(self.setting.model.encoding.symbols).weighted(np.ones(1))


def best_of_each(owners: Array, distances: Array) -> Array:
    """The index of each owner's item with the least distance."""
    order = np.lexsort([distances, owners])
    return order[places_in_runs(owners[order]) == 0]


def _pluses(inventory: Inventory) -> Array:
    """(labels, features) Which values are plus. A minus and no value are not told apart."""
    pluses = inventory.values > 0
    voice, sonorant = inventory.find_feature("voice"), inventory.find_feature("sonorant")
    if voice and sonorant:  # tables often leave out that sonorants are voiced
        is_implied = (inventory.feature(sonorant) > 0) & (inventory.feature(voice) == 0)
        pluses[is_implied, inventory.features.index(voice)] = True
    return pluses


def _opposed(setting: Setting, feature: str, costs: Array) -> Array:
    """The (labels, labels) mask of the closest pairs of consonants, and of vowels, in a feature.

    They may differ only in features that depend on it, as `sonorant` does on `nasal`.
    """
    inventory = setting.model.inventory
    values, column = inventory.values, inventory.feature(feature.strip().strip("[]±"))
    # A slip or a rare loan must not be the closest pair, nor hide what depends on what.
    counts = np.bincount(setting.lexicon.labels, minlength=len(values))
    is_usual = (counts >= words_to_an_onset(len(setting.lexicon))) & ~inventory.boundary
    opposed, pluses = np.zeros(costs.shape, bool), _pluses(inventory)
    for members in is_usual & inventory.vowels, is_usual & ~inventory.vowels:
        plus, minus = members & (column > 0), members & (column < 0)
        minus = minus if minus.any() else members & ~plus  # the feature is privative
        if not plus.any() or not minus.any():
            continue
        # A feature depends on this one if either value of this one fixes it, or leaves it unused.
        is_fixed = (np.ptp(values[plus], axis=0) == 0) | (np.ptp(values[minus], axis=0) == 0)
        signs = values[:, ~is_fixed].astype(int)
        agree = signs @ signs.T == abs(signs) @ abs(signs).T  # no other feature is opposed
        one, other = np.nonzero(np.outer(plus, minus) & agree & np.isfinite(costs))
        if len(one):
            closest = _closest(pluses[one] != pluses[other])
            opposed[one[closest], other[closest]] = True
    if not opposed.any():
        raise InputError(
            f"no two consonants of the lexicon, and no two vowels of one stress and tone, differ "
            f"just in {quote(feature)}; give `differ` another feature"
        )
    names = ["", *(segment.letters for segment in inventory.parsed)]
    pairs = dict.fromkeys(f"{names[one]} ~ {names[other]}" for one, other in np.argwhere(opposed))
    notify(f"the closest pairs in {quote(feature)} are {listing(pairs, 20)}")
    return opposed | opposed.T


def _closest(differences: Array) -> Array:
    """Which pairs have the fewest of these (pairs, features) differences.

    Of several features, the set that most pairs share wins: that of `m b` and `n d`, and not `n l`.
    """
    sizes, ways = differences.sum(axis=1), numbered(row_keys(differences))[0]
    alike = np.where(sizes == sizes.min(), np.bincount(ways)[ways], 0)
    return alike == alike.max()
