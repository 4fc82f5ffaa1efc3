"""Words that leave something open, composed with a model: a lattice of each word's readings.

A code stands for any of several labels. So a vowel with no stress digit is a code, and so is the
class of consonants in the shape CVC.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fsa import limits
from fsa.arrays import Array, offsets
from fsa.loops import fast
from fsa.machines.fused import KEY_BITS, WIDEST_WEIGHT, fused_totals
from fsa.machines.lattice import FINAL, Lattice
from fsa.machines.weighted import WeightedAcceptor
from fsa.words.batch import Batch

Readings = Sequence[Sequence[int]]
"""The labels that each code may be read as."""
_MOST_COPIED = 5_000_000  # arcs. The masses of a larger table would cost more than they save
_ROOM = 1 << 15  # arcs at a time, so that the lattices stay in the processor's cache


class Choices(NamedTuple):
    """The readings of all the codes, end to end, each with a weight of its own.

    Attributes:
        bounds: (codes + 1,) Code c has the choices from `bounds[c]` up to `bounds[c + 1]`.
        labels: (choices,) The label that each is read as.
        weights: (choices,) What it adds to a path's weight.
    """

    bounds: Array
    labels: Array
    weights: Array


class Composition(NamedTuple):
    """The lattices of some consecutive words. A path has an arc for each position of its word.

    Attributes:
        first: The index of the first word.
        lattice: Its labels are indices into the `Choices`.
        weights: (arcs,) The weight of each arc.
        states: (states, machines) Where each machine is, in each state of the lattice.
    """

    first: int
    lattice: Lattice
    weights: Array
    states: Array


@dataclass(frozen=True, eq=False)
class LazyProduct:
    """Machines whose weights add up, with their tables end to end.

    Their product may be too large to build, so only the part that a word reaches is.

    Attributes:
        firsts: (machines, labels) The arc that leaves each machine's start on each label.
        widths: (machines,) The number of arcs that leave each of its states.
        next: (arcs,) The state that each arc leads to, in its own machine.
        weights: (arcs,) Its weight.
    """

    firsts: Array
    widths: Array
    next: Array
    weights: Array

    @classmethod
    def of(cls, machines: Sequence[WeightedAcceptor]) -> LazyProduct:
        """The product of machines over the same labels."""
        tables = [machine.table for machine in machines]
        shifts = offsets(np.array([table.next.size for table in tables]))[:-1, None]
        return cls(
            np.array([table.columns for table in tables], np.intp) + shifts,
            np.array([table.width for table in tables], np.intp),
            _joined([table.next for table in tables], np.int32),
            _joined([machine.weights for machine in machines], np.float64),
        )

    def total(self, words: Batch, readings: Readings) -> Array:
        """(words,) -log Σ exp(-weight) over the readings of each word."""
        totals = np.full(len(words), np.nan)
        if self._fused is not None:
            codes, choices = words.labels.astype(np.intp, copy=False), _laid_out(readings)
            tables = self.firsts, self.widths, self.next, *self._fused
            loop = fast(fused_totals, self._steps(words, choices))
            loop(codes, choices.bounds, choices.labels, *tables, totals)
        if len(rest := np.flatnonzero(np.isnan(totals))):
            totals[rest] = self.total_by_lattice(words.take(rest), readings)
        return totals

    def total_by_lattice(self, words: Batch, readings: Readings) -> Array:
        """The same, for any weights and any number of machines."""
        totals = [lattice.total(weights) for _, lattice, weights in self.compose(words, readings)]
        return np.concatenate([np.zeros(0), *totals])

    def best(self, words: Batch, readings: Readings) -> Batch:
        """The lightest reading of each word, or any reading of a word that has none possible."""
        best = words.with_labels(np.array([(r or (0,))[0] for r in readings])[words.labels])
        for first, lattice, weights in self.compose(words, readings):
            paths = lattice.best(weights)
            best.labels[words.positions(first + paths.owners)] = lattice.labels[paths.arcs]
        return best

    def compose(self, words: Batch, readings: Readings) -> Iterator[tuple[int, Lattice, Array]]:
        """The words' lattices, some at a time: the first word's index, the lattice, its weights.

        A path has an arc for each position of its word, labelled with the reading there.
        """
        choices = _laid_out(readings)
        for first, lattice, weights, _ in self.search(words, choices):
            yield first, replace(lattice, labels=choices.labels.take(lattice.labels)), weights

    def search(self, words: Batch, choices: Choices, beam: float = np.inf) -> Iterator[Composition]:
        """`compose` for weighted choices, with beam pruning.

        A state has no arcs if the lightest path to it is more than `beam` heavier than the
        lightest path to the same position of the word.
        """
        codes = words.labels.astype(np.intp, copy=False)
        loop, first, room = fast(_compose, self._steps(words, choices)), 0, _ROOM
        tables = self.firsts, self.widths, self.next, self.weights
        while first < len(words):
            rest = codes[words.starts[first] :]
            *fields, weights, states = loop(rest, *choices, *tables, beam, room)
            if len(lattice := Lattice(*fields)):
                yield Composition(first, lattice, weights, states)
                first += len(lattice)
            else:
                room *= 4
                limits.check(room, 4 * limits.ARCS, "arcs for one word's readings", "shorten it")
                loop = fast(_compose, len(self.widths) * room)

    def _steps(self, words: Batch, choices: Choices) -> int:
        """Roughly how many steps a loop will take. Each two neighbouring choices make an arc."""
        codes = words.labels[:1_000]
        some = choices.bounds.take(codes + 1) - choices.bounds.take(codes)
        return len(self.widths) * int(some[1:] @ some[:-1]) * (1 + len(words.labels) // 1_000)

    @cached_property
    def _fused(self) -> tuple[Array, Array] | None:
        """The masses and the shifts that `fused_totals` needs, if these machines suit it."""
        if len(self.weights) > _MOST_COPIED:
            return None
        sizes = np.where(self.weights < np.inf, abs(self.weights), 0)
        starts = self.firsts[:, 0]  # (machines,)
        last_states = np.maximum.reduceat(self.next, starts).tolist()
        shifts = offsets(np.array([state.bit_length() for state in last_states]))
        if shifts[-1] > KEY_BITS or np.maximum.reduceat(sizes, starts).sum() > WIDEST_WEIGHT:
            return None
        return np.exp(-self.weights), shifts


def _laid_out(readings: Readings) -> Choices:
    labels = np.array([label for labels in readings for label in labels], np.intp)
    sizes = np.array(list(map(len, readings)), np.intp)
    return Choices(offsets(sizes), labels, np.zeros(len(labels)))


def _joined(arrays: Sequence[Array], dtype: type) -> Array:
    """The arrays' cells in one row. A single large table is not copied."""
    rows = [array.ravel() for array in arrays]
    return np.require(rows[0] if len(rows) == 1 else np.concatenate(rows), dtype, "W")


