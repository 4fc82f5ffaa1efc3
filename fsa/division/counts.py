"""What a plain word list shows: how its words begin and end, and their stems and affixes."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from fsa.archive.schema import stored_as
from fsa.arrays import Array, spans
from fsa.division.candidates import Divisions
from fsa.division.pairs import count_pairs
from fsa.division.sounds import Sounds
from fsa.machines.trie import ROOT, Trie, first_of_each
from fsa.words.batch import Batch
from fsa.words.substrings import Substrings

SHORTEST_STEM = 3


@stored_as("lexicon counts")
@dataclass(frozen=True, eq=False)
class LexiconCounts:
    """Acceptors of a lexicon's distinct words, whose states carry counts.

    Attributes:
        beginnings: Counts the `words` that have each initial onset, and each onset and vowel.
        endings: The same for final codas and rimes, read from the right.
        prefixes: The words without their stress. A state counts the `longer` words that begin
            with its string, and those of them that are `affixed`: the rest is a word too. `stem`
            is above 0 if the string is a word, and so a free stem.
        suffixes: `longer` and `stem`, read from the right.
        pairs: Counts the `junctions` that have each two adjacent vowels, without stress and tone,
            and the `words` that have no other vowel; those that are a word's `first` vowels, or
            are `closed` by a coda.
        segments: How often each label occurs, of shape (labels,).
        shares: The number of `words` with a vowel, and what shares of them are of some kinds.
        roles: How often each consonant is `alone` between vowels, `opens` a cluster there or
            `closes` one, `begins` a word or `follows` in its onset. Each has the shape (labels,).
        retired: What an older model file has for the cues in `retired.py`.
        vowels: Of shape (labels,), how often each vowel `opens` a pair, `closes` one, or occurs at
            `all`. Of shape (`PAIR_KINDS`,), how often two vowels of each kind are `adjacent`, are
            so and come `first` in a word, or are `apart` with only consonants between.
            Each label is counted under its `quality`, another label.
        verdicts: Of shape (rows, 2), the pairs of qualities that the user's rows make `joined`, and
            those that they make `parted`.
    """

    beginnings: Trie
    endings: Trie
    prefixes: Trie
    suffixes: Trie
    pairs: Trie
    segments: Array
    shares: dict[str, float]
    roles: dict[str, Array] = field(default_factory=dict)
    retired: dict[str, Any] = field(default_factory=dict)
    vowels: dict[str, Array] = field(default_factory=dict)
    verdicts: dict[str, Array] = field(default_factory=dict)

    @classmethod
    def of(cls, sounds: Sounds, lexicon: Batch) -> LexiconCounts:
        """Count words given as segments. At least one must have a vowel."""
        vowels, words = sounds.inventory.vowels, lexicon.take(first_of_each(lexicon))
        plain = words.with_labels(sounds.plain[words.labels])
        words = words.take(np.flatnonzero(words.count(vowels[words.labels])))
        before, after = words.nearest(vowels[words.labels])
        onsets = Substrings.of(words)._replace(lengths=after[words.starts] - words.starts)
        codas = Substrings.of(words, -1)._replace(lengths=words.ends - 1 - before[words.ends - 1])
        medial = Divisions.of(words, vowels)
        prefixes, suffixes = _morphemes(plain.take(first_of_each(plain)))
        pairs, shares, of_vowels = count_pairs(sounds, words)
        kinds = {
            "complex onset": onsets.lengths > 1,
            "no coda": codas.lengths == 0,
            "complex coda": codas.lengths > 1,
        }
        shares |= {name: float(mask.mean()) for name, mask in kinds.items()}
        return cls(
            beginnings=_edges(onsets),
            endings=_edges(codas),
            prefixes=prefixes,
            suffixes=suffixes,
            pairs=pairs,
            segments=np.bincount(words.labels, minlength=len(vowels)),
            shares={"words": len(words)} | shares,
            roles=_roles(medial, onsets),
            vowels=of_vowels,
        )


def _tally(states: Array, trie: Trie) -> Array:
    return np.bincount(states, minlength=len(trie)).astype(np.int32)


def _edges(consonants: Substrings) -> Trie:
    """The counts of the consonants at one edge of each word, without and with their vowel."""
    trie, states = Trie.of(consonants._replace(lengths=consonants.lengths + 1))
    return replace(trie, counts={"words": _tally(np.append(states, trie.walk(consonants)), trie)})


def _roles(medial: Divisions, onsets: Substrings) -> dict[str, Array]:
    sizes, onsets = medial.rights - medial.lefts - 1, onsets.take(onsets.lengths > 0)
    places = {
        "alone": medial.lefts[sizes == 1] + 1,
        "opens": medial.lefts[sizes > 1] + 1,
        "closes": medial.rights[sizes > 1] - 1,
        "begins": onsets.starts,
        "follows": spans(onsets.starts + 1, onsets.lengths - 1),
    }
    labels, size = medial.batch.labels, len(medial.vowels)
    return {role: np.bincount(labels[at], minlength=size) for role, at in places.items()}


def _morphemes(words: Batch) -> tuple[Trie, Trie]:
    """The tries of the prefixes and of the suffixes."""
    (prefixes, ends), (suffixes, starts) = (Trie.of(Substrings.of(words, s)) for s in (1, -1))
    # Each way to cut a word in two, with the state of its left part and that of its right.
    cuts = np.flatnonzero((words.depths > 0) & (words.labels != 0))  # (cuts,)
    lefts, rights = (
        prefixes.state_sequence(words)[cuts - 1],
        suffixes.state_sequence(words, -1)[cuts],
    )

    def counts(trie: Trie, wholes: Array, parts: Array) -> dict[str, Array]:
        longer = _tally(parts, trie)
        longer[ROOT] = len(words)
        return {"longer": longer, "stem": _tally(wholes, trie).astype(np.uint8)}

    of_left, of_right = counts(prefixes, ends, lefts), counts(suffixes, starts, rights)
    is_long = words.ends[words.owners[cuts]] - cuts >= SHORTEST_STEM
    affixed = _tally(lefts[is_long & (of_right["stem"][rights] > 0)], prefixes)
    of_left["affixed"] = affixed * (affixed > 1)  # one word alone shows no prefix
    return replace(prefixes, counts=of_left), replace(suffixes, counts=of_right)
