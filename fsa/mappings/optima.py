"""The best correspondences of one input: by a ranking, by weights, or by any weights at all.

One search serves them all, which is Riggle's (2004) Contenders algorithm: a shortest-path search
over profiles of violations. It keeps, for each state, only the profiles that could still be best,
since whatever follows adds the same to each.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import compress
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

_Key = tuple[int, bytes]  # an input position, and a row of `_CorrespondenceSearch`
_STATE, _WRITTEN = 0, 1
_STEPS_EACH = 25  # allowed for tracing each correspondence back
_EDITS_PER_SYMBOL = 4  # allowed in one correspondence, for each symbol of the longest word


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
    return _CorrespondenceSearch(machine, contexts, survivors, output).traced()


def contenders(
    machine: EditMachine, contexts: InputContexts, most: int | None = None
) -> list[Correspondence]:
    """The correspondences of one input that some weights, and so perhaps a ranking, make best.

    Of those with the same violations, it gives one for each output, or at `most` so many.
    """
    search = _CorrespondenceSearch(machine, contexts, unbounded, None)
    wins = can_win(np.array([np.frombuffer(row)[2:] for _, row in search.finals]))
    search.finals = list(compress(search.finals, wins))
    return list(search.traced(most))


class _CorrespondenceSearch:
    """A row is a state, how much of a given output has been written, and then a profile."""

    def __init__(
        self,
        machine: EditMachine,
        contexts: InputContexts,
        survivors: Survivors,
        output: Sequence[int] | None,
    ) -> None:
        self.machine, self.contexts, self.survivors = machine, contexts, survivors
        self.output = None if output is None else np.array([*output, 0])
        self.backpointers: dict[_Key, list[tuple[_Key, int]]] = defaultdict(list)  # into each row
        rows, inserts = np.zeros((1, 2 + machine.size)), machine.edits.inserts
        self.start = 0, rows[0].tobytes()
        for position in range(len(contexts.numbers)):
            fresh = rows
            while len(fresh):
                rows, fresh = self._extend(fresh, position, inserts, position, rows)
            rows, _ = self._extend(rows, position, ~inserts, position + 1, rows[:0])
        self.finals = [(len(contexts.numbers), row.tobytes()) for row in rows]

    def traced(self, most: int | None = None) -> Iterator[Correspondence]:
        """Follow the backpointers, depth first. A cycle of free edits would never end."""
        outputs, steps = self.machine.edits.outputs.tolist(), 0
        for final in self.finals:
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
                    yield Correspondence(edits, np.frombuffer(final[1])[2:])
                steps += 1
                _check(len(edits) * limits.CONTENDERS / (_EDITS_PER_SYMBOL * limits.WORD_LENGTH))
                _check(steps / _STEPS_EACH)
                pending += [
                    (
                        source,
                        (edit, *edits),
                        (outputs[edit], *written) if outputs[edit] else written,
                    )
                    for source, edit in self.backpointers.get(key, [])[::-1]
                ]

    def _extend(
        self, rows: Array, position: int, chosen: Array, arrival: int, standing: Array
    ) -> tuple[Array, Array]:
        """Make the `chosen` edits. Gives all the rows that stand at `arrival`, and the new ones."""
        machine, context = self.machine, self.contexts.numbers[position]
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
            backpointer = (position, rows[sources[arc]].tobytes()), int(edits[arc])
            self.backpointers[arrival, reached[arc].tobytes()].append(backpointer)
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
