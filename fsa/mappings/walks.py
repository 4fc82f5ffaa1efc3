"""Walks through GEN, one edit at a time, by the edits' exact probabilities.

An edit's probability p is its mass times the backward mass of where it leads, as `sums.py` works
those out. Insertion makes GEN cyclic, so these walks are no paths of a lattice.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from fsa.arrays import Array
from fsa.loops import fast
from fsa.mappings.edits import END
from fsa.mappings.sums import OutputSums
from fsa.words.batch import Batch

_EDITS_PER_SYMBOL = 6  # past this many, a walk that keeps inserting is cut short
_FLATTENING = 0.35  # the power of its probability by which an edit is drawn as an error


@dataclass(frozen=True, eq=False)
class Walks:
    """The edits of some walks, end to end.

    Attributes:
        owners: (edits made,) The walk that made each.
        positions: (edits made,) The input position where it was made.
        edits: (edits made,) The edit.
        importance: (walks,) The importance weight of a drawn walk, or 0 if it was cut short.
        outputs: What each walk wrote.
    """

    owners: Array
    positions: Array
    edits: Array
    importance: Array
    outputs: Batch

    @classmethod
    def greedy(cls, sums: OutputSums) -> Walks:
        """For each input, the walk that always makes the likeliest edit."""
        words = np.arange(len(sums.contexts))
        return cls.drawn(sums, words, np.zeros(len(words)), np.random.default_rng(0))

    @classmethod
    def drawn(
        cls, sums: OutputSums, words: Array, error_rates: Array, random: np.random.Generator
    ) -> Walks:
        """Importance sampling, from a defensive mixture (Hesterberg 1995) that makes more errors.

        An edit is drawn with q = (1 - rate) p + rate e, where e is p flattened by a power and
        renormalised over all edits but the likeliest. The importance weight is Π p / q.

        Args:
            sums: The inputs, under the grammar.
            words: (walks,) The input of each.
            error_rates: (walks,) The rate of each. At 0, it makes the likeliest edits.
            random: The source of chance.
        """
        steps, contexts, alphabet = sums.steps, sums.contexts, sums.steps.machine.edits
        starts, lengths = contexts.inputs.starts[words], contexts.inputs.lengths[words] + 1
        walks = starts, _EDITS_PER_SYMBOL * lengths, error_rates
        masses = steps.in_context, steps.in_state, np.hstack([sums.backward, sums.to_come])
        guesses, reads = steps.in_context.argmax(axis=1), ~alphabet.inserts
        moving = contexts.numbers, guesses, steps.slots, steps.machine.next, reads
        loop = fast(_walk, int(lengths.sum()) * len(alphabet))
        counts, positions, edits, importance = loop(*walks, *masses, *moving, random)
        outputs = Batch(alphabet.outputs[edits[~np.isin(edits, alphabet.unwritten)]])
        return cls(np.repeat(np.arange(len(words)), counts), positions, edits, importance, outputs)


def _walk(
    starts: Array,
    most: Array,
    error_rates: Array,
    in_context: Array,
    in_state: Array,
    onward: Array,
    contexts: Array,
    guesses: Array,
    slots: Array,
    next: Array,
    reads: Array,
    random: np.random.Generator,
) -> tuple[Array, Array, Array, Array]:
    """Each walk's number of edits, the positions, the edits, and the importance weights.

    Args:
        starts: (walks,) The first input position of each.
        most: (walks,) The most edits that each may make.
        error_rates: (walks,) As in `Walks.drawn`.
        in_context: As in `Steps`, as are `in_state` and `slots`.
        onward: (positions, slots) `OutputSums.backward` and `to_come`, side by side.
        contexts: (positions,) The input context at each.
        guesses: (contexts,) The edit that each input context by itself favours.
        next: As in `EditMachine`.
        reads: (edits,) Whether each goes on to the next input position.
        random: The source of chance.
    """
    room, noninserting = 0, onward.shape[1] - len(next)
    for walk in range(len(most)):
        room += most[walk]
    positions, edits = np.empty(room, np.intp), np.empty(room, np.intp)
    counts, importance = np.zeros(len(starts), np.intp), np.ones(len(starts))
    masses, flattened, made = np.zeros(len(reads)), np.zeros(len(reads)), 0
    for walk in range(len(starts)):
        position, state, edit, rate = starts[walk], 0, -1, error_rates[walk]
        while edit != END:
            context, total = contexts[position], onward[position, noninserting + state]
            best = guesses[context]
            mass = in_context[context, best] * in_state[state, best]
            choices = 0
            # An edit with over half of the mass is the likeliest, and the guess nearly always is.
            if rate > 0 or 2 * mass * onward[position, slots[state, best]] <= total:
                best = 0
                for edit in range(len(masses)):
                    rest = onward[position, slots[state, edit]]
                    masses[edit] = in_context[context, edit] * in_state[state, edit] * rest
                    best = edit if masses[edit] > masses[best] else best
                    choices += masses[edit] > 0
            edit = best
            if rate > 0 and choices > 1:
                is_error, point = random.random() < rate, 1 - random.random()
                edit, as_error = _choose(masses, point), 0.0
                if is_error or edit != best:  # the powers are slow, and seldom needed
                    for other in range(len(masses)):
                        flattened[other] = 0 if other == best else masses[other] ** _FLATTENING
                    edit = _choose(flattened, point) if is_error else edit
                    as_error = flattened[edit] / _sum(flattened)
                chance = masses[edit] / _sum(masses)
                importance[walk] *= chance / ((1 - rate) * chance + rate * as_error)
            counts[walk] += 1
            if counts[walk] == most[walk] and edit != END:
                edit, importance[walk] = END, 0
            positions[made], edits[made] = position, edit
            made, position, state = made + 1, position + reads[edit], next[state, edit]
    return counts, positions[:made], edits[:made], importance


# numba takes seconds to compile numpy's own `sum`, `cumsum` and `searchsorted`.
def _sum(masses: Array) -> float:
    total = 0.0
    for mass in masses:
        total += mass
    return total


def _choose(masses: Array, point: float) -> int:
    """Inverse transform sampling: where the cumulative share reaches a point in (0, 1]."""
    goal, index, reached = point * _sum(masses), 0, masses[0]
    while reached < goal:
        index += 1
        reached += masses[index]
    return index
