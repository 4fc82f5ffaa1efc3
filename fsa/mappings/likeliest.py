"""Each input's likeliest outputs, where an output's probability sums over its correspondences.

This is the most probable string problem (de la Higuera and Oncina 2013): the best correspondence
need not belong to the best output, so a result is proved. An output with over half of the
probability proves itself. Otherwise a beam search with an admissible bound grows outputs a symbol
at a time, and the list stands if nothing that was pruned could have entered it.
"""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fsa.arrays import Array, places_in_runs
from fsa.errors import notify, plural
from fsa.machines.table import BLOCKED
from fsa.mappings.alignments import Alignments
from fsa.mappings.edits import BUILD, INSERT
from fsa.mappings.machine import EditMachine, InputContexts
from fsa.mappings.prefixes import EditTable, grid, rescale
from fsa.mappings.sums import OutputSums, Steps, input_parts
from fsa.mappings.walks import greedy_walks, outputs_of
from fsa.words.batch import Batch

SLACK = 1e-9  # an output that is left out is never likelier than a listed one by more than this
_WIDEST = 3_000  # a beam is widened fourfold until its result is proved, or it is this wide
_CELLS_AT_ONCE = 1_000_000


class Outputs(NamedTuple):
    """Outputs, each with the number of its input and its log probability."""

    owners: Array
    words: Batch
    logs: Array

    @classmethod
    def joined(cls, parts: list[Outputs]) -> Outputs:
        """All of them, by input and then likeliest first."""
        owners, labels, logs = (
            np.concatenate(column)
            for column in zip(*((p.owners, p.words.labels, p.logs) for p in parts), strict=True)
        )
        return cls(owners, Batch(labels), logs).take(np.lexsort((-logs.round(11), owners)))

    def take(self, chosen: Array) -> Outputs:
        """The chosen outputs."""
        return Outputs(self.owners[chosen], self.words.take(chosen), self.logs[chosen])


