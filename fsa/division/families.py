"""The yes-or-no cues, which name a language's own segments: `coda n, onset d r`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from math import prod
from typing import NamedTuple

import numpy as np

from fsa.archive.schema import stored_as
from fsa.arrays import Array
from fsa.division.junctions import Junctions
from fsa.division.sounds import SONORITIES
from fsa.machines.ranks import RankedSet
from fsa.machines.trie import ROOT, Trie
from fsa.segments.inventory import Inventory
from fsa.words.batch import Batch
from fsa.words.substrings import Substrings

Read = Callable[[Junctions], Substrings]
Names = Sequence[str] | Callable[[Inventory], Sequence[str]]


class Scope(IntEnum):
    """How much a cue sees: a junction's `Divisions.clusters`, its nuclei too, or the whole word."""

    CLUSTER = 0
    JUNCTION = 1
    WORD = 2


class View(NamedTuple):
    """One thing that a cue can ask of a candidate. The answer is a string of labels.

    Attributes:
        read: Gives each candidate's answer.
        names: The name of each label from 1, or the way to name an inventory's segments.
        scope: What the answer depends on.
    """

    read: Read
    names: Names
    scope: Scope


def _segments(inventory: Inventory) -> Sequence[str]:
    return inventory.segments


def _plain(inventory: Inventory) -> Sequence[str]:
    return [segment.plain(tone=False).name for segment in inventory.parsed]


def _manners(inventory: Inventory) -> Sequence[str]:
    return [f"{name}-like" for name in inventory.segments]


def _one(labels: Array) -> Substrings:
    return Substrings(labels, np.arange(len(labels)), np.ones(len(labels), np.intp))


def _coda(j: Junctions, classes: Array) -> Substrings:
    return j.before(0, classes[j.labels]).reversed()


def _onset(j: Junctions, classes: Array) -> Substrings:
    return j.after(0, classes[j.labels])


def _left(j: Junctions, most: int | None = None) -> Substrings:
    part = Substrings(j.plain, j.places - 1, j.sizes[0], -1)
    return (part if most is None else part.truncated(most)).reversed()


def _right(j: Junctions) -> Substrings:
    return Substrings(j.plain, j.places, j.sizes[1])


_STRESSES, _ANSWERS = ("none", "main", "secondary"), ("no", "yes")
_NUMBERS = tuple(map(str, range(1_001)))
_CLUSTER_VIEWS: dict[str, tuple[Read, Names]] = {
    "coda": (lambda j: j.before().reversed(), _segments),
    "onset": (lambda j: j.after(), _segments),
    "coda ends in": (lambda j: j.before().truncated(1), _segments),
    "onset begins with": (lambda j: j.after().truncated(1), _segments),
    "coda's manners": (lambda j: _coda(j, j.sounds.manner), _manners),
    "onset's manners": (lambda j: _onset(j, j.sounds.manner), _manners),
    "onset's first manner": (lambda j: _onset(j, j.sounds.manner).truncated(1), _manners),
    "coda's sonority": (lambda j: _coda(j, j.sounds.sonority + 1), SONORITIES),
    "onset's sonority": (lambda j: _onset(j, j.sounds.sonority + 1), SONORITIES),
    "consonants in the coda": (lambda j: _one(1 + j.codas), _NUMBERS),
    "out of": (lambda j: _one(1 + np.minimum(j.codas + j.onsets, 2)), ("0", "1", "2 or more")),
    "an onset": (lambda j: _one(1 + (j.onsets > 0)), _ANSWERS),
    "one nucleus of": (lambda j: Substrings(j.plain, j.places - 1, 2 + 0 * j.places), _plain),
}
_JUNCTION_VIEWS: dict[str, tuple[Read, Names]] = {
    "rime": (lambda j: j.before(1, j.plain).reversed(), _plain),
    "body": (lambda j: j.after(1, j.plain), _plain),
    "vowel": (lambda j: _one(j.left), _segments),
    "next vowel": (lambda j: _one(j.right), _segments),
    "stress": (lambda j: _one(1 + j.sounds.stress[j.left]), _STRESSES),
    "next stress": (lambda j: _one(1 + j.sounds.stress[j.right]), _STRESSES),
    "before stress": (lambda j: _one(1 + j.stressed[1]), _ANSWERS),
    "tense": (lambda j: _one(2 + j.sounds.feature("tense")[j.left]), ("-", "0", "+")),
}
_WORD_VIEWS: dict[str, tuple[Read, Names]] = {
    "word-initial vowel": (lambda j: _one(1 + (j.sizes[0] == j.codas + 1)), _ANSWERS),
    "segments from the next vowel on": (
        lambda j: _one(np.minimum(j.sizes[1] - j.onsets, 5)),
        ("1", "2", "3", "4", "5 or more"),
    ),
    "left part": (_left, _plain),
    "right part": (_right, _plain),
    "after the segments": (lambda j: _left(j, 3), _plain),
    "before the segments": (lambda j: _right(j).truncated(3), _plain),
    "after the four segments": (lambda j: _left(j, 4), _plain),
    "before the four segments": (lambda j: _right(j).truncated(4), _plain),
}
VIEWS = {
    name: View(*view, scope)
    for scope, views in zip(Scope, (_CLUSTER_VIEWS, _JUNCTION_VIEWS, _WORD_VIEWS), strict=True)
    for name, view in views.items()
}
# These are read from a word's edge, so that one walk finds them for all of its candidates.
_FROM_EDGE = {"left part": 1, "right part": -1}
# These are read from the break, this way and so far, so that one walk finds those of a side.
_FROM_BREAK = {
    "after the segments": (-1, 3),
    "after the four segments": (-1, 4),
    "before the segments": (1, 3),
    "before the four segments": (1, 4),
}
JOINED = "one nucleus of"
"""The view of the candidates with no break. A family without it is about breaks."""


