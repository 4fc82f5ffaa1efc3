"""A mapping grammar as one weighted transducer.

A state is the machine's, together with the state of the left environments and a guess at that of
the right ones. Only the true guess reaches the word's end, so each correspondence has one path.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from fsa import limits
from fsa.arrays import Array
from fsa.errors import InputError
from fsa.machines import openfst
from fsa.machines.counted import CountedAcceptor, product
from fsa.machines.table import BLOCKED, Table
from fsa.mappings.edits import END, INSERT
from fsa.mappings.environments import matched
from fsa.mappings.machine import SMALLER, EditMachine


def transducer(machine: EditMachine, weights: Array) -> openfst.Graph:
    """The graph over labels in which a path weighs its correspondence's penalty."""
    if machine.aligned or machine.edits.metathesis or machine.edits.coalescence:
        raise InputError(
            "metathesis, coalescence and gradient alignment are counted for one input at a time, "
            "so this grammar has no one transducer; use `derive`"
        )
    (left, left_fits), (right, right_fits) = _sides(machine, "left"), _sides(machine, "right")
    states, environments = len(machine.next), len(left) * len(right)
    size = environments * left.shape[1] * len(machine.edits) * max(states, machine.size)
    limits.check(size / 2, limits.ARCS, "arcs in the transducer", SMALLER)

    # An input context is a label between two environment states. 0 is for insertions and ends.
    before, after, labels = (a.ravel() for a in np.indices((len(left), *right.shape)))
    sources = before * len(right) + np.where(labels > 0, right[after, labels], after)
    targets = np.where(labels > 0, left[before, labels], before) * len(right) + after
    negated = np.array(
        [e.environment and e.environment.negated for e in machine.edit_constraints], bool
    )
    holds = (left_fits[before] & right_fits[after]) ^ negated
    counts, allowed = machine.in_contexts(labels, holds.T)
    allowed[:, machine.edits.inserts] &= (labels == 0)[:, None]
    allowed[:, END] &= after == 0
    allowed[machine.silent[labels]] = False

    arcs_made = allowed[:, None] & (machine.next != BLOCKED)  # (contexts, states, edits)
    # Where GEN inserts nothing before a boundary, no state just after an insertion reads it.
    closed = machine.edits.junctures & ~machine.made[:, machine.edits.kinds == INSERT].any(axis=1)
    arcs_made[closed[labels], machine.noninserting :] = False
    context, state, edit = np.nonzero(arcs_made)
    costs = (counts @ weights)[context, edit] + (machine.counts @ weights)[state, edit]
    finals, ends = np.full(environments * states + 1, np.inf), edit == END
    finals[(sources[context] * states + state)[ends]] = costs[ends]
    # Each set of arcs is (sources, inputs, outputs, costs, targets).
    made = (
        sources[context] * states + state,
        labels[context],
        machine.edits.outputs[edit],
        costs,
        targets[context] * states + machine.next[state, edit],
    )
    # A boundary that outputs do not show changes only the environments. Insertions come after it.
    context, state = np.nonzero(
        np.outer(machine.silent[labels], np.arange(states) < machine.noninserting)
    )
    silent = (
        sources[context] * states + state,
        labels[context],
        0,
        0.0,
        targets[context] * states + state,
    )
    guesses = len(finals) - 1, 0, 0, 0.0, np.arange(len(right)) * states
    arcs = [
        [field[~ends] for field in made],
        *(np.broadcast_arrays(*a) for a in (silent, guesses)),
    ]
    fields = [np.concatenate(field) for field in zip(*arcs, strict=True)]
    order = np.argsort(fields[0], kind="stable")
    origins, inputs, outputs, costs, goals = (field[order] for field in fields)
    start = len(finals) - 1 if len(right) > 1 else 0
    return openfst.Graph(origins, inputs, outputs, costs, goals, finals, start)


def _sides(machine: EditMachine, side: str) -> tuple[Array, Array]:
    """One side of all environments: (states, labels) next, and (states, constraints) fits."""
    columns = np.minimum(np.arange(len(machine.silent)), 1)
    acceptors = [CountedAcceptor.of(Table(columns, np.zeros((1, 2), np.intp)))]
    for place, faith in enumerate(machine.edit_constraints):
        if faith.environment:
            acceptors.append(getattr(faith.environment, side).shifted(place))
    both, size = product(acceptors), len(machine.edit_constraints)
    everywhere = np.array([faith.environment is None for faith in machine.edit_constraints], bool)
    return both.dense(size)[0], matched(both, size) | everywhere


def named(
    graph: openfst.Graph,
    own: Sequence[str],
    inputs: Sequence[str],
    outputs: Sequence[str],
    segments: int,
) -> openfst.Fst:
    """The graph as a pynini transducer over other symbol tables, whose names are its `own`.

    An arc is dropped if a table lacks its symbol, but a boundary that `outputs` lacks becomes ε.
    """

    def labels(names: Sequence[str]) -> Array:
        known = {name: label for label, name in enumerate(names, 1)}
        return np.array([0, *(known.get(name, -1) for name in own)])

    written = labels(outputs)
    written[segments + 1 :] = np.maximum(written[segments + 1 :], 0)
    read, written = labels(inputs)[graph.inputs], written[graph.outputs]
    kept = (read >= 0) & (written >= 0)
    sources, weights, targets = graph.sources[kept], graph.weights[kept], graph.targets[kept]
    arcs = sources, read[kept], written[kept], weights, targets
    fst = openfst.pack(openfst.Graph(*arcs, graph.finals, graph.start)).connect()
    fst.set_input_symbols(openfst.symbol_table(inputs))
    return fst.set_output_symbols(openfst.symbol_table(outputs))
