"""The 17 syllabified word lists, each parted into words to learn from and words to test on."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

import fsa
from benchmarks.common import data
from fsa.formats.inventories import with_encoding
from fsa.segments.ipa import VOWELS
from maxent.division.evidence import Evidence
from maxent.division.judgments import unmarked
from maxent.division.prior import Teacher

_SAMPLE = 6_000  # junctions of each list that the shared weights are learned from
_PAIRS = 10  # what each kind of a list's vowel pairs counts for, beside the 500 of the list itself
FEWEST_PAIRS = 20
_LONG = re.compile(f"([{VOWELS}])ː")
_DIPHTHONG = re.compile(f"([{VOWELS}]ː?)(?=[{VOWELS}])")


@dataclass(frozen=True, eq=False)
class Language:
    """A list's distinct words. Stress marks are on their vowels, where they give no break away.

    Attributes:
        name: The language's code.
        test: A random fifth of the words that have a break.
        train: The other four fifths, in random order.
        short: The words with no break.
    """

    name: str
    test: list[str]
    train: list[str]
    short: list[str]

    @classmethod
    def read(cls, name: str) -> "Language":
        lines = data(f"syllables/{name}.txt").read_text(encoding="utf-8").splitlines()
        words = list({unmarked(w): w for w in reversed(with_encoding(lines)[0].words)}.values())
        long = [word for word in words if "." in word]
        long = [long[i] for i in np.random.default_rng(0).permutation(len(long))]
        fifth = len(long) // 5
        return cls(name, long[:fifth], long[fifth:], [word for word in words if "." not in word])

    def with_marks(self, count: int) -> list[str]:
        """All the words, with marks in only so many of `train`."""
        rest = [*self.train[count:], *self.test, *self.short]
        return [*self.train[:count], *map(unmarked, rest)]

    @cached_property
    def versions(self) -> list[Evidence]:
        """The marks of `train`; and the same with diphthongs, then long vowels, written as two."""
        words = [*self.train, *self.short]
        found = [Evidence.of(words, fsa.Lexicon([*map(unmarked, self.test)]), None)]
        split = [_DIPHTHONG.sub(r"\1 ", word.replace("\u032f", "")) for word in words]
        doubled = [_LONG.sub(r"\1 \1", word) for word in split]
        for before, after in (words, split), (split, doubled):
            if sum(map(str.__ne__, before, after)) > len(words) / 50:
                respelled = Evidence.of(after, None, None)
                found.append(_doubled(respelled) if after is doubled else respelled)
        return found

    @cached_property
    def teachers(self) -> list[Teacher]:
        """What the list's consonants teach, and the adjacent vowels of its respelled `versions`."""
        own, *respelled = self.versions
        found = [Teacher.of(own, np.flatnonzero(~own.divisions.joinable)[:_SAMPLE])]
        for evidence in respelled:
            pairs = np.flatnonzero(evidence.divisions.joinable)[: _SAMPLE // 4]
            if evidence.shows_diphthongs and len(pairs) >= FEWEST_PAIRS:
                found.append(Teacher.of(evidence, pairs, _PAIRS))
        return found


def _doubled(evidence: Evidence) -> Evidence:
    """With only the junctions of doubled vowels."""
    every = evidence.divisions
    kept = np.flatnonzero(every.joinable & evidence.cues.junctions(every).doubled[every.starts])
    return replace(evidence, divisions=every.take(kept), counts=evidence.counts[every.rows(kept)])


def languages() -> list[Language]:
    """Every list."""
    return [Language.read(path.stem) for path in sorted(data("syllables").glob("*.txt"))]
