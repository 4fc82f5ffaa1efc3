"""What a user asks of a mapping grammar, from text in to a table out."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from fsa import limits
from fsa.arrays import Array, places_in_runs
from fsa.errors import InputError, listing, notify, quote
from fsa.machines.openfst import Fst
from fsa.mappings import candidates, transducer
from fsa.mappings.alignments import Alignments
from fsa.mappings.compiled import CompiledGrammar
from fsa.mappings.environments import visible
from fsa.mappings.forms import EMPTY, MORPHEME_MARKS
from fsa.mappings.likeliest import Outputs, likeliest
from fsa.mappings.machine import InputContexts
from fsa.segments.segment import Segment
from fsa.segments.standins import StandIns
from fsa.tables import Columns
from fsa.words.batch import Batch
from fsa.words.lexicon import Lexicon, as_lexicon
from fsa.words.rows import results, retold

if TYPE_CHECKING:
    from pandas import DataFrame

BEST = 5
_FOCUS = re.compile(r"(?<=[\s/])_(?!\S)")  # the _ of an environment, which is no boundary


def derive(
    grammar: CompiledGrammar,
    inputs: Iterable[str],
    best: int | None,
    violations: bool,
    contenders: bool,
) -> DataFrame:
    """The table of `MappingGrammar.derive`."""
    words, parts, owners = _words(inputs, grammar), list[Columns](), []
    _check_best(best)
    problems, groups = _readings(grammar, words)
    for own, rows, labels in groups:
        machine, weights, contexts = own.machine, own.weights, own.machine.contexts(labels)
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
    criteria = candidates.strata(grammar.weights) if grammar.ranked else grammar.weights[:, None]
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
    words, said = _usable_words(inputs, grammar), _usable_words(outputs, grammar)
    if len(words) != len(said):
        raise InputError(f"there are {len(words):,} inputs and {len(said):,} outputs; pair them")
    own = _with_segments(grammar, _unseen(grammar, words) | _unseen(grammar, said, len(words)))
    contexts, written = own.machine.contexts(_read(own, words)), _read_outputs(own, said)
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
    said, words = _usable_words(outputs, grammar), _usable_words(lexicon, grammar)
    words = words.take(sorted({word: row for row, word in list(enumerate(words))[::-1]}.values()))
    _check_best(best)
    own = _with_segments(grammar, _unseen(grammar, words) | _unseen(grammar, said, len(words)))
    machine, written = own.machine, _read_outputs(own, said)
    contexts, everyone, parts = machine.contexts(_read(own, words)), np.arange(len(words)), []
    _check_copied(own, contexts.inputs, written)
    if own.ranked:
        winners = candidates.ranked_outputs(machine, contexts, own.weights, contenders=False)
    else:
        totals = candidates.log_totals(machine, contexts, own.weights)
    for row, text in enumerate(said):
        same = written.take(np.full(len(words), row))
        if own.ranked:
            logs = _looked_up(winners, everyone, same)
        else:
            logs = np.minimum(
                Alignments(machine, contexts, same).log_masses(own.weights) - totals, 0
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
    machine, used = grammar.machine, _known_symbols(grammar)
    symbols = machine.edits.symbols
    if outputs is None:
        outputs = symbols.members(used & ~machine.silent)[1:]
    graph = transducer.transducer(machine, grammar.weights)
    inputs = symbols.members(used)[1:]
    return transducer.named(graph, symbols.segments, inputs, outputs, machine.edits.segments)


def _log_probabilities(
    grammar: CompiledGrammar, contexts: InputContexts, outputs: Batch, owners: Array
) -> Array:
    machine, weights = grammar.machine, grammar.weights
    if grammar.ranked:
        return _looked_up(
            candidates.ranked_outputs(machine, contexts, weights, False), owners, outputs
        )
    return candidates.log_probabilities(machine, contexts, weights, owners, outputs)


def _looked_up(winners: Outputs, owners: Array, outputs: Batch) -> Array:
    """(outputs,) The log probabilities that `winners` has for them, or -inf."""
    known = dict(
        zip(zip(winners.owners, winners.words.words(), strict=True), winners.logs, strict=True)
    )
    return np.array(
        [known.get(pair, -np.inf) for pair in zip(owners, outputs.words(), strict=True)]
    )


def _words(given: Iterable[str], grammar: CompiledGrammar) -> Lexicon:
    """The words in the grammar's own signs, with their boundaries where they were."""
    words = Lexicon.of(as_lexicon(given))
    texts, blanks = words.words, {}
    if words.text is None or not all(texts):
        empty = "the word is empty; write ∅ if it is meant to be"
        blanks = {i: empty for i, word in enumerate(words) if not isinstance(word, str) or not word}
        texts = ["" if row in blanks else word for row, word in enumerate(words)]
    if words.written or words.profile or words.readings:
        marks = re.escape("".join(grammar.forms.marks) + EMPTY)
        parts = re.split(f"( ?[\n{marks}] ?)", "\n".join(texts))
        stretches = Lexicon(
            parts[::2], written=words.written, profile=words.profile, readings=words.readings
        )
        parts[::2] = retold(stretches, grammar.forms.reader).words
        texts = "".join(parts).split("\n")
    return replace(words, words=texts, typed=words.words, problems={**blanks, **words.problems})


