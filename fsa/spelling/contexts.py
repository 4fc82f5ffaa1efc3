"""What a cue can read of a word, from any one of its symbols.

A context is named by a tier and a place: `symbol+1` is the next symbol, and `sound-2` is the class
of the one before last. A model file names its contexts, so their meanings never change.

| tier | its value |
| --- | --- |
| `symbol` | the symbol so far away |
| `sound`, `cv` | its class: nasal, voiced obstruent and so on; or just vowel or consonant |
| `before1` to `before3` | its class by what it does to the reading of the symbol after it |
| `after1` to `after3` | its class by what it does to the symbol before it |
| `vowel` | the nth vowel symbol to the right (+) or to the left (-) |
| `vowels` | how many vowels there are to the right (+1) or to the left (-1) |
| `edge` | the nth symbol from the word's start (+) or from its end (-) |

Past either end of the word, a symbol is 0.
"""

from __future__ import annotations

import re
from collections.abc import Mapping

import numpy as np

from fsa.arrays import Array
from fsa.words.batch import Batch

VOWEL = 1
"""The class of the vowels on the tier `cv`."""
_MOST_VOWELS = 5  # that are counted


class Contexts(dict[str, Array]):
    """Under each context's name, its (chosen positions,) values. They are found on first use.

    Args:
        words: The words.
        classes: Under each tier's name, the (symbols,) class of each symbol.
        positions: The chosen positions.
    """

    def __init__(self, words: Batch, classes: Mapping[str, Array], positions: Array) -> None:
        self.classes, self.positions, self.labels = classes, positions, words.labels
        owners = words.owners.take(positions)
        self.starts, self.ends = words.starts.take(owners), words.ends.take(owners)
        is_vowel = classes["cv"].take(words.labels) == VOWEL
        # The vowels' positions, between two that are in no word.
        self.vowels = np.concatenate([[-1], np.flatnonzero(is_vowel), [-1]])
        self.passed = np.append(0, np.cumsum(is_vowel))  # how many are before each position

    def __missing__(self, name: str) -> Array:
        tier, place = re.split("(?=[+-])", name)
        self[name] = found = self._read(tier, int(place)).astype(np.uint16)
        return found

    def _read(self, tier: str, place: int) -> Array:
        here = self.positions
        if tier == "symbol":
            return self._symbols_at(here + place)
        if tier == "edge":
            return self._symbols_at(self.starts + place - 1 if place > 0 else self.ends + place)
        if tier in self.classes:
            return self.classes[tier].take(self[f"symbol{place:+}"])
        passed = self.passed.take(here + (place > 0))
        if tier == "vowel":
            return self._symbols_at(self.vowels.take(passed + place + (place < 0), mode="clip"))
        counts = self.passed.take(self.ends if place > 0 else self.starts) - passed
        return np.minimum(abs(counts), _MOST_VOWELS)

    def _symbols_at(self, positions: Array) -> Array:
        inside = (self.starts <= positions) & (positions < self.ends)
        return self.labels.take(positions, mode="clip") * inside
