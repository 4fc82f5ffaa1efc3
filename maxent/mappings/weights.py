"""The search for a mapping grammar's best weights."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from fsa.arrays import Array, numbered
from fsa.machines.sums import DivergenceError
from fsa.mappings.candidates import log_totals
from fsa.mappings.edits import DELETE, INSERT, KEEP
from fsa.mappings.machine import EditMachine
from maxent.fitting.optimizer import TOLERANCE, Fit, optimize
from maxent.fitting.prior import Prior
from maxent.mappings.likelihood import PairLikelihood
from maxent.mappings.training import Observations

_FEW, _DIGITS, _TINY = 1_000, 3, 1e-12
_GAP, _CHANGE = 20.0, 2.0  # the costs of aligning: a deletion or insertion, and a substitution


def aligning_weights(machine: EditMachine) -> Array:
    """Weights that align a pair as a linguist would: by few gaps, and then by few changes."""
    weights, kinds = np.zeros(machine.size), machine.edits.kinds
    for place, faith in machine.faithfulness.items():
        gaps = faith.counts[:, (kinds == DELETE) | (kinds == INSERT)].any()
        weights[place] = _GAP if gaps else _CHANGE
    # A narrow constraint must not decide beforehand what is deleted or inserted.
    for kind in DELETE, INSERT:
        of_kind = kinds == kind
        possible = machine.edits.possible[:, of_kind].sum()
        general = [
            place
            for place, faith in machine.faithfulness.items()
            if faith.environment is None and faith.counts[:, of_kind].sum() == possible
        ]
        for place, faith in machine.faithfulness.items():
            if general and place != general[0] and faith.counts[:, of_kind].any():
                weights[place] = 0
    return weights


def finite_start(likelihood: PairLikelihood) -> Array:
    """Low weights at which insertion is dear enough for the sum over outputs to be finite."""
    machine = likelihood.machine
    enough, kinds = np.log(machine.edits.segments) + 2, machine.edits.kinds
    faithful = np.zeros(machine.size)
    for place, faith in machine.faithfulness.items():
        faithful[place] = enough / 2 if faith.counts[:, kinds == KEEP].any() else enough
    for start in faithful, np.full(machine.size, enough), np.full(machine.size, 4 * enough):
        if likelihood.moments(start) is not None:
            return start
    raise DivergenceError(
        "some insertion violates no constraint, so ever longer outputs have an infinite total; "
        "add Dep, or the line `never Dep`"
    )


def best_fit(likelihood: PairLikelihood, prior: Prior, start: Array | None = None) -> Fit:
    """The optimum that is reached from plain alignments, or from those that `start` gives.

    One round of EM goes most of the way, as a step costs far less with the alignments held.
    """
    tolerance = max(TOLERANCE, likelihood.rounding)
    held = likelihood.aligned_by(aligning_weights(likelihood.machine) if start is None else start)
    if start is None or likelihood.moments(start) is None:
        start = finite_start(likelihood)
    near = optimize(held, prior, start, tolerance=max(tolerance, 1e-4), warn=False)
    return optimize(likelihood, prior, near.weights, tolerance=tolerance)


def fit_from(machine: EditMachine, data: Observations, prior: Prior, start: Array) -> Fit:
    """`best_fit` from weights that are nearly right. For many pairs, a few stand in at first.

    Inputs that those weights find equally hard mostly have the same rivals, so one is fitted for
    them all. The exact fit then has only a step or two to take.
    """
    likelihood = PairLikelihood(machine, data)
    if len(data.inputs) <= _FEW or likelihood.moments(start) is None:
        return best_fit(likelihood, prior, start)
    seen = np.flatnonzero(data.frequencies)
    logs = likelihood.pairs.log_masses(start)
    logs -= log_totals(machine, likelihood.contexts, start)[data.owners[seen]]
    losses = np.bincount(data.owners[seen], -logs * data.frequencies[seen], len(data.inputs))
    means = np.maximum(losses / np.maximum(data.totals, _TINY), _TINY)
    order = np.lexsort((-data.totals, means))
    strata, firsts = numbered(np.log(means[order]).round(_DIGITS))
    scales = np.zeros(len(order))
    scales[order[firsts]] = np.bincount(strata, data.totals[order])
    scales /= np.maximum(data.totals, _TINY)
    few = replace(data, frequencies=data.frequencies * scales[data.owners])
    few = few.take(np.flatnonzero(few.frequencies))
    near = best_fit(PairLikelihood(machine, few), prior, start).weights
    return optimize(likelihood, prior, near, tolerance=max(TOLERANCE, likelihood.rounding))
