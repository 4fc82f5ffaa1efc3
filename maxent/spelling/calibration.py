"""Temperature scaling (Guo and others 2017): a speller is to be as sure as it is right."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from fsa.machines.trie import word_numbers
from fsa.spelling.transducer import Transducer
from fsa.words.batch import Batch

_TEMPERATURES = np.array([0.7, 1.0, 1.4, 2.2])
_PRIOR_WORDS = 100  # the recipe's own temperature counts for as much as so many held-out words


def calibrate(transducer: Transducer, words: Batch, truth: Batch) -> tuple[float, dict[str, Any]]:
    """The temperature at which the likeliest readings' mean probability is their accuracy.

    Args:
        transducer: One that has not learned these words.
        words: Spellings, with one for each variant.
        truth: Their transcriptions.

    Returns:
        The temperature, and the figures of the test.
    """
    readable = np.flatnonzero(~words.any(~transducer.pairs.has(words.labels)))
    trials = [replace(transducer, temperature=t).best(words.take(readable)) for t in _TEMPERATURES]
    confidences = np.array([trial.probabilities.sum() / len(words) for trial in trials])
    rows, is_right = readable[trials[1].owners], np.zeros(len(words), bool)
    is_right[rows] = np.equal(
        np.array(trials[1].words.strings(), object), truth.take(rows).strings()
    )
    usual = np.interp(transducer.temperature, _TEMPERATURES, confidences)
    wanted = (is_right.sum() + _PRIOR_WORDS * usual) / (len(words) + _PRIOR_WORDS)
    temperature = np.interp(-wanted, np.maximum.accumulate(-confidences), _TEMPERATURES)
    spellings = word_numbers(words)
    count = len(np.unique(spellings))
    accuracy = len(np.unique(spellings[is_right])) / count
    return float(temperature), {"held_out_words": count, "held_out_accuracy": accuracy}
