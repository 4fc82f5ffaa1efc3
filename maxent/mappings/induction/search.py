"""Stepwise selection by minimum description length, among the rivals of a sample of the pairs.

A grammar's total is its negative log posterior, and a price for the length of its description.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fsa.arrays import Array
from fsa.notation.constraints import Constraint
from maxent.mappings.induction.rivals import Rivals
from maxent.mappings.induction.templates import Proposal, Template
from maxent.mappings.induction.trials import Trials

_SHORTLIST = 160  # made-up constraints whose violations are counted
_MOST_TRIALS, _FEWEST_TRIALS, _CELLS = 64, 20, 60_000  # the last is for trials × groups
_FINE, _NEARLY_EVEN = 2.0, 0.8  # the fine, and the odds against an output that incur it
_SLACK = 4  # features by which a constraint may fail to pay, as it may make another needless


@dataclass(frozen=True, eq=False)
class Hypothesis:
    """Constraints with their best weights. `cost` leaves out their prices."""

    proposals: tuple[Proposal, ...]
    weights: Array
    cost: float

    @cached_property
    def key(self) -> frozenset[str]:
        """What is the same for the same constraints in any order."""
        return frozenset(p.constraint.notation for p in self.proposals)

    @cached_property
    def excess(self) -> Array:
        """(constraints, rivals)"""
        return np.array([p.excess for p in self.proposals], float)

    @property
    def induced(self) -> list[int]:
        """The places of the constraints that may be dropped, the longest first."""
        places = (i for i, p in enumerate(self.proposals) if p.length)
        return sorted(places, key=lambda i: -self.proposals[i].length)


class Search:
    """Adds, drops and replaces constraints for as long as that lowers the total.

    Args:
        rivals: What the observed outputs are to beat.
        standards: The library's constraints.
        templates: The kinds of constraint that may be made up.
        unit: The price of each feature in a description.
        most: The most constraints to add.
        progress: Called with the number of constraints so far, and each new one.
    """

    def __init__(
        self,
        rivals: Rivals,
        standards: Sequence[Proposal],
        templates: Sequence[Template],
        unit: float,
        most: int,
        progress: Callable[[int, Constraint], None] | None,
    ) -> None:
        self.rivals, self.standards, self.templates = rivals, standards, templates
        self.unit, self.most, self.progress, self.fine = unit, most, progress, 0.0
        self._additions: dict[frozenset[str], list[Hypothesis]] = {}

    def total(self, grammar: Hypothesis) -> float:
        """What the search lowers."""
        is_wrong = self._against(grammar)[1] > _NEARLY_EVEN
        return (
            grammar.cost + self._price(grammar) + self.fine * (self.rivals.frequencies @ is_wrong)
        )

    def _price(self, grammar: Hypothesis) -> float:
        return self.unit * sum(p.length for p in grammar.proposals)

    def _against(self, grammar: Hypothesis) -> tuple[Array, Array]:
        """The odds of each rival against its observed output, and (pairs,) their sums."""
        odds = np.exp(np.minimum(-grammar.weights @ grammar.excess, 300))
        return odds, np.bincount(self.rivals.pairs, odds, len(self.rivals.frequencies))

    def fitted(self, proposals: tuple[Proposal, ...], start: Array) -> Hypothesis:
        """The constraints with their best weights."""
        return self._without(Hypothesis(proposals, start, np.inf), [[]])[0]

    def improved(self, grammar: Hypothesis, effort: int) -> Hypothesis:
        """The best grammar that is found from this one.

        `effort` is how often a constraint may be sought to take the place of another.
        """
        best, tried = self._grown(self._pruned(grammar), (), self.progress), set[Proposal]()
        effort += len(self._additions)
        while len(self._additions) < effort:
            waiting = [i for i in best.induced if best.proposals[i] not in tried]
            if not waiting:
                break
            # A constraint that fitted well early on may stand in the way of two plainer ones.
            doubted = best.proposals[waiting[0]]
            tried.add(doubted)
            other = self._pruned(self._without(best, [waiting[:1]])[0])
            other = self._grown(other, [doubted.constraint.notation], None)
            if self.total(other) < self.total(best) - 0.02:
                best = self._grown(other, (), None)
        return best

    def completed(self, grammar: Hypothesis) -> Hypothesis:
        """The grammar with what more pays if each error is fined, for outputs that never vary.

        A tie costs only log 2, which would seldom pay for the constraint that settles it.
        """
        self.fine, self._additions = _FINE, {}
        is_right = self._against(grammar)[1].max() < _NEARLY_EVEN
        return grammar if is_right else self._grown(grammar, (), self.progress)

    def _grown(
        self,
        grammar: Hypothesis,
        barred: Collection[str],
        progress: Callable[[int, Constraint], None] | None,
    ) -> Hypothesis:
        while len(grammar.induced) < self.most:
            options = (h for h in self._added(grammar) if h.key.isdisjoint(barred))
            if (larger := next(options, None)) is None:
                break
            pruned = self._pruned(larger)
            if self.total(pruned) > self.total(grammar) - 0.02:
                break
            grammar = pruned
            if progress is not None:
                progress(len(grammar.induced), larger.proposals[-1].constraint)
        return grammar

    def _pruned(self, grammar: Hypothesis) -> Hypothesis:
        """Backward elimination."""
        while grammar.induced:
            best = min(self._without(grammar, [[i] for i in grammar.induced]), key=self.total)
            if self.total(best) >= self.total(grammar):
                break
            grammar = best
        return grammar

    def _trials(self, grammar: Hypothesis) -> Trials:
        return Trials(self.rivals.pairs, self.rivals.frequencies, grammar.excess)

    def _without(self, grammar: Hypothesis, dropped: list[list[int]]) -> list[Hypothesis]:
        saved = np.array([sum(grammar.proposals[i].length for i in some) for some in dropped])
        ceilings = (grammar.cost if dropped[1:] else np.inf) + self.unit * saved
        costs, weights = self._trials(grammar).without(
            grammar.weights, dropped, np.minimum(ceilings, 1e9)
        )
        return [
            Hypothesis(
                tuple(p for i, p in enumerate(grammar.proposals) if i not in places),
                np.delete(own, places),
                float(cost),
            )
            for places, cost, own in zip(dropped, costs, weights, strict=True)
        ]

    def _added(self, grammar: Hypothesis) -> list[Hypothesis]:
        """The best few grammars with one more constraint, the best first."""
        if grammar.key not in self._additions:
            trials, found = self._trials(grammar), []
            room = int(np.clip(_CELLS // len(trials), _FEWEST_TRIALS, _MOST_TRIALS))
            if proposals := self._shortlist(grammar)[:room]:
                prices = self.unit * np.array([p.length for p in proposals])
                excess = np.array([p.excess for p in proposals])
                costs, weights = trials.adding(
                    grammar.weights,
                    excess,
                    self.total(grammar) - self._price(grammar) + _SLACK * self.unit - prices,
                )
                for i in np.argsort((costs + prices).round(6), kind="stable")[
                    : _FEWEST_TRIALS if self.fine else 4
                ]:
                    found.append(
                        Hypothesis((*grammar.proposals, proposals[i]), weights[i], costs[i])
                    )
            self._additions[grammar.key] = sorted(found, key=self.total)
        return self._additions[grammar.key]

    def _shortlist(self, grammar: Hypothesis) -> list[Proposal]:
        """New constraints, the most promising first; of two that count alike, the plainer."""
        pairs, frequencies = self.rivals.pairs, self.rivals.frequencies
        odds, totals = self._against(grammar)
        against = totals[pairs] + 1e-300
        # To be rid of a pair's rivals would save all its cost, of which each has its share.
        costs = np.log1p(against) + self.fine * (against > _NEARLY_EVEN)
        savings = odds / against * costs * frequencies[pairs]
        shares = odds / (1 + against) * frequencies[pairs]
        counts, scored = {}, []
        for template in self.templates:
            contrast = template.contrast
            if id(contrast) not in counts:
                counts[id(contrast)] = contrast.gains @ savings, contrast.losses @ shares
            found = template.best(*counts[id(contrast)], self.unit)
            scored += [(score, template, chosen) for score, chosen in found]
        scored.sort(key=lambda entry: -entry[0])
        made_up = [template.proposal(chosen) for _, template, chosen in scored[:_SHORTLIST]]
        distinct: dict[bytes, Proposal] = {}
        for proposal in sorted(
            [*grammar.proposals, *self.standards, *made_up], key=lambda p: p.length
        ):
            distinct.setdefault(proposal.excess.tobytes(), proposal)
        fresh = [p for p in distinct.values() if p.constraint.notation not in grammar.key]
        if not fresh:
            return []
        excess = np.array([p.excess for p in fresh])
        gained, lost = (excess > 0) @ savings, (excess < 0) @ shares
        merits = np.maximum(np.sqrt(gained) - np.sqrt(lost / 2), 0) ** 2
        scores = merits - self.unit * np.array([p.length for p in fresh])
        return [fresh[i] for i in np.argsort(-scores.round(6), kind="stable") if merits[i] > 0.05]
