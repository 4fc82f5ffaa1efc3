"""What the learner looks at when an inventory is too large for it to look at everything.

A narrow transcription has hundreds of segments, most of them rare, and millions of natural
classes. These rules only narrow the search: a constraint that it finds applies to every segment
by its features, and is weighted exactly. An ordinary inventory is within all their bounds.
"""

from __future__ import annotations

import numpy as np

from fsa.arrays import Array, numbered, row_keys
from fsa.notation.constraints import Tier
from fsa.segments.classes import TRIVIAL, NaturalClasses, natural_classes
from fsa.segments.inventory import SIGNS, Inventory
from maxent.phonotactics.common import rarest, telling_features
from maxent.phonotactics.counts import each_alone

CLASSES_ALONE = 20_000
CLASSES_IN_SEQUENCES = 2_500
GROUPS = {3: 100, 4: 64}  # by the length of the n-grams; shorter ones are never grouped
MARGINAL_GROUPS = 4


def shortlisted_classes(
    symbols: Inventory, tokens: Array, tier: Tier, complements: bool = False
) -> tuple[NaturalClasses, int]:
    """The classes to try on a tier, and how many at the head of the list may stand in sequences.

    If there are too many, the simplest are kept. Sequences then ignore the distinctions that
    only rare segments make: those that together are `RARE_SHARE` of the tier's tokens. A class
    by itself does not, since ruling out rare segments is much of its work.

    Args:
        symbols: The segments and their features.
        tokens: (labels,) How often each label occurs in the lexicon.
        tier: The tier, which may limit the features.
        complements: Whether to try classes such as `[^+nasal]`.
    """
    on_tier = tier.members(symbols)
    scope = symbols, on_tier, tier.features, complements
    alone = natural_classes(*scope, most=CLASSES_ALONE)
    if len(alone) <= CLASSES_IN_SEQUENCES:
        return alone, len(alone)
    common = ~rarest(tokens * (on_tier & ~symbols.boundary))
    first = natural_classes(*scope, most=CLASSES_IN_SEQUENCES, telling=common)
    names, members = first.names + alone.names, np.vstack([first.members, alone.members])
    _, distinct = numbered(row_keys(np.packbits(members, axis=1)))
    sizes = np.append(first.sizes, alone.sizes)[distinct]
    return NaturalClasses([names[i] for i in distinct], members[distinct], sizes), len(first)


def common_classes(
    symbols: Inventory, common: Array, tier: Tier, complements: bool = False
) -> tuple[NaturalClasses, int]:
    """The same, as the `common` segments alone would have them. Others join by their features."""
    on_tier = tier.members(symbols)
    features = tier.features or telling_features(symbols, common)
    classes = natural_classes(
        symbols, on_tier & common, features, complements, most=CLASSES_IN_SEQUENCES
    )
    segments = on_tier & ~symbols.boundary
    members = np.array([on_tier, symbols.boundary, *[segments] * (len(classes) - 2)])
    values = {name: symbols.feature(name) for name in features}
    for row, name in zip(members[TRIVIAL:], classes.names[TRIVIAL:], strict=True):
        for value in name[1:-1].removeprefix("^").split(","):
            row &= values[value[1:]] == SIGNS[value[0]]
        if name[1] == "^":
            row ^= segments
    return NaturalClasses(classes.names, members | classes.members, classes.sizes), len(classes)


def similar_groups(
    symbols: Inventory, tokens: Array, on_tier: Array, length: int, common: Array | None = None
) -> Array:
    """Each label's group for counting n-grams of a length, as `maxent.induction.ngrams` takes it.

    If a tier has too many segments, they are grouped by their features. This is k-medoids
    clustering, by the greedy BUILD phase of PAM (Kaufman and Rousseeuw 1990).

    Args:
        symbols: The segments and their features.
        tokens: (labels,) How often each label occurs in the lexicon.
        on_tier: The tier, as a mask over labels.
        length: The length of the n-grams.
        common: A mask of the segments that matter. Few more groups than these are made.
    """
    groups, most = each_alone(on_tier), GROUPS.get(length, len(on_tier))
    if common is not None and length in GROUPS:
        most = min(most, int((on_tier & common).sum()) + MARGINAL_GROUPS)
    if on_tier.sum() <= most:
        return groups
    labels = np.flatnonzero(on_tier & ~symbols.boundary)
    values = symbols.values[labels].astype(float)  # (segments, features)
    squares = (values**2).sum(axis=1)
    distances = squares[:, None] + squares - 2 * values @ values.T  # (segments, segments)
    # The root lets a family of rare segments outweigh one more distinction among common ones.
    importance = np.sqrt(tokens[labels] + 1)
    medoids, nearest = [], np.full(len(labels), np.inf)
    for _ in range(most - 1):
        # The next is the one that leaves the segments closest to their medoids.
        medoids.append((np.minimum(distances, nearest) @ importance).argmin())
        nearest = np.minimum(nearest, distances[medoids[-1]])
    groups[labels] = 1 + numbered(distances[:, medoids].argmin(axis=1))[0]
    return groups
