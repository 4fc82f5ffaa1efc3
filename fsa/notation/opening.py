"""The stage that gives an open segment each stress and tone that it may have."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from fsa.machines import openfst
from fsa.segments.inventory import Inventory
from fsa.words.tokens import Tokens


@dataclass(frozen=True, eq=False)
class OpenSegments:
    """From a reader's tokens to its segments. The syllable mark is passed on, if `marks`."""

    tokens: Tokens
    marks: bool

    @property
    def symbols(self) -> Inventory:
        """The segments."""
        return self.tokens.inventory

    @cached_property
    def transducer(self) -> openfst.Fst:
        """The `standard` transducer, of one state, from each token to each of its choices."""
        mark, choices = self.tokens.mark, self.tokens.choices
        arcs = [
            (0, token, label, 0) for token in range(1, len(choices)) for label in choices[token]
        ]
        if self.marks:
            arcs.append((0, mark, mark, 0))
        return openfst.pack(openfst.Graph.of(arcs, [True]), "standard")
