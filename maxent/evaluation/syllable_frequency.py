"""How common the syllables of some words are in a lexicon."""

from __future__ import annotations

import numpy as np

from fsa.arrays import Array, owners_of
from fsa.errors import InputError, added_up, notices, notify, plural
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

    # The test words are measured after the lexicon's own, so that one can take another's values.
    kinds, wanted = known.syllables.syllable, asked.syllables.syllable
    numbers = {name: code for code, name in enumerate(kinds.names)}
    unattested = len(numbers)
    recoded = np.array([numbers.get(name, unattested) for name in wanted.names], np.intp)
    codes = np.append(kinds.codes, recoded[wanted.codes])  # (syllables,), as are the next two
    is_first = np.append(known.syllables.numbers, asked.syllables.numbers) == 1
    sizes = np.append(known.syllables.sizes, asked.syllables.sizes)
    owners = owners_of(sizes)

    columns: Columns = {"syllable_count": sizes}
    for suffix, weights in ("", np.ones(len(known.lexicon))), ("_token", known.frequencies()):
        if weights is not None:
            weights = np.append(weights, np.zeros(len(asked.lexicon)))[owners]
            logs = np.log1p(np.bincount(codes, weights))[codes]
            firsts = np.bincount(codes, weights * is_first)[codes] * is_first
            mean = np.bincount(owners, logs, len(sizes)) / np.maximum(sizes, 1)
            columns[f"mean_log_syllable_frequency{suffix}"] = mean
            columns[f"first_syllable_frequency{suffix}"] = np.bincount(owners, firsts, len(sizes))
    rows = _own_or_listed(known, asked)
    columns["first_syllable_frequency"] = columns["first_syllable_frequency"].astype(np.int64)
    if sizes[rows].all():
        return {name: values[rows] for name, values in columns.items()}
    return {name: np.where(sizes, values, np.nan)[rows] for name, values in columns.items()}


def _own_or_listed(known: Syllabified, asked: Syllabified) -> Array:
    """Each test word's row among the words of both lists: its own, or that of the same word.

    A word with no marks is divided as the lexicon divides it, if that is in just one way. Its
    stress and tone must be the same, unless it shows none.
    """
    rows = len(known.lexicon) + np.arange(len(asked.lexicon))
    is_open = asked.breaks.is_open & (asked.syllables.sizes > 0)
    waiting = [i for i in np.flatnonzero(is_open).tolist() if "." not in asked.lexicon.words[i]]
    full, bare = asked.syllables.divisions(True), asked.syllables.divisions(False)
    for prosody in True, False:
        some = {i: full[i].replace(" . ", " ") for i in waiting if prosody == (full[i] != bare[i])}
        ways: dict[str, dict[str, int]] = {sounds: {} for sounds in some.values()}
        for row, division in enumerate(known.syllables.divisions(prosody) if some else ()):
            found = ways.get(division.replace(" . ", " "))
            if found is not None and row not in known.problems:
                found[division] = row
        for index, sounds in some.items():
            if len(ways[sounds]) == 1:
                (rows[index],) = ways[sounds].values()
    return rows


def _check_sounds(words: Aligned) -> None:
    """Refuse, before any fit, a lexicon whose symbols do not show syllables."""
    if words.lexicon.written == "spelling":
        raise InputError("the lexicon is of spellings")
    if words.inventory.find_feature(*SYLLABIC_FEATURES) is None:
        raise InputError("it is not known which of the lexicon's symbols are vowels")


def _tell(known: Syllabified, asked: Syllabified, words: Aligned, is_default: bool) -> None:
    if (
        is_default
        and known.is_fitted
        and (known.breaks.is_open.any() or asked.breaks.is_open.any())
    ):
        notify("for syllable frequency, unmarked words are divided by a fit to the lexicon")
    if left_out := sorted(known.problems):
        notify(
            f"syllable frequency leaves out {len(left_out):,} of the lexicon's words "
            f"({known.lexicon.places(left_out)}): {known.problems[left_out[0]].partition(';')[0]}"
        )
    if lacking := sorted(asked.problems.keys() - words.problems - words.given.problems.keys()):
        notify(
            f"{plural(len(lacking), 'word has', 'of the words have')} no syllable measures "
            f"({asked.lexicon.places(lacking)}): {asked.problems[lacking[0]]}"
        )
