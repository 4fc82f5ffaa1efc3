"""Many words as one array of labels."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from fsa.arrays import Array, offsets, owners_of, spans


@dataclass(frozen=True, eq=False)
class Batch:
    """Words end to end in `labels`, each followed by label 0, the word boundary.

    With p = 1 and a = 2, the words "p a" and "a" are [1, 2, 0, 2, 0]. An index into `labels` is a
    position. A machine walks all the words at once, in `steps`: their first labels [1, 2], then
    their second [2, 0], then their third [0].
    """

    labels: Array

    @classmethod
    def of(cls, words: Iterable[Sequence[int]]) -> Batch:
        """A batch from each word's labels."""
        return cls(np.array([label for word in words for label in (*word, 0)], np.intp))

    @classmethod
    def of_rows(cls, words: Array) -> Batch:
        """A batch from the (words, places) labels of words of one length."""
        labels = np.zeros((len(words), words.shape[1] + 1), np.intp)
        labels[:, :-1] = words
        return cls(labels.ravel())

    @classmethod
    def of_strings(cls, words: Iterable[str]) -> Batch:
        """The batch that has these `strings`."""
        text = "\0".join([*words, ""])
        return cls(np.frombuffer(text.encode("utf-32-le"), "<u4").astype(np.intp))

    def __len__(self) -> int:
        return len(self.ends)

    @cached_property
    def ends(self) -> Array:
        """The position of each word's closing boundary."""
        return np.flatnonzero(self.labels == 0)

    @cached_property
    def lengths(self) -> Array:
        """Each word's number of segments."""
        return np.diff(self.ends, prepend=-1) - 1

    @cached_property
    def starts(self) -> Array:
        """The position of each word's first segment."""
        return self.ends - self.lengths

    @cached_property
    def owners(self) -> Array:
        """The word that each position belongs to."""
        return owners_of(self.lengths + 1)

    @cached_property
    def depths(self) -> Array:
        """How far into its word each position is."""
        return np.arange(len(self.labels)) - self.starts.take(self.owners)

    @cached_property
    def order(self) -> Array:
        """The words from longest to shortest, so that those still running are always a prefix."""
        return np.argsort(-self.lengths.astype(np.int16), kind="stable")

    @cached_property
    def places(self) -> list[Array]:
        """The first position of every word in `order`, then the second of those with one, ..."""
        starts = self.starts.take(self.order)
        running = len(self) - offsets(np.bincount(self.lengths))[:-1]  # (steps,)
        return [starts[:count] + step for step, count in enumerate(running)]

    @cached_property
    def steps(self) -> list[Array]:
        """The labels at each of `places`."""
        return [self.labels.take(places) for places in self.places]

    def with_labels(self, labels: Array) -> Batch:
        """Words of the same lengths with other labels. What is known of the lengths is kept."""
        batch = Batch(labels)
        vars(batch).update({k: v for k, v in vars(self).items() if k not in ("labels", "steps")})
        return batch

    def with_words(self, words: Array, others: Batch) -> Batch:
        """The same words, but for the chosen ones, whose places the `others` take in order."""
        if len(words) == len(self) and (np.diff(words) > 0).all():
            return others
        chosen = np.arange(len(self))
        chosen[words] = len(self) + np.arange(len(words))
        return Batch(np.concatenate([self.labels, others.labels])).take(chosen)

    def take(self, words: Array) -> Batch:
        """The chosen words, in the order given."""
        return Batch(self.labels.take(self.positions(words)))

    def positions(self, words: Array) -> Array:
        """The positions of the chosen words, with their closing boundaries."""
        return spans(self.starts[words], self.lengths[words] + 1)

    def without(self, label: int) -> Batch:
        """The words with every occurrence of a label taken out."""
        found = self.labels == label
        return Batch(self.labels[~found]) if found.any() else self

    def strings(self) -> list[str]:
        """Each word with one character for each label, for quick comparison."""
        return self.labels.astype("<u4").tobytes().decode("utf-32-le").split("\0")[:-1]

    def select(self, natural_class: Array) -> Batch:
        """Each word projected onto a tier: only the members of the class are kept."""
        return Batch(self.labels[natural_class[self.labels] | (self.labels == 0)])

    def count(self, positions: Array) -> Array:
        """For each word, how many of its positions are chosen, by a mask or by their indices."""
        return np.bincount(self.owners[positions], minlength=len(self))

    def any(self, positions: Array) -> Array:
        """For each word, whether it has any of the positions in a mask."""
        found = np.zeros(len(self), bool)
        found[self.owners.compress(positions)] = True
        return found

    def nearest(self, positions: Array) -> tuple[Array, Array]:
        """For each position, the nearest at or before it, and at or after it, that is in the mask.

        Boundaries count as in the mask. The one before the first word is position -1.
        """
        marked = positions | (self.labels == 0)
        places = np.arange(len(marked))  # (positions,), as are the results
        before = np.maximum.accumulate(np.where(marked, places, -1))
        after = np.minimum.accumulate(np.where(marked, places, len(marked))[::-1])[::-1]
        return before, after

    def words(self) -> list[tuple[int, ...]]:
        """Each word's labels."""
        labels = tuple(self.labels.tolist())
        return [labels[a + 1 : b] for a, b in pairwise([-1, *self.ends.tolist()])]

    def spell(self, names: Sequence[str]) -> list[str]:
        """The words as text, given the name of each label from 1."""
        # Each name is there twice: with a space after it, and without for a word's last segment.
        pieces = ["\n", *(f"{name} " for name in names), "\n", *names]
        is_last = np.append(self.labels[1:] == 0, False)
        return joined_lines(pieces, self.labels + is_last * (len(names) + 1))


def parts(sizes: Array, most: int) -> list[slice]:
    """Items of these sizes in consecutive parts, each about `most` in all and none empty."""
    firsts = np.flatnonzero(np.diff(offsets(sizes)[:-1] // most, prepend=-1))
    return [slice(*bounds) for bounds in pairwise([*firsts.tolist(), len(sizes)])]


def joined_lines(pieces: Sequence[str], chosen: Array) -> list[str]:
    """The lines of the text that is the chosen pieces in turn. Some pieces are line ends."""
    # Fixed-width bytes are gathered far faster than strings are joined. Then the padding goes,
    # which is a byte that UTF-8 never has.
    data = [piece.encode(errors="surrogatepass") for piece in pieces]
    used = np.flatnonzero(np.bincount(chosen)).tolist()
    width = 1 << (max((len(data[piece]) for piece in used), default=1) - 1).bit_length()
    table = b"".join(piece.ljust(width, b"\xff")[:width] for piece in data)
    padded = np.frombuffer(table, f"V{width}").take(chosen).tobytes()
    return padded.translate(None, b"\xff").decode(errors="surrogatepass").split("\n")[:-1]
