"""Markedness, and bans, as acceptors that read the output."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

import numpy as np

from fsa.arrays import Array
from fsa.errors import InputError
from fsa.machines.counted import CountedAcceptor, product
from fsa.machines.table import BLOCKED, Table
from fsa.mappings.conjunction import at_one_segment, conjuncts, in_one_domain
from fsa.mappings.edits import Edits
from fsa.mappings.environments import visible
from fsa.notation.compiler import counting_acceptor
from fsa.notation.constraints import Constraint, Tier
from fsa.notation.parser import Pattern, segment_set
from fsa.segments.ipa import SYLLABLE_MARK


def output_acceptor(constraint: Constraint, edits: Edits, silent: Array) -> CountedAcceptor:
    """A markedness constraint's acceptor, which passes over boundaries that it does not name."""
    if constraint.acceptor is not None:
        return _passing_marks(constraint.compile(edits.table), edits)
    texts, domain = conjuncts(constraint.text)
    if domain != "segment":
        return _in_domain(texts, domain, edits, silent)
    seen = visible(" ".join(texts), constraint.tier, edits)
    if (unshown := seen & silent & ~edits.built).any():
        raise InputError(
            f"{constraint.text} names the boundary {edits.symbols.members(unshown)[0]}, "
            "which the outputs do not show as the inputs do; write it in both, once for once, or "
            "have GEN build syllables with the line `with syllables`"
        )
    patterns = [_pattern(text, seen, edits) for text in texts]
    segments = ~edits.marks & ~edits.symbols.boundary
    return counting_acceptor(at_one_segment(patterns, segments) if texts[1:] else patterns[0], seen)


def forbidding(counting: CountedAcceptor) -> CountedAcceptor:
    """The acceptor of just the words in which another counts nothing."""
    table = counting.table
    hits = np.diff(counting.bounds).reshape(table.next.shape) > 0  # (states, columns)
    return CountedAcceptor.of(replace(table, next=np.where(hits, BLOCKED, table.next)))


def _pattern(text: str, seen: Array, edits: Edits) -> Pattern:
    if Constraint.of(text).tier != Tier():
        raise InputError("constraints on tiers have no one segment; add (domain=word) or another")
    tier = Tier(criteria=segment_set(edits.symbols.members(seen)))
    return Constraint(text, tier).pattern(edits.symbols)


def _in_domain(texts: list[str], domain: str, edits: Edits, silent: Array) -> CountedAcceptor:
    is_dot = np.isin(["", *edits.symbols.segments], [SYLLABLE_MARK])
    morphemes = edits.marks & ~is_dot & ~edits.built
    ends = {"syllable": is_dot, "morpheme": morphemes, "word": edits.symbols.boundary}[domain]
    if (ends & silent & ~edits.built & ~edits.roots).any():
        raise InputError(f"the outputs do not show where a {domain} ends; write that in them too")
    needed = Counter(texts)
    parts = [
        output_acceptor(Constraint.of(text), edits, silent).shifted(place)
        for place, text in enumerate(needed)
    ]
    return in_one_domain(product(parts), list(needed.values()), ends | edits.symbols.boundary)


def _passing_marks(acceptor: CountedAcceptor, edits: Edits) -> CountedAcceptor:
    """An acceptor over the segments, with a loop on each state for every boundary."""
    next, counts = (part[:, edits.bases[~edits.marks]] for part in acceptor.dense(1))
    loops = np.tile(np.arange(len(next))[:, None], edits.marks.sum())
    table = Table(np.arange(len(edits.marks)), np.hstack([next, loops]))
    return CountedAcceptor.of(table, np.hstack([counts[:, :, 0], np.zeros(loops.shape)]))
