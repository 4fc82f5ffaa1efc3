"""Profiles of violations: of given pairs, over their parses and correspondences, and of rivals."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice, starmap
from typing import NamedTuple

import numpy as np

from fsa.arrays import Array, numbered, offsets, owners_of, spans
from fsa.errors import LimitError, quote
from fsa.machines.counted import CountedAcceptor
from fsa.machines.table import Table
from fsa.mappings import candidates, gradient, optima
from fsa.mappings.compiled import CompiledGrammar
from fsa.mappings.edits import Edits
from fsa.mappings.faithfulness import family
from fsa.mappings.machine import EditMachine, InputContexts, compiled_alone
from fsa.mappings.optima import Correspondence
from fsa.mappings.parses import parses
from fsa.mappings.reading import check_outputs
from fsa.notation.constraints import Constraint
from fsa.words.batch import Batch
from fsa.words.lexicon import Lexicon

FEW_TIES = 8
"""Enough of the candidates that tie to show that they do."""
UNMADE = (
    "GEN makes only the edits that some constraint counts, only syllables of one vowel and feet "
    "of one stress, and nothing that `never` forbids; add the faithfulness that is missing, or "
    "correct the output. With no feature table, the line `with vowels` lets a vowel change into "
    "the nearest that the language has"
)


class Profiles(NamedTuple):
    """A row for each profile of violations that a parse of an output has.

    Attributes:
        owners: (rows,) The pair or the input of each. One that GEN cannot make has no rows.
        words: Each row's parse.
        counts: (rows, constraints) Its violations.
        alignments: A correspondence that has those, as text.
    """

    owners: Array
    words: Batch
    counts: Array
    alignments: list[str]

    @classmethod
    def of(
        cls,
        grammar: CompiledGrammar,
        contexts: InputContexts,
        ways: Iterable[Iterable[Correspondence]],
        size: int,
    ) -> Profiles:
        """The rows of some correspondences of each input, which count `size` constraints."""
        inputs, edits = contexts.inputs.words(), grammar.forms.edits
        rows = [(owner, way) for owner, own in enumerate(ways) for way in own]
        return cls(
            np.array([owner for owner, _ in rows], np.intp),
            Batch.of(candidates.written(edits, way) for _, way in rows),
            np.array([way.counts for _, way in rows]).reshape(len(rows), size),
            [grammar.forms.alignment(inputs[owner], way.edits) for owner, way in rows],
        )

    def take(self, rows: Array) -> Profiles:
        """The chosen rows."""
        alignments = [self.alignments[row] for row in rows.tolist()]
        return Profiles(self.owners[rows], self.words.take(rows), self.counts[rows], alignments)

    def joined(self, other: Profiles) -> Profiles:
        """These rows, and then the other's."""
        return Profiles(
            np.concatenate([self.owners, other.owners]),
            Batch(np.concatenate([self.words.labels, other.words.labels])),
            np.vstack([self.counts, other.counts]),
            self.alignments + other.alignments,
        )


def sees_input(constraint: Constraint) -> bool:
    """Whether a constraint's violations depend on more than the output."""
    name = None if constraint.acceptor else family(constraint.text)
    return name is not None and name not in gradient.BRACKETS


def contending(
    grammar: CompiledGrammar, words: Lexicon, inputs: Batch, most: int | None = None
) -> Profiles:
    """Each input's contenders, the more faithful first, and at `most` so many of those that tie."""
    machine, edits = grammar.machine, grammar.forms.edits
    contexts, is_faith = machine.contexts(inputs), list(map(sees_input, grammar.constraints))
    check_outputs(grammar, contexts, words)

    def of_input(word: int) -> list[Correspondence]:
        try:
            ways = optima.contenders(machine, contexts.take(np.array([word])), most)
        except LimitError as error:
            cause = f"for {quote(words.words[word])}, {error.message}"
            raise LimitError(
                cause, words.source, words.lines[word] if words.lines else None
            ) from None
        return _by_output(edits, sorted(ways, key=lambda w: (w.counts @ is_faith, *-w.counts)))

    return Profiles.of(grammar, contexts, map(of_input, range(len(inputs))), grammar.parameters)


