"""The CMU Pronouncing Dictionary."""

from __future__ import annotations

import re
from functools import cache

from fsa.errors import InputError
from fsa.formats.wordlists import read_lexicon
from fsa.segments.inventory import Inventory
from fsa.segments.segment import without_stress
from fsa.words.lexicon import Lexicon

_CHECKED = "AE1", "AH1", "EH1", "IH1", "UH1"
_FULL_VOWEL = re.compile("(?<!AH|IH|ER)0")  # its stress digit


def is_arpabet(inventory: Inventory) -> bool:
    """Whether an inventory has the segments that the dictionary's words need."""
    return {"AH", "IH", "NG", "DH"} <= inventory.by_base.keys()


def pronunciations(lexicon: Lexicon) -> dict[str, list[str]]:
    """A lexicon's pronunciations under their lower-case spellings."""
    if lexicon.spellings is None:
        raise InputError("the lexicon has no spellings; add a column named word", lexicon.source)
    found: dict[str, list[str]] = {}
    for spelling, word in zip(lexicon.spellings, lexicon.words, strict=True):
        found.setdefault(spelling.lower(), []).append(word)
    return found


@cache
def cmudict() -> Lexicon:
    """The dictionary as a word list, read once."""
    return read_lexicon("cmudict")


@cache
def dictionary() -> dict[str, list[str]]:
    """The dictionary's pronunciations under their spellings, with the citation form first."""
    found = pronunciations(cmudict())
    for variants in found.values():
        if variants[0].count("1") != 1:
            place, form = _citation_form(variants)
            variants[:] = form, *variants[:place], *variants[place + 1 :]
    return found


def citation_forms_first() -> Lexicon:
    """The dictionary as the shipped speller has it, so that a word's citation form is looked up."""
    entries = [(spelling, word) for spelling, words in dictionary().items() for word in words]
    spellings, words = zip(*entries, strict=True)
    return Lexicon(words, spellings=spellings, source="cmudict")


def _citation_form(variants: list[str]) -> tuple[int, str]:
    """The variant to use where the first has no main stress or several, and its form with one.

    A word said alone has just one main stress, and does not end in a stressed checked vowel. The
    best variant is the first that is listed so, or else the first that can be stressed so.
    """
    places = list(range(len(variants)))
    if "1" in variants[0]:  # it is no weak form, so other segments may be another word: `tv`, `mit`
        places = [i for i in places if without_stress(variants[i]) == without_stress(variants[0])]
    forms = [_with_one_main_stress(variant) for variant in variants]

    def faults(place: int) -> tuple[bool, bool]:
        form = forms[place]
        return "1" not in form or form.endswith(_CHECKED), form != variants[place]

    best = min(places, key=faults)
    return best, forms[best]


def _with_one_main_stress(word: str) -> str:
    """Of several main stresses the last stays, as in *thirteen*, and the rest become secondary.

    With none, the first secondary stress is raised; or else the first full vowel, or the first.
    """
    if "1" in word:
        return word.replace("1", "2", word.count("1") - 1)
    if "2" in word:
        return word.replace("2", "1", 1)
    stressed, found = _FULL_VOWEL.subn("1", word, count=1)
    return stressed if found else word.replace("0", "1", 1)
