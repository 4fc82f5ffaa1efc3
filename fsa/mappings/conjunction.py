"""Local conjunction (Smolensky 1995): one violation where two constraints both have one."""

from __future__ import annotations

import re
from functools import reduce
from itertools import product

import numpy as np

from fsa.arrays import Array
from fsa.errors import InputError
from fsa.machines.counted import CountedAcceptor
from fsa.machines.table import Table
from fsa.notation.parser import Pattern

# A segment may be named &, but no constraint follows that one.
_AND = re.compile(r"\s+&\s+(?=\*|[A-Z][A-Za-z]{2})|(?<=[\w\]])&(?=\*|[A-Z][A-Za-z]{2})")
_DOMAIN = re.compile(r"\s*\(domain\s*=\s*([^()]*?)\s*\)\s*$", re.IGNORECASE)
DOMAINS = "segment", "syllable", "morpheme", "word"


def conjuncts(text: str) -> tuple[list[str], str]:
    """The constraints in `A & B (domain=word)`, and the domain. Any other text is one of them."""
    suffix = _DOMAIN.search(text)
    parts = _AND.split(text[: suffix.start()] if suffix else text)
    if suffix and (suffix[1].lower() not in DOMAINS or len(parts) < 2):
        raise InputError(
            f"write a conjunction as A & B (domain=D), where D is {', '.join(DOMAINS)}"
        )
    return parts, suffix[1].lower() if suffix else DOMAINS[0]


def at_one_segment(patterns: list[Pattern], segments: Array) -> Pattern:
    """The pattern of places where the matches of all have the same first segment.

    `segments` is a mask over labels. The patterns are laid over each other at that segment, and
    where two classes meet, only what is in both is left.
    """

    def overlaid(first: list[set[int]], second: list[set[int]]) -> list[set[int]]:
        lead = [
            next((i for i, c in enumerate(p) if segments[list(c)].all()), 0)
            for p in (first, second)
        ]
        places: dict[int, set[int]] = {}
        for classes, start in zip((first, second), lead, strict=True):
            for place, members in enumerate(classes, -start):
                places[place] = places.get(place, members) & members
        return [places[place] for place in sorted(places)]

    rows = (reduce(overlaid, choice) for choice in product(*map(_ngrams, patterns)))
    cases = [
        Pattern("sequence", tuple(Pattern("class", labels=tuple(sorted(c))) for c in row))
        for row in rows
        if all(row)
    ]
    if not cases:
        raise InputError("no one segment can violate both; add a domain, as in (domain=word)")
    cases = [case if len(case.parts) > 1 else case.parts[0] for case in cases]
    return cases[0] if len(cases) == 1 else Pattern("choice", tuple(cases))


def _ngrams(pattern: Pattern) -> list[list[set[int]]]:
    """The plain sequences of classes that a pattern is a choice among."""
    if pattern.kind == "class":
        return [[set(pattern.labels)]]
    if pattern.kind == "choice":
        return [ngram for part in pattern.parts for ngram in _ngrams(part)]
    if pattern.kind != "sequence":
        raise InputError("a pattern that repeats has no one segment; add (domain=word) or another")
    return [[c for part in row for c in part] for row in product(*map(_ngrams, pattern.parts))]


def in_one_domain(violations: CountedAcceptor, needed: list[int], ends: Array) -> CountedAcceptor:
    """The acceptor that counts the domains in which each constraint has its `needed` violations.

    Args:
        violations: The product of the constraints, with a parameter for each.
        needed: How many violations of each it takes: 2 for one that is conjoined with itself.
        ends: (labels,) The symbols that end a domain, and whose own violations belong to it.
    """
    next, counts = violations.dense(len(needed))
    sizes = np.array(needed) + 1
    # A state is one of the product, and the violations so far in the domain.
    so_far = np.array(list(np.ndindex(*sizes)))  # (tallies, constraints)
    reached = np.minimum(so_far[:, None, None] + counts.astype(int), needed)
    tallies = np.ravel_multi_index(tuple(np.moveaxis(reached, -1, 0)), sizes)
    violated = (tallies == len(so_far) - 1) & ends  # (tallies, states, labels)
    targets = np.where(ends, 0, tallies) * len(next) + next
    table = Table(np.arange(len(ends)), targets.reshape(-1, len(ends)))
    return CountedAcceptor.of(table, violated.reshape(table.next.shape))
