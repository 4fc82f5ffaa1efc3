"""Proposes tiers from a baseline grammar's trigrams, after Gouskova and Gallagher (2020)."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from fsa.notation.constraints import Constraint, Tier
from fsa.segments.classes import natural_classes
from maxent.phonotactics.training import Training


def proposed_tiers(
    training: Training, constraints: Sequence[Constraint], known: Sequence[Tier]
) -> list[Tier]:
    """For each trigram X M Y that reaches across M, the smallest class that holds X and Y.

    M is a placeholder if it covers most of what the lexicon has between two members of that
    class and outside it.
    """
    symbols, labels = training.alphabet.symbols, training.batch.labels
    classes = natural_classes(symbols)
    seen = {tier.members(symbols)[1:].tobytes() for tier in [*known, Tier()]}
    tiers = []
    for constraint in constraints:
        if constraint.acceptor is not None or constraint.tier.name != "default":
            continue
        pattern = constraint.pattern(symbols)
        if not pattern.is_ngram or len(pattern.classes()) != 3:
            continue
        left, middle, right = pattern.classes()
        if 0 in left + right:
            continue
        covering = classes.members[:, left + right].all(axis=1)
        smallest = int(np.where(covering, classes.members.sum(axis=1), np.inf).argmin())
        members = classes.members[smallest]
        on = members[labels]
        between = labels[1:-1][on[:-2] & on[2:] & ~on[1:-1] & (labels[1:-1] > 0)]
        if 2 * np.isin(between, middle).sum() > len(between) and members[1:].tobytes() not in seen:
            seen.add(members[1:].tobytes())
            tiers.append(Tier.named(classes.names[smallest]))
    return tiers
