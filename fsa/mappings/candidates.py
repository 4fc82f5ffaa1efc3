"""The outputs that a derivation lists: the likeliest, the winners of a ranking, or contenders."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from fsa.arrays import Array
from fsa.mappings import optima
from fsa.mappings.alignments import Alignments
from fsa.mappings.edits import Edits
from fsa.mappings.likeliest import Outputs
from fsa.mappings.machine import EditMachine, InputContexts
from fsa.mappings.optima import Correspondence, contenders
from fsa.mappings.parses import parses
from fsa.mappings.sums import OutputSums, Steps, input_parts
from fsa.words.batch import Batch


def log_totals(machine: EditMachine, contexts: InputContexts, weights: Array) -> Array:
    """(inputs,) The log of the total mass of each input's outputs."""
    steps, parts = Steps.of(machine, contexts, weights), input_parts(contexts, machine.noninserting)
    return np.concatenate([OutputSums.of(steps, contexts.take(part)).log_z for part in parts])


def log_masses(
    machine: EditMachine, contexts: InputContexts, weights: Array, outputs: Batch
) -> Array:
    """(outputs,) The log of the mass of each input's output, over its parses and alignments."""
    if not machine.edits.structure:
        return Alignments(machine, contexts, outputs).log_masses(weights)
    (words, owners), logs = parses(outputs, machine.edits), np.full(len(outputs), -np.inf)
    if len(words):
        each = Alignments(machine, contexts.take(owners), words).log_masses(weights)
        np.logaddexp.at(logs, owners, each)
    return logs


def log_probabilities(
    machine: EditMachine, contexts: InputContexts, weights: Array, owners: Array, outputs: Batch
) -> Array:
    """(outputs,) log P(output | input), where `owners` has the number of each one's input."""
    masses = log_masses(machine, contexts.take(owners), weights, outputs)
    return np.minimum(masses - log_totals(machine, contexts, weights)[owners], 0)


def strata(ranks: Array) -> Array:
    """(constraints, strata) Whether each constraint is in each stratum, the highest first."""
    return (ranks[:, None] == np.unique(ranks)).astype(float)


def criteria_of(weights: Array, ranked: bool) -> Array:
    """(constraints, criteria) What correspondences are compared by, in order."""
    return strata(weights) if ranked else weights[:, None]


def written(edits: Edits, way: Correspondence) -> tuple[int, ...]:
    """A correspondence's output."""
    return tuple(filter(None, edits.outputs[list(way.edits)].tolist()))


def _by_output(
    machine: EditMachine, ways: Iterable[Correspondence]
) -> dict[tuple[int, ...], Correspondence]:
    """The outputs of some correspondences, each with the first of them."""
    return {written(machine.edits, way): way for way in reversed(list(ways))}


def ranked_outputs(
    machine: EditMachine, contexts: InputContexts, ranks: Array, all_contenders: bool
) -> Outputs:
    """Each input's winners, which share its probability, and perhaps its other contenders."""
    criteria, owners, words, logs = strata(ranks), [], [], []
    for word, best in enumerate(optima.best_of_each(machine, contexts, optima.least(criteria))):
        listed = winners = _by_output(machine, best)
        if all_contenders:
            others = contenders(machine, contexts.take(np.array([word])))
            listed = _by_output(machine, others) | winners
        for output in sorted(listed, key=lambda o: (*(listed[o].counts @ criteria), o)):
            owners.append(word)
            words.append(output)
            logs.append(-np.log(len(winners)) if output in winners else -np.inf)
    return Outputs(np.array(owners, np.intp), Batch.of(words), np.array(logs))


def contending_outputs(machine: EditMachine, contexts: InputContexts, weights: Array) -> Outputs:
    """The outputs of each input that some weights make best, with their probability under these."""
    log_totals(machine, contexts, weights)  # refuses weights whose sum diverges, before the search
    found = [
        _by_output(machine, contenders(machine, contexts.take(np.array([w]))))
        for w in range(len(contexts))
    ]
    owners = np.repeat(np.arange(len(contexts)), list(map(len, found)))
    words = Batch.of(output for outputs in found for output in sorted(outputs))
    logs = log_probabilities(machine, contexts, weights, owners, words)
    return Outputs.joined([Outputs(owners, words, logs)])


def best_alignments(
    machine: EditMachine, contexts: InputContexts, criteria: Array, outputs: Outputs
) -> list[Correspondence]:
    """Each output's best correspondence by (constraints, criteria); of equals, the least marked."""
    survivors = optima.least(np.column_stack([criteria, np.ones(len(criteria))]))
    return [
        next(optima.best_correspondences(machine, contexts.take(owner[None]), survivors, output))
        for owner, output in zip(outputs.owners, outputs.words.words(), strict=True)
    ]