def _usable_words(given: Iterable[str], grammar: CompiledGrammar) -> Lexicon:
    """`_words`, refusing any with a problem, for a result that depends on them all."""
    words = _words(given, grammar)
    if words.problems:
        row = min(words.problems)
        raise words.error(row, words.problems[row])
    return words


def _unreadable(grammar: CompiledGrammar, words: Lexicon) -> dict[int, str]:
    """Under the index of each word that has a fault which no stand-in would mend, that fault."""
    stretches = grammar.forms.cut(words.words)
    faults = grammar.forms.reader.attempt(stretches.texts).hopeless if stretches.texts else {}
    places = np.flatnonzero(np.isin(stretches.numbers, list(faults)))
    return {int(stretches.owners[i]): faults[int(stretches.numbers[i])] for i in places}


def _check_best(best: int | None) -> None:
    if best is not None and not 1 <= best <= limits.CONTENDERS // 20:
        raise InputError(f"`best` must be from 1 to {limits.CONTENDERS // 20:,}, not {best}")


def _read(grammar: CompiledGrammar, words: Lexicon) -> Batch:
    with words.locating():
        labels = grammar.forms.read(words.words)
    _check_boundaries(grammar, labels)
    return labels


def _check_boundaries(grammar: CompiledGrammar, words: Batch) -> None:
    """Say if the words mark their morphemes with another sign than the grammar does."""
    symbols, known = grammar.machine.edits.symbols, _known_symbols(grammar)
    boundaries = grammar.machine.edits.marks & np.isin(["", *symbols.segments], MORPHEME_MARKS)
    others = boundaries & ~known & (np.bincount(words.labels, minlength=len(known)) > 0)
    if others.any() and (boundaries & known).any():
        own, other = (" ".join(symbols.members(marks)) for marks in (boundaries & known, others))
        notify(f"the grammar's morpheme boundary is {own}, and its constraints pass over {other}")


def _known_symbols(grammar: CompiledGrammar) -> Array:
    """(labels,) The segments, and the boundaries that a constraint names or outputs leave out."""
    machine = grammar.machine
    known: Array = ~machine.edits.marks | machine.silent
    for constraint in (*grammar.constraints, *grammar.never):
        known |= visible(_FOCUS.sub(" ", constraint.text), constraint.tier, machine.edits)
    return known


def _read_outputs(grammar: CompiledGrammar, words: Lexicon) -> Batch:
    return _read(grammar, words).select(~grammar.machine.silent)


def _readings(
    grammar: CompiledGrammar, words: Lexicon
) -> tuple[dict[int, str], list[tuple[CompiledGrammar, Array, Batch]]]:
    """The faults of the words that cannot be read, and the others in groups by unseen segments.

    A group has a grammar that knows its segments, its words' indices, and their labels. A new
    segment is a new output too, so a word is not to share a grammar with any others.
    """
    if len(words) and not words.problems:
        with suppress(InputError):
            return {}, [(grammar, np.arange(len(words)), _read(grammar, words))]
    problems = {**_unreadable(grammar, words), **words.problems}
    if len(problems) == len(words):
        raise words.error(0, problems[0])
    readable = np.delete(np.arange(len(words)), list(problems))
    unseen, groups = _unseen(grammar, words.take(readable.tolist())), defaultdict(list)
    for place, row in enumerate(readable.tolist()):
        groups[frozenset(unseen.get(place, ()))].append(row)
    grammars = [_with_segments(grammar, {0: set(segments)}) for segments in groups]
    return problems, [
        (own, np.array(rows), _read(own, words.take(rows)))
        for own, rows in zip(grammars, groups.values(), strict=True)
    ]


def _unseen(grammar: CompiledGrammar, words: Lexicon, first: int = 0) -> dict[int, set[Segment]]:
    """Under the numbers of words, from `first`, their segments that features can stand in for."""
    with words.locating():
        stretches = grammar.forms.cut(words.words)
    found: dict[int, set[Segment]] = defaultdict(set)
    if stretches.texts:
        for text, segments in grammar.forms.reader.attempt(stretches.texts).unseen.items():
            for word in stretches.owners[stretches.numbers == text].tolist():
                found[first + word] |= segments
    return dict(found)


def _with_segments(grammar: CompiledGrammar, unseen: dict[int, set[Segment]]) -> CompiledGrammar:
    """The grammar with some more segments, which its constraints take by their features."""
    if not (segments := set().union(*unseen.values())):
        return grammar
    stand_ins = StandIns.of(grammar.inventory, segments)
    names = listing(segment.name for segment in stand_ins.asked)
    notify(f"the grammar has not seen {names}, and goes by the features of the IPA")
    return replace(grammar, encoding=grammar.encoding.with_stand_ins(stand_ins))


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
