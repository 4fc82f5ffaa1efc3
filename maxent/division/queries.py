"""Active learning by uncertainty sampling: the words whose marks would teach a divider most."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from fsa.division.best import BestDivisions
from fsa.division.divider import Divider
from fsa.division.phrases import parted_at_gaps
from fsa.errors import InputError
from fsa.machines.trie import Trie, word_numbers
from fsa.tables import frame
from fsa.words.lexicon import Lexicon
from fsa.words.rows import prepared

if TYPE_CHECKING:
    from pandas import DataFrame

_LEFT_TO_LEARN = 0.3  # of a cluster's doubt, after each marked example of it


def words_to_mark(words: Lexicon | Iterable[str], model: Divider, count: int = 20) -> DataFrame:
    """The unmarked words that are most worth marking, the best first.

    A cluster is worth the errors that the model expects to make on it in the whole list, and less
    with each example that is marked or chosen. A word is worth the sum over its clusters.

    Args:
        words: The language's words. Those that have marks are not chosen.
        model: The divider so far.
        count: The most words to list.

    Returns:
        `word`, with the model's likeliest `division` to correct, and its `probability`.

    Example:
        >>> words = ["HH OW1 L IY0", "EH1 K S T R AH0", "K AE1 T"]
        >>> maxent.words_to_mark(words, maxent.load_model("divisions"), 1).word.tolist()
        ['EH1 K S T R AH0']
    """
    if count < 1:
        raise InputError("the number of words to mark must be at least 1")
    lexicon = prepared(Lexicon.of(words).with_variants(model.inventory.segments), model.reader)
    read = model.read(lexicon)
    batch, divisions = read.segments, model.candidates(read.segments)
    logs = parted_at_gaps(
        model.log_probabilities(divisions), divisions, lexicon.words, model.reader
    )
    # Each of these has the shape (junctions,).
    clusters, owners = Trie.of(divisions.clusters())[1], batch.owners[divisions.lefts]
    doubts = 1 - np.exp(logs[divisions.likeliest(logs)])
    sounds = word_numbers(batch)  # (words,)
    done = np.isin(sounds, sounds[batch.owners[read.breaks]]) | read.unread
    worth = np.bincount(clusters, doubts) * _LEFT_TO_LEARN ** np.bincount(clusters, done[owners])
    once = np.unique(owners * len(worth) + clusters, return_index=True)[1]
    chosen: list[int] = []
    while len(chosen) < count:
        gains = np.bincount(owners[once], (worth[clusters] * doubts**0.5)[once], len(batch)) * ~done
        if not gains.any():
            break
        chosen.append(int(gains.argmax()))
        done |= sounds == sounds[chosen[-1]]
        worth[clusters[owners == chosen[-1]]] *= _LEFT_TO_LEARN
    best = BestDivisions.of(divisions, logs, 1)
    spelled = best.spell(divisions, read.written, read.names)
    return frame(
        {
            "word": [(lexicon.typed or ())[index] for index in chosen],
            "division": [spelled[index] for index in chosen],
            "probability": best.probabilities[chosen],
        }
    )
