"""Sonority sequencing: what is expected of a cluster before the lexicon is heard."""

from __future__ import annotations

import numpy as np

from fsa.arrays import Array
from fsa.notation.encoding import Encoding
from fsa.segments.inventory import Inventory

_BEST_RISE = 3  # from an obstruent to a glide


def sonority_violations(encoding: Encoding) -> Array:
    """For each pair of symbols in one onset or coda, how far it is from the best slope.

    Sonority should rise in an onset and fall in a coda. The result has the shape (labels, labels).
    Without syllable positions every segment is in an onset.
    """
    symbols = encoding.symbols
    levels = _sonority(symbols)
    rises = levels - levels[:, None]
    if not encoding.positions:
        if not levels.any():  # the features say nothing of sonority
            return np.zeros_like(rises)
        return np.outer(~symbols.boundary, ~symbols.boundary) * (_BEST_RISE - rises)
    onset, coda = symbols.feature("ONSET") > 0, symbols.feature("CODA") > 0
    in_onsets = np.outer(onset, onset) * (_BEST_RISE - rises)
    return in_onsets + np.outer(coda, coda) * (_BEST_RISE + rises)


def _sonority(symbols: Inventory) -> Array:
    """The scale of Clements (1990) for each label: obstruent 0, nasal 1, liquid 2, glide 3."""

    def feature(*names: str) -> Array:
        name = symbols.find_feature(*names)
        return symbols.feature(name) if name else np.zeros(len(symbols) + 1)

    sonorant = feature("sonorant", "son", "sonor") > 0
    approximant = feature("approximant", "approx", "appr") > 0
    if not approximant.any():
        approximant = feature("nasal", "nas") <= 0
    vocoid = feature("consonantal", "cons") < 0
    return sonorant * (1 + approximant + vocoid.astype(int))
