"""Parses the constraint notation into patterns over natural classes."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import product
from typing import Any, Literal, NoReturn

import numpy as np

from fsa import limits
from fsa.arrays import Array
from fsa.errors import InputError, quote, suggestion
from fsa.segments.geometry import is_node, major_class, values_under
from fsa.segments.inventory import SIGNS, Inventory

OPERATORS = '[](){}|*+?#"'
_GRAMMAR = r"""
?choice: sequence ("|" sequence)*
?sequence: item+
?item: atom | atom REPEAT -> repeat
?atom: MATRIX | SET | BOUNDARY | SEGMENT | QUOTED | "(" choice ")"
MATRIX: /\[[^\[\]]*\]/
SET: /\{(?:"[^"\s]+"|[^{}])*\}/
BOUNDARY: "#"
SEGMENT: /[^\s\[\](){}|*+?#"]+/
QUOTED: /"[^"\s]+"/
REPEAT: /[*+?]/
%ignore /\s+/
"""
_QUOTED = r'"[^"\s]+"'
_MAJOR = "C", "V"
_SKELETON = r"C[0₀]|C|V"  # a run of these needs no spaces, and C0 is any number of consonants
VARIABLE = re.compile(r"([-−–]?)([αβγδ])(.+)")
"""A value in a matrix that is a variable: its minus sign or nothing, its letter, its feature."""


class NotationError(InputError):
    """A mistake in a pattern. `column` counts from 1."""

    def __init__(self, cause: str, text: str, column: int) -> None:
        first = max(0, column - 60)
        shown = re.sub(r"\s", " ", text[first : column + 60])
        super().__init__(f"column {column}: {cause}\n  {shown}\n  {' ' * (column - 1 - first)}^")
        self.column = column


@dataclass(frozen=True)
class Pattern:
    """A regular expression whose leaves are classes, each a tuple of the labels in it.

    Attributes:
        kind: A leaf, two or more parts in a row, a choice among parts, or a repetition of one.
        parts: The patterns that it is made of, unless it is a class.
        labels: The members of a class. Label 0 is the word boundary.
    """

    kind: Literal["class", "sequence", "choice", "*", "+", "?"]
    parts: tuple[Pattern, ...] = ()
    labels: tuple[int, ...] = ()

    def classes(self) -> list[tuple[int, ...]]:
        """The leaves, from left to right."""
        if self.kind == "class":
            return [self.labels]
        return [labels for part in self.parts for labels in part.classes()]

    def relabelled(self, labels: Array) -> Pattern:
        """The same pattern with label `i` replaced by `labels[i]`."""
        parts = tuple(part.relabelled(labels) for part in self.parts)
        return Pattern(self.kind, parts, tuple(sorted(set(labels[list(self.labels)].tolist()))))

    @property
    def optional(self) -> bool:
        """Whether it is nullable: it matches the empty string."""
        if self.kind == "class":
            return False
        if self.kind in ("*", "?"):
            return True
        return (any if self.kind == "choice" else all)(part.optional for part in self.parts)

    @property
    def possible(self) -> bool:
        """Whether anything matches it. Only a variable's value can leave a class empty."""
        if self.kind == "class":
            return bool(self.labels)
        found = (any if self.kind == "choice" else all)(part.possible for part in self.parts)
        return found or self.optional

    @property
    def is_ngram(self) -> bool:
        """Whether it is a plain sequence of classes, as the UCLA learner's constraints are."""
        return self.kind in ("class", "sequence") and all(part.is_ngram for part in self.parts)


@cache
def _parser() -> Any:
    from lark import Lark

    return Lark(_GRAMMAR, start="choice", parser="lalr")


def tokens(text: str) -> Iterator[tuple[str, str, int]]:
    """Each token's kind in `_GRAMMAR`, its text and its start. `parse` names any that is faulty."""
    from lark import UnexpectedCharacters

    done = 0
    while done < len(text):
        try:
            for token in _parser().lex(text[done:]):
                yield token.type, token.value, done + token.start_pos
            return
        except UnexpectedCharacters as error:
            done += (error.pos_in_stream or 0) + 1


@lru_cache(maxsize=4096)
def named_segments(text: str) -> tuple[str, ...]:
    """What a pattern names by itself, in quotes or in braces, and not by features."""
    named = (token for kind, token, _ in tokens(text) if kind in ("SEGMENT", "QUOTED", "SET"))
    return tuple(name for token in named for name in re.findall(r'[^\s,{}^"]+', token))


def assignments(text: str, inventory: Inventory) -> list[dict[str, int]]:
    """Each way to give the variables in a text values, as `values_under` numbers those."""
    ranges: dict[str, tuple[str, list[int]]] = {}
    for matrix in re.finditer(r"(?<=\[)[^\[\]]*(?=\])", text):
        for item in re.finditer(r"[^\s,^]+", matrix[0]):
            if (variable := VARIABLE.fullmatch(item[0])) is None:
                continue
            _, letter, name = variable.groups()
            try:
                values = sorted(set(values_under(inventory, name).tolist()) - {0})
                own = (name.lower(), values) if is_node(inventory, name) else ("", [1, -1])
                if ranges.setdefault(letter, own) != own:
                    raise InputError(f"{letter} stands for two kinds of value; use another letter")
            except InputError as error:
                column = matrix.start() + item.start() + 1
                raise NotationError(error.message, text, column) from None
    choices = product(*(values for _, values in ranges.values()))
    return [dict(zip(ranges, values, strict=True)) for values in choices]


def parse(
    text: str,
    inventory: Inventory,
    tier: Array | None = None,
    values: Mapping[str, int] | None = None,
) -> Pattern:
    """The pattern that `text` spells, with or without its leading `*`.

    Args:
        text: The pattern in the notation, such as `*[+nasal][-voice]`.
        inventory: The segments and features that it may name.
        tier: A mask over labels. Each class then holds only those, and the boundary.
        values: One of the `assignments`, under which the pattern may not be `possible`. Without
            it, a pattern with variables is a choice among them all.
    """
    from lark import Token, UnexpectedInput

    def fail(cause: str, position: int) -> NoReturn:
        raise NotationError(cause, text, position + 1)

    def build(node: Any, values: Mapping[str, int]) -> Pattern:
        """The pattern for a node of the parse tree."""
        if isinstance(node, Token):
            return _in_a_row(leaves(node, values))
        if node.data != "repeat":
            parts = tuple(build(child, values) for child in node.children)
            return Pattern(getattr(node.data, "value", node.data), parts)
        item, sign = node.children
        *before, last = leaves(item, values) if isinstance(item, Token) else [build(item, values)]
        return _in_a_row([*before, Pattern(sign.value, (last,))])

    def leaves(token: Any, values: Mapping[str, int]) -> list[Pattern]:
        """A token's class, or the classes of a run such as CCV."""
        start = token.start_pos or 0
        if token.type != "SEGMENT" or not _is_skeleton(token.value, inventory):
            return [leaf(token.type, token.value, start, values)]
        found = []
        for slot in re.finditer(_SKELETON, token.value):
            one = leaf("SEGMENT", slot[0][0], start + slot.start(), values)
            found.append(Pattern("*", (one,)) if slot[0][1:] else one)
        return found

    def leaf(kind: str, token: str, start: int, values: Mapping[str, int]) -> Pattern:
        members = _members(kind, token, inventory, text, start, values)
        varies = kind == "MATRIX" and any(letter in token for letter in values)
        if not members.any() and not varies:
            fail(f"the class {token} is empty: no segment has those values; drop one", start)
        if tier is not None:
            members = members & (tier | inventory.boundary)
        if not members.any() and not varies:
            fail(f"the class {token} is empty on this tier; change one or the other", start)
        return Pattern("class", labels=tuple(np.flatnonzero(members).tolist()))

    limits.check(len(text), limits.PATTERN_CHARACTERS, "characters in the pattern", "split it")
    body = re.sub(r"^(\s*)\*", r"\1 ", text)  # a space keeps the columns as they were
    _check_reading(body, inventory, text)
    try:
        tree = _parser().parse(body)
        if values is not None:
            return build(tree, values)
        cases = dict.fromkeys(build(tree, values) for values in assignments(text, inventory))
        if not (found := tuple(case for case in cases if case.possible)):
            fail("some class is empty for every value of the variables; drop a feature", 0)
        return found[0] if len(found) == 1 else Pattern("choice", found)
    except UnexpectedInput as error:
        if getattr(getattr(error, "token", None), "type", "") == "$END":
            unclosed = body.count("(") > body.count(")")
            fail("a ')' is missing" if unclosed else "a class or a segment is missing", len(text))
        position = error.pos_in_stream or 0
        character = body[position]
        if character in '[{"':
            fail(f"this {character} is never closed; close it", position)
        fail(
            f"{character!r} cannot stand here; remove it, or quote it if it is a segment", position
        )


def natural_class(text: str, inventory: Inventory) -> Array:
    """The members of one class in the notation.

    Args:
        text: A class, such as `[+voice,-sonorant]` or `{p, t}`.
        inventory: The segments and their features.

    Returns:
        A mask over labels, of which label 0 is the word boundary.

    Example:
        >>> table = fsa.Inventory.of({"p": "-voice", "b": "+voice", "m": "+voice"})
        >>> table.members(fsa.natural_class("[+voice]", table))
        ['b', 'm']
    """
    pattern = parse(text, inventory)
    if pattern.kind != "class":
        raise NotationError("one class is needed here, such as [+syllabic]", text, 1)
    return np.isin(np.arange(len(inventory) + 1), pattern.labels)


def segment_set(segments: Iterable[str], between: str = " ") -> str:
    """The class of some segments, in which a sign such as X-SAMPA's `{` is quoted."""
    names = (f'"{name}"' if set(name) & set("{},^") else name for name in segments)
    return "{" + between.join(names) + "}"


def _in_a_row(parts: list[Pattern]) -> Pattern:
    return parts[0] if len(parts) == 1 else Pattern("sequence", tuple(parts))


def _is_skeleton(name: str, inventory: Inventory) -> bool:
    return name not in inventory.variants and bool(re.fullmatch(f"(?:{_SKELETON})+", name))


def _check_reading(body: str, inventory: Inventory, text: str) -> None:
    """Refuse deep nesting, and segments that would be silently taken for operators."""
    # What is in brackets, braces or quotes holds no operators, so it is blanked out.
    enclosed = rf"\[[^\[\]]*\]|\{{(?:{_QUOTED}|[^{{}}])*\}}|{_QUOTED}"
    bare = re.sub(enclosed, lambda m: "\0" * len(m[0]), body)
    depth = 0
    for bracket in re.finditer(r"[()]", bare):
        depth += 1 if bracket[0] == "(" else -1
        limits.check(depth, limits.PATTERN_NESTING, "nested brackets", "simplify the pattern")
    for chunk in re.finditer(r"[^\s()]+", bare):
        if chunk[0] in inventory.variants and set(chunk[0]) & set(OPERATORS):
            operator_only = len(chunk[0]) == 1 and bare[chunk.start() - 1] == ")"
            if not operator_only:
                raise NotationError(
                    f'{chunk[0]} is both a segment and notation; write "{chunk[0]}" for the '
                    "segment, (x)+ for an operator, or [+word_boundary] for the word's edge",
                    text,
                    chunk.start() + 1,
                )
    _check_skeleton(bare, inventory, text)


def _check_skeleton(bare: str, inventory: Inventory, text: str) -> None:
    """Refuse a segment V beside the class C, where it would pass for the vowels."""
    names = list(re.finditer(rf"(?<![^\s()|*+?#\0])(?:{_SKELETON})+(?![^\s()|*+?#\0])", bare))
    if not any(_is_skeleton(name[0], inventory) for name in names):
        return
    for name, letter in product(names, _MAJOR):
        is_used = name[0] == letter or (letter in name[0] and _is_skeleton(name[0], inventory))
        own = inventory.variants.get(letter)
        if is_used and own and own != np.flatnonzero(major_class(inventory, letter)).tolist():
            cure = f'write "{letter}" for it, or [{letter}] for the class'
            raise NotationError(f"{letter} is a segment here; {cure}", text, name.start() + 1)


def having(value: str, inventory: Inventory, values: Mapping[str, int]) -> Array:
    """The mask over labels for one item of a matrix."""
    if value in _MAJOR:
        return major_class(inventory, value)
    if variable := VARIABLE.fullmatch(value):
        own = values_under(inventory, variable[3])
        return (own != 0) & ((own == values[variable[2]]) != bool(variable[1]))
    if value[0] not in SIGNS or len(value) == 1:
        raise InputError(f"{quote(value)} is not a feature value; write +name or -name")
    members = inventory.feature(value[1:]) == SIGNS[value[0]]
    return members & ~inventory.boundary if value[0] == "0" else members  # [0voice] is segments


def _members(
    kind: str, token: str, inventory: Inventory, text: str, start: int, values: Mapping[str, int]
) -> Array:
    """The mask over labels for one token of the grammar, which stands at `start` in `text`."""
    if kind == "BOUNDARY":
        return inventory.boundary
    inside, offset = (token, start) if kind == "SEGMENT" else (token[1:-1], start + 1)
    complement = kind in ("MATRIX", "SET") and inside.lstrip().startswith("^")
    if complement:
        inside = inside.replace("^", " ", 1)
    # A matrix narrows everything down, and a set builds up from nothing.
    members = np.full(len(inventory) + 1, kind == "MATRIX")
    items = {"MATRIX": r"[^\s,]+", "SET": rf"{_QUOTED}|[^\s,]+"}.get(kind, ".+")
    for item in re.finditer(items, inside):
        name = item[0][1:-1] if re.fullmatch(_QUOTED, item[0]) else item[0]
        try:
            if kind == "MATRIX":
                members &= having(name, inventory, values)
            elif name in inventory.variants:
                members[inventory.variants[name]] = True
            elif item[0] in _MAJOR and kind != "QUOTED":
                members |= major_class(inventory, name)
            elif name == "#" and kind == "SET":
                members[0] = True
            else:
                cure = suggestion(name, inventory.bases or inventory.segments)
                raise InputError(f"unknown segment {quote(name)}; {cure}")
        except InputError as error:
            raise NotationError(error.message, text, offset + item.start() + 1) from None
    return ~members & ~inventory.boundary if complement else members
