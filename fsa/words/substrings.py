"""Parts of words, such as onsets or suffixes, which are named by where they lie and not copied."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fsa.arrays import Array, offsets, spans
from fsa.words.batch import Batch


class Substrings(NamedTuple):
    """Parts of one array of labels: `lengths` labels from `starts`, leftwards if `step` is -1."""

    labels: Array
    starts: Array
    lengths: Array
    step: int = 1

    @classmethod
    def of(cls, batch: Batch, step: int = 1) -> Substrings:
        """Whole words, read from the left or from the right."""
        return cls(batch.labels, batch.starts if step > 0 else batch.ends - 1, batch.lengths, step)

    def take(self, chosen: Array) -> Substrings:
        """The chosen strings."""
        return self._replace(starts=self.starts[chosen], lengths=self.lengths[chosen])

    def reversed(self) -> Substrings:
        """The same strings, read the other way."""
        return self._replace(starts=self.starts + (self.lengths - 1) * self.step, step=-self.step)

    def truncated(self, most: int) -> Substrings:
        """The first `most` labels that are read of each."""
        return self._replace(lengths=np.minimum(self.lengths, most))

    def batch(self) -> Batch:
        """The strings as words, each in the order in which it is read."""
        labels = np.zeros(int(self.lengths.sum()) + len(self.lengths), np.intp)
        places = spans(self.step * self.starts, self.lengths) * self.step
        labels[spans(offsets(self.lengths + 1)[:-1], self.lengths)] = self.labels[places]
        return Batch(labels)

    def steps(self) -> tuple[Array, Iterator[Array]]:
        """The strings from longest to shortest, and their positions at each depth.

        Those that reach a depth are the first so many, so a walk needs only slices.
        """
        lengths = self.lengths.astype(np.int16)  # which sorts in linear time
        order = np.argsort(-lengths, kind="stable")
        starts, depths = self.starts.take(order), range(lengths.max(initial=0))
        return order, (starts[: np.count_nonzero(lengths > d)] + d * self.step for d in depths)
