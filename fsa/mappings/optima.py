"""The best correspondences of one input: by a ranking, by weights, or by any weights at all.

One search serves them all, which is Riggle's (2004) Contenders algorithm: a shortest-path search
over profiles of violations. It keeps, for each state, only the profiles that could still be best,
since whatever follows adds the same to each. For the same reason only the differences between those
profiles matter, and inputs that reach the same differences share the work of their next step.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from fsa import limits
from fsa.arrays import Array, numbered, row_keys
from fsa.inequalities import winning_weights
from fsa.machines.table import BLOCKED
from fsa.mappings.edits import END
from fsa.mappings.machine import EditMachine, InputContexts

Survivors = Callable[[Array, Array], Array]
"""From (paths,) the states of some paths and their (paths, constraints) profiles, those to keep."""

_Key = tuple[int, bytes]  # an input position, and a row of `_Stepper`
_Arcs = dict[bytes, list[tuple[bytes, int]]]  # under a row, each row and edit that lead to it
_STATE, _WRITTEN = 0, 1
_STEPS_EACH = 25  # allowed for tracing each correspondence back
_EDITS_PER_SYMBOL = 4  # allowed in one correspondence, for each symbol of the longest word
_ROWS_KEPT = 100_000  # in the steps that are remembered


class Correspondence(NamedTuple):
    """A way from the input to an output: its edits, and its (constraints,) violations."""

    edits: tuple[int, ...]
    counts: Array


def least(criteria: Array) -> Survivors:
    """Keeps the lexicographic minima of profiles @ `criteria`, which is (constraints, criteria)."""

    def survivors(states: Array, profiles: Array) -> Array:
        costs = (profiles @ criteria).round(9)
        order = np.lexsort((*costs.T[::-1], states))
        return (costs == costs[order[np.searchsorted(states[order], states)]]).all(axis=1)

    return survivors


def unbounded(states: Array, profiles: Array) -> Array:
    """Keeps the Pareto front: what no single rival harmonically bounds."""
    kept = np.zeros(len(states), bool)
    waiting = np.lexsort((profiles.sum(axis=1), states))
    columns, states = np.ascontiguousarray(profiles[waiting].T), states[waiting]
    # In each round, the least marked that is left in each state removes all that it bounds.
    while len(waiting):
        extra = columns - columns.take(np.searchsorted(states, states), axis=1)
        kept[waiting[~extra.any(axis=0)]] = True
        left = np.flatnonzero((extra < 0).any(axis=0))
        waiting, states, columns = waiting[left], states[left], columns.take(left, axis=1)
    return kept


def best_correspondences(
    machine: EditMachine,
    contexts: InputContexts,
    survivors: Survivors,
    output: Sequence[int] | None = None,
) -> Iterator[Correspondence]:
    """The surviving correspondences of the one input in `contexts`, to any output or to one.

    Of those with the same output and the same violations, it gives one.
    """
    return _Search(_Stepper(machine, contexts, survivors, output), contexts.numbers).traced()


def best_of_each(
    machine: EditMachine, contexts: InputContexts, survivors: Survivors
) -> Iterator[Iterator[Correspondence]]:
    """The `best_correspondences` of each of several inputs."""
    stepper = _Stepper(machine, contexts, survivors, None)
    for numbers in np.split(contexts.numbers, contexts.inputs.ends + 1)[:-1]:
        yield _Search(stepper, numbers).traced()


def contenders(
    machine: EditMachine, contexts: InputContexts, most: int | None = None
) -> list[Correspondence]:
    """The correspondences of one input that some weights, and so perhaps a ranking, make best.

    Of those with the same violations, it gives one for each output, or at `most` so many.
    """
    search = _Search(_Stepper(machine, contexts, unbounded, None), contexts.numbers)
    search.finals = search.finals[can_win(search.finals[:, 2:])]
    return list(search.traced(most))


class _Step(NamedTuple):
    """The insertions before one input symbol, and then that symbol's own edits.

    Attributes:
        inserting: The arcs among the rows that stand before the symbol.
        reading: The arcs from those to the `rows`.
        rows: What stands after the symbol, less the `shared` violations.
        shared: (constraints,) The violations that all those rows have gained.
    """

    inserting: _Arcs
    reading: _Arcs
    rows: Array
    shared: Array


class _Search:
    """One input's steps, given the (positions,) numbers of its contexts."""

    def __init__(self, stepper: _Stepper, numbers: Array) -> None:
        self.machine, self.steps = stepper.machine, list[_Step]()
        rows = np.zeros((1, 2 + self.machine.size))
        self.start = 0, rows[0].tobytes()
        for context in numbers.tolist():
            self.steps.append(stepper.step(rows, context))
            rows = self.steps[-1].rows
        self.finals, self.shared = rows, sum(step.shared for step in self.steps)

    def _arcs_into(self, position: int, row: bytes) -> list[tuple[_Key, int]]:
        read = self.steps[position - 1].reading.get(row, ()) if position else ()
        inserted = self.steps[position].inserting.get(row, ()) if position < len(self.steps) else ()
        return [((position - 1, source), edit) for source, edit in read] + [
            ((position, source), edit) for source, edit in inserted
        ]

    def traced(self, most: int | None = None) -> Iterator[Correspondence]:
        """Follow the arcs back, depth first. A cycle of free edits would never end."""
        outputs, steps = self.machine.edits.outputs.tolist(), 0
        for row in self.finals:
            final = len(self.steps), row.tobytes()
            # A row, with the edits that follow it and what those write.
            pending: list[tuple[_Key, tuple[int, ...], tuple[int, ...]]] = [(final, (), ())]
            seen, found = set(), 0
            while pending and found != most:
                key, edits, written = pending.pop()
                if (key, written) in seen:
                    continue
                seen.add((key, written))
                if key == self.start:
                    found += 1
                    yield Correspondence(edits, row[2:] + self.shared)
                steps += 1
                _check(len(edits) * limits.CONTENDERS / (_EDITS_PER_SYMBOL * limits.WORD_LENGTH))
                _check(steps / _STEPS_EACH)
                pending += [
                    (
                        source,
                        (edit, *edits),
                        (outputs[edit], *written) if outputs[edit] else written,
                    )
                    for source, edit in self._arcs_into(*key)[::-1]
                ]


