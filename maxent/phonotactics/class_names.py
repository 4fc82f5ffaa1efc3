"""What a phonologist would call a class of segments, in the notation and in words."""

from __future__ import annotations

from itertools import compress

import numpy as np

from fsa.arrays import Array
from fsa.notation.constraints import Tier
from fsa.notation.parser import OPERATORS, natural_class
from fsa.segments.inventory import Inventory
from maxent.phonotactics.common import listed_class, plain_names
from maxent.phonotactics.standard_classes import NUCLEUS, Standard, standard_classes

LONGEST_LIST = 8  # segments
ALL_BUT = "anything but "


class ClassNames:
    """Names classes by their common members, so that no slip changes a name.

    Args:
        symbols: The segments and their features.
        common: The mask of the labels that are not marginal.
    """

    def __init__(self, symbols: Inventory, common: Array) -> None:
        self.symbols, self.common = symbols, common & ~symbols.boundary
        self._names = np.array(["#", *plain_names(symbols)])
        self._sounds = np.unique(self._names, return_inverse=True)[1]  # (labels,)
        standard = standard_classes(symbols)
        self._by_name = {own.name: own.members & self.common for own in standard}
        distinct: dict[bytes, Standard] = {}
        for own in standard:
            if self._by_name[own.name].any():
                distinct.setdefault(self._by_name[own.name].tobytes(), own)
        self._standard = list(distinct.values())
        # (classes, labels) Their common members.
        self._members = np.array([self._by_name[own.name] for own in self._standard], bool)
        self._members = self._members.reshape(-1, len(common))

    def standard(self, members: Array, on_tier: Array) -> str | None:
        """The usual name of a class, such as `voiced obstruent`, if it has one on this tier."""
        own = self._find(members, on_tier)
        return own.name if own else None

    def oddities(self, classes: Array, on_tier: Array) -> Array:
        """(classes,) How far each is from those that grammars cite.

        That is 0 for one segment or a standard class with at most one adjective, 2 if it mixes
        vowels and true consonants, and otherwise 1. `classes` has shape (classes, labels).
        """
        classes = classes & self.common
        basic = self._members[[own.adjectives < 2 for own in self._standard]]
        standard = {own.tobytes() for own in basic & on_tier}
        usual = [row.tobytes() in standard or self.size(row) <= 1 for row in classes]
        vowels, true = self.named("vowel"), self.named("true consonant") & ~self.named(NUCLEUS)
        return np.where(usual, 0, 1 + ((classes @ vowels) & (classes @ true)))

    def lies_in(self, members: Array, name: str) -> bool:
        """Whether all of a class is in the standard class of that name."""
        return name in self._by_name and not (members & self.common & ~self._by_name[name]).any()

    def size(self, members: Array) -> int:
        """The number of segments, each with all its stresses, tones and positions."""
        return len(set(self._sounds[members].tolist()))

    def splits_a_segment(self, members: Array) -> bool:
        """Whether a class has only some of the stresses, tones or positions of a segment."""
        return bool(np.isin(self._sounds[members], self._sounds[self.common & ~members]).any())

    def disagreements(self, first: Array, second: Array) -> list[str]:
        """The features that are + throughout one class and - throughout the other."""
        one, other = (self.symbols.values[members & self.common] for members in (first, second))
        opposed = (one[:, None] * other < 0).all(axis=(0, 1)) & bool(one.size and other.size)
        return list(compress(self.symbols.features, np.ravel(opposed)))

    def notation(self, matrix: str, on_tier: Array) -> str:
        """A feature matrix, or its segments if they are few, or else its standard features."""
        held = natural_class(matrix, self.symbols) & on_tier
        if held[0] or matrix[0] != "[":
            return matrix  # a table may give the boundary features too
        members, features = held & self.common, matrix.count(",") + 1
        own, listed = self._find(members, on_tier), listed_class(self.symbols, members)
        if listed and not (own and own.name in ("vowel", NUCLEUS, "consonant")):
            size = len(listed.split())
            if size == 1 and not set(listed[1:-1]) & set(OPERATORS):
                return listed[1:-1]
            if size < 2 * features:
                return listed
        values = list(own.values) if own else []
        if self.lies_in(on_tier, NUCLEUS):
            values = [value for value in values if value != "+syllabic"]
        # A user's table may abbreviate the features, and then keeps its own names.
        if not (own and values and all(value[1:] in self.symbols.features for value in values)):
            return matrix
        usual = f"[{','.join(values)}]"
        is_same = (natural_class(usual, self.symbols) & on_tier & self.common == members).all()
        # `[+long]` would not do for the long vowels if it held a marginal long consonant.
        is_plainer = len(values) <= features or (held & ~own.members).any()
        return usual if is_same and is_plainer else matrix

    def phrase(self, members: Array, on_tier: Array, notation: str, plural: bool = False) -> str:
        """A class in words: `ŋ`, `a voiced obstruent`, `a nasal other than m` or `p, t or k`.

        If all such names are long, it is called by its `notation`.
        """
        everything = on_tier & self.common
        members = members & everything if (members & everything).any() else members
        segments, last = self._segments(members), "and" if plural else "or"
        called = _several if plural else _one
        options: list[tuple[float, str]] = [(len(segments), _joined(segments, last))]
        if notation.startswith("["):
            # A reader cannot know which segments have no value for a feature.
            some = _joined(segments[:3], last)
            options.append((LONGEST_LIST, f"{called(f'{notation} segment')} such as {some}"))
        if own := self._find(members, on_tier):
            options.append((max(2, 1 + own.adjectives), called(own.name)))
        if (others := everything & ~members).any() and not plural:
            if own := self._find(others, on_tier):
                options.append((3.5 + own.adjectives, ALL_BUT + _one(own.name)))
            if notation.startswith("{^"):
                rest = self._segments(others)
                options.append((1 + len(rest), ALL_BUT + _joined(rest, "or")))
        wider = [(own.name, own.members) for own in self._standard if own.adjectives < 2]
        for name, held in [*wider, ("segment", everything)]:
            left = held & everything & ~members
            if (held >= members).all() and 0 < 2 * self.size(left) < LONGEST_LIST:
                rest = self._segments(left)
                but = f"{called(name)} other than {_joined(rest, 'and')}"
                options.append((2 + 1.5 * len(rest), but))
        return min(options, key=lambda option: option[0])[1]

    def of_tier(self, tier: Tier, plural: bool = True) -> str:
        """A tier's segments in words, such as `vowels other than e and i`."""
        members = tier.members(self.symbols)
        return self.phrase(members, np.ones_like(members), tier.criteria, plural)

    def _find(self, members: Array, on_tier: Array) -> Standard | None:
        """The narrowest standard class that has just these common members on the tier."""
        members = members & self.common
        same = np.flatnonzero((self._members & on_tier == members).all(axis=1))
        if not (members.any() and same.size):
            return None
        return self._standard[min(same, key=lambda place: self._members[place].sum())]

    def named(self, name: str) -> Array:
        """The common members of the standard class of that name, if there are any."""
        return self._by_name.get(name, np.zeros_like(self.common))

    def _segments(self, members: Array) -> list[str]:
        if listed := listed_class(self.symbols, members):
            return listed[1:-1].split()
        if not self.splits_a_segment(members):
            return list(dict.fromkeys(self._names[members].tolist()))
        # A bare name would be taken for the segment with every stress and tone.
        names = compress(("#", *self.symbols.segments), members)
        return [f"plain {name}" if len(self.symbols.variants[name]) > 1 else name for name in names]


def _one(name: str) -> str:
    return f"{'an' if name[0] in 'aeiou' else 'a'} {name}"


def _several(name: str) -> str:
    return (name.replace(" or ", "s and ") + "s").replace("nucleuss", "nuclei")


def _joined(items: list[str], last: str) -> str:
    return f" {last} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
