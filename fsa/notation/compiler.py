"""Compiles patterns, with pynini, to the acceptors that count their matches."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pynini

from fsa import limits
from fsa.arrays import Array, numbered, row_keys
from fsa.machines import openfst
from fsa.machines.counted import CountedAcceptor
from fsa.machines.table import BLOCKED, Table
from fsa.notation.parser import Pattern

_MOST_WORK = 8_000_000  # arcs × states; about a second


def one_of(labels: Iterable[int]) -> openfst.Fst:
    """The unweighted acceptor of any one of the labels."""
    arcs = [(0, label, label, 1) for label in labels]
    return openfst.pack(openfst.Graph.of(arcs, [False, True]), "standard")


def regular_language(pattern: Pattern) -> openfst.Fst:
    """The unweighted acceptor of the pattern's strings. No label may be 0, which is ε."""
    limits.check(
        _GlushkovSize.of(pattern).arcs,
        limits.PATTERN_LINKS,
        "ways for one part of the pattern to follow another",
        "use fewer optional parts, as in a* for a? a? a?",
    )
    return _language(pattern)


def _language(pattern: Pattern) -> openfst.Fst:
    if pattern.kind == "class":
        return one_of(pattern.labels)
    first, *rest = map(_language, pattern.parts)
    if pattern.kind == "choice":
        return first.union(*rest)
    for part in rest:
        first.concat(part)
    return first if rest else {"*": first.star, "+": first.plus, "?": first.ques}[pattern.kind]


def matcher(
    language: openfst.Fst, width: int, most: int = limits.CONSTRAINT_STATES
) -> tuple[Array, Array]:
    """The automaton for Σ* `language`, which finds where matches end (Crochemore and Hancart 1997).

    Args:
        language: An acceptor over `width` labels, each plus one so that `#` is not ε.
        width: The number of labels.
        most: The most states to allow.

    Returns:
        The next states, (states, labels); and (states,) whether what has been read ends in a match.
    """
    ending = one_of(range(1, width + 1)).star + language
    next, _ = openfst.to_table(openfst.unpack(openfst.determinize(ending, most)), width + 1)
    return next[:, 1:], next[:, 0] != BLOCKED


class _GlushkovSize(NamedTuple):
    """The size of a pattern's acceptor without ε: its Glushkov automaton.

    It is worked out beforehand because OpenFst cannot be stopped once it has begun.
    """

    entries: int  # the arcs that can begin a match
    exits: int  # the states in which one can end
    inner: int  # all the other arcs

    @property
    def arcs(self) -> int:
        return self.entries + self.inner

    @classmethod
    def of(cls, pattern: Pattern) -> _GlushkovSize:
        if pattern.kind == "class":
            return cls(len(pattern.labels), 1, 0)
        parts = [cls.of(part) for part in pattern.parts]
        if pattern.kind != "sequence":
            entries, exits, inner = map(sum, zip(*parts, strict=True))
            if pattern.kind in ("*", "+"):
                inner += exits * entries
            return cls(entries, exits, inner)
        entries = exits = inner = 0
        may_begin = True
        for part, size in zip(pattern.parts, parts, strict=True):
            if may_begin:
                entries += size.entries
            inner += size.inner + exits * size.entries
            exits = exits + size.exits if part.optional else size.exits
            may_begin &= part.optional
        return cls(entries, exits, inner)


def counting_acceptor(pattern: Pattern, on_tier: Array) -> CountedAcceptor:
    """The acceptor that gives a word the number of positions in `# word #` where a match ends.

    Segments that are not in `on_tier`, a mask over labels, are invisible to it.
    """
    labels = np.arange(len(on_tier))
    # Alphabet compression: labels that are in the same classes share a column.
    traits = [labels == 0, on_tier, *(np.isin(labels, c) for c in set(pattern.classes()))]
    columns, examples = numbered(row_keys(np.column_stack(traits)))
    visible = (True, *on_tier[examples[1:]].tolist())
    next, counts = _counting_table(pattern.relabelled(columns + 1), visible)
    return CountedAcceptor.of(Table(columns, next), counts)


def requiring_acceptor(counting: CountedAcceptor) -> Table:
    """The table that accepts just the words in which a counting acceptor counts something."""
    table = counting.table
    hits = np.diff(counting.bounds).reshape(table.next.shape) > 0  # (states, columns)
    # The first hit leads to one new state, which accepts whatever follows.
    waiting = np.where(hits, len(table), table.next)
    next = np.vstack([waiting, np.full(table.width, len(table))]).astype(np.int32)
    next[:, 0] = np.where([*hits[:, 0], True], 0, BLOCKED)
    return Table(table.columns, next)


@lru_cache(maxsize=4096)
def _counting_table(pattern: Pattern, visible: tuple[bool, ...]) -> tuple[Array, Array]:
    """The minimal table for a pattern over column numbers plus one, so that `#` is label 1.

    `visible` says which columns are on the tier. It returns the next states and the counts, each
    of shape (states, columns).
    """
    width = len(visible)
    # Making one deterministic state may take a look at every arc, so many arcs allow few states.
    most = min(limits.CONSTRAINT_STATES, _MOST_WORK // _GlushkovSize.of(pattern).arcs)
    next, matched = matcher(regular_language(pattern), width, most)
    counts = matched[next].astype(float)  # an arc into a state that ends a match is a violation
    hidden = ~np.array(visible)
    next[:, hidden], counts[:, hidden] = np.arange(len(next))[:, None], 0
    # Words carry no boundary symbols: the machine starts where the opening `#` leads, and a
    # state's final weight holds what the closing `#` adds and what the opening one matched.
    start = int(next[0, 0])
    counts[:, 0] += matched[start]
    fst = pynini.connect(openfst.from_table(next, counts).set_start(start))
    return openfst.to_table(openfst.unpack(openfst.minimize(fst)), width)
