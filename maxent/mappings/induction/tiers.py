"""The tiers on which the changes that the pairs show may be local."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from fsa.arrays import Array
from fsa.mappings.edits import KEEP
from fsa.notation.constraints import Tier
from fsa.segments.geometry import values_under
from maxent.mappings.induction.classes import Class, Classes
from maxent.mappings.induction.repairs import Repair
from maxent.mappings.induction.rivals import Rivals

VOWELS = Tier("[V]", "[V]")
_MOST_TIERS = 5
_FEWEST_CHANGES, _FEWEST_SITES = 3, 30  # to suggest a tier, and to show what is transparent
_UNPREDICTABLE = 0.15  # the share of the rarer outcome beside a segment that is transparent
_LENGTH = 0.7  # of saying that a constraint is on the vowels; any other tier takes twice that


def tier_length(tier: Tier) -> float:
    """What a tier adds to the length of a description, in features."""
    return _LENGTH * (0 if tier == Tier() else 1 if tier == VOWELS else 2)


def suggested_tiers(rivals: Rivals, classes: Classes, repairs: Sequence[Repair]) -> list[Tier]:
    """The vowels, narrow classes of the segments that alternate, and all but transparent ones."""
    edits, (positions, made) = rivals.machine.edits, rivals.repairs.things
    is_change = (rivals.repairs.observed > 0) & (edits.kinds[made] == KEEP)
    before, after = rivals.inputs.labels[positions], edits.outputs[made]
    found = [classes.major["V"]] if "V" in classes.major else []
    for repair in (repair for repair in repairs if repair.feature):
        own = is_change & (repair.counts(edits).counts[before, made] > 0)
        members = np.isin(np.arange(len(edits.marks)), [before[own], after[own]])
        holding = [c for c in classes.holding(members) if c.length >= 1]
        if own.sum() >= _FEWEST_CHANGES and holding:
            plain = [c for c in holding if c.length == holding[0].length]
            found += [min(some, key=lambda c: c.members.sum()) for some in (plain, holding)]
            outcomes = values_under(edits.symbols, repair.feature)[after[own]]
            found += _less_transparent(rivals, classes, members, positions[own], outcomes)
    names = dict.fromkeys(c.name for c in found if c.name[0] in "[{")
    return [Tier(name, name) for name in names][:_MOST_TIERS]


def _less_transparent(
    rivals: Rivals, classes: Classes, alternating: Array, sites: Array, outcomes: Array
) -> Iterator[Class]:
    """For each side, what is left once the neighbours that predict nothing are taken out in turn.

    This is how Belth's learner D2L finds a tier.
    """
    labels, outcomes = rivals.inputs.labels, np.unique(outcomes, return_inverse=True)[1]
    whole = next((c for c in classes.major.values() if c.members[alternating].all()), None)
    whole = whole or classes.every
    for side, shift in (0, 1), (1, -1):
        seen = whole.members.copy()
        while True:
            beside = labels[np.roll(rivals.inputs.nearest(seen[labels])[side], shift)[sites]]
            counts = np.zeros((len(seen), outcomes.max() + 1))
            np.add.at(counts, (beside, outcomes), 1)
            totals = counts.sum(axis=1)
            mixed = seen & ~alternating & (totals - counts.max(axis=1) > _UNPREDICTABLE * totals)
            if not mixed.any():
                break
            seen &= ~mixed
        is_predicted = counts.max(axis=1).sum() > (1 - _UNPREDICTABLE) * len(sites)
        if is_predicted and len(sites) >= _FEWEST_SITES and (whole.members & ~seen).any():
            yield from classes.listing(seen)
