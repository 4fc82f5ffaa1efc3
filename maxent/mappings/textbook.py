"""Markedness of the textbooks that compares two segments, so that no sequence of classes states it.

Each constraint is written out as a choice among pairs, and has a name. So it needs nothing new of
the notation, and a grammar that is shown can be edited and read back.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from fsa.arrays import Array
from fsa.notation.constraints import Constraint, Tier
from fsa.segments.inventory import Inventory
from maxent.mappings.preferences import full_name, oddity, quoted

Values = tuple[str, ...]  # a class, such as ("-sonorant", "+voice")

_PLACE = "labial", "coronal", "dorsal"
_OBSTRUENT, _CONSONANT = ("-sonorant",), ("-syllabic",)
_CLUSTERS = (
    (_OBSTRUENT, _OBSTRUENT),
    (_CONSONANT, _CONSONANT),
    *product(
        [("+nasal",)], [("-sonorant", "-continuant"), ("-continuant",), _OBSTRUENT, _CONSONANT]
    ),
)
_COMPLEXITY = 2.6  # a little more than that of *[+F][-F], which wins if it is enough
_MOST_DOUBLES = 40  # each takes a state


class Comparison(NamedTuple):
    """A constraint on pairs of segments, and the (labels, labels) mask of those it counts."""

    constraint: Constraint
    complexity: float
    pairs: Array


def doubles(symbols: Inventory, inputs: Array) -> Iterator[Comparison]:
    """The bans on a consonant, and on a vowel, beside itself, if the inputs' labels have some."""
    counts = np.bincount(inputs[1:][inputs[1:] == inputs[:-1]], minlength=len(symbols) + 1)
    nameable = np.array([False, *(not re.search(r'["\s]', name) for name in symbols.segments)])
    for name, value in ("*Geminate", "-syllabic"), ("*DoubleVowel", "+syllabic"):
        own = _in_table(symbols, [value])
        kind = nameable & (_members(symbols, own) if own else False)
        if np.count_nonzero(counts[kind]) < 2:
            continue
        commonest = np.argsort(-counts, kind="stable")
        kind[commonest[kind[commonest]][_MOST_DOUBLES:]] = False
        text = " | ".join(f"{segment} {segment}" for segment in map(quoted, symbols.members(kind)))
        yield Comparison(Constraint(f"*({text})", name=name), _COMPLEXITY, np.diag(kind))


def agreements(symbols: Inventory, changing: Sequence[str], tier: Tier) -> Iterator[Comparison]:
    """Agree for each feature that changes, and for place: on a tier, or else in clusters."""
    kinds: dict[str, Sequence[str]] = {feature: [feature] for feature in changing}
    place = [feature for feature in symbols.features if full_name(feature) in _PLACE]
    if len(place) > 1 and set(place) & set(changing):
        kinds["place"] = place
    on_tier = tier.members(symbols) & ~symbols.boundary
    for name, features in kinds.items():
        complexity = _COMPLEXITY if name == "place" else _COMPLEXITY + oddity(name)
        if tier != Tier():
            if found := _disagreeing(symbols, on_tier, features, (), ()):
                label = f"Agree[{name}] (tier={tier.name})"
                yield Comparison(Constraint(found[0], tier, label), complexity + 1, found[1])
            continue
        for cluster in _CLUSTERS:
            left, right = (_in_table(symbols, side) for side in cluster)
            if left and right and (found := _disagreeing(symbols, on_tier, features, left, right)):
                label = f"Agree[{name}] in [{','.join(left)}][{','.join(right)}]"
                size = complexity + len(left + right) / 2
                yield Comparison(Constraint(found[0], name=label), size, found[1])


def _disagreeing(
    symbols: Inventory, on_tier: Array, features: Sequence[str], left: Values, right: Values
) -> tuple[str, Array] | None:
    """The pattern and the mask of the pairs that differ in a feature, unless one pair says it."""
    choices, pairs = [], np.zeros((len(on_tier),) * 2, bool)
    for feature, (first, second) in product(features, [("+", "-"), ("-", "+")]):
        sides = [
            dict.fromkeys(side) for side in ((*left, first + feature), (*right, second + feature))
        ]
        before, after = (_members(symbols, tuple(side)) & on_tier for side in sides)
        if (np.outer(before, after) & ~pairs).any():
            pairs |= np.outer(before, after)
            choices.append("".join(f"[{','.join(side)}]" for side in sides))
    return (f"*({' | '.join(choices)})", pairs) if len(choices) > 1 else None


def _in_table(symbols: Inventory, values: Sequence[str]) -> Values:
    """The values with the table's own names for their features; or none, if it lacks one."""
    own = {full_name(feature): feature for feature in symbols.features}
    if any(value[1:] not in own for value in values):
        return ()
    return tuple(value[0] + own[value[1:]] for value in values)


def _members(symbols: Inventory, values: Values) -> Array:
    """(labels,) Whether each has all the values."""
    masks = [symbols.feature(value[1:]) == (1 if value[0] == "+" else -1) for value in values]
    return np.all([~symbols.boundary, *masks], axis=0)
