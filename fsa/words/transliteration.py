"""Reads IPA as the segments of another transcription, by a table of longest matches."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from fsa.errors import listing, notify
from fsa.segments import ipa
from fsa.words.chunks import Cohesion, find_chunks, joined
from fsa.words.segmenter import Segmenter, Transcript

_DETAIL = re.compile(f"[{ipa.DIACRITICS}{ipa.TIES}]")
_OBSTRUENTS = "pbtdkgɡfvθðszʃʒ"
_NO_VOWEL_NEXT = rf"(?= ?[{_OBSTRUENTS}/\]\n])"
# Dictionaries write single sounds so, and phonologists impossible codas. Each has its cure.
_EITHER_WAY = (
    (
        re.compile(rf"[{_OBSTRUENTS}] ?[nlm]{_NO_VOWEL_NEXT}"),
        "a nasal or l with no vowel beside it is read as part of a cluster; write n̩, m̩ or l̩ "
        "if it is syllabic",
    ),
    (
        re.compile(rf"(?:i ?j|u ?w){_NO_VOWEL_NEXT}"),
        "ij and uw are each read as a vowel and a consonant; write i and u for the vowels alone",
    ),
)


@dataclass(frozen=True, eq=False)
class Transliteration:
    """`table` gives the segments for a stretch of IPA, as in {"n̩": "AH0 N", "a ɪ": "AY"}.

    A space in an entry is optional, and no other is crossed. Tones, and the diacritics that
    no entry has, are finer than the other transcription and are passed over. Of the readings in an
    entry such as "T | D" the first is taken, with a notice.
    """

    table: Mapping[str, str]
    segmenter: Segmenter

    def cut(self, words: Sequence[str]) -> Transcript:
        """The words' segments. IPA that is not in the table keeps its own name."""
        text = self.segmenter.unstarred(joined(words))
        for pattern, notice in _EITHER_WAY:
            if pattern.search(text):
                notify(notice)
        return self.segmenter.gather(*find_chunks(text, self._cohesion), self._split)

    def signs(self, word: str) -> list[tuple[str, str]]:
        """Each of a word's segments, beside the letters and marks that the word has for it."""
        found: list[tuple[str, str]] = []
        for match in self._matches.findall(re.sub(f"[{ipa.TIES}]", "", _decomposed(word))):
            if match in self.entries:
                *others, last = self.entries[match].split(" | ")[0].split()
                # Of two segments, as in ɪəɹ, the second has the last letter.
                cut = len(_DETAIL.sub("", match)) - 1 if others else 0
                found += [*((other, match[:cut]) for other in others), (last, match[cut:])]
            elif found and _DETAIL.fullmatch(match):
                found[-1] = found[-1][0], found[-1][1] + match
        return [(segment, unicodedata.normalize("NFC", text)) for segment, text in found]

    @cached_property
    def _split(self) -> Callable[[str, bool], list[str]]:
        @cache
        def split(chunk: str, spaced: bool) -> list[str]:
            chunk = self.segmenter.profile.apply(self.segmenter.without_sources(chunk))
            text = self._finer.sub("", _decomposed(self.segmenter.tidy(chunk)))
            matches = self._matches.findall(text)
            # A mark that no entry took with its letter, such as length, is passed over too.
            kept = (m for m in matches if m in self.entries or not _DETAIL.fullmatch(m))
            return [unit for match in kept for unit in self._segments(match)]

        return split

    def _segments(self, match: str) -> list[str]:
        first, *others = self.entries.get(match, match).split(" | ")
        if others:
            notify(f"{match} is read as {first}, though it may also stand for {listing(others)}")
        return first.split()

    @cached_property
    def _cohesion(self) -> Cohesion:
        return Cohesion.within({text: text for text in self.entries}, by_spaces=False)

    @cached_property
    def entries(self) -> dict[str, str]:
        """The table, with each entry that has a space listed without it too."""
        spaced = {_decomposed(text): segments for text, segments in self.table.items()}
        return {text.replace(" ", ""): segments for text, segments in spaced.items()} | spaced

    @cached_property
    def _finer(self) -> re.Pattern[str]:
        used = re.escape("".join(set("".join(self.entries))))
        return re.compile(f"[{ipa.DIACRITICS}{ipa.TIES}{ipa.TONE_MARKS}](?<![{used}])")

    @cached_property
    def _matches(self) -> re.Pattern[str]:
        """The longest entry, or else any one character."""
        longest_first = sorted(self.entries, key=len, reverse=True)
        return re.compile("|".join([*map(re.escape, longest_first), "[^ ]"]))


def _decomposed(text: str) -> str:
    return unicodedata.normalize("NFD", ipa.standard(text))
