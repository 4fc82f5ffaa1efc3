"""One constraint for the marginal segments of a large inventory.

A real word list has a tail of segments from loans, names and slips. They are no natural class, so
ruling them out by their features would take most of a grammar and say nothing of the language.
"""

from __future__ import annotations

import re

import numpy as np

from fsa import limits
from fsa.arrays import Array
from fsa.notation.constraints import Constraint
from fsa.segments.inventory import Inventory
from maxent.phonotactics.common import plain_names, rarest

FEWEST_RARE = 12


def rare_constraint(symbols: Inventory, tokens: Array) -> Constraint | None:
    """The constraint against the rarest segments, if they are many: a quarter of all, or more.

    It lists the others, as in `*{^p,t,a}`, so that a segment that training never saw violates it.

    Args:
        symbols: The segments. One counts with all its stresses, tones and positions together.
        tokens: (labels,) How often each label occurs in the lexicon.
    """
    distinct, numbers = np.unique(plain_names(symbols), return_inverse=True)
    rare = rarest(np.bincount(numbers, tokens[1:]))
    text = f"*{{^{','.join(distinct[~rare])}}}"
    listable = len(text) <= limits.PATTERN_CHARACTERS and not any(
        re.search(r'[][(){}|*+?#,"^]', name) for name in distinct[~rare]
    )
    if listable and rare.sum() >= max(FEWEST_RARE, len(rare) / 4):
        return Constraint(text, name="rare segments")
    return None
