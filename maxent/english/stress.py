"""Gives stress to English words that were written without it."""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from fsa.models.base import BaseModel
from fsa.models.completion import completed
from fsa.words.batch import Batch
from fsa.words.lexicon import Lexicon
from maxent.english.dictionary import cmudict, is_arpabet
from maxent.english.models import load_model


def with_stress(words: Lexicon, model: BaseModel) -> Lexicon:
    """The words, with those that leave their stress open written out in full."""
    reader = replace(model.reader, stress="open")
    with words.locating():
        batch = reader.attempt(words.words).batch
    batch = Batch(batch.labels[batch.labels != reader.tokens.mark])
    # `Tokens` numbers the segments first, then the syllable mark, then the open segments.
    is_open = batch.labels > reader.tokens.mark
    rows = np.flatnonzero(batch.count(is_open))
    if not len(rows):
        return words
    # A word's open vowels are its bases, which the English model reads whatever our labels are.
    english, real = _english_and_dictionary()
    tokens = english.reader.read(reader.tokens.spell(batch.take(rows)))
    stressed = completed(tokens, english, real)
    result = np.array(words.words, object)
    result[rows] = stressed.spell(english.inventory.segments)
    return replace(words, words=result.tolist())


def with_stress_in_ipa(words: Lexicon, model: BaseModel) -> Lexicon:
    """The same for the words in IPA, which often has no stress, if the model cannot sum over it."""
    table = model.inventory
    if model.reader.stress == "open" or not (is_arpabet(table) and table.has_stress):
        return words
    rows = [row for row, word in enumerate(words.words) if model.reader.translates(word)]
    if not rows:
        return words
    result = np.array(words.words, object)
    result[rows] = with_stress(words.take(rows), model).words
    return replace(words, words=result.tolist(), changed=words.changed | {*rows})


@cache
def _english_and_dictionary() -> tuple[Any, Batch]:
    """The English model, and the dictionary in its segments."""
    english = load_model()
    return english, english.encoding.segments(cmudict())
