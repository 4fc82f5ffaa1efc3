"""Other ways to write one sound, as `tʃ` for `t͡ʃ`, `tt` for `tː` and `aɪ` for `aɪ̯`.

A scored word often comes from another hand than the training list. Where the list keeps to one of
these notations, the others are read as that one. A form is one base, or two with a space between.
"""

from __future__ import annotations

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from fsa.arrays import Array, distinct
from fsa.margins import MOST
from fsa.segments import ipa
from fsa.segments.segment import Segment
from fsa.words.batch import Batch
from fsa.words.segmenter import Transcript

_GLIDE, _LONG = "\u032f", "ː"
_LIGATURES = {"ts": "ʦ", "dz": "ʣ", "tʃ": "ʧ", "dʒ": "ʤ", "tɕ": "ʨ", "dʑ": "ʥ"}
_UNTIED = str.maketrans({ipa.TIE: "", _GLIDE: ""} | {one: two for two, one in _LIGATURES.items()})
_COMPLEX = re.compile(r"[tdʈɖ]\W* [szʃʒɕʑʂʐɬɮθð].*|p f|k p|ɡ b|ŋ m")
_PARTED = re.compile(f"[ {re.escape(ipa.JOINERS)}]")
_NARROW = dict.fromkeys(map(ord, "\u031f\u0320\u031d\u031e\u033d\u032a\u033a\u033b\u0339\u031cᵝ"))
SLIPS = 0.075
"""A sequence this much rarer than its single form is a slip. Polish has one t ʂ for ten t͡ʂ."""
LEAST = 0.001
"""A form in a smaller share of the words than this is no convention of the list."""
UNMARKED = 0.01
"""A sound that lacks its narrow mark no more often than this was meant to have it."""


def broadly(base: str) -> str:
    """A segment without the marks that only a narrow transcription has."""
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", base).translate(_NARROW))


def narrow_notations(transcript: Transcript, settled: Collection[str]) -> Equivalents:
    """Under each broad form that a narrow list all but never has, as `a` for `a̠`, the list's own.

    The user's rows have `settled` some forms.
    """
    counts, variants = Counter[str](), defaultdict(list)
    found = np.bincount(transcript.batch.labels, minlength=len(transcript.names) + 1)[1:]
    for name, count in zip(transcript.names, found.tolist(), strict=True):
        counts[Segment.of(name).base] += count
    for base in sorted(+counts):
        if (broad := broadly(base)) and broad != base and broad not in settled:
            variants[broad].append(base)
    usual = {}
    for broad, forms in variants.items():
        best = max(forms, key=counts.__getitem__)
        is_clear = MOST.says(counts[best], sum(counts[form] for form in forms))
        if is_clear and counts[broad] <= UNMARKED * counts[best]:
            usual[broad] = best
    return Equivalents(usual)


def list_notations(names: Sequence[str], words: Batch) -> dict[str, str]:
    """The notations that a training list keeps to.

    Args:
        names: The list's segments.
        words: Its words by those, with no syllable marks.
    """
    counts = _form_counts(names, words)
    least, usual = max(1, LEAST * len(words)), {}
    used = {
        mark
        for form in counts
        if " " not in form and counts[form] >= least
        for mark in _marks(form)
    }
    for halves in sorted(filter(None, set(map(_halves, counts)))):
        forms = _notations(*halves)
        best = max(forms, key=lambda form: counts[form])
        if counts[best] < least:
            continue
        for form in forms:
            # A list that has such a mark elsewhere means something by leaving it off here.
            if form == best or (_marks(form) - _marks(best)) & used:
                continue
            if counts[form] <= (SLIPS * counts[best] if " " in form else 0):
                usual[form] = best
    return usual


@dataclass(frozen=True, eq=False)
class Equivalents:
    """Puts words into a list's notations. Under each form that it does without is its `usual`."""

    usual: Mapping[str, str]

    def of(self, transcript: Transcript, texts: Sequence[str]) -> Transcript:
        """The words in the usual forms.

        Args:
            transcript: The words as they were cut.
            texts: The words as they were written. In one that has spaces or morpheme marks, a
                sequence is what its writer meant.
        """
        if not self.usual:
            return transcript
        is_unusual = [Segment.of(name).base in self.usual for name in transcript.names]
        places = np.flatnonzero(np.array([False, *is_unusual]).take(transcript.batch.labels))
        transcript = self._replaced(transcript, places, width=1)
        for _ in range(2):  # t t ʃ is t t͡ʃ after one round, and t͡ʃː after two
            if not len(places := _sequences(transcript, self.usual, texts)):
                break
            later = np.setdiff1d(places, places - 1)  # of two that overlap
            transcript = self._replaced(transcript, later, width=2)
        return transcript

    def _replaced(self, transcript: Transcript, places: Array, width: int) -> Transcript:
        """With the usual form for the `width` segments from each of the places on."""
        if not len(places):
            return transcript
        found, kinds = _distinct_runs(transcript, places, width)
        names, labels = list(transcript.names), transcript.batch.labels
        new = np.full((len(found), 2), -1)  # (distinct forms, 2): their labels, or -1 for none
        for row, segments in enumerate(found):
            for column, segment in enumerate(_with_prosody(self.usual[_form(segments)], segments)):
                names.append(segment.name)
                new[row, column] = len(names)
        firsts, seconds = new[kinds].T
        labels, is_pair = labels.copy(), seconds >= 0
        labels[places] = firsts
        if width == 1:
            labels = np.insert(labels, places[is_pair] + 1, seconds[is_pair])
        else:
            labels[places + 1] = seconds
            labels = labels.compress(labels >= 0)
        respelled = np.append(transcript.respelled, transcript.batch.owners[places])
        return Transcript(names, Batch(labels), respelled)


