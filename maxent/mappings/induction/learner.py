"""Induces a grammar from pairs.

The pairs are aligned, and GEN is narrowed to the kinds of edit that they show. Constraints are then
chosen against a list of rivals. The grammar derives every input over all of GEN, and its errors
join that list, as in a cutting-plane method. Nothing is left to chance or to the order of the rows.
"""

from __future__ import annotations

import zlib
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from fsa.arrays import Array
from fsa.errors import LimitError
from fsa.machines.sums import DivergenceError
from fsa.mappings import library
from fsa.mappings.candidates import log_probabilities
from fsa.mappings.faithfulness import FORMS, Faithfulness, family
from fsa.mappings.forms import Forms
from fsa.mappings.gen import Gen
from fsa.mappings.grammar import MappingGrammar
from fsa.mappings.likeliest import likeliest
from fsa.mappings.machine import made_edits
from fsa.mappings.reading import same
from fsa.mappings.sums import OutputSums, Steps, input_parts
from fsa.mappings.walks import greedy_walks, outputs_of
from fsa.notation.constraints import Constraint, Tier
from fsa.threads import one_thread
from fsa.words.batch import Batch
from maxent.mappings.induction import faithfulness, markedness
from maxent.mappings.induction.aligning import correspondences, input_positions
from maxent.mappings.induction.classes import Classes
from maxent.mappings.induction.repairs import Repair, attested_repairs
from maxent.mappings.induction.rivals import Rivals
from maxent.mappings.induction.search import Hypothesis, Search
from maxent.mappings.induction.templates import Proposal, Template
from maxent.mappings.induction.tiers import suggested_tiers
from maxent.mappings.training import Observations

SAMPLE = 150  # the most inputs that change, and that do not, to learn from at first
_FEW_CHOICES = 15  # with fewer edits than this to choose among in a word, it takes more
_MANY_RIVALS = 10_000  # past this many, the effort is less
_EFFORTS = 30, 15, 10, 10, 10  # of the search, in each round
_UNIT = 0.06  # times a power of the log of the data, the price of a feature in a description
_CLEAR = 0.55  # the probability of an output that wins outright
_MOST_STATES = 100


@one_thread()
def induce(
    blank: MappingGrammar,
    data: Observations,
    tiers: Sequence[Tier],
    most: int,
    progress: Callable[[int, Constraint], None] | None = None,
) -> MappingGrammar:
    """A grammar for the pairs, with markedness first, and weights from which to start a fit.

    Args:
        blank: A grammar with their segments, and with what GEN is `never` to make.
        data: The pairs.
        tiers: Tiers to try, besides those that the alternating segments suggest.
        most: The most constraints to add to the faithfulness that GEN comes from.
        progress: Called with the number of constraints so far, and each new one.
    """
    pairs = _Pairs(blank, data.take(np.flatnonzero(data.frequencies)))
    general = [faithfulness.named(Constraint(repair.text())) for repair in pairs.repairs]
    grammar = _with_constraints(blank, general, np.ones(len(general)))
    machine, lengths = grammar.machine, dict.fromkeys(general, 0.0)
    choices = (machine.made.sum(axis=1) - 1)[pairs.inputs.labels].sum() / len(pairs.inputs)
    size = int(SAMPLE * np.clip(_FEW_CHOICES / max(choices, 1), 1, 5))
    chosen = pairs.first(pairs.changing, size) | pairs.first(~pairs.changing, size)
    errors, owners, weights = Batch.of([]), np.zeros(0, np.intp), grammar.weights
    for effort in _EFFORTS:
        rows = np.flatnonzero(chosen)
        given = pairs.inputs.take(rows), pairs.right.take(rows), pairs.frequencies[rows]
        rivals = Rivals(machine, *given, (errors, np.searchsorted(rows, owners)))
        if not len(rivals):
            break
        # As in the Bayesian information criterion, more data asks more of a constraint.
        unit = _UNIT * max(np.log(pairs.frequencies.sum()), 2) ** 1.5
        search = Search(rivals, *pairs.choices(rivals, tiers), unit, most, progress)
        known = (Proposal(c, n, rivals.excess(c)[0]) for c, n in lengths.items())
        effort = int(effort * min(_MANY_RIVALS / len(rivals), 1))
        found = search.improved(search.fitted(tuple(known), weights), effort)
        found = found if pairs.varies else search.completed(found)
        is_same = list(lengths) == [p.constraint for p in found.proposals] and len(errors)
        grammar = _compiled(blank, found)
        lengths, weights = {p.constraint: p.length for p in found.proposals}, found.weights
        if is_same:
            break
        ways, wrong = pairs.derived(grammar, rows)
        listed = np.zeros(len(wrong), bool)
        listed[rows] = rivals.has(ways.take(rows))
        new = pairs.first(wrong & ~listed, SAMPLE)
        if not new.any():
            break
        errors = Batch(np.append(errors.labels, ways.take(np.flatnonzero(new)).labels))
        owners, chosen = np.append(owners, np.flatnonzero(new)), chosen | new
    is_faithfulness = np.array([bool(family(c.text)) for c in grammar.constraints])
    order = np.lexsort((-grammar.weights.round(3), is_faithfulness))
    return _with_constraints(blank, [grammar.constraints[i] for i in order], grammar.weights[order])


def _with_constraints(
    blank: MappingGrammar, constraints: Sequence[Constraint], weights: Array
) -> MappingGrammar:
    """The grammar with the GEN that it would have if these constraints were typed."""
    gen = library.gen_for(constraints, (), blank.inventory)
    return replace(blank, constraints=tuple(constraints), weights=weights, gen=gen)


