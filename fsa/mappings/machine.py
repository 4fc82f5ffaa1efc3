"""A grammar's constraints, compiled: all that does not depend on the weights.

An edit's violations come in two parts. Markedness, `Contiguity` and the anchors count by the state
of an acceptor. The other faithfulness constraints count by the input context: the input symbol,
together with the environments (`left _ right`) that hold there. The input is given, so keeping the
two apart means that an environment adds no states.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from fsa import limits
from fsa.arrays import Array, ranked
from fsa.errors import InputError
from fsa.machines.counted import CountedAcceptor, product
from fsa.machines.table import BLOCKED, Table
from fsa.mappings.edits import (
    DELETE,
    ON_CORRESPONDENCE,
    Edits,
    correspondence_acceptor,
    with_epsilon_filter,
)
from fsa.mappings.environments import visible
from fsa.mappings.faithfulness import Faithfulness, check_bare, family
from fsa.notation.compiler import counting_acceptor
from fsa.notation.constraints import Constraint, Tier
from fsa.notation.parser import segment_set
from fsa.words.batch import Batch

SMALLER = "use fewer tiers, shorter patterns or fewer contexts"


@dataclass(frozen=True, eq=False)
class InputContexts:
    """Inputs as strings of input contexts: each a symbol, with the environments that hold there.

    A word's end has a context too.

    Attributes:
        inputs: The inputs, less the boundaries that outputs do not show.
        numbers: (positions,) The context at each position.
        counts: (contexts, edits, constraints) The violations of each edit there.
        allowed: (contexts, edits) Whether GEN makes the edit.
    """

    inputs: Batch
    numbers: Array
    counts: Array
    allowed: Array

    def __len__(self) -> int:
        return len(self.inputs)

    def take(self, words: Array) -> InputContexts:
        """The chosen inputs, in the order given."""
        places = self.inputs.positions(words)
        return replace(self, inputs=Batch(self.inputs.labels[places]), numbers=self.numbers[places])

    def masses(self, weights: Array) -> Array:
        """(contexts, edits) exp(-Σ weight × violations), or 0."""
        return np.where(self.allowed, np.exp(-(self.counts @ weights)), 0)


@dataclass(frozen=True, eq=False)
class EditMachine:
    """The acceptor of GEN's strings of edits, with every constraint's counts.

    It is the product of two acceptors. One reads what each edit writes, and has the output states.
    The other reads what kind each edit is, and has the kind states. A state is numbered kind state
    × output states + output state. In the first half, the `noninserting` states, no insertion has
    just been made.

    Attributes:
        edits: The edits.
        silent: (labels,) The boundaries that inputs have and outputs do not show.
        markedness: The product of the markedness constraints, over labels.
        kind_next: (kind states, kinds) The acceptor that reads the kinds of edit.
        kind_counts: (kind states, kinds, constraints) Its violations.
        faithfulness: The constraints that count by input context, under their places.
        banned: The edits that GEN does not make.
    """

    edits: Edits
    silent: Array
    markedness: CountedAcceptor
    kind_next: Array
    kind_counts: Array
    faithfulness: dict[int, Faithfulness]
    banned: list[Faithfulness]

    @classmethod
    def compile(
        cls,
        edits: Edits,
        constraints: Sequence[Constraint],
        never: Sequence[Constraint],
        silent: Array,
    ) -> EditMachine:
        """The machine for some constraints, with a GEN that `never` makes some edits."""
        cure = "use a broader transcription"
        limits.check(edits.segments, limits.MAPPING_SEGMENTS, "segments for a mapping", cure)
        limits.check(len(constraints), limits.MAPPING_CONSTRAINTS, "constraints", "use fewer")
        columns = np.minimum(np.arange(len(silent)), 1)
        markedness = CountedAcceptor.of(Table(columns, np.zeros((1, 2), np.intp)))
        on_kinds, faithfulness = [], {}
        for place, constraint in enumerate(constraints):
            name = None if constraint.acceptor else family(constraint.text)
            if name is None:
                acceptor = output_acceptor(constraint, edits, silent)
                markedness = product([markedness, acceptor.shifted(place)])
                _check_states(len(markedness.table))
            elif name in ON_CORRESPONDENCE:
                check_bare(constraint)
                on_kinds.append(correspondence_acceptor(name).shifted(place))
            else:
                faithfulness[place] = Faithfulness.of(constraint, edits)
        kind_next, kind_counts = with_epsilon_filter(on_kinds, len(constraints))
        _check_states(len(markedness.table) * len(kind_next) // 2)
        banned = [Faithfulness.of(ban, edits) for ban in never]
        return cls(edits, silent, markedness, kind_next, kind_counts, faithfulness, banned)

    @property
    def size(self) -> int:
        """The number of constraints."""
        return int(self.kind_counts.shape[2])

    @property
    def noninserting(self) -> int:
        """The number of noninserting states."""
        return len(self.markedness.table) * len(self.kind_next) // 2

    @cached_property
    def output_arcs(self) -> tuple[Array, Array]:
        """Markedness: next states, (output states, labels), and counts, with constraints last."""
        return self.markedness.dense(self.size)

    @cached_property
    def next(self) -> Array:
        """(states, edits) The state that each edit leads to, or `BLOCKED`."""
        written = self.output_arcs[0][:, self.edits.outputs]
        written[:, DELETE] = np.arange(len(written))
        kinds = self.kind_next[:, None, self.edits.kinds]
        blocked = (kinds == BLOCKED) | (written == BLOCKED)
        return np.where(blocked, BLOCKED, kinds * len(written) + written).reshape(
            -1, len(self.edits)
        )

    @cached_property
    def counts(self) -> Array:
        """(states, edits, constraints) The violations that depend on the state."""
        cells = self.next.size * self.size
        limits.check(cells, limits.MAPPING_CELLS, "states × edits × constraints", SMALLER)
        written = self.output_arcs[1][:, self.edits.outputs]
        written[:, DELETE] = 0
        both = self.kind_counts[:, None, self.edits.kinds] + written
        return both.reshape(*self.next.shape, self.size)

    @cached_property
    def edit_constraints(self) -> list[Faithfulness]:
        """All that the input context decides: the faithfulness constraints, and then the bans."""
        return [*self.faithfulness.values(), *self.banned]

    def contexts(self, inputs: Batch) -> InputContexts:
        """The input context at each position of the inputs."""
        shown = ~self.silent[inputs.labels]
        labels, everywhere = inputs.labels[shown], np.ones(shown.sum(), bool)
        holds = [
            e.environment.holds(inputs)[shown] if e.environment else everywhere
            for e in self.edit_constraints
        ]
        numbers = ranked(labels)[1]
        for flags in holds:  # partition refinement: each environment splits the contexts so far
            if flags is not everywhere:
                numbers = ranked(2 * numbers + flags)[1]
        examples = np.zeros(numbers.max(initial=-1) + 1, np.intp)
        examples[numbers] = np.arange(len(numbers))  # (contexts,) a position that has each
        states = len(self.next)
        cells = len(examples) * max(
            states * max(states, len(self.edits)), len(self.edits) * self.size
        )
        limits.check(cells, limits.MAPPING_CELLS, "cells in the grammar's matrices", SMALLER)
        held = np.array([flags[examples] for flags in holds]).reshape(len(holds), len(examples))
        return InputContexts(Batch(labels), numbers, *self.in_contexts(labels[examples], held))

    def in_contexts(self, labels: Array, holds: Array) -> tuple[Array, Array]:
        """`InputContexts.counts` and `allowed` for some contexts.

        Args:
            labels: (contexts,) The input symbol of each.
            holds: (`edit_constraints`, contexts) Whether each constraint's environment holds.
        """
        counts = np.zeros((len(labels), len(self.edits), self.size))
        allowed = self.edits.possible[labels]
        marks = [
            e.counts[labels] * flags[:, None]
            for e, flags in zip(self.edit_constraints, holds, strict=True)
        ]
        for place, violations in zip(self.faithfulness, marks, strict=False):
            counts[:, :, place] = violations
        for violations in marks[len(self.faithfulness) :]:
            allowed &= violations == 0
        return counts, allowed


def output_acceptor(constraint: Constraint, edits: Edits, silent: Array) -> CountedAcceptor:
    """A markedness constraint's acceptor, which passes over boundaries that it does not name."""
    if constraint.acceptor is not None:
        return _passing_marks(constraint.compile(edits.symbols.subset(_segments(edits))), edits)
    seen = visible(constraint.text, constraint.tier, edits)
    if (seen & silent).any():
        raise InputError(
            f"{constraint.text} names the boundary {edits.symbols.members(seen & silent)[0]}, "
            "which the outputs do not show as the inputs do; write it in both, once for once"
        )
    tier = Tier(criteria=segment_set(edits.symbols.members(seen)))
    return counting_acceptor(replace(constraint, tier=tier).pattern(edits.symbols), seen)


def _segments(edits: Edits) -> Sequence[str]:
    return edits.symbols.segments[: edits.segments]


def _passing_marks(acceptor: CountedAcceptor, edits: Edits) -> CountedAcceptor:
    """An acceptor over the segments, with a loop on each state for every boundary."""
    next, counts = acceptor.dense(1)
    loops = np.tile(np.arange(len(next))[:, None], edits.marks.sum())
    table = Table(np.arange(len(edits.marks)), np.hstack([next, loops]))
    return CountedAcceptor.of(table, np.hstack([counts[:, :, 0], np.zeros(loops.shape)]))


def _check_states(states: int) -> None:
    limits.check(states, limits.MAPPING_STATES, "states in the mapping grammar", SMALLER)
