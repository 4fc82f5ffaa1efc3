"""The narrower faithfulness that the learner may use: for a class, a position or neighbours."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from fsa.arrays import Array
from fsa.errors import InputError
from fsa.mappings import library
from fsa.mappings.environments import Environment
from fsa.notation.constraints import Constraint, Tier
from fsa.notation.parser import segment_set
from maxent.mappings.induction.classes import Class, Classes, is_quality
from maxent.mappings.induction.repairs import Repair
from maxent.mappings.induction.rivals import Rivals
from maxent.mappings.induction.templates import STANDARD, Slot, Template
from maxent.mappings.induction.tiers import VOWELS, tier_length

_CONTEXT = 0.7  # added to the length of a class of neighbours or of results


def named(constraint: Constraint) -> Constraint:
    """Faithfulness under the library's name for it, if that has one."""
    rows = (row for row in library.standards() if row.notation == constraint.notation != row.name)
    return replace(constraint, name=next((row.name for row in rows), constraint.name))


def templates(rivals: Rivals, classes: Classes, repair: Repair) -> Iterator[Template]:
    """Constraints that count some of what a repair's does, and so leave GEN as it is."""
    edits, inputs, inserts = rivals.machine.edits, rivals.inputs, repair.head == "Dep"
    positions, made = rivals.repairs.things
    before, after = inputs.labels[positions], edits.outputs[made]
    counted, edited = repair.counts(edits).counts[before, made] > 0, after if inserts else before
    template = partial(Template, rivals.repairs, counted, strictness=0)
    anything = Class("", np.ones(len(edits.marks), bool), 0)
    parts = classes.parting(repair.target, edited[counted])
    targets = Slot([repair.target._replace(length=0), *parts])
    results = _dearer(classes.parting(classes.every, after[counted]) if repair.feature else [])

    places = _positions(rivals, classes)
    holds = [Environment.of(p.text, p.tier, edits, inserts).holds(inputs) for p in places]
    codes, kinds = np.unique(np.array(holds)[:, positions].T, axis=0, return_inverse=True)
    where = [Class(str(i), codes[:, i], length) for i, length in enumerate(places.values())]
    yield template(
        np.array([kinds.ravel(), edited, after]),
        [
            Slot([Class("", np.ones(len(codes), bool), 0), *where]),
            targets,
            Slot([anything, *results]),
        ],
        STANDARD,
        partial(_in_position, repair, list(places)),
    )
    for tier, marks, sides in _neighbourhoods(rivals, classes, repair, anything):
        seen = tier.members(edits.symbols) & ~edits.marks | marks
        previous, following = inputs.nearest(seen[inputs.labels])
        left = inputs.labels[np.roll(previous, 1)][positions]
        right = inputs.labels[following if inserts else np.roll(following, -1)][positions]
        length, write = STANDARD + tier_length(tier), partial(_between, repair, tier)
        yield template(
            np.array([left, edited, right]), [sides[0], targets, sides[1]], length, write
        )
        if results and not marks.any():
            slots = [Slot(sides[0].classes[1:]), Slot(results)]
            for context, neighbours in ("{} _", left), ("_ {}", right):
                write = partial(_beside, repair, tier, context)
                yield template(np.array([neighbours, after]), slots, length, write)


def _dearer(classes: list[Class]) -> list[Class]:
    return [c._replace(length=c.length + _CONTEXT) for c in classes]


def _in_position(
    repair: Repair, places: list[Constraint], place: Class, target: Class, result: Class
) -> Constraint:
    text = repair.text(target, result if result.name else None)
    if not place.name:
        return named(Constraint(text))
    context = places[int(place.name)]
    name = re.sub("^(Max|Ident)", rf"\1-{context.name}", text) if context.name else text
    return Constraint(f"{text} / {context.text}", context.tier, "" if name == text else name)


def _between(repair: Repair, tier: Tier, left: Class, target: Class, right: Class) -> Constraint:
    if not left.name + right.name:
        return named(Constraint(repair.text(target)))
    return Constraint(f"{repair.text(target)} / {f'{left.name} _ {right.name}'.strip()}", tier)


def _beside(repair: Repair, tier: Tier, context: str, other: Class, result: Class) -> Constraint:
    return Constraint(f"{repair.text(None, result)} / {context.format(other.name)}", tier)


def _positions(rivals: Rivals, classes: Classes) -> dict[Constraint, float]:
    """The positions that faithfulness favours (Beckman 1998), as contexts, with their lengths."""
    found = {Constraint("# _"): 0.5, Constraint("_ #"): 0.7}
    if "V" in classes.major:
        found |= {Constraint("_ [V]"): 0.5, Constraint("# _", VOWELS): 0.7}
        found |= {Constraint("_ #", VOWELS): 1.2}
    if rivals.joints.any():
        joints = segment_set(sorted(classes.symbols.members(rivals.joints)), ",")
        inside = f"{{^{joints[1:]}*"
        # All but the first morpheme, the last, all but the last, and the first.
        texts = f"{joints} []* _", f"_ {inside} #", f"_ []* {joints}", f"# {inside} _"
        found |= dict.fromkeys(map(Constraint, texts), 1.1)
        root = library.resolved("Max-Root").text.partition("/ ")[2]
        with suppress(InputError):  # the table may spell a sound with one of its boundaries
            Environment.of(root, Tier(), rivals.machine.edits, False)
            found[Constraint(root, name="Root")] = 0.3
    return found


def _neighbourhoods(
    rivals: Rivals, classes: Classes, repair: Repair, anything: Class
) -> Iterator[tuple[Tier, Array, tuple[Slot, Slot]]]:
    """The ways to see what is beside a segment: a tier, boundaries, and each side's classes."""
    tiers, vowels = [Tier()], classes.major.get("V")
    if vowels and (is_quality(repair.feature) or repair.target.name == vowels.name):
        tiers.append(VOWELS)
    if vowels and is_quality(repair.feature):  # a trigger of harmony is seen past archiphonemes
        specified = vowels.members & (classes.symbols.feature(repair.feature) != 0)
        if specified.sum() > 1 and not specified[repair.target.members].any():
            tiers += [Tier(c.name, c.name) for c in classes.listing(specified)]
    for tier in tiers:
        beside = [*classes.edges(tier == Tier()), *classes.on(tier.members(classes.symbols))]
        side = Slot([anything, *_dearer(beside)])
        yield tier, np.zeros_like(rivals.joints), (side, side)
        for marks in rivals.boundaries if tier == Tier() else ():
            ends = Slot(_dearer(classes.boundaries(marks)))
            yield tier, marks, (ends, side)
            yield tier, marks, (side, ends)
