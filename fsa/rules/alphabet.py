"""The labels of one derivation, which grow as its inputs and its rules bring new segments."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fsa import limits
from fsa.arrays import Array
from fsa.errors import InputError, quote
from fsa.mappings.edits import MORPHEME_MARKS
from fsa.mappings.forms import EMPTY, marks_beside
from fsa.rules.sounds import STRESS_PLACE, UNPRONOUNCED, WORD_MARK, Sounds
from fsa.segments import ipa
from fsa.segments.inventory import Inventory
from fsa.segments.ipa import SYLLABLE_MARK
from fsa.words.batch import Batch
from fsa.words.lexicon import Lexicon
from fsa.words.rows import retold
from fsa.words.segmenter import Transcript

HABITS = r"\S \S", "g", ":"
"""The signs of an input that its forms take after: spaces, and the keyboard's for ɡ and ː."""


class Alphabet:
    """Numbers the boundaries and segments from 1, and reads and writes words in them."""

    def __init__(self, sounds: Sounds) -> None:
        self.sounds, self._inventory = sounds, sounds.plain
        self.names = list(sounds.plain.segments)
        self._labels = dict(sounds.plain.labels)

    def label(self, name: str) -> int:
        """The label of a segment, in the name that `Sounds.own_name` gives it."""
        if name not in self._labels:
            self.names.append(name)
            self._labels[name] = len(self.names)
        return self._labels[name]

    @property
    def inventory(self) -> Inventory:
        """The labels so far, with their features."""
        if len(self._inventory) < len(self.names):
            self._inventory = self.sounds.inventory(self.names)
        return self._inventory

    def boundaries(self, signs: Sequence[str]) -> Array:
        """(labels,) Those of some signs that are boundaries. A word's mark includes label 0."""
        found = np.zeros(len(self.names) + 1, bool)
        found[[self._labels[sign] for sign in signs if sign in self.sounds.boundaries]] = True
        found[0] = WORD_MARK in signs
        return found

    def read(self, words: Lexicon) -> tuple[Batch, dict[int, str]]:
        """The words' labels, and what is wrong with each word whose labels mean nothing."""
        transcript, problems = self._transcribed(words), dict[int, str]()
        batch, labels = transcript.batch, np.zeros(len(transcript.names) + 1, np.intp)
        for own in labels_in(batch):
            try:
                labels[own] = self.label(self.sounds.own_name(transcript.names[own - 1]))
            except InputError as error:
                labels[own] = 1
                for word in np.unique(batch.owners[batch.labels == own]).tolist():
                    problems[word] = min(error.message, problems.get(word, error.message))
        for word in np.flatnonzero(batch.lengths == 0).tolist():
            if words.words[word].strip(" /[]") not in (EMPTY, "Ø"):
                problems[word] = f"the word has no segments; write {EMPTY} if that is meant"
        for word, text in enumerate(words.words):
            if "/" in text.strip("/") and " " not in text:
                problems[word] = f"{quote(text)} may be several words; give each a row"
        return batch.with_labels(labels.take(batch.labels)), too_long(batch) | problems

    def spell(self, words: Batch, habits: Array) -> list[str]:
        """The words as text, by their (words, `HABITS`). Any that would be misread is spaced."""
        texts = self._spaced(words, self.names) if len(words) else []
        rows = np.flatnonzero(~habits[:, 0]).tolist()
        if rows and not (self.sounds.reader and self.sounds.reader.from_ipa):
            closed = [texts[row].replace(" ", "") for row in rows]
            again = self._transcribed(Lexicon(closed))
            for row, text, back in zip(
                rows, closed, self._spaced(again.batch, again.names), strict=True
            ):
                if back == texts[row]:
                    texts[row] = text
        for column, sign in () if self.sounds.table else enumerate(HABITS[1:], 1):
            for row in np.flatnonzero(habits[:, column]).tolist():
                texts[row] = texts[row].replace(ipa.standard(sign), sign)
        return [text or EMPTY for text in texts]

    def surface(self, words: Batch) -> Batch:
        """The words without their morpheme boundaries."""
        return words.select(~self.boundaries(UNPRONOUNCED))

    def _spaced(self, words: Batch, names: Sequence[str]) -> list[str]:
        """A stress mark goes from its vowel to the start of its syllable, where that is known."""
        texts = words.spell(names)
        if not self.sounds.adds_prosody or not any(name[0] in "ˈˌ" for name in names):
            return [text.replace(f"{STRESS_PLACE} ", "") for text in texts]
        edges = WORD_MARK, STRESS_PLACE, SYLLABLE_MARK, "("
        onsets = {name for name in names if name not in edges and not self.sounds.is_nucleus(name)}

        def moved(text: str) -> str:
            parts = text.split()
            known = (*edges, "") if SYLLABLE_MARK in parts else (STRESS_PLACE,)
            for vowel in [place for place, part in enumerate(parts) if part[0] in "ˈˌ"]:
                start = vowel
                while start and parts[start - 1] in onsets:
                    start -= 1
                if (parts[start - 1] if start else "") in known:
                    mark, parts[vowel] = parts[vowel][0], parts[vowel][1:]
                    parts[start] = mark + parts[start]
            return " ".join(part for part in parts if part != STRESS_PLACE)

        return list(map(moved, texts))

    def _transcribed(self, words: Lexicon) -> Transcript:
        """The words are cut with a syllable mark for each boundary, which is then put back."""
        sounds, told = self.sounds, words.told
        sounding = set(MORPHEME_MARKS) - set(marks_beside((), told))
        signs = [sign for sign in sounds.boundaries if sign not in sounding]
        text = "\n".join([word.replace("\n", " ") for word in words.words]).replace(EMPTY, "")
        text = text.replace("–", "-") if "-" in signs else text  # a word processor's hyphen
        if "Ø" in text and "Ø" not in self._labels:
            text = re.sub(r"(?<!\w)Ø(?!\w)", "", text)
        if WORD_MARK in text and WORD_MARK in signs:
            text = re.sub(r"(?m)^[ /\[]*#[ #]*|#[ #/\]]*$|(?<=#)#+", "", text)
        if sounds.adds_prosody:
            text = re.sub(r"(?<!\.)(?<!\. )[ˈˌ](?= ?(.))", self._with_place, text)
        found = re.findall(f"[{re.escape(''.join(signs))}]", text)
        texts = text.translate(dict.fromkeys(map(ord, signs), SYLLABLE_MARK)).split("\n")
        if sounds.reader:
            texts = list(retold(replace(words, words=texts), sounds.reader).words)
        elif words.written in ("arpabet", "spelling", "symbols"):
            raise InputError("only the IPA has features of its own; give `features` too")
        transcript = sounds.cut(texts, told)
        if not found:
            return transcript
        labels, names = transcript.batch.labels.copy(), transcript.names
        is_mark = np.array([False, *(name == SYLLABLE_MARK for name in names)]).take(labels)
        if is_mark.sum() != len(found):
            raise InputError("the profile adds or removes boundaries; write them in the inputs")
        numbers = {sign: number for number, sign in enumerate(signs, len(names) + 1)}
        labels[is_mark] = list(map(numbers.__getitem__, found))
        return Transcript([*names, *signs], transcript.batch.with_labels(labels))

    def _with_place(self, mark: re.Match[str]) -> str:
        return mark[0] if self.sounds.is_nucleus(mark[1]) else STRESS_PLACE + mark[0]


def habits_of(words: Sequence[str]) -> Array:
    """(words, `HABITS`) Which of them each word has."""
    return np.array([[bool(re.search(sign, word)) for word in words] for sign in HABITS]).T


def labels_in(words: Batch) -> list[int]:
    """The labels that some word has."""
    return (np.flatnonzero(np.bincount(words.labels)[1:]) + 1).tolist()


def too_long(words: Batch) -> dict[int, str]:
    """Under the index of each word that is past the limit, the cause and the cure."""
    cause = f"the word has over {limits.WORD_LENGTH:,} segments; split it"
    return dict.fromkeys(np.flatnonzero(words.lengths > limits.WORD_LENGTH).tolist(), cause)
