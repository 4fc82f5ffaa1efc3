"""The noise ceiling, which the raters' disagreement puts on any correlation with their means."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from fsa.arrays import Array, offsets

_FEWEST_SPLITS, _MOST_SPLITS = 5, 200
_RESPONSES_SPLIT = 4_000_000  # in all; a large study needs few splits


@dataclass(frozen=True, eq=False)
class Responses:
    """Single responses. Each array has the shape (responses,).

    Attributes:
        words: The number of the word that was rated, from 0.
        ratings: The rating.
        raters: The number of the rater, from 0. Where that is not known, each has its own.
    """

    words: Array
    ratings: Array
    raters: Array

    def of_words(self, chosen: Array) -> Responses:
        """The responses to the words in a mask, which are numbered afresh."""
        kept = chosen[self.words]
        numbers = np.cumsum(chosen) - 1
        return Responses(numbers[self.words[kept]], self.ratings[kept], self.raters[kept])

    @property
    def are_repeated(self) -> bool:
        """Whether most words have several, so that these are not means with a few duplicates."""
        return bool((np.bincount(self.words) > 1).mean() > 0.5)


def ceiling(responses: Responses, seed: int = 0) -> float:
    """The correlation that the words' true means are expected to have with the observed ones.

    It is the square root of the reliability of the means, by Rulon's (1939) split halves: how the
    halves of a word's responses differ shows how noisy its mean is. Raters are split, and not
    responses, so that one who rates every word high adds no noise. It is NaN if there is too little
    to go on.
    """
    words, ratings = responses.words, responses.ratings
    sizes = np.bincount(words)  # (words,)
    means, split = np.bincount(words, ratings) / sizes, sizes > 1
    if split.sum() < 3 or not np.ptp(means):
        return np.nan
    halves = sizes // 2
    in_first_half = np.arange(len(words)) < np.repeat(offsets(sizes)[:-1] + halves, sizes)
    random, variances = np.random.default_rng(seed), []
    for _ in range(np.clip(_RESPONSES_SPLIT // len(words), _FEWEST_SPLITS, _MOST_SPLITS)):
        turns = random.permutation(responses.raters.max() + 1)[responses.raters]
        first = np.lexsort((turns, words))[in_first_half]
        totals = np.bincount(words[first], ratings[first], len(sizes))
        # Scaled so, the first half's excess has the variance of one response.
        scales = np.sqrt(halves * (sizes - halves) / sizes)
        variances.append(np.var((totals - halves * means)[split] / scales[split], ddof=1))
    noise = np.mean(variances) * np.mean(1 / sizes)
    return float(np.sqrt(max(0, 1 - noise / means.var(ddof=1))))
