"""Proposes a profile's rows for the signs that traditions use differently.

Each function infers one fact about a whole list, by a wide margin, and refuses in between. A sign
that is rare, or that the user's feature table lists, is never a reason to refuse.
"""

from __future__ import annotations

import re
import unicodedata

from fsa.margins import MOST, Margin
from fsa.segments import ipa
from fsa.words.evidence import Text, in_doubt
from fsa.words.profile import HOST

ProfileRows = dict[str, str]

ONE_IN_A_WORD = Margin(0.6, 0.9)
"""The share of the longer words with just one apostrophe. Nearly every word has one stress."""
BEFORE_ONSETS = Margin(0.1, 0.2)
"""The share of the apostrophes that begin a word before a consonant, as no ʔ or ejective does."""
AFTER_VOICED = Margin(0.02, 0.1)
"""The share of the apostrophes after a voiced obstruent, which cannot be ejective."""
OTHERWISE = Margin(0.05, 0.1)
"""How often a list writes the same thing in the IPA's way, for each time that it uses the sign."""
ALONE = Margin(0.1, 0.25)
"""The share of the tokens of y that have no vowel beside them, and so must be nuclei."""
UNFOLLOWED = Margin(0.05, 0.2)
"""The share of some marks that lack what must follow: a prenasal's stop, or a stress's vowel."""

_OPENING = "ʻ‘"  # the ʻokina, or ʿayn, or what a word processor makes of an initial '
_SIGNS = f"{ipa.APOSTROPHES}ʼ{_OPENING}"  # of these, only ' and ’ are ever stress
_VOWEL = f"[{ipa.VOWELS}]"
_MARKS = rf"[{ipa.DIACRITICS}{ipa.TONE_MARKS}'ˈˌ.\d ]*"
_UMLAUTS = {"ä": "æ", "ö": "ø", "ü": "y"}
_MACRON = "\u0304"
_ACUTES_AS_ONE = 5  # an acute may be stress, so it is weaker evidence of tone than a grave
_MACRON_VOWELS = "".join(v for v in ipa.VOWELS if _MACRON in unicodedata.normalize("NFD", v))


def stress_rows() -> ProfileRows:
    """The rows of a list whose apostrophes are stress marks."""
    return dict.fromkeys(ipa.APOSTROPHES, "ˈ")


def glottal_rows(signs: str = _SIGNS) -> ProfileRows:
    """The rows of a list whose apostrophes are ʔ, unless they follow a consonant."""
    return dict.fromkeys(signs, "ʔ") | {HOST + sign: HOST + sign for sign in signs}


def apostrophes(text: Text, may_be_stress: bool) -> ProfileRows:
    """Stress; or a glottal stop where it follows no consonant; or else part of its letter."""
    listed = " ".join(text.listed)
    is_listed = any(sign in listed for sign in _SIGNS)
    if text.signs.isdisjoint(_SIGNS):  # then a scored word's apostrophe is for the list's ˈ
        return stress_rows() if not is_listed and ("ˈ" in text.signs or "ˈ" in listed) else {}
    are_common = text.is_common(text.having(f"[{_SIGNS}]"))
    if may_be_stress and are_common and not is_listed and are_stress(text):
        return stress_rows()
    marked = "\n".join(filter(re.compile(f"[{_SIGNS}]").search, text.words))
    hosts = re.findall(rf"({ipa.CONSONANT}[{ipa.DIACRITICS}]*? ?)?[{_SIGNS}]", marked)
    bare = hosts.count("")
    if not bare or re.search(f"{_VOWEL}[{_SIGNS}]", listed):
        return {}
    has_its_own = text.shows(OTHERWISE, text.lines.count("ʔ"), bare)
    if has_its_own is None and text.is_common(bare) and not is_listed:
        answers = {'`read="\'=ʔ"`': "if it is", '`read="\'=ʼ"`': "if it is a mark on its letter"}
        raise in_doubt("whether ' is a glottal stop, as the list has ʔ too", answers)
    if has_its_own is not False:
        return {}
    # Transliterations of Arabic and Hebrew turn the apostrophe round for ʿayn.
    turned, plain = (text.having(rf"\w[{signs}]") for signs in (_OPENING, "'’ʼ"))
    are_two = text.is_common(turned) and text.is_common(plain)
    return glottal_rows() | (dict.fromkeys(_OPENING, "ʕ") if are_two else {})


