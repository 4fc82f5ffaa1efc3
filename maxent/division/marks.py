"""What a list's syllable marks and stress marks say of its words' candidates."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from fsa.arrays import Array, numbered
from fsa.division.candidates import Divisions
from fsa.division.sounds import Sounds
from fsa.division.words import as_segments
from fsa.errors import notify, plural, quote
from fsa.machines.trie import word_numbers
from fsa.notation.encoding import Encoding
from fsa.segments.ipa import JOINERS, STRESS_MARKS, SYLLABLE_MARK
from fsa.words.batch import Batch
from fsa.words.lexicon import Lexicon
from fsa.words.profile import SPACE, Profile

_SLIPS = 0.1  # past this share of the marked words, unsound marks are a convention and no slip
_ALL_MARKED = 0.9
_OTHER_MARKS = "-·‧•$σ|="
_PARTED = re.compile(rf"[^\s.][\s{re.escape(JOINERS)}]+[^\s.]")


@dataclass(frozen=True, eq=False)
class Marks:
    """Words, and the breaks that are marked in them.

    Attributes:
        lexicon: The words as text.
        words: The words as segments.
        breaks: The position in `words` of the segment after each syllable mark.
        judged: Whether the words are speakers' responses, whose frequencies are their counts.
        stresses: The same as `breaks`, for the stress marks as they were typed.
        phrases: The words that were typed in parts, with spaces or hyphens between.
        strict: Whether to speak of marks that leave a syllable with no vowel. They teach nothing
            either way.
    """

    lexicon: Lexicon
    words: Batch
    breaks: Array
    judged: bool
    stresses: Array = field(default_factory=lambda: np.zeros(0, int))
    phrases: Array = field(default_factory=lambda: np.zeros(0, int))
    strict: bool = True

    @classmethod
    def of(cls, lexicon: Lexicon, encoding: Encoding, judged: bool = False) -> Marks:
        """The syllable marks of words that the encoding can read."""
        with lexicon.locating():
            words, breaks = as_segments(encoding.reader.read(lexicon.words), encoding.reader)
        return cls(lexicon, words, breaks, judged)

    def as_typed(self, typed: Sequence[str], encoding: Encoding) -> Marks:
        """The same, given the words' text before reading moved its stress marks to the vowels."""
        typed = with_dots(typed, encoding.reader.profile)
        stresses = self._stresses(typed, encoding)
        if len(stresses):
            marks = plural(len(stresses), "stress mark is", "stress marks are")
            notify(f"{marks} taken to show where syllables begin")
        unmarked = [word for word in typed if SYLLABLE_MARK not in word]
        _name_other_marks(unmarked, encoding.reader.profile.rows)
        return replace(self, stresses=stresses, phrases=phrases_among(typed, self.words))

    def _stresses(self, typed: Sequence[str], encoding: Encoding) -> Array:
        """The position after each stress mark that shows a break which no `.` does."""
        mark = stress_mark(encoding.reader.profile)
        rows = np.array([i for i, word in enumerate(typed) if mark.search(word, 1)], int)
        if not len(rows):
            return rows
        reading = encoding.reader.attempt([mark.sub(r".\g<0>", typed[i]) for i in rows])
        again, breaks = as_segments(reading.batch, encoding.reader)
        breaks = breaks[(again.lengths == self.words.lengths[rows])[again.owners[breaks]]]
        places = self.words.starts[rows[again.owners[breaks]]] + again.depths[breaks]
        stresses = np.setdiff1d(places, self.breaks)
        stresses = stresses[self.words.depths[stresses] > 0]
        vowels = encoding.inventory.vowels[self.words.labels]
        return stresses if begin_syllables(stresses, vowels) else stresses[:0]

    def syllabic(self, sounds: Sounds, lexicon: Batch) -> tuple[int, ...]:
        """The consonants that are nuclei where they are peaks of sonority, as r is in vr.ba.

        Such a consonant is mostly all the nucleus that its marked syllable has; or, if the marks
        do not say, it is often all that a word of the lexicon has.
        """
        vowels, size = sounds.inventory.vowels, len(sounds.inventory) + 1

        def tallies(words: Batch, syllables: Array, counted: Array) -> tuple[Array, Array]:
            peaks = np.flatnonzero(sounds.trapped(words) & counted)
            alone = np.bincount(syllables, vowels[words.labels])[syllables[peaks]] == 0
            return (
                np.bincount(words.labels[peaks], alone, size),
                np.bincount(words.labels[peaks], minlength=size),
            )

        begins = np.zeros(len(self.words.labels), bool)
        begins[self.breaks] = True
        has_mark = (self.words.count(begins) > 0)[self.words.owners]
        alone, marked = tallies(self.words, np.cumsum(begins) + self.words.owners, has_mark)
        medial = np.roll(lexicon.labels, -1) != 0
        whole, unmarked = tallies(lexicon, lexicon.owners, medial)
        in_words = (whole >= 3) & (whole >= unmarked / 200)
        return tuple(np.flatnonzero(np.where(marked > 1, 2 * alone > marked, in_words)).tolist())

    def counted(self, candidates: Callable[[Batch], Divisions]) -> tuple[Array, Divisions, Array]:
        """How often the marks choose each candidate of the distinct words.

        Returns:
            The index at which each distinct word first appears, their candidates, and the counts.
        """
        every = candidates(self.words)
        chosen = self.chosen(every)
        keys = word_numbers(self.words)
        if self.judged:  # two words that sound alike are two items of a survey
            keys = keys * len(keys) + numbered(np.array(self.lexicon.spellings))[0]
        items, firsts = numbered(keys)
        divisions = candidates(self.words.take(firsts))
        # A word's candidates are in the same order wherever it appears.
        owners = every.owners[chosen]
        rows = chosen - np.searchsorted(every.owners, owners)
        rows += np.searchsorted(divisions.owners, items[owners])
        weights = self.lexicon.weights("token")[owners] if self.judged else None
        counts = np.bincount(rows, weights, len(divisions)).astype(float)
        return firsts, divisions, counts if self.judged else np.minimum(counts, 1)

    def chosen(self, divisions: Divisions) -> Array:
        """The candidates of `words` that the marks choose. A junction may have none."""
        words, size = self.words, len(divisions.lefts)
        # Some lists put a mark at the edges of a word too, as in .pa.ta.
        medial = self.breaks[(words.depths[self.breaks] > 0) & (words.labels[self.breaks] != 0)]
        junctions, inside = junctions_at(divisions, medial)
        crowded = np.bincount(junctions, inside, size + 1)[junctions] > 1
        unsound = words.count(medial[~inside | crowded]) > 0  # (words,), as are the next
        has_mark = words.count(self.breaks) > 0
        self._check(unsound, int(has_mark.sum()))

        rows = np.full(size, -1)  # (junctions,)
        for places in self.stresses, self.breaks:
            at, inside = junctions_at(divisions, places)
            at, places = at[inside], places[inside]
            rows[at] = divisions.starts[at] + places - divisions.lefts[at] - 1
        owners, adjacent = words.owners[divisions.lefts], divisions.rights == divisions.lefts + 1
        needs_mark = words.count(divisions.lefts[~adjacent]) > 0
        needs_mark &= words.count(medial) == 0
        if self.judged and needs_mark.any():
            index = int(np.argmax(needs_mark))
            raise self.lexicon.error(
                index, "the division has no mark; write it as in L EH1 . M AH0 N"
            )
        # Two vowels with no mark between them are one nucleus, if their word is marked in full.
        all_marked = has_mark.any() and nearly_all(rows[~adjacent] >= 0)
        in_full = words.count(divisions.lefts[~adjacent & (rows < 0)]) == 0
        in_full &= has_mark | all_marked
        in_full[self.phrases] = False  # a space or a hyphen may stand for a mark
        joined = divisions.joinable & (rows < 0) & in_full[owners]
        rows[joined] = divisions.starts[joined] + 1
        # Stress marks alone can show only hiatus, and would teach that it is the rule.
        rows[divisions.joinable & ~(has_mark | all_marked)[owners]] = -1
        return rows[(rows >= 0) & ~unsound[owners]]

    def _check(self, unsound: Array, marked: int) -> None:
        if not (self.strict and unsound.any()):
            return
        rows = np.flatnonzero(unsound)
        cause = (
            f"a mark leaves no vowel, and so no nucleus, in a syllable of "
            f"{quote(self.lexicon.words[rows[0]])}; move or remove the mark, or write a syllabic "
            "consonant as in n̩"
        )
        if self.judged or len(rows) > _SLIPS * marked:
            raise self.lexicon.error(int(rows[0]), cause)
        notify(
            f"the marks of {plural(len(rows), 'word')} are left out ({self.lexicon.places(rows)}); "
            f"in the first, {cause}"
        )


