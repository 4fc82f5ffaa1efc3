"""Metathesis and coalescence, the edits of two neighbouring segments of the input.

GEN reads one segment at a time, so each takes two edits. To swap is to `ADVANCE` the next segment,
and then to write the one that was `DELAYED`. To coalesce is to `FUSE` a segment with the next, and
then to pass over that one, which is `MERGED`. The input is given, so a context can know its
neighbours, and the output segment answers to the faithfulness of each segment that it stands for.
"""

from __future__ import annotations

import numpy as np

from fsa.arrays import Array
from fsa.mappings.edits import ADVANCE, DELAYED, FUSE, KEEP, Edits
from fsa.words.batch import Batch


def neighbours(inputs: Batch, edits: Edits) -> tuple[Array, Array]:
    """(positions,) Where the segment before each is, and the one after, or else a word's end."""
    before, after = inputs.nearest(~edits.marks[inputs.labels])
    return np.roll(before, 1), np.roll(after, -1)


def join_neighbours(
    edits: Edits, made: Array, labels: Array, counts: Array, unbanned: Array
) -> tuple[Array, Array]:
    """Some contexts' violations and possible edits, with those of their neighbours brought in.

    Args:
        edits: The edits.
        made: (labels, edits) Those that GEN makes.
        labels: (3, contexts) The segment before, the symbol itself, and the segment after.
        counts: (3, contexts, edits, constraints) The violations that each has by itself.
        unbanned: (3, contexts, edits) Whether no `never` forbids the edit of each.
    """
    segments = np.arange(1, edits.segments + 1)
    kept, allowed = edits.keeping(segments), made[labels] & unbanned
    own_counts, own_allowed = counts[1].copy(), allowed[1].copy()
    for kind, side in ((ADVANCE, 2), (DELAYED, 0)) if edits.metathesis else ():
        swapped = edits.making(kind, segments)
        own_counts[:, swapped] += counts[side][:, kept]
        own_allowed[:, swapped] &= allowed[side][:, kept]
    if edits.coalescence:
        fused = edits.making(FUSE, segments)
        own_counts[:, fused] += counts[1][:, kept] + counts[2][:, kept]
        own_allowed[:, fused] &= unbanned[1][:, kept] & unbanned[2][:, kept]
        own_allowed[:, fused] &= _blends(edits, made, labels[1], labels[2])[:, segments]
    return own_counts, own_allowed


def _blends(edits: Edits, made: Array, first: Array, second: Array) -> Array:
    """(pairs, labels) Whether a segment has each of its features from one of a pair.

    A vowel fuses with a consonant only where GEN can change the one into the other.
    """
    values, vowels = edits.symbols.values[edits.bases], edits.nuclei
    blends = ((values == values[first, None]) | (values == values[second, None])).all(axis=2)
    crossing = (edits.kinds == KEEP) & (vowels[:, None] != vowels[edits.outputs])
    return blends & ((vowels[first] == vowels[second]) | (made & crossing).any())[:, None]
