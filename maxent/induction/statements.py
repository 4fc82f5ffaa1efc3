"""Learned constraints as a grammar would state them: plainly, and with a sentence for each."""

from __future__ import annotations

import re
from dataclasses import replace

import numpy as np

from fsa.arrays import Array
from fsa.models.grammar import Grammar
from fsa.notation.constraints import Constraint
from fsa.notation.parser import tokens
from fsa.segments.inventory import Inventory
from maxent.induction.frequencies import FAMILY
from maxent.phonotactics.class_names import ALL_BUT, ClassNames
from maxent.phonotactics.standard_classes import NUCLEUS

BAN = 0.05
"""The greatest O/E of a ban. A constraint with more exceptions is a tendency."""
KINDS = "given", "ban", "tendency", "frequency"
_SEGMENT = "[-word_boundary]"


def stated(grammar: Grammar, expected_before: Array, names: ClassNames) -> Grammar:
    """The grammar with each constraint's kind, O/E and sentence among the columns of `show`.

    `expected_before` has the E of each learned constraint, and NaN for the others.
    """
    ratios = grammar.details["observed"] / expected_before
    apart = any(constraint.family == FAMILY for constraint in grammar.constraints)
    kinds, sentences = [], []
    for constraint, ratio in zip(grammar.constraints, ratios, strict=True):
        if np.isnan(ratio):
            is_frequency = constraint.family == FAMILY or (apart and constraint.text == "*[]")
            kinds.append("frequency" if is_frequency else "given")
            sentences.append("")
        else:
            kinds.append("ban" if ratio <= BAN else "tendency")
            sentences.append(sentence(constraint, names, ratio))
    counts = {name: grammar.details[name] for name in ("observed", "expected")}
    said = {"kind": kinds, "oe": ratios, "statement": sentences}
    details = said | counts | {"expected_before": expected_before} | grammar.details
    return replace(grammar, details=details)


def in_reading_order(grammar: Grammar) -> Grammar:
    """A `stated` grammar by kind. Shorter constraints lead, and then those that rule out most."""
    details = grammar.details

    def rank(place: int) -> tuple[float, ...]:
        kind = KINDS.index(details["kind"][place])
        if np.isnan(spared := details["expected_before"][place] - details["observed"][place]):
            return (kind,)
        return kind, sum(p != "#" for p in places_of(grammar.constraints[place])), -spared

    order = sorted(range(grammar.parameters), key=rank)
    moved = np.argsort(order).astype(np.int32)
    return replace(
        grammar,
        constraints=tuple(grammar.constraints[place] for place in order),
        weights=grammar.weights[order],
        parts=tuple(replace(part, parameters=moved[part.parameters]) for part in grammar.parts),
        details={
            name: cells[order] if isinstance(cells, np.ndarray) else [cells[i] for i in order]
            for name, cells in details.items()
        },
    )


def places_of(learned: Constraint) -> list[str]:
    """The notation of each class in a sequence of classes."""
    return [text for _, text, _ in tokens(learned.text[1:])]


def classes_of(learned: Constraint, symbols: Inventory) -> Array:
    """(places, labels) The members of each class in a sequence of classes."""
    labels = np.arange(len(symbols) + 1)
    return np.array([np.isin(labels, some) for some in learned.pattern(symbols).classes()])


def plainest(learned: Constraint, names: ClassNames) -> Constraint:
    """A sequence of classes in its plainest form, which is the same for all common segments."""
    places = places_of(learned)
    # Something always precedes and follows a segment, and what is inside a word is a segment.
    for end in 0, -1:
        if len(places) > 1 and places[end] == "[]" and not {"[]", "#"} & {places[1 + 3 * end]}:
            del places[end]
    places[1:-1] = ["[]" if place == _SEGMENT else place for place in places[1:-1]]
    on_tier = learned.tier.members(names.symbols)
    places = [p if p in ("[]", "#", _SEGMENT) else names.notation(p, on_tier) for p in places]
    spaced = any(place[0] not in "[#" for place in places)
    return replace(learned, text="*" + (" " if spaced else "").join(places))


