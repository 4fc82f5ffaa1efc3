"""The endings that a lexicon shows to be productive. Read backwards, words give their prefixes.

Two endings belong to a paradigm if the stems that have one have the other far more often than
chance, as in Goldsmith (2001). One of them may be empty. This is judged after each last segment of
a stem, so `T` is an English suffix after `P` and not after a vowel.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from fsa.arrays import Array, offsets, ranked, spans
from fsa.machines.trie import ROOT, Trie
from fsa.words.batch import Batch

LONGEST = 5  # segments in an affix
SHORTEST_STEM = 4  # as evidence, since shorter strings are often words by chance
_ENDINGS = 200  # the commonest, which are all that are tried
# A pair of endings needs so many stems, and one for every so many words.
_FEWEST, _WORDS_TO_A_STEM = 10, 300
# Of the stems with one ending, this share must have the other, and so many times the usual share.
_SHARE, _TIMES_CHANCE = 1 / 8, 4
_TIMES_DENSITY = 2  # nor may strings like the stems be words nearly as often
_SMOOTHING = 4  # stems; after a rare segment, an ending goes by its share after all segments


@dataclass(frozen=True, eq=False)
class Affixes:
    """Productive endings. A stem is a state of the words' trie, and an ending of their reverses'.

    Attributes:
        numbers: (endings,) The number of each common one, or -1. The empty ending is 0.
        productive: (labels, numbers + 1) Whether each is an affix after each segment.
        lasts: (stems,) The last label of each.
    """

    numbers: Array
    productive: Array
    lasts: Array

    @classmethod
    def of(
        cls, trie: Trie, mirror: Trie, stems: Array, endings: Array, densities: Array, size: int
    ) -> Affixes:
        """The affixes of some distinct words, given each way to cut each into stem and ending.

        Args:
            trie: Of the words.
            mirror: Of their reverses.
            stems: (cuts,) States of the first.
            endings: (cuts,) States of the second.
            densities: (cuts,) How often a string of the stem's length is a word.
            size: The number of labels.
        """
        totals = np.bincount(endings, minlength=len(mirror))
        least = max(_FEWEST, totals[ROOT] / _WORDS_TO_A_STEM)
        common = np.flatnonzero(totals[ROOT + 1 :] >= least) + ROOT + 1
        common = np.append(ROOT, common[np.argsort(-totals[common], kind="stable")[:_ENDINGS]])
        numbers, width = np.full(len(mirror), -1, np.int16), len(common)
        numbers[common] = np.arange(width)
        lasts = np.append([0, 0], trie.labels).astype(np.int32)
        is_common = numbers[endings] >= 0
        stems, kinds = stems[is_common], numbers[endings[is_common]].astype(np.intp)
        sizes = np.maximum(totals[common], 1)
        density = np.bincount(kinds, densities[is_common], width) / sizes  # (numbers,)

        # A row is an ending after a segment, and a column is another ending of the same stem.
        cells, rows = ranked(kinds * size + lasts[stems])
        own, contexts = np.divmod(cells, size)  # (rows,)

        def by_ending(values: Array) -> Array:
            """The sums of (rows, columns) values over each ending's rows, which are adjacent."""
            sums, firsts = (
                np.zeros((width, values.shape[1])),
                np.flatnonzero(np.diff(own, prepend=-1)),
            )
            sums[own[firsts]] = np.add.reduceat(values, firsts)
            return sums

        one, other = _sharing(stems)
        both = np.bincount(rows[one] * width + kinds[other], minlength=len(own) * width)
        both = both.reshape(-1, width)  # (rows, numbers)
        # Two endings that begin alike are shorter ones on a longer stem.
        firsts = np.append([0, 0], mirror.labels)[common]
        both[firsts[own, None] == firsts] = 0
        # An ending's usual share weighs its contexts about equally, lest one speak for them all.
        counts = np.bincount(rows)[:, None]  # (rows, 1)
        weights = 1 / (counts + _SMOOTHING)
        overall = by_ending(both * weights) / np.maximum(by_ending(counts * weights), 1e-9)
        shares = (both + _SMOOTHING * overall[own]) * weights
        # Most endings are no affixes, so the median is what chance gives.
        needed = np.maximum(_SHARE, _TIMES_CHANCE * np.sort(overall, axis=0)[(width - 1) // 2])
        needed = np.maximum(needed, _TIMES_DENSITY * density[:, None])  # (numbers, numbers)
        linked = (shares >= needed[own]) & (own > 0)[:, None]
        is_pair = by_ending(both * linked) >= least  # (numbers, numbers)

        productive = np.zeros((size, width + 1), bool)  # the last column is for the number -1
        productive[:, :-1] = (is_pair & (overall >= needed)).any(axis=1)
        productive[contexts, own] = False
        row, column = np.nonzero(linked & is_pair[own])
        productive[contexts[row], own[row]] = productive[contexts[row], column] = True
        productive[:, 0] = is_pair[:, 0].any()
        return cls(numbers, productive, lasts)

    def allow(self, stems: Array, endings: Array) -> Array:
        """Whether each ending is a productive one after its stem's last segment."""
        return self.productive[self.lasts[stems], self.numbers[endings]]


def densities(words: Batch, chosen: Array, tails: Array) -> Array:
    """For each length, how often a word is still one when its first segment is changed.

    The new segment is drawn from those that begin words before the same second segment.

    Args:
        words: The lexicon.
        chosen: The indices of its distinct words.
        tails: (chosen,) A number for each without its first segment.
    """
    starts, lengths = words.starts[chosen], words.lengths[chosen]
    firsts, seconds = words.labels[starts], words.labels[starts + 1]
    pairs = ranked(firsts * (seconds.max() + 1) + seconds)[1]
    same = np.bincount(pairs)[pairs]  # (chosen,) the words that begin as each does
    rivals = np.bincount(seconds)[seconds] - same
    shares = (np.bincount(tails, same)[tails] - same) / np.maximum(rivals, 1)
    return np.bincount(lengths, shares) / np.maximum(np.bincount(lengths), 1)


def _sharing(stems: Array) -> tuple[Array, Array]:
    """The indices of every two cuts that have the same stem."""
    counts = np.bincount(stems)
    counts[counts == 1] = 0
    shared = np.flatnonzero(counts[stems])
    shared = shared[np.argsort(stems[shared])]
    sizes = counts[stems[shared]]
    return np.repeat(shared, sizes), shared[spans(offsets(counts)[stems[shared]], sizes)]
