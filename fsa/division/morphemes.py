"""The cues that need the whole word: whether a break falls at the edge of a stem or an affix.

Logs are divided by a few, so that every cue varies by about 1 and one prior suits them all.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fsa.arrays import Array
from fsa.division.junctions import Junctions
from fsa.machines.trie import DEAD, Trie


@dataclass(frozen=True, eq=False)
class WordPart:
    """The part of the word on one side of each break. Arrays have the shape (candidates,).

    Attributes:
        candidates: The breaks.
        step: 1 for the left part, which is read rightwards to the break, and -1 for the right.
        outer: The lexicon's trie that reads from this side's edge of the word towards the break.
        inner: The other one, which reads from the break as if that were a word's edge.
        syllable_states: The state of `inner` after it has read from the break through a nucleus.
    """

    candidates: Junctions
    step: int
    outer: Trie
    inner: Trie
    syllable_states: Array

    def count(self, name: str) -> Array:
        """One of the `LexiconCounts` of the part."""
        return self.outer.counts[name].take(self._states)

    @cached_property
    def is_word(self) -> Array:
        """Whether the part is a word."""
        return self.count("stem") > 0

    @cached_property
    def affixed(self) -> Array:
        """The log number of words that are another word with this part as an affix."""
        return np.log1p(self.count("affixed")) / 5

    @cached_property
    def variety(self) -> Array:
        """Successor variety (Harris 1955): the log number of other segments that the part meets."""
        own = self._onward != DEAD
        return np.log1p(self.outer.degrees.take(self._states) - own.astype(float)) / 2

    @cached_property
    def surprisal(self) -> Array:
        """-log of the share of the words with this part that go on as this one does."""
        counts = self.outer.counts
        same = counts["longer"].take(self._onward) + (counts["stem"].take(self._onward) > 0)
        return np.log(np.maximum(self.count("longer"), 1) / np.maximum(same, 1)) / 3

    def at_edges(self, more: int) -> Array:
        """The log number of words that have its inner syllable and `more` segments at an edge."""
        return np.log1p(self.inner.counts["longer"].take(self._inwards(more))) / 3

    @cached_property
    def borders_word(self) -> Array:
        """Whether its inner syllable with one, two or three segments more is a word."""
        stems = self.inner.counts["stem"]
        return np.any([stems.take(self._inwards(more)) for more in (1, 2, 3)], axis=0)

    def beyond(self, more: int) -> Array:
        """The label, without stress, that is `more` segments past its nucleus from the break.

        Past the word's edge it is another word's, but the boundary has by then ended any walk.
        """
        return self.candidates.plain.take(self._nuclei - self.step * more, mode="wrap")

    def _inwards(self, more: int) -> Array:
        walked = self._inner_states
        while len(walked) <= more:
            walked.append(self.inner.step(walked[-1], self.beyond(len(walked))))
        return walked[more]

    @cached_property
    def _inner_states(self) -> list[Array]:
        """The states of `inner` after the syllable and 0, 1, … segments, as far as walked."""
        return [self.syllable_states]

    @cached_property
    def _nuclei(self) -> Array:
        j = self.candidates
        return j.places - 1 - j.codas if self.step > 0 else j.places + j.onsets

    @cached_property
    def _states(self) -> Array:
        """The state of the part in `outer`."""
        j = self.candidates
        return j.walked.through(self.outer, self.step).take(j.places - (self.step > 0))

    @cached_property
    def _onward(self) -> Array:
        """That of the part with the first segment across the break."""
        j = self.candidates
        return j.walked.through(self.outer, self.step).take(j.places - (self.step < 0))


class WordParts(NamedTuple):
    """Both parts of the word."""

    left: WordPart
    right: WordPart

    @classmethod
    def of(cls, j: Junctions, rimes: Array, bodies: Array) -> WordParts:
        """The parts for some candidates, given their `Junctions.rimes` and `bodies`."""
        prefixes, suffixes = j.counts.prefixes, j.counts.suffixes
        return cls(
            WordPart(j, 1, prefixes, suffixes, rimes), WordPart(j, -1, suffixes, prefixes, bodies)
        )


PartMeasure = Callable[[WordParts], Array]

# A break before a vowel follows morphemes far less than one before a consonant does.
BEFORE_ONSET: dict[str, PartMeasure] = {
    "right is a word": lambda p: p.right.is_word,
    "log words with this prefix": lambda p: p.left.affixed,
    "variety of what follows the left": lambda p: p.left.variety,
    "variety of what precedes the right": lambda p: p.right.variety,
    "log words that end with the rime and a segment before": lambda p: p.left.at_edges(1),
    "log words that begin with the body and a segment more": lambda p: p.right.at_edges(1),
    "log words that begin with the body and two more": lambda p: p.right.at_edges(2),
}
"""The value of each cue for a break that has an onset after it. Its name ends in ", an onset"."""

BEFORE_VOWEL: dict[str, PartMeasure] = {
    "right is a word": lambda p: p.right.is_word,
    "variety of what follows the left": lambda p: p.left.variety,
    "variety of what precedes the right": lambda p: p.right.variety,
    "surprise of what follows the left": lambda p: p.left.surprisal,
    "a word ends at the break": lambda p: p.left.borders_word,
    "log words that begin with the body and a segment more": lambda p: p.right.at_edges(1),
    "log words that begin with the body and two more": lambda p: p.right.at_edges(2),
    "log words that begin with the body and three more": lambda p: p.right.at_edges(3),
}
"""The same for a break between a coda and a vowel. Its name ends in ", no onset"."""
