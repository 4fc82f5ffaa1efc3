"""How each command's outcome is drawn. By now its main table is in one part."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from math import inf
from typing import Any

import fsa
import maxent
from fsa.formats.tables import records
from fsa.models.wordlikeness import Wordlikeness
from fsa.pictures.plots import picture_bytes
from fsa.tables import Columns
from maxent.commands.arguments import Arguments
from maxent.commands.inputs import word_parts
from maxent.commands.outcome import Outcome
from maxent.commands.tableaux import observed_plot, typeset_figures
from maxent.english.spellings import transcribed
from maxent.web.results import SHOWN_ROWS, Highlights, Result, ResultTable

_SHOWN_TABLEAUX = 30
_SAMPLES = 6


def plain(args: Arguments, outcome: Outcome) -> Result:
    """What suits any command: its table, or else the weights of the model that it made."""
    tables = outcome.parts or ([outcome.model.show()] if outcome.saved else [])
    return Result([ResultTable("Result", table) for table in tables])


def scores(args: Arguments, outcome: Outcome) -> Result:
    table = _table(outcome)
    caption = "A lower penalty is better. logprob is the natural log of the word's probability."
    if "percentile" in table:
        caption += " percentile is how many in 100 real words of its length score no better."
    return Result([ResultTable("Scores", table, caption, marks=_marks(args, outcome.model, table))])


def divisions(args: Arguments, outcome: Outcome) -> Result:
    caption = "Each word's likeliest division comes first."
    return Result([ResultTable("Divisions", _table(outcome), caption, grouped=True)])


def features(args: Arguments, outcome: Outcome) -> Result:
    table, words = _table(outcome), outcome.details
    caption = "If you disagree with a value, download the table, edit it, and give it as Features."
    summary = f"{len(words):,} words, with {len(table['segment'])} segments"
    return Result([ResultTable("Segments and features", table, caption)], summary)


def grammar(args: Arguments, outcome: Outcome) -> Result:
    model, words = outcome.model, outcome.details
    caption = (
        "Observed and expected are violations in the whole list, which the weights bring close."
    )
    constraints = ResultTable("Constraints", model.show(), caption, beneath=("classes", "examples"))
    return _learned(model, words.words, [constraints])


def divider(args: Arguments, outcome: Outcome) -> Result:
    model, words = outcome.model, outcome.details
    tables = [ResultTable("Cues", model.show(), "A positive weight counts against a division.")]
    tables += [ResultTable("Words to mark next", table) for table in outcome.parts or ()]
    # The words are tried without their marks, which would give the answer away.
    return _learned(model, [re.sub(r" ?\.", "", word) for word in words], tables)


def wordlikeness(args: Arguments, outcome: Outcome) -> Result:
    model, words = outcome.model, outcome.details
    caption = "What the last symbol of each row adds to the penalty, after those before it."
    return _learned(model, words.words, [ResultTable("Weights", model.show(), caption)])


def weights(args: Arguments, outcome: Outcome) -> Result:
    report = outcome.details
    plot, tables = observed_plot(args, report), {"weights": _table(outcome), **report.tables()}
    result = Result(
        [
            ResultTable(name.replace("_", " ").capitalize(), columns, grouped=name == "predictions")
            for name, columns in tables.items()
        ],
        summary=repr(report.fit)[1:-1],
        plot=picture_bytes(plot, "svg"),
        downloads={"plot.pdf": picture_bytes(plot, "pdf")},
    )
    return _with_tableaux(result, report.fit.tableaux, **typeset_figures(report))


def derivations(args: Arguments, outcome: Outcome) -> Result:
    if args.rules or args.strata:
        table = _table(outcome)
        files = {
            "derivations.tex": maxent.derivations_latex(table).encode(),
            "derivations.html": maxent.derivations_html(table).encode(),
        }
        return Result([ResultTable("Derivations", table, grouped=True)], downloads=files)
    if args.reverse is not None:
        return Result([ResultTable("Inputs", _table(outcome), grouped=True)])
    caption = "Each probability is out of all possible outputs, and not only those listed."
    result = Result([ResultTable("Outputs", _table(outcome), caption, grouped=True)])
    return _with_tableaux(result, outcome.details())


def matches(args: Arguments, outcome: Outcome) -> Result:
    caption = (
        "Neighbours are real words one edit away; OLD20 is the mean distance to the 20 nearest. "
        "Unlike Wuggy's, it does not count a real word as its own neighbour."
    )
    return Result([ResultTable("Matches", _table(outcome), caption, grouped=True)])


def _table(outcome: Outcome) -> Columns:
    (table,) = outcome.parts or ()
    return table


def _with_tableaux(result: Result, tableaux: maxent.Tableaux, **shown: Any) -> Result:
    """The result with the first tableaux typeset, and all of them to download."""
    files = {
        "tableaux.tex": maxent.tableaux_latex(tableaux, **shown).encode(),
        "tableaux.html": maxent.tableaux_html(tableaux, **shown).encode(),
    }
    first = maxent.tableaux_html(tableaux, most=_SHOWN_TABLEAUX, **shown)
    return replace(result, tableaux=first, downloads=files | result.downloads)


def _learned(model: Any, words: Sequence[str], tables: list[ResultTable]) -> Result:
    """A new model, with a few of its own words to try it on."""
    summary = f"{repr(model)[1:-1]}, from {len(words):,} words"
    uses = ("score", "match") if isinstance(model, fsa.Model) else ("divide",)
    return Result(tables, summary, tried_on=uses, samples=words[:: 1 + len(words) // _SAMPLES])


def _marks(args: Arguments, model: fsa.Model, table: Columns) -> Highlights | None:
    """The offending segments of the words that the page shows, if the model can tell."""
    # A word that could not be read has NaN, and has been named already.
    rows = [row for row, penalty in enumerate(table["penalty"][:SHOWN_ROWS]) if penalty < inf]
    if not rows or not isinstance(model, fsa.Grammar | Wordlikeness):
        return None
    found: dict[int, list[dict[str, Any]]] = {row: [] for row in rows}
    with fsa.notices(lambda notice: None):  # scoring has said it all
        first = next(word_parts(args, model))
        words = transcribed(first, model.reader).take([row for row in rows if row < len(first)])
        for violation in records(fsa.locate_violations(model, words)):
            found[rows[violation["row"]]].append(violation)
    if isinstance(model, fsa.Grammar):
        return Highlights(found, (2, 5, 10), "costliest violation")
    # Here every segment has a cost, and an ordinary one's is 2 or 3.
    return Highlights(found, (5, 7, 10), "the part that objects most")
