"""Gives a word the stress and tone that it left open, for jobs that cannot sum over them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from fsa.errors import tally
from fsa.models.scorer import Scorer
from fsa.words.batch import Batch


def completed(tokens: Batch, model: Scorer, lexicon: Batch | None = None) -> Batch:
    """Words as segments. Each open one takes its first match in a lexicon, or its best reading.

    Args:
        tokens: The words as the model's reader gives them, without syllable marks.
        model: Chooses among the readings.
        lexicon: Words in the model's segments, whose own stress is to be preferred.
    """
    rows = np.flatnonzero(tokens.count(tokens.labels > len(model.inventory)))
    if not len(rows):
        return tokens
    given = f"{'that of the lexicon, or else ' if lexicon else ''}the likeliest"
    tally(
        given,
        Counter(words=len(rows)),
        lambda counts: (
            f"stress or tone is left open in {counts.total():,} of the words, which "
            f"are given {given}"
        ),
    )
    opened, encoding = tokens.take(rows), model.encoding
    found = encoding.written(model.likeliest(encoding.annotate(opened))).words()
    if lexicon is not None:
        listed = _first_matches(opened, lexicon, model)
        found = [word or best for word, best in zip(listed, found, strict=True)]
    return tokens.with_words(rows, Batch.of(found))


def _first_matches(tokens: Batch, lexicon: Batch, model: Scorer) -> Iterator[tuple[int, ...]]:
    """For each word, the first in the lexicon that is one of its readings, or else no labels."""
    choices, base_labels = model.reader.tokens.choices, model.inventory.base_labels
    bases = np.array([base_labels[labels[0]] if labels else 0 for labels in choices])  # (tokens,)
    keys, listed = (Batch(bases[batch.labels]).strings() for batch in (tokens, lexicon))
    asked, by_bases = set(keys), defaultdict(list)
    needed = [index for index, key in enumerate(listed) if key in asked]
    for index, word in zip(needed, lexicon.take(np.array(needed, int)).words(), strict=True):
        by_bases[listed[index]].append(word)
    for key, word in zip(keys, tokens.words(), strict=True):
        options = [choices[token] for token in word]
        fitting = (w for w in by_bases.get(key, ()) if all(map(tuple.__contains__, options, w)))
        yield next(fitting, ())
