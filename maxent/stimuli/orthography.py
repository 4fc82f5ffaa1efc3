"""The spellings of nonce words, each worked out once."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fsa.arrays import Array
from fsa.spelling.letters import folded
from fsa.spelling.speller import Speller
from fsa.spelling.writer import MISREAD
from fsa.tables import Columns


class _Spelling(NamedTuple):
    text: str = ""
    read_back: float = np.nan
    fault: int = MISREAD


@dataclass(frozen=True, eq=False)
class Orthography:
    """A speller's best spelling of each word that it has been asked about.

    Attributes:
        speller: The speller.
        excluded: Spellings that no word may have, in any case.
    """

    speller: Speller
    excluded: Collection[str] = ()
    _known: dict[str, _Spelling] = field(default_factory=dict)

    def faults(self, words: Sequence[str]) -> Array:
        """(words,) `FAULTLESS`, `ODD` or `MISREAD`, for each word's best spelling."""
        return np.array([own.fault for own in self._of(words)], int)

    def columns(self, words: Sequence[str], prefix: str = "") -> Columns:
        """The words' `spelling` and `read_back`, with a prefix to those names."""
        found = self._of(words)
        return {
            f"{prefix}spelling": [own.text for own in found],
            f"{prefix}read_back": np.array([own.read_back for own in found]),
        }

    @cached_property
    def _excluded(self) -> set[str]:
        return set(folded(list(self.excluded), self.speller.dictionary.dotless))

    def _of(self, words: Sequence[str]) -> list[_Spelling]:
        if new := [word for word in dict.fromkeys(words) if word not in self._known]:
            self._known.update(dict.fromkeys(new, _Spelling()))
            # It is quicker to find another word than a rare spelling.
            found, _ = self.speller.writer.spellings(new, thorough=False)
            for owner, text, _, read_back, fault in zip(*found, strict=True):
                if folded([text], self.speller.dictionary.dotless)[0] not in self._excluded:
                    self._known[new[owner]] = _Spelling(text, read_back, fault)
        return [self._known[word] for word in words]
