"""What the learner may say: the library's constraints, and at a higher price those it makes up."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import compress

import numpy as np

from fsa.arrays import Array
from fsa.errors import InputError
from fsa.mappings import library
from fsa.mappings.edits import KEEP, ROOT_MARK
from fsa.mappings.environments import Environment
from fsa.notation.constraints import Constraint, Tier
from fsa.notation.parser import segment_set
from fsa.segments.geometry import is_node, values_under
from fsa.segments.ipa import SYLLABLE_MARK
from maxent.mappings.induction.classes import Class, Classes, is_quality, is_usual, quoted
from maxent.mappings.induction.repairs import Repair
from maxent.mappings.induction.rivals import Rivals
from maxent.mappings.induction.templates import Proposal, Slot, Template, surface_length
from maxent.mappings.induction.tiers import VOWELS, suggested_tiers

# The lengths of descriptions, in features.
_STANDARD = 1.5  # a constraint of the library
_MADE_UP = 2.0  # any other, before its classes
_TIER, _EDGE, _VARIABLE, _THIRD_CLASS = 0.7, 0.5, 1.2, 0.3
_CONTEXT = float(os.environ.get("CX", 0.7))  # on top of a class that faithfulness looks at beside its segment
_OFTEN = 0.1
_PLAIN = 1.9  # a class beside a variable is no longer than this


class Proposer:
    """The constraints that are worth trying against some rivals.

    Args:
        rivals: The rivals.
        classes: The classes of their segments.
        repairs: The faithfulness that their GEN comes from.
        tiers: Tiers to try, besides those that the alternating segments suggest.

    Attributes:
        standards: The library's constraints that tell some rival from its observed output.
        templates: The kinds of constraint that may be made up.
    """

    def __init__(
        self, rivals: Rivals, classes: Classes, repairs: Sequence[Repair], tiers: Sequence[Tier]
    ) -> None:
        self.rivals, self.classes, self.repairs = rivals, classes, repairs
        self.edits = edits = rivals.machine.edits
        self.symbols = symbols = edits.symbols
        self.features = self._features()
        had = edits.marks & ~edits.roots & np.isin(np.arange(len(edits.marks)), rivals.inputs.labels)
        dots = had & np.isin(["", *symbols.segments], [SYLLABLE_MARK])
        self.joints = had & ~dots
        self.marks = [marks for marks in (dots, self.joints) if marks.any()]
        self.tiers = list(dict.fromkeys([*tiers, *suggested_tiers(rivals, classes, repairs)]))
        self.standards = list(self._standards())
        self.templates = [*self._markedness()]
        self.templates += [template for r in repairs for template in self._faithfulness(r)]

    def _features(self) -> list[str]:
        """Those of the Ident constraints, and any of a vowel that often change with them."""
        (positions, made), values = self.rivals.repairs.things, self.symbols.values
        before, after = self.rivals.inputs.labels[positions], self.edits.outputs[made]
        is_vowel = (self.edits.kinds[made] == KEEP) & self.edits.nuclei[after]
        counts = self.rivals.repairs.observed * is_vowel
        changed = counts @ (values[before] != values[after]) > _OFTEN * counts.sum()
        others = [f for f in compress(self.symbols.features, changed) if is_quality(f) and is_usual(f)]
        return list(dict.fromkeys([*(r.feature for r in self.repairs if r.feature), *others]))

    def _tier_length(self, tier: Tier) -> float:
        return _TIER * (0 if tier == Tier() else 1 if tier == VOWELS else 2)

    def _standards(self) -> Iterator[Proposal]:
        rows = [row for row in library.standards() if row.family == "segments"]
        general = [row for row in rows if row.name.endswith(library.ANY_FEATURE)]
        names = {row.name: 0.0 for row in rows if row not in general}
        names |= {row.of_feature(f).name: 0.0 for row in general for f in self.features}
        for name, extra in names.items():
            # The table may lack a feature that it names.
            with suppress(InputError):
                constraint = library.resolved(name, table=self.edits.table)
                excess, violations = self.rivals.excess(constraint)
                if (excess > 0).any():
                    length = _STANDARD + extra + float(surface_length(violations))
                    yield Proposal(constraint, length, excess.astype(np.int16))

    def _markedness(self) -> Iterator[Template]:
        """Sequences of up to three classes, on each tier and beside each kind of boundary."""
        for tier in Tier(), *self.tiers:
            seen = tier.members(self.symbols) & ~self.edits.marks
            inner, length = self.classes.on(seen), _MADE_UP + self._tier_length(tier)
            if tier != Tier():
                whole = "[V]" if tier.criteria == "[V]" else "[-word_boundary]"
                inner = [Class(whole, seen & self.classes.every.members, _EDGE), *inner]
            if not inner:
                continue
            middle, flank = Slot(inner), Slot([*self._edges(tier), *inner])
            shapes = [[middle]] * (tier == Tier()) + [[flank, flank], [flank, middle, flank]]
            templates = [self._sequences(tier, seen, slots, length) for slots in shapes]
            yield from templates
            yield from self._comparisons(templates[-2], tier, seen)
            for marks in self.marks if tier == Tier() else ():
                if not (marks & self.rivals.machine.silent).any():
                    ends = Slot(self._boundaries(marks))
                    for slots in [ends, middle], [middle, ends], [middle, middle, ends], [ends, middle, middle], [middle, ends, middle]:
                        yield self._sequences(tier, seen | marks, slots, length)

    def _edges(self, tier: Tier) -> list[Class]:
        """The word's edge; and that or a consonant, which is where a coda is with no syllables."""
        edge = Class("#", self.symbols.boundary, _EDGE)
        if tier != Tier() or "C" not in self.classes.major:
            return [edge]
        return [edge, Class("([C] | #)", edge.members | self.classes.major["C"].members, 1.6 * _EDGE)]

    def _boundaries(self, marks: Array) -> list[Class]:
        """Some marks, and those or the word's edge."""
        both = marks | self.symbols.boundary
        names = [segment_set(sorted(self.symbols.members(own)), ",") for own in (both, marks)]
        if marks.sum() == 1:
            names[1] = quoted(self.symbols.members(marks)[0])
        return [Class(names[0], both, _EDGE), Class(names[1], marks, 1.1 * _EDGE)]

    def _sequences(self, tier: Tier, seen: Array, slots: list[Slot], length: float) -> Template:
        contrast = self.rivals.ngrams(seen, len(slots))
        counted = np.ones(contrast.things.shape[1], bool)
        length += _THIRD_CLASS * (len(slots) == 3)

        def write(*classes: Class) -> Constraint:
            return Constraint("*" + " ".join(c.name for c in classes).replace("] [", "]["), tier)

        return Template(contrast, counted, contrast.things, slots, length, write)

    def _comparisons(self, bigrams: Template, tier: Tier, seen: Array) -> Iterator[Template]:
        """Agreement and its opposite, in each feature that changes, between two plain classes."""
        is_mixed = sum((c.members & seen).any() for c in self.classes.major.values()) > 1
        whole = Class("[]", seen & self.classes.every.members, float(is_mixed))
        natural = {c.name for c in self.classes.natural}
        plain = [c for c in self.classes.on(seen) if c.name in natural and c.length <= _PLAIN]
        features = {feature: plain for feature in self.features}
        if is_node(self.symbols, "segment") and tier in (Tier(), VOWELS):
            features["segment"] = [c for c in plain if c.name in ("[V]", "[C]")]
        for feature, classes in features.items():
            values = values_under(self.symbols, feature)
            # A variable says nothing of a class that has only one value.
            varying = (c for c in classes if len(set(values[c.members].tolist()) - {0}) > 1)
            slot, (left, right) = Slot([whole, *varying]), values[bigrams.labels]
            for sign, counted in ("-", left != right), ("", left == right):
                yield replace(
                    bigrams,
                    counted=counted & (left != 0) & (right != 0),
                    slots=[slot, slot],
                    length=bigrams.length + _VARIABLE * (sign == ""),
                    write=partial(self._comparison, feature, sign, tier),
                    _made={},
                )

    def _comparison(self, feature: str, sign: str, tier: Tier, *classes: Class) -> Constraint:
        left, right = (c.name[:-1] + "," * (c.name != "[]") for c in classes)
        text, name = f"*{left}α{feature}]{right}{sign}α{feature}]", ""
        if sign and left == right == "[" and tier != Tier():
            name = f"Agree[{feature}] (tier={tier.name})"
        return Constraint(text, tier, name)

    def _faithfulness(self, repair: Repair) -> Iterator[Template]:
        """The constraint for some of its segments: in a position, or between neighbours."""
        contrast, inputs, inserts = self.rivals.repairs, self.rivals.inputs, repair.head == "Dep"
        positions, made = contrast.things
        before, after = inputs.labels[positions], self.edits.outputs[made]
        counted = repair.counts(self.edits).counts[before, made] > 0
        edited = after if inserts else before
        targets = Slot([repair.target._replace(length=0), *self._parts(repair.target, edited[counted])])
        anything = Class("", np.ones(len(self.edits.marks), bool), 0)
        results = [anything]
        if repair.feature:
            parts = self._parts(self.classes.every, after[counted])
            results += [c._replace(length=c.length + _CONTEXT) for c in parts]

        places = self._places()
        holds = [Environment.of(p.text, p.tier, self.edits, inserts).holds(inputs) for p, _ in places]
        codes, labels = np.unique(np.array(holds)[:, positions].T, axis=0, return_inverse=True)
        where = [Class("", np.ones(len(codes), bool), 0)]
        where += [Class(str(i), codes[:, i], length) for i, (_, length) in enumerate(places)]

        def in_position(place: Class, target: Class, result: Class) -> Constraint:
            text = repair.text(target, result if result.name else None)
            context = places[int(place.name)][0] if place.name else None
            return named(Constraint(f"{text} / {context.text}", context.tier) if context else Constraint(text), context.name if context else "")

        slots = [Slot(where), targets, Slot(results)]
        things = np.array([labels.ravel(), edited, after])
        yield Template(contrast, counted, things, slots, _STANDARD, in_position, False)

        def between(tier: Tier, left: Class, target: Class, right: Class) -> Constraint:
            context = f" / {f'{left.name} _ {right.name}'.strip()}" * bool(left.name + right.name)
            return named(Constraint(repair.text(target) + context, tier if context else Tier()))

        def beside(tier: Tier, context: str, neighbour: Class, result: Class) -> Constraint:
            return Constraint(f"{repair.text(None, result)} / {context.format(neighbour.name)}", tier)

        for tier, marks, sides in self._neighbourhoods(repair, anything):
            seen = tier.members(self.symbols) & ~self.edits.marks | marks
            previous, following = inputs.nearest(seen[inputs.labels])
            left = inputs.labels[np.roll(previous, 1)][positions]
            right = inputs.labels[following if inserts else np.roll(following, -1)][positions]
            slots, length = [sides[0], targets, sides[1]], _STANDARD + self._tier_length(tier)
            things, write = np.array([left, edited, right]), partial(between, tier)
            yield Template(contrast, counted, things, slots, length, write, False)
            if results[1:] and not marks.any():
                slots = [Slot(sides[0].classes[1:]), Slot(results[1:])]
                for context, neighbours in ("{} _", left), ("_ {}", right):
                    things, write = np.array([neighbours, after]), partial(beside, tier, context)
                    yield Template(contrast, counted, things, slots, length, write, False)

    def _parts(self, whole: Class, labels: Array) -> list[Class]:
        """The classes within another that part some labels."""
        had = np.isin(np.arange(len(whole.members)), labels)
        inside = (c for c in (*self.classes.natural, *self.classes.lone.values()) if not (c.members & ~whole.members).any())
        found: dict[bytes, Class] = {}
        for c in sorted(inside, key=lambda c: c.length):
            if (c.members & had).any() and (had & ~c.members).any():
                found.setdefault((c.members & had).tobytes(), c)
        return list(found.values())

    def _places(self) -> list[tuple[Constraint, float]]:
        """The positions that faithfulness favours, as environments, with their lengths."""
        found = [(Constraint("# _"), 0.5), (Constraint("_ #"), 0.7)]
        if "V" in self.classes.major:
            vowels = Tier("[V]", "[V]")
            found += [(Constraint("_ [V]"), 0.5), (Constraint("# _", vowels), 0.7), (Constraint("_ #", vowels), 1.2)]
        if self.joints.any():
            joints = segment_set(sorted(self.symbols.members(self.joints)), ",")
            inside = f"{{^{joints[1:]}*"
            found += [(Constraint(f"{joints} []* _"), 0.7), (Constraint(f"_ {inside} #"), 0.7), (Constraint(f"_ []* {joints}"), 0.8)]
            found += [(Constraint(f"# {inside} _"), 0.6)]
            if ROOT_MARK in self.symbols.segments:
                root = library.resolved("Max-Root").text.partition("/ ")[2]
                with suppress(InputError):
                    Environment.of(root, Tier(), self.edits, False)
                    found += [(Constraint(root, name="Root"), 0.3)]
        return found

    def _neighbourhoods(
        self, repair: Repair, anything: Class
    ) -> Iterator[tuple[Tier, Array, tuple[Slot, Slot]]]:
        """The ways to see what is beside a segment: a tier, marks, and each side's classes."""
        no_marks = np.zeros_like(self.edits.marks)
        tiers, had = [Tier()], np.isin(np.arange(len(no_marks)), self.rivals.repairs.things[:0])
        if is_quality(repair.feature) or repair.target.name == "[V]":
            tiers += [tier for tier in self.tiers if tier == VOWELS]
        if tiers[1:] and repair.feature:  # a trigger of harmony is seen past archiphonemes
            specified = self.classes.major["V"].members & (self.symbols.feature(repair.feature) != 0)
            if not specified[repair.target.members].any():
                tiers += [Tier(c.name, c.name) for c in self.classes.listing(specified) if c.name[0] == "{"]
        for tier in tiers:
            seen = tier.members(self.symbols)
            if seen.any():
                beside = [*self._edges(tier), *self.classes.on(seen)]
                side = Slot([anything, *(c._replace(length=c.length + _CONTEXT) for c in beside)])
                yield tier, no_marks, (side, side)
                for marks in self.marks if tier == Tier() else ():
                    ends = Slot([c._replace(length=c.length + _CONTEXT) for c in self._boundaries(marks)])
                    yield tier, marks, (ends, side)
                    yield tier, marks, (side, ends)


def named(constraint: Constraint, position: str = "") -> Constraint:
    """Faithfulness under the library's name for it, if that has one."""
    head = constraint.text.partition(" /")[0]
    if position:
        kind = head.split("[")[0].split("(")[0].split("{")[0]
        return replace(constraint, name=f"{kind}-{position}{head[len(kind) :]}")
    rows = (row for row in library.standards() if row.notation == constraint.notation != row.name)
    return replace(constraint, name=next((row.name for row in rows), ""))
