"""GEN, as pynini defines it: the transducer that relates an input to every one of its candidates.

It is an edit transducer (Mohri 2003), as finite-state Optimality Theory has it (Riggle 2004).
"""

from __future__ import annotations

from collections.abc import Iterable

import pynini

from fsa.machines.openfst import Fst
from fsa.notation.compiler import one_of


def gen(segments: Iterable[int], boundaries: Iterable[int]) -> Fst:
    """The unweighted transducer with one path for each correspondence.

    A deletion never directly follows an insertion. Without that ε-filter, a correspondence with
    both would be counted once for each order of the two.

    Args:
        segments: The labels that may be changed, deleted and inserted.
        boundaries: Those of syllable and morpheme boundaries, which are only copied.
    """
    segment, boundary = one_of(segments), one_of(boundaries)
    keep = pynini.cross(segment, segment) | boundary
    delete = pynini.cross(segment, "")
    insert = pynini.cross("", segment)
    return (delete | insert.star + keep).star + insert.star
