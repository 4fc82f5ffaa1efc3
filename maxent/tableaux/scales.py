"""Scaling factors (compare Coetzee and Kawahara 2013): weight + scale × a column's value.

A scale is an interaction of a constraint with a covariate. A factor has treatment coding.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from fsa.arrays import Array
from fsa.errors import InputError, located, quote, suggestion
from fsa.sheets.cells import is_missing, looks_numeric
from fsa.sheets.numbers import number
from maxent.fitting.choices import dense
from maxent.fitting.prior import WEAK_SIGMA, Prior
from maxent.tableaux.rows import Rows
from maxent.tableaux.tableaux import Tableaux

_FACTOR = re.compile(r"factor\((.+?)(?:,\s*ref\s*=\s*(.+?)\s*)?\)")


class Term(NamedTuple):
    """One fitted scale. A factor has a term for each of its `levels` but the reference."""

    scale: str  # CONSTRAINT:COLUMN
    constraints: tuple[str, ...]
    column: str
    level: str | None = None
    levels: tuple[str, ...] = ()
    unit: float = 1.0  # a column of very large or small numbers is fitted in a power of ten

    @property
    def name(self) -> str:
        """What results call it."""
        return self.scale if self.level is None else f"{self.scale}={self.level}"

    def values(self, tableaux: Rows) -> Array:
        """What the scale is multiplied by in each row, in the term's `unit`."""
        cells, values = tableaux.labels[tableaux.label_name(self.column)], {}
        for text in dict.fromkeys(cells):
            try:
                if is_missing(text):
                    raise InputError("a value is missing; fill it in, or remove its rows")
                if self.levels and text not in self.levels:
                    known = suggestion(text, self.levels)
                    raise InputError(f"no scale was fitted for {quote(text)}; {known}")
                values[text] = float(text == self.level) if self.levels else number(text)
            except InputError as error:
                cause = f"under {quote(self.column)}, {error.message}"
                raise tableaux.error(cause, cells.index(text)) from None
        return np.array(list(map(values.__getitem__, cells))) / self.unit


def as_list(names: str | Iterable[str]) -> list[str]:
    """One name, or several."""
    return [names] if isinstance(names, str) else list(names)


def column_of(text: str) -> str:
    """The column in `CONSTRAINT:COLUMN`, `CONSTRAINT:factor(COLUMN)` or plain `COLUMN`."""
    column = text.rpartition(":")[2].strip()
    return match[1].strip() if (match := _FACTOR.fullmatch(column)) else column


def read_terms(tableaux: Tableaux, scales: Iterable[str]) -> list[Term]:
    """The terms of scales such as `Max:Rate`, or `Max,Dep:Style` for one that two share.

    A factor's reference level is the last in sorted order, or as in `Max:factor(Style, ref=fast)`.
    """
    terms: list[Term] = []
    for text in scales:
        names, _, written = text.rpartition(":")
        if not names.strip() or not written.strip():
            raise InputError(
                f'`scale` takes CONSTRAINT:COLUMN, as in "Max:Rate", not {quote(text)}'
            )
        with located(tableaux.source):
            constraints = tuple(tableaux.constraints[i] for i in tableaux.places(names.strip()))
            column = tableaux.label_name(column_of(text))
        term = Term(f"{','.join(constraints)}:{column}", constraints, column)
        if any(other.scale == term.scale for other in terms):
            raise InputError(f"the scale {quote(term.scale)} is given twice; remove one")
        found = {cell for cell in tableaux.labels[column] if not is_missing(cell)}
        levels = tuple(sorted(found, key=_natural_order))
        if len(levels) < 2:
            cause = f"{quote(column)} never varies, so it can scale nothing; choose another column"
            raise InputError(cause, tableaux.source)
        # A word among numbers is more likely a slip than a level.
        numeric = 2 * sum(map(looks_numeric, levels)) > len(levels)
        factor = _FACTOR.fullmatch(written.strip())
        if numeric and not factor:
            largest = abs(term.values(tableaux)).max() or 1
            unit = 1 if 0.1 <= largest <= 1_000 else 10 ** np.floor(np.log10(largest))
            terms.append(term._replace(unit=float(unit)))
        else:
            reference = factor[2] if factor and factor[2] else levels[-1]
            if reference not in levels:
                cause = f"{quote(column)} has no level {quote(reference)}"
                raise InputError(f"{cause}; {suggestion(reference, levels)}", tableaux.source)
            terms += [term._replace(level=one, levels=levels) for one in levels if one != reference]
    return terms


def _natural_order(level: str) -> tuple[list[str | int], str]:
    """Alphabetical, but with block 2 before block 10."""
    parts = re.split(r"([0-9]+)", level.casefold())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)], level


def with_terms(tableaux: Tableaux, terms: Sequence[Term]) -> Tableaux:
    """The tableaux with a column of violations × value for each term, whose weight is the scale."""
    if not terms:
        return tableaux
    from scipy.sparse import csr_array, hstack

    columns = []
    for term in terms:
        scaled = tableaux.violations[:, list(map(tableaux.place, term.constraints))]
        columns.append(csr_array((dense(scaled).sum(axis=1) * term.values(tableaux))[:, None]))
    names = [term.name for term in terms]
    return replace(
        tableaux,
        constraints=[*tableaux.constraints, *names],
        abbreviations=[*(tableaux.abbreviations or tableaux.constraints), *names],
        violations=hstack([csr_array(tableaux.violations), *columns], "csr", float),
    )


def kept_terms(terms: Sequence[Term], kept: Array) -> list[Term]:
    """The terms whose columns, which are the last, are `kept`."""
    return list(compress(terms, kept[len(kept) - len(terms) :]))


def prior_with_terms(prior: Prior, tableaux: Tableaux, terms: Sequence[Term]) -> Prior:
    """The constraints' prior, and then that of the scales, which are centred on 0."""
    if not terms:
        return prior
    size = len(tableaux.constraints)
    prior.precisions(size)  # refuses a prior of another size
    sigma = WEAK_SIGMA if np.ndim(prior.sigma) else prior.sigma
    return prior_and(prior, size, np.full(len(terms), sigma), negative=True)


def prior_and(prior: Prior, size: int, sigmas: Array, negative: bool) -> Prior:
    """The prior of `size` weights, and then of further parameters with a mean of 0."""
    return Prior(
        np.append(np.broadcast_to(prior.mu, size), np.zeros(len(sigmas))),
        np.append(np.broadcast_to(prior.sigma, size), sigmas),
        np.append(np.broadcast_to(prior.negative, size), np.full(len(sigmas), negative)),
    )
