"""What length costs: in the penalty, which forgives some of it, and in the probability."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from fsa.arrays import Array
from fsa.machines.sums import transitions, word_sums
from fsa.machines.table import Table
from fsa.machines.weighted import WeightedAcceptor
from fsa.models.wordlikeness import LATER_VOWELS, Part, Wordlikeness
from fsa.words.batch import Batch

_HORIZON = 36  # segments, beyond twice the mean length
_PERIOD = 12  # steps over which growth is measured: syllables of 1 to 4 segments fit it evenly
_MARGIN = 0.1  # how fast, at least, the log probability of ever longer words must fall
_STEEPEST = 10.0  # the width of the range in which the cost is sought


def syllable_counter(vowels: Array) -> Part:
    """The part in which a syllable weighs 1, given the class of vowels.

    A run of vowels is one syllable, as lists so often write diphthongs and glides with two.
    """
    # The columns are the boundary, vowels and consonants. State 1 is just after a vowel.
    columns = np.where(vowels, 1, 2)
    columns[0] = 0
    next = np.array([[0, 1, 0], [0, 1, 0]], np.int32)[:, : columns.max() + 1]
    weights = np.zeros(next.shape)
    weights[0, 1] = 1
    return Part("length", WeightedAcceptor(Table(columns, next), weights), ("C", "V"), ("#", "V"))


def syllable_cost(penalties: Array, syllables: Array) -> float:
    """How much the words' penalties rise with each syllable, by least squares."""
    spread = syllables - syllables.mean()
    return max(0.0, float(spread @ penalties / (spread @ spread or 1)))


def later_vowels(vowels: Array, words: Batch, penalties: Array) -> Part:
    """The part that takes off all that words still pay, on average, for vowels past the second.

    Without it the worst real words would be just the longest. A vowel in hiatus has a cost of its
    own, as `syllable_counter` has forgiven it nothing.
    """
    columns = syllable_counter(vowels).machine.table.columns
    contexts = "#", "V", "V C", "V … V", "V … V C"
    table = Table(columns, np.array([[0, 1, 0], [0, 3, 2], [0, 3, 2], [0, 3, 4], [0, 3, 4]]))
    arcs, vowel = table.paths(words), 1  # the column of vowels
    # Regress the penalties on the vowels after each context. Those from `V … V` on are the later.
    counts = [words.count(arcs == state * table.width + vowel) for state in range(len(table))]
    costs = np.linalg.lstsq(np.column_stack(counts), penalties)[0]  # (states,)
    weights, later = np.zeros(table.next.shape), slice(contexts.index("V … V"), None)
    weights[later, vowel] -= np.maximum(costs[later], 0)
    return Part(LATER_VOWELS, WeightedAcceptor(table, weights), contexts, ("#", "V"))


def normalized(model: Wordlikeness, machine: WeightedAcceptor, mean: float) -> Wordlikeness:
    """The model with probabilities that add up to 1, and words of this `mean` length.

    A product of n-gram machines counts each segment more than once, and so favours short words.
    A cost for each segment, which may be negative, puts that right: exponential tilting.
    `machine` is the product of the model's parts.
    """
    masses = np.exp(-machine.weights)
    masses *= machine.table.multiplicities
    matrix, stop = transitions(machine.table, masses), masses[:, 0]

    # For each length from 1, the log of the total mass of the words, and of their prefixes.
    words_of_length, prefixes, forward = [], [0.0], np.eye(1, len(stop))[0]
    for _ in range(_HORIZON + 2 * int(mean)):
        forward = matrix.T @ forward
        prefixes.append(prefixes[-1] + np.log(forward.sum()))
        forward /= forward.sum()
        words_of_length.append(prefixes[-1] + np.log(forward @ stop))
    # Power iteration has given the log of the spectral radius. A lower cost would diverge.
    growth = (prefixes[-1] - prefixes[-1 - _PERIOD]) / _PERIOD
    cost = _cost_for_mean(np.array(words_of_length), mean, growth + _MARGIN)

    matrix.data *= np.exp(-cost)
    total = (matrix @ word_sums(matrix, stop))[0]  # one step first, as no word is empty
    return replace(model, segment_cost=cost, log_z=float(np.log(total)))


def _cost_for_mean(log_masses: Array, mean: float, least: float) -> float:
    """By bisection, the cost of a segment that gives the lengths from 1 this mean."""
    lengths, low, high = np.arange(1, len(log_masses) + 1), least, least + _STEEPEST
    for _ in range(40):
        cost = (low + high) / 2
        logs = log_masses - cost * lengths
        too_long = np.average(lengths, weights=np.exp(logs - logs.max())) > mean
        low, high = (cost, high) if too_long else (low, cost)
    return float(high)
