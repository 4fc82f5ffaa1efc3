"""Cuts written words into segments, and gives each stress and tone mark to its nucleus."""

from __future__ import annotations

import re
import string
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import count

import numpy as np

from fsa.arrays import Array, distinct, offsets, spans
from fsa.segments import ipa
from fsa.segments.segment import Segment
from fsa.words.batch import Batch
from fsa.words.chunks import END, Cohesion, find_chunks, joined
from fsa.words.profile import Profile

EITHER = " or "
"""Joins two ways to cut a stretch of text, in a name that can be no segment's."""
_RESPELLED = "\0"  # a unit that only says that a row has put one sign for another
_STRANDED = re.compile(rf"([{ipa.VOWELS}][{ipa.DIACRITICS}]*?[{ipa.PRENASAL}]) (?={ipa.CONSONANT})")


@dataclass(frozen=True, eq=False)
class Transcript:
    """Words as segments of no particular inventory: label `i` of `batch` is `names[i - 1]`.

    `respelled` has the indices of the words whose segments are not those that were written.
    """

    names: Sequence[str]
    batch: Batch
    respelled: Array = field(default_factory=lambda: np.zeros(0, np.intp))

    def with_words(self, words: Array, others: Transcript) -> Transcript:
        """The same words, but for the chosen ones, whose places the `others` take in order."""
        labels = others.batch.labels
        shifted = others.batch.with_labels(labels + len(self.names) * (labels > 0))
        return Transcript(
            (*self.names, *others.names),
            self.batch.with_words(words, shifted),
            np.append(self.respelled, words[others.respelled]),
        )


