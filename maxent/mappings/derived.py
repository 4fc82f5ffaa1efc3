"""A derivation as tableaux, to typeset or to hand to the tableau commands."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from fsa.arrays import Array, numbered
from fsa.mappings.grammar import MappingGrammar
from fsa.tables import plain_tables
from fsa.words.lexicon import as_lexicon
from maxent.tableaux import markup
from maxent.tableaux.tableaux import Tableaux, Weights


def derived_tableaux(
    grammar: MappingGrammar,
    inputs: Iterable[str] | str,
    best: int | None = None,
    *,
    contenders: bool = False,
) -> DerivedTableaux:
    """The tableaux of a grammar's derivations, with the candidates and marks filled in.

    A row has the marks of its output's best alignment. Its frequency is its exact probability.

    Args:
        grammar: A grammar from input to output.
        inputs: Transcriptions.
        best: As for `MappingGrammar.derive`.
        contenders: Likewise. A ranked grammar always lists them, as it has no second best.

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
    with plain_tables():
        table = grammar.derive(
            words, best, violations=True, contenders=contenders or grammar.ranked
        )
    for row, cause in enumerate(table.get("problem", ())):
        if cause:
            raise words.error(words.words.index(table["input"][row]), cause)
    starts = numbered(np.array(table["input"]))[1]
    order = np.argsort(grammar.weights if grammar.ranked else -grammar.weights, kind="stable")
    names = [grammar.labels[place] for place in order]
    counts = np.column_stack([table[name] for name in names]).astype(float)
    return DerivedTableaux(
        constraints=names,
        inputs=list(words),
        starts=starts,
        candidates=table["output"],
        frequencies=table["probability"],
        violations=counts,
        weights=grammar.weights[order],
        ranked=grammar.ranked,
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
                body = [cells[:-1] for _, cells in rows]
            else:
                weight_row = ["weight", *(f"{weight:.2f}" for weight in self.weights), "", ""]
                header = [[*names[: size + 1], "penalty", "probability"], weight_row]
                body = [
                    [*cells[:-1], f"{penalties[i]:.2f}", f"{self.frequencies[i]:.3f}"]
                    for i, cells in rows
                ]
            yield text._replace(header=header, body=body)
