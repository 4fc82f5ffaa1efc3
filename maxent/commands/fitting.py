"""The commands that fit a phonotactic model to a word list."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import fsa
import maxent
from fsa.errors import InputError
from maxent.commands import options as o
from maxent.commands.arguments import Arguments, OptionError
from maxent.commands.declaration import CommandList, Option
from maxent.commands.files import (
    beside_existing,
    write_text,
)
from maxent.commands.inputs import (
    given_prior,
    named_model,
    training,
)
from maxent.commands.outcome import Outcome, save_model

COMMANDS = CommandList()
_ORDER = Option("order", "integer", "The symbols in an n-gram, from 1 to 5.", default=2)
_BY_TYPE = o.WEIGHTING.but(default="type")


def _grammar_inputs(
    args: Arguments, lexicon: fsa.Lexicon, table: fsa.Inventory | None, constraints: str | None
) -> tuple[Any, Any, Any, list[Any]]:
    """The words, their encoding, and the tiers and constraints that are stated over it."""
    from fsa.formats.inventories import with_encoding

    words, encoding = with_encoding(lexicon, table, args.syllables, args.rules)
    tiers = [] if args.projections is None else fsa.read_projections(args.projections, encoding)
    listed = [] if constraints is None else fsa.read_constraints(constraints, encoding, tiers)
    return words, encoding, tiers, listed


@COMMANDS.add(
    "learn",
    o.LEXICON,
    o.MODEL_OUTPUT,
    o.FEATURES,
    o.PROJECTIONS,
    Option(
        "max_constraints",
        "integer",
        "Stop at N. By default at 100, or when none pays.",
        label="Most constraints",
        hint="By default 100, or fewer if no other pays.",
    ),
    o.MAX_LENGTH,
    Option(
        "max_gram",
        "integer",
        "The most classes in a constraint, up to 4 (else 3).",
        label="Most classes in a constraint",
        hint="Up to 4. By default 3.",
    ),
    Option("complements", "switch", "Try classes such as [^+nasal]."),
    Option(
        "selection",
        "choice",
        "By gain with general constraints first; by gain alone; or by O/E.",
        label="Choose constraints",
        hint="",
        default="general",
        choices={"general": "By gain, general ones first", "gain": "By gain alone", "oe": "By O/E"},
    ),
    Option(
        "max_oe", "number", "Stop when every candidate's O/E is above X.", label="Greatest O/E, X"
    ),
    Option("start", "file", "A text grammar or a model to extend.", label="Start from"),
    Option(
        "find_tiers",
        "switch",
        "Find tiers even with --projections or another selection.",
        label="Always find tiers",
    ),
    Option("no_tiers", "switch", "Do not look for tiers."),
    Option(
        "segment_weights",
        "switch",
        "Weigh each segment's frequency even with a maximum of constraints or another selection.",
        label="Always weigh each segment",
    ),
    Option("no_segment_weights", "switch", "Leave the segments' frequencies to constraints."),
    o.REPORT.but(help="Also write the grammar as an HTML page."),
    o.SYLLABLES,
    o.ALLOPHONES,
    o.SIGMA,
    o.WEIGHTING,
    *o.TRAINING,
    stoppable=True,
)
def learn(args: Arguments) -> Outcome:
    """Induce a phonotactic grammar from a word list. Ctrl-C saves the grammar so far."""
    import zipfile

    start = args.start
    is_model = start is not None and zipfile.is_zipfile(start) and not start.endswith(".xlsx")
    lexicon, table = training(args)
    words, encoding, tiers, listed = _grammar_inputs(
        args, lexicon, table, None if is_model else start
    )
    if is_model:
        if not isinstance(earlier := named_model(start), fsa.Grammar):
            raise InputError("only a constraint grammar can be extended; give another", start)
        listed = list(earlier.constraints)
    with args.monitor.rounds(args.max_constraints) as show_round:
        model = maxent.learn(
            words,
            encoding,
            tiers=tiers,
            start=listed,
            progress=show_round,
            **args.given("max_constraints", "max_length", "max_gram", "complements", "selection"),
            find_tiers=_switched(args, "find_tiers", "no_tiers"),
            segment_weights=_switched(args, "segment_weights", "no_segment_weights"),
            **args.given("max_oe", "weighting", "sigma"),
        )
    interrupted = model.info["interrupted"]
    output = beside_existing(args.output) if interrupted else args.output
    outcome = save_model(model, output, lexicon)
    if args.report is not None:
        page = maxent.grammar_report(model).html()
        write_text([page], beside_existing(args.report) if interrupted else args.report)
    return replace(outcome, interrupted=interrupted)


@COMMANDS.add(
    "fit grammar",
    o.LEXICON,
    Option(
        "constraints", "file", "The constraints to weight, one on each line.", required=True, rows=6
    ),
    o.MODEL_OUTPUT,
    o.FEATURES,
    o.PROJECTIONS,
    o.MAX_LENGTH,
    o.SIGMA,
    o.NEGATIVE,
    o.SYLLABLES,
    o.ALLOPHONES,
    o.WEIGHTING,
    *o.TRAINING,
)
def fit_grammar(args: Arguments) -> Outcome:
    """Weight given constraints against all possible strings."""
    lexicon, table = training(args)
    words, encoding, _, listed = _grammar_inputs(args, lexicon, table, args.constraints)
    model = maxent.fit_grammar(
        words, listed, encoding, prior=given_prior(args), **args.given("max_length", "weighting")
    )
    return save_model(model, args.output, lexicon)


@COMMANDS.add(
    "fit pdfa",
    o.LEXICON,
    o.MODEL_OUTPUT,
    o.FEATURES,
    o.SYLLABLES,
    Option("segment_factor", "switch", "Add a segment bigram."),
    Option(
        "estimator",
        "choice",
        "Maximum likelihood; the same with similar values tied; or the papers' counts.",
        hint="",
        default="likelihood",
        choices={
            "likelihood": "Maximum likelihood",
            "similarity": "The same, with similar values tied",
            "counts": "The papers' counts",
        },
    ),
    _ORDER,
    Option("join", "text", "Features that share a PDFA.", repeated=True, metavar="F,G"),
    Option(
        "factor",
        "text",
        "A further PDFA: back:2:[+syllabic].",
        repeated=True,
        metavar="F,G[:N[:TIER]]",
    ),
    o.SIGMA,
    o.SIGMA.but(name="segment_sigma", label="The same for the segment bigram"),
    _BY_TYPE,
    *o.TRAINING,
)
def fit_pdfa(args: Arguments) -> Outcome:
    """Fit a product of feature PDFAs."""
    words, table = training(args)
    model = maxent.fit_pdfa(
        words,
        table,
        join=[group.replace(",", " ").split() for group in args.join],
        factors=args.factor,
        **args.given("syllables", "segment_factor", "estimator", "order", "weighting"),
        **args.given("sigma", "segment_sigma"),
    )
    return save_model(model, args.output, words)


@COMMANDS.add(
    "fit ngram",
    o.LEXICON,
    o.MODEL_OUTPUT,
    _ORDER,
    Option(
        "smoothing",
        "choice",
        "kneser-ney unless -k is given; none is maximum likelihood.",
        hint="",
        choices={
            "kneser-ney": "Kneser–Ney",
            "similarity": "By similarity",
            "add-k": "Add k",
            "none": "None: maximum likelihood",
        },
        unset="Kneser–Ney, unless k is given",
    ),
    Option("k", "number", "What add-k adds (else 1).", label="k", flags=("-k", "--k")),
    o.FEATURES,
    o.SYLLABLES,
    _BY_TYPE,
    *o.TRAINING,
)
def fit_ngram(args: Arguments) -> Outcome:
    """Fit a smoothed n-gram machine."""
    options = args.given("order", "syllables", "weighting", "smoothing", "k")
    if args.k is not None and options.setdefault("smoothing", "add-k") != "add-k":
        raise OptionError("-k goes with `smoothing=add-k`; leave out one or the other", "k")
    words, table = training(args)
    return save_model(maxent.fit_ngram(words, table, **options), args.output, words)


@COMMANDS.add(
    "fit albright",
    o.LEXICON,
    o.MODEL_OUTPUT,
    o.FEATURES,
    o.SYLLABLES,
    _BY_TYPE,
    *o.TRAINING,
    stands_for="fit_class_bigram",
)
def fit_albright(args: Arguments) -> Outcome:
    """Fit Albright's natural-class bigram model."""
    words, table = training(args)
    model = maxent.fit_class_bigram(words, table, **args.given("syllables", "weighting"))
    return save_model(model, args.output, words)


