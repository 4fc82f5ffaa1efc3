"""Inputs and outputs as text: words that may be empty, and may have boundaries inside them."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count

import numpy as np

from fsa import limits
from fsa.arrays import Array
from fsa.errors import WordError
from fsa.mappings.edits import ADVANCE, DELAYED, FUSE, MERGED, MORPHEME_MARKS, ROOT_MARK, Edits
from fsa.mappings.gen import PLAIN_GEN, Gen
from fsa.mappings.structure import FOOT_MARKS, MAIN, SECONDARY, positioned
from fsa.segments.affricates import TIED
from fsa.segments.ipa import SYLLABLE_MARK
from fsa.words.batch import Batch
from fsa.words.chunks import character_codes
from fsa.words.profile import SPACE, Profile
from fsa.words.reader import WordReader

EMPTY = "∅"
_TYPED_EMPTY = "Ø"  # the usual stand-in for ∅, as a whole word or morpheme
_AROUND = " /[]|#"


def marks_beside(
    segments: Collection[str], profile: Profile | None = None, gen: Gen = PLAIN_GEN
) -> tuple[str, ...]:
    """The boundaries that words may have: all but those that some sound is spelled with."""
    rows = profile.rows.items() if profile else ()
    signs = [sign for sign, sound in rows if sound not in ("", SYLLABLE_MARK, SPACE, sign)]
    letters = "".join(segments) + "".join(signs).replace(SYLLABLE_MARK, "")
    marks = (mark for mark in (SYLLABLE_MARK, *MORPHEME_MARKS, ROOT_MARK) if mark not in letters)
    return (*marks, *(FOOT_MARKS if gen.structure == "feet" else ()))


@dataclass(frozen=True, eq=False)
class Stretches:
    """Words cut at their boundaries, so that a word reader meets only segments.

    Attributes:
        texts: The distinct stretches, none of them empty.
        numbers: (stretches,) Each stretch's place in `texts`, or -1 if it is empty.
        closers: (stretches,) What follows each: 0 for the word's end, or a boundary from 1.
    """

    texts: list[str]
    numbers: Array
    closers: Array

    @classmethod
    def of(cls, words: Sequence[str], marks: Sequence[str], segments: Collection[str]) -> Stretches:
        """Cut words, and take off the slashes, brackets, bars or `#` around them."""
        WordReader.check_text(words)
        around = "".join(sign for sign in _AROUND if sign not in "".join(segments))
        text = "\n".join([*words, ""])
        if text.count("\n") != len(words) or any(sign in text for sign in around.strip()):
            text = "".join([word.replace("\n", " ").strip(around) + "\n" for word in words])
        text = text.replace(EMPTY, "")
        codes = character_codes(text)
        closers = np.full(len(codes), -1, np.int8)  # (characters,)
        for number, mark in enumerate(["\n", *marks]):
            closers += np.int8(number + 1) * (codes == ord(mark))
            text = text.replace(mark, "\n")
        stretches = list(map(str.strip, text.split("\n")[:-1]))
        if _TYPED_EMPTY in text and _TYPED_EMPTY not in segments:
            stretches = ["" if stretch == _TYPED_EMPTY else stretch for stretch in stretches]
        numbers = dict(zip(dict.fromkeys(["", *stretches]), count(-1)))
        return cls(
            list(numbers)[1:],
            np.fromiter(map(numbers.__getitem__, stretches), np.intp, len(stretches)),
            closers.compress(closers >= 0).astype(np.intp),
        )

    @cached_property
    def owners(self) -> Array:
        """(stretches,) The word that each is in."""
        return np.cumsum(self.closers == 0) - (self.closers == 0)

    @cached_property
    def first_words(self) -> Array:
        """(texts,) The first word that has each."""
        firsts = np.unique(self.numbers, return_index=True)[1]
        return self.owners[firsts[len(firsts) - len(self.texts) :]]

    def joined(self, read: Batch, segments: int) -> Batch:
        """The words, from the labels of the `texts`. Boundaries are numbered after the segments."""
        stretches = Batch(np.append(read.labels, 0)).take(self.numbers)
        labels = stretches.labels.copy()
        labels[stretches.ends] = np.where(self.closers > 0, self.closers + segments, 0)
        words = Batch(labels)
        if (too_long := words.lengths > limits.WORD_LENGTH).any():
            word = int(too_long.argmax())
            raise WordError(f"the word has over {limits.WORD_LENGTH:,} segments; split it", word)
        return words


@dataclass(frozen=True, eq=False)
class Forms:
    """Reads and writes words in the segments of a word reader, and in the boundaries."""

    words: WordReader
    gen: Gen = PLAIN_GEN

    @cached_property
    def reader(self) -> WordReader:
        """The reader that leaves nothing open: an input's stress and tone are as it is written."""
        tone = "written" if self.words.tone == "open" else self.words.tone
        return replace(self.words, stress="written", tone=tone)

    @cached_property
    def marks(self) -> tuple[str, ...]:
        """The boundaries."""
        return marks_beside(self.words.inventory.segments, self.words.profile, self.gen)

    @cached_property
    def edits(self) -> Edits:
        """GEN's edits over the segments and boundaries. A boundary is 0 for every feature."""
        table, gen = self.words.inventory, self.gen
        own = positioned(table, gen.structure) if gen.structure else table
        symbols = replace(
            own,
            segments=own.segments + self.marks,
            values=np.pad(own.values, ((0, len(self.marks)), (0, 0))),
            bases=own.bases and own.bases + self.marks,
        )
        return Edits(symbols, len(own), table, gen.structure, gen.metathesis, gen.coalescence)

    def cut(self, words: Sequence[str]) -> Stretches:
        """The words' stretches between boundaries."""
        table = self.words.inventory
        if self.gen.structure == "feet" and not re.search(r"\d", "".join(table.segments)):
            WordReader.check_text(words)
            words = _with_stress_marks(words, self.edits.symbols.members(self.edits.nuclei))
        return Stretches.of(words, self.marks, table.segments)

    def read(self, words: Sequence[str]) -> Batch:
        """The words' labels. Raises `WordError` for the first that cannot be read."""
        stretches = self.cut(words)
        try:
            read = self.reader.read(stretches.texts) if stretches.texts else Batch.of([])
        except WordError as error:
            raise WordError(error.message, int(stretches.first_words[error.index])) from None
        return stretches.joined(read, self.edits.segments)

    def spell(self, words: Batch, like: Sequence[str], read: Batch | None = None) -> list[str]:
        """The words as text, each spaced if the word that it is to be `like` is.

        So is one that would otherwise be read as other segments, as `t s` would beside `ts`.
        `like` has a word for each, or one for all. If they have been `read`, a word that is
        the same as its one need not be read back.
        """
        like = [*like] * len(words) if len(like) == 1 else like
        words = words.with_labels(self.edits.bases[words.labels])
        spelled, meant = words.spell(self.edits.symbols.segments), words.strings()
        if self.gen.structure == "feet":
            spelled = [re.sub(r"(?<=[(ˈˌ]) | (?=\))", "", word) for word in spelled]
        if self.words.from_ipa:  # these are always spaced
            return [word or EMPTY for word in spelled]
        is_spaced = self.words.spaced and not (self.gen.inserted or self.gen.structure)
        singles = self.words.inventory.labels if is_spaced else ()
        known, unspaced = read.strings() if read else [None] * len(words), {}
        for row, word in enumerate(like):
            if " " not in word.strip() and word not in singles:
                text = spelled[row].replace(" ", "")
                if text == word and meant[row] == known[row]:
                    spelled[row] = text
                else:
                    unspaced[row] = text
        if unspaced:
            stretches = self.cut(list(unspaced.values()))
            again = self.reader.attempt(stretches.texts).batch if stretches.texts else Batch.of([])
            back = stretches.joined(again, self.edits.segments).strings()
            for (row, text), own in zip(unspaced.items(), back, strict=True):
                if own == meant[row]:
                    spelled[row] = text
        if self.gen.inserted:
            spelled = list(map(self._typed_like, spelled, like))
        return [word or EMPTY for word in spelled]

    def _typed_like(self, word: str, like: str) -> str:
        """With no table, an output has g for ɡ and tʃ for t͡ʃ if its input has such signs."""
        pairs = {pair: tied for pair, tied in self.words.profile.rows.items() if pair in TIED}
        if any(pair in like for pair in pairs):
            for pair, tied in pairs.items():
                word = word.replace(tied, pair)
        return word.replace("ɡ", "g") if "g" in like else word

    def alignment(self, input: Sequence[int], edits: Sequence[int]) -> str:
        """A correspondence as text: `h u n d:t`, `∅:ʔ a t:∅`, a swap `s< t>`, a fusion `m&p:m`."""
        names, alphabet = (EMPTY, *self.edits.symbols.written), self.edits
        kinds = alphabet.kinds[list(edits[:-1])].tolist()
        labels = iter(input)
        read = [names[0 if alphabet.inserts[edit] else next(labels)] for edit in edits[:-1]]
        for first, kind in enumerate(kinds):
            if kind == ADVANCE:
                second = kinds.index(DELAYED, first)
                read[first], read[second] = read[second], read[first]
            elif kind == FUSE:
                read[first] += "&" + read[kinds.index(MERGED, first)]
        pairs = []
        for before, edit, kind in zip(read, edits, kinds, strict=False):
            after = names[alphabet.outputs[edit]]
            pair = (
                after
                if before == after or alphabet.built[alphabet.outputs[edit]]
                else f"{before}:{after}"
            )
            pairs += [] if kind == MERGED else [pair + {ADVANCE: "<", DELAYED: ">"}.get(kind, "")]
        return " ".join(pairs)


def _with_stress_marks(words: Sequence[str], vowels: Sequence[str]) -> Sequence[str]:
    """The words with a stress mark before a vowel in the place of a digit after it, as in `L1`."""
    text = "\n".join(words)
    if not re.search("[012]", text) or text.count("\n") >= len(words):
        return words
    for digit, mark in ("1", MAIN), ("2", SECONDARY), ("0", ""):
        for vowel in sorted(vowels, key=len, reverse=True):
            text = text.replace(vowel + digit, mark + vowel)
    return text.split("\n")
