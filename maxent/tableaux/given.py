"""What comes with a grammar that is to count violations: inputs, pairs, or tableaux."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np

from fsa.arrays import numbered
from fsa.errors import InputError
from fsa.sheets.headings import kinds_of
from fsa.sheets.sheet import Sheet
from fsa.words.lexicon import Lexicon, as_lexicon
from maxent.tableaux.columns import COUNTS
from maxent.tableaux.files import TableauData, read_tableaux, source_of
from maxent.tableaux.pairs import PairData, Pairs, has_outputs, read_forms, read_pairs
from maxent.tableaux.tableaux import Tableaux

GivenForms: TypeAlias = "TableauData | PairData | Lexicon | Iterable[str]"


def read_given(data: Any, observed: bool, columns: Mapping[str, Any]) -> Tableaux | Lexicon:
    """Tableaux, which pairs are too; or inputs alone, unless some outputs must be `observed`.

    `columns` are arguments for `read_tableaux`.
    """
    is_table = isinstance(data, Mapping) or hasattr(data, "columns")
    if is_table and len(list(data)) == 1:
        data = list(data[next(iter(data))])
    elif is_table or isinstance(data, str | os.PathLike | Tableaux):
        source = source_of(data)
        is_told = any(map(_is_given, columns.values()))
        if isinstance(source, Tableaux) or is_told or _has_marks(source):
            return read_tableaux(source, observed=observed, **columns)
        data = read_pairs(source) if observed or has_outputs(source) else read_forms(source)
    if not isinstance(data, Pairs | Lexicon):
        data = list(data)
        data = as_lexicon(data) if all(isinstance(row, str) for row in data) else read_pairs(data)
    if isinstance(data, Pairs):
        return _as_tableaux(data)
    if observed or not len(data):
        raise InputError("there are no pairs; give each input with the output that was observed")
    return Lexicon.of(data)


def _is_given(value: Any) -> bool:
    return value is not None and not (isinstance(value, list | tuple) and not value)


def _has_marks(source: Sheet) -> bool:
    """Whether a table has more to say of its outputs than how often each was observed."""
    for _, cells in source.head:
        kinds = [kinds_of(text) for text in cells if text]
        if any(kind & {"output", "response"} for kind in kinds):
            return not all(kind & {"input", "output", *COUNTS} for kind in kinds)
    return any(len(cells) > 3 for _, cells in source.head)


def _as_tableaux(pairs: Pairs) -> Tableaux:
    """A tableau with no constraints for each input. The counts of a repeated pair are added."""
    inputs, outputs = pairs
    owners, first_inputs = numbered(np.array(inputs.words))
    numbers, firsts = numbered(owners * len(owners) + numbered(np.array(outputs.words))[0])
    order = np.argsort(owners[firsts], kind="stable")
    rows = firsts[order]
    return Tableaux(
        constraints=[],
        inputs=[inputs.words[row] for row in first_inputs],
        starts=np.searchsorted(owners[rows], np.arange(len(first_inputs))),
        candidates=[outputs.words[row] for row in rows],
        frequencies=np.bincount(numbers, outputs.weights("token"))[order],
        violations=np.zeros((len(rows), 0)),
        source=inputs.source,
        lines=None if inputs.lines is None else np.array(inputs.lines)[rows],
    )
