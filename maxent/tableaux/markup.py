"""Tables of plain text, and their HTML, ruled as tableaux are."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from html import escape
from typing import NamedTuple

import numpy as np

from fsa.arrays import Array

_MOST_STARS = 6
_STYLE = (
    "<style>table.tableau{border-collapse:collapse;margin:1em 0}"
    ".tableau td,.tableau th{border:1px solid #888;padding:.2em .6em;text-align:center;"
    "white-space:nowrap}"
    ".tableau tr>:first-child{text-align:left}"
    "table.derivation{border-collapse:collapse;margin:1em 0}"
    ".derivation td,.derivation th{padding:.2em .6em;text-align:left;white-space:nowrap}"
    ".derivation th{border-bottom:1px solid #888;font-weight:normal}"
    ".derivation tr:last-child{border-top:1px solid #888}</style>"
)


class TableauText(NamedTuple):
    """One tableau's rows. Each is a label, a cell for each constraint, and then some figures."""

    header: list[list[str]]
    body: list[list[str]]
    constraints: int
    winners: Collection[int] = ()  # the rows of the body that are pointed at
    abbreviations: Sequence[str] = ()  # of the constraints, if they have any
    ruled: bool = True  # or it is a derivation, which has lines only above and below its steps


def so_many(count: int, noun: str, plural: str = "s") -> str:
    """A number with its noun, as in `1 scale` and `2 scales`."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}{plural}"


def starred(counts: Array, ranks: Array) -> list[list[str]]:
    """A ranked tableau's (rows, constraints) violations as stars, with ! after each fatal one.

    The constraints are in order of rank, and those of one rank pool their violations.
    """
    rows = [["*" * int(n) if n in range(_MOST_STARS + 1) else f"{n:g}" for n in r] for r in counts]
    alive = np.ones(len(counts), bool)
    for rank in np.unique(ranks):
        columns = np.flatnonzero(ranks == rank)
        totals = counts[:, columns].cumsum(axis=1)  # (rows, columns)
        spare = totals[alive, -1].min() - totals
        for row in np.flatnonzero(alive & (spare[:, -1] < 0)):
            place = int(np.argmax(spare[row] < 0))
            cell = rows[row][columns[place]]
            stop = len(cell) + int(spare[row, place]) + 1 if cell[0] == "*" else len(cell)
            rows[row][columns[place]], alive[row] = f"{cell[:stop]}!{cell[stop:]}", False
    return rows


def abbreviated(
    table: TableauText, key: dict[str, str], is_too_long: Callable[[str], bool] = lambda _: False
) -> TableauText:
    """The table headed by its abbreviations, each of which is added to `key` with its name.

    A name that is too long is numbered by its column. No two constraints get one heading.
    """
    (names, *others), stop = table.header, table.constraints + 1
    heads, taken = list(names), Counter([*names[1:stop], *table.abbreviations])
    for place, name in enumerate(names[1:stop], 1):
        short = table.abbreviations[place - 1] if table.abbreviations else name
        head = short if short and taken[short] == 1 else name
        if is_too_long(head):
            head = f"C{place}"
            while head in taken:
                head += "′"
        if head != name:
            heads[place], key[head] = head, name
    return table._replace(header=[heads, *others])


def html(tableaux: Iterable[TableauText], omitted: int = 0) -> str:
    """A `table` for each tableau, a line for those that are `omitted`, and the abbreviations."""

    def row(cells: list[str], tag: str, wins: bool = False) -> str:
        if wins:
            cells = [f"☞ {cells[0]}", *cells[1:]]
        return "<tr>" + "".join(f"<{tag}>{escape(text)}</{tag}>" for text in cells) + "</tr>"

    lines, key = ['<meta charset="utf-8">', _STYLE], dict[str, str]()
    for table in tableaux:
        rows = [row(cells, "th") for cells in abbreviated(table, key).header]
        rows += [row(cells, "td", place in table.winners) for place, cells in enumerate(table.body)]
        lines += [
            f'<table class="{"tableau" if table.ruled else "derivation"}">',
            *rows,
            "</table>",
        ]
    if omitted > 0:
        lines.append(f"<p>and {omitted:,} more tableaux</p>")
    if key:
        entries = (escape(f"{short}: {name}") for short, name in key.items())
        lines.append(f"<p>{'<br>'.join(entries)}</p>")
    return "\n".join(lines) + "\n"
