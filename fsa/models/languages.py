"""Scoring whole lattices and regular languages by composition."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import pynini

from fsa import limits
from fsa.errors import InputError
from fsa.machines import openfst
from fsa.machines.sums import DivergenceError, diverges, path_sums
from fsa.machines.table import BLOCKED, Table
from fsa.machines.weighted import WeightedAcceptor
from fsa.models.scorer import Scorer
from fsa.notation.compiler import requiring_acceptor
from fsa.notation.constraints import Constraint
from fsa.notation.encoding import Encoding

_PATHS_PER_WORD = 1_000  # past this, the search for distinct words gives up


def matching(encoding: Encoding, pattern: Constraint | str) -> WeightedAcceptor:
    """The machine that gives weight 0 to the words that contain a match, and blocks the rest."""
    table = requiring_acceptor(Constraint.of(pattern).compile(encoding.symbols))
    return WeightedAcceptor.accepting(table)


def avoiding(encoding: Encoding, pattern: Constraint | str) -> WeightedAcceptor:
    """The machine that gives weight 0 to the words that contain no match, and blocks the rest."""
    counter = Constraint.of(pattern).compile(encoding.symbols).weighted(np.ones(1))
    next = np.where(counter.weights > 0, BLOCKED, counter.table.next)
    return WeightedAcceptor.accepting(Table(counter.table.columns, next))


def score_language(
    model: Scorer, language: openfst.Fst | str, best: int
) -> tuple[float, float, list[str]]:
    """A language's penalty, its log probability and its best words, by composition."""
    words = all_words(len(model.inventory))
    if isinstance(language, str):
        machine = model.machine.intersect(matching(model.encoding, language))
        lattice = words @ model.stages @ machine.to_fst()
    else:
        lattice = _compose(model, words @ _imported(model, language))
    penalty, with_costs = _total(openfst.unpack(lattice)), _with_symbol_costs(model, lattice)
    total = _total(with_costs) if model.symbol_costs.any() else penalty
    within_length = total
    if model.longest is not None:
        lengths = openfst.pack(_lengths(len(model.encoding.symbols), model.longest))
        within_length = _total(_with_symbol_costs(model, lattice @ lengths))
    if total == -np.inf and (with_costs.weights < 0).any():
        raise InputError(
            "the language has no best words, as ever longer ones score better; bound it"
        )
    logprob = float(-model.log_normalizer - within_length)
    return penalty, logprob, _best_words(openfst.pack(with_costs), model, best)


def _best_words(lattice: openfst.Fst, model: Scorer, count: int) -> list[str]:
    """The distinct words among the k shortest paths. k grows, as a word may have many paths."""
    names, k = model.inventory.segments, count
    while True:
        paths = openfst.best_paths(lattice, k) if k else []
        found = dict.fromkeys(" ".join(names[i - 1] for i in labels) for labels, _ in paths)
        if len(found) >= count or len(paths) < k or k > _PATHS_PER_WORD * count:
            return list(found)[:count]
        k *= 4


def all_words(segments: int) -> openfst.Fst:
    """The `log64` acceptor of every string of one or more of so many segments."""
    return openfst.pack(_lengths(segments, None))


def _with_symbol_costs(model: Scorer, lattice: openfst.Fst) -> openfst.Graph:
    """The lattice with the costs that `logprob` adds to the penalty."""
    graph = openfst.unpack(lattice)
    return replace(graph, weights=graph.weights + model.symbol_costs[graph.outputs])


def _compose(model: Scorer, lattice: openfst.Fst) -> openfst.Fst:
    if not openfst.is_cyclic(lattice):
        return model.compose(lattice)
    worst = float(lattice.num_states()) * model.machine.table.next.size
    limits.check(worst, 10 * limits.ARCS, "possible arcs in the composition", "simplify it")
    return lattice @ model.stages @ model.machine.to_fst()


def _lengths(count: int, longest: int | None) -> openfst.Graph:
    """The acceptor of the strings of 1 to `longest` of `count` labels."""
    steps = [(0, 1), (1, 1)] if longest is None else [(n, n + 1) for n in range(longest)]
    arcs = [(a, label, label, b) for a, b in steps for label in range(1, count + 1)]
    return openfst.Graph.of(arcs, [False] + [True] * (longest or 1))


def _imported(model: Scorer, language: openfst.Fst) -> openfst.Fst:
    graph = openfst.import_acceptor(language, model.inventory.segments)
    if graph.start < 0:
        raise InputError("the language is empty; check its start and final states")
    if graph.weights.any() or graph.finals[np.isfinite(graph.finals)].any():
        return openfst.pack(graph)
    # The log semiring would count a word once for each of its paths.
    plain = openfst.determinize(openfst.pack(graph, "standard"), limits.STATES)
    return pynini.arcmap(plain, map_type="to_log64")


def _total(graph: openfst.Graph) -> float:
    """A connected machine's shortest distance in the log semiring, or -inf if that diverges."""
    from scipy.sparse import csr_array

    if graph.start < 0:
        return np.inf
    if not openfst.is_cyclic(fst := openfst.pack(graph)):
        return openfst.total_weight(fst)
    size = len(graph.finals)
    matrix = csr_array((np.exp(-graph.weights), (graph.sources, graph.targets)), (size, size))
    if diverges(matrix):  # a direct solution would take very long to show it
        return -np.inf
    try:
        backward = path_sums(matrix, np.exp(-graph.finals), patient=True)
    except DivergenceError:
        return -np.inf
    with np.errstate(divide="ignore"):
        return float(-np.log(backward[graph.start]))
