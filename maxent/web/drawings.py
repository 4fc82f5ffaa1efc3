"""How each command's outcome is drawn. By now its main table is in one part."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import fsa
import maxent
from fsa.errors import InputError, notify, plural
from fsa.formats.inventories import feature_columns
from fsa.formats.tables import from_records, table_text
from fsa.pictures.plots import picture_bytes
from fsa.tables import Columns
from maxent.commands.arguments import Arguments
from maxent.commands.inspecting import picture_of
from maxent.commands.layout import describe
from maxent.commands.outcome import Outcome
from maxent.commands.rankings import ranking_tables
from maxent.commands.tableaux import observed_plot, typeset_figures
from maxent.web.marks import explained
from maxent.web.results import SHOWN_ROWS, Result, ResultTable
from maxent.web.signs import OwnSigns

_SHOWN_TABLEAUX = 30
_SAMPLES = 6
_LONG_TEXT = "statement", "name", "family", "classes", "examples"


@dataclass(frozen=True)
class Titled:
    """The drawing of a command that has one table, which is shown as a terminal would show it."""

    title: str
    caption: str = ""
    grouped: bool = False

    def __call__(self, args: Arguments, outcome: Outcome) -> Result:
        table = _table(outcome)
        shown = (outcome.for_reading or dict)(_first_rows(table))
        return Result([ResultTable(self.title, table, self.caption, self.grouped, shown=shown)])


def scores(args: Arguments, outcome: Outcome) -> Result:
    table = _table(outcome)
    if isinstance(outcome.model, fsa.MappingGrammar):  # its scores are of pairs
        return Result([ResultTable("Scores", table)])
    shown, marks = explained(args, outcome.model, table)
    caption = "A lower penalty is better. logprob is the natural log of the word's probability."
    if "percentile" in shown:
        caption += " The percentile is how many in 100 real words of its length score no better."
    if "fault" in shown and "fault" not in table:
        caption += " For faults and percentiles in a download, tick them under “More options”."
    return Result(
        [ResultTable("Scores", table, caption, marks=marks, shown=_unlabelled(args, shown))]
    )


def divisions(args: Arguments, outcome: Outcome) -> Result:
    table, signs = _table(outcome), OwnSigns(outcome.model.reader)
    shown = _unlabelled(args, _first_rows(table))
    shown["division"] = list(map(signs.division, shown["word"], shown["division"]))
    caption = "Each word's likeliest division comes first."
    if args.best:
        caption += f" Any after its first {args.best} are left out, so the sum may be under 1."
    return Result([ResultTable("Divisions", table, caption, grouped=True, shown=shown)])


def features(args: Arguments, outcome: Outcome) -> Result:
    table, words = _table(outcome), outcome.details
    summary = f"{plural(len(words), 'word')}, with {plural(len(table['segment']), 'segment')}"
    text = "".join(table_text([{name: table[name] for name in table if name != "count"}]))
    return Result([ResultTable("Segments and features", table)], summary, features=text)


def fitted(args: Arguments, outcome: Outcome) -> Result:
    """A new model's weights, with a few of its own words to try it on."""
    model = outcome.model
    tables = [_weights(model), *(ResultTable("Words to mark next", t) for t in outcome.parts or ())]
    words = [] if outcome.details is None else outcome.details.words
    if isinstance(model, fsa.Speller):
        words = outcome.details.spellings or []
    # The words are tried without their marks, which would give a division away.
    samples = [re.sub(r" ?\.", "", word) for word in words[:: 1 + len(words) // _SAMPLES]]
    return Result(tables, describe(model), samples=samples)


def model(args: Arguments, outcome: Outcome) -> Result:
    if args.probability:
        return Result([ResultTable("Probabilities", _table(outcome))])
    return Result([_weights(outcome.model)])


def _weights(model: Any) -> ResultTable:
    title, caption = "Weights", ""
    if isinstance(model, fsa.Grammar | fsa.MappingGrammar):
        title = "Constraints"
    elif isinstance(model, fsa.Divider):
        title, caption = "Cues", "A positive weight counts against a division."
    table = model.show()
    if "observed" in table and "expected" in table:
        caption = "Observed and expected count the violations in all the data."
    return ResultTable(title, table, caption, beneath=tuple(n for n in _LONG_TEXT if n in table))


def weights(args: Arguments, outcome: Outcome) -> Result:
    report = outcome.details
    plot, tables = observed_plot(args, report), {"weights": _table(outcome), **report.tables()}
    result = Result(
        _tables(tables),
        summary=repr(report.fit)[1:-1],
        plot=picture_bytes(plot, "svg"),
        downloads={"plot.pdf": picture_bytes(plot, "pdf")},
    )
    return _with_tableaux(result, report.fit.tableaux, **typeset_figures(report))


def ranking(args: Arguments, outcome: Outcome) -> Result:
    found = outcome.details
    sections = {title: from_records(rows) for title, rows in ranking_tables(found).items()}
    summary = " ≫ ".join(", ".join(stratum) for stratum in found.strata)
    if not found.consistent:
        weights = ", ".join(f"{name} = {w}" for name, w in (found.weights or {}).items())
        summary = "No ranking gives all the winners. "
        summary += f"Weights do: {weights}" if weights else "Nor do any weights."
    result = Result(_tables({"strata": _table(outcome), **sections}), summary)
    if found.consistent:
        result = replace(result, plot=_svg(maxent.draw_ranking(found)))
    tableaux = found.tableaux
    return _with_tableaux(result, tableaux.select(list(map(tableaux.place, found.values))))


def sheets(args: Arguments, outcome: Outcome) -> Result:
    """Each of the tables that a workbook would have."""
    return Result(_tables(outcome.sheets() if outcome.sheets else {}))


def derivations(args: Arguments, outcome: Outcome) -> Result:
    if args.rules or args.strata:
        table = _table(outcome)
        files = {
            "derivations.tex": maxent.derivations_latex(table).encode(),
            "derivations.html": maxent.derivations_html(table).encode(),
        }
        typeset = maxent.derivations_html(_first_rows(table))
        tables = [ResultTable("Outputs", table, grouped=True, shown=_ends(table))]
        return Result(tables, tableaux=typeset, downloads=files)
    if args.reverse is not None:
        return Result([ResultTable("Inputs", _table(outcome), grouped=True)])
    caption = "Only the likeliest are listed. Each probability is out of all possible outputs."
    if args.contenders:
        caption = "A candidate that could win under no ranking or weights is not listed."
    elif outcome.model.ranked:
        caption = (
            "These beat all other candidates. The tableaux show only the faithful one, and what "
            "would win if each constraint were lowest; “More options” has all that could win."
        )
    outputs = ResultTable("Outputs", _table(outcome), caption, grouped=True)
    result = Result([outputs], features=_as_text(outcome.model.inventory))
    return _with_tableaux(result, outcome.details())


def constraints(args: Arguments, outcome: Outcome) -> Result:
    table = _table(outcome)
    shown = {name: table[name] for name in ("name", "violated_by", "notation", "source")}
    return Result([ResultTable("Constraints", table, beneath=("notation", "source"), shown=shown)])


def mappings(args: Arguments, outcome: Outcome) -> Result:
    tables = {"constraints": _table(outcome), **outcome.details()}
    inputs = list(dict.fromkeys(tables["predictions"]["input"]))[:_SAMPLES]
    return Result(_tables(tables), describe(outcome.model), samples=inputs)


def picture(args: Arguments, outcome: Outcome) -> Result:
    is_svg = args.picture.endswith(".svg")
    return Result([], plot=Path(args.picture).read_bytes() if is_svg else _svg(picture_of(args)))


def files(args: Arguments, outcome: Outcome) -> Result:
    return Result([], "The files are ready.")


def study(args: Arguments, outcome: Outcome) -> Result:
    found = outcome.details
    # The section that the command prints comes first.
    sections = sorted(found.sections.values(), key=lambda s: [*s.columns] != [*_table(outcome)])
    return Result([ResultTable(s.title, s.columns, s.text) for s in sections], found.title)


def _table(outcome: Outcome) -> Columns:
    (table,) = outcome.parts or ()
    return table


def _unlabelled(args: Arguments, table: Columns) -> Columns:
    """Without the column that names a ready language's list, as a notice does that."""
    return {name: cells for name, cells in table.items() if name != "list" or not args.ready}


def _ends(derivations: Columns) -> Columns:
    return {
        name: derivations[name] for name in ("input", "output", "problem") if name in derivations
    }


def _as_text(inventory: fsa.Inventory) -> str:
    return "".join(table_text([feature_columns(inventory)]))


def _first_rows(table: Columns) -> Columns:
    return {name: cells[:SHOWN_ROWS] for name, cells in table.items()}


def _tables(named: dict[str, Columns]) -> list[ResultTable]:
    return [
        ResultTable(
            name.replace("_", " ").capitalize(),
            columns,
            grouped=name == "predictions",
            beneath=tuple(column for column in _LONG_TEXT if column in columns),
        )
        for name, columns in named.items()
    ]


def _svg(picture: Any) -> bytes:
    """The picture, or nothing if it cannot be drawn here."""
    try:
        return picture_bytes(picture, "svg")
    except InputError as error:
        notify(str(error))
        return b""


def _with_tableaux(result: Result, tableaux: maxent.Tableaux, **shown: Any) -> Result:
    """The result with the first tableaux typeset, and all of them to download."""
    files = {
        "tableaux.tex": maxent.tableaux_latex(tableaux, **shown).encode(),
        "tableaux.html": maxent.tableaux_html(tableaux, **shown).encode(),
    }
    first = maxent.tableaux_html(tableaux, most=_SHOWN_TABLEAUX, **shown)
    return replace(result, tableaux=first, downloads=files | result.downloads)
