"""Spells a rule out over an alphabet: a case for each context, change and value of a variable."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, product

import numpy as np

from fsa import limits
from fsa.errors import InputError
from fsa.machines.rewriter import TOO_MANY, Rewriter
from fsa.notation.parser import VARIABLE
from fsa.notation.rewriting import CLASH, Case, Slot, compile_rule
from fsa.rules.alphabet import Alphabet
from fsa.rules.changes import Values, carried, changed
from fsa.rules.matching import Binding, Matching
from fsa.rules.rule import Change, OrderedRule, Term
from fsa.rules.sounds import PASSED_OVER, WORD_MARK
from fsa.segments.articulation import is_vowel_letter
from fsa.segments.geometry import is_node
from fsa.segments.inventory import SIGNS
from fsa.segments.segment import Segment


class CompiledRule:
    """A rule for words that have only some labels.

    Attributes:
        rewriter: Applies it.
        failures: Under each negative label that it may write, the cause and the cure.
    """

    def __init__(self, rule: OrderedRule, alphabet: Alphabet, present: Sequence[int]) -> None:
        failures = {
            f"there are over {limits.READINGS:,} outputs; make fewer rules optional": TOO_MANY,
            "two of its contexts or values fit one place, with different results; narrow them, "
            "or write two rules": CLASH,
        }
        known, results = set(present), _Results(alphabet, failures)
        # Its results may be segments that its contexts must know, as they may be read on them.
        while True:
            cases = list(_cases(rule, alphabet, known, results))
            strings = (s for case in cases for slot in case.slots for s in slot.values())
            written = set(chain(*strings, *(case.inserted for case in cases)))
            if not (new := {label for label in written if label > 0} - known):
                break
            known |= new
        passed = alphabet.boundaries(PASSED_OVER)
        ends = alphabet.boundaries(WORD_MARK) if rule.disjunctive else None
        self.rewriter: Rewriter = compile_rule(cases, passed, rule.direction, rule.optional, ends)
        self.failures = {label: cause for cause, label in failures.items()}


def _cases(
    rule: OrderedRule, alphabet: Alphabet, present: Collection[int], results: _Results
) -> Iterator[Case]:
    total = 0
    for change, (left, right) in product(rule.changes, rule.contexts):
        matching = Matching(change, alphabet, present)
        ranges = matching.ranges([left, right])
        total += math.prod(map(len, ranges.values()))
        cure = "narrow the classes that have numbers or indices"
        limits.check(total, limits.RULE_CASES, "cases of one rule", cure)
        for values in product(*ranges.values()):
            binding = dict(zip(ranges, values, strict=True))
            sides = matching.pattern(left, binding), matching.pattern(right, binding)
            if any(side and not side.possible for side in sides):
                continue
            if not change[0]:
                yield Case(*sides, inserted=results.written(matching, change[1], (), None, binding))
            elif slots := results.slots(matching, binding):
                yield Case(*sides, slots)


class _Results:
    """What a rule writes. If it has no answer, that is a negative label, kept under its cause."""

    def __init__(self, alphabet: Alphabet, failures: dict[str, int]) -> None:
        self._alphabet, self._sounds, self._failures = alphabet, alphabet.sounds, failures
        self._changed: dict[tuple[str, str], str | int] = {}

    def slots(self, matching: Matching, binding: Binding) -> tuple[Slot, ...]:
        """The target's positions with what is written in each, or none if it matches nothing."""
        target, _ = change = matching.change
        classes, seen = [], set()
        for term in target:
            members = matching.members(term, binding) & matching.is_present
            if term.key in binding and term.key not in seen:  # so that a copy has its stress
                members &= np.arange(len(members)) == binding[term.key]
            if term.kind == "boundary":
                members &= ~self._alphabet.boundaries(WORD_MARK)[: len(members)]
            seen.add(term.key)
            classes.append(np.flatnonzero(members).tolist())
        if not all(classes):
            return ()
        return tuple(
            {label: self.written(matching, share, (term,), label, binding) for label in labels}
            for term, labels, share in zip(target, classes, self._shares(change), strict=True)
        )

    def _shares(self, change: Change) -> list[tuple[Term, ...]]:
        """The part of the result that each position gets.

        If it cannot go part by part, it all goes to the first vowel, whose stress it is to keep.
        """
        target, result = change

        def vowels(terms: tuple[Term, ...]) -> list[int]:
            own = (t.text if t.kind == "segment" else "" for t in terms)
            found = [bool(name) and self._sounds.is_nucleus(name) for name in own]
            return [i for i, term in enumerate(terms) if found[i] or "V" in term.values]

        old, new = vowels(target), vowels(result)
        has_moved = old and new and set(old).isdisjoint(new)
        is_bound = any(term.kind == "class" for term in result)
        if len(target) == len(result) and (is_bound or not has_moved):
            return [(term,) for term in result]
        return [result if place == (old or [0])[0] else () for place in range(len(target))]

    def written(
        self,
        matching: Matching,
        result: Sequence[Term],
        target: Sequence[Term],
        label: int | None,
        binding: Binding,
    ) -> tuple[int, ...]:
        """The labels for some terms of the result, in the place of a label or of nothing."""
        names, sounds, written = self._alphabet.names, self._sounds, []
        source = Segment.of(names[label - 1]) if label else Segment("")
        if target and target[0].kind == "segment":  # in á → a, the tone is not to be kept
            named = Segment.of(target[0].text)
            source = source.plain(named.stress is not None, bool(named.tone))
        elif target and target[0].marked:
            marked = "".join(target[0].marked)
            source = source.plain("stress" in marked, "tone" in marked)
        for term in (term for term in result if term.kind != "nothing"):
            own: str | int = term.text[:1] if term.kind == "boundary" else term.text
            if term.index:
                own = names[binding[term.key] - 1]
                if term.key not in matching.bound_in_target and sounds.adds_prosody:
                    own = Segment.of(own).plain().name
            try:
                if term.kind == "segment" or (
                    term.index and term.key not in matching.bound_in_target
                ):
                    own = carried(sounds, source, str(own))
                    source = source.plain() if sounds.is_nucleus(own) else source
            except InputError as error:
                return (self._failure(error),)
            if term.kind == "class":
                old = target[0].marked if target and not term.index and term.text else ()
                own = self._change(
                    matching,
                    str(own) if term.index else names[(label or 0) - 1],
                    term,
                    old,
                    binding,
                )
            written.append(self._alphabet.label(own) if isinstance(own, str) else own)
        return tuple(written)

    def _change(
        self, matching: Matching, name: str, term: Term, marks: Sequence[str], binding: Binding
    ) -> str | int:
        """A segment with a term's values, and without the target's `marks`: Vː → V shortens."""
        if any(map(matching.is_ipa_place, term.features)) and is_vowel_letter(
            Segment.of(name).base[0]
        ):
            return name
        values, preferred = self._values(matching, term, binding)
        for mark in marks:
            column = matching.inventory.features.index(mark[1:])
            values = {column: -SIGNS[mark[0]], **values} if mark != "-mainstress" else values
        key = name, repr((values, preferred))
        if key not in self._changed:
            try:
                self._changed[key] = changed(self._sounds, name, values, preferred)
            except InputError as error:
                self._changed[key] = self._failure(error)
        return self._changed[key]

    def _values(self, matching: Matching, term: Term, binding: Binding) -> tuple[Values, Values]:
        """What a result must have, and what it should have if some segment does."""
        inventory, values, preferred = matching.inventory, dict[int, int](), dict[int, int]()
        for value in (value for value in term.values if value not in ("C", "V")):
            variable = VARIABLE.fullmatch(value)
            name, sign = (variable[3], 0) if variable else (value[1:], SIGNS[value[0]])
            if variable and is_node(inventory, name):
                example = inventory.values[binding[variable[2]]].tolist()
                values |= {column: example[column] for column in matching.node_columns(name)}
                preferred |= {
                    column: example[column] for column in matching.node_columns(name, True)
                }
                continue
            if variable:
                sign = binding[variable[2]] * (-1 if variable[1] else 1)
            is_privative = not (self._sounds.plain.feature(name) < 0).any()
            values[inventory.features.index(name)] = max(sign, 0) if is_privative else sign
        return values, preferred

    def _failure(self, error: InputError) -> int:
        return self._failures.setdefault(error.message, -1 - len(self._failures))
