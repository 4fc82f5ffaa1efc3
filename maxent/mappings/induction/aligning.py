"""The plainest correspondence of each pair, by weighted edit distance (Lowrance and Wagner 1975).

There is no grammar yet to align by. A correspondence is a word of a `Batch` whose labels are edits.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

import numpy as np

from fsa.arrays import Array
from fsa.mappings.edits import ADVANCE, DELAYED, DELETE, INSERT, KEEP, Edits
from fsa.words.batch import Batch

_GAP, _SWAP = 30, 27  # the costs of a deletion or an insertion, and of metathesis
_CHANGE, _FEATURE = 12, 2  # of a change, and of each feature in it
_UNMADE = 1_000  # added for an edit that GEN does not make

Word = tuple[int, ...]


def correspondences(inputs: Batch, outputs: Batch, edits: Edits, made: Array) -> Batch:
    """The cheapest edits from each input to its output. Of two like segments, the first is lost.

    Args:
        inputs: One for each pair, less the boundaries that outputs do not show.
        outputs: The outputs.
        edits: The edits, with those of metathesis.
        made: (labels, edits) Those that GEN may make.
    """
    values, labels = edits.symbols.values, np.arange(len(edits.marks))
    keep, insert, advance, delay = (
        edits.making(kind, labels).tolist() for kind in (KEEP, INSERT, ADVANCE, DELAYED)
    )
    table = np.where(edits.kinds > INSERT, _SWAP, _GAP) + np.zeros(made.shape, int)
    changes = _CHANGE + _FEATURE * (values[:, None] != values).sum(axis=2)
    table[:, keep[1:]] = (changes * (labels[:, None] != labels))[:, 1:]
    costs = (table + _UNMADE * ~made + _UNMADE**2 * ~edits.possible).tolist()

    @cache
    def between(read: Word, written: Word) -> Word:
        best: dict[tuple[int, ...], tuple[int, Word]] = {(0, 0): (0, ())}
        for i, j in list(np.ndindex(len(read) + 1, len(written) + 1))[1:]:
            a, b = read[i - 1] if i else 0, written[j - 1] if j else 0
            steps: list[tuple[Word, int, Word]] = []
            if i and j:
                steps.append(((i - 1, j - 1), costs[a][keep[b]], (keep[b],)))
            if j:
                steps.append(((i, j - 1), costs[0][insert[b]], (insert[b],)))
            if i:
                steps.append(((i - 1, j), costs[a][DELETE], (DELETE,)))
            if i > 1 and j > 1 and (read[i - 2], a) == (b, written[j - 2]):
                steps.append(((i - 2, j - 2), costs[b][advance[a]], (advance[a], delay[b])))
            cell, cost, last = min(steps, key=lambda step: best[step[0]][0] + step[1])
            best[i, j] = best[cell][0] + cost, best[cell][1] + last
        return best[len(read), len(written)][1]

    def aligned(read: Word, written: Word) -> Sequence[int]:
        end = _shared(read[::-1], written[::-1])
        head, other = read[: len(read) - end], written[: len(written) - end]
        start = _shared(head, other)
        before, after = ([keep[label] for label in p] for p in (head[:start], read[len(head) :]))
        return [*before, *between(head[start:], other[start:]), *after]

    return Batch.of(map(aligned, inputs.words(), outputs.words()))


def _shared(word: Word, other: Word) -> int:
    """The length of the longest common prefix."""
    differing = (i for i, (a, b) in enumerate(zip(word, other, strict=False)) if a != b)
    return next(differing, min(len(word), len(other)))


def input_positions(ways: Batch, starts: Array, edits: Edits) -> Array:
    """(edits made,) Where each is made, if the correspondences' inputs begin at `starts`."""
    reads = ~edits.inserts[ways.labels]
    done = np.cumsum(reads) - reads
    return done + (starts - done[ways.starts])[ways.owners]
