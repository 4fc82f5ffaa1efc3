"""What a phonologist would call a class of segments, in the notation and in words."""

from __future__ import annotations

from contextlib import suppress
from itertools import product

import numpy as np

from fsa.arrays import Array
from fsa.errors import InputError
from fsa.notation.parser import OPERATORS, natural_class
from fsa.segments.inventory import Inventory
from maxent.phonotactics.common import listed_class, plain_names

_LONGEST_LIST = 8  # segments
_FRICATED = "fricative or affricate"
_CONSONANTS = {
    "consonant": "-syllabic",
    "obstruent": "-sonorant",
    "sonorant": "+sonorant",
    "nasal": "+nasal",
    "stop": "-sonorant,-continuant,-delayed_release",
    "fricative": "-sonorant,+continuant",
    "stop or affricate": "-sonorant,-continuant",
    _FRICATED: "+delayed_release",
    "sibilant": "+coronal,+strident",
    "liquid": "+consonantal,+approximant",
    "glide": "-syllabic,-consonantal,+sonorant",
    "liquid or glide": "-syllabic,+approximant",
    "sonorant consonant": "-syllabic,+sonorant",
    "syllabic consonant": "+syllabic,+consonantal",
    "true consonant": "+consonantal",
    "non-continuant": "-continuant",
}
_OF_CONSONANTS = {
    **{"voiced": "+voice", "voiceless": "-voice", "labial": "+labial", "coronal": "+coronal"},
    **{"dorsal": "+dorsal", "non-coronal": "-coronal", "long": "+long"},
}
_OF_VOWELS = {
    **{"long": "+long", "short": "-long", "high": "+high", "low": "+low", "non-high": "-high"},
    **{"back": "+back", "front": "+front", "non-front": "-front", "non-back": "-back"},
    **{"rounded": "+round", "unrounded": "-round", "tense": "+tense", "lax": "-tense"},
    **{"stressed": "+stress", "unstressed": "-stress"},
}
_STANDARD = {
    "vowel": "+syllabic",
    **_CONSONANTS,
    **{f"{word} vowel": f"+syllabic,{value}" for word, value in _OF_VOWELS.items()},
    **{
        f"{word} {noun}": f"{values},{value}"
        for (noun, values), (word, value) in product(_CONSONANTS.items(), _OF_CONSONANTS.items())
    },
}


class ClassNames:
    """Names classes by their common members, so that no slip changes a name.

    Args:
        symbols: The segments and their features.
        common: The mask of the labels that are not marginal.
    """

    def __init__(self, symbols: Inventory, common: Array) -> None:
        self.symbols, self.common = symbols, common & ~symbols.boundary
        self._standard: dict[str, Array] = {}
        for name, values in _STANDARD.items():
            with suppress(InputError):  # the table lacks a feature, or the language the class
                self._standard[name] = natural_class(f"[{values}]", symbols) & self.common
        # In some tables only affricates have a delayed release.
        if not self.lies_in(self._standard.get("fricative", self.common), _FRICATED):
            self._standard = {k: own for k, own in self._standard.items() if _FRICATED not in k}
        self._names = np.array(["#", *plain_names(symbols)])
        self._sounds = np.unique(self._names, return_inverse=True)[1]  # (labels,)

    def standard(self, members: Array, on_tier: Array) -> str | None:
        """The usual name of a class, such as `voiced obstruent`, if it has one on this tier."""
        members = members & self.common
        same = (name for name, own in self._standard.items() if (own & on_tier == members).all())
        return next(same, None) if members.any() else None

    def oddities(self, classes: Array, on_tier: Array) -> Array:
        """(classes,) How far each is from those that grammars cite.

        That is 0 for a standard class or one segment, 2 if it mixes vowels and true consonants, and
        otherwise 1. `classes` has shape (classes, labels).
        """
        classes = classes & self.common
        standard = {(own & on_tier).tobytes() for own in self._standard.values()}
        usual = [row.tobytes() in standard or self._size(row) <= 1 for row in classes]
        none = np.zeros_like(on_tier)
        vowels, true = (self._standard.get(name, none) for name in ("vowel", "true consonant"))
        mixed = (classes @ (vowels & ~true)) & (classes @ (true & ~vowels))
        return np.where(usual, 0, 1 + mixed)

    def lies_in(self, members: Array, name: str) -> bool:
        """Whether all of a class is in the standard class of that name."""
        return name in self._standard and not (members & self.common & ~self._standard[name]).any()

    def notation(self, matrix: str, on_tier: Array) -> str:
        """A feature matrix, or its segments if they are few, or else its standard features."""
        members = natural_class(matrix, self.symbols) & on_tier
        if members[0]:
            return matrix  # a table may give the boundary features too
        members = members & self.common
        features, name = matrix.count(",") + 1, self.standard(members, on_tier)
        listed = listed_class(self.symbols, members)
        if listed and name not in ("vowel", "consonant"):
            size = len(listed.split())
            if size == 1 and not set(listed[1:-1]) & set(OPERATORS):
                return listed[1:-1]
            if size < 2 * features:
                return listed
        values = _STANDARD[name].split(",") if name else []
        if self.lies_in(on_tier, "vowel"):
            values = [value for value in values if value != "+syllabic"]
        # A user's table may abbreviate the features, and then keeps its own names.
        if 0 < len(values) <= features and all(v[1:] in self.symbols.features for v in values):
            return f"[{','.join(values)}]"
        return matrix

    def phrase(self, members: Array, on_tier: Array, notation: str) -> str:
        """A class in words: `ŋ`, `a voiced obstruent`, `a nasal other than m` or `p, t or k`.

        If all such names are long, it is called by its `notation`.
        """
        everything = on_tier & self.common
        members = members & everything if (members & everything).any() else members
        segments = self._segments(members)
        if (members == everything).all() and len(segments) > 1:
            name = self.standard(members, np.ones_like(on_tier))
            return "any segment" if on_tier.all() else _one(name) if name else "any of them"
        options: list[tuple[float, str]] = [(len(segments), _either(segments, "or"))]
        if notation.startswith("["):
            # A reader cannot know which segments have no value for a feature.
            options.append(
                (_LONGEST_LIST, f"a {notation} segment such as {_either(segments[:3], 'or')}")
            )
        for name, own in {"segment": everything, **self._standard}.items():
            own = own & on_tier
            if name.endswith(" sonorant"):  # no reader expects vowels among the dorsal sonorants
                continue
            if (own >= members).all() and 2 * self._size(own & ~members) < _LONGEST_LIST:
                rest = self._segments(own & ~members)
                but = f" other than {_either(rest, 'and')}" if rest else ""
                options.append((2 + 1.5 * len(rest), _one(name) + but))
        return min(options, key=lambda option: option[0])[1]

    def _segments(self, members: Array) -> list[str]:
        if listed := listed_class(self.symbols, members):
            return listed[1:-1].split()
        return list(dict.fromkeys(self._names[members].tolist()))

    def _size(self, members: Array) -> int:
        """The number of segments, each with all its stresses, tones and positions."""
        return len(set(self._sounds[members].tolist()))


def _one(name: str) -> str:
    return f"{'an' if name[0] in 'aeiou' else 'a'} {name}"


def _either(items: list[str], last: str) -> str:
    return f" {last} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
