"""The classes that an induced constraint may name, each with the length of its description."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from fsa.arrays import Array
from fsa.errors import InputError
from fsa.mappings.edits import Edits
from fsa.notation.parser import OPERATORS, segment_set
from fsa.segments.geometry import major_class
from fsa.segments.inventory import ABBREVIATIONS

# Lengths are in features. These values are the stock of any textbook.
_OF_VOWELS = "+high -high +low -low +front -front +back -back +round -round +long -long +nasal"
_OF_CONSONANTS = (
    "+sonorant -sonorant +continuant -continuant +voice -voice +nasal +labial +coronal +dorsal "
    "+strident +lateral +approximant +spread_glottis"
)
_OF_BOTH = "+sonorant -consonantal +nasal +voice -voice +continuant +round +front +high"
_QUALITY = "high low front back round tense atr rtr"
EDGE = _MAJOR = 0.5  # of #, and of C or V
_UNUSUAL = 1.6  # of any other value
_MIXED = 1.7  # of a value across vowels and consonants
_SEGMENT = 1.9
_LONGEST, _MOST = 3.6, 250


class Class(NamedTuple):
    """A class in the notation, its (labels,) members, and the length of its description."""

    name: str
    members: Array
    length: float


def full_name(feature: str) -> str:
    """A table's feature as the automatic features spell it: `Son` is `sonorant`."""
    return ABBREVIATIONS.get(feature.lower(), feature.lower()).replace("rounded", "round")


def is_quality(feature: str) -> bool:
    """Whether a feature is one of a vowel's quality."""
    return full_name(feature) in _QUALITY.split()


def is_usual(feature: str) -> bool:
    """Whether a feature is among the first that an analyst would try."""
    return f"+{full_name(feature)}" in f"{_OF_VOWELS} {_OF_CONSONANTS}".split()


def quoted(segment: str) -> str:
    """A segment or a boundary as a pattern names it."""
    return f'"{segment}"' if set(segment) & set(OPERATORS + "_") else segment


