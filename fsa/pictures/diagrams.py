"""State diagrams, with the arcs between two states grouped by natural class."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from fsa import limits
from fsa.arrays import Array
from fsa.errors import InputError, LimitError
from fsa.machines.weighted import WeightedAcceptor
from fsa.models.grammar import Grammar
from fsa.models.model import Model
from fsa.models.pdfa import Pdfa
from fsa.notation.constraints import Constraint
from fsa.pictures.plots import RED
from fsa.segments.classes import TRIVIAL, natural_classes
from fsa.segments.inventory import Inventory

_SMALLER = "draw one constraint or one factor, or the weights"
_SEGMENTS_ON_A_LINE = 6


def draw_constraints(constraints: Iterable[Constraint | str] | str, inventory: Inventory) -> Any:
    """A `graphviz.Digraph` of one constraint's acceptor, or of the product of several.

    An arc or a final state that counts a violation is red, and names the constraint.

    Args:
        constraints: One constraint, or several to be intersected.
        inventory: The segments that they are stated over.

    Example:
        >>> graph = fsa.draw_constraints(["*# NG"], fsa.read_features("arpabet"))
        >>> fsa.save_picture(graph, "constraint.dot")
    """
    grammar = Grammar.compile(
        inventory, [constraints] if isinstance(constraints, str) else constraints
    )
    product = grammar.product()
    counts = product.matrix(grammar.parameters)

    def marks(arc: int) -> str:
        row = counts[[arc]].toarray()[0]
        names = [""] if grammar.parameters == 1 else [f" C{i + 1}" for i in range(len(row))]
        return ",".join(f" {n:g}{name}" for n, name in zip(row, names, strict=True) if n).strip()

    legend = [f"C{i}: {label}" for i, label in enumerate(grammar.labels, 1)]
    title = grammar.labels[0] if grammar.parameters == 1 else "\n".join(legend)
    return _diagram(product.weighted(grammar.weights), inventory, marks, title, highlight=True)


def draw_factor(model: Model, name: str) -> Any:
    """A `graphviz.Digraph` of one of a feature model's PDFAs, with its probabilities.

    Args:
        model: A product of feature PDFAs.
        name: The factor, as `show` names it.

    Example:
        >>> graph = fsa.draw_factor(maxent.fit_pdfa(["p a", "b a"]), "voice")
    """
    if not isinstance(model, Pdfa):
        raise InputError(
            "only a model from `fit_pdfa` has factors; draw a constraint or the weights"
        )
    machine = model.factor_machine(name)
    factor = next(factor for factor in model.factors if factor.name == name)
    values, names = factor.values(model.encoding.symbols)
    known = {(values == value).tobytes(): text for value, text in enumerate(names)}
    states = model.state_names(factor)
    return _diagram(machine, model.encoding.symbols, _probability(machine), name, states, known)


def draw_model(model: Model) -> Any:
    """A `graphviz.Digraph` of a small model's whole machine, with its weights or probabilities.

    Args:
        model: A model whose machine has few enough states to be drawn.

    Example:
        >>> graph = fsa.draw_model(maxent.fit_ngram(["p a", "b a"]))
    """
    machine, weights = model.machine, model.machine.weights.ravel()
    if isinstance(model, Grammar):
        return _diagram(
            machine,
            model.encoding.symbols,
            lambda a: f"{weights[a]:.3g}" if weights[a] else "",
            "",
            highlight=True,
        )
    return _diagram(machine, model.encoding.symbols, _probability(machine), "")


def _probability(machine: WeightedAcceptor) -> Callable[[int], str]:
    return lambda arc: f"{np.exp(-machine.weights.ravel()[arc]):.3g}"


def text(value: str) -> str:
    """A label that Graphviz shows as it is."""
    import graphviz

    # Graphviz reads HTML entities even in a plain label.
    return graphviz.nohtml(graphviz.escape(value.replace("&", "&amp;")).replace("\n", r"\n"))


def blank_diagram(title: str) -> Any:
    """A `graphviz.Digraph` with only an arrow into state 0."""
    import graphviz

    font = {"fontname": "DejaVu Sans", "fontsize": "11"}
    graph = graphviz.Digraph(
        graph_attr={"rankdir": "LR", "label": text(title), **font}, node_attr=font, edge_attr=font
    )
    graph.node("start", "", shape="none", width="0")
    graph.edge("start", "0")
    return graph


def _diagram(
    machine: WeightedAcceptor,
    symbols: Inventory,
    weight: Callable[[int], str],
    title: str,
    states: Sequence[str] = (),
    known: dict[bytes, str] | None = None,
    highlight: bool = False,
) -> Any:
    def colour(mark: str) -> dict[str, str]:
        return dict.fromkeys(["color", "fontcolor"], RED) if highlight and mark else {}

    table = machine.table
    limits.check(len(table), limits.DRAWN_STATES, "states to draw", _SMALLER)
    graph = blank_diagram(title)
    describe, reached, arrows = describer(symbols, known or {}), [0], 0
    segmental = np.isin(np.arange(table.width), table.columns[1:])
    for state in reached:  # breadth first: the list grows as it is read
        final = np.isfinite(machine.weights[state, 0])
        mark = weight(state * table.width) if final else ""
        name = (states[state] if states else str(state)) + (f"\nend / {mark}" if mark else "")
        rings = "2" if final else "1"
        graph.node(str(state), text(name), shape="circle", peripheries=rings, **colour(mark))
        groups = defaultdict(list)
        for column in np.flatnonzero(np.isfinite(machine.weights[state]) & segmental).tolist():
            arc = state * table.width + column
            groups[int(table.next[state, column]), weight(arc)].append(column)
        arrows += len(groups)
        limits.check(arrows, limits.DRAWN_ARCS, "arcs to draw", _SMALLER)
        for (target, mark), columns in groups.items():
            label = describe(np.isin(table.columns, columns)) + (f" / {mark}" if mark else "")
            graph.edge(str(state), str(target), text(f" {label} "), **colour(mark))
            if target not in reached:
                reached.append(target)
    return graph


def describer(symbols: Inventory, known: dict[bytes, str]) -> Callable[[Array], str]:
    """Names a set of symbols by a greedy set cover with the natural classes inside it."""
    try:
        classes = natural_classes(symbols, complements=True)
        # The last of the trivial classes is that of all the segments.
        names, members = ["any", *classes.names[TRIVIAL:]], classes.members[TRIVIAL - 1 :]
    except LimitError:
        names, members = ["any"], ~symbols.boundary[None]

    def describe(wanted: Array) -> str:
        if wanted.tobytes() in known:
            return known[wanted.tobytes()]
        inside, uncovered, parts = ~(members & ~wanted).any(axis=1), wanted.copy(), []
        while (covered := (members & uncovered).sum(axis=1) * inside).max() > 1:
            parts.append(names[covered.argmax()])
            uncovered &= ~members[covered.argmax()]
        segments = symbols.members(uncovered)
        starts = range(0, len(segments), _SEGMENTS_ON_A_LINE)
        return "\n".join(parts + [" ".join(segments[i : i + _SEGMENTS_ON_A_LINE]) for i in starts])

    return describe
