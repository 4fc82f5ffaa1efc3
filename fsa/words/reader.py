"""Reads words as people write them, and says exactly what is wrong with one that is unreadable."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np

from fsa import limits
from fsa.archive.schema import stored_as
from fsa.arrays import Array
from fsa.errors import WordError
from fsa.segments import ipa, standins
from fsa.segments.inventory import Inventory
from fsa.segments.segment import Segment
from fsa.words.advice import Advice
from fsa.words.batch import Batch
from fsa.words.chunks import END, character_codes, joined
from fsa.words.equivalents import Equivalents
from fsa.words.profile import Profile
from fsa.words.segmenter import Segmenter, Transcript
from fsa.words.tokenizer import UNKNOWN, Tokenizer
from fsa.words.tokens import Tokens
from fsa.words.transliteration import Transliteration

_CAPITAL_OR_DIGIT = re.compile("[A-Z0-9]")
_STRESS = Profile(dict.fromkeys(ipa.APOSTROPHES, "ˈ"))


@dataclass(frozen=True, eq=False)
class Reading:
    """Words as tokens. A word that cannot be read holds its place with arbitrary ones.

    Attributes:
        batch: The tokens.
        problems: Under the index of each word that cannot be read, the cause and the cure.
        unseen: For those of them whose only fault is segments that features could stand in for,
            those segments.
        respelled: The indices of the words whose segments are not those that were written.
    """

    batch: Batch
    problems: dict[int, str] = field(default_factory=dict)
    unseen: dict[int, set[Segment]] = field(default_factory=dict)
    respelled: Array = field(default_factory=lambda: np.zeros(0, np.intp))

    @property
    def hopeless(self) -> dict[int, str]:
        """The `problems` that no stand-in would solve."""
        return {index: cause for index, cause in self.problems.items() if index not in self.unseen}

    def with_problems(self, problems: dict[int, str]) -> Reading:
        """The same words, of which some more cannot be read."""
        if not problems:
            return self
        batch = self.batch.with_words(np.array(list(problems)), Batch.of([[1]] * len(problems)))
        return replace(self, batch=batch, problems=self.problems | problems)


@stored_as("reader")
@dataclass(frozen=True, eq=False)
class WordReader:
    """Turns text into `tokens`, in two steps: it is cut into segments, and those are looked up.

    Attributes:
        inventory: The segments. Stress in the words is ignored if none of these has any.
        stress: Whether a vowel with no stress digit, or a word with no stress mark, is taken as
            `written`, or is `open` and stands for every stress.
        tone: The same for a word with no tone marks; or else all tones are `ignored`.
        from_ipa: The table for reading IPA, if the segments are in another transcription.
        spaced: Whether spaces part segments, and not the words of a phrase.
        profile: How the signs of the training list are read, and its own notations.
        full_vowels: The vowels that are never unstressed, so that with no mark they are secondary.
        substitutes: For segments that are not in the inventory, those to read in their place.
        closed: The labels that no open segment stands for.
        original: The reader that this one adds unseen segments to. It still cuts the words, so that
            one word's new segments cannot change how another is cut.
    """

    inventory: Inventory
    stress: Literal["written", "open"] = "written"
    tone: Literal["written", "open", "ignored"] = "written"
    from_ipa: dict[str, str] = field(default_factory=dict)
    spaced: bool = True
    profile: Profile = field(default_factory=Profile)
    full_vowels: Sequence[str] = ()
    substitutes: dict[Segment, Segment] = field(default_factory=dict)
    closed: frozenset[int] = frozenset()
    original: WordReader | None = None

    @cached_property
    def tokens(self) -> Tokens:
        """What words are read into: the segments, the syllable mark and the open segments."""
        return Tokens(
            self.inventory, self.stress, self.tone, self.substitutes, self.closed, self.full_vowels
        )

    def with_stand_ins(self, stand_ins: standins.StandIns) -> WordReader:
        """The reader that knows some unseen segments too."""
        inventory, closed = stand_ins.inventory, stand_ins.closed
        return replace(self, inventory=inventory, closed=closed, original=self.original or self)

    def read(self, words: Sequence[str]) -> Batch:
        """The words' tokens. Raises `WordError` for the first that cannot be read."""
        reading = self.attempt(words)
        if reading.problems:
            index = min(reading.problems)
            raise WordError(reading.problems[index], index)
        return reading.batch

    def attempt(self, words: Sequence[str]) -> Reading:
        """The tokens of the words that can be read, and what is wrong with the others."""
        transcript = (self.original or self).transcribe(words)
        batch, problems, unseen = self.tokens.of(transcript), {}, {}
        for index, names in _unknown_names(batch, transcript).items():
            segments = {name: self.tokens.segment(name) for name in names}
            hopeless = [n for n in names if not standins.possible(self.inventory, segments[n])]
            problems[index] = self._advice.on_segment((hopeless or names)[0], words[index])
            if not hopeless:
                unseen[index] = set(segments.values())
        marks = batch.labels == self.tokens.mark
        sizes = batch.lengths - batch.count(marks) if marks.any() else batch.lengths
        for index in np.flatnonzero((sizes == 0) | (batch.lengths > limits.WORD_LENGTH)).tolist():
            problems[index] = self._advice.on_length(words[index], int(sizes[index]))
            unseen.pop(index, None)
        return Reading(batch, {}, unseen, transcript.respelled).with_problems(problems)

    def transcribe(self, words: Sequence[str]) -> Transcript:
        """The words cut into segments, whether or not those are the inventory's."""
        try:
            if self.from_ipa and self.profile.rows:
                words = as_arpabet(words, self.profile, only_capitals=True)
            # Most words are the inventory's own names with spaces between, and are read at once.
            batch = Batch(self._tokenizer(words))
        except TypeError:
            self.check_text(words)
            raise
        if len(batch) != len(words):  # some word holds a line end
            return self.transcribe([" ".join(word.split()) for word in words])
        transcript, others = Transcript(self.tokens.sounds, batch), self._with_phrases(words)
        if batch.labels.min(initial=0) == UNKNOWN:
            is_other = batch.any(batch.labels == UNKNOWN)
            is_other[others] = True
            others = np.flatnonzero(is_other)
        if not len(others):
            return transcript
        texts = _chosen(words, others)
        if not self.from_ipa:
            return transcript.with_words(others, self.cut(texts))
        return self._with_ipa_or_arpabet(transcript, others, texts)

    def _with_ipa_or_arpabet(
        self, transcript: Transcript, others: Array, texts: Sequence[str]
    ) -> Transcript:
        """With the words at `others` read from their `texts`, each in the alphabet it is in."""
        is_ipa = np.ones(len(texts), bool)
        for place in _maybe_not_ipa(texts).tolist():
            is_ipa[place] = self.translates(texts[place])
        if is_ipa.any():
            part = self._transliteration.cut(_chosen(texts, np.flatnonzero(is_ipa)))
            part = replace(part, respelled=np.arange(is_ipa.sum()))
            transcript = transcript.with_words(others[is_ipa], part)
        if not is_ipa.all():
            own = _chosen(texts, np.flatnonzero(~is_ipa))
            own = [word.upper() if self._is_lowered(word) else word for word in own]
            own = as_arpabet(own, self._variants, only_capitals=True)
            transcript = transcript.with_words(others[~is_ipa], self.segmenter.cut(own))
        return transcript

    def cut(self, words: Sequence[str], by_names: bool = True) -> Transcript:
        """Words by the profile. Unless `by_names`, it may change the inventory's own names too."""
        segmenter = self.segmenter if by_names else replace(self.segmenter, names={})
        return Equivalents(self.profile.notations).of(segmenter.cut(words), words)

    def is_own(self, word: str) -> bool:
        """Whether a word is just the inventory's names, with spaces between."""
        return all(part in self.inventory.variants for part in word.replace(".", " ").split())

    @staticmethod
    def check_text(words: Sequence[str]) -> None:
        """Refuse a word that is not a string, such as the NaN that pandas makes of `NA`."""
        if causes := non_strings(words):
            index = min(causes)
            raise WordError(causes[index], index)

    def translates(self, word: str) -> bool:
        """Whether a word is for `from_ipa`, and is not a spelling or the segments in lower case."""
        if not self.from_ipa or _CAPITAL_OR_DIGIT.search(word):
            return False
        if not word.isascii() or word.lstrip()[:1] in ("/", "["):
            return True
        parts = word.split()
        unlisted = [part for part in parts if part not in self._transliteration.entries]
        is_spelled = any(sum(map(str.isalpha, part)) > 1 for part in unlisted)
        return len(parts) > 1 and not is_spelled and not (self._is_lowered(word) and unlisted)

    def _is_lowered(self, word: str) -> bool:
        """Whether a word is spaced ARPAbet in lower case."""
        return word.islower() and " " in word and self.is_own(as_arpabet([word], self._variants)[0])

    def _with_phrases(self, words: Sequence[str]) -> Array:
        """The indices of the words in which a row of the profile spans several names."""
        names = "".join(self.inventory.segments)
        signs = {*names, *unicodedata.normalize("NFD", names), " "}
        rows = {g: s for g, s in self.profile.phrases.rows.items() if signs.issuperset(g)}
        if not rows:
            return np.zeros(0, np.intp)
        return np.flatnonzero(list(map(Profile(rows).matches, words)))

    @cached_property
    def _variants(self) -> Profile:
        """ARPAbet's finer segments, such as AX, where the inventory lacks them."""
        rows, own = Profile.shipped("arpabet").rows, {s.letters for s in self.inventory.parsed}
        return Profile({name: plain for name, plain in rows.items() if name not in own})

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        return Tokenizer(self.tokens.names)

    @cached_property
    def segmenter(self) -> Segmenter:
        """Cuts words that are not simply the inventory's names with spaces between."""
        return Segmenter(
            self.tokens.is_nucleus,
            frozenset(self.inventory.sounds),
            self.spaced,
            whole=bool(self.from_ipa),
            digits=self.inventory.has_tone or self.tone == "ignored",
            profile=Profile() if self.from_ipa else self.profile,
            names=dict(zip(self.inventory.segments, self.inventory.sounds, strict=True)),
        )

    @cached_property
    def _transliteration(self) -> Transliteration:
        return Transliteration(self.from_ipa, Segmenter(self.tokens.is_nucleus, profile=_STRESS))

    @cached_property
    def _advice(self) -> Advice:
        return Advice(self.inventory, self.from_ipa)


