"""Shows a file as the command reads it: its first rows, each column's role, and its profile."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

import fsa
from fsa.errors import InputError
from fsa.files import TextFile
from fsa.formats.tables import records
from fsa.sheets.cells import cell
from fsa.sheets.sheet import open_sheet
from fsa.sheets.table import DataTable, overseen
from maxent.commands.arguments import Monitor, OptionError
from maxent.commands.inputs import training, word_parts
from maxent.web.forms import Form
from maxent.web.models import known_of

_ROWS, _COLUMNS, _CHARACTERS = 8, 60, 200
_TRAINING_COLUMNS = "lexicon_column", "train_column", "column"
# Under each field that holds a table, the options that give its columns their roles.
_ROLES = {
    "words": {"column": "words"},
    "test": {"column": "words"},
    "lexicon": dict.fromkeys(_TRAINING_COLUMNS, "words"),
    "pairs": {"input_column": "inputs", "output_column": "outputs"},
    "tableaux": {"keep_columns": "constraints", "ignore_columns": "not used", "by": "groups"},
    "ratings": {"word_column": "words", "rating_column": "ratings", "rater_column": "raters"}
    | {"group": "groups", "covariates": "covariates"},
    "features": {},
}


class _Read(Exception):
    """Ends a command once it has read the file."""


def look(form: Form, monitor: Monitor, preview: dict[str, Any]) -> None:
    """Fill in the `preview` of a form's file, which so keeps what was found before any refusal."""
    name = form.previewed
    if not (files := [file for file, field in form.files.items() if field == name]):
        raise OptionError("there is no file of yours here to show; upload one", name)
    file = files[-1]
    monitor.step(f"Reading {file}…")
    if form.fields[name].option.kind == "model" or file.endswith(".fsa"):
        preview |= {"file": file, "summary": known_of(fsa.load(file))["summary"]}
        return
    if name not in _ROLES:
        lines = (line for block in TextFile(file) for line in block.split("\n"))
        is_text = not file.lower().endswith((".xlsx", ".xlsm"))
        rows = [[line] for line in islice(lines, _ROWS)] if is_text else _first_rows(file)
        preview |= _table(form, name, file, [], rows, {})
        return

    def stop_at(table: DataTable, roles: Mapping[str, Sequence[int]]) -> None:
        if table.source == file:
            part = next(table.parts())
            rows = [part.row(row) for row in range(min(_ROWS, len(part.lines)))]
            by_place = {place: role for role, places in roles.items() for place in places}
            preview.update(_table(form, name, file, table.header, rows, by_place))
            raise _Read

    args = form.arguments(monitor)
    with suppress(_Read), overseen(stop_at):
        outcome = form.action.command.run(args)
        if name == "words" and isinstance(outcome.parts, Iterator):  # it has read nothing yet
            for _ in word_parts(args, outcome.model):
                pass
    preview |= preview or cells(form, name)
    if name == "lexicon" and "read" in form.fields:
        column = next(option for option in _TRAINING_COLUMNS if option in form.fields)
        preview["profile"] = records(fsa.profile_table(*training(args, column)))


def cells(form: Form, name: str) -> dict[str, Any]:
    """A preview with no roles, for a table that could not be read. It is empty for other fields."""
    if name in _ROLES:
        for file in (file for file, field in form.files.items() if field == name):
            with suppress(InputError):
                return _table(form, name, file, [], _first_rows(file), {})
    return {}


def _first_rows(file: str) -> list[list[str]]:
    return [row for _, row in islice(open_sheet(file).rows(), _ROWS)]


def _table(
    form: Form,
    name: str,
    file: str,
    header: Sequence[str],
    rows: list[list[str]],
    roles: Mapping[int, str],
) -> dict[str, Any]:
    offers: dict[str, str] = {}
    for option, role in _ROLES.get(name, {}).items():
        if option in form.fields:
            offers.setdefault(role, option)
    columns = []
    for place in range(min(max(map(len, [header, *rows])), _COLUMNS)):
        heading = cell(header, place)
        is_name = heading and header.count(heading) == 1 and "," not in heading
        called = heading if is_name else str(place + 1)
        others = {role: json.dumps([[option, called]]) for role, option in offers.items()}
        others.pop(role := roles.get(place, ""), None)
        columns.append({"heading": heading, "role": role, "others": others})
    shown = [[cell(row, place)[:_CHARACTERS] for place in range(len(columns))] for row in rows]
    return {"file": file, "columns": columns, "rows": shown}
