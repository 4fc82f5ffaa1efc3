"""The segments of a grammar that has no feature table.

They do not depend on the words, so that one input's result is the same beside any other. An input
with a rarer segment brings it along, with the segments that it might become.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from fsa.arrays import Array
from fsa.errors import listing, notify
from fsa.mappings.edits import Edits
from fsa.mappings.gen import Gen
from fsa.notation.constraints import Constraint
from fsa.notation.encoding import Encoding
from fsa.notation.parser import named_segments
from fsa.segments import affricates, ipa, standins
from fsa.segments.inventory import Inventory
from fsa.segments.phonetics import ipa_features, ipa_values
from fsa.segments.segment import Segment
from fsa.words.batch import Batch
from fsa.words.profile import Profile
from fsa.words.reader import WordReader

_CONSONANTS = "p b t d k ɡ ʔ t͡ʃ d͡ʒ ɸ β f v θ ð s z ʃ ʒ x ɣ h m n ɲ ŋ l r ɾ j w"
VOWELS = "i y ɨ ɯ u ɪ ʊ e ø ə ɤ o ɛ ʌ ɔ æ a ɑ"
_RARER = "ʈ ɖ c ɟ q ɢ t͡s d͡z t͡ɕ d͡ʑ ʂ ʐ ɕ ʑ ç ʝ χ ʁ ħ ʕ ɦ ɬ ɮ ɳ ɴ ɭ ʎ ɥ ɰ ʉ ʏ ɘ ɵ œ ɜ ɒ"
_EPENTHETIC = "ə", "ʔ"
# A grammar that names one of these features gets the segments that have its diacritic.
_DIACRITICS = {
    "long|heavy": ("ː", VOWELS),
    "nas": ("\u0303", VOWELS),
    r"spread|\bsg\b|laryngeal": ("ʰ", "p t k t͡ʃ"),
}
_SKELETAL = (
    {"C": "-syllabic", "V": "+syllabic"},
    {"L": "+syllabic -long", "H": "+syllabic +long", "σ": "+syllabic 0long"},
)


@cache
def common_table() -> Inventory:
    """The commonest segments, with the features of Hayes (2009)."""
    return ipa_features(f"{_CONSONANTS} {VOWELS}".split())


def skeletal_table(words: Iterable[str]) -> Inventory | None:
    """The table for words of nothing but C and V, or of light and heavy syllables."""
    letters = {sign for word in words if isinstance(word, str) for sign in word if sign.isalpha()}
    letters -= set(ipa.STRESS_MARKS)
    return next((Inventory.of(own) for own in _SKELETAL if letters and letters <= set(own)), None)


def for_grammar(constraints: Sequence[Constraint], gen: Gen) -> tuple[Encoding, Gen]:
    """The common segments and those that some constraints name; and a GEN that inserts few."""
    table, texts = common_table(), [c.notation for c in constraints if c.acceptor is None]
    names = dict.fromkeys(name for c in constraints for name in _segment_names(c))
    named = [Segment.of(name) for name in names if len(ipa.split_letters(name)) == 1]
    named = [segment for segment in named if standins.possible(table, segment)]
    marked = (
        Segment.of(unicodedata.normalize("NFC", letter + mark))
        for features, (mark, letters) in _DIACRITICS.items()
        if re.search(f"(?i){features}", " ".join(texts))
        for letter in letters.split()
    )
    encoding = Encoding(WordReader(table, profile=Profile(affricates.TIED)))
    encoding = with_relatives(_with_segments(encoding, marked), named)
    inserted = dict.fromkeys([*_EPENTHETIC, *(segment.base for segment in named)])
    return encoding, replace(gen, inserted=tuple(inserted))


def inserting(gen: Gen, constraints: Sequence[Constraint], edits: Edits, gained: Array) -> Gen:
    """The GEN that inserts the (labels,) segments that outputs show, in place of ə or ʔ."""
    named = {name for c in constraints for name in _segment_names(c)}
    shown = {edits.nuclei[label] for label in np.flatnonzero(gained)}
    spare = {s for s in _EPENTHETIC if edits.nuclei[edits.symbols.labels[s]] in shown} - named
    kept = [name for name in gen.inserted if name not in spare]
    return replace(gen, inserted=tuple(dict.fromkeys([*kept, *edits.symbols.members(gained)])))


def _segment_names(constraint: Constraint) -> Sequence[str]:
    return named_segments(constraint.notation) if constraint.acceptor is None else []


def note_central_vowels(constraints: Sequence[Constraint], edits: Edits, words: Batch) -> None:
    """Say if a grammar that names only [back] meets vowels which many textbooks call [+back]."""
    text, symbols = " ".join(c.notation for c in constraints).lower(), edits.symbols
    if "back" in text and "front" not in text:
        central = edits.nuclei & (symbols.feature("back") < 0) & (symbols.feature("front") < 0)
        if had := symbols.members(central & np.isin(np.arange(len(central)), words.labels)):
            notify(
                f"with no feature table, a central vowel ({listing(had)}) is [-back] and [-front]; "
                "if it is to be [+back], write ɑ, ʌ or ɯ, or give `features`"
            )


def note_affricates(words: Iterable[str]) -> None:
    """Say if some inputs have letters that are read apart, and may be meant as one segment."""
    if pairs := affricates.in_doubt("\n".join(words)):
        notify(
            f"{listing(pairs)} in an input is two segments; for one, tie it, as in "
            f"{ipa.TIE.join(pairs[0])}"
        )


def with_relatives(encoding: Encoding, segments: Iterable[Segment]) -> Encoding:
    """The encoding with some segments, each also less a diacritic or changed in one feature."""
    table, letters = encoding.inventory, f"{_CONSONANTS} {VOWELS} {_RARER}".split()
    new = [segment for segment in segments if segment.base not in table.by_base]
    for segment in list(new):
        parts = unicodedata.normalize("NFD", segment.base)
        own = max((a for a in letters if parts.startswith(a)), key=len, default=parts[0])
        marks = parts[len(own) :]
        others = [letter + marks for letter in letters]
        differences = ipa_values(others, table.features) != ipa_values([parts], table.features)
        near = [other for other, row in zip(others, differences, strict=True) if row.sum() == 1]
        near += [own + marks[:place] + marks[place + 1 :] for place in range(len(marks))]
        new += [Segment.of(unicodedata.normalize("NFC", name)) for name in near]
    return _with_segments(encoding, new)


def _with_segments(encoding: Encoding, segments: Iterable[Segment]) -> Encoding:
    table = encoding.inventory
    new = [s for s in segments if s.base not in table.by_base and standins.possible(table, s)]
    return encoding.with_stand_ins(standins.StandIns.of(table, new)) if new else encoding
