"""The way from a word as it is written to the symbols that a model's machines read."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import product
from typing import Protocol

import numpy as np
import pynini

from fsa import limits
from fsa.archive.schema import stored_as
from fsa.arrays import Array
from fsa.errors import WordError, quote
from fsa.machines import openfst
from fsa.machines.bimachine import Bimachine
from fsa.machines.table import Table
from fsa.notation.allophony import Allophony, Rule
from fsa.notation.opening import OpenSegments
from fsa.notation.positions import Onsets, SyllablePositions, initial_onsets, without_nucleus
from fsa.segments.inventory import Inventory
from fsa.segments.ipa import SYLLABLE_MARK
from fsa.segments.standins import StandIns
from fsa.words.batch import Batch
from fsa.words.lexicon import Lexicon
from fsa.words.reader import Reading, WordReader


class Stage(Protocol):
    """Adds to a word something that its writer left out."""

    @property
    def symbols(self) -> Inventory:
        """What it writes."""

    @property
    def transducer(self) -> openfst.Fst:
        """From the symbols of the stage before to its own, one for one. This is its meaning."""


@stored_as("encoding")
@dataclass(frozen=True, eq=False)
class Encoding:
    """A word reader, and the stages that follow it.

    A word is three things in turn. With open stress and syllable positions:

        text     "AH P AE1"
        tokens   AH0|AH1|AH2   P                AE1     what the reader found
        codes    AH0|AH1|AH2   P/onset|P/coda   AE1     what the stages made of it

    Tokens and codes are numbers in a `Batch`. A segment's or a symbol's number is its label. A
    larger one, written with | above, is open: it stands for several labels, its `readings`.

    Attributes:
        reader: Turns text into tokens.
        positions: Whether each consonant is an onset or a coda.
        onsets: The legal onsets, if words are parsed by maximal onset and their marks ignored.
        rules: Allophone rules, which apply after the positions and so may name them.
    """

    reader: WordReader
    positions: bool = False
    onsets: Onsets | None = None
    rules: tuple[Rule, ...] = ()

    @classmethod
    def of(cls, given: Encoding | Inventory, positions: bool = False) -> Encoding:
        """The encoding in which an inventory's segments are written as they are."""
        return given if isinstance(given, Encoding) else cls(WordReader(given), positions)

    @property
    def inventory(self) -> Inventory:
        """The segments that words are written in."""
        return self.reader.inventory

    @cached_property
    def stages(self) -> list[Stage]:
        """Open segments, then any syllable positions, then any allophones."""
        stages: list[Stage] = [OpenSegments(self.reader.tokens, self._reads_marks)]
        if self.positions:
            stages.append(SyllablePositions(self.inventory, self.onsets))
        if self.rules:
            stages.append(Allophony(stages[-1].symbols, self.rules))
        return stages

    @property
    def symbols(self) -> Inventory:
        """What the machines read, and what constraints are stated over."""
        return self.stages[-1].symbols

    @cached_property
    def transducer(self) -> openfst.Fst:
        """The stages composed: the `standard` transducer from tokens to all their readings."""
        return reduce(pynini.compose, (stage.transducer for stage in self.stages)).arcsort("ilabel")

    @cached_property
    def legal(self) -> Table | None:
        """The acceptor of the symbol strings that some word is read as, unless all are."""
        if len(self.stages) == 1:
            return None
        outputs = openfst.determinize(pynini.project(self.transducer, "output"), limits.STATES)
        return Table.merged(openfst.to_table(openfst.unpack(outputs), len(self.symbols) + 1)[0])

    @property
    def entangled(self) -> bool:
        """Whether one position's reading can limit another's, so that a sum needs `legal`."""
        return bool(self.rules) or self._reads_marks

    @property
    def readings(self) -> list[tuple[int, ...]]:
        """The labels that each code may be read as."""
        return self.reader.tokens.choices if len(self.stages) == 1 else self._bimachine.readings

    def encode(self, words: Sequence[str]) -> Batch:
        """The words as codes."""
        return self.annotate(self.marked(self.reader.read(words), words))

    def attempt(self, words: Sequence[str]) -> Reading:
        """The words' tokens as `marked` gives them, and what is wrong with those that have none."""
        reading = self.reader.attempt(words)
        reading = reading.with_problems(self._vowelless_syllables(reading.batch, words))
        return replace(reading, batch=self.marked(reading.batch, words))

    def marked(self, tokens: Batch, words: Sequence[str]) -> Batch:
        """The words' tokens, with syllable marks only if they matter, and then only valid ones."""
        if causes := self._vowelless_syllables(tokens, words):
            index, cause = next(iter(causes.items()))
            raise WordError(cause, index)
        return tokens if self._reads_marks else tokens.without(self.reader.tokens.mark)

    def _vowelless_syllables(self, tokens: Batch, words: Sequence[str]) -> dict[int, str]:
        mark = self.reader.tokens.mark
        if not self._reads_marks or not (tokens.labels == mark).any():
            return {}
        vowels = np.array(
            [self.inventory.vowels[list(c)].any() for c in self.reader.tokens.choices]
        )
        return {
            index: f"a syllable of {quote(words[index])} has no vowel; move or remove the mark"
            for index in without_nucleus(tokens, vowels, mark).tolist()
        }

    def annotate(self, tokens: Batch) -> Batch:
        """Tokens as codes: this applies the stages."""
        return tokens if len(self.stages) == 1 else self._bimachine.apply(tokens)

    def leaves_open(self, codes: Batch) -> bool:
        """Whether any of these words has several readings."""
        return bool(codes.labels.max(initial=0) > len(self.symbols))

    def segments(self, lexicon: Lexicon) -> Batch:
        """A lexicon's words as segments, just as they are written but without syllable marks."""
        with lexicon.locating():
            return Encoding(self._as_written).encode(lexicon.words)

    def encode_lexicon(self, lexicon: Lexicon) -> Batch:
        """Training words as symbols. What their marks leave open is settled by maximal onset."""
        with lexicon.locating():
            tokens = self.marked(self._as_written.read(lexicon.words), lexicon.words)
        if self._reads_marks:
            by_marks = Encoding(self._as_written, positions=True)
            by_onsets = by_marks.with_maximal_onset(lexicon)
            parsed = by_marks.annotate(tokens).labels
            maximal = by_onsets.annotate(by_onsets.marked(tokens, lexicon.words)).labels
            settled = Batch(np.where(parsed > len(by_marks.symbols), maximal, parsed))
            tokens = by_marks.written(settled, marks=True)
        return self.annotate(tokens)

    def written(self, batch: Batch, marks: bool = False) -> Batch:
        """Symbols as the tokens that are written for them, with syllable marks if asked."""
        labels = self.segment_labels[batch.labels]
        if not (marks and self.positions):
            return batch.with_labels(labels)
        onset = self.symbols.feature("ONSET")[batch.labels] > 0
        begins = (onset | self.inventory.vowels[labels])[1:] & ~onset[:-1] & (labels[:-1] != 0)
        return Batch(np.insert(labels, np.flatnonzero(begins) + 1, self.reader.tokens.mark))

    def spell(self, batch: Batch, marks: bool = False) -> list[str]:
        """Symbols as written words, with syllable marks if asked and known."""
        return self.written(batch, marks).spell([*self.inventory.segments, SYLLABLE_MARK])

    @cached_property
    def segment_labels(self) -> Array:
        """The label of the segment that each symbol is a variant of, of shape (labels,)."""
        return np.array([0, *map(self.inventory.labels.__getitem__, self.symbols.written)])

    def with_optional_stress(self) -> Encoding:
        """The same encoding, in which a word may leave its stress open."""
        return replace(self, reader=replace(self.reader, stress="open"))

    def with_maximal_onset(self, lexicon: Lexicon | Batch, least: int = 1) -> Encoding:
        """The encoding whose legal onsets are those that begin at least `least` of the words."""
        words = lexicon if isinstance(lexicon, Batch) else self.segments(lexicon)
        found = initial_onsets(words, self.inventory.vowels)
        onsets = tuple(sorted(onset for onset, count in found.items() if count >= least))
        return replace(self, positions=True, onsets=onsets)

    def with_stand_ins(self, stand_ins: StandIns) -> Encoding:
        """The encoding with unseen segments, which are onsets where the nearest old ones are."""
        reader = self.reader.with_stand_ins(stand_ins)
        if self.onsets is None:
            return replace(self, reader=reader)
        alike = [
            np.flatnonzero(stand_ins.nearest == i).tolist() for i in range(len(self.inventory) + 1)
        ]
        onsets = (
            variant for onset in self.onsets for variant in product(*(alike[i] for i in onset))
        )
        return replace(self, reader=reader, onsets=tuple(onsets))

    @property
    def _reads_marks(self) -> bool:
        return self.positions and self.onsets is None

    @cached_property
    def _as_written(self) -> WordReader:
        """The reader that leaves nothing open. Its tokens are the first of this one's."""
        tone = self.reader.tone
        return replace(self.reader, stress="written", tone="written" if tone == "open" else tone)

    @cached_property
    def _bimachine(self) -> Bimachine:
        inputs = len(self.reader.tokens.choices) - 1
        return Bimachine.of(openfst.unpack(self.transducer), inputs, len(self.symbols))
