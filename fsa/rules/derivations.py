"""Derivations under way, and their table."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from fsa.arrays import Array
from fsa.tables import NOTES
from fsa.words.lexicon import Lexicon, as_lexicon
from fsa.words.reader import non_strings
from fsa.words.rows import results, with_empty_rows

if TYPE_CHECKING:
    from pandas import DataFrame


class Derivations:
    """A row for each form that an input has reached, with the steps that led there.

    Attributes:
        inputs: The words as they were given.
        owners: (rows,) Each row's input, in order.
        steps: Under each step's name, (rows,) the form that it made, or "" for no change.
        problems: Under the index of each input that has no derivation, the cause and the cure.
    """

    def __init__(self, inputs: Iterable[str] | str) -> None:
        words = Lexicon.of(as_lexicon(inputs))
        self.inputs = replace(words, typed=words.words)
        self.problems = {**non_strings(words.words), **words.problems}
        self.owners = np.delete(np.arange(len(words)), list(self.problems))
        self.steps: dict[str, Array] = {}

    @property
    def underlying(self) -> Lexicon:
        """Each row's input, with what the user has said of how it is written."""
        own = self.inputs
        words = [own.words[owner] for owner in self.owners.tolist()]
        return Lexicon(words, written=own.written, profile=own.profile, readings=own.readings)

    def follow(self, rows: Array) -> None:
        """Go on with these rows, of which any may be dropped or repeated."""
        if len(rows) != len(self.owners) or (rows != np.arange(len(rows))).any():
            self.owners = self.owners.take(rows)
            self.steps = {name: cells.take(rows) for name, cells in self.steps.items()}

    def fail(self, causes: Mapping[int, str]) -> Array:
        """Give up the inputs of some rows. Returns the rows that go on."""
        for row in sorted(causes):
            self.problems.setdefault(int(self.owners[row]), causes[row])
        kept = np.flatnonzero(~np.isin(self.owners, self.owners[list(causes)]))
        self.follow(kept)
        return kept

    def merge(self, forms: Sequence[str]) -> Array:
        """Of an input's rows that have reached one form, keep the first. Returns those kept."""
        kept = np.arange(len(forms))
        if (np.diff(self.owners) == 0).any():
            pairs = list(zip(self.owners.tolist(), forms, strict=True))
            kept = np.sort(
                list(dict(zip(reversed(pairs), kept[::-1].tolist(), strict=True)).values())
            )
            self.follow(kept)
        return kept

    def add(self, name: str, cells: Array) -> str:
        """Record a step, under a name that no other column has. Returns that name."""
        own, number = name, 1
        while own in self.steps or own in ("input", "output", *NOTES):
            own = f"{name} ({(number := number + 1)})"
        self.steps[own] = cells
        return own

    def table(self, outputs: Sequence[str]) -> DataFrame:
        """The result, given each row's surface form."""
        outputs = [outputs[row] for row in self.merge(outputs).tolist()]
        columns: dict[str, Any] = {
            name: cells.tolist() if cells.dtype == object else cells
            for name, cells in self.steps.items()
        }
        owners, columns = self.owners, columns | {"output": outputs}
        if self.problems:
            owners, columns = with_empty_rows(owners, columns, self.problems)
        return results(self.inputs, columns, self.problems, owners=owners, name="input")
