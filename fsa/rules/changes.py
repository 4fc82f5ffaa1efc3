"""The segment that results when some features of another are changed.

It has the new values, and keeps every other but for those that go with them. Among several such
the nearest is taken. If there is none, or two are as near, the rule has no answer for that segment.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, compress, product

import numpy as np

from fsa.arrays import Array
from fsa.errors import InputError
from fsa.rules.sounds import SECONDARY_FEATURES, Sounds
from fsa.segments import ipa
from fsa.segments.articulation import all_letters, respelled
from fsa.segments.geometry import followers
from fsa.segments.inventory import SIGNS
from fsa.segments.phonetics import MINOR_FEATURES, ipa_values, is_ipa
from fsa.segments.prosody import is_prosodic
from fsa.segments.segment import PRIMARY, SECONDARY, UNSTRESSED, Segment

Values = Mapping[int, int]
"""Under the columns of some features, +1, -1 or 0."""

# The marks that a change may put on a letter, each with the values that call for it.
_MARKS = {
    "\u0303": "+nasal",
    "\u0325": "-voice",
    "\u0329": "+syllabic",
    "\u032f": "-syllabic",
    "\u032a": "+distributed",
    "\u0320": "-anterior",
    "\u0324": "+breathy +spread_glottis",
    "\u0330": "+creaky +constricted_glottis",
    "\u031a": "+unreleased",
    "ʰ": "+aspirated +spread_glottis",
    "ʱ": "+spread_glottis",
    "ʼ": "+ejective +constricted_glottis",
    "ʷ": "+labialized +round",
    "ʲ": "+palatalized +front +high",
    "ˠ": "+velarized",
    "ˤ": "+pharyngealized",
    "˞": "+rhotacized",
    "ː": "+long",
}
# What a letter must be to take a mark. A nasal b is m, and not b with a tilde.
_HOSTS = {
    "\u0303": "-consonantal",
    **dict.fromkeys("\u032a\u0320", "+anterior"),
    "\u0324": "+sonorant",
    "\u0330": "+sonorant",
    "ʰ": "-voice",
    "ʱ": "+voice -sonorant",
    "ʼ": "-voice",
    **dict.fromkeys("ʷʲ", "-syllabic"),
}
_AFFRICATES = "p͡f b͡v t͡s d͡z t͡ʃ d͡ʒ ʈ͡ʂ ɖ͡ʐ t͡ɕ d͡ʑ t͡ɬ k͡x q͡χ"
_UNOFFICIAL = "ᵻᵿȹȸȶȡȵȴ"
_HIGH, _LOW = "\u0301", "\u0300"


def changed(sounds: Sounds, name: str, values: Values, preferred: Values) -> str:
    """The segment that is `name` with new `values`, and with the `preferred` ones if it can be."""
    own = sounds.values(name)
    if all(own[column] == value for column, value in {**preferred, **values}.items()):
        return name
    if not sounds.adds_prosody:
        return _Change(sounds, name, values, preferred).result()
    prosodic = {c: value for c, value in values.items() if is_prosodic(sounds.features[c])}
    others = {column: value for column, value in values.items() if column not in prosodic}
    segment = Segment.of(name)
    plain = segment.plain().name
    if others:
        plain = _Change(sounds, plain, others, preferred).result()
    name = carried(sounds, segment, plain)
    return _with_prosody(sounds, name, prosodic) if prosodic else name


def carried(sounds: Sounds, source: Segment, name: str) -> str:
    """A segment with the stress and tone of another, where it has none and can bear them."""
    own = Segment.of(name)
    if own.base != source.base and not sounds.is_nucleus(name):
        return name
    if own.stress is None:
        own = replace(own, stress=source.stress, has_stress_mark=source.has_stress_mark)
    try:
        return sounds.own_name(replace(own, tone=own.tone or source.tone).name)
    except InputError:  # the table has no such row
        return sounds.own_name(name)


def matrix(sounds: Sounds, values: Values) -> str:
    """Values as they are written, without the brackets."""
    return ",".join("0+-"[value] + sounds.features[column] for column, value in values.items())


def _with_prosody(sounds: Sounds, name: str, values: Values) -> str:
    own = Segment.of(name)
    has_mark = own.has_stress_mark or own.stress is None
    stresses = own.stress, None if has_mark else UNSTRESSED, PRIMARY, SECONDARY
    tones = own.tone, "", *([_HIGH, _LOW, "\u030c", "\u0302"] * ipa.bears_tone(own.base))
    for stress, tone in product(stresses, tones) if sounds.is_nucleus(name) else ():
        new = replace(own, stress=stress, tone=tone, has_stress_mark=has_mark).name
        if all(sounds.values(new)[column] == value for column, value in values.items()):
            return new
    raise InputError(f"{name} cannot be [{matrix(sounds, values)}]; narrow the rule's target")


class _Change:
    """One segment, and what it is to become."""

    def __init__(self, sounds: Sounds, name: str, values: Values, preferred: Values) -> None:
        self.sounds, self.name, self.values, self.preferred = sounds, name, values, preferred
        self.wanted = sounds.values(name).copy()  # (features,)
        for column, value in {**self._implied(), **preferred, **values}.items():
            self.wanted[column] = value
        self.given = np.isin(np.arange(len(self.wanted)), list(values))
        given = compress(sounds.features, self.given)
        following = [own for name in given for own in followers(sounds.plain, name, needed=True)]
        self.free = np.isin(sounds.features, following)
        self.secondary = np.isin(sounds.features, () if sounds.table else SECONDARY_FEATURES)
        self.secondary[self.sounds.columns("click diphthong")] = False
        self.free |= [sounds.adds_prosody and is_prosodic(own) for own in sounds.features]
        self.free = (self.free | self.secondary) & ~self.given

    def result(self) -> str:
        """The language's own segments are tried before the rest of the IPA."""
        sounds, table = self.sounds, self.sounds.table
        listed = list(table.segments if table else sounds.listed)
        found = self._nearest(listed, self.free) if table else self._in_the_ipa()
        if len(found) == 1:
            return found[0]
        wanted = f"{self.name} with [{matrix(sounds, self.values)}]"
        if found:
            one, other = map(sounds.values, found[:2])
            cure = "tell them apart in the table" if table else "list the language's segments"
            for column in np.flatnonzero(one * other < 0)[-1:].tolist():
                cure = f"add {matrix(sounds, {column: one[column]})} for {found[0]}, or {cure}"
            raise InputError(f"{wanted} could be {' or '.join(found[:6])}; {cure}")
        cure = "add a row to the table" if table else "name the segment"
        rivals = listed or _letters()
        rows = np.array(list(map(sounds.values, rivals)))  # (rivals, features)
        differs = (rows != self.wanted) & ~self.free
        costs = np.where(differs[:, self.given].any(axis=1), np.inf, differs.sum(axis=1))
        if 0 < costs[best := int(costs.argmin())] < np.inf:
            extra = {int(c): int(rows[best, c]) for c in np.flatnonzero(differs[best])}
            cure += f", or add {matrix(sounds, extra)} to the rule for {rivals[best]}"
        raise InputError(f"there is no {wanted}; narrow the rule's target, {cure}")

    def _implied(self) -> Values:
        """What a textbook leaves unsaid in a change, where it has no table."""
        said, implied = set(matrix(self.sounds, self.values).split(",")), ""
        if self.sounds.table:
            return {}
        new = {item for item in said if item and not self._has(self.name, item)}
        if "-back" in new and self._has(self.name, "+back"):
            implied = "+front"
        elif "-anterior" in new and self._has(self.name, "+anterior"):
            implied = "0distributed"  # it may mean ʃ or ʂ
        elif "-continuant" in new and not self._has(self.name, "+strident -anterior"):
            is_stop = not said & {"+delayed_release", "+strident", "+nasal"}
            implied = "-delayed_release -strident -labiodental" * is_stop
        elif new & {"+labial", "+coronal", "+dorsal"} and not said & {"+round", "+front"}:
            implied = "-labial -coronal -dorsal" * self._has(self.name, "+consonantal")
        return {self.sounds.columns(item[1:])[0]: SIGNS[item[0]] for item in implied.split()}

    def _in_the_ipa(self) -> list[str]:
        """Among a language's few vowels, height may have to give way: Turkish e pairs with a."""
        marks = respelled(self.name)[1:]
        marks = marks if re.fullmatch(f"[{ipa.DIACRITICS}]+", marks) else ""
        listed = [unicodedata.normalize("NFC", own + marks) for own in self.sounds.listed]
        listed, loose = [*self.sounds.listed, *filter(is_ipa, listed)], self.free.copy()
        loose[self.sounds.columns("low tense")] |= self.given[
            self.sounds.columns("back round")
        ].any()
        found = self._nearest(listed, loose & ~self.given)
        return found or self._nearest(list(self._spellings()), self.free)

    def _nearest(self, names: Sequence[str], free: Array) -> list[str]:
        """Those of some segments that may be the result, and that no other is nearer than."""
        costs: dict[Segment, tuple[tuple[int, ...], str]] = {}
        for name in names:
            own = self.sounds.values(name)
            differs, opposed = own != self.wanted, own * self.wanted < 0
            if not (differs & ~free).any():
                counts = (int((found & ~self.secondary).sum()) for found in (opposed, differs))
                cost = *counts, *self._finer(name, differs)
                costs.setdefault(Segment.of(name), (cost, name))
        least = min((cost for cost, _ in costs.values()), default=None)
        return [name for cost, name in costs.values() if cost == least]

    def _finer(self, name: str, differs: Array) -> tuple[int, ...]:
        """Of IPA that is alike in Hayes's features, p is nearer than b̥, and o than ɔ."""
        if self.sounds.table:
            return ()
        minor = ipa_values([Segment.of(self.name).base, Segment.of(name).base], MINOR_FEATURES)
        stays_central = (
            self.sounds.is_central(self.name) and not self.given[self.sounds.columns("back")]
        )
        is_off_centre = self.sounds.is_central(name) != stays_central
        return (
            len(respelled(name)),
            is_off_centre,
            int(differs.sum() + (minor[0] != minor[1]).sum()),
        )

    def _has(self, name: str, values: str) -> bool:
        own = self.sounds.values(name)
        return all(
            "0+-"[own[self.sounds.columns(item[1:])[0]]] == item[0] for item in values.split()
        )

    def _spellings(self) -> Iterator[str]:
        """IPA for what the result may be: other letters, with marks put on or taken off."""
        asked = set(matrix(self.sounds, self.preferred).split(",")) - {"+front", "+high"}
        asked |= set(matrix(self.sounds, self.values).split(","))
        features = {item[1:] for item in asked}
        text = respelled(self.name).replace("\u030a", "\u0325")
        concerned = [m for m, own in _MARKS.items() if features & {v[1:] for v in own.split()}]
        added = [mark for mark in concerned if asked & set(_MARKS[mark].split())]
        bare = "".join(sign for sign in text if sign not in concerned)
        for letters in dict.fromkeys([*self._relettered(text), *self._relettered(bare)]):
            marks = [m for m in added if m not in letters and self._has(letters, _HOSTS.get(m, ""))]
            for chosen in (c for size in range(3) for c in combinations(marks, size)):
                yield _marked(letters, chosen)

    def _relettered(self, text: str) -> list[str]:
        """The segment with each letter that differs from its own only as the change allows."""
        sounds, letters = self.sounds, all_letters()
        places = [place for place, sign in enumerate(text) if sign in letters]
        if len(places) == 1:
            pool = [*_letters(), text[places[0]]]
            rows = np.array(list(map(sounds.values, pool)))  # (pool, features)
            differs = rows != sounds.values(text[places[0]])
            near = np.flatnonzero(~(differs & ~self.free & ~self.given).any(axis=1))
            return [text[: places[0]] + pool[i] + text[places[0] + 1 :] for i in near]
        # Each letter of an affricate or a diphthong is changed by itself, or stands for the whole.
        signs, whole, own = list(text), [], sounds.values(self.name)
        new = {column: value for column, value in self.values.items() if own[column] != value}
        for place in places:
            try:
                signs[place] = changed(sounds, text[place], new, {})
            except InputError:
                continue
            whole.append(signs[place])
        return [name for name in (text, "".join(signs), *whole) if is_ipa(name)]


def _letters() -> list[str]:
    """What a change may make: the official letters, and the usual affricates."""
    return [own for own in [*all_letters(), *_AFFRICATES.split()] if own not in _UNOFFICIAL]


def _marked(text: str, marks: Sequence[str]) -> str:
    """Marks above and below come first, and length last."""
    body = text.rstrip("".join(mark for mark in _MARKS if not unicodedata.combining(mark)))
    order = list(_MARKS)
    tail = sorted([*text[len(body) :], *marks], key=order.index)
    return unicodedata.normalize("NFC", body + "".join(tail))
