"""The stage that applies allophone rules."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fsa.archive.schema import stored_as
from fsa.errors import InputError, quote
from fsa.machines import openfst
from fsa.notation.compiler import one_of
from fsa.notation.parser import Pattern, natural_class, parse
from fsa.notation.rewriting import Case, compile_rule
from fsa.segments.inventory import Inventory


@stored_as("rule")
@dataclass(frozen=True)
class Rule:
    """`segments` become [+feature] in `context`, written `left _ right`, and are [-feature] else.

    The marked allophone's name is the segment's name and `mark`. Members of `varies` that are
    not in `segments` get a marked variant too, which no rule makes and the feature ignores.
    """

    feature: str
    segments: str
    context: str
    mark: str
    varies: str = ""


@dataclass(frozen=True, eq=False)
class Allophony:
    """Rules that apply in order. A segment keeps its label for its unmarked allophone."""

    inventory: Inventory
    rules: tuple[Rule, ...]

    @cached_property
    def _derivation(self) -> tuple[Inventory, list[list[tuple[int, int]]]]:
        """The allophones, and for each rule its pairs of an unmarked label and a marked one."""
        symbols, changes = self.inventory, []
        for rule in self.rules:
            targets = natural_class(rule.segments, symbols) & ~symbols.boundary
            varies = targets | natural_class(rule.varies or rule.segments, symbols)
            varies[0] = False
            marked = (len(symbols) + np.cumsum(varies))[targets]
            changes.append(
                list(zip(np.flatnonzero(targets).tolist(), marked.tolist(), strict=True))
            )
            # The new feature is - for a target, + for its marked copy, and 0 for all else.
            values = np.concatenate([-targets.astype(int), targets[varies]])
            symbols = symbols.with_variants(varies, rule.mark).with_feature(rule.feature, values)
        return symbols, changes

    @property
    def symbols(self) -> Inventory:
        """The allophones, with one new feature for each rule."""
        return self._derivation[0]

    @cached_property
    def transducer(self) -> openfst.Fst:
        """The `standard` transducer from a word's segments to its allophones."""
        symbols, changes = self._derivation
        result = one_of(range(1, len(self.inventory) + 1)).star.optimize()
        for rule, pairs in zip(self.rules, changes, strict=True):
            left, right = self.contexts(rule)
            case = Case(left, right, ({plain: (marked,) for plain, marked in pairs},))
            passed = np.zeros(len(symbols) + 1, bool)
            result @= compile_rule([case], passed, "left to right").to_fst()
        return result.optimize().arcsort("ilabel")

    def contexts(self, rule: Rule) -> list[Pattern | None]:
        """What must precede and what must follow a rule's segment."""
        sides = f" {rule.context} ".split(" _ ")
        if len(sides) != 2:
            raise InputError(
                f"the context {quote(rule.context)} needs one _ with spaces around it, "
                "as in `_ [+nasal]`"
            )
        return [parse(side, self.symbols) if side.strip() else None for side in sides]
