"""Keeps the product machine small enough to fit quickly, by narrowing what may still be learned."""

from __future__ import annotations

import numpy as np

from fsa.arrays import Array
from fsa.errors import notify
from fsa.machines.counted import product
from fsa.notation.constraints import Constraint, Tier
from maxent.induction.search import Candidate, TierSearch
from maxent.phonotactics.class_names import ClassNames
from maxent.phonotactics.standard_classes import NUCLEUS

# Harmony gains little and so comes late, but a grammar would not leave it out.
HARMONY_ALLOWANCE = 2
# The pairs that come after a long constraint go on splitting its states.
LONG_ALLOWANCE = 0.5


class Budget:
    """Which candidates may still be taken.

    Attributes:
        searches: Those of the tiers that are still searched.
    """

    def __init__(self, searches: list[TierSearch]) -> None:
        self.searches = searches
        self._barred = 0.0  # no candidate on a tier is taken whose `allowance` is this or less

    def admits(self, candidate: Candidate) -> bool:
        """Whether constraints like this one have not been given up."""
        is_free = not self._barred or candidate.search.on_tier.all()
        return bool(is_free or allowance(candidate) > self._barred)

    def keep_short(self, count: int, tiers_only: bool = False) -> None:
        """Give up long constraints after so many, as each multiplies the product's states."""
        searches = [s for s in self.searches if not (tiers_only and s.on_tier.all())]
        if not all(search.is_short for search in searches):
            which = f"constraints {'on tiers ' * tiers_only}after {count}"
            spared = ", or begin with #" * any(
                s.spares_initials and s.longest > 2 for s in searches
            )
            notify(f"the product machine is large, so {which} have 1 or 2 classes{spared}")
            for search in searches:
                search.keep_short()

    def give_up(self, selected: list[Candidate], count: int) -> None:
        """Narrow the search, as these would make the product too large.

        Long constraints go first, then all on tiers but harmony, and then that too.
        """
        if long := [c.search for c in selected if c.is_long]:
            self.keep_short(count, tiers_only=not all(search.on_tier.all() for search in long))
            return
        self._barred = min(map(allowance, selected))
        self.searches = [s for s in self.searches if _tier_allowance(s) > self._barred]
        harmony = ", but for vowel harmony" if len(self.searches) > 1 else ""
        notify(f"the product machine is large, so no constraint after {count} has a tier{harmony}")


def outgrows(constraints: list[Constraint], selected: list[Candidate], ceiling: float) -> bool:
    """Whether the selected would take the product past the ceiling once it has many other pairs.

    Tiers are cheap while they are alone, but each of their states is later split by which consonant
    came last. Pairs of neighbours are never refused, so the room for them must be kept.
    """
    new = [candidate for candidate in selected if not candidate.search.on_tier.all()]
    if ceiling == np.inf or not new or (names := new[0].search.names) is None:
        return False
    old = [c for c in constraints if c.tier.criteria != Tier().criteria]
    tiers = product([c.compile(names.symbols) for c in old + [c.constraint for c in new]])
    arcs = len(tiers.table) * names.size(names.named("consonant")) * len(names.symbols)
    return bool(arcs > ceiling * min(map(allowance, new)))


def allowance(candidate: Candidate) -> float:
    """How many times the ceiling it may take the product to."""
    search = candidate.search
    if candidate.is_long:
        return LONG_ALLOWANCE
    if search.names and not search.on_tier.all():
        classes = search.classes.members[list(candidate.classes)] & search.on_tier
        if not _is_harmony(classes, search.names):
            return 1
    return _tier_allowance(search)


def _is_harmony(classes: Array, names: ClassNames) -> bool:
    """Whether two classes are vowel qualities that disagree, whatever their stress or tone."""
    are_qualities = all(
        names.lies_in(members, "vowel") and not names.splits_a_segment(members)
        for members in classes
    )
    return are_qualities and bool(names.disagreements(classes[0], classes[-1]))


def _tier_allowance(search: TierSearch) -> float:
    """The most for a pair on a tier. A pair of neighbours adds few states, so has no bound."""
    if search.on_tier.all():
        return np.inf
    is_of_vowels = search.names and search.names.lies_in(search.on_tier, NUCLEUS)
    return HARMONY_ALLOWANCE if is_of_vowels else 1
