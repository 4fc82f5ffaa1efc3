"""Feature PDFAs (Heinz and Koirala 2010) and their normalised product."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product as tuples
from typing import TYPE_CHECKING

import numpy as np

from fsa import limits
from fsa.archive.schema import stored_as
from fsa.arrays import Array, log_sum_exp, numbered, offsets, row_keys
from fsa.errors import InputError, quote, suggestion
from fsa.machines import openfst
from fsa.machines.counted import CountedAcceptor
from fsa.machines.factored import FactorProduct
from fsa.machines.table import BLOCKED, Table
from fsa.machines.weighted import WeightedAcceptor
from fsa.models.conditional import ConditionalModel, words_acceptor
from fsa.models.scorer import nearest_symbols, say_features_stand_in
from fsa.notation.constraints import Tier
from fsa.notation.encoding import Encoding
from fsa.segments.inventory import Inventory
from fsa.segments.standins import StandIns
from fsa.tables import frame

if TYPE_CHECKING:
    from pandas import DataFrame


@stored_as("factor")
@dataclass(frozen=True)
class Factor:
    """An n-gram machine over the joint values of some features, or over segments if none.

    Attributes:
        features: The features whose values it reads.
        order: The values in an n-gram, from 1 to 5.
        tier: While segments off this tier pass, it keeps its state and has no say.

    Example:
        >>> fsa.Factor.of("back:2:[+syllabic]").features
        ('back',)
    """

    features: tuple[str, ...] = ()
    order: int = 2
    tier: Tier = field(default_factory=Tier)

    def __post_init__(self) -> None:
        if not 1 <= self.order <= 5:
            raise InputError(f"a factor's order must be from 1 to 5, not {self.order}")

    @classmethod
    def of(cls, given: Factor | str, tiers: Sequence[Tier] = ()) -> Factor:
        """A factor from `FEATURES[:ORDER[:TIER]]`, as in `back:2:[+syllabic]` or `segment:3`."""
        if isinstance(given, Factor):
            return given
        names, order, tier = [*given.split(":", 2), "", ""][:3]
        if not names.strip() or (order and not order.isdecimal()):
            raise InputError(
                f"{quote(given)} is not a factor; write FEATURES[:ORDER[:TIER]], "
                "as in high,back:2:[+syllabic]"
            )
        features = () if names == "segment" else tuple(names.replace(",", " ").split())
        return cls(features, int(order or 2), Tier.named(tier, tiers))

    @property
    def name(self) -> str:
        """The factor as `of` reads it."""
        tier = "" if self.tier.name == "default" else f":{self.tier.name}"
        order = "" if self.order == 2 and not tier else f":{self.order}"
        return (",".join(self.features) or "segment") + order + tier

    def values(self, symbols: Inventory) -> tuple[Array, list[str]]:
        """Each label's value, and the values' names. Value 0 is `#`; off the tier it is -1."""
        labels = np.flatnonzero(self.tier.members(symbols))[1:]
        if self.features:
            bundles = np.column_stack([symbols.feature(name)[labels] for name in self.features])
            numbers, firsts = numbered(row_keys(bundles))
            signed = (zip(bundles[first], self.features, strict=True) for first in firsts)
            names = [f"[{','.join('0+-'[v] + name for v, name in pairs)}]" for pairs in signed]
        else:
            numbers, names = np.arange(len(labels)), [symbols.segments[i - 1] for i in labels]
        values = np.where(symbols.boundary, 0, -1)
        values[labels] = numbers + 1
        return values, ["#", *names]

    def alike(self, old: Inventory, new: Inventory, nearest: Array) -> Array:
        """For each new label, an old one that this factor cannot tell from it, else the nearest."""
        if not self.features:
            return nearest

        def keys(symbols: Inventory) -> Iterator[tuple[int, ...]]:
            values = map(symbols.feature, self.features)
            columns = [self.tier.members(symbols), symbols.boundary, *values]
            return map(tuple, np.column_stack(columns).tolist())

        labels = {key: label for label, key in enumerate(keys(old))}
        return np.array([labels.get(k, near) for k, near in zip(keys(new), nearest, strict=True)])

    def histories(self, count: int) -> list[tuple[int, ...]]:
        """The states, for `count` values: the last values seen, fewer near the word's start."""
        cells = (count + 1) * sum(count**length for length in range(self.order))
        limits.check(
            cells, limits.PARAMETERS, f"cells in the factor {self.name}", "lower its order"
        )
        return [h for n in range(self.order) for h in tuples(range(1, count + 1), repeat=n)]

    def acceptor(self, symbols: Inventory) -> CountedAcceptor:
        """The machine in which each arc counts once towards its own (state, value) cell."""
        values, names = self.values(symbols)
        width = len(names)
        states = {history: state for state, history in enumerate(self.histories(width - 1))}

        def after(history: tuple[int, ...], value: int) -> int:
            longer = (*history, value)
            return states[longer if len(longer) < self.order else longer[1:]]

        # Column 0 ends the word, and the last is a self-loop for the symbols off the tier.
        rows = [[0, *(after(h, v) for v in range(1, width)), state] for h, state in states.items()]
        next = np.array(rows, np.int32)
        cells = np.arange(len(states))[:, None] * width + np.arange(width + 1)
        table = Table(np.where(values < 0, width, values), next)
        return CountedAcceptor.of(table, np.arange(width + 1) < width, cells)

    def shape(self, symbols: Inventory) -> tuple[int, int]:
        """The numbers of states and of values, `#` included."""
        width = len(self.values(symbols)[1])
        return len(self.histories(width - 1)), width


