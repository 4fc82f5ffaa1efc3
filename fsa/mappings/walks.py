"""Walks through GEN, one edit at a time, by the edits' exact probabilities.

Insertion makes GEN cyclic, so these are no paths of a lattice.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from fsa.arrays import Array
from fsa.loops import fast
from fsa.mappings.edits import DELETE, END, INSERT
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
        importance: (walks,) Each walk's probability, over the one with which it was drawn.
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
        """Importance sampling, from a mixture that makes more errors than the grammar does.

        Args:
            sums: The inputs, under the grammar.
            words: (walks,) The input of each.
            error_rates: (walks,) How often an edit is drawn from all but the likeliest, with
                their probabilities flattened. At 0, the likeliest is always made.
            random: The source of chance.
        """
        steps, contexts, alphabet = sums.steps, sums.contexts, sums.steps.machine.edits
        starts, lengths = contexts.inputs.starts[words], contexts.inputs.lengths[words] + 1
        counts, positions, edits, importance = fast(_walk, int(lengths.sum()) * len(alphabet))(
            *(starts, _EDITS_PER_SYMBOL * lengths, error_rates, contexts.numbers),
            *(
                steps.in_context,
                steps.in_context.argmax(axis=1),
                steps.in_state,
                steps.slots,
                np.hstack([sums.backward, sums.to_come]),
            ),
            *(steps.machine.next, alphabet.kinds != INSERT, random),
        )
        outputs = Batch(alphabet.outputs[edits[edits != DELETE]])
        return cls(np.repeat(np.arange(len(words)), counts), positions, edits, importance, outputs)


def _walk(
    starts: Array,
    most: Array,
    error_rates: Array,
    contexts: Array,
    in_context: Array,
    guesses: Array,
    in_state: Array,
    slots: Array,
    backward: Array,
    next: Array,
    reads: Array,
    random: np.random.Generator,
) -> tuple[Array, Array, Array, Array]:
    """Each walk's number of edits, the positions, the edits, and the importance weights."""
    positions, edits = np.empty(most.sum(), np.intp), np.empty(most.sum(), np.intp)
    counts, importance = np.zeros(len(starts), np.intp), np.ones(len(starts))
    masses, made = np.empty(len(reads)), 0
    for walk, position in enumerate(starts):
        state, edit, rate = 0, -1, error_rates[walk]
        while edit != END:
            context = contexts[position]
            best = guesses[context]
            mass = in_context[context, best] * in_state[state, best]
            # An edit with over half of the mass is the likeliest, and the guess nearly always is.
            total = backward[position, len(next) // 2 + state]
            if rate > 0 or 2 * mass * backward[position, slots[state, best]] <= total:
                for edit in range(len(masses)):
                    onward = backward[position, slots[state, edit]]
                    masses[edit] = in_context[context, edit] * in_state[state, edit] * onward
                best = masses.argmax()
            edit = best
            if rate > 0 and np.count_nonzero(masses) > 1:
                is_error, point = random.random() < rate, 1 - random.random()
                chances = np.cumsum(masses)
                edit, slip = int(np.searchsorted(chances, point * chances[-1])), 0.0
                if is_error or edit != best:  # the powers are slow, and seldom needed
                    flattened = masses**_FLATTENING
                    flattened[best] = 0
                    errors = np.cumsum(flattened)
                    edit = int(np.searchsorted(errors, point * errors[-1])) if is_error else edit
                    slip = flattened[edit] / errors[-1]
                chance = masses[edit] / chances[-1]
                importance[walk] *= chance / ((1 - rate) * chance + rate * slip)
            counts[walk] += 1
            edit = END if counts[walk] == most[walk] else edit
            positions[made], edits[made] = position, edit
            made, position, state = made + 1, position + reads[edit], next[state, edit]
    return counts, positions[:made], edits[:made], importance