def _compiled(blank: MappingGrammar, found: Hypothesis) -> MappingGrammar:
    """The grammar, less its latest constraints if it would have too many states."""
    kept = list(range(len(found.proposals)))
    while True:
        constraints = [found.proposals[i].constraint for i in kept]
        grammar = _with_constraints(blank, constraints, found.weights[kept])
        marked = [i for i, c in zip(kept, constraints, strict=True) if not family(c.text)]
        try:
            if grammar.machine.noninserting <= _MOST_STATES or not marked:
                return grammar
        except LimitError:
            if not marked:
                raise
        kept.remove(marked[-1])


class _Pairs:
    """The aligned pairs, in an order that their own segments decide.

    Attributes:
        inputs: Each pair's input, with all its boundaries.
        right: Its correspondence.
        frequencies: (pairs,) What it counts for. A common word is no better evidence of a rule than
            a rare one, so an input counts once; but by the log of its count if outputs vary.
        varies: Whether some input has several outputs.
        changing: (pairs,) Whether any output of its input is unfaithful.
        repairs: The kinds of edit that they show.
    """

    def __init__(self, blank: MappingGrammar, data: Observations) -> None:
        names = data.forms.edits.symbols.segments
        texts = data.inputs.take(data.owners).spell(names), data.outputs.spell(names)
        keys = [(zlib.crc32(a.encode()), a, b) for a, b in zip(*texts, strict=True)]
        order = np.array(sorted(range(len(keys)), key=keys.__getitem__))
        self.owners, self.outputs = data.owners[order], data.outputs.take(order)
        self.inputs = data.inputs.take(self.owners)
        self.varies = len(data) > len(data.inputs)
        worth = np.log2(1 + np.maximum(data.totals, 1)) if self.varies else 1
        self.frequencies = (data.frequencies * (worth / data.totals)[data.owners])[order]
        gen = Gen(metathesis=True)
        edits, read = Forms(blank.reader, gen).edits, self.inputs.select(~blank.unshown)
        bans = [ban for ban in blank.never if family(ban.text) in FORMS]
        made = made_edits(edits, replace(gen, counted=(Constraint("Linearity"),)), bans)
        self.right = correspondences(read, self.outputs, edits, made)
        self.changing = np.bincount(self.owners, ~same(read, self.outputs))[self.owners] > 0
        tally = np.zeros(made.shape)
        at = read.labels[input_positions(self.right, read.starts, edits)]
        np.add.at(tally, (at, self.right.labels), 1)
        self.edits, self.classes = edits, Classes(edits)
        # To forbid every change but that of F is to ask for that one, so it has to be counted.
        asked = [f for ban in bans for f in Faithfulness.of(ban, edits).spared]
        repairs = [
            r for r in attested_repairs(tally, edits, self.classes) if r.feature not in asked
        ]
        repairs += [
            Repair(f"Ident[{f}]", self.classes.every, feature=f) for f in dict.fromkeys(asked)
        ]
        self.repairs = repairs or [Repair("Max", self.classes.every)]

    def choices(
        self, rivals: Rivals, tiers: Sequence[Tier]
    ) -> tuple[list[Proposal], list[Template]]:
        """The standard constraints that are worth trying, and the kinds that may be made up."""
        tiers = list(dict.fromkeys([*tiers, *suggested_tiers(rivals, self.classes, self.repairs)]))
        features = markedness.changing_features(rivals, self.repairs)
        templates = list(markedness.templates(rivals, self.classes, features, tiers))
        for repair in self.repairs:
            templates += faithfulness.templates(rivals, self.classes, repair)
        return list(markedness.standards(rivals, features, tiers)), templates

    def first(self, chosen: Array, most: int) -> Array:
        """(pairs,) All those of the first so many inputs that have a chosen pair."""
        owners = list(dict.fromkeys(self.owners[chosen].tolist()))
        return np.isin(self.owners, owners[:most])

    def derived(self, grammar: MappingGrammar, sample: Array) -> tuple[Batch, Array]:
        """The likeliest edits of each pair's input, and whether no pair has that output.

        For the pairs of a sample, a rival that ties with the observed output is taken instead.
        """
        machine, weights = grammar.machine, grammar.weights
        contexts = machine.contexts(self.inputs)
        try:
            steps = Steps.of(machine, contexts, weights)
        except DivergenceError:  # no rival has the long runs of insertions that hold Dep up
            is_dep = np.array([family(c.text) == "dep" for c in grammar.constraints])
            weights = weights + is_dep * np.log(2 * machine.edits.segments)
            steps = Steps.of(machine, contexts, weights)
        parts = input_parts(contexts, 8 * machine.noninserting)
        walks = [greedy_walks(OutputSums.of(steps, contexts.take(part))).labels for part in parts]
        ways = Batch(np.concatenate(walks))
        right = same(outputs_of(ways, machine.edits), self.outputs)
        wrong, sample = np.bincount(self.owners, right)[self.owners] == 0, sample[right[sample]]
        if self.varies or not len(sample):
            return ways, wrong
        sums = machine, contexts.take(sample), weights
        logs = log_probabilities(*sums, np.arange(len(sample)), self.outputs.take(sample))
        if len(tied := sample[logs < np.log(_CLEAR)]):
            best = likeliest(machine, contexts.take(tied), weights, 2, prove=False)
            others = np.flatnonzero(~same(best.words, self.outputs.take(tied[best.owners])))
            best = best.take(others[np.unique(best.owners[others], return_index=True)[1]])
            tied, made = tied[best.owners], np.zeros(self.edits.possible.shape, bool)
            made[:, : len(machine.edits)] = machine.made
            found = correspondences(contexts.inputs.take(tied), best.words, self.edits, made)
            ways, wrong[tied] = ways.with_words(tied, found), True
        return ways, wrong
