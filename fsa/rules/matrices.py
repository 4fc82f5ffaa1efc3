"""Feature matrices as people type them: `[+ voice -son]`, `[α back]`, `[LABIAL]`."""

from __future__ import annotations

import re

from fsa.errors import InputError, quote
from fsa.rules.sounds import Sounds
from fsa.segments.geometry import features_under, is_node

MARKED = {
    **dict.fromkeys("ː:", "+long"),
    **dict.fromkeys("\u0325\u030a", "-voice"),
    "\u0306": "-long",
    "ˈ": "+stress",
    "ˌ": "+stress,-mainstress",
    "\u0301": "+high_tone",
    "\u0300": "+low_tone",
    "\u0303": "+nasal",
    "\u0329": "+syllabic",
    "ʰ": "+spread_glottis",
    "ʼ": "+constricted_glottis",
    "ʷ": "+round",
    "ʲ": "+palatalized",
}
"""What a mark says of a class, as in Vː."""

_OTHER_NAMES = {
    "atr": "tense",
    "rounded": "round",
    "stressed": "stress",
    "spread": "spread_glottis",
    "constricted": "constricted_glottis",
    "del_rel": "delayed_release",
}
# An introductory course's terms, where the table has no feature of that name.
_TERMS = {
    "consonant": "C",
    "vowel": "V",
    "obstruent": "-sonorant",
    "voiceless": "-voice",
    "oral": "-nasal",
    "short": "-long",
    "lax": "-tense",
    "unrounded": "-round",
    "unstressed": "-stress",
    "mid": "-high -low",
    "sibilant": "+strident",
    "stop": "-sonorant -continuant -delayed_release",
    "affricate": "-sonorant -continuant +delayed_release",
    "fricative": "-sonorant +continuant",
    "liquid": "+consonantal +approximant",
    "glide": "-syllabic -consonantal +sonorant",
    "bilabial": "+consonantal +labial -labiodental",
    "dental": "+coronal +anterior +distributed -dorsal",
    "alveolar": "+coronal +anterior -distributed",
    "postalveolar": "+coronal -anterior +distributed -dorsal",
    "retroflex": "+coronal -anterior -distributed",
    "velar": "+consonantal -coronal +dorsal +high",
}
_LETTERS = {"alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "ɑ": "α"}
_ITEM = re.compile(
    rf"[\s,;]*([-+−–0]?)\s*([αβγδ]|{'|'.join(_LETTERS)})?\s*([^\s,;+−–αβγδ-][^\s,;+−–-]*)"
)


def matrix_values(inside: str, sounds: Sounds) -> tuple[str, ...]:
    """The items between a matrix's brackets, in the constraint notation and the table's names."""
    values, place = [], 0
    while inside[place:].strip(" \t,;"):
        if (item := _ITEM.match(inside, place)) is None:
            raise InputError(f"{quote(inside[place:].strip())} is no value; write +name or -name")
        sign, letter = re.sub("[−–]", "-", item[1]), _LETTERS.get(item[2], item[2] or "")
        name, place = item[3], item.end()
        # A name may go on after a space or a hyphen, as in spread glottis.
        for more in reversed(list(re.finditer(r"[^\s,;+−–-]+", inside[place:]))[:2]):
            longer = inside[item.start(3) : place + more.end()]
            if own := _feature(longer, sounds) or _feature(re.sub(r"[\s-]+", "_", longer), sounds):
                name, place = own, place + more.end()
                break
        if name in ("C", "V") and not sign + letter:
            values.append(name)
        elif name.lower() in _TERMS and not _feature(name, sounds):
            values += _term_values(sign + letter, name.lower(), sounds)
        elif is_node(sounds.plain, name) and not letter:
            raise InputError(f"{name} has no + or -; write α{name}, or name its features")
        else:
            name = _feature(name, sounds) or name
            features_under(sounds.plain, name)  # refuses an unknown one
            values.append((sign.strip("+0") + letter if letter else sign or "+") + name)
    return tuple(dict.fromkeys(values))


def _term_values(sign: str, term: str, sounds: Sounds) -> tuple[str, ...]:
    items = _TERMS[term]
    if sign == "-" and re.fullmatch(r"[-+]\w+", items):
        items = "+-"[items[0] == "+"] + items[1:]
    elif sign not in ("", "+"):
        raise InputError(f"{term} stands for [{items}], and has no other value; use features")
    return matrix_values(items, sounds)


def _feature(name: str, sounds: Sounds) -> str | None:
    own = sounds.plain.own_name
    return own(name) or own(name.replace(".", "")) or own(_OTHER_NAMES.get(name.lower(), name))
