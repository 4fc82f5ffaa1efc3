"""MaxEnt grammars: weighted constraints, normalised over all strings."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from fsa import limits
from fsa.archive.schema import stored_as
from fsa.arrays import Array
from fsa.errors import InputError
from fsa.machines.counted import CountedAcceptor, product, small_products
from fsa.machines.sums import PathSums
from fsa.machines.weighted import WeightedAcceptor
from fsa.models.model import SCORE_COLUMNS, Model
from fsa.models.scorer import say_features_stand_in
from fsa.models.weighted_constraints import check_weights, listed_classes, shown, with_weights
from fsa.notation.constraints import Constraint, Tier, distinct_labels
from fsa.notation.encoding import Encoding
from fsa.segments.inventory import Inventory
from fsa.segments.standins import StandIns
from fsa.tables import NOTES, Columns, frame, plain_tables
from fsa.words.batch import Batch
from fsa.words.lexicon import as_lexicon

if TYPE_CHECKING:
    from pandas import DataFrame


@stored_as("grammar")
@dataclass(frozen=True, eq=False, repr=False)
class Grammar(Model):
    """penalty = Σ weight × violations, and logprob = -penalty - syllable_cost × vowels - log_z.

    Attributes:
        constraints: The constraints.
        weights: Their weights, of shape (constraints,).
        parts: A few products of their acceptors, whose counts add up to the violations.
        log_z: The log of the total over all words. Without it there is no `logprob`.
        max_length: The most segments that those words have, if there is a most.
        syllable_cost: The price of length, where `penalty` leaves that out.
        details: More columns for `show`.
    """

    constraints: tuple[Constraint, ...]
    weights: Array
    parts: tuple[CountedAcceptor, ...]
    log_z: float | None = None
    max_length: int | None = None
    syllable_cost: float = 0.0
    details: Columns = field(default_factory=dict)

    def __post_init__(self) -> None:
        check_weights(self.constraints, self.weights)

    @classmethod
    def compile(
        cls,
        inventory: Inventory | Encoding,
        constraints: Mapping[str, float] | Iterable[Constraint | str],
        weights: Iterable[float] | None = None,
        *,
        tiers: Sequence[Tier] = (),
        max_length: int | None = None,
    ) -> Grammar:
        """A grammar from constraints and their weights.

        Args:
            inventory: The segments and their features.
            constraints: Constraints in the notation, or a mapping of each to its weight.
            weights: Their weights, unless the mapping gives them. By default 0.
            tiers: The tiers that the constraints name.
            max_length: Normalise over the words of up to so many segments, to have a `logprob`.

        Returns:
            The grammar.

        Example:
            >>> grammar = fsa.Grammar.compile(fsa.read_features("arpabet"), {"*# NG": 4.0})
            >>> grammar.score(["NG IH", "S IH NG"]).penalty.tolist()
            [4.0, 0.0]
        """
        encoding = Encoding.of(inventory)
        listed, values = with_weights(constraints, weights, tiers)
        groups = acceptors_by_tier(encoding, listed, guarded=False)
        parts = tuple(part for group in groups for part in small_products(group))
        grammar = cls(encoding, listed, values, parts)
        return grammar if max_length is None else grammar.normalized(max_length)

    def normalized(self, max_length: int | None = None) -> Grammar:
        """The same grammar with `logprob`, over the words up to a length or over all words."""
        log_z = PathSums.of(self.distribution(), max_length).log_z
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
    def machines(self) -> list[WeightedAcceptor]:
        return [part.weighted(self.weights) for part in self.parts]

    @cached_property
    def guards(self) -> list[WeightedAcceptor]:
        legal = self.encoding.legal
        return [] if legal is None else [WeightedAcceptor.accepting(legal)]

    def with_stand_ins(self, stand_ins: StandIns) -> Grammar:
        """The grammar whose classes hold unseen segments too. Its weights and log Z stay."""
        if any(constraint.acceptor is not None for constraint in self.constraints):
            return super().with_stand_ins(stand_ins)
        say_features_stand_in(stand_ins)
        grown = Grammar.compile(self.encoding.with_stand_ins(stand_ins), self.constraints)
        return replace(self, encoding=grown.encoding, parts=grown.parts)

    def product(self) -> CountedAcceptor:
        """The full product of the constraints, with their counts on its arcs."""
        return product([*(CountedAcceptor.of(guard.table) for guard in self.guards), *self.parts])

    @property
    def log_normalizer(self) -> float:
        return np.nan if self.log_z is None else self.log_z

    @property
    def symbol_costs(self) -> Array:
        if not self.syllable_cost:
            return super().symbol_costs
        return self.syllable_cost * self.encoding.symbols.vowels

    def partition(self) -> PathSums:
        return PathSums.of(self.distribution(), self.max_length)

    def count(self, batch: Batch, dtype: type = float) -> Array:
        """The violations of words given as symbols, of shape (words, constraints)."""
        counts: Array = np.zeros((self.parameters, len(batch)), dtype)  # so that columns are quick
        for part in self.parts:
            words, constraints, amounts = part.entries(batch)
            np.add.at(
                counts.ravel(), constraints * np.intp(len(batch)) + words, amounts.astype(dtype)
            )
        return counts.T

    def violations(self, batch: Batch) -> Columns:
        whole = all(constraint.acceptor is None for constraint in self.constraints)
        return dict(
            zip(self.labels, self.count(batch, np.int16 if whole else float).T, strict=True)
        )

    def explain(self, words: Iterable[str]) -> DataFrame:
        """Say which constraints each word violates, costliest first.

        Args:
            words: Transcriptions.

        Returns:
            `word`, `penalty`, `logprob`, `constraint`, `violations` and `cost`. A word's scores
            stand on its first row. A word with several readings gets a last row for what the
            others take off the penalty of its best.

        Example:
            >>> grammar = fsa.Grammar.compile(fsa.read_features("arpabet"), {"*# NG": 4.0})
            >>> grammar.explain(["NG IH"]).cost.tolist()
            [4.0]
        """
        lexicon = as_lexicon(words)
        with plain_tables():
            scores = self.score(lexicon, violations=True)
        return self.explanation(scores, lexicon.index)

    def explanation(self, scores: Columns, index: Any = None) -> DataFrame:
        """`explain` for words that have been scored with their violations, under their `index`."""
        counts = np.nan_to_num(np.column_stack([scores[label] for label in self.labels]))
        notes = [name for name in NOTES if name in scores]
        rows, owners = [], []
        for word, costs in enumerate(counts * self.weights):
            violated = sorted(np.flatnonzero(counts[word]), key=lambda j: -costs[j])
            lines = [(self.labels[j], f"{counts[word, j]:g}", costs[j]) for j in violated]
            rest = scores["penalty"][word] - costs.sum()
            if -np.inf < rest < -1e-6:  # more than rounding
                lines.append(("(its other readings)", "", rest))
            head, tail = ([scores[name][word] for name in some] for some in (SCORE_COLUMNS, notes))
            for line in lines or [("", "", np.nan)]:
                rows.append((*head, *line, *tail))
                owners.append(word)
                head, tail = ["", np.nan, np.nan], [""] * len(notes)
        names = *SCORE_COLUMNS, "constraint", "violations", "cost", *notes
        columns = {name: [row[place] for row in rows] for place, name in enumerate(names)}
        return frame(columns, None if index is None else index[owners])

    def show(self) -> DataFrame:
        classes = {"classes": list(map(self._classes, self.constraints))}
        return frame(shown(self.constraints, self.weights) | self.details | classes)

    def _classes(self, constraint: Constraint) -> str:
        if constraint.acceptor is not None:
            return ""
        symbols = self.encoding.symbols
        return listed_classes(constraint.pattern(symbols), symbols.written)


def acceptors_by_tier(
    encoding: Encoding, constraints: Sequence[Constraint], guarded: bool = True
) -> list[list[CountedAcceptor]]:
    """Each constraint's acceptor, counting towards its own place in the list, grouped by tier.

    If `guarded`, the acceptor of well-formed symbol strings comes first, where there is one.
    """
    if not constraints:
        raise InputError("there are no constraints; give at least one, such as *[+nasal] #")
    limits.check(len(constraints), limits.CONSTRAINTS, "constraints", "use fewer")
    groups = defaultdict(list)
    if guarded and encoding.legal is not None:
        groups[Tier().criteria].append(CountedAcceptor.of(encoding.legal))
    for index, constraint in enumerate(constraints):
        groups[constraint.tier.criteria].append(constraint.compile(encoding.symbols).shifted(index))
    return list(groups.values())