def factor_product(encoding: Encoding, factors: Sequence[Factor]) -> tuple[FactorProduct, Array]:
    """The reachable product of the factors, and where each factor's cells start among them all."""
    symbols = encoding.symbols
    firsts = offsets(np.array([np.prod(factor.shape(symbols)) for factor in factors]))
    limits.check(firsts[-1], limits.PARAMETERS, "cells in the factors", "lower their orders")
    acceptors = [f.acceptor(symbols).shifted(int(n)) for f, n in zip(factors, firsts, strict=False)]
    return FactorProduct.of(words_acceptor(encoding).table, acceptors), firsts


@stored_as("pdfa")
@dataclass(frozen=True, eq=False, repr=False)
class Pdfa(ConditionalModel):
    """P(symbol | state) ∝ exp(-Σ weight of the cell that each factor uses).

    `weights` holds every factor's (state × value) cells in turn; inf is a probability of 0.
    """

    factors: tuple[Factor, ...]
    weights: Array
    product: WeightedAcceptor

    @classmethod
    def of(
        cls, encoding: Encoding, factors: Sequence[Factor], weights: Array, product: FactorProduct
    ) -> Pdfa:
        """The normalised product of factors with these weights."""
        table, costs = product.table, product.weighted(weights).weights  # (states, columns)
        # Zeros can leave a state that is not coaccessible. Such a state ends the word at once,
        # and if no word may end there, the arcs into it are cut.
        targets, live = table.next[:, 1:], _coaccessible(table, np.isfinite(costs))
        costs[~live] = np.where(np.arange(table.width) == 0, 0, np.inf)
        costs[:, 1:][~live[targets] & (table.next[targets, 0] == BLOCKED)] = np.inf
        lowest = np.nan_to_num(costs.min(axis=1, keepdims=True), posinf=0)  # against underflow
        machine = WeightedAcceptor.normalized(table, np.exp(lowest - costs))
        return cls(encoding, tuple(factors), weights, machine)

    @property
    def machines(self) -> list[WeightedAcceptor]:
        return [self.product]

    @property
    def parameters(self) -> int:
        return len(self.weights)

    def with_stand_ins(self, stand_ins: StandIns) -> Pdfa:
        """The PDFA in which an unseen segment uses the cells of its feature values.

        Each state is still normalised over the old segments, so their probabilities stay.
        """
        say_features_stand_in(stand_ins)
        encoding = self.encoding.with_stand_ins(stand_ins)
        old, new = self.encoding.symbols, encoding.symbols
        nearest = nearest_symbols(self.encoding, encoding, stand_ins)
        acceptors, firsts = [], offsets(np.array([cells.size for cells in self._cells]))
        for factor, first in zip(self.factors, firsts.tolist(), strict=False):
            acceptor = factor.acceptor(old).shifted(first)
            columns = acceptor.table.columns[factor.alike(old, new, nearest)]
            acceptors.append(replace(acceptor, table=replace(acceptor.table, columns=columns)))
        machine = FactorProduct.of(words_acceptor(encoding).table, acceptors).weighted(self.weights)
        is_old = [True, *(name in old.labels for name in new.segments)]
        multiplicities = np.bincount(machine.table.columns, is_old)  # (columns,) of old symbols
        lowest = np.nan_to_num(machine.weights.min(axis=1, keepdims=True), posinf=0)
        totals = np.exp(lowest - machine.weights) @ multiplicities  # (states,)
        weights = machine.weights - lowest + np.log(np.where(totals > 0, totals, 1))[:, None]
        return replace(self, encoding=encoding, product=WeightedAcceptor(machine.table, weights))

    @cached_property
    def _cells(self) -> list[Array]:
        """Each factor's weights, of shape (states, values)."""
        shapes = [factor.shape(self.encoding.symbols) for factor in self.factors]
        blocks = np.split(self.weights, np.cumsum(np.prod(shapes, axis=1))[:-1])
        return [block.reshape(shape) for block, shape in zip(blocks, shapes, strict=True)]

    def factor_machine(self, name: str) -> WeightedAcceptor:
        """One factor as a PDFA over its values: each arc weighs -log P(value | state)."""
        names = [factor.name for factor in self.factors]
        if name not in names:
            raise InputError(f"there is no factor {quote(name)}; {suggestion(name, names)}")
        acceptor = self.factors[names.index(name)].acceptor(self.encoding.symbols)
        return acceptor.weighted(_surprisals(self._cells[names.index(name)]).ravel())

    def factor_fst(self, name: str) -> openfst.Fst:
        """`factor_machine` as a pynini acceptor over the model's symbols."""
        fst = self.factor_machine(name).to_fst()
        return openfst.with_symbols(fst, self.encoding.symbols.segments)

    def state_names(self, factor: Factor) -> list[str]:
        """What each of a factor's states remembers."""
        names = factor.values(self.encoding.symbols)[1]
        states = []
        for history in factor.histories(len(names) - 1):
            is_initial = len(history) < factor.order - 1
            states.append(" ".join(names[v] for v in ((0, *history) if is_initial else history)))
        return states

    def show(self) -> DataFrame:
        rows = [
            (f"{state} {value}".strip(), factor.tier.name, factor.name)
            for factor in self.factors
            for state, value in tuples(
                self.state_names(factor), factor.values(self.encoding.symbols)[1]
            )
        ]
        constraints, tiers, factors = map(list, zip(*rows, strict=True))
        surprisals = np.concatenate([_surprisals(cells).ravel() for cells in self._cells])
        return frame(
            {
                "constraint": constraints,
                "tier": tiers,
                "weight": self.weights,
                "factor": factors,
                "probability": np.exp(-surprisals),
            }
        )


def _coaccessible(table: Table, possible: Array) -> Array:
    """(states,) Whether each can reach the word's end by `possible` arcs, (states, columns)."""
    found = possible[:, 0].copy()
    while (more := (possible[:, 1:] & found[table.next[:, 1:]]).any(axis=1) & ~found).any():
        found |= more
    return found


def _surprisals(cells: Array) -> Array:
    """(states, values) -log P(value | state): a factor's weights, normalised at each state."""
    finite = np.minimum(cells, 1e4).ravel()  # `log_sum_exp` needs a finite value in each row
    return cells + log_sum_exp(-finite, np.arange(len(cells)) * cells.shape[1])[:, None]
