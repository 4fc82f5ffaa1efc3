"""The segments that rules may meet: the rows of a feature table, or else all of the IPA."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from fsa.arrays import Array
from fsa.errors import InputError, quote, suggestion
from fsa.mappings.edits import MORPHEME_MARKS, ROOT_MARK
from fsa.segments import affricates, ipa
from fsa.segments.articulation import HAYES_FEATURES, all_letters, respelled
from fsa.segments.inventory import SYLLABIC_FEATURES, Inventory
from fsa.segments.phonetics import ipa_values, is_ipa, is_nucleus
from fsa.segments.prosody import PITCH_FEATURES, STRESS_FEATURES, is_prosodic, prosodic_values
from fsa.segments.segment import Segment
from fsa.words.profile import Profile
from fsa.words.reader import WordReader
from fsa.words.segmenter import EITHER, Segmenter, Transcript

WORD_MARK = "#"
"""Parts the words of a phrase."""
STRESS_PLACE = "\ue000"
"""The edge of a syllable at which an input has a stress mark. The stress is the vowel's."""
UNPRONOUNCED = (*MORPHEME_MARKS, ROOT_MARK)
"""The marks that a surface form lacks."""
PASSED_OVER = (STRESS_PLACE, ipa.SYLLABLE_MARK, "(", ")", *UNPRONOUNCED)
"""The marks that a rule sees only where it names them."""
BOUNDARIES = (WORD_MARK, *PASSED_OVER)
# Unlike a fit's, these features do not depend on the words, so that no input can change another.
SECONDARY_FEATURES = tuple(
    """click implosive ejective prenasalized labialized palatalized velarized pharyngealized
    rhotacized diphthong aspirated breathy creaky unreleased""".split()  # noqa: SIM905
)
_PROSODIC = (*STRESS_FEATURES, "tone", *PITCH_FEATURES)


