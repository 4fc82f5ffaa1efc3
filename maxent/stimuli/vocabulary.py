"""What a participant would take for a real word: one that is listed, or a form of one.

Take *slops*, which is not listed. It is walked through the trie of the words from each end. From
the left, `S L AA P` ends in the state of a word. From the right, `S` ends in a state that `Affixes`
found to be a productive suffix after `P`. The two meet at one cut, so the word is real. Each walk
may also follow a variant of what it reads, such as `AO` for `AA`.
"""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from fsa.arrays import Array, distinct, offsets, spans
from fsa.division.sounds import first_alike
from fsa.machines.trie import DEAD, ROOT, Trie
from fsa.segments.inventory import Inventory
from fsa.segments.segment import PRIMARY, Segment
from fsa.words.batch import Batch
from fsa.words.substrings import Substrings
from maxent.stimuli.affixes import LONGEST, SHORTEST_STEM, Affixes, densities
from maxent.stimuli.variants import Variant, interchangeable, occurrences

_NONSYLLABIC = "\u032f"
_SHORTEST_BOUND_STEM = 3  # nearly any two segments begin some word that seems to have an affix


class _Side(NamedTuple):
    """The words as read from one end.

    Attributes:
        trie: Their acceptor, over plain labels.
        is_word: (states,) Whether a word ends in each.
        is_stem: (states,) Whether each is a word, or a word without a productive affix.
        affixes: Those at the other end.
    """

    trie: Trie
    is_word: Array
    is_stem: Array
    affixes: Affixes


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Real words, with their near homophones and regular inflections.

    Attributes:
        plain: (labels,) Each without its stress. The tries are in these.
        stressed: (labels,) Each with primary stress for secondary. The variants are in these.
        vowels: (labels,) Which are vowels.
        variants: The pairs of interchangeable sounds.
        sides: The words as read rightwards, and leftwards.
    """

    plain: Array
    stressed: Array
    vowels: Array
    variants: list[Variant]
    sides: tuple[_Side, _Side]

    @classmethod
    def of(
        cls, inventory: Inventory, lexicon: Batch, spellings: Sequence[str], others: Batch
    ) -> Vocabulary:
        """Learn from a lexicon and any spellings. The `others` are real too, but teach nothing."""
        plain = first_alike([_plain(segment) for segment in inventory.parsed])
        stressed = first_alike([replace(s, stress=s.stress and PRIMARY) for s in inventory.parsed])
        words = Batch(plain[np.append(lexicon.labels, others.labels)])
        (forward, before), (backward, after) = _paths(words, 1), _paths(words, -1)
        variants = []
        if spellings:
            heard = lexicon.with_labels(stressed[lexicon.labels])
            variants = interchangeable(heard, spellings, before, after, inventory)

        # Each distinct word is cut near the end in question; those of the lexicon come first.
        own = distinct(after[lexicon.starts])[1]
        chosen = np.append(own, np.arange(len(lexicon), len(words)))
        lengths = words.lengths[chosen]
        density = densities(words, own, after[words.starts[own] + 1])  # (lengths,)
        sides = []
        for trie, mirror, lefts, rights, edges, step in (
            (forward, backward, before, after, words.ends[chosen], 1),
            (backward, forward, after, before, words.starts[chosen], -1),
        ):
            is_word, is_stem = np.zeros((2, len(trie)), bool)
            is_word[lefts[edges]] = True
            # The cuts of each word that leave a stem and an ending of 0 to `LONGEST` segments.
            # Multiplying by `step` lets `spans` count down, for the words that are read leftwards.
            evidence = np.clip(lengths[: len(own)] - SHORTEST_STEM + 1, 0, LONGEST + 1)
            cuts = step * spans(step * edges[: len(own)] - evidence + 1, evidence)
            dense = density[spans(lengths[: len(own)] - evidence + 1, evidence)]
            affixes = Affixes.of(trie, mirror, lefts[cuts], rights[cuts], dense, len(plain))
            sizes = np.clip(lengths - _SHORTEST_BOUND_STEM + 1, 1, LONGEST + 1)
            cuts = step * spans(step * edges - sizes + 1, sizes)
            stems = lefts[cuts]
            is_stem[stems[affixes.allow(stems, rights[cuts])]] = True
            sides.append(_Side(trie, is_word, is_stem, affixes))
        return cls(plain, stressed, inventory.vowels, variants, (sides[0], sides[1]))

    def has(self, words: Batch) -> Array:
        """Whether each word sounds like a real one, or like a real stem with an affix."""
        found = np.zeros(len(words), bool)
        if not len(words):
            return found
        readings = words, Substrings.of(words, -1).batch()
        walks = [
            self._walk(side.trie, read, step)
            for side, read, step in zip(self.sides, readings, (1, -1), strict=True)
        ]
        # (positions,) The place of each cut in the word as it is read the other way.
        mirrored = words.ends[words.owners] - words.depths
        for side, read, (places, states), (others, endings) in zip(
            self.sides, readings, walks, walks[::-1], strict=True
        ):
            depths, is_whole = words.depths[places], read.labels[places] == 0
            found[words.owners[places[is_whole & side.is_word[states]]]] = True
            vowels = offsets(self.vowels[read.labels])  # before each position
            has_vowel = vowels[places] > vowels[places - depths]
            is_stem = side.is_stem[states] & has_vowel & (depths > 1) & ~is_whole
            # Each stem is tried with each ending that the other walk found at the same cut.
            cuts, stems = mirrored[places[is_stem]], states[is_stem]
            sizes = np.bincount(others, minlength=len(mirrored))
            endings = endings[np.argsort(others)][spans(offsets(sizes)[cuts], sizes[cuts])]
            is_affixed = side.affixes.allow(np.repeat(stems, sizes[cuts]), endings)
            found[np.repeat(words.owners[cuts], sizes[cuts])[is_affixed]] = True
        return found

    def keys(self, words: Batch) -> list[str]:
        """For each word a text that it shares with its other stresses and its nearest variants."""
        usual = np.arange(len(self.plain))
        for one, other, _ in reversed(self.variants):  # so that the best attested has the last word
            if len(one) == len(other) == 1:
                usual[other[0]] = one[0]
        return Batch(self.plain[usual[self.stressed[words.labels]]]).strings()

    def _walk(self, trie: Trie, words: Batch, step: int) -> tuple[Array, Array]:
        """Each position, with each state that some variant of what precedes it leads to."""
        # A move reads some sounds of a word, and follows the same or others in the trie.
        heard = self.stressed[words.labels]
        sources, places_of = [np.flatnonzero(heard)], occurrences(heard)
        targets, paths = [sources[0] + 1], [np.outer(self.plain[heard[sources[0]]], (1, 0))]
        for one, other, contrasting in self.variants:
            behind, ahead = contrasting[::step]
            for sounds, others in (one, other), (other, one):
                if not len(at := places_of(sounds[::step])):
                    continue
                at = at[~(behind[heard[at - 1]] | ahead[heard[at + len(sounds)]])]
                sources.append(at)
                targets.append(at + len(sounds))
                padded = [*others[::step], 0][:2]  # one or two labels, as two
                paths.append(np.tile(self.plain[padded], (len(at), 1)))
        ends, followed = np.concatenate(targets), np.concatenate(paths)  # (moves,), (moves, 2)
        starts = np.concatenate(sources)
        order, degrees = np.argsort(starts), np.bincount(starts, minlength=len(heard))
        firsts = offsets(degrees)

        places, states = words.starts, np.full(len(words), ROOT)
        reached = []
        while len(places):
            reached.append((places, states))
            taken = order[spans(firsts[places], degrees[places])]
            states = np.repeat(states, degrees[places])
            for labels in followed[taken].T:
                states = np.where(labels > 0, trie.step(states, labels), states)
            places, states = ends[taken][states != DEAD], states[states != DEAD]
            places, states = np.divmod(np.unique(places * len(trie) + states), len(trie))
        return np.concatenate([p for p, _ in reached]), np.concatenate([s for _, s in reached])


def _plain(segment: Segment) -> tuple[str, str]:
    """A segment without its stress, and without the mark that either half of a diphthong gets."""
    return unicodedata.normalize("NFD", segment.base).replace(_NONSYLLABIC, ""), segment.tone


def _paths(words: Batch, step: int) -> tuple[Trie, Array]:
    """The trie of the words as read in a direction, and its state just before each position."""
    trie, states = Trie.of(Substrings.of(words, step))
    # Going back from each word's last state is several times as quick as walking forward.
    parents, found = np.append([DEAD, DEAD], trie.sources), np.empty(len(words.labels), np.intp)
    states, edges = states[words.order], (words.ends if step > 0 else words.starts)[words.order]
    for back, places in enumerate(words.places):
        states = states[: len(places)]
        found[edges[: len(places)] - step * back] = states
        states = parents.take(states)
    return trie, found
