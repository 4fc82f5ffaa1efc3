"""What every model of word shapes can do for its user: score, sample and export."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np
import pynini

from fsa.arrays import Array
from fsa.errors import InputError, listing
from fsa.machines import openfst
from fsa.models import languages, sampling
from fsa.models.norms import FEWEST_WORDS, Norms
from fsa.models.scorer import Scorer
from fsa.segments.standins import StandIns
from fsa.tables import Columns
from fsa.words.batch import Batch
from fsa.words.lexicon import Lexicon
from fsa.words.reader import Reading
from fsa.words.rows import prepared, results

if TYPE_CHECKING:
    from pandas import DataFrame

Engine = Literal["table", "pynini"]
Measure = Callable[["Model", Batch, Array], Columns]
"""More columns of a score table, given a model, some encoded words and their penalties."""
SCORE_COLUMNS = ("word", "penalty", "logprob")
_CHUNK = 8_192  # words at a time, so that the working arrays stay in the processor's cache


@dataclass(frozen=True)
class LanguageScore:
    """A set of words scored as one.

    Attributes:
        penalty: -log Σ exp(-penalty) over its words, which is -inf if the sum diverges.
        logprob: The log of their total probability, or NaN if the model has none.
        best: The `score` table of the words whose best readings are likeliest.
    """

    penalty: float
    logprob: float
    best: DataFrame


class _Scores(NamedTuple):
    columns: Columns
    faults: Reading  # the words that could not be read; its batch is empty
    respelled: list[tuple[Array, list[str]]]  # some rows, and the segments used for each


@dataclass(frozen=True, eq=False, repr=False)
class Model(Scorer):
    """A grammar, a PDFA, an n-gram machine or a class bigram.

    Attributes:
        norms: What its real words score, if it knows.
    """

    norms: Norms | None = field(default=None, kw_only=True)

    def score(
        self,
        words: Iterable[str],
        *,
        violations: bool = False,
        engine: Engine = "table",
        names: Sequence[str] | None = None,
        percentiles: bool = False,
        measures: Sequence[Measure] = (),
    ) -> DataFrame:
        """Score words. One that leaves its stress, tone or syllables open sums over them.

        Args:
            words: Transcriptions, or a `Lexicon`, whose `other_columns` are carried along.
            violations: Add a column for each constraint, counted on each word's best reading.
            engine: `table` walks all the words through arrays at once. `pynini` composes each
                word with the machines, which gives the same numbers far more slowly.
            names: What to call the words in the result, in place of the transcriptions.
            percentiles: Add `percentile`: the percentage of the real words with as many segments
                that score no better. It is NaN for a length that few real words have.
            measures: Functions that give more columns, from the model, the encoded words and
                their penalties.

        Returns:
            `word`, `penalty` (lower is better) and `logprob` (a natural log), with a row for each
            word in order, under the index of a Series. Where any word was respelled,
            `transcription` has its segments; where any cannot be read, `problem` says why.

        Example:
            >>> scores = maxent.load_model("english").score(["B L IH1 K", "ˈbnɪk"])
            >>> bool(scores.penalty[0] < scores.penalty[1])
            True
        """
        if engine not in ("table", "pynini"):
            raise InputError(f"unknown engine {engine!r}; use table or pynini")
        lexicon = prepared(words, self.reader)
        lexicon = lexicon if names is None else replace(lexicon, typed=names)
        measures = [*[_percentiles] * percentiles, *measures, *[_violations] * violations]
        scores, faults, respelled = self._scores(lexicon, measures, engine)
        problems = faults.hopeless
        if faults.unseen:  # those words are scored again, by a model with stand-ins
            stand_ins = StandIns.of(self.inventory, set().union(*faults.unseen.values()))
            rows = sorted(faults.unseen)
            model, others = self.with_stand_ins(stand_ins), lexicon.take(rows)
            if model.reader.substitutes:
                others = replace(others, changed=frozenset(range(len(rows))))
            again, failed, also_respelled = model._scores(others, measures, engine)
            for name, column in again.items():
                scores[name] = scores[name].astype(np.result_type(scores[name], column))
                scores[name][rows] = column
            problems |= {rows[place]: cause for place, cause in failed.problems.items()}
            respelled += [(np.array(rows)[places], texts) for places, texts in also_respelled]
        scores = {k: v.tolist() if v.dtype == object else v for k, v in scores.items()}
        return results(lexicon, scores, problems, respelled)

    def _scores(self, lexicon: Lexicon, measures: Sequence[Measure], engine: Engine) -> _Scores:
        """The words' numbers, by the model's own segments alone."""
        parts: list[Columns] = []
        faults, respelled = Reading(Batch.of([])), []
        is_respelled = np.zeros(len(lexicon), bool)
        is_respelled[list(lexicon.changed)] = True
        for first in range(0, max(len(lexicon), 1), _CHUNK):
            reading = self.encoding.attempt(lexicon.words[first : first + _CHUNK])  # text → tokens
            tokens = reading.batch
            faults.problems.update((first + i, cause) for i, cause in reading.problems.items())
            faults.unseen.update((first + i, segments) for i, segments in reading.unseen.items())
            is_respelled[first + reading.respelled] = True
            if len(rows := np.flatnonzero(is_respelled[first : first + _CHUNK])):
                respelled.append((first + rows, self.reader.tokens.spell(tokens.take(rows))))
            batch = self.encoding.annotate(tokens)  # tokens → symbols
            by_table = engine == "table"
            penalties = self.penalties(batch) if by_table else self.composed_penalties(tokens)
            parts.append({"penalty": penalties, "logprob": self.logprob(penalties, batch)})
            for measure in measures:
                more = measure(self, batch, penalties)
                if taken := more.keys() & parts[-1].keys():
                    raise InputError(
                        f"two columns would be {listing(taken)}; rename the constraint"
                    )
                parts[-1] |= more
        columns = parts[0]
        if len(parts) > 1:
            columns = {name: np.concatenate([part[name] for part in parts]) for name in columns}
        return _Scores(columns, faults, respelled)

    def violations(self, batch: Batch) -> Columns:
        """Each constraint's violations by words given as symbols."""
        raise InputError(
            "only a constraint grammar has violations; `show` lists this model's probabilities"
        )

    def score_language(self, language: openfst.Fst | str, best: int = 10) -> LanguageScore:
        """Score a set of words as one, however many it has.

        Args:
            language: A pynini acceptor over the segments, whose own weights add to the
                penalties; or a pattern, for all the words that have a match of it.
            best: How many of its likeliest words to list.

        Returns:
            The set's `penalty` and `logprob`, and the `best` words with their scores.

        Example:
            >>> bigram = maxent.fit_ngram(["p a", "t a", "p a t a"])
            >>> bigram.score_language("# p", best=1).best.word.tolist()
            ['p a']
        """
        penalty, logprob, words = languages.score_language(self, language, best)
        return LanguageScore(penalty, logprob, self.score(words))

    def sample(
        self,
        count: int,
        seed: int | None = None,
        *,
        pattern: str | None = None,
        length: int | tuple[int, int] | None = None,
        penalty: tuple[float, float] | None = None,
        exclude: Iterable[str] = (),
        distinct: bool = False,
        marks: bool = False,
    ) -> list[str]:
        """Draw words exactly from the model's distribution, given that they meet every condition.

        Args:
            count: The number of words.
            seed: Makes the draw repeatable.
            pattern: Must match somewhere in the word. Anchor it with `#`.
            length: The number of segments, or its least and its most.
            penalty: The lowest and the highest penalty.
            exclude: Words that must not appear. One without stress stands for every stress.
            distinct: Draw no word twice.
            marks: Write syllable marks, if the model has syllable positions.

        Returns:
            The words, with spaces between their segments.

        Example:
            >>> bigram = maxent.fit_ngram(["p a", "t a", "p a t a"], smoothing="none")
            >>> bigram.sample(2, seed=0, pattern="# t", length=2)
            ['t a', 't a']
        """
        conditions = sampling.Conditions(pattern, length, penalty, exclude, distinct)
        return sampling.sample(self, count, seed, conditions, marks)

    def to_fst(self) -> openfst.Fst:
        """The `log64` acceptor that gives each word its penalty, with its symbol table attached.

        It reads the words' own segments, with no boundary symbols. With syllable positions it
        has a path for each parse, which the log semiring sums.
        """
        fst = self.machine.to_fst()
        if self.encoding.symbols is not self.inventory:
            words = languages.all_words(len(self.inventory))
            fst = pynini.compose(words @ self.stages, fst).project("input").arcsort("ilabel")
        return openfst.with_symbols(fst, self.inventory.segments)


def _percentiles(model: Model, codes: Batch, penalties: Array) -> Columns:
    if model.norms is None:
        raise InputError(
            "this model does not know what real words score, so it has no `percentiles`; "
            "fit a grammar or a wordlikeness model "
            f"to a list with {FEWEST_WORDS} or more words of one length"
        )
    return {"percentile": model.norms.percentiles(penalties, codes.lengths)}


def _violations(model: Model, codes: Batch, penalties: Array) -> Columns:
    counts, possible = model.violations(model.likeliest(codes)), np.isfinite(penalties)
    if possible.all():
        return counts
    return {name: np.where(possible, column, np.nan) for name, column in counts.items()}