def are_stress(text: Text) -> bool:
    """Stress is written before its syllable or before its vowel, once in each longer word."""
    mark, lines = f"[{ipa.APOSTROPHES}]", text.lines.replace(" ", "")
    packed = Text(lines)
    total = packed.count(mark)
    stranded = packed.count(rf"{mark}[^{ipa.VOWELS}A-Z@\d\u0329\n]*$")  # with no vowel to stress
    if not total or packed.shows(UNFOLLOWED, stranded, total):
        return False
    longer = Text("".join(re.findall(f"(?m)^.*{_VOWEL}.*{_VOWEL}.*\n", lines)) or lines)
    once = longer.count(rf"^[^{ipa.APOSTROPHES}\n]*{mark}[^{ipa.APOSTROPHES}\n]*$")
    # Each verdict from here on is True, False, or None for doubt.
    is_everywhere = ONE_IN_A_WORD.says(once, len(longer.words))
    at_onsets = packed.count(rf"(?<![^\n/\[.{ipa.TONE_MARKS}]){mark}{ipa.CONSONANT}")
    before_onsets = BEFORE_ONSETS.says(at_onsets, total)
    after_voiced = AFTER_VOICED.says(packed.count(f"[bdgɡvzʒ]{mark}"), total)
    after_sonorants = packed.count(f"[mnŋɲlɫrɾʁjw]{mark}")
    before_vowels = MOST.says(packed.count(f"{ipa.CONSONANT}[{ipa.DIACRITICS}]*{mark}"), total)
    stands_as_stress = before_onsets or (after_voiced and before_vowels)
    if stands_as_stress and is_everywhere is not False:
        return True
    # Before vowels it could still be stress, if it is in every word and follows any consonant.
    could_be = is_everywhere is not False and before_vowels is not False and after_sonorants
    if before_onsets is False and not could_be:
        return False
    answers = {'`read="\'=ˈ"`': "for stress", '`read="◌\'=◌ʼ"`': "for glottalised consonants"}
    raise in_doubt("what ' marks", answers | {'`read="\'=ʔ"`': "for a glottal stop"})


def macron_rows() -> ProfileRows:
    """The row of a list whose macrons are length."""
    return {HOST + _MACRON: f"{HOST}ː"}


def macrons(text: Text) -> ProfileRows:
    """Length, as in Latin, unless the list has other tones or another way to write length."""
    if text.signs.isdisjoint(_MACRON_VOWELS + _MACRON):
        return {}
    apart = unicodedata.normalize("NFD", text.lines)
    vowels = re.findall(f"({_VOWEL})[\u0300-\u036f]*?{_MACRON}", apart)
    if not vowels:
        return {}
    # An acute that is stress falls on long vowels too, and a high tone never shares with a mid.
    acutes = 0 if re.search("\u0304\u0301|\u0301\u0304", apart) else apart.count("\u0301")
    others = max(apart.count("\u0300"), ipa.standard(apart).count("ː"), acutes / _ACUTES_AS_ONE)
    are_tones = text.shows(OTHERWISE, others, len(vowels))
    if are_tones is None and text.is_common(len(vowels)) and not text.listed:
        answers = {'`read="◌̄=◌ː"`': "for length", '`read="◌̄=◌̄"`': "for a mid tone"}
        raise in_doubt("what a macron marks", answers)
    if are_tones is not False:
        return {}
    long = {unicodedata.normalize("NFC", v + _MACRON): f"{v}ː" for v in sorted(set(vowels))}
    return long | macron_rows()


