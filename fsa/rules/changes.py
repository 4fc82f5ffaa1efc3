"""The segment that results when some features of another are changed.

It has the new values, and keeps every other but for those that go with them. Among several such
the nearest is taken. If there is none, or two are as near, the rule has no answer for that segment.
"""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, product

import numpy as np

from fsa.arrays import Array
from fsa.errors import InputError
from fsa.rules.sounds import SECONDARY_FEATURES, Sounds
from fsa.segments import ipa
from fsa.segments.articulation import all_letters
from fsa.segments.phonetics import MINOR_FEATURES, ipa_values, is_ipa
from fsa.segments.prosody import is_prosodic
from fsa.segments.segment import PRIMARY, SECONDARY, UNSTRESSED, Segment

Values = Mapping[int, int]
"""Under the columns of some features, +1, -1 or 0."""

_TONGUE = "dorsal high low front back"
_OPENING = "delayed_release strident distributed labiodental"
GOES_WITH = {
    "back": "front",
    "front": "back",
    "high": "low tense",
    "low": "high tense",
    "round": "labial",
    "labial": "round labiodental",
    "coronal": "anterior distributed strident",
    "anterior": "distributed",
    "dorsal": f"{_TONGUE} tense",
    "continuant": _OPENING,
    "delayed_release": _OPENING,
    "strident": "delayed_release distributed",
    "sonorant": "delayed_release",
    "approximant": "sonorant continuant delayed_release strident",
    "nasal": "sonorant voice continuant approximant delayed_release strident lateral tap trill",
    "lateral": "tap trill",
    "tap": "sonorant voice continuant approximant delayed_release trill",
    "trill": "tap",
    "stress": "mainstress",
    "mainstress": "stress",
    **dict.fromkeys(("aspirated", "breathy"), "spread_glottis"),
    **dict.fromkeys(("ejective", "implosive", "creaky"), "constricted_glottis"),
    **dict.fromkeys(("palatalized", "velarized", "pharyngealized"), _TONGUE),
    "labialized": "labial round",
}
"""What a change in each feature may take with it: a vowel that is made back is no longer front."""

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
    "\u032a": "+coronal",
    "\u0320": "+coronal",
    "\u0324": "+sonorant",
    "\u0330": "+sonorant",
    "ʰ": "-voice",
    "ʱ": "+voice -sonorant",
    "ʼ": "-voice",
    **dict.fromkeys("ʷʲ", "-syllabic"),
}
_AFFRICATES = "p͡f b͡v t͡s d͡z t͡ʃ d͡ʒ ʈ͡ʂ ɖ͡ʐ t͡ɕ d͡ʑ t͡ɬ k͡x q͡χ"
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
    for stress, tone in product(stresses, (own.tone, "", _HIGH, _LOW, "\u030c", "\u0302")):
        new = replace(own, stress=stress, tone=tone, has_stress_mark=has_mark).name
        if all(sounds.values(new)[column] == value for column, value in values.items()):
            return new
    raise InputError(f"{name} cannot be [{matrix(sounds, values)}]; narrow the rule's target")


