"""The kinds of edit that the pairs show, as the faithfulness from which GEN is narrowed to them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from fsa.arrays import Array
from fsa.mappings.edits import ADVANCE, DELETE, INSERT, KEEP, Edits
from fsa.mappings.faithfulness import Faithfulness
from fsa.mappings.repairs import counted_edits
from fsa.notation.constraints import Constraint
from fsa.segments.geometry import NODES, is_node
from maxent.mappings.induction.classes import Class, Classes, full_name, is_quality, is_usual

_RARE = 0.01  # of the changes: what is rarer is taken for an exception, and not generalised
# How much the log of the edits counts for a narrower class; and if it never surfaces unchanged.
_EVIDENCE, _ABSTRACT = 0.2, 0.6
_BUNDLE = 3  # the most features that are taken as one
_MOST_MAPS = 12
_Option = tuple[tuple[float, ...], list["Repair"], Array]


@dataclass(frozen=True, eq=False)
class Repair:
    """A faithfulness constraint with no context. GEN makes just the edits that these count.

    Attributes:
        head: `Max`, `Dep`, `Linearity`, `Ident[F]` or `*Map`.
        target: The segments that are edited; for `Dep`, those that are inserted.
        result: For `*Map`, what they become.
        feature: F.
    """

    head: str
    target: Class
    result: Class | None = None
    feature: str = ""

    def text(self, target: Class | None = None, result: Class | None = None) -> str:
        """The constraint in the notation, or that for a part of its targets or its results."""
        name, result = (target or self.target).name, result or self.result
        if result:
            return f"{self.head}({name},{result.name})"
        if name == "[]":
            return self.head
        return self.head + (name if name[0] in "[{" and not self.feature else f"({name})")

    def counts(self, edits: Edits) -> Faithfulness:
        """What it counts."""
        return Faithfulness.of(Constraint(self.text()), edits)


def attested_repairs(tally: Array, edits: Edits, classes: Classes) -> list[Repair]:
    """Few and plain constraints whose GEN makes every edit of a (labels, edits) tally."""
    found = []
    inputs = tally[:, ~edits.inserts].sum(axis=1)
    for head, kind in ("Max", DELETE), ("Linearity", ADVANCE):
        if (counts := tally[:, edits.kinds == kind].sum(axis=1)).any():
            major = (c for c in classes.major.values() if not counts[~c.members].any())
            found.append(
                Repair(head, next(major, classes.every) if kind == DELETE else classes.every)
            )
    inserted = np.bincount(edits.outputs, tally.sum(axis=0) * (edits.kinds == INSERT))
    for whole in list(classes.major.values()) or [classes.every]:
        if (members := whole.members & (inserted > 0)).any():
            listed = classes.listing(members) if members.sum() < 3 else []
            found.append(Repair("Dep", next(iter(listed), whole)))
    changes = np.zeros((len(tally),) * 2)
    changes[:, edits.outputs[edits.kinds == KEEP]] = tally[:, edits.kinds == KEEP]
    surfaces = changes.sum(axis=0) > 0
    np.fill_diagonal(changes, 0)
    return [*_Changes(changes, inputs, surfaces, edits, classes).repairs(), *found]


@dataclass(frozen=True, eq=False)
class _Changes:
    """How often each segment becomes each other one, is in an input, and whether it is kept."""

    counts: Array
    inputs: Array
    surfaces: Array
    edits: Edits
    classes: Classes

    def repairs(self) -> list[Repair]:
        """Ident for features, by greedy set cover of the changes; and *Map for what is left."""
        common = self.counts > _RARE * self.counts.sum() / max(np.count_nonzero(self.counts), 1)
        worth, chosen = np.log1p(self.counts) * common, list[Repair]()
        made = np.zeros(common.shape, bool)
        while options := (
            list(self._options(chosen, made, worth)) or list(self._bundles(chosen, made, worth))
        ):
            _, added, made = max(options, key=lambda option: option[0])
            chosen += added
        chosen = self._pruned(chosen)
        chosen = self._narrowed(chosen)
        return chosen + self._maps((self.counts > 0) & ~self._made(chosen))

    def _made(self, repairs: list[Repair]) -> Array:
        """(labels, labels) The changes that GEN would make."""
        made = counted_edits(self.edits, [repair.counts(self.edits) for repair in repairs], [])
        made = made[:, self.edits.keeping(np.arange(len(made)))]
        made[:, 0] = False
        return made & ~np.eye(len(made), dtype=bool)

    def _counted(self, repair: Repair) -> Array:
        """(labels, labels) The changes that violate a constraint."""
        kept = self.edits.keeping(np.arange(len(self.counts)))
        return repair.counts(self.edits).counts[:, kept] > 0

    def _options(self, chosen: list[Repair], made: Array, worth: Array) -> Iterator[_Option]:
        """Each further Ident that covers more: its merits, itself, and the changes then made."""
        symbols, classes, left = self.edits.symbols, self.classes, (worth > 0) & ~made
        before, after = np.nonzero(left)
        differing = (symbols.values[before] != symbols.values[after]).T  # (features, changes)
        flips = (symbols.values[before] * symbols.values[after] < 0).T
        has_place = is_node(symbols, "place") and len(self._place) > 1
        used = {(repair.feature, repair.target.name) for repair in chosen}
        for whole in list(classes.major.values()) or [classes.every]:
            for feature, differs, flipped in zip(symbols.features, differing, flips, strict=True):
                own = whole.members[before]
                if whole.name == "[V]" and feature in self._place:
                    continue
                name = "place" if has_place and feature in self._place else feature
                if (differs & own).any() and (name, whole.name) not in used:
                    added = [Repair(f"Ident[{name}]", whole, feature=name)]
                    wider = self._made(chosen + added)
                    gain = worth[wider].sum() - worth[made].sum()
                    is_apt = is_usual(feature) and (whole.name == "[V]" or not is_quality(feature))
                    share = (flipped & own & wider[before, after]).sum()
                    if gain > 1e-9:
                        yield (round(gain, 6), is_apt, share, -wider.sum()), added, wider

    def _bundles(self, chosen: list[Repair], made: Array, worth: Array) -> Iterator[_Option]:
        """The same for features that only change together, as those of a tone do."""
        symbols, (before, after) = self.edits.symbols, np.nonzero((worth > 0) & ~made)
        differences = symbols.values[before] != symbols.values[after]  # (changes, features)
        for differs, count in zip(*np.unique(differences, axis=0, return_counts=True), strict=True):
            if count > 1 and 1 < differs.sum() <= _BUNDLE:
                names = list(compress(symbols.features, differs))
                added = [Repair(f"Ident[{','.join(names)}]", self.classes.every, feature=names[0])]
                wider = self._made(chosen + added)
                if (gain := worth[wider].sum() - worth[made].sum()) > 1e-9:
                    yield (round(gain, 6), -wider.sum()), added, wider

    @property
    def _place(self) -> list[str]:
        return [f for f in self.edits.symbols.features if full_name(f) in NODES["place"]]

    def _pruned(self, chosen: list[Repair]) -> list[Repair]:
        """Without any that the later ones made needless."""
        needed = self._made(chosen) & (self.counts > 0)
        for repair in list(chosen):
            others = [other for other in chosen if other is not repair]
            if others and self._made(others)[needed].all():
                chosen = others
        return chosen

    def _narrowed(self, chosen: list[Repair]) -> list[Repair]:
        """Each for the class that best accounts for its being just these segments that change.

        That is the size principle (Tenenbaum and Griffiths 2001). The class has what they become
        too, as a language that changes t to d may change d to t; but an archiphoneme is no result.
        """
        made, chosen = self._made(chosen), list(chosen)
        for place, repair in enumerate(chosen):
            own = made & self._counted(repair)
            shown = self.counts * own
            members = shown.any(axis=1)
            if not members.any():
                continue
            members |= shown[self.surfaces].any(axis=0) & repair.target.members
            chances = self.inputs * own.any(axis=1)
            options = [
                c
                for c in self.classes.holding(members)
                if not (c.members & ~repair.target.members).any()
            ]
            strength = _EVIDENCE if shown[self.surfaces].any() else _ABSTRACT
            evidence = strength * np.log1p(shown.sum())
            best = min(options, key=lambda c: c.length + evidence * np.log(chances @ c.members))
            chosen[place] = replace(repair, target=best)
            plain = [
                *chosen[:place],
                replace(repair, target=self.classes.every),
                *chosen[place + 1 :],
            ]
            made = self._made(chosen)
            is_alike = np.array_equal(
                self._counted(plain[place]) & made, self._counted(chosen[place]) & made
            )
            if is_alike and np.array_equal(self._made(plain), made):
                chosen = plain
        return list({repair.text(): repair for repair in chosen}.values())

    def _maps(self, left: Array) -> list[Repair]:
        """*Map for some (labels, labels) changes: one for each result, or for many just one."""

        def tightest(members: Array) -> Class:
            return min(self.classes.holding(members), key=lambda c: c.members.sum())

        results = np.flatnonzero(left.any(axis=0))
        if len(results) > _MOST_MAPS:
            return [Repair("*Map", tightest(left.sum(axis=1) > 0), tightest(left.sum(axis=0) > 0))]
        lone = np.eye(len(left), dtype=bool)
        maps = (Repair("*Map", tightest(left[:, b]), tightest(lone[b])) for b in results)
        return sorted(maps, key=Repair.text)
