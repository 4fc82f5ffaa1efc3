"""How alike segments are, by the natural classes that they share."""

from __future__ import annotations

import numpy as np

from fsa.arrays import Array
from fsa.notation.encoding import Encoding
from fsa.segments.classes import TRIVIAL, natural_classes
from fsa.segments.inventory import Inventory

_FEATURES_IN_A_CLASS = 3
_CLASSES = 8_000
_ACROSS_POSITIONS = 0.5  # the factor for a coda beside a symbol that is none


def symbol_similarity(encoding: Encoding) -> Array:
    """(labels, labels) The similarity of the symbols' segments, but less for a coda and no coda."""
    segments = encoding.segment_labels
    alike = _similarity(encoding.inventory)[np.ix_(segments, segments)]
    if not encoding.positions:
        return alike
    coda = encoding.symbols.feature("CODA") > 0
    return alike * np.where(coda[:, None] == coda, 1, _ACROSS_POSITIONS)


def simple_classes(inventory: Inventory) -> Array:
    """(classes, labels) The members of each natural class of few features."""
    classes = natural_classes(inventory, most=_CLASSES)
    return classes.members[TRIVIAL:][classes.sizes[TRIVIAL:] <= _FEATURES_IN_A_CLASS]


def _similarity(inventory: Inventory) -> Array:
    """(labels, labels) The natural classes that hold both labels over those that hold either.

    This Jaccard index is the similarity of Frisch, Pierrehumbert and Broe (2004), but on the
    classes of few features. The word boundary is like nothing else.
    """
    members = simple_classes(inventory).astype(float)
    both = members.T @ members
    either = both.diagonal()[:, None] + both.diagonal() - both
    return np.maximum(both / np.maximum(either, 1), np.eye(len(both)))


def among_groups(alike: Array, groups: Array) -> Array:
    """The mean similarity of two groups' members, scaled so that a group's to itself is 1.

    Args:
        alike: (labels, labels) The similarity of the labels.
        groups: (labels,) The group of each, numbered from 0, or -1 for none.
    """
    members = (groups[:, None] == np.arange(groups.max() + 1)).astype(float)  # (labels, groups)
    totals = members.T @ alike @ members
    return totals / np.sqrt(np.outer(totals.diagonal(), totals.diagonal()))