class _Change:
    """One segment, and what it is to become."""

    def __init__(self, sounds: Sounds, name: str, values: Values, preferred: Values) -> None:
        self.sounds, self.name, self.values, self.preferred = sounds, name, values, preferred
        self.wanted = sounds.values(name).copy()  # (features,)
        back, front = self._columns("back"), self._columns("front")
        if not sounds.table and values.get(back[0]) == -1 and self.wanted[back[0]] > 0:
            self.wanted[front] = 1  # as in the systems that have no other feature for it
        for column, value in {**preferred, **values}.items():
            self.wanted[column] = value
        self.given = np.isin(np.arange(len(self.wanted)), list(values))
        self.free = np.zeros(len(self.wanted), bool)
        for feature, others in GOES_WITH.items():
            self.free[self._columns(others)] |= self.given[self._columns(feature)].any()
        self.secondary = np.isin(sounds.features, () if sounds.table else SECONDARY_FEATURES)
        self.secondary[self._columns("click diphthong")] = False
        self.free = (self.free | self.secondary) & ~self.given

    def result(self) -> str:
        """The language's own segments are tried before the rest of the IPA."""
        sounds, table = self.sounds, self.sounds.table
        listed = list(table.segments if table else sounds.listed)
        found = self._nearest(listed) or ([] if table else self._nearest(list(self._spellings())))
        if len(found) == 1:
            return found[0]
        wanted = f"{self.name} with [{matrix(sounds, self.values)}]"
        if found:
            more = "tell them apart in the table" if table else "list the segments"
            cure = f"add a feature to the rule, name the segment, or {more}"
            raise InputError(f"{wanted} could be {' or '.join(found[:6])}; {cure}")
        cure = "add a row to the table" if table else "name the segment"
        rivals = listed or all_letters()
        rows = np.array(list(map(sounds.values, rivals)))  # (rivals, features)
        differs = (rows != self.wanted) & ~self.free
        costs = np.where(differs[:, self.given].any(axis=1), np.inf, differs.sum(axis=1))
        if np.isfinite(costs[best := int(costs.argmin())]):
            extra = {int(c): int(rows[best, c]) for c in np.flatnonzero(differs[best])}
            cure += f", or add {matrix(sounds, extra)} to the rule for {rivals[best]}"
        raise InputError(f"there is no {wanted}; narrow the rule's target, {cure}")

    def _nearest(self, names: Sequence[str]) -> list[str]:
        """Those of some segments that may be the result, and that no other is nearer than."""
        costs: dict[Segment, tuple[tuple[int, ...], str]] = {}
        for name in names:
            differs = self.sounds.values(name) != self.wanted
            if not (differs & ~self.free).any():
                cost = int((differs & ~self.secondary).sum()), *self._finer(name, differs)
                costs.setdefault(Segment.of(name), (cost, name))
        least = min((cost for cost, _ in costs.values()), default=None)
        return [name for cost, name in costs.values() if cost == least]

    def _finer(self, name: str, differs: Array) -> tuple[int, ...]:
        """Of IPA that is alike in Hayes's features, p is nearer than b̥, and o than ɔ."""
        if self.sounds.table:
            return ()
        minor = ipa_values([Segment.of(self.name).base, Segment.of(name).base], MINOR_FEATURES)
        return len(_decomposed(name)), int(differs.sum() + (minor[0] != minor[1]).sum())

    def _columns(self, features: str) -> list[int]:
        plain = self.sounds.plain
        return [plain.features.index(own) for own in map(plain.own_name, features.split()) if own]

    def _has(self, name: str, values: str) -> bool:
        own = self.sounds.values(name)
        return all("0+-"[own[self._columns(item[1:])[0]]] == item[0] for item in values.split())

    def _spellings(self) -> Iterator[str]:
        """IPA for what the result may be: other letters, with marks put on or taken off."""
        asked = set(matrix(self.sounds, {**self.preferred, **self.values}).split(","))
        features = {item[1:] for item in asked}
        text = _decomposed(ipa.standard(self.name)).replace("\u030a", "\u0325")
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
            pool = [*letters, *_AFFRICATES.split()]
            rows = np.array(list(map(sounds.values, pool)))  # (pool, features)
            differs = rows != sounds.values(text[places[0]])
            near = np.flatnonzero(~(differs & ~self.free & ~self.given).any(axis=1))
            return [text[: places[0]] + pool[i] + text[places[0] + 1 :] for i in near]
        # Each letter of an affricate or a diphthong is changed by itself, or stands for the whole.
        signs, whole = list(text), []
        for place in places:
            try:
                signs[place] = changed(sounds, text[place], self.values, {})
            except InputError:
                continue
            whole.append(signs[place])
        return [name for name in (text, "".join(signs), *whole) if is_ipa(name)]


def _decomposed(name: str) -> str:
    """Letters apart from their marks. ç is a letter."""
    return unicodedata.normalize("NFD", name).replace("c\u0327", "ç")


def _marked(text: str, marks: Sequence[str]) -> str:
    """Marks above and below come first, and length last."""
    body = text.rstrip("".join(mark for mark in _MARKS if not unicodedata.combining(mark)))
    order = list(_MARKS)
    tail = sorted([*text[len(body) :], *marks], key=order.index)
    return unicodedata.normalize("NFC", body + "".join(tail))
