"""Induces a grammar's constraints from a lexicon."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from fsa import limits
from fsa.errors import InputError, notify
from fsa.formats.inventories import Rules, name_indistinct
from fsa.models.grammar import Grammar
from fsa.notation.constraints import Constraint, Tier
from fsa.threads import one_thread
from fsa.words.lexicon import Weighting
from maxent.fitting.prior import Prior
from maxent.induction.frequencies import FAMILY, RARE, frequency_constraints
from maxent.induction.growth import GrowingGrammar, Plan
from maxent.induction.growth import Progress as Progress
from maxent.induction.search import TierSearch
from maxent.induction.selection import Selection, Statability, criterion_for
from maxent.induction.statements import in_reading_order, stated
from maxent.phonotactics.class_names import ClassNames
from maxent.phonotactics.common import common_segments, without_marginal_features
from maxent.phonotactics.grammar import (
    ANY_SYMBOL,
    grammar_training,
    length_constraint,
    negligible_count,
    weigh,
    with_norms,
)
from maxent.phonotactics.tiers import discover_tiers
from maxent.phonotactics.training import Features, Words

SIGMA = 3.0
READABLE = 100  # constraints
# With `selection="general"`: see `Plan.large` and `Plan.spacing`.
ARCS_PER_CONSTRAINT, SPACING = 2_500, 6


@one_thread()
def learn(
    words: Words,
    features: Features = None,
    *,
    tiers: Sequence[Tier] = (),
    max_constraints: int | None = None,
    max_length: int | None = None,
    max_gram: int | None = None,
    complements: bool = False,
    selection: Selection = "general",
    max_oe: float | None = None,
    start: Iterable[Constraint | str] = (),
    find_tiers: bool | None = None,
    segment_weights: bool | None = None,
    syllables: bool = False,
    rules: Rules = None,
    sigma: float = SIGMA,
    weighting: Weighting = "auto",
    progress: Progress | None = None,
) -> Grammar:
    """Induce a grammar: `*[]`, the constraints in `start`, and those that the learner picks.

    On KeyboardInterrupt the grammar so far is returned. Its `info` then has `interrupted` true
    and `converged` false.

    Args:
        words: The lexicon, or its words.
        features: The feature table, or its file. By default one is chosen to suit the words.
        tiers: Tiers to search as well as the default one.
        max_constraints: Stop at this many, `*[]` and `start` included. By default it stops at
            100, or sooner if no other constraint pays its way.
        max_length: Normalise over the words of up to this many segments, and not over all.
        max_gram: The most classes in a constraint, up to 4. By default what its tier says, else 3.
        complements: Whether to try classes such as `[^+nasal]`.
        selection: `general` ranks candidates by their gain in likelihood, discounted for each
            class and feature; it also drops redundant constraints, writes the others plainly and
            lists the bans first.
            `gain` ranks by the gain alone (Della Pietra, Della Pietra and Lafferty 1997), and `oe`
            by Hayes and Wilson's O/E and generality.
        max_oe: Add no constraint whose observed count is above this share of its expected one,
            and stop when no other is left. With `selection="oe"` it is 0.3 by default.
        start: Constraints to begin with. They are reweighted, and never dropped.
        find_tiers: Whether to look for more tiers first. By default it does under `general`,
            unless `tiers` are given.
        segment_weights: Whether each segment has a weight for its frequency, which is not counted
            as a constraint. By default it has under `general`, unless `max_constraints` is given.
        syllables: Whether to tell onsets from codas.
        rules: Allophone rules, or their file. Constraints then see the allophones.
        sigma: The standard deviation of the prior on each weight.
        weighting: How much a word counts, given its frequency.
        progress: Called after each round, with the number of constraints and the newest one.

    Returns:
        The grammar, with its weights fitted exactly. Its `show()` has each constraint's kind, O/E
        and a sentence. `info["history"]` has pairs of a size and the log-likelihood at that size.

    Example:
        >>> table = fsa.Inventory.of({"t": "-syllabic", "a": "+syllabic"})
        >>> maxent.learn(["t a", "t a t a", "a t a"] * 20, table, max_constraints=2).labels
        ['*[]', '*[+syllabic][+syllabic]']
    """
    if max_constraints is not None:
        limits.check(max_constraints, limits.CONSTRAINTS, "constraints", "ask for fewer")
    training = grammar_training(words, features, weighting, syllables, rules)
    training.check_length(max_length)
    criterion = criterion_for(selection, float(training.tokens.sum()), max_oe)
    name_indistinct(training.encoding.inventory)
    given = [Constraint.of(constraint, tiers) for constraint in start]
    if length_constraint(training.encoding, given) is None:
        given.insert(0, ANY_SYMBOL)
    if max_constraints is not None and max_constraints < len(given):
        raise InputError(
            f"`max_constraints` must be at least {len(given)}, as *[] and `start` count"
        )
    general, common, apart = selection == "general", common_segments(training), []
    if general and not training.encoding.rules:
        written = [c.text + c.tier.criteria for c in given] + [
            f"{t.criteria}{t.features}" for t in tiers
        ]
        training = without_marginal_features(training, " ".join(written))
    symbols = training.encoding.symbols
    if (general and max_constraints is None) if segment_weights is None else segment_weights:
        # Those of an earlier grammar were made for its own list.
        given = [
            constraint
            for constraint in given
            if constraint.family != FAMILY and constraint.name != RARE
        ]
        apart = frequency_constraints(symbols, training.tokens, common)
    most = (max_constraints or len(given) + READABLE - 1) + len(apart)  # `READABLE` counts *[]
    plan = Plan(most, strict=max_constraints is None, apart=len(apart))
    if general:
        large = min(ARCS_PER_CONSTRAINT * max(most - len(apart), READABLE), plan.large)
        plan = replace(plan, spacing=SPACING, large=large, prune=True, merge=bool(apart))
        if apart:
            criterion = Statability(float(training.tokens.sum()), criterion.max_oe)
        elif len(given) < most and not common.all() and all(c.name != RARE for c in given):
            weighted = frequency_constraints(symbols, training.tokens, common)
            given += [replace(c, family="") for c in weighted if c.name == RARE]
    given += apart
    names = ClassNames(symbols, common)

    all_tiers = list(tiers) if any(t.name == "default" for t in tiers) else [Tier(), *tiers]
    if (general and not tiers) if find_tiers is None else find_tiers:
        # A tier that is named by its class needs no definition, so `show` can be read back.
        found = [replace(t, name=t.criteria) for t in discover_tiers(training, all_tiers)]
        if find_tiers:
            notify(f"tiers found: {', '.join(tier.name for tier in found) or 'none'}")
        all_tiers += found
        if general and not tiers:
            plan = replace(plan, large=plan.large // 2, ceiling=plan.large)  # tiers multiply it
    searches = [
        TierSearch(
            training,
            tier,
            _longest(tier, max_gram),
            complements,
            criterion,
            names if general else None,
        )
        for tier in all_tiers
    ]
    prior = Prior(0, sigma)
    learner, interrupted = GrowingGrammar(training, given, searches, max_length, prior), False
    try:
        learner.grow(plan, progress)
        grown = learner.tidied(plan) if plan.merge and plan.strict else learner.kept()
    except KeyboardInterrupt:
        grown, interrupted = learner.kept(), True
    # A constraint that had lost its weight can regain it in the last round, and make one too many.
    kept = list(zip(*grown, strict=True))[:most]
    constraints, weights = [pair[0] for pair in kept], np.array([pair[1] for pair in kept])
    history = [
        [size - len(apart), value] for size, value in learner.history.items() if size < len(kept)
    ]
    expected_before = np.array([learner.expected_before.get(c, np.nan) for c in constraints])
    del learner  # its product may be large, and `weigh` builds another

    grammar = weigh(training, constraints, max_length, prior, weights, negligible_count(training))
    grammar = with_norms(grammar, training)
    outcome = {
        "converged": grammar.info["converged"] and not interrupted,
        "interrupted": interrupted,
        "history": [*history, [len(kept) - len(apart), grammar.info["log_likelihood"]]],
    }
    grammar = stated(replace(grammar, info=grammar.info | outcome), expected_before, names)
    return in_reading_order(grammar) if general else grammar


def _longest(tier: Tier, max_gram: int | None) -> int:
    """The most classes in a constraint on a tier."""
    longest = max_gram if max_gram is not None else tier.longest or 3
    if not 1 <= longest <= 4:
        raise InputError(f"a constraint can have from 1 to 4 classes, not {longest}")
    return longest