def non_strings(words: Sequence[object]) -> dict[int, str]:
    """Under the index of each word that is not a string, the cause and the cure."""
    cure = "if pandas read the words, pass it keep_default_na=False and dtype=str"
    if set(map(type, words)) == {str}:  # far quicker than asking of each
        return {}
    return {i: f"{w!r} is not text; {cure}" for i, w in enumerate(words) if not isinstance(w, str)}


def as_arpabet(words: Sequence[str], profile: Profile, only_capitals: bool = False) -> list[str]:
    """Words in ARPAbet's capitals, with a profile's rows applied to their whole segments."""
    text, rows = joined(words), {g.upper(): sound.upper() for g, sound in profile.rows.items()}
    text = text if only_capitals else text.upper()
    if rows:
        # A stress digit that a word has takes the place of the row's.
        pattern = rf"(?<![^\s.])({'|'.join(map(re.escape, rows))})(\d?)(?![^\s.])"
        text = re.sub(
            pattern, lambda m: rows[m[1]].rstrip("012") + m[2] if m[2] else rows[m[1]], text
        )
    return text.split("\n")[:-1]


def _maybe_not_ipa(words: Sequence[str]) -> Array:
    """The words that `translates` must look at: with a capital or a digit, or in bare ASCII."""
    codes = character_codes(joined(words))
    lines = Batch(codes ^ ord(END))  # so that line ends are boundaries
    is_foreign = lines.any(codes > 127) | np.isin(codes.take(lines.starts), [*b"/["])
    # The codes are unsigned, so one below a range wraps round to far above it.
    is_upper_or_digit = (codes - ord("A") < 26) | (codes - ord("0") < 10)
    return np.flatnonzero(lines.any(is_upper_or_digit) | ~is_foreign)


def _chosen(words: Sequence[str], indices: Array) -> Sequence[str]:
    if len(indices) == len(words):
        return words
    return np.fromiter(words, object, len(words)).take(indices).tolist()


def _unknown_names(tokens: Batch, transcript: Transcript) -> dict[int, list[str]]:
    """Under the index of each word that has unknown segments, their names."""
    found = defaultdict(list)
    for place in np.flatnonzero(tokens.labels == UNKNOWN).tolist():
        name = transcript.names[transcript.batch.labels[place] - 1]
        found[int(transcript.batch.owners[place])].append(name)
    return found
