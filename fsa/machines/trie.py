"""The acceptor of a set of strings as a tree of their prefixes, walked for many strings at once."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from fsa.archive.schema import stored_as
from fsa.arrays import Array, owners_of, ranked, unsorted
from fsa.machines.ranks import RankedSet
from fsa.machines.table import BLOCKED, Table
from fsa.words.batch import Batch
from fsa.words.substrings import Substrings

DEAD, ROOT = 0, 1
"""The state of every string that begins none of the set, and that of the empty string."""


@stored_as("trie")
@dataclass(frozen=True, eq=False)
class Trie:
    """States are numbered by depth and then by string, so arc `i` leads to state `i + 2`.

    Attributes:
        degrees: (states,) The number of arcs that leave each.
        labels: (arcs,) The label of each. The limit on segments keeps it within 16 bits.
        counts: Named counts, each of shape (states,) and 0 at `DEAD`.
    """

    degrees: Array
    labels: Array
    counts: dict[str, Array] = field(default_factory=dict)

    @classmethod
    def of(cls, strings: Substrings) -> tuple[Trie, Array]:
        """The trie of some strings, and the state in which each ends."""
        width = int(strings.labels.max(initial=0)) + 1
        states, size = np.full(len(strings.starts), ROOT), ROOT + 1
        arcs = [np.zeros(0, np.intp)]  # each is its source × width + its label
        order, steps = strings.steps()
        for places in steps:
            running = states[: len(places)]
            distinct, numbers = ranked(running * width + strings.labels.take(places))
            running[:] = size + numbers
            size += len(distinct)
            arcs.append(distinct)
        return cls.of_arcs(*np.divmod(np.concatenate(arcs), width)), unsorted(states, order)

    @classmethod
    def of_arcs(cls, sources: Array, labels: Array) -> Trie:
        """The trie with these (arcs,) sources and labels, which are sorted by both."""
        degrees = np.bincount(sources, minlength=ROOT + 1 + len(sources))
        return cls(degrees.astype(np.uint16), labels.astype(np.uint16))

    def __len__(self) -> int:
        return len(self.degrees)

    @property
    def sources(self) -> Array:
        """(arcs,) The state that each leaves."""
        return owners_of(self.degrees)

    def step(self, states: Array, labels: Array) -> Array:
        """The states that these labels lead to."""
        width, arcs = self._arcs
        return arcs.ranks(states * width + np.minimum(labels, width - 1))

    def walk(self, strings: Substrings) -> Array:
        """(strings,) The state in which each ends."""
        states = np.full(len(strings.starts), ROOT)
        if (strings.lengths == 1).all():  # as many cues' are, and sorting would take the longest
            return self.step(states, strings.labels.take(strings.starts))
        order, steps = strings.steps()
        for places in steps:
            running = states[: len(places)]
            running[:] = self.step(running, strings.labels.take(places))
        return unsorted(states, order)

    def state_sequence(self, words: Batch, direction: int = 1) -> Array:
        """(positions,) The state after each label, with words read rightwards (1) or leftwards."""
        found = np.zeros(len(words.labels), np.intp)
        states = np.full(len(words), ROOT)
        for places in Substrings.of(words, direction).steps()[1]:
            found[places] = states = self.step(states[: len(places)], words.labels.take(places))
        return found

    def to_table(self, finals: Array, size: int) -> Table:
        """The acceptor, over labels up to `size`, of the strings that end in the states `finals`.

        State s of the trie is its state s - `ROOT`, so that it starts from 0 and `DEAD` is blocked.
        """
        next = np.full((len(self) - ROOT, size + 1), BLOCKED, np.int32)
        next[self.sources - ROOT, self.labels] = np.arange(1, len(next))
        next[finals - ROOT, 0] = 0
        return Table(np.arange(size + 1), next)

    @cached_property
    def _arcs(self) -> tuple[int, RankedSet]:
        """A width past every label, and the arcs as source × width + label, ranked by target."""
        width = int(self.labels.max(initial=0)) + 2
        return width, RankedSet(self.sources * width + self.labels, len(self) * width, ROOT + 1)


def word_numbers(words: Batch) -> Array:
    """(words,) A number that is equal for equal words. Its order does not depend on the list's."""
    return Trie.of(Substrings.of(words))[1]


def first_of_each(words: Batch) -> Array:
    """The index of each distinct word, in the order of `word_numbers`."""
    return np.unique(word_numbers(words), return_index=True)[1]
