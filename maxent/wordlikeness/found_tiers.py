"""The parts for the further tiers that `learn` finds, such as the vowels that harmonise."""

from __future__ import annotations

from dataclasses import replace
from itertools import combinations

import numpy as np

from fsa.arrays import Array
from fsa.machines.table import Table
from fsa.machines.weighted import WeightedAcceptor
from fsa.models.wordlikeness import FOUND_TIER, Part
from maxent.fitting.similarity import Sharing
from maxent.phonotactics.counts import OFF_TIER
from maxent.phonotactics.tiers import discover_tiers
from maxent.phonotactics.training import Training
from maxent.wordlikeness.parts import NgramTable
from maxent.wordlikeness.views import MergedTier, tier_view

_KINDS = 2  # of segment that a tier remembers, such as front and back: each multiplies the states


def found_views(training: Training, alike: Array) -> dict[str, MergedTier]:
    """A view of each tier that is found, by its part's name, if it has anything to add.

    For that it must skip some of its peers, and tell at least two segments apart.
    """
    encoding, found = training.encoding, {}
    if not encoding.positions:
        return {}
    symbols = encoding.symbols
    for tier in discover_tiers(training):
        view = tier_view(symbols, tier.members(symbols) & ~symbols.boundary, alike)
        skipped = view.peers(symbols) & (view.values == OFF_TIER)
        if len(view) > 2 and skipped[training.batch.labels].any():
            found[FOUND_TIER + tier.name] = _by_kinds(view, training)
    return found


def found_part(
    name: str, view: MergedTier, training: Training, sharing: Sharing
) -> tuple[Part, bool]:
    """The part that says what a tier adds to `vowels` or `consonants`, and if its fit converged.

    Those have judged neighbours, and charged for rare segments. So this acts only across a segment
    that they see and it skips, and weighs -log (P(value | context) / P(value)). A tier on which
    nothing depends then adds nothing. Nor do the word's edges, as in the search for tiers.
    """
    size, memories = len(view), len(view.remembered)
    # The columns are the values, then the skipped peers, and then all else.
    skipped, unseen = size, size + 1
    peers = view.peers(training.encoding.symbols)
    columns = np.where(view.values != OFF_TIER, view.values, np.where(peers, skipped, unseen))
    # A state is a memory, or `memories` more once something has been skipped.
    states = np.arange(2 * memories)
    next = np.column_stack(
        [np.tile(view.memories, (len(states), 1)), states % memories + memories, states]
    )
    table = Table(columns, next.astype(np.int32))
    batch = training.batch
    arcs = np.bincount(table.paths(batch), training.weights[batch.owners], next.size)
    counts = arcs.reshape(next.shape)[memories:, :size]
    fitted = NgramTable.fit(view, counts, sharing, np.zeros((len(columns), len(columns))))
    chances = np.exp(-fitted.surprisals[1:, 1:])  # (kinds, segments)
    chances /= chances.sum(axis=1, keepdims=True)
    overall = np.average(chances, axis=0, weights=counts[1:].sum(axis=1) + 1)
    weights = np.zeros(next.shape)
    weights[memories + 1 :, 1:size] = np.log(overall / chances)
    contexts = [view.names[value] for value in view.remembered]
    contexts += [f"{context} …" for context in contexts]
    part = Part(name, WeightedAcceptor(table, weights), tuple(contexts), tuple(view.names))
    return part, fitted.converged


def _by_kinds(view: MergedTier, training: Training) -> MergedTier:
    """The view that remembers a value as the commonest of those that the same values follow.

    Kinds are merged two at a time, losing the least likelihood (Brown and others 1992).
    """
    counts = view.counts(training.batch, training.weights, 2)
    totals = counts.sum(axis=1)
    kinds = {value: counts[value] for value in range(1, len(view))}  # what follows each
    owners = np.arange(len(view))

    def loss(pair: tuple[int, int]) -> float:
        first, second = kinds[pair[0]], kinds[pair[1]]
        return _entropy(first + second) - _entropy(first) - _entropy(second)

    losses = {pair: loss(pair) for pair in combinations(kinds, 2)}
    while len(kinds) > _KINDS:
        rarer, commoner = sorted(min(losses, key=losses.__getitem__), key=totals.__getitem__)
        kinds[commoner] = kinds[commoner] + kinds.pop(rarer)
        owners[owners == rarer] = commoner
        losses = {p: loss(p) if commoner in p else x for p, x in losses.items() if rarer not in p}
    remembered, memories = np.unique(owners, return_inverse=True)
    return replace(view, memories=memories, remembered=remembered)


def _entropy(counts: Array) -> float:
    """The negative log-likelihood of some counts, at their own proportions."""
    met = counts[counts > 0]
    return float(met @ np.log(met.sum() / met))
