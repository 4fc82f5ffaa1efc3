"""The violations of given pairs of input and output, over all their parses and correspondences."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fsa.arrays import Array, numbered, offsets, owners_of, spans
from fsa.machines.counted import CountedAcceptor
from fsa.machines.table import Table
from fsa.mappings import gradient, optima
from fsa.mappings.compiled import CompiledGrammar
from fsa.mappings.faithfulness import family
from fsa.mappings.machine import EditMachine, compiled_alone
from fsa.mappings.parses import parses
from fsa.notation.constraints import Constraint
from fsa.words.batch import Batch

UNMADE = (
    "GEN makes only the edits that some constraint counts, only syllables of one vowel and feet "
    "of one stress, and nothing that `never` forbids; add the faithfulness that is missing, or "
    "correct the output"
)


class Profiles(NamedTuple):
    """A row for each profile of violations that a parse of an output has.

    Attributes:
        owners: (rows,) The pair of each, in order. One that GEN cannot make has no rows.
        words: Each row's parse.
        counts: (rows, constraints) Its violations. A parse's rows go from fewest to most.
        multiplicities: (rows,) How many correspondences have just those.
        alignments: One of them, as text, in each row but a parse's first.
    """

    owners: Array
    words: Batch
    counts: Array
    multiplicities: Array
    alignments: list[str]


def sees_input(constraint: Constraint) -> bool:
    """Whether a constraint's violations depend on more than the output."""
    name = None if constraint.acceptor else family(constraint.text)
    return name is not None and name not in gradient.BRACKETS


def profiles(
    grammar: CompiledGrammar, inputs: Batch | None, outputs: Batch, survivors: optima.Survivors
) -> Profiles:
    """Count the violations of some pairs, or of outputs alone if no constraint `sees_input`.

    No product of the markedness constraints is built, and any gradient alignment can be counted.
    """
    edits = grammar.forms.edits
    words, owners = parses(outputs, edits)
    if not len(words):
        return Profiles(owners, words, np.zeros((0, grammar.parameters)), np.ones(0), [])

    def marks(constraint: Constraint) -> Array:
        part = (
            None if sees_input(constraint) else compiled_alone(constraint, edits, grammar.unshown)
        )
        if isinstance(part, CountedAcceptor):
            return part.weighted(np.ones(1)).score(words)
        return (
            gradient.misalignment(words, edits, part)
            if isinstance(part, str)
            else np.zeros(len(words))
        )

    counts = np.column_stack(list(map(marks, grammar.constraints)))
    allowed = np.all(
        [np.isfinite(counts).all(axis=1), *(marks(b) == 0 for b in grammar.never)], axis=0
    )
    kept = np.flatnonzero(allowed)
    found = Profiles(
        owners[kept], words.take(kept), counts[kept], np.ones(len(kept)), [""] * len(kept)
    )
    if inputs is None or not len(kept):
        return found
    return _with_faithfulness(grammar, inputs.take(found.owners), found, survivors)


def _with_faithfulness(
    grammar: CompiledGrammar, inputs: Batch, parsed: Profiles, survivors: optima.Survivors
) -> Profiles:
    """Each parse's row, once for each profile of its correspondences."""
    edits = grammar.forms.edits
    places = [place for place, c in enumerate(grammar.constraints) if sees_input(c)]
    constraints, never = (
        [grammar.constraints[p] for p in places],
        [*filter(sees_input, grammar.never)],
    )
    machine = EditMachine.compile(edits, constraints, never, grammar.unshown, grammar.gen)
    # Faithfulness does not see the marks of structure, so parses that differ only in those share
    # one search.
    anything = Table(np.minimum(np.arange(len(edits.marks)), 1), np.zeros((1, 2), np.intp))
    machine, plain = (
        replace(machine, markedness=CountedAcceptor.of(anything)),
        parsed.words.select(~edits.built),
    )
    keys: dict[tuple[str, str], int] = {}
    pairs = zip(inputs.strings(), plain.strings(), strict=True)
    numbers, firsts = numbered(np.array([keys.setdefault(pair, len(keys)) for pair in pairs]))
    contexts, found = machine.contexts(inputs.take(firsts)), []
    for pair, output in enumerate(plain.take(firsts).words()):
        ways = optima.tallied(machine, contexts.take(np.array([pair])), survivors, output)
        found.append(sorted(ways, key=lambda way: (way[0].counts.sum(), len(way[0].edits))))
    alignments = [
        grammar.forms.alignment(word, way.edits) if place else ""
        for word, ways in zip(contexts.inputs.words(), found, strict=True)
        for place, (way, _) in enumerate(ways)
    ]
    sizes, flat = np.array(list(map(len, found))), [way for ways in found for way in ways]
    rows, chosen = owners_of(sizes[numbers]), spans(offsets(sizes)[numbers], sizes[numbers])
    counts = parsed.counts[rows]
    counts[:, places] = np.array([way.counts for way, _ in flat]).reshape(len(flat), len(places))[
        chosen
    ]
    return Profiles(
        parsed.owners[rows],
        parsed.words.take(rows),
        counts,
        np.array([float(paths) for _, paths in flat])[chosen],
        [alignments[way] for way in chosen.tolist()],
    )
