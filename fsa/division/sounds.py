"""What the cues need to know of each segment, from whichever features its table has."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fsa.arrays import Array
from fsa.segments.inventory import Inventory
from fsa.words.batch import Batch

STOP, FRICATIVE, NASAL, LATERAL, RHOTIC, GLIDE, VOWEL = range(7)
SONORITIES = "stop", "fricative", "nasal", "lateral", "rhotic", "glide", "vowel"
NON_SYLLABIC = "\u032f"
PAIR_KINDS = 1 + 3 * 3 * 2 * 2
_MANNER_FEATURES = "consonantal", "approximant", "sonorant", "continuant", "strident"


@dataclass(frozen=True, eq=False)
class Sounds:
    """Each property has the shape (labels,). A feature that the table lacks is 0 throughout."""

    inventory: Inventory

    def feature(self, *names: str) -> Array:
        """The values of the first of these features that the table has."""
        known = self.inventory.find_feature(*names)
        return self.inventory.feature(known) if known else np.zeros(len(self.inventory) + 1, int)

    def has(self, *names: str) -> Array:
        """The class that is + for that feature."""
        return self.feature(*names) > 0

    @cached_property
    def plain(self) -> Array:
        """The first label that differs from each in stress alone."""
        return first_alike(segment.plain(tone=False).name for segment in self.inventory.parsed)

    @cached_property
    def toneless(self) -> Array:
        """The first label that differs from each in stress and tone alone."""
        return first_alike(segment.letters for segment in self.inventory.parsed)

    @cached_property
    def manner(self) -> Array:
        """The first label that has the same manner features as each."""
        signs = np.column_stack(list(map(self.has, _MANNER_FEATURES)))  # (labels, features)
        return first_alike(row.tobytes() for row in signs[1:])

    @cached_property
    def sonority(self) -> Array:
        """From `STOP` to `VOWEL`. Affricates are stops, and ʁ is a rhotic."""
        sonorant, continuant = self.has("sonorant", "son"), self.has("continuant", "cont")
        nasal = self.has("nasal", "nas") & ~continuant
        vocoid = (self.feature("consonantal", "cons") < 0) & sonorant
        uvular = self.has("dorsal") & (self.feature("high") < 0) & (self.feature("low") < 0)
        classes = {
            VOWEL: self.inventory.vowels,
            NASAL: nasal,
            LATERAL: sonorant & self.has("lateral", "lat"),
            GLIDE: vocoid & (self.has("high") | ~self.coronal),
            RHOTIC: sonorant | (uvular & continuant & self.voiced),
            FRICATIVE: continuant,
        }
        return np.select(list(classes.values()), list(classes), STOP)

    @cached_property
    def coronal(self) -> Array:
        """The class of coronals."""
        return self.has("coronal", "cor")

    @cached_property
    def voiced(self) -> Array:
        """The class of voiced segments."""
        return self.has("voice", "voiced", "voi")

    @cached_property
    def sibilant(self) -> Array:
        """The class of s, z, ʃ and their like."""
        return self.has("strident", "strid") & self.coronal & (self.sonority == FRICATIVE)

    @cached_property
    def place(self) -> Array:
        """A number that is equal for segments with the same articulators."""
        return self.has("labial", "lab") + 2 * self.coronal + 4 * self.has("dorsal", "dor")

    @cached_property
    def stress(self) -> Array:
        """1 for main stress, 2 for any other, and 0 for none."""
        return np.where(self.has("mainstress"), 1, 2 * self.has("stress"))

    @cached_property
    def diphthong(self) -> Array:
        """The class of diphthongs that are written as one segment."""
        names = [name for name in self.inventory.features if "diphthong" in name.lower()]
        return self.inventory.vowels & np.any([self.has(name) for name in ("", *names)], axis=0)

    @cached_property
    def gliding(self) -> Array:
        """The class of those diphthongs, and of the vowels that are marked as non-syllabic."""
        marked = [NON_SYLLABIC in sound for sound in self.inventory.sounds]
        return self.diphthong | np.array([False, *marked])

    @cached_property
    def long(self) -> Array:
        """The class of long vowels, diphthongs and long consonants."""
        return self.has("long") | self.diphthong

    @cached_property
    def lax(self) -> Array:
        """The class of short lax vowels."""
        return self.inventory.vowels & (self.feature("tense") < 0) & ~self.long

    @cached_property
    def height(self) -> Array:
        """1 for a high vowel, -1 for a low one, and else 0."""
        return self.has("high").astype(int) - self.has("low")

    @cached_property
    def backness(self) -> Array:
        """1 for a front vowel, 2 for a back one, and 0 for a central one."""
        return self.has("front") + 2 * self.has("back")

    def kind_of_pair(self, lefts: Array, rights: Array) -> Array:
        """A number below `PAIR_KINDS` that is equal for pairs of vowels such as ie, yø and uo.

        They have the same heights, and are alike in agreeing in backness and in having a long
        part. It is 0 for a doubled vowel, so give the labels without their stress.
        """
        heights = 3 * (self.height[lefts] + 1) + self.height[rights] + 1
        agree = self.backness[lefts] == self.backness[rights]
        kinds = 1 + 4 * heights + 2 * agree + (self.long[lefts] | self.long[rights])
        return kinds * (lefts != rights)

    @cached_property
    def vocoids(self) -> Array:
        """The class of vowels, without the syllabic consonants."""
        return self.inventory.vowels & ~self.has("consonantal", "cons")

    def trapped(self, words: Batch) -> Array:
        """The mask of the positions of liquids and nasals that are peaks of sonority, as in vlk.

        Such a consonant follows another, and is a nucleus in some languages.
        """
        own = np.where(words.labels == 0, -1, self.sonority[words.labels])  # (positions,)
        before, after = np.roll(own, 1), np.roll(own, -1)
        return (own >= NASAL) & (own <= RHOTIC) & (before >= 0) & (before < own) & (after < own)


def first_alike(kinds: Iterable[Hashable]) -> Array:
    """(labels,) For each label the first of the same kind, given the kinds from label 1."""
    firsts: dict[Hashable, int] = {}
    return np.array([0, *(firsts.setdefault(kind, label) for label, kind in enumerate(kinds, 1))])