def telling(grammar: CompiledGrammar, words: Lexicon, inputs: Batch) -> Profiles:
    """What shows why a ranking's winners win: the faithful candidate, and each constraint's rival.

    That rival is what would win if the constraint were ranked lowest.
    """
    machine, edits, ranks = grammar.machine, grammar.forms.edits, grammar.weights
    contexts, criteria = machine.contexts(inputs), candidates.strata(ranks)
    is_faith = np.array(list(map(sees_input, grammar.constraints)))

    def best(word: int, by: Array, output: Sequence[int] | None = None) -> list[Correspondence]:
        one = contexts.take(np.array([word]))
        tied = optima.best_correspondences(machine, one, optima.least(by), output)
        # Of badə and badʔ, a reader expects the first.
        return sorted(
            islice(tied, FEW_TIES), key=lambda w: -edits.nuclei[edits.outputs[list(w.edits)]].sum()
        )[:1]

    def rivals(word: int, own: Sequence[int]) -> Iterable[Correspondence]:
        by_faith = np.column_stack([is_faith, criteria])
        ways = best(word, by_faith, None if edits.structure else own)
        for lowest in np.eye(len(ranks), dtype=bool):
            ways += best(word, candidates.strata(np.where(lowest, np.inf, ranks)))
        return _by_output(edits, ways, 1)

    ways = starmap(rivals, enumerate(contexts.inputs.words()))
    return Profiles.of(grammar, contexts, ways, len(ranks))


def _by_output(
    edits: Edits, ways: Iterable[Correspondence], most: int | None = None
) -> list[Correspondence]:
    """Some correspondences with those of one output together, and at `most` so many of those."""
    groups: dict[tuple[int, ...], list[Correspondence]] = {}
    for way in ways:
        groups.setdefault(candidates.written(edits, way), []).append(way)
    return [way for same in groups.values() for way in same[:most]]


def profiles(grammar: CompiledGrammar, inputs: Batch | None, outputs: Batch) -> Profiles:
    """Count the violations of some pairs, or of outputs alone if no constraint `sees_input`.

    A parse has a row for each correspondence that no other bounds, from the fewest marks up. No
    product of the markedness constraints is built, and any gradient alignment can be counted.
    """
    edits = grammar.forms.edits
    words, owners = parses(outputs, edits)
    if not len(words):
        return Profiles(owners, words, np.zeros((0, grammar.parameters)), [])

    def marks(constraint: Constraint) -> Array:
        if sees_input(constraint):
            return np.zeros(len(words))
        part = compiled_alone(constraint, edits, grammar.unshown)
        if isinstance(part, CountedAcceptor):
            return part.weighted(np.ones(1)).score(words)
        return gradient.misalignment(words, edits, str(part))

    counts = np.column_stack(list(map(marks, grammar.constraints)))
    allowed = np.isfinite(counts).all(axis=1)
    for ban in (*grammar.never, *grammar.gen.unbuilt):
        allowed &= marks(ban) == 0
    found = Profiles(owners, words, counts, [""] * len(words)).take(np.flatnonzero(allowed))
    if inputs is None or not allowed.any():
        return found
    return _with_faithfulness(grammar, inputs.take(found.owners), found)


def _with_faithfulness(grammar: CompiledGrammar, inputs: Batch, parsed: Profiles) -> Profiles:
    """Each parse's row, once for each profile of its correspondences."""
    edits = grammar.forms.edits
    places = [place for place, c in enumerate(grammar.constraints) if sees_input(c)]
    constraints = [grammar.constraints[place] for place in places]
    never = list(filter(sees_input, grammar.never))
    machine = EditMachine.compile(
        edits, constraints, never, grammar.unshown, grammar.gen, summed=False
    )
    # Faithfulness does not see the marks of structure, so parses that differ only in those share
    # one search.
    anything = Table(np.minimum(np.arange(len(edits.marks)), 1), np.zeros((1, 2), np.intp))
    machine = replace(machine, markedness=CountedAcceptor.of(anything))
    plain, keys = parsed.words.select(~edits.built), dict[tuple[str, str], int]()
    pairs = zip(inputs.strings(), plain.strings(), strict=True)
    numbers, firsts = numbered(np.array([keys.setdefault(pair, len(keys)) for pair in pairs]))
    contexts = machine.contexts(inputs.take(firsts))
    ways = (
        sorted(
            optima.best_correspondences(
                machine, contexts.take(np.array([pair])), optima.unbounded, output
            ),
            key=lambda way: (way.counts.sum(), len(way.edits)),
        )
        for pair, output in enumerate(plain.take(firsts).words())
    )
    aligned = Profiles.of(grammar, contexts, ways, len(places))
    sizes = np.bincount(aligned.owners, minlength=len(firsts))
    aligned = aligned.take(spans(offsets(sizes)[numbers], sizes[numbers]))
    found = parsed.take(owners_of(sizes[numbers]))
    found.counts[:, places] = aligned.counts
    return found._replace(alignments=aligned.alignments)
