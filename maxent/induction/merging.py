"""Makes bans general: merges the fragments of one, and widens each as far as the lexicon allows.

Selection by gain finds `*{b d ɡ} s` and `*{v z} t` one at a time, and is indifferent to whether a
ban takes in a rare segment, of which it expects next to nothing. Here two bans give way to one that
covers both (compare Albright and Hayes 2003), and of bans that are equally accurate the most
general is kept (Hayes and Wilson 2008). Every class must be one that a grammar could cite.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations, compress
from typing import NamedTuple

import numpy as np

from fsa.arrays import Array
from fsa.notation.constraints import Constraint, Tier
from fsa.notation.parser import natural_class, segment_set
from fsa.segments.classes import TRIVIAL, NaturalClasses
from maxent.induction.ngrams import ngram_cells
from maxent.induction.selection import FEATURE_DISCOUNT, ODDITY_DISCOUNT
from maxent.induction.statements import BAN, classes_of, places_of, plainest, usual_name
from maxent.phonotactics.class_names import LONGEST_LIST, ClassNames
from maxent.phonotactics.common import listed_class
from maxent.phonotactics.counts import each_alone
from maxent.phonotactics.gain import gain
from maxent.phonotactics.standard_classes import NUCLEUS
from maxent.phonotactics.training import Training

WIDENING = 0.1  # the share of a constraint's worth that widening a class may lose
_KINDS = NUCLEUS, "glide", "liquid", "nasal", "obstruent"  # a list keeps within one


@dataclass(frozen=True, eq=False)
class Learned:
    """A constraint with its weight, and the O and E of its O/E. A given one has an E of NaN."""

    constraint: Constraint
    weight: float
    observed: float
    expected: float


class _Class(NamedTuple):
    text: str
    members: Array  # a mask over labels
    cost: float = 0.0  # in constraints' worths
    size: int = 0  # its common segments
    is_standard: bool = False


class TierMerger:
    """Merges the bans of one tier.

    Args:
        training: The lexicon.
        tier: The tier.
        classes: Its natural classes.
        names: The names of classes.
    """

    def __init__(
        self, training: Training, tier: Tier, classes: NaturalClasses, names: ClassNames
    ) -> None:
        self._training, self._tier, self._names = training, tier, names
        self._on_tier = tier.members(names.symbols)
        self._ngrams, self._classes = cache(self._count_ngrams), cache(self._classes_of)
        self._cited = _citable(classes, names, self._on_tier)
        self._cited_members = np.array([c.members for c in self._cited])  # (classes, labels)

    def merged(self, grammar: list[Learned], worth: float) -> list[Learned]:
        """The grammar with this tier's bans made general, and put last.

        Merges are made best first, for as long as one loses less than `worth` in log-likelihood.
        """
        own = [row for row in grammar if row.constraint.tier == self._tier]
        own = [row for row in own if row.observed <= BAN * row.expected]
        bans, joined = [self._widened(ban, worth) for ban in own], cache(self._joined)
        while True:
            pairs = combinations(bans, 2)
            options = [(*option, pair) for pair in pairs for option in joined(*pair, worth)]
            if not options:
                return [row for row in grammar if row not in own] + bans
            _, new, pair = min(options, key=lambda option: option[0])
            bans = [*(ban for ban in bans if ban not in pair), self._widened(new, worth)]

    def _widened(self, ban: Learned, worth: float) -> Learned:
        """The ban with the broadest standard class in each place that adds next to no exception."""
        classes, places = self._classes(ban).copy(), places_of(ban.constraint)
        for place in np.flatnonzero(~classes[:, 0]).tolist():
            options = [c for c in self._holding(classes[place]) if c.is_standard]
            size = self._names.size(classes[place] & self._names.common)
            options = [c for c in options if c.size > size]
            safe = self._losses([ban], classes, place, options) < WIDENING * worth
            if best := max(compress(options, safe), key=lambda c: c.size, default=None):
                places[place], classes[place] = best.text, best.members
        is_same = places == places_of(ban.constraint)
        return ban if is_same else self._replacing([ban], places, classes) or ban

    def _joined(self, first: Learned, second: Learned, worth: float) -> list[tuple[float, Learned]]:
        """The bans that could replace two, one for each alignment, each after its cost."""
        short, long = pair = sorted((first, second), key=lambda ban: len(self._classes(ban)))
        mine, found = self._classes(short), []
        for start in range(len(self._classes(long)) - len(mine) + 1):
            theirs = self._classes(long)[start : start + len(mine)]
            classes = mine | theirs
            if (mine[:, 1:].any(axis=1) != theirs[:, 1:].any(axis=1)).any():
                continue  # the word's edge joins no segment
            if _loss(pair, self._by_label(classes, 0) @ classes[0]) >= worth:
                continue
            places, others, total = places_of(short.constraint), places_of(long.constraint), 0.0
            for place, least in enumerate(classes):
                own = (
                    _Class(places[place], mine[place]),
                    _Class(others[start + place], theirs[place]),
                )
                options = self._holding(least, *own)
                losses = (self._losses(pair, classes, place, options) / worth).tolist()
                costs = [(x + c.cost, c) for x, c in zip(losses, options, strict=True) if x < 1]
                if not costs:
                    break
                cost, best = min(costs, key=lambda option: option[0])
                places[place], classes[place], total = best.text, best.members, total + cost
            else:
                if new := self._replacing(pair, places, classes):
                    found.append((total, new))
        return found

    def _replacing(self, bans: list[Learned], places: list[str], classes: Array) -> Learned | None:
        """The ban on these classes, unless a name such as final devoicing would be lost in it.

        A name may give way to a wider ban whose classes are all standard.
        """
        written = replace(bans[0].constraint, text="*" + " ".join(places))
        constraint = plainest(written, self._names)
        names = {usual_name(ban.constraint, self._names) for ban in bans} - {""}
        is_standard = not self._names.oddities(classes[~classes[:, 0]], self._on_tier).any()
        if not is_standard and names - {usual_name(constraint, self._names)}:
            return None
        observed = float(self._by_label(classes, 0) @ classes[0])
        weight, expected = max(ban.weight for ban in bans), sum(ban.expected for ban in bans)
        return Learned(constraint, weight, observed, expected)

    def _holding(self, least: Array, *own: _Class) -> list[_Class]:
        """Those of the `own` and citable classes that hold the `least`, and its list if short."""
        names, needed = self._names, least & (self._names.common | self._names.symbols.boundary)
        found = [c for c in own if c.members[needed].all()]
        found += compress(self._cited, np.all(self._cited_members[:, needed], axis=1))
        size = names.size(needed)
        is_of_a_kind = not needed[0] and any(names.lies_in(needed, kind) for kind in _KINDS)
        if (
            is_of_a_kind
            and size <= LONGEST_LIST
            and (listed := listed_class(names.symbols, needed))
        ):
            found.append(_Class(listed, needed, ODDITY_DISCOUNT + FEATURE_DISCOUNT * size / 2))
        return found

    def _losses(
        self, bans: list[Learned], classes: Array, place: int, options: list[_Class]
    ) -> Array:
        """(options,) The loss if the bans give way to `classes`, with each option in a place."""
        members = np.reshape([c.members for c in options], (-1, len(self._on_tier)))
        return _loss(bans, members @ self._by_label(classes, place))

    def _by_label(self, classes: Array, place: int) -> Array:
        """(labels,) The count of a sequence of classes with each label in turn in one place."""
        labels, counts = self._ngrams(len(classes))
        for other, members in enumerate(classes):
            if other != place:
                counts = counts * members[labels[other]]
        return np.bincount(labels[place], counts, len(self._on_tier))

    def _classes_of(self, ban: Learned) -> Array:
        return classes_of(ban.constraint, self._names.symbols)

    def _count_ngrams(self, length: int) -> tuple[Array, Array]:
        """The (length, n-grams) labels of the lexicon's distinct n-grams, and their counts."""
        owners, cells = ngram_cells(self._training.batch, each_alone(self._on_tier), length)
        distinct, numbers = np.unique(cells, return_inverse=True)
        labels = np.flatnonzero(self._on_tier)
        places = np.array(np.unravel_index(distinct, (len(labels),) * length))
        return labels[places], np.bincount(numbers, self._training.weights[owners])


