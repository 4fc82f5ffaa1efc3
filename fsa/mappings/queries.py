"""What a user asks of a mapping grammar, from text in to a table out."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from fsa import limits
from fsa.arrays import Array, places_in_runs
from fsa.errors import InputError, notify, quote
from fsa.machines.openfst import Fst
from fsa.mappings import candidates, transducer
from fsa.mappings.compiled import CompiledGrammar
from fsa.mappings.likeliest import Outputs, likeliest
from fsa.mappings.machine import InputContexts
from fsa.mappings.parses import parses
from fsa.mappings.reading import (
    NO_OUTPUTS,
    as_words,
    check_outputs,
    knowing,
    known_symbols,
    read_inputs,
    read_outputs,
    readings,
    usable_words,
)
from fsa.tables import Columns
from fsa.words.batch import Batch
from fsa.words.rows import results

if TYPE_CHECKING:
    from pandas import DataFrame

BEST = 5


def derive(
    grammar: CompiledGrammar,
    inputs: Iterable[str],
    best: int | None,
    violations: bool,
    contenders: bool,
) -> DataFrame:
    """The table of `MappingGrammar.derive`."""
    words, parts, owners = as_words(inputs, grammar), list[Columns](), []
    _check_best(best)
    problems, groups = readings(grammar, words)
    for own, rows, labels in groups:
        machine, weights, contexts = own.machine, own.weights, own.machine.contexts(labels)
        if not (alive := machine.has_outputs(contexts)).all():
            problems |= dict.fromkeys(rows[~alive].tolist(), NO_OUTPUTS)
            if len(problems) == len(words):
                raise words.error(0, problems[0])
            kept = np.flatnonzero(alive)
            if not len(kept):
                continue
            rows, labels, contexts = rows[kept], labels.take(kept), contexts.take(kept)
        if own.ranked:
            outputs = candidates.ranked_outputs(machine, contexts, weights, contenders)
        elif contenders:
            outputs = candidates.contending_outputs(machine, contexts, weights)
        else:
            outputs = likeliest(machine, contexts, weights, best or BEST)
        if best is not None:
            outputs = outputs.take(np.flatnonzero(places_in_runs(outputs.owners) < best))
        owners.append(rows[outputs.owners])
        given = list(map((words.typed or ()).__getitem__, owners[-1].tolist()))
        part = {
            "output": own.forms.spell(outputs.words, given, labels.take(outputs.owners)),
            "probability": np.exp(np.minimum(outputs.logs, 0)),
        }
        parts.append(part | (_marks(own, contexts, outputs) if violations else {}))
    if problems:  # each keeps a row, whose cells are emptied
        owners.append(np.array(list(problems)))
        parts.append(
            {name: np.repeat(cells[:1], len(problems)) for name, cells in parts[0].items()}
        )
    ordered = np.sort(np.concatenate(owners))
    return results(words, _in_order(parts, owners), problems, owners=ordered, name="input")


def _marks(grammar: CompiledGrammar, contexts: InputContexts, outputs: Outputs) -> Columns:
    """The best alignment of each output, with its penalty and its violations."""
    criteria = candidates.criteria_of(grammar.weights, grammar.ranked)
    ways = candidates.best_alignments(grammar.machine, contexts, criteria, outputs)
    inputs, counts = contexts.inputs.words(), np.array([way.counts for way in ways])
    pairs = zip(outputs.owners.tolist(), ways, strict=True)
    columns: Columns = {
        "alignment": [grammar.forms.alignment(inputs[i], w.edits) for i, w in pairs]
    }
    if not grammar.ranked:
        columns["penalty"] = counts @ grammar.weights
    counts = counts if (counts % 1).any() else counts.astype(int)
    return columns | dict(zip(grammar.labels, counts.T, strict=True))


def probability(grammar: CompiledGrammar, inputs: Iterable[str], outputs: Iterable[str]) -> Columns:
    """The table of `MappingGrammar.probability`."""
    words, said = usable_words(inputs, grammar), usable_words(outputs, grammar)
    if len(words) != len(said):
        raise InputError(f"there are {len(words):,} inputs and {len(said):,} outputs; pair them")
    own = knowing(grammar, words, said)
    contexts, written = own.machine.contexts(read_inputs(own, words)), read_outputs(own, said)
    check_outputs(own, contexts, words)
    logs = _log_probabilities(own, contexts, written, np.arange(len(words)))
    return {
        "input": words.typed,
        "output": said.typed,
        "probability": np.exp(logs),
        "logprob": logs,
    }


def underlying(
    grammar: CompiledGrammar, outputs: Iterable[str], lexicon: Iterable[str], best: int | None
) -> Columns:
    """The table of `MappingGrammar.underlying`."""
    said, words = usable_words(outputs, grammar), usable_words(lexicon, grammar)
    words = words.take(sorted({word: row for row, word in list(enumerate(words))[::-1]}.values()))
    _check_best(best)
    own = knowing(grammar, words, said)
    machine, written = own.machine, read_outputs(own, said)
    contexts, everyone, parts = machine.contexts(read_inputs(own, words)), np.arange(len(words)), []
    _check_copied(own, contexts.inputs, written)
    check_outputs(own, contexts, words)
    if own.ranked:
        winners = candidates.ranked_outputs(machine, contexts, own.weights, False)
    else:
        totals = candidates.log_totals(machine, contexts, own.weights)
    for row, text in enumerate(said):
        same = written.take(np.full(len(words), row))
        if own.ranked:
            logs = _looked_up(own, winners, everyone, same)
        else:
            logs = np.minimum(
                candidates.log_masses(machine, contexts, own.weights, same) - totals, 0
            )
        chosen = np.argsort(-logs.round(11), kind="stable")[: best or BEST]
        chosen = chosen[logs[chosen] > -np.inf]
        if not len(chosen):
            notify(f"no input gives {quote(text)}; an output has the boundaries of its input")
        part = {"output": [text] * len(chosen), "input": [words.words[i] for i in chosen]}
        posteriors = np.exp(logs[chosen] - np.logaddexp.reduce(logs))
        parts.append(part | {"probability": np.exp(logs[chosen]), "posterior": posteriors})
    return _in_order(parts, [np.zeros(len(part["input"])) for part in parts])


def _check_copied(grammar: CompiledGrammar, inputs: Batch, outputs: Batch) -> None:
    """Say if some inputs cannot give any of the outputs, only for a boundary that those lack."""
    edits = grammar.machine.edits
    had, shown = (np.isin(np.arange(len(edits.marks)), side.labels) for side in (inputs, outputs))
    if lacking := edits.symbols.members(edits.marks & had & ~shown):
        notify(
            f"the inputs with {' '.join(lacking)} are ruled out, as an output has the boundaries "
            "of its input; write them in the outputs too, or in neither"
        )


def to_fst(grammar: CompiledGrammar, outputs: Sequence[str] | None) -> Fst:
    """The transducer of `MappingGrammar.to_fst`."""
    if grammar.ranked:
        raise InputError("a ranked grammar has no weighted transducer; give weights")
    machine, used = grammar.machine, known_symbols(grammar)
    symbols = machine.edits.symbols
    used &= machine.edits.bases == np.arange(len(used))  # a coda is written as its segment
    if outputs is None:
        outputs = symbols.members(used & ~grammar.unshown)[1:]
    graph = transducer.transducer(machine, grammar.weights)
    inputs = symbols.members(used)[1:]
    return transducer.named(graph, symbols.written, inputs, outputs, machine.edits.segments)


def _log_probabilities(
    grammar: CompiledGrammar, contexts: InputContexts, outputs: Batch, owners: Array
) -> Array:
    machine, weights = grammar.machine, grammar.weights
    if grammar.ranked:
        return _looked_up(
            grammar, candidates.ranked_outputs(machine, contexts, weights, False), owners, outputs
        )
    return candidates.log_probabilities(machine, contexts, weights, owners, outputs)


def _looked_up(grammar: CompiledGrammar, winners: Outputs, owners: Array, outputs: Batch) -> Array:
    """(outputs,) The log probabilities that `winners` has for their parses, or -inf."""
    known = dict(
        zip(zip(winners.owners, winners.words.words(), strict=True), winners.logs, strict=True)
    )
    (words, places), logs = parses(outputs, grammar.forms.edits), np.full(len(outputs), -np.inf)
    found = [known.get(pair, -np.inf) for pair in zip(owners[places], words.words(), strict=True)]
    np.logaddexp.at(logs, places, found)
    return logs


def _check_best(best: int | None) -> None:
    if best is not None and not 1 <= best <= limits.CONTENDERS // 20:
        raise InputError(f"`best` must be from 1 to {limits.CONTENDERS // 20:,}, not {best}")


def _in_order(parts: list[Columns], owners: list[Array]) -> Columns:
    """Tables with the same columns as one, in the order of their rows' `owners`."""
    if len(parts) == 1:
        return parts[0]
    order = np.argsort(np.concatenate(owners), kind="stable")
    columns: Columns = {}
    for name, first in parts[0].items():
        cells = np.concatenate(
            [np.asarray(part[name], object if isinstance(first, list) else None) for part in parts]
        )[order]
        columns[name] = cells.tolist() if isinstance(first, list) else cells
    return columns
