"""The cues that need the whole word: whether a break falls at the edge of a stem or an affix."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fsa.arrays import Array
from fsa.division.junctions import Junctions
from fsa.machines.trie import DEAD, Trie

_REACH = 3  # the segments past a nucleus in which a stem inside a word is looked for


@dataclass(frozen=True, eq=False)
class WordPart:
    """The part of the word on one side of each break. Arrays have the shape (candidates,).

    Attributes:
        outer: The acceptor that reads from this side's edge of the word towards the break.
        inner: The other one, which reads from the break as if that were a word's edge.
        states: The state of the part in `outer`.
        onward: That of the part with the first segment across the break.
        syllables: The state of `inner` after it has read from the break through a nucleus.
        beyond: The labels, without stress, that it would read next, to `_REACH` of them.
    """

    outer: Trie
    inner: Trie
    states: Array
    onward: Array
    syllables: Array
    beyond: list[Array]

    @cached_property
    def _counts(self) -> dict[str, Array]:
        return {
            name: counts.take(self.states).astype(float)
            for name, counts in self.outer.counts.items()
        }

    @cached_property
    def is_word(self) -> Array:
        """Whether the part is a word."""
        return self._counts["stem"] > 0

    @cached_property
    def is_stem(self) -> Array:
        """Whether it is a word that goes on for more than one segment past its nearest nucleus."""
        return self.is_word & (self.beyond[0] > 0) & (self.beyond[1] > 0)

    @cached_property
    def family(self) -> Array:
        """A quarter of the number of common suffixes that it takes as a word."""
        return np.maximum(self._counts["stem"] - 1, 0) / 4

    @cached_property
    def affixed(self) -> Array:
        """The log number of words that are another word with this part as an affix."""
        return np.log1p(self._counts["affixed"]) / 5

    @cached_property
    def reliability(self) -> Array:
        """Their share of all the words that have this part at that edge."""
        return self._counts["affixed"] / (self._counts["longer"] + 10)

    @cached_property
    def variety(self) -> Array:
        """The log number of other segments that the part meets in other words (Harris 1955)."""
        own = self.onward != DEAD
        return np.log1p(self.outer.degrees.take(self.states) - own.astype(float)) / 2

    @cached_property
    def branches(self) -> Array:
        """Whether the part meets any other segment."""
        return self.variety > 0

    @cached_property
    def surprise(self) -> Array:
        """How few of the words with this part go on as this one does, as a negative log."""
        counts = self.outer.counts
        same = counts["longer"].take(self.onward) + (counts["stem"].take(self.onward) > 0)
        return np.log(np.maximum(self._counts["longer"], 1) / np.maximum(same, 1)) / 3

    @cached_property
    def inside(self) -> tuple[list[Array], Array]:
        """What the lexicon makes of the part's inner end, read from the break.

        Returns:
            The log number of words that have at their edge its syllable and 1, 2 and 3 segments
            more; and whether any of those strings is a word.
        """
        states, counts = self.syllables, self.inner.counts
        logs, found = [], np.zeros(len(states), bool)
        for labels in self.beyond:
            states = self.inner.step(states, labels)
            logs.append(np.log1p(counts["longer"].take(states)) / 3)
            found |= counts["stem"].take(states) > 0
        return logs, found


class Parts:
    """Both parts of the word, for some candidates, given their `rimes` and `bodies`."""

    def __init__(self, j: Junctions, rimes: Array, bodies: Array) -> None:
        tries, lasts = (j.counts.prefixes, j.counts.suffixes), j.places - 1
        self.left = _part(j, *tries, 1, lasts, lasts - j.codas, rimes)
        self.right = _part(j, *tries[::-1], -1, j.places, j.places + j.onsets, bodies)


def _part(
    j: Junctions, outer: Trie, inner: Trie, step: int, places: Array, nuclei: Array, states: Array
) -> WordPart:
    """The part whose segment and nucleus next to the break are at `places` and `nuclei`."""
    sequence = j.walked.through(outer, step)
    beyond = [j.plain.take(nuclei - step * more, mode="wrap") for more in range(1, _REACH + 1)]
    return WordPart(
        outer, inner, sequence.take(places), sequence.take(places + step), states, beyond
    )


Measure = Callable[[Parts], Array]

EVIDENCE: dict[str, Measure] = {
    "left is a word": lambda p: p.left.is_word,
    "right is a word": lambda p: p.right.is_word,
    "left is a long word": lambda p: p.left.is_stem,
    "right is a long word": lambda p: p.right.is_stem,
    "both are words": lambda p: p.left.is_word & p.right.is_word,
    "left takes suffixes": lambda p: p.left.family,
    "right takes suffixes": lambda p: p.right.family,
    "both take suffixes": lambda p: np.sqrt(p.left.family * p.right.family),
    "left is reliably a prefix": lambda p: p.left.reliability,
    "right is reliably a suffix": lambda p: p.right.reliability,
    "log words with this prefix": lambda p: p.left.affixed,
    "log words with this suffix": lambda p: p.right.affixed,
    "stem and reliable suffix": lambda p: 2 * p.left.family * p.right.reliability,
    "stem and common suffix": lambda p: p.left.family * p.right.affixed,
    "reliable prefix and stem": lambda p: 2 * p.right.family * p.left.reliability,
    "variety of what follows the left": lambda p: p.left.variety,
    "variety of what precedes the right": lambda p: p.right.variety,
    "both recur with other parts": lambda p: p.left.branches & p.right.branches,
    "surprise of what follows the left": lambda p: p.left.surprise,
    "surprise of what precedes the right": lambda p: p.right.surprise,
    "a word ends at the break": lambda p: p.left.inside[1],
    "a word begins at the break": lambda p: p.right.inside[1],
    "log words that end with the rime and a segment before": lambda p: p.left.inside[0][0],
    "log words that end with the rime and two before": lambda p: p.left.inside[0][1],
    "log words that end with the rime and three before": lambda p: p.left.inside[0][2],
    "log words that begin with the body and a segment more": lambda p: p.right.inside[0][0],
    "log words that begin with the body and two more": lambda p: p.right.inside[0][1],
    "log words that begin with the body and three more": lambda p: p.right.inside[0][2],
}
# A break before a vowel follows morphemes far less than one before a consonant does.
SIDES = "an onset", "no onset"
WORD_CUES: dict[str, tuple[Measure, int]] = {
    f"{name}, {side}": (measure, number)
    for name, measure in EVIDENCE.items()
    for number, side in enumerate(SIDES)
}
"""Under each cue's name, its value, and the number in `SIDES` of the breaks that it is for."""