class Classes:
    """The classes of some segments, each by its shortest description.

    Attributes:
        every: The class of all segments.
        major: Those of vowels and of consonants, if the features tell them apart.
        natural: The classes of features, the plainest first.
        lone: Each segment that a pattern can name, under its label.
    """

    def __init__(self, edits: Edits) -> None:
        self.symbols = symbols = edits.symbols
        self.every = Class("[]", ~edits.marks & ~symbols.boundary, 0)
        self.major: dict[str, Class] = {}
        with suppress(InputError):
            both = {letter: major_class(symbols, letter) for letter in "VC"}
            self.major = {k: Class(f"[{k}]", m, _MAJOR) for k, m in both.items() if m.any()}
        found = list(self.major.values())
        for letter, whole in self.major.items():
            found += self._within(whole, _OF_VOWELS if letter == "V" else _OF_CONSONANTS)
        if self.major:
            values = self._values(self.every, _OF_BOTH)
            found += [Class(f"[{v.name}]", v.members, _MIXED) for v in values if v.length == 1]
        else:
            found += self._within(self.every, _OF_CONSONANTS)
        self.natural = distinct(found)[:_MOST]
        self.lone = {
            label: Class(quoted(name), np.arange(len(symbols) + 1) == label, _SEGMENT)
            for label, name in enumerate(symbols.segments[: edits.segments], 1)
            if len(symbols.variants[name]) == 1 and not re.search(r'[\s,{}"/^()\[\]&]', name)
        }

    def on(self, seen: Array) -> list[Class]:
        """The classes as they are among some segments, but for that of them all."""
        parts = (c._replace(members=c.members & seen) for c in (*self.natural, *self.lone.values()))
        return [c for c in distinct(list(parts)) if (seen & self.every.members & ~c.members).any()]

    def edges(self, or_consonant: bool) -> list[Class]:
        """The word's edge; and that or a consonant, which with no syllables marks a coda."""
        edge = Class("#", self.symbols.boundary, EDGE)
        if not or_consonant or "C" not in self.major:
            return [edge]
        return [edge, Class("([C] | #)", edge.members | self.major["C"].members, 1.6 * EDGE)]

    def boundaries(self, marks: Array) -> list[Class]:
        """Some boundaries or the word's edge, and those alone."""
        both = marks | self.symbols.boundary
        names = [segment_set(sorted(self.symbols.members(own)), ",") for own in (both, marks)]
        if marks.sum() == 1:
            names[1] = quoted(self.symbols.members(marks)[0])
        return [Class(names[0], both, EDGE), Class(names[1], marks, 1.1 * EDGE)]

    def parting(self, whole: Class, labels: Array) -> list[Class]:
        """The plainest class within another for each way to pick out some of the labels."""
        had, found = np.isin(np.arange(len(whole.members)), labels), dict[bytes, Class]()
        for c in distinct([*self.natural, *self.lone.values()]):
            if 0 < c.members[had].sum() < had.sum() and whole.members[c.members].all():
                found.setdefault(c.members[had].tobytes(), c)
        return list(found.values())

    def listing(self, members: Array) -> list[Class]:
        """The class that lists some segments, unless one of them has no name of its own."""
        labels = np.flatnonzero(members).tolist()
        if not labels or not set(labels) <= set(self.lone):
            return []
        if len(labels) == 1:
            return [self.lone[labels[0]]]
        name = segment_set(sorted(self.symbols.members(members)), ",")
        return [Class(name, members, _SEGMENT + len(labels) - 1)]

    def holding(self, members: Array) -> list[Class]:
        """The classes that have all of some segments."""
        wider = [c for c in (self.every, *self.natural) if not (members & ~c.members).any()]
        return distinct(wider + self.listing(members))

    def _values(self, whole: Class, usual: str) -> Iterator[Class]:
        """The feature values that part a class. An archiphoneme's 0 is one."""
        for feature in self.symbols.features:
            values = self.symbols.feature(feature)
            # A consonant's place is not put in terms of vowels.
            extra = _UNUSUAL - 1 if whole.name == "[C]" and is_quality(feature) else 0
            for sign, value in ("+", 1), ("-", -1), ("0", 0):
                members, name = whole.members & (values == value), sign + full_name(feature)
                is_gap = whole.name == "[V]" and name.replace("0", "+") in usual.split()
                if 0 < members.sum() < whole.members.sum() and (value or is_gap):
                    length = 1 if name in usual.split() else _UNUSUAL + extra + (value < 0) / 5
                    yield Class(sign + feature, members, length)

    def _within(self, whole: Class, usual: str) -> list[Class]:
        """The classes of up to three features among the vowels, the consonants or all."""
        values = distinct(list(self._values(whole, usual)))
        found, level = list(values), values
        for _ in range(2):
            known = {c.members.tobytes(): c.length for c in found}
            joined = (
                Class(f"{c.name},{v.name}", c.members & v.members, c.length + 0.8 * v.length)
                for c in level
                for v in values
                if c.length + 0.8 * v.length <= _LONGEST
            )
            level = distinct([c for c in joined if c.length < known.get(c.members.tobytes(), 99)])
            found += level
        return [c._replace(name=self._written(c, whole)) for c in distinct(found)]

    def _written(self, part: Class, whole: Class) -> str:
        """The values in the table's order, after C or V if they would take in others without."""
        values = sorted(part.name.split(","), key=lambda v: self.symbols.features.index(v[1:]))
        signs = [self.symbols.feature(v[1:]) == "-0+".index(v[0]) - 1 for v in values]
        is_enough = np.array_equal(np.all([self.every.members, *signs], axis=0), part.members)
        is_implied = whole is self.every or (is_enough and whole.name == "[C]")
        return f"[{','.join(values if is_implied else [whole.name[1], *values])}]"


def distinct(classes: Sequence[Class]) -> list[Class]:
    """The plainest name for each set of members; the plainest classes first, then the widest."""
    found: dict[bytes, Class] = {}
    for c in sorted(classes, key=lambda c: (c.length, -np.count_nonzero(c.members), c.name)):
        found.setdefault(c.members.tobytes(), c)
    return [c for key, c in found.items() if any(key)]
