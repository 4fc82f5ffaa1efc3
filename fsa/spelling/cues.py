"""The weight of each pair that a symbol may be read as, given the symbols around it.

Cues are the features of the conditional random field, and chains are its feature templates.
A cue is a few contexts with their values, such as "the symbol is c, and the next is e". A chain
is a list of contexts, and its cues are the prefixes of that list: the states of a trie. A cue
weighs some traits of a pair. One trait is the pair itself. Others, such as being a stressed vowel,
are shared by the pairs of several symbols, which so share their evidence.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fsa.archive.schema import stored_as
from fsa.arrays import Array, offsets
from fsa.loops import fast
from fsa.machines.readings import Choices
from fsa.machines.trie import ROOT, Trie
from fsa.spelling.contexts import Contexts
from fsa.spelling.pairs import PairAlphabet
from fsa.words.batch import Batch

WEIGHT_UNIT = 1 / 32
"""A model file has the weights as whole numbers of this."""
BEAM = 5.0
"""A pair or a path that is this much heavier than its best rival is not followed."""
_LONGEST_CHAIN = 12
_LEAST_TRAIT_SLOPE = 0.01  # a smaller one is not worth its step
_MOST_CHOICES = 7  # at one position


class CueTable(NamedTuple):
    """The cues as a loop reads them. Unsigned indices spare it a check for negative ones.

    Attributes:
        shorter: (cues,) Each cue less its last context, or 0.
        bounds: (cues + 1,) Cue c has the weights from `bounds[c]` up to `bounds[c + 1]`.
        traits: (weights,) The trait that each weighs.
        pair_traits: (pairs, views) The traits of each pair.
    """

    shorter: Array
    bounds: Array
    traits: Array
    pair_traits: Array


@stored_as("spelling cues")
@dataclass(frozen=True, eq=False)
class ContextCues:
    """Cues are numbered through the states of all the tries, so cue 0 is `DEAD` and weighs nothing.

    Attributes:
        classes: Under each tier's name, the (symbols,) class of each input symbol.
        chains: Each chain's contexts.
        tries: Each chain's trie.
        sizes: (cues,) How many weights each cue has.
        traits: (weights,) The trait that each weighs.
        weights: (weights,) The penalties, in `WEIGHT_UNIT`s.
        pair_traits: (pairs, views) The traits of each pair.
    """

    classes: dict[str, Array]
    chains: Sequence[Sequence[str]]
    tries: Sequence[Trie]
    sizes: Array
    traits: Array
    weights: Array
    pair_traits: Array

    def __post_init__(self) -> None:
        # A compiled loop checks no index.
        if not (
            max(map(len, self.chains)) <= _LONGEST_CHAIN
            and len(self.sizes) == self.firsts[-1]
            and self.sizes.sum(dtype=int) == len(self.traits) == len(self.weights)
            and self.traits.max(initial=0) <= self.pair_traits.max()
        ):
            raise ValueError("the cues point outside themselves")

    @cached_property
    def firsts(self) -> Array:
        """(chains + 1,) The first cue of each chain."""
        return offsets(np.array([len(trie) for trie in self.tries]))

    @cached_property
    def table(self) -> CueTable:
        """The same as a loop reads them."""
        shorter = np.zeros(len(self.sizes), np.uint32)
        for trie, first in zip(self.tries, self.firsts, strict=False):
            sources = np.where(trie.sources == ROOT, 0, first + trie.sources)
            shorter[first + ROOT + 1 : first + len(trie)] = sources
        traits = self.traits.astype(np.uint16), self.pair_traits.astype(np.uint16)
        return CueTable(shorter, offsets(self.sizes).astype(np.uint32), *traits)

    @cached_property
    def penalties(self) -> Array:
        """(weights,) The weights as penalties."""
        return self.weights.astype(np.float32) * np.float32(WEIGHT_UNIT)

    def longest(self, words: Batch, pairs: PairAlphabet) -> Array:
        """(positions, chains) Each chain's longest cue that holds, where there is any choice."""
        places = np.flatnonzero(np.diff(pairs.bounds).take(words.labels) > 1)
        contexts = Contexts(words, self.classes, places)
        cues = np.zeros((len(self.chains), len(words.labels)), np.uint32)
        for chain, trie, first, own in zip(
            self.chains, self.tries, self.firsts, cues, strict=False
        ):
            states = longest = np.full(len(places), ROOT)
            for name in chain:
                states = trie.step(states, contexts[name])
                longest = np.maximum(longest, states)  # a deeper state has a higher number
            own[places] = first + longest
        return np.ascontiguousarray(cues.T)


def weigh_pairs(
    symbols: Array, cues: Array, pairs: PairAlphabet, table: CueTable, weights: Array, salt: int = 0
) -> tuple[Batch, Choices]:
    """Words in which each position is a code of its own, and those codes' lightest pairs.

    Args:
        symbols: (positions,) The words' input symbols.
        cues: (positions, chains) What `ContextCues.longest` gives.
        pairs: The pairs.
        table: The cues.
        weights: (weights,) Their penalties.
        salt: If it is not 0, it picks a quarter of the cues to leave out: dropout, for a fit.
    """
    loop = fast(_weigh, 12 * cues.size)
    codes, *choices = loop(symbols, cues, pairs.bounds, *table, weights, salt)
    return Batch(codes), Choices(*choices)


