"""The labels of one derivation, which grow as its inputs and its rules bring new segments."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fsa import limits
from fsa.arrays import Array
from fsa.errors import InputError
from fsa.mappings.forms import EMPTY, MORPHEME_MARKS, marks_beside
from fsa.rules.sounds import WORD_MARK, Sounds
from fsa.segments.inventory import Inventory
from fsa.segments.ipa import SYLLABLE_MARK
from fsa.words.batch import Batch
from fsa.words.lexicon import Lexicon
from fsa.words.rows import retold
from fsa.words.segmenter import Transcript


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
        transcript, problems = self._transcribed(words), {}
        batch, labels = transcript.batch, np.zeros(len(transcript.names) + 1, np.intp)
        for number in np.flatnonzero(np.bincount(batch.labels)[1:]).tolist():
            try:
                labels[number + 1] = self.label(self.sounds.own_name(transcript.names[number]))
            except InputError as error:
                labels[number + 1] = 1
                for word in np.unique(batch.owners[batch.labels == number + 1]).tolist():
                    problems[word] = min(error.message, problems.get(word, error.message))
        for word in np.flatnonzero(batch.lengths == 0).tolist():
            if words.words[word].strip(" /[]") not in (EMPTY, "Ø"):
                problems[word] = f"the word has no segments; write {EMPTY} if that is meant"
        return batch.with_labels(labels.take(batch.labels)), too_long(batch) | problems

    def spell(self, words: Batch, spaced: Array) -> list[str]:
        """The words as text: with spaces if `spaced`, or if they would be misread without."""
        texts = words.spell(self.names) if len(words) else []
        rows = np.flatnonzero(~spaced).tolist()
        if rows and not (self.sounds.reader and self.sounds.reader.from_ipa):
            closed = [texts[row].replace(" ", "") for row in rows]
            again = self._transcribed(Lexicon(closed))
            for row, text, back in zip(rows, closed, again.batch.spell(again.names), strict=True):
                if back == texts[row]:
                    texts[row] = text
        return [text or EMPTY for text in texts]

    def surface(self, words: Batch) -> Batch:
        """The words without their morpheme boundaries."""
        return words.select(~self.boundaries(MORPHEME_MARKS))

    def _transcribed(self, words: Lexicon) -> Transcript:
        """The words are cut with a syllable mark for each boundary, which is then put back."""
        sounds, told = self.sounds, words.told
        sounding = set(MORPHEME_MARKS) - set(marks_beside((), told))
        signs = [sign for sign in sounds.boundaries if sign not in sounding]
        text = "\n".join([word.replace("\n", " ") for word in words.words]).replace(EMPTY, "")
        if "Ø" in text and "Ø" not in self._labels:
            text = re.sub(r"(?<!\w)Ø(?!\w)", "", text)
        if WORD_MARK in text and WORD_MARK in signs:
            text = re.sub(r"(?m)^[ /\[]*#[ #]*|#[ #/\]]*$|(?<=#)#+", "", text)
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


def too_long(words: Batch) -> dict[int, str]:
    """Under the index of each word that is past the limit, the cause and the cure."""
    cause = f"the word has over {limits.WORD_LENGTH:,} segments; split it"
    return dict.fromkeys(np.flatnonzero(words.lengths > limits.WORD_LENGTH).tolist(), cause)
