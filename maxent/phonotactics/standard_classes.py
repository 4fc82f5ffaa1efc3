"""The classes that textbooks have names for, and their members in an inventory."""

from __future__ import annotations

import re
from functools import cache
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from fsa.arrays import Array
from fsa.errors import InputError
from fsa.segments.inventory import SIGNS, Inventory
from fsa.segments.phonetics import ipa_values

NUCLEUS = "vowel or syllabic consonant"
_VOCOID = "-consonantal,+sonorant"
_CONSONANTS = {
    "consonant": "-syllabic",
    "obstruent": "-sonorant",
    "nasal": "+nasal",
    "stop": "-sonorant,-continuant,-delayed_release",
    "fricative": "-sonorant,+continuant",
    "affricate": "-continuant,+delayed_release",
    "stop or affricate": "-sonorant,-continuant",
    "fricative or affricate": "+delayed_release",
    "sibilant": "+coronal,+strident",
    "liquid": "+consonantal,+approximant",
    "glide": "-syllabic,-consonantal,+sonorant",
    "liquid or glide": "-syllabic,+approximant",
    "sonorant consonant": "-syllabic,+sonorant",
    "syllabic consonant": "+syllabic,+consonantal",
    "true consonant": "+consonantal",
    "non-continuant": "-continuant",
}
# Each set of adjectives is in the order in which they are said.
_OF_CONSONANTS = {
    **{"long": "+long", "voiced": "+voice", "voiceless": "-voice"},
    **{"aspirated": "+spread_glottis,+consonantal", "ejective": "+ejective"},
    **{"palatalised": "+palatalized", "labialised": "+labialized"},
    **{"labial": "+labial", "coronal": "+coronal", "dorsal": "+dorsal", "non-coronal": "-coronal"},
    **{"onset": "+ONSET", "coda": "+CODA"},
}
_OF_VOWELS = {
    **{"stressed": "+stress", "unstressed": "-stress", "main-stressed": "+mainstress"},
    **{"long": "+long", "short": "-long", "nasal": "+nasal", "oral": "-nasal"},
    **{"tense": "+tense", "lax": "-tense"},
    **{"high": "+high", "mid": "-high,-low", "low": "+low", "non-high": "-high"},
    **{"back": "+back", "front": "+front", "central": "-front,-back"},
    **{"non-front": "-front", "non-back": "-back", "rounded": "+round", "unrounded": "-round"},
}
_TECHNICAL = "true consonant", "non-continuant", "nucleus", "vocoid"  # used if no other will do
# Features give tʲ and kʷ a second place of articulation, but names go by the first.
_SECONDARY = re.compile("[ʲʷˠˤᶣ]")
_PLACES = "+labial", "+dorsal"


class Standard(NamedTuple):
    """A named class.

    Attributes:
        name: What one member is called, such as `voiced obstruent`.
        values: The feature values that are usually given for it. They may hold more segments.
        members: A mask over labels.
        adjectives: How many its name has.
    """

    name: str
    values: tuple[str, ...]
    members: Array
    adjectives: int


def standard_classes(symbols: Inventory) -> list[Standard]:
    """Those that have members, with fewer adjectives first, and then with narrower nouns.

    So of two names for one class, the earlier is the one to use: a table may leave sonorants
    without a value for voice, and its `voiced consonant` is then better called `voiced obstruent`.
    """

    @cache
    def having(values: str) -> Array:
        try:
            masks = [symbols.feature(value[1:]) == SIGNS[value[0]] for value in values.split(",")]
        except InputError:  # the table lacks a feature
            return np.zeros_like(symbols.boundary)
        return np.all(masks, axis=0) & ~symbols.boundary

    vowels = having("+syllabic") & ~having("+consonantal")
    of_vowels = [Standard(word, (v,), having(v), 1) for word, v in _OF_VOWELS.items()]
    of_consonants = [
        Standard(word, (v,), having(v) & _is_primary(v, symbols), 1)
        for word, v in _OF_CONSONANTS.items()
    ]
    # An adjective before `vowel or glide` would be taken for the vowel's alone.
    nouns = [
        ("vowel", "+syllabic", vowels, of_vowels),
        (NUCLEUS, "+syllabic", having("+syllabic"), []),
        ("nucleus", "+syllabic", having("+syllabic"), of_vowels),
        ("vowel or glide", _VOCOID, having(_VOCOID), []),
        ("vocoid", _VOCOID, having(_VOCOID), of_vowels),
        *((noun, v, having(v) & ~vowels, of_consonants) for noun, v in _CONSONANTS.items()),
        ("sonorant", "+sonorant", having("+sonorant"), []),
    ]
    found = []
    nouns.sort(key=lambda noun: (noun[0] in _TECHNICAL, noun[2].sum()))
    for count, (noun, values, members, adjectives) in product(range(3), nouns):
        for chosen in combinations([a for a in adjectives if (a.members & members).any()], count):
            own = np.all([members, *(adjective.members for adjective in chosen)], axis=0)
            places = sum(a.values[0] in (*_PLACES, "-coronal") for a in chosen)
            if own.any() and places < 2:
                name = " ".join([*(adjective.name for adjective in chosen), noun])
                every = ",".join([values, *(adjective.values[0] for adjective in chosen)])
                found.append(Standard(name, tuple(dict.fromkeys(every.split(","))), own, count))
    return [*found, Standard("long segment", ("+long",), having("+long"), 1)]


def _is_primary(value: str, symbols: Inventory) -> Array:
    """A mask of the labels but those for which this is a second place of articulation."""
    if value not in _PLACES:
        return np.ones_like(symbols.boundary)
    letters = [segment.letters for segment in symbols.parsed]
    plain = [_SECONDARY.sub("", text) or text for text in letters]
    place, anterior, strident = ipa_values(plain, [value[1:], "anterior", "strident"]).T
    is_second = (place < 0) & (np.array(plain) != letters)
    if value == "+dorsal":
        is_second |= (place > 0) & ((anterior > 0) | (strident > 0))  # ɫ and ɕ
    return np.append(True, ~is_second)