@stored_as("cue family")
@dataclass(frozen=True, eq=False)
class Family:
    """Cues that ask the same things. A candidate has the one whose answers are all its own.

    Attributes:
        views: The names of the `VIEWS` that they ask.
        answers: For each view, the labels of a batch that has a word for each cue.
    """

    views: tuple[str, ...]
    answers: tuple[Array, ...]

    def __len__(self) -> int:
        return int((self.answers[0] == 0).sum())

    @property
    def scope(self) -> Scope:
        """What the cues depend on."""
        return max(VIEWS[view].scope for view in self.views)

    def names(self, inventory: Inventory) -> list[str]:
        """Each cue in words."""
        columns = []
        for view, answers in zip(self.views, self.answers, strict=True):
            names = VIEWS[view].names
            spelled = Batch(answers).spell(names(inventory) if callable(names) else names)
            columns.append([f"{view} {answer or 'none'}" for answer in spelled])
        return list(map(", ".join, zip(*columns, strict=True)))


@dataclass(frozen=True, eq=False)
class CueIndex:
    """Finds which cue of each family a candidate has, by an acceptor of each view's answers."""

    families: Sequence[Family]

    @classmethod
    def seen(cls, views: Sequence[tuple[str, ...]], candidates: Junctions, least: int) -> CueIndex:
        """For each tuple of views, the family of the cues that `least` of the candidates have."""
        answers = {view: VIEWS[view].read(candidates) for view in set().union(*views)}
        walked = {view: Trie.of(strings) for view, strings in answers.items()}
        families = []
        for asked in views:
            rows = np.flatnonzero(_concerned(asked, candidates))
            sizes = [len(walked[view][0]) for view in asked]
            keys = np.ravel_multi_index([walked[view][1][rows] for view in asked], sizes)
            _, firsts, counts = np.unique(keys, return_index=True, return_counts=True)
            examples = rows[firsts[counts >= least]]
            kept = (answers[view].take(examples).batch().labels.astype(np.int16) for view in asked)
            families.append(Family(asked, tuple(kept)))
        return cls([family for family in families if len(family)])

    def find(
        self, candidates: Junctions, scope: Scope, states: dict[str, Array] | None = None
    ) -> Iterator[Array]:
        """For each family of this scope, each candidate's cue or -1.

        Cues are numbered through all the families. A view whose `states` are given is not walked.
        """
        states = dict(states or {})
        for family, index in zip(self.families, self._indexes, strict=True):
            if family.scope == scope:
                for view in family.views:
                    if view not in states:
                        states |= self._walk(view, candidates)
                cues = index.find([states[view] for view in family.views])
                np.putmask(cues, ~_concerned(family.views, candidates), -1)
                yield cues

    def cluster_states(self, candidates: Junctions) -> dict[str, Array]:
        """Each candidate's state for every view that sees only its cluster."""
        views = [view for view in self._tries if VIEWS[view].scope == Scope.CLUSTER]
        return {view: self._walk(view, candidates)[view] for view in views}

    def _walk(self, view: str, candidates: Junctions) -> dict[str, Array]:
        """Each candidate's state for a view, and for any other that shares its walk."""
        trie, step = self._tries[view], _direction(view)
        if view in _FROM_EDGE:
            sequence = candidates.walked.through(trie, step)
            return {view: sequence.take(candidates.places - (step > 0))}
        if view in _FROM_BREAK:
            depths = {other: _FROM_BREAK[other][1] for other in _sharing(view)}
            firsts = candidates.places - (step < 0)
            states = _outwards(trie, candidates.plain, firsts, step, max(depths.values()))
            return {other: states[depth] for other, depth in depths.items()}
        return {view: trie.walk(VIEWS[view].read(candidates))}

    @cached_property
    def _tries(self) -> dict[str, Trie]:
        answers: dict[tuple[str, ...], list[Array]] = {}
        for family in self.families:
            for view, labels in zip(family.views, family.answers, strict=True):
                answers.setdefault(_sharing(view), []).append(labels)
        tries: dict[str, Trie] = {}
        for views, parts in answers.items():
            tries |= dict.fromkeys(views, Trie.of(_strings(views[0], np.concatenate(parts)))[0])
        return tries

    @cached_property
    def _indexes(self) -> list[_Index]:
        found, first = [], 0
        for family in self.families:
            pairs = zip(family.views, family.answers, strict=True)
            states = [self._tries[view].walk(_strings(view, labels)) for view, labels in pairs]
            found.append(_Index(states, [len(self._tries[view]) for view in family.views], first))
            first += len(family)
        return found


