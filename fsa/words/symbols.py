"""What a list is written in, if it has more than the IPA: capitals, accents, or ASCII symbols."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter

from fsa.margins import MOST, Margin
from fsa.segments import ipa
from fsa.segments.phonetics import is_nucleus
from fsa.sheets.cells import mostly
from fsa.words.evidence import Text, in_doubt
from fsa.words.profile import HOST, SCRIPTS, Profile

CAPITALIZED = Margin(0.02, 0.05)
"""The share of the words that are capitalised as spellings are, or are in another script."""
ACCENTED = Margin(0.2, 0.5)
"""The share of the vowels that have accents. Tone is on more of them than spelling's accents."""
COVERED = Margin(0.9, 0.95)
"""The share of the words that an alphabet can read whole, if it is theirs."""
NUMBERED = Margin(0.03, 0.06)
"""The share of the words with a digit or a sign that only a segment of its own could be."""

_SYMBOL = r"[A-Z@{}$&^_<>\\`§°]"
_SIGNATURE = "@{§°29"  # what only SAMPA and its kin use for vowels
_AGREED = "EIOUNSZ"  # the capitals that nearly everyone uses as SAMPA does
_ORTHOGRAPHIC = "[cqx]"  # letters that transcriptions in plain letters seldom need
# A letter's accent becomes a modifier, so that it is part of the segment and no tone.
_AS_MODIFIERS = dict(zip("\u0301\u0300\u0302\u030c\u030b\u030f", "ˊˋˆˇ˝ˎ", strict=True))
_OTHER_SCRIPT = re.compile("[\u0400-\u1cff\u2d00-\uffff]")  # not Latin, Greek or phonetic


def is_spelled(text: Text) -> bool:
    """Whether unspaced words are spellings: by their capitals, their script or their accents."""
    spelled = _capitalized(text)
    if any(_OTHER_SCRIPT.match(sign) and sign.isalpha() for sign in text.signs):
        spelled += text.having(f"{_OTHER_SCRIPT.pattern}{{2}}")
    if not spelled and text.signs.isdisjoint(ipa.ACCENTED_VOWELS):
        return False
    in_ipa = text.in_ipa
    # Alphabets such as Hausa's and Azeri's have some of the IPA's letters, but not in most words.
    if MOST.says(in_ipa, len(text.words)):
        return False
    verdict = CAPITALIZED.says(spelled, len(text.words))
    looks_plain = verdict is False and not text.is_common(in_ipa)
    if looks_plain and text.is_common(text.having(_ORTHOGRAPHIC)):
        verdict = _has_spelling_accents(text)
    if verdict is None:
        answers = {'`written="spelling"`': "if they are spellings", '`written="ipa"`': "if not"}
        raise in_doubt("whether the words are spellings, whose accents are no tones", answers)
    return verdict


def _capitalized(text: Text) -> int:
    """How many words begin with a capital, unless capitals are sounds and stand inside them too."""
    if not any(map(str.isupper, text.signs)):
        return 0
    parts = Counter(re.split(r"[ \n-]", text.lines)).items()
    first = sum(n for w, n in parts if len(w) > 2 and w.isalpha() and (w.istitle() or w.isupper()))
    inside = sum(n for w, n in parts if w[1:] != w[1:].lower() and not w.isupper())
    return first if MOST.says(first, first + inside) else 0


def _has_spelling_accents(text: Text) -> bool | None:
    """A spelling's accents are on few of its vowels, or on one letter. Tones fall on any vowel."""
    accented, vowels = Counter[str](), Counter[str]()
    for sign in sorted(text.signs & set(ipa.VOWELS)):
        letter, count = unicodedata.normalize("NFD", sign)[0], text.lines.count(sign)
        vowels[letter] += count
        accented[letter] += count if sign in ipa.ACCENTED_VOWELS else 0
    if not text.is_common(accented.total()):
        return False
    [(favourite, _)] = accented.most_common(1)
    if len(vowels) > 1:
        del accented[favourite], vowels[favourite]
    are_tones = ACCENTED.says(accented.total(), vowels.total())
    return None if are_tones is None else not are_tones


def accent_rows() -> dict[str, str]:
    """The rows that make a spelling's accents part of their letters."""
    return {HOST + accent: HOST + modifier for accent, modifier in _AS_MODIFIERS.items()}


