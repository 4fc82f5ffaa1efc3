"""Recursive Constraint Demotion (Tesar and Smolensky 2000), and rankings fixed beforehand."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from fsa.arrays import Array
from fsa.errors import InputError, listing, quote
from maxent.tableaux.tableaux import Tableaux


class Demotion(NamedTuple):
    """The strata, highest first, and the pairs that were left when no more could be placed."""

    strata: list[list[int]]
    unexplained: Array

    @property
    def consistent(self) -> bool:
        """Whether some ranking lets no loser beat its winner."""
        return not len(self.unexplained)


def demote(differences: Array) -> Demotion:
    """RCD on winner-loser pairs. `differences` is (pairs, constraints), with W > 0 and L < 0."""
    strata, unranked = [], np.ones(differences.shape[1], bool)
    pending = np.flatnonzero(differences.any(axis=1))
    while (stratum := unranked & ~(differences[pending] < 0).any(axis=0)).any():
        strata.append(np.flatnonzero(stratum).tolist())
        pending = pending[~(differences[pending][:, stratum] > 0).any(axis=1)]
        unranked &= ~stratum
    return Demotion(strata, pending)


def read_fixed(tableaux: Tableaux, rankings: Iterable[str]) -> list[tuple[int, int]]:
    """The (higher, lower) columns of rankings such as `A >> B, C`, and of the file's own."""
    pairs = [(tableaux.place(high), tableaux.place(low)) for high, low in tableaux.fixed]
    for text in [rankings] if isinstance(rankings, str) else rankings:
        levels = [level.strip() for level in re.split(">>|≫|»", text)]
        if len(levels) < 2 or not all(levels):
            raise InputError(f'{quote(text)} is not a ranking; write it as in "Max >> Dep"')
        for level in levels[1:-1]:
            if len(tableaux.places(level)) == 2 and not level.startswith("{"):
                raise InputError(
                    f"{quote(text)} could be two rankings or one; give `fixed` each apart, or "
                    f"write {{{level}}} for a stratum"
                )
        for higher, lower in pairwise(map(tableaux.places, levels)):
            pairs += product(higher, lower)
    pairs = list(dict.fromkeys(pairs))
    circle = {high for high, low in pairs if high == low}
    circle |= {pairs[i][0] for i in demote(as_pairs(pairs, len(tableaux.constraints))).unexplained}
    if circle:
        names = listing(tableaux.constraints[place] for place in sorted(circle))
        raise InputError(f"the fixed rankings go round in a circle, among {names}; remove one")
    return pairs


def as_pairs(fixed: list[tuple[int, int]], constraints: int) -> Array:
    """Fixed rankings as the differences of pairs that would call for them."""
    differences = np.zeros((len(fixed), constraints))
    for row, (higher, lower) in zip(differences, fixed, strict=True):
        row[[higher, lower]] = 1, -1
    return differences
