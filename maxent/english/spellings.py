"""Tells spellings from transcriptions, and pronounces them: by a list's speller, or as English."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from string import ascii_letters

from fsa.errors import InputError, quote
from fsa.files import PathLike
from fsa.models.base import BaseModel
from fsa.sheets.cells import has_ipa_letter, is_spaced
from fsa.spelling.letters import ACCENTS, folded
from fsa.spelling.speller import Speller
from fsa.words.lexicon import Lexicon
from fsa.words.reader import WordReader
from fsa.words.rows import prepared
from maxent.english.dictionary import is_arpabet
from maxent.english.models import load_model

_LETTER, _DIGIT = re.compile(r"[^\W\d_]"), re.compile(r"\d")


@cache
def english_speller() -> Speller:
    """The shipped speller, read once."""
    return load_model("spellings")


def as_speller(model: Speller | PathLike) -> Speller:
    """A speller, given one or what `load_model` takes."""
    if model == "spellings":
        return english_speller()
    loaded = model if isinstance(model, BaseModel) else load_model(model)
    if not isinstance(loaded, Speller):
        cause = "this model knows no spellings; give one that `fit_spellings` made"
        raise InputError(cause, None if loaded is model else str(model))
    return loaded


def transcribed(words: Iterable[str], reader: WordReader, strict: bool = False) -> Lexicon:
    """Words that are ready for a reader. Each spelling gives its listed or its likeliest reading.

    A word is a spelling unless its heading, its slashes, its spaces or its letters show that it is
    a transcription.

    Args:
        words: Transcriptions. If they have a speller or the model is English, spellings too.
        reader: The model's.
        strict: Refuse a word in plain letters if others are transcriptions, as it may be one too.
    """
    lexicon = prepared(words, reader)
    is_english = is_arpabet(reader.inventory)
    if lexicon.speller is None and not is_english:
        return lexicon
    is_spelled, texts, problems = lexicon.written == "spelling", list(lexicon), {}
    plain = [row for row in _unmarked(lexicon, reader, is_english) if row not in lexicon.sources]
    phonetic = set() if is_spelled else _phonetic(lexicon, plain, reader)
    rows = [row for row in plain if row not in phonetic]
    is_mixed = strict and len(rows) < len(lexicon) - len(lexicon.problems)
    if not is_spelled and (lexicon.is_ipa or lexicon.beside_spellings or is_mixed):
        doubtful = [i for i in rows if texts[i] == texts[i].lower()]  # IPA has no capitals
        rows = sorted({*rows} - {*doubtful})
        for index in doubtful:
            if lexicon.is_ipa or (lexicon.beside_spellings and not is_english):
                if is_english:  # so that `bit` is the word *beat*
                    texts[index] = f"/{texts[index]}/"
            else:
                texts[index], problems[index] = "", _in_doubt(texts[index])
        lexicon = replace(lexicon, words=texts, problems={**problems, **lexicon.problems})
    if not rows:
        return lexicon
    if phonetic:
        said = 'are read as spellings; give `written="ipa"` if they are IPA'
        lexicon.tell_of(
            rows, "spellings", lambda _, at: f"the words in plain letters ({at}) {said}"
        )
    return (lexicon.speller or english_speller()).transcribe(lexicon, rows)


def _unmarked(lexicon: Lexicon, reader: WordReader, is_english: bool) -> list[int]:
    """The rows that are not laid out as transcriptions."""
    is_spelled, words = lexicon.written == "spelling", lexicon.words
    if is_english and not is_spelled:  # K is a segment, and KAE1T a slip
        names = reader.inventory.variants
        rows = [row for row, word in enumerate(words) if " " not in word and word not in names]
        rows = [r for r in rows if not _DIGIT.search(words[r]) or _is_listed(words[r])]
    else:
        rows = [row for row, word in enumerate(words) if is_spelled or not is_spaced(word)]
    return [row for row in rows if _LETTER.search(words[row]) and words[row][0] not in "/["]


def _is_listed(word: str) -> bool:
    return word.isascii() and word in english_speller().dictionary


def _phonetic(lexicon: Lexicon, rows: list[int], reader: WordReader) -> set[int]:
    """Those rows that have a sign which the language's spelling lacks and its IPA may have."""
    rows = [row for row in rows if not lexicon.words[row].isascii()]
    letters = {*ascii_letters, *"'- ", *(lexicon.speller.alphabet if lexicon.speller else "")}
    texts = folded([lexicon.words[row] for row in rows], dotless=False)
    signs = {row: "".join({*text} - letters) for row, text in zip(rows, texts, strict=True)}
    others = [row for row, own in signs.items() if own and not has_ipa_letter(own)]
    if not others:
        return {row for row, own in signs.items() if own}
    # Such a word is a spelling if it is no IPA, or is a listed word with accents, as café is.
    unreadable = reader.attempt([lexicon.words[row] for row in others]).problems
    listed, bare = (
        (lexicon.speller or english_speller()).dictionary,
        dict.fromkeys(map(ord, ACCENTS)),
    )
    keys = dict(zip(rows, texts, strict=True))
    spelled = {
        row
        for place, row in enumerate(others)
        if place in unreadable
        or (lexicon.words[row].isalpha() and keys[row].translate(bare) in listed)
    }
    return {row for row, own in signs.items() if own} - spelled


def _in_doubt(word: str) -> str:
    return (
        f'{quote(word)} may be a spelling or IPA; give `written="ipa"` or `written="spelling"`, '
        "or put IPA between slashes"
    )
