"""The wrong outputs against which constraints are tried, and how they differ from the right ones.

As in contrastive estimation (Smith and Eisner 2005), they are the neighbours of each observed
correspondence: those with one edit changed, and those that trade an observed repair for another
nearby. The learner adds any other that its grammar turns out to prefer.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from fsa.arrays import Array, numbered, ranked, spans
from fsa.machines.trie import word_numbers
from fsa.mappings.edits import ADVANCE, COPY, DELAYED, DELETE, END, INSERT, KEEP
from fsa.mappings.faithfulness import Faithfulness, family
from fsa.mappings.machine import EditMachine
from fsa.mappings.markedness import output_acceptor
from fsa.mappings.reading import same
from fsa.mappings.walks import outputs_of
from fsa.notation.constraints import Constraint
from fsa.segments.ipa import SYLLABLE_MARK
from fsa.words.batch import Batch
from maxent.mappings.induction.aligning import input_positions

_NEARBY = 4  # edits apart
_CELLS = 500_000  # the most edits in all the rivals of either kind
_NONE = -1


@dataclass(frozen=True, eq=False)
class Contrast:
    """Some things that a correspondence may have, such as bigrams of its output.

    Attributes:
        things: (places, things) What each consists of.
        excess: (rivals, things) How many more each rival has than its observed output.
        observed: (things,) How many the observed outputs have.
    """

    things: Array
    excess: csr_array
    observed: Array

    @cached_property
    def gains(self) -> csr_array:
        """(things, rivals) The excess where it is above 0."""
        return self.excess.maximum(0).T

    @cached_property
    def losses(self) -> csr_array:
        """(things, rivals) How far it is below 0."""
        return (-self.excess).maximum(0).T


class Rivals:
    """The rivals of some pairs.

    Args:
        machine: One with the GEN that they are to come from.
        inputs: Each pair's input, with all its boundaries.
        right: Each pair's correspondence.
        frequencies: (pairs,) What each counts for.
        others: Further correspondences, and the pair of each.

    Attributes:
        pairs: (rivals,) The pair of each rival, in order.
        shown: (positions,) Where in `inputs` each position is that edits are made at.
        joints: (labels,) The morpheme boundaries that the inputs have.
        boundaries: Those and the syllable mark, each as a mask, if the inputs have them.
    """

    def __init__(
        self,
        machine: EditMachine,
        inputs: Batch,
        right: Batch,
        frequencies: Array,
        others: tuple[Batch, Array],
    ) -> None:
        self.machine, self.inputs, self.frequencies = machine, inputs, frequencies
        edits, count = machine.edits, len(right)
        self.shown = np.flatnonzero(~machine.silent[inputs.labels])
        self._read = inputs.select(~machine.silent)
        had = edits.marks & ~edits.roots & np.isin(np.arange(len(edits.marks)), inputs.labels)
        self.joints = had & ~np.isin(["", *edits.symbols.segments], [SYLLABLE_MARK])
        self.boundaries = [marks for marks in (had & ~self.joints, self.joints) if marks.any()]
        parts = [(right, np.arange(count)), *self._neighbours(right), others]
        ways = Batch(np.concatenate([part.labels for part, _ in parts]))
        pairs = np.concatenate([owners for _, owners in parts])
        outputs = outputs_of(ways, edits)
        firsts = numbered(word_numbers(ways) * count + pairs)[1]
        kept = np.isin(np.arange(len(ways)), firsts) & ~same(outputs, outputs.take(pairs))
        kept &= machine.markedness.weighted(np.zeros(machine.size)).score(outputs) < np.inf
        kept &= ~ways.any(edits.inserts[ways.labels] & (np.roll(ways.labels, -1) == DELETE))
        rivals = np.flatnonzero(kept)
        rivals = rivals[np.argsort(pairs[rivals], kind="stable")]
        self.pairs, rows = pairs[rivals], np.append(np.arange(count), rivals)
        # The observed correspondences, and then the rivals.
        self._ways, self._outputs = ways.take(rows), outputs.take(rows)
        self._positions = input_positions(self._ways, self._read.starts[pairs[rows]], edits)

    def __len__(self) -> int:
        return len(self.pairs)

    def has(self, ways: Batch) -> Array:
        """(pairs,) Whether a correspondence of each pair is among its rivals."""
        own = self._ways.take(np.arange(len(ways), len(self._ways)))
        return np.bincount(self.pairs, same(own, ways.take(self.pairs)), len(ways)) > 0

    def ngrams(self, seen: Array, length: int) -> Contrast:
        """The outputs' n-grams among the labels that are `seen`, with an edge at either end."""
        words = self._outputs.select(seen)
        ends = np.flatnonzero(words.depths >= length - 2)
        places = [words.labels[ends - back] for back in reversed(range(length))]
        return self._contrast(words.owners[ends], places, (len(seen),) * length)

    @cached_property
    def repairs(self) -> Contrast:
        """The unfaithful edits, each as its position in `inputs` and the edit."""
        edits, made = self.machine.edits, self._ways.labels
        chosen = np.flatnonzero(
            (made != edits.keeping(self._read.labels[self._positions])) & (made != END)
            | (made == DELETE)
        )
        places = [self.shown[self._positions[chosen]], made[chosen]]
        shape = len(self.inputs.labels), len(edits)
        return self._contrast(self._ways.owners[chosen], places, shape)

    def excess(self, constraint: Constraint) -> tuple[Array, float]:
        """(rivals,) How many more violations each has than its observed output; and theirs."""
        edits, count = self.machine.edits, len(self.frequencies)
        if family(constraint.text) is None:
            acceptor = output_acceptor(constraint, edits, self.machine.silent)
            marks = acceptor.weighted(np.ones(1)).score(self._outputs)
            excess = marks[count:] - marks[self.pairs]
            return excess.astype(np.int16), float(marks[:count] @ self.frequencies)
        faith, (positions, made) = Faithfulness.of(constraint, edits), self.repairs.things
        counts = faith.counts[self.inputs.labels[positions], made].astype(float)
        if faith.environment is not None:
            counts *= faith.environment.holds(self.inputs)[positions]
        return (self.repairs.excess @ counts).astype(np.int16), float(
            self.repairs.observed @ counts
        )

    def _contrast(self, owners: Array, places: list[Array], shape: tuple[int, ...]) -> Contrast:
        count = len(self.frequencies)
        keys, columns = ranked(np.ravel_multi_index(places, shape))
        bounds = np.searchsorted(owners, np.arange(len(self._ways) + 1))
        had = csr_array((np.ones(len(owners)), columns, bounds), (len(self._ways), len(keys)))
        observed = had[:count]
        excess = had[count:] - observed[self.pairs]
        return Contrast(
            np.array(np.unravel_index(keys, shape)), excess, self.frequencies @ observed
        )

    def _neighbours(self, right: Batch) -> list[tuple[Batch, Array]]:
        """Correspondences one move away, and two, with their pairs.

        Each observed edit has two slots: one for a further insertion before it, and its own.
        """
        moves, at_repairs = self._moves(right)
        sites = moves[0] // 2  # in order
        first = np.flatnonzero(at_repairs)
        words = right.owners[sites[first]]
        low = np.searchsorted(sites, np.maximum(sites[first] - _NEARBY, right.starts[words]))
        high = np.searchsorted(
            sites, np.minimum(sites[first] + _NEARBY, right.ends[words]), "right"
        )
        first, second = np.repeat(first, high - low), spans(low, high - low)
        apart = (moves[2, first] < moves[0, second]) | (
            (moves[2, second] < moves[0, first]) & ~at_repairs[second]
        )
        slots = np.column_stack([np.full(len(right.labels), _NONE), right.labels]).ravel()
        found = []
        for chosen in np.arange(len(sites))[None], np.array([first[apart], second[apart]]):
            cells = (right.lengths[right.owners[sites[chosen[0]]]] + 1).sum()
            chosen = chosen[:, :: 1 + cells // _CELLS]
            pairs = right.owners[sites[chosen[0]]]
            starts, lengths = 2 * right.starts[pairs], 2 * right.lengths[pairs] + 2
            copies, shifts = slots[spans(starts, lengths)], np.cumsum(lengths) - lengths - starts
            for move in chosen:
                copies[moves[0, move] + shifts] = moves[1, move]
                copies[moves[2, move] + shifts] = moves[3, move]
            found.append((Batch(copies[copies != _NONE]), pairs))
        return found

    def _moves(self, right: Batch) -> tuple[Array, Array]:
        """(4, moves) Two slots, each with its new edit; and whether each undoes a repair.

        Only metathesis needs both slots. Any other move has the same one twice.
        """
        edits, made, kinds = self.machine.edits, right.labels, self.machine.edits.kinds
        contexts = self.machine.contexts(self.inputs)
        positions = input_positions(right, self._read.starts, edits)
        allowed = contexts.allowed[contexts.numbers[positions]]  # (edits made, edits)
        labels, own = self._read.labels[positions], kinds[made]
        is_faithful = (
            (own == END) | (own == COPY) | ((own == KEEP) & (made == edits.keeping(labels)))
        )
        options = np.zeros((len(made), 2, len(edits) + 1), bool)  # the last edit is none
        options[:, 0, :-1] = allowed & (kinds == INSERT) & (own != DELAYED)[:, None]
        is_plain = (kinds == KEEP) | (kinds == DELETE)
        options[:, 1, :-1] = allowed & np.where(
            (own == INSERT)[:, None], kinds == INSERT, is_plain & is_plain[made][:, None]
        )
        options[:, 1, -1] = own == INSERT
        options[np.arange(len(made)), 1, made] = False
        slots, new = np.nonzero(options.reshape(2 * len(made), -1))
        new[new == len(edits)] = _NONE
        moves = [np.array([slots, new, slots, new])]
        if edits.metathesis:
            kept = (own == KEEP) & is_faithful
            at = np.flatnonzero(kept[:-1] & kept[1:])
            swap = edits.making(ADVANCE, labels[at + 1]), edits.making(DELAYED, labels[at])
            can = allowed[at, swap[0]] & allowed[at + 1, swap[1]]
            moves.append(np.array([2 * at + 1, swap[0], 2 * at + 3, swap[1]])[:, can])
            at = np.flatnonzero(own == ADVANCE)
            back = edits.keeping(labels[at]), edits.keeping(labels[at + 1])
            moves.append(np.array([2 * at + 1, back[0], 2 * at + 3, back[1]]))
        found = np.hstack(moves)
        found = found[:, np.argsort(found[0], kind="stable")]
        return found, (found[0] % 2 == 1) & ~is_faithful[found[0] // 2]
