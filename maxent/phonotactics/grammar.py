"""Weights for given constraints, against all possible strings."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from fsa.arrays import Array
from fsa.errors import notify
from fsa.formats.inventories import Rules
from fsa.machines.counted import CountedAcceptor
from fsa.models.grammar import Grammar
from fsa.models.norms import Norms
from fsa.notation.constraints import Constraint, Tier
from fsa.notation.encoding import Encoding
from fsa.words.lexicon import Weighting
from maxent.fitting.optimizer import optimize
from maxent.fitting.prior import Prior
from maxent.fitting.strings import StringLikelihood
from maxent.phonotactics.training import Features, Training, Words

ANY_SYMBOL = Constraint("*[]")
_EXAMPLES = 3


def fit_grammar(
    words: Words,
    constraints: Iterable[Constraint | str],
    features: Features = None,
    *,
    tiers: Sequence[Tier] = (),
    max_length: int | None = None,
    prior: Prior | None = None,
    weighting: Weighting = "auto",
    syllables: bool = False,
    rules: Rules = None,
) -> Grammar:
    """The grammar whose weights best fit the words, with expectations computed exactly.

    Without `max_length` the sum over all lengths must be finite, so `*[]` is added at the end
    unless some constraint already counts every segment.

    Args:
        words: The lexicon, or its words.
        constraints: The constraints, or their notation.
        features: The feature table, or its file. By default one is chosen to suit the words.
        tiers: The tiers that the constraints name.
        max_length: Normalise over the words of up to this many segments, and not over all.
        prior: The prior on the weights. By default it is weak, and no weight is negative.
        weighting: How much a word counts, given its frequency.
        syllables: Whether to tell onsets from codas.
        rules: Allophone rules, or their file. Constraints then see the allophones.

    Returns:
        The grammar. Its `show()` has each constraint's observed and expected violations.

    Example:
        >>> words = ["K AE1 T", "S IH1 NG", "T AE1 K"]
        >>> grammar = maxent.fit_grammar(words, ["*[]", "*# NG"])
        >>> bool(grammar.weights[1] > 3)
        True
    """
    training = grammar_training(words, features, weighting, syllables, rules)
    listed = [Constraint.of(constraint, tiers) for constraint in constraints]
    if max_length is None and length_constraint(training.encoding, listed) is None:
        notify("*[] was added, to keep the total over all lengths finite; `max_length` avoids it")
        listed.append(ANY_SYMBOL)
    return with_norms(weigh(training, listed, max_length, prior or Prior()), training)


def with_norms(grammar: Grammar, training: Training) -> Grammar:
    """The grammar, knowing what its training words score, so that it can give percentiles."""
    batch = training.batch
    return replace(grammar, norms=Norms.of(grammar.penalties(batch), batch.lengths))


def grammar_training(
    words: Words, features: Features, weighting: Weighting, syllables: bool, rules: Rules = None
) -> Training:
    """The training data of a grammar, which keeps to maximal onset unless words have marks."""
    training = Training.of(words, features, weighting, syllables, rules)
    encoding, lexicon = training.encoding, training.lexicon
    if encoding.positions and encoding.onsets is None and not any("." in w for w in lexicon):
        return replace(training, encoding=encoding.with_maximal_onset(lexicon))
    return training


def length_constraint(encoding: Encoding, constraints: Sequence[Constraint]) -> int | None:
    """The place of a constraint that every segment violates, if there is one."""
    for index, constraint in enumerate(constraints):
        if (constraint.compile(encoding.symbols).weighted(np.ones(1)).weights[:, 1:] >= 1).all():
            return index
    return None


def starting_weights(training: Training, constraints: Sequence[Constraint]) -> Array:
    """Weights that give words about their mean length, and so a finite total."""
    weights = np.zeros(len(constraints))
    if (index := length_constraint(training.encoding, constraints)) is not None:
        mean = training.weights @ training.batch.lengths / training.total
        weights[index] = np.log(len(training.encoding.symbols) * (1 + 1 / mean))
    return weights


def negligible_count(training: Training) -> float:
    """An expected count of an arc that is rare both in the lexicon and in one word."""
    return min(1e-4, 1e-8 * training.total)


def weigh(
    training: Training,
    constraints: Sequence[Constraint],
    max_length: int | None,
    prior: Prior,
    start: Array | None = None,
    negligible: float = 0.0,
) -> Grammar:
    """Fit constraints to training data, and record what `show` reports of each.

    The fit begins at the weights in `start`, if they are given and their total is finite.
    `negligible` is that of `StringLikelihood`.
    """
    training.check_length(max_length)
    grammar = Grammar.compile(training.encoding, constraints)
    product = grammar.product()
    observed = training.observed(product, len(constraints))
    likelihood = StringLikelihood(product, observed, training.total, max_length, negligible)
    if start is None or not np.isfinite(likelihood.evaluate(start)[0]):
        start = starting_weights(training, constraints)
    fit = optimize(likelihood, prior, start)
    fitted = replace(grammar, weights=fit.weights, max_length=max_length, info=fit.summary())
    return _recorded(fitted, training, product, likelihood)


def measured(grammar: Grammar, training: Training) -> Grammar:
    """The grammar with its weights as they are, and with all that `weigh` records of them."""
    product = grammar.product()
    observed = training.observed(product, grammar.parameters)
    likelihood = StringLikelihood(product, observed, training.total, grammar.max_length)
    return _recorded(grammar, training, product, likelihood)


def _recorded(
    grammar: Grammar, training: Training, product: CountedAcceptor, likelihood: StringLikelihood
) -> Grammar:
    loss, _ = likelihood.evaluate(grammar.weights)
    details = {
        "observed": likelihood.observed,
        "expected": likelihood.expected,
        "examples": _violators(training, product, grammar.parameters),
    }
    info = training.summary() | grammar.info | {"log_likelihood": -loss}
    return replace(grammar, log_z=likelihood.partition.log_z, details=details, info=info)


def _violators(training: Training, product: CountedAcceptor, size: int) -> list[str]:
    """A few of the training words that violate each constraint."""
    # The first word to take an arc stands for all that do.
    arcs, firsts = np.unique(product.table.paths(training.batch), return_index=True)
    owners, counts = training.batch.owners[firsts], product.matrix(size)[arcs].tocsc()
    found = (np.unique(owners[rows]) for rows in np.split(counts.indices, counts.indptr[1:-1]))
    return ["; ".join(training.lexicon.words[i] for i in words[:_EXAMPLES]) for words in found]
