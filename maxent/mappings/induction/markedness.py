"""The learner's markedness: the library's, and at a higher price what it makes up."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress

import numpy as np

from fsa.arrays import Array
from fsa.errors import InputError
from fsa.mappings import library
from fsa.mappings.edits import KEEP
from fsa.notation.constraints import Constraint, Tier
from fsa.segments.geometry import is_node, values_under
from maxent.mappings.induction.classes import EDGE, Class, Classes, is_quality, is_usual
from maxent.mappings.induction.repairs import Repair
from maxent.mappings.induction.rivals import Rivals
from maxent.mappings.induction.templates import STANDARD, Proposal, Slot, Template, surface_length
from maxent.mappings.induction.tiers import VOWELS, tier_length

# The lengths of descriptions, in features.
_MADE_UP = 2.0  # a pattern that is not the library's, before its classes
_DISSIMILATION, _THIRD_CLASS = 1.2, 0.3
_PLAIN = 1.9  # a class beside a variable is no longer than this
_OFTEN = 0.1  # the share of vowels' changes that makes a feature worth a variable


def changing_features(rivals: Rivals, repairs: Sequence[Repair]) -> list[str]:
    """Those of the Ident constraints, and any of a vowel's quality that often change with them."""
    edits, (positions, made) = rivals.machine.edits, rivals.repairs.things
    before, after = rivals.inputs.labels[positions], edits.outputs[made]
    counts = rivals.repairs.observed * ((edits.kinds[made] == KEEP) & edits.nuclei[after])
    values = edits.symbols.values
    changed = counts @ (values[before] != values[after]) > _OFTEN * counts.sum()
    others = (f for f in compress(edits.symbols.features, changed) if is_quality(f) and is_usual(f))
    return list(dict.fromkeys([*(repair.feature for repair in repairs if repair.feature), *others]))


def standards(rivals: Rivals, features: Sequence[str], tiers: Sequence[Tier]) -> Iterator[Proposal]:
    """The library's constraints on segments that count against some rival.

    One that takes any feature is tried for each that changes, and on the narrow tiers too.
    """
    names: dict[str, float] = {}
    for row in (row for row in library.standards() if row.family == "segments"):
        if not row.name.endswith(library.ANY_FEATURE):
            names[row.name] = STANDARD
            continue
        for name in (row.of_feature(feature).name for feature in features):
            names[name] = STANDARD
            narrow = (tier for tier in tiers if tier != VOWELS)
            names |= {f"{name} (tier={t.name})": STANDARD + tier_length(t) for t in narrow}
    for name, length in names.items():
        try:
            constraint = library.resolved(name, tiers, rivals.machine.edits.table)
            excess, violations = rivals.excess(constraint)
        except InputError:  # the table lacks a feature or a class that it names
            continue
        if (excess > 0).any():
            yield Proposal(
                constraint,
                length + _strictness(constraint.tier) * float(surface_length(violations)),
                excess,
            )


def _strictness(tier: Tier) -> float:
    """Roots are often disharmonic, so violations on the surface count less against harmony."""
    return 1 if tier == Tier() else 0.5


def templates(
    rivals: Rivals, classes: Classes, features: Sequence[str], tiers: Sequence[Tier]
) -> Iterator[Template]:
    """Sequences of up to three classes on each tier or beside a boundary, and agreement."""
    edits = rivals.machine.edits
    for tier in Tier(), *tiers:
        seen = tier.members(edits.symbols) & ~edits.marks
        inner = classes.on(seen)
        if tier != Tier():
            whole = "[V]" if tier == VOWELS else "[-word_boundary]"
            inner = [Class(whole, seen & classes.every.members, EDGE), *inner]
        if not inner:
            continue
        middle, flank = Slot(inner), Slot([*classes.edges(tier == Tier()), *inner])
        yield (bigrams := _sequences(rivals, tier, seen, flank, flank))
        yield _sequences(rivals, tier, seen, flank, middle, flank)
        yield from _comparisons(bigrams, classes, features, tier)
        if tier != Tier():
            continue
        yield _sequences(rivals, tier, seen, middle)
        for marks in (
            marks for marks in rivals.boundaries if not rivals.machine.silent[marks].any()
        ):
            for size, place in (2, 0), (2, 1), (3, 0), (3, 1), (3, 2):
                slots = [middle] * size
                slots[place] = Slot(classes.boundaries(marks))
                yield _sequences(rivals, tier, seen | marks, *slots)


def _sequences(rivals: Rivals, tier: Tier, seen: Array, *slots: Slot) -> Template:
    def write(*classes: Class) -> Constraint:
        return Constraint("*" + " ".join(c.name for c in classes).replace("] [", "]["), tier)

    contrast = rivals.ngrams(seen, len(slots))
    length = _MADE_UP + tier_length(tier) + _THIRD_CLASS * (len(slots) == 3)
    everything = np.ones(len(contrast.observed), bool)
    return Template(contrast, everything, contrast.things, slots, length, write)


def _comparisons(
    bigrams: Template, classes: Classes, features: Sequence[str], tier: Tier
) -> Iterator[Template]:
    """Agreement and its opposite, in each feature or in all, between two plain classes."""
    seen = tier.members(classes.symbols) & classes.every.members
    is_mixed = sum((c.members & seen).any() for c in classes.major.values()) > 1
    natural = {c.name for c in classes.natural}
    plain = [c for c in classes.on(seen) if c.name in natural and c.length <= _PLAIN]
    choices = dict.fromkeys(features, plain)
    if is_node(classes.symbols, "segment") and tier in (Tier(), VOWELS):
        choices["segment"] = [c for c in plain if c.name in ("[V]", "[C]")]
    for feature, some in choices.items():
        values = values_under(classes.symbols, feature)
        # A variable says nothing of a class that has only one value.
        every = Class("[]", seen, float(is_mixed))
        varying = [c for c in (every, *some) if len(set(values[c.members].tolist()) - {0}) > 1]
        if not varying:
            continue
        slot, (left, right) = Slot(varying), values[bigrams.labels]
        # For one feature, the opposite is the library's OCP, or a plain sequence.
        for sign in ("-", "") if is_node(classes.symbols, feature) else "-":
            counted = left != right if sign else left == right
            yield replace(
                bigrams,
                counted=counted & (left != 0) & (right != 0),
                slots=[slot, slot],
                length=bigrams.length + _DISSIMILATION * (sign == ""),
                write=partial(_comparison, feature, sign, tier),
                strictness=_strictness(tier) if sign else 1,
            )


def _comparison(feature: str, sign: str, tier: Tier, *classes: Class) -> Constraint:
    left, right = (c.name[:-1] + "," * (c.name != "[]") for c in classes)
    is_agree = sign and left == right == "[" and tier != Tier()
    name = f"Agree[{feature}] (tier={tier.name})" if is_agree else ""
    return Constraint(f"*{left}α{feature}]{right}{sign}α{feature}]", tier, name)
