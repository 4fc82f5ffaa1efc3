"""The stage that makes each consonant an onset or a coda."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pynini

from fsa import limits
from fsa.arrays import Array, spans
from fsa.machines import openfst
from fsa.notation.compiler import one_of
from fsa.segments.inventory import Inventory
from fsa.words.batch import Batch

Onsets = tuple[tuple[int, ...], ...]


@dataclass(frozen=True, eq=False)
class SyllablePositions:
    """Vowels and onsets keep their segment's label, and the codas' labels follow.

    Consonants before the first vowel are onsets, as are all those of a word with no vowel, and
    those after the last are codas. Between vowels, codas precede onsets.

    Attributes:
        inventory: The segments.
        onsets: The legal onsets, of which the longest is the only parse. Without them every
            parse is a reading, unless a syllable mark, the label after the segments', settles it.
    """

    inventory: Inventory
    onsets: Onsets | None = None

    @cached_property
    def consonants(self) -> Array:
        """The class of segments that have a position."""
        return ~self.inventory.vowels & ~self.inventory.boundary

    @cached_property
    def codas(self) -> Array:
        """For each segment's label, its label as a coda. A vowel's is its own."""
        labels = np.arange(len(self.consonants))
        return np.where(self.consonants, len(self.inventory) + np.cumsum(self.consonants), labels)

    @cached_property
    def symbols(self) -> Inventory:
        """The positioned symbols, with the features ONSET and CODA."""
        plain = self.inventory.with_variants(self.consonants, "/coda")
        coda = np.arange(len(plain) + 1) > len(self.inventory)
        onset = np.pad(self.consonants, (0, int(coda.sum())))
        names = (f"{s}/onset" if onset[i] else s for i, s in enumerate(plain.segments, 1))
        symbols = replace(plain, segments=tuple(names))
        for name, members in ("ONSET", onset), ("CODA", coda):
            symbols = symbols.with_feature(name, np.where(members, 1, -1) * ~plain.boundary)
        return symbols

    @cached_property
    def transducer(self) -> openfst.Fst:
        """The `standard` transducer from segments and marks to each of their parses."""
        # State 1 follows an onset or a mark, where neither a mark nor a coda may come.
        arcs = [(0, len(self.inventory) + 1, 0, 1)] if self.onsets is None else []
        for label in range(1, len(self.inventory) + 1):
            if self.consonants[label]:
                arcs += [(state, label, label, 1) for state in (0, 1)]
                arcs.append((0, label, int(self.codas[label]), 0))
            else:
                arcs += [(state, label, label, 0) for state in (0, 1)]
        any_position = openfst.pack(openfst.Graph.of(arcs, [True, True]), "standard")
        return any_position @ self._parses()

    def _parses(self) -> openfst.Fst:
        """The acceptor of well-formed strings of positions. This defines maximal onset."""
        consonants = np.flatnonzero(self.consonants)
        onset, coda = one_of(consonants), one_of(self.codas[consonants])
        vowel = one_of(np.flatnonzero(self.inventory.vowels))
        if self.onsets is None:
            cluster = coda.star + onset.star
        else:
            # An onset is too short if the codas before it would make a longer legal one.
            straddling = (
                (*self.codas[list(labels[:cut])].tolist(), *labels[cut:])
                for labels in self.onsets
                for cut in range(1, len(labels) + 1)
            )
            cluster = coda.star + _strings([(), *self.onsets])
            if any(self.onsets):
                too_short = openfst.determinize(coda.star + _strings(straddling), limits.STATES)
                cluster = pynini.difference(cluster, too_short)
        word = onset.star + vowel + (cluster + vowel).star + coda.star | onset.plus
        return openfst.determinize(word, limits.STATES).arcsort("ilabel")


def _strings(strings: Iterable[Sequence[int]]) -> openfst.Fst:
    """The acceptor of the given strings of labels, as a trie."""
    whole = set(map(tuple, strings))
    prefixes = sorted({string[:end] for string in whole for end in range(len(string) + 1)})
    states = {prefix: state for state, prefix in enumerate(prefixes)}
    arcs = [(states[p[:-1]], p[-1], p[-1], states[p]) for p in prefixes[1:]]
    return openfst.pack(openfst.Graph.of(arcs, [p in whole for p in prefixes]), "standard")


def initial_onsets(batch: Batch, vowels: Array) -> Counter[tuple[int, ...]]:
    """How many words begin with each run of consonants that a vowel follows."""
    _, after = batch.nearest(vowels[batch.labels])
    starts = batch.starts[batch.labels[after[batch.starts]] != 0]
    labels = batch.labels[spans(starts, after[starts] - starts + 1)]
    return Counter(Batch(np.where(vowels[labels], 0, labels)).words())


def without_nucleus(batch: Batch, vowels: Array, mark: int) -> Array:
    """The words in which a syllable mark sets off a syllable that has no vowel."""
    marks = np.flatnonzero(batch.labels == mark)
    is_vowel = vowels[batch.labels]
    before, after = batch.nearest(is_vowel | (batch.labels == mark))
    return batch.owners[marks[~is_vowel[before[marks - 1]] | ~is_vowel[after[marks + 1]]]]
