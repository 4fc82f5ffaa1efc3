"""The parts of the syllables of divided words: onset, nucleus and coda, and what they weigh."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fsa.arrays import Array, distinct, offsets, places_in_runs
from fsa.division.candidates import marked
from fsa.division.sounds import NASAL, RHOTIC, Sounds
from fsa.division.words import Words
from fsa.machines.trie import Trie
from fsa.segments import ipa
from fsa.segments.phonetics import ipa_values
from fsa.segments.segment import PRIMARY, SECONDARY, tone_name
from fsa.words.batch import Batch
from fsa.words.reader import WordReader
from fsa.words.substrings import Substrings

POSITIONS = "initial", "medial", "final", "monosyllable"
STRESSES = "", "unstressed", "secondary", "primary"
WEIGHTS = "", "light", "heavy"
_LENGTH_MARKS = re.compile("[ː:]")


class Categories(NamedTuple):
    """A text for each syllable: its code, of shape (syllables,), is an index into `names`."""

    codes: Array
    names: Sequence[str]

    def texts(self) -> list[str]:
        """Each syllable's text."""
        return np.array(self.names, object).take(self.codes).tolist()


class Phone(NamedTuple):
    """What a written segment brings to its syllable.

    Attributes:
        letters: The user's signs, without stress or tone.
        stress: As in `Segment`.
        tone: The same.
        slots: How many C or V it is: two if it is long or a diphthong, and three if both.
        is_vowel_letter: Whether it is written as a vowel, even a non-syllabic one such as u̯.
    """

    letters: str = ""
    stress: int | None = None
    tone: str = ""
    slots: int = 0
    is_vowel_letter: bool = False


