"""Tries a grammar from input to output on pairs, which it need not have been fitted to."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from fsa.arrays import Array, numbered
from fsa.errors import notify
from fsa.mappings.compiled import CompiledGrammar
from fsa.mappings.grammar import MappingGrammar
from fsa.mappings.parses import parses
from fsa.mappings.queries import derive, probability
from fsa.mappings.reading import read_outputs, readings, same, usable_words
from fsa.tables import Columns, frame, plain_tables
from fsa.words.batch import Batch
from fsa.words.lexicon import Lexicon
from maxent.tableaux.pairs import PairData, Pairs, read_pairs

if TYPE_CHECKING:
    from pandas import DataFrame


def score_pairs(pairs: PairData, grammar: MappingGrammar) -> DataFrame:
    """The probability of each pair's output, beside the output that the grammar prefers.

    Args:
        pairs: Whatever `read_pairs` takes.
        grammar: A grammar from input to output.

    Returns:
        `input`, `output`, `frequency`, `probability`, `logprob`, `likeliest`, and whether that is
        `right`. An output that GEN cannot make has the probability 0.

    Example:
        >>> grammar = maxent.fit_mappings([("tad", "tat"), ("tada", "tada"), ("da", "da")]).grammar
        >>> maxent.score_pairs([("dad", "dad")], grammar).likeliest.item()
        'dat'
    """
    return frame(_scored(read_pairs(pairs), grammar)[0])


def evaluate_mappings(
    pairs: PairData, grammars: MappingGrammar | Mapping[str, MappingGrammar]
) -> DataFrame:
    """How well grammars from input to output predict some pairs.

    Args:
        pairs: Whatever `read_pairs` takes.
        grammars: One, or several under their names.

    Returns:
        For each `model`: the number of distinct `inputs`; its `accuracy`, the share of those whose
        likeliest output is a commonest one; the number that are `changing`, as no commonest output
        is faithful, and `changing_accuracy`; `log_likelihood`, the sum of frequency × log
        probability; and the number of pairs that are `impossible`, which make that -inf.

    Example:
        >>> grammar = maxent.fit_mappings([("tad", "tat"), ("tada", "tada"), ("da", "da")]).grammar
        >>> maxent.evaluate_mappings([("dad", "dat"), ("ad", "ad")], grammar).accuracy.item()
        0.5
    """
    given, rows = read_pairs(pairs), []
    for name, grammar in (
        grammars if isinstance(grammars, Mapping) else {"model": grammars}
    ).items():
        table, keys, is_faithful = _scored(given, grammar)
        seen = np.asarray(table["frequency"]) > 0
        frequencies, logs, is_right = (
            np.asarray(table[column])[seen] for column in ("frequency", "logprob", "right")
        )
        owners, outputs = (numbered(side[seen])[0] for side in keys)
        distinct = numbered(owners * len(owners) + outputs)[0]
        counts, most = np.bincount(distinct, frequencies)[distinct], np.zeros(owners.max() + 1)
        np.maximum.at(most, owners, counts)
        right, kept = (
            np.bincount(owners, flags & (counts == most[owners])) > 0
            for flags in (is_right, is_faithful[seen])
        )
        if impossible := len(set(distinct[logs == -np.inf].tolist())):
            notify(f"{name} gives {impossible:,} of the pairs no chance; `predictions` lists them")
        rows.append(
            {
                "model": name,
                "inputs": len(right),
                "accuracy": right.mean(),
                "changing": int((~kept).sum()),
                "changing_accuracy": np.nan if kept.all() else right[~kept].mean(),
                "log_likelihood": float(frequencies @ logs),
                "impossible": impossible,
            }
        )
    return frame({column: [row[column] for row in rows] for column in rows[0]})


def _scored(pairs: Pairs, grammar: MappingGrammar) -> tuple[Columns, Array, Array]:
    """The table of `score_pairs`; (2, pairs) keys of the two sides; and which are faithful."""
    pairs = pairs.with_variants(grammar.inventory.segments)
    inputs, outputs = (usable_words(side, grammar) for side in pairs)
    logs, (right, faithful) = np.full(len(inputs), -np.inf), np.zeros((2, len(inputs)), bool)
    best, keys = np.empty(len(inputs), object), np.array([inputs.words, outputs.words], object)
    for own, rows, read in _groups(grammar, inputs):
        edits, words = own.forms.edits, inputs.take(rows.tolist())
        with plain_tables():
            best[rows] = derive(own, _plain(words), 1, False, False)["output"]
        keys[0, rows] = read.spell(edits.symbols.segments)
        # An output with a segment that its input did not bring is not among the candidates.
        for other, places, _ in _groups(own, outputs.take(rows.tolist())):
            if other is own:
                at, said = rows[places], _plain(outputs.take(rows[places].tolist()))
                logs[at] = probability(own, _plain(words.take(places.tolist())), said)["logprob"]
                written = read_outputs(own, said)
                keys[1, at] = written.spell(edits.symbols.segments)
                faithful[at] = same(read.take(places).select(~own.unshown), written)
                right[at] = _is_parse(own, read_outputs(own, Lexicon(list(best[at]))), written)
    table = {
        "input": pairs.inputs.words,
        "output": pairs.outputs.words,
        "frequency": pairs.outputs.weights("token"),
        "probability": np.exp(logs),
        "logprob": logs,
        "likeliest": best.tolist(),
        "right": right,
    }
    return table, keys, faithful


def _plain(words: Lexicon) -> Lexicon:
    """Words that are in the grammar's own signs by now, so that they are not respelled again."""
    return Lexicon(words.words, source=words.source, lines=words.lines)


def _groups(grammar: CompiledGrammar, words: Lexicon) -> list[tuple[CompiledGrammar, Array, Batch]]:
    """The words by their unseen segments, so that no row's result depends on another's."""
    problems, groups = readings(grammar, words)
    if problems:
        raise words.error(min(problems), problems[min(problems)])
    return groups


def _is_parse(grammar: CompiledGrammar, derived: Batch, observed: Batch) -> Array:
    """(words,) Whether each derived output is the observed one, but for structure that it hides."""
    edits = grammar.forms.edits
    words, owners = parses(observed, edits)
    plain = words.with_labels(edits.bases[words.labels])
    return np.bincount(owners, same(plain, derived.take(owners)), len(observed)) > 0
