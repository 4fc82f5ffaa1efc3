"""The sounds that a lexicon treats as interchangeable, to judge by its words' variants.

The evidence is its minimal pairs. If those that differ in `n̩` and `ə n` are often two
transcriptions of one spelling, the difference does not tell words apart.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from fsa.arrays import Array, leaders, offsets
from fsa.segments.inventory import Inventory
from fsa.words.batch import Batch

Sounds = tuple[int, ...]
_LONGEST = 2  # segments on either side
_FEWEST = 3  # words that have both variants
_MOST_VARIANTS = 12  # with more, a spelling is a label or a gloss
# The share of minimal pairs that are variants, in all and beside any one segment. A merger of two
# neighbouring vowels needs only the lower, as dictionaries list it for few of the words it affects.
_SHARE, _LOW_SHARE = 1 / 3, 1 / 8


class Variant(NamedTuple):
    """Two interchangeable sounds, of one or two segments each.

    `contrasting` is (2, labels): after which, and before which, they do tell words apart.
    """

    one: Sounds
    other: Sounds
    contrasting: Array


def interchangeable(
    words: Batch, spellings: Sequence[str], before: Array, after: Array, inventory: Inventory
) -> list[Variant]:
    """The pairs of sounds that seldom tell the words apart, with the best attested first.

    Args:
        words: The lexicon.
        spellings: Each word's.
        before: (positions,) A number for what precedes each in its word.
        after: (positions,) A number for the rest of the word, from each on.
        inventory: The words' segments.
    """
    width = int(after.max()) + 1
    labels = words.labels

    places = occurrences(labels)

    @cache
    def frames(sounds: Sounds) -> Array:
        """For each of the sounds' places, a number for the word with a gap there."""
        return before[places(sounds)] * width + after[places(sounds) + len(sounds)]

    @cache
    def sorted_frames(sounds: Sounds) -> Array:
        return np.sort(frames(sounds))

    def minimal_pairs(one: Sounds, other: Sounds) -> Array:
        """The number of the frame of each pair of words that the sounds tell apart."""
        few, many = sorted((sorted_frames(one), sorted_frames(other)), key=len)
        shared = few[many.take(np.searchsorted(many, few), mode="clip") == few]
        return shared[np.diff(shared, prepend=-1) > 0]

    def around(sounds: Sounds, chosen: Array) -> Array:
        """(places, 2) The labels on either side of the sounds, in the chosen frames."""
        found = places(sounds)[np.isin(frames(sounds), chosen)]
        return labels[found[:, None] + np.array([-1, len(sounds)])]

    def counted(sides: Array) -> Array:
        return np.array([np.bincount(side, minlength=len(inventory) + 1) for side in sides.T])

    def stresses(sounds: Sounds) -> list[int]:
        return [stress for label in sounds if (stress := inventory.parsed[label - 1].stress)]

    variants = []
    differences = _differences(words, spellings)
    for one, other in sorted(differences, key=lambda pair: (-len(differences[pair]), pair)):
        sides = differences[one, other]
        # A vowel that changes along with the stress shows nothing about the vowels themselves.
        if len(sides) < _FEWEST or stresses(one) != stresses(other):
            continue
        minimal = minimal_pairs(one, other)
        share, is_merger = len(sides) / max(len(minimal), 1), _are_near(one, other, inventory)
        if share >= (_LOW_SHARE if is_merger else _SHARE):
            rare = min(one, other, key=lambda sounds: len(places(sounds)))
            shares = (counted(np.array(sides)) + share) / (counted(around(rare, minimal)) + 1)
            variants.append(Variant(one, other, (shares < _LOW_SHARE) & (not is_merger)))
    return variants


def occurrences(labels: Array) -> Callable[[Sounds], Array]:
    """A function from sounds to the positions at which they begin, among a batch's labels."""
    order = np.argsort(labels.astype(np.uint16), kind="stable")  # which sorts in linear time
    bounds, following = offsets(np.bincount(labels)), labels.take(order + 1, mode="clip")

    @cache
    def places(sounds: Sounds) -> Array:
        run = slice(*bounds.take([sounds[0], sounds[0] + 1], mode="clip"))
        return order[run] if len(sounds) == 1 else order[run][following[run] == sounds[1]]

    return places


def _are_near(one: Sounds, other: Sounds, inventory: Inventory) -> bool:
    """Whether these are two vowels that differ in one feature."""
    if len(both := [*one, *other]) > 2 or not inventory.vowels[both].all():
        return False
    return np.count_nonzero(inventory.values[one[0]] != inventory.values[other[0]]) == 1


def _differences(
    words: Batch, spellings: Sequence[str]
) -> dict[tuple[Sounds, Sounds], list[Sounds]]:
    """Under the sounds in which a spelling's transcriptions differ, the labels around them."""
    # Hashes find the repeated spellings several times as fast as counting them would.
    alike = leaders(np.fromiter(map(hash, map(str.lower, spellings)), np.int64, len(spellings)))
    rows, variants = np.flatnonzero(np.bincount(alike)[alike] > 1), defaultdict(set)
    for row, word in zip(rows.tolist(), words.take(rows).words(), strict=True):
        variants[spellings[row].lower()].add(word)
    groups = (sorted(forms) for forms in variants.values() if len(forms) <= _MOST_VARIANTS)
    found: dict[tuple[Sounds, Sounds], list[Sounds]] = defaultdict(list)
    for one, other in {pair for group in groups for pair in combinations(group, 2)}:
        # A segment is left of each, so one that may be dropped comes with its context: `HH W`, `W`.
        spare, start, end = min(len(one), len(other)) - 1, 0, 0
        while start < spare and one[start] == other[start]:
            start += 1
        while start + end < spare and one[-1 - end] == other[-1 - end]:
            end += 1
        if max(len(one), len(other)) - start - end <= _LONGEST:
            first, second = sorted((one[start : len(one) - end], other[start : len(other) - end]))
            found[first, second].append(((0, *one)[start], (*one, 0)[-1 - end]))
    return found
