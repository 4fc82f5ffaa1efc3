"""The labels that a rule's terms match, for each value of its variables and indices."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np

from fsa.arrays import Array, numbered, row_keys
from fsa.notation.parser import VARIABLE, Pattern, having
from fsa.notation.rewriting import in_a_row
from fsa.rules.alphabet import Alphabet
from fsa.rules.rule import Change, Term
from fsa.segments.geometry import DETAILS, features_under, is_node, values_under
from fsa.segments.segment import Segment

Binding = Mapping[str, int]
"""Under a variable its sign, or if it is a node's, a label with its value. Under an indexed class,
the label of its segment."""


class Matching:
    """One change of a rule, among the labels that are `present` in the words.

    Attributes:
        change: Its target and result.
        inventory: The alphabet as it stood when this was made.
        is_present: (labels,) Whether some word may have each.
        bound_in_target: The `Term.key` of each indexed class in the target.
    """

    def __init__(self, change: Change, alphabet: Alphabet, present: Collection[int]) -> None:
        self.change, self.inventory = change, alphabet.inventory
        self.is_present = np.isin(np.arange(len(alphabet.names) + 1), list(present))
        target, result = map(_all_terms, change)
        self.bound_in_target = {term.key for term in target if term.index}
        self._copied_nodes = {variable[2] for term in result for variable in _variables(term)}
        self._alphabet, self._sounds = alphabet, alphabet.sounds
        self._masks: dict[tuple[str, int], Array] = {}
        self._spellings: dict[str, list[int]] = {}  # the labels of one sound, such as tʃ and t͡ʃ
        for label in present:
            identity = self._sounds.identity(alphabet.names[label - 1])
            self._spellings.setdefault(identity, []).append(label)

    def ranges(self, sides: list[Term]) -> dict[str, Sequence[int]]:
        """The values of each variable, and the segments of each index that is used twice."""
        inventory, ranges = self.inventory, dict[str, Sequence[int]]()
        target, context, result = map(_all_terms, (self.change[0], sides, self.change[1]))
        keys = [term.key for term in (*target, *context, *result)]
        for term in *target, *context:
            for _, letter, name in (variable.groups() for variable in _variables(term)):
                ranges[letter] = (1, -1)
                if is_node(inventory, name):
                    ranges[letter] = self._examples(self._node(name, letter), self.is_present)
            if term.index and keys.count(key := term.key) > 1:
                members = self.members(term, None) & self.is_present
                if key not in self.bound_in_target:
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
        coarse = values_under(self.inventory, name)
        if self.is_ipa_place(name):
            has_one = (self.inventory.values[:, self.node_columns(name)] > 0).any(axis=1)
            coarse = coarse * (has_one & self._having("C", None))
        if letter not in self._copied_nodes:
            return coarse
        details = self.inventory.values[:, self.node_columns(name, with_details=True)]
        return (numbered(row_keys(details))[0] + 1) * (coarse != 0)

    def is_ipa_place(self, name: str) -> bool:
        """Without a table, place is what consonants share: no vowel takes it, nor h gives it."""
        return name.lower() == "place" and not self._sounds.table

    def node_columns(self, name: str, with_details: bool = False) -> list[int]:
        """The places of a node's features, and perhaps of their `DETAILS`."""
        inventory = self.inventory
        own = features_under(inventory, name)
        for feature in DETAILS if with_details else ():
            if inventory.own_name(feature) in own:
                own = [*own, *filter(None, map(inventory.own_name, DETAILS[feature].split()))]
        return [inventory.features.index(feature) for feature in dict.fromkeys(own)]

    def _having(self, value: str, binding: Binding | None) -> Array:
        variable = VARIABLE.fullmatch(value)
        if variable and binding is None:
            return np.ones(len(self.is_present), bool)
        bound = binding[variable[2]] if variable and binding else 0
        if variable and is_node(self.inventory, variable[3]):
            own = self._node(variable[3], "" if variable[1] else variable[2])
            return (own != 0) & ((own == own[bound]) != bool(variable[1]))
        if (value, bound) not in self._masks:
            values = {variable[2]: bound} if variable else {}
            self._masks[value, bound] = having(value, self.inventory, values)
        return self._masks[value, bound]

    def members(self, term: Term, binding: Binding | None) -> Array:
        """(labels,) What a term of one position matches. With no binding, variables are ignored."""
        inventory, size = self.inventory, len(self.is_present)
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
        listed = np.any([self.members(part, binding) for part in term.parts], axis=0)
        if term.parts:
            found &= ~listed if term.kind == "outside" else listed
        for value in term.values:
            found &= self._having(value, binding)
        if binding and (bound := binding.get(term.key)):
            found &= np.array(inventory.base_labels) == inventory.base_labels[bound]
        return found

    def pattern(self, term: Term, binding: Binding) -> Pattern | None:
        """What a side of a context matches, or None if that is the empty string."""
        if term.is_one_segment or term.kind == "boundary":
            members = self.members(term, binding)
            members[1:] &= self.is_present[1:]
            return Pattern("class", labels=tuple(np.flatnonzero(members).tolist()))
        parts = [self.pattern(part, binding) for part in term.parts]
        kept = tuple(filter(None, parts))
        if term.kind == "sequence" or not kept:
            return in_a_row(kept)
        one = kept[0] if len(kept) == 1 else Pattern("choice", kept)
        if term.kind == "*":
            return Pattern("*", (one,))
        return Pattern("?", (one,)) if term.kind == "?" or None in parts else one


def _all_terms(parts: Iterable[Term]) -> list[Term]:
    return [term for part in parts for term in part.walk()]


def _variables(term: Term) -> list[re.Match[str]]:
    return list(filter(None, map(VARIABLE.fullmatch, term.values)))
