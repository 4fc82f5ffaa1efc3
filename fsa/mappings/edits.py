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
from fsa.errors import InputError
from fsa.machines import openfst
from fsa.machines.counted import CountedAcceptor, product
from fsa.machines.table import BLOCKED, Table
from fsa.mappings.gen import gen
from fsa.mappings.structure import BUILT, Structure
from fsa.segments.geometry import major_class
from fsa.segments.inventory import Inventory

# The kinds of edit. To copy is to keep a boundary, and to build is to insert a mark of structure.
# `reordering.py` explains the last four. The one edit of each of the first two has its number.
_KINDS = 10
END, DELETE, KEEP, COPY, INSERT, BUILD, ADVANCE, DELAYED, FUSE, MERGED = range(_KINDS)
# Each kind has a twin that writes an onset. No edit has that of END, which must stand alone.
_KIND_OF_ROLE = np.array([*range(_KINDS), DELETE, *range(1, _KINDS)])
MORPHEME_MARKS = ("+", "-", "=", "_")
ROOT_MARK = "√"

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

    Any edits of metathesis and coalescence follow, likewise.

    Attributes:
        symbols: The segments, any codas, and then the boundaries.
        segments: How many of them are not boundaries.
        table: The segments alone, as words are read in them.
        structure: What GEN builds.
        metathesis: Whether it swaps neighbours.
        coalescence: Whether it fuses them.
    """

    symbols: Inventory
    segments: int
    table: Inventory
    structure: Structure = ""
    metathesis: bool = False
    coalescence: bool = False

    def __len__(self) -> int:
        return 2 + len(self.writers) * len(self.symbols) + self.coalescence

    @cached_property
    def writers(self) -> list[int]:
        """The kinds that have an edit for each symbol, in the order of those."""
        return [KEEP, INSERT, *[ADVANCE, DELAYED] * self.metathesis, *[FUSE] * self.coalescence]

    def making(self, kind: int, labels: Array) -> Array:
        """The edits of a kind that write each of the labels."""
        kind = {COPY: KEEP, BUILD: INSERT}.get(kind, kind)
        return labels + 1 + self.writers.index(kind) * len(self.symbols)

    def keeping(self, labels: Array) -> Array:
        """The edits that keep an input symbol as each of the labels."""
        return self.making(KEEP, labels)

    def inserting(self, labels: Array) -> Array:
        """The edits that insert each of the labels."""
        return self.making(INSERT, labels)

    @cached_property
    def unwritten(self) -> list[int]:
        """The edits that read a segment and write nothing."""
        return [DELETE, *[len(self) - 1] * self.coalescence]

    @cached_property
    def marks(self) -> Array:
        """(labels,) Whether each is a boundary, or a mark of structure."""
        return np.arange(len(self.symbols) + 1) > self.segments

    @cached_property
    def built(self) -> Array:
        """(labels,) Whether each is a mark of the structure that GEN builds."""
        return self.marks & np.isin(["", *self.symbols.segments], BUILT[self.structure])

    @cached_property
    def junctures(self) -> Array:
        """(labels,) Whether each is a morpheme boundary."""
        return self.marks & np.isin(["", *self.symbols.segments], MORPHEME_MARKS)

    @cached_property
    def roots(self) -> Array:
        """(labels,) Whether each is the mark before an input's root."""
        return self.marks & np.isin(["", *self.symbols.segments], [ROOT_MARK])

    @cached_property
    def bases(self) -> Array:
        """(labels,) Each label, but for a coda that of its segment."""
        return np.array([0, *map(self.symbols.labels.__getitem__, self.symbols.written)])

    @cached_property
    def nuclei(self) -> Array:
        """(labels,) The vowels, if the features say which those are."""
        try:
            vowels = major_class(self.table, "V")
        except InputError:
            vowels = np.zeros(len(self.table) + 1, bool)
        return np.pad(vowels, (0, len(self.marks) - len(vowels)))

    @cached_property
    def outputs(self) -> Array:
        """(edits,) The label that each writes, or 0."""
        labels = np.tile(np.arange(1, len(self.symbols) + 1), len(self.writers))
        return np.pad(labels, (2, int(self.coalescence)))

    @cached_property
    def kinds(self) -> Array:
        """(edits,) The kind of each."""
        of_marks = {KEEP: COPY, INSERT: BUILD}
        blocks = (np.where(self.marks[1:], of_marks.get(k, k), k) for k in self.writers)
        return np.concatenate([[END, DELETE], *blocks, np.full(int(self.coalescence), MERGED)])

    @cached_property
    def roles(self) -> Array:
        """(edits,) What the acceptors of kinds read: the kind, or for an onset its twin."""
        if not self.structure:
            return self.kinds
        return self.kinds + _KINDS * (self.symbols.feature("ONSET") > 0)[self.outputs]

    @cached_property
    def inserts(self) -> Array:
        """(edits,) Whether each reads nothing of the input."""
        return (self.kinds == INSERT) | (self.kinds == BUILD)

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
        possible[:, self.inserting(np.flatnonzero(self.built))] = True
        possible[0, END] = True
        possible[segments] |= (self.kinds > BUILD) & ~self.marks[self.outputs]
        possible[self.bases != np.arange(len(self.bases))] = False  # an input has no codas
        return possible


