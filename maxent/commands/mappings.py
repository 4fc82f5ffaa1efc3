"""The commands for grammars from input to output: derive, constraints and fit mappings."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import fsa
import maxent
from fsa.errors import InputError, listing, notify
from fsa.tables import Columns
from maxent.commands import options as o
from maxent.commands.arguments import Arguments
from maxent.commands.declaration import CommandList, Option
from maxent.commands.files import (
    check_otsoft,
    save_table,
    suffix,
    write_typeset,
)
from maxent.commands.inputs import (
    as_told,
    given_prior,
    sigmas_to_compare,
    stripped,
    typed_words,
)
from maxent.commands.layout import TERMINAL_ROWS
from maxent.commands.outcome import Outcome, save_model
from maxent.commands.rules import RULES, STRATA, derive_in_steps, refuse_rules
from maxent.commands.tableaux import fit_lines

if TYPE_CHECKING:
    from fsa.mappings.grammar import MappingGrammar
    from fsa.sheets.sheet import Sheet
    from maxent.tableaux.tableaux import Tableaux

COMMANDS = CommandList()


@COMMANDS.add(
    "derive",
    o.WORDS.but(
        help='As in "h u n d".',
        label="Inputs",
        hint="One on each line.",
        rows=2,
        metavar="[INPUT]...",
    ),
    o.WORD_FILE.but(help="A list of inputs; - is standard input."),
    o.COLUMN,
    Option(
        "model",
        "model",
        "A model from fit mappings.",
        hint="A fitted one, in place of the grammar and its features.",
        flags=("--model", "-m"),
        metavar="FILE",
    ),
    o.GRAMMAR.but(
        help="A text grammar, in place of a model.",
        label="Grammar",
        hint="A constraint and its weight on each line, or a ranking such as NoCoda >> Max, Dep.",
        rows=6,
    ),
    o.FEATURES.but(
        hint="The segments that outputs are made of. IPA needs no table.",
        rows=4,
    ),
    RULES,
    STRATA,
    o.PROJECTIONS,
    Option(
        "ranked",
        "switch",
        "The grammar has ranks, or is in order of rank.",
        label="The numbers are ranks, with 1 the highest",
        flags=("--ranked", "--ranks"),
    ),
    o.NEVER,
    Option(
        "best",
        "integer",
        "List N outputs of each (else 5).",
        label="Outputs of each input",
        hint="",
    ),
    Option("violations", "switch", "Add alignments and marks."),
    Option(
        "contenders",
        "switch",
        "List the outputs that some weighting makes win.",
        label="List the outputs that could win",
    ),
    Option("reverse", "lexicon", "Take the words as outputs, and find their inputs in this list."),
    o.TYPESET,
    o.OTSOFT.but(help="Write them for the tableau commands.", hint="It can be given to Tableaux."),
    *o.TABLE_OUTPUT,
    *o.READING,
)
def derive(args: Arguments) -> Outcome:
    """Give each input's likeliest outputs under a grammar, or its derivation by rules."""
    from fsa.sheets.sheet import open_sheet

    check_otsoft(args.otsoft)
    if not args.words and args.file is None:
        raise InputError('there are no inputs; give some, as in "h u n d", or `file`')
    if args.words and args.file is not None:
        raise InputError("give the inputs on the command line or with `file`, and not both")
    sheet = None if args.words else open_sheet(args.file)  # once, as it may be a pipe
    words = _forms(args, sheet, "input" if args.reverse is None else "output")
    if args.rules or args.strata:
        return derive_in_steps(args, words)
    grammar = _chosen_grammar(args, words)
    notes = [] if args.grammar is None else [grammar.describe_gen()]
    if args.reverse is not None:
        if args.violations or args.contenders or args.typeset or args.otsoft:
            raise InputError("`reverse` lists inputs and makes no tableaux; leave one of them out")
        inputs = as_told(args, maxent.read_forms(args.reverse))
        return Outcome([grammar.underlying(words, inputs, args.best)], model=grammar, notes=notes)
    table = grammar.derive(words, args.best, **args.given("violations", "contenders"))
    derived = partial(maxent.derived_tableaux, grammar, words, **args.given("best", "contenders"))
    if args.otsoft:
        maxent.write_otsoft(_for_otsoft(args, sheet, grammar, derived), args.otsoft)
    derived = partial(derived, brief=not args.contenders)
    if args.typeset:
        write_typeset(args.typeset, derived())
    # The details are a function that makes the tableaux.
    return Outcome([table], model=grammar, details=derived, notes=notes)


def _for_otsoft(
    args: Arguments, sheet: Sheet | None, grammar: MappingGrammar, derived: Callable[[], Tableaux]
) -> Tableaux:
    """The derived tableaux, or for a file of pairs those that have its outputs and counts."""
    from maxent.mappings.derived import observed_tableaux
    from maxent.tableaux.pairs import has_outputs

    if sheet is None or args.column is not None or not has_outputs(sheet):
        return derived()
    notify("the file for `otsoft` has the observed outputs and counts, beside all the contenders")
    return observed_tableaux(grammar, as_told(args, maxent.read_pairs(sheet)))