def cue_gradient(cues: Array, table: CueTable, slopes: Choices, salt: int) -> tuple[Array, Array]:
    """The chain rule, back through `weigh_pairs`.

    Args:
        cues: (positions, chains) What `ContextCues.longest` gives.
        table: The cues.
        slopes: For each position some pairs, and the slope of the loss in each one's weight.
        salt: As `weigh_pairs` had it.

    Returns:
        The indices of some weights, which may repeat, and a part of the gradient for each.
    """
    return fast(_propagate, 12 * cues.size)(cues, *table, *slopes, salt)


def _list_weights(cues: Array, shorter: Array, bounds: Array, salt: int, found: Array) -> int:
    """Fill `found` with the first and last weights of the cues that hold, and count those.

    It has no branch on what it reads, so the processor can fetch many of them at once.
    """
    end = done = count = 0
    for cue in cues:
        found[end, 0] = cue
        end += cue != 0
    while done < end:
        cue = found[done, 0]
        found[end, 0] = shorter[cue]
        end += shorter[cue] != 0
        found[count, 1], found[count, 2] = bounds[cue], bounds[cue + 1]
        is_kept = (salt == 0) | ((int(cue) * salt >> 20) & 3 != 0)
        count += is_kept & (bounds[cue] < bounds[cue + 1])
        done += 1
    return count


def _weigh(
    symbols: Array,
    cues: Array,
    pair_bounds: Array,
    shorter: Array,
    bounds: Array,
    traits: Array,
    pair_traits: Array,
    weights: Array,
    salt: int,
) -> tuple[Array, Array, Array, Array]:
    """The codes of the positions, and the fields of their `Choices`. Code 0 is the word's end."""
    room = 1 + _MOST_CHOICES * len(symbols)
    codes, code_bounds = np.zeros(len(symbols), np.intp), np.zeros(len(symbols) + 2, np.intp)
    labels, penalties = np.zeros(room, np.intp), np.zeros(room)
    totals = np.zeros(int(pair_traits.max()) + 1, np.float32)  # (traits,)
    held = np.zeros((_LONGEST_CHAIN * cues.shape[1] + 1, 3), np.uint32)
    code_bounds[1] = end = 1
    for position in range(len(symbols)):
        first, last = pair_bounds[symbols[position]], pair_bounds[symbols[position] + 1]
        for pair in range(first, last):
            for view in range(pair_traits.shape[1]):
                totals[pair_traits[pair, view]] = 0
        if last - first > 1:
            count = _list_weights(cues[position], shorter, bounds, salt, held)
            for cue in range(count):  # each one's first weight, again so that none is waited for
                totals[traits[held[cue, 1]]] += weights[held[cue, 1]]
            for cue in range(count):
                for entry in range(held[cue, 1] + np.uint32(1), held[cue, 2]):
                    totals[traits[entry]] += weights[entry]
        start = end
        for pair in range(first, last if first else 0):
            penalty = 0.0
            for view in range(pair_traits.shape[1]):
                penalty += totals[pair_traits[pair, view]]
            if end > start and penalty > penalties[start] + BEAM:
                continue
            if end - start < _MOST_CHOICES:
                end += 1
            elif penalty >= penalties[end - 1]:
                continue
            place = end - 1  # insertion sort
            while place > start and penalties[place - 1] > penalty:
                labels[place], penalties[place] = labels[place - 1], penalties[place - 1]
                place -= 1
            labels[place], penalties[place] = pair, penalty
        while end > start and penalties[end - 1] > penalties[start] + BEAM:
            end -= 1
        codes[position], code_bounds[position + 2] = position + 1 if first else 0, end
    return codes, code_bounds, labels[:end], penalties[:end]


def _propagate(
    cues: Array,
    shorter: Array,
    bounds: Array,
    traits: Array,
    pair_traits: Array,
    slope_bounds: Array,
    pairs: Array,
    slopes: Array,
    salt: int,
) -> tuple[Array, Array]:
    """The loop of `cue_gradient`."""
    totals = np.zeros(int(pair_traits.max()) + 1, np.float32)  # (traits,)
    held = np.zeros((_LONGEST_CHAIN * cues.shape[1] + 1, 3), np.uint32)
    indices, values = np.empty(0, np.uint32), np.empty(0, np.float32)
    end = 0
    for position in range(len(cues)):
        first, last = slope_bounds[position], slope_bounds[position + 1]
        for choice in range(first, last):
            for view in range(pair_traits.shape[1]):
                totals[pair_traits[pairs[choice], view]] += slopes[choice]
        count = _list_weights(cues[position], shorter, bounds, salt, held) if last > first else 0
        if end + count * len(totals) > len(indices):
            more = end + count * len(totals)
            indices = np.concatenate((indices, np.empty(more, np.uint32)))
            values = np.concatenate((values, np.empty(more, np.float32)))
        for cue in range(count):
            for entry in range(held[cue, 1], held[cue, 2]):
                indices[end], values[end] = entry, totals[traits[entry]]
                end += abs(values[end]) > _LEAST_TRAIT_SLOPE
        for choice in range(first, last):
            for view in range(pair_traits.shape[1]):
                totals[pair_traits[pairs[choice], view]] = 0
    return indices[:end], values[:end]
