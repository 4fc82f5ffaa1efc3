"""What a plain word list shows: how its words begin and end, and their stems and affixes."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np

from fsa.archive.schema import stored_as
from fsa.arrays import Array, spans
from fsa.division.candidates import Divisions
from fsa.division.sounds import GLIDE, Sounds
from fsa.machines.trie import ROOT, Trie, first_of_each
from fsa.words.batch import Batch
from fsa.words.substrings import Substrings

SHORTEST_STEM = 3
_COMMON_SUFFIXES = 12


@stored_as("lexicon counts")
@dataclass(frozen=True, eq=False)
class LexiconCounts:
    """Acceptors of a lexicon's distinct words, whose states carry counts.

    Attributes:
        beginnings: Counts the `words` that have each initial onset, and each onset and vowel.
        endings: The same for final codas and rimes, read from the right.
        prefixes: The words without their stress. A state counts the `longer` words that begin
            with its string, and those of them that are `affixed`: the rest is a word too. `stem`
            is 0 if the string is no word, and else 1 + the common suffixes that it takes.
        suffixes: The same, read from the right.
        clusters: Counts the `junctions` that have each string of consonants.
        onward: Counts the `junctions` that begin with each string, from their first vowel on.
        backward: The same from their second vowel, read from the right.
        pairs: Counts the `junctions` that have each two adjacent vowels, without their stress,
            and the `words` that have no other vowel.
        segments: How often each label occurs, of shape (labels,).
        shares: The number of `words` with a vowel, and what shares of them are of some kinds.
        roles: How often each consonant is `alone` between vowels, `opens` a cluster there or
            `closes` one, `begins` a word or `follows` in its onset. Each has the shape (labels,).
    """

    beginnings: Trie
    endings: Trie
    prefixes: Trie
    suffixes: Trie
    clusters: Trie
    onward: Trie
    backward: Trie
    pairs: Trie
    segments: Array
    shares: dict[str, float]
    roles: dict[str, Array] = field(default_factory=dict)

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
        sizes = medial.rights - medial.lefts - 1  # (junctions,)
        clusters, states = Trie.of(Substrings(words.labels, medial.lefts + 1, sizes))
        unstressed = sounds.plain[words.labels]
        onward = _through(Substrings(unstressed, medial.lefts, sizes + 2))
        backward = _through(Substrings(unstressed, medial.rights, sizes + 2, -1))
        prefixes, suffixes, compounds = _morphemes(plain.take(first_of_each(plain)))
        offglides = (sounds.sonority[words.labels] == GLIDE) & np.roll(vowels[words.labels], 1)
        offglides &= ~np.roll(vowels[words.labels], -1)
        pairs = medial.lefts[sizes == 0]
        kinds = {
            "offglide": words.count(offglides) > 0,
            "vowel pair": words.count(pairs) > 0,
            "doubled vowel": words.count(pairs[unstressed[pairs] == unstressed[pairs + 1]]) > 0,
            "closed": codas.lengths > 0,
            "complex coda": codas.lengths > 1,
            "complex onset": onsets.lengths > 1,
            "no onset": onsets.lengths == 0,
            "diphthong": words.count(sounds.diphthong[words.labels]) > 0,
            "long vowel": words.count((sounds.long & vowels)[words.labels]) > 0,
            "compound": compounds,
        }
        return cls(
            _edges(onsets),
            _edges(codas),
            prefixes,
            suffixes,
            replace(clusters, counts={"junctions": _tally(states, clusters)}),
            onward,
            backward,
            _pairs(sounds, medial.take(np.flatnonzero(sizes == 0))),
            np.bincount(words.labels, minlength=len(vowels)),
            {"words": len(words)} | {name: float(mask.mean()) for name, mask in kinds.items()},
            _roles(medial, onsets),
        )


def _tally(states: Array, trie: Trie) -> Array:
    return np.bincount(states, minlength=len(trie)).astype(np.int32)


def _edges(margins: Substrings) -> Trie:
    """The counts of the consonants at one edge of each word, without and with their vowel."""
    trie, states = Trie.of(margins._replace(lengths=margins.lengths + 1))
    return replace(trie, counts={"words": _tally(np.append(states, trie.walk(margins)), trie)})


def _through(junctions: Substrings) -> Trie:
    strings = junctions.batch()
    trie = Trie.of(Substrings.of(strings))[0]
    return replace(
        trie, counts={"junctions": _tally(trie.state_sequence(strings)[strings.labels > 0], trie)}
    )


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


def _pairs(sounds: Sounds, adjacent: Divisions) -> Trie:
    words, lefts = adjacent.batch, adjacent.lefts
    trie, states = Trie.of(Substrings(sounds.plain[words.labels], lefts, np.full(len(lefts), 2)))
    alone = words.count(adjacent.vowels[words.labels])[words.owners[lefts]] == 2
    counts = {"junctions": _tally(states, trie), "words": _tally(states[alone], trie)}
    return replace(trie, counts=counts)


def _morphemes(words: Batch) -> tuple[Trie, Trie, Array]:
    """The prefix and the suffix acceptor, and the mask of the words that are two other words."""
    sides = [Substrings.of(words, step) for step in (1, -1)]
    tries, wholes = zip(*map(Trie.of, sides), strict=True)
    # Each way to cut a word in two. Index 0 is for the left part, and 1 for the right.
    cuts = np.flatnonzero((words.depths > 0) & (words.labels != 0))  # (cuts,)
    parts = tries[0].state_sequence(words)[cuts - 1], tries[1].state_sequence(words, -1)[cuts]
    sizes = words.depths[cuts], words.ends[words.owners[cuts]] - cuts
    stems = [
        (_tally(whole, trie)[part] > 0) & (size >= SHORTEST_STEM)
        for trie, whole, part, size in zip(tries, wholes, parts, sizes, strict=True)
    ]
    affixed = [_tally(parts[side][stems[1 - side]], tries[side]) for side in (0, 1)]
    common = np.argsort(-affixed[1], kind="stable")[:_COMMON_SUFFIXES]
    suffixed = np.isin(parts[1], common[affixed[1][common] > 1])
    families = 1 + _tally(parts[0][suffixed], tries[0])[wholes[0]]  # (words,)

    def counted(side: int) -> Trie:
        trie, stem = tries[side], np.zeros(len(tries[side]), np.uint8)
        stem[wholes[side]] = families
        longer = _tally(parts[side], trie)
        longer[ROOT] = len(words)
        recurring = affixed[side] * (affixed[side] > 1)
        return replace(trie, counts={"longer": longer, "affixed": recurring, "stem": stem})

    return counted(0), counted(1), words.count(cuts[stems[0] & stems[1]]) > 0