def capital_rows(text: Text, profile: Profile) -> dict[str, str]:
    """The rows that read a spelling's capitals as a profile reads its small letters."""
    small = {sign.replace("İ", "i").lower() for sign in text.signs if sign.isalpha()}
    capitals = {s.upper(): s for s in sorted(small, reverse=True) if len(s.upper()) == 1}
    if "ı" in small or "İ" in text.signs:  # Turkish pairs İ with i, and I with ı
        capitals["İ"] = "i"
    if "ı" in small:
        capitals["I"] = "ı"
    accents = Profile(accent_rows())
    rows = {big: profile.rows.get(s, accents.apply(s)) for big, s in capitals.items() if big != s}
    for grapheme, sound in profile.rows.items():
        if len(grapheme) > 1 and grapheme.islower():
            rows |= dict.fromkeys((grapheme.title(), grapheme.upper()), sound)
    return rows


def has_own_segments(text: Text) -> bool:
    """Whether a spaced list's tokens are to be taken as typed, digits and all, as in `9 f`."""
    if not text.signs & set(f"{ipa.DIGITS}{ipa.JOINERS}{ipa.ENCLOSERS}*"):
        return False
    on_onsets = text.having(rf"^[^\s\d{ipa.VOWELS}]+\d+ ")  # where no tone is written
    symbolic = text.having(_SYMBOL) if has_symbols(text) else 0
    verdict = NUMBERED.says(max(on_onsets, symbolic), len(text.words))
    if verdict is None:
        answers = {
            '`written="symbols"`': "if they are",
            '`written="ipa"`': "if they are tones or marks",
        }
        raise in_doubt("whether digits and signs such as # are segments", answers)
    return verdict


def has_symbols(text: Text) -> bool:
    """Whether a list is in ASCII and its capitals or signs are sounds, as its digits then are."""
    if not any(re.match(_SYMBOL, sign) for sign in text.signs):
        return False
    return text.is_common(text.having(_SYMBOL)) and not text.is_common(text.having("[^\0-°]"))


def symbols_as_vowels(text: Text) -> dict[str, bool | None]:
    """For each symbol that is not IPA, whether it stands where vowels do. None is doubt.

    A vowel is mostly between consonants or edges, and a consonant mostly beside a vowel.
    """
    symbols = {sign for sign in text.signs if re.match(_SYMBOL, sign)}
    lines = text.lines
    if symbols and has_symbols(text):
        if mostly(text.having(" "), len(text.words)):
            # A digit on another sign is its stress or tone.
            lines = re.sub(r"(?<=\S)\d", "", lines)
        symbols |= {sign for sign in f"{ipa.DIGITS}#" if sign in lines}
    bare = re.sub(rf"[ .ˈˌ'\"%/\[\]{ipa.DIACRITICS}-]", "", lines) if symbols else ""
    found: dict[str, bool | None] = {}
    for symbol in sorted(symbols - set("_\\`")):
        sign, vowel = re.escape(symbol), f"[{ipa.VOWELS}]"
        other = rf"(?:(?![{re.escape(''.join(symbols))}]){ipa.CONSONANT}|\n)"
        beside = len(re.findall(f"{sign}(?:(?={vowel})|(?<={vowel}.))", bare))
        between = len(re.findall(f"{sign}(?<={other}.)(?={other})", f"\n{bare}"))
        if text.is_common(between + beside):
            found[symbol] = MOST.says(between, between + beside)
    return found


def script_of(text: Text, vowels: dict[str, bool | None]) -> str | None:
    """The shipped alphabet that reads the words, and best agrees on which symbols are vowels."""
    if not any(vowels.values()) or text.is_common(text.having(r" \S\d|^\S\d ")):
        return None
    # Any ASCII can be read as X-SAMPA, but T or Q may as well be an author's own sign.
    if not any(map(vowels.get, _SIGNATURE)) and not set(_AGREED).issuperset(vowels):
        return None

    def misfits(name: str) -> int:
        """A few are to be expected: the `S` of German `St` stands where a vowel might."""
        rows = Profile.shipped(name).rows
        return sum(v not in (None, is_nucleus(rows[s])) for s, v in vowels.items() if rows.get(s))

    words = Counter(text.words).items()
    for name in sorted(SCRIPTS, key=misfits):
        if MOST.says(misfits(name), len(vowels)) is not False:
            break
        covers = Profile.shipped(name).covers
        verdict = COVERED.says(sum(n for word, n in words if covers(word)), len(text.words))
        if verdict is None:
            answers = {f'`written="{name}"`': "if they are", '`written="symbols"`': "if not"}
            raise in_doubt(f"whether the words are in {SCRIPTS[name]}", answers)
        if verdict:
            return name
    return None
