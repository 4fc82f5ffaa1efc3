"""A divider's cues, the features of its MaxEnt model: each gives a candidate a number."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from fsa.archive.schema import stored_as
from fsa.arrays import Array
from fsa.division import morphemes, phonology, retired
from fsa.division.candidates import Divisions
from fsa.division.counts import LexiconCounts
from fsa.division.families import CueIndex, Family
from fsa.division.junctions import Junctions, Walked
from fsa.division.sounds import Sounds
from fsa.segments.inventory import Inventory
from fsa.words.batch import Batch

Concern = Literal["cluster", "vowels", "join", "an onset", "no onset"]
"""Which candidates a graded cue is for, and what it sees. The last two see the whole word."""


class GradedCue(NamedTuple):
    """A cue's definition. `measure` takes `WordParts` if it sees the word, and else `Junctions`."""

    concern: Concern
    measure: Callable[[Any], Array]


def _defined(
    tables: Mapping[Concern, Mapping[str, Callable[[Any], Array]]],
) -> dict[str, GradedCue]:
    """The cues of each concern, under their full names."""
    return {
        f"{name}, {concern}" if "onset" in concern else name: GradedCue(concern, measure)
        for concern, table in tables.items()
        for name, measure in table.items()
    }


GRADED = _defined(
    {
        "cluster": phonology.CLUSTER_CUES,
        "vowels": phonology.VOWEL_CUES,
        "join": phonology.JOIN_CUES,
        "an onset": morphemes.BEFORE_ONSET,
        "no onset": morphemes.BEFORE_VOWEL,
    }
)
"""The graded cues that a fit uses."""
_RETIRED = _defined(
    {
        "cluster": retired.CLUSTER_CUES,
        "vowels": retired.VOWEL_CUES,
        "join": retired.JOIN_CUES,
        "an onset": retired.WORD_CUES,
        "no onset": retired.WORD_CUES,
    }
)
_KNOWN = _RETIRED | GRADED


@stored_as("cues")
@dataclass(frozen=True, eq=False)
class Cues:
    """The graded cues, which name no segment, and then the yes-or-no cues of each family.

    Attributes:
        inventory: The segments.
        counts: What the lexicon shows.
        graded: Names from `GRADED`, or from `retired.py`.
        families: The yes-or-no cues.
        syllabic: The labels of the consonants that are nuclei where they are peaks of sonority.
    """

    inventory: Inventory
    counts: LexiconCounts
    graded: tuple[str, ...]
    families: tuple[Family, ...] = ()
    syllabic: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        if not set(self.graded) <= set(_KNOWN):
            raise ValueError("there is no such cue")

    def __len__(self) -> int:
        return len(self.graded) + sum(map(len, self.families))

    @cached_property
    def names(self) -> list[str]:
        """Each cue in words."""
        return [
            *self.graded,
            *(n for family in self.families for n in family.names(self.inventory)),
        ]

    @cached_property
    def sounds(self) -> Sounds:
        """What the cues know of the segments."""
        return Sounds(self.inventory)

    @cached_property
    def index(self) -> CueIndex:
        """The index of the yes-or-no cues."""
        return CueIndex(self.families)

    def with_counts(self, **counts: Any) -> Cues:
        """The same cues, with some fields of `LexiconCounts` replaced."""
        return replace(self, counts=replace(self.counts, **counts))

    def concerning(self, concern: Concern) -> list[tuple[int, Callable[[Any], Array]]]:
        """The number and the measure of each graded cue that has this concern."""
        cues = enumerate(map(_KNOWN.__getitem__, self.graded))
        return [(number, cue.measure) for number, cue in cues if cue.concern == concern]

    def candidates(self, words: Batch) -> Divisions:
        """The candidates of words given as segments. Vowels may join if some cue is about that."""
        nuclei = self.inventory.vowels.take(words.labels)
        if self.syllabic:
            nuclei |= self.sounds.trapped(words) & np.isin(words.labels, self.syllabic)
        joining = self.sounds.vocoids & bool(self.concerning("join"))
        return Divisions.of(words, self.inventory.vowels, nuclei, joining)

    def junctions(self, of: Divisions, walked: Walked | None = None) -> Junctions:
        """What is known of each candidate. Those of one batch may share their `walked`."""
        labels = of.batch.labels
        walked = walked or Walked(of.batch.with_labels(self.sounds.plain.take(labels)))
        codas = of.places - of.lefts.take(of.junctions) - 1
        onsets = of.rights.take(of.junctions) - of.places
        language = self.sounds, self.counts
        return Junctions(*language, labels, walked, of.places, codas, onsets, of.joined)
