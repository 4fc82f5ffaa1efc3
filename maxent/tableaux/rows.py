"""What was observed: inputs, candidates, frequencies and labels, without any violations."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from fsa.arrays import Array
from fsa.errors import InputError, quote, suggestion
from fsa.sheets.cells import is_missing


@dataclass(frozen=True, eq=False, repr=False)
class Rows:
    """Tableaux laid end to end, with one row for each candidate.

    With hidden structure a row is a parse. The parses of one candidate are adjacent, and the first
    of them holds the candidate's frequency.

    Attributes:
        constraints: The name of each weight's constraint.
        inputs: Each tableau's input.
        starts: (tableaux,) Each tableau's first row.
        candidates: Each row's output.
        frequencies: (rows,) How often each was observed.
        abbreviations: The constraints' short names, if they have any.
        hidden: With hidden structure, each row's parse.
        overt: (candidates,) With hidden structure, each candidate's first row.
        source: The file that they came from.
        lines: Each row's line in that file.
        labels: The file's other columns, such as the speaker or a remark, with a text for each row.
        label_origin: The file and each row's line, for labels that came from other rows.
    """

    constraints: Sequence[str]
    inputs: Sequence[str]
    starts: Array
    candidates: Sequence[str]
    frequencies: Array
    _: KW_ONLY
    abbreviations: Sequence[str] = ()
    hidden: Sequence[str] | None = None
    overt: Array | None = None
    source: str | None = None
    lines: Array | None = None
    labels: Mapping[str, Sequence[str]] = field(default_factory=dict)
    label_origin: tuple[str | None, Array] | None = None

    def __len__(self) -> int:
        return len(self.inputs)

    @cached_property
    def owners(self) -> Array:
        """The tableau of each row."""
        return np.repeat(np.arange(len(self)), np.diff(self.starts, append=len(self.candidates)))

    @property
    def totals(self) -> Array:
        """How many observations each tableau has."""
        return np.add.reduceat(self.frequencies, self.starts)

    @property
    def counted(self) -> bool:
        """Whether the frequencies are whole numbers, as counts of responses are."""
        return not (self.frequencies % 1).any()

    def row_name(self, row: int, between: str = " ") -> str:
        """A row's candidate, and its parse if it has one."""
        parse = self.hidden[row] if self.hidden else ""
        return self.candidates[row] + (between + parse if parse else "")

    def error(self, message: str, row: int) -> InputError:
        """An error in a row's labels."""
        source, lines = self.label_origin or (self.source, self.lines)
        return InputError(message, source, None if lines is None else int(lines[row]))

    def label_name(self, name: str) -> str:
        """The column among the `labels` that has this name, in any case."""
        if name in self.labels:
            return name
        for label in self.labels:
            if label.lower() == name.lower():
                return label
        cure = suggestion(name, self.labels) if self.labels else "read the tableaux with `by`"
        raise InputError(f"no column of labels is named {quote(name)}; {cure}", self.source)

    def groups(self, column: str) -> tuple[list[str], Array]:
        """The values of a column of labels, and each tableau's place among them."""
        cells, places = self.labels[self.label_name(column)], dict[str, int]()
        codes = np.array([places.setdefault(text, len(places)) for text in cells])
        if missing := list(filter(is_missing, places)):
            cause = f"under {quote(column)}, a value is missing; fill it in, or remove its rows"
            raise self.error(cause, cells.index(missing[0]))
        if (differs := codes != codes[self.starts][self.owners]).any():
            row = int(differs.argmax())
            raise self.error(f"{quote(column)} differs between rivals; read it with `by`", row)
        return list(places), codes[self.starts]

    def place(self, name: str) -> int:
        """The column of a constraint, by its name or its abbreviation."""
        for fold in str, str.lower:
            for names in self.constraints, self.abbreviations:
                found = [i for i, other in enumerate(names) if fold(other) == fold(name)]
                if len(found) == 1:
                    return found[0]
        raise InputError(
            f"no constraint is named {quote(name)}; {suggestion(name, self.constraints)}"
        )

    def places(self, text: str) -> list[int]:
        """The columns of one constraint, or of several with commas between them."""
        if text in (*self.constraints, *self.abbreviations):
            return [self.place(text)]
        # A comma inside brackets is part of a name, as in *Map(p,v).
        names = re.split(r",(?![^(\[]*[)\]])", re.sub(r"^\{(.*)\}$", r"\1", text))
        return [self.place(name.strip()) for name in names]

    def observing(self, frequencies: Array) -> Self:
        """The same rows with other frequencies."""
        return replace(self, frequencies=frequencies)