def _compose(
    codes: Array,
    code_bounds: Array,
    code_labels: Array,
    code_weights: Array,
    firsts: Array,
    widths: Array,
    next: Array,
    costs: Array,
    beam: float,
    room: int,
) -> tuple[Array, Array, Array, Array, Array, Array]:
    """On-the-fly composition, for as many whole words as have `room`: a `Composition`'s arrays.

    A lattice state is a position in a word with a state of each machine, its row of `joined`. The
    row after the last is scratch, for an arc's target before it is known to be new. States are
    found again by a hash table with linear probing, so `room` is a power of two.

    `codes` is (positions,). Then come the fields of `Choices`, and those of `LazyProduct`.
    """
    machines, mask = len(widths), 2 * room - 1
    starts, bounds = np.empty(room, np.intp), np.empty(room + 1, np.intp)
    targets, labels, weights = np.empty(room, np.intp), np.empty(room, np.intp), np.empty(room)
    joined = np.empty((room + 1, machines), np.intp)
    reach = np.empty(room + 1)  # the weight of the lightest path to each state
    slots = np.zeros(2 * room, np.intp)  # a state of an earlier position counts as empty
    words = states = arcs = whole_states = whole_arcs = here = 0
    for code in codes:
        if states == whole_states:  # a word begins
            starts[words], joined[states], reach[states], here = states, 0, 0.0, states
            states += 1
        following, ways = states, code_bounds[code + 1] - code_bounds[code]
        if max(states, arcs) + (following - here) * ways >= room:
            break
        lightest = np.inf
        for state in range(here, following):
            lightest = min(lightest, reach[state])
        for state in range(here, following):
            bounds[state] = arcs
            if reach[state] > lightest + beam:
                continue
            for choice in range(code_bounds[code], code_bounds[code + 1]):
                label, weight, slot = code_labels[choice], code_weights[choice], 0
                for machine in range(machines):
                    arc = firsts[machine, label] + joined[state, machine] * widths[machine]
                    weight += costs[arc]
                    joined[states, machine] = next[arc]
                    slot = (slot * 4099 + joined[states, machine]) & mask
                if weight == np.inf:
                    continue
                target = FINAL if code == 0 else states
                while target == states and slots[slot] >= following:
                    same = True
                    for machine in range(machines):
                        same &= joined[slots[slot], machine] == joined[states, machine]
                    target, slot = slots[slot] if same else states, (slot + 1) & mask
                if target == states:
                    slots[slot], reach[states] = states, reach[state] + weight
                    states += 1
                elif target != FINAL:
                    reach[target] = min(reach[target], reach[state] + weight)
                targets[arcs], labels[arcs], weights[arcs] = target, choice, weight
                arcs += 1
        here = following
        if code == 0:
            words, whole_states, whole_arcs = words + 1, states, arcs
    bounds[whole_states] = whole_arcs
    kept, bounds, joined = slice(whole_arcs), bounds[: whole_states + 1], joined[:whole_states]
    return starts[:words], bounds, targets[kept], labels[kept], weights[kept], joined
