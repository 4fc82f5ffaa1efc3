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

from fsa.arrays import Array
from fsa.errors import InputError, listing, notify, quote
from fsa.mappings.edits import Edits
from fsa.mappings.gen import Gen
from fsa.mappings.vowel_features import as_in_textbooks, has_two_degrees
from fsa.notation.constraints import Constraint
from fsa.notation.encoding import Encoding
from fsa.notation.parser import named_segments
from fsa.segments import affricates, ipa, standins
from fsa.segments.inventory import Inventory
from fsa.segments.phonetics import ipa_features, ipa_values, is_nucleus
from fsa.segments.segment import Segment
from fsa.words.profile import Profile
from fsa.words.reader import WordReader

_CONSONANTS = "p b t d k ɡ ʔ t͡ʃ d͡ʒ ɸ β f v θ ð s z ʃ ʒ x ɣ h m n ɲ ŋ l r ɾ j w"
VOWELS = "i y ɨ ɯ u ɪ ʊ e ø ə ɤ o ɛ ʌ ɔ æ a ɑ"
_RARER = "ʈ ɖ c ɟ q ɢ t͡s d͡z t͡ɕ d͡ʑ ʂ ʐ ɕ ʑ ç ʝ χ ʁ ħ ʕ ɦ ɬ ɮ ɳ ɴ ɭ ʎ ɥ ɰ ʉ ʏ ɘ ɵ œ ɜ ɒ"
# A grammar that names one of these features gets the segments that have its diacritic.
_DIACRITICS = {
    "long|heavy": ("ː", VOWELS),
    r"\[(?=[^]]*long)[^]]*(\bC\b|[-−]s[oy]|\+cons)": ("ː", _CONSONANTS),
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


def own_segments(kind: str, names: Iterable[str]) -> list[str]:
    """A language's `vowels` or `consonants`, as the table spells them."""
    segments = [Segment.of(affricates.tied(name)) for name in names]
    for segment in segments:
        is_one = standins.possible(common_table(), segment) and segment == segment.plain()
        if not is_one or is_nucleus(segment.base) != (kind == "vowels"):
            raise InputError(
                f"{quote(segment.name)} is not one of the IPA's {kind}; write each apart, with no "
                "stress or tone, or give `features`"
            )
    return list(dict.fromkeys(segment.base for segment in segments))


def for_grammar(
    constraints: Sequence[Constraint],
    gen: Gen,
    consonants: Sequence[str] = (),
    vowels: Sequence[str] = (),
) -> tuple[Encoding, Gen]:
    """The segments of a grammar, with those that it names; and a GEN that inserts few.

    Args:
        constraints: Its constraints and bans.
        gen: Its GEN.
        consonants: The language's own, if they are to replace the common ones.
        vowels: Likewise.
    """
    text = " ".join(c.notation for c in constraints if c.acceptor is None)
    unwanted = _unwanted(constraints)
    common = [*([] if consonants else _CONSONANTS.split()), *([] if vowels else VOWELS.split())]
    common = [letter for letter in common if letter != unwanted]
    table = ipa_features(sorted([*common, *consonants, *vowels], key=is_nucleus))
    marked = (
        Segment.of(unicodedata.normalize("NFC", letter + mark))
        for features, (mark, letters) in _DIACRITICS.items()
        if re.search(f"(?i){features}", text)
        for letter in letters.split()
        if letter in common
    )
    names = dict.fromkeys(name for c in constraints for name in _segment_names(c))
    named = [Segment.of(name) for name in names if len(ipa.split_letters(name)) == 1]
    named = [segment for segment in named if standins.possible(table, segment)]
    encoding = Encoding(WordReader(table, profile=Profile(affricates.TIED)))
    encoding = with_relatives(_with_segments(encoding, marked), named, constraints)
    inserted = [*(vowels or "ə"), *(consonants or "ʔ"), *(segment.base for segment in named)]
    return encoding, replace(gen, inserted=tuple(dict.fromkeys(inserted)))


def inserting(gen: Gen, constraints: Sequence[Constraint], edits: Edits, gained: Array) -> Gen:
    """The GEN that inserts the (labels,) segments that outputs show, in place of a lone ə or ʔ."""
    named, shown = (
        {n for c in constraints for n in _segment_names(c)},
        edits.symbols.members(gained),
    )
    kept = list(gen.inserted)
    for is_vowel, default in (True, "ə"), (False, "ʔ"):
        unnamed = [name for name in kept if name not in named and is_nucleus(name) == is_vowel]
        if unnamed == [default] and is_vowel in map(is_nucleus, shown):
            kept.remove(default)
    return replace(gen, inserted=tuple(dict.fromkeys([*kept, *shown])))


def _unwanted(constraints: Sequence[Constraint]) -> str | None:
    """The letter that GEN goes without until it is written, so that a can be the back vowel."""
    return "ɑ" if has_two_degrees(constraints) else None


def _segment_names(constraint: Constraint) -> Sequence[str]:
    return named_segments(constraint.notation) if constraint.acceptor is None else []


def note_affricates(words: Iterable[str]) -> None:
    """Say if some inputs have letters that are read apart, and may be meant as one segment."""
    if pairs := affricates.in_doubt("\n".join(words)):
        notify(
            f"{listing(pairs)} in a word is two segments; for one, tie it, as in "
            f"{ipa.TIE.join(pairs[0])}"
        )


def with_relatives(
    encoding: Encoding, segments: Iterable[Segment], constraints: Sequence[Constraint]
) -> Encoding:
    """The encoding with some segments and what they might become, for a grammar's constraints."""
    table, unwanted = encoding.inventory, _unwanted(constraints)
    new = [segment for segment in segments if segment.base not in table.by_base]
    names = [name for segment in new for name in _relatives(segment, table, unwanted)]
    new += [Segment.of(unicodedata.normalize("NFC", name)) for name in names]
    return as_in_textbooks(_with_segments(encoding, new), constraints)


def _relatives(segment: Segment, table: Inventory, unwanted: str | None) -> list[str]:
    """A segment less each diacritic, and with its diacritics on other letters.

    Those are all the table's vowels, if it is one of them; or else the letters one feature away.
    """
    letters = f"{_CONSONANTS} {VOWELS} {_RARER}".split()
    parts = unicodedata.normalize("NFD", segment.base)
    own = max((a for a in letters if parts.startswith(a)), key=len, default=parts[0])
    marks = parts[len(own) :]
    plainer = [own + marks[:place] + marks[place + 1 :] for place in range(len(marks))]
    if own in table.by_base and is_nucleus(own) and len(ipa.split_letters(parts)) == 1:
        return [a + marks for a in letters if a in table.by_base and is_nucleus(a)] + plainer
    others = [a + marks for a in letters if a != unwanted]
    differences = ipa_values(others, table.features) != ipa_values([parts], table.features)
    return [o for o, row in zip(others, differences, strict=True) if row.sum() == 1] + plainer


def _with_segments(encoding: Encoding, segments: Iterable[Segment]) -> Encoding:
    table = encoding.inventory
    new = [s for s in segments if s.base not in table.by_base and standins.possible(table, s)]
    return encoding.with_stand_ins(standins.StandIns.of(table, new)) if new else encoding
