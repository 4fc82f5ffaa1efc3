"""One ordered rule as it is written, and the terms that it is made of."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from fsa.notation.rewriting import Direction


@dataclass(frozen=True)
class Term:
    """A part of a rule, as it is written.

    Attributes:
        kind: A `class` is one segment that has all its `values`, and is one of its `parts` if it
            has any. `outside` is any segment but those. A `copy` is a number in the result.
        parts: The terms that it is made of.
        text: A segment's name, a boundary's signs, a class's letter, or a copy's number.
        values: Items of a matrix, such as `+voice`, `αback` and `V`.
        marked: Those of them that were written as marks, such as `+long` in `Vː`.
        index: A subscript. Classes with one letter and one subscript are one segment.
        start: Where it stands in its line.
    """

    kind: Literal[
        "segment", "boundary", "class", "outside", "nothing", "copy", "focus",
        "sequence", "choice", "*", "?",
    ]  # fmt: skip
    parts: tuple[Term, ...] = ()
    text: str = ""
    values: tuple[str, ...] = ()
    marked: tuple[str, ...] = ()
    index: str = ""
    start: int = 0

    def walk(self) -> Iterator[Term]:
        """Itself and all that is in it."""
        yield self
        for part in self.parts:
            yield from part.walk()

    @property
    def features(self) -> list[str]:
        """The features and nodes that its `values` name."""
        return [value.lstrip("+-0αβγδ") for value in self.values if value not in ("C", "V")]

    @property
    def key(self) -> str:
        """What an indexed class shares with the others that are the same segment."""
        return f"{self.text} {self.index}" if self.index else ""

    @property
    def is_one_segment(self) -> bool:
        """Whether it always matches exactly one."""
        return self.kind in ("segment", "class", "outside")


Change = tuple[tuple[Term, ...], tuple[Term, ...]]
"""The terms of a target, of which an insertion has none, and those of its result."""


@dataclass(frozen=True)
class OrderedRule:
    """Each of its changes is made in each of its contexts.

    Attributes:
        name: Its name, or else its text.
        changes: Several, if the target has alternatives.
        contexts: Each a left side and a right side.
        direction: How it goes through a word.
        optional: Whether each target may also be left as it is.
        disjunctive: Whether it changes only the first target that it meets in each word.
        line: Where it stands in its file.
    """

    name: str
    changes: tuple[Change, ...]
    contexts: tuple[tuple[Term, Term], ...]
    direction: Direction = "simultaneous"
    optional: bool = False
    disjunctive: bool = False
    line: int = 0

    def terms(self) -> Iterator[Term]:
        """All that it is made of."""
        for one, other in self.changes:
            yield from (term for part in (*one, *other) for term in part.walk())
        yield from (term for sides in self.contexts for side in sides for term in side.walk())