@dataclass(frozen=True, eq=False)
class Syllables:
    """The syllables of some words, in order. Each property has the shape (syllables,).

    Attributes:
        words: The words, in which a geminate that straddles a break is two segments.
        phones: What each of their labels is.
        starts: The position at which each syllable starts.
        peaks: That at which its nucleus starts, which is its end if it has none.
        codas: That at which its coda starts.
        ends: That after its last segment.
    """

    words: Batch
    phones: Sequence[Phone]
    starts: Array
    peaks: Array
    codas: Array
    ends: Array

    @classmethod
    def of(
        cls, words: Words, nuclei: Array, breaks: Array, long: Collection[str] = ()
    ) -> Syllables:
        """Find the parts. A word that cannot be read, or has no nucleus, has no syllables.

        Args:
            words: The words, as a divider read them.
            nuclei: The mask of the positions that are nuclei. A syllable's must be adjacent.
            breaks: The position of the first segment of each syllable but a word's first.
            long: The names of the segments that are long, though neither the IPA nor a feature
                says so.
        """
        batch = words.written
        phones = [Phone(), *(p for reader in words.readers for p in _phones(reader, long))]
        begins = batch.depths == 0  # (positions,)
        begins[breaks] = True
        sonority = Sounds(words.readers[0].inventory).sonority[words.segments.labels]
        nuclei = _with_sonorant_peaks(nuclei, begins, sonority)
        nuclei = _with_offglides(nuclei, begins, _each(phones, "is_vowel_letter")[batch.labels])
        begins &= (batch.any(nuclei) & ~words.unread)[batch.owners]

        is_long = (_each(phones, "slots") > 1) & ~_each(phones, "is_vowel_letter")
        split, begins = _straddling(is_long[batch.labels] & ~nuclei, nuclei, begins, batch)
        if len(split):
            halves = batch.labels[split] + len(phones)
            labels = batch.labels.copy()
            labels[split] = halves
            batch = Batch(np.insert(labels, split, halves))
            phones = [*phones, *map(_half, phones)]
            nuclei, begins = np.insert(nuclei, split, False), np.insert(begins, split, False)

        starts, stops = np.flatnonzero(begins), np.flatnonzero(begins | (batch.labels == 0))
        ends = stops[np.searchsorted(stops, starts, "right")]
        before = offsets(nuclei.astype(np.intp))  # (positions + 1,) how many are in nuclei
        peaks = np.minimum(np.append(np.flatnonzero(nuclei), len(nuclei))[before[starts]], ends)
        return cls(batch, phones, starts, peaks, peaks + before[ends] - before[starts], ends)

    def __len__(self) -> int:
        return len(self.starts)

    @cached_property
    def owners(self) -> Array:
        """Each syllable's word."""
        return self.words.owners[self.starts]

    @cached_property
    def sizes(self) -> Array:
        """(words,) Each word's number of syllables."""
        return np.bincount(self.owners, minlength=len(self.words))

    @cached_property
    def numbers(self) -> Array:
        """Each syllable's place in its word, from 1."""
        return places_in_runs(self.owners) + 1

    @property
    def has_nucleus(self) -> Array:
        """False for consonants that marks set apart, as s is in s.ta."""
        return self.codas > self.peaks

    @cached_property
    def position(self) -> Categories:
        """One of `POSITIONS`."""
        first, last = self.numbers == 1, self.numbers == self.sizes[self.owners]
        return Categories(np.select([first & last, last, first], [3, 2, 0], 1), POSITIONS)

    @property
    def syllable(self) -> Categories:
        """The segments, without stress and tone, as are the parts below."""
        return self._spelled(self.starts, self.ends)

    @property
    def onset(self) -> Categories:
        """What comes before the nucleus."""
        return self._spelled(self.starts, self.peaks)

    @property
    def nucleus(self) -> Categories:
        """The vowels with their non-syllabic vowels after them, or a syllabic consonant."""
        return self._spelled(self.peaks, self.codas)

    @property
    def coda(self) -> Categories:
        """What comes after the nucleus."""
        return self._spelled(self.codas, self.ends)

    @property
    def rime(self) -> Categories:
        """The nucleus and the coda."""
        return self._spelled(self.peaks, self.ends)

    @property
    def stress(self) -> Categories:
        """One of `STRESSES`: the strongest in the nucleus, or nothing if its word shows none."""
        ranks = [{None: 0, PRIMARY: 3, SECONDARY: 2}.get(p.stress, 1) for p in self.phones]
        own = np.array(ranks)[self.words.labels]  # (positions,)
        shown = self.words.any(own > 0)[self.owners].astype(int)
        for rank in 2, 3:
            shown[self._total(own == rank, self.starts, self.ends) > 0] = rank
        return Categories(shown, STRESSES)

    @property
    def tone(self) -> Categories:
        """The tones of the segments, run together. An accent has its name, such as H."""
        tones = [_accents_named(phone.tone) for phone in self.phones]
        return self._spelled(self.starts, self.ends, tones, "")

    @property
    def shape(self) -> Categories:
        """C for each slot of the onset and the coda, and V for each of the nucleus."""
        onsets, nuclei, codas = self._slots
        width = int(np.max(self._slots, initial=0)) + 1
        codes, examples = distinct((onsets * width + nuclei) * width + codas)
        names = ["C" * onsets[i] + "V" * nuclei[i] + "C" * codas[i] for i in examples]
        return Categories(codes, names)

    @property
    def morae(self) -> Array:
        """One for each V of the shape, and one for a coda however long (weight by position)."""
        _, nuclei, codas = self._slots
        return nuclei + (codas > 0)

    @property
    def weight(self) -> Categories:
        """Light with one mora, and heavy with more."""
        return Categories(np.minimum(self.morae, 2), WEIGHTS)

    def divisions(self, prosody: bool) -> list[str]:
        """Each word with `.` between its syllables, and with its stress and tone or without."""
        names = [
            f"{'ˈˌ'[p.stress - 1] if p.stress else ''}{p.letters}{p.tone}" if prosody else p.letters
            for p in self.phones[1:]
        ]
        return marked(self.words, self.starts[self.numbers > 1], tuple(names))

    @cached_property
    def _slots(self) -> tuple[Array, ...]:
        slots = _each(self.phones, "slots")[self.words.labels]
        bounds = (self.starts, self.peaks), (self.peaks, self.codas), (self.codas, self.ends)
        return tuple(self._total(slots, *ends) for ends in bounds)

    @staticmethod
    def _total(values: Array, starts: Array, ends: Array) -> Array:
        before = offsets(values.astype(np.intp))
        return before[ends] - before[starts]

    def _spelled(
        self, starts: Array, ends: Array, texts: Sequence[str] = (), between: str = " "
    ) -> Categories:
        """Stretches of the words, in each label's letters or other text. Each is spelled once."""
        texts = texts or [phone.letters for phone in self.phones]
        signs, same = np.unique(texts, return_inverse=True)  # the boundary's, "", comes first
        stretches = Substrings(same[self.words.labels], starts, ends - starts)
        codes, examples = distinct(Trie.of(stretches)[1])
        labels, signs = stretches.labels, signs.astype(object)
        spelled = [between.join(signs[labels[starts[i] : ends[i]]]) for i in examples]
        names, merged = np.unique(np.array(spelled, object), return_inverse=True)
        return Categories(merged[codes], names.tolist())


