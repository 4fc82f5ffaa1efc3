"""Answers in the user's own signs, where IPA was typed for a model that is in ARPAbet."""

from __future__ import annotations

from collections.abc import Sequence

from fsa.words.reader import WordReader
from fsa.words.transliteration import Transliteration

_STRESS_MARKS = {"1": "ˈ", "2": "ˌ"}


class OwnSigns:
    """Finds the stretch of a typed word that each of a model's segments came from."""

    def __init__(self, reader: WordReader) -> None:
        self._table = Transliteration(reader.from_ipa, reader.segmenter)

    def of(self, word: str, segments: Sequence[str]) -> list[str] | None:
        """A sign for each segment, or None unless the word is just those segments in IPA."""
        if not self._table.table or (word.isascii() and word[:1] not in "/["):
            return None
        found = self._table.signs(word)
        is_same = [own.rstrip("012") for own, _ in found] == [s.rstrip("012") for s in segments]
        return [sign.replace(" ", "") for _, sign in found] if is_same else None

    def division(self, word: str, division: str) -> str:
        """`B L IH1 K . S T ER0` as `ˈblɪk.stɚ`, if the word was typed so."""
        syllables = [syllable.split() for syllable in division.split(".")]
        if (signs := self.of(word, division.replace(".", " ").split())) is None:
            return division
        rest, written = iter(signs), []
        for segments in syllables:
            stress = "".join(_STRESS_MARKS.get(segment[-1], "") for segment in segments)
            written.append(stress + "".join(next(rest) for _ in segments))
        return ".".join(written)
