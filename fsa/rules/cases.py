"""Spells a rule out over an alphabet: a case for each context, change and value of a variable."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import product

import numpy as np

from fsa import limits
from fsa.arrays import Array, numbered, row_keys
from fsa.errors import InputError
from fsa.machines.rewriter import TOO_MANY, Rewriter
from fsa.notation.parser import VARIABLE, Pattern, having
from fsa.notation.rewriting import CLASH, Case, Slot, compile_rule, in_a_row
from fsa.rules.alphabet import Alphabet
from fsa.rules.changes import Values, carried, changed
from fsa.rules.rule import Change, OrderedRule, Term
from fsa.rules.sounds import PASSED_OVER, WORD_MARK
from fsa.segments.articulation import is_vowel_letter
from fsa.segments.geometry import DETAILS, features_under, is_node, values_under
from fsa.segments.inventory import SIGNS
from fsa.segments.segment import Segment

Binding = Mapping[str, int]
"""Under a variable its sign, or if it is a node's, a label with its value. Under an indexed class,
the label of its segment."""


class CompiledRule:
    """A rule for words that have only some labels.

    Attributes:
        rewriter: Applies it.
        failures: Under each negative label that it may write, the cause and the cure.
    """

    def __init__(self, rule: OrderedRule, alphabet: Alphabet, present: Sequence[int]) -> None:
        self._alphabet, self._sounds = alphabet, alphabet.sounds
        self._failures = {
            f"there are over {limits.READINGS:,} outputs; make fewer rules optional": TOO_MANY,
            "two of its contexts or values fit one place, with different results; narrow them, "
            "or write two rules": CLASH,
        }
        self._changed: dict[tuple[str, str], str | int] = {}
        self._present = set(present)
        # Its results may be segments that its contexts must know, as they may be read on them.
        while True:
            self._inventory, self._masks = alphabet.inventory, dict[tuple[str, int], Array]()
            self._is_present = np.isin(np.arange(len(alphabet.names) + 1), list(self._present))
            self._spellings: dict[str, list[int]] = {}
            for label in self._present:
                identity = self._sounds.identity(alphabet.names[label - 1])
                self._spellings.setdefault(identity, []).append(label)
            cases = list(self._cases(rule))
            results = (s for case in cases for slot in case.slots for s in slot.values())
            written = {
                i for s in (*results, *(case.inserted for case in cases)) for i in s if i > 0
            }
            if written <= self._present:
                break
            self._present |= written
        passed = alphabet.boundaries(PASSED_OVER)
        ends = alphabet.boundaries(WORD_MARK) if rule.disjunctive else None
        self.rewriter: Rewriter = compile_rule(cases, passed, rule.direction, rule.optional, ends)
        self.failures = {label: cause for cause, label in self._failures.items()}

    def _cases(self, rule: OrderedRule) -> Iterator[Case]:
        total = 0
        for change, (left, right) in product(rule.changes, rule.contexts):
            ranges = self._ranges(change, [left, right])
            total += math.prod(map(len, ranges.values()))
            cure = "narrow the classes that have numbers or indices"
            limits.check(total, limits.RULE_CASES, "cases of one rule", cure)
            for values in product(*ranges.values()):
                binding = dict(zip(ranges, values, strict=True))
                sides = self._pattern(left, binding), self._pattern(right, binding)
                if any(side and not side.possible for side in sides):
                    continue
                if not change[0]:
                    yield Case(*sides, inserted=self._written(change[1], change[0], None, binding))
                elif slots := self._slots(change, binding):
                    yield Case(*sides, slots)

    def _ranges(self, change: Change, sides: list[Term]) -> dict[str, Sequence[int]]:
        """The values of each variable, and the segments of each index that is used twice."""
        inventory, ranges = self._inventory, dict[str, Sequence[int]]()
        target, context, result = (
            [term for part in parts for term in part.walk()]
            for parts in (change[0], sides, change[1])
        )
        self._copied_nodes = {v[2] for term in result for v in _variables(term)}
        self._bound_in_target = {_key(term) for term in target if term.index}
        keys = [_key(term) for term in (*target, *context, *result)]
        for term in *target, *context:
            for _, letter, name in (variable.groups() for variable in _variables(term)):
                ranges[letter] = (1, -1)
                if is_node(inventory, name):
                    ranges[letter] = self._examples(self._node(name, letter), self._is_present)
            if term.index and keys.count(key := _key(term)) > 1:
                members = self._members(term, None) & self._is_present
                if key not in self._bound_in_target:
                    known = ranges.get(key, ())
                    members[list(known)] = True
                    ranges[key] = self._examples(np.array(inventory.base_labels), members)
                elif key not in ranges:
                    ranges[key] = np.flatnonzero(members).tolist()
        return ranges

    @staticmethod
    def _examples(values: Array, members: Array) -> list[int]:
        """One of the `members` for each of the (labels,) values but 0."""
        labels = np.flatnonzero(members & (values != 0))
        return list(dict(zip(values[labels].tolist(), labels.tolist(), strict=True)).values())

    def _node(self, name: str, letter: str) -> Array:
        """(labels,) A node's values. One that is copied has its details too: n is ɱ before f."""
        coarse = values_under(self._inventory, name)
        if self._is_ipa_place(name):
            has_one = (self._inventory.values[:, self._node_columns(name)] > 0).any(axis=1)
            coarse = coarse * (has_one & self._having("C", None))
        if letter not in self._copied_nodes:
            return coarse
        details = self._inventory.values[:, self._node_columns(name, with_details=True)]
        return (numbered(row_keys(details))[0] + 1) * (coarse != 0)

    def _is_ipa_place(self, name: str) -> bool:
        """Without a table, place is what consonants share: no vowel takes it, nor h gives it."""
        return name.lower() == "place" and not self._sounds.table

    def _node_columns(self, name: str, with_details: bool = False) -> list[int]:
        inventory = self._inventory
        own = features_under(inventory, name)
        for feature in DETAILS if with_details else ():
            if inventory.own_name(feature) in own:
                own = [*own, *filter(None, map(inventory.own_name, DETAILS[feature].split()))]
        return [inventory.features.index(feature) for feature in dict.fromkeys(own)]

    def _having(self, value: str, binding: Binding | None) -> Array:
        variable = VARIABLE.fullmatch(value)
        if variable and binding is None:
            return np.ones(len(self._is_present), bool)
        bound = binding[variable[2]] if variable and binding else 0
        if variable and is_node(self._inventory, variable[3]):
            own = self._node(variable[3], "" if variable[1] else variable[2])
            return (own != 0) & ((own == own[bound]) != bool(variable[1]))
        if (value, bound) not in self._masks:
            values = {variable[2]: bound} if variable else {}
            self._masks[value, bound] = having(value, self._inventory, values)
        return self._masks[value, bound]

    def _members(self, term: Term, binding: Binding | None) -> Array:
        """(labels,) What a term of one position matches. With no binding, variables are ignored."""
        inventory, size = self._inventory, len(self._is_present)
        if term.kind == "boundary":
            return self._alphabet.boundaries(term.text)[:size]
        if term.kind == "segment":
            own, found = Segment.of(term.text), np.zeros(size, bool)
            if not self._sounds.adds_prosody:
                found[inventory.variants[term.text]] = True
                return found
            for label in self._spellings.get(self._sounds.identity(term.text), ()):
                other = inventory.parsed[label - 1]
                found[label] = own.stress in (None, other.stress) and own.tone in ("", other.tone)
            return found
        found = np.arange(size) > len(self._sounds.boundaries)
        listed = np.any([self._members(part, binding) for part in term.parts], axis=0)
        if term.parts:
            found &= ~listed if term.kind == "outside" else listed
        for value in term.values:
            found &= self._having(value, binding)
        if binding and (bound := binding.get(_key(term))):
            found &= np.array(inventory.base_labels) == inventory.base_labels[bound]
        return found

    def _pattern(self, term: Term, binding: Binding) -> Pattern | None:
        if term.is_one_segment or term.kind == "boundary":
            members = self._members(term, binding)
            members[1:] &= self._is_present[1:]
            return Pattern("class", labels=tuple(np.flatnonzero(members).tolist()))
        parts = [self._pattern(part, binding) for part in term.parts]
        kept = tuple(filter(None, parts))
        if term.kind == "sequence" or not kept:
            return in_a_row(kept)
        one = kept[0] if len(kept) == 1 else Pattern("choice", kept)
        if term.kind == "*":
            return Pattern("*", (one,))
        return Pattern("?", (one,)) if term.kind == "?" or None in parts else one

    def _slots(self, change: Change, binding: Binding) -> tuple[Slot, ...]:
        """The target's positions with what is written in each, or none if it matches nothing."""
        target, _ = change
        classes, seen = [], set()
        for term in target:
            members = self._members(term, binding) & self._is_present
            if _key(term) in binding and _key(term) not in seen:  # so that a copy has its stress
                members &= np.arange(len(members)) == binding[_key(term)]
            if term.kind == "boundary":
                members &= ~self._alphabet.boundaries(WORD_MARK)[: len(members)]
            seen.add(_key(term))
            classes.append(np.flatnonzero(members).tolist())
        if not all(classes):
            return ()
        return tuple(
            {label: self._written(share, (term,), label, binding) for label in labels}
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

    def _written(
        self, result: Sequence[Term], target: Sequence[Term], label: int | None, binding: Binding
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
                own = names[binding[_key(term)] - 1]
                if _key(term) not in self._bound_in_target and sounds.adds_prosody:
                    own = Segment.of(own).plain().name
            try:
                if term.kind == "segment" or (
                    term.index and _key(term) not in self._bound_in_target
                ):
                    own = carried(sounds, source, str(own))
                    source = source.plain() if sounds.is_nucleus(own) else source
            except InputError as error:
                return (self._failure(error),)
            if term.kind == "class":
                old = target[0].marked if target and not term.index and term.text else ()
                own = self._change(
                    str(own) if term.index else names[(label or 0) - 1], term, old, binding
                )
            written.append(self._alphabet.label(own) if isinstance(own, str) else own)
        return tuple(written)

    def _change(self, name: str, term: Term, marks: Sequence[str], binding: Binding) -> str | int:
        """A segment with a term's values, and without the target's `marks`: Vː → V shortens."""
        if any(map(self._is_ipa_place, term.features)) and is_vowel_letter(
            Segment.of(name).base[0]
        ):
            return name
        values, preferred = self._values(term, binding)
        for mark in marks:
            column = self._inventory.features.index(mark[1:])
            values = {column: -SIGNS[mark[0]], **values} if mark != "-mainstress" else values
        key = name, repr((values, preferred))
        if key not in self._changed:
            try:
                self._changed[key] = changed(self._sounds, name, values, preferred)
            except InputError as error:
                self._changed[key] = self._failure(error)
        return self._changed[key]

    def _values(self, term: Term, binding: Binding) -> tuple[Values, Values]:
        """What a result must have, and what it should have if some segment does."""
        inventory, values, preferred = self._inventory, dict[int, int](), dict[int, int]()
        for value in (value for value in term.values if value not in ("C", "V")):
            variable = VARIABLE.fullmatch(value)
            name, sign = (variable[3], 0) if variable else (value[1:], SIGNS[value[0]])
            if variable and is_node(inventory, name):
                example = inventory.values[binding[variable[2]]].tolist()
                values |= {column: example[column] for column in self._node_columns(name)}
                preferred |= {column: example[column] for column in self._node_columns(name, True)}
                continue
            if variable:
                sign = binding[variable[2]] * (-1 if variable[1] else 1)
            is_privative = not (self._sounds.plain.feature(name) < 0).any()
            values[inventory.features.index(name)] = max(sign, 0) if is_privative else sign
        return values, preferred

    def _failure(self, error: InputError) -> int:
        return self._failures.setdefault(error.message, -1 - len(self._failures))


def _key(term: Term) -> str:
    """What an indexed class is bound by."""
    return f"{term.text} {term.index}" if term.index else ""


def _variables(term: Term) -> list[re.Match[str]]:
    return list(filter(None, map(VARIABLE.fullmatch, term.values)))