def glide_y(text: Text) -> ProfileRows:
    """y is a glide, as Americanists and Africanists have it, if it is hardly ever a nucleus."""
    y, vowel = "y(?!\u032f)", f"[{ipa.VOWELS.replace('y', '')}]"
    if "y" not in text.signs or text.listed.get("y") or not (total := text.count(y)):
        return {}
    # A length mark or a tone after y shows that the next vowel is in another syllable.
    onset = rf"{y}(?![ː:]| ?[{ipa.TONE_MARKS}\d]){_MARKS}{vowel}"
    beside = text.count(f"(?={onset})") + text.count(f"{vowel}{_MARKS}(?!{onset}){y}(?![ː:])")
    is_vowel = text.shows(ALONE, total - beside, total)
    if MOST.says(text.having(f"{_VOWEL}|\u0329"), len(text.words)) is False:
        is_vowel = False  # in a list of onsets nothing is a nucleus
    elif not is_vowel:
        # A list that has j for the glide, and other front rounded sounds, is in the IPA.
        in_ipa = text.shows(OTHERWISE, min(text.count("j"), text.count("[ɥʏøœ]")), total)
        is_vowel = is_vowel if in_ipa is False else in_ipa
    if is_vowel is None and text.is_common(text.having("y")) and "y" not in text.listed:
        answers = {'`read="y=j"`': "if it is a glide", '`read="y=y"`': "if it is a vowel"}
        raise in_doubt("what y is, as it often stands beside a vowel", answers)
    if is_vowel is not False:
        return {}
    glides = text.lines.count("j")
    if "j" in text.listed and "y" not in text.listed:
        glides += total  # the table's choice of j weighs as much as all the list's y
    if not glides or not text.is_common(total):
        return {} if glides else {"y": "j"}
    # Where y is the usual glide, j is left for the affricate. Else y has to differ from it.
    is_usual = MOST.says(total, total + glides) is not False and "j" in text.signs
    return {"y": "j", "j": "d͡ʒ"} if is_usual and "ʒ" not in text.signs else {"y": "y\u032f"}


def prenasals(text: Text) -> ProfileRows:
    """A spaced list may cut aᵐba as `aᵐ b a`, as WikiPron does, or mean a nasal vowel by aⁿ."""
    if text.signs.isdisjoint(ipa.PRENASAL):
        return {}
    pattern = rf"{_VOWEL}[{ipa.DIACRITICS}]*?([{ipa.PRENASAL}])(?![^ \n])( {ipa.CONSONANT})?"
    found = re.findall(pattern, text.lines)
    stranded = [(nasal, consonant) for nasal, consonant in found if consonant]
    rows = {nasal + consonant: nasal + consonant.strip() for nasal, consonant in sorted(stranded)}
    are_on_vowels = text.shows(UNFOLLOWED, len(found) - len(stranded), len(found))
    if are_on_vowels is None and rows and text.is_common(len(found)) and not text.listed:
        moves = " ".join(f'`read="{grapheme}={sound}"`' for grapheme, sound in rows.items())
        stays = " ".join(f'`read="{nasal}={nasal}"`' for nasal in sorted(dict(found)))
        answers = {moves: "if they go with the next consonant", stays: "if not"}
        raise in_doubt("whether raised nasals are marks on their vowels", answers)
    return {} if are_on_vowels or (are_on_vowels is None and text.listed) else rows


def umlauts(text: Text) -> ProfileRows:
    """Beside plain letters ä, ö and ü are front vowels. Beside the IPA's they are centralised."""
    rows = {sign: sound for sign, sound in _UMLAUTS.items() if sign in text.signs}
    if not rows or text.listed or not text.is_common(text.having("[äöü]")):
        return {}
    in_ipa = MOST.says(text.in_ipa, len(text.words))
    if in_ipa is None:
        fronts = " ".join(f'`read="{sign}={sound}"`' for sign, sound in rows.items())
        answers = {fronts: "if they are front vowels", '`written="ipa"`': "if centralised"}
        raise in_doubt(f"what {' '.join(rows)} stand for", answers)
    return {} if in_ipa else rows


def stray_prosody(text: Text) -> ProfileRows:
    """A few accents, digits or stress marks do not make a language's tones or stresses."""
    rows: ProfileRows = {}
    listed = unicodedata.normalize("NFD", " ".join(text.listed))
    tones = [*ipa.TONE_ACCENTS, *ipa.TONE_MARKS, *ipa.DIGITS]
    parts = {sign: set(unicodedata.normalize("NFD", sign)) for sign in text.signs}
    for marks in ipa.STRESS_MARKS, tones:
        signs = [s for s in text.signs if s in marks or s in ipa.ACCENTED_VOWELS]
        signs = [sign for sign in signs if not parts[sign].isdisjoint(marks)]
        if not signs or any(mark in listed for mark in marks):
            continue
        if not text.is_common(text.having(f"[{''.join(signs)}]")):
            used = [mark for mark in marks if any(mark in parts[sign] for sign in signs)]
            rows |= {HOST + mark if mark in ipa.TONE_ACCENTS else mark: "" for mark in used}
    return rows


def usual_rows(text: Text, may_be_stress: bool = True) -> ProfileRows:
    """The rows for the signs that any kind of list may use in its own way."""
    return apostrophes(text, may_be_stress) | macrons(text) | glide_y(text) | prenasals(text)
