"""Tables of plain text as HTML and LaTeX, ruled as tableaux are."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from html import escape
from typing import NamedTuple

_LATEX = str.maketrans(
    {
        **{character: "\\" + character for character in "&%$#_{}"},
        **{character: "{" + character + "}" for character in "[]*"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)
_STYLE = (
    "<style>table.tableau{border-collapse:collapse;margin:1em 0}"
    ".tableau td,.tableau th{border:1px solid #888;padding:.2em .6em;text-align:center;"
    "white-space:nowrap}"
    ".tableau tr>:first-child{text-align:left}</style>"
)


class TableauText(NamedTuple):
    """One tableau's rows. Each is a label, a cell for each constraint, and then some figures."""

    header: list[list[str]]
    body: list[list[str]]
    constraints: int
    winners: Collection[int] = ()  # the rows of the body that are pointed at


def so_many(count: int, noun: str, plural: str = "s") -> str:
    """A number with its noun, as in `1 scale` and `2 scales`."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}{plural}"


def html(tableaux: Iterable[TableauText], omitted: int = 0) -> str:
    """A `table` for each tableau, and a line for those that are `omitted`."""

    def row(cells: list[str], tag: str, wins: bool = False) -> str:
        if wins:
            cells = [f"☞ {cells[0]}", *cells[1:]]
        return "<tr>" + "".join(f"<{tag}>{escape(text)}</{tag}>" for text in cells) + "</tr>"

    lines = ['<meta charset="utf-8">', _STYLE]
    for header, body, _, winners in tableaux:
        rows = [row(cells, "th") for cells in header]
        rows += [row(cells, "td", place in winners) for place, cells in enumerate(body)]
        lines += ['<table class="tableau">', *rows, "</table>"]
    if omitted > 0:
        lines.append(f"<p>and {omitted:,} more tableaux</p>")
    return "\n".join(lines) + "\n"


def latex(tableaux: Iterable[TableauText]) -> str:
    """A `tabular` for each tableau. The pointing hand is the package pifont's."""

    def row(cells: list[str], wins: bool = False) -> str:
        texts = (re.sub(r"\s", " ", text).translate(_LATEX) for text in cells)
        hand = r"\hand{} " if wins else ""
        return hand + " & ".join(texts) + r" \\"

    # A document that does not load pifont still compiles, with an arrow.
    lines = [r"\providecommand{\hand}{\ifdefined\ding\ding{43}\else$\rightarrow$\fi}"]
    for header, body, constraints, winners in tableaux:
        figures = len(header[0]) - constraints - 1
        layout = "|l||" + "c|" * constraints + "|" + "r|" * figures
        lines += [rf"\begin{{tabular}}{{{layout}}}", r"\hline", *map(row, header), r"\hline\hline"]
        lines += [row(cells, place in winners) + r" \hline" for place, cells in enumerate(body)]
        lines += [r"\end{tabular}", r"\medskip", ""]
    return "\n".join(lines)
