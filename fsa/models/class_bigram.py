"""The natural-class bigram model of Albright (2009)."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from fsa.archive.schema import stored_as
from fsa.arrays import Array
from fsa.machines.weighted import WeightedAcceptor
from fsa.models.conditional import ConditionalModel, words_acceptor
from fsa.models.pdfa import Factor
from fsa.tables import frame

if TYPE_CHECKING:
    from pandas import DataFrame


@stored_as("class bigram")
@dataclass(frozen=True, eq=False, repr=False)
class ClassBigram(ConditionalModel):
    """P(b | a) ∝ `scores[a, b]`, the score of the pair of classes that suits the bigram best.

    `parses` names that pair for each bigram, in the order of `scores.ravel()`.
    """

    scores: Array
    parses: tuple[str, ...]

    @property
    def parameters(self) -> int:
        """The number of distinct class pairs that some bigram uses."""
        return len(set(self.parses))

    @cached_property
    def machines(self) -> list[WeightedAcceptor]:
        product = words_acceptor(self.encoding).intersect(Factor().acceptor(self.encoding.symbols))
        scores = product.weighted(self.scores.ravel()).weights  # (states, columns)
        return [WeightedAcceptor.normalized(product.table, scores)]

    def show(self) -> DataFrame:
        names = ("#", *self.encoding.symbols.segments)
        with np.errstate(divide="ignore"):
            weights = -np.log(self.scores.ravel())
        return frame(
            {
                "constraint": [f"{first} {second}" for first in names for second in names],
                "tier": ["default"] * len(weights),
                "weight": weights,
                "classes": list(self.parses),
            }
        )
