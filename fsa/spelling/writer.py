"""Chooses among a word's likely spellings, by reading each of them back."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fsa.arrays import Array, firsts_of_runs, owners_of, places_in_runs, ranked
from fsa.errors import quote
from fsa.machines.ranks import RankedSet
from fsa.segments.segment import PRIMARY
from fsa.spelling import letters as script
from fsa.spelling.dictionary import Dictionary
from fsa.spelling.transducer import PATHS, Transducer
from fsa.words.batch import Batch
from fsa.words.reader import WordReader

FAULTLESS, ODD, MISREAD = 0, 1, 2
"""A spelling's fault: none; it is unlike the language's words; or it has a likelier reading."""
_FAR_FETCHED = 0.02  # of the probability of the word's likeliest spelling
_USUAL, _UNUSUAL = 5, 60  # spellings that are tried: at first, and if none of those will do


class Spellings(NamedTuple):
    """Some spellings of each of some words.

    Attributes:
        owners: (spellings,) The index of each one's word.
        texts: (spellings,) The spellings.
        probabilities: (spellings,) P(spelling | word).
        read_back: (spellings,) P(word | spelling).
        faults: (spellings,) `FAULTLESS`, `ODD` or `MISREAD`.
    """

    owners: Array
    texts: Array
    probabilities: Array
    read_back: Array
    faults: Array

    def take(self, chosen: Array) -> Spellings:
        """Those at some indices, or in a mask."""
        return Spellings(*(column[chosen] for column in self))


@dataclass(frozen=True, eq=False)
class Writer:
    """The parts of a `Speller` that spelling needs.

    Attributes:
        reader: Cuts transcriptions into segments.
        writing: From segments to letters.
        reading: From letters to the dictionary's symbols.
        letters: The letters, for labels from 1.
        dictionary: The real words.
    """

    reader: WordReader
    writing: Transducer
    reading: Transducer
    letters: str
    dictionary: Dictionary

    def spellings(
        self, words: Sequence[str], best: int = 1, thorough: bool = True
    ) -> tuple[Spellings, dict[int, str]]:
        """Each word's best spellings in order; and under the index of any with none, why.

        Unless it is `thorough`, only the usual few are tried, which is ten times as quick.
        """
        tokens = self.reader.attempt(words)
        meant, problems = tokens.batch.without(self.reader.tokens.mark), dict(tokens.problems)
        segments = self.concrete(meant)
        for place in np.flatnonzero(~self.writing.pairs.has(segments.labels)).tolist():
            name = quote(self.reader.inventory.segments[segments.labels[place] - 1])
            cause = f"the speller has not learned to spell {name}; use a commoner segment"
            problems.setdefault(int(segments.owners[place]), cause)
        rows = np.delete(np.arange(len(words)), list(problems))

        usual = self._tried(meant, segments, rows, _USUAL, best == 1)
        again = rows if best > 1 else np.setdiff1d(rows, usual.owners[usual.faults == FAULTLESS])
        more = self._tried(
            meant, segments, again if thorough else rows[:0], max(_UNUSUAL, 2 * best), best == 1
        )
        seen = set(zip(usual.owners.tolist(), usual.texts, strict=True))
        is_new = [own not in seen for own in zip(more.owners.tolist(), more.texts, strict=True)]
        found = Spellings(
            *map(np.concatenate, zip(usual, more.take(np.flatnonzero(is_new)), strict=True))
        )
        # A faultless one of the usual spellings stays first, however many more are asked for.
        is_late = np.arange(len(found.owners)) >= len(usual.owners)
        tiers = np.where(found.faults == FAULTLESS, is_late, 2)
        merits = found.probabilities * found.read_back
        found = found.take(np.lexsort([-found.probabilities, -merits, tiers, found.owners]))
        for row in np.setdiff1d(rows, found.owners).tolist():
            problems[row] = "every likely spelling is that of another word; change a segment"
        return found.take(places_in_runs(found.owners) < best), problems

    def concrete(self, tokens: Batch) -> Batch:
        """Tokens as segments. One that is open gets the commonest stress and tone that it may.

        A word that this leaves with no main stress has it on its first open vowel.
        """
        is_main, usual, main = self._completions
        commonest, stressed = usual.take(tokens.labels), main.take(tokens.labels)
        places = np.flatnonzero(is_main[stressed] & ~tokens.any(is_main[commonest])[tokens.owners])
        places = places[places_in_runs(tokens.owners[places]) == 0]
        commonest[places] = stressed[places]
        return tokens.with_labels(commonest)

    @cached_property
    def _completions(self) -> tuple[Array, Array, Array]:
        """Which labels have main stress; each token's commonest label, and the same if stressed."""
        totals = np.bincount(self.writing.pairs.inputs, self.writing.pairs.counts)
        counts, choices = dict(enumerate(totals.tolist())), self.reader.tokens.choices
        is_main = np.array([False, *(s.stress == PRIMARY for s in self.reader.inventory.parsed)])
        by_count = [sorted(own or [0], key=lambda label: -counts.get(label, 0)) for own in choices]
        stressed = [max(own, key=is_main.__getitem__) for own in by_count]
        return is_main, np.array([own[0] for own in by_count]), np.array(stressed)

    @cached_property
    def readable(self) -> str:
        """The `letters`, with a line end in the place of any that has no pairs to be read by."""
        known = self.reading.pairs.has(np.arange(1, len(self.letters) + 1))
        return "".join(np.where(known, list(self.letters), "\n").tolist())

    def _tried(
        self, meant: Batch, segments: Batch, rows: Array, count: int, for_best: bool
    ) -> Spellings:
        """So many likely spellings of some words, less those of other words, each read back.

        Reading back is the slow part, so `for_best` leaves out those that cannot be a word's best.
        """
        tried = self.writing.best(segments.take(rows), count)
        owners, texts = rows[tried.owners], script.written(tried.words, self.letters)
        keys = script.folded(texts, self.dictionary.dotless)
        words = script.labelled(keys, self.readable).words
        is_kept = (words.lengths > 0) & np.array(list(map(script.is_well_formed, texts)), bool)

        entries = list(map(self.dictionary.find, texts, keys))
        real = owners_of(np.array(list(map(len, entries)), np.intp))  # each entry's spelling
        listed = self.dictionary.transcriptions([entry for own in entries for entry in own])
        is_own = np.bincount(real, self._are_meant(listed, meant.take(owners[real])), len(texts))
        is_kept[real] &= is_own[real] > 0

        kept = np.flatnonzero(is_kept)
        owners, words, chances = owners[kept], words.take(kept), tried.probabilities[kept]
        sequences, spellings = script.letter_sequences(words, len(self.letters) + 1)
        is_odd = chances < _FAR_FETCHED * chances[firsts_of_runs(owners)]
        is_odd[spellings[self._sequences.ranks(sequences) == 0]] = True

        read_back, faults = np.full(len(kept), np.nan), np.full(len(kept), MISREAD)
        places, merits = places_in_runs(owners), np.zeros(len(meant))  # of the best faultless ones
        for turn in [places == 0, places == 1, (places > 1) & ~is_odd, (places > 1) & is_odd]:
            # A merit is a probability times `read_back`, and so no more than that probability.
            could_lead = np.where(is_odd, merits[owners] == 0, chances >= merits[owners])
            if len(some := np.flatnonzero(turn & (could_lead | (not for_best)))):
                read_back[some], is_first = self._read(words.take(some), meant.take(owners[some]))
                faults[some[is_first]] = np.where(is_odd[some[is_first]], ODD, FAULTLESS)
                good = some[faults[some] == FAULTLESS]
                np.maximum.at(merits, owners[good], chances[good] * read_back[good])
        found = Spellings(owners, np.array(texts, object)[kept], chances, read_back, faults)
        return found.take(~np.isnan(read_back))

    def _read(self, words: Batch, meant: Batch) -> tuple[Array, Array]:
        """Each spelling's chance of being read as is meant, and whether that reading is first."""
        read = self.reading.best(words, PATHS // 2)
        said = read.words.spell(self.dictionary.symbols)
        is_meant = self._are_meant(said, meant.take(read.owners))
        is_first = np.zeros(len(words), bool)
        is_first[read.owners[is_meant & (places_in_runs(read.owners) == 0)]] = True
        return np.bincount(read.owners, read.probabilities * is_meant, len(words)), is_first

    def _are_meant(self, said: Sequence[str], meant: Batch) -> Array:
        """Whether each transcription is a reading of the tokens beside it, in any notation."""
        tokens, choices = self.reader.attempt(said), self.reader.tokens.choices
        found = tokens.batch.lengths == meant.lengths
        found[list(tokens.problems)] = False
        rows = np.flatnonzero(found)
        one, other = tokens.batch.take(rows), meant.take(rows)
        places = np.flatnonzero(one.labels != other.labels)
        unlike, which = np.unique(
            one.labels[places] * len(choices) + other.labels[places], return_inverse=True
        )
        fits = [
            {*choices[a]} <= {*choices[b]}
            for a, b in zip(*divmod(unlike, len(choices)), strict=True)
        ]
        found[rows[one.owners[places[~np.array(fits, bool)[which]]]]] = False
        return found

    @cached_property
    def _sequences(self) -> RankedSet:
        """The `letter_sequences` of the dictionary's words."""
        words, width = (
            script.labelled(self.dictionary.keys, self.letters).words,
            len(self.letters) + 1,
        )
        return RankedSet(ranked(script.letter_sequences(words, width)[0])[0], 3 * width**2)
