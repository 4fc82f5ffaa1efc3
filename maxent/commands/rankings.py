"""The commands that rank constraints and list a typology."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

import fsa
import maxent
from fsa.errors import notify
from maxent.commands import options as o
from maxent.commands.arguments import Arguments
from maxent.commands.declaration import CommandList, Option
from maxent.commands.files import (
    save_table,
    write_typeset,
)
from maxent.commands.layout import TERMINAL_ROWS, aligned
from maxent.commands.outcome import Outcome

if TYPE_CHECKING:
    from maxent.tableaux.ranking.analysis import Ranking
    from maxent.tableaux.tableaux import Tableaux

COMMANDS = CommandList()
_FIXED = Option(
    "fixed",
    "text",
    "A ranking that must hold; repeatable.",
    label="Rankings that must hold",
    hint="One on each line, as in A >> B",
    repeated=True,
    metavar='"A >> B"',
)


@COMMANDS.add(
    "rank",
    o.TABLEAUX.but(help="Tableaux; or with --constraints, pairs of input and output."),
    o.FREQUENCIES,
    *o.COUNTING,
    _FIXED,
    *o.CONSTRAINT_COLUMNS,
    Option(
        "hasse",
        "output",
        "Draw the Hasse diagram, or write .dot.",
        label="Hasse diagram",
        hint="",
        choices=o.DIAGRAM_FILES | {"gv": "Graphviz source, as .gv"},
    ),
    o.TYPESET,
    o.PRAAT,
    o.OUTPUT,
    o.SUMMARY_FORMAT.but(help="tsv and csv give the strata alone."),
)
def rank(args: Arguments) -> Outcome:
    """Rank constraints by demotion, with the arguments for the ranking."""
    tableaux = _tableaux(args, "rank")
    ranking = maxent.rank(tableaux, args.fixed)
    if args.hasse and ranking.consistent:
        fsa.save_picture(maxent.draw_ranking(ranking), args.hasse)
    if args.praat and ranking.consistent:
        maxent.write_praat(tableaux, args.praat, ranking.values)
    if (args.hasse or args.praat) and not ranking.consistent:
        notify(f"no ranking gives all the winners, so {args.hasse or args.praat} was not written")
    if args.typeset:
        write_typeset(args.typeset, tableaux.select(list(map(tableaux.place, ranking.values))))
    text = partial(_readable, ranking)
    return Outcome([ranking.show()], text=text, summary=ranking.summary, details=ranking)


def _tableaux(args: Arguments, purpose: Literal["rank", "typology"]) -> Tableaux:
    """The tableaux in the file, or those that a grammar makes of it."""
    from maxent.tableaux.counted import tableaux_for

    columns = args.given("keep_columns", "ignore_columns")
    if purpose == "rank":
        columns |= args.given("frequencies")
    counting = args.given("features", "projections", "never", "candidates")
    return tableaux_for(
        purpose, args.tableaux, args.constraints, columns, reading=args.reading, **counting
    )


def _readable(ranking: Ranking) -> Iterator[str]:
    if ranking.consistent:
        for number, stratum in enumerate(ranking.strata, 1):
            yield f"Stratum {number}: {', '.join(stratum)}\n"
    else:
        yield "No ranking gives all the winners.\n"
        weights = ", ".join(f"{name} = {w}" for name, w in (ranking.weights or {}).items())
        yield f"Weights do: {weights}\n" if weights else "Nor do any weights.\n"
    for title, rows in ranking_tables(ranking).items():
        yield f"\n{title}\n"
        yield from aligned({name: [row[name] for row in rows[:TERMINAL_ROWS]] for name in rows[0]})
        if len(rows) > TERMINAL_ROWS:
            yield f"and {len(rows) - TERMINAL_ROWS:,} more, which --format json lists\n"


def ranking_tables(ranking: Ranking) -> dict[str, list[dict[str, Any]]]:
    """Under their titles, the rows that explain a ranking, where there are any."""

    def text(value: Any, between: str) -> Any:
        if isinstance(value, bool) or value is None:
            return "yes" if value else ""
        return between.join(value) if isinstance(value, list) else value

    sections = (
        ("Ranking arguments", ranking.arguments, " or "),
        ("Conflict", ranking.conflict, ", "),
        ("Ties", ranking.ties, ", "),
        ("Harmonically bounded", ranking.bounded, ", "),
    )
    return {
        title: [{name: text(value, between) for name, value in row.items()} for row in rows]
        for title, rows, between in sections
        if rows
    }


@COMMANDS.add(
    "typology",
    o.TABLEAUX.but(help="Tableaux; or with --constraints, a list of inputs."),
    *o.COUNTING,
    Option(
        "framework",
        "choice",
        "Rank the constraints, or weight them.",
        default="ot",
        choices={"ot": "Optimality Theory", "hg": "Harmonic Grammar"},
    ),
    _FIXED,
    Option(
        "last",
        "text",
        "One of these is ranked lowest; repeatable.",
        hint="One of these constraints is ranked lowest.",
        repeated=True,
        metavar="NAME",
    ),
    *o.CONSTRAINT_COLUMNS,
    o.table_file("implications", "Write the implications between mappings."),
    *o.TABLE_OUTPUT,
)
def typology(args: Arguments) -> Outcome:
    """List every language that the constraints of some tableaux predict."""
    found = maxent.typology(_tableaux(args, "typology"), args.framework, args.fixed, args.last)
    if args.implications:
        save_table([found.implications], args.implications)
    return Outcome(
        [found.languages],
        sheets=lambda: {"languages": found.languages, "implications": found.implications},
    )
