"""Turns what a request carries into a `Form`. Its uploads are kept in the workspace."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from werkzeug.datastructures import FileStorage, MultiDict

from fsa.errors import InputError
from maxent.web.fields import SHIPPED, TYPED, Entry, Field, Source
from maxent.web.forms import Action, Form, Screen
from maxent.web.models import identified, upload_kind
from maxent.web.workspace import ID, Workspace, file_name

Values = MultiDict[str, str]
_USES_OF_A_COLUMN = "keep_columns", "ignore_columns", "by"


def filled(
    screen: Screen,
    action: Action,
    values: Values,
    uploads: MultiDict[str, FileStorage],
    workspace: Workspace,
    previewed: str = "",
) -> Form:
    """The form that was sent.

    Args:
        screen: Its screen.
        action: The button that was pressed.
        values: Its text. A field that is absent holds its example. Under `NAME-kept` are the files
            that were chosen for a field, and under `answer` the changes that buttons have made.
        uploads: Its new files, each under `NAME-file`.
        workspace: Where the files are kept.
        previewed: The field whose file is only to be read.
    """
    values = values.copy()
    for field in screen.fields:
        values.setdefault(field.name, field.example)
    _take_answers(screen, values)
    for field in screen.fields:
        if field.takes_file:
            _take_uploads(field, values, uploads, workspace)
    implied = _take_models_list(values, workspace) if "lexicon_column" in action.options else []
    outputs = (o for o in action.options.values() if o.kind == "output")
    taken = [action.model, *(f"{o.name}.{ending}" for o in outputs for ending in o.choices)]
    entries = {field.name: _entry(field, values, workspace, taken) for field in screen.fields}
    entries |= {name: replace(entries[name], implied=True) for name in implied}
    return Form(screen, action, entries, previewed if previewed in action.options else "")


def _entry(field: Field, values: Values, workspace: Workspace, taken: list[str]) -> Entry:
    """What a field holds: the files that were chosen for it, or else its text or its choice."""
    text = "\n".join(filter(None, values.getlist(field.name))).replace("\r\n", "\n")
    if not field.takes_file:
        return Entry(text)
    choices, sources = field.option.choices, []
    for value in filter(None, values.getlist(f"{field.name}-kept")):
        if value in choices:
            sources.append(Source(value, SHIPPED))
        elif item := workspace.item(value):
            taken.append(item.saved_as(taken))
            sources.append(Source(taken[-1], item.id))
        else:
            gone = "has been deleted" if ID.fullmatch(value) else "is not on offer"
            raise InputError(f"the file for “{field.label}” {gone}; go back, and choose another")
    typed = Entry(text)
    is_file = not typed.is_few_words if field.option.kind == "words" else text not in choices
    if not sources and field.control == "box" and typed.lines and is_file:
        taken.append(file_name(field.name, taken))
        sources.append(Source(taken[-1], TYPED))
    return Entry(text, tuple(sources))


def _take_uploads(
    field: Field, values: Values, uploads: MultiDict[str, FileStorage], workspace: Workspace
) -> None:
    key, option = f"{field.name}-kept", field.option
    chosen = values.getlist(key)
    if field.control == "files":  # with no box, its own text can only be a choice
        chosen = [*values.poplist(field.name), *chosen]
    for upload in filter(None, uploads.getlist(f"{field.name}-file")):
        item = workspace.add(upload.filename or "", upload.save, upload_kind(option))
        chosen.append(identified(item, option, workspace).id)
    values.setlist(key, chosen if option.repeated else [*filter(None, chosen)][-1:])


def _take_models_list(values: Values, workspace: Workspace) -> list[str]:
    """A model that was learned here brings its word list, if no other is given.

    Returns:
        The fields that this has filled.
    """
    model = workspace.item(values.get("model-kept", ""))
    is_given = any(values.get(name) for name in ("lexicon", "lexicon-kept", "language"))
    if not model or is_given or not workspace.item(model.trained_on.get("item", "")):
        return []
    values["lexicon-kept"], implied = model.trained_on["item"], ["lexicon"]
    for own, name in ("column", "lexicon_column"), ("where", "where"):
        if not values.get(name):
            values[name] = model.trained_on.get(own, "")
            implied.append(name)
    return implied


def _take_answers(screen: Screen, values: Values) -> None:
    """Enter what the user said with a button, or in a preview's menus and profile."""
    fields = {field.name: field for field in screen.fields}
    for name, value in _answers(values):
        if name not in fields:
            continue
        if fields[name].option.kind != "names":
            values[name] = value
            values.poplist(f"{name}-kept")
            continue
        # A sign has one reading, and a column one use.
        rivals = _USES_OF_A_COLUMN if name in _USES_OF_A_COLUMN else (name,)
        for other in filter(fields.__contains__, rivals):
            said = fields[other].typed(Entry(values[other]))
            said = [old for old in said if old.partition("=")[0] != value.partition("=")[0]]
            values[other] = ", ".join(said + [value] * (other == name))


def _answers(values: Values) -> Iterator[tuple[str, str]]:
    for sign, was, sound in zip(*map(values.getlist, ("sign", "was", "sound")), strict=False):
        if sound.strip() != was:
            yield "read", f"{sign}={sound.strip()}"
    for answer in values.getlist("answer"):
        with suppress(ValueError, TypeError):  # a menu that was left alone sends nothing
            yield from [(str(name), str(value)) for name, value in json.loads(answer)]
