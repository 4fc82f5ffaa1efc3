"""Tableaux under a grammar: their likelihood, their predictions, and how they are printed."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self, TypeAlias

import numpy as np

from fsa import limits
from fsa.arrays import Array, offsets, run_lengths, spans
from fsa.errors import InputError, LimitError, listing, quote
from fsa.models.grammar import Grammar
from fsa.notation.constraints import Constraint, Tier
from fsa.segments.inventory import Inventory
from fsa.tables import Columns, frame, plain_tables
from fsa.words.lexicon import Lexicon
from maxent.fitting.choices import ChoiceLikelihood, dense, gram
from maxent.tableaux import markup
from maxent.tableaux.markup import so_many
from maxent.tableaux.rows import Rows

if TYPE_CHECKING:
    from pandas import DataFrame

Weights: TypeAlias = Mapping[str, float] | Sequence[float] | Array
"""A weight for each constraint: by its name or abbreviation, or in the order of the columns."""

_DENSE_CELLS = 50_000


@dataclass(frozen=True, eq=False, repr=False)
class Tableaux(Rows):
    """Inputs with their candidates, frequencies and violations. `read_tableaux` makes them.

    `Rows` describes the other attributes.

    Attributes:
        violations: A dense or CSR matrix, (rows, constraints).
        fixed: The (higher, lower) names of any rankings that the file fixes.
    """

    violations: Any
    fixed: Sequence[tuple[str, str]] = field(default=(), kw_only=True)

    def __repr__(self) -> str:
        return (
            f"<{so_many(len(self), 'tableau', 'x')} with "
            f"{so_many(len(self.candidates), 'candidate')} and "
            f"{so_many(len(self.constraints), 'constraint')}>"
        )

    def _repr_html_(self) -> str:
        return markup.html(self.as_text(most=10), omitted=len(self) - 10)

    @cached_property
    def blocks(self) -> list[Array]:
        """Each tableau's violations, (rows, constraints)."""
        # Adding 0.0 turns -0.0 into 0.0, so that equal rows have equal bytes.
        return np.split(dense(self.violations) + 0.0, self.starts[1:])

    @cached_property
    def patterns(self) -> Array:
        """A number for each tableau, which is shared by those with the same violations."""
        numbers: dict[bytes, int] = {}
        return np.array([numbers.setdefault(b.tobytes(), len(numbers)) for b in self.blocks])

    @cached_property
    def unrepeated(self) -> list[int]:
        """The tableaux that are not another's over again, as a second speaker's are."""
        firsts: dict[tuple[Any, ...], int] = {}
        for index, (start, block) in enumerate(zip(self.starts, self.blocks, strict=True)):
            rows = zip(self.candidates[start : start + len(block)], map(bytes, block), strict=True)
            firsts.setdefault((self.inputs[index], frozenset(rows)), index)
        return list(firsts.values())

    def check_usable(self, observed: bool = True) -> None:
        """Refuse tableaux with no constraints, no rivals, absurd counts, or nothing `observed`."""
        limits.check(len(self.constraints), limits.CONSTRAINTS, "constraints", "use fewer")
        for what, counts in ("frequency", self.frequencies), ("violation count", self.violations):
            if len(rows := (abs(counts) > limits.COUNT).nonzero()[0]):
                line = None if self.lines is None else int(self.lines[rows[0]])
                raise LimitError(limits.too_large(what), self.source, line)
        if not self.constraints:
            cause = "there are no constraints; add columns of violations, or give `constraints`"
        elif observed and not self.frequencies.any():
            cause = (
                "every frequency is 0; say which candidates were observed, or give `frequencies`"
            )
        elif len(self) == len(self.candidates):
            cause = (
                "no input has two candidates, so there is nothing to fit; list each input's rivals"
            )
        else:
            return
        raise InputError(cause, self.source)

    def take(self, chosen: Sequence[int] | Array) -> Self:
        """Some of the tableaux, in any order and any number of times."""
        sizes = run_lengths(self.starts, len(self.candidates))[chosen]
        rows = spans(self.starts[chosen], sizes)

        def cells(texts: Sequence[str]) -> list[str]:
            return list(map(texts.__getitem__, rows.tolist()))

        return replace(
            self,
            inputs=[self.inputs[index] for index in chosen],
            starts=offsets(sizes)[:-1],
            candidates=cells(self.candidates),
            frequencies=self.frequencies[rows],
            violations=self.violations[rows],
            hidden=None if self.hidden is None else cells(self.hidden),
            overt=None if self.overt is None else np.flatnonzero(np.isin(rows, self.overt)),
            lines=None if self.lines is None else self.lines[rows],
            label_origin=None,
            labels={name: cells(texts) for name, texts in self.labels.items()},
        )

    def select(self, places: Sequence[int]) -> Self:
        """The same tableaux with only some columns of violations."""
        return replace(
            self,
            constraints=[self.constraints[i] for i in places],
            abbreviations=[self.abbreviations[i] for i in places] if self.abbreviations else [],
            violations=self.violations[:, np.array(places, int)],
        )

    def observing(self, frequencies: Array) -> Self:
        """The same tableaux with other frequencies."""
        return replace(self, frequencies=frequencies, violations=self._fastest)

    def likelihood(self, frequencies: Array | None = None) -> ChoiceLikelihood:
        """The likelihood of the observed frequencies, or of others."""
        frequencies = self.frequencies if frequencies is None else frequencies
        return ChoiceLikelihood(self._fastest, self.starts, frequencies, self.overt)

    @cached_property
    def _fastest(self) -> Any:
        """The violations in the form that multiplies fastest: dense, if small or mostly filled."""
        matrix = self.violations
        cells = matrix.shape[0] * matrix.shape[1]
        return dense(matrix) if cells <= max(_DENSE_CELLS, 3 * matrix.size) else matrix

    def contrasts(self) -> Array:
        """(constraints, constraints) The Gram matrix of observed inputs' differences in marks."""
        rows = np.flatnonzero((self.totals > 0)[self.owners])
        return gram(self.violations[rows] - self.violations[self.starts[self.owners[rows]]])

    def in_order(self, weights: Weights) -> Array:
        """Weights as an array, in the order of the constraints."""
        given: Any = weights
        if hasattr(given, "keys") and all(isinstance(name, str) for name in dict(given)):
            by_place = {self.place(name): weight for name, weight in given.items()}
            if missing := [name for i, name in enumerate(self.constraints) if i not in by_place]:
                raise InputError(f"there is no weight for {listing(missing)}; give each one, or 0")
            if len(by_place) < len(given):
                raise InputError("a constraint has two weights, under two names; give it one")
            given = [by_place[place] for place in range(len(by_place))]
        try:
            ordered = np.asarray(given, float)
        except (TypeError, ValueError):
            ordered = np.array(np.nan)
        if ordered.shape != (len(self.constraints),) or not np.isfinite(ordered).all():
            raise InputError(f"give a finite weight for each of {listing(self.constraints)}")
        return ordered

    @property
    def forms(self) -> Lexicon:
        """The candidates, or their parses, as the words whose violations can be computed."""
        lines = None if self.lines is None else self.lines.tolist()
        return Lexicon(self.hidden or self.candidates, source=self.source, lines=lines)

    def with_computed(
        self,
        constraints: Iterable[Constraint | str],
        inventory: Inventory,
        tiers: Sequence[Tier] = (),
    ) -> Tableaux:
        """The tableaux with a column for each constraint in the notation."""
        return self.with_violations(Grammar.compile(inventory, constraints, tiers=tiers))

    def with_violations(self, grammar: Grammar) -> Tableaux:
        """The tableaux with a column for each of a grammar's constraints."""
        from scipy.sparse import csr_array, hstack

        if repeated := set(grammar.labels) & set(self.constraints):
            raise InputError(f"{quote(min(repeated))} is both typed and computed; drop one")
        with plain_tables():
            scores = grammar.score(self.forms, violations=True)
        if (rejected := np.isinf(scores["penalty"])).any():
            index = int(rejected.argmax())
            raise self.forms.error(index, "a constraint's acceptor rejects this; remove one")
        counts = np.column_stack([scores[label] for label in grammar.labels])
        return replace(
            self,
            constraints=[*self.constraints, *grammar.labels],
            abbreviations=[*(self.abbreviations or self.constraints), *grammar.labels],
            violations=hstack([csr_array(self.violations), csr_array(counts)], "csr", float),
        )

    def predict(self, weights: Weights, temperature: float = 1.0) -> DataFrame:
        """Each candidate's observed share beside its probability.

        Args:
            weights: One for each constraint, in a list or by name in a dictionary.
            temperature: P is proportional to exp(-penalty / temperature).

        Returns:
            `input`, `candidate`, `frequency`, `penalty`, `observed`, `predicted` and `error`, and
            then the `labels`. Hidden structure adds `hidden` and `parse_probability`.
        """
        if not 0 < temperature < np.inf:
            raise InputError("the temperature must be above 0")
        weights = self.in_order(weights)
        predicted = np.exp(self.likelihood().log_probabilities(weights / temperature))
        return self.compared(self.violations @ weights, predicted)

    def compared(self, penalties: Array, predicted: Array) -> DataFrame:
        """The table of `predict`, from each row's penalty and probability."""
        totals = self.totals[self.owners]
        columns: Columns = {
            "input": [self.inputs[i] for i in self.owners],
            "candidate": self.candidates,
        }
        frequencies, parses = self._candidate_frequencies, {}
        if self.overt is not None:
            sizes = np.diff(self.overt, append=len(predicted))
            columns["hidden"], parses = self.hidden, {"parse_probability": predicted}
            predicted = np.repeat(np.add.reduceat(predicted, self.overt), sizes)
        observed = frequencies / np.where(totals > 0, totals, np.nan)
        columns |= {
            "frequency": frequencies,
            "penalty": penalties,
            "observed": observed,
            "predicted": predicted,
            "error": predicted - observed,
            **parses,
        }
        labels = {name: texts for name, texts in self.labels.items() if name not in columns}
        return frame(columns | labels)

    @property
    def _candidate_frequencies(self) -> Array:
        """(rows,) The frequency of each row's candidate, which all its parses show."""
        if self.overt is None:
            return self.frequencies
        return np.repeat(self.frequencies[self.overt], run_lengths(self.overt, len(self.owners)))

    def as_text(
        self,
        weights: Weights | None = None,
        temperature: float = 1.0,
        most: int | None = None,
        predictions: Any = None,
    ) -> Iterator[markup.TableauText]:
        """The first `most` tableaux as they are printed, with predictions if there are weights.

        The winner is the likeliest candidate, or without weights the most frequent. `predictions`
        take the place of MaxEnt's.
        """
        if weights is None:
            figures, digits, weight_rows = ["frequency"], "g", []
            table = {"frequency": self._candidate_frequencies}
        else:
            weights = self.in_order(weights)
            figures, digits = ["penalty", "predicted", "observed"], ".2f"
            weight_rows = [["weight", *(f"{weight:.2f}" for weight in weights), "", "", ""]]
            if predictions is None:
                with plain_tables():
                    predictions = self.predict(weights, temperature)
            table = {name: np.asarray(predictions[name]) for name in predictions}
        merit = table["predicted" if weight_rows else "frequency"]
        stops = [*self.starts[1:], len(self.candidates)]
        for name, start, stop in zip(self.inputs[:most], self.starts, stops, strict=False):
            body = []
            for row, counts in enumerate(dense(self.violations[start:stop]), start):
                marks = [f"{count:g}" if count else "" for count in counts]
                values = (table[figure][row] for figure in figures)
                shown = ["" if np.isnan(value) else format(value, digits) for value in values]
                body.append([self.row_name(row), *marks, *shown])
            header = [[name, *self.constraints, *figures], *weight_rows]
            wins = _greatest(merit[start:stop])
            if weight_rows and self.overt is not None:
                wins = _greatest(wins * table["parse_probability"][start:stop])
            winners = set(np.flatnonzero(wins).tolist())
            size = len(self.constraints)
            yield markup.TableauText(header, body, size, winners, self.abbreviations)


def _greatest(values: Array) -> Array:
    """Whether each value ties for the greatest, and is above 0."""
    return values > values.max() * (1 - 1e-9)
