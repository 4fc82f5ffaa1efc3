"""Text grammars from input to output: markedness and faithfulness, with weights or ranks."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from fsa.errors import InputError, located, quote
from fsa.files import PathLike
from fsa.formats.alphabets import from_ipa_for
from fsa.formats.features import read_features
from fsa.formats.grammars import constraint_rows, read_projections
from fsa.mappings.faithfulness import family
from fsa.mappings.forms import Forms
from fsa.mappings.grammar import MappingGrammar
from fsa.mappings.machine import EditMachine
from fsa.notation.constraints import Constraint, Tier
from fsa.notation.encoding import Encoding
from fsa.segments.inventory import Inventory
from fsa.sheets.headings import find_column
from fsa.sheets.numbers import number
from fsa.sheets.sheet import open_sheet
from fsa.words.reader import WordReader

_NEVER = re.compile(r"never\s+", re.IGNORECASE)
_RANKS = "rank", "stratum", "ranking"


def read_mapping_grammar(
    path: PathLike,
    features: Inventory | Encoding | PathLike,
    projections: Sequence[Tier] | PathLike | None = None,
    *,
    ranked: bool = False,
    never: Iterable[str] = (),
    weighted: bool = True,
) -> MappingGrammar:
    r"""A grammar from input to output, from a text file.

    Args:
        path: A constraint and its weight on each line. `never Dep` narrows GEN.
        features: The feature table, or its file or name. Outputs are made of its segments.
        projections: The tiers that the constraints name, or their file.
        ranked: Take the numbers as ranks, with 1 the highest; without any, take the file's order.
            The header `constraint`, `rank` says the same.
        never: More edits that GEN is not to make.
        weighted: Whether the numbers are needed. If not, every weight is 0.

    Returns:
        The grammar.

    Example:
        >>> with open("grammar.txt", "w") as file:
        ...     _ = file.write("*[-sonorant,+voice] #  20\nIdent  9\nMax  20\nDep  20")
        >>> fsa.read_mapping_grammar("grammar.txt", "arpabet").derive("B AE", 1).output.item()
        'B AE'
    """
    if not isinstance(features, Encoding):
        table = features if isinstance(features, Inventory) else read_features(features)
        features = Encoding(WordReader(table, from_ipa=from_ipa_for(table)))
    sheet, edits = open_sheet(path), Forms(features.reader).edits
    if not isinstance(projections, list | tuple):
        projections = [] if projections is None else read_projections(str(projections), features)
    headers = [cells for _, cells in sheet.head if find_column(cells, "constraint") is not None]
    if headers and not ranked and find_column(headers[0], "weight") is None:
        ranked = find_column(headers[0], *_RANKS) is not None
    names = (*_RANKS, "weight") if ranked else ("weight",)

    banned, rows = [Constraint.of(edit, projections) for edit in never], []
    for line, constraint, value in constraint_rows(
        sheet, edits.symbols, projections, _unstarred, names
    ):
        with located(sheet.source, line):
            # Each is compiled alone, so that a mistake in it is refused with its line.
            if ban := _NEVER.match(constraint.text):
                banned.append(replace(constraint, text=constraint.text[ban.end() :]))
                EditMachine.compile(edits, [], banned[-1:], edits.marks & False)
            else:
                EditMachine.compile(edits, [constraint], [], edits.marks & False)
                rows.append((line, constraint, number(value) if value and weighted else np.nan))
    values = [value for *_, value in rows]
    unnumbered = not weighted or (ranked and np.isnan(values).all())
    for line, constraint, weight in rows:
        if np.isnan(weight) and not unnumbered:
            cure = "put one after a tab"
            if not ranked:
                cure += ", take the file's order as a ranking with `ranked`, or use `fit_mappings`"
            what = "rank" if ranked else "weight"
            raise InputError(f"{quote(constraint.text)} has no {what}; {cure}", sheet.source, line)
    with located(sheet.source):
        constraints, weights = [row[1] for row in rows], None if unnumbered else values
        return MappingGrammar.compile(
            features, constraints, weights, ranked=ranked and weighted, never=banned
        )


def has_faithfulness(path: PathLike) -> bool:
    """Whether a text grammar is one from input to output, and not a phonotactic one."""
    return any(_unstarred(cells[0]) for _, cells in open_sheet(path).rows())


def _unstarred(text: str) -> bool:
    """Whether a cell holds faithfulness or a ban, perhaps with its weight after a space."""
    return bool(_NEVER.match(text) or family(re.sub(r"\s+[-+−.\d]\S*$", "", text)))