class _Index:
    """Numbers some tuples of states from `first`. Each state is below its one of `sizes`."""

    def __init__(self, states: list[Array], sizes: list[int], first: int) -> None:
        self._sizes = sizes
        keys = self._keys(states)
        self._set = RankedSet(np.sort(keys), prod(sizes))
        self._numbers = np.append(-1, first + np.argsort(keys))

    def find(self, states: list[Array]) -> Array:
        """The number of each tuple, or -1."""
        return self._numbers.take(self._set.ranks(self._keys(states)))

    def _keys(self, states: list[Array]) -> Array:
        keys = states[0]
        for more, size in zip(states[1:], self._sizes[1:], strict=True):
            keys = keys * size + more
        return keys


def _outwards(trie: Trie, labels: Array, starts: Array, step: int, most: int) -> list[Array]:
    """The states after 0, 1, … `most` labels from each start. A walk halts at a word's edge."""
    found, inside = [np.full(len(starts), ROOT)], np.ones(len(starts), bool)
    for depth in range(most):
        read = labels.take(starts + depth * step, mode="wrap")
        inside &= read != 0
        found.append(trie.step(found[-1], read))
        halted = np.flatnonzero(~inside)
        found[-1][halted] = found[-2].take(halted)
    return found


def _direction(view: str) -> int:
    """-1 if a view's trie reads its answers from the right, and else 1."""
    return _FROM_BREAK[view][0] if view in _FROM_BREAK else _FROM_EDGE.get(view, 1)


def _sharing(view: str) -> tuple[str, ...]:
    """The views that have one trie with this one, itself among them."""
    if view not in _FROM_BREAK:
        return (view,)
    return tuple(other for other in _FROM_BREAK if _direction(other) == _direction(view))


def _strings(view: str, answers: Array) -> Substrings:
    return Substrings.of(Batch(answers), _direction(view))


def _concerned(views: tuple[str, ...], candidates: Junctions) -> Array:
    """The mask of the candidates that a family is about."""
    if JOINED in views:
        return candidates.joined
    return candidates.among_consonants
