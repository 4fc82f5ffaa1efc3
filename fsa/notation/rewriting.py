"""The one compiler of rewrite rules, `A → B / left _ right`: ordered rules, and allophones.

A rule with variables or alternatives has several cases, which must apply together in one pass.
`pynini.cdrewrite` takes only one pair of contexts, and so could not compile it. For a single case
the two agree, in each direction and mode.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pynini

from fsa.arrays import Array, numbered, row_keys
from fsa.machines.rewriter import TOO_MANY, Rewriter, Side
from fsa.notation.compiler import matcher, one_of, regular_language
from fsa.notation.parser import Pattern

Direction = Literal["simultaneous", "left to right", "right to left"]
Slot = Mapping[int, tuple[int, ...]]
"""One position of a target: under each label that may stand there, what is written for it."""

CLASH = -2
"""Is written where two cases fit one target, and would change it differently."""
_RESTING = 1  # the slot in which no target begins, as among the boundaries after an insertion


@dataclass(frozen=True)
class Case:
    """A rule with its variables' values filled in. It has `slots` to change, or else inserts."""

    left: Pattern | None
    right: Pattern | None
    slots: tuple[Slot, ...] = ()
    inserted: tuple[int, ...] = ()


def compile_rule(
    cases: Sequence[Case],
    passed: Array,
    direction: Direction = "simultaneous",
    optional: bool = False,
    word_ends: Array | None = None,
) -> Rewriter:
    """The rewriter of a rule. Of targets that begin together, it takes the longest.

    Args:
        cases: The rule's cases, in any order.
        passed: (labels,) What a pattern passes over, where it does not name it.
        direction: With one, the context that has been passed is read on the rule's own output.
        optional: Whether each target may also be left as it is.
        word_ends: (labels,) If given, the rule rests after each change until it meets one of these.
    """
    labels = tuple(np.flatnonzero(passed).tolist())
    skip = Pattern("*", (Pattern("class", labels=labels),)) if labels else None
    mirrored, behind, ahead = direction == "right to left", [], []
    for case in cases:
        left, right = _passing(case.left, skip), _passing(case.right, skip)
        slots = [Pattern("class", labels=tuple(sorted(slot))) for slot in case.slots]
        target = in_a_row([part for slot in slots for part in (skip, slot)][1:])
        # An insertion stands directly before its right context, and so after any boundary.
        right = in_a_row([skip, right]) if slots and right else right
        behind.append(right if mirrored else left)
        ahead.append(in_a_row([left, target] if mirrored else [target, right]))
    first, first_cases = _side(behind, len(passed), backwards=mirrored)
    second, second_cases = _side(ahead, len(passed), backwards=not mirrored)
    tables = _SlotTables(cases, passed, mirrored, word_ends)
    firsts = [[tables.first(one & other) for other in second_cases] for one in first_cases]
    return Rewriter(
        left=first,
        right=second,
        firsts=np.array(firsts),
        writes=np.array(tables.writes),
        onward=np.array(tables.onward),
        strings=list(tables.numbers),
        iterative=direction != "simultaneous",
        mirrored=mirrored,
        optional=optional,
    )


def in_a_row(parts: Sequence[Pattern | None]) -> Pattern | None:
    """The sequence of some patterns, where None is the empty one."""
    kept = tuple(filter(None, parts))
    return Pattern("sequence", kept) if len(kept) > 1 else next(iter(kept), None)


def _passing(pattern: Pattern | None, skip: Pattern | None) -> Pattern | None:
    """The pattern with `skip` after each of its classes."""

    def spread(part: Pattern) -> Pattern:
        if part.kind == "class" and skip:
            return Pattern("sequence", (part, skip))
        return Pattern(part.kind, tuple(map(spread, part.parts)), part.labels)

    return pattern and spread(pattern)


def _side(
    patterns: Sequence[Pattern | None], size: int, backwards: bool
) -> tuple[Side, list[frozenset[int]]]:
    """One matcher for all the cases' patterns, and the cases that each of its verdicts means."""
    numbers = {pattern: i for i, pattern in enumerate(dict.fromkeys([None, *patterns]))}
    classes = list({labels for pattern in numbers if pattern for labels in pattern.classes()})
    # Alphabet compression: labels that are in the same classes share a column.
    traits = np.zeros((size, len(classes) + 1), bool)
    for place, labels in enumerate(classes):
        traits[list(labels), place] = True
    columns, examples = numbered(row_keys(traits))
    # Each pattern ends in a label of its own, by which a state can be asked if that one fits.
    width, languages = len(examples), []
    for pattern, number in numbers.items():
        own = regular_language(pattern.relabelled(columns + 1)) if pattern else pynini.accep("")
        languages.append((pynini.reverse(own) if backwards else own) + one_of([width + number + 1]))
    next, matched = matcher(pynini.union(*languages), width + len(numbers))
    fits = matched[next[:, width:]]  # (states, distinct patterns)
    verdicts, states = numbered(row_keys(fits))
    by_case = fits[states][:, [numbers[pattern] for pattern in patterns]]  # (verdicts, cases)
    meanings = [frozenset(np.flatnonzero(row).tolist()) for row in by_case]
    return Side(next[:, columns].astype(np.intp), verdicts), meanings


class _SlotTables:
    """A `Rewriter`'s `writes` and `onward`, which grow by the slots of each set of cases."""

    def __init__(
        self, cases: Sequence[Case], passed: Array, mirrored: bool, ends: Array | None
    ) -> None:
        self.cases, self.passed, self.order = cases, passed, -1 if mirrored else 1
        labels = np.arange(len(passed))
        self.numbers: dict[tuple[int, ...], int] = {(label,): label for label in labels.tolist()}
        self.writes = [labels, labels]
        self.onward = [0 * labels, _RESTING * (passed if ends is None else ~ends)]
        self._after_target = 0 if ends is None else _RESTING
        self._firsts = {frozenset[int](): 0}
        self._number((TOO_MANY, 0))

    def first(self, fitting: frozenset[int]) -> int:
        """The first slot of a target that just these cases fit."""
        if fitting not in self._firsts:
            self._firsts[fitting] = len(self.writes)
            longest = max(len(self.cases[number].slots) for number in fitting)
            cases = [self.cases[i] for i in fitting if len(self.cases[i].slots) == longest]
            if not longest:
                self._add_insertion(_agreed({case.inserted for case in cases})[:: self.order])
            for count, place in enumerate(range(longest)[:: self.order], 1):
                self._add_slot([case.slots[place] for case in cases], is_last=count == longest)
        return self._firsts[fitting]

    def _add_insertion(self, inserted: tuple[int, ...]) -> None:
        strings = ((*inserted, label) for label in range(len(self.passed)))
        self.writes.append(np.array(list(map(self._number, strings))))
        self.onward.append(self.onward[_RESTING])

    def _add_slot(self, slots: list[Slot], is_last: bool) -> None:
        # Any other label that is met here is one that the target passes over.
        own = len(self.writes)
        writes, onward = np.arange(len(self.passed)), np.full(len(self.passed), own)
        for label in set().union(*slots):
            string = _agreed({slot.get(label, (CLASH,)) for slot in slots})
            writes[label] = self._number(string[:: self.order])
            onward[label] = self._after_target if is_last else own + 1
        self.writes.append(writes)
        self.onward.append(onward)

    def _number(self, string: tuple[int, ...]) -> int:
        return self.numbers.setdefault(string, len(self.numbers))


def _agreed(strings: set[tuple[int, ...]]) -> tuple[int, ...]:
    return strings.pop() if len(strings) == 1 else (CLASH,)
