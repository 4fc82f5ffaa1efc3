"""Finds which outputs go with each input symbol, by EM (Jiampojamarn, Kondrak and Sherif 2007)."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from fsa import limits
from fsa.arrays import Array, compact, distinct, offsets, places_in_runs
from fsa.machines.trie import Trie
from fsa.spelling.pairs import AlignmentGrids, PairAlphabet
from fsa.words.batch import Batch
from fsa.words.substrings import Substrings

_ROUNDS = 8
_SAMPLE, _EACH = 5_000, 30  # EM has so many words, and so many more for each rare symbol
_PRIOR_POWER = 0.3  # the prior on a pair's size counts in full at first, and then to this power
_SLIP = 3e-4  # a pair with less than this share of its symbol is a slip, or an abbreviation's


class PairPaths(NamedTuple):
    """Words as strings of pairs.

    Attributes:
        pairs: The pairs.
        paths: The words that could be aligned.
        words: (paths,) The index of each among those that were given.
    """

    pairs: PairAlphabet
    paths: Batch
    words: Array


def align(inputs: Batch, outputs: Batch) -> PairPaths:
    """Each word's likeliest alignment. A word that has none, or only by a slip, is left out."""
    most = math.ceil(outputs.lengths.sum() / inputs.lengths.sum()) + 2
    words = np.flatnonzero(outputs.lengths <= most * inputs.lengths)
    some, others = inputs.take(words), outputs.take(words)
    sample = _sample(some)
    sizes = _estimated(some.take(sample), others.take(sample), most).align(some, others)

    pairs, paths, _ = _as_pairs(some, others, sizes, words)
    is_slip = pairs.counts < _SLIP * np.bincount(pairs.inputs, pairs.counts)[pairs.inputs]
    sound = np.flatnonzero(~paths.any(is_slip.take(paths.labels)))
    sizes, words = sizes.take(paths.positions(sound)), words[sound]
    return _as_pairs(inputs.take(words), outputs.take(words), sizes, words)


def _sample(inputs: Batch) -> Array:
    """The indices of enough words to settle every symbol's pairs."""
    order = np.random.default_rng(0).permutation(len(inputs))
    shuffled = inputs.take(order)
    by_symbol = np.argsort(shuffled.labels, kind="stable")
    firsts = by_symbol[places_in_runs(shuffled.labels[by_symbol]) < _EACH]
    return np.union1d(order[:_SAMPLE], order[shuffled.owners[firsts]])


def _estimated(inputs: Batch, outputs: Batch, most: int) -> PairAlphabet:
    """The pairs that any alignment has, each with its expected count times its prior."""
    alignments = AlignmentGrids.of(inputs, outputs, most)
    lattice, pieces = alignments.lattice, alignments.chunks()
    trie, chunks = Trie.of(pieces)
    pairs, arcs = distinct(alignments.inputs * np.intp(len(trie)) + chunks.take(lattice.labels))
    symbols, pieces = alignments.inputs.take(arcs), pieces.take(lattice.labels.take(arcs))
    # One output is likeliest, and then none. Each further one is ten times as unlikely.
    chances = prior = np.where(pieces.lengths == 0, 0.3, 10.0 ** (1 - pieces.lengths))
    for _ in range(_ROUNDS):
        _, posteriors = lattice.posteriors(-np.log(chances).take(pairs))
        counts = 1e-3 + np.bincount(pairs, posteriors)
        chances = prior**_PRIOR_POWER * counts / np.bincount(symbols, counts)[symbols]
    order = np.argsort(symbols, kind="stable")
    return PairAlphabet(symbols[order], pieces.take(order).batch().labels, chances[order])


def _as_pairs(inputs: Batch, outputs: Batch, sizes: Array, words: Array) -> PairPaths:
    """The words, given how many outputs go with each of their positions."""
    starts = offsets(sizes + (inputs.labels == 0))[:-1]
    chunks = Substrings(outputs.labels, starts, sizes)
    trie, numbers = Trie.of(chunks)
    _, examples, labels, counts = np.unique(
        inputs.labels * len(trie) + numbers, True, True, return_counts=True
    )
    limits.check(len(counts), limits.SPELLING_PAIRS, "pairs of a letter and its sounds", _CURE)
    fields = inputs.labels[examples], chunks.take(examples).batch().labels, counts
    return PairPaths(PairAlphabet(*map(compact, fields)), Batch(labels), words)


_CURE = "check that each spelling is beside its own transcription"