def _loss(bans: list[Learned], count: Array) -> Array:
    """The log-likelihood lost if one ban with this count replaces these, or inf if it is no ban."""
    observed, expected = np.array([(ban.observed, ban.expected) for ban in bans]).T
    # What none of them matched is taken to be as common as the grammar expected.
    fitted = expected.sum() + np.maximum(count - observed.sum(), 0)
    loss = gain(observed, expected, np.inf).sum() - gain(count, fitted, np.inf)
    return np.where(count > BAN * expected.sum(), np.inf, loss)


def _citable(classes: NaturalClasses, names: ClassNames, on_tier: Array) -> list[_Class]:
    """Any symbol or segment, standard classes, their complements, and classes of few features."""
    segments = on_tier & ~names.symbols.boundary
    # At an end of a sequence `[]` says nothing, so it is wider than any class.
    found = [_Class("[]", on_tier, 0.0, len(on_tier), True)]

    def add(text: str, members: Array, cost: float, is_standard: bool) -> None:
        found.append(_Class(text, members, cost, names.size(members & names.common), is_standard))

    add("[-word_boundary]", segments, 0.0, True)
    oddities = names.oddities(classes.members, on_tier)
    for index in range(TRIVIAL, len(classes)):
        text, members, oddity = classes.names[index], classes.members[index], oddities[index]
        cost = FEATURE_DISCOUNT * classes.sizes[index]
        if oddity == 0 or (oddity == 1 and classes.sizes[index] <= 2):
            add(text, members, cost + ODDITY_DISCOUNT * oddity, oddity == 0)
        if oddity == 0 and "^" not in text and (segments & ~members).any():
            plain = names.notation(text, on_tier)
            plain = plain if plain[0] in "[{" else segment_set([plain])
            rest = segments & ~natural_class(plain, names.symbols)
            add(f"{plain[0]}^{plain[1:]}", rest, cost + ODDITY_DISCOUNT, False)
    return found
