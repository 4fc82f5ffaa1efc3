"""On which side of a morpheme boundary an inserted segment stands, if the grammar does not say.

`bʌs+əz` and `bʌsə+z` are one candidate to a phonologist. Both in GEN, they would tie under any
ranking, and double the odds of insertion under weights.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from fsa.errors import notify
from fsa.mappings.compiled import CompiledGrammar
from fsa.mappings.conjunction import conjuncts
from fsa.mappings.environments import named_marks
from fsa.mappings.faithfulness import family
from fsa.mappings.gen import Gen
from fsa.mappings.library import is_standard
from fsa.mappings.machine import made_edits
from fsa.notation.constraints import Constraint
from fsa.words.batch import Batch


def with_one_side(grammar: CompiledGrammar) -> Gen:
    """The GEN that inserts only after a boundary, unless some constraint tells the sides apart."""
    edits = grammar.forms.edits

    def tells_apart(constraint: Constraint) -> bool:
        if constraint.acceptor is not None or is_standard(constraint, "Dep-Root", "Dep-Affix"):
            return False
        parts, domain = conjuncts(constraint.text)
        texts = (part for part in parts if family(part) in (None, "dep"))
        return domain == "morpheme" or any(
            (named_marks(text, edits) & edits.junctures).any() for text in texts
        )

    if grammar.gen.all_edits or any(map(tells_apart, (*grammar.constraints, *grammar.never))):
        return grammar.gen
    return replace(grammar.gen, after_junctures=True)


def with_sides_of(grammar: CompiledGrammar, inputs: Batch, outputs: Batch) -> Gen:
    """The grammar's GEN, which inserts before a boundary too if the output of some pair does."""
    edits, gen = grammar.forms.edits, grammar.gen
    if not gen.after_junctures or not edits.junctures[outputs.labels].any():
        return gen
    # Cut at the boundaries that are copied, the two sides have the same morphemes.
    copied = edits.junctures & ~grammar.unshown
    sides = [words.select(~edits.marks | copied) for words in (inputs, outputs)]
    before, after = (Batch(np.where(copied[words.labels], 0, words.labels)) for words in sides)
    was, became = (morphemes.labels[morphemes.ends - 1] for morphemes in (before, after))
    is_kept = made_edits(edits, gen, grammar.never)[was, edits.keeping(became)]
    is_longer = (after.lengths > before.lengths) & (was != became)
    is_replaced = (after.lengths == before.lengths) & (after.lengths > 0) & ~is_kept
    is_needed = (is_longer | is_replaced) & copied[sides[1].labels[after.ends]]
    if not is_needed.any():
        return gen
    notify(
        "some outputs insert a segment just before a morpheme boundary, so GEN tries both sides as "
        "two candidates; for one, write it after the boundary, or leave the boundaries out"
    )
    return replace(gen, after_junctures=False)
