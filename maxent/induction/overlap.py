"""Selects several candidates at once, where they hardly bear on each other."""

from __future__ import annotations

import numpy as np

from fsa.arrays import Array
from maxent.induction.search import Candidate

OVERLAP = 0.1  # as a share of the rarer one's matches


def select_independent(ranked: list[Candidate], shares: Array, most: int) -> list[Candidate]:
    """The best candidate, and up to `most` - 1 that are nearly as good and overlap no better one.

    Overlap is the chance that one matches where the other does, in their best alignment, if
    symbols were independent.

    Args:
        ranked: The candidates, best first.
        shares: (labels,) Each label's share of the lexicon's tokens.
        most: The most to select.
    """
    least = ranked[0].search.criterion.nearly(ranked[0].merit)
    ranked = [candidate for candidate in ranked if candidate.merit >= least]
    longest = max(len(candidate.classes) for candidate in ranked)
    # (candidates, places, labels) What each matches. All end at the same place, with room on both
    # sides where anything matches.
    windows = np.ones((len(ranked), 3 * longest, len(shares)))
    for window, candidate in zip(windows, ranked, strict=True):
        members = candidate.search.classes.members[list(candidate.classes)]
        window[2 * longest - len(members) : 2 * longest] = members
    masses = (windows @ shares).prod(axis=1)  # (candidates,) the chance of a match
    selected: list[Candidate] = []
    free = np.ones(len(ranked), bool)  # those that overlap none selected so far
    while free.any() and len(selected) < most:
        best = int(free.argmax())
        selected.append(ranked[best])
        for shift in range(1 - longest, longest):
            # (candidates, places) The chance of a symbol that both it and the best match.
            joint = np.einsum("cps,ps->cp", windows, np.roll(windows[best], shift, axis=0) * shares)
            # What the two share by chance is no sign that they state the same thing.
            excess = joint.prod(axis=1) - masses * masses[best]
            free &= excess < OVERLAP * np.minimum(masses, masses[best])
        free[best] = False
        # Places do not line up across tiers, so there only the last classes can be compared.
        elsewhere = np.array([c.search is not selected[-1].search for c in ranked])
        free &= ~elsewhere | (windows[:, 2 * longest - 1] @ windows[best, 2 * longest - 1] == 0)
    return selected
