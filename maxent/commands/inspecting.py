"""The commands that look inside a word list or a model."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import Any

import fsa
import maxent
from fsa.errors import InputError
from maxent.commands import options as o
from maxent.commands.arguments import Arguments
from maxent.commands.declaration import CommandList, Option
from maxent.commands.files import (
    refuse_same,
)
from maxent.commands.inputs import (
    chosen_model,
    ready_part,
    training,
)
from maxent.commands.layout import describe, stated
from maxent.commands.outcome import Outcome

COMMANDS = CommandList()
_GRAMMAR_FOLDERS = {
    "text": "A text grammar",
    "ucla-gui": "The UCLA learner, with a window",
    "ucla-cli": "The UCLA learner, on the command line",
}


@COMMANDS.add(
    "profile",
    o.LEXICON,
    Option("diphthongs", "switch", "Add the unmarked diphthongs that fit divisions finds."),
    o.FEATURES,
    o.COLUMN,
    o.WHERE,
    *o.TABLE_OUTPUT,
    *o.READING,
    stands_for="profile_table",
)
def profile(args: Arguments) -> Outcome:
    """Print how a fit would read a list's signs, to edit and pass back as --profile."""
    words, features = training(args)
    if args.diphthongs:
        from maxent.division.profiles import profile_with_diphthongs  # slow to import

        return Outcome([profile_with_diphthongs(words, features)])
    return Outcome([fsa.profile_table(words, features)])


@COMMANDS.add(
    "features",
    o.LEXICON,
    o.FEATURES,
    Option("counts", "switch", "Add each segment's count."),
    *o.TABLE_OUTPUT,
    *o.TRAINING,
    stands_for="feature_table",
)
def features(args: Arguments) -> Outcome:
    """Print the feature table that a fit would use, to edit and pass back as --features."""
    words, table = training(args)
    return Outcome([fsa.feature_table(words, table, counts=args.counts)], details=words)


@COMMANDS.add(
    "show",
    o.ANY_MODEL,
    Option(
        "probability",
        "text",
        "P(B | A) from a PDFA or n-gram, as in 'P/onset | M/onset'.",
        repeated=True,
        metavar="'B | A'",
    ),
    *o.TEXT_GRAMMAR,
    *o.TABLE_OUTPUT,
)
def show(args: Arguments) -> Outcome:
    """List a model's constraints and weights."""
    model = chosen_model(args, args.model, scores=False, maps=True)
    args.monitor.say(describe(model))
    if not args.probability:
        constraints = model.constraints if isinstance(model, fsa.Grammar) else ()
        notes = [f"{c.notation} is violated by {c.meaning}" for c in constraints if c.meaning]
        shown = model.show()
        text = partial(stated, model) if "statement" in shown else None
        return Outcome([shown], clipped=True, text=text, notes=notes, model=model)
    if not hasattr(model, "conditional"):
        cause = "only PDFAs and n-grams have conditional probabilities; fit one"
        raise InputError(cause, args.model)
    pairs = [[part.strip() for part in query.partition("|")[::2]] for query in args.probability]
    symbols, contexts = map(list, zip(*pairs, strict=True))
    values = [model.conditional(*pair) for pair in pairs]
    return Outcome([{"symbol": symbols, "given": contexts, "probability": values}], model=model)


@COMMANDS.add(
    "draw",
    Option(
        "picture",
        "output",
        "An .svg, .pdf, .png or .dot file.",
        hint="",
        required=True,
        choices=o.DIAGRAM_FILES,
        strict=False,
        flags=o.OUTPUT.flags,
    ),
    o.ANY_MODEL.but(unset=""),
    Option("constraint", "text", "Draw this acceptor, or the product of several.", repeated=True),
    Option("factor", "text", "Draw this feature's PDFA.", metavar="NAME"),
    Option("weights", "switch", "Plot the heaviest weights."),
    Option("tableaux", "file", "Plot the weights fitted to tableaux."),
    *o.TEXT_GRAMMAR,
)
def draw(args: Arguments) -> Outcome:
    """Draw a constraint, a PDFA or a small model, or plot weights."""
    fsa.save_picture(_picture(args), args.picture)
    return Outcome()


def _picture(args: Arguments) -> Any:
    if args.tableaux is not None:
        return fsa.plot_weights(maxent.fit_tableaux(args.tableaux))
    if args.model is None and args.grammar is None:
        if not args.constraint:
            raise InputError("there is nothing to draw; name a model, or give `constraint`")
        table = fsa.read_features(args.features or "arpabet-stress")
        return fsa.draw_constraints(args.constraint, table)
    model = chosen_model(args, args.model, scores=not args.weights, maps=True)
    if args.weights:
        return fsa.plot_weights(model)
    if args.constraint:
        tiers = [c.tier for c in getattr(model, "constraints", ())]
        listed = [fsa.Constraint.of(text, tiers) for text in args.constraint]
        return fsa.draw_constraints(listed, model.encoding.symbols)
    if args.factor:
        return fsa.draw_factor(model, args.factor)
    is_mapping = isinstance(model, fsa.MappingGrammar)
    return fsa.draw_mapping(model) if is_mapping else fsa.draw_model(model)


def _exports_folder(args: Arguments) -> bool:
    return args.to in _GRAMMAR_FOLDERS


@COMMANDS.add(
    "export",
    Option(
        "exported",
        "output",
        "A file; for a grammar, a folder.",
        label="The file's ending",
        hint="",
        required=True,
        choices={"fst": ".fst", "txt": ".txt"},
        strict=False,
        flags=o.OUTPUT.flags,
        is_folder=_exports_folder,
    ),
    o.ANY_MODEL,
    Option(
        "to",
        "choice",
        "The format.",
        default="openfst",
        choices={"openfst": "OpenFst", **_GRAMMAR_FOLDERS, "otsoft": "OTSoft"},
    ),
    Option("words", "lexicon", "For a speller or a divider: the words that it is to read exactly."),
    o.LANGUAGE.but(help="Export this ready language's speller."),
    Option("tableaux", "file", "For otsoft: inputs, candidates, counts."),
    Option(
        "overwrite", "switch", "Replace other files of the same names in the folder.", on_page=False
    ),
    *o.TEXT_GRAMMAR,
)
def export(args: Arguments) -> Outcome:
    """Write a model for OpenFst, the UCLA learner or OTSoft."""
    from fsa.formats.exports import GRAMMAR_FILES

    model = ready_part(args, "speller") or chosen_model(args, args.model, scores=False, maps=True)
    if isinstance(model, fsa.MappingGrammar):
        raise InputError("this model maps inputs to outputs; use it with `derive`", args.model)
    if args.to == "openfst":
        words = None if args.words is None else fsa.read_lexicon(args.words, model.inventory)
        fsa.export_openfst(model, args.exported, words)
    elif _exports_folder(args):
        for source in args.given("model", "grammar", "features", "projections").values():
            for name in GRAMMAR_FILES:
                refuse_same(Path(args.exported) / name, source)
        fsa.export_grammar(model, args.exported, args.to, overwrite=args.overwrite)
    elif args.tableaux is None or not isinstance(model, fsa.Grammar):
        raise InputError("`to=otsoft` needs a constraint grammar, and candidates with `tableaux`")
    else:
        tableaux = maxent.read_tableaux(args.tableaux).with_violations(model)
        maxent.write_otsoft(tableaux, args.exported)
    return Outcome()
