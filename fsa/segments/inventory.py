"""A language's segments and their distinctive features."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from fsa import limits
from fsa.archive.schema import stored_as
from fsa.arrays import Array
from fsa.errors import InputError, quote, suggestion
from fsa.segments.segment import Segment

BOUNDARY_FEATURES = ("word_boundary", "wb")
SYLLABIC_FEATURES = ("syllabic", "syll", "syl", "vocalic", "vowel")
ABBREVIATIONS = {
    **{"syl": "syllabic", "syll": "syllabic", "cons": "consonantal", "son": "sonorant"},
    **{"cont": "continuant", "delrel": "delayed_release", "approx": "approximant"},
    **{"nas": "nasal", "voi": "voice", "sg": "spread_glottis", "cg": "constricted_glottis"},
    **{"lab": "labial", "cor": "coronal", "dor": "dorsal", "dors": "dorsal", "ant": "anterior"},
    **{"distr": "distributed", "strid": "strident", "lat": "lateral", "hi": "high", "lo": "low"},
    **{"voiced": "voice", "vce": "voice", "rd": "round", "bk": "back"},
}
SIGNS = {"+": 1, "-": -1, "−": -1, "–": -1, "0": 0}


@stored_as("inventory")
@dataclass(frozen=True, eq=False)
class Inventory:
    """Segments, numbered from 1 as in every machine. Label 0 is the word boundary.

    A natural class is a boolean mask over labels.

    Attributes:
        segments: The name of each segment.
        features: The name of each feature.
        values: +1, -1 or 0, of shape (labels, features).
        bases: In an inventory of allophones or of syllable positions, the segment that each
            symbol is a variant of.
        signs: Under the IPA of each segment that its user writes otherwise, that user's letters.
            The segment is named in those.

    Example:
        >>> table = fsa.Inventory.of({"p": "-voice", "b": "+voice"})
        >>> table.members(table.feature("voice") > 0)
        ['b']
    """

    segments: tuple[str, ...]
    features: tuple[str, ...]
    values: Array
    bases: tuple[str, ...] = ()
    signs: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        limits.check(len(self), limits.SEGMENTS, "segments", "check that spaces separate them")
        limits.check(len(self.features), limits.FEATURES, "features", "drop the unused ones")
        if not self.segments:
            raise InputError("there are no segments")
        if self.values.shape != (len(self) + 1, len(self.features)):
            raise InputError("every segment needs one value for each feature")
        if len(self.labels) < len(self) or len(set(self.features)) < len(self.features):
            raise InputError("a segment or a feature is listed twice")
        for segment in self.segments:
            limits.check(
                len(segment),
                limits.SEGMENT_CHARACTERS,
                f"characters in the segment {quote(segment)}",
                "put spaces between segments",
            )
            if segment.split() != [segment] or segment == "<eps>" or "\0" in segment:
                raise InputError(f"{quote(segment)} cannot be a segment; rename it")

    @classmethod
    def of(cls, segments: Iterable[str] | Mapping[str, str]) -> Inventory:
        """An inventory from names alone, or from a mapping such as `{"b": "+voice -nasal"}`."""
        table = segments if isinstance(segments, Mapping) else dict.fromkeys(segments, "")
        bundles = [bundle.replace(",", " ").split() for bundle in table.values()]
        features = list(dict.fromkeys(item[1:] for bundle in bundles for item in bundle))
        values = np.zeros((len(table) + 1, len(features)), np.int8)
        for label, bundle in enumerate(bundles, 1):
            for item in bundle:
                if item[0] not in SIGNS:
                    raise InputError(f"{quote(item)} has no sign; write +{item} or -{item}")
                values[label, features.index(item[1:])] = SIGNS[item[0]]
        return cls(tuple(table), tuple(features), values)

    def __len__(self) -> int:
        return len(self.segments)

    def __repr__(self) -> str:
        return f"<Inventory of {len(self)} segments and {len(self.features)} features>"

    @cached_property
    def labels(self) -> dict[str, int]:
        """Each segment's label."""
        return {segment: label for label, segment in enumerate(self.segments, 1)}

    @cached_property
    def boundary(self) -> Array:
        """The class that holds the word boundary alone."""
        return np.arange(len(self) + 1) == 0

    @property
    def written(self) -> tuple[str, ...]:
        """The segment that is written for each symbol."""
        return self.bases or self.segments

    @cached_property
    def parsed(self) -> tuple[Segment, ...]:
        """The base, stress and tone of each symbol."""
        return tuple(
            replace(Segment.of(s), letters=self.signs[s]) if s in self.signs else Segment.of(s)
            for s in self.sounds
        )

    @cached_property
    def sounds(self) -> tuple[str, ...]:
        """The IPA of each symbol, which is what is written for it unless it has a sign."""
        named = {replace(Segment.of(s), letters=sign).name: s for s, sign in self.signs.items()}
        return tuple(named.get(name, name) for name in self.written)

    @cached_property
    def by_base(self) -> dict[str, list[int]]:
        """Under each base, the labels of its stresses and tones."""
        found = defaultdict(list)
        for label, segment in enumerate(self.parsed, 1):
            found[segment.base].append(label)
        return dict(found)

    @cached_property
    def base_labels(self) -> list[int]:
        """For each label the first with the same base, to compare words without stress or tone."""
        return [0, *(self.by_base[segment.base][0] for segment in self.parsed)]

    @cached_property
    def has_stress(self) -> bool:
        """Whether any segment has a stress."""
        return any(segment.stress is not None for segment in self.parsed)

    @cached_property
    def has_tone(self) -> bool:
        """Whether any segment has a tone."""
        return any(segment.tone for segment in self.parsed)

    @cached_property
    def variants(self) -> dict[str, list[int]]:
        """The labels that a name stands for in the notation: `a` covers `a`, `ˈa` and `a˥`.

        Where the table has no features for stress or tone, a segment's name means it alone.
        """
        prosodic = any(name == "mainstress" or name.startswith("tone_") for name in self.features)
        found: dict[str, list[int]] = defaultdict(list)
        known = set(self.written)
        rows = zip(self.segments, self.written, self.parsed, strict=True)
        for label, (name, written, segment) in enumerate(rows, 1):
            plainer = {
                segment.letters,
                segment.plain(tone=False).name,
                segment.plain(stress=False).name,
            }
            others = (plainer if prosodic else plainer - known) | (segment.spellings - known)
            for covering in {name, written} | others:
                found[covering].append(label)
        return dict(found)

    def find_feature(self, *names: str) -> str | None:
        """The first of `names` that the table has, in any letter case that is unambiguous."""
        for name in names:
            matches = [feature for feature in self.features if feature.lower() == name.lower()]
            if name in matches:
                return name
            if len(matches) == 1:
                return matches[0]
        return None

    def own_name(self, name: str) -> str | None:
        """What the table calls a feature, which either may abbreviate."""
        if name not in self._own_names:
            full = ABBREVIATIONS.get(name.lower(), name.lower())
            self._own_names[name] = self.find_feature(name, full) or self.find_feature(
                *(short for short, long in ABBREVIATIONS.items() if long == full)
            )
        return self._own_names[name]

    @cached_property
    def _own_names(self) -> dict[str, str | None]:
        return {}

    def feature(self, name: str) -> Array:
        """The value of a feature for every label."""
        if found := self.own_name(name):
            return self.values[:, self.features.index(found)]
        if name.lower() in BOUNDARY_FEATURES:
            return np.where(self.boundary, 1, -1)
        cure = suggestion(name, self.features) if self.features else "give a feature table"
        raise InputError(f"unknown feature {quote(name)}; {cure}")

    @cached_property
    def syllabic(self) -> str:
        """The name of the feature that says which segments are syllable nuclei."""
        name = self.find_feature(*SYLLABIC_FEATURES)
        if name is None or not (self.feature(name) > 0).any():
            raise InputError(
                "no feature says which segments are vowels; give a table with `features` in "
                "which `syllabic` is + for them"
            )
        return name

    @cached_property
    def vowels(self) -> Array:
        """The class of syllable nuclei."""
        return self.feature(self.syllabic) > 0

    def members(self, natural_class: Array) -> list[str]:
        """The names of a class's members, with `#` for the boundary."""
        names = ("#", *self.segments)
        return [names[label] for label in np.flatnonzero(natural_class)]

    def indistinct(self, features: Sequence[str] | None = None) -> list[list[str]]:
        """The groups of segments that agree in all the features, or in all those given."""
        values = np.column_stack(list(map(self.feature, features))) if features else self.values
        groups = defaultdict(list)
        for segment, row in zip(self.segments, values[1:], strict=True):
            groups[row.tobytes()].append(segment)
        return [group for group in groups.values() if len(group) > 1]

    def subset(self, segments: Iterable[str]) -> Inventory:
        """The same table with only the given segments, in the order given."""
        kept = [self.labels[segment] for segment in dict.fromkeys(segments)]
        names = tuple(self.segments[label - 1] for label in kept)
        return Inventory(names, self.features, self.values[[0, *kept]], (), self.signs)

    def with_feature(self, name: str, values: Array) -> Inventory:
        """The same segments with one more feature."""
        if name in self.features:
            raise InputError(f"the table already has a feature {quote(name)}; rename it")
        table = np.column_stack([self.values, values]).astype(np.int8)
        return Inventory(self.segments, (*self.features, name), table, self.bases, self.signs)

    def with_variants(self, natural_class: Array, mark: str) -> Inventory:
        """The inventory with a marked copy of each member of a class, after the others."""
        copied = np.flatnonzero(natural_class)
        return Inventory(
            (*self.segments, *(self.segments[label - 1] + mark for label in copied)),
            self.features,
            np.vstack([self.values, self.values[copied]]),
            (*self.written, *(self.written[label - 1] for label in copied)),
            self.signs,
        )
