"""A segment is a base, with a stress and a tone or without. Only this module reads its name."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby

from fsa.segments import ipa

UNSTRESSED, PRIMARY, SECONDARY = 0, 1, 2
# ARPAbet's way: capitals, and a digit for the stress. Any other digit is a tone.
_STRESS_DIGIT = re.compile(r"\b([A-Z]{2,3})([012])\b")
_TONE_AFTER = re.compile(rf"(.+?)([{ipa.TONE_MARKS}\d][{ipa.TONE_MARKS}\dˀ]*)")
_LOWERED = str.maketrans(ipa.RAISED_DIGITS, ipa.DIGITS)
_AS_DIGITS = str.maketrans(ipa.TONE_LETTERS + "⁻", "12345_")


@dataclass(frozen=True)
class Segment:
    """What a name such as `AH0`, `ˈaː` or `a˧˥` says. Two spellings of one segment are equal.

    Attributes:
        base: The segment without stress and tone, in the IPA's standard characters.
        stress: `PRIMARY`, `SECONDARY`, `UNSTRESSED`, or None if the name does not say.
        tone: The tone's accents, letters or digits, or nothing.
        letters: The base as it was typed.
        has_stress_mark: Whether the stress is shown by ˈ or ˌ, which also says that the word's
            other vowels are unstressed.
    """

    base: str
    stress: int | None = None
    tone: str = ""
    letters: str = field(default="", compare=False)
    has_stress_mark: bool = field(default=False, compare=False)

    @staticmethod
    @lru_cache(maxsize=1 << 14)
    def of(name: str) -> Segment:
        """The segment that a name stands for."""
        marked = ipa.STRESS_MARKS.get(name[:1]) if len(name) > 1 else None
        letters = name[1:] if marked else name
        if digit := _STRESS_DIGIT.fullmatch(letters):
            return Segment(digit[1], marked or int(digit[2]), "", digit[1], bool(marked))
        step = letters[0] if len(letters) > 1 and letters[0] in ipa.STEPS else ""
        letters, tone = letters[len(step) :], ""
        starts_as_tone = letters[:1] in ipa.TONE_MARKS + ipa.DIGITS
        if not starts_as_tone and (toned := _TONE_AFTER.fullmatch(letters)):
            letters, tone = toned[1], toned[2].translate(_LOWERED)
        if ipa.bears_tone(letters):
            parts = unicodedata.normalize("NFD", letters)
            tone = "".join(part for part in parts if part in ipa.TONE_ACCENTS) + tone
            bare = "".join(part for part in parts if part not in ipa.TONE_ACCENTS)
            letters = unicodedata.normalize("NFC", bare)
        return Segment(ipa.standard(letters), marked, step + tone, letters, bool(marked))

    @property
    def name(self) -> str:
        """A name for the segment, of which `Segment.of` gives it back."""
        if self.stress is not None and not self.has_stress_mark:
            return f"{self.letters}{self.stress}"
        step = self.tone[:1] if self.tone[1:] and self.tone[0] in ipa.STEPS else ""
        accents = "".join(part for part in self.tone if part in ipa.TONE_ACCENTS)
        letters, rest = self.letters, self.tone[len(step + accents) :]
        if accents:
            host = next((i for i, letter in enumerate(letters, 1) if ipa.bears_tone(letter)), None)
            host = host or len(letters)
            letters = unicodedata.normalize("NFC", letters[:host] + accents + letters[host:])
        return ["", "ˈ", "ˌ"][self.stress or 0] + step + letters + rest

    def plain(self, stress: bool = True, tone: bool = True) -> Segment:
        """The same segment less its stress, its tone, or by default both."""
        return Segment(
            self.base,
            None if stress else self.stress,
            "" if tone else self.tone,
            self.letters,
            self.has_stress_mark and not stress,
        )

    @property
    def spellings(self) -> set[str]:
        """The ways that people type the base."""
        return {self.letters, self.base, self.base.replace("ɡ", "g").replace("ː", ":")}


def tone_name(tone: str) -> str:
    """A tone in characters that are easy to type: `35` for ˧˥, and `H` for an acute accent."""
    named = (ipa.TONE_ACCENTS[part][0] if part in ipa.TONE_ACCENTS else part for part in tone)
    return "".join(named).translate(_AS_DIGITS)


def pitches(tone: str) -> list[int]:
    """A tone's pitches in order, from 1 to 5. A single digit only numbers a tone, and has none."""
    if accents := [ipa.TONE_ACCENTS[part][1] for part in tone if part in ipa.TONE_ACCENTS]:
        return [pitch for accent in accents for pitch in accent]
    digits = [int(part) for part in tone.translate(_AS_DIGITS) if part in ipa.DIGITS]
    only_numbers_it = len(tone) == 1 and tone in ipa.DIGITS
    return digits if not only_numbers_it and all(1 <= digit <= 5 for digit in digits) else []


def contour(tone: str) -> list[int]:
    """`pitches` without repeats, which is the same for ˥, ˥˥ and 55."""
    return [pitch for pitch, _ in groupby(pitches(tone))]


def without_stress(text: str) -> str:
    """Transcribed text without its stress marks and stress digits."""
    return _STRESS_DIGIT.sub(r"\1", text).replace("ˈ", "").replace("ˌ", "")
