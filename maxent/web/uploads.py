"""Puts what a request carries into a job's folder. No name in a request is ever used as a path."""

from __future__ import annotations

import re
import shutil
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from werkzeug.datastructures import FileStorage, MultiDict

from fsa.errors import InputError
from maxent.web.fields import Entry, Field
from maxent.web.jobs import Jobs


def entry_for(
    field: Field,
    values: MultiDict[str, str],
    files: Mapping[str, FileStorage],
    jobs: Jobs,
    folder: Path,
) -> Entry:
    """What a field holds: a new upload, or else one that is kept, or else its text or choice.

    Args:
        field: The field.
        values: The form's text. A field that it lacks holds its example. Under `NAME-kept` is the
            job whose upload is to be used again.
        files: The form's uploads.
        jobs: The jobs so far, which hold the earlier uploads and the models that were made.
        folder: Where to put the file.
    """
    typed = Entry("\n".join(values.getlist(field.name) or [field.example]).replace("\r\n", "\n"))
    if not field.takes_file:
        return typed

    def held(name: str, uploaded: bool) -> tuple[Entry, Path]:
        # The readers take a hint from an ending such as .csv.
        ending = re.search(r"\.[A-Za-z]{1,5}\Z", name)
        path = folder / f"{field.name}-input{ending[0] if ending else ''}"
        return replace(typed, file=path, file_name=name, uploaded=uploaded), path

    if upload := files.get(f"{field.name}-file"):
        entry, path = held(re.sub(r"[\x00-\x1f]", " ", upload.filename or ""), uploaded=True)
        upload.save(path)
    elif (kept := _kept(field, values, jobs)) and kept.file:
        entry, path = held(kept.file_name, uploaded=True)
        shutil.copyfile(kept.file, path)
    elif field.option.kind == "model":
        if (maker := jobs.get(typed.text)) is None or maker.model is None:
            return typed
        entry, path = held(maker.model.name, uploaded=False)
        shutil.copyfile(maker.model, path)
    elif not _needs_file(field, typed):
        return typed
    else:
        entry, path = held(f"{field.name}.txt", uploaded=False)
        path.write_text(typed.text, encoding="utf-8")
    return entry


def _needs_file(field: Field, typed: Entry) -> bool:
    """Whether the text is a file's contents, and not a few words or the name of shipped data."""
    if field.option.kind == "words":
        return bool(typed.lines) and not typed.is_few_words
    return bool(typed.lines) and typed.text not in field.option.choices


def _kept(field: Field, values: Mapping[str, str], jobs: Jobs) -> Entry | None:
    """The earlier upload that the form asks to use again."""
    if not (name := values.get(f"{field.name}-kept")):
        return None
    if (job := jobs.get(name)) is None or field.name not in job.form.entries:
        raise InputError(f"the file for “{field.label}” is no longer kept; upload it again")
    return job.form.entries[field.name]