def with_dots(typed: Sequence[str], profile: Profile) -> Sequence[str]:
    """Typed words with `.` in place of their own sign for a break."""
    marks = [g for g, sound in profile.rows.items() if sound == SYLLABLE_MARK]
    as_dots = str.maketrans({g.replace(SPACE, " "): SYLLABLE_MARK for g in marks if len(g) == 1})
    return [word.translate(as_dots) for word in typed] if marks else typed


def phrases_among(typed: Sequence[str], words: Batch) -> Array:
    """The words that were typed in parts, with spaces or hyphens between."""
    # Spaces part segments, and not words, if there are as many parts as segments.
    pairs = enumerate(zip(typed, words.lengths.tolist(), strict=False))
    found = [i for i, (word, size) in pairs if len(word.split()) < size and _PARTED.search(word)]
    return np.array(found, int)


def stress_mark(profile: Profile) -> re.Pattern[str]:
    """Matches the IPA's stress marks, and a list's own."""
    signs = [g for g, sound in profile.rows.items() if sound in STRESS_MARKS]
    return re.compile("|".join(map(re.escape, [*STRESS_MARKS, *signs])))


def begin_syllables(stresses: Array, vowels: Array) -> bool:
    """Whether a list's stress marks show breaks. They do not if most stand straight before vowels.

    Args:
        stresses: The position after each mark that is inside a word.
        vowels: The mask of the vowels' positions.
    """
    return bool(2 * (vowels[stresses] & ~vowels[stresses - 1]).sum() < len(stresses))


def nearly_all(marked: Array) -> bool:
    """Whether so many of a list's junctions are marked that the lack of a mark says something."""
    return bool(marked.sum() >= _ALL_MARKED * len(marked))


def _name_other_marks(typed: Sequence[str], signs: Container[str]) -> None:
    """Say so if the words with no `.` seem to part their syllables in another way."""
    for mark in _OTHER_MARKS:
        if mark not in signs and (count := sum(mark in word for word in typed)) > len(typed) / 3:
            notify(
                f"{plural(count, 'word has', 'words have')} {mark}, "
                "which is not read as a syllable mark; "
                f'if it is one, give `read="{mark}={SYLLABLE_MARK}"`'
            )


def junctions_at(divisions: Divisions, places: Array) -> tuple[Array, Array]:
    """The junction that a break before each position falls in, and whether there is one."""
    junctions = np.searchsorted(divisions.rights, places)
    return junctions, np.append(divisions.lefts, len(divisions.batch.labels))[junctions] < places
