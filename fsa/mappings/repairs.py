"""Which edits GEN makes: those that some constraint counts, since any other would be free."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import permutations

import numpy as np

from fsa.arrays import Array
from fsa.errors import listing
from fsa.mappings.edits import ADVANCE, DELETE, FUSE, INSERT, KEEP, Edits
from fsa.mappings.faithfulness import FORMS, Faithfulness, family
from fsa.notation.constraints import Constraint
from fsa.segments.geometry import minimal_changes


def counted_edits(
    edits: Edits, counted: Sequence[Faithfulness], banned: Sequence[Faithfulness]
) -> Array:
    """(labels, edits) The faithful edits, and those that a constraint counts in some place.

    `Ident[F]` lets a segment change in F, but not in features that no `Ident` names.
    """
    marked = np.isin(edits.kinds, (DELETE, INSERT, KEEP, ADVANCE, FUSE))
    keeps = edits.kinds == KEEP
    same = edits.bases[:, None] == edits.bases[edits.outputs]
    made = ~marked | (keeps & same)
    size = len(edits.table) + 1
    kept = edits.keeping(np.arange(size))  # the word's edge has no edit, and its column is unused
    by_feature: dict[str, Array] = defaultdict(lambda: np.zeros((size, size), bool))
    for faith in counted:
        chosen = keeps if faith.spared else _anywhere(faith.counts > 0, edits)
        for feature in faith.features:
            by_feature[feature] |= chosen[:size, kept]
        if not faith.features:
            made |= chosen
    for ban in banned:  # to forbid every change but that of F is to ask for that one
        for feature in ban.spared:
            by_feature[feature] |= True
    if by_feature:
        changes = np.zeros((len(edits.marks),) * 2, bool)
        changes[:size, :size] = minimal_changes(edits.table, by_feature)
        made |= keeps & changes[:, edits.bases[edits.outputs]]
    return made & edits.possible


def _anywhere(chosen: Array, edits: Edits) -> Array:
    """Some (labels, edits) edits, whether they write an onset or a coda."""
    plain = np.arange(len(edits)) - edits.outputs + edits.bases[edits.outputs]
    either = chosen.copy()
    np.logical_or.at(either.T, plain, chosen.T)
    return either[:, plain]


def free_elsewhere(edits: Edits, made: Array, constraints: Sequence[Constraint]) -> list[str]:
    """The constraints with an environment whose edits nothing counts outside it."""
    own = [c for c in constraints if c.acceptor is None and family(c.text) in FORMS]
    faiths, free = [Faithfulness.of(c, edits) for c in own], made.copy()
    for faith in faiths:
        if faith.environment is None:
            free &= faith.counts == 0
    for one, other in permutations(faiths, 2):
        first, second = one.environment, other.environment
        if first and second and first.left is second.left and first.negated != second.negated:
            free &= (one.counts == 0) | (other.counts == 0)
    return [c.label for c, faith in zip(own, faiths, strict=True) if faith.counts[free].any()]


def description(edits: Edits, made: Array) -> str:
    """What a GEN with these (labels, edits) edits does, in a sentence."""
    names, segments = ("", *edits.symbols.written), np.arange(1, len(edits.table) + 1)

    def named(chosen: Array) -> str:
        return "any segment" if chosen.all() else _some(names[i] for i in segments[chosen])

    deleted = made[segments, DELETE]
    inserted = np.count_nonzero(made[:, edits.inserting(segments)], axis=0) > 0
    changed = made[np.ix_(segments, edits.keeping(segments))] | np.eye(len(segments), dtype=bool)
    pairs = [
        f"{names[a + 1]}{'↔' if changed[b, a] else '→'}{names[b + 1]}"
        for a, b in np.argwhere(changed).tolist()
        if a < b or not changed[b, a]
    ]
    # Some analyses count fusion under Linearity.
    swaps = "swaps neighbours" + ("" if edits.coalescence else " (to fuse them, add Uniformity)")
    parts = {
        f"deletes {named(deleted)}": deleted.any(),
        f"inserts {named(inserted)}": inserted.any(),
        f"changes {'any segment into any other' if changed.all() else _some(pairs)}": pairs,
        swaps: made[:, edits.kinds == ADVANCE].any(),
        "fuses neighbours": made[:, edits.kinds == FUSE].any(),
        "builds syllables": edits.structure == "syllables",
        "builds syllables and feet": edits.structure == "feet",
    }
    return "GEN " + ("; ".join(text for text, holds in parts.items() if holds) or "changes nothing")


def _some(names: Iterable[str]) -> str:
    return listing(names, 12)
