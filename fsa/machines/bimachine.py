"""Applies a transducer to a batch of words with two tables, one walked from each end.

That is a bimachine (Schützenberger 1961; Roche and Schabes 1997). Each table comes from the subset
construction, on the transducer or on its reverse.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from fsa import limits
from fsa.arrays import Array, offsets
from fsa.machines.openfst import Graph
from fsa.words.batch import Batch

_SIMPLER = "use fewer or shorter rules"


@dataclass(frozen=True, eq=False)
class Bimachine:
    """A transducer that writes one label for each that it reads, or none, as tables.

    What it writes at a position may depend on all that stands to the left and to the right. The
    left table knows which states a word's beginning can reach, and the right table knows from
    which states the rest of the word can be read. Together they say which arcs lie on a path.

    Attributes:
        columns: The column of each input label, of shape (inputs,). Label 0 has column 0.
        left: The next left state, of shape (left states, columns). State 0 is the start.
        right: The next right state, of shape (right states, columns), going leftwards.
        verdicts: Of shape (left states, right states): a number for the outputs that are possible.
        codes: Of shape (verdicts, inputs): the code of those outputs. It is -1 for no output.
        readings: The output labels that each code stands for. Up to the number of outputs, a code
            is its own label. Later codes are for positions that could have several.
    """

    columns: Array
    left: Array
    right: Array
    verdicts: Array
    codes: Array
    readings: list[tuple[int, ...]]

    @classmethod
    def of(cls, graph: Graph, inputs: int, outputs: int) -> Bimachine:
        """The tables of a connected transducer with no ε input, from so many labels to so many."""
        # An input's few possible outputs are numbered as its variants. Inputs whose variants
        # have the same arcs, as all consonants may, then share a column.
        pairs, pair_of_arc = np.unique(
            graph.inputs * np.intp(outputs + 1) + graph.outputs, return_inverse=True
        )
        pair_inputs, pair_outputs = np.divmod(pairs, outputs + 1)
        firsts = offsets(np.bincount(pair_inputs, minlength=inputs + 1))  # (inputs + 2,)
        variants = pair_of_arc - firsts[graph.inputs]  # (arcs,)
        columns, (column, source, variant, target) = _shared_columns(graph, variants, inputs)

        # A left state is a set of (variant, state) nodes, so it also recalls the arc just taken.
        states, width = len(graph.finals), int(columns.max()) + 1
        nodes, node_of_arc = np.unique(
            np.append(variant * states + target, graph.start), return_inverse=True
        )
        node_variants, node_states = np.divmod(nodes, states)
        start = np.arange(len(nodes)) == node_of_arc[-1]
        left, reached = _subsets(start, node_states, source, column, node_of_arc[:-1], width)
        right, onward = _subsets(
            np.isfinite(graph.finals), np.arange(states), target, column, source, width
        )
        limits.check(len(left) * len(right), limits.NGRAM_ARCS, "contexts in the stages", _SIMPLER)

        # Bit v of a cell says that variant v lies on a path. Many variants need Python's integers.
        cells = np.zeros((len(left), len(right)), np.int64 if variants.max() < 63 else object)
        by_state = np.ascontiguousarray(onward.T).astype(cells.dtype)  # (states, right states)
        for row, node in zip(*np.nonzero(reached), strict=True):
            cells[row] |= by_state[node_states[node]] << int(node_variants[node])
        masks = np.unique(cells)
        numbers = {(label,): label for label in range(outputs + 1)}
        codes = np.zeros((len(masks), inputs + 1), np.intp)
        for label in range(1, inputs + 1):
            written = pair_outputs[firsts[label] : firsts[label + 1]].tolist()
            for row, mask in enumerate(masks.tolist()):
                labels = tuple(
                    output for v, output in enumerate(written) if mask >> v & 1 and output
                )
                codes[row, label] = numbers.setdefault(labels, len(numbers)) if labels else -1
        verdicts = np.searchsorted(masks, cells).astype(np.int32)
        return cls(columns, left, right, verdicts, codes, list(numbers))

    def apply(self, batch: Batch) -> Batch:
        """The code at each position of the words. A position with no output is left out."""
        steps = [self.columns.take(labels) for labels in batch.steps]
        # (words,): the right state after each step's label. A word starts at its own end.
        states, after = np.zeros(len(batch), np.intp), []
        for columns in reversed(steps):
            running = states[: len(columns)]
            after.append(running.copy())
            self.right.take(running * self.right.shape[1] + columns, out=running, mode="clip")

        states, codes = np.zeros(len(batch), np.intp), np.empty_like(batch.labels)
        for places, labels, columns in zip(batch.places, batch.steps, steps, strict=True):
            states = self.left.take(states[: len(labels)] * self.left.shape[1] + columns)
            verdicts = self.verdicts.take(states * len(self.right) + after.pop())
            codes[places] = self.codes.take(verdicts * len(self.columns) + labels)
        return Batch(codes[codes >= 0]) if codes.min(initial=0) < 0 else batch.with_labels(codes)


def _shared_columns(graph: Graph, variants: Array, inputs: int) -> tuple[Array, Array]:
    """Each input's column, and the (4, arcs) column, source, variant and target of their arcs."""
    arcs = np.column_stack([graph.sources, variants, graph.targets])
    arcs = arcs[np.lexsort([*arcs.T, graph.inputs])]
    bounds = offsets(np.bincount(graph.inputs, minlength=inputs + 1))
    numbers: dict[bytes, int] = {}
    columns, kept = np.zeros(inputs + 1, np.intp), {}
    for label in range(1, inputs + 1):
        own = arcs[bounds[label] : bounds[label + 1]]
        columns[label] = column = numbers.setdefault(own.tobytes(), len(numbers) + 1)
        kept[column] = np.column_stack([np.full(len(own), column), own])
    return columns, np.concatenate(list(kept.values())).T


def _subsets(
    start: Array, node_states: Array, origins: Array, columns: Array, nodes: Array, width: int
) -> tuple[Array, Array]:
    """Determinisation that also gives the subsets, which pynini's does not.

    Each node is at a state. Arc i leaves the state `origins[i]` on `columns[i]` for `nodes[i]`.
    Returns the (subsets, columns) next subsets, and their members as a (subsets, nodes) mask.
    Column 0, the word's edge, leads to the start.
    """
    members, numbers, rows = [start], {np.packbits(start).tobytes(): 0}, []
    for subset in members:
        at = np.zeros(max(origins.max(), node_states.max()) + 1, bool)
        at[node_states[subset]] = True
        taken = at[origins]  # (arcs,)
        reached = np.zeros((width, len(start)), bool)
        reached[columns[taken], nodes[taken]], reached[0] = True, start
        rows.append(
            [
                numbers.setdefault(key.tobytes(), len(numbers))
                for key in np.packbits(reached, axis=1)
            ]
        )
        for column, number in enumerate(rows[-1]):
            if number == len(members):
                members.append(reached[column].copy())
        limits.check(len(members), 4 * limits.CONSTRAINT_STATES, "states in the stages", _SIMPLER)
    return np.array(rows, np.intp), np.array(members)
