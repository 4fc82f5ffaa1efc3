"""Where results go: aligned on a terminal, or exact in a pipe or a file."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from typing import Any

from fsa.errors import InputError, added_up
from maxent.commands.files import save_table, suffix, with_same_columns, write_text
from maxent.commands.layout import aligned, describe
from maxent.commands.outcome import Outcome


def say(message: str) -> None:
    """Tell the user something, apart from the result."""
    print(message, file=sys.stderr)


def write_outcome(outcome: Outcome, output: str | None, format: Any) -> None:
    """Write the form of a result that suits where it is going."""
    if outcome.saved:
        say(f"{outcome.saved}: {describe(outcome.model)}")
    if outcome.parts is None:
        return
    from fsa.formats.tables import json_text, table_text, write_workbook

    named = "xlsx" if suffix(output) == "xlsx" else format or suffix(output)
    is_json = named == "json" or (outcome.json_by_default and named not in ("tsv", "csv", "xlsx"))
    with added_up():  # the notices of a table's parts
        if output is None and format is None and sys.stdout.isatty():
            _write(outcome.text() if outcome.text else _for_terminal(outcome, outcome.parts), None)
        elif output and named == "xlsx" and outcome.sheets:
            write_workbook({name: [table] for name, table in outcome.sheets().items()}, output)
        elif is_json and outcome.summary:
            _write([json_text(outcome.summary()), "\n"], output)
        else:
            parts = with_same_columns(outcome.parts)
            if output is None:
                _write(table_text(parts, format or "tsv"), None)
            else:
                save_table(parts, output, format)
            if outcome.aside:
                say(outcome.aside)


def _for_terminal(outcome: Outcome, parts: Iterable[dict[str, Any]]) -> Iterator[str]:
    width = shutil.get_terminal_size((100, 0)).columns if outcome.clipped else None
    for part in with_same_columns(map(outcome.for_reading or dict, parts)):
        yield from aligned(part, width)


def _write(pieces: Iterable[str], output: str | None) -> None:
    """Send text to a file, or else to standard output."""
    if output is not None:
        write_text(pieces, output)
        return
    for piece in pieces:
        try:
            sys.stdout.write(piece)
            sys.stdout.flush()
        except BrokenPipeError:
            raise
        except OSError as error:
            discard_output()
            cause = f"cannot write to it: {str(error.strerror).lower()}; name a file with -o"
            raise InputError(cause, "standard output") from None


def discard_output() -> None:
    """Give up on standard output, so that Python does not complain of it on the way out."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
