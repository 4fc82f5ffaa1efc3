"""Tables and models as text for people."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from typing import Any

TERMINAL_ROWS = 40
"""Longer tables that only accompany a result are cut short or left out."""

_NARROWEST = 12
_KINDS = {
    "given": "Given",
    "ban": "Bans",
    "tendency": "Tendencies",
    "frequency": "Segment frequency",
}


def aligned(columns: dict[str, Any], width: int | None = None) -> Iterator[str]:
    """A table's lines with its numbers rounded and its empty columns left out.

    With a `width`, text is cut short, and the last columns are left out, to fit it.
    """
    from rich.cells import cell_len, set_cell_size

    from fsa.formats.tables import rounded

    padded: list[list[str]] = []
    room = width
    for name, values in columns.items():
        cells = [_printable(rounded(value)) for value in values]
        if not any(cells):
            continue
        cells, is_text = [name, *cells], all(isinstance(value, str) for value in values)
        size = max(map(cell_len, cells))
        if width is not None and room is not None:
            # A few long cells must not crowd out the columns that follow.
            most = room if name == list(columns)[-1] else min(room, width // (3 if padded else 2))
            if size > most and (not is_text or most < _NARROWEST):
                break
            size = min(size, most)
            cells = [c if cell_len(c) <= size else set_cell_size(c, size - 1) + "…" for c in cells]
        gaps = [" " * (size - cell_len(cell)) for cell in cells]
        padded.append([c + g if is_text else g + c for c, g in zip(cells, gaps, strict=True)])
        room = None if room is None else room - size - 2
    return ("  ".join(row).rstrip() + "\n" for row in zip(*padded, strict=True))


def in_blocks(rows: list[list[str]], width: int) -> Iterator[str]:
    """Rows of text, cut into blocks of the columns that fit a width. Each repeats the first."""
    from rich.cells import cell_len

    rows = [[_printable(cell) for cell in row] for row in rows]
    sizes = [max(map(cell_len, column)) + 2 for column in zip(*rows, strict=True)]
    blocks = [[0, 1]]
    for column in range(2, len(sizes)):
        if sum(sizes[own] for own in blocks[-1]) + sizes[column] > width:
            blocks.append([0])
        blocks[-1].append(column)
    for place, block in enumerate(blocks):
        lines = (
            "".join(row[i] + " " * (sizes[i] - cell_len(row[i])) for i in block) for row in rows
        )
        yield "\n" * bool(place) + "".join(line.rstrip() + "\n" for line in lines)


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def stated(grammar: Any) -> Iterator[str]:
    """A learned grammar as a list to read, in which a sentence is never cut short."""
    details, weights = grammar.details, grammar.weights
    for kind, rows in groupby(range(len(weights)), details["kind"].__getitem__):
        yield f"{_KINDS[kind]}\n"
        for row in rows:
            line = f"  {grammar.constraints[row].notation}   weight {weights[row]:.2f}"
            yield line + f", O/E {details['oe'][row]:.2f}" * (kind in ("ban", "tendency")) + "\n"
            if statement := details["statement"][row]:
                yield f"      {statement}\n"
            if kind == "ban" and (examples := details["examples"][row]):
                yield f"      Exceptions ({details['observed'][row]:,.0f}): {examples}\n"


def describe(model: Any) -> str:
    """A model in one line, with how its fit ended."""
    info, line = model.info, repr(model)[1:-1]
    if "words" in info:
        line += f", from {info['words']:,} words"
    if "held_out_accuracy" in info:
        line += f"; {info['held_out_accuracy']:.1%} of {info['held_out_words']:,} held out right"
    if "log_likelihood" in info:
        line += f"; log-likelihood {info['log_likelihood']:.3f}"
    if info.get("interrupted"):
        line += "; INTERRUPTED"
    elif "converged" in info:
        line += "; converged" if info["converged"] else "; NOT CONVERGED"
    return line
