"""Words drawn from a model, with spellings that readers will pronounce as meant."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np

from fsa.errors import InputError, notify
from fsa.files import PathLike
from fsa.models.model import Model
from fsa.spelling.speller import Speller
from fsa.spelling.writer import FAULTLESS
from fsa.tables import frame
from maxent.english.models import load_model
from maxent.english.spellings import as_speller
from maxent.stimuli.orthography import Orthography

if TYPE_CHECKING:
    from pandas import DataFrame

_ROUNDS = 12


def spelled_sample(
    count: int,
    seed: int | None = None,
    model: Model | PathLike = "english",
    speller: Speller | PathLike = "spellings",
    **conditions: Any,
) -> DataFrame:
    """`Model.sample`, given also that the word has a spelling which is read back as meant.

    It is rejection sampling. So it leaves out what the language's spelling cannot show, such as an
    unusual stress, and is not a sample of the model itself.

    Args:
        count: The number of words.
        seed: Makes the draw repeatable.
        model: A model, or what `load_model` takes.
        speller: A speller of the same language, likewise.
        conditions: Those of `Model.sample`.

    Returns:
        `word`, `spelling`, and `read_back`, the probability that a reader would say the word.

    Example:
        >>> drawn = maxent.spelled_sample(3, seed=0, length=4)
        >>> maxent.pronounce(drawn.spelling).transcription.tolist() == drawn.word.tolist()
        True
    """
    loaded, spelled = (
        model if isinstance(model, Model) else load_model(model),
        Orthography(as_speller(speller)),
    )
    words = loaded.sample(count, seed, **conditions)
    random, failed = np.random.default_rng(seed), np.flatnonzero(spelled.faults(words) != FAULTLESS)
    tried = len(words)
    with suppress(InputError):  # there may be no more distinct words
        for _ in range(_ROUNDS):
            if not len(failed):
                break
            if conditions.get("distinct"):
                conditions["exclude"] = [*conditions.get("exclude", ()), *words]
            # Enough to replace them all, at the rate of success so far.
            size = len(failed) * min(tried // (count - len(failed) + 1) + 1, _ROUNDS)
            more = loaded.sample(size, int(random.integers(1 << 62)), **conditions)
            good = np.flatnonzero(spelled.faults(more) == FAULTLESS)[: len(failed)]
            for row, other in zip(failed.tolist(), good.tolist(), strict=False):
                words[row] = more[other]
            failed, tried = failed[len(good) :], tried + size
    if tried > count:
        said = "words that no likely spelling would be read as were drawn again"
        said += f", but {len(failed):,} are left" if len(failed) else ""
        notify(f"{said}; `no_spelling=True` draws from the model alone")
    return frame({"word": words, **spelled.columns(words)})