@dataclass(frozen=True, eq=False)
class Segmenter:
    """Cuts words by a profile, and what that leaves by the IPA's rule.

    Attributes:
        is_nucleus: Says of a segment's name whether it can bear stress and tone.
        known: Names that are taken as they stand, whatever is in them.
        spaced: Whether spaces part segments. If not, they part the words of a phrase. A word
            with no space in it is cut into segments either way, unless `whole`.
        whole: Whether a word with no space in it is one segment.
        digits: Whether plain digits are tones.
        profile: The list's own signs.
        names: The segments that a model has, each with its IPA. A profile does not change these.
    """

    is_nucleus: Callable[[str], bool]
    known: Collection[str] = frozenset()
    spaced: bool = True
    whole: bool = False
    digits: bool = True
    profile: Profile = field(default_factory=Profile)
    names: Mapping[str, str] = field(default_factory=dict)

    def cut(self, words: Sequence[str]) -> Transcript:
        """The words' segments, each named with its stress mark before it and its tone after."""
        text = self.unstarred(joined(words))
        return self.gather(*find_chunks(self.profile.laid_out(text), self._cohesion), self._split)

    def unstarred(self, text: str) -> str:
        """Joined words without the star of a reconstructed or an ill-formed one."""
        if "*" not in text or any(name[0] == "*" for name in (*self.known, *self.profile.rows)):
            return text
        return re.sub(r"(?m)^\*", "", text)

    def is_known(self, name: str) -> bool:
        """Whether a text is just one of the segments."""
        return name in self.names or name in self.known

    def gather(
        self, chunks: list[tuple[str, bool]], found: Array, split: Callable[[str, bool], list[str]]
    ) -> Transcript:
        """The transcript of what `find_chunks` found, given how to split a chunk into units.

        A unit is a segment, a stress mark, a tone, a syllable mark or `END`.
        """
        numbers = _numbering()
        parts = [
            [0] if p == END else [numbers[u] for u in split(p, spaced)] for p, spaced in chunks
        ]
        sizes = np.array(list(map(len, parts)))  # (distinct chunks,)
        flat = np.array([number for part in parts for number in part])
        labels = flat.take(spans(offsets(sizes).take(found), sizes.take(found)))  # (units,)
        if _RESPELLED not in numbers:
            return self._with_prosody(list(numbers), Batch(labels))
        is_flag = labels == numbers[_RESPELLED]
        respelled = np.flatnonzero(Batch(labels).any(is_flag))
        plain = _compact(list(numbers), labels.compress(~is_flag))
        return replace(self._with_prosody([END, *plain.names], plain.batch), respelled=respelled)

    def without_sources(self, text: str) -> str:
        """A chunk without what stands before a slash, as in CLDF's `sh/ʃ`."""
        is_sign = "/" in self._in_names or "/" in self.profile.rows
        return text if is_sign else ipa.GRAPHEME.sub("", text)

    def tidy(self, text: str) -> str:
        """A chunk without the marks that are no sound, and with strayed marks put back."""
        tones, marks = self._tone_characters, f"[{ipa.DIACRITICS}]"
        text = re.sub(rf"(?<=[{tones}])-(?=[{tones}])", "⁻", text)  # a tone and its sandhi form
        text = "".join(
            c for c in text if c not in ipa.ENCLOSERS + ipa.JOINERS or c in self._in_names
        )
        if " " in (text := " ".join(text.split())):
            text = re.sub(rf"(?<=[{tones}]) (?=[{tones}])", "", text)
            text = re.sub(rf" ?([{ipa.TIES}]) ?", r"\1", text)
            text = re.sub(rf" ({marks}+)(?![^ {ipa.TIES}])", self._attached, text)
            text = re.sub(rf"^({marks}+) ", self._attached, text)
            if self.known:  # in a training list the profile says whose mark it is
                text = _STRANDED.sub(self._prenasal, text)
        if text not in self.known and re.fullmatch("[\u0300-\u036f]+", text):
            return ""  # an accent with no letter
        # A mark that was typed after the tone belongs to the letter before it.
        return re.sub(rf"([{tones}]++)((?!ˀ){marks}+)(?![^ .])", r"\2\1", text)

    @cached_property
    def _split(self) -> Callable[[str, bool], list[str]]:
        @cache
        def split(chunk: str, spaced: bool) -> list[str]:
            is_one = self.whole or (spaced and self.spaced)
            stretches, used = chunk.split(), list[str]()
            are_names = is_one and all(stretch in self.names for stretch in stretches)
            if are_names and not self._phrases.counts(chunk):
                stretches = [self.names[stretch] for stretch in stretches]
            else:
                text = self.profile.apply(self.without_sources(chunk), used)
                stretches = text.replace(ipa.JOIN, "").split()
                if not (spaced and self.spaced and all(s in self.known for s in stretches)):
                    stretches = self.tidy(text.replace(ipa.JOIN, "") if is_one else text).split()
            units = [u.replace(ipa.JOIN, "") for s in stretches for u in self._units(s, is_one)]
            if any(sign not in self._signs for sign in used):
                units.append(_RESPELLED)
            return units

        return split

    def _units(self, stretch: str, is_one: bool) -> list[str]:
        """The units of text that has no space, and `is_one` segment apart from its marks or not."""
        segment = Segment.of(stretch)
        has_stress_digit = segment.stress is not None and not segment.has_stress_mark
        if (is_one and stretch in self.known) or has_stress_digit:
            return [stretch]
        if is_one and self.known and not self.whole and self._is_toned_syllable(segment):
            is_one = False
        units: list[str] = []
        # `re.split` gives the text between the marks at even places, and the marks at odd.
        for place, part in enumerate(self._marks.split(stretch)):
            units += [part] if part and (place % 2 or is_one) else self._segments(part)
        return units

    def _is_toned_syllable(self, segment: Segment) -> bool:
        """Whether a stretch is like `ma˥` in `ma˥ ta˩`, where spaces part syllables."""
        kinds = set(map(ipa.bears_tone, ipa.split_letters(segment.base)))
        return bool(segment.tone) and len(kinds) == 2 and segment.base not in self._bases

    def _with_prosody(self, units: list[str], batch: Batch) -> Transcript:
        """Stress goes to the next nucleus. Tone goes to the last one that has none yet."""
        free = [unit not in self.known for unit in units]
        stresses = np.array([unit in ipa.STRESS_MARKS for unit in units]) & free
        tones = np.array([bool(re.fullmatch(self._tone_run, unit)) for unit in units]) & free
        sounds = ~stresses & ~tones & ~np.isin(units, [END, ipa.SYLLABLE_MARK])
        if not (stresses | tones).any():
            return Transcript(units[1:], batch)
        labels, size = batch.labels, len(units)
        is_stress, is_tone = stresses.take(labels), tones.take(labels)  # (positions,)
        borne = self._associate(units, sounds, labels, is_stress, is_tone)

        # Each distinct host with its three marks becomes a new segment.
        hosts = np.flatnonzero(((borne[0] | borne[1] | borne[2]) > 0) & (labels != 0))
        keys = labels.take(hosts)
        for marks in borne:
            keys = keys * size + marks.take(hosts)
        numbers, examples = distinct(keys)
        bearers = hosts[examples]
        texts = ["", *units[1:]]
        names = units + [
            texts[stress] + self._toned(texts[unit], texts[before]) + texts[after]
            for unit, stress, before, after in zip(labels[bearers], *borne[:, bearers], strict=True)
        ]
        labels = labels.copy()
        labels[hosts] = size + numbers
        return _compact(names, labels.compress(~(is_stress | is_tone)))

    def _associate(
        self, units: list[str], sounds: Array, labels: Array, is_stress: Array, is_tone: Array
    ) -> Array:
        """(3, positions) The stress that each bears, and the tones written before and after it.

        Each is a label, or 0 for none. `sounds` is a mask over the units: those that are segments.
        """
        nuclei = np.array([s and self._bears(u) for u, s in zip(units, sounds, strict=True)])
        is_nucleus, is_end = nuclei.take(labels), labels == 0
        stops = np.flatnonzero(is_nucleus | is_end)

        def ahead(marks: Array) -> Array:
            return stops.take(np.searchsorted(stops, marks))

        borne = np.zeros((3, len(labels)), np.min_scalar_type(len(units)))
        stress, tone_before, tone_after = borne
        marks = np.flatnonzero(is_stress)
        stress[ahead(marks)] = labels.take(marks)
        if is_tone.any():
            marks, behind = np.flatnonzero(is_tone), np.flatnonzero(is_nucleus | is_tone | is_end)
            last = behind.take(np.flatnonzero(is_tone.take(behind)) - 1)  # of those, before a mark
            # With no nucleus to hand, a consonant bears the tone, as Cantonese m does.
            hosts, written = np.where(is_nucleus.take(last), last, marks - 1), labels.take(marks)
            is_step = np.isin(units, list(self._steps)).take(written)
            # A step goes forward only if there is a nucleus to come.
            is_step[is_step] = labels.take(ahead(marks[is_step])) != 0
            trailing = sounds.take(labels.take(hosts)) & ~is_step
            tone_after[hosts[trailing]] = written[trailing]
            tone_before[ahead(marks[~trailing])] = written[~trailing]
        return borne

    def _toned(self, unit: str, before: str) -> str:
        """A nucleus with the tone that was written before it. Only a step stays in front."""
        return before + unit if before and before in self._steps else unit + before

    @cached_property
    def _steps(self) -> str:
        """The marks that go with the next syllable. A model that has them behind keeps that."""
        tones = [(name.lstrip("ˈˌ")[:1], Segment.of(name).tone) for name in self.known]
        fronts = [first in ipa.STEPS for first, tone in tones if set(tone) & set(ipa.STEPS)]
        return "" if fronts and not any(fronts) else ipa.STEPS

    def _segments(self, text: str) -> list[str]:
        """Unspaced text as segments: by the known ones if it may have any that are irregular."""
        letters, irregular = ipa.split_letters(text), [n for n in self._irregular if n in text]
        # A letter with an odd mark, as in aⁿ, rivals the IPA's rule only if spaces set it apart.
        is_plain = all(
            name[-1] in ipa.TIES or (not self.spaced and len(ipa.split_letters(name)) == 1)
            for name in irregular
        )
        if irregular and not (is_plain and all(Segment.of(x).base in self._bases for x in letters)):
            # A mark that is also a segment by itself is that only where nothing else will do.
            unused = self.profile.notations  # such as `t ʃ`, where the list has only tʃ
            ways = segmentations(text, self._lettered, unused)
            ways = ways or segmentations(text, self._spellings)
            if len(ways) > 1:
                return [EITHER.join(repr(" ".join(way)) for way in ways)]
            # Capitals belong to transcriptions that are always spaced, such as ARPAbet.
            if text not in self.known and re.search("[A-Z]", text):
                return [text]
            if ways:
                return ways[0]
        return [part for letter in letters for part in self._diphthong(letter)]

    def _diphthong(self, letters: str) -> list[str]:
        """A diphthong whole, unless the known segments have only its parts."""
        segment = Segment.of(letters)
        if not self.known or segment.base in self._bases:
            return [letters]
        parts = re.findall(f"[^{ipa.VOWELS}]*[{ipa.VOWELS}][^{ipa.VOWELS}]*", letters)
        split = "".join(parts) == letters and all(Segment.of(p).base in self._bases for p in parts)
        return parts if split else [letters]

    def _prenasal(self, match: re.Match[str]) -> str:
        """`a ᵐb` for `aᵐ b`, unless aᵐ is a segment."""
        vowel = match[1]
        return match[0] if Segment.of(vowel).base in self._bases else f"{vowel[:-1]} {vowel[-1]}"

    @cached_property
    def _phrases(self) -> Profile:
        return self.profile.phrases

    @cached_property
    def _signs(self) -> set[str]:
        """What a model's own names are made of, so that reading it respells nothing."""
        return {*self.profile.counts(" ".join(self.names)), *ipa.APOSTROPHES, "^", "$"}

    def _attached(self, match: re.Match[str]) -> str:
        return match[0] if match[1] in self.known else match[1]

    @cached_property
    def _bears(self) -> Callable[[str], bool]:
        return cache(self.is_nucleus)

    @cached_property
    def _letters(self) -> set[str]:
        return {Segment.of(name).letters for name in self.known}

    @cached_property
    def _spellings(self) -> set[str]:
        return self._letters | set(self.known)

    @cached_property
    def _lettered(self) -> set[str]:
        return set(filter(ipa.segment_pattern().match, self._spellings))

    @cached_property
    def _bases(self) -> set[str]:
        return {Segment.of(name).base for name in self.known}

    @cached_property
    def _irregular(self) -> list[str]:
        """The known bases that the IPA's rule would cut elsewhere, such as `sh` and `k*`."""
        return sorted(name for name in self._letters if not _is_regular(name))

    @cached_property
    def _cohesion(self) -> Cohesion:
        runs = string.ascii_uppercase if self._irregular else ""
        if self.whole:
            runs = string.printable
        names = {name: name for name in self._irregular} | self.profile.graphemes
        return Cohesion.within(names, ipa.VOWELS + runs)

    @cached_property
    def _in_names(self) -> str:
        return "".join(self._letters)

    @cached_property
    def _tone_characters(self) -> str:
        tones = ipa.TONE_MARKS + ipa.DIGITS if self.digits else ipa.TONE_MARKS
        # A regular expression's class cannot be empty, so \0 stands for none, here and below.
        return "".join(mark for mark in tones if mark not in self._in_names) or "\0"

    @cached_property
    def _tone_run(self) -> str:
        tones = self._tone_characters
        levels = "".join(mark for mark in tones if mark not in self._steps) or "\0"
        return rf"(?:[{levels}](?:ˀ?[{levels}])*(?:ˀ(?![^\s.]))?|[{tones}])"

    @cached_property
    def _marks(self) -> re.Pattern[str]:
        single = "".join(m for m in (*ipa.STRESS_MARKS, ".") if m not in self._in_names) or "\0"
        return re.compile(f"([{single}]|{self._tone_run})")


