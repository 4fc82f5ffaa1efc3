"""The candidate divisions of words: at each junction of two nuclei, every place for a break."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from fsa.arrays import Array, offsets, owners_of, spans
from fsa.machines.trie import Trie
from fsa.notation.encoding import Encoding
from fsa.segments.inventory import Inventory
from fsa.words.batch import Batch, joined_lines
from fsa.words.substrings import Substrings


@dataclass(frozen=True, eq=False)
class Divisions:
    """Each junction is a tableau. Its candidates put the break at each place from left to right.

    In `e k s t r a` they are e.kstra, ek.stra, eks.tra, ekst.ra and ekstr.a. Two adjacent vowels
    may have a second candidate, with no break, which joins them in one nucleus.

    Attributes:
        batch: The words, as segments.
        vowels: The class of vowels.
        nuclei: The mask of the positions that are nuclei.
        joining: The class of the vowels that may share a nucleus.
        lefts: The position of each junction's first nucleus, of shape (junctions,).
        rights: That of its second.
        joinable: Whether the junction has the candidate with no break.
    """

    batch: Batch
    vowels: Array
    nuclei: Array
    joining: Array
    lefts: Array
    rights: Array
    joinable: Array

    @classmethod
    def of(
        cls, batch: Batch, vowels: Array, nuclei: Array | None = None, joining: Array | None = None
    ) -> Divisions:
        """The candidates of words given as segments.

        Args:
            batch: The words.
            vowels: The class of vowels.
            nuclei: The mask of the positions that are nuclei, if not just the vowels'.
            joining: The class of the vowels that may share a nucleus, if any may.
        """
        labels = batch.labels
        nuclei = vowels.take(labels) if nuclei is None else nuclei
        stops = np.flatnonzero(nuclei | (labels == 0))
        sounded = labels.take(stops) != 0
        inside = np.flatnonzero(sounded[:-1] & sounded[1:])
        lefts, rights = stops.take(inside), stops.take(inside + 1)
        joining = np.zeros_like(vowels) if joining is None else joining
        joinable = (rights == lefts + 1) & joining[labels[lefts]] & joining[labels[rights]]
        return cls(batch, vowels, nuclei, joining, lefts, rights, joinable)

    def __len__(self) -> int:
        return len(self.junctions)

    def take(self, junctions: Array) -> Divisions:
        """The candidates of the chosen junctions."""
        lefts, rights, joinable = (at[junctions] for at in (self.lefts, self.rights, self.joinable))
        return replace(self, lefts=lefts, rights=rights, joinable=joinable)

    @cached_property
    def sizes(self) -> Array:
        """Each junction's number of candidates."""
        return self.rights - self.lefts + self.joinable

    @cached_property
    def starts(self) -> Array:
        """The first candidate of each junction, which is the break straight after its nucleus."""
        return offsets(self.sizes)[:-1]

    @cached_property
    def junctions(self) -> Array:
        """Each candidate's junction, of shape (candidates,), as are the arrays below."""
        return owners_of(self.sizes)

    @cached_property
    def joined(self) -> Array:
        """Whether each candidate is one with no break."""
        joined = np.zeros(len(self), bool)
        joined[self.starts[self.joinable] + 1] = True
        return joined

    @cached_property
    def places(self) -> Array:
        """The position of the first segment after each break, or of a second joined vowel."""
        return spans(self.lefts + 1, self.sizes) - self.joined

    @cached_property
    def owners(self) -> Array:
        """Each candidate's word."""
        return self.batch.owners[self.places]

    @cached_property
    def cuts(self) -> Array:
        """How many segments of its word come before each of `places`."""
        return self.places - self.batch.starts[self.owners]

    def rows(self, junctions: Array) -> Array:
        """The candidates of the chosen junctions."""
        return spans(self.starts[junctions], self.sizes[junctions])

    def clusters(self) -> Substrings:
        """Each junction's consonants. Adjacent nuclei have none, and stand for themselves."""
        sizes = self.rights - self.lefts - 1
        return Substrings(self.batch.labels, self.lefts + (sizes > 0), np.where(sizes, sizes, 2))

    def with_nuclei(self) -> Substrings:
        """Each junction from nucleus to nucleus."""
        return Substrings(self.batch.labels, self.lefts, self.rights - self.lefts + 1)

    def distinct(self, strings: Substrings) -> tuple[Divisions, Array]:
        """A representative junction for each of the `strings`, and each candidate's row there."""
        trie, states = Trie.of(strings)
        examples = np.full(len(trie), -1)
        examples[states] = np.arange(len(states))
        distinct = self.take(examples[examples >= 0])
        return distinct, distinct.rows((np.cumsum(examples >= 0) - 1)[states])

    def likeliest(self, scores: Array) -> Array:
        """Each junction's candidate with the highest score, or the first of several."""
        peaks, firsts = np.full(len(self.starts), -np.inf), np.full(len(self.starts), len(self))
        np.maximum.at(peaks, self.junctions, scores)
        rows = np.flatnonzero(scores == peaks.take(self.junctions))
        np.minimum.at(firsts, self.junctions.take(rows), rows)
        return firsts

    def spell(self, inventory: Inventory, rows: Array | slice = slice(None)) -> list[str]:
        """The chosen candidates as text, each with its one break, as in `L EH1 . M AH0 N`."""
        words = self.batch.take(self.owners[rows])
        breaks = (words.starts + self.cuts[rows])[~self.joined[rows]]
        return marked(words, breaks, inventory.segments)

    def encoded_subwords(self, encoding: Encoding) -> Batch:
        """Each candidate's left and then right sub-word, as a model's symbols."""
        if encoding.rules:  # allophones are those of the whole word
            return self._subwords(encoding.annotate(self.batch))
        return encoding.annotate(self._subwords(self.batch))

    def _subwords(self, batch: Batch) -> Batch:
        firsts, sizes = batch.starts[self.owners], batch.lengths[self.owners]
        starts = np.column_stack([firsts, firsts + self.cuts]).ravel()
        lengths = np.column_stack([self.cuts, sizes - self.cuts]).ravel() + 1
        labels = batch.labels[spans(starts, lengths)]
        labels[offsets(lengths)[1:] - 1] = 0
        return Batch(labels)


def marked(words: Batch, breaks: Array, names: tuple[str, ...]) -> list[str]:
    """Words as text, with a syllable mark before each of the positions `breaks`."""
    kinds = np.ones(len(words.labels), np.intp)  # (positions,): what comes before each segment
    kinds[words.starts], kinds[breaks] = 0, 2
    pieces = ["\n"] * 3 + [before + name for name in names for before in ("", " ", " . ")]
    return joined_lines(pieces, 3 * words.labels + kinds)
