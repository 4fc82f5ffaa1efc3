"""Grows a grammar a few constraints at a time, refitting all the weights after each round.

This is greedy feature induction (Della Pietra, Della Pietra and Lafferty 1997), as Hayes and Wilson
(2008) apply it to phonotactics, with backward elimination of redundant constraints.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import compress

import numpy as np

from fsa.arrays import Array
from fsa.errors import LimitError, notify, plural
from fsa.machines.counted import CountedAcceptor, product
from fsa.models.grammar import acceptors_by_tier
from fsa.notation.constraints import Constraint
from maxent.fitting.optimizer import optimize
from maxent.fitting.prior import Prior
from maxent.fitting.strings import StringLikelihood
from maxent.induction.budget import Budget, allowance, outgrows
from maxent.induction.merging import Learned, TierMerger
from maxent.induction.overlap import select_independent
from maxent.induction.redundancy import redundant_constraints
from maxent.induction.search import Candidate, TierSearch
from maxent.induction.selection import LEAST_GAIN
from maxent.phonotactics.gain import gain, least_gain
from maxent.phonotactics.grammar import negligible_count, starting_weights
from maxent.phonotactics.training import Training

# A constraint is redundant if it is worth less than this share of the newest's gain.
REDUNDANT_SHARE = 0.25
RECENT = 10  # the constraints whose gains say what one is worth
REFILLS = 2  # how often the room that redundant constraints leave is filled again
Progress = Callable[[int, Constraint], None]


@dataclass(frozen=True)
class Plan:
    """How far and how fast a grammar grows.

    Attributes:
        most: The most constraints.
        strict: Whether each must gain more than chance would give it.
        spacing: A round may add one more constraint for each this many in the grammar.
        large: The number of arcs past which the product is too large for more long constraints.
        ceiling: The number of arcs that a constraint may not take it past, times its `allowance`.
        prune: Whether redundant constraints are dropped.
        merge: Whether bans that are fragments of one are then merged.
        apart: How many of the constraints are only segments' frequencies.
    """

    most: int
    strict: bool
    spacing: int = 20
    large: int = 2_000_000
    ceiling: float = np.inf
    prune: bool = False
    merge: bool = False
    apart: int = 0


@dataclass(frozen=True, eq=False)
class _Snapshot:
    """A grammar on the way. It is replaced whole, so that an interrupt leaves a sound one."""

    constraints: list[Constraint]
    product: CountedAcceptor
    likelihood: StringLikelihood  # last evaluated at the weights
    weights: Array  # (constraints,)


class GrowingGrammar:
    """A growing grammar. A constraint whose weight falls to 0 no longer counts as part of it.

    Args:
        training: The lexicon.
        given: The constraints to start from, which are always kept.
        searches: Where new constraints come from: one search for each tier.
        max_length: The length of the longest possible word, if there is one.
        prior: The prior on every weight.

    Attributes:
        history: The log-likelihood of the last grammar of each size, roughly fitted.
        expected_before: Each learned constraint's expected count when it was selected.
    """

    def __init__(
        self,
        training: Training,
        given: list[Constraint],
        searches: list[TierSearch],
        max_length: int | None,
        prior: Prior,
    ) -> None:
        self.training, self._searches, self._budget = training, searches, Budget(searches)
        self.max_length, self.prior = max_length, prior
        self._given = len(given)
        tokens = np.bincount(training.batch.labels, minlength=len(training.encoding.symbols) + 1)
        self._shares = tokens / tokens.sum()
        self._newest_gain = 0.0  # the least of the last round
        self._gains: list[float] = []  # of all the learned constraints, in order
        self.history: dict[int, float] = {}
        self.expected_before: dict[Constraint, float] = {}
        machine = self._product(given)
        observed = training.observed(machine, len(given))
        self._fit(given, machine, observed, starting_weights(training, given))

    def kept(self) -> tuple[list[Constraint], Array]:
        """The given constraints and the learned ones that have weight, with their weights."""
        weights = self._current.weights
        places = np.flatnonzero((weights > 0) | (np.arange(len(weights)) < self._given))
        return [self._current.constraints[place] for place in places], weights[places]

    def grow(self, plan: Plan, progress: Progress | None) -> None:
        """Add constraints until the plan is met, or until none is worth adding."""
        full = self._fill(plan, progress)
        for _ in range(REFILLS):
            if not (plan.prune and self._prune(plan) and full):
                return
            if plan.strict and len(self.kept()[0]) >= plan.most - (plan.most - plan.apart) / 10:
                return  # no exact number was asked for
            full = self._fill(plan, progress)

    def _fill(self, plan: Plan, progress: Progress | None) -> bool:
        """Add rounds of constraints. Returns whether there came to be as many as are allowed."""
        while (count := len(self.kept()[0])) < plan.most:
            arcs = self._current.product.table.next.size
            if arcs > plan.large:
                self._budget.keep_short(count - plan.apart)
            candidates = self._candidates(plan.strict)
            if not candidates:
                if not plan.strict:
                    notify(f"stopped at {plural(count, 'constraint')}, as no other is worth adding")
                return False
            # Rounds cost more as the product grows, so each then adds more.
            spacing = plan.spacing // 2 if 2 * arcs > plan.large else plan.spacing
            room = min(1 + (count - plan.apart) // spacing, plan.most - count)
            selected = select_independent(candidates, self._shares, room)
            try:
                if not self._add(selected, plan.ceiling):
                    self._budget.give_up(selected, count - plan.apart)
                    continue
            except LimitError as error:
                notify(f"stopped at {plural(count, 'constraint')}: {error}")
                return False
            if progress:
                progress(len(self.kept()[0]) - plan.apart, selected[-1].constraint)
        return True

    def _candidates(self, strict: bool) -> list[Candidate]:
        """The candidates of all tiers, best first. If `strict`, only those that pay their way."""
        words, likelihood = self.training.total, self._current.likelihood
        arc_counts, worthy = words * likelihood.arc_counts, list[Candidate]()
        for search in self._budget.searches:
            found = search.candidates(likelihood.table, arc_counts)
            found = list(filter(self._budget.admits, found))
            observed, expected = np.reshape([(c.observed, c.expected) for c in found], (-1, 2)).T
            least = [
                least_gain(c.rivals, len(c.classes), words) if strict else LEAST_GAIN for c in found
            ]
            worthy += compress(found, search.criterion.accepts(observed, expected, np.array(least)))
        # Rounding lets a near tie go to the earlier tier and the shorter constraint.
        return sorted(worthy, key=lambda candidate: -round(candidate.score, 2))

    def _add(self, selected: list[Candidate], ceiling: float) -> bool:
        """Add these constraints and refit, unless that passes `Plan.ceiling`. Says if it did so."""
        snapshot, symbols = self._current, self.training.encoding.symbols
        constraints = [candidate.constraint for candidate in selected]
        if outgrows(snapshot.constraints, selected, ceiling):
            return False
        added = product([c.compile(symbols).shifted(i) for i, c in enumerate(constraints)])
        machine = snapshot.product.intersect(added.shifted(len(snapshot.weights)))
        if machine.table.next.size > ceiling * min(map(allowance, selected)):
            return False
        for candidate in selected:
            candidate.search.tried.add(candidate.classes)
        observed, expected = np.array([(c.observed, c.expected) for c in selected]).T
        self.expected_before |= zip(constraints, expected.tolist(), strict=True)
        if not all(candidate.exact for candidate in selected):
            observed = self.training.observed(added, len(selected))
        gains = gain(observed, expected, self.training.tokens.sum())
        self._newest_gain = gains.min()
        self._gains += gains.tolist()
        # Start near the root of E exp(-w) = O + w / σ², by fixed-point iteration.
        weights = np.ones(len(selected))
        for _ in range(5):
            wanted = observed + weights * self.prior.precisions(len(selected)) + 1e-6
            weights = np.maximum(np.log(expected / wanted), 0.01)
        self._fit(
            snapshot.constraints + constraints,
            machine,
            np.append(snapshot.likelihood.observed, observed),
            np.append(snapshot.weights, weights),
        )
        return True

    def _prune(self, plan: Plan) -> bool:
        """Go on to the `tidied` grammar and refit. Returns whether it is any smaller."""
        constraints, weights = self.tidied(plan)
        if len(constraints) == len(self.kept()[0]):
            return False
        machine = self._product(constraints)
        self._fit(constraints, machine, self.training.observed(machine, len(weights)), weights)
        return True

    def tidied(self, plan: Plan) -> tuple[list[Constraint], Array]:
        """The constraints that are not redundant, with any bans merged, and rough weights."""
        snapshot, worth = self._current, self._worth(plan) if plan.merge else 0.0
        least = REDUNDANT_SHARE * max(self._newest_gain, worth)
        redundant = redundant_constraints(snapshot.likelihood, snapshot.weights, self._given, least)
        rows = zip(
            snapshot.constraints, snapshot.weights, snapshot.likelihood.observed, strict=True
        )
        left = [
            Learned(constraint, weight, observed, self.expected_before.get(constraint, np.nan))
            for place, (constraint, weight, observed) in enumerate(rows)
            if place not in redundant
        ]
        for merger in self._mergers if plan.merge else ():
            left = merger.merged(left, worth)
        self.expected_before |= {row.constraint: row.expected for row in left}
        return [row.constraint for row in left], np.array([row.weight for row in left])

    def _worth(self, plan: Plan) -> float:
        """What room for one more constraint is worth, in log-likelihood."""
        if self._gains and len(self.kept()[0]) >= plan.most:
            # A ban may be chosen for a small gain, so the newest alone is no guide.
            return float(np.median(self._gains[-RECENT:]))
        return least_gain(self._searches[0].combining, 2, self.training.total)

    @cached_property
    def _mergers(self) -> list[TierMerger]:
        return [
            TierMerger(self.training, search.tier, search.classes, search.names)
            for search in self._searches
            if search.names
        ]

    def _product(self, constraints: list[Constraint]) -> CountedAcceptor:
        groups = acceptors_by_tier(self.training.encoding, constraints)
        return product([product(group) for group in groups])

    def _fit(
        self, constraints: list[Constraint], machine: CountedAcceptor, observed: Array, start: Array
    ) -> None:
        """Go on to a snapshot whose weights are roughly the best: enough to rank candidates."""
        training = self.training
        tolerance = min(1e-6, 1e-3 / training.total)  # so the log-likelihood is right to about 0.1
        likelihood = StringLikelihood(
            machine,
            observed,
            training.total,
            self.max_length,
            negligible_count(training),
            tolerance,
        )
        rough = partial(optimize, likelihood, self.prior, tolerance=0.5, iterations=30, warn=False)
        fit = rough(start)
        if not np.isfinite(fit.objective):  # without a redundant constraint, the total was infinite
            fit = rough(np.maximum(start, starting_weights(training, constraints)))
        if not fit.converged:  # its last evaluation may have been of a step that it did not take
            likelihood.evaluate(fit.weights)
        self._current = _Snapshot(constraints, machine, likelihood, fit.weights)
        size = len(self.kept()[0])
        self.history = {n: value for n, value in self.history.items() if n < size}
        self.history[size] = fit.log_likelihood