def segmentations(
    text: str, segments: Collection[str], unused: Collection[str] = ()
) -> list[list[str]]:
    """Up to two ways of spelling unspaced text with some segments, and no `unused` sequence."""
    longest = max(map(len, segments), default=0)
    ways: list[list[list[str]]] = [[[]]]  # for each length, the ways to spell that much
    for end in range(1, len(text) + 1):
        found = [
            [*way, text[start:end]]
            for start in range(max(0, end - longest), end)
            if text[start:end] in segments
            for way in ways[start]
            if not way or f"{way[-1]} {text[start:end]}" not in unused
        ]
        ways.append(found[:2])
    return ways[-1]


def _is_regular(letters: str) -> bool:
    """Whether the IPA's rule finds these letters to be one segment when a consonant follows."""
    match = ipa.segment_pattern().match(f"{letters}b")
    return match is not None and match[0] == letters


def _numbering() -> defaultdict[str, int]:
    """A mapping that numbers whatever is looked up in it, in order. `END` is 0."""
    return defaultdict(count(1).__next__, {END: 0})


def _compact(names: list[str], labels: Array) -> Transcript:
    """The transcript that has each name once, and only those that are used."""
    used = np.bincount(labels, minlength=len(names)) > 0
    numbers = _numbering()
    renumbered = [
        numbers[name] if is_used else 0 for name, is_used in zip(names, used, strict=True)
    ]
    return Transcript(list(numbers)[1:], Batch(np.array(renumbered).take(labels)))