def _each(phones: Sequence[Phone], name: str) -> Array:
    """(labels,) One attribute of the phones."""
    return np.array([getattr(phone, name) for phone in phones])


def _phones(reader: WordReader, long: Collection[str]) -> list[Phone]:
    """A phone for each token. An open one has the stress and tone that its choices share."""
    inventory = reader.inventory
    # A table leaves out the features that it can do without, so the IPA is asked too.
    bases = [segment.base for segment in inventory.parsed]
    extra = (ipa_values(bases, ("long", "diphthong", "triphthong")) > 0).sum(axis=1)
    by_table = Sounds(inventory).long[1:] | np.isin(inventory.segments, list(long))
    slots = 1 + np.maximum(extra, by_table)

    def phone(labels: tuple[int, ...]) -> Phone:
        choices = [inventory.parsed[label - 1] for label in labels]
        if not choices:  # the syllable mark
            return Phone()
        first = choices[0]
        return Phone(
            first.letters,
            first.stress if all(c.stress == first.stress for c in choices) else None,
            first.tone if all(c.tone == first.tone for c in choices) else "",
            int(max(slots[label - 1] for label in labels)),
            first.base[0] in ipa.VOWELS,
        )

    return list(map(phone, reader.tokens.choices[1:]))


def _with_sonorant_peaks(nuclei: Array, begins: Array, sonority: Array) -> Array:
    """A syllable with no nucleus gets its most sonorous liquid or nasal as one, as in ɹɪð.m."""
    syllables = np.cumsum(begins)  # (positions,)
    lacking = np.bincount(syllables, nuclei)[syllables] == 0
    places = np.flatnonzero(lacking & (sonority >= NASAL) & (sonority <= RHOTIC))
    places = places[np.argsort(-sonority[places], kind="stable")]
    nuclei = nuclei.copy()
    nuclei[places[np.unique(syllables[places], return_index=True)[1]]] = True
    return nuclei


def _with_offglides(nuclei: Array, begins: Array, is_vowel_letter: Array) -> Array:
    """A nucleus takes the non-syllabic vowels after it, so that `a u̯` is the same as `au̯`."""
    is_glide = is_vowel_letter & ~nuclei & ~begins
    last_other = np.maximum.accumulate(np.where(is_glide, 0, np.arange(len(nuclei))))
    return nuclei[last_other]


def _straddling(is_long: Array, nuclei: Array, begins: Array, words: Batch) -> tuple[Array, Array]:
    """The positions of the long consonants that close one syllable and open the next.

    The break in a.tːa or atː.a is really inside the geminate. It is moved to just before it.
    """
    inner = begins & (words.depths > 0)
    closing = np.flatnonzero(is_long & ~begins & np.roll(inner & nuclei, -1))
    begins = begins.copy()
    begins[closing], begins[closing + 1] = True, False
    return np.flatnonzero(is_long & begins & (words.depths > 0)), begins


def _half(phone: Phone) -> Phone:
    """A geminate's short consonant: t for tː or tt. A sign that does not show one stays."""
    letters = _LENGTH_MARKS.sub("", phone.letters)
    if doubled := re.fullmatch(r"(.+)\1(.*)", letters):
        letters = doubled[1] + doubled[2]
    return Phone(letters, slots=1)


def _accents_named(tone: str) -> str:
    return "".join(tone_name(mark) if mark in ipa.TONE_ACCENTS else mark for mark in tone)
