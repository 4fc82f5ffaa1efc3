"""Models that give each next symbol a probability: PDFAs, n-grams and class bigrams."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from fsa.arrays import Array
from fsa.errors import InputError, quote, suggestion
from fsa.machines.counted import CountedAcceptor
from fsa.machines.table import BLOCKED, Table
from fsa.models.model import Model
from fsa.notation.encoding import Encoding


@dataclass(frozen=True, eq=False, repr=False)
class ConditionalModel(Model):
    """One machine, normalised at every state."""

    def conditional(self, symbol: str, given: str) -> float:
        """P(symbol | the symbols in `given`), as in `conditional("P/onset", "M/onset")`.

        `#` is the word's end as `symbol`, and its beginning at the start of `given`. A context
        that does not start with `#` is word-medial, and must be long enough to decide the answer.
        """
        table, symbols = self.machine.table, self.encoding.symbols

        def column(name: str) -> int:
            if name not in symbols.labels:
                cure = suggestion(name, symbols.segments)
                raise InputError(f"unknown symbol {quote(name)}; {cure}")
            return int(table.columns[symbols.labels[name]])

        def follow(states: Array, columns: Array | list[int]) -> Array:
            reached = np.ix_(states, np.asarray(columns))
            return np.unique(table.next[reached][np.isfinite(self.machine.weights[reached])])

        context = given.split()
        if context[:1] == ["#"]:
            states, context = np.zeros(1, np.intp), context[1:]
        else:
            states = self._medial_states()
        for name in context:
            states = follow(states, [column(name)])
        found = np.exp(-self.machine.weights[states, 0 if symbol == "#" else column(symbol)])
        if not len(found):
            raise InputError(f"the context {quote(given)} has probability 0; ask about another")
        if np.ptp(found) > 1e-9 * found.max():
            raise InputError(
                f"the probability depends on what comes before {quote(given)}; "
                "give more of the context, or start it with #"
            )
        return float(found[0])

    def _medial_states(self) -> Array:
        """The states after at least one symbol, and after a vowel where positions matter."""
        table, symbols = self.machine.table, self.encoding.symbols
        passed = symbols.vowels if self.encoding.positions else ~symbols.boundary
        columns = np.unique(table.columns[passed])
        possible = np.isfinite(self.machine.weights)
        reached = np.zeros(len(table), bool)
        frontier = table.next[:, columns][possible[:, columns]]
        while len(frontier := np.unique(frontier[~reached[frontier]])):
            reached[frontier] = True
            frontier = table.next[frontier, 1:][possible[frontier, 1:]]
        return np.flatnonzero(reached)


def words_acceptor(encoding: Encoding) -> CountedAcceptor:
    """The acceptor of all that counts as a word: well-formed, and not empty."""
    if encoding.legal is not None:
        return CountedAcceptor.of(encoding.legal)
    columns = np.minimum(np.arange(len(encoding.symbols) + 1), 1)
    return CountedAcceptor.of(Table(columns, np.array([[BLOCKED, 1], [0, 1]], np.int32)))
