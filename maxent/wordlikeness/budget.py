"""How much each part may remember, so that the product of them all stays small enough to sum over.

A state of the product is a context of `segments` together with what the tiers remember. So a
context with no vowel comes with every memory of a vowel, and takes that many states.

A memory is what a part keeps of a symbol that it has passed. Rare symbols share the memory of the
most similar common one; see `MergedTier.remembering`.
"""

from __future__ import annotations

import numpy as np

from fsa.arrays import Array
from fsa.models.wordlikeness import FOUND_TIER
from fsa.notation.encoding import Encoding
from fsa.words.batch import Batch
from maxent.phonotactics.counts import OFF_TIER
from maxent.wordlikeness.views import MergedTier

ARCS = 3_000_000  # aimed at, in the product
ARCS_BESIDE_BANS = 1_000_000  # bans triple it, and a pattern that samples must match doubles that
_LEEWAY = 1.5  # how many times larger the tiers that are found may make it
_TRIGRAM_CELLS = 300_000  # the most in the table of `segments`
_MEMORIES = {"vowels": 16, "prosody": 8, "consonants": 32}
_PROSODY_PAIRS = 6  # contexts of two syllables that have states


def with_memories(
    views: dict[str, MergedTier], encoding: Encoding, batch: Batch, arcs: int
) -> dict[str, MergedTier]:
    """The views, remembering as many values as there is room for in so many `arcs`."""
    most = {"segments": int((_TRIGRAM_CELLS / len(views["segments"])) ** 0.5)} | _MEMORIES
    while True:
        limited = {
            name: view.remembering(most[name], batch) if name in most else view
            for name, view in views.items()
        }
        # Half of the room is kept for contexts of two segments.
        fits = _single_states(limited, encoding) <= _room(limited, encoding, arcs) / 2
        if fits or most["vowels"] == 1:
            return limited
        most["vowels"] = max(1, most["vowels"] * 4 // 5)
        most["prosody"] = min(most["prosody"], most["vowels"])
        most["consonants"] = 2 * most["vowels"]


def prosody_pairs(counts: Array) -> Array:
    """Which contexts of two syllables have states, given the trigrams' counts: the commonest."""
    visits = counts.sum(axis=2)
    visits[0, 0] = 0
    return _knapsack(visits, np.ones(visits.shape), _PROSODY_PAIRS)


def segment_pairs(
    counts: Array, views: dict[str, MergedTier], encoding: Encoding, arcs: int
) -> Array:
    """Which contexts of two segments have states: those that are commonest for what they take."""
    view, visits = views["segments"], counts.sum(axis=2)  # (memories, memories)
    states = np.ones(visits.shape)
    if encoding.positions:
        is_vowel = np.isin(view.remembered, view.values[encoding.symbols.vowels])
        vowels = is_vowel[:, None].astype(int) + is_vowel  # how many each context has: 0, 1 or 2
        states = np.choose(vowels, _states_of_contexts(views)).astype(float)
    states[0] = 1  # at the start of a word the tiers have nothing to remember
    # The other parts tell apart some of the segments that are one memory here.
    states *= np.bincount(view.memories) * min(len(view) / len(view.remembered), 3)
    room = _room(views, encoding, arcs) - _single_states(views, encoding)
    pairs = _knapsack(visits, states, room)
    pairs[0] = True
    return pairs


def _knapsack(visits: Array, states: Array, room: float) -> Array:
    """A greedy knapsack: the visited contexts with most visits to a state, until it is full."""
    order = np.argsort(-(visits / states).ravel(), kind="stable")
    chosen = np.zeros(visits.size, bool)
    chosen[order[np.cumsum(states.ravel()[order]) <= room]] = True
    return chosen.reshape(visits.shape) & (visits > 0)


def _room(views: dict[str, MergedTier], encoding: Encoding, arcs: int) -> float:
    """How many states there may be, before the tiers that were found multiply them."""
    growth = 1.0
    for name, view in views.items():
        if name.startswith(FOUND_TIER):
            # Its memory is news only if the last vowel, or the last consonant, was off the tier.
            skipped = view.values[view.peers(encoding.symbols)] == OFF_TIER
            growth *= 1 + (len(view.remembered) - 1) * skipped.mean()
    return arcs / (len(encoding.symbols) + 1) / max(1, growth / _LEEWAY)


def _states_of_contexts(views: dict[str, MergedTier]) -> tuple[int, int, int]:
    """The states taken by a context of consonants alone, of both kinds, and of vowels alone."""
    vowels, prosodies, consonants = (
        len(views[name].remembered) - 1 if name in views else 1 for name in _MEMORIES
    )
    if "prosody" in views:
        prosodies += _PROSODY_PAIRS
    return vowels * prosodies, prosodies, consonants * prosodies


def _single_states(views: dict[str, MergedTier], encoding: Encoding) -> float:
    """About how many states the product has if `segments` remembers one symbol."""
    if encoding.legal is None:
        return len(encoding.symbols)
    after_consonant, _, after_vowel = _states_of_contexts(views)
    vowels = int(encoding.symbols.vowels.sum())
    consonants = len(encoding.symbols) - vowels + len(encoding.legal)
    kinds = len(views["prosody"]) - 1 if "prosody" in views else 1  # a vowel settles its own
    return consonants * after_consonant + vowels * after_vowel / kinds
