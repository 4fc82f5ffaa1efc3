"""The sounds that a lexicon treats as interchangeable, to judge by its words' variants.

The evidence is its minimal pairs. If those that differ in `n̩` and `ə n` are often two
transcriptions of one spelling, the difference does not tell words apart.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from fsa.arrays import Array, places_in_runs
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
    labels = words.labels.astype(np.uint16)

    @cache
    def frames(sounds: Sounds) -> tuple[Array, Array]:
        """The sorted numbers of the words with a gap for these sounds, and where each gap is."""
        found = occurrences(labels, sounds)
        numbers = before[found] * width + after[found + len(sounds)]
        order = np.argsort(numbers)
        return numbers[order], found[order]

    def minimal_pairs(one: Sounds, other: Sounds) -> Array:
        """(pairs, 2) The labels on either side of the sounds, in each pair that they tell apart."""
        rare, common = sorted((one, other), key=lambda sounds: len(frames(sounds)[0]))
        (few, places), many = frames(rare), frames(common)[0]
        is_shared = many.take(np.searchsorted(many, few), mode="clip") == few
        # Of homophones, which may differ in stress, the first in the order of labels is counted.
        sides = labels[places[is_shared, None] + np.array([-1, len(rare)])]
        order = np.lexsort([*sides.T, few[is_shared]])
        return sides[order[places_in_runs(few[is_shared][order]) == 0]]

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
            shares = (counted(np.array(sides)) + share) / (counted(minimal) + 1)  # (2, labels)
            variants.append(Variant(one, other, (shares < _LOW_SHARE) & (not is_merger)))
    return variants


def occurrences(labels: Array, sounds: Sounds) -> Array:
    """The positions at which some sounds begin, among the labels of a batch."""
    found = np.flatnonzero(labels == sounds[0])
    for step, label in enumerate(sounds[1:], 1):
        found = found[labels[found + step] == label]
    return found


def _are_near(one: Sounds, other: Sounds, inventory: Inventory) -> bool:
    """Whether these are two vowels that differ in one feature."""
    if len(both := [*one, *other]) > 2 or not inventory.vowels[both].all():
        return False
    return np.count_nonzero(inventory.values[one[0]] != inventory.values[other[0]]) == 1


def _differences(
    words: Batch, spellings: Sequence[str]
) -> dict[tuple[Sounds, Sounds], list[Sounds]]:
    """Under the sounds in which a spelling's transcriptions differ, the labels around them."""
    spellings = list(map(str.lower, spellings))
    repeated = {spelling for spelling, count in Counter(spellings).items() if count > 1}
    rows = [row for row, spelling in enumerate(spellings) if spelling in repeated]
    variants = defaultdict(set)
    for row, word in zip(rows, words.take(np.array(rows, int)).words(), strict=True):
        variants[spellings[row]].add(word)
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
