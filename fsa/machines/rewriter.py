"""A compiled rewrite rule: two passes over a word, as in Mohri and Sproat (1996).

The first goes leftwards, and marks each position with the targets and right contexts that begin
there. The second goes rightwards, follows the left contexts, and writes. A batch of words and the
pynini transducer take the same steps through the same tables.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pynini

from fsa import limits
from fsa.arrays import Array, offsets, spans
from fsa.machines import openfst
from fsa.words.batch import Batch

TOO_MANY = -1
"""Stands in a word that an optional rule would give too many outputs."""


@dataclass(frozen=True, eq=False)
class Side:
    """A matcher that reads a word from one edge.

    Attributes:
        next: (states, labels) The next states. Reading begins in state 0, with the edge, label 0.
        verdicts: (states,) A number for the set of the rule's cases that fit what has been read.
    """

    next: Array
    verdicts: Array


@dataclass(frozen=True, eq=False)
class Rewriter:
    """Writes a string in the place of each label. A negative label in one marks a failure.

    A slot is one position of a target, and slot 0 is any position outside one.

    Attributes:
        left: Reads what comes before a position.
        right: Reads backwards, from the word's end up to and including the position.
        firsts: (left verdicts, right verdicts) The slot that begins there, or 0.
        writes: (slots, labels) The number of the string that is written.
        onward: (slots, labels) The slot of the next position.
        strings: The strings. The first are the labels themselves.
        iterative: Whether `left` reads the output, and not the input.
        mirrored: Whether all this is done to the word reversed.
        optional: Whether each target may also be left as it is.
    """

    left: Side
    right: Side
    firsts: Array
    writes: Array
    onward: Array
    strings: list[tuple[int, ...]]
    iterative: bool
    mirrored: bool
    optional: bool

    def apply(self, words: Batch, groups: Array) -> tuple[Batch, Array]:
        """The outputs, and the word that each is from. A word's most changed output is first.

        The words of one of the (words,) `groups` share the limit on the number of outputs.
        """
        words = _reversed(words) if self.mirrored else words
        written, sources = self._walk(words, groups)
        lengths = np.array(list(map(len, self.strings)))
        flat = np.array([label for string in self.strings for label in string])
        outputs = Batch(flat.take(spans(offsets(lengths).take(written), lengths.take(written))))
        return _reversed(outputs) if self.mirrored else outputs, sources

    def to_fst(self) -> openfst.Fst:
        """The `standard` transducer. A word on which the rule fails has no path."""
        # A code is a label with its right verdict, and the word's end has one too.
        next, width = self.right.next, self.firsts.shape[1]
        codes = 1 + np.arange(next.shape[1]) * width + self.right.verdicts[next]  # (states, labels)
        start = len(next)
        arcs = [(start, 0, codes[0, 0], next[0, 0])]
        arcs += [(s, i, codes[s, i], next[s, i]) for s, i in np.ndindex(next.shape) if i]
        marker = pynini.reverse(_packed(arcs, [True] * start + [False]).set_start(start))
        used = np.unique(np.append(codes[:, 1:], codes[0, 0]))
        result = marker @ self._writer(used) @ self._speller()
        return (pynini.reverse(result) if self.mirrored else result).optimize()

    def _offered(self, states: Array, slots: Array, verdicts: Array) -> Array:
        """The slots in which to read the next labels, if each target that begins is taken."""
        return np.where(slots, slots, self.firsts[self.left.verdicts.take(states), verdicts])

    def _step(self, states: Array, slots: Array, labels: Array) -> tuple[Array, Array, Array]:
        """Reading labels in slots gives the next left states, the next slots, and the strings."""
        written = self.writes[slots, labels]
        after = self._after[states, written] if self.iterative else self.left.next[states, labels]
        return after, self.onward[slots, labels], written

    @cached_property
    def _after(self) -> Array:
        """(left states, strings) Where reading each string leads."""
        next = self.left.next
        states = np.tile(np.arange(len(next))[:, None], len(self.strings))
        for place in range(max(map(len, self.strings))):
            labels = np.array([s[place] if place < len(s) else -1 for s in self.strings])
            states = np.where(labels < 0, states, next[states, np.maximum(labels, 0)])
        return states

    def _right_verdicts(self, words: Batch) -> Array:
        """(positions,) What the first pass marks."""
        states, found = np.zeros(len(words), np.intp), np.empty_like(words.labels)
        for places, labels in zip(words.places[::-1], words.steps[::-1], strict=True):
            running = states[: len(labels)]
            running[:] = self.right.next[running, labels]
            found[places] = self.right.verdicts.take(running)
        return found

    def _walk(self, words: Batch, groups: Array) -> tuple[Array, Array]:
        """The string at each position of each way to apply the rule, and each way's word."""
        verdicts, sizes = self._right_verdicts(words), np.bincount(groups)
        # These have an entry for each way that has not reached the end of its word.
        places, slots = words.starts, np.zeros(len(words), np.intp)
        states, history = np.full(len(words), self.left.next[0, 0]), []
        parents = np.arange(len(words))  # its place among the ways of the step before
        while len(places):
            labels = words.labels.take(places)
            offered = self._offered(states, slots, verdicts.take(places))
            if self.optional:
                changes = self.writes[offered, labels] != labels
                changes |= self.onward[offered, labels] > 0
                forks, owners = (slots == 0) & changes, groups.take(words.owners.take(places))
                sizes = sizes + np.bincount(owners[forks], minlength=len(sizes))
                forks &= sizes.take(owners) <= limits.READINGS
                ways = np.repeat(np.arange(len(places)), 1 + forks)
                declines = np.diff(ways, prepend=-1) == 0
                offered = np.where(declines, 0, offered.take(ways))
                places, labels, states, parents = (
                    column.take(ways) for column in (places, labels, states, parents)
                )
            states, slots, written = self._step(states, offered, labels)
            history.append((parents, places, written))
            parents = np.flatnonzero(labels)
            places, states, slots = places.take(parents) + 1, states[parents], slots[parents]
        written, sources = _traced(history, words)
        if self.optional:
            ends = np.cumsum(words.lengths.take(sources) + 1) - 1
            is_over = sizes.take(groups.take(sources)) > limits.READINGS
            written[ends[is_over]] = self.strings.index((TOO_MANY, 0))
        return written, sources

    def _writer(self, codes: Array) -> openfst.Fst:
        """The transducer from codes to the numbers of strings, each plus one."""
        labels, verdicts = np.divmod(codes - 1, self.firsts.shape[1])
        # A state is a left state with a slot. State 1 is the final one.
        pairs, arcs = [(int(self.left.next[0, 0]), 0), (-1, -1)], set()
        numbers = {pair: number for number, pair in enumerate(pairs)}
        for source, (state, slot) in enumerate(pairs):
            if source == 1:
                continue
            states, slots = np.full(len(codes), state), np.full(len(codes), slot)
            offered = self._offered(states, slots, verdicts)
            for chosen in (offered, slots) if self.optional else (offered,):
                steps = np.column_stack([codes, labels, *self._step(states, chosen, labels)])
                for code, label, after, onward, written in steps.tolist():
                    pair = (after, onward) if label else pairs[1]
                    if numbers.setdefault(pair, len(pairs)) == len(pairs):
                        pairs.append(pair)
                    arcs.add((source, code, written + 1, numbers[pair]))
            limits.check(len(arcs), limits.ARCS, "arcs in a rule's transducer", "simplify it")
        return _packed(list(arcs), [number == 1 for number in range(len(pairs))])

    def _speller(self) -> openfst.Fst:
        """The transducer from the numbers of strings, each plus one, to their labels."""
        arcs, states = [], 1
        for number, string in enumerate(self.strings, 1):
            if min(string, default=0) >= 0:
                path = [0, *range(states, states + len(string) - 1), 0]
                states += len(path) - 2
                for place, label in enumerate(string or (0,)):
                    arcs.append((path[place], 0 if place else number, label, path[place + 1]))
        return _packed(arcs, [True] + [False] * (states - 1))


