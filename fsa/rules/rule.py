"""One ordered rule, as it is written."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from fsa.notation.rewriting import Direction
from fsa.rules.terms import Term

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
