"""A language's own segments and features, apart from a list's slips and rare loan sounds."""

from __future__ import annotations

from dataclasses import replace
from itertools import compress

import numpy as np

from fsa.arrays import Array
from fsa.notation.parser import segment_set
from fsa.segments.articulation import HAYES_FEATURES
from fsa.segments.inventory import Inventory
from fsa.segments.phonetics import MAJOR_FEATURES, ipa_values
from fsa.segments.prosody import is_prosodic
from maxent.phonotactics.training import Training

RARE_SHARE = 0.01


def rarest(tokens: Array) -> Array:
    """A mask of the rarest items, as many as together have no more than `RARE_SHARE` of tokens."""
    rarest_first = np.argsort(tokens, kind="stable")
    rare = np.empty(len(tokens), bool)
    rare[rarest_first] = np.cumsum(tokens[rarest_first]) <= RARE_SHARE * tokens.sum()
    return rare


def plain_names(symbols: Inventory) -> list[str]:
    """Each segment's name in the notation, without its stress, tone or position if it may be."""
    pairs = enumerate(zip(symbols.parsed, symbols.written, strict=True), 1)
    return [
        segment.letters if label in symbols.variants.get(segment.letters, ()) else written
        for label, (segment, written) in pairs
    ]


def common_segments(training: Training) -> Array:
    """A mask of the labels that are not marginal, the boundary among them.

    A segment is marginal if it is among the `rarest`, and occurs less than √words / 3 times: 10 in
    1,000 words, and 75 in 50,000. It counts with all its stresses, tones and positions together.
    """
    _, numbers = np.unique(plain_names(training.encoding.symbols), return_inverse=True)
    counts = np.bincount(numbers, training.tokens[1:])
    marginal = rarest(counts) & (counts < training.total**0.5 / 3)
    return np.append(True, ~marginal[numbers])


def telling_features(symbols: Inventory, common: Array) -> list[str]:
    """The features without those that an automatic table has only for its marginal segments."""
    if not set(HAYES_FEATURES) <= set(symbols.features):
        return list(symbols.features)
    values = symbols.values[1:][common[1:]]  # (segments, features)
    alike = ~np.eye(len(values), dtype=bool)  # the pairs that no feature so far opposes
    kept = []
    for name, column in zip(symbols.features, values.T, strict=True):
        opposed = np.outer(column, column) < 0
        basic = name in HAYES_FEATURES or name in MAJOR_FEATURES or is_prosodic(name)
        if (column > 0).any() if basic else (opposed & alike).any():
            kept.append(name)
            alike &= ~opposed
    return kept or list(symbols.features)


def without_marginal_features(training: Training, written: str) -> Training:
    """The training data without the features that its automatic table has only for slips.

    Hayes's features and the user's own all stay, and so does any that is named in `written`.
    """
    encoding, table = training.encoding, training.encoding.inventory
    needed = {*telling_features(encoding.symbols, common_segments(training)), *HAYES_FEATURES}
    values = ipa_values([segment.letters for segment in table.parsed], table.features)
    kept = [
        name in needed or not column.any() or name.lower() in written.lower()
        for name, column in zip(table.features, values.T, strict=True)
    ]
    if all(kept):
        return training
    table = replace(
        table, features=tuple(compress(table.features, kept)), values=table.values[:, kept]
    )
    reader = replace(encoding.reader, inventory=table)
    return replace(training, encoding=replace(encoding, reader=reader))


def listed_class(symbols: Inventory, members: Array) -> str | None:
    """A class as the set of its segments, such as `{a o u}`, if their names say just that."""
    wanted, names = set(np.flatnonzero(members).tolist()), []
    for label, plain in enumerate(plain_names(symbols), 1):
        if label in wanted:
            options = plain, symbols.written[label - 1], symbols.segments[label - 1]
            exact = [name for name in options if wanted.issuperset(symbols.variants[name])]
            if not exact or '"' in exact[0]:
                return None
            names.append(exact[0])
    return segment_set(dict.fromkeys(names)) if names else None
