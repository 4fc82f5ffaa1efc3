"""The screens' addresses. Each shows one job: its form as it was sent, and what came of it."""

from __future__ import annotations

import io
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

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
from werkzeug.datastructures import MultiDict

from fsa import limits
from fsa.formats.tables import Format, table_text, write_workbook
from maxent.web import notation
from maxent.web.filling import filled
from maxent.web.forms import Form
from maxent.web.jobs import Job, Jobs
from maxent.web.models import suited_kinds
from maxent.web.screens import SCREENS, SECTIONS, USES

page = Blueprint("page", __name__)
_SCREEN = f"<any({', '.join(map(repr, SCREENS))}):name>"
_PATIENCE = 1.5  # seconds; a job that is over by then is shown without its progress


@page.app_context_processor
def _frame() -> dict[str, Any]:
    """What every page needs. A screen's link leads back to the work that was last done there."""
    every = jobs().all()
    links = {name: url_for("page.example", name=name) for name in SCREENS}
    examples = current_app.extensions["examples"].values()
    for job in reversed(every):
        if job.id not in examples and (not job.passing or job.form.previewed):
            links[job.screen] = url_for("page.show", id=job.id)
    at_work = [job for job in every if not job.passing and job.running]
    return {"sections": SECTIONS, "screens": SCREENS, "uses": USES} | {
        "links": links,
        "at_work": at_work,
    }


@page.get("/")
@page.get(f"/{_SCREEN}")
def example(name: str = "score") -> Reply:
    """A screen with one of its examples worked out."""
    screen, examples = SCREENS[name], current_app.extensions["examples"]
    title = request.args.get("example", "")
    values = MultiDict(screen.examples.get(title, {}))
    form = filled(screen, screen.actions[0], values, MultiDict(), jobs().workspace)
    if screen.is_slow:
        return _shown(form, None)
    key = name, title if values else ""
    job = jobs().get(examples.get(key, ""))
    if job is None or job.end.get("state", "done") != "done":
        job = jobs().start(form, passing=True)
        examples[key] = job.id
    return _shown(form, job)


@page.post(f"/{_SCREEN}")
def submit(name: str) -> Reply:
    """Start a job, and send the browser to its own address, which is safe to reload."""
    screen, previewed = SCREENS[name], request.args.get("preview", "")
    action = screen.action(request.values.get("action"))
    if previewed:  # the first button that reads it
        action = next((each for each in screen.actions if previewed in each.options), action)
    form = filled(screen, action, request.form, request.files, jobs().workspace, previewed)
    job = jobs().start(form, passing=bool(form.previewed))
    return redirect(url_for(".show", id=job.id, sent=1), 303)


@page.get("/jobs/<id>")
def show(id: str) -> Reply:
    """A job, running or finished."""
    job = job_called(id)
    return _shown(job.form, job)


@page.get("/jobs/<id>/progress")
def progress(id: str) -> Reply:
    """How far a job has come. The answer waits a moment, in case it is about to end."""
    job = job_called(id)
    job.wait(0.5)
    return job.progress | {"state": job.end.get("state", "running")}


@page.post("/jobs/<id>/<any(cancel, stop):how>")
def end(id: str, how: str) -> Reply:
    """Cancel a job, or stop it and keep what it has."""
    job = job_called(id)
    {"cancel": job.cancel, "stop": job.stop}[how]()
    return redirect(url_for(".show", id=id), 303)


@page.get("/jobs/<id>/tables/<int:number>.<any(xlsx, csv, tsv):format>")
def table(id: str, number: int, format: str) -> Reply:
    """The whole of one table."""
    job = job_called(id)
    tables = job.result.get("tables", ())
    if number >= len(tables) or not (columns := job.table(number)):
        abort(404)
    title = tables[number]["title"]
    name = f"{title.lower().replace(' ', '-')}.{format}"
    if format != "xlsx":
        as_text: Format = "csv" if format == "csv" else "tsv"
        return download_of("".join(table_text([columns], as_text)).encode(), name)
    with TemporaryDirectory() as folder:
        write_workbook({"results": [columns]}, path := Path(folder) / "table.xlsx")
        return download_of(path.read_bytes(), name)


@page.get("/jobs/<id>/plot.svg")
def plot(id: str) -> Reply:
    """The picture that the page shows."""
    return send_file(io.BytesIO(contents(job_called(id).folder / "plot.svg")), "image/svg+xml")


@page.get("/jobs/<id>/downloads/<name>")
def download(id: str, name: str) -> Reply:
    """One of the further files of a result."""
    job = job_called(id)
    if name not in job.result.get("downloads", ()):
        abort(404)
    return download_of(contents(job.folder / "downloads" / name), name)


@page.get("/jobs/<id>/inputs/<name>")
def given(id: str, name: str) -> Reply:
    """One of the files that the equivalent command names."""
    job = job_called(id)
    if name not in job.form.files:
        abort(404)
    return download_of(contents(job.folder / "work" / name), name)


def jobs() -> Jobs:
    """Those of the server that is answering."""
    return current_app.extensions["jobs"]


def job_called(id: str) -> Job:
    """The job with this id, or a page that says it has gone."""
    return jobs().get(id) or abort(404, "this result is no longer in the workspace")


def contents(path: Path) -> bytes:
    """A file's bytes, or a page that says it has gone."""
    return path.read_bytes() if path.is_file() else abort(404, "this file is no longer kept")


def download_of(data: bytes, name: str) -> Reply:
    """A file for the browser to save."""
    return send_file(io.BytesIO(data), "application/octet-stream", True, name)


def _shown(form: Form, job: Job | None) -> str:
    if job:
        job.wait(max(0, job.started + _PATIENCE - time.time()))
    end = job.end if job else {}  # read once, as the job may end while the page is written
    workspace = jobs().workspace
    items = workspace.items()
    offers = {
        field.name: [item for item in items if item.kind in suited_kinds(field.option)]
        for field in form.screen.fields
        if field.takes_file
    }
    return render_template(
        "screen.html",
        form=form,
        job=job,
        end=end,
        result=job.result if job and end.get("state") == "done" else {},
        model=workspace.item(end.get("model", "")),
        items={item.id: item for item in items},
        offers=offers,
        notation=notation,
        most_bytes=limits.UPLOAD_BYTES,
    )
