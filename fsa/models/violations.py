"""Where in a word each of its violations lies."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, reduce
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from fsa.arrays import Array
from fsa.errors import InputError
from fsa.models.grammar import Grammar
from fsa.models.wordlikeness import Wordlikeness
from fsa.notation.compiler import matcher, regular_language
from fsa.tables import frame
from fsa.words.batch import Batch
from fsa.words.rows import prepared, report

if TYPE_CHECKING:
    from pandas import DataFrame

_COLUMNS = "row", "word", "reading", "constraint", "positions", "cost"


class _Violation(NamedTuple):
    constraint: str
    positions: tuple[int, ...]
    cost: float


def locate_violations(model: Grammar | Wordlikeness, words: Iterable[str]) -> DataFrame:
    """Each violation of each word, with the segments that make it.

    In a grammar, a violation is a place where a match of a constraint ends. Its segments are those
    of the shortest such match, on the constraint's tier. In a wordlikeness model every segment has
    a cost, as has the word's end, and its `constraint` is the part that adds most to that.

    Args:
        model: A constraint grammar or a wordlikeness model.
        words: Transcriptions. One that has several readings is taken in its best.

    Returns:
        A row for each violation, with each word's costliest first. `row` is the word's row in
        `model.score(words)`, and `reading` its segments. `positions` count from 0 in
        `# reading #`, and are empty for a constraint that was built in pynini. A word with no
        violations has one row with no `constraint`. One that is impossible has no row.

    Example:
        >>> grammar = fsa.Grammar.compile(fsa.read_features("arpabet"), {"*# NG": 4.0})
        >>> fsa.locate_violations(grammar, ["NG IH NG"]).positions.tolist()
        [(0, 1)]
    """
    if not isinstance(model, Grammar | Wordlikeness):
        raise InputError("this model has no violations; give a grammar or a wordlikeness model")
    lexicon = prepared(words, model.reader)
    model, attempt = model.attempt(lexicon.words)
    codes = model.encoding.annotate(attempt.batch)
    unread = np.isin(np.arange(len(lexicon)), list(report(lexicon, attempt.problems)))
    rows = np.flatnonzero(~unread & np.isfinite(model.penalties(codes)))
    batch = model.likeliest(codes.take(rows))
    located = (
        grammar_violations(model, batch) if isinstance(model, Grammar) else _of_parts(model, batch)
    )
    found = []
    for row, reading, own in zip(rows.tolist(), model.encoding.spell(batch), located, strict=True):
        ranked = sorted(own, key=lambda violation: -violation.cost) or [_Violation("", (), 0.0)]
        found += [
            (row, (lexicon.typed or lexicon.words)[row], reading, *violation)
            for violation in ranked
        ]
    return frame({name: [row[place] for row in found] for place, name in enumerate(_COLUMNS)})


def _of_parts(model: Wordlikeness, batch: Batch) -> Iterator[list[_Violation]]:
    """For each word, what each of its segments and its end cost."""
    machines, names = model.machines, [part.name for part in model.parts]
    costs = np.array([m.weights.take(m.table.paths(batch)) for m in machines])  # (parts, positions)
    for start, end in zip(batch.starts, batch.ends, strict=True):
        yield [
            _Violation(names[shares.argmax()], (position,), float(shares.sum()))
            for position, shares in enumerate(costs[:, start : end + 1].T, 1)
        ]


def grammar_violations(grammar: Grammar, batch: Batch) -> Iterator[list[_Violation]]:
    """For each word, the matches of the constraints that the grammar's machines count in it."""
    symbols = grammar.encoding.symbols

    @cache
    def compiled(index: int) -> tuple[list[list[int]], Array, Array]:
        constraint, labels = grammar.constraints[index], np.arange(len(symbols) + 1)
        language = regular_language(constraint.pattern(symbols).relabelled(labels + 1))
        next, matched = matcher(language, len(labels))
        return next.tolist(), matched, constraint.tier.members(symbols)

    for word, counts in zip(batch.words(), grammar.count(batch), strict=True):
        found = []
        for index in np.flatnonzero(counts).tolist():
            label, weight = grammar.labels[index], float(grammar.weights[index])
            if grammar.constraints[index].acceptor is None:
                found += [_Violation(label, at, weight) for at in _matches(*compiled(index), word)]
            else:
                found.append(_Violation(label, (), weight * counts[index]))
        yield found


def _matches(
    next: list[list[int]], matched: Array, on_tier: Array, word: Sequence[int]
) -> Iterator[tuple[int, ...]]:
    """The positions in `# word #` of the shortest match that ends at each place, by a `matcher`."""
    padded = (0, *word, 0)
    visible = [position for position, label in enumerate(padded) if on_tier[label]]

    def step(state: int, position: int) -> int:
        return next[state][padded[position]]

    for end, state in enumerate(accumulate(visible, step, initial=0)):
        if end and matched[state]:
            endings = (visible[start:end] for start in range(end, -1, -1))  # the shortest first
            for ending in endings:
                if matched[reduce(step, ending, 0)]:
                    yield tuple(ending)
                    break
