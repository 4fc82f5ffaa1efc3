"""The page's addresses. Each page shows one job: its form as it was sent, and what came of it."""

from __future__ import annotations

import io
import time
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import (
    Blueprint,
    abort,
    current_app,
    redirect,
    render_template,
    request,
    send_file,
    url_for,
)
from flask.typing import ResponseReturnValue as Reply
from werkzeug.datastructures import FileStorage, MultiDict

from fsa.formats.tables import Format, table_text, write_workbook
from maxent.web.forms import Action, Form, Screen
from maxent.web.jobs import Job, Jobs
from maxent.web.screens import SCREENS
from maxent.web.uploads import entry_for

page = Blueprint("page", __name__)
_SCREEN = f"<any({', '.join(SCREENS)}):name>"
_PATIENCE = 1.5  # seconds; a job that is over by then is shown without its progress


@page.get("/")
@page.get(f"/{_SCREEN}")
def example(name: str = "score") -> Reply:
    """A screen with its example worked out."""
    screen, examples = SCREENS[name], current_app.extensions["examples"]
    job = _jobs().get(examples.get(name, ""))
    if job is None or job.cancelled:
        job = _start(screen, screen.actions[0], MultiDict(), {})
        examples[name] = job.id
    return _shown(job)


@page.post(f"/{_SCREEN}")
def submit(name: str) -> Reply:
    """Start a job, and send the browser to its own address, which is safe to reload."""
    screen = SCREENS[name]
    pressed = (action for action in screen.actions if action.name == request.form.get("action"))
    job = _start(screen, next(pressed, screen.actions[0]), request.form, request.files)
    return redirect(url_for(".show", id=job.id, sent=1), 303)


@page.get("/jobs/<id>")
def show(id: str) -> Reply:
    """A job, running or finished."""
    return _shown(_job(id))


@page.get("/jobs/<id>/progress")
def progress(id: str) -> Reply:
    """How far a job has come. The answer waits a moment, in case it is about to end."""
    job = _job(id)
    job.wait(0.5)
    return {
        "running": job.running,
        "progress": job.progress,
        "seconds": job.seconds,
        "stoppable": job.stoppable,
    }


@page.post("/jobs/<id>/<any(cancel, stop):how>")
def end(id: str, how: str) -> Reply:
    """Cancel a job, or stop it and keep what it has."""
    job = _job(id)
    {"cancel": job.cancel, "stop": job.stop}[how]()
    return redirect(url_for(".show", id=id), 303)


@page.get("/jobs/<id>/tables/<int:number>.<any(xlsx, csv, tsv):format>")
def table(id: str, number: int, format: str) -> Reply:
    """The whole of one table."""
    result = _job(id).result
    if result is None or number >= len(result.tables):
        abort(404)
    chosen = result.tables[number]
    name = f"{chosen.title.lower().replace(' ', '-')}.{format}"
    if format != "xlsx":
        as_text: Format = "csv" if format == "csv" else "tsv"
        return _download("".join(table_text([chosen.columns], as_text)).encode(), name)
    with TemporaryDirectory() as folder:
        write_workbook({chosen.title: [chosen.columns]}, path := Path(folder) / name)
        return _download(path.read_bytes(), name)


@page.get("/jobs/<id>/plot.svg")
def plot(id: str) -> Reply:
    """The picture that the page shows."""
    result = _job(id).result or abort(404)
    return send_file(io.BytesIO(result.plot), "image/svg+xml")


@page.get("/jobs/<id>/model")
def model(id: str) -> Reply:
    """The model that a job has made."""
    path = _job(id).model or abort(404)
    return _download(path.read_bytes(), path.name)


@page.get("/jobs/<id>/downloads/<name>")
def download(id: str, name: str) -> Reply:
    """One of the further files of a result, which are held in memory."""
    result = _job(id).result or abort(404)
    return _download(result.downloads.get(name) or abort(404), name)


@page.get("/jobs/<id>/inputs/<name>")
def given(id: str, name: str) -> Reply:
    """What a field held, as the file that the equivalent command names."""
    entry = _job(id).form.files.get(name) or abort(404)
    return _download((entry.file or abort(404)).read_bytes(), entry.file_name)


def _jobs() -> Jobs:
    return current_app.extensions["jobs"]


def _job(id: str) -> Job:
    return _jobs().get(id) or abort(404, "this result is no longer kept; send the form again")


def _start(
    screen: Screen, action: Action, values: MultiDict[str, str], files: Mapping[str, FileStorage]
) -> Job:
    def fill(folder: Path) -> Form:
        entries = {f.name: entry_for(f, values, files, _jobs(), folder) for f in screen.fields}
        return Form(screen, action, entries)

    return _jobs().start(fill)


def _shown(job: Job) -> str:
    job.wait(max(0, job.started + _PATIENCE - time.time()))
    running = job.running  # read once, and first, as the job may end while the page is written
    models = [other for other in _jobs().all() if other.model is not None]
    return render_template("screen.html", job=job, running=running, models=models)


def _download(data: bytes, name: str) -> Reply:
    return send_file(io.BytesIO(data), "application/octet-stream", True, name)
