"""How common the syllables of some words are in a lexicon."""

from __future__ import annotations

import numpy as np

from fsa.arrays import Array
from fsa.errors import InputError, added_up, notices, notify
from fsa.files import PathLike
from fsa.formats.inventories import trainable
from fsa.models.base import BaseModel
from fsa.segments.inventory import SYLLABIC_FEATURES
from fsa.tables import Columns
from fsa.words.lexicon import Lexicon
from maxent.division.syllabification import Syllabified, syllabify
from maxent.evaluation.alignment import Aligned


def syllable_measures(
    train: Lexicon, test: Lexicon, words: Aligned, model: BaseModel | PathLike | None
) -> Columns:
    """The syllable columns of `measures`, or none, with a notice, if the lexicon has no syllables.

    Args:
        train: The lexicon as it was given.
        test: The words to measure, likewise.
        words: Both, as the other measures read them.
        model: Divides both, in place of the one that `syllabify` chooses.
    """
    try:
        if model is None:
            _check_sounds(words)
        with notices(lambda notice: None), added_up():  # the first reading has said it all
            known = syllabify(trainable(train), model)
            asked = Syllabified.of(test, known.divider)
        if not len(known.syllables):
            raise known.lexicon.error(*min(known.problems.items()))
    except InputError as error:
        if model is not None:
            raise
        notify(f"there are no syllable measures without a `model`: {error.message}")
        return {}
    _tell(known, asked, words, model is None)

    kinds, wanted = known.syllables.syllable, asked.syllables.syllable
    codes = {name: code for code, name in enumerate(kinds.names)}
    # One more code stands for the syllables that the lexicon lacks.
    looked_up = np.array([codes.get(name, len(codes)) for name in wanted.names], int)[wanted.codes]
    owners, sizes = asked.syllables.owners, asked.syllables.sizes
    begins, is_first = known.syllables.numbers == 1, asked.syllables.numbers == 1

    def by_word(values: Array, chosen: Array | slice = slice(None)) -> Array:
        sums = np.bincount(owners[chosen], values[looked_up[chosen]], len(sizes))
        return sums if sizes.all() else np.where(sizes > 0, sums, np.nan)

    weightings = {"": np.ones(len(known.lexicon)), "_token": known.frequencies()}
    columns: Columns = {"syllable_count": sizes if sizes.all() else np.where(sizes, sizes, np.nan)}
    for suffix, weights in weightings.items():
        if weights is not None:
            weights = weights[known.syllables.owners]
            anywhere = np.bincount(kinds.codes, weights, len(codes) + 1)
            initially = np.bincount(kinds.codes[begins], weights[begins], len(codes) + 1)
            mean = by_word(np.log1p(anywhere)) / np.maximum(sizes, 1)
            columns[f"mean_log_syllable_frequency{suffix}"] = mean
            columns[f"first_syllable_frequency{suffix}"] = by_word(initially, is_first)
    return columns


def _check_sounds(words: Aligned) -> None:
    """Refuse, before any fit, a lexicon whose symbols do not show syllables."""
    if words.lexicon.written == "spelling":
        raise InputError("the lexicon is of spellings")
    if words.inventory.find_feature(*SYLLABIC_FEATURES) is None:
        raise InputError("it is not known which of the lexicon's symbols are vowels")


def _tell(known: Syllabified, asked: Syllabified, words: Aligned, is_default: bool) -> None:
    if is_default and known.is_fitted and (known.is_open.any() or asked.is_open.any()):
        notify("for syllable frequency, unmarked words are divided by a fit to the lexicon")
    if left_out := sorted(known.problems):
        notify(
            f"syllable frequency leaves out {len(left_out):,} of the lexicon's words "
            f"({known.lexicon.places(left_out)}): {known.problems[left_out[0]]}"
        )
    if lacking := sorted(asked.problems.keys() - words.problems - words.given.problems.keys()):
        notify(
            f"{len(lacking):,} of the words have no syllable measures "
            f"({asked.lexicon.places(lacking)}): {asked.problems[lacking[0]]}"
        )
