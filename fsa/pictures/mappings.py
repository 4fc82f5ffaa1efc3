"""The diagram of a mapping grammar's transducer, with each arrow's cheapest edits named."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from fsa import limits
from fsa.arrays import Array
from fsa.machines import openfst
from fsa.mappings.grammar import MappingGrammar
from fsa.pictures.diagrams import blank_diagram, describer, text

_SMALLER = "draw the weights, or a grammar with fewer constraints"
_LINES = 3  # of edits, in one label
_PAIRS = 8  # with more substitutions on a line, only their number is given
_COPY, _SUBSTITUTION, _INSERTION, _DELETION = range(4)


def draw_mapping(grammar: MappingGrammar) -> Any:
    """A `graphviz.Digraph` of a small grammar's transducer.

    An arrow names its cheapest edits as `input : output / penalty`, and a class alone is copied.

    Args:
        grammar: A weighted grammar from input to output.

    Example:
        >>> grammar = fsa.MappingGrammar.compile(fsa.Inventory.of("td"), {"Max": 9, "Dep": 9})
        >>> fsa.save_picture(fsa.draw_mapping(grammar), "transducer.dot")
    """
    machine = grammar.machine
    limits.check(len(machine.next), limits.DRAWN_STATES, "states to draw", _SMALLER)
    fst = grammar.to_fst()
    limits.check(fst.num_states(), limits.DRAWN_STATES, "states to draw", _SMALLER)
    graph, symbols = openfst.unpack(fst), machine.edits.symbols
    inputs, outputs = (
        np.array([symbols.labels.get(name, 0) for _, name in table])[labels]
        for table, labels in (
            (fst.input_symbols(), graph.inputs),
            (fst.output_symbols(), graph.outputs),
        )
    )
    of_segments = describer(grammar.inventory, {})

    def describe(labels: Array) -> str:
        chosen = np.isin(np.arange(len(symbols) + 1), labels) & ~symbols.boundary
        parts = [
            of_segments(chosen[: len(grammar.inventory) + 1]),
            *symbols.members(chosen & machine.edits.marks),
        ]
        return " ".join(" ".join(parts).split()) or "ε"

    picture, number = blank_diagram(""), np.arange(len(graph.finals))
    number[[0, graph.start]] = graph.start, 0  # the start is drawn as state 0
    for state, final in zip(number.tolist(), graph.finals.tolist(), strict=True):
        name = f"{state}\nend / {final:.3g}" if 0 < abs(final) < np.inf else str(state)
        rings = "2" if final < np.inf else "1"
        picture.node(str(state), text(name), shape="circle", peripheries=rings)
    arrows = number[graph.sources] * len(number) + number[graph.targets]
    limits.check(len(np.unique(arrows)), limits.DRAWN_ARCS, "arcs to draw", _SMALLER)
    for arrow in np.unique(arrows).tolist():
        arcs = arrows == arrow
        lines = _edits(inputs[arcs], outputs[arcs], graph.weights[arcs].round(6), describe)
        picture.edge(*map(str, divmod(arrow, len(number))), text("\n".join(lines)))
    return picture


def _edits(
    inputs: Array, outputs: Array, weights: Array, describe: Callable[[Array], str]
) -> list[str]:
    """The lines of an arrow's label, from its arcs."""
    cases = [inputs == outputs, inputs == 0, outputs == 0]
    kinds = np.select(cases, [_COPY, _INSERTION, _DELETION], _SUBSTITUTION)
    groups, lines = sorted(set(zip(weights.tolist(), kinds.tolist(), strict=True))), []
    for weight, kind in groups[:_LINES]:
        arcs = (weights == weight) & (kinds == kind)
        edit = describe(inputs[arcs])
        if kind != _COPY:
            edit += f" : {describe(outputs[arcs])}"
        is_cross_product = arcs.sum() >= len(set(inputs[arcs])) * len(set(outputs[arcs]))
        if kind == _SUBSTITUTION and not is_cross_product:
            pairs = (
                f"{describe(i)}:{describe(o)}"
                for i, o in zip(inputs[arcs], outputs[arcs], strict=True)
            )
            edit = " ".join(pairs) if arcs.sum() <= _PAIRS else f"{arcs.sum():,} changes"
        lines.append(f" {edit} / {weight:.3g} " if weight else f" {edit} ")
    if len(groups) > _LINES:
        lines.append(f" others / ≥ {groups[_LINES][0]:.3g} ")
    return lines