@COMMANDS.add(
    "fit english",
    o.MODEL_OUTPUT,
    o.LEXICON.but(
        help="In place of the BLICK lexicon.", hint=None, required=False, metavar="[LEXICON]"
    ),
    stands_for="learn_english",
)
def fit_english(args: Arguments) -> Outcome:
    """Learn the default English model of `score` again."""
    words = None if args.lexicon is None else fsa.read_lexicon(args.lexicon)
    return save_model(maxent.learn_english(words), args.output, words)


@COMMANDS.add(
    "fit edges",
    o.MODEL_OUTPUT,
    o.LEXICON.but(help="A word list.", default="cmudict", required=False, metavar="[LEXICON]"),
    o.FEATURES,
    o.ALLENS_RULES,
    o.EDGE_CONSTRAINTS,
    o.SIGMA,
    Option("raw", "switch", "Do not standardise the weights."),
    _BY_TYPE,
    *o.TRAINING,
)
def fit_edges(args: Arguments) -> Outcome:
    """Fit Allen's grammar of word edges."""
    options = args.given("rules", "constraints", "weighting", "sigma")
    if args.raw:
        options["standard"] = None
    words, table = training(args)
    return save_model(maxent.fit_edges(words, table, **options), args.output, words)


def _switched(args: Arguments, on: str, off: str) -> bool | None:
    """Which of two opposite switches is given, if either is."""
    if args.get(on) and args.get(off):
        raise InputError(f"`{on}` and `{off}` contradict each other; give one of them")
    return True if args.get(on) else False if args.get(off) else None
