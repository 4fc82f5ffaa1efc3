"""`syllables`: a row for each syllable of a list, or for each kind of syllable or of part."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from fsa.arrays import Array, owners_of
from fsa.division.syllables import Categories
from fsa.files import PathLike
from fsa.formats.inventories import Features
from fsa.models.base import BaseModel
from fsa.tables import Columns, frame
from fsa.words.lexicon import Lexicon
from fsa.words.rows import report, results
from maxent.division.syllabification import Syllabified, as_syllabified
from maxent.division.syllable_counts import check_counted, inventory

if TYPE_CHECKING:
    from pandas import DataFrame


def syllables(
    words: Syllabified | Lexicon | Iterable[str],
    model: BaseModel | PathLike | None = None,
    count: str | None = None,
    features: Features = None,
) -> DataFrame:
    """Each syllable's onset, nucleus, coda, stress, weight and shape; or how common each kind is.

    Args:
        words: Transcriptions, whose own syllable marks are respected; or what `syllabify` gives.
        model: What divides them where the marks do not: a divider, any other model, or what
            `load_model` takes. By default ARPAbet gets the English divider, and any other list
            one that is fitted to itself.
        count: `onsets`, `codas`, `nuclei`, `shapes`, `syllables`, `rimes`, `weights`, `stresses`
            or `tones`, for a row for each distinct one.
        features: A feature table for that fit, if the words are neither IPA nor ARPAbet.

    Returns:
        `word`; its `other_columns`, or else any `spelling` and `frequency`; `number`, `syllables`,
        `position`, `syllable`, `onset`, `nucleus`, `coda`; `stress` and `tone` if the words show
        them; `weight`, `morae`, `shape` and the division's `probability`. A word that cannot be
        read has one row, in which `problem` says why.

        With `count`: the kind, `types`, `share`, and the types in each position; the same for
        `tokens` if the words have frequencies; and an `example`.

    Example:
        >>> maxent.syllables(["pan.taː"])[["onset", "nucleus", "coda", "shape"]].values.tolist()
        [['p', 'a', 'n', 'CVC'], ['t', 'aː', '', 'CVV']]
    """
    check_counted(count)
    divided = as_syllabified(words, model, features)
    if count is None:
        return _rows(divided)
    report(divided.lexicon, divided.problems)
    return frame(inventory(divided, count))


def _rows(words: Syllabified) -> DataFrame:
    found = words.syllables
    owners = owners_of(np.maximum(found.sizes, 1))  # (rows,): a word with no syllable keeps one
    is_syllable = found.sizes[owners] > 0

    def numbers(values: Array) -> Array:
        cells = np.zeros(len(owners), values.dtype)
        cells[is_syllable] = values
        return cells

    def texts(kinds: Categories) -> list[str]:
        return Categories(numbers(kinds.codes), kinds.names or [""]).texts()

    columns: Columns = {"number": numbers(found.numbers), "syllables": found.sizes[owners]}
    for name in "position", "syllable", "onset", "nucleus", "coda", "stress", "tone", "weight":
        cells = texts(getattr(found, name))
        if name not in ("stress", "tone") or any(cells):
            columns[name] = cells
    columns |= {"morae": numbers(found.morae), "shape": texts(found.shape)}
    columns["probability"] = words.breaks.probabilities[owners]
    return results(_with_own_columns(words.lexicon), columns, words.problems, owners=owners)


def _with_own_columns(lexicon: Lexicon) -> Lexicon:
    """A list that has no other columns gets its spellings and frequencies as such."""
    if lexicon.other_columns:
        return lexicon
    own: Columns = {} if lexicon.spellings is None else {"spelling": lexicon.spellings}
    if lexicon.frequencies is not None:
        counts = np.asarray(lexicon.frequencies, float)
        is_whole = np.isfinite(counts).all() and (counts % 1 == 0).all() and counts.max() < 2**53
        own["frequency"] = (counts.astype(np.int64) if is_whole else counts).tolist()
    return replace(lexicon, other_columns=own)
