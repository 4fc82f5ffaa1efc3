"""GEN's edit operations as arrays, and the constraints that see only what kind each edit is.

A correspondence is a string of input:output pairs. The input is always given, so a pair is named
by its edit: delete this segment, keep it as some segment, or insert some segment before it.
Contiguity and the anchors are those of correspondence theory (McCarthy and Prince 1995).
Contiguity is I-Contig and O-Contig together: one violation for each gap between kept segments.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fsa.arrays import Array
from fsa.machines import openfst
from fsa.machines.counted import CountedAcceptor, product
from fsa.machines.table import BLOCKED, Table
from fsa.mappings.gen import gen
from fsa.segments.inventory import Inventory

# The kinds of edit. To copy is to keep a syllable or morpheme boundary. There is one edit of
# each of the first two kinds, and it has the number of its kind.
_KINDS = 5
END, DELETE, KEEP, COPY, INSERT = range(_KINDS)

# Each state's (next state, violations) for END, DELETE, KEEP, COPY and INSERT.
_ACCEPTORS = {
    # States: no segment kept yet; the last was kept; something has come between.
    "contiguity": [
        [(0, 0), (0, 0), (1, 0), (0, 0), (0, 0)],
        [(0, 0), (2, 0), (1, 0), (1, 0), (2, 0)],
        [(0, 0), (2, 0), (1, 1), (2, 0), (2, 0)],
    ],
    # States: at the edge; past it.
    "anchor-l": [
        [(0, 0), (1, 1), (1, 0), (0, 0), (1, 1)],
        [(0, 0), (1, 0), (1, 0), (1, 0), (1, 0)],
    ],
    # States: the last segment was kept; it was not.
    "anchor-r": [
        [(0, 0), (1, 0), (0, 0), (0, 0), (1, 0)],
        [(0, 1), (1, 0), (0, 0), (1, 0), (1, 0)],
    ],
}
ON_CORRESPONDENCE = tuple(_ACCEPTORS)


@dataclass(frozen=True, eq=False)
class Edits:
    """Edit 0 ends the word, 1 deletes, and then come an edit to keep and to insert each symbol.

    Attributes:
        symbols: The segments, followed by the boundaries.
        segments: How many of them are segments.
    """

    symbols: Inventory
    segments: int

    def __len__(self) -> int:
        return 2 + 2 * len(self.symbols)

    def keeping(self, labels: Array) -> Array:
        """The edits that keep an input symbol as each of the labels."""
        return labels + 1

    def inserting(self, labels: Array) -> Array:
        """The edits that insert each of the labels."""
        return labels + 1 + len(self.symbols)

    @cached_property
    def marks(self) -> Array:
        """(labels,) Whether each is a syllable or morpheme boundary."""
        return np.arange(len(self.symbols) + 1) > self.segments

    @cached_property
    def outputs(self) -> Array:
        """(edits,) The label that each writes, or 0."""
        labels = np.arange(1, len(self.symbols) + 1)
        return np.concatenate([[0, 0], labels, labels])

    @cached_property
    def kinds(self) -> Array:
        """(edits,) The kind of each."""
        kept = np.where(self.marks[1:], COPY, KEEP)
        return np.concatenate([[END, DELETE], kept, np.full(len(kept), INSERT)])

    @cached_property
    def possible(self) -> Array:
        """(labels, edits) What GEN may do at each input symbol. Label 0 is the word's end."""
        segments, boundaries = np.split(np.arange(1, len(self.marks)), [self.segments])
        arcs = openfst.unpack(gen(segments.tolist(), boundaries.tolist()))
        reads, writes = arcs.inputs > 0, arcs.outputs > 0
        possible = np.zeros((len(self.marks), len(self)), bool)
        possible[arcs.inputs[reads & writes], self.keeping(arcs.outputs[reads & writes])] = True
        possible[arcs.inputs[reads & ~writes], DELETE] = True
        possible[:, self.inserting(arcs.outputs[writes & ~reads])] = True
        possible[0, END] = True
        return possible


def correspondence_acceptor(name: str) -> CountedAcceptor:
    """The acceptor over kinds of edit that counts one of the `ON_CORRESPONDENCE` constraints."""
    next, counts = np.array(_ACCEPTORS[name]).transpose(2, 0, 1)
    return CountedAcceptor.of(Table(np.arange(_KINDS), next), counts)


def with_epsilon_filter(on_kinds: Sequence[CountedAcceptor], size: int) -> tuple[Array, Array]:
    """The product of acceptors over kinds of edit with `gen`'s ε-filter.

    The second half of the states are those just after an insertion, where no deletion may follow.

    Returns:
        The next states, (states, kinds), and the counts, (states, kinds, `size`).
    """
    anything = CountedAcceptor.of(Table(np.arange(_KINDS), np.zeros((1, _KINDS), np.intp)))
    next, counts = product([anything, *on_kinds]).dense(size)
    next = np.tile(next, (2, 1))
    half = len(next) // 2
    next[:, INSERT] += half
    next[half:, DELETE] = BLOCKED
    return next, np.tile(counts, (2, 1, 1))
