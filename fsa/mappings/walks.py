"""Walks through GEN, one move at a time, by the moves' exact probabilities.

Insertion makes GEN cyclic, so these are no paths of a lattice.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from fsa.arrays import Array
from fsa.loops import fast
from fsa.mappings.moves import DELETE, END, INSERT
from fsa.mappings.sums import OutputSums
from fsa.words.batch import Batch

_MOVES_PER_SYMBOL = 6  # past this many, a walk that keeps inserting is cut short
_FLATTENING = 0.35  # the power of its probability by which a move is drawn as an error


@dataclass(frozen=True, eq=False)
class Walks:
    """The moves of some walks, end to end.

    Attributes:
        owners: (moves made,) The walk that made each.
        positions: (moves made,) The input position where it was made.
        moves: (moves made,) The move.
        importance: (walks,) Each walk's probability, over the one with which it was drawn.
        outputs: What each walk wrote.
    """

    owners: Array
    positions: Array
    moves: Array
    importance: Array
    outputs: Batch

    @classmethod
    def greedy(cls, sums: OutputSums) -> Walks:
        """For each input, the walk that always makes the likeliest move."""
        words = np.arange(len(sums.sites))
        return cls.drawn(sums, words, np.zeros(len(words)), np.random.default_rng(0))

    @classmethod
    def drawn(
        cls, sums: OutputSums, words: Array, error_rates: Array, random: np.random.Generator
    ) -> Walks:
        """Importance sampling, from a mixture that makes more errors than the grammar does.

        Args:
            sums: The inputs, under the grammar.
            words: (walks,) The input of each.
            error_rates: (walks,) How often a move is drawn from all but the likeliest, with
                their probabilities flattened. At 0, the likeliest is always made.
            random: The source of chance.
        """
        steps, sites, alphabet = sums.steps, sums.sites, sums.steps.machine.moves
        starts, lengths = sites.inputs.starts[words], sites.inputs.lengths[words] + 1
        counts, positions, moves, importance = fast(_walk, int(lengths.sum()) * len(alphabet))(
            *(starts, _MOVES_PER_SYMBOL * lengths, error_rates, sites.kinds),
            *(steps.at_site, steps.in_state, steps.slots, np.hstack([sums.after, sums.to_come])),
            *(steps.machine.next, alphabet.kinds != INSERT, random),
        )
        outputs = Batch(alphabet.outputs[moves[moves != DELETE]])
        return cls(np.repeat(np.arange(len(words)), counts), positions, moves, importance, outputs)


def _walk(
    starts: Array,
    most: Array,
    error_rates: Array,
    sites: Array,
    at_site: Array,
    in_state: Array,
    slots: Array,
    backward: Array,
    next: Array,
    reads: Array,
    random: np.random.Generator,
) -> tuple[Array, Array, Array, Array]:
    """Each walk's number of moves, the positions, the moves, and the importance weights."""
    positions, moves = np.empty(most.sum(), np.intp), np.empty(most.sum(), np.intp)
    counts, importance = np.zeros(len(starts), np.intp), np.ones(len(starts))
    masses, made = np.empty(len(reads)), 0
    for walk, position in enumerate(starts):
        state, move, rate = 0, -1, error_rates[walk]
        while move != END:
            best, site = 0, sites[position]
            for move in range(len(masses)):
                onward = backward[position, slots[state, move]]
                masses[move] = at_site[site, move] * in_state[state, move] * onward
                if masses[move] > masses[best]:
                    best = move
            move = best
            if rate > 0 and np.count_nonzero(masses) > 1:
                is_error, point = random.random() < rate, 1 - random.random()
                chances = np.cumsum(masses)
                move, slip = int(np.searchsorted(chances, point * chances[-1])), 0.0
                if is_error or move != best:  # the powers are slow, and seldom needed
                    flattened = masses**_FLATTENING
                    flattened[best] = 0
                    errors = np.cumsum(flattened)
                    move = int(np.searchsorted(errors, point * errors[-1])) if is_error else move
                    slip = flattened[move] / errors[-1]
                chance = masses[move] / chances[-1]
                importance[walk] *= chance / ((1 - rate) * chance + rate * slip)
            counts[walk] += 1
            move = END if counts[walk] == most[walk] else move
            positions[made], moves[made] = position, move
            made, position, state = made + 1, position + reads[move], next[state, move]
    return counts, positions[:made], moves[:made], importance