def sentence(constraint: Constraint, names: ClassNames, ratio: float) -> str:
    """What a sequence of classes says, given its O/E, after its usual name if it has one."""
    on_tier, classes = constraint.tier.members(names.symbols), classes_of(constraint, names.symbols)
    opens, closes = (not classes[end][1:].any() for end in (0, -1))
    inside = slice(opens, len(classes) - closes)
    inner, places = classes[inside], places_of(constraint)[inside]
    how = "never" if ratio == 0 else "almost never" if ratio <= BAN else "tend not to"
    member = "any segment" if on_tier.all() else names.of_tier(constraint.tier, plural=False)
    if not places:
        return f"Words {f'{how} lack' if ratio <= BAN else 'tend to have'} {member}."
    is_count = set(places) <= {"[]", _SEGMENT} and (opens or not inner[[0, -1], 0].any())
    if opens == closes and is_count:
        times = {1: "once", 2: "twice"}.get(len(places), f"{len(places)} times")
        return f"Words {how} have {member} {f'just {times}' if opens else f'{times} or more'}."
    phrases = [
        member if (c >= on_tier & names.common).all() else names.phrase(c, on_tier, place)
        for c, place in zip(inner, places, strict=True)
    ]
    for end in {0, len(classes) - 1}:
        if classes[end][0] and classes[end][1:].any():
            phrases[end - opens] += " (or the word's edge)"
    sequence = " followed by ".join(phrases)
    if len(classes) == len(phrases) == 2 and phrases[0].startswith(ALL_BUT):
        sequence = f"{phrases[1]} after {phrases[0]}"
    verb = [["have", "end in"], ["begin with", "consist of just"]][opens][closes]
    said = f"words {how} {verb} {sequence}."
    if not on_tier.all():
        said = f"looking only at {names.of_tier(constraint.tier)}, {said}"
    # A mere tendency may have the shape of a rule that the language lacks.
    if ratio <= BAN and (usual := usual_name(constraint, names)):
        return f"{usual}: {said}"
    return said[0].upper() + said[1:]


def usual_name(constraint: Constraint, names: ClassNames) -> str:
    """The textbook's name for a sequence of two classes, if there is one."""
    on_tier, classes = constraint.tier.members(names.symbols), classes_of(constraint, names.symbols)
    if len(classes) != 2 or classes[0][0]:
        return ""
    kinds = [names.standard(members, on_tier) for members in classes]
    if classes[1][0]:
        voiced = "voiced obstruent", "voiced stop", "voiced stop or affricate"
        is_final = on_tier.all() and not classes[1][1:].any()
        return "Final devoicing" if is_final and kinds[0] in voiced else ""
    if on_tier.all() and set(kinds) <= {"vowel", NUCLEUS}:
        return "No hiatus"
    opposed = names.disagreements(*classes)

    def differ(feature: str) -> bool:
        return names.symbols.find_feature(feature) in opposed

    if on_tier.all():
        # Other classes may differ in voice by accident.
        obstruents = None not in kinds and all(names.lies_in(c, "obstruent") for c in classes)
        return "Voicing agreement" if obstruents and differ("voice") else ""
    # Central vowels differ from back ones too, and a class of high vowels may happen to be rounded.
    backness = "front" if names.symbols.find_feature("front") else "back"
    harmony = (differ(backness) and re.search("front|back", constraint.text)) or (
        differ("round") and re.search("round|labial", constraint.text)
    )
    # A lone trigger, or an odd set of them, is more often the first half of a diphthong.
    has_triggers = kinds[0] is not None and names.size(classes[0] & names.common) > 1
    return "Vowel harmony" if harmony and has_triggers and names.lies_in(on_tier, NUCLEUS) else ""
