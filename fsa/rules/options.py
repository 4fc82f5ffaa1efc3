"""The words that say how a rule applies, such as (optional) and (iterative)."""

from __future__ import annotations

import re
from dataclasses import replace

from fsa.errors import InputError, notify
from fsa.notation.rewriting import Direction
from fsa.rules.rule import OrderedRule, Term
from fsa.rules.sounds import WORD_MARK
from fsa.segments.prosody import is_prosodic

_OPTIONS = {
    "optional": r"opt(?:ional(?:ly)?|\.)?",
    "obligatory": r"obligatory",
    "disjunctive": r"disjunctive(?:ly)?",
    "iterative": r"iterative(?:ly)?",
    "simultaneous": r"simultaneous(?:ly)?",
    "left to right": r"left[- ]to[- ]right|rightwards?|ltr",
    "right to left": r"right[- ]to[- ]left|leftwards?|rtl",
}
_MANNERS = {"iterative", "simultaneous", "left to right", "right to left"}
_OPTION = f"(?:{'|'.join(_OPTIONS.values())})"
_SOME = rf"{_OPTION}(?:[,;\s]+{_OPTION})*"
_OPTION_LIST = re.compile(rf"[(\[]\s*{_SOME}\s*[)\]]|^\s*{_SOME}\s*:|[,;\s]\s*{_SOME}\s*$", re.I)


def blanked(line: str, found: re.Match[str]) -> str:
    """The line with spaces for a match, which keep the columns as they were."""
    return line[: found.start()] + " " * len(found[0]) + line[found.end() :]


def split_options(line: str) -> tuple[str, set[str]]:
    """The line without its options, and those."""
    options: set[str] = set()
    while found := _OPTION_LIST.search(line):
        line, options = blanked(line, found), options | _options_in(found[0])
    return line, options


def with_options(rule: OrderedRule, options: set[str], place: str) -> OrderedRule:
    """The rule as its options have it apply. `place` is what a notice calls its line."""
    for unsaid in sorted(_options_in(rule.name) - options - {"obligatory", "simultaneous"}):
        notify(f"{place}: a name does not change a rule; end the line in ({unsaid}) for that")
    if {"optional", "obligatory"} <= options:
        raise InputError("a rule is optional or obligatory; remove one")
    rule = replace(rule, optional="optional" in options)
    if "disjunctive" in options or (_counts_from_an_edge(rule) and not options & _MANNERS):
        return _disjunctive(rule, options)
    return replace(rule, direction=_direction(options, rule.contexts, place))


def _options_in(text: str) -> set[str]:
    return {name for name, own in _OPTIONS.items() if re.search(rf"\b(?:{own})(?!\w)", text, re.I)}


def _has_parentheses(side: Term) -> bool:
    return any(term.kind == "?" for term in side.walk())


def _counts_from_an_edge(rule: OrderedRule) -> bool:
    """Whether it places stress or tone by a context such as _ C0 (V C0) #."""
    results = (term for _, result in rule.changes for term in result)
    return any(is_prosodic(name) for term in results for name in term.features) and any(
        _has_parentheses(side) and any(term.text == WORD_MARK for term in side.walk())
        for sides in rule.contexts
        for side in sides
    )


def _disjunctive(rule: OrderedRule, options: set[str]) -> OrderedRule:
    """The longest reading of the parentheses comes first, so the target farthest from them does."""
    left, right = (any(map(_has_parentheses, sides)) for sides in zip(*rule.contexts, strict=True))
    if left == right or options & _MANNERS:
        raise InputError(
            "a disjunctive rule has parentheses on one side of _, and no direction; write it so, "
            "or end it in (simultaneous) to change every target"
        )
    return replace(rule, direction="right to left" if left else "left to right", disjunctive=True)


def _direction(options: set[str], contexts: tuple[tuple[Term, Term], ...], place: str) -> Direction:
    """An iterative rule moves away from the side that its context is on."""
    directions: list[Direction] = ["simultaneous", "left to right", "right to left"]
    given = [direction for direction in directions if direction in options]
    if len(given) > 1 or {"simultaneous", "iterative"} <= options:
        raise InputError("a rule is simultaneous, left to right or right to left; choose one")
    if given or "iterative" not in options:
        return given[0] if given else "simultaneous"
    left, right = (
        max(2 * t.is_one_segment + (t.kind == "boundary") for side in sides for t in side.walk())
        for sides in zip(*contexts, strict=True)
    )
    if left == right > 0:
        notify(f"{place}: this goes left to right; write that, or right to left, for iterative")
    return "right to left" if right > left else "left to right"
