"""Which of several classes that serve equally well an analyst would write."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

import numpy as np

from fsa.arrays import Array
from fsa.notation.parser import OPERATORS
from fsa.segments.classes import NaturalClasses
from fsa.segments.inventory import ABBREVIATIONS, SYLLABIC_FEATURES, Inventory
from maxent.induction.selection import FEATURE_COST, Gain

_MAJOR = "syllabic", "consonantal", "sonorant", "continuant", "voice"  # - is as plain as +
# The features of any textbook. Of two that pick out one class, the earlier names it.
_FAMILIAR = (
    *_MAJOR,
    *("nasal", "lateral", "trill", "tap"),
    *("round", "rounded", "labial", "coronal", "dorsal", "strident"),
    *("high", "low", "front", "back"),
    *("tense", "atr", "long", "stress"),
)
# What each oddity adds to a class, counted in features.
_UNFAMILIAR, _MIXED, _COMPLEMENT = 0.2, 0.4, 1.5


def quoted(segment: str) -> str:
    """A segment as a pattern names it."""
    return f'"{segment}"' if set(segment) & set(OPERATORS + "_") else segment


def full_name(feature: str) -> str:
    """A table's feature as the automatic features spell it: `Son` is `sonorant`."""
    return ABBREVIATIONS.get(feature.lower(), feature.lower())


def familiarity(feature: str) -> int:
    """A feature's place among the familiar ones, from 0. All others share the place after those."""
    name = full_name(feature)
    return _FAMILIAR.index(name) if name in _FAMILIAR else len(_FAMILIAR)


def oddity(feature: str) -> float:
    """What a feature adds to a description, beyond being one more."""
    return 0.0 if full_name(feature) in _FAMILIAR else _UNFAMILIAR


def by_presence(name: str, members: Array, seen: Array, symbols: Inventory) -> str:
    """A class such as [-trill] as [+lateral], if that has the same members among those `seen`."""
    lacking = re.fullmatch(r"\[-([^,]*)\]", name)
    if lacking and full_name(lacking[1]) not in _MAJOR:
        for feature in sorted(symbols.features, key=familiarity):
            having = seen & (symbols.feature(feature) > 0)
            if not oddity(feature) and np.array_equal(members, having):
                return f"[+{feature}]"
    return name


def oddities(classes: NaturalClasses, symbols: Inventory) -> Array:
    """(classes,) What each class adds to a description, beyond the number of its features.

    Vowels are [+dorsal], so by chance that class may do the work of [+syllabic]. A class of both
    vowels and consonants is therefore a little dearer, as are complements and rare features.
    """
    own = {feature: oddity(feature) for feature in symbols.features}
    values = (re.findall(r"[\[,^][+-]([^,\]]+)", name) for name in classes.names)
    odd = np.array([sum(own.get(feature, 0) for feature in features) for features in values], float)
    odd += _COMPLEMENT * np.char.startswith(classes.names, "[^")
    if syllabic := symbols.find_feature(*SYLLABIC_FEATURES):
        signs = symbols.feature(syllabic)
        vowels, consonants = (classes.members[:, signs == sign].any(axis=1) for sign in (1, -1))
        odd += _MIXED * (vowels & consonants)
    # All the segments but one are written by naming that one, as in Dep{^i}.
    odd[classes.members[:, 1:].sum(axis=1) == classes.members[0, 1:].sum() - 1] = 0
    odd[:3] = 0  # these have every segment, or none
    return odd


@dataclass(frozen=True)
class PreferenceGain(Gain):
    """The gain, less a little for each feature and each oddity."""

    symbols: Inventory = field(kw_only=True)

    def bonus(self, classes: NaturalClasses, breadths: Array) -> Array:
        return super().bonus(classes, breadths) - FEATURE_COST * oddities(classes, self.symbols)
