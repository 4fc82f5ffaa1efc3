"""Pronounces the spellings among a model's words. A list with no speller is taken for English."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import cache

from fsa.errors import InputError, notify, quote
from fsa.files import PathLike
from fsa.models.base import BaseModel
from fsa.sheets.cells import has_ipa_letter
from fsa.spelling.kinds import is_bare, may_be_spelling
from fsa.spelling.speller import Speller
from fsa.words.lexicon import Lexicon
from fsa.words.reader import WordReader
from fsa.words.rows import prepared
from maxent.english.dictionary import is_arpabet
from maxent.english.models import load_model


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

    Args:
        words: Transcriptions. If they have a speller or the model is English, spellings too.
        reader: The model's.
        strict: Refuse a word in plain letters if others are transcriptions, as it may be one too.
    """
    lexicon, is_english = prepared(words, reader), is_arpabet(reader.inventory)
    own, texts = lexicon.speller, lexicon.words
    if own is None and not is_english:
        return lexicon

    def speller() -> Speller:
        return own or english_speller()

    is_spelled = lexicon.written == "spelling"
    # English has no spaces in its words, and most lists are spaced ARPAbet.
    rows = [row for row, word in enumerate(texts) if own or is_spelled or " " not in word]
    rows = bare = [row for row in rows if row not in lexicon.sources and is_bare(texts[row])]
    if not is_spelled:
        if own is None:  # so that English IPA does not wait for the speller
            rows = [row for row in rows if not has_ipa_letter(texts[row])]
        rows = [row for row in rows if may_be_spelling(texts[row], reader, speller)]
        lexicon, rows = _without_doubtful(lexicon, rows, strict)
    if not rows:
        return lexicon
    if any(has_ipa_letter(texts[row]) and " " not in texts[row] for row in {*bare} - {*rows}):
        said = 'are read as spellings; give `written="ipa"` if they are IPA'
        lexicon.tell_of(
            rows, "spellings", lambda _, at: f"the words in plain letters ({at}) {said}"
        )
    if is_english and not is_arpabet(speller().inventory):
        notify("the model is of English, so it takes the speller's readings for English ones")
    return speller().transcribe(lexicon, rows)


def _without_doubtful(lexicon: Lexicon, rows: list[int], strict: bool) -> tuple[Lexicon, list[int]]:
    """Where a list's heading or its other words are IPA, only a capital shows a spelling.

    Any other of the `rows` is then a transcription if the heading says so, and else a problem.
    """
    others = set(range(len(lexicon))) - {*rows, *lexicon.problems} if strict else set()
    if not (lexicon.is_ipa or lexicon.beside_spellings or others):
        return lexicon, rows
    capitalized = [row for row in rows if lexicon.words[row] != lexicon.words[row].lower()]
    if lexicon.is_ipa or (lexicon.beside_spellings and lexicon.speller):
        return lexicon, capitalized
    reason = f", since {quote(lexicon.words[min(others)])} is a transcription" if others else ""
    texts, problems = list(lexicon), dict(lexicon.problems)
    for row in {*rows} - {*capitalized}:
        problems[row] = (
            f'{quote(texts[row])} may be a spelling or IPA{reason}; give `written="ipa"` or '
            '`written="spelling"`, or put IPA between slashes'
        )
        texts[row] = ""
    return replace(lexicon, words=texts, problems=problems), capitalized
