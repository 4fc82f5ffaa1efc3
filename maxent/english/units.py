"""Weights for the onsets, bodies and rimes that English words have, beside a learned grammar.

There are thousands, so they are compiled as three tries and not one by one, and they are
fitted by L-BFGS.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from fsa.arrays import Array
from fsa.machines.counted import CountedAcceptor, small_products
from fsa.machines.table import Table
from fsa.models.grammar import Grammar
from fsa.notation.constraints import Constraint
from fsa.notation.encoding import Encoding
from maxent.fitting.lbfgs import LBFGS
from maxent.fitting.optimizer import optimize
from maxent.fitting.prior import Prior
from maxent.fitting.strings import StringLikelihood
from maxent.phonotactics.training import Training

SIGMA = 0.5
ANY_VOWEL = -1
_TOLERANCE = 1e-4  # for each word

Unit = tuple[int, ...]  # the segments' labels, with 0 for the word's end


def with_units(grammar: Grammar, training: Training) -> Grammar:
    """The grammar with a weight, of either sign, for each unit. Its own weights are held."""
    encoding, constraints, tries = training.encoding, list(grammar.constraints), []
    for family, units in _units(training).items():
        if units:
            tries.append(_trie(units, encoding, family != "rime").shifted(len(constraints)))
        constraints += [Constraint(_text(unit, encoding, family), family=family) for unit in units]
    grown = replace(
        grammar,
        constraints=tuple(constraints),
        weights=np.pad(grammar.weights, (0, len(constraints) - grammar.parameters)),
        parts=(*grammar.parts, *small_products(tries)),
    )
    return _fitted(grown, training, grammar.parameters)


def _fitted(grammar: Grammar, training: Training, held: int) -> Grammar:
    """The grammar with all but its first `held` weights fitted."""
    product = grammar.product()
    observed = training.observed(product, grammar.parameters)
    whole = StringLikelihood(product, observed, training.total, None)
    fit = optimize(
        _PartlyHeld(whole, grammar.weights[:held]),
        Prior(0, SIGMA, negative=True),
        # A rare unit's count is nearly Poisson, so its variance is about what was observed.
        method=LBFGS((observed[held:] + SIGMA**-2) ** -0.5),
        tolerance=_TOLERANCE * training.total,
        iterations=300,
    )
    weights = np.append(grammar.weights[:held], fit.weights)
    converged = fit.converged and grammar.info["converged"]
    return replace(grammar, weights=weights, info={"converged": converged})


class _PartlyHeld:
    """A likelihood as a function of its last weights, with the first ones `held`."""

    def __init__(self, whole: StringLikelihood, held: Array) -> None:
        self.size, self._whole, self._held = whole.size - len(held), whole, held

    def evaluate(self, weights: Array) -> tuple[float, Array]:
        value, gradient = self._whole.evaluate(np.append(self._held, weights))
        return value, gradient[len(self._held) :]


def _units(training: Training) -> dict[str, list[Unit]]:
    """Each initial onset, and each main-stressed initial body and final rime."""
    inventory, words = training.encoding.inventory, training.encoding.written(training.batch)
    before, after = words.nearest(inventory.vowels[words.labels])
    labels, is_main = tuple(words.labels.tolist()), (inventory.feature("mainstress") > 0).tolist()
    onsets, bodies, rimes = set(), set(), set()
    places = np.column_stack(
        [words.starts, after[words.starts], before[words.ends - 1], words.ends]
    )
    for start, first, last, end in places.tolist():  # `first` and `last` are of vowels
        if first < end:
            onsets.add((*labels[start:first], ANY_VOWEL))
            if first > start and is_main[labels[first]]:
                bodies.add(labels[start : first + 1])
            if is_main[labels[last]]:
                rimes.add(labels[last : end + 1])
    return {"onset": sorted(onsets), "body": sorted(bodies), "rime": sorted(rimes)}


def _text(unit: Unit, encoding: Encoding, family: str) -> str:
    names = dict(enumerate(("#", *encoding.inventory.segments))) | {ANY_VOWEL: "[+syllabic]"}
    return ("*" if family == "rime" else "*# ") + " ".join(names[label] for label in unit)


def _trie(units: list[Unit], encoding: Encoding, initial: bool) -> CountedAcceptor:
    """The acceptor that counts each unit. Unless they are `initial`, each begins at its one vowel.

    It has a state for each proper prefix of a unit, and a last one for having left them all.
    """
    inventory = encoding.inventory
    prefixes = sorted({unit[:end] for unit in units for end in range(len(unit))})
    states = {prefix: state for state, prefix in enumerate(prefixes)}
    next = np.full((len(states) + 1, len(inventory) + 1), len(states), np.int32)
    next[:, 0] = 0
    for prefix in prefixes[1:]:
        anywhere = len(prefix) == 1 and not initial
        sources = slice(None) if anywhere else states[prefix[:-1]]
        next[sources, prefix[-1]] = states[prefix]
    numbers = np.full(next.shape, -1)
    for number, unit in enumerate(units):
        last = inventory.vowels if unit[-1] == ANY_VOWEL else unit[-1]
        numbers[states[unit[:-1]], last] = number
    return CountedAcceptor.of(Table(encoding.segment_labels, next), numbers >= 0, numbers)
