"""N-gram machines, kept as interpolated estimates and unfolded to a table for scoring."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from fsa import limits
from fsa.archive.schema import stored_as
from fsa.arrays import Array
from fsa.machines.table import BLOCKED, Table
from fsa.machines.weighted import WeightedAcceptor
from fsa.models.conditional import ConditionalModel, words_acceptor
from fsa.tables import frame

if TYPE_CHECKING:
    from pandas import DataFrame


@stored_as("ngram")
@dataclass(frozen=True, eq=False, repr=False)
class Ngram(ConditionalModel):
    """P(s | h) ∝ mass(h, s) + backoff(h) × P(s | shorter(h)), over the symbols that may follow h.

    The contexts h are the states, numbered by length. Context 0 is empty, and context 1 + s is
    the symbol s, with `#` as symbol 0. The n-gram (h, s) is numbered h × width + s.

    Attributes:
        order: The symbols in an n-gram.
        levels: (lengths + 1,) The first context of each length.
        shorter: (contexts,) The back-off state: the context less its oldest symbol.
        oldest: (contexts,) That symbol.
        openings: (contexts of two symbols or more,) The n-gram whose arc leads to each.
        backoffs: (contexts,) The back-off weights.
        grams: (n-grams,) The n-grams that have counts, in order.
        masses: (n-grams,) Their discounted relative frequencies.
        interpolated: If not, every context backs off to the uniform P, as the empty one does.
    """

    order: int
    levels: Array
    shorter: Array
    oldest: Array
    openings: Array
    backoffs: Array
    grams: Array
    masses: Array
    interpolated: bool

    @property
    def _width(self) -> int:
        return len(self.encoding.symbols) + 1

    @property
    def parameters(self) -> int:
        """The number of probabilities in the tables of the contexts that training met."""
        return int(np.count_nonzero(self.machine.table.next[self._listed_states] != BLOCKED))

    @cached_property
    def _listed_states(self) -> Array:
        """The states of the full-length and word-initial contexts that have counts."""
        if self.order == 1:
            return np.array([self._unrestricted_state])
        contexts = np.unique(self.grams // self._width)
        full = (contexts >= self.levels[-2]) | ((self.oldest[contexts] == 0) & (contexts > 0))
        return contexts[full]

    @property
    def _unrestricted_state(self) -> int:
        """A one-symbol context that anything may follow: a vowel's, or else the first symbol's."""
        return 1 + int(self.inventory.vowels.argmax()) if self.encoding.positions else 2

    @property
    def _onsets(self) -> Array:
        return np.flatnonzero(self.encoding.symbols.feature("ONSET") > 0)

    @cached_property
    def machines(self) -> list[WeightedAcceptor]:
        width, count = self._width, len(self.shorter)
        limits.check(count * width, limits.NGRAM_ARCS, "arcs in the machine", "lower the order")
        next = self._transitions()
        copied = self._initial_onset_states(next)
        probabilities = np.empty((count + len(copied), width))
        self._interpolate(probabilities)

        # A run of onsets that began the word may end it, and one after a vowel may not, so the
        # contexts that it passes through are doubled.
        probabilities[count:], next = probabilities[copied], np.vstack([next, next[copied]])
        legal = words_acceptor(self.encoding).table
        states = np.concatenate([self._legal_states(legal), np.zeros_like(copied)])
        if copied.size:
            onsets = self._onsets
            doubled = np.ix_(np.append(1, np.arange(count, len(next))), onsets)
            next[doubled] = count + np.searchsorted(copied, next[doubled])
            states[count:] = legal.next[0, legal.columns[onsets[0]]]
        next[(legal.next == BLOCKED)[:, legal.columns][states]] = BLOCKED
        # Nothing leads to the empty context or to `#`, so `#` can take the start's number.
        next[0], probabilities[0] = next[1], probabilities[1]
        return [WeightedAcceptor.normalized(Table(np.arange(width), next), probabilities)]

    def _interpolate(self, probabilities: Array) -> None:
        """Fill each context's row of (states, symbols) with P(s | h), shortest contexts first."""
        width = self._width
        for first, last in pairwise(self.levels):
            rows = probabilities[first:last]
            if first and self.interpolated:
                rows[:] = probabilities[self.shorter[first:last]]
            else:
                rows[:] = 1 / width
            rows *= self.backoffs[first:last, None]
            held = slice(*np.searchsorted(self.grams, [first * width, last * width]))
            probabilities.ravel()[self.grams[held]] += self.masses[held]

    def _transitions(self) -> Array:
        """(contexts, symbols) The longest context that the two end in.

        Back-off arcs are failure transitions, and are compiled away as in Aho and Corasick (1975).
        """
        width = self._width
        next = np.empty((len(self.shorter), width), np.int32)
        next[0] = 1 + np.arange(width)
        opened = self.levels[2] + np.arange(len(self.openings))
        for first, last in pairwise(self.levels[1:]):
            next[first:last] = next[self.shorter[first:last]]
            here = (first * width <= self.openings) & (self.openings < last * width)
            next.ravel()[self.openings[here]] = opened[here]
        next[:, 0] = 0
        return next

    def _initial_onset_states(self, next: Array) -> Array:
        """The contexts that onsets alone lead to from the word's start."""
        reached = np.zeros(len(next), bool)
        if self.encoding.positions:
            onsets, frontier = self._onsets, np.ones(1, int)
            while len(frontier):
                frontier = np.unique(next[np.ix_(frontier, onsets)])
                frontier = frontier[~reached[frontier]]
                reached[frontier] = True
        return np.flatnonzero(reached)

    def _legal_states(self, legal: Table) -> Array:
        """The state of the acceptor of words that goes with each context, word-medially."""
        states = np.zeros(len(self.shorter), np.intp)
        medial = legal.next[0, legal.columns[self._unrestricted_state - 1]]
        states[2 : self.levels[2]] = legal.next[medial, legal.columns[1:]]
        for first, last in pairwise(self.levels[2:]):
            states[first:last] = states[self.shorter[first:last]]
        return states

    def show(self) -> DataFrame:
        names = ("#", *self.encoding.symbols.segments)
        contexts = [""]
        for oldest, shorter in zip(
            self.oldest[1:].tolist(), self.shorter[1:].tolist(), strict=True
        ):
            contexts.append(f"{names[oldest]} {contexts[shorter]}")
        states, symbols = np.divmod(self.grams, self._width)
        if self.order > 1:
            listed = np.isin(states, self._listed_states)
            states, symbols = states[listed], symbols[listed]
        sources = states if self.order > 1 else self._unrestricted_state
        weights = self.machine.weights[sources, symbols]
        return frame(
            {
                "constraint": [
                    contexts[h] + names[s] for h, s in zip(states, symbols, strict=True)
                ],
                "tier": ["default"] * len(states),
                "weight": weights,
                "probability": np.exp(-weights),
            }
        )
