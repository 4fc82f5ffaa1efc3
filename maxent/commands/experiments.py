"""The commands for experimenters: evaluate and measures."""

from __future__ import annotations

import math
import os
import re

import fsa
import maxent
from fsa.errors import InputError
from fsa.tables import Columns
from maxent.commands import options as o
from maxent.commands.arguments import Arguments
from maxent.commands.declaration import CommandList, Option
from maxent.commands.division import evaluate_dividers
from maxent.commands.files import save_table
from maxent.commands.inputs import (
    as_told,
    chosen_model,
    named_model,
    ready_part,
    stripped,
)
from maxent.commands.outcome import Outcome
from maxent.commands.pairs import evaluate_mappings
from maxent.commands.syllables import DIVIDER

COMMANDS = CommandList()


@COMMANDS.add(
    "evaluate",
    Option(
        "ratings",
        "file",
        "A file, or daland, albright-hayes or scholes. For a mapping model, pairs.",
        hint="Words, and how people rated them.",
        required=True,
        rows=8,
        choices={
            "daland": "Daland and others",
            "albright-hayes": "Albright and Hayes",
            "scholes": "Scholes",
        },
        positional=True,
        metavar="RATINGS",
    ),
    o.MODEL.but(
        takes_mappings=True,
        help="Repeat it to compare models.",
        hint="Choose several to compare them.",
        repeated=True,
        choices={**o.MODEL.choices, "divisions": "English divisions"},
    ),
    *o.SPELLED,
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
    Option(
        "covariates",
        "names",
        "Control for length, syllables or a column of numbers.",
        metavar="NAME",
        flags=("--covariates", "--covariate"),
    ),
    Option("skip_bad", "switch", "Leave out the rows that cannot be used."),
    Option("divisions", "switch", "The file has syllable marks; a divider implies it."),
    Option("resamples", "integer", "For the bootstrap intervals.", default=1000),
    o.SEED,
    Option("plot", "output", "Plot the ratings against the penalties.", choices=o.PICTURE_FILES),
    o.PREDICTIONS.but(help="Write each word's transcription, mean rating and penalty."),
    *o.TEXT_GRAMMAR,
    *o.TABLE_OUTPUT,
    *o.READING,
)
def evaluate(args: Arguments) -> Outcome:
    """Compare models with human ratings, with marked syllables, or with inputs and outputs."""
    models = {name: named_model(name, scores=False, pairs=True) for name in args.model}
    has_grammar = args.grammar or args.features or args.projections
    if any(isinstance(model, fsa.MappingGrammar) for model in models.values()):
        return evaluate_mappings(args, models)
    if args.divisions or any(isinstance(model, fsa.Divider) for model in models.values()):
        of_ratings = args.rating_column, args.rater_column, args.group, args.skip_bad, args.plot
        if has_grammar or any(of_ratings) or args.predictions or args.covariates:
            raise InputError("divisions are compared with `model` and `word_column` alone")
        if not models:
            usual = ready_part(args, "divider") or maxent.load_model("divisions")
            models = {args.language or "divisions": usual}
        return evaluate_dividers(args, models)
    if has_grammar or not models:
        models[args.grammar or args.language or "english"] = chosen_model(args, None)
    covariates = [name.strip() for names in args.covariates for name in names.split(",")]
    rated = maxent.read_ratings(
        args.ratings,
        args.word_column,
        args.rating_column,
        args.group,
        args.skip_bad,
        models.values(),
        args.rater_column,
        covariates=covariates,
        **args.reading,
    )
    columns = maxent.evaluate(rated, models, args.resamples, args.seed, covariates=covariates)
    if args.plot:
        fsa.save_picture(maxent.plot_ratings(rated, models), args.plot)
    if args.predictions:
        save_table([maxent.rated_words(rated, models)], args.predictions)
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
    o.LEXICON.but(
        help="The lexicon, with any frequencies. Leave it out for English or a --language.",
        required=False,
        metavar="[TRAIN]",
    ),
    o.LEXICON.but(
        name="test",
        help="The file of words to measure. Without TRAIN, the words themselves will do.",
        label="Words to measure",
        required=False,
        repeated=True,
        metavar="TEST",
    ),
    *o.SPELLED,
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
    if not (given := args.test if args.lexicon is None else [args.lexicon, *args.test]):
        raise InputError("there are no words; name a file of them, after the lexicon's")
    *train, test = given
    are_typed = not any(map(_may_be_file, given))
    if len(train) > 1 and not are_typed:
        raise InputError("give two files, the lexicon and the words to measure; or only words")
    model = None if args.model is None else named_model(args.model, scores=False)
    is_named = bool(train) and not are_typed
    if args.ready and not is_named:
        lexicon, model = args.ready.lexicon, model or args.ready.divider
    elif args.speller is not None and not is_named:
        raise InputError("with `speller`, name its language's lexicon before the file of words")
    else:
        path = train[0] if is_named else "cmudict"
        lexicon = as_told(args, fsa.read_lexicon(path, None, args.train_column, where=args.where))
    if are_typed:
        words = fsa.Lexicon(given)
    else:
        words = fsa.read_lexicon(test, None, args.column, args.keep_columns)
    words = as_told(args, words)
    words = words.with_variants() if args.variants else words
    return Outcome([maxent.measures(stripped(args, lexicon), words, model)])


def _may_be_file(text: str) -> bool:
    """Whether something typed is a file, or is meant as one. A word in slashes is not."""
    is_path = re.search(r"\.[a-z]{3,4}$|^[^/].*/|^/.*[^/]$", text)
    return bool(is_path) or text in ("cmudict", "-") or os.path.exists(text)
