"""Factorial typology: every language that some constraints predict, and what they all share."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from fsa import limits
from fsa.arrays import numbered
from fsa.errors import InputError, quote
from fsa.formats.mappings import Constraints, Features
from fsa.tables import Columns, frame
from maxent.tableaux.counted import tableaux_for
from maxent.tableaux.given import GivenForms
from maxent.tableaux.ranking.demotion import read_fixed
from maxent.tableaux.ranking.languages import Language, ranked_languages
from maxent.tableaux.ranking.weighted_languages import weighted_languages
from maxent.tableaux.tableaux import Tableaux

if TYPE_CHECKING:
    from pandas import DataFrame


class PredictedLanguage(NamedTuple):
    """A language: each input's winner, how many rankings give it, and one grammar that does."""

    winners: tuple[str, ...]
    rankings: int
    grammar: list[str] | dict[str, int]


def typology(
    data: GivenForms,
    framework: Literal["ot", "hg"] = "ot",
    fixed: Iterable[str] = (),
    last: Iterable[str] = (),
    *,
    constraints: Constraints | None = None,
    features: Features = None,
) -> Typology:
    """Find every language that the constraints can give. The frequencies play no part.

    Args:
        data: Tableaux, or whatever `read_tableaux` takes. With `constraints`, inputs will do.
        framework: `"ot"` ranks the constraints, and `"hg"` gives them weights above 0.
        fixed: Rankings that must hold, as in `"Max >> Dep, NoCoda"`. Under `"hg"`, the higher
            constraint is the heavier.
        last: One of these constraints is ranked lowest of all.
        constraints: A grammar, to count the violations as `counted_tableaux` does.
        features: Its feature table.

    Returns:
        The `languages`, and the `implications` between mappings.

    Example:
        >>> rows = {"Input": "pat", "Output": ["pa", "pat"], "Frequency": 0}
        >>> maxent.typology(rows | {"Max": [1, 0], "NoCoda": [0, 1]}).languages
           language  pat  share        grammar
        0         1   pa    0.5  NoCoda >> Max
        1         2  pat    0.5  Max >> NoCoda
    """
    if framework not in ("ot", "hg"):
        raise InputError(f"there is no `framework` {quote(framework)} for a typology; use ot or hg")
    tableaux = tableaux_for("typology", data, constraints, {}, features=features)
    tableaux.check_usable(observed=False)
    shown, names = tableaux.unrepeated, tableaux.constraints
    kinds, firsts = numbered(tableaux.patterns[shown])
    blocks = [tableaux.blocks[shown[first]] for first in firsts]

    @cache
    def output(tableau: int, row: int) -> str:
        block, start = tableaux.blocks[tableau], tableaux.starts[tableau]
        tied = np.flatnonzero((block == block[row]).all(axis=1)) + start
        return " ~ ".join(dict.fromkeys(tableaux.candidates[place] for place in tied))

    entries: dict[tuple[str, ...], PredictedLanguage] = {}
    rows: dict[tuple[str, ...], Language] = {}

    def enter(language: Language, count: int, grammar: list[str] | dict[str, int]) -> None:
        # Languages that differ only in hidden structure are one.
        winners = tuple(map(output, shown, map(language.__getitem__, kinds.tolist())))
        rows.setdefault(winners, language)
        known = entries.get(winners, PredictedLanguage(winners, 0, grammar))
        entries[winners] = known._replace(rankings=known.rankings + count)

    cases = _cases(tableaux, read_fixed(tableaux, fixed), last)
    ranked = [found for case in cases for found in ranked_languages(blocks, *case)]
    if framework == "hg":
        for pairs, _ in cases:
            for language, weights in weighted_languages(blocks, pairs):
                enter(language, 0, dict(zip(names, weights, strict=True)))
    for language, count, order in ranked:
        enter(language, count, [names[place] for place in order])
    return Typology(
        _headings(tableaux), [entries[key] for key in sorted(rows, key=rows.__getitem__)]
    )


def _cases(
    tableaux: Tableaux, fixed: list[tuple[int, int]], last: Iterable[str]
) -> list[tuple[list[tuple[int, int]], int | None]]:
    """The fixed rankings and the lowest constraint, for each that may be the lowest."""
    size = len(tableaux.constraints)
    texts = [last] if isinstance(last, str) else last
    lowest = list(dict.fromkeys(place for text in texts for place in tableaux.places(text)))
    lowest = lowest or [p for p, n in Counter(low for _, low in fixed).items() if n == size - 1]
    if not lowest:
        return [(fixed, None)]
    if not (lowest := [place for place in lowest if all(high != place for high, _ in fixed)]):
        raise InputError("`last` names a constraint that is fixed above another; remove one")
    return [([*fixed, *((p, low) for p in range(size) if p != low)], low) for low in lowest]


def _headings(tableaux: Tableaux) -> list[str]:
    """The inputs, with a number after any whose name is taken."""
    taken = dict.fromkeys(["language", "share", "grammar"])
    for tableau in tableaux.unrepeated:
        name, number = tableaux.inputs[tableau], 1
        while name in taken:
            number += 1
            name = f"{tableaux.inputs[tableau]} ({number})"
        taken[name] = None
    return list(taken)[3:]


@dataclass(frozen=True, eq=False, repr=False)
class Typology:
    """The inputs, and an entry for each language."""

    inputs: Sequence[str]
    entries: Sequence[PredictedLanguage]

    def __len__(self) -> int:
        return len(self.entries)

    def __repr__(self) -> str:
        return f"<Typology of {len(self):,} languages with {len(self.inputs):,} inputs>"

    def _repr_html_(self) -> str:
        return self.languages.to_html(index=False, max_rows=60)

    @cached_property
    def languages(self) -> DataFrame:
        """`language`, each input's winner, the `share` of all rankings, and one `grammar`."""
        total = sum(entry.rankings for entry in self.entries)
        columns: Columns = {"language": list(range(1, len(self) + 1))}
        for place, name in enumerate(self.inputs):
            columns[name] = [entry.winners[place] for entry in self.entries]
        columns["share"] = [entry.rankings / total for entry in self.entries]
        columns["grammar"] = [
            ", ".join(f"{name} = {weight}" for name, weight in grammar.items())
            if isinstance(grammar, dict)
            else " >> ".join(grammar)
            for _, _, grammar in self.entries
        ]
        return frame(columns)

    @cached_property
    def implications(self) -> DataFrame:
        """Wherever `input` gives `output`, `then_input` gives `then_output`.

        This is the T-order (Anttila and Andrus 2006).
        """
        # (inputs, languages)
        winners = np.array([entry.winners for entry in self.entries], object).T
        mappings = [(i, output) for i, row in enumerate(winners) for output in dict.fromkeys(row)]
        limits.check(len(mappings), limits.MAPPINGS, "mappings to compare", "use fewer inputs")
        has = np.array([winners[i] == output for i, output in mappings], np.float32)
        both = has @ has.T  # (mappings, mappings) the languages that have both
        inputs, outputs = np.array([(self.inputs[i], output) for i, output in mappings], object).T
        first, second = np.nonzero((both == both.diagonal()[:, None]) & (inputs[:, None] != inputs))
        return frame(
            {
                "input": inputs[first].tolist(),
                "output": outputs[first].tolist(),
                "then_input": inputs[second].tolist(),
                "then_output": outputs[second].tolist(),
            }
        )
