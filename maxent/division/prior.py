"""How much each kind of evidence counts, which is learned once from other languages.

One conditional logit is fitted to them all. Its weights are the mean of a new language's prior, as
in Chelba and Acero's (2004) adaptation of a MaxEnt model.

Diphthongs are two questions, each with its own logit: whether a list has any unmarked ones, and,
if it has, which they are. Only the lists that have some teach the second.
"""

from __future__ import annotations

import csv
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from fsa.arrays import Array
from fsa.division.counts import LexiconCounts
from fsa.division.cues import Cues
from fsa.division.values import Values
from fsa.files import shipped
from fsa.margins import MOST
from maxent.division.evidence import Evidence
from maxent.fitting.choices import ChoiceLikelihood
from maxent.fitting.optimizer import optimize
from maxent.fitting.prior import Prior

JUNCTIONS = 500  # each language counts as so many, whatever the size of its list
SHARED_SIGMA = 1.0
SharedWeights = Mapping[str, float]
"""The weight of each graded cue, before any of a language's own marks is seen."""
UNSHARED: SharedWeights = {
    "log words with this coda": 0,
    "log words with this rime": 0,
    "simple onset, by how often it begins words": 0,
    "least rise of sonority in the onset": 0,
    "rise of sonority across the break": 0,
    "no coda after a stressed lax vowel": 0,
    "variety of what precedes the right, an onset": 0,
    "log words that end with the rime and a segment before, an onset": 0,
    "a word ends at the break, no onset": 0,
    "log words that begin with the body and a segment more, no onset": 0,
    "one nucleus that begins stressed": 0,
    "one nucleus, by the doubt that the list has any": 4,
    "one nucleus that the list never has, or would have marked": 20,
    "one nucleus that the profile parts": 60,
    "one nucleus that the profile joins": -60,
}
"""The weights that other languages do not teach.

Those of 0 mislead in a new language, though its own marks can use them. The doubt's is enough to
part all but the clearest pairs of a list at even odds. The last three overrule the rest.
"""
_PINNED = 1e-4  # a σ that holds a weight to 0
_LIST_SIGMA = 2.0
WIDE_MARGIN = math.log(MOST.high / MOST.low)
"""The log odds from which a list is taken to have unmarked diphthongs."""


@cache
def shipped_weights() -> SharedWeights:
    """The weights that `python -m benchmarks.divisions prior` learns from other languages."""
    with open(shipped("models/division-prior.tsv"), encoding="utf-8") as stream:
        return {row["cue"]: float(row["weight"]) for row in csv.DictReader(stream, delimiter="\t")}


@dataclass(frozen=True, eq=False)
class Teacher:
    """Some marked junctions of one language, as a likelihood of its graded cues' weights."""

    names: tuple[str, ...]
    starts: Array
    likelihood: ChoiceLikelihood

    @classmethod
    def of(cls, evidence: Evidence, junctions: Array, total: float = JUNCTIONS) -> Teacher:
        """The chosen junctions, which together count as `total`."""
        cues, divisions = evidence.cues, evidence.divisions.take(junctions)
        counts = evidence.counts[evidence.divisions.rows(junctions)]
        values = Values(cues, divisions).whole()
        likelihood = ChoiceLikelihood(values, divisions.starts, counts * total / counts.sum())
        return cls(cues.graded, divisions.starts, likelihood)


class _Pooled:
    """The sum of several likelihoods of the same weights."""

    exact = False  # so that the costly Hessian is worked out seldom

    def __init__(self, parts: Sequence[ChoiceLikelihood]) -> None:
        self.parts, self.size = parts, parts[0].size

    def evaluate(self, weights: Array) -> tuple[float, Array]:
        values, gradients = zip(*(part.evaluate(weights) for part in self.parts), strict=True)
        return sum(values), np.sum(gradients, axis=0)

    def curvature(self) -> Array:
        return np.sum([part.information() for part in self.parts], axis=0)


def learn_weights(
    teachers: Sequence[Teacher],
    start: SharedWeights | None = None,
    sigma: float = SHARED_SIGMA,
    fixed: SharedWeights = UNSHARED,
) -> SharedWeights:
    """The one set of weights that best predicts the marks of all these languages."""
    names, pooled = teachers[0].names, _Pooled([teacher.likelihood for teacher in teachers])
    # The fixed cues are held at 0 meanwhile, so that the others learn to do without them.
    sigmas = np.array([_PINNED if name in fixed else sigma for name in names])
    first = None if start is None else np.array([start[n] * (n not in fixed) for n in names])
    fit = optimize(pooled, Prior(0, sigmas, negative=True), first, tolerance=1e-5)
    weights = zip(names, fit.weights.tolist(), strict=True)
    return {name: fixed.get(name, weight) for name, weight in weights}


def list_cues(counts: LexiconCounts) -> dict[str, float]:
    """What speaks for a list's having unmarked diphthongs.

    Hiatus leaves every kind of pair rarer than the same vowels apart, and favours no closing pair,
    such as ai, over its reverse.
    """
    adjacent, apart = counts.vowels["adjacent"], counts.vowels["apart"]  # (kinds,)
    return {
        "unmarked diphthongs": 1.0,
        "unmarked diphthongs, by how much more some such vowels are adjacent than apart": float(
            np.log((adjacent + 5) / (apart + 50)).max()
        ),
        "unmarked diphthongs, by how many pairs close and have no reverse": counts.shares[
            "closing one-way"
        ],
    }


def learn_list_weights(lists: Sequence[tuple[LexiconCounts, bool]]) -> SharedWeights:
    """The weights of `list_cues`, from lists that have unmarked diphthongs and lists that do not.

    The two sorts count alike, however many there are of each.
    """
    cues = [list_cues(counts) for counts, _ in lists]
    having = np.array([has for _, has in lists], int)
    # Each list is a tableau, whose second candidate is that it has some.
    values, counts = np.zeros((len(lists), 2, len(cues[0]))), np.eye(2)[having]
    values[:, 1] = [[*own.values()] for own in cues]
    counts *= len(lists) / 2 / counts.sum(axis=0)
    likelihood = ChoiceLikelihood(np.vstack([*values]), 2 * np.arange(len(lists)), counts.ravel())
    fit = optimize(likelihood, Prior(0, _LIST_SIGMA, negative=True))
    return dict(zip(cues[0], fit.weights.tolist(), strict=True))


def with_doubt(cues: Cues, shared: SharedWeights) -> Cues:
    """The cues, knowing how far the list's log odds of having diphthongs are from `WIDE_MARGIN`."""
    odds = -sum(shared[name] * value for name, value in list_cues(cues.counts).items())
    return cues.with_counts(shares=cues.counts.shares | {"doubt": max(WIDE_MARGIN - odds, 0.0)})