def likeliest(
    machine: EditMachine, contexts: InputContexts, weights: Array, count: int, prove: bool = True
) -> Outputs:
    """The `count` likeliest outputs of each input. Without `prove`, one narrow search must do."""
    steps, bounds, found = Steps.of(machine, contexts, weights), None, []
    for words in input_parts(contexts, 8 * machine.noninserting):
        sums = OutputSums.of(steps, contexts.take(words))
        waiting, width = np.arange(len(words)), count + 1
        if count == 1:
            greedy = outputs_of(greedy_walks(sums), machine.edits)
            logs = Alignments(machine, sums.contexts, greedy).log_masses(weights) - sums.log_z
            certain = logs >= np.log(0.5)
            found.append(Outputs(words, greedy, logs).take(np.flatnonzero(certain)))
            waiting = waiting[~certain]
        while len(waiting):
            bounds = bounds or Steps.of(machine, contexts, weights, bound=True)
            cells = width * len(sums.contexts.inputs.places) * len(machine.edits) * len(waiting)
            waiting = waiting[np.argsort(sums.contexts.inputs.lengths[waiting], kind="stable")]
            last, doubtful = width >= max(_WIDEST, 4 * count) or not prove, []
            for some in np.array_split(waiting, min(len(waiting), 1 + cells // _CELLS_AT_ONCE)):
                search = _BeamSearch(
                    OutputSums.of(bounds, sums.contexts.take(some)), weights, sums.log_z[some]
                )
                outputs, proved = search.run(count, width)
                kept = outputs.take(np.flatnonzero(proved[outputs.owners] | last))
                found.append(kept._replace(owners=words[some[kept.owners]]))
                doubtful.append(some[~proved])
            waiting, width = np.concatenate(doubtful), 4 * width
            if last and prove and len(waiting):
                notify(
                    f"{plural(len(waiting), 'input has', 'inputs have')} so many outputs of like "
                    "probability that a likelier one may be missing; "
                    "the probabilities that are shown are exact"
                )
            if last:
                break
    return Outputs.joined(found)


class _BeamSearch:
    """A beam search over outputs' prefixes. An item is a prefix, rated by an admissible bound."""

    def __init__(self, bounds: OutputSums, weights: Array, log_z: Array) -> None:
        machine, inputs = bounds.steps.machine, bounds.contexts.inputs
        self.machine, self.log_z = machine, log_z
        self.rows = EditTable.of(machine, bounds.contexts, weights, np.arange(len(inputs)))
        next, counts = machine.output_arcs
        self.next, self.costs = next, np.where(next == BLOCKED, np.inf, counts @ weights)
        places, inside = grid(inputs, np.arange(len(inputs)))
        scales = np.where(inside, bounds.scales[places], 1)  # (positions, inputs)
        # The bounds at a position were divided by its scale and by all the later ones.
        self.log_scales = np.cumsum(np.log(scales)[::-1], axis=0)[::-1]
        here = bounds.to_come[places] * inside[:, :, None]
        here = here.reshape(*places.shape, len(machine.kind_next), len(next))
        # (positions, inputs, kind states, output states) At each position, and one further on.
        self.to_come = here, here[1:] / scales[:-1, :, None, None]

    def run(self, count: int, width: int) -> tuple[Outputs, Array]:
        """The best outputs that a beam of this width finds, and which inputs' are proved."""
        inputs = len(self.log_z)
        owners, states, logs = np.arange(inputs), np.zeros(inputs, np.intp), -self.log_z
        rows, row, written = self.rows, self.rows.first(), np.zeros((inputs, 0), np.intp)
        found: list[Outputs] = []
        best = np.full((inputs, count), -np.inf)  # the log probabilities of those found
        best_pruned = np.full(inputs, -np.inf)  # the highest bound of what left the beam
        while len(owners):
            with np.errstate(divide="ignore"):
                ended = logs - self.costs[states, 0] + np.log((row * rows.ends).sum(axis=(0, 1)))
                upper = self._upper_bounds(rows, row, owners, states)
            upper += logs[:, None] - self.costs[states, 1:]
            good = np.flatnonzero(ended > best[owners, -1])
            labels = np.pad(written[good], ((0, 0), (0, 1))).ravel()
            found.append(Outputs(owners[good], Batch(labels), ended[good]))
            best = _highest(best, owners[good], ended[good])

            # Past an item's first `width` + 1 symbols, none could be kept or be the best pruned.
            rank = min(width + 1, upper.shape[1])
            floor = np.sort(upper, axis=1)[:, -rank, None] - 1e-9
            items, labels = np.nonzero(upper > np.maximum(best[owners, -1:] + 1e-12, floor))
            values = upper[items, labels]
            inside = _ranks(owners[items], values) < width
            np.maximum.at(best_pruned, owners[items[~inside]], values[~inside])
            items, labels = items[inside], labels[inside] + 1
            if not len(items):
                break
            rows = replace(rows, numbers=rows.numbers[:, items])
            row = rows.write(row[:, :, items], labels)
            logs = logs[items] - self.costs[states[items], labels] + np.log(rescale(row))
            owners, states = owners[items], self.next[states[items], labels]
            written = np.column_stack([written[items], labels])
        outputs = Outputs.joined(found)
        outputs = outputs.take(np.flatnonzero(_ranks(outputs.owners, outputs.logs) < count))
        return outputs, np.exp(best_pruned) <= np.exp(best[:, -1]) + SLACK

    def _upper_bounds(self, rows: EditTable, row: Array, owners: Array, states: Array) -> Array:
        """(items, symbols) No output that goes on with a symbol has a higher log mass than this."""
        edits, labels = self.machine.edits, np.arange(1, self.next.shape[1])
        level = (np.log(row.sum(axis=1)) + self.log_scales[:, owners]).max(axis=0)
        row = row * np.exp(np.minimum(self.log_scales[:, owners] - level, 700))[:, None]
        # (items, symbols) Where each symbol leads, among all the items' output states.
        targets = (
            self.next[states, 1:] % len(self.next)
            + len(self.next) * np.arange(len(owners))[:, None]
        )
        upper = np.zeros(targets.shape)
        for role in np.unique(edits.roles[edits.outputs > 0]).tolist():
            kind = int(edits.kinds[edits.roles == role][0])
            reads = int(kind not in (INSERT, BUILD))  # how far the edit goes in the input
            chosen = edits.making(kind, labels)
            # (contexts, symbols)
            in_context = rows.in_context[:, chosen] * (edits.roles[chosen] == role)
            contexts = rows.numbers[: len(row) - reads]  # (positions, items)
            if not in_context.any(axis=1)[contexts].any():  # as for boundaries, in words with none
                continue
            reached = (rows.by_kind[role].T @ row)[: len(contexts)]
            to_come = self.to_come[reads].take(owners, axis=1)
            completions = np.einsum("iqb,ibqs->ibs", reached, to_come)
            # (positions, items, symbols)
            completions = completions.reshape(len(contexts), -1).take(targets, axis=1)
            upper += np.einsum("ibl,ibl->bl", completions, in_context.take(contexts, axis=0))
        return np.log(upper) + level[:, None]


def _ranks(owners: Array, values: Array) -> Array:
    """Each value's place among those of its owner, from 0 for the highest."""
    order = np.lexsort((-values.round(11), owners))
    ranks = np.empty(len(order), np.intp)
    ranks[order] = places_in_runs(owners[order])
    return ranks


def _highest(best: Array, owners: Array, values: Array) -> Array:
    """The (inputs, count) highest values of each input, with some more taken into account."""
    ranks, count = _ranks(owners, values), best.shape[1]
    more = np.full(best.shape, -np.inf)
    more[owners[ranks < count], ranks[ranks < count]] = values[ranks < count]
    return -np.sort(-np.hstack([best, more]), axis=1)[:, :count]
