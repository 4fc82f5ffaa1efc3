"""A word's way into a divider: as the segments that it reads, and as those that it writes back."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from fsa.arrays import Array
from fsa.errors import listing, notify
from fsa.models.completion import completed
from fsa.models.scorer import Scorer
from fsa.segments.standins import StandIns
from fsa.words.batch import Batch
from fsa.words.lexicon import Lexicon
from fsa.words.reader import WordReader


class Words(NamedTuple):
    """Words that are ready to divide.

    Attributes:
        segments: The words in the model's own segments.
        written: The same positions as the user wrote them, by `names` from 1.
        names: The model's segments, and then any others.
        breaks: The position of the segment after each syllable mark.
        problems: Under the index of each word that cannot be read, why.
        readers: Those whose tokens, one reader's after another's, the `names` are.
    """

    segments: Batch
    written: Batch
    names: tuple[str, ...]
    breaks: Array
    problems: dict[int, str]
    readers: tuple[WordReader, ...]

    @property
    def unread(self) -> Array:
        """The mask of the words that could not be read."""
        return np.isin(np.arange(len(self.segments)), list(self.problems))


def read_words(lexicon: Lexicon, reader: WordReader, scorer: Scorer | None = None) -> Words:
    """Read words as `score` does. A `scorer` gives its likeliest stress to those that have none."""
    with lexicon.locating():
        reading = reader.attempt(lexicon.words)
    written, breaks = _without_marks(reading.batch, reader.tokens.mark)
    written = written if scorer is None else completed(written, scorer)
    segments, names = written.with_labels(_plainest(reader).take(written.labels)), _names(reader)
    if not reading.unseen:
        return Words(segments, written, names, breaks, reading.problems, (reader,))

    # The words with new segments are read apart, so that they change nothing for the others.
    stand_ins = StandIns.of(reader.inventory, set().union(*reading.unseen.values()))
    substitutes, rows = stand_ins.substitutes(), np.array(sorted(reading.unseen))
    pairs = listing(f"{s.name} as {substitutes[s].name}" for s in stand_ins.asked)
    notify(f"segments that training never saw are divided as the most similar: {pairs}")
    wider = reader.with_stand_ins(stand_ins)
    again = wider.attempt(lexicon.words)
    every, breaks = _without_marks(again.batch, wider.tokens.mark)
    new = every.take(rows)
    nearest = new.with_labels(stand_ins.nearest[_plainest(wider)][new.labels])
    renumbered = new.with_labels(np.where(new.labels, new.labels + len(names), 0))
    segments, written = segments.with_words(rows, nearest), written.with_words(rows, renumbered)
    return Words(segments, written, names + _names(wider), breaks, again.problems, (reader, wider))


def _names(reader: WordReader) -> tuple[str, ...]:
    return tuple(reader.tokens.spell(Batch.of([t] for t in range(1, len(reader.tokens.choices)))))


def as_segments(tokens: Batch, reader: WordReader) -> tuple[Batch, Array]:
    """Tokens as segments, and the position there of the segment after each syllable mark."""
    words, breaks = _without_marks(tokens, reader.tokens.mark)
    return words.with_labels(_plainest(reader)[words.labels]), breaks


def _without_marks(tokens: Batch, mark: int) -> tuple[Batch, Array]:
    marks = np.flatnonzero(tokens.labels == mark)
    if not len(marks):
        return tokens, marks
    return Batch(np.delete(tokens.labels, marks)), np.unique(marks - np.arange(len(marks)))


def _plainest(reader: WordReader) -> Array:
    """The label of each token. One that leaves its stress or tone open has none, if it can."""
    parsed = (None, *reader.inventory.parsed)

    def prosody(label: int) -> tuple[bool, bool]:
        segment = parsed[label]
        return (False, False) if segment is None else (bool(segment.stress), bool(segment.tone))

    return np.array([min(labels, key=prosody, default=0) for labels in reader.tokens.choices])
