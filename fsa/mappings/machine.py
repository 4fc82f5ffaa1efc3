"""A grammar's constraints, compiled: all that does not depend on the weights.

An edit's violations come in two parts. Markedness, `Contiguity` and the anchors count by the state
of an acceptor. The other faithfulness constraints count by the input context: the input symbol,
together with the environments (`left _ right`) that hold there. The input is given, so keeping the
two apart means that an environment adds no states.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, reduce

import numpy as np

from fsa import limits
from fsa.arrays import Array, numbered, ranked, row_keys
from fsa.errors import InputError
from fsa.machines.counted import CountedAcceptor, product
from fsa.machines.table import BLOCKED, Table
from fsa.mappings import gradient, reordering
from fsa.mappings.edits import (
    ADVANCE,
    DELETE,
    END,
    INSERT,
    ON_CORRESPONDENCE,
    Edits,
    correspondence_acceptor,
    no_new_clusters,
    with_epsilon_filter,
)
from fsa.mappings.faithfulness import FORMS, Faithfulness, check_bare, family
from fsa.mappings.gen import CLUSTER, PLAIN_GEN, Gen
from fsa.mappings.markedness import forbidding, output_acceptor
from fsa.mappings.repairs import counted_edits
from fsa.mappings.structure import well_formed
from fsa.notation.constraints import Constraint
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
        silent: (labels,) The boundaries that GEN does not copy from the input.
        markedness: The product of the markedness constraints, over labels. It accepts only
            well-formed outputs that no ban rules out.
        kind_next: (kind states, roles) The acceptor that reads the kinds of edit.
        kind_counts: (kind states, roles, constraints) Its violations.
        faithfulness: The constraints that count by input context, under their places.
        banned: The edits that GEN does not make.
        made: (labels, edits) Those that it does, but for any ban with an environment.
        aligned: The bracket that each constraint of gradient alignment counts, under its place.
        summed: Whether its paths are to be summed, which takes matrices over its states.
    """

    edits: Edits
    silent: Array
    markedness: CountedAcceptor
    kind_next: Array
    kind_counts: Array
    faithfulness: dict[int, Faithfulness]
    banned: list[Faithfulness]
    made: Array
    aligned: dict[int, str]
    summed: bool = True

    @classmethod
    def compile(
        cls,
        edits: Edits,
        constraints: Sequence[Constraint],
        never: Sequence[Constraint],
        silent: Array,
        gen: Gen = PLAIN_GEN,
        summed: bool = True,
    ) -> EditMachine:
        """The machine for some constraints, with a GEN that `never` makes some things."""
        cure = "use a broader transcription"
        limits.check(len(edits.table), limits.MAPPING_SEGMENTS, "segments for a mapping", cure)
        limits.check(len(constraints), limits.MAPPING_CONSTRAINTS, "constraints", "use fewer")
        silent = silent | edits.built | edits.roots
        outputs = Table(np.minimum(np.arange(len(silent)), 1), np.zeros((1, 2), np.intp))
        if edits.structure:
            outputs = well_formed(edits.symbols, edits.marks, edits.structure)
        markedness = CountedAcceptor.of(outputs)
        on_kinds, banned = [], []
        faithfulness, aligned = dict[int, Faithfulness](), dict[int, str]()
        bans = ((None, ban) for ban in (*never, *gen.unbuilt))  # these have no place
        for place, constraint in [*bans, *enumerate(constraints)]:
            part = compiled_alone(constraint, edits, silent)
            if isinstance(part, Faithfulness):
                if place is None:
                    banned.append(part)
                else:
                    faithfulness[place] = part
            elif isinstance(part, str):
                if place is None:
                    raise InputError(f"{constraint.text} cannot be a ban; rank it highest")
                aligned[place] = part
            else:
                part = forbidding(part) if place is None else part.shifted(place)
                if constraint.acceptor is None and family(constraint.text):
                    on_kinds.append(part)
                else:
                    markedness = product([markedness, part])
                    _check_states(len(markedness.table), summed)
        made = made_edits(edits, gen, never)
        is_unbuilt = any(ban.name == CLUSTER.name for ban in gen.unbuilt)
        if is_unbuilt and made[:, np.isin(edits.kinds, (DELETE, INSERT, ADVANCE))].any():
            on_kinds.append(no_new_clusters())
        kind_next, kind_counts = with_epsilon_filter(on_kinds, len(constraints), edits)
        _check_states(len(markedness.table) * len(kind_next) // 2, summed)
        cells = len(markedness.table) * max(
            len(kind_next) * len(edits), len(silent) * len(constraints)
        )
        limits.check(cells, limits.MAPPING_CELLS, "cells in the grammar's matrices", SMALLER)
        acceptors = markedness, kind_next, kind_counts
        return cls(edits, silent, *acceptors, faithfulness, banned, made, aligned, summed)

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
        written[:, self.edits.unwritten] = np.arange(len(written))[:, None]
        kinds = self.kind_next[:, None, self.edits.roles]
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
        written[:, self.edits.unwritten] = 0
        both = self.kind_counts[:, None, self.edits.roles] + written
        return both.reshape(*self.next.shape, self.size)

    def counts_of(self, states: Array, edits: Array) -> Array:
        """(arcs, constraints) Some cells of `counts`, which may be too large to build."""
        kinds, outputs = np.divmod(states, len(self.markedness.table))
        labels = self.edits.outputs[edits]
        is_read = (labels > 0) | (edits == END)  # by markedness
        written = self.output_arcs[1][outputs, labels] * is_read[:, None]
        return self.kind_counts[kinds, self.edits.roles[edits]] + written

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
        held = np.array([flags[examples] for flags in holds]).reshape(len(holds), len(examples))
        self._check_cells(len(examples))
        counts, unbanned = self._marks(labels[examples], held)
        allowed = self.made[labels[examples]] & unbanned
        found = InputContexts(Batch(labels), numbers, counts, allowed)
        if self.edits.metathesis or self.edits.coalescence:
            found = self._with_neighbours(found, unbanned)
        return self._with_distances(found) if self.aligned else found

    def in_contexts(self, labels: Array, holds: Array) -> tuple[Array, Array]:
        """`InputContexts.counts` and `allowed` for some contexts, of one symbol each.

        Args:
            labels: (contexts,) The input symbol of each.
            holds: (`edit_constraints`, contexts) Whether each constraint's environment holds.
        """
        counts, unbanned = self._marks(labels, holds)
        return counts, self.made[labels] & unbanned

    def has_outputs(self, contexts: InputContexts) -> Array:
        """(inputs,) Whether GEN gives each any candidate."""
        found = np.ones(len(contexts), bool)
        if not self.banned and (self.markedness.table.next != BLOCKED).all():
            return found

        def moved(states: Iterable[int], chosen: Array) -> frozenset[int]:
            return frozenset(self.next[list(states)][:, chosen].ravel().tolist()) - {BLOCKED}

        @cache
        def step(states: frozenset[int], context: int) -> frozenset[int]:
            allowed, inserts = contexts.allowed[context], self.edits.inserts
            while fresh := moved(states, allowed & inserts) - states:
                states |= fresh
            return moved(states, allowed & ~inserts)

        for word, numbers in enumerate(np.split(contexts.numbers, contexts.inputs.starts[1:])):
            found[word] = bool(reduce(step, numbers.tolist(), frozenset([0])))
        return found

    def _marks(self, labels: Array, holds: Array) -> tuple[Array, Array]:
        """Each edit's violations in some contexts, and whether it is free of any ban."""
        counts = np.zeros((len(labels), len(self.edits), self.size))
        unbanned = self.edits.possible[labels]
        marks = [
            e.counts[labels] * flags[:, None]
            for e, flags in zip(self.edit_constraints, holds, strict=True)
        ]
        for place, violations in zip(self.faithfulness, marks, strict=False):
            counts[:, :, place] = violations
        for violations in marks[len(self.faithfulness) :]:
            unbanned &= violations == 0
        return counts, unbanned

    def _with_neighbours(self, plain: InputContexts, unbanned: Array) -> InputContexts:
        """The contexts split by the segments on either side, which a swap or a fusion involves."""
        before, after = reordering.neighbours(plain.inputs, self.edits)
        places = np.array([before, np.arange(len(before)), after])  # (3, positions)
        numbers, examples = numbered(row_keys(plain.numbers[places].T))
        self._check_cells(3 * len(examples))
        labels, own = plain.inputs.labels[places[:, examples]], plain.numbers[places[:, examples]]
        marks = reordering.join_neighbours(
            self.edits, self.made, labels, plain.counts[own], unbanned[own]
        )
        return InputContexts(plain.inputs, numbers, *marks)

    def _with_distances(self, plain: InputContexts) -> InputContexts:
        """The contexts split by how far they are from the word's edges."""
        edits, brackets = self.edits, self.aligned.values()
        gradient.check_countable(self.made, edits)
        distances = [gradient.distances(plain.inputs, edits, bracket) for bracket in brackets]
        numbers, examples = numbered(row_keys(np.column_stack([plain.numbers, *distances])))
        self._check_cells(len(examples))
        counts, allowed = (
            plain.counts[plain.numbers[examples]],
            plain.allowed[plain.numbers[examples]],
        )
        for (place, bracket), distance in zip(self.aligned.items(), distances, strict=True):
            building = edits.inserting(np.array(edits.symbols.labels[bracket]))
            counts[:, building, place] = distance[examples]
        return InputContexts(plain.inputs, numbers, counts, allowed)

    def _check_cells(self, contexts: int) -> None:
        states, edits = self.next.shape
        cells = contexts * max(self.summed * states * max(states, edits), edits * self.size)
        limits.check(cells, limits.MAPPING_CELLS, "cells in the grammar's matrices", SMALLER)


def compiled_alone(
    constraint: Constraint, edits: Edits, silent: Array
) -> CountedAcceptor | Faithfulness | str:
    """A constraint as an acceptor, as counts of edits, or as the bracket that it aligns."""
    name = None if constraint.acceptor else family(constraint.text)
    if name is None:
        return output_acceptor(constraint, edits, silent)
    if name in FORMS:
        return Faithfulness.of(constraint, edits)
    check_bare(constraint)
    return correspondence_acceptor(name) if name in ON_CORRESPONDENCE else gradient.BRACKETS[name]


def made_edits(edits: Edits, gen: Gen, never: Sequence[Constraint]) -> Array:
    """`EditMachine.made`."""
    banned = [Faithfulness.of(ban, edits) for ban in never if family(ban.text) in FORMS]
    made = counted_edits(edits, [Faithfulness.of(c, edits) for c in gen.counted], banned)
    if gen.all_edits:
        made |= edits.possible & (edits.kinds <= INSERT)
    if gen.inserted:
        is_listed = np.isin(["", *edits.symbols.written], gen.inserted)
        made &= (edits.kinds != INSERT) | is_listed[edits.outputs]
    if gen.after_junctures:
        made[np.ix_(edits.junctures, edits.kinds == INSERT)] = False
    for ban in banned:
        if ban.environment is None:
            made &= ban.counts == 0
    return made


def _check_states(states: int, summed: bool) -> None:
    most = limits.MAPPING_STATES if summed else limits.RANKED_STATES
    cure = SMALLER + ", or ranks for weights" * summed
    limits.check(states, most, "states in the mapping grammar", cure)
