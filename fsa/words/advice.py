"""The cause and the cure, for a word that cannot be read."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from fsa import limits
from fsa.errors import listing, quote, suggestion
from fsa.segments.inventory import Inventory
from fsa.segments.segment import Segment
from fsa.words.segmenter import EITHER, segmentations

_LONGEST_NAME = 100


@dataclass(frozen=True, eq=False)
class Advice:
    """Messages for the reader of an inventory, which may have a table for reading IPA."""

    inventory: Inventory
    from_ipa: Mapping[str, str]
    _cures: dict[str, str] = field(default_factory=dict)

    def on_length(self, word: str, segments: int) -> str:
        """For a word of no segments, or of too many."""
        if not word.strip():
            return "the word is empty; remove it"
        if not segments:
            return f"{quote(word)} has no segments; remove it"
        return (
            f"{quote(word)} is longer than the limit of {limits.WORD_LENGTH:,} segments; "
            "put each word on a line of its own"
        )

    def on_segment(self, name: str, word: str) -> str:
        """For a word with a segment that is not in the inventory."""
        word = word.strip()
        if len(name) > limits.WORD_LENGTH:
            return self.on_length(word, len(name))
        if self.from_ipa and (name == word or len(name) > 2) and word.isascii() and word.islower():
            return (
                f"{quote(word)} looks like a spelling; give one plain word, or its segments with "
                f"spaces between them ({listing(self.inventory.segments, 6)}), or IPA between "
                "slashes"
            )
        if EITHER in name:
            ways = name.lstrip("ˈˌ")
            return f"part of {quote(word)} could be {ways}; put spaces between its segments"
        is_lowered = all(part.upper() in self.inventory.variants for part in word.split())
        if self.from_ipa and name == "y" and word.islower() and not is_lowered:
            return (
                f"unknown segment 'y' in {quote(word)}; in the IPA it is a rounded vowel, which "
                "the model's language lacks: write j for the glide, or else the nearest vowel"
            )
        if name not in self._cures:
            self._cures[name] = self._cure(name)
        return f"unknown segment {quote(name)} in {quote(word)}; {self._cures[name]}"

    def _cure(self, name: str) -> str:
        inventory, segment = self.inventory, Segment.of(name)
        if self.from_ipa and not name.isascii():
            return "the model's language has no such sound; write the nearest one that it has"
        if labels := inventory.variants.get(name):
            said = "stress digit" if inventory.has_stress else "tone"
            full = (inventory.segments[label - 1] for label in labels)
            return f"its {said} is missing: write one of {listing(full)}"
        if name in ("'", "’"):
            return "write ˈ for stress, or ʔ for a glottal stop"
        if name.replace(".", "").isdigit():
            return "if it is a frequency, put a tab or a comma before it"
        if segment.letters in inventory.labels:
            return f"this inventory has no stress digits or tones here: write {segment.letters}"
        if cased := [other for other in inventory.variants if other.lower() == name.lower()]:
            return f"case matters in segments: did you mean {listing(cased)}?"
        nearest = suggestion(name, inventory.segments)
        if ways := segmentations(name[:_LONGEST_NAME], inventory.variants):
            return f"spaces may be missing, as in {quote(' '.join(ways[0]))}; {nearest}"
        return nearest
