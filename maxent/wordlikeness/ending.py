"""The last consonant, whose rarity people weigh more than its probability warrants."""

from __future__ import annotations

import numpy as np

from fsa.machines.table import Table
from fsa.machines.weighted import WeightedAcceptor
from fsa.models.wordlikeness import Part
from maxent.phonotactics.training import Training
from maxent.wordlikeness.views import MergedTier


def ending_part(consonants: MergedTier, training: Training) -> Part:
    """The part that charges a word-final consonant for its rarity anywhere in words.

    The charge is -log of its share of the consonants, less the mean of that over the lexicon's
    final consonants. So ending in a consonant costs nothing in itself.
    """
    size, batch = len(consonants), training.batch
    counts = consonants.counts(batch, training.weights, 1) + 1
    rarities = -np.log(counts[1:])
    lasts = consonants.values[batch.labels[batch.ends - 1]]
    finals = np.bincount(lasts.clip(0), training.weights, size)[1:]
    # A state is the consonant just read, or else 0. The last column is for vowels.
    columns = np.where(consonants.values < 0, size, consonants.values)
    next = np.tile(np.append(np.arange(size), 0), (size, 1)).astype(np.int32)
    weights = np.zeros(next.shape)
    if finals.any():
        weights[1:, 0] = rarities - np.average(rarities, weights=finals)
    machine = WeightedAcceptor(Table(columns, next), weights)
    return Part("ending", machine, ("V", *consonants.names[1:]), ("#",))
