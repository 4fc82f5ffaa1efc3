"""Where speakers divide a word: probabilities for its candidate divisions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from fsa.archive.schema import stored_as
from fsa.arrays import Array, log_softmax
from fsa.division.best import BestDivisions
from fsa.division.candidates import Divisions
from fsa.division.cues import Cues
from fsa.division.explanation import cue_columns
from fsa.division.families import Scope
from fsa.division.phrases import parted_at_gaps
from fsa.division.sounds import Sounds
from fsa.division.told import Pair, as_told, overrulings
from fsa.division.transducer import dividing
from fsa.division.values import Values
from fsa.division.words import Words, read_words
from fsa.errors import InputError, notify, quote
from fsa.machines import openfst
from fsa.machines.trie import first_of_each
from fsa.models.base import BaseModel
from fsa.models.grammar import Grammar
from fsa.models.model import Model
from fsa.segments.ipa import SYLLABLE_MARK
from fsa.tables import Columns, frame
from fsa.words.batch import Batch
from fsa.words.lexicon import Lexicon, as_lexicon
from fsa.words.rows import prepared, report, results

if TYPE_CHECKING:
    from pandas import DataFrame

MOST_DIVISIONS = 10_000
_SEGMENTS_AT_ONCE = 400_000
_FEWER = 20  # times fewer, where each candidate has its sub-words or each word many rows


@stored_as("divider")
@dataclass(frozen=True, eq=False, repr=False)
class Divider(BaseModel):
    """Each junction between two nuclei is a tableau, whose candidates are the places for a break.

    A candidate's penalty is Σ weight × value over its `cues`, plus that of its two sub-words if
    there is a model of `subwords`. A division's probability is the product over its junctions.
    """

    subwords: Model | None = None
    cues: Cues | None = None
    cue_weights: Array = field(default_factory=lambda: np.zeros(0))
    told: dict[Pair, bool] = field(default_factory=dict)  # see `overruled_by`; it is not saved

    @classmethod
    def of(cls, model: BaseModel) -> Divider:
        """A divider as it is, or any other model of words as the judge of the sub-words."""
        if isinstance(model, Divider):
            return model
        if not isinstance(model, Model):
            raise InputError("this model cannot divide words; make one with `fit_divisions`")
        if _knows_only_words(model):
            notify(
                "this model was fitted to whole words, so its probabilities of divisions are "
                "tempered and only rank them; `fit_divisions` makes a divider"
            )
        return cls(model.encoding, model)

    def overruled_by(self, words: Iterable[str]) -> Divider:
        """The divider that joins and parts vowels as any rows that come with the words say."""
        told = overrulings(words, self.reader) if isinstance(words, Lexicon) else {}
        return replace(self, told=told) if told else self

    @property
    def parameters(self) -> int:
        return (self.subwords.parameters if self.subwords else 0) + len(self.cue_weights)

    def show(self) -> DataFrame:
        """Each cue in words, with its weight. A positive weight counts against a division."""
        own = (
            self.subwords.show() if self.subwords else {"constraint": [], "tier": [], "weight": []}
        )
        names = self.cues.names if self.cues else []
        return frame(
            {
                "constraint": [*own["constraint"], *names],
                "tier": [*own["tier"], *["cue"] * len(names)],
                "weight": np.concatenate([own["weight"], self.cue_weights]),
            }
        )

    def score(self, *words: Any, **options: Any) -> Any:
        """Refuses: a division model does not score whole words."""
        raise InputError("this model divides words and does not score them; use `divide`")

    def divide(
        self,
        words: Iterable[str],
        best: int | None = None,
        names: Sequence[str] | None = None,
        *,
        violations: bool = False,
    ) -> DataFrame:
        """Divide words into syllables. A word with fewer than two nuclei is one undivided row.

        Args:
            words: Transcriptions. Any syllable marks in them are ignored.
            best: Keep only so many divisions of each word. At most `MOST_DIVISIONS` are listed.
            names: What to call the words in the result, in place of the transcriptions.
            violations: Give each division a row for each cue that bears on it, with `cue`,
                `value`, `weight` and their product `penalty`.

        Returns:
            `word`, `division` and `probability`, with each word's likeliest division first. A
            word that cannot be read has one row, in which `problem` says why.

        Example:
            >>> maxent.load_model("divisions").divide(["HH OW1 L IY0"], best=1).division.tolist()
            ['HH OW1 . L IY0']
        """
        if best is not None and best < 1:
            raise InputError("`best` must be at least 1")
        if violations and self.subwords is not None and not self._is_weighted_sum:
            raise InputError("only a divider or an edge grammar has violations; give one of those")
        lexicon = prepared(words, self.reader)
        lexicon = lexicon if names is None else replace(lexicon, typed=names)
        read = self.read(lexicon)
        parts = list(self.overruled_by(words)._divided(lexicon, read, best, violations))
        columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        owners = columns.pop("word")
        listed = {k: v.tolist() if v.dtype == object else v for k, v in columns.items()}
        return results(lexicon, listed, read.problems, owners=owners)

    def to_fst(self, words: Iterable[str]) -> openfst.Fst:
        """The `log64` transducer that inserts `.` into these words, with its symbol table.

        pynini builds it from the cues' weights: it intersects the acceptor of all divisions with
        weighted acceptors of the junctions and of the words, and normalises by weight pushing.
        The cues of stems need a state for nearly every string, so the words must be given.

        Args:
            words: Transcriptions.

        Returns:
            A machine with a path for each division, whose weight is -log of its probability.

        Example:
            >>> fst = maxent.load_model("divisions").to_fst(["HH OW1 L IY0"])
            >>> sorted(fst.paths(output_token_type=fst.output_symbols()).ostrings())
            ['HH OW1 . L IY0', 'HH OW1 L . IY0']
        """
        lexicon = prepared(as_lexicon(words).with_variants(self.inventory.segments), self.reader)
        read = self.read(lexicon)
        report(lexicon, read.problems)
        # An open segment and a whole one may be spelled alike, and a name has only one label.
        symbols = list(dict.fromkeys([*read.names, SYLLABLE_MARK]))
        labels = np.array([0, *(symbols.index(name) + 1 for name in read.names)])
        written = read.written.with_labels(labels[read.written.labels])
        kept = np.setdiff1d(first_of_each(written), np.flatnonzero(read.unread))
        divisions = self.candidates(read.segments.take(kept))
        fst = dividing(
            divisions,
            written.take(kept).labels,
            symbols.index(SYLLABLE_MARK) + 1,
            partial(self._cue_penalties, scopes=(Scope.CLUSTER, Scope.JUNCTION)),
            lambda of: self._subword_penalties(of) + self._cue_penalties(of, (Scope.WORD,)),
        )
        return openfst.with_symbols(fst, symbols)

    def read(self, lexicon: Lexicon) -> Words:
        """Words as the model's segments."""
        return read_words(lexicon, self.reader, self.subwords)

    def candidates(self, batch: Batch) -> Divisions:
        """The candidates of words given as segments."""
        if self.cues is None:
            return Divisions.of(batch, self.inventory.vowels)
        return self.cues.candidates(batch)

    def probabilities(self, divisions: Divisions) -> Array:
        """Each candidate's probability at its junction."""
        return np.exp(self.log_probabilities(divisions))

    def log_probabilities(self, divisions: Divisions) -> Array:
        """Their logs, which are NaN at a junction where the model allows no candidate."""
        if not len(divisions):
            return np.zeros(0)
        penalties = self._subword_penalties(divisions) + self._cue_penalties(divisions)
        with np.errstate(invalid="ignore"):
            logs = log_softmax(-penalties, divisions.starts)
        return as_told(logs, divisions, self.told, Sounds(self.inventory)) if self.told else logs

    def _cue_penalties(self, divisions: Divisions, scopes: Sequence[Scope] = (*Scope,)) -> Array:
        if self.cues is None or not len(divisions):
            return np.zeros(len(divisions))
        return Values(self.cues, divisions).penalties(self.cue_weights, scopes)

    def _subword_penalties(self, divisions: Divisions) -> Array:
        if self.subwords is None or not len(divisions):
            return np.zeros(len(divisions))
        parts = divisions.encoded_subwords(self.encoding)
        penalties = self.subwords.penalties(parts).reshape(-1, 2).sum(axis=1)
        if self.cues is not None or not _knows_only_words(self.subwords):
            return penalties
        # Bad words differ by far more than speakers' divisions do.
        least = np.minimum.reduceat(penalties, divisions.starts)
        return np.log1p(penalties - np.nan_to_num(least, posinf=0)[divisions.junctions])

    @property
    def _is_weighted_sum(self) -> bool:
        return isinstance(self.subwords, Grammar) and not _knows_only_words(self.subwords)

    def _divided(
        self,
        lexicon: Lexicon,
        words: Words,
        best: int | None,
        violations: bool,
    ) -> Iterator[Columns]:
        """The result of `divide` for some words at a time, as arrays. `word` has their indices."""
        names = lexicon.typed or lexicon.words
        is_light = self.subwords is None and best == 1 and not violations
        size = _SEGMENTS_AT_ONCE // (1 if is_light else _FEWER)
        stops = np.flatnonzero(np.diff(words.segments.starts // size)) + 1
        for chosen in np.split(np.arange(len(lexicon)), stops):
            segments, written = words.segments, words.written
            if len(stops):
                segments, written = segments.take(chosen), written.take(chosen)
            divisions = self.candidates(segments)
            logs = self.log_probabilities(divisions)
            if divisions.joinable.any():
                typed = [lexicon.words[index] for index in chosen.tolist()]
                logs = parted_at_gaps(logs, divisions, typed, words.readers[-1])
            for index in chosen[segments.owners[divisions.places[np.isnan(logs)]]].tolist():
                cause = f"the model allows no division of {quote(names[index])}; smooth it"
                words.problems[index] = cause
            logs[np.isnan(logs)] = 0
            found = BestDivisions.of(divisions, logs, best or MOST_DIVISIONS)
            if best is None:
                for index in chosen[np.flatnonzero(np.bincount(found.words) == MOST_DIVISIONS)]:
                    notify(
                        f"{quote(names[index])}: only its {MOST_DIVISIONS:,} likeliest are listed"
                    )
            texts = np.fromiter(found.spell(divisions, written, words.names), object)
            columns = {
                "word": chosen[found.words],
                "division": texts,
                "probability": found.probabilities,
            }
            if violations:
                rows, cues = cue_columns(
                    divisions, found, self.subwords, self.cues, self.cue_weights
                )
                columns = {name: column[rows] for name, column in columns.items()} | cues
            if words.problems:  # a word that cannot be divided keeps one row
                is_again = np.diff(columns["word"], prepend=-1) == 0
                kept = ~(is_again & np.isin(columns["word"], list(words.problems)))
                columns = {name: column[kept] for name, column in columns.items()}
            yield columns


def _knows_only_words(model: Model | None) -> bool:
    """Whether a model is a distribution over whole words, and so was not weighted to divide."""
    return model is not None and bool(np.isfinite(model.log_normalizer))
