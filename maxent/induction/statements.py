"""Learned constraints as a grammar would state them: plainly, and with a sentence for each."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from fsa.arrays import Array
from fsa.models.grammar import Grammar
from fsa.notation.constraints import Constraint
from fsa.notation.parser import tokens
from maxent.induction.class_names import ClassNames
from maxent.induction.frequencies import FAMILY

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
    symbols = names.symbols
    on_tier, labels = constraint.tier.members(symbols), np.arange(len(symbols) + 1)
    classes = [np.isin(labels, some) for some in constraint.pattern(symbols).classes()]
    opens, closes = (not classes[end][1:].any() for end in (0, -1))
    inside = slice(opens, len(classes) - closes)
    inner, places = classes[inside], places_of(constraint)[inside]
    how = "never" if ratio == 0 else "almost never" if ratio <= BAN else "tend not to"
    whole = np.ones_like(on_tier)
    tier = "a segment" if on_tier.all() else names.phrase(on_tier, whole, constraint.tier.criteria)
    if not inner:
        return f"Words {how} lack {tier}."
    if opens and closes and places == ["[]"]:
        return f"Words {how} have {tier} just once."
    phrases = [names.phrase(c, on_tier, place) for c, place in zip(inner, places, strict=True)]
    for end in {0, len(classes) - 1}:
        if classes[end][0] and classes[end][1:].any():
            phrases[end - opens] += " (or the word's edge)"
    verb = [["have", "end in"], ["begin with", "consist of"]][opens][closes]
    said = f"{how} {verb} {' followed by '.join(phrases)}."
    said = f"Words {said}" if on_tier.all() else f"Skipping what is not {tier}, words {said}"
    # A mere tendency may have the shape of a rule that the language lacks.
    usual = "" if opens or ratio > BAN else _usual_name(inner, closes, on_tier, names)
    return f"{usual}: {said[0].lower()}{said[1:]}" if usual else said


def _usual_name(classes: list[Array], final: bool, on_tier: Array, names: ClassNames) -> str:
    """The textbook's name for a constraint against these classes in a row, if there is one."""
    kinds = [names.standard(members, on_tier) for members in classes]
    if final:
        devoiced = kinds in (["voiced obstruent"], ["voiced stop"], ["voiced stop or affricate"])
        return "Final devoicing" if devoiced else ""
    if len(classes) != 2 or None in kinds:
        return ""
    if on_tier.all() and kinds == ["vowel", "vowel"]:
        return "No hiatus"

    def differ(feature: str) -> bool:
        if not names.symbols.find_feature(feature):
            return False
        first, second = (names.symbols.feature(feature)[c & names.common] for c in classes)
        return bool((np.outer(first, second) < 0).all())

    if on_tier.all():
        obstruents = all(names.lies_in(members, "obstruent") for members in classes)
        return "Voicing agreement" if obstruents and differ("voice") else ""
    harmony = names.lies_in(on_tier, "vowel") and any(map(differ, ("back", "front", "round")))
    return "Vowel harmony" if harmony else ""
