"""A derivation as tableaux, to typeset or to hand to the tableau commands."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from fsa.arrays import Array, numbered
from fsa.errors import notices, notify
from fsa.mappings.candidates import criteria_of
from fsa.mappings.compiled import CompiledGrammar
from fsa.mappings.grammar import MappingGrammar
from fsa.mappings.profiles import Profiles, contending, telling
from fsa.mappings.reading import as_words, readings
from fsa.tables import plain_tables
from fsa.words.batch import Batch
from fsa.words.lexicon import Lexicon, as_lexicon
from maxent.tableaux import markup
from maxent.tableaux.counted import counted_tableaux
from maxent.tableaux.pairs import Pairs
from maxent.tableaux.tableaux import Tableaux, Weights


def derived_tableaux(
    grammar: MappingGrammar,
    inputs: Iterable[str] | str,
    best: int | None = None,
    *,
    contenders: bool = False,
    brief: bool = False,
) -> DerivedTableaux:
    """The tableaux of a grammar's derivations, with the candidates and marks filled in.

    A row has the marks of its output's best alignment. Its frequency is its exact probability.
    Among contenders, any other alignment that could win follows, with the frequency 0.

    Args:
        grammar: A grammar from input to output.
        inputs: Transcriptions.
        best: As for `MappingGrammar.derive`.
        contenders: Likewise. A ranked grammar lists them anyway, and the faithful candidate.
        brief: For a ranked grammar, list in their place only the faithful candidate and what
            would win if each constraint were ranked lowest.

    Returns:
        Tableaux for `tableaux_html`, `tableaux_latex`, `write_otsoft` and the like.

    Example:
        >>> weights = {"*[+voice] #": 9, "Ident[voice]": 6, "Max": 20, "Dep": 20}
        >>> table = fsa.Inventory.of({"t": "-voice", "d": "+voice"})
        >>> grammar = fsa.MappingGrammar.compile(table, weights)
        >>> "☞ t t" in maxent.tableaux_html(maxent.derived_tableaux(grammar, "t d"))
        True
    """
    words = as_lexicon(inputs)
    words = words.take(numbered(np.array(words.words))[1].tolist())
    contenders = contenders or (grammar.ranked and not brief)
    with plain_tables():
        table = grammar.derive(words, best, violations=True, contenders=contenders)
    for row, cause in enumerate(table.get("problem", ())):
        if cause:
            raise words.error(words.words.index(table["input"][row]), cause)
    owners = numbered(np.array(table["input"]))[0].tolist()
    marks = np.column_stack([table[name] for name in grammar.labels]).astype(float).tolist()
    # Each row's probability, under its input, its output and its marks.
    rows = dict(
        zip(
            zip(owners, table["output"], map(tuple, marks), strict=True),
            table["probability"],
            strict=True,
        )
    )
    if contenders:
        listed = {row[:2] for row in rows}
        others = _rows(grammar, words, contending)
        rows |= {row: 0.0 for row in others if row not in rows and row[:2] in listed}
    if grammar.ranked:
        listed = {row[:2] for row in rows}
        rows |= {row: 0.0 for row in _rows(grammar, words, telling) if row[:2] not in listed}
    kept = sorted(rows, key=lambda row: row[0])
    order = np.argsort(grammar.weights if grammar.ranked else -grammar.weights, kind="stable")
    return DerivedTableaux(
        constraints=[grammar.labels[place] for place in order],
        inputs=list(words),
        starts=np.searchsorted([row[0] for row in kept], np.arange(len(words))),
        candidates=[row[1] for row in kept],
        frequencies=np.array([rows[row] for row in kept]),
        violations=np.array([row[2] for row in kept])[:, order],
        weights=grammar.weights[order],
        ranked=grammar.ranked,
    )


def _rows(
    grammar: MappingGrammar,
    inputs: Lexicon,
    find: Callable[[CompiledGrammar, Lexicon, Batch], Profiles],
) -> Iterator[tuple[int, str, tuple[float, ...]]]:
    """The input's number, the output and the marks of each row that a function finds."""
    words = as_words(inputs, grammar)
    with notices(lambda _: None):  # the derivation has given them
        groups = readings(grammar, words)[1]
    for own, places, labels in groups:
        found = find(own, words.take(places.tolist()), labels)
        owners = places[found.owners].tolist()
        names = own.forms.spell(found.words, [inputs.words[owner] for owner in owners])
        yield from zip(owners, names, map(tuple, found.counts.tolist()), strict=True)


def observed_tableaux(grammar: MappingGrammar, pairs: Pairs) -> Tableaux:
    """Some pairs beside all their rivals, for programs that have no hidden structure.

    An observed output has just the parse and the alignment that the grammar likes best.
    """
    full = counted_tableaux(pairs, grammar, candidates="gen")
    if full.overt is None:
        return full
    costs = (full.violations @ criteria_of(grammar.weights, grammar.ranked)).tolist()
    frequencies, kept = np.zeros(len(costs)), list[int]()
    for rows in np.split(np.arange(len(costs)), full.overt[1:]):
        count = full.frequencies[rows[0]]
        kept += [min(rows, key=costs.__getitem__)] if count else rows.tolist()
        frequencies[kept[-1]] = count
    if len(kept) < len(costs):
        notify(
            "each observed output has only its best parse and alignment there; `rank` with "
            "`constraints` tries them all"
        )
    return Tableaux(
        full.constraints,
        full.inputs,
        np.searchsorted(full.owners[kept], np.arange(len(full))),
        [full.candidates[row] for row in kept],
        frequencies[kept],
        full.violations[kept],
    )


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class DerivedTableaux(Tableaux):
    """Tableaux that list only some of GEN's candidates, and know the grammar that made them.

    Attributes:
        weights: (constraints,) The grammar's weights, or its ranks.
        ranked: Whether they are ranks.
    """

    weights: Array
    ranked: bool

    def as_text(
        self,
        weights: Weights | None = None,
        temperature: float = 1.0,
        most: int | None = None,
        predictions: Any = None,
    ) -> Iterator[markup.TableauText]:
        """Without other weights, the tableaux show the grammar's, and the exact probabilities."""
        if weights is not None:
            yield from super().as_text(weights, temperature, most, predictions)
            return
        penalties, size = self.violations @ self.weights, len(self.constraints)
        for start, text in zip(self.starts.tolist(), super().as_text(most=most), strict=False):
            (names,), rows = text.header, list(enumerate(text.body, start))
            if self.ranked:
                header = [names[:-1], ["rank", *(f"{rank:g}" for rank in self.weights)]]
                marks = markup.starred(self.violations[start : start + len(rows)], self.weights)
                body = [[cells[0], *own] for cells, own in zip(text.body, marks, strict=True)]
            else:
                weight_row = ["weight", *(f"{weight:.2f}" for weight in self.weights), "", ""]
                header = [[*names[: size + 1], "penalty", "probability"], weight_row]
                # An output's probability stands once, beside its best alignment.
                shares = {cells[0]: f"{self.frequencies[i]:.3f}" for i, cells in reversed(rows)}
                body = [
                    [*cells[:-1], f"{penalties[i]:.2f}", shares.pop(cells[0], "")]
                    for i, cells in rows
                ]
            yield text._replace(header=header, body=body)
