"""The values of a divider's cues for candidates, as penalties or as a matrix."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from fsa.arrays import Array
from fsa.division.candidates import Divisions
from fsa.division.cues import Concern, Cues
from fsa.division.families import Scope
from fsa.division.junctions import Junctions
from fsa.division.morphemes import WordParts

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_AT_ONCE = 16_000  # candidates, so that their many arrays stay in the processor's cache


class _Block(NamedTuple):
    """Some rows of one scope. Every array has the shape (rows,).

    Attributes:
        rows: Their numbers.
        graded: The number of each graded cue, with its values.
        listed: For each family, the number of the yes-or-no cue that each row has, or -1.
    """

    rows: Array
    graded: Iterator[tuple[int, Array]]
    listed: Iterator[Array]


class Values:
    """The cues' values for some candidates.

    A cue is worked out once for each distinct thing that it sees. So each `Scope` has its own rows:
    the candidates of the distinct clusters, those of the distinct junctions, or all of them. A
    candidate is represented by one row of the junctions, and that by one row of the clusters.
    """

    def __init__(self, cues: Cues, divisions: Divisions) -> None:
        self.cues, self.divisions = cues, divisions
        junctions, self._junction_rows = divisions.distinct(divisions.with_nuclei())
        clusters, self._cluster_rows = junctions.distinct(junctions.clusters())
        self._junctions = cues.junctions(junctions)
        self._clusters = cues.junctions(clusters, self._junctions.walked)
        self._cluster_states = cues.index.cluster_states(self._clusters)

    def spread(self, clusters: Array, junctions: Array, words: Array) -> Array:
        """Each candidate's total, from a number for each row of each scope."""
        return (clusters.take(self._cluster_rows) + junctions).take(self._junction_rows) + words

    def gathered(self, amounts: Array) -> tuple[Array, Array, Array]:
        """The reverse: for each row of each scope, the sum of its candidates' amounts."""
        junctions = np.bincount(self._junction_rows, amounts)
        return np.bincount(self._cluster_rows, junctions), junctions, amounts

    def rows(self, candidates: Array) -> tuple[Array, Array, Array]:
        """The row of each of these candidates in each scope."""
        junctions = self._junction_rows[candidates]
        return self._cluster_rows[junctions], junctions, candidates

    def penalties(self, weights: Array, scopes: Sequence[Scope] = (*Scope,)) -> Array:
        """Σ weight × value for each candidate, over the cues of some scopes."""
        listed = np.append(weights[len(self.cues.graded) :], 0)  # so that cue -1 weighs nothing
        totals = [np.zeros(self._size(scope)) for scope in Scope]
        for scope in scopes:
            for block in self._blocks(scope):
                total = np.zeros(len(block.rows))
                for number, values in block.graded:
                    total += weights[number] * values
                for cues in block.listed:
                    total += listed.take(cues)
                totals[scope][block.rows] = total
        return self.spread(*totals)

    def matrix(self, scope: Scope) -> csr_array:
        """The values of one scope's cues, of shape (its rows, all the cues)."""
        from scipy.sparse import csr_array

        entries: list[tuple[Array, Array, Array]] = []  # rows, cues and values
        for block in self._blocks(scope):
            rows = block.rows.astype(np.int32)
            for number, values in block.graded:
                kept = np.flatnonzero(values)
                entries.append((rows[kept], np.full(len(kept), number, np.int32), values[kept]))
            for cues in block.listed:
                kept = np.flatnonzero(cues >= 0)
                numbers = (len(self.cues.graded) + cues[kept]).astype(np.int32)
                entries.append((rows[kept], numbers, np.ones(len(kept))))
        shape = self._size(scope), len(self.cues)
        if not entries:
            return csr_array(shape)
        rows, cues, values = map(np.concatenate, zip(*entries, strict=True))
        del entries  # a long list's are a large part of the fit's memory
        return csr_array((values, (rows, cues)), shape, dtype=float)

    def whole(self) -> csr_array:
        """The values of all the cues, of shape (candidates, cues)."""
        rows = self.rows(np.arange(len(self.divisions)))
        clusters, junctions, words = (self.matrix(scope)[rows[scope]] for scope in Scope)
        return clusters + junctions + words

    def _size(self, scope: Scope) -> int:
        return len((self._clusters, self._junctions, self.divisions)[scope].places)

    def _blocks(self, scope: Scope) -> Iterator[_Block]:
        if scope == Scope.WORD:
            yield from self._of_words()
            return
        j, states = self._clusters, self._cluster_states
        if scope == Scope.JUNCTION:
            j = self._junctions
            states = {view: own.take(self._cluster_rows) for view, own in states.items()}
        listed = self.cues.index.find(j, scope, states)
        yield _Block(np.arange(len(j.places)), self._graded(j, scope), listed)

    def _graded(self, j: Junctions, scope: Scope) -> Iterator[tuple[int, Array]]:
        for number, measure in self.cues.concerning(
            "cluster" if scope == Scope.CLUSTER else "vowels"
        ):
            yield number, measure(j) * j.among_consonants
        for number, measure in self.cues.concerning("join") if scope == Scope.CLUSTER else ():
            yield number, measure(j) * j.joined

    def _of_words(self) -> Iterator[_Block]:
        """The breaks among consonants: first those with an onset, and then those with none."""
        local = self._junctions
        sides: dict[Concern, Array] = {
            "an onset": local.onsets > 0,
            "no onset": local.closed & (local.onsets == 0),
        }
        for concern, mask in sides.items():
            chosen = np.flatnonzero(mask.take(self._junction_rows))
            for first in range(0, len(chosen), _AT_ONCE):
                rows = chosen[first : first + _AT_ONCE]
                alike = self._junction_rows.take(rows)
                j = local.moved(alike, self.divisions.places.take(rows))
                parts = WordParts.of(j, local.rimes.take(alike), local.bodies.take(alike))
                graded = ((n, measure(parts)) for n, measure in self.cues.concerning(concern))
                yield _Block(rows, graded, self.cues.index.find(j, Scope.WORD))
