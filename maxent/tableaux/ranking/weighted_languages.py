"""Every way that some tableaux can come out, under weighting.

The weights that pick a candidate are a convex cone, and a language is one cone from each tableau
with a point in common. That is a question of linear programming, as in OT-Help (Potts et al. 2010).
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np

from fsa import limits
from fsa.arrays import Array
from fsa.inequalities import winning_weights
from maxent.tableaux.ranking.arguments import members
from maxent.tableaux.ranking.bounding import front
from maxent.tableaux.ranking.demotion import as_pairs
from maxent.tableaux.ranking.languages import SMALLER, Language
from maxent.tableaux.ranking.weighting import whole_weights

_SAMPLES = 100_000  # random weightings, for a lower bound on the number of languages
_RECENT = 8  # earlier tableaux that are checked in pairs


def weighted_languages(
    blocks: Sequence[Array], fixed: list[tuple[int, int]]
) -> Iterator[tuple[Language, list[int]]]:
    """Each language with weights that give it. Languages grow by one tableau at a time."""
    given = as_pairs(fixed, blocks[0].shape[1])
    found = [_contenders(block, given) for block in blocks]
    order = sorted(range(len(blocks)), key=lambda tableau: len(found[tableau]))
    contenders = [found[tableau] for tableau in order]
    _check_size([blocks[tableau][list(found[tableau])] for tableau in order], given)

    def conditions(language: Language) -> Array:
        return np.concatenate(
            [given, *(rows[row] for rows, row in zip(contenders, language, strict=False))]
        )

    @cache
    def compatible(earlier: int, winner: int, tableau: int) -> int:
        """The contenders that can go with one earlier winner. This is forward checking."""
        known = np.concatenate([given, contenders[earlier][winner]])
        return sum(
            1 << row
            for row, differences in contenders[tableau].items()
            if winning_weights(np.concatenate([known, differences])) is not None
        )

    languages: dict[Language, Any] = {(): winning_weights(given)}
    partial = 0
    for tableau, rows in enumerate(contenders):
        grown, every = {}, sum(1 << row for row in rows)
        for language, weights in languages.items():
            possible, known = every, conditions(language)
            for earlier in range(tableau)[-_RECENT:]:
                possible &= compatible(earlier, language[earlier], tableau)
            for row in members(possible):
                settled = (rows[row] @ weights >= 1 - 1e-4).all()  # by a margin of 1
                new = weights if settled else winning_weights(np.concatenate([known, rows[row]]))
                if new is not None:
                    grown[*language, row] = new
            _check(partial + len(grown))
        languages, partial = grown, partial + len(grown)
    places = np.argsort(order).tolist()
    for language, weights in languages.items():
        yield tuple(language[p] for p in places), whole_weights(weights, conditions(language))


def _check(partial: int) -> None:
    limits.check(partial, limits.WEIGHTINGS, "partial languages under weighting, at least", SMALLER)


def _check_size(blocks: Sequence[Array], given: Array) -> None:
    """Refuse at once if random weights alone find too many languages."""
    if np.cumprod(list(map(len, blocks)), dtype=object).sum() <= limits.WEIGHTINGS:
        return
    random = np.random.default_rng(0)
    weights = np.exp(random.normal(0, 1, (_SAMPLES, given.shape[1])))
    weights = weights[(weights @ given.T > 0).all(axis=1)]
    languages, partial = np.zeros(len(weights), int), 0
    for block in blocks:
        parts = np.array_split(weights, 1 + len(block) // 20)
        winners = np.concatenate([(part @ block.T).argmin(axis=1) for part in parts])
        distinct, languages = np.unique(languages * len(block) + winners, return_inverse=True)
        _check(partial := partial + len(distinct))


def _contenders(violations: Array, given: Array) -> dict[int, Array]:
    """The rows that some weights pick, each with its differences from the other such rows."""

    def against(rows: Array) -> dict[int, Array]:
        return {row: violations[rows[rows != row]] - violations[row] for row in rows.tolist()}

    possible = [
        row
        for row, differences in against(front(violations)).items()
        if winning_weights(np.concatenate([given, differences])) is not None
    ]
    return {row: _facets(rows) for row, rows in against(np.array(possible)).items()}


def _facets(differences: Array) -> Array:
    """The differences that the others do not entail. They are few, and every later test is quicker.

    By Farkas's lemma, one is entailed if no weights meet the others and fail it.
    """
    rows = differences[front(differences)] if len(differences) else differences
    kept = np.ones(len(rows), bool)
    for place, row in enumerate(rows):
        kept[place] = False
        kept[place] = winning_weights(np.concatenate([rows[kept], -row[None]])) is not None
    return rows[kept]
