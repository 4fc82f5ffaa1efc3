"""How the learner ranks candidate constraints, and when it stops.

A criterion gives a candidate a merit for its counts and a bonus for each of its classes, and
ranks by their sum. O is its observed count and E its expected one.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import numpy as np

from fsa.arrays import Array
from fsa.errors import InputError
from fsa.segments.classes import TRIVIAL, NaturalClasses
from maxent.phonotactics.class_names import ClassNames
from maxent.phonotactics.gain import gain
from maxent.phonotactics.standard_classes import NUCLEUS

Selection = Literal["general", "gain", "oe"]
ACCURACY_SCHEDULE = (0.001, 0.01, 0.1, 0.2, 0.3)
FEATURE_COST = 2.0
LEAST_GAIN = 0.05
# What `Generality` takes off the log of the gain: for each class, for each feature, and again
# for each feature after a class's second and for each minus after its first.
CLASS_DISCOUNT, FEATURE_DISCOUNT, BUNDLE_DISCOUNT = 0.3, 0.1, 0.1
# What `Statability` adds for a constraint with no exception, and the O/E at which that is nothing.
BAN_BONUS, BONUS_ENDS = 1.5, 0.1
# What it takes off a class for each step of `ClassNames.oddities`, and adds on a tier of vowels.
ODDITY_DISCOUNT, HARMONY_BONUS = 0.3, 0.3


@dataclass(frozen=True)
class Gain:
    """The gain, less a little for each feature. There is none where O/E is above `max_oe`."""

    positions: float
    max_oe: float = 1.0

    def gain(self, observed: Array, expected: Array) -> Array:
        """The gain for each pair of counts."""
        gains = gain(observed, expected, self.positions)
        return gains * (observed <= self.max_oe * expected) if self.max_oe < 1 else gains

    def merit(self, observed: Array, expected: Array, length: int) -> Array:
        """The merit for each pair of counts, of a constraint of `length` classes."""
        return self.gain(observed, expected)

    def bonus(self, classes: NaturalClasses, breadths: Array) -> Array:
        """What each class adds. `breadths` are the logs of their numbers of members."""
        return -FEATURE_COST * (classes.sizes + 2) + 0.01 * breadths

    def accepts(self, observed: Array, expected: Array, least: Array) -> Array:
        """Whether each candidate is worth adding, if it must gain at least `least`."""
        return self.gain(observed, expected) > least

    def nearly(self, merit: float) -> float:
        """The least merit that is nearly as good as this one."""
        return 0.7 * merit


@dataclass(frozen=True)
class Generality(Gain):
    """The log of the gain, so that each class and each feature costs a share of it.

    A particular constraint must then gain much more than a general one, in a lexicon of any size.
    """

    def merit(self, observed: Array, expected: Array, length: int) -> Array:
        return np.log(np.maximum(self.gain(observed, expected), 1e-3)) - CLASS_DISCOUNT * length

    def bonus(self, classes: NaturalClasses, breadths: Array) -> Array:
        minuses = np.array([name.count(",-") + name.count("[-") for name in classes.names])
        excess = np.maximum(classes.sizes - 2, 0) + np.maximum(minuses - 1, 0)
        return 0.001 * breadths - FEATURE_DISCOUNT * classes.sizes - BUNDLE_DISCOUNT * excess

    def nearly(self, merit: float) -> float:
        return merit - 0.5


@dataclass(frozen=True)
class Statability(Generality):
    """`Generality` with a preference for what grammars state: bans, standard classes and harmony.

    It suits a grammar whose segments have their own weights, so that no ban is of mere rarity.
    """

    def merit(self, observed: Array, expected: Array, length: int) -> Array:
        strictness = np.maximum(1 - (observed + 1) / (BONUS_ENDS * expected + 1), 0)
        return super().merit(observed, expected, length) + BAN_BONUS * strictness

    def familiarity(self, classes: NaturalClasses, names: ClassNames, on_tier: Array) -> Array:
        """What each class adds, besides its `bonus`."""
        bonus = -ODDITY_DISCOUNT * names.oddities(classes.members, on_tier)
        if names.lies_in(on_tier, NUCLEUS):
            # Any vowel has it too, or a feature that says nothing would pay for itself.
            bonus[TRIVIAL - 1 :] += HARMONY_BONUS
        return bonus


@dataclass(frozen=True)
class Accuracy:
    """Hayes and Wilson's (2008) order: the lowest band of O/E, the shortest, the most general.

    O/E is taken at its upper 97.5% Wald limit, and the last band ends at `max_oe`. The
    methods are those of `Gain`.
    """

    max_oe: float = ACCURACY_SCHEDULE[-1]

    def merit(self, observed: Array, expected: Array, length: int) -> Array:
        ratio = np.minimum((observed + 0.5) / (expected + 1), 1)
        limit = ratio + 1.96 * np.sqrt(ratio * (1 - ratio) / (expected + 1))
        levels = [*(level for level in ACCURACY_SCHEDULE if level < self.max_oe), self.max_oe]
        bands = sum((limit < level).astype(np.float32) for level in levels)
        # The sizes make the order lexicographic: band, then length, then the breadth in `bonus`.
        return np.where(bands > 0, 250 * bands - 40 * length, -1000 - 1000 * limit)

    def bonus(self, classes: NaturalClasses, breadths: Array) -> Array:
        return breadths - 0.001 * classes.sizes

    def accepts(self, observed: Array, expected: Array, least: Array) -> Array:
        return self.merit(observed, expected, 1) > 0

    def nearly(self, merit: float) -> float:
        return 0.7 * merit


Criterion = Gain | Accuracy


def criterion_for(selection: Selection, positions: float, max_oe: float | None) -> Criterion:
    """The criterion of that name, for a lexicon with so many segments and word ends."""
    if max_oe is not None and not 0 < max_oe <= 1:
        raise InputError(f"`max_oe` must be above 0 and at most 1, not {max_oe}")
    if selection == "oe":
        return Accuracy(max_oe or Accuracy.max_oe)
    if selection not in ("general", "gain"):
        raise InputError(f"unknown selection {selection!r}; use general, gain or oe")
    return (Gain if selection == "gain" else Generality)(positions, max_oe or 1.0)
