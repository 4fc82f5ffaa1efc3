"""Checks, before any work, that the files which a command would write are safe to write."""

from __future__ import annotations

import os
from collections.abc import Collection
from pathlib import Path

from fsa.errors import InputError
from maxent.commands.arguments import Arguments
from maxent.commands.declaration import Command
from maxent.commands.files import refuse_same, suffix


def check_outputs(command: Command, args: Arguments) -> None:
    """Refuse an output that cannot be written, or that the command also names otherwise."""
    paths = [
        (option, path)
        for option in command.options
        if option.is_input or option.kind == "output"
        for path in (args.get(option.name) if option.is_list else [args.get(option.name)])
        if path is not None
    ]
    for option, output in paths:
        if option.kind != "output":
            continue
        if not (option.is_folder and option.is_folder(args) and Path(output).is_dir()):
            _check_output(output, option.choices if option.strict else ())
        for other, path in paths:
            if other is not option:
                refuse_same(output, path, other.kind == "output")


def _check_output(path: str, endings: Collection[str]) -> None:
    """Refuse, before any work, a file that could not be written or has none of the `endings`."""
    target = Path(path)
    if target.is_dir():
        raise InputError("this is a folder; name a file in it", path)
    if not target.resolve().parent.is_dir():
        raise InputError("there is no such folder; make it first", path)
    if not os.access(target if target.exists() else target.resolve().parent, os.W_OK):
        raise InputError("you may not write here; choose another place", path)
    if endings and suffix(path) not in endings:
        listed = ", ".join(f".{ending}" for ending in endings)
        raise InputError(f"the name's ending chooses the format; use one of {listed}", path)
    if suffix(path) in ("xls", "ods"):
        raise InputError("this kind of workbook is not written; name it .xlsx or .csv", path)
