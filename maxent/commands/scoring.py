"""The commands that apply a model to words: score, explain and divide."""

from __future__ import annotations

import math

import fsa
import maxent
from fsa.errors import InputError
from fsa.tables import Columns
from maxent.commands import options as o
from maxent.commands.arguments import Arguments
from maxent.commands.declaration import CommandList, Option
from maxent.commands.inputs import (
    check_english,
    chosen_model,
    in_pieces,
    named_model,
    ready_part,
    word_parts,
)
from maxent.commands.outcome import Outcome
from maxent.commands.pairs import score_mappings

COMMANDS = CommandList()


@COMMANDS.add(
    "score",
    o.WORDS,
    o.WORD_FILE,
    o.MODEL.but(takes_mappings=True),
    *o.SPELLED,
    Option("violations", "switch", "Explain each score.", label="Add a column for each constraint"),
    Option("percentiles", "switch", "Rank a file's words among real words of their length."),
    Option("faults", "switch", "Say what is worst in each of a file's words."),
    Option(
        "engine",
        "choice",
        "Walk the tables, or compose each word.",
        hint="Both give the same scores.",
        default="table",
        choices={"table": "Walk the tables", "pynini": "Compose each word in pynini"},
    ),
    *o.TEXT_GRAMMAR,
    o.MAX_LENGTH,
    o.COLUMN,
    o.WHERE,
    o.KEEP_COLUMNS,
    o.VARIANTS,
    *o.TABLE_OUTPUT,
    *o.READING,
)
def score(args: Arguments) -> Outcome:
    """Score words; a lower penalty is better. The default model is English."""
    from fsa.models.wordlikeness import Wordlikeness  # numpy is slow to import

    model = chosen_model(args, args.model, pairs=True)
    if isinstance(model, fsa.MappingGrammar):
        return score_mappings(args, model)
    parts = word_parts(args, model)
    if args.violations:
        parts = in_pieces(parts, 3000)
    options = args.given("violations", "engine", "percentiles", "faults")
    # Typed words are few, so they get these columns unasked.
    if args.file is None and not args.violations and model.norms is not None:
        options |= {"percentiles": True, "faults": True}
    if args.violations and isinstance(model, Wordlikeness):  # its parts name no sequence
        options["faults"] = True
    # maxent/english/queries.py looks up spellings, then calls `score` in fsa/models/model.py.
    tables = (maxent.score(part, model, **options) for part in parts)
    # A model with no violations refuses them when it scores.
    explanation = getattr(model, "explanation", None) if args.violations else None
    if options["percentiles"] or options["faults"]:  # an explanation has no room for them
        explanation = _with_whole_percentiles
    return Outcome(tables, for_reading=explanation, model=model)


def _with_whole_percentiles(table: Columns) -> Columns:
    if "percentile" not in table:
        return table
    return table | {"percentile": [p if math.isnan(p) else int(p) for p in table["percentile"]]}


@COMMANDS.add(
    "explain",
    o.WORDS,
    o.WORD_FILE,
    o.MODEL,
    *o.SPELLED,
    o.COLUMN,
    o.WHERE,
    *o.TABLE_OUTPUT,
    *o.READING,
)
def explain(args: Arguments) -> Outcome:
    """Say what makes up each word's penalty, in a wordlikeness model or a grammar."""
    from maxent.english.spellings import transcribed

    model = chosen_model(args, args.model)
    if not hasattr(model, "explain"):
        raise InputError("this model has no parts to explain; `show` lists its weights", args.model)
    pieces = in_pieces(word_parts(args, model), 3000)
    return Outcome((model.explain(transcribed(p, model.reader)) for p in pieces), model=model)


@COMMANDS.add(
    "divide",
    o.WORDS,
    o.WORD_FILE,
    o.MODEL.but(choices={"divisions": "English", "edges": "English word edges"}),
    *o.SPELLED,
    Option(
        "best",
        "integer",
        "Only each word's N likeliest.",
        label="Divisions of each word",
        hint="Leave empty for all.",
    ),
    Option("violations", "switch", "Explain each division."),
    o.COLUMN,
    o.WHERE,
    o.KEEP_COLUMNS,
    o.VARIANTS,
    *o.TABLE_OUTPUT,
    *o.READING,
)
def divide(args: Arguments) -> Outcome:
    """Divide transcriptions or spellings into syllables."""
    check_english(args)
    model = ready_part(args, "divider") or named_model(args.model or "divisions", scores=False)
    parts = word_parts(args, model)
    if args.violations:
        parts = in_pieces(parts, 300)
    tables = (maxent.divide(part, model, args.best, violations=args.violations) for part in parts)
    return Outcome(tables, for_reading=_said_once if args.violations else None, model=model)


def _said_once(table: Columns) -> Columns:
    """An explanation in which only the first row of each division has the columns before `cue`."""
    names = list(table)[: list(table).index("cue")]
    names += [name for name in ("spelled", "found") if name in table]
    heads = list(zip(*(table[name] for name in names), strict=True))
    again = [False, *map(tuple.__eq__, heads, heads[1:])]
    blanks = dict.fromkeys(names, "") | {"probability": float("nan")}
    return table | {
        name: [blank if repeat else cell for cell, repeat in zip(table[name], again, strict=False)]
        for name, blank in blanks.items()
    }
