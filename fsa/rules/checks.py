"""Takes a parsed rule apart into changes and contexts, and refuses one that means nothing sure."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, product

import numpy as np

from fsa import limits
from fsa.errors import InputError
from fsa.notation.parser import VARIABLE, having
from fsa.rules.rule import Change, Term
from fsa.rules.sounds import WORD_MARK
from fsa.rules.terms import TermParser
from fsa.segments.geometry import is_node
from fsa.segments.inventory import Inventory

_EMPTY = Term("sequence")
# With these, some IPA segment is in every class that the features can state and a mouth can say.
_MARKINGS = "ː \u0303 \u0325 \u0329 \u032f \u0324 \u0330 \u031a ʰ ʼ ʷ ʲ ˠ ˤ ˞ \u0361s ɪ\u032f"
_PROSODIES = "ˈ◌ ˌ◌ ◌\u0301 ◌\u0300 ◌\u030c ◌\u0302"


def environments(parser: TermParser, context: Term) -> tuple[tuple[Term, Term], ...]:
    """The left and right sides of each context, which braces or commas may have run together."""

    def has_focus(term: Term) -> bool:
        return any(part.kind == "focus" for part in term.walk())

    def sides(term: Term) -> list[tuple[tuple[Term, ...], tuple[Term, ...]]]:
        if term.kind == "focus":
            return [((), ())]
        if not has_focus(term):
            cure = "write one for the target's place, and alternatives as in _ {p, t}"
            parser.fail(f"this context has no _; {cure}", term.start)
        if term.kind == "choice":
            return [pair for part in term.parts for pair in sides(part)]
        first, *others = (place for place, part in enumerate(term.parts) if has_focus(part))
        if others or term.kind != "sequence":
            start = term.parts[others[0]].start if others else term.start
            parser.fail("a context has one _, outside ( ); put a comma between two contexts", start)
        before, after = term.parts[:first], term.parts[first + 1 :]
        return [(before + left, right + after) for left, right in sides(term.parts[first])]

    for term in context.walk():
        for part in term.parts:
            if part.kind == "copy" or (part.kind == "nothing" and term.kind != "choice"):
                cure = "remove it, or join it to its class, as in C0"
                parser.fail(f"a number or ∅ means nothing in a context; {cure}", part.start)
    return tuple((Term("sequence", a), Term("sequence", b)) for a, b in sides(context))


def paired(parser: TermParser, target: Term, result: Term, context: Term) -> tuple[Change, ...]:
    """Each alternative of the target with its result, as in {p, t} → {b, d}."""
    results = _alternatives(parser, result, listing=True)
    targets = _alternatives(parser, target, listing=len(results) > 1)
    if len(results) not in (1, len(targets)):
        cure = "give one, or one for each in order; for free variation, write optional rules"
        parser.fail(f"there are {len(results)} results; {cure}", result.start)
    changes = []
    for own, new in zip(targets, results * len(targets), strict=False):
        own = tuple(term for term in own if term.kind != "nothing")
        for term in own:
            if term.kind == "copy" or (term.kind == "boundary" and term.text == WORD_MARK):
                parser.fail("this cannot be changed; put it in the context, after /", term.start)
        if not own and all(term.kind == "nothing" for term in new):
            parser.fail("this puts nothing for nothing; name a segment on one side", target.start)
        changes.append(_numbered(parser, own, _lined_up(own, new)))
        _check_result(parser, *changes[-1], context)
    if len({bool(own) for own, _ in changes}) > 1:
        parser.fail("this both inserts and changes; write two rules", target.start)
    return tuple(changes)


def check_classes(parser: TermParser, terms: Iterable[Term]) -> None:
    """Refuse a class that no segment could be in, whatever the inputs."""
    for term in (part for whole in terms for part in whole.walk() if part.values):
        try:
            is_empty = not _is_possible(parser, [v for v in term.values if not VARIABLE.match(v)])
        except InputError as error:
            parser.fail(error.message, term.start)
        if is_empty:
            cure = ", or put a space between two classes" if term.text else ""
            parser.fail(f"no segment is [{','.join(term.values)}]; drop a value{cure}", term.start)


def _is_possible(parser: TermParser, values: list[str]) -> bool:
    def found(inventory: Inventory, values: list[str]) -> list[str]:
        masks = [having(value, inventory, {}) for value in values]
        return inventory.members(np.logical_and.reduce([inventory.values.any(axis=1), *masks]))

    def more(names: list[str]) -> list[str]:
        if not sounds.table:
            names = [*names, *(n + m for n in names for m in _MARKINGS.split()), "ⁿd", "ⁿz"]
        toned = [n for n in names if sounds.adds_prosody and sounds.is_nucleus(n)]
        return names + [mark.replace("◌", name) for name in toned for mark in _PROSODIES.split()]

    sounds, plain = parser.sounds, parser.sounds.plain
    if found(plain, values):
        return True
    # Marks are put on one value at a time, on a few of the segments that have the others so far.
    names, done = found(plain, []), []
    for value in sorted(values, key=lambda value: value not in ("C", "V")):
        done.append(value)
        kept = found(sounds.inventory(names), done)
        if not kept or (len(kept) < len(names) // 8 and not sounds.table):
            kept = found(sounds.inventory(list(dict.fromkeys(more(names[:150])))[:2500]), done)
        if not (names := kept):
            return False
    return True


def _alternatives(parser: TermParser, term: Term, listing: bool) -> list[tuple[Term, ...]]:
    """The strings of terms that a target or a result may be. With `listing`, sets are too."""
    if term.kind in ("*", "focus"):
        cure = "put / before it" if term.kind == "focus" else "name one, and add (iterative)"
        parser.fail(f"this belongs in a context; {cure}", term.start)
    is_set = term.kind == "class" and term.parts and not term.values and not term.index
    if term.kind not in ("sequence", "choice", "?") and not (listing and is_set):
        return [(term,)]
    parts = [_alternatives(parser, part, listing) for part in term.parts]
    if term.kind != "sequence":
        return [*chain(*parts), *[()] * (term.kind == "?")]
    count = np.prod(list(map(len, parts)), dtype=float)
    limits.check(count, limits.RULE_CASES, "cases of one rule", "split it")
    return [tuple(chain(*choice)) for choice in product(*parts)]


def _lined_up(target: tuple[Term, ...], result: tuple[Term, ...]) -> tuple[Term, ...]:
    """The result with ∅ for the parts that it leaves out, if its letter shows which: V N → Ṽ."""
    if len(result) != 1 or result[0].kind != "class" or not result[0].text or result[0].index:
        return result
    fits = [term.kind == "class" and term.text == result[0].text for term in target]
    if sum(fits) != 1:
        return result
    return tuple(result[0] if is_kept else Term("nothing") for is_kept in fits)


def _numbered(parser: TermParser, target: tuple[Term, ...], result: tuple[Term, ...]) -> Change:
    """The change with an index on each term that a number in the result copies."""
    own, new = list(target), list(result)
    for place, term in enumerate(result):
        if term.kind != "copy":
            continue
        if (number := int(term.text)) > len(own):
            parser.fail(f"the target has no part {number}; count its parts from 1", term.start)
        if (copied := own[number - 1]).kind == "outside":
            copied = Term("class", (copied,), start=copied.start)
        if term.values and not copied.is_one_segment:
            parser.fail("only a segment can be given features", term.start)
        if term.values and copied.kind == "segment":
            copied = Term("class", (copied,), start=copied.start)
        if copied.kind == "class":
            own[number - 1] = copied = replace(copied, index=copied.index or f"part {number}")
            copied = Term("class", text=copied.text, values=term.values, index=copied.index)
        new[place] = replace(copied, start=term.start)
    return tuple(own), tuple(new)


def _check_result(
    parser: TermParser, target: tuple[Term, ...], result: tuple[Term, ...], context: Term
) -> None:
    matched = [part for term in (*target, context) for part in term.walk()]
    kinds: dict[str, str] = {}  # under each variable's letter, its node or nothing

    def variables(term: Term) -> Iterable[tuple[str, str, bool]]:
        for found in filter(None, map(VARIABLE.fullmatch, term.values)):
            node = found[3].lower() if is_node(parser.sounds.plain, found[3]) else ""
            if kinds.get(found[2], node) != node:
                parser.fail(f"{found[2]} stands for two kinds of value; use another", term.start)
            yield found[2], node, bool(found[1])

    for term in matched:
        kinds |= {letter: node for letter, node, _ in variables(term)}
    for place, term in enumerate(result):
        for letter, node, is_negated in variables(term):
            if letter not in kinds:
                parser.fail(f"nothing sets {letter}; put it in the target or context", term.start)
            if node and is_negated:
                parser.fail(f"there are several other values of {node}; name one", term.start)
        if len(set(term.features)) < len(term.features):
            parser.fail("this gives a feature two values; drop one", term.start)
        if term.kind == "outside" or term.text == WORD_MARK or (term.parts and not term.index):
            parser.fail("a result is segments, features or ∅; write it so", term.start)
        if term.index and not any((t.text, t.index) == (term.text, term.index) for t in matched):
            parser.fail("no other class has this index; put it on the one to copy", term.start)
        if term.kind == "class" and not term.index:
            own = target[place] if len(target) == len(result) else _EMPTY
            _check_features(parser, term, own, is_alone=len(target) == 1)


def _check_features(parser: TermParser, term: Term, own: Term, is_alone: bool) -> None:
    """A result that is only features changes `own`, the part of the target in its place."""
    letters = {"C", "V"}.intersection(term.values)
    if not own.is_one_segment or (own.kind == "class" and letters & {"C", "V"} - {*own.values}):
        parser.fail(
            "features change the part of the target in the same place, and this has none; name a "
            "segment, or write V[+high] with no space for one, N C → ∅ [+nasal], or C V → 2 1",
            term.start,
        )
    if is_alone and letters == set(term.values) and not own.marked:
        parser.fail("this changes nothing; give the new value, as in [-long]", term.start)
