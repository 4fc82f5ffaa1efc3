"""GEN: what a grammar asks of it, and the transducer from an input to each of its candidates.

That is an edit transducer (Mohri 2003), as finite-state Optimality Theory has it (Riggle 2004).
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import pynini

from fsa.archive.schema import stored_as
from fsa.machines.openfst import Fst
from fsa.mappings.structure import Structure
from fsa.notation.compiler import one_of
from fsa.notation.constraints import Constraint


@stored_as("gen")
@dataclass(frozen=True, eq=False)
class Gen:
    """Which candidates a grammar compares. It stays the same when a constraint is dropped.

    Attributes:
        counted: The faithfulness constraints whose edits it makes.
        all_edits: Whether it makes every deletion, insertion and change, counted or not.
        structure: What it builds.
        metathesis: Whether it swaps neighbours.
        coalescence: Whether it fuses them.
        inserted: With no feature table to list the segments, the few that it may insert.
        unbuilt: The patterns of syllables that it does not build, as no constraint counts them.
        after_junctures: Whether it inserts only after a morpheme boundary, and not just before one.
    """

    counted: tuple[Constraint, ...] = ()
    all_edits: bool = True
    structure: Structure = ""
    metathesis: bool = False
    coalescence: bool = False
    inserted: tuple[str, ...] = ()
    unbuilt: tuple[Constraint, ...] = ()
    after_junctures: bool = False


ONSETLESS = Constraint("*[C] . [V]", name="VC.V")
CLUSTER = Constraint("*. [C][C]", name="V.CCV")
"""What may be `unbuilt`. With the second, GEN makes no new cluster at a word's start either."""

PLAIN_GEN = Gen()
"""The GEN that `gen` defines, with which constraints are induced."""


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
