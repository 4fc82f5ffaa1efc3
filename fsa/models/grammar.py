"""MaxEnt grammars: weighted constraints, normalised over all strings."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from fsa import limits
from fsa.arrays import Array, Columns, frame
from fsa.errors import InputError
from fsa.machines.acceptor import Acceptor, product, small_products
from fsa.machines.machine import Machine
from fsa.machines.partition import Partition
from fsa.models.alphabet import Alphabet
from fsa.models.model import SCORE_COLUMNS, Model
from fsa.notation.constraints import Constraint, Tier, distinct_labels
from fsa.segments.batch import Batch
from fsa.segments.inventory import Inventory


@dataclass(frozen=True, eq=False, repr=False)
class Grammar(Model):
    """penalty = Σ weight × violations, and logprob = -penalty - syllable_cost × vowels - log_z.

    `parts` are products whose counts add up to the violations. `log_z` is over the words of 1
    to `max_length` segments, or of any length if that is None; a grammar without `log_z` has
    no `logprob`. `syllable_cost` is the price of length where `penalty` leaves that out.
    `details` holds more columns for `show`.
    """

    constraints: tuple[Constraint, ...]
    weights: Array
    parts: tuple[Acceptor, ...]
    log_z: float | None = None
    max_length: int | None = None
    syllable_cost: float = 0.0
    details: Columns = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.weights.shape != (len(self.constraints),) or not np.isfinite(self.weights).all():
            raise InputError("every constraint needs one finite weight")

    @classmethod
    def compile(
        cls,
        inventory: Inventory | Alphabet,
        constraints: Mapping[str, float] | Iterable[Constraint | str],
        weights: Iterable[float] | None = None,
        *,
        tiers: Sequence[Tier] = (),
        max_length: int | None = None,
    ) -> Grammar:
        """A grammar from constraints and their weights, or from a mapping of one to the other.

        It has a `logprob` if `max_length` is given.
        """
        alphabet = Alphabet.of(inventory)
        if isinstance(constraints, Mapping):
            weights = constraints.values()
        listed = tuple(Constraint.of(constraint, tiers) for constraint in constraints)
        values = np.zeros(len(listed)) if weights is None else np.array(list(weights), float)
        groups = acceptors_by_tier(alphabet, listed)
        parts = tuple(part for group in groups for part in small_products(group))
        grammar = cls(alphabet, listed, values, parts)
        return grammar if max_length is None else grammar.normalized(max_length)

    def normalized(self, max_length: int | None = None) -> Grammar:
        """The same grammar with `logprob`, over the words up to a length or over all words."""
        log_z = Partition.of(self.distribution(), max_length).log_z
        return replace(self, log_z=log_z, max_length=max_length)

    @property
    def parameters(self) -> int:
        return len(self.constraints)

    @property
    def longest(self) -> int | None:
        return self.max_length

    @cached_property
    def labels(self) -> list[str]:
        """The constraints' column names."""
        return distinct_labels(self.constraints, SCORE_COLUMNS)

    @cached_property
    def machines(self) -> list[Machine]:
        return [part.weighted(self.weights) for part in self.parts]

    def product(self) -> Acceptor:
        """The full product of the constraints, with their counts on its arcs."""
        return product(self.parts)

    @property
    def log_normalizer(self) -> float:
        return np.nan if self.log_z is None else self.log_z

    @property
    def symbol_costs(self) -> Array:
        if not self.syllable_cost:
            return super().symbol_costs
        return self.syllable_cost * self.alphabet.symbols.vowels

    def partition(self) -> Partition:
        return Partition.of(self.distribution(), self.max_length)

    def count(self, batch: Batch) -> Array:
        """The (word × constraint) matrix of violations of words given as symbols."""
        first, *rest = (part.count(batch, self.parameters) for part in self.parts)
        return sum(rest, first)

    def violations(self, batch: Batch) -> Columns:
        counts = self.count(batch)
        if all(constraint.acceptor is None for constraint in self.constraints):
            counts = counts.astype(np.int32)
        return dict(zip(self.labels, counts.T, strict=True))

    def explain(self, words: Iterable[str]) -> Any:
        """A DataFrame with a row for each constraint that each word violates, costliest first."""
        return frame(self.explain_columns(self.score_columns(words, violations=True)))

    def explain_columns(self, scores: Columns) -> Columns:
        """`explain` as plain columns, from scores with their violations.

        A word's scores stand on its first row. A word with several readings gets a last row for
        what the others take off the penalty of its best.
        """
        counts = np.nan_to_num(np.column_stack([scores[label] for label in self.labels]))
        rows = []
        for index, costs in enumerate(counts * self.weights):
            violated = sorted(np.flatnonzero(counts[index]), key=lambda j: -costs[j])
            lines = [(self.labels[j], f"{counts[index, j]:g}", costs[j]) for j in violated]
            if -np.inf < (rest := scores["penalty"][index] - costs.sum()) < -1e-6:
                lines.append(("(its other readings)", "", rest))
            head = [scores[name][index] for name in SCORE_COLUMNS]
            for line in lines or [("", "", np.nan)]:
                rows.append((*head, *line))
                head = ["", np.nan, np.nan]
        names = *SCORE_COLUMNS, "constraint", "violations", "cost"
        return {name: [row[place] for row in rows] for place, name in enumerate(names)}

    def show_columns(self) -> Columns:
        constraints = self.constraints
        columns: Columns = {
            "constraint": [constraint.text for constraint in constraints],
            "tier": [constraint.tier.name for constraint in constraints],
            "weight": self.weights,
        }
        for name in "name", "family":
            if any(values := [getattr(constraint, name) for constraint in constraints]):
                columns[name] = values
        return columns | self.details | {"classes": list(map(self._classes, constraints))}

    def _classes(self, constraint: Constraint) -> str:
        """The segments in each class of a constraint, with a segment's variants named once."""
        if constraint.acceptor is not None:
            return ""
        symbols = self.alphabet.symbols
        names = ("#", *(symbols.bases or symbols.segments))
        classes = constraint.pattern(symbols).classes()
        return "".join(f"{{{' '.join(dict.fromkeys(names[i] for i in c))}}}" for c in classes)


def acceptors_by_tier(
    alphabet: Alphabet, constraints: Sequence[Constraint]
) -> list[list[Acceptor]]:
    """Each constraint's acceptor, counting towards its own place in the list, grouped by tier."""
    if not constraints:
        raise InputError("there are no constraints; give at least one, such as *[+nasal] #")
    limits.check(len(constraints), limits.CONSTRAINTS, "constraints", "use fewer")
    groups = defaultdict(list)
    if alphabet.legal is not None:
        groups[Tier().criteria].append(Acceptor.of(alphabet.legal))
    for index, constraint in enumerate(constraints):
        groups[constraint.tier.criteria].append(constraint.compile(alphabet.symbols).shifted(index))
    return list(groups.values())
