"""The command that fits weights to tableaux."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import fsa
import maxent
from fsa.errors import InputError
from maxent.commands import options as o
from maxent.commands.arguments import Arguments
from maxent.commands.declaration import CommandList, Option
from maxent.commands.files import (
    check_otsoft,
    save_table,
    write_typeset,
)
from maxent.commands.inputs import (
    given_prior,
    sigmas_to_compare,
)
from maxent.commands.layout import TERMINAL_ROWS, aligned
from maxent.commands.outcome import Outcome

if TYPE_CHECKING:
    from maxent.tableaux.fit import TableauFit
    from maxent.tableaux.report import TableauReport

COMMANDS = CommandList()
_FILE_ROWS = 10_000


@COMMANDS.add(
    "fit tableaux",
    o.TABLEAUX,
    o.FREQUENCIES,
    Option(
        "by",
        "names",
        "This groups the tableaux; repeatable.",
        label="Columns that group the tableaux",
        hint="With commas between.",
        metavar="COLUMN",
    ),
    Option(
        "scale",
        "text",
        "Add a fitted scale × column to the weight.",
        label="Scales",
        hint="CONSTRAINT:COLUMN on each line adds a fitted scale × column to that weight.",
        repeated=True,
        metavar="CONSTRAINT:COLUMN",
    ),
    Option(
        "random",
        "text",
        "Let weights vary by speaker or item.",
        label="Random effects",
        hint="COLUMN or CONSTRAINT:COLUMN on each line lets weights vary by speaker or item.",
        repeated=True,
        metavar="[CONSTRAINT:]COLUMN",
    ),
    Option(
        "framework",
        "choice",
        "maxent, noisy-hg or stochastic-ot; repeatable, to compare.",
        hint="MaxEnt, unless you tick another. Tick several to compare them.",
        repeated=True,
        choices={
            "maxent": "MaxEnt",
            "noisy-hg": "Noisy Harmonic Grammar",
            "stochastic-ot": "Stochastic OT",
        },
        strict=False,
        metavar="NAME",
    ),
    Option("noise", "number", "The noise's standard deviation.", default=2.0),
    *o.PRIOR,
    *o.CONSTRAINT_COLUMNS,
    *o.COUNTING,
    *o.TESTS,
    Option(
        "unit",
        "text",
        "What is resampled: response, tableau, or a column.",
        default="auto",
        metavar="NAME",
    ),
    o.SEED,
    Option("predict", "file", "New tableaux to predict."),
    Option("temperature", "number", "Divides predicted penalties.", default=1.0, metavar="T"),
    o.PREDICTIONS,
    Option("plot", "output", "Plot observed against predicted.", choices=o.PICTURE_FILES),
    Option("harmony_plot", "output", "Plot probability against harmony.", choices=o.PICTURE_FILES),
    o.TYPESET,
    o.PRAAT,
    o.OTSOFT,
    o.OUTPUT,
    o.SUMMARY_FORMAT,
)
def fit_tableaux(args: Arguments) -> Outcome:
    """Fit weights to tableaux, with their statistics."""
    if args.praat and args.scale:
        raise InputError("Praat has no scales; leave out `praat` or `scale`", args.praat)
    check_otsoft(args.otsoft)
    report = maxent.analyze_tableaux(
        args.tableaux,
        cross_validate=sigmas_to_compare(args),
        prior=given_prior(args),
        framework=args.framework or "maxent",
        spread=args.bias_spread,
        **args.given("keep_columns", "ignore_columns", "frequencies", "by", "scale", "random"),
        reading=args.reading,
        **args.given("constraints", "features", "projections", "never", "candidates"),
        **args.given("noise", "bias"),
        **args.given("drop", "test_each", "bootstrap", "folds", "unit", "seed"),
        **args.given("predict", "temperature"),
    )
    fit = report.fit
    if args.praat:
        maxent.write_praat(fit.tableaux, args.praat, fit.weights, fit.framework)
    if args.otsoft:
        maxent.write_otsoft(fit.tableaux, args.otsoft)
    if args.predictions:
        save_table([report.predictions], args.predictions)
    if args.plot:
        fsa.save_picture(observed_plot(args, report), args.plot)
    if args.harmony_plot:
        fsa.save_picture(maxent.plot_harmony(report.fits), args.harmony_plot)
    if args.typeset:
        write_typeset(args.typeset, fit.tableaux, **typeset_figures(report))

    def with_predictions(most: int) -> bool:
        """Larger files show their predictions only when asked."""
        is_small = len(fit.tableaux.candidates) <= most
        return not args.predictions and (args.predict is not None or is_small)

    return Outcome(
        [fit.show()],
        text=lambda: fit_lines(fit, report.tables(with_predictions(TERMINAL_ROWS))),
        summary=lambda: report.summary(with_predictions(_FILE_ROWS)),
        sheets=lambda: report.sheets(with_predictions(_FILE_ROWS)),
        notes=fit.cautions,
        details=report,
    )


def observed_plot(args: Arguments, report: TableauReport) -> Any:
    """Observed against predicted, coloured by the first column that groups the tableaux."""
    return report.plot(next(iter([*args.by, *args.scale, *args.random]), None))


def typeset_figures(report: TableauReport) -> dict[str, Any]:
    """The numbers that are set in the fitted tableaux."""
    fit = report.fit
    own = report.predictions if report.new is None else fit.predict(temperature=report.temperature)
    return {"weights": fit.fit.weights, "predictions": own}


def fit_lines(fit: TableauFit, tables: dict[str, Any]) -> Iterator[str]:
    """A fit and its tables, as lines for a terminal."""
    yield from aligned(fit.show())
    criteria = zip(("AIC", "AICc", "BIC"), fit.criteria.values(), strict=True)
    defined = (f"{name} {value:.2f}" for name, value in criteria if not math.isnan(value))
    yield f"\n{repr(fit)[1:-1]}\n{', '.join(defined)}\n"
    for name, columns in tables.items():
        if name == "group_weights" and len(columns["group"]) > TERMINAL_ROWS:
            continue
        yield f"\n{name.replace('_', ' ').capitalize()}\n"
        yield from aligned(columns)