class _Stepper:
    """Takes rows past an input symbol, and remembers each step.

    A row is a state, how much of a given output has been written, and then a profile.
    """

    def __init__(
        self,
        machine: EditMachine,
        contexts: InputContexts,
        survivors: Survivors,
        output: Sequence[int] | None,
    ) -> None:
        self.machine, self.contexts, self.survivors = machine, contexts, survivors
        self.output = None if output is None else np.array([*output, 0])
        self._steps: dict[tuple[bytes, int], _Step] = {}
        self._rows_kept = 0

    def step(self, rows: Array, context: int) -> _Step:
        """The step from some rows past a symbol, by the number of its context."""
        key = rows.tobytes(), context
        if key not in self._steps:
            if self._rows_kept > _ROWS_KEPT:
                self._steps, self._rows_kept = {}, 0
            step = self._steps[key] = self._new_step(rows, context)
            self._rows_kept += len(step.inserting) + len(step.reading)
        return self._steps[key]

    def _new_step(self, rows: Array, context: int) -> _Step:
        inserts, fresh = self.machine.edits.inserts, rows
        inserting: _Arcs = defaultdict(list)
        reading: _Arcs = defaultdict(list)
        while len(fresh):
            rows, fresh = self._extend(fresh, context, inserts, rows, inserting)
        rows, _ = self._extend(rows, context, ~inserts, rows[:0], reading)
        shared = rows[:, 2:].min(axis=0) if len(rows) else np.zeros(self.machine.size)
        lessened = rows - np.append([0, 0], shared)
        pairs = zip(lessened, rows, strict=True)
        reading = {new.tobytes(): reading[old.tobytes()] for new, old in pairs}
        return _Step(inserting, reading, lessened, shared)

    def _extend(
        self, rows: Array, context: int, chosen: Array, standing: Array, arcs: _Arcs
    ) -> tuple[Array, Array]:
        """Make the `chosen` edits, and add their `arcs`. Gives all that stand, and the new ones."""
        machine = self.machine
        states, written = rows[:, _STATE].astype(int), rows[:, _WRITTEN].astype(int)
        possible = (machine.next[states] != BLOCKED) & self.contexts.allowed[context] & chosen
        writes = machine.edits.outputs > 0
        if self.output is not None:
            due = machine.edits.outputs == self.output[written, None]
            possible &= due | (~writes & (machine.edits.kinds != END))
        sources, edits = np.nonzero(possible)
        if not len(sources):
            return standing, standing[:0]
        reached = rows[sources]
        reached[:, _STATE] = machine.next[states[sources], edits]
        reached[:, _WRITTEN] += writes[edits] & (self.output is not None)
        reached[:, 2:] += (
            machine.counts_of(states[sources], edits) + self.contexts.counts[context, edits]
        )

        pool = np.vstack([standing, reached])
        kept = self.survivors(pool[:, _STATE] + len(machine.next) * pool[:, _WRITTEN], pool[:, 2:])
        for arc in np.flatnonzero(kept[len(standing) :]).tolist():
            arcs[reached[arc].tobytes()].append((rows[sources[arc]].tobytes(), int(edits[arc])))
        distinct = np.flatnonzero(kept)[numbered(row_keys(pool[kept]))[1]]
        _check(len(distinct))
        return pool[distinct], pool[distinct[distinct >= len(standing)]]


def _check(count: float) -> None:
    if count > limits.CONTENDERS:
        raise limits.LimitError(
            f"more than {limits.CONTENDERS:,} candidates tie or contend; try a shorter input, "
            "add a Dep that has no context, or narrow GEN with `never` or with Ident[F] for Ident"
        )


def can_win(profiles: Array) -> Array:
    """(profiles,) Whether some weights of 0 or more make each better than all the others."""
    numbers, firsts = numbered(row_keys(profiles))
    distinct = profiles[firsts]
    margins = (np.delete(distinct, place, axis=0) - row for place, row in enumerate(distinct))
    return np.array([winning_weights(rows) is not None for rows in margins])[numbers]
