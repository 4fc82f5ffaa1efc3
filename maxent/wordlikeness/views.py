"""The sides of a word that the parts of a wordlikeness model look at."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from fsa.arrays import Array, numbered
from fsa.notation.encoding import Encoding
from fsa.notation.similarity import among_groups
from fsa.segments.inventory import Inventory
from fsa.segments.segment import PRIMARY, SECONDARY, Segment
from fsa.words.batch import Batch
from maxent.phonotactics.counts import OFF_TIER, ngram_counts, projected


@dataclass(frozen=True, eq=False)
class MergedTier:
    """The symbols on a tier, with those that it does not tell apart as one value.

    Attributes:
        values: (labels,) Each symbol's value. The boundary's is 0, and others are `OFF_TIER`.
        names: What each value is called.
        alike: (values, values) How similar they are.
        memories: (values,) What each is remembered as, once it is the context of another symbol.
        remembered: (memories,) The value that each memory stands for.
    """

    values: Array
    names: list[str]
    alike: Array
    memories: Array
    remembered: Array

    @classmethod
    def of(cls, names: Sequence[str], tier: Array, alike: Array) -> MergedTier:
        """The view in which the symbols on a tier are one value if they have one of the `names`."""
        labels = np.flatnonzero(tier)
        numbers, firsts = numbered(np.array(names)[labels - 1])
        values = np.full(len(tier), OFF_TIER)
        values[0], values[labels] = 0, numbers + 1
        listed, every = ["#", *(names[i - 1] for i in labels[firsts])], np.arange(len(firsts) + 1)
        return cls(values, listed, among_groups(alike, values), every, every)

    def __len__(self) -> int:
        return len(self.names)

    def peers(self, symbols: Inventory) -> Array:
        """(labels,) The vowels if the tier has any, and the consonants if it has any."""
        return np.isin(symbols.vowels, symbols.vowels[self.values > 0]) & ~symbols.boundary

    def counts(self, batch: Batch, weights: Array, order: int) -> Array:
        """The weighted n-grams: (memories, values) for a bigram, with a further axis before."""
        return ngram_counts(projected(batch, self.values), weights, order, len(self), self.memories)

    def remembering(self, most: int, batch: Batch) -> MergedTier:
        """The view that remembers the `most` commonest values, and others as the most similar."""
        counts = np.bincount(projected(batch, self.values).labels, minlength=len(self))
        commonest = 1 + np.argsort(-counts[1:], kind="stable")[:most]
        kept = np.append(0, np.sort(commonest))
        memories = np.append(0, 1 + self.alike[1:, kept[1:]].argmax(axis=1))
        memories[kept] = np.arange(len(kept))
        return replace(self, memories=memories, remembered=kept)


def views(encoding: Encoding, alike: Array) -> dict[str, MergedTier]:
    """Each view that has something to see, under the name of its part.

    Args:
        encoding: It has syllable positions just if the words have vowels.
        alike: (labels, labels) The similarity of its symbols.
    """
    symbols = encoding.symbols
    segments, parsed = ~symbols.boundary, symbols.parsed
    bases = _bases(symbols)
    positions = (
        name[len(own) :] for name, own in zip(symbols.segments, symbols.written, strict=True)
    )
    found = {
        "segments": MergedTier.of(list(map(str.__add__, bases, positions)), segments, alike),
        "pairs": MergedTier.of(symbols.segments, segments, alike),
    }
    if encoding.positions:
        found["vowels"] = MergedTier.of(bases, symbols.vowels, alike)
        prosody = MergedTier.of(list(map(_prosody, parsed)), symbols.vowels, alike)
        if len(prosody) > 2:  # more than the boundary and one kind of syllable
            found["prosody"] = prosody
        if (consonants := segments & ~symbols.vowels).any():
            found["consonants"] = MergedTier.of(bases, consonants, alike)
    return found


def tier_view(symbols: Inventory, members: Array, alike: Array) -> MergedTier:
    """The view of a class. One that is a matter of stress or tone sees only those."""
    bases, prosodies = np.array(_bases(symbols)), np.array(list(map(_prosody, symbols.parsed)))
    by_prosody = symbols.vowels[1:] & np.isin(prosodies, prosodies[members[1:]])
    names = prosodies if (by_prosody == members[1:]).all() else bases
    return MergedTier.of(names.tolist(), members, alike)


def _bases(symbols: Inventory) -> list[str]:
    """Each symbol without its stress, tone or position."""
    spelled = {segment.base: segment.letters for segment in reversed(symbols.parsed)}
    return [spelled[segment.base] for segment in symbols.parsed]


def _prosody(segment: Segment) -> str:
    """A syllable with this nucleus, as in ˈσ˥."""
    return {PRIMARY: "ˈ", SECONDARY: "ˌ"}.get(segment.stress or 0, "") + f"σ{segment.tone}"
