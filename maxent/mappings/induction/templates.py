"""A kind of constraint with places for up to three classes, and the search for the best of them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from fsa.arrays import Array
from fsa.notation.constraints import Constraint
from maxent.mappings.induction.classes import Class
from maxent.mappings.induction.rivals import Contrast

STANDARD = 1.5  # the length of a constraint of the library, in features
_BEAM, _BEST = 12, 14
_VIOLATED, _MOST_VIOLATED = 1.2, 3.0


def surface_length(violations: Array | float) -> Array:
    """What it adds to markedness that the observed outputs violate it so often."""
    return _VIOLATED * np.minimum(np.log1p(violations), _MOST_VIOLATED)


@dataclass(frozen=True, eq=False)
class Proposal:
    """A constraint that the learner may add.

    Attributes:
        constraint: The constraint.
        length: That of its description, in features; 0 for the faithfulness that makes GEN.
        excess: (rivals,) How many more violations each has than its observed output.
    """

    constraint: Constraint
    length: float
    excess: Array


@dataclass(frozen=True, eq=False)
class Slot:
    """The classes that may stand in one place of a constraint."""

    classes: Sequence[Class]

    @cached_property
    def members(self) -> Array:
        """(classes, labels)"""
        return np.array([c.members for c in self.classes], np.float32)

    @cached_property
    def lengths(self) -> Array:
        """(classes,)"""
        return np.array([c.length for c in self.classes], np.float32)


@dataclass(frozen=True, eq=False)
class Template:
    """Constraints that count the things whose label in each place is in that place's class.

    Attributes:
        contrast: The things.
        counted: (things,) Those that it can count.
        labels: (places, things) Their labels.
        slots: The classes of each place.
        length: That of the description, without the classes.
        write: Makes the constraint from its classes.
        strictness: The share of `surface_length` that it is charged.
    """

    contrast: Contrast
    counted: Array
    labels: Array
    slots: Sequence[Slot]
    length: float
    write: Callable[..., Constraint]
    strictness: float = 1
    _made: dict[tuple[int, ...], Proposal] = field(default_factory=dict, init=False)

    def proposal(self, chosen: tuple[int, ...]) -> Proposal:
        """The constraint with the classes of these numbers."""
        if chosen not in self._made:
            classes = [slot.classes[i] for slot, i in zip(self.slots, chosen, strict=True)]
            fits = [c.members[labels] for c, labels in zip(classes, self.labels, strict=True)]
            counts = np.all([self.counted, *fits], axis=0).astype(float)
            length = self.length + sum(c.length for c in classes)
            length += self.strictness * float(surface_length(self.contrast.observed @ counts))
            excess = (self.contrast.excess @ counts).astype(np.int16)
            self._made[chosen] = Proposal(self.write(*classes), length, excess)
        return self._made[chosen]

    def best(
        self, gained: Array, lost: Array, unit: float
    ) -> Iterator[tuple[float, tuple[int, ...]]]:
        """The most promising choices of classes, each with a guess at what it would save.

        Args:
            gained: (things,) How often the grammar's errors are expected to add each.
            lost: The same for taking it away.
            unit: The price of each feature.
        """
        if gained @ self.counted < unit * self.length / 2:
            return
        counts = np.array([gained, lost, self.contrast.observed], np.float32)
        kept = self.counted & (counts[: 2 + (self.strictness > 0)].sum(axis=0) > 1e-3)
        counts, labels = counts[:, kept], self.labels[:, kept]
        # A class that no error falls in cannot help.
        live = []
        for slot, own in zip(self.slots, labels, strict=True):
            most = slot.members @ np.bincount(own, counts[0], slot.members.shape[1])
            live.append(np.flatnonzero(most > unit * (self.length + slot.lengths) / 2))
        if not all(map(len, live)):
            return
        search = _Search(self, counts, labels, live, unit)
        for score, chosen in search.found():
            yield score, tuple(int(own[i]) for own, i in zip(live, chosen, strict=True))


class _Search:
    """Tries every class and every pair, and a beam of triples."""

    def __init__(
        self, template: Template, counts: Array, labels: Array, live: list[Array], unit: float
    ) -> None:
        self.template, self.counts, self.labels, self.unit = template, counts, labels, unit
        self.members = [slot.members[own] for slot, own in zip(template.slots, live, strict=True)]
        self.lengths = [slot.lengths[own] for slot, own in zip(template.slots, live, strict=True)]

    def found(self) -> Iterator[tuple[float, Sequence[int]]]:
        if len(self.members) == 1:
            yield from self._best(
                self._extended(np.ones((1, self.counts.shape[1])), 0)[:, 0], self.lengths[0], _BEST
            )
        elif len(self.members) == 2:
            yield from self._best(*self._pairs(0, 1), _BEST)
        else:
            for side in 0, 2:
                sums, lengths = self._pairs(side, 1)
                # A third class may yet spare what these two would wrongly count.
                hopeful = sums * np.array([1, 0.1, 0.1], np.float32)[:, None, None]
                beam = self._best(hopeful, lengths, _BEAM) + self._best(sums, lengths, _BEAM // 2)
                outer, middle = np.array(list(dict.fromkeys(pair for _, pair in beam))).T
                fits = self.members[side][outer][:, self.labels[side]]
                fits *= self.members[1][middle][:, self.labels[1]]
                lengths = lengths[outer, middle, None] + self.lengths[2 - side]
                for score, (i, last) in self._best(
                    self._extended(fits, 2 - side), lengths, _BEST // 2
                ):
                    yield score, (outer[i], middle[i], last)[:: 1 - side]

    def _pairs(self, first: int, second: int) -> tuple[Array, Array]:
        """(3, classes, classes) The counts in two places' classes; and the classes' lengths."""
        left, right = self.members[first], self.members[second]
        shape = left.shape[1], right.shape[1]
        cells = self.labels[first] * shape[1] + self.labels[second]
        tables = np.array(
            [np.bincount(cells, c, shape[0] * shape[1]) for c in self.counts], np.float32
        )
        sums = left @ tables.reshape(3, *shape) @ right.T
        return sums, self.lengths[first][:, None] + self.lengths[second]

    def _extended(self, fits: Array, place: int) -> Array:
        """(3, choices, classes) The counts in some (choices, things) and in one more class."""
        members = self.members[place]
        spread = np.eye(members.shape[1], dtype=np.float32)[self.labels[place]]
        return (self.counts[:, None] * fits) @ spread @ members.T

    def _best(self, sums: Array, lengths: Array, most: int) -> list[tuple[float, tuple[int, ...]]]:
        """The best cells, by the gain that a weight can reach if violations are Poisson."""
        gained, lost, observed = sums
        scores = np.maximum(np.sqrt(gained) - np.sqrt(lost), 0) ** 2
        if self.template.strictness:
            lengths = lengths + self.template.strictness * surface_length(observed)
        scores = (scores - self.unit * (lengths + self.template.length)).ravel()
        most = min(most, len(scores))
        top = np.flatnonzero(scores >= np.partition(scores, -most)[-most])
        top = top[np.argsort(-scores[top], kind="stable")[:most]]
        cells = zip(*(own.tolist() for own in np.unravel_index(top, gained.shape)), strict=True)
        return list(zip(scores[top].tolist(), cells, strict=True))
