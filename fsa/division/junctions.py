"""What is known of a junction itself: its two nuclei, and the consonants between them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from fsa.arrays import Array, offsets
from fsa.division.counts import LexiconCounts
from fsa.division.sounds import FRICATIVE, GLIDE, LATERAL, NASAL, RHOTIC, Sounds
from fsa.machines.trie import ROOT, Trie
from fsa.words.batch import Batch
from fsa.words.substrings import Substrings

_LEGAL_SHARE, COMMON_SHARE, _FLOOR = 1 / 5_000, 1 / 1_000, 1e-4


class Walked:
    """Some words, and their `Trie.state_sequence` through any trie, which is walked only once."""

    def __init__(self, words: Batch) -> None:
        self.words = words
        self._known: dict[tuple[Trie, int], Array] = {}

    def through(self, trie: Trie, step: int) -> Array:
        """The state after each position's label."""
        if (trie, step) not in self._known:
            self._known[trie, step] = trie.state_sequence(self.words, step)
        return self._known[trie, step]


@dataclass(frozen=True, eq=False)
class Junctions:
    """What is known of each candidate. Arrays have the shape (candidates,) unless they say not.

    Attributes:
        sounds: What is known of the segments.
        counts: What the lexicon shows.
        labels: The words' segments, of shape (positions,).
        walked: The same words without stress.
        places: The position of the first segment after the break.
        codas: The number of consonants before the break.
        onsets: The number after it.
        joined: Whether there is no break after all, but one nucleus.
    """

    sounds: Sounds
    counts: LexiconCounts
    labels: Array
    walked: Walked
    places: Array
    codas: Array
    onsets: Array
    joined: Array

    def moved(self, rows: Array, places: Array) -> Junctions:
        """The candidates at other `places` in the words, each represented by one of `rows` here."""
        codas, onsets, joined = (at.take(rows) for at in (self.codas, self.onsets, self.joined))
        return replace(self, places=places, codas=codas, onsets=onsets, joined=joined)

    @property
    def plain(self) -> Array:
        """The words' labels without stress, of shape (positions,)."""
        return self.walked.words.labels

    @property
    def shares(self) -> dict[str, float]:
        """The lexicon's size, and what shares of its words are of some kinds."""
        return self.counts.shares

    @cached_property
    def left(self) -> Array:
        """The label of the first nucleus."""
        return self.labels.take(self.places - self.codas - 1)

    @cached_property
    def right(self) -> Array:
        """That of the second."""
        return self.labels.take(self.places + self.onsets)

    @cached_property
    def last(self) -> Array:
        """The label just before the break."""
        return self.labels.take(self.places - 1)

    @cached_property
    def first(self) -> Array:
        """The label just after it."""
        return self.labels.take(self.places)

    @cached_property
    def second(self) -> Array:
        """The label after that."""
        return self.labels.take(self.places + 1)

    @cached_property
    def closed(self) -> Array:
        """Whether there is a coda."""
        return self.codas > 0

    @property
    def open(self) -> Array:
        """Whether there is none."""
        return ~self.closed

    @cached_property
    def simple(self) -> Array:
        """Whether the onset is one consonant."""
        return self.onsets == 1

    @cached_property
    def complex(self) -> Array:
        """Whether it is more."""
        return self.onsets > 1

    @cached_property
    def contact(self) -> Array:
        """Whether there is a consonant on each side."""
        return self.closed & (self.onsets > 0)

    @cached_property
    def among_consonants(self) -> Array:
        """Whether there is one on either side."""
        return self.closed | (self.onsets > 0)

    @cached_property
    def sizes(self) -> tuple[Array, Array]:
        """How many of the word's segments come before the break, and how many after."""
        words = self.walked.words
        owners = words.owners.take(self.places)
        return self.places - words.starts.take(owners), words.ends.take(owners) - self.places

    def after(self, more: int = 0, labels: Array | None = None) -> Substrings:
        """The onset, and `more` segments."""
        return Substrings(
            self.labels if labels is None else labels, self.places, self.onsets + more
        )

    def before(self, more: int = 0, labels: Array | None = None) -> Substrings:
        """The coda and `more` segments, read from the right."""
        labels = self.labels if labels is None else labels
        return Substrings(labels, self.places - 1, self.codas + more, -1)

    @cached_property
    def onset_words(self) -> Array:
        """How many words begin with just this onset."""
        return count(self.counts.beginnings, "words", self.after())

    @cached_property
    def coda_words(self) -> Array:
        """How many words end with just this coda."""
        return count(self.counts.endings, "words", self.before())

    @cached_property
    def onset_as_coda(self) -> Array:
        """How many words end with just the onset's consonants."""
        return count(self.counts.endings, "words", self.after().reversed())

    @cached_property
    def bodies(self) -> Array:
        """The state of the onset and its vowel in the acceptor of prefixes."""
        return self.counts.prefixes.walk(self.after(1, self.plain))

    @cached_property
    def rimes(self) -> Array:
        """The state of the coda and its vowel in the acceptor of suffixes."""
        return self.counts.suffixes.walk(self.before(1, self.plain))

    def rate(self, words: Array | float) -> Array:
        """The log share of the lexicon that so many words are, from 0 for none up to 1 or so."""
        return np.log1p(words / self.shares["words"] / _FLOOR) / 5

    def rare(self, words: Array, share: float = _LEGAL_SHARE) -> Array:
        """Whether so many words are too few to show that an edge is legal."""
        return words <= share * self.shares["words"]

    def role_bias(self, role: str, other: str) -> Array:
        """How much more each consonant has one of the `roles` than another, of shape (labels,)."""
        return np.log((self.counts.roles[role] + 2) / (self.counts.roles[other] + 2)) / 3

    def longest(self, legal: Array) -> Array:
        """Whether each candidate is the first of its junction that is `legal`."""
        earlier = offsets(legal)
        return legal & (earlier[:-1] == earlier[np.arange(len(legal)) - self.codas])

    @cached_property
    def maximal(self) -> Array:
        """Whether the onset is the longest that is common at the beginnings of words."""
        return self.longest(~self.rare(self.onset_words, COMMON_SHARE) | (self.onsets == 0))

    @cached_property
    def rime_fit(self) -> Array:
        """How much more often than chance the vowel and the coda end a word together, as a log."""
        ends, counts = self.counts.suffixes.counts, self.counts
        vowels = counts.segments * self.sounds.inventory.vowels
        shares = np.bincount(self.sounds.plain, vowels, len(vowels)) / vowels.sum()
        expected = self.coda_words * shares[self.sounds.plain[self.left]]
        return np.log((ends["longer"][self.rimes] + 2) / (expected + 2)) / 3

    @cached_property
    def rise(self) -> Array:
        """The least rise in sonority within the onset, or 0 if it is not complex."""
        return self._least_rise(self.after())

    @cached_property
    def coda_rises(self) -> Array:
        """Whether sonority rises somewhere in the coda."""
        return self._least_rise(self.before()) < 0

    def _least_rise(self, margin: Substrings) -> Array:
        least, sonority = np.full(len(self.places), GLIDE), self.sounds.sonority
        order, steps = margin._replace(lengths=np.maximum(margin.lengths - 1, 0)).steps()
        for places in steps:
            rises = sonority[self.labels[places + margin.step]] - sonority[self.labels[places]]
            running = order[: len(places)]
            least[running] = np.minimum(least[running], rises)
        return least * (margin.lengths > 1)

    @cached_property
    def sonorities(self) -> tuple[Array, ...]:
        """The sonority of `last`, `first` and `second`."""
        return tuple(self.sounds.sonority[at] for at in (self.last, self.first, self.second))

    @cached_property
    def s_cluster(self) -> Array:
        """Whether the onset is a sibilant and then an obstruent or a nasal."""
        return self.complex & self.sounds.sibilant[self.first] & (self.sonorities[2] <= NASAL)

    @cached_property
    def liquid_onset(self) -> Array:
        """Whether the onset is a legal one of an obstruent, other than a sibilant, and a liquid."""
        _, first, second = self.sonorities
        is_legal = (self.onsets == 2) & ~self.rare(self.onset_words)
        return is_legal & _before_liquid(first, second) & ~self.sounds.sibilant[self.first]

    @cached_property
    def liquid_split(self) -> Array:
        """Whether the break parts an obstruent from a liquid that is the whole onset."""
        return self.closed & self.simple & _before_liquid(*self.sonorities[:2])

    @cached_property
    def stressed(self) -> tuple[Array, Array]:
        """Whether the first nucleus is stressed, and whether the second is."""
        return self.sounds.stress[self.left] > 0, self.sounds.stress[self.right] > 0

    @property
    def quality(self) -> Array:
        """The label that each is counted under in pairs, of shape (labels,)."""
        return self.counts.vowels.get("quality", self.sounds.plain)  # older files kept the tones

    @cached_property
    def doubled(self) -> Array:
        """Whether the two nuclei have one `quality`."""
        return self.quality[self.left] == self.quality[self.right]

    def pair(self, name: str, step: int = 1) -> Array:
        """A count of the two nuclei as adjacent vowels, in the other order if `step` is -1."""
        pairs, states = self.counts.pairs, np.full(len(self.left), ROOT)
        for vowels in (self.left, self.right)[::step]:
            states = pairs.step(states, self.quality[vowels])
        return pairs.counts[name].take(states)

    def verdict(self, name: str) -> Array:
        """Whether the two nuclei are one of the pairs that the user has `joined`, or `parted`."""
        pairs = self.counts.verdicts.get(name, np.zeros((0, 2), int))
        own = np.column_stack([self.quality[self.left], self.quality[self.right]])
        digits = [len(self.quality), 1]
        return np.isin(own @ digits, pairs @ digits)

    def pair_share(self, vowels: Array) -> Array:
        """The share of these vowels' occurrences that are in the pair."""
        totals = np.bincount(self.quality, self.counts.segments, len(self.quality))
        return self.pair("junctions") / (totals[self.quality[vowels]] + 5)

    @cached_property
    def pair_fit(self) -> Array:
        """How much commoner the pair is than if any two vowels in a row were adjacent, as a log."""
        shares = self.counts.vowels["all"] / self.counts.vowels["all"].sum()
        left, right = (shares[self.quality[at]] for at in (self.left, self.right))
        return np.log((self.pair("junctions") + 1) / (self.shares["junctions"] * left * right + 1))

    def pair_bias(self, place: str) -> Array:
        """How much more often than a single vowel the pair is `first` or `closed`, as a log."""
        return np.log((self.pair(place) + 2) / (self.pair("junctions") * self.shares[place] + 2))

    def of_kind(self, name: str) -> Array:
        """A count of all the pairs of vowels that are of a kind with the two nuclei."""
        kinds = self.sounds.kind_of_pair(self.quality[self.left], self.quality[self.right])
        return self.counts.vowels[name][kinds]

    @cached_property
    def kind_first(self) -> Array:
        """The `pair_bias` to be first, of all the pairs of its kind together."""
        expected = self.of_kind("adjacent") * self.shares["first"]
        return np.log((self.of_kind("first") + 2) / (expected + 2))

    def of_vowel(self, name: str, vowels: Array) -> Array:
        """A count of each of these vowels, by its `quality`."""
        return self.counts.vowels[name][self.quality[vowels]]

    def closing_bias(self, vowels: Array) -> Array:
        """How much more each of these vowels closes pairs than opens them, as a log."""
        return np.log((self.of_vowel("closes", vowels) + 2) / (self.of_vowel("opens", vowels) + 2))

    @cached_property
    def begins_high(self) -> Array:
        """Whether the first nucleus is high, and the second is another vowel."""
        return (self.sounds.height[self.left] > 0) & ~self.doubled


def _before_liquid(first: Array, second: Array) -> Array:
    return (first <= FRICATIVE) & ((second == LATERAL) | (second == RHOTIC))


def count(trie: Trie, name: str, strings: Substrings) -> Array:
    """One of a trie's counts, for each string."""
    return trie.counts[name][trie.walk(strings)]
