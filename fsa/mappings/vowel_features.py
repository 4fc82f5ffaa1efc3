"""The features of vowels as textbooks use them, for a grammar that has no feature table.

The automatic table is Hayes's (2009): three degrees of backness, and [tense] where others write
[ATR]. A grammar that names [back] and never [front] has just two degrees in mind.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fsa.arrays import Array
from fsa.errors import listing, notify
from fsa.mappings.edits import Edits
from fsa.notation.constraints import Constraint
from fsa.notation.encoding import Encoding
from fsa.segments.inventory import Inventory
from fsa.segments.phonetics import ipa_values
from fsa.segments.standins import is_phonetic
from fsa.words.batch import Batch


def has_two_degrees(constraints: Sequence[Constraint]) -> bool:
    """Whether a grammar divides the vowels into just front and back."""
    return _names(constraints, "back") and not _names(constraints, "front")


def as_in_textbooks(encoding: Encoding, constraints: Sequence[Constraint]) -> Encoding:
    """The encoding of an automatic table, with the vowels' features as a grammar means them.

    It starts from the IPA's values, so it is applied again whenever the table grows.
    """
    table = encoding.inventory
    if has_two_degrees(constraints):
        table = _with_values(table, "back", _back_unless_front(table))
        if not _names(constraints, "tense|atr"):
            # Low vowels have no value. That is not to make ɯ a closer partner for e than a is.
            is_low_vowel = (table.feature("syllabic") > 0) & (table.feature("tense") == 0)
            table = _with_values(table, "tense", table.feature("tense") + is_low_vowel)
    if _names(constraints, "atr") and not (_of_ipa(table, "atr") > 0).any():
        atr = np.where(table.feature("tense") > 0, 1, -1) * (table.feature("syllabic") > 0)
        table = _with_values(table, "atr", atr)
    if table is encoding.inventory:
        return encoding
    return replace(encoding, reader=replace(encoding.reader, inventory=table))


def was_adjusted(encoding: Encoding, constraints: Sequence[Constraint]) -> bool:
    """Whether a table is one that `as_in_textbooks` has changed, as that of a fit may be."""
    table = encoding.inventory
    if not is_phonetic(table):
        return False
    is_settled = np.array_equal(
        as_in_textbooks(encoding, constraints).inventory.values, table.values
    )
    own = [name for name in ("back", "tense", "atr") if name in table.features]
    values = np.column_stack([table.feature(name) for name in own])
    return is_settled and not np.array_equal(values, _of_ipa(table, *own))


def note_central_vowels(constraints: Sequence[Constraint], edits: Edits, words: Batch) -> None:
    """Say if a grammar with two degrees of backness meets vowels that are left between them."""
    if has_two_degrees(constraints):
        symbols = edits.symbols
        central = edits.nuclei & (symbols.feature("back") < 0) & (symbols.feature("front") < 0)
        if had := symbols.members(central & np.isin(np.arange(len(central)), words.labels)):
            notify(
                f"a central vowel ({listing(had)}) is [-back] where GEN has a back one just like "
                "it; to make it [+back], list the language's own, as in: with vowels i ɨ u e o a"
            )


def _back_unless_front(table: Inventory) -> Array:
    """(labels,) [back], which is + for a central vowel too, unless that would make two alike."""
    back, is_vowel = _of_ipa(table, "back")[:, 0], table.feature("syllabic") > 0
    central = is_vowel & (back < 0) & (table.feature("front") < 0)
    others = _of_ipa(table, *(name for name in table.features if name != "back"))
    has_twin = (others[:, None] == others[back > 0]).all(axis=2).any(axis=1)
    return np.where(central & ~has_twin, 1, back)


def _names(constraints: Sequence[Constraint], feature: str) -> bool:
    texts = (c.notation for c in constraints if c.acceptor is None)
    return any(re.search(rf"(?i)(?<![a-z_])({feature})\b", text) for text in texts)


def _of_ipa(table: Inventory, *features: str) -> Array:
    """(labels, features) The values before any change."""
    values = ipa_values([segment.base for segment in table.parsed], features)
    return np.pad(values, ((1, 0), (0, 0)))


def _with_values(table: Inventory, feature: str, column: Array) -> Inventory:
    if feature not in table.features:
        return table.with_feature(feature, column)
    values = table.values.copy()
    values[:, table.features.index(feature)] = column
    return replace(table, values=values)
