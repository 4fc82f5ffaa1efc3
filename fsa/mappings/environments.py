"""The environments of faithfulness constraints, `left _ right`, which are read on the input."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import pynini

from fsa.arrays import Array
from fsa.errors import InputError, quote
from fsa.machines import openfst
from fsa.machines.counted import CountedAcceptor
from fsa.mappings.edits import Edits
from fsa.mappings.structure import FOOT_MARKS
from fsa.notation.compiler import matcher, regular_language
from fsa.notation.constraints import Tier
from fsa.notation.parser import named_segments, parse, tokens
from fsa.words.batch import Batch

_FOCUS = re.compile(r"(?<=[\s/])_(?!\S)")  # the _ of an environment, which is no boundary


def named_marks(text: str, edits: Edits) -> Array:
    """(labels,) The boundaries that a constraint sees, in its pattern or its environment."""
    return visible(_FOCUS.sub(" ", text), Tier(), edits) & edits.marks


def visible(text: str, tier: Tier, edits: Edits) -> Array:
    """(labels,) What a pattern sees: the segments of its tier, and the boundaries that it names.

    One that names a mark of feet or of stress sees all the structure.
    """
    names = named_segments(text)
    named = np.isin(["", *edits.symbols.segments], names)
    if not set(names).isdisjoint(FOOT_MARKS):
        named |= edits.built
    return np.where(edits.marks, named, tier.members(edits.symbols))


@dataclass(frozen=True, eq=False)
class Environment:
    """Two acceptors that read an input from its two ends, and mark the states where a side fits.

    Attributes:
        left: Counts 1 at the end of a string that ends in the left side.
        right: The same for the right side, with the string reversed.
        between: Whether `_` is a gap between segments, as for an insertion, and not a segment.
        negated: Whether it holds wherever the two sides do not both fit.
    """

    left: CountedAcceptor
    right: CountedAcceptor
    between: bool
    negated: bool = False

    @classmethod
    @lru_cache(maxsize=256)  # the learner asks for the same few again and again
    def of(cls, text: str, tier: Tier, edits: Edits, between: bool) -> Environment:
        """Compile `left _ right`. Either side may be empty, and `not` may come first."""
        if match := re.fullmatch(r"not\s+(.*)", text):
            return replace(cls.of(match[1], tier, edits, between), negated=True)
        blanks = [
            (start + found.start(), start + found.end())
            for kind, token, start in tokens(text)
            for found in re.finditer("_+", token if kind == "SEGMENT" else "")
        ]
        if len(blanks) != 1:
            raise InputError(
                f"the context {quote(text.strip())} needs one _ for the place of the edit, as in "
                '/ [+syllabic] _ #; write "_" for a boundary of that name'
            )
        left, right = text[: blanks[0][0]], text[blanks[0][1] :]
        seen = visible(f"{left} {right}", tier, edits)
        return cls(_side(left, seen, edits, False), _side(right, seen, edits, True), between)

    def holds(self, inputs: Batch) -> Array:
        """(positions,) Whether it holds of each segment, or of the gap before it if `between`."""
        places = np.arange(len(inputs.labels))
        starts, ends = inputs.starts[inputs.owners], inputs.ends[inputs.owners]
        mirror = np.where(places == ends, places, starts + ends - 1 - places)
        after = _fits(self.right, inputs.with_labels(inputs.labels[mirror]))
        # What follows a gap is one symbol longer than what follows its segment.
        gap = starts + ends - places
        return (_fits(self.left, inputs) & after[gap if self.between else mirror]) ^ self.negated


def matched(side: CountedAcceptor, size: int = 1) -> Array:
    """(states, `size`) Whether each of the sides in a product fits what has been read."""
    return side.dense(size)[1][:, 0] > 0


def _fits(side: CountedAcceptor, words: Batch) -> Array:
    """(positions,) Whether the side fits what comes before each position."""
    return matched(side)[side.table.paths(words) // side.table.width, 0]


def _side(text: str, seen: Array, edits: Edits, backwards: bool) -> CountedAcceptor:
    labels = np.arange(len(seen))
    side = pynini.accep("")
    if text.strip():
        side = regular_language(parse(text, edits.symbols, seen).relabelled(labels + 1))
    next, fits = matcher(pynini.reverse(side) if backwards else side, len(seen))
    next[:, ~seen] = np.arange(len(next))[:, None]
    weights = np.outer(fits, labels == 0).astype(float)
    after_edge = openfst.from_table(next, weights).set_start(int(next[0, 0]))
    return CountedAcceptor.from_fst(after_edge, edits.symbols.segments)
