"""A model's arithmetic: the penalty and the probability of words that are already encoded."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Self

import numpy as np
import pynini

from fsa.arrays import Array
from fsa.errors import listing, notify
from fsa.machines import openfst
from fsa.machines.readings import LazyProduct
from fsa.machines.sums import PathSums
from fsa.machines.table import Table
from fsa.machines.weighted import WeightedAcceptor
from fsa.models.base import BaseModel
from fsa.notation.encoding import Encoding
from fsa.segments.standins import StandIns
from fsa.words.batch import Batch
from fsa.words.reader import Reading


@dataclass(frozen=True, eq=False, repr=False)
class Scorer(BaseModel):
    """A sum of weighted machines over an encoding's symbols.

    A word's `penalty` is -log Σ exp(-weight) over its readings. Unless a subclass says
    otherwise the machine is normalised at each state, and `logprob` is -`penalty`.
    """

    @property
    @abstractmethod
    def machines(self) -> Sequence[WeightedAcceptor]:
        """Machines whose weights add up to the penalty."""

    @property
    def guards(self) -> Sequence[WeightedAcceptor]:
        """Machines that block the ill-formed symbol strings, if `machines` do not."""
        return ()

    @cached_property
    def machine(self) -> WeightedAcceptor:
        """The full product."""
        return reduce(WeightedAcceptor.intersect, [*self.guards, *self.machines])

    def penalties(self, batch: Batch) -> Array:
        """The penalty of each encoded word, of shape (words,), by walking the tables."""
        if not self.encoding.leaves_open(batch):
            return reduce(np.add, (machine.score(batch) for machine in self.machines))
        is_open = batch.any(batch.labels > len(self.encoding.symbols))
        if is_open.mean() > 0.5:  # sorting out the few others would cost more than it saves
            return self._lazy_product.total(batch, self.encoding.readings)
        # All are walked with any symbol for an open code, and the open words then scored again.
        words = np.flatnonzero(is_open)
        closed = np.minimum(batch.labels, len(self.encoding.symbols))
        penalties = self.penalties(batch.with_labels(closed))
        penalties[words] = self.penalties(batch.take(words))
        return penalties

    def likeliest(self, batch: Batch) -> Batch:
        """Encoded words as symbols: each word's best reading."""
        if not self.encoding.leaves_open(batch):
            return batch
        return self._lazy_product.best(batch, self.encoding.readings)

    def logprob(self, penalties: Array, batch: Batch) -> Array:
        """The natural log probability of encoded words with these penalties."""
        logprob = (0.0 - penalties) - self.log_normalizer  # -penalties could give -0.0
        if self.symbol_costs.any() and len(batch):
            logprob -= np.add.reduceat(self._code_costs.take(batch.labels), batch.starts)
        if self.longest is not None:
            logprob[batch.lengths > self.longest] = -np.inf
        return logprob

    @cached_property
    def stages(self) -> openfst.Fst:
        """The `log64` transducer from tokens to the symbols that the machines read."""
        return pynini.arcmap(self.encoding.transducer, map_type="to_log64")

    def compose(self, lattice: openfst.Fst) -> openfst.Fst:
        """A `log64` acceptor of tokens composed with the model: a path for each reading."""
        return reduce(pynini.compose, self._fsts, lattice)

    def composed_penalties(self, tokens: Batch) -> Array:
        """`penalties` as pynini defines them, by composing each word's tokens with the model."""
        chains = (openfst.pack(openfst.Graph.chain(np.array(word))) for word in tokens.words())
        return np.array([openfst.total_weight(self.compose(chain)) for chain in chains], float)

    def attempt(self, words: Sequence[str]) -> tuple[Self, Reading]:
        """The words' tokens, and the model that reads them: with stand-ins, if any need those."""
        reading = self.encoding.attempt(words)
        if not reading.unseen:
            return self, reading
        model = self.with_stand_ins(
            StandIns.of(self.inventory, set().union(*reading.unseen.values()))
        )
        return model, model.encoding.attempt(words)

    def with_stand_ins(self, stand_ins: StandIns) -> Self:
        """The model that takes unseen segments too. One with no features reads the nearest."""
        substitutes = stand_ins.substitutes()
        pairs = (f"{s.name} as {t.name}" for s, t in substitutes.items() if s in stand_ins.asked)
        notify(f"segments that training never saw are read as the most similar: {listing(pairs)}")
        reader = replace(self.reader, substitutes=substitutes)
        return replace(self, encoding=replace(self.encoding, reader=reader))

    @property
    def longest(self) -> int | None:
        """The length past which words have no probability, if there is one."""
        return None

    @property
    def log_normalizer(self) -> float:
        """log Z, or NaN for a model that gives no probabilities."""
        return 0.0

    @property
    def symbol_costs(self) -> Array:
        """What each symbol takes from `logprob` besides its share of the penalty: (labels,)."""
        return np.zeros(len(self.encoding.symbols) + 1)

    def column_costs(self, table: Table) -> Array:
        """`symbol_costs` for each column of a product that includes the model's machine."""
        return np.bincount(table.columns, self.symbol_costs) / table.multiplicities

    def distribution(self) -> WeightedAcceptor:
        """The machine in which a path's probability is proportional to exp(-weight)."""
        if not self.symbol_costs.any():
            return self.machine
        table = self.machine.table
        return WeightedAcceptor(table, self.machine.weights + self.column_costs(table))

    def partition(self) -> PathSums:
        """The sums that sampling from `distribution` needs."""
        return PathSums.of_pdfa(self.machine)

    @cached_property
    def _code_costs(self) -> Array:
        """`symbol_costs` for each code, all of whose readings cost the same."""
        return self.symbol_costs[[labels[0] if labels else 0 for labels in self.encoding.readings]]

    @cached_property
    def _lazy_product(self) -> LazyProduct:
        return LazyProduct.of([*self.machines, *(self.guards if self.encoding.entangled else ())])

    @cached_property
    def _fsts(self) -> list[openfst.Fst]:
        return [self.stages, *(machine.to_fst() for machine in self.machines)]


def nearest_symbols(old: Encoding, new: Encoding, stand_ins: StandIns) -> Array:
    """For each label of an encoding with stand-ins, the nearest old symbol in the same position."""
    nearest = stand_ins.nearest[new.segment_labels]  # so far, an old segment
    names = zip(new.symbols.segments, new.symbols.written, strict=True)
    for label, (name, written) in enumerate(names, 1):
        variant = name.replace(written, old.inventory.segments[nearest[label] - 1], 1)
        nearest[label] = old.symbols.labels.get(variant, nearest[label])
    return nearest


def say_features_stand_in(stand_ins: StandIns) -> None:
    """Tell the user which unseen segments a model with features has scored by them."""
    names = listing(segment.name for segment in stand_ins.asked)
    notify(f"segments that training never saw are scored by their features: {names}")