def _forms(args: Arguments, sheet: Sheet | None, side: str) -> fsa.Lexicon:
    words = typed_words(args) if sheet is None else maxent.read_forms(sheet, args.column, side)
    return as_told(args, words)


def _chosen_grammar(args: Arguments, words: fsa.Lexicon) -> MappingGrammar:
    """The grammar that the options name."""
    if args.grammar is not None and args.model is None:
        if suffix(args.grammar) == "fsa":
            raise InputError("this is a fitted model; give it with `model`", args.grammar)
        refuse_rules(args.grammar)
        return fsa.read_mapping_grammar(
            args.grammar,
            args.features,
            args.projections,
            words=words,
            **args.given("ranked", "never"),
        )
    others = args.grammar, args.features, args.projections, args.ranked, args.never
    if args.model is None or any(others):
        raise InputError("give `model` alone, or else `grammar` with any `features`")
    if not isinstance(model := fsa.load(args.model), fsa.MappingGrammar):
        cause = "this model does not map inputs to outputs; use `fit_mappings`"
        raise InputError(cause, args.model)
    return model


@COMMANDS.add(
    "constraints",
    o.FEATURES.but(help="List only those that this feature table can state."),
    *o.TABLE_OUTPUT,
    stands_for="standard_constraints",
)
def constraints(args: Arguments) -> Outcome:
    """List the standard constraints that a grammar may use by name."""

    def for_reading(table: Columns) -> Columns:
        return {name: table[name] for name in ("name", "violated_by", "source", "notation")}

    return Outcome([fsa.standard_constraints(args.features)], for_reading=for_reading)


@COMMANDS.add(
    "fit mappings",
    Option(
        "pairs",
        "file",
        "Columns input, output and frequency.",
        required=True,
        rows=9,
        positional=True,
        metavar="PAIRS",
    ),
    o.MODEL_OUTPUT,
    Option("constraints", "file", "Without it, they are induced.", rows=2),
    o.FEATURES,
    o.PROJECTIONS,
    o.NEVER,
    o.COLUMN.but(name="input_column"),
    o.COLUMN.but(name="output_column"),
    o.NO_STRESS,
    o.NO_TONE,
    Option(
        "weighting",
        "choice",
        "Count a pair by its frequency, or each input once.",
        hint="",
        default="token",
        choices={"token": "Count a pair by its frequency", "type": "Count each input once"},
    ),
    Option(
        "max_constraints", "integer", "The most to induce.", label="Most constraints", default=20
    ),
    *o.PRIOR,
    *o.TESTS,
    Option(
        "unit",
        "choice",
        "What is resampled.",
        default="auto",
        choices={"auto": "As suits the data", "response": "Responses", "tableau": "Tableaux"},
    ),
    o.SEED,
    o.PREDICTIONS,
    o.SUMMARY_FORMAT,
    *o.READING,
)
def fit_mappings(args: Arguments) -> Outcome:
    """Fit a grammar to pairs of input and output, or induce one."""
    from maxent.tableaux.report import TableauReport, tests_of

    sigmas = sigmas_to_compare(args)
    pairs = maxent.read_pairs(args.pairs, args.input_column, args.output_column)
    pairs = stripped(args, as_told(args, pairs))
    with args.monitor.rounds(None) as show_round:
        fit = maxent.fit_mappings(
            pairs,
            args.constraints,
            args.features,
            given_prior(args),
            tiers=args.projections or (),
            spread=args.bias_spread,
            progress=show_round,
            **args.given("never", "bias", "weighting", "max_constraints"),
        )
    tests = tests_of(
        fit, args.drop, args.test_each, args.bootstrap, sigmas, args.folds, args.unit, args.seed
    )
    summary = TableauReport(fit, tests, None, 1.0).summary(predictions=False)
    outcome = save_model(fit.grammar, args.output)
    if args.predictions:
        save_table([fit.predict()], args.predictions)
    tables, notes = dict(tests), list(fit.cautions)
    notes.append(fit.grammar.describe_gen())
    if rows := summary["wrong"]:
        tables["wrong"] = {name: cells[:TERMINAL_ROWS] for name, cells in fit.wrong.items()}
        named = listing(map(_mistake, rows))
        notes += [f"the grammar gets {len(rows):,} of {summary['inputs']:,} inputs wrong: {named}"]
    return replace(
        outcome,
        parts=[fit.show()],
        text=lambda: fit_lines(fit, tables),
        summary=lambda: summary,
        details=lambda: tests | {"predictions": fit.predict()},
        notes=notes,
    )


def _mistake(row: dict[str, Any]) -> str:
    """A pair that the grammar gets wrong, with the output that beats it or ties with it."""
    is_tie = math.isclose(row["probability"], row["preferred_probability"], rel_tol=1e-6)
    verb = "ties with" if is_tie else "prefers"
    return f"{row['input']} → {row['output']} (it {verb} {row['preferred']})"
