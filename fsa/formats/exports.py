"""Models in other programs' formats: OpenFst, the UCLA learner's two dialects, and text."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal

from fsa.division.divider import Divider
from fsa.errors import InputError, notify, quote
from fsa.files import PathLike, explaining, replacing, write_text
from fsa.formats.features import features_text
from fsa.formats.stages import stage_lines
from fsa.formats.ucla import ucla_files
from fsa.models.grammar import Grammar
from fsa.models.model import Model
from fsa.spelling.speller import Speller

Dialect = Literal["text", "ucla-gui", "ucla-cli"]
GRAMMAR_FILES = ("grammar.txt", "features.txt", "projections.txt", "params.txt")


def export_openfst(
    model: Model | Divider | Speller, path: PathLike, words: Iterable[str] | None = None
) -> None:
    """Write `model.to_fst()` as an OpenFst binary with its symbol tables inside.

    Args:
        model: Any model that scores words, a divider or a speller.
        path: The file to write.
        words: Those that a divider is to divide, or that a speller is to read exactly.

    Example:
        >>> fsa.export_openfst(maxent.fit_ngram(["p a", "t a"]), "bigram.fst")
    """
    if isinstance(model, Model) and words is not None:
        raise InputError("this model's acceptor reads any word; leave out `words`")
    if isinstance(model, Divider) and words is None:
        raise InputError("a divider's transducer is made for some words; give them with `words`")
    if isinstance(model, Speller) and words is None:
        notify(
            "the transducer has only the speller's n-gram, which is wrong more often; with `words` "
            "it has just the readings and probabilities of `pronounce`"
        )
    export: Any = model.to_fst
    data = (export() if words is None else export(words)).write_to_string()
    with replacing(path) as stream:
        stream.write(data)


def export_grammar(
    grammar: Model, folder: PathLike, dialect: Dialect = "text", *, overwrite: bool = False
) -> None:
    """Write a grammar, its features and its projections as text files in a folder.

    Args:
        grammar: A constraint grammar.
        folder: The folder, which is made if need be.
        dialect: `text` is ours, which `read_grammar` reads back with the same penalties. The
            others are the UCLA learner's.
        overwrite: Replace files of the same names that hold something else.

    Example:
        >>> fsa.export_grammar(maxent.load_model("edges"), "edges")
        >>> fsa.read_grammar("edges/grammar.txt", "edges/features.txt").parameters
        102
    """
    if not isinstance(grammar, Grammar):
        raise InputError("only a constraint grammar can be written as text; export it to openfst")
    if built := [c.text for c in grammar.constraints if c.acceptor is not None]:
        raise InputError(f"{quote(built[0])} is an acceptor with no notation; export to openfst")
    if dialect != "text" and grammar.encoding.symbols is not grammar.inventory:
        notify("the exported grammar reads words already written in the symbols of features.txt")
    files = (
        _text_files(grammar) if dialect == "text" else ucla_files(grammar, dialect == "ucla-gui")
    )
    with explaining(folder, "write"):
        for name, text in files.items():
            path = Path(folder) / name
            if not overwrite and path.exists() and path.read_bytes() != text.encode():
                raise InputError(
                    "this file is in the way; use another folder, or `overwrite=True`", str(path)
                )
        Path(folder).mkdir(exist_ok=True)
    for name, text in files.items():
        write_text(Path(folder) / name, text)


def _text_files(grammar: Grammar) -> dict[str, str]:
    symbols = grammar.inventory
    tiers = dict.fromkeys(c.tier for c in grammar.constraints if c.tier.name != "default")
    rows = zip(grammar.constraints, map(repr, grammar.weights.tolist()), strict=True)
    lines = [*stage_lines(grammar.encoding), "constraint\ttier\tweight\tname\tfamily"]
    lines += [f"{c.text}\t{c.tier.name}\t{w}\t{c.name}\t{c.family}" for c, w in rows]
    projections = ["default\t[]", *(f"{_one_word(t.name)}\t{t.criteria}" for t in tiers)]
    return {
        "grammar.txt": "\n".join(lines) + "\n",
        "features.txt": features_text(symbols, symbols.values[0].any()),
        "projections.txt": "\n".join(projections) + "\n",
    }


def _one_word(name: str) -> str:
    return "".join(name.split())
