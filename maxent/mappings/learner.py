"""Induces a grammar from pairs: it adds the constraint that most pays for itself, until none does.

This is stepwise selection under a penalised likelihood, as in minimum description length. A
grammar's total is its negative log posterior plus a price for each constraint. The search proposes,
a fit to sampled rivals shortlists, and an exact fit decides.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from fsa.arrays import Array
from fsa.errors import LimitError
from fsa.mappings.candidates import log_probabilities
from fsa.mappings.faithfulness import family
from fsa.mappings.likeliest import likeliest
from fsa.mappings.machine import EditMachine
from fsa.notation.constraints import Constraint, Tier
from fsa.threads import one_thread
from maxent.fitting.optimizer import optimize
from maxent.fitting.prior import Prior
from maxent.mappings.likelihood import PairLikelihood
from maxent.mappings.proposals import Proposal
from maxent.mappings.rivals import Rivals
from maxent.mappings.search import ConstraintSearch
from maxent.mappings.training import Observations, same
from maxent.mappings.weights import aligning_weights, finite_start

MOST_CONSTRAINTS = 20
SAMPLE = 1_000  # the most inputs that change, and that do not, to learn from at first
_PRIOR = Prior(sigma=20.0)
_SAMPLINGS = 3  # the most times that it learns, each time from a larger sample
_NEGLIGIBLE_WEIGHT = 0.01
_TRIALS = 4  # exact fits for each new constraint, at most
_MOST_STATES = 64
_BOLDER = 4  # further constraints, at a lower price, if they leave no pair wrong
_BOLD_UNIT = 0.2  # so low that settling one tie, which gains log 2, pays for a constraint
_PLAINNESS = 3  # the units of price that a grammar may pay to be true of the surface
_FEW = 8  # in a grammar with no more induced constraints than this, each is tried against others


@dataclass(frozen=True, eq=False)
class _Hypothesis:
    """Constraints with their best weights. `cost` leaves out their prices."""

    proposals: tuple[Proposal, ...]
    weights: Array
    cost: float
    likelihood: PairLikelihood


@one_thread()
def induce(
    data: Observations,
    never: Sequence[Constraint] = (),
    tiers: Sequence[Tier] = (),
    most: int = MOST_CONSTRAINTS,
    seed: int = 0,
    progress: Callable[[int, Constraint], None] | None = None,
) -> tuple[list[Constraint], Array]:
    """Constraints for the pairs, markedness first, and weights from which to start a fit.

    Args:
        data: The pairs.
        never: The edits that GEN does not make.
        tiers: Tiers to try, besides those that the alternating segments suggest.
        most: The most constraints to add to general faithfulness.
        seed: The random seed.
        progress: Called with the number of constraints so far, and each new one.
    """
    data = _as_evidence(data.take(np.flatnonzero(data.frequencies)))
    random = np.random.default_rng(seed)
    learner = _Learner(data, never, tiers, most, random, progress)
    faithful = same(data.inputs.take(data.owners).select(~learner.search.silent), data.outputs)
    changing = np.bincount(data.owners, ~faithful) > 0
    chosen = _sample(changing, SAMPLE, random) | _sample(~changing, SAMPLE, random)
    grammar = None
    for _ in range(_SAMPLINGS):
        before, grammar = grammar, learner.learn(chosen, grammar)
        if chosen.all() or (before is not None and before.proposals == grammar.proposals):
            break
        # The rest of the data may hold what the sample lacked, so its errors join the sample.
        machine = grammar.likelihood.machine
        best = likeliest(machine, machine.contexts(data.inputs), grammar.weights, 1, prove=False)
        right = np.bincount(data.owners, same(best.words.take(data.owners), data.outputs)) > 0
        if (right | chosen).all():
            break
        chosen |= _sample(~right & ~chosen, SAMPLE // 2, random)
    assert grammar is not None
    constraints = [proposal.constraint for proposal in grammar.proposals]
    order = np.lexsort((-grammar.weights, np.array([bool(family(c.text)) for c in constraints])))
    return [constraints[place] for place in order], grammar.weights[order]


def _as_evidence(data: Observations) -> Observations:
    """The pairs with each input counting once, or by the log of its count if outputs vary.

    A common word is no better evidence of a rule than a rare one, but counts do show proportions.
    """
    varies = len(data) > len(data.inputs)
    worth = np.log2(1 + np.maximum(data.totals, 1)) if varies else 1
    return replace(data, frequencies=data.frequencies * (worth / data.totals)[data.owners])


def _sample(chosen: Array, most: int, random: np.random.Generator) -> Array:
    """A mask of no more than `most` of those that a mask has."""
    return np.isin(np.arange(len(chosen)), random.permutation(np.flatnonzero(chosen))[:most])


class _Learner:
    """`data` is the sample of `all` the pairs that it now learns from; `unit` scales the prices."""

    def __init__(
        self,
        data: Observations,
        never: Sequence[Constraint],
        tiers: Sequence[Tier],
        most: int,
        random: np.random.Generator,
        progress: Callable[[int, Constraint], None] | None,
    ) -> None:
        self.all, self.data, self.never, self.most = data, data, never, most
        self.random, self.progress, self.edits = random, progress, data.forms.edits
        self.search = ConstraintSearch(data, tiers)
        # With many variable pairs the rivals are common, so the estimate from them is good.
        self.trusts_estimates = len(data) > len(data.inputs) > SAMPLE

    def learn(self, chosen: Array, start: _Hypothesis | None) -> _Hypothesis:
        """The best grammar to be found for the chosen inputs."""
        self.data = self.all.take(np.flatnonzero(chosen[self.all.owners]))
        # As in the Bayesian information criterion, more data asks more of a constraint.
        self.unit = max(0.35 * np.log(self.data.frequencies.sum()), 0.7)
        if start is None:
            general = [
                Proposal(Constraint(text), 0) for text in self.search.idents + self.search.fixed
            ]
            grammar = self.fit(general, None)
        else:
            grammar = self.fit(start.proposals, start.weights)
        assert grammar is not None
        grammar = self.improve(grammar, self.most)
        if not len(self.data) == len(self.all.inputs) <= SAMPLE:
            return grammar
        # A few invariable pairs are a problem set, whose every pair is meant to be explained.
        if self.is_right(grammar):
            return self.surface_true(grammar)
        return self.completed(grammar) or grammar

    def completed(self, grammar: _Hypothesis) -> _Hypothesis | None:
        """The grammar with a few more constraints at a low price, if they leave no pair wrong."""
        self.unit, size = _BOLD_UNIT, len(self.induced(grammar))
        for most in range(size + 1, min(self.most, size + _BOLDER) + 1):
            before, grammar = grammar, self.grow(grammar, most)
            if grammar is before:
                break
            if self.is_right(grammar):
                pruned = self.prune(grammar)
                return pruned if self.is_right(pruned) else grammar
        return None

    def is_right(self, grammar: _Hypothesis) -> bool:
        """Whether every pair's output has over half of the probability."""
        data, likelihood = self.data, grammar.likelihood
        sums = likelihood.machine, likelihood.contexts, grammar.weights
        return bool(log_probabilities(*sums, data.owners, data.outputs).min() > np.log(0.5))

    def improve(self, grammar: _Hypothesis, most: int) -> _Hypothesis:
        """Add, drop and replace constraints in turn."""
        if (grown := self.grow(grammar, most)) is grammar:
            return grammar
        pruned = self.prune(grown)
        revised = self.revise(pruned)
        return revised if revised is pruned else self.grow(revised, most)

    def price(self, proposal: Proposal) -> float:
        return self.unit * (1 + proposal.complexity / 2)

    def total(self, grammar: _Hypothesis | None) -> float:
        return np.inf if grammar is None else grammar.cost + sum(map(self.price, grammar.proposals))

    def fit(self, proposals: Sequence[Proposal], start: Array | None) -> _Hypothesis | None:
        """The constraints with their best weights, unless their machine is too large."""
        try:
            machine = EditMachine.compile(
                self.edits, [p.constraint for p in proposals], self.never, self.search.silent
            )
            if machine.noninserting > _MOST_STATES:
                return None
            likelihood = PairLikelihood(machine, self.data)
        except LimitError:
            if start is None:
                raise
            return None
        held = likelihood.aligned_by(aligning_weights(machine) if start is None else start)
        if start is None or likelihood.moments(start) is None:
            start = finite_start(likelihood)
        fit = optimize(held, _PRIOR, start, tolerance=0.03, iterations=40, warn=False)
        return _Hypothesis(tuple(proposals), fit.weights, fit.objective, likelihood)

    def grow(self, grammar: _Hypothesis, most: int) -> _Hypothesis:
        """Add constraints for as long as one pays."""
        for _ in range(2 * most):
            if len(self.induced(grammar)) >= most or (better := self.add(grammar)) is None:
                break
            if self.progress is not None:
                count = sum(proposal.complexity > 0 for proposal in better.proposals)
                self.progress(count, better.proposals[-1].constraint)
            redundant = [i for i in self.induced(better) if better.weights[i] < _NEGLIGIBLE_WEIGHT]
            smaller = self.without(better, redundant) if redundant else None
            grammar = smaller or better
        return grammar

    def add(
        self, grammar: _Hypothesis, barred: Sequence[Proposal] = (), obeyed: bool = False
    ) -> _Hypothesis | None:
        """The grammar with the best new constraint, if that lowers its total."""
        if grammar.cost < self.unit:
            return None
        rivals, excesses = self.rivals(grammar)
        if not len(rivals.pairs):
            return None
        baseline, weights = rivals.refit(excesses, grammar.weights)
        known = {proposal.constraint.notation for proposal in (*grammar.proposals, *barred)}
        estimates, seen = [], {column.tobytes() for column in excesses.T}
        for proposal in self.search.shortlist(rivals, known, self.price, obeyed):
            excess = rivals.excess(proposal.constraint)
            if excess.tobytes() not in seen:
                seen.add(excess.tobytes())
                columns = np.column_stack([excesses, excess])
                cost, start = rivals.refit(columns, np.append(weights, 1))
                estimates.append((baseline - cost - self.price(proposal), proposal, start))
        best = grammar
        estimates.sort(key=lambda estimate: -estimate[0])
        trials = 1 if self.trusts_estimates else _TRIALS
        for saving, proposal, start in estimates[:trials]:
            saved = self.total(grammar) - self.total(best)
            if saving + self.unit / 2 > saved and saving > -self.unit:
                # The estimate lets weights fall that only unsampled rivals hold up.
                start = np.maximum(start, np.append(grammar.weights, 0))
                trial = self.fit([*grammar.proposals, proposal], start)
                best = min(best, trial or best, key=self.total)
        return None if best is grammar else best

    def rivals(self, grammar: _Hypothesis) -> tuple[Rivals, Array]:
        """A sample of the grammar's errors, and their (rivals, constraints) excess violations."""
        inputs = self.data.inputs.take(self.data.owners)
        rivals = Rivals(grammar.likelihood, inputs, grammar.weights, self.random)
        return rivals, np.column_stack([rivals.excess(p.constraint) for p in grammar.proposals])

    def induced(self, grammar: _Hypothesis) -> list[int]:
        """The places of the constraints that may be dropped."""
        return [
            i
            for i, proposal in enumerate(grammar.proposals)
            if proposal.constraint.text not in self.search.fixed
        ]

    def without(self, grammar: _Hypothesis, places: list[int]) -> _Hypothesis | None:
        kept = [p for place, p in enumerate(grammar.proposals) if place not in places]
        return self.fit(kept, np.delete(grammar.weights, places))

    def prune(self, grammar: _Hypothesis) -> _Hypothesis:
        """Backward elimination of what later constraints made redundant, the most complex first."""
        rivals, excesses = self.rivals(grammar)
        baseline, proposals = rivals.refit(excesses, grammar.weights)[0], []
        for place in self.induced(grammar):
            # One that even the sampled rivals need is not worth an exact fit.
            loss = rivals.refit(excesses, grammar.weights, without=place)[0] - baseline
            if loss < 2 * self.price(grammar.proposals[place]):
                proposals.append(grammar.proposals[place])
        for proposal in sorted(proposals, key=self.price, reverse=True):
            smaller = self.without(grammar, [grammar.proposals.index(proposal)])
            # The Ident of an attested change is kept unless it does nothing: a reader expects it.
            margin = self.price(proposal) - 0.1 if proposal.complexity == 0 else 0
            if smaller is not None and self.total(smaller) + margin < self.total(grammar):
                grammar = smaller
        return grammar

    def revise(self, grammar: _Hypothesis) -> _Hypothesis:
        """Put a better constraint in the place of any that was chosen too early."""
        proposals = [proposal for proposal in grammar.proposals if proposal.complexity > 0]
        if self.trusts_estimates or not 1 < len(proposals) <= _FEW:
            return grammar
        for proposal in proposals:
            if proposal in grammar.proposals and (
                smaller := self.without(grammar, [grammar.proposals.index(proposal)])
            ):
                other = self.add(smaller, [proposal])
                if other is not None and self.total(other) < self.total(grammar) + self.unit:
                    grammar = min(grammar, self.prune(other), key=lambda g: round(self.total(g), 1))
        return grammar

    def surface_true(self, grammar: _Hypothesis) -> _Hypothesis:
        """Put one or two constraints that the outputs obey in the place of any that they violate.

        Added singly, *m k and *ŋ p each lose to one that covers both by an accident of the data.
        """
        for proposal in [proposal for proposal in grammar.proposals if proposal.violated]:
            if proposal not in grammar.proposals:
                continue
            other = self.without(grammar, [grammar.proposals.index(proposal)])
            for _ in range(min(2, self.most + 1 - len(self.induced(grammar)))):
                other = other and self.add(other, obeyed=True)
                if other and other.cost < grammar.cost + self.unit and self.is_right(other):
                    other = self.prune(other)
                    if self.total(other) < self.total(grammar) + _PLAINNESS * self.unit:
                        grammar = other
                    break
        return grammar
