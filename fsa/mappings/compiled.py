"""What a grammar from input to output holds, and the machine that it compiles to."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from fsa.arrays import Array
from fsa.errors import InputError, listing
from fsa.mappings.gen import PLAIN_GEN, Gen
from fsa.models.base import BaseModel
from fsa.models.weighted_constraints import check_weights, listed_classes, shown
from fsa.notation.constraints import Constraint, distinct_labels
from fsa.notation.parser import parse
from fsa.tables import Columns, frame

if TYPE_CHECKING:
    from pandas import DataFrame

    from fsa.mappings.forms import Forms
    from fsa.mappings.machine import EditMachine

COLUMNS = "input", "output", "probability", "alignment", "penalty"


@dataclass(frozen=True, eq=False, repr=False)
class CompiledGrammar(BaseModel):
    """A mapping grammar without the questions that users ask of it, which `queries` answers.

    Attributes:
        constraints: Markedness, which is read on the output, and faithfulness.
        weights: (constraints,) Their weights or, if `ranked`, their ranks, with 1 the highest.
        ranked: Whether it is a grammar of Optimality Theory.
        never: What GEN does not make: edits, in the notation of faithfulness, and patterns.
        silent: The boundaries that inputs have and outputs do not show.
        details: More columns for `show`.
        gen: What it makes otherwise.
    """

    constraints: tuple[Constraint, ...]
    weights: Array
    ranked: bool = False
    never: tuple[Constraint, ...] = ()
    silent: tuple[str, ...] = ()
    details: Columns = field(default_factory=dict)
    gen: Gen = PLAIN_GEN

    def __post_init__(self) -> None:
        if not self.constraints:
            raise InputError("there are no constraints; give some, such as Max, Dep and Ident")
        check_weights(self.constraints, self.weights, "weight or rank")

    @property
    def parameters(self) -> int:
        return len(self.constraints)

    @cached_property
    def labels(self) -> list[str]:
        """The constraints' column names."""
        return distinct_labels(self.constraints, COLUMNS)

    # These imports wait because `fsa.load` imports every kind of model, and `score` needs none.
    @cached_property
    def forms(self) -> Forms:
        """Reads and writes its inputs and outputs."""
        from fsa.mappings.forms import Forms

        return Forms(self.reader, self.gen)

    @cached_property
    def machine(self) -> EditMachine:
        """Its constraints, compiled."""
        from fsa.mappings.machine import EditMachine

        edits = self.forms.edits
        said = self.constraints, self.never, self.unshown, self.gen
        return EditMachine.compile(edits, *said, summed=not self.ranked)

    @cached_property
    def unshown(self) -> Array:
        """(labels,) The boundaries that only inputs have."""
        edits = self.forms.edits
        return (np.isin(["", *edits.symbols.segments], self.silent) | edits.roots) & ~edits.built

    def describe_gen(self) -> str:
        """Which edits GEN makes and what it builds, in a sentence.

        Example:
            >>> fsa.MappingGrammar.compile(fsa.Inventory.of("ta"), ["Max(t)"]).describe_gen()
            'GEN deletes t'
        """
        from fsa.mappings.machine import made_edits
        from fsa.mappings.repairs import description, free_elsewhere

        edits = self.forms.edits
        made = made_edits(edits, self.gen, self.never)
        said = description(edits, made)
        if unbuilt := " or ".join(ban.name for ban in self.gen.unbuilt):
            said += f", but not {unbuilt}, which no constraint counts"
        said += "".join(f"; never {ban.label}" for ban in self.never)
        if free := free_elsewhere(edits, made, [*self.constraints, *self.never]):
            said += f"; outside the context of {listing(free)}, no faithfulness counts that edit"
        return said

    def show(self) -> DataFrame:
        columns = shown(self.constraints, self.weights, "rank" if self.ranked else "weight")
        classes = {"classes": list(map(self._classes, self.constraints))}
        return frame(columns | self.details | classes)

    def _classes(self, constraint: Constraint) -> str:
        """The segments in each class of markedness that is a plain sequence of classes."""
        from fsa.mappings.environments import visible
        from fsa.mappings.faithfulness import family

        if constraint.acceptor is not None or family(constraint.text) or " & " in constraint.text:
            return ""
        edits = self.forms.edits
        seen = visible(constraint.text, constraint.tier, edits)
        pattern = parse(constraint.text, edits.symbols, seen)
        return listed_classes(pattern, edits.symbols.written) if pattern.is_ngram else ""
