"""Segments that training never saw, for which their features stand in."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from fsa.arrays import Array
from fsa.segments import ipa
from fsa.segments.inventory import SYLLABIC_FEATURES, Inventory
from fsa.segments.prosody import is_prosodic, prosodic_values
from fsa.segments.segment import Segment

# To a phonologist a vowel is further from a consonant than any number of details makes it.
_SYLLABIC_WEIGHT = 1_000


def is_phonetic(inventory: Inventory) -> bool:
    """Whether an inventory has the features that any IPA segment can be given."""
    if "delayed_release" not in inventory.features:  # most tables are told without the import
        return False
    from fsa.segments.articulation import HAYES_FEATURES

    return set(HAYES_FEATURES) <= set(inventory.features)


def possible(inventory: Inventory, segment: Segment) -> bool:
    """Whether features can be given to a segment that is not in an inventory."""
    if segment.base in inventory.by_base and any(map(is_prosodic, inventory.features)):
        return any(other.has_stress_mark or other.tone for other in inventory.parsed)
    if not is_phonetic(inventory):
        return False
    from fsa.segments.phonetics import is_ipa

    # More than two letters, or a vowel with a consonant, is a stretch that lacks its spaces.
    letters = ipa.split_letters(segment.base)
    kinds = {ipa.bears_tone(letter) for letter in letters}
    if True in kinds and not (inventory.feature("syllabic") > 0).any():
        return False  # in a model of onsets, nothing stands in for a vowel
    return is_ipa(segment.base) and len(letters) <= 2 and len(kinds) == 1


@dataclass(frozen=True, eq=False)
class StandIns:
    """An inventory grown by unseen segments, which follow the old ones.

    Attributes:
        inventory: The old and the new segments, with the old features.
        asked: The unseen segments that the words have.
        nearest: For each label, the old label with the most similar features.
        closed: The new labels that a word must ask for by their stress and tone. The others
            mirror an old base, so that an open vowel has the same choices whatever else is new.
    """

    inventory: Inventory
    asked: list[Segment]
    nearest: Array
    closed: frozenset[int]

    @classmethod
    def of(cls, old: Inventory, unseen: Iterable[Segment]) -> StandIns:
        """Give features to segments for which that is `possible`."""
        # One word may have g where another has ɡ, and neither is to decide how both are written.
        spelled = {replace(segment, letters=segment.base) for segment in unseen}
        asked = sorted(spelled, key=lambda segment: segment.name)
        plain = list(dict.fromkeys(s.plain() for s in asked if s.base not in old.by_base))
        mirrored: dict[Segment, int] = {}
        neighbours = _nearest(old, _values(old, plain), prosody=False)
        for segment, label in zip(plain, neighbours, strict=True):
            for closest in old.by_base[old.parsed[label - 1].base]:
                variant = replace(
                    old.parsed[closest - 1], base=segment.base, letters=segment.letters
                )
                mirrored[variant] = closest
        others = [segment for segment in asked if segment not in mirrored]
        values = _values(old, [*mirrored, *others])
        names = old.segments + tuple(segment.name for segment in (*mirrored, *others))
        inventory = replace(old, segments=names, values=np.vstack([old.values, values]))
        nearest = [*range(len(old) + 1), *mirrored.values()]
        nearest += _nearest(old, values[len(mirrored) :], prosody=True)
        first = len(inventory) - len(others) + 1
        closed = frozenset(range(first, len(inventory) + 1))
        return cls(inventory, asked, np.array(nearest), closed)

    def substitutes(self) -> dict[Segment, Segment]:
        """Each new segment with the nearest old one, and each new base with the nearest base."""
        parsed = self.inventory.parsed
        pairs = {
            parsed[label - 1]: parsed[closest - 1]
            for label, closest in enumerate(self.nearest.tolist())
            if closest != label
        }
        old = {parsed[closest - 1].base for closest in self.nearest[1:].tolist()}
        return {s.plain(): t.plain() for s, t in pairs.items() if s.base not in old} | pairs


def _values(old: Inventory, segments: list[Segment]) -> Array:
    """The (segments, features) values: a known base's own, or else the IPA's."""
    from fsa.segments.phonetics import ipa_values

    values = ipa_values([segment.base for segment in segments], old.features)
    for row, segment in enumerate(segments):
        if segment.base in old.by_base:
            values[row] = old.values[old.by_base[segment.base][0]]
    prosodic = np.array(list(map(is_prosodic, old.features)))
    nuclei = values[:, _syllabic(old)] > 0
    return np.where(prosodic, prosodic_values(segments, nuclei, old.features), values)


def _nearest(old: Inventory, values: Array, prosody: bool) -> list[int]:
    """For each row of (segments, features) values, the nearest old label by weighted L1."""
    weights = np.array([prosody or not is_prosodic(name) for name in old.features], float)
    weights[_syllabic(old)] = _SYLLABIC_WEIGHT
    distances = abs(values[:, None, :] - old.values[None, 1:, :]) @ weights  # (segments, old)
    return (1 + distances.argmin(axis=1)).tolist()


def _syllabic(old: Inventory) -> int:
    """The column of the feature of vowels, which a list of onsets has though none is + for it."""
    return old.features.index(old.find_feature(*SYLLABIC_FEATURES) or old.syllabic)
