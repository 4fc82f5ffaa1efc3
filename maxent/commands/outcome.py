"""What a command's function hands back, for the command line to print or the page to draw."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any

from fsa.tables import NOTES, Columns

INTERRUPTED = "interrupted: that is the grammar so far, and `start` extends it"


@dataclass(frozen=True)
class Outcome:
    """A result, in each form that it has. Those that are functions are made only if wanted.

    The files that options name have been written by now, but for the main table's.

    Attributes:
        parts: The main table, if there is one. A long file's parts are made as they are read.
        for_reading: Rearranges a part for a terminal.
        clipped: Whether a terminal shows only as much of each row as fits.
        text: The whole result for a terminal, in place of the table.
        summary: The whole result, for JSON.
        json_by_default: Whether a pipe gets that summary, if no format is named.
        sheets: The whole result, for a workbook.
        aside: What `text` and `summary` have beyond the table, to say where only it is written.
        notes: Notices to give after the result.
        model: The model that was made or used.
        saved: Where the model was written, if it was made.
        interrupted: Whether it is only what had been learned when the user stopped it.
        details: Whatever else a screen draws from. The command says what that is.
    """

    parts: Iterable[Columns] | None = None
    for_reading: Callable[[Columns], Columns] | None = None
    clipped: bool = False
    text: Callable[[], Iterable[str]] | None = None
    summary: Callable[[], dict[str, Any]] | None = None
    json_by_default: bool = True
    sheets: Callable[[], dict[str, Columns]] | None = None
    aside: str = ""
    notes: Sequence[str] = ()
    model: Any = None
    saved: str = ""
    interrupted: bool = False
    details: Any = None

    def citing(self, source: Any) -> Outcome:
        """With a note of a language's `WordList`, and its label in a column `list` of any file."""

        def labelled(part: Columns) -> Columns:
            notes = [*takewhile(NOTES.__contains__, reversed(part))][::-1]
            label = {"list": [source.label] * len(next(iter(part.values())))}
            own = {f"{k} (file)" if k in label else k: v for k, v in part.items() if k not in notes}
            return own | label | {name: part[name] for name in notes}

        def for_reading(part: Columns) -> Columns:
            return (self.for_reading or dict)({k: v for k, v in part.items() if k != "list"})

        parts = None if self.parts is None else map(labelled, self.parts)
        notes = [*self.notes, source.citation]
        return replace(self, parts=parts, for_reading=for_reading, notes=notes)


def save_model(model: Any, path: str, words: Any = None) -> Outcome:
    """Write a model file. The outcome's details are the words that it was fitted to."""
    model.save(path)
    return Outcome(model=model, saved=path, details=words)
