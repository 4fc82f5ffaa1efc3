"""Constraints that would tell the observed outputs from their rivals.

Every kind is a sequence of natural classes, so the phonotactic learner's search finds them all:
markedness in the n-grams of outputs, *Map in the pairs (input, output) of changes, and narrower
Max, Dep and Ident in the triples (left neighbour, segment, right neighbour) of edits.
What rivals lose takes the place of its observed counts, and what they gain of its expected ones.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from fsa.mappings.edits import KEEP
from fsa.mappings.environments import Environment
from fsa.mappings.faithfulness import Faithfulness
from fsa.mappings.machine import output_acceptor
from fsa.notation.constraints import Constraint, Tier
from maxent.induction.ngrams import observed_ngrams
from maxent.mappings.preferences import oddity
from maxent.mappings.rivals import Rivals
from maxent.mappings.textbook import Comparison
from maxent.mappings.views import ANY, TierView

_BEST_OF_EACH = 4
# What a skipped segment, a tier, one of the fixed `places` and neighbours add to the complexity.
_SKIP, _TIER, _PLACE, _NEIGHBOURS = 1.5, 1, 1.5, 0.5
_FEWEST_ERRORS = 0.3  # the expected count of wrong edits that is worth a narrower constraint
_VIOLATED = 3.0  # the most that violations on the surface add to a constraint's complexity


@dataclass(frozen=True)
class Proposal:
    """A constraint that the learner may add.

    Attributes:
        complexity: How much there is to say in it; 0 for the faithfulness that it starts from.
        merit: The gain that the search promised.
        violated: Whether it is markedness that some observed output violates.
    """

    constraint: Constraint
    complexity: float
    merit: float = 0.0
    violated: bool = False


def markedness(rivals: Rivals, view: TierView) -> Iterator[Proposal]:
    """Sequences of classes that rivals have and the observed outputs lack.

    A constraint that the outputs obey is what an analyst looks for first, so those get a search of
    their own, and the others a higher price.
    """
    groups = view.search.groups
    counts = {n: rivals.ngrams(groups[n], n) for n in groups}
    surface = {
        n: (observed_ngrams(rivals.observed, rivals.frequencies, groups[n], n), counts[n][1])
        for n in groups
    }
    for classes, merit in view.best(surface, _BEST_OF_EACH) + view.best(counts, _BEST_OF_EACH):
        text = "*" + " ".join(map(view.name, classes)).replace("] [", "][")
        if ANY not in (classes[0], classes[-1]) and view.is_needed(text):
            # Off a tier, a pattern that skips a segment of any kind is seldom more than chance.
            skips = sum(map(view.is_everything, classes[1:-1]))
            complexity = view.complexity(classes) + (
                _SKIP * skips if view.tier == Tier() else _TIER
            )
            yield _on_surface(rivals, Constraint(text, view.tier), complexity, merit)


def comparing(
    rivals: Rivals, view: TierView, comparisons: Sequence[Comparison]
) -> Iterator[Proposal]:
    """The best of some constraints on pairs of segments, such as Agree."""
    if not comparisons:
        return
    groups = view.search.groups[2]
    counts = np.array(rivals.ngrams(groups, 2))[:, groups][:, :, groups]  # (2, labels, labels)
    lost, gained = np.array([counts[:, found.pairs].sum(axis=1) for found in comparisons]).T
    merits = view.search.criterion.merit(lost, gained, 2)
    scores = merits - np.array([found.complexity for found in comparisons]) / 2
    for place in np.argsort(-scores, kind="stable")[:_BEST_OF_EACH]:
        if merits[place] > 0:
            constraint, complexity, _ = comparisons[place]
            yield _on_surface(rivals, constraint, complexity, float(merits[place]))


def _on_surface(
    rivals: Rivals, constraint: Constraint, complexity: float, merit: float
) -> Proposal:
    """A proposal of markedness, at a higher price if the observed outputs violate it."""
    acceptor = output_acceptor(constraint, rivals.machine.edits, rivals.machine.silent)
    violated = acceptor.total(rivals.observed, rivals.frequencies, 1)[0]
    extra = min(np.log1p(violated), _VIOLATED)
    return Proposal(constraint, complexity + extra, merit, violated > 0)


def changes(rivals: Rivals, view: TierView) -> Iterator[Proposal]:
    """*Map for classes of changes that only rivals make."""
    edits, labels = rivals.machine.edits, rivals.contexts.inputs.labels
    chosen = (edits.kinds == KEEP) & (edits.outputs != labels[:, None])
    counts = []
    for tally in rivals.differences:
        positions, made = np.nonzero(tally * chosen > 1e-9)
        counts.append(([labels[positions], edits.outputs[made]], tally[positions, made]))
    for classes, merit in view.best(view.tabulated(counts), _BEST_OF_EACH, 2):
        text = "*Map({},{})".format(*map(view.name, classes))
        text = "Ident" if all(map(view.is_everything, classes)) else text
        yield Proposal(Constraint(text), view.complexity(classes), merit)


def narrower(
    rivals: Rivals, name: str, views: Sequence[TierView], places: Sequence[Constraint]
) -> Iterator[Proposal]:
    """A faithfulness constraint, for a class of segments and between neighbours or in a place.

    Args:
        rivals: The wrong outputs.
        name: The constraint in general, such as `Max` or `Ident[voice]`.
        views: The ways to see a segment's neighbours. The first sees no boundary but `#`.
        places: Environments to try as they stand, each with its tier.
    """
    machine, inputs = rivals.machine, rivals.inputs
    edits, labels = machine.edits, rivals.contexts.inputs.labels
    counted, inserts = Faithfulness.of(Constraint(name), edits).counts[labels], name == "Dep"
    shown = np.flatnonzero(~machine.silent[inputs.labels])
    entries = []  # for the lost and the gained edits: input positions, segments and amounts
    for tally in rivals.differences:
        positions, made = np.nonzero(tally * counted > 1e-9)
        segments = edits.outputs[made] if inserts else labels[positions]
        entries.append((shown[positions], segments, tally[positions, made]))
    if entries[1][2].sum() < _FEWEST_ERRORS:
        return

    def written(view: TierView, segment: int) -> str:
        if view.is_everything(segment):
            return name
        text = view.name(segment)
        if name == "Ident":  # a class after it would be read as its feature
            return f"*Map({text},[])"
        return name + text if text[0] in "[{" and name in ("Max", "Dep") else f"{name}({text})"

    for place in (None, *places):
        holds, suffix = np.ones(len(inputs.labels), bool), ""
        if place is not None:
            holds = Environment.of(place.text, place.tier, edits, inserts).holds(inputs)
            suffix = f" / {place.text}"
        counts = [
            ([segments], amounts * holds[positions]) for positions, segments, amounts in entries
        ]
        for (segment,), merit in views[0].best(views[0].tabulated(counts), 2):
            constraint = Constraint(
                written(views[0], segment) + suffix, place.tier if place else Tier()
            )
            complexity = views[0].complexity([segment]) + (_PLACE if place else 0)
            yield Proposal(constraint, complexity, merit)
    for view in views:
        before, after = inputs.nearest(view.seen[inputs.labels])
        left = inputs.labels[np.roll(before, 1)]
        right = inputs.labels[after if inserts else np.roll(after, -1)]
        counts = [([left[at], segments, right[at]], amounts) for at, segments, amounts in entries]
        for classes, merit in view.best(view.tabulated(counts), _BEST_OF_EACH, 3):
            sides = ["" if side == ANY else view.name(side) for side in classes[::2]]
            if any(sides) and view.is_needed(" ".join(sides)):
                text = f"{written(view, classes[1])} / {' _ '.join(sides).strip()}"
                yield Proposal(Constraint(text), view.complexity(classes) + _NEIGHBOURS, merit)


def features(rivals: Rivals, view: TierView) -> Iterator[Proposal]:
    """Ident for each feature that only rivals change."""
    edits, labels = rivals.machine.edits, rivals.contexts.inputs.labels
    totals = np.zeros((2, len(edits.marks), len(edits)))
    for total, tally in zip(totals, rivals.differences, strict=True):
        np.add.at(total, labels, tally)
    for feature in edits.symbols.features:
        constraint = Constraint(f"Ident[{feature}]")
        lost, gained = (totals * Faithfulness.of(constraint, edits).counts).sum(axis=(1, 2))
        merit = view.search.criterion.merit(lost[None], gained[None], 1)[0]
        yield Proposal(constraint, 1 + oddity(feature), float(merit))
