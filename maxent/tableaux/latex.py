"""Tables of plain text as a LaTeX document, cut into parts that fit its pages."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator

from fsa.errors import listing, notify
from maxent.tableaux.latex_text import MACROS, LatexText, width
from maxent.tableaux.markup import TableauText, abbreviated

# In points. A part may be a tenth wider than the page's 455, and is then shrunk.
_PAGE_WIDTH, _PAGE_HEIGHT = 500, 600
_LINE, _PADDING = 15, 9
_WIDEST_CELL = 170  # a wider text is wrapped, or if it names a constraint, goes to the key
_HAND_WIDTH = 15

_OPENING = r"""% Compile this file as it is, with pdfLaTeX, XeLaTeX or LuaLaTeX.
% Or \input it in a paper that has \usepackage{graphicx,pifont,tipa,tone}.
\expandafter\ifx\csname @nodocument\endcsname\relax
  \def\endofthesetables{}
\else
  \documentclass{article}
  \usepackage[margin=2.5cm]{geometry}
  \ifdefined\Umathcode\else \usepackage[T1]{fontenc} \usepackage{lmodern} \fi
  \usepackage{graphicx,pifont,tipa,tone}
  \DeclareFontFamilySubstitution{T3}{lmr}{cmr}
  \def\endofthesetables{\end{document}}
  \begin{document}
\fi
\begingroup
\providecommand{\hand}{\ifdefined\ding\ding{43}\else$\rightarrow$\fi}
\setlength{\tabcolsep}{4pt}
\renewcommand{\arraystretch}{1.2}
% A table is shrunk if it is wider than the line or taller than the page.
\long\def\fit#1{\par\noindent\begingroup\sbox0{#1}%
  \ifdim\wd0>\linewidth \sbox0{\resizebox{\linewidth}{!}{\usebox0}}\fi
  \ifdim\dimexpr\ht0+\dp0>.95\textheight \sbox0{\resizebox*{!}{.95\textheight}{\usebox0}}\fi
  \usebox0\endgroup\par\bigskip}"""
_CLOSING = r"""\endgroup
\endofthesetables
"""


def document(tables: Iterable[TableauText]) -> str:
    """A file that compiles alone, and can also be read into a paper with `\\input`."""
    text, key, body = LatexText(), dict[str, str](), []
    for table in tables:
        table = abbreviated(table, key, lambda name: width(name) > _WIDEST_CELL)
        body += [line for part in _parts(table, text) for line in part]
    for short, name in key.items():
        entry = f"{text.escape(short, True)}: {text.escape(name, True)}"
        body.append(rf"{{\raggedright\hangindent2em\noindent {entry}\par}}")
    if text.undrawn:
        notify(
            f"pdfLaTeX will print the numbers of {listing(text.undrawn)} in their place; use "
            "XeLaTeX or LuaLaTeX, with a font that has them"
        )
    definitions = [_OPENING, MACROS, *text.declarations]
    return "\n".join([*definitions, "", *(body or [r"\null"]), _CLOSING])


def _parts(table: TableauText, text: LatexText) -> Iterator[list[str]]:
    """The lines of each `tabular`. Every part repeats the header and the first column."""
    names, *others = table.header
    # The headings are turned on their side only if that saves width that is needed.
    widths = _widths([*table.header, *table.body])
    turned = table.ruled and sum(widths) > _PAGE_WIDTH
    if turned:
        widths = _widths([[names[0], *["00"] * len(names[1:])], *others, *table.body])
    heading = max(map(width, names[1:])) if turned else 0
    room = _PAGE_HEIGHT - heading - sum(map(_height, table.header))
    for place, rows in enumerate(_runs(list(map(_height, table.body)), room)):
        for panel, run in enumerate(_runs(widths[1:], _PAGE_WIDTH - widths[0])):
            columns = [0, *(column + 1 for column in run)]
            head = [[_cell(cells[i], text) for i in columns] for cells in table.header]
            if turned:
                head[0][1:] = (rf"\rotatebox{{90}}{{{cell}~}}" for cell in head[0][1:])
            if table.ruled and (place or panel):
                head[0][0] += r" \textit{(cont.)}"
            body = [[_cell(table.body[row][i], text) for i in columns] for row in rows]
            for row, cells in zip(rows, body, strict=True):
                cells[0] = r"\hand{} " * (row in table.winners) + cells[0]
            yield _tabular(table, columns, head, body, rows)


def _tabular(
    table: TableauText,
    columns: list[int],
    head: list[list[str]],
    body: list[list[str]],
    rows: range,
) -> list[str]:
    """One part, from the escaped cells of some of a table's columns and rows."""
    heads, lines = ([" & ".join(cells) + r" \\" for cells in part] for part in (head, body))
    if table.ruled:
        marks = sum(column <= table.constraints for column in columns[1:])
        figures = len(columns) - marks - 1
        layout = "|l||" + "c|" * marks + "|" * bool(marks and figures) + "r|" * figures
        lines = [r"\hline", *heads, r"\hline\hline", *(line + r" \hline" for line in lines)]
    else:
        layout = "l" * len(columns)
        if rows.stop == len(table.body):
            lines.insert(-1, r"\hline")
        lines = [*heads, r"\hline", *lines]
    return [rf"\fit{{\begin{{tabular}}{{{layout}}}", *lines, r"\end{tabular}}", ""]


def _cell(cell: str, text: LatexText) -> str:
    if width(cell) <= _WIDEST_CELL:
        return text.escape(cell)
    wrapped = text.escape(cell, breakable=True)
    return rf"\parbox[t]{{{_WIDEST_CELL}pt}}{{\raggedright\strut {wrapped}\strut}}"


def _widths(rows: list[list[str]]) -> list[float]:
    """Each column's width, with its padding."""
    widest = (max(map(width, set(column))) for column in zip(*rows, strict=True))
    widths = [min(own, _WIDEST_CELL) + _PADDING for own in widest]
    return [widths[0] + _HAND_WIDTH, *widths[1:]]


def _height(cells: list[str]) -> float:
    return _LINE * max(1, math.ceil(width(max(cells, key=len)) / _WIDEST_CELL))


def _runs(sizes: list[float], room: float) -> list[range]:
    """The places of the sizes in runs that each fit the room, and are about as large."""

    def starts(limit: float) -> list[int]:
        found, used = [0], 0.0
        for place, size in enumerate(sizes):
            if used and used + size > limit:
                found.append(place)
                used = 0
            used += size
        return found

    fewest = starts(room)
    even = starts(min(room, sum(sizes) / len(fewest) + max(sizes, default=0)))
    chosen = even if len(even) == len(fewest) else fewest
    return list(map(range, chosen, [*chosen[1:], len(sizes)]))
