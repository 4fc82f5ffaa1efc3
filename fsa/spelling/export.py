"""A speller's reading direction as OpenFst transducers, in the tropical semiring."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pynini

from fsa.arrays import Array, owners_of
from fsa.machines import openfst
from fsa.machines.trie import ROOT
from fsa.spelling.backoff import SparseNgram
from fsa.spelling.transducer import Transducer, Transductions
from fsa.words.batch import Batch


def readings_transducer(
    spellings: Batch, readings: Transductions, letters: str, symbols: Sequence[str]
) -> openfst.Fst:
    """A path from each spelling to the reading beside it, whose weight is -log of its chance."""
    rows = zip(spellings.words(), readings.words.words(), readings.probabilities, strict=True)
    paths = {(word, said): -np.log(chance) for word, said, chance in rows}
    return _named(_union(paths, closed=False), letters, symbols)


def ngram_transducer(reading: Transducer, letters: str, symbols: Sequence[str]) -> openfst.Fst:
    """The joint n-gram of pairs (Bisani and Ney 2008), from any spelling to its readings."""
    pairs = list(enumerate(zip(reading.pairs.inputs, reading.pairs.chunks.words(), strict=True)))
    spelling = _union({((int(letter),), (pair,)): 0 for pair, (letter, _) in pairs[1:]}, True)
    sounding = _union({((pair,), chunk): 0 for pair, (_, chunk) in pairs[1:]}, True)
    ngram = openfst.pack(_backoff_graph(reading.ngram, len(pairs)), "standard")
    return _named(spelling @ ngram @ sounding, letters, symbols)


def _backoff_graph(ngram: SparseNgram, width: int) -> openfst.Graph:
    """A state for each context, with ε-arcs to back off by, as Phonetisaurus and OpenGrm have.

    Such an arc may be taken even where the longer context has the label, so the lightest path can
    be a little lighter than the word's exact weight.
    """
    trie, (firsts, _, masses, backoffs) = ngram.contexts, ngram.tables
    shorter = np.append([ROOT, ROOT], trie.sources)  # (contexts,)
    oldest = np.append([0, 0], trie.labels)
    sources, labels = owners_of(ngram.sizes), ngram.labels.astype(np.intp)  # (n-grams,)
    # An n-gram's probability and its target follow from those of the n-gram that is one shorter.
    keys = sources * width + labels
    lower = np.searchsorted(keys, shorter[sources] * width + labels)
    chances = masses + backoffs[ROOT] / (firsts[ROOT + 1] - firsts[ROOT])
    targets = trie.step(np.full(len(labels), ROOT), labels)
    is_whole = np.ones(len(labels), bool)  # whether the target is the whole n-gram
    level = np.flatnonzero(sources == ROOT)
    while len(level := np.flatnonzero(np.isin(lower, level) & (sources > sources[level].max()))):
        below, contexts = lower[level], sources[level]
        chances[level] = masses[level] + backoffs[contexts] * chances[below]
        longer = trie.step(targets[below], oldest[contexts]) * is_whole[below]
        targets[level], is_whole[level] = np.where(longer, longer, targets[below]), longer > 0

    finals, inner = np.full(len(trie), np.inf), labels > 0
    finals[sources[~inner]] = -np.log(chances[~inner])
    backing = np.arange(ROOT + 1, len(trie))
    columns: list[Array] = [
        np.append(sources[inner], backing),
        np.append(labels[inner], 0 * backing),
        -np.log(np.append(chances[inner], backoffs[backing])),
        np.append(targets[inner], shorter[backing]),
    ]
    sources, labels, weights, targets = (c[np.argsort(columns[0], kind="stable")] for c in columns)
    start = int(trie.step(np.array([ROOT]), np.zeros(1, np.intp))[0])
    return openfst.Graph(sources, labels, labels, weights, targets, finals, start)


def _union(
    paths: dict[tuple[tuple[int, ...], tuple[int, ...]], float], closed: bool
) -> openfst.Fst:
    """A weighted path for each pair of strings. If `closed`, any number of them in a row."""
    fst = pynini.Fst()
    start = fst.add_state()
    end = start if closed else fst.add_state()
    fst.set_start(start).set_final(end)
    for (inputs, outputs), weight in paths.items():
        state, size = start, max(len(inputs), len(outputs))
        for place in range(size):
            target = end if place == size - 1 else fst.add_state()
            labels = (side[place] if place < len(side) else 0 for side in (inputs, outputs))
            fst.add_arc(state, pynini.Arc(*labels, 0 if place else float(weight), target))
            state = target
    return fst


def _named(fst: openfst.Fst, letters: str, symbols: Sequence[str]) -> openfst.Fst:
    names = ["<space>" if letter == " " else letter for letter in letters]
    fst.set_input_symbols(openfst.symbol_table(names))
    return fst.set_output_symbols(openfst.symbol_table(symbols)).arcsort("ilabel")
