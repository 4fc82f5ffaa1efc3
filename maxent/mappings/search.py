"""Where the learner looks for a new constraint: the views of a word, and the kinds of proposal."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import chain

import numpy as np

from fsa.arrays import Array
from fsa.mappings.faithfulness import family
from fsa.notation.constraints import Tier
from fsa.segments.ipa import SYLLABLE_MARK
from maxent.mappings import initial_constraints, proposals
from maxent.mappings.proposals import Proposal
from maxent.mappings.rivals import Rivals
from maxent.mappings.textbook import Comparison, agreements, doubles
from maxent.mappings.training import Observations
from maxent.mappings.views import TierView

_SHORTLIST = 40
_LEAST_MERIT = 0.05
_LONGEST, _LONGEST_ON_VOWELS = 3, 4  # classes in a sequence
_NARROWED_IDENTS = 4  # the first so many are tried for classes and in environments


class ConstraintSearch:
    """The constraints that are worth trying on some pairs.

    Args:
        data: The pairs.
        tiers: Tiers to try, besides those that the alternating segments suggest.

    Attributes:
        changing: The features that the pairs change.
        idents: Ident for the fewest of those that cover the changes.
        fixed: The faithfulness that every grammar keeps, so that no edit is free.
    """

    def __init__(self, data: Observations, tiers: Sequence[Tier]) -> None:
        self.edits, self.inputs, self.outputs = data.forms.edits, data.inputs, data.outputs
        symbols = self.edits.symbols
        self.silent = np.isin(["", *symbols.segments], data.silent)
        tally = initial_constraints.attested_edits(data, self.silent)
        changes = initial_constraints.changed_pairs(tally, self.edits)
        self.changing = initial_constraints.changing_features(changes, symbols)
        self.idents, self.fixed = initial_constraints.general_faithfulness(changes, symbols)
        self.tiers = list(dict.fromkeys([*tiers, *initial_constraints.tiers(changes, self.edits)]))
        self.marks = self.edits.marks & (np.bincount(data.inputs.labels, minlength=len(tally)) > 0)
        self.places = initial_constraints.places(self.tiers, symbols.members(self.marks))

    def shortlist(
        self, rivals: Rivals, known: set[str], price: Callable[[Proposal], float], obeyed: bool
    ) -> list[Proposal]:
        """The most promising new constraints, the simplest first; half are markedness.

        With `obeyed`, all are markedness that no observed output violates.
        """
        offered = chain(self._markedness(rivals), () if obeyed else self._faithfulness(rivals))
        found = {
            part.constraint.notation: part
            for part in offered
            if part.merit > _LEAST_MERIT and not (obeyed and part.violated)
        }
        fresh = [part for notation, part in found.items() if notation not in known]
        fresh.sort(key=lambda part: price(part) - 2 * part.merit)
        marked = [part for part in fresh if family(part.constraint.text) is None]
        faithful = [part for part in fresh if part not in marked]
        return sorted(marked[: _SHORTLIST // 2] + faithful[: _SHORTLIST // 2], key=price)

    def _markedness(self, rivals: Rivals) -> Iterator[Proposal]:
        for view, comparisons in self.comparisons:
            yield from proposals.comparing(rivals, view, comparisons)
        for view in self.neighbourhoods + self.projections:
            if not (view.marks & self.silent).any():
                yield from proposals.markedness(rivals, view)

    def _faithfulness(self, rivals: Rivals) -> Iterator[Proposal]:
        yield from proposals.features(rivals, self.neighbourhoods[0])
        yield from proposals.changes(rivals, self.neighbourhoods[0])
        names = ["Max", "Dep", *self.idents[:_NARROWED_IDENTS]]
        if len(self.idents) > 1:
            names.append("Ident")
        for name in dict.fromkeys(names):
            yield from proposals.narrower(rivals, name, self.neighbourhoods, self.places)

    @cached_property
    def neighbourhoods(self) -> list[TierView]:
        """All the segments: alone, with syllable boundaries, and with morpheme boundaries."""
        syllables = np.isin(["", *self.edits.symbols.segments], [SYLLABLE_MARK])
        kinds = [
            marks for marks in (self.marks & syllables, self.marks & ~syllables) if marks.any()
        ]
        no_marks = np.zeros_like(self.marks)
        return [self._view(Tier(), marks, _LONGEST) for marks in (no_marks, *kinds)]

    @cached_property
    def projections(self) -> list[TierView]:
        """The tiers. On that of the vowels, a pattern may pass over two neutral ones."""
        vowels = initial_constraints.vowel_tier(self.edits.symbols)
        boundaries, no_marks = self.neighbourhoods[-1].marks, np.zeros_like(self.marks)
        views = [
            self._view(tier, no_marks, _LONGEST_ON_VOWELS if tier == vowels else _LONGEST)
            for tier in self.tiers
        ]
        if (
            vowels
            and boundaries.any()
            and SYLLABLE_MARK not in self.edits.symbols.members(boundaries)
        ):
            views.append(self._view(vowels, boundaries, _LONGEST_ON_VOWELS))
        return views

    @cached_property
    def comparisons(self) -> list[tuple[TierView, list[Comparison]]]:
        """The textbook constraints, with the view that counts their pairs of segments."""
        symbols, plain = self.edits.symbols, self.neighbourhoods[0]
        views = [plain, *(view for view in self.projections if not view.marks.any())]
        found = [(view, list(agreements(symbols, self.changing, view.tier))) for view in views]
        segments = self.inputs.select(~self.edits.marks).labels
        return [*found, (plain, list(doubles(symbols, segments)))]

    def _view(self, tier: Tier, marks: Array, longest: int) -> TierView:
        return TierView(self.edits, self.outputs, tier, marks, longest)
