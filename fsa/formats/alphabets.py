"""The transcriptions whose tables are shipped, as `data/alphabets.tsv` lists them."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache

from fsa.files import shipped
from fsa.formats.features import read_features
from fsa.margins import MOST
from fsa.segments.inventory import Inventory
from fsa.segments.segment import Segment
from fsa.sheets.cells import mostly

_LONGEST_NAME = 4  # characters, with a stress mark or digit


@dataclass(frozen=True)
class Alphabet:
    """The names of a transcription's feature tables, and of its table for reading IPA."""

    plain: str
    binary: str
    stressed: str
    ipa: str

    def table(self, names: Collection[str], binary: bool = False) -> Inventory:
        """The table for words with these segments: with stress, if they have any."""
        if any(Segment.of(name).stress is not None for name in names):
            return read_features(self.stressed)
        return read_features(self.binary if binary else self.plain)

    @property
    def from_ipa(self) -> dict[str, str]:
        """The segments for each stretch of IPA."""
        return {row[0]: row[1] for row in _rows(self.ipa)}


def alphabet_of(
    names: Collection[str], is_sure: bool = False, any_case: bool = False
) -> Alphabet | None:
    """The shipped transcription that most of these segments are in, if there is one.

    With `any_case` they may be in lower case, if so are nearly all their vowels, as in `ae1`.
    """
    for row in _rows("alphabets.tsv"):
        table = read_features(row[0])
        # In an unspaced list each word is a name, so most are ruled out before they are parsed.
        short = [name for name in names if len(name) <= _LONGEST_NAME]
        own = sum(Segment.of(name).letters in table.labels for name in short)
        if is_sure or mostly(own, len(names)):
            return Alphabet(*row)
        lower = {name for name in short if re.search("[aeiou]", name)} if any_case else set()
        vowels = table.members(table.vowels)
        known = [name for name in short if Segment.of(name.upper()).letters in table.labels]
        in_lower = sum(Segment.of(name.upper()).letters in vowels for name in lower)
        if MOST.says(in_lower, len(lower)) and MOST.says(len(known), len(names)):
            return Alphabet(*row)
    return None


def from_ipa_for(inventory: Inventory) -> dict[str, str]:
    """The table for reading IPA as these segments, if they are in a shipped transcription."""
    alphabet = alphabet_of(inventory.segments)
    return alphabet.from_ipa if alphabet else {}


@cache
def _rows(name: str) -> list[list[str]]:
    lines = shipped(name).read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")][1:]
