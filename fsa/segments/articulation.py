"""The feature values of one IPA segment, composed from its letters and marks.

The facts are in `data/ipa`: the values of letters, what each mark changes, and other spellings.
"""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache

from fsa.files import shipped
from fsa.segments.inventory import SIGNS

Bundle = dict[str, int]

# The features of Hayes (2009), each with the value that a letter has unless the table gives one.
_UNMARKED = """-syllabic -long +consonantal -sonorant -continuant 0delayed_release -approximant
    -tap -trill -nasal -voice -spread_glottis -constricted_glottis -labial -round -labiodental
    -coronal 0anterior 0distributed 0strident -lateral -dorsal 0high 0low 0front 0back 0tense"""
HAYES_FEATURES = tuple(value[1:] for value in _UNMARKED.split())
VOWEL_QUALITY = ("front", "round", "high", "back", "low", "tense")
_ARTICULATORS = {
    "labial": ("round", "labiodental"),
    "coronal": ("anterior", "distributed", "strident"),
    "dorsal": ("high", "low", "front", "back"),
}
# Beside a vowel, these are the glide of a diphthong, and have the quality of the letter given.
_GLIDES = dict(zip("jɥɰwʲᶣʸʷⁱᶦᶤᵘᶷᵚᵉᵋᵊᵒᵓᵃᵄᵅ", "jɥɯwjɥjwiɪɨuʊɯeɛəoɔaɐɑ", strict=True))
# What any part of a diphthong gives to the whole.
_SHARED = ("long", "half_long", "nasal", "rhotacized", "semivowel", "tied")


@dataclass
class _MarkedLetter:
    """A letter and the marks that follow it."""

    letter: str
    marks: list[str] = field(default_factory=list)

    def has(self, values: str) -> bool:
        """Whether the bare letter has all these values."""
        return _matches(_letters()[self.letter], _bundle(values))

    def values(self) -> Bundle:
        """The letter's values as its own marks change them."""
        values = dict(_letters()[self.letter])
        for mark in self.marks:
            _add_mark(values, mark, "after")
        return values


def describe(segment: str) -> Bundle | None:
    """A segment's Hayes features and the further ones that it has; None if it is not IPA."""
    leading, parts = _parse(segment)
    if not parts:
        return None
    head = _head(parts)
    index = next(index for index, part in enumerate(parts) if part is head)
    before, after = parts[:index], parts[index + 1 :]
    if head.has("+vowel"):
        values = _vowel(head, before, after, leading)
    else:
        values = _consonant(head, before, after)
    for mark in leading:
        _add_mark(values, mark, "before")
    return values


def all_letters() -> list[str]:
    """The letters of the IPA."""
    return list(_letters())


def is_vowel_letter(character: str) -> bool:
    """Whether a character is a vowel letter of the IPA, such as `a`, `ã`, `ɚ` or `ɿ`."""
    _, parts = _parse(character)
    return len(parts) == 1 and (parts[0].has("+vowel") or character in "ɿʅʮʯ")


def _parse(segment: str) -> tuple[list[str], list[_MarkedLetter]]:
    """The marks before the first letter, and the letters: none, if any of them is not IPA."""
    leading: list[str] = []
    parts: list[_MarkedLetter] = []
    for character in respelled(segment):
        if character in _letters():
            parts.append(_MarkedLetter(character))
        elif unicodedata.category(character) in ("Lu", "Ll", "Lt", "Lo"):
            return [], []
        else:
            (parts[-1].marks if parts else leading).append(character)
    return leading, parts


def respelled(segment: str) -> str:
    """Standard letters, each apart from its marks."""
    composed = unicodedata.normalize("NFC", segment).translate(_spellings())
    text = unicodedata.normalize("NFD", composed).translate(_spellings())
    # Unicode takes ç apart too, and may put other marks before its cedilla.
    text = re.sub("c([\u0321\u0322\u0334]*)\u0327", r"ç\1", text)
    # In digraphs such as ny and ky, y is the glide.
    return re.sub("(?<=[b-df-hj-np-tv-xzɡ])y$", "j", text)


def _head(parts: list[_MarkedLetter]) -> _MarkedLetter:
    """The part that the others modify: the peak of a diphthong, or a cluster's main consonant."""

    def rank(part: _MarkedLetter) -> tuple[float, ...]:
        """Syllabic vowels outrank clicks, and clicks the rest. Of vowels, the lowest wins a tie."""
        values = part.values()
        if values["syllabic"] > 0 and part.has("+vowel"):
            weak = "extra_short" in values or (part.letter in "əɐ" and part is not parts[0])
            return (3, "\u0329" in part.marks, not weak, values["low"] - values["high"])
        if part.has("+click"):
            return (2,)
        oral = part.letter not in "hɦʔ"
        return (not part.has("+vowel"), oral, part.has("+consonantal"), part.has("-sonorant"))

    return max(parts, key=rank)


