"""The search for the best new constraint on one tier.

A sequence of classes is a row of their numbers in the tier's list, and a beam is a
(sequences, length) matrix of the most promising ones.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from fsa.arrays import Array, numbered, row_keys
from fsa.machines.table import Table
from fsa.notation.constraints import Constraint, Tier
from maxent.induction.class_counts import ClassCounts
from maxent.induction.ngrams import ExpectedNgrams, observed_ngrams
from maxent.induction.selection import Criterion, Statability
from maxent.induction.shortlist import common_classes, shortlisted_classes, similar_groups
from maxent.induction.statements import plainest
from maxent.phonotactics.class_names import ClassNames
from maxent.phonotactics.training import Training

BEAM = 48
CLASSES_IN_ALL_PAIRS = 1_000
_SWEEPS = 2  # of coordinate ascent
_CELLS_AT_ONCE = 40_000
_ANY, _BOUNDARY, _SEGMENT = 0, 1, 2  # the classes that head every list


@dataclass(frozen=True, eq=False)
class Candidate:
    """A possible constraint, and how it fares.

    Attributes:
        search: The search that found it.
        classes: Its classes, by their numbers in `search.classes`.
        score: Its merit, plus the bonus of its classes. Candidates are ranked by this.
        merit: What the criterion makes of its two counts.
        observed: Its violations in the lexicon; an estimate unless `exact`.
        expected: The violations that the grammar so far expects in the lexicon.
    """

    search: TierSearch
    classes: tuple[int, ...]
    score: float
    merit: float
    observed: float
    expected: float

    @property
    def constraint(self) -> Constraint:
        """The candidate in the notation."""
        names = (self.search.classes.names[index] for index in self.classes)
        found = Constraint("*" + "".join(names), self.search.tier)
        return found if self.search.names is None else plainest(found, self.search.names)

    @property
    def exact(self) -> bool:
        """Whether it was counted segment by segment, and not over groups of similar segments."""
        if self.search.names is not None and not self.search.names.common[1:].all():
            return False  # its plainest form may leave out marginal segments
        return bool(self.search.groups[len(self.classes)].max() + 1 == self.search.on_tier.sum())

    @property
    def is_long(self) -> bool:
        """Whether it multiplies the states. One that looks only at a word's start adds few."""
        is_initial = self.search.spares_initials and self.classes[0] == _BOUNDARY
        return len(self.classes) > 2 and not is_initial

    @property
    def rivals(self) -> int:
        """The number of classes that could have stood in each of its places."""
        return len(self.search.classes) if len(self.classes) == 1 else self.search.combining


