"""The commands for experimenters: evaluate and measures."""

from __future__ import annotations

import math

import fsa
import maxent
from fsa.errors import InputError
from fsa.tables import Columns
from maxent.commands import options as o
from maxent.commands.arguments import Arguments
from maxent.commands.declaration import CommandList, Option
from maxent.commands.division import evaluate_dividers
from maxent.commands.inputs import (
    as_told,
    chosen_model,
    named_model,
    training,
)
from maxent.commands.outcome import Outcome
from maxent.commands.syllables import DIVIDER

COMMANDS = CommandList()


@COMMANDS.add(
    "evaluate",
    Option(
        "ratings",
        "file",
        "A file, or daland, albright-hayes or scholes.",
        hint="Words, and how people rated them.",
        required=True,
        choices={
            "daland": "Daland and others",
            "albright-hayes": "Albright and Hayes",
            "scholes": "Scholes",
        },
        positional=True,
        metavar="RATINGS",
    ),
    o.MODEL.but(help="Repeat it to compare models.", repeated=True),
    o.COLUMN.but(name="word_column", aliases=("column", "word")),
    Option(
        "rating_column",
        "text",
        "The column of ratings, or the raters', as in 2:9.",
        metavar="NAME",
        aliases=("rating",),
    ),
    Option("group", "text", "Report each group in this column.", metavar="NAME"),
    Option("rater_column", "text", "The column that says who gave each response.", metavar="NAME"),
    Option("skip_bad", "switch", "Leave out the rows that cannot be used."),
    Option("divisions", "switch", "The file has syllable marks; a divider implies it."),
    Option("resamples", "integer", "For the bootstrap intervals.", default=1000),
    o.SEED,
    Option("plot", "output", "Plot the ratings against the penalties.", choices=o.PICTURE_FILES),
    *o.TEXT_GRAMMAR,
    *o.TABLE_OUTPUT,
    *o.READING,
)
def evaluate(args: Arguments) -> Outcome:
    """Correlate models' scores with human ratings, or compare dividers with marked words."""
    models = {name: named_model(name, scores=False) for name in args.model}
    has_grammar = args.grammar or args.features or args.projections
    if args.divisions or any(isinstance(model, fsa.Divider) for model in models.values()):
        of_ratings = args.rating_column, args.rater_column, args.group, args.skip_bad, args.plot
        if has_grammar or any(of_ratings):
            raise InputError("divisions are compared with `model` and `word_column` alone")
        return evaluate_dividers(args, models or {"divisions": maxent.load_model("divisions")})
    if has_grammar or not models:
        models[args.grammar or "english"] = chosen_model(args, None)
    rated = maxent.read_ratings(
        args.ratings,
        args.word_column,
        args.rating_column,
        args.group,
        args.skip_bad,
        models.values(),
        args.rater_column,
        **args.reading,
    )
    columns = maxent.evaluate(rated, models, args.resamples, args.seed)
    if args.plot:
        fsa.save_picture(maxent.plot_ratings(rated, models), args.plot)
    return Outcome([columns], for_reading=_with_intervals)


def _with_intervals(table: Columns) -> Columns:
    """Each figure and its interval in one cell."""
    columns = dict(table)
    for name in [name for name in columns if f"{name}_low" in columns]:
        lows, highs = columns.pop(f"{name}_low"), columns.pop(f"{name}_high")
        columns[name] = [
            "" if math.isnan(value) else f"{value:.3f} [{low:.2f}, {high:.2f}]"
            for value, low, high in zip(columns[name], lows, highs, strict=True)
        ]
    return columns


@COMMANDS.add(
    "measures",
    o.LEXICON.but(help="The lexicon, with any frequencies.", metavar="TRAIN"),
    o.LEXICON.but(
        name="test", help="The words to measure.", label="Words to measure", metavar="TEST"
    ),
    DIVIDER.but(help="The divider for syllable frequency; by default one that suits TRAIN."),
    o.COLUMN.but(help="TEST's column of words, by name or number."),
    o.COLUMN.but(
        name="train_column", help="TRAIN's column of words.", label="Column of the word list"
    ),
    o.WHERE,
    o.KEEP_COLUMNS,
    o.VARIANTS,
    o.NO_STRESS,
    o.NO_TONE,
    *o.TABLE_OUTPUT,
    *o.READING,
)
def measures(args: Arguments) -> Outcome:
    """Give the UCI calculator's measures, neighbourhood density and syllable frequency."""
    lexicon, _ = training(args, "train_column")
    words = as_told(args, fsa.read_lexicon(args.test, None, args.column, args.keep_columns))
    words = words.with_variants() if args.variants else words
    model = None if args.model is None else named_model(args.model, scores=False)
    return Outcome([maxent.measures(lexicon, words, model)])
