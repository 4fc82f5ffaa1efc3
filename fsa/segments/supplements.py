"""Feature tables that add to one another: the user's to the automatic one, and prosody to both."""

from __future__ import annotations

from collections.abc import Collection, Sequence

import numpy as np

from fsa.segments.inventory import SYLLABIC_FEATURES, Inventory
from fsa.segments.phonetics import is_nucleus
from fsa.segments.prosody import is_prosodic, prosodic_features, prosodic_values
from fsa.segments.segment import Segment


def is_whole(table: Inventory, names: Collection[str], automatic: Collection[str]) -> bool:
    """Whether the user's table is meant to be the only one for words with these segments.

    One that has them all is, unless it tells few of them apart. One that lacks a few is only if
    it has features besides the `automatic` ones, since nothing could supply those: the few are
    then named as mistakes.
    """
    bases = {Segment.of(name).base for name in names}
    covered = len(bases & table.by_base.keys())
    distinct_rows = len(table) - sum(len(group) - 1 for group in table.indistinct())
    tells_few_apart = 2 * distinct_rows <= len(table.by_base)
    if tells_few_apart and table.features and not table.find_feature(*SYLLABIC_FEATURES):
        return False
    has_own = not table.features or any(
        name.lower() not in automatic and not is_prosodic(name) for name in table.features
    )
    lacks_few = 4 * covered > 3 * len(bases)  # under a quarter
    return covered == len(bases) or (has_own and lacks_few)


def overridden(automatic: Inventory, table: Inventory) -> Inventory:
    """The automatic table with the user's values, and with 0 where a new feature has none.

    A row for `a` speaks for `ˈa` and `a˥` too, unless they have rows of their own.
    """
    features = {automatic.find_feature(name) or name: name for name in table.features}
    if syllabic := table.find_feature(*SYLLABIC_FEATURES):
        features[automatic.syllabic] = syllabic
    names = tuple(dict.fromkeys([*automatic.features, *features]))
    values = np.pad(automatic.values, ((0, 0), (0, len(names) - len(automatic.features))))
    rows = {segment: label for label, segment in enumerate(table.parsed, 1)}
    for label, (name, segment) in enumerate(
        zip(automatic.segments, automatic.parsed, strict=True), 1
    ):
        own = table.labels.get(name) or rows.get(segment)
        for feature, theirs in features.items():
            if row := own or (None if is_prosodic(feature) else rows.get(segment.plain())):
                values[label, names.index(feature)] = table.feature(theirs)[row]
    return Inventory(automatic.segments, names, values)


def with_prosody(table: Inventory, names: Sequence[str]) -> Inventory:
    """The table with a row for each named stress and tone of its bases, and features for those."""
    known = set(table.parsed)
    added = {
        name: segment
        for name, segment in zip(names, map(Segment.of, names), strict=True)
        if segment not in known and segment.base in table.by_base
        if segment.has_stress_mark or segment.tone
    }
    if not added:
        return table
    segments = [*table.parsed, *added.values()]
    features = tuple(dict.fromkeys([*table.features, *prosodic_features(segments)]))
    rows = [*range(len(table) + 1), *(table.by_base[s.base][0] for s in added.values())]
    values = np.pad(table.values[rows], ((0, 0), (0, len(features) - len(table.features))))
    if syllabic := table.find_feature(*SYLLABIC_FEATURES):
        nuclei = table.feature(syllabic)[rows[1:]] > 0
    else:
        nuclei = np.array([is_nucleus(segment.base) for segment in segments])
    fresh = np.tile(list(map(is_prosodic, features)), (len(segments), 1))  # (segments, features)
    fresh[: len(table), : len(table.features)] = False  # the table's own values stand
    values[1:][fresh] = prosodic_values(segments, nuclei, features)[fresh]
    return Inventory((*table.segments, *added), features, values)
