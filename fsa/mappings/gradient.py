"""Gradient alignment: each foot's distance in syllables from an edge of the word.

The total grows with the square of a word's length, so no acceptor counts it (Eisner 1997). But the
input is given. If GEN keeps its vowels as they are, a bracket's distance from an edge is known from
the place in the input at which it is inserted.
"""

from __future__ import annotations

import numpy as np

from fsa.arrays import Array
from fsa.errors import InputError
from fsa.mappings.edits import DELETE, INSERT, KEEP, Edits
from fsa.mappings.structure import CLOSE, OPEN
from fsa.words.batch import Batch

BRACKETS = {"allfeetleft": OPEN, "allfeetright": CLOSE}
"""Each constraint, with the bracket whose distance it counts."""


def distances(words: Batch, edits: Edits, bracket: str) -> Array:
    """(positions,) The vowels before each position, for `OPEN`; or else those from there on."""
    is_vowel = edits.nuclei[words.labels]
    passed = np.cumsum(is_vowel) - is_vowel
    if bracket == OPEN:
        return passed - passed[words.starts][words.owners]
    return passed[words.ends][words.owners] - passed


def misalignment(outputs: Batch, edits: Edits, bracket: str) -> Array:
    """(outputs,) The violations of words whose feet are written out."""
    at = outputs.labels == edits.symbols.labels[bracket]
    return np.bincount(outputs.owners[at], distances(outputs, edits, bracket)[at], len(outputs))


def check_countable(made: Array, edits: Edits) -> None:
    """Refuse a GEN whose (labels, edits) edits can change how many vowels precede a place."""
    read, written = edits.nuclei[:, None], edits.nuclei[edits.outputs]
    changing = np.select(
        [edits.kinds == DELETE, edits.kinds == INSERT, edits.kinds == KEEP],
        [read, written, read != written],
        False,
    )
    if (made & changing).any() or edits.metathesis or edits.coalescence:
        raise InputError(
            "AllFeetLeft and AllFeetRight grow with the square of a word's length, so they can be "
            "counted only if GEN adds, removes and moves no vowel; use WordFootLeft, WordFootRight "
            "and *Lapse in their place, narrow GEN as with `never Max-V`, or list your candidates"
        )
