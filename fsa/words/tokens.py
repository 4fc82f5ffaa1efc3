"""What a written segment may stand for, given that its word may leave stress or tone unsaid."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from fsa.segments.inventory import SYLLABIC_FEATURES, Inventory
from fsa.segments.ipa import SYLLABLE_MARK, TIE
from fsa.segments.segment import SECONDARY, UNSTRESSED, Segment, contour
from fsa.words.batch import Batch
from fsa.words.segmenter import Transcript
from fsa.words.tokenizer import UNKNOWN


@dataclass(frozen=True, eq=False)
class Tokens:
    """The segments under their own labels, then the syllable mark, then the open segments.

    An open segment, such as `AA` with no stress digit, stands for any of its `choices`. The
    fields are those of `WordReader`.
    """

    inventory: Inventory
    stress: str
    tone: str
    substitutes: Mapping[Segment, Segment]
    closed: frozenset[int]
    full_vowels: Collection[str]

    @property
    def mark(self) -> int:
        """The syllable mark's token, which never occurs if `.` is a segment."""
        return len(self.inventory) + 1

    @cached_property
    def any_open(self) -> bool:
        """Whether words may leave anything open."""
        inventory = self.inventory
        return (self.stress == "open" and inventory.has_stress) or (
            self.tone == "open" and inventory.has_tone
        )

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The segments and the mark, in the order of their tokens, and then any other bases."""
        return tuple(self.sounds_by_name)

    @cached_property
    def sounds_by_name(self) -> dict[str, str]:
        """The IPA for each of the `names`."""
        inventory = self.inventory
        found = dict(zip(inventory.segments, inventory.sounds, strict=True))
        found.setdefault(SYLLABLE_MARK, SYLLABLE_MARK)
        if self.any_open:
            for segment, sound in zip(inventory.parsed, inventory.sounds, strict=True):
                found.setdefault(segment.letters, Segment.of(sound).letters)
        return found

    @cached_property
    def sounds(self) -> tuple[str, ...]:
        """The same in order, as a transcript has them."""
        return tuple(self.sounds_by_name.values())

    @cached_property
    def choices(self) -> list[tuple[int, ...]]:
        """The labels that each token from 0 may stand for. The mark stands for none."""
        fixed = [*((label,) for label in range(self.mark)), ()]
        if not self.any_open:
            return fixed
        opened = {
            self._labels(segment.plain(stress=not stressed, tone=not toned), stressed, toned)
            for segment in self.inventory.parsed
            for stressed, toned in product((False, True), repeat=2)
        }
        return fixed + sorted(labels for labels in opened if len(labels) > 1)

    def of(self, transcript: Transcript) -> Batch:
        """A transcript's tokens, with `UNKNOWN` for a segment that is not in the inventory."""
        batch = transcript.batch
        if transcript.names is self.sounds and self._as_written(batch):
            return batch
        segments = list(map(Segment.of, transcript.names))
        # A name is looked up once for each kind of word that it is in. Its cell is
        # 4 × its label, + 1 if the word has a stress mark, + 2 if the word has a tone.
        cells = 4 * batch.labels  # (positions,)
        for bit, says in (
            (1, np.array([False, *(segment.has_stress_mark for segment in segments)])),
            (2, np.array([False, *(bool(segment.tone) for segment in segments)])),
        ):
            if says.any():
                cells += (bit * batch.any(says.take(batch.labels))).take(batch.owners)
        tokens = np.zeros(4 * (len(segments) + 1), np.intp)  # (cells,)
        for cell in np.flatnonzero(np.bincount(cells)[4:]).tolist():
            name = transcript.names[cell // 4]
            key = name, bool(cell & 1), bool(cell & 2)
            if key not in self._token_cache:
                self._token_cache[key] = self._token(*key)
            tokens[4 + cell] = self._token_cache[key]
        return batch.with_labels(tokens.take(cells))

    def spell(self, batch: Batch) -> list[str]:
        """Tokens as text. An open segment is written as its base."""
        bases = (self.inventory.parsed[c[0] - 1].letters for c in self.choices[self.mark + 1 :])
        return batch.spell([*self.inventory.segments, SYLLABLE_MARK, *bases])

    def segment(self, name: str) -> Segment:
        """The segment that a name stands for, less any stress or tone that is ignored."""
        return Segment.of(name).plain(not self.inventory.has_stress, self.tone == "ignored")

    def is_nucleus(self, name: str) -> bool:
        """Whether a segment is syllabic: by the inventory if that says, and else by the IPA."""
        base, inventory = Segment.of(name).base, self.inventory
        labels = self.inventory.by_base.get(base, [])
        if labels and (syllabic := inventory.find_feature(*SYLLABIC_FEATURES)):
            return bool(inventory.feature(syllabic)[labels[0]] > 0)
        from fsa.segments.phonetics import is_nucleus

        return any(inventory.parsed[i - 1].stress is not None for i in labels) or is_nucleus(base)

    def _as_written(self, batch: Batch) -> bool:
        """Whether words in `names` leave nothing open, so that their labels are their tokens."""
        return not self.any_open or (self._by_digits and batch.labels.max(initial=0) <= self.mark)

    @cached_property
    def _by_digits(self) -> bool:
        """Whether each segment says all there is to say of it, whatever else its word has."""
        parsed, variants = self.inventory.parsed, self.inventory.by_base
        return all(
            not s.has_stress_mark
            and not s.tone
            and (s.stress is not None or len(variants[s.base]) == 1)
            for s in parsed
        )

    def _token(self, name: str, stressed: bool, toned: bool) -> int:
        """The token of a name in a word that has, or lacks, a stress mark and a tone."""
        if name == SYLLABLE_MARK and name not in self.inventory.labels:
            return self.mark
        if name in self.inventory.sounds and not self.any_open:
            return self.inventory.sounds.index(name) + 1
        segment = self.segment(name)
        labels = self._labels(segment, stressed, toned)
        # Another word may need a substitute for a segment that this one can leave open.
        if not labels and segment in self.substitutes:
            labels = self._labels(self.substitutes[segment], stressed, toned)
        return self._numbers.get(labels, UNKNOWN)

    def _labels(self, segment: Segment, stressed: bool, toned: bool) -> tuple[int, ...]:
        """The labels that a segment may be, in such a word."""
        any_stress = self.stress == "open" and segment.stress is None and not stressed
        any_tone = self.tone == "open" and not toned
        # In a word with a stress mark, a vowel without one has the least stress that it can.
        least = SECONDARY if segment.base in self.full_vowels else UNSTRESSED
        stresses = [None, least] if stressed and not segment.stress else [segment.stress]
        related = self.inventory.by_base.get(segment.base) or self._retied(segment.base)
        found = {
            label: other
            for label, other in ((i, self.inventory.parsed[i - 1]) for i in related)
            if any_stress or other.stress in stresses
        }
        if not any_tone:
            same = {label: other for label, other in found.items() if other.tone == segment.tone}
            # Failing that, ˥ is 55: the same tone in another notation.
            shape = contour(segment.tone)
            found = same or {i: s for i, s in found.items() if shape and contour(s.tone) == shape}
        # A table that has two spellings of a segment, such as g and ɡ, means two segments.
        labels = [i for i, other in found.items() if other.letters == segment.letters] or [*found]
        if not (any_stress or any_tone):
            return tuple(labels[:1])
        return tuple([label for label in labels if label not in self.closed] or labels[:1])

    def _retied(self, base: str) -> list[int]:
        """A tie bar may be left out or put in, if the inventory has only the other spelling."""
        return self._by_untied.get(base.replace(TIE, ""), [])

    @cached_property
    def _token_cache(self) -> dict[tuple[str, bool, bool], int]:
        return {}

    @cached_property
    def _by_untied(self) -> dict[str, list[int]]:
        return {base.replace(TIE, ""): labels for base, labels in self.inventory.by_base.items()}

    @cached_property
    def _numbers(self) -> dict[tuple[int, ...], int]:
        return {labels: token for token, labels in enumerate(self.choices) if labels}
