"""Grows the tries of a speller's cues from its training words, and prunes them after the fit."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fsa.arrays import Array, compact, offsets, owners_of, ranked, spans
from fsa.machines.trie import ROOT, Trie
from fsa.spelling.contexts import Contexts
from fsa.spelling.cues import WEIGHT_UNIT, ContextCues
from fsa.spelling.pairs import PairAlphabet
from fsa.words.batch import Batch
from maxent.spelling.recipe import Chain, cue_rate
from maxent.spelling.traits import Chunk, pair_traits

_LEAST_WEIGHT = 2 * WEIGHT_UNIT


class _Grown(NamedTuple):
    """One chain's part of the fields of `ContextCues`, and the learning rate of each weight."""

    trie: Trie
    sizes: Array
    traits: Array
    rates: Array


def grow(
    chains: Sequence[Chain],
    pairs: PairAlphabet,
    chunks: Sequence[Chunk],
    paths: Batch,
    classes: dict[str, Array],
) -> tuple[ContextCues, Array]:
    """The cues that hold in some aligned words, with weights of 0; and those weights' rates."""
    views = list(dict.fromkeys(view for chain in chains for view in chain.views))
    traits = pair_traits(chunks, views)
    words = paths.with_labels(pairs.inputs.astype(np.intp).take(paths.labels))
    places = np.flatnonzero(np.diff(pairs.bounds).take(words.labels) > 1)
    contexts, observed = Contexts(words, classes, places), traits[paths.labels.take(places)]
    grown = [
        _grow(chain, contexts, observed[:, [views.index(view) for view in chain.views]])
        for chain in chains
    ]
    tries, *columns = zip(*grown, strict=True)
    sizes, weighed, rates = map(np.concatenate, columns)
    names = [tuple(chain.contexts.replace("|", "").split()) for chain in chains]
    zeros = np.zeros(len(weighed), np.int16)
    return ContextCues(classes, names, tries, sizes, weighed, zeros, compact(traits)), rates


def _grow(chain: Chain, contexts: Contexts, observed: Array) -> _Grown:
    """A chain's trie, a level at a time. `observed` is the (positions, views) true traits.

    A cue weighs the traits that were seen with the next shorter one: the true ones, and their
    rivals. It grows no further once it is met only once, or the last two had no rivals.
    """
    given, _, rest = chain.contexts.rpartition("|")
    names, width = [*given.split(), *rest.split()], int(observed.max(initial=0)) + 1
    none = np.zeros(0, np.intp)
    sources, labels, sizes, traits, rates = [none], [none], [np.zeros(ROOT + 1, int)], [none], []
    running, states = np.arange(len(observed)), np.zeros(len(observed), np.intp)
    first, count = ROOT, 1  # the last level's first state, and its number of states
    rivals = rival_sizes = none  # the traits seen in the last level's states, and how many in each
    for depth, name in enumerate(names, 1):
        values = contexts[name].take(running)
        radix = int(values.max(initial=0)) + 1
        arcs, states = ranked(states * radix + values)
        parents = arcs // radix
        sources.append(first + parents)
        labels.append(arcs % radix)
        first, count = first + count, len(arcs)

        cells = np.sort(states[:, None] * width + observed[running], axis=None)
        cells = cells[np.diff(cells, prepend=-1) > 0]
        seen, seen_sizes = cells % width, np.bincount(cells // width, minlength=count)
        if depth == 1:  # no cue is shorter, so it weighs its own traits
            parents, rivals, rival_sizes = np.arange(count), seen, seen_sizes
        own_sizes = rival_sizes.take(parents) * (depth > len(given.split()))
        sizes.append(own_sizes)
        traits.append(rivals.take(spans(offsets(rival_sizes).take(parents), own_sizes)))
        rates.append(np.full(len(traits[-1]), cue_rate(depth), np.float32))

        has_rivals = rival_sizes.take(parents) > len(chain.views)
        goes_on = np.flatnonzero((has_rivals & (np.bincount(states) > 1)).take(states))
        running, states = running.take(goes_on), states.take(goes_on)
        rivals, rival_sizes = seen, seen_sizes
    trie = Trie.of_arcs(np.concatenate(sources), np.concatenate(labels))
    weighed = np.concatenate(traits).astype(np.uint16)
    return _Grown(trie, np.concatenate(sizes), weighed, np.concatenate(rates))


def with_weights(cues: ContextCues, weights: Array) -> ContextCues:
    """The cues with these weights. Those near 0 are left out, and so are the cues that lose all."""
    kept = np.flatnonzero(abs(weights) >= _LEAST_WEIGHT)
    sizes = np.bincount(owners_of(cues.sizes).take(kept), minlength=len(cues.sizes))
    is_needed, shorter = np.zeros(len(sizes), bool), np.flatnonzero(sizes)
    while len(shorter := shorter[~is_needed.take(shorter)]):
        is_needed[shorter] = True
        shorter = cues.table.shorter.take(shorter)
    tries = []
    for trie, own in zip(cues.tries, np.split(is_needed, cues.firsts[1:-1]), strict=True):
        own[: ROOT + 1], arcs = True, np.flatnonzero(own[ROOT + 1 :])
        tries.append(Trie.of_arcs(offsets(own).take(trie.sources[arcs]), trie.labels[arcs]))
    return replace(
        cues,
        tries=tries,
        sizes=compact(sizes[is_needed]),
        traits=compact(cues.traits.take(kept)),
        weights=np.round(weights.take(kept) / WEIGHT_UNIT).astype(np.int16),
    )
