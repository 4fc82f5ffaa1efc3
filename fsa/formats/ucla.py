"""Grammars as the two UCLA learners read them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import reduce
from itertools import product

import numpy as np

from fsa.arrays import Array
from fsa.errors import InputError, LimitError, notify, quote
from fsa.formats.features import features_text
from fsa.formats.ucla_classes import Matrices
from fsa.models.grammar import Grammar
from fsa.notation.constraints import Constraint, Tier
from fsa.segments.classes import natural_classes
from fsa.segments.inventory import Inventory

# The learners list every natural class, and each new feature may double their number.
MOST_NEW_FEATURES = 50
_RESERVED = ("default", "projection", "constraint")
# Without the last line, the learner adds a *[] of its own and ignores the weight of the grammar's.
_PARAMETERS = """\
-features\tfeatures.txt
-projections\tprojections.txt
-grammar\tgrammar.txt
-corpus\twords.txt
-test\twords.txt
-doNotAddStarSeg
"""


def ucla_files(grammar: Grammar, gui: bool) -> dict[str, str]:
    """The text of each file that the GUI, or the command-line learner, needs to load a grammar."""
    symbols = grammar.encoding.symbols
    ngrams = [_classes(constraint, symbols) for constraint in grammar.constraints]
    tiers = _tiers(grammar.constraints, symbols)
    matrices = _matrices(grammar, ngrams, tiers, gui)

    # The command-line learner drops a repeated constraint, so repeats share one line.
    weights: dict[tuple[str, str], float] = defaultdict(float)
    lines: dict[tuple[str, bytes], tuple[str, str]] = {}  # by tier and members, the first line
    rewritten = False
    for constraint, classes, weight in zip(
        grammar.constraints, ngrams, grammar.weights, strict=True
    ):
        tier = constraint.tier
        choices = [matrices.split(members, tier, constraint.text) for members in classes]
        # A class that is not natural is a union of several, so the constraint is multiplied out.
        for parts in product(*choices):
            line = tiers.get(tier, "default"), "".join(text for text, _ in parts)
            key = line[0], b"".join(members.tobytes() for _, members in parts)
            weights[lines.setdefault(key, line)] += weight
        rewritten |= any(len(parts) > 1 for parts in choices)
    if rewritten or len(weights) < grammar.parameters:
        notify(
            f"the {grammar.parameters:,} constraints became {len(weights):,} with the same scores, "
            "as the UCLA learner takes only natural classes, and each constraint once"
        )

    # The learner misreads an exponent.
    rows = [(*line, np.format_float_positional(w, trim="0")) for line, w in weights.items()]
    projections = [_projection(tier, name, rows, matrices) for tier, name in tiers.items()]
    features = features_text(matrices.symbols, not gui or symbols.values[0].any())
    if gui:
        return {
            "grammar.txt": _text(f"*{text}\t(tier={tier})\t{w}" for tier, text, w in rows),
            "features.txt": features,
            "projections.txt": _text(projections),
        }
    # The learner can sum over words, and print log Z, only up to a length.
    longest = grammar.max_length
    total = f"-maxWordLength\t{longest}\n-printGrammar\n" if longest else "-doNotBuildEval\n"
    return {
        "grammar.txt": _text(["projection\tconstraint\tweight", *map("\t".join, rows)]),
        "features.txt": features,
        "projections.txt": _text(["default\tany\tall\t3", *projections]),
        "params.txt": _PARAMETERS + total,
    }


def _classes(constraint: Constraint, symbols: Inventory) -> Array:
    """A constraint's classes as a (classes, labels) mask."""
    pattern = constraint.pattern(symbols)
    if not pattern.is_ngram:
        raise InputError(
            f"the UCLA learner has no | * + or ?, which {quote(constraint.text)} uses; "
            "export to text or openfst"
        )
    masks = np.zeros((len(pattern.classes()), len(symbols) + 1), bool)
    for mask, labels in zip(masks, pattern.classes(), strict=True):
        mask[list(labels)] = True
    return masks


def _tiers(constraints: Iterable[Constraint], symbols: Inventory) -> dict[Tier, str]:
    """A name that the learners can read for each tier but the default."""
    names: dict[Tier, str] = {}
    for tier in dict.fromkeys(constraint.tier for constraint in constraints):
        if tier.name != "default" or not tier.members(symbols).all():
            name = re.sub(r"[^\w+-]", "", tier.name)
            while not name or name.lower() in (*_RESERVED, *map(str.lower, names.values())):
                name += "_tier"
            names[tier] = name
    return names


def _matrices(grammar: Grammar, ngrams: list[Array], tiers: Iterable[Tier], gui: bool) -> Matrices:
    """Matrices with a new feature for each tier that needs one, and each class if they fit."""
    matrices = Matrices(grammar.encoding.symbols, gui)
    for tier in tiers:
        segments = tier.members(matrices.symbols) & ~matrices.symbols.boundary
        if matrices.bundle(segments, Tier(), tier.criteria) is None:
            matrices = matrices.with_class(segments)
    unnatural = {
        members.tobytes(): members
        for constraint, classes in zip(grammar.constraints, ngrams, strict=True)
        for members in classes
        if not members[0] and matrices.matrix(members, constraint.tier, constraint.text) is None
    }
    if not unnatural:
        return matrices
    if len(unnatural) <= MOST_NEW_FEATURES:
        with suppress(LimitError):
            extended = reduce(Matrices.with_class, unnatural.values(), matrices)
            natural_classes(extended.symbols)
            return extended
    # The classes will be split, perhaps down to single segments, which add one class each.
    alone = np.eye(len(matrices.symbols) + 1, dtype=bool)[np.any(list(unnatural.values()), axis=0)]
    unnamed = [segment for segment in alone if matrices.bundle(segment, Tier()) is None]
    return reduce(Matrices.with_class, unnamed, matrices)


def _projection(tier: Tier, name: str, rows: list[tuple[str, str, str]], matrices: Matrices) -> str:
    """A tier's line. A constraint can use only the features that its tier projects."""
    symbols = matrices.symbols
    criteria = matrices.bundle(tier.members(symbols) & ~symbols.boundary, Tier(), tier.criteria)
    used = [f for on, text, _ in rows if on == name for f in re.findall(r"[-+]([^,\]]+)", text)]
    listed = [matrices.name(feature) for feature in tier.features] or symbols.features
    features = dict.fromkeys([*listed, *used, matrices.boundary])
    if matrices.gui:
        return f"{name} {criteria} : {', '.join(features)}  Grams: {tier.longest or 3}"
    projected = ",".join(features) if tier.features else "all"
    return f"{name}\t{criteria}\t{projected}\t{tier.longest or 3}"


def _text(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in lines)
