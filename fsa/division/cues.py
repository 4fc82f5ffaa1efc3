"""A divider's cues."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fsa.archive.schema import stored_as
from fsa.arrays import Array
from fsa.division.candidates import Divisions
from fsa.division.contexts import Contexts, Family
from fsa.division.counts import LexiconCounts
from fsa.division.junctions import Junctions, Walked
from fsa.division.morphemes import WORD_CUES
from fsa.division.phonology import CLUSTER_CUES, JOIN_CUES, VOWEL_CUES
from fsa.division.sounds import Sounds
from fsa.segments.inventory import Inventory
from fsa.words.batch import Batch

GRADED = (*CLUSTER_CUES, *VOWEL_CUES, *WORD_CUES, *JOIN_CUES)
"""The name of every graded cue."""


@stored_as("cues")
@dataclass(frozen=True, eq=False)
class Cues:
    """The graded cues, which name no segment, and then the yes-or-no cues of each family.

    Attributes:
        inventory: The segments.
        counts: What the lexicon shows.
        edges: The penalties of edge forms, as in `Junctions`.
        graded: Names from `GRADED`.
        families: The yes-or-no cues.
        syllabic: The labels of the consonants that are nuclei where they are peaks of sonority.
    """

    inventory: Inventory
    counts: LexiconCounts
    edges: Array
    graded: tuple[str, ...]
    families: tuple[Family, ...] = ()
    syllabic: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        if not set(self.graded) <= set(GRADED):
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
    def contexts(self) -> Contexts:
        """The index of the yes-or-no cues."""
        return Contexts(self.families)

    def candidates(self, words: Batch) -> Divisions:
        """The candidates of words given as segments. Vowels may join if some cue is about that."""
        nuclei = self.inventory.vowels[words.labels]
        if self.syllabic:
            nuclei |= self.sounds.trapped(words) & np.isin(words.labels, self.syllabic)
        joining = self.sounds.vocoids & any(name in JOIN_CUES for name in self.graded)
        return Divisions.of(words, self.inventory.vowels, nuclei, joining)

    def junctions(self, of: Divisions, walked: Walked | None = None) -> Junctions:
        """What is known of each candidate. Those of one batch may share their `walked`."""
        labels = of.batch.labels
        walked = walked or Walked(of.batch.with_labels(self.sounds.plain.take(labels)))
        codas = of.places - of.lefts.take(of.junctions) - 1
        onsets = of.rights.take(of.junctions) - of.places
        language = self.sounds, self.counts, self.edges
        return Junctions(*language, labels, walked, of.places, codas, onsets, of.joined)
