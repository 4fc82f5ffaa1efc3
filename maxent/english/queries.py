"""`score`, `divide`, `pronounce` and `spell`, which default to the English models."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from fsa.division.divider import Divider
from fsa.files import PathLike
from fsa.models.base import BaseModel
from fsa.models.faults import worst_faults
from fsa.models.model import Engine
from fsa.spelling.breaks import spelled_divisions
from fsa.spelling.speller import Speller
from fsa.tables import frame
from fsa.words.rows import prepared
from maxent.english.dictionary import is_arpabet
from maxent.english.models import load_model
from maxent.english.spellings import as_speller, english_speller, transcribed
from maxent.english.stress import with_stress

if TYPE_CHECKING:
    from pandas import DataFrame


def score(
    words: Iterable[str],
    model: BaseModel | PathLike = "english",
    *,
    violations: bool = False,
    engine: Engine = "table",
    percentiles: bool = False,
    faults: bool = False,
) -> DataFrame:
    """`model.score`, which here takes English spellings too if the model is in ARPAbet.

    Args:
        words: Transcriptions or English spellings; or a `Lexicon` that has its own `speller`.
        model: A model, or what `load_model` takes.
        violations: Add a column for each constraint, or each part of a wordlikeness model.
        engine: `table`, or `pynini` to compose each word with the machines.
        percentiles: Add `percentile`, the percentage of the real words with as many segments that
            score no better.
        faults: Add `fault`, which says what costs most in each word below the 25th percentile.

    Returns:
        `word` as it was given, `penalty` and `logprob`; and `transcription` and `problem`, as in
        `fsa.Model.score`. For spellings, `found` is `looked up` or `predicted`.

    Example:
        >>> maxent.score(["cat", "K AE1 T"]).penalty.nunique()
        1
        >>> maxent.score(["B N IH1 K"], faults=True).fault[0]
        'starts with B N'
    """
    loaded: Any = model if isinstance(model, BaseModel) else load_model(model)
    return loaded.score(
        transcribed(words, loaded.reader),
        violations=violations,
        engine=engine,
        percentiles=percentiles,
        measures=[worst_faults] * faults,
    )


def divide(
    words: Iterable[str],
    model: BaseModel | PathLike = "divisions",
    best: int | None = None,
    *,
    violations: bool = False,
) -> DataFrame:
    """Divide words into syllables.

    Args:
        words: Transcriptions or English spellings. An English word with no stress gets that of
            the CMU dictionary, or else the English model's likeliest.
        model: A divider, any other model, or what `load_model` takes.
        best: Keep only so many divisions of each word.
        violations: Give each division a row for each cue that bears on it.

    Returns:
        `word`, `division` and `probability`, with each word's likeliest division first. For
        spellings, `spelled` has the breaks in the letters, and `found` is as in `score`.

    Example:
        >>> maxent.divide(["lemon"], best=1)[["division", "spelled"]].values.tolist()
        [['L EH1 . M AH0 N', 'le.mon']]
    """
    divider = Divider.of(model if isinstance(model, BaseModel) else load_model(model))
    divider = divider.overruled_by(words)
    given = prepared(words, divider.reader)
    spoken = transcribed(given, divider.reader)
    if is_arpabet(divider.inventory) and divider.inventory.has_stress:
        spoken = with_stress(spoken, divider)
    table = divider.divide(spoken, best, violations=violations)
    if not spoken.sources:
        return table
    columns = {name: np.asarray(table[name]) for name in table}
    columns = {name: c.tolist() if c.dtype.kind in "OU" else c for name, c in columns.items()}
    spellings = {(given.typed or ())[row]: given.words[row].strip() for row in spoken.sources}
    rows, shown = np.flatnonzero(columns["found"]).tolist(), np.full(len(table["word"]), "", object)
    shown[rows] = spelled_divisions(
        spoken.speller or english_speller(),
        [spellings[columns["word"][row]] for row in rows],
        [columns["division"][row] for row in rows],
    )
    notes = {name: columns.pop(name) for name in ("found", "problem") if name in columns}
    return frame({**columns, "spelled": shown.tolist(), **notes}, getattr(table, "index", None))


def pronounce(
    words: Iterable[str], model: Speller | PathLike = "spellings", best: int = 1
) -> DataFrame:
    """Predict how spellings are read. It is `Speller.pronounce`, by default for English.

    Args:
        words: Spellings, or a `Lexicon` that has them.
        model: A speller, or what `load_model` takes.
        best: The most readings to give for each.

    Returns:
        `word`, `transcription` and `probability`; and `listed`, for words of the dictionary.

    Example:
        >>> maxent.pronounce(["florp"]).transcription.tolist()
        ['F L AO1 R P']
    """
    return as_speller(model).pronounce(words, best)


def spell(
    words: Iterable[str], model: Speller | PathLike = "spellings", best: int = 1
) -> DataFrame:
    """Spell words so that they are read as meant. It is `Speller.spell`, by default for English.

    Args:
        words: Transcriptions.
        model: A speller, or what `load_model` takes.
        best: The most spellings to give for each.

    Returns:
        `word`, `spelling`, `probability` and `read_back`.

    Example:
        >>> maxent.spell(["/flɔɹp/"]).spelling.tolist()
        ['florp']
    """
    return as_speller(model).spell(words, best)
