"""Weights for how common each segment is, which are kept apart from what constraints state."""

from __future__ import annotations

import numpy as np

from fsa import limits
from fsa.arrays import Array
from fsa.notation.constraints import Constraint
from fsa.notation.parser import OPERATORS, segment_set
from fsa.segments.inventory import Inventory
from maxent.phonotactics.common import plain_names

FAMILY, RARE = "segment frequency", "rare segments"


def frequency_constraints(symbols: Inventory, tokens: Array, common: Array) -> list[Constraint]:
    """One for each common segment, the commonest first, and one for all the rest.

    The last lists the others, as in `*{^p t a}`, so that a segment that training never saw violates
    it. If no segment is marginal, it is the rarest segment's.

    Args:
        symbols: The segments. One counts with all its stresses, tones and positions together.
        tokens: (labels,) How often each label occurs in the lexicon.
        common: The mask of the labels that are not marginal.
    """
    distinct, numbers = np.unique(plain_names(symbols), return_inverse=True)
    counts = np.bincount(numbers, (tokens * common)[1:])
    order = np.argsort(-counts, kind="stable")[:-1]
    names = [str(distinct[i]) for i in order if counts[i] and '"' not in distinct[i]]
    own = [
        Constraint(f'*"{name}"' if set(name) & set(OPERATORS) else f"*{name}", family=FAMILY)
        for name in names
    ]
    rest = "*{^" + segment_set(names)[1:]
    if not names or len(rest) > limits.PATTERN_CHARACTERS:
        return own
    return [*own, Constraint(rest, name=RARE, family=FAMILY)]
