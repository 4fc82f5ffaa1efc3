"""Estimators for the normalised product of feature PDFAs."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import reduce
from typing import Literal

import numpy as np

from fsa.arrays import Array
from fsa.errors import InputError
from fsa.formats.inventories import name_indistinct
from fsa.machines.counted import arc_counts
from fsa.models.pdfa import Factor, Pdfa, factor_product
from fsa.notation.encoding import Encoding
from fsa.notation.similarity import among_groups, symbol_similarity
from fsa.words.lexicon import Weighting
from maxent.fitting.factors import FactorLikelihood, fit_factors
from maxent.fitting.lbfgs import LBFGS
from maxent.fitting.optimizer import optimize
from maxent.fitting.similarity import TOLERANCE_PER_EVENT, NgramPrior, Sharing, SimilarityPrior
from maxent.phonotactics.training import Features, Training, Words

Estimator = Literal["likelihood", "similarity", "counts"]
SIGMA = 1.0


def fit_pdfa(
    words: Words,
    features: Features = None,
    *,
    syllables: bool = False,
    segment_factor: bool = False,
    estimator: Estimator = "likelihood",
    order: int = 2,
    join: Iterable[Iterable[str]] = (),
    factors: Iterable[Factor | str] = (),
    sigma: float = SIGMA,
    segment_sigma: float = SIGMA,
    weighting: Weighting = "type",
) -> Pdfa:
    """One PDFA of `order` for each feature, or for each group in `join`, and any more `factors`.

    Args:
        words: The lexicon, or its words.
        features: The feature table, or its file. By default one is chosen to suit the words.
        syllables: Whether to tell onsets from codas.
        segment_factor: Whether to add a bigram over whole segments.
        estimator: `likelihood` maximises the product's likelihood, under a Gaussian prior on the
            log of each cell. With `similarity`, that prior also makes the cells of similar values
            alike. `counts` counts and normalises each factor alone, as the papers do.
        order: The length of each feature's n-grams, from 1 to 5.
        join: Groups of features that share one machine.
        factors: More factors, such as `"back:2:[+syllabic]"`.
        sigma: The standard deviation of the prior on the cells of a factor over features.
        segment_sigma: The same for a factor over segments.
        weighting: How much a word counts, given its frequency.

    Returns:
        The normalised product of the factors.

    Example:
        >>> model = maxent.fit_pdfa(["K AE T", "T AE K", "P AE T"])
        >>> model.conditional("AE", "# K") > model.conditional("T", "# K")
        True
    """
    if estimator not in ("likelihood", "similarity", "counts"):
        raise InputError(f"unknown estimator {estimator!r}; use likelihood, similarity or counts")
    training = Training.of(words, features, weighting, syllables, binary=True).sorted()
    symbols = training.encoding.symbols
    groups = [tuple(symbols.find_feature(name) or name for name in group) for group in join]
    joined = {name for group in groups for name in group}
    groups += [(name,) for name in symbols.features if name not in joined]
    listed = [Factor(group, order) for group in groups]
    if segment_factor:
        listed.append(Factor())
    listed = list(dict.fromkeys([*listed, *map(Factor.of, factors)]))
    if not listed:
        raise InputError("the inventory has no features; give a feature table with `features`")
    if all(factor.features for factor in listed):
        name_indistinct(training.encoding.inventory)
    sigmas = [sigma if factor.features else segment_sigma for factor in listed]
    return weigh_factors(training, listed, estimator, sigmas)


def weigh_factors(
    training: Training, factors: Sequence[Factor], estimator: Estimator, sigmas: Sequence[float]
) -> Pdfa:
    """The PDFA with these factors, each of which has one of the `sigmas`."""
    symbols = training.encoding.symbols
    # `firsts` is where each factor's cells start among all the weights, and then their number.
    product, firsts = factor_product(training.encoding, factors)
    observed = arc_counts(product.table, training.batch, training.weights)  # (states, columns)
    counts = np.split(product.total(observed, firsts[-1]), firsts[1:-1])
    if estimator == "counts":
        cells = (c.reshape(f.shape(symbols)) for c, f in zip(counts, factors, strict=True))
        weights, info = np.concatenate([_surprisals(c).ravel() for c in cells]), {}
    elif estimator == "similarity":
        prior = _similarity_prior(training.encoding, factors, counts, sigmas)
        likelihood = FactorLikelihood(product, observed, firsts[-1])
        tolerance = TOLERANCE_PER_EVENT * observed.sum()
        fit = optimize(likelihood, prior, method=LBFGS(prior.steps), tolerance=tolerance)
        weights, info = fit.weights, fit.summary()
    else:
        fit = fit_factors(product, observed, np.repeat(sigmas, np.diff(firsts)))
        weights, info = fit.weights, fit.summary()
    model = Pdfa.of(training.encoding, factors, weights, product)
    taken = observed > 0
    log_likelihood = -float(observed[taken] @ model.product.weights[taken])
    info |= {"estimator": estimator, "log_likelihood": log_likelihood}
    return replace(model, info=training.summary() | info)


def _similarity_prior(
    encoding: Encoding, factors: Sequence[Factor], counts: Sequence[Array], sigmas: Sequence[float]
) -> SimilarityPrior:
    """The prior on the factors' cells, which have these counts."""
    alike, tables = symbol_similarity(encoding), []
    for factor, found, sigma in zip(factors, counts, sigmas, strict=True):
        of_values = among_groups(alike, factor.values(encoding.symbols)[0])
        width, order = len(of_values), factor.order
        # A history is a row of the table. Near the word's start it is padded with #, which is 0.
        rows = [reduce(lambda row, v: row * width + v, h, 0) for h in factor.histories(width - 1)]
        cells = (np.array(rows)[:, None] * width + np.arange(width)).ravel()
        tables.append(NgramPrior.of(Sharing(sigma).covariances([of_values] * order), found, cells))
    return SimilarityPrior(tables)


def _surprisals(counts: Array) -> Array:
    """-log of each cell's share of its row. A state that training never reached is uniform."""
    counts = np.where(counts.any(axis=1, keepdims=True), counts, 1)
    with np.errstate(divide="ignore"):
        return np.log(counts.sum(axis=1, keepdims=True) / counts)
