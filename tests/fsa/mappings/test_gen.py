"""The arrays against GEN's definition in pynini."""

from itertools import product

import numpy as np
import pynini
import pytest

import fsa
from fsa.machines import openfst
from fsa.mappings.alignments import Alignments
from fsa.mappings.candidates import log_totals
from fsa.mappings.gen import gen
from fsa.mappings.sums import OutputSums, Steps
from fsa.mappings.walks import greedy_walks, outputs_of
from fsa.words.batch import Batch

WEIGHTS = {"Max": 1.0, "Dep": 2.5, "Ident": 0.7}
MACHINE = fsa.MappingGrammar.compile(fsa.Inventory.of("ta"), WEIGHTS).machine
BOUNDARY = 3
STRINGS = [word for size in range(4) for word in product([1, 2, BOUNDARY], repeat=size)]


def weighted_gen(scale):
    """GEN, with each arc's penalty worked out from its two labels."""
    graph = openfst.unpack(gen([1, 2], [BOUNDARY]))
    reads, writes = graph.inputs > 0, graph.outputs > 0
    marks = [reads & ~writes, writes & ~reads, reads & writes & (graph.inputs != graph.outputs)]
    weights = scale * np.array([*WEIGHTS.values()]) @ marks
    arcs = graph.sources, graph.inputs, graph.outputs, weights, graph.targets
    return openfst.pack(openfst.Graph(*arcs, graph.finals, graph.start))


def acceptor(word):
    return openfst.pack(openfst.Graph.chain(np.array(word, int)))


@pytest.mark.parametrize("scale", [0, 1])
@pytest.mark.usefixtures("both_ways")
def test_the_alignments_of_every_short_pair_are_gens(scale):
    pairs, machine = list(product(STRINGS, repeat=2)), weighted_gen(scale)
    inputs, outputs = (Batch.of(side) for side in zip(*pairs, strict=True))
    weights = scale * np.array([*WEIGHTS.values()])
    found = Alignments(MACHINE, MACHINE.contexts(inputs), outputs).log_masses(weights)
    expected = [-openfst.total_weight(acceptor(i) @ machine @ acceptor(o)) for i, o in pairs]
    assert found == pytest.approx(expected, abs=1e-9)


def test_gen_counts_a_deletion_beside_an_insertion_once():
    assert len([*(acceptor([1]) @ weighted_gen(0) @ acceptor([2])).paths().ostrings()]) == 2


def test_the_total_over_all_outputs_is_gens():
    machine, weights = weighted_gen(1), np.array([*WEIGHTS.values()])
    lattices = (acceptor(word) @ machine for word in STRINGS)
    expected = [
        -float(pynini.shortestdistance(f, 1e-12, reverse=True)[f.start()]) for f in lattices
    ]
    found = log_totals(MACHINE, MACHINE.contexts(Batch.of(STRINGS)), weights)
    assert found == pytest.approx(expected, abs=1e-6)


@pytest.mark.usefixtures("both_ways")
def test_a_greedy_walk_makes_the_likeliest_edits():
    weights, inputs = np.array([3.0, 4.0, 2.0]), MACHINE.contexts(Batch.of([[1, 2]]))
    sums = OutputSums.of(Steps.of(MACHINE, inputs, weights), inputs)
    assert outputs_of(greedy_walks(sums), MACHINE.edits).words() == [(1, 2)]