@dataclass(frozen=True, eq=False)
class Sounds:
    """Cuts text into segments, and gives any segment its features.

    Attributes:
        reader: The reader of the user's table, if there is one.
        listed: Without a table, the segments that the rules say the language has.
        central_is_back: Whether `back` alone parts the IPA's vowels, as it does in SPE.
    """

    reader: WordReader | None = None
    listed: tuple[str, ...] = ()
    central_is_back: bool = False
    _rows: dict[str, Array] = field(default_factory=dict, init=False)
    _columns: dict[str, list[int]] = field(default_factory=dict, init=False)

    @property
    def table(self) -> Inventory | None:
        """The user's table."""
        return self.reader.inventory if self.reader else None

    @cached_property
    def adds_prosody(self) -> bool:
        """Whether any vowel may take any stress and tone, because no table has its own."""
        own = self.table
        return not own or not (
            own.has_stress or own.has_tone or any(map(is_prosodic, own.features))
        )

    @cached_property
    def features(self) -> tuple[str, ...]:
        """The features that rules may name."""
        own = self.table.features if self.table else HAYES_FEATURES + SECONDARY_FEATURES
        return own + _PROSODIC if self.adds_prosody else own

    @cached_property
    def boundaries(self) -> tuple[str, ...]:
        """The signs that are boundaries: all but those that a segment is spelled with."""
        names = self.table.segments if self.table else ()
        if ipa.SYLLABLE_MARK in names:
            raise InputError("rules take . for a syllable mark; rename that row of the table")
        letters = "".join(names).replace(ipa.SYLLABLE_MARK, "")
        return tuple(sign for sign in BOUNDARIES if sign not in letters)

    @cached_property
    def plain(self) -> Inventory:
        """The boundaries, and then the table's segments or the IPA's letters."""
        own = self.table.segments if self.table else (*self.listed, *all_letters())
        return self.inventory(list(dict.fromkeys([*self.boundaries, *own])))

    def inventory(self, names: Sequence[str]) -> Inventory:
        """Some segments with their features. A boundary is 0 for all of them."""
        values = np.array([self.values(""), *map(self.values, names)])
        return Inventory(tuple(names), self.features, values)

    def values(self, name: str) -> Array:
        """(features,) The values of a segment that `own_name` has accepted."""
        if name not in self._rows:
            self._rows[name] = self._values(name)
        return self._rows[name]

    def columns(self, features: str) -> list[int]:
        """The places of those of some features that there are. Spaces part their names."""
        if features not in self._columns:
            own = filter(None, map(self.plain.own_name, features.split()))
            self._columns[features] = list(map(self.features.index, own))
        return self._columns[features]

    def is_nucleus(self, name: str) -> bool:
        """Whether a segment can bear stress and tone."""
        base, table = Segment.of(name).base, self.table
        if table and base in table.by_base and (own := table.find_feature(*SYLLABIC_FEATURES)):
            return bool(table.feature(own)[table.by_base[base][0]] > 0)
        return is_nucleus(base)

    def identity(self, name: str) -> str:
        """What all spellings of a segment share, such as č, tʃ and t͡ʃ, less stress and tone."""
        base = Segment.of(name).base
        return base if self.table else untied(respelled(base))

    def is_central(self, name: str) -> bool:
        """Whether it is a vowel that the IPA has as neither front nor back."""
        base = Segment.of(name).base
        return is_nucleus(base) and bool((ipa_values([base], ("front", "back")) < 0).all())

    def cut(self, texts: Sequence[str], told: Profile | None = None) -> Transcript:
        """Texts as segments and syllable marks. Without a table, `told` is their profile."""
        if self.reader:
            return self.reader.transcribe(texts)
        own = replace(self._segmenter, profile=self._whole | told) if told else self._segmenter
        return own.cut(texts)

    def own_name(self, name: str) -> str:
        """What the table calls a segment. It is an error if the segment has no features."""
        segment, table = Segment.of(name), self.table
        if name in self.boundaries or name in (table.labels if table else ()):
            return name
        if EITHER in name:
            raise InputError(f"this could be {name}; put spaces between the segments")
        if table is None:
            if not is_ipa(segment.base) or not segment.base.replace(":", "")[:1].isalpha():
                raise InputError(f"{quote(name)} is not IPA; correct it, or give `features`")
            letters = ipa.split_letters(segment.base)
            if segment.letters not in self.listed and (
                len(letters) > 2 or len(set(map(ipa.bears_tone, letters))) > 1
            ):
                raise InputError(
                    f"{quote(name)} is not one segment; put spaces between all the segments or "
                    "none, and # between words"
                )
            return name
        labels = table.by_base.get(segment.base, [])
        if same := [label for label in labels if table.parsed[label - 1] == segment]:
            return table.segments[same[0] - 1]
        if labels and self.adds_prosody:
            return replace(segment, letters=table.parsed[labels[0] - 1].letters).name
        cure = suggestion(name, table.segments)
        raise InputError(
            f"the table has no segment {quote(name)}; add its row, or correct it: {cure}"
        )

    def _values(self, name: str) -> Array:
        segment, table = Segment.of(name), self.table
        if not name or name in self.boundaries:
            return np.zeros(len(self.features), np.int8)
        if table is None:
            own = ipa_values([segment.base], HAYES_FEATURES + SECONDARY_FEATURES)[0].copy()
            if self.central_is_back and self.is_central(name):
                own[HAYES_FEATURES.index("back")] = 1
        else:
            own = table.values[table.labels.get(name) or table.by_base[segment.base][0]]
        if not self.adds_prosody:
            return own
        return np.append(
            own, prosodic_values([segment], np.array([self.is_nucleus(name)]), _PROSODIC)
        )

    @cached_property
    def _whole(self) -> Profile:
        """Keeps together the letters of each listed segment, and of the usual affricates."""
        names = [*affricates.TIED, *self.listed, *map(untied, self.listed)]
        return Profile({name: name for name in names if len(ipa.split_letters(name)) > 1})

    @cached_property
    def _segmenter(self) -> Segmenter:
        return Segmenter(self.is_nucleus, profile=self._whole)


def untied(name: str) -> str:
    """A segment's name without the marks that only hold its letters together."""
    return re.sub(f"[{ipa.TIES}]|(?<=..)\u032f", "", name)
