"""The words that a speller was fitted to, which it looks up and never gives to a nonce word."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fsa.archive.schema import stored_as
from fsa.arrays import Array
from fsa.spelling.letters import folded
from fsa.words.batch import Batch


@stored_as("dictionary")
@dataclass(frozen=True, eq=False)
class Dictionary:
    """Entries sorted by their letters. Those of one word stay in the order of their list.

    Attributes:
        spellings: The spellings, with a line end after each.
        symbols: The segments as the list writes them, for labels from 1.
        labels: The transcriptions, as the labels of a `Batch`.
    """

    spellings: str
    symbols: Sequence[str]
    labels: Array

    def __len__(self) -> int:
        return self.spellings.count("\n")

    def __contains__(self, spelling: str) -> bool:
        return folded([spelling], self.dotless)[0] in self._firsts

    @cached_property
    def entries(self) -> list[str]:
        """Each entry's spelling."""
        return self.spellings.split("\n")[:-1]

    @cached_property
    def dotless(self) -> bool:
        """Whether the language has a dotless ı, which more words have than have a capital I."""
        return self.spellings.count("ı") > self.spellings.count("I")

    def find(self, spelling: str, letters: str) -> list[int]:
        """The entries that have some `folded` letters. Any in the spelling's own case are first."""
        keys, found = self.keys, []
        entry = self._firsts.get(letters, len(keys))
        while entry < len(keys) and keys[entry] == letters:
            found.append(entry)
            entry += 1
        return sorted(found, key=lambda entry: self.entries[entry] != spelling)

    def take(self, entries: Array) -> Dictionary:
        """Some entries, in an order that keeps their letters sorted."""
        spellings = "".join(f"{self.entries[entry]}\n" for entry in entries.tolist())
        return Dictionary(spellings, self.symbols, self.words.take(entries).labels)

    def transcriptions(self, entries: Sequence[int]) -> list[str]:
        """Those of some entries."""
        chosen = self.words.take(np.array(entries, np.intp))
        return Batch(chosen.labels.astype(np.intp)).spell(self.symbols)

    @cached_property
    def words(self) -> Batch:
        """Each entry's transcription."""
        return Batch(self.labels)

    @cached_property
    def keys(self) -> list[str]:
        """Each entry's `folded` letters."""
        return folded(self.entries, self.dotless)

    @cached_property
    def _firsts(self) -> dict[str, int]:
        return dict(zip(reversed(self.keys), reversed(range(len(self.keys))), strict=True))