class TierSearch:
    """Tries every class and pair of classes, and longer sequences by beam search.

    All counts come from the counts of symbol n-grams, so no step depends on the number of words.

    Args:
        training: The lexicon.
        tier: The tier to search.
        longest: The most classes in a constraint.
        complements: Whether to try classes such as `[^+nasal]`.
        criterion: How candidates are ranked.
        names: If given, classes are made for its common segments, and are written plainly.

    Attributes:
        classes: The classes that are tried. The first `combining` may stand in sequences.
        groups: For each length, the group that each label is counted in.
        tried: The sequences that are not to be offered again.
        spares_initials: Whether `keep_short` leaves the sequences that begin at a word's start.
        is_short: Whether it offers no candidate that `is_long`.
    """

    def __init__(
        self,
        training: Training,
        tier: Tier,
        longest: int,
        complements: bool,
        criterion: Criterion,
        names: ClassNames | None = None,
    ) -> None:
        symbols, batch, tokens = training.encoding.symbols, training.batch, training.tokens
        self.tier, self.longest, self.criterion = tier, longest, criterion
        self.names, self.on_tier = names, tier.members(symbols)
        common = None if names is None else names.common | symbols.boundary
        self.classes, self.combining = (
            shortlisted_classes(symbols, tokens, tier, complements)
            if common is None
            else common_classes(symbols, common, tier, complements)
        )
        self.groups = {
            length: similar_groups(symbols, tokens, self.on_tier, length, common)
            for length in range(1, longest + 1)
        }
        self.tried: set[tuple[int, ...]] = {(_ANY,), (_BOUNDARY,)}
        self.spares_initials = isinstance(criterion, Statability) and bool(self.on_tier.all())
        self.is_short = longest <= 2

        self._members = self.classes.members[:, self.on_tier].astype(np.float32)  # (classes, tier)
        breadths = np.log(self._members.sum(axis=1))
        self._bonus = criterion.bonus(self.classes, breadths).astype(np.float32)  # (classes,)
        if names is not None and isinstance(criterion, Statability):
            self._bonus += criterion.familiarity(self.classes, names, self.on_tier)
        self._observed = self._class_counts(
            {n: observed_ngrams(batch, training.weights, g, n) for n, g in self.groups.items()}
        )
        self._expected: dict[int, ClassCounts] = {}
        self._beams: dict[int, Array] = {}  # where the last search stopped
        # For each length, the narrowest class that holds most of each group.
        self._narrowest = {
            length: np.where(counts.members.T > 0.5, breadths[: self.combining], np.inf).argmin(1)
            for length, counts in self._observed.items()
            if length > 2
        }

    def candidates(self, table: Table, arc_counts: Array) -> list[Candidate]:
        """The best untried constraints of each length.

        Args:
            table: The product machine of the grammar so far.
            arc_counts: (states, columns) Its expected arc counts, for the whole lexicon.
        """
        lengths, chain = range(1, self.longest + 1), ExpectedNgrams(table, arc_counts, self.on_tier)
        self._expected = self._class_counts({n: chain.counts(self.groups[n], n) for n in lengths})
        return self._search()

    def keep_short(self) -> None:
        """Offer no more long constraints."""
        self.is_short = True
        if not self.spares_initials:
            self.longest = min(self.longest, 2)

    def _search(self) -> list[Candidate]:
        found, beam = [], np.arange(len(self.classes))[:, None]
        for length in self._expected:
            both = self._observed[length], self._expected[length]
            if length == 1:
                observed, expected = (counts.members @ counts.ngrams for counts in both)
            else:
                beam = self._pairs() if length == 2 else self._climb(beam)
                observed, expected = (counts.of_sequences(beam) for counts in both)
            merits = self.criterion.merit(observed, expected, length)
            scores = merits + self._bonus[beam].sum(axis=1)
            best = _best(scores, BEAM)
            beam, figures = beam[best], np.column_stack([scores, merits, observed, expected])[best]
            for classes, values in zip(map(tuple, beam.tolist()), figures.tolist(), strict=True):
                # `[]` at an end says nothing, so it cannot make a constraint long enough.
                idle = (classes[0] == _ANY) + (classes[-1] == _ANY) if self.names else 0
                if classes not in self.tried and max(length - idle, 1) >= self.tier.shortest:
                    found.append(Candidate(self, classes, *values))
        return found

    def _class_counts(self, ngrams: dict[int, Array]) -> dict[int, ClassCounts]:
        """From the n-gram counts of each length, those of sequences of classes."""
        return {
            length: ClassCounts.of(
                counts,
                self._members if length == 1 else self._members[: self.combining],
                self.groups[length][self.on_tier],
                tokens=ngrams[1],
            )
            for length, counts in ngrams.items()
        }

    def _pairs(self) -> Array:
        """The best pairs of classes: each class with the partner that suits it best."""
        count = min(self.combining, CLASSES_IN_ALL_PAIRS)
        members, bonus = self._members[:count], self._bonus[:count]
        # (symbols, classes) The count of each symbol followed by each class.
        halves = self._observed[2].ngrams @ members.T, self._expected[2].ngrams @ members.T
        partners, scores = np.empty(count, np.intp), np.empty(count, np.float32)
        block = 1 + _CELLS_AT_ONCE // count  # a few first classes at a time, to stay in the cache
        for first in range(0, count, block):
            rows = slice(first, first + block)
            merits = self.criterion.merit(members[rows] @ halves[0], members[rows] @ halves[1], 2)
            merits += bonus
            partners[rows], scores[rows] = merits.argmax(axis=1), merits.max(axis=1)
        firsts = _best(scores + bonus, 2 * BEAM)
        beam = np.column_stack([firsts, partners[firsts]])
        if isinstance(self.criterion, Statability):
            # The word's edge has many good partners, and a ban there must not wait behind them.
            seconds = _best(self.criterion.merit(halves[0][0], halves[1][0], 2) + bonus, 2 * BEAM)
            initial = np.column_stack([np.full_like(seconds, _BOUNDARY), seconds])
            beam = _distinct(np.vstack([beam, initial]))
        if count < self.combining:  # the less simple classes get their turn by climbing
            climbed = self._improve(self._improve(beam, 0)[0], 1)[0]
            beam = _distinct(np.vstack([climbed, beam]))
        return beam

    def _climb(self, shorter: Array) -> Array:
        """Coordinate ascent: each place of each sequence in turn gets its best class.

        They grow from the best sequences that are one class `shorter`, from the strings of single
        symbols that are most overexpected, and from where the last search stopped.
        """
        length = shorter.shape[1] + 1
        free = (0, length - 1, *range(1, length - 1))[self.is_short :]
        grown = [
            self._improve(np.insert(shorter[: BEAM // 2], place, _ANY, axis=1), place)[0]
            for place in range(length)
        ]
        narrow = self._narrowest[length][self._overexpected(length)]
        skipping = narrow.copy()
        skipping[:, 1:-1] = _SEGMENT
        beam = np.vstack([*grown, narrow, skipping, self._beams.get(length, narrow)])
        if self.is_short:
            beam[:, 0] = _BOUNDARY
        for _ in range(_SWEEPS):
            for place in free:
                beam, scores = self._improve(beam, place)
            beam = beam[_best(scores, BEAM)]
        self._beams[length] = beam
        return beam

    def _overexpected(self, length: int) -> Array:
        """(strings, length) The n-grams whose expected count most exceeds twice the observed."""
        excess = self._expected[length].ngrams - 2 * self._observed[length].ngrams
        if self.is_short:
            excess = excess[:1]  # those that begin with the boundary
        cells = np.flatnonzero(excess > 0.2 * excess.max())
        cells = cells[_best(excess.ravel()[cells], BEAM // 3)]
        return np.column_stack(np.unravel_index(cells, excess.shape))

    def _improve(self, beam: Array, place: int) -> tuple[Array, Array]:
        """Each distinct sequence with the best class in one place, and its score."""
        beam, length = beam.copy(), beam.shape[1]
        beam[:, place] = _ANY
        beam = _distinct(beam)
        observed = self._observed[length].by_class(beam, place)  # (sequences, classes)
        scores = self.criterion.merit(
            observed, self._expected[length].by_class(beam, place), length
        )
        scores += self._bonus[: self.combining]
        beam[:, place] = scores.argmax(axis=1)
        return beam, scores.max(axis=1) + np.delete(self._bonus[beam], place, axis=1).sum(axis=1)


def _best(scores: Array, count: int) -> Array:
    """The places of the highest scores, the highest first. Ties go to the earlier."""
    return np.argsort(-scores, kind="stable")[:count]


def _distinct(beam: Array) -> Array:
    return beam[numbered(row_keys(beam))[1]]