def _form_counts(names: Sequence[str], words: Batch) -> Counter[str]:
    """How often each base occurs, and each two bases in a row."""
    bases, size = ["", *(Segment.of(name).base for name in names)], len(names) + 1
    cells = np.bincount(words.labels[:-1] * size + words.labels[1:])  # (labels × labels,)
    counts = Counter[str]()
    for cell in np.flatnonzero(cells).tolist():
        first, second = bases[cell // size], bases[cell % size]
        if first:
            counts[first] += cells[cell]
        if first and second:
            counts[f"{first} {second}"] += cells[cell]
    return counts


def _halves(form: str) -> tuple[str, str] | None:
    """The two sounds of a form that has other notations: (t, t) for tː, and (a, ɪ) for aɪ̯."""
    first, _, second = form.partition(" ")
    if not second and len(first) > 1 and first.endswith(_LONG):
        return first[:-1], first[:-1]
    if first == second or second.startswith(first + ipa.TIE):
        return second, second
    if second and not (_COMPLEX.fullmatch(form) or (_is_vowel(first) and _is_vowel(second))):
        return None
    letters = [part for base in form.split() for part in ipa.split_letters(base.translate(_UNTIED))]
    return (letters[0], letters[1]) if len(set(letters)) == len(letters) == 2 else None


def _notations(first: str, second: str) -> list[str]:
    """The forms that may stand for two sounds."""
    if first == second:
        stop, is_tied, release = first.partition(ipa.TIE)
        held = [f"{stop} {first}", f"{stop} {release}{_LONG}"] if is_tied else []  # t t͡ʃ, t ʃː
        return [first + _LONG, f"{first} {first}", first + first, *held]
    seconds = [second]
    if _is_vowel(first) and _is_vowel(second):
        seconds.append(unicodedata.normalize("NFC", second[0] + _GLIDE + second[1:]))
    forms = [first + between + last for last in seconds for between in (ipa.TIE, "", " ")]
    ligature = _LIGATURES.get(first + second[0])
    return [*forms, ligature + second[1:]] if ligature else forms


def _marks(form: str) -> set[tuple[str, bool]]:
    """A form's marks of length and of tying, each paired with whether the form is a vowel."""
    marks = {_LONG} & set(form)
    if not set(form).isdisjoint([ipa.TIE, _GLIDE, *_LIGATURES.values()]):
        marks.add(ipa.TIE)
    return {(mark, _is_vowel(form)) for mark in marks}


def _is_vowel(base: str) -> bool:
    return base[0] in ipa.VOWELS


def _form(segments: Sequence[Segment]) -> str:
    return " ".join(segment.base for segment in segments)


def _sequences(transcript: Transcript, forms: Mapping[str, str], texts: Sequence[str]) -> Array:
    """The positions at which a form of two bases begins, in words that are not `_PARTED`."""
    segments, batch = list(map(Segment.of, transcript.names)), transcript.batch
    numbers = {base: n for n, base in enumerate({segment.base for segment in segments}, 1)}
    is_form = np.zeros((len(numbers) + 1,) * 2, bool)  # (bases, bases)
    for form in forms:
        first, _, second = form.partition(" ")
        if first in numbers and second in numbers:
            is_form[numbers[first], numbers[second]] = True
    if not is_form.any():
        return np.zeros(0, np.intp)
    firsts = np.array([0, *(numbers[segment.base] for segment in segments)])  # (labels,)
    # A stress on the second vowel shows that it has a syllable of its own.
    seconds = np.where([False, *(not segment.stress for segment in segments)], firsts, 0)
    cells = (len(is_form) * firsts).take(batch.labels[:-1]) + seconds.take(batch.labels[1:])
    places = np.flatnonzero(is_form.take(cells))
    is_whole = [not _PARTED.search(texts[i]) for i in batch.owners[places].tolist()]
    return places[np.array(is_whole, bool)]


def _distinct_runs(
    transcript: Transcript, places: Array, width: int
) -> tuple[list[list[Segment]], Array]:
    """The distinct runs of so many segments from the places on, and each place's number for one."""
    labels = transcript.batch.labels[places[:, None] + np.arange(width)]  # (places, width)
    names = transcript.names
    kinds, examples = distinct(labels[:, 0] * (len(names) + 1) + labels[:, -1])
    rows = labels[examples].tolist()
    return [[Segment.of(names[label - 1]) for label in row] for row in rows], kinds


def _with_prosody(form: str, typed: Sequence[Segment]) -> list[Segment]:
    """A form's segments with the stress and tone that were typed, where cutting would put them."""
    segments = [Segment(base, letters=base) for base in form.split()]
    segments[0] = replace(typed[0], base=segments[0].base, letters=segments[0].letters, tone="")
    tone = "".join(dict.fromkeys(segment.tone for segment in typed))
    is_last = _is_vowel(form) and _GLIDE not in segments[-1].base
    host = -1 if is_last and tone[:1] not in ipa.TONE_ACCENTS else 0
    segments[host] = replace(segments[host], tone=tone)
    return segments
