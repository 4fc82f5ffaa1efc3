"""Wordlikeness: a weighted product of n-gram machines, each of which sees one side of a word."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import TYPE_CHECKING

import numpy as np

from fsa.archive.schema import stored_as
from fsa.arrays import Array
from fsa.errors import listing, notify
from fsa.machines.sums import PathSums
from fsa.machines.table import Table
from fsa.machines.weighted import WeightedAcceptor
from fsa.models.model import Model
from fsa.models.scorer import nearest_symbols
from fsa.segments.standins import StandIns
from fsa.tables import Columns, frame
from fsa.words.batch import Batch
from fsa.words.rows import prepared, results

if TYPE_CHECKING:
    from pandas import DataFrame

FOUND_TIER = "tier "
"""What the name of a part begins with, if its tier was found in the lexicon."""
UNATTESTED, GAPS, STRESS_GAPS, LATER_VOWELS = "unattested", "gaps", "stress_gaps", "later_vowels"
"""The parts that a model has only if it bans what its lexicon lacks."""
BANS = UNATTESTED, GAPS, STRESS_GAPS  # most of their arcs weigh nothing
_FAR = "vowels", "prosody", LATER_VOWELS, STRESS_GAPS, FOUND_TIER


@stored_as("part")
@dataclass(frozen=True, eq=False)
class Part:
    """One term of the penalty.

    Attributes:
        name: What it looks at, such as `vowels`.
        machine: Its arcs weigh what each symbol adds to the penalty.
        contexts: What each of the machine's states remembers.
        values: What each column holds. A further column is for the symbols off its tier.
    """

    name: str
    machine: WeightedAcceptor
    contexts: tuple[str, ...]
    values: tuple[str, ...]

    def scaled(self, weight: float) -> Part:
        """The same part, counting `weight` times."""
        machine = WeightedAcceptor(self.machine.table, weight * self.machine.weights + 0.0)  # no -0
        return replace(self, machine=machine)

    def read_as(self, labels: Array, surcharges: Array | float) -> Part:
        """The part for new symbols, each of which is read as one of `labels`, at a surcharge."""
        columns = self.machine.table.columns[labels]
        table = Table(np.arange(len(labels)), self.machine.table.next[:, columns])
        weights = self.machine.weights[:, columns] + surcharges
        return replace(self, machine=WeightedAcceptor(table, weights))


@stored_as("wordlikeness")
@dataclass(frozen=True, eq=False, repr=False)
class Wordlikeness(Model):
    """penalty = Σ the parts' weights, and logprob = -penalty - segment_cost × segments - log_z.

    Attributes:
        parts: The terms of the penalty.
        counts: (labels,) How often the training words have each segment.
        segment_cost: What makes the model's words as long as the lexicon's. It may be negative.
        log_z: The log of the total over all words.
    """

    parts: tuple[Part, ...]
    counts: Array
    segment_cost: float = 0.0
    log_z: float = np.nan

    @property
    def parameters(self) -> int:
        return sum(len(part.contexts) * len(part.values) for part in self.parts)

    @cached_property
    def machines(self) -> list[WeightedAcceptor]:
        return [part.machine for part in self.parts]

    @cached_property
    def guards(self) -> list[WeightedAcceptor]:
        legal = self.encoding.legal
        return [] if legal is None else [WeightedAcceptor.accepting(legal)]

    @cached_property
    def machine(self) -> WeightedAcceptor:
        """The full product. Only its last step, which brings in the far tiers, is large."""
        near = [part.machine for part in self.parts if not part.name.startswith(_FAR)]
        far = [part.machine for part in self.parts if part.name.startswith(_FAR)]
        groups = filter(None, [[*self.guards, *near], far])
        products = (reduce(WeightedAcceptor.intersect, group) for group in groups)
        return reduce(WeightedAcceptor.intersect, products)

    @property
    def log_normalizer(self) -> float:
        return self.log_z

    @property
    def symbol_costs(self) -> Array:
        return self.segment_cost * ~self.encoding.symbols.boundary

    def partition(self) -> PathSums:
        return PathSums.of_finite(self.distribution())

    def with_stand_ins(self, stand_ins: StandIns) -> Wordlikeness:
        """The model in which an unseen segment goes where the most similar does, but is rare.

        It costs as much more as if training had met it once. log Z stays that of the old segments.
        """
        names = listing(segment.name for segment in stand_ins.asked)
        notify(f"segments that training never saw count as rare kinds of the most similar: {names}")
        encoding = self.encoding.with_stand_ins(stand_ins)
        nearest = nearest_symbols(self.encoding, encoding, stand_ins)
        is_new = np.arange(len(stand_ins.nearest)) > len(self.inventory)
        surcharges = np.where(is_new, np.log1p(self.counts[stand_ins.nearest]), 0)  # (segments,)
        rarity = surcharges[encoding.segment_labels]
        first, *others = self.parts
        parts = first.read_as(nearest, rarity), *(part.read_as(nearest, 0) for part in others)
        return replace(self, encoding=encoding, parts=parts)

    def violations(self, batch: Batch) -> Columns:
        """What each part adds to the penalty of words given as symbols."""
        return {part.name: part.machine.score(batch) for part in self.parts}

    def explanation(self, scores: Columns) -> DataFrame:
        """Words that have been scored with `violations`, whose few columns need no rearranging."""
        return frame(scores)

    def explain(self, words: Iterable[str]) -> DataFrame:
        """Say what each segment of each word costs, and in which parts of the model.

        Args:
            words: Transcriptions.

        Returns:
            A row for each `symbol` of each `word`, and one for its end, `#`, with the `cost` and
            a column for each part. A word's costs add up to the penalty of its best reading.

        Example:
            >>> model = maxent.fit_wordlikeness(["p a", "t a", "p a t a", "t i"])
            >>> model.explain(["t p a"]).symbol.tolist()
            ['t/onset', 'p/onset', 'a', '#']
        """
        lexicon = prepared(words, self.reader)
        model, reading = self.attempt(lexicon.words)
        batch = model.likeliest(model.encoding.annotate(reading.batch))
        costs = {p.name: p.machine.weights.take(p.machine.table.paths(batch)) for p in model.parts}
        names = "#", *model.encoding.symbols.segments
        # A word that cannot be read keeps one row.
        kept = (batch.labels == 0) | ~np.isin(batch.owners, list(reading.problems))
        costs = {name: cost[kept] for name, cost in costs.items()}
        symbols = [names[label] for label in batch.labels[kept]]
        columns = {"symbol": symbols, "cost": sum(costs.values()), **costs}
        return results(lexicon, columns, reading.problems, owners=batch.owners[kept])

    def show(self) -> DataFrame:
        rows = [
            (f"{context} {value}".strip(), part.name, weight)
            for part in self.parts
            for context, arcs in zip(part.contexts, part.machine.weights.tolist(), strict=True)
            for value, weight in zip(part.values, arcs, strict=False)
            if weight or part.name not in BANS
        ]
        constraints, tiers, weights = zip(*rows, strict=True)
        return frame({"constraint": constraints, "tier": tiers, "weight": weights})
