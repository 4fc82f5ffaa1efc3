"""What real words score, so that a penalty can be given as a percentile."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from fsa.archive.schema import stored_as
from fsa.arrays import Array

FEWEST_WORDS = 20
"""A length with fewer real words has no percentiles, as each word would move them by over 5."""
_TIE = 1e-9  # penalties this close differ only by rounding


@stored_as("norms")
@dataclass(frozen=True, eq=False)
class Norms:
    """Real words' penalties, by their number of segments.

    Attributes:
        lengths: (lengths,) Those that enough words have.
        quantiles: (lengths, 100) The penalty in the middle of each hundredth of those words.
    """

    lengths: Array
    quantiles: Array

    @classmethod
    def of(cls, penalties: Array, lengths: Array) -> Norms | None:
        """The norms of words with these penalties and lengths, unless there are too few."""
        common = np.flatnonzero(np.bincount(lengths) >= FEWEST_WORDS)
        middles = (np.arange(100) + 0.5) / 100
        rows = [
            np.quantile(penalties[lengths == n], middles, method="inverted_cdf") for n in common
        ]
        return cls(common, np.array(rows)) if rows else None

    def percentiles(self, penalties: Array, lengths: Array) -> Array:
        """For each word, the percentage of real words of its length that score no better."""
        found = np.full(len(penalties), np.nan)
        for length, quantiles in zip(self.lengths, self.quantiles, strict=True):
            words = np.flatnonzero(lengths == length)
            found[words] = 100 - np.searchsorted(quantiles, penalties[words] - _TIE)
        return found
