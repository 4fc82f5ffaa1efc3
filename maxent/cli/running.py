"""Runs a command whose options have been parsed."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import Any

import typer

from fsa.errors import InputError, Notice, notices, notify
from fsa.tables import plain_tables
from maxent.cli.messages import reworded
from maxent.cli.monitor import TerminalMonitor
from maxent.cli.output import say, write_outcome
from maxent.cli.paths import check_outputs
from maxent.commands.arguments import Arguments
from maxent.commands.declaration import Command, Option
from maxent.commands.options import OUTPUT
from maxent.commands.outcome import INTERRUPTED

_BUILT_IN = (
    *("english", "edges", "divisions", "spellings", "cmudict"),
    *("arpabet", "arpabet-stress", "arpabet-binary"),
    *("byu", "daland", "albright-hayes", "scholes"),
)


def run(command: Command, typed: dict[str, Any]) -> None:
    """Do a job with the options that were typed, and write what comes of it."""
    values = {option.name: _value(option, typed) for option in command.options}
    args = Arguments(**values, monitor=TerminalMonitor())
    check_outputs(command, args)
    worded = partial(reworded, command=command)
    said: set[str] = set()

    def show(notice: UserWarning) -> None:
        if str(notice) not in said:
            said.add(str(notice))
            say(f"{'note' if isinstance(notice, Notice) else 'warning'}: {worded(str(notice))}")

    try:
        with notices(show), plain_tables(worded):
            outcome = command.run(args)
            # Where the output is a model, any table is printed.
            output = None if outcome.saved else args.get(OUTPUT.name)
            write_outcome(outcome, output, args.get("format"))
            for note in outcome.notes:
                notify(note)
    except InputError as error:
        error.message = worded(error.message)
        raise
    if outcome.interrupted:
        say(worded(INTERRUPTED))
        raise typer.Exit(130)


def _value(option: Option, typed: dict[str, Any]) -> Any:
    if option.name not in typed:
        return option.when_absent
    value = typed[option.name]
    if option.is_input or option.kind == "output":
        return list(map(_own_file, value)) if option.is_list else _own_file(value)
    return list(value or ()) if option.is_list else value


def _own_file(path: str) -> str:
    """A file in this folder wins over the shipped or public data of the same name."""
    return f"./{path}" if path in _BUILT_IN and Path(path).is_file() else path
