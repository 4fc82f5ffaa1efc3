"""The search for a mapping grammar's best weights."""

from __future__ import annotations

import numpy as np

from fsa.arrays import Array
from fsa.machines.sums import DivergenceError
from fsa.mappings.edits import DELETE, INSERT, KEEP
from fsa.mappings.machine import EditMachine
from maxent.fitting.optimizer import TOLERANCE, Fit, optimize
from maxent.fitting.prior import Prior
from maxent.mappings.likelihood import PairLikelihood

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
