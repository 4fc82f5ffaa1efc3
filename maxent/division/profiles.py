"""The profile that a divider's fit would use: that of any fit, and its diphthongs."""

from __future__ import annotations

import unicodedata
from typing import TYPE_CHECKING

from fsa.errors import notices
from fsa.files import PathLike
from fsa.formats.inventories import profile_table
from fsa.segments.inventory import Inventory
from fsa.tables import frame
from fsa.words.chunks import joined
from fsa.words.lexicon import Lexicon
from fsa.words.profile import Profile
from maxent.division.diphthongs import tell_of_rows
from maxent.division.evidence import Evidence
from maxent.division.fitting import DivisionTraining
from maxent.division.vowel_rows import vowel_rows, without

if TYPE_CHECKING:
    from pandas import DataFrame


def profile_with_diphthongs(words: Lexicon, features: Inventory | PathLike | None) -> DataFrame:
    """`profile_table`, below the rows that `fit_divisions` stores for diphthongs."""
    plain = profile_table(without(words, vowel_rows(words, features)), features)
    with notices(lambda notice: None):  # they repeat the table's, or are about a divider
        evidence = Evidence.of(words, None, features, strict=False)
        divider = DivisionTraining(evidence).model()
    profile = divider.reader.profile
    found = dict(profile.diphthongs)
    if not found:
        tell_of_rows(divider, evidence)
    text = unicodedata.normalize("NFC", joined(words.words))
    counts = (profile | Profile(found)).uses(text)
    # A spaced list's row for scoring unspaced words, such as `uo → u o`, would contradict them.
    unspaced = {grapheme.replace(" ", "") for grapheme in found}
    rows = [(grapheme, sound, counts[grapheme]) for grapheme, sound in found.items()]
    rows += [
        (grapheme, sound, count)
        for grapheme, sound, count in zip(*(plain[name] for name in plain), strict=True)
        if grapheme not in found and (count or grapheme not in unspaced)
    ]
    return frame(dict(zip(plain, map(list, zip(*rows, strict=True)), strict=True)))
