"""The measures of the UCI Phonotactic Calculator, neighbourhood density and syllable frequency.

The positional scores are those of Vitevitch and Luce (2004), and smoothing is add-one.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from fsa.arrays import Array
from fsa.errors import notify
from fsa.files import PathLike
from fsa.models.base import BaseModel
from fsa.tables import Columns
from fsa.words.batch import Batch
from fsa.words.lexicon import Lexicon, as_lexicon
from fsa.words.rows import results
from maxent.evaluation.alignment import Aligned
from maxent.evaluation.neighbours import neighbourhood_density
from maxent.evaluation.syllable_frequency import syllable_measures
from maxent.phonotactics.counts import padded_ngrams
from maxent.phonotactics.training import Words

if TYPE_CHECKING:
    from pandas import DataFrame

_POSITIONS = 100  # the calculator smooths this many positions and no more


def measures(train: Words, test: Words, model: BaseModel | PathLike | None = None) -> DataFrame:
    """The UCI calculator's measures of some words against a lexicon, and some others.

    Args:
        train: The lexicon. With frequencies, there are `_freq_weighted` columns too, which weigh
            each word by ln(frequency).
        test: The words to measure. One that leaves its stress open takes that of the same word
            in the lexicon, or else the likeliest, and a column `transcription` shows it.
        model: What divides both lists into syllables where their marks do not. The default is
            that of `syllables` for the lexicon.

    Returns:
        `word`, any `other_columns` of the test words, `word_len`, the calculator's columns and
        `neighbourhood_density`. `uni_prob` and `bi_prob` are natural logs. Then, if the lexicon
        can be divided, `syllable_count`, `mean_log_syllable_frequency` and
        `first_syllable_frequency`; with frequencies, the last two by `_token` as well.

    Example:
        >>> maxent.measures(["k a t", "b a t"], ["m a t"]).neighbourhood_density.tolist()
        [2]
    """
    train, test = Lexicon.of(train), as_lexicon(test)
    words = Aligned.of(train, test)
    known, batch, size, width = words.train, words.test, words.seen, len(words.names) + 1
    weightings = {"": np.ones(len(known))} | _log_frequencies(words.lexicon)
    columns: Columns = {"word_len": batch.lengths}
    for name in "uni_prob", "bi_prob", "pos_uni_score", "pos_bi_score":
        measure = _NgramMeasure(name, known, batch, size, width)
        for smoothed in "", "_smoothed":
            for weighted, weights in weightings.items():
                columns[name + weighted + smoothed] = measure.scores(weights, bool(smoothed))
    columns["neighbourhood_density"] = neighbourhood_density(known, batch)
    columns |= syllable_measures(train, test, words, model)
    shown = words.respelled, batch.take(words.respelled).spell(words.names)
    return results(words.given, columns, words.problems, [shown])


def _log_frequencies(lexicon: Lexicon) -> dict[str, Array]:
    if lexicon.frequencies is None:
        return {}
    frequencies = lexicon.weights("token")
    zero, low, one = (int(n.sum()) for n in (frequencies == 0, frequencies < 1, frequencies == 1))
    if low or one:
        message = (
            f"weighting by ln(frequency) drops the {one:,} training words of frequency 1 and "
            f"subtracts the {low - zero:,} below 1"
        )
        if zero:
            message += f"; the {zero:,} of frequency 0 have no logarithm and are dropped too"
        notify(message)
    return {"_freq_weighted": np.log(np.where(frequencies > 0, frequencies, 1))}


class _NgramMeasure:
    """One kind of event, an outcome in a context, counted in training and looked up in test.

    Args:
        name: The measure's column.
        train: The lexicon.
        test: The words to measure.
        size: How many segments training has. Their labels come first.
        width: How many labels there are in all, with the boundary.
    """

    def __init__(self, name: str, train: Batch, test: Batch, size: int, width: int) -> None:
        self._positional, self._paired = name.startswith("pos"), "bi" in name
        self._outcomes = {"bi_prob": size + 1, "pos_bi_score": size**2}.get(name, size)
        self._owners, self._contexts, grams = self._events(train, width)
        self._asked_by, contexts, asked = self._events(test, width)
        self._words = len(test)
        # Grams are numbered as training has them. Of the last two numbers, one is for the other
        # grams of known segments and one for those with an unknown segment.
        attested = np.bincount(grams, minlength=width**2) > 0
        is_known = np.maximum(*np.divmod(np.arange(width**2), width)) <= size
        self._kinds = int(attested.sum()) + 2
        unattested = np.where(is_known, self._kinds - 2, self._kinds - 1)
        numbers = np.where(attested, np.cumsum(attested) - 1, unattested)
        self._cells = self._contexts * self._kinds + numbers[grams]
        self._asked = contexts * self._kinds + numbers[asked]
        self._rows = 1 + int(max(self._contexts.max(initial=0), contexts.max(initial=0)))

    def _events(self, batch: Batch, width: int) -> tuple[Array, Array, Array]:
        """Each event's word, its context, and its unigram or bigram."""
        grams = padded_ngrams(batch, 2 if self._paired else 1, width)
        if not self._paired:
            kept = batch.labels > 0
        elif self._positional:
            kept = (batch.labels > 0) & (batch.depths > 0)
        else:  # only these bigrams include the word's edges
            kept = np.ones(len(grams), bool)
        contexts = batch.depths if self._positional else grams // width
        return batch.owners[kept], contexts[kept], grams[kept]

    def scores(self, weights: Array, smoothed: bool) -> Array:
        """Each test word's score, with the training words so weighted."""
        counts = np.bincount(self._cells, weights[self._owners], self._rows * self._kinds)
        counts = counts.reshape(self._rows, self._kinds)
        added = np.full((self._rows, 1), smoothed)  # the pseudocount in each context
        if self._positional:
            added[_POSITIONS:] = 0
        totals = counts.sum(axis=1, keepdims=True) + added * self._outcomes
        with np.errstate(divide="ignore", invalid="ignore"):
            shares = np.where((counts != 0) | (added > 0), (counts + added) / totals, 0)
            shares[:, -1] = 0
            terms = shares if self._positional else np.log(shares)
        sums = np.bincount(self._asked_by, terms.ravel()[self._asked], self._words)
        return sums + 1 if self._positional else sums  # the calculator starts that sum from 1
