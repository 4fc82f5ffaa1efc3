"""Feature tables for IPA segments: those of Hayes (2009), and more where his do not suffice."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from urllib.parse import quote, unquote

import numpy as np

from fsa import limits
from fsa.arrays import Array
from fsa.segments.articulation import HAYES_FEATURES, VOWEL_QUALITY, Bundle, describe
from fsa.segments.articulation import is_vowel_letter as is_vowel_letter
from fsa.segments.inventory import Inventory

# A table has these whenever one of its segments is + for them.
MAJOR_FEATURES = tuple(
    """click implosive ejective prenasalized preaspirated fortis labialized palatalized velarized
    pharyngealized rhotacized atr rtr diphthong non_ipa""".split()  # noqa: SIM905
)
# Only a diphthong has values for these.
GLIDE_FEATURES = tuple(
    f"{glide}_{quality}" for quality in VOWEL_QUALITY for glide in ("offglide", "onglide")
)
# A table has these only if they tell apart two segments that the features before them do not.
MINOR_FEATURES = tuple(
    """triphthong overlong half_long extra_short unreleased preglottalized aspirated breathy creaky
    glottalized unaspirated lenis nasal_release lateral_release trilled_release rhotic_release
    fricative_release stop_release vocalic_release prestopped epiglottal linguolabial dental
    alveolar apical laminal compressed spread_lips raised lowered advanced retracted centralized
    mid_centralized more_rounded less_rounded open_mid near_open semivowel devoiced voiced_mark
    velar optional doubled tied complex""".split()  # noqa: SIM905
)
NAMED_FEATURES = {*HAYES_FEATURES, *MAJOR_FEATURES, *MINOR_FEATURES, "onglide", "offglide"}
_NOT_IPA = dict.fromkeys(HAYES_FEATURES, 0) | {"syllabic": -1, "non_ipa": 1}
_MOST_MARKS, _MOST_LETTERS, _MOST_SYMBOLS = 24, 48, 8  # features that may be named after them
_CODE_BITS = 64


def ipa_features(segments: Sequence[str]) -> Inventory:
    """A feature table for IPA segments, in which any two have opposite values for some feature.

    It has all the features of Hayes (2009), and others as these segments need them. A segment's
    value for a feature never depends on the other segments.

    Args:
        segments: The segments, without stress or tone. They need not all be IPA.

    Returns:
        An inventory of the segments, in the order given.

    Example:
        >>> table = fsa.ipa_features(["p", "k", "kʲ", "ŋ", "a"])
        >>> table.members(fsa.natural_class("[+dorsal,-sonorant,-palatalized]", table))
        ['k']
    """
    limits.check(len(segments), limits.SEGMENTS, "segments", "check that spaces separate them")
    present = {name for text in segments for name, sign in _bundle(text).items() if sign > 0}
    table = _LetterTable(segments)
    for name in HAYES_FEATURES + tuple(name for name in MAJOR_FEATURES if name in present):
        table.add(name)
    table.add_needed(("offglide", "onglide", *GLIDE_FEATURES, *MINOR_FEATURES))
    # What is left is named after its mark or itself, or by a code if that takes too many names.
    table.add_needed(sorted(name for name in present if name.startswith("mark_")), most=_MOST_MARKS)
    for ipa, code, most in (True, "spelling", _MOST_LETTERS), (False, "symbol", _MOST_SYMBOLS):
        left = sorted(
            (text for text in table.undistinguished() if is_ipa(text) == ipa), key=_longest_first
        )
        table.add_needed(map(_feature_for, left), most)
        table.add_fewest([f"{code}_bit{bit}" for bit in range(_CODE_BITS)] if left else [])
    values = np.column_stack(list(table.columns.values()))
    return Inventory(tuple(segments), tuple(table.columns), np.pad(values, ((1, 0), (0, 0))))


def ipa_values(segments: Sequence[str], features: Sequence[str]) -> Array:
    """The values that segments would have in a table that `ipa_features` made.

    Args:
        segments: Any segments, in the table or not.
        features: The table's features. One that `ipa_features` never makes is 0 throughout.

    Returns:
        An array of +1, -1 and 0, of shape (segments, features).

    Example:
        >>> fsa.ipa_values(["ɓ", "k"], ["voice", "high", "stress"]).tolist()
        [[1, 0, 0], [-1, 1, 0]]
    """
    values = [[_value(text, name) for name in features] for text in segments]
    return np.array(values, np.int8).reshape(len(segments), len(features))


def is_ipa(segment: str) -> bool:
    """Whether a segment has letters, all of them IPA. Its marks may be unknown ones."""
    return "non_ipa" not in _bundle(segment)


def is_nucleus(segment: str) -> bool:
    """Whether a segment is [+syllabic]: a vowel, a diphthong or a syllabic consonant."""
    return _bundle(segment)["syllabic"] > 0


class _LetterTable:
    """A growing table, and the pairs of segments that no feature of it opposes yet."""

    def __init__(self, segments: Sequence[str]) -> None:
        self.segments = segments
        self.columns: dict[str, Array] = {}
        self.pairs = np.array(np.triu_indices(len(segments), 1))  # (2, pairs)

    def undistinguished(self) -> list[str]:
        """The segments that are in some pair."""
        return [self.segments[index] for index in set(self.pairs.ravel().tolist())]

    def add(self, name: str) -> None:
        """Add a feature, whether or not it is needed."""
        self.columns[name] = ipa_values(self.segments, [name])[:, 0]
        self.pairs = self.pairs[:, ~self._opposed(name)]

    def add_needed(self, names: Iterable[str], most: int = limits.FEATURES) -> None:
        """Add in turn each feature that opposes a pair; or none, if that takes over `most`."""
        columns, pairs = dict(self.columns), self.pairs
        for name in names:
            if self._opposed(name).any():
                self.add(name)
            if len(self.columns) > len(columns) + most:
                self.columns, self.pairs = columns, pairs
                return

    def add_fewest(self, names: Sequence[str]) -> None:
        """Greedy set cover: add the feature that opposes most pairs, while any opposes one."""
        while self.pairs.size and any(counts := [self._opposed(name).sum() for name in names]):
            self.add(names[int(np.argmax(counts))])

    def _opposed(self, name: str) -> Array:
        """For each pair, whether one is + and the other - for a feature."""
        involved = np.flatnonzero(np.bincount(self.pairs.ravel())).tolist()
        column = np.zeros(len(self.segments), np.int8)
        column[involved] = [_value(self.segments[index], name) for index in involved]
        return column[self.pairs[0]] * column[self.pairs[1]] < 0


@lru_cache(maxsize=8192)
def _bundle(segment: str) -> Bundle:
    # A symbol that is not IPA is a consonant, unless it has the mark of a nucleus.
    return describe(segment) or (_NOT_IPA | {"syllabic": 1} if "\u0329" in segment else _NOT_IPA)


def _value(segment: str, name: str) -> int:
    """A segment's value for the feature of that name."""
    values = _bundle(segment)
    if name in NAMED_FEATURES or name.startswith("mark_"):
        return values.get(name, -1 if is_ipa(segment) else 0)
    if name in GLIDE_FEATURES:
        return values.get(name, 0)
    if name.startswith("is_"):
        named = unquote(name.removeprefix("is_"))
        if segment == named:
            return 1
        return -1 if _alike(segment, named) else 0
    code = re.fullmatch(r"(spelling|symbol)_bit(\d+)", name)
    if code and is_ipa(segment) == (code[1] == "spelling"):
        return 1 if (_spelling_hash(segment) >> int(code[2])) & 1 else -1
    return 0


def _alike(first: str, second: str) -> bool:
    """Whether both are IPA or neither is, and no feature of Hayes's opposes them."""
    one, other = _bundle(first), _bundle(second)
    opposed = any(one[name] * other[name] < 0 for name in HAYES_FEATURES)
    return is_ipa(first) == is_ipa(second) and not opposed


def _feature_for(segment: str) -> str:
    """The name of a segment's own feature. Punctuation is escaped, as the notation uses it."""
    return "is_" + re.sub(r"[!-/:-@\[-^`{-~]", lambda sign: quote(sign[0], safe=""), segment)


def _longest_first(segment: str) -> tuple[int, str]:
    """A sort key that puts longer spellings first, so that the plain one needs no feature."""
    return -len(segment), segment


@lru_cache(maxsize=8192)
def _spelling_hash(segment: str) -> int:
    """A hash of the spelling, whose bits are features of last resort."""
    from hashlib import blake2b

    return int.from_bytes(blake2b(segment.encode(), digest_size=_CODE_BITS // 8).digest())
