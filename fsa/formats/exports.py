"""Models in other programs' formats: OpenFst, the UCLA learner's two dialects, and text."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Literal

import numpy as np

from fsa.errors import InputError, notify, quote
from fsa.formats.features import features_text
from fsa.formats.files import PathLike, explaining, replacing, write_text
from fsa.models.grammar import Grammar
from fsa.models.model import Model
from fsa.notation.constraints import Constraint, Tier
from fsa.segments.classes import natural_classes
from fsa.segments.inventory import Inventory

Dialect = Literal["text", "ucla-gui", "ucla-cli"]
GRAMMAR_FILES = ("grammar.txt", "features.txt", "projections.txt")


def export_openfst(model: Model, path: PathLike) -> None:
    """Write `model.to_fst()` as an OpenFst binary with its symbol tables inside."""
    data = model.to_fst().write_to_string()
    with replacing(path) as stream:
        stream.write(data)


def export_grammar(grammar: Model, folder: PathLike, dialect: Dialect = "text") -> None:
    """Write `GRAMMAR_FILES` into a folder. `read_grammar` reads them back with the same scores."""
    if not isinstance(grammar, Grammar):
        raise InputError("only a constraint grammar can be written as text; export it to openfst")
    if built := [c.text for c in grammar.constraints if c.acceptor is not None]:
        raise InputError(f"{quote(built[0])} is an acceptor with no notation; export to openfst")
    symbols = grammar.alphabet.symbols
    if symbols is not grammar.inventory:
        notify("the exported grammar reads words already written in the symbols of features.txt")
    tiers = {c.tier: c.tier.name for c in grammar.constraints if c.tier.name != "default"}
    rows = list(zip(grammar.constraints, map(repr, grammar.weights.tolist()), strict=True))
    if dialect == "text":
        lines = ["constraint\ttier\tweight\tname\tfamily"]
        lines += [f"{c.text}\t{c.tier.name}\t{w}\t{c.name}\t{c.family}" for c, w in rows]
        projections = ["default\t[]", *(f"{_one_word(t.name)}\t{t.criteria}" for t in tiers)]
    else:
        lines, projections = _ucla(rows, list(tiers), symbols, gui=dialect == "ucla-gui")
    features = features_text(symbols, dialect == "ucla-cli" or symbols.values[0].any())
    texts = "\n".join(lines) + "\n", features, "".join(f"{line}\n" for line in projections)
    with explaining(folder, "write"):
        Path(folder).mkdir(exist_ok=True)
    for name, text in zip(GRAMMAR_FILES, texts, strict=True):
        write_text(Path(folder) / name, text)


def _one_word(name: str) -> str:
    return "".join(name.split())


def _ucla(
    rows: list[tuple[Constraint, str]], tiers: list[Tier], symbols: Inventory, gui: bool
) -> tuple[list[str], list[str]]:
    boundary = "word_boundary" if gui else "wb"

    def matrices(constraint: Constraint) -> str:
        pattern = constraint.pattern(symbols)
        if not pattern.is_ngram:
            raise InputError(
                f"the UCLA learner has no | * + or ?, which {quote(constraint.text)} uses; "
                "export to text or openfst"
            )
        written = re.findall(r"\[[^\]]*\]|#", constraint.text)
        if len(written) != len(pattern.classes()) or re.search(r'[{"]|[\[,]\s*0', constraint.text):
            tier = constraint.tier.members(symbols)
            written = [_describe(labels, symbols, tier) for labels in pattern.classes()]
        text = "".join("[+wb]" if m == "#" else re.sub(r"[\s,]+(?=[-+])", ",", m) for m in written)
        text = re.sub(r"\s|(?<=[\[^]),", "", text)
        return re.sub(r"(?<=[-+])(wb|word_boundary)\b", boundary, text)

    names = {tier: re.sub(r"[\s\[\]{},:()]", "", tier.name) for tier in tiers}
    criteria = {tier: matrices(Constraint(tier.criteria))[1:-1] or "any" for tier in tiers}
    if any(text.startswith("^") for text in criteria.values()):
        raise InputError("the UCLA learner has no tiers of complement classes; export to text")
    entries = [(matrices(c), names.get(c.tier, "default"), weight) for c, weight in rows]
    if gui:
        lines = [f"*{text}\t(tier={tier})\t{weight}" for text, tier, weight in entries]
        projections = [
            f"{names[t]} {criteria[t]} : "
            f"{', '.join(dict.fromkeys([*(t.features or symbols.features), boundary]))}"
            f"  Grams: {t.longest or 3}"
            for t in tiers
        ]
        return lines, projections
    lines = [f"{tier}\t{text}\t{weight}" for text, tier, weight in entries]
    projections = [
        f"{names[t]}\t{criteria[t]}\t{','.join(t.features) or 'all'}\t{t.longest or 3}"
        for t in tiers
    ]
    return ["projection\tconstraint\tweight", *lines], ["default\tany\tall\t3", *projections]


def _describe(labels: tuple[int, ...], symbols: Inventory, tier: np.ndarray) -> str:
    classes = natural_classes(symbols, tier, complements=True)
    members = np.isin(np.arange(len(symbols) + 1), labels)
    for index in np.flatnonzero((classes.members == members).all(axis=1)):
        return classes.names[index]
    raise InputError(
        f"no features pick out just {' '.join(symbols.members(members))}, and the UCLA learner "
        "needs them; export to text"
    )
