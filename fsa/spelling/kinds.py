"""Tells a spelling from a transcription, by that word alone."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from string import ascii_letters

from fsa.sheets.cells import has_ipa_letter
from fsa.spelling.letters import folded
from fsa.spelling.speller import Speller
from fsa.words.reader import WordReader

_LETTER, _DIGIT = re.compile(r"[^\W\d_]"), re.compile(r"\d")


def is_bare(word: str) -> bool:
    """Whether a word has a letter, and is not in slashes or brackets."""
    return bool(_LETTER.search(word)) and word[0] not in "/["


def may_be_spelling(word: str, reader: WordReader, speller: Callable[[], Speller]) -> bool:
    """Whether nothing in a bare word shows it to be a transcription.

    Args:
        word: The word.
        reader: What would read it as a transcription.
        speller: Gives the speller, which is loaded only if the word needs it.
    """
    if reader.from_ipa and word in reader.inventory.variants:  # ARPAbet's K is a segment
        return False
    if word.isascii() and word.isalpha():
        return True
    own = speller()
    if word in own.dictionary:
        return True
    if _DIGIT.search(word):  # a stress or a tone
        return False
    if " " in word and (" " not in own.alphabet or reader.is_own(word)):
        return False
    return not _has_phonetic_sign(word, reader, own)


def _has_phonetic_sign(word: str, reader: WordReader, speller: Speller) -> bool:
    """Whether a word has a sign that the spelling lacks, and that the IPA or the segments have.

    An accented letter such as é is no such sign, but a mark that stands apart, as in n̩, is.
    """
    (letters,) = folded([word], speller.dictionary.dotless)
    foreign = {*letters} - {*speller.alphabet, *ascii_letters}
    foreign &= {*unicodedata.normalize("NFC", letters)}
    signs = "".join(foreign)
    is_mark = any("\u0300" <= sign <= "\u036f" for sign in foreign)
    return (
        is_mark or has_ipa_letter(signs) or not foreign.isdisjoint("".join(reader.inventory.sounds))
    )
