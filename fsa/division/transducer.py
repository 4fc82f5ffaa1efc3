"""A divider as pynini defines it: the candidates, intersected with acceptors that weigh the cues.

Words are strings of symbols and marks here. A mark is a break, or else joins two vowels in one
nucleus. Only the cues' values are shared with `divide`. Which divisions there are, how penalties
add up over a word, and how they are normalised is all left to pynini, so it checks those.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np
import pynini

from fsa.arrays import Array, numbered
from fsa.division.candidates import Divisions
from fsa.errors import InputError
from fsa.machines import openfst
from fsa.machines.openfst import Fst, Graph
from fsa.machines.trie import Trie, first_of_each
from fsa.words.batch import Batch
from fsa.words.substrings import Substrings

Penalties = Callable[[Divisions], Array]
"""Gives Σ weight × value over some of the cues, for each candidate."""
_EXACT = 1e-15


def dividing(
    divisions: Divisions, written: Array, mark: int, of_junctions: Penalties, of_words: Penalties
) -> Fst:
    """The `log64` transducer with a path for each division, which weighs -log its probability.

    Args:
        divisions: Distinct words, with their nuclei.
        written: (positions,) The label to read and write at each position.
        mark: The label to write for a break.
        of_junctions: The cues that see no more than a junction.
        of_words: The others.
    """
    if not len(divisions.batch):
        return pynini.Fst("log64")
    symbols = _Symbols.of(divisions, written)
    acceptors = _words(symbols, of_words), _candidates(symbols), _junctions(symbols, of_junctions)
    weighted = reduce(pynini.intersect, acceptors)
    if weighted.start() < 0 or weighted.num_arcs(weighted.start()) < len(divisions.batch):
        raise InputError("the model allows no division of one of the words; smooth it")
    # Pushing leaves each word's total on the arc that leads to it, so dropping that normalises it.
    graph = openfst.unpack(pynini.push(weighted, _EXACT, push_weights=True))
    weights = np.where(graph.sources == graph.start, 0, graph.weights)
    inputs, outputs = (np.append(written[symbols.examples], [m, 0]) for m in (0, mark))
    inputs, outputs = inputs[graph.inputs], outputs[graph.inputs]
    return openfst.pack(replace(graph, inputs=inputs, outputs=outputs, weights=weights))


@dataclass(frozen=True, eq=False)
class _Symbols:
    """A symbol is a segment as it is written, as a nucleus or not. The two marks come last.

    Attributes:
        divisions: The words' segments and nuclei.
        words: The words as symbols.
        examples: (symbols,) A position that has each, from the boundary on.
    """

    divisions: Divisions
    words: Batch
    examples: Array

    @classmethod
    def of(cls, divisions: Divisions, written: Array) -> _Symbols:
        kinds = (written * len(divisions.vowels) + divisions.batch.labels) * 2 + divisions.nuclei
        numbers, firsts = numbered(np.append(0, kinds))  # so that the boundary is 0
        return cls(divisions, Batch(numbers[1:]), firsts - 1)

    @property
    def marks(self) -> tuple[int, int]:
        """The labels of a break and of a join."""
        return len(self.examples), len(self.examples) + 1

    def any_of(self, members: Array) -> Fst:
        """The acceptor of any one symbol at the positions in a (positions,) mask."""
        labels = np.flatnonzero(members[self.examples]).tolist()
        return _strings([(label,) for label in labels if label])


def _candidates(symbols: _Symbols) -> Fst:
    """Every string that has one mark between each two nuclei, and no other."""
    divisions, (cut, join) = symbols.divisions, (_strings([(mark,)]) for mark in symbols.marks)
    margin = symbols.any_of(~divisions.nuclei).star
    part = symbols.any_of(divisions.nuclei & divisions.joining[divisions.batch.labels])
    nucleus = symbols.any_of(divisions.nuclei) | part + (join + part).plus
    syllable = margin + nucleus + margin
    return _sorted(margin | syllable + (cut + syllable).star)


def _junctions(symbols: _Symbols, penalties: Penalties) -> Fst:
    """Charges any string for its junctions, each weighed by itself with no word around it."""
    divisions = symbols.divisions
    spans = divisions.with_nuclei()._replace(labels=symbols.words.labels).batch()
    spans = spans.take(first_of_each(spans))
    places = symbols.examples[spans.labels]
    segments, nuclei = Batch(divisions.batch.labels[places]), divisions.nuclei[places]
    alone = Divisions.of(segments, divisions.vowels, nuclei, divisions.joining)
    copies = spans.take(alone.owners)
    marks = np.array(symbols.marks)[alone.joined.astype(int)]
    marked = Batch(np.insert(copies.labels, copies.starts + alone.cuts, marks))
    # A nucleus ends one junction and begins the next, so each is doubled. Then p a n . t i . k o
    # is p a (a n . t i) (i . k o) o, with a closure of junctions in the brackets.
    doubled = np.flatnonzero(divisions.nuclei[symbols.examples]).tolist()
    nucleus, margin = symbols.any_of(divisions.nuclei), symbols.any_of(~divisions.nuclei).star
    junction = _strings(marked.words(), penalties(alone))
    closure = margin + (nucleus + junction.star + nucleus + margin).ques
    others = [(label,) for label in range(1, symbols.marks[1] + 1) if label not in doubled]
    twice = (pynini.cross(_strings([(n,)]), _strings([(n, n)])) for n in doubled)
    doubling = pynini.union(_strings(others), *twice).star
    return _sorted((_sorted(doubling) @ _sorted(closure)).project("input"))


def _words(symbols: _Symbols, penalties: Penalties) -> Fst:
    """A chain for each word, with a loop for each mark at each place. State 0 leads to them."""
    words, divisions = symbols.words, symbols.divisions
    places = np.flatnonzero(words.labels)
    costs = np.zeros((2, len(words.labels)))  # (marks, positions)
    costs[divisions.joined.astype(int), divisions.places] = penalties(divisions)
    kinds: list[tuple[Array | float, ...]] = [  # source, label, weight, target
        (0, 0, 0.0, words.starts + 1),
        (places + 1, words.labels[places], 0.0, places + 2),
        *(
            (places + 1, m, c[places], places + 1)
            for m, c in zip(symbols.marks, costs, strict=True)
        ),
    ]
    arcs = [*map(np.concatenate, zip(*(np.broadcast_arrays(*k) for k in kinds), strict=True))]
    order = np.argsort(arcs[0], kind="stable")
    sources, labels, weights, targets = (field[order[arcs[2][order] < np.inf]] for field in arcs)
    finals = np.where(np.append(1, words.labels) == 0, 0, np.inf)
    return openfst.pack(Graph(sources, labels, labels, weights, targets, finals))


def _strings(strings: Sequence[Sequence[int]], weights: Array | float = 0.0) -> Fst:
    """The acceptor of some distinct strings, with a weight for each."""
    trie, ends = Trie.of(Substrings.of(Batch.of(strings)))
    table = trie.to_table(ends, int(trie.labels.max(initial=1)))
    costs = np.zeros(table.next.shape)
    costs[ends - 1, 0] = weights
    return openfst.from_table(table.next, costs)


def _sorted(fst: Fst) -> Fst:
    return fst.rmepsilon(delta=_EXACT).arcsort("ilabel")
