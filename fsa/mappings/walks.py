"""Walks through GEN, one edit at a time, by the edits' exact probabilities.

An edit's probability is its mass times the backward mass of where it leads, as `sums.py` works
those out. Insertion makes GEN cyclic, so these walks are no paths of a lattice.
"""

from __future__ import annotations

import numpy as np

from fsa.arrays import Array
from fsa.loops import fast
from fsa.mappings.edits import END, Edits
from fsa.mappings.sums import OutputSums
from fsa.words.batch import Batch

_EDITS_PER_SYMBOL = 6  # past this many, a walk that keeps inserting is cut short


def greedy_walks(sums: OutputSums) -> Batch:
    """For each input, the walk that always makes the likeliest edit: a word of edits."""
    steps, contexts, alphabet = sums.steps, sums.contexts, sums.steps.machine.edits
    lengths = contexts.inputs.lengths + 1
    masses = steps.in_context, steps.in_state, np.hstack([sums.backward, sums.to_come])
    guesses, reads = steps.in_context.argmax(axis=1), ~alphabet.inserts
    moving = contexts.numbers, guesses, steps.slots, steps.machine.next, reads
    loop = fast(_walk, int(lengths.sum()) * len(alphabet))
    return Batch(loop(contexts.inputs.starts, _EDITS_PER_SYMBOL * lengths, *masses, *moving))


def outputs_of(walks: Batch, edits: Edits) -> Batch:
    """What some words of edits write."""
    return Batch(edits.outputs[walks.labels[~np.isin(walks.labels, edits.unwritten)]])


def _walk(
    starts: Array,
    most: Array,
    in_context: Array,
    in_state: Array,
    onward: Array,
    contexts: Array,
    guesses: Array,
    slots: Array,
    next: Array,
    reads: Array,
) -> Array:
    """The edits of the walks, end to end.

    Args:
        starts: (walks,) The first input position of each.
        most: (walks,) The most edits that each may make.
        in_context: As in `Steps`, as are `in_state` and `slots`.
        onward: (positions, slots) `OutputSums.backward` and `to_come`, side by side.
        contexts: (positions,) The input context at each.
        guesses: (contexts,) The edit that each input context by itself favours.
        next: As in `EditMachine`.
        reads: (edits,) Whether each goes on to the next input position.
    """
    room, noninserting = 0, onward.shape[1] - len(next)
    for walk in range(len(most)):  # numba takes seconds to compile numpy's own `sum`
        room += most[walk]
    edits, made = np.empty(room, np.intp), 0
    for walk in range(len(starts)):
        position, state, best, last = starts[walk], 0, -1, made + most[walk] - 1
        while best != END:
            context = contexts[position]
            best = guesses[context]
            rest = onward[position, slots[state, best]]
            mass = in_context[context, best] * in_state[state, best] * rest
            # An edit with over half of the mass is the likeliest, and the guess nearly always is.
            if 2 * mass <= onward[position, noninserting + state]:
                mass = -1.0
                for edit in range(len(reads)):
                    rest = onward[position, slots[state, edit]]
                    other = in_context[context, edit] * in_state[state, edit] * rest
                    if other > mass:
                        best, mass = edit, other
            edits[made] = best = END if made == last else best
            made, position, state = made + 1, position + reads[best], next[state, best]
    return edits[:made]