def _packed(arcs: list[tuple[int, int, int, int]], finals: list[bool]) -> openfst.Fst:
    return openfst.pack(openfst.Graph.of(arcs, finals), "standard")


def _traced(history: list[tuple[Array, Array, Array]], words: Batch) -> tuple[Array, Array]:
    """Follow each way back from its end. The result is that of `_walk`, in the words' order."""
    ended = [np.flatnonzero(words.labels.take(places) == 0) for _, places, _ in history]
    found = [words.owners[places[own]] for (_, places, _), own in zip(history, ended, strict=True)]
    sources = np.concatenate(found[::-1])  # longest first, as the ways join those being followed
    order = np.argsort(sources, kind="stable")
    starts = np.empty_like(sources)
    starts[order] = offsets(words.lengths.take(sources.take(order)) + 1)[:-1]
    result = np.empty(int(words.lengths.take(sources).sum()) + len(sources), np.intp)
    ways = np.zeros(0, np.intp)
    for depth in reversed(range(len(history))):
        parents, _, written = history[depth]
        ways = np.append(ways, ended[depth])
        result[starts[: len(ways)] + depth] = written.take(ways)
        ways = parents.take(ways)
    return result, sources.take(order)


def _reversed(words: Batch) -> Batch:
    places = np.arange(len(words.labels))
    mirror = (words.starts + words.ends - 1).take(words.owners) - places
    return words.with_labels(words.labels.take(np.where(words.labels == 0, places, mirror)))