def _vowel(
    head: _MarkedLetter, before: list[_MarkedLetter], after: list[_MarkedLetter], leading: list[str]
) -> Bundle:
    """A vowel or diphthong: the values of its peak, and the quality of the nearest glides."""
    values, glides = head.values(), 0
    sides = ("before", "onglide", before[::-1], leading), ("after", "offglide", after, head.marks)
    for side, name, parts, marks in sides:
        for part in [_MarkedLetter(_GLIDES[mark]) for mark in marks if mark in _GLIDES] + parts:
            own = part.values()
            if part.letter == head.letter and own["syllabic"] > 0:
                values |= {"long": 1, "doubled": 1}
            elif part.has("+vowel") or part.letter in _GLIDES:
                glides += 1
                if name not in values:
                    values |= {f"{name}_{quality}": own[quality] for quality in VOWEL_QUALITY}
                values |= {name: 1, "diphthong": 1}
            else:
                _add_letter(values, part.letter, side)
                continue
            values |= {shared: 1 for shared in _SHARED if own.get(shared) == 1}
    if glides > 1:
        values["triphthong"] = 1
    return values


def _consonant(
    head: _MarkedLetter, before: list[_MarkedLetter], after: list[_MarkedLetter]
) -> Bundle:
    """A consonant, affricate or cluster. A mark on any of its letters holds for the whole."""
    values = dict(_letters()[head.letter])
    for side, parts in ("before", before), ("after", after):
        for part in parts:
            if part.letter == head.letter:
                values |= {"long": 1, "doubled": 1}
            elif side == "after" and _affricates(head, part):
                _add_frication(values, _letters()[part.letter])
            elif not _add_letter(values, part.letter, side):
                _add_places(values, _letters()[part.letter])
    marks: list[str] = []
    for part in *before, head, *after:
        marks += [mark for mark in part.marks if mark not in marks]
    for mark in marks:
        _add_mark(values, mark, "after")
    return values


def _affricates(stop: _MarkedLetter, release: _MarkedLetter) -> bool:
    """Whether two letters are a stop and a fricative, which may be a raised approximant (t͡ɹ̝)."""
    fricative = _matches(release.values(), _bundle("+consonantal +delayed_release"))
    return fricative and stop.has("-delayed_release")


def _add_frication(values: Bundle, fricative: Bundle) -> None:
    """Make a stop an affricate, at the fricative's place if they share an articulator."""
    values["delayed_release"] = 1
    if "click" not in values:
        for articulator, dependents in _ARTICULATORS.items():
            if values[articulator] > 0 and fricative[articulator] > 0:
                values |= {name: fricative[name] for name in dependents}
        _add_places(values, fricative)


def _add_places(values: Bundle, other: Bundle) -> None:
    """Add the articulators that only the other letter has, as in k͡p."""
    values["lateral"] = max(values["lateral"], other["lateral"])
    for articulator, dependents in _ARTICULATORS.items():
        if values[articulator] < 0 and other[articulator] > 0:
            values |= {name: other[name] for name in (articulator, *dependents)}


def _add_letter(values: Bundle, letter: str, side: str) -> bool:
    """Read a letter as a mark, as in mb, kw and th, and say whether that was possible."""
    values["complex"] = 1
    return _apply(values, letter, side)


def _add_mark(values: Bundle, mark: str, side: str) -> None:
    """Change the values by a mark. One that means nothing here is a feature of its own."""
    if not _apply(values, mark, side) and not (mark in _GLIDES and "vowel" in values):
        name = unicodedata.name(mark, f"{ord(mark):x}").lower()
        name = re.sub("^(combining|modifier letter) ", "", name)
        values["mark_" + re.sub(r"\W", "_", name)] = 1


def _apply(values: Bundle, mark: str, side: str) -> bool:
    """Apply the mark's rules whose conditions hold beforehand, and say whether any did."""
    rules = _marks().get((mark, side), ())
    changes = [change for condition, change in rules if _matches(values, condition)]
    for change in changes:
        values |= change
    return bool(changes)


def _matches(values: Bundle, condition: Bundle) -> bool:
    return all(values.get(name, -1) == sign for name, sign in condition.items())


@cache
def _bundle(text: str) -> Bundle:
    return {value[1:]: SIGNS[value[0]] for value in text.split()}


def _rows(table: str) -> list[list[str]]:
    """A table's rows, without the dotted circles that carry its marks."""
    text = shipped(f"ipa/{table}.tsv").read_text("utf-8").replace("◌", "")
    return [line.split("\t") for line in text.splitlines()[1:]]


@cache
def _letters() -> dict[str, Bundle]:
    """Each letter's values. A later row of the table overrides an earlier one."""
    found: dict[str, Bundle] = {}
    for _, letters, values in _rows("letters"):
        for letter in letters.split():
            found[letter] = found.get(letter, _bundle(_UNMARKED)) | _bundle(values)
    return found


@cache
def _marks() -> dict[tuple[str, str], list[tuple[Bundle, Bundle]]]:
    """For a mark and its side of the letter, each condition and the change that it makes."""
    found = defaultdict(list)
    for _, marks, where, condition, change in _rows("marks"):
        for mark in marks.split():
            for side in ("before", "after") if where == "any" else (where,):
                found[mark, side].append((_bundle(condition), _bundle(change)))
    return dict(found)


@cache
def _spellings() -> dict[int, str]:
    return {ord(written): standard for written, standard in _rows("spellings")}