def correspondence_acceptor(name: str) -> CountedAcceptor:
    """The acceptor over kinds of edit that counts one of the `ON_CORRESPONDENCE` constraints."""
    next, counts = np.array(_ACCEPTORS[name]).transpose(2, 0, 1)
    # A swap leaves no gap, but it takes a segment away from the edge.
    swap = KEEP if name == "contiguity" else INSERT
    columns = np.array([END, DELETE, KEEP, COPY, INSERT, COPY, swap, swap, KEEP, COPY])
    return CountedAcceptor.of(Table(columns[_KIND_OF_ROLE], next), counts)


def no_new_clusters() -> CountedAcceptor:
    """The acceptor by which consonants share an onset only if the input begins with them."""
    start, kept, elsewhere, closed = range(4)  # in `closed`, the onset takes no more
    next = np.full((4, 2 * _KINDS), elsewhere)
    next[:, [COPY, MERGED]] = np.arange(4)[:, None]
    next[start, BUILD] = start
    next[[kept, closed], DELETE] = closed
    next[:, _KINDS:] = BLOCKED
    next[[start, elsewhere], _KINDS:] = closed
    next[np.ix_([start, kept], [KEEP + _KINDS, FUSE + _KINDS])] = kept
    return CountedAcceptor.of(Table(np.arange(2 * _KINDS), next))


def with_epsilon_filter(
    on_kinds: Sequence[CountedAcceptor], size: int, edits: Edits
) -> tuple[Array, Array]:
    """The product of acceptors over kinds of edit with `gen`'s ε-filter.

    The second half of the states are those just after an insertion, where no deletion may follow.

    Returns:
        The next states, (states, roles), and the counts, (states, roles, `size`).
    """
    next, counts = product([_finishing(edits), *on_kinds]).dense(size)
    next = np.tile(next, (2, 1))
    half = len(next) // 2
    inserting = [INSERT, BUILD, INSERT + _KINDS]
    next[:, inserting] += half * (next[:, inserting] != BLOCKED)
    next[half:, DELETE] = BLOCKED
    return next, np.tile(counts, (2, 1, 1))


def _finishing(edits: Edits) -> CountedAcceptor:
    """The acceptor by which a swap or a fusion is finished before any other edit of a segment."""
    rows = [dict.fromkeys((END, DELETE, KEEP, COPY, INSERT, BUILD), 0)]
    if edits.metathesis:
        rows[0][ADVANCE] = len(rows)
        rows.append({COPY: len(rows), BUILD: len(rows), DELAYED: 0})
    if edits.coalescence:
        rows[0][FUSE] = len(rows)
        rows.append({COPY: len(rows), MERGED: 0})
    next = np.array([[row.get(kind, BLOCKED) for kind in range(_KINDS)] for row in rows])
    return CountedAcceptor.of(Table(_KIND_OF_ROLE, next))
