"""The screen that lists the workspace, and what can be done to each thing in it."""

from __future__ import annotations

import time

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue as Reply
from werkzeug.datastructures import MultiDict

from maxent.web.filling import filled
from maxent.web.screens import SCREENS, USES
from maxent.web.views import contents, download_of, job_called, jobs
from maxent.web.workspace import MODEL_KINDS, Item

listing = Blueprint("workspace", __name__, url_prefix="/workspace")
_LISTED_JOBS = 50


@listing.app_template_filter()
def when(seconds: float) -> str:
    """A date and time."""
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(seconds))


@listing.get("")
def everything() -> Reply:
    """The models, the other files and the jobs, newest first."""
    workspace, kept = jobs().workspace, [job for job in jobs().all() if not job.passing]
    items = workspace.items()
    return render_template(
        "workspace.html",
        folder=workspace.folder,
        models=[item for item in items if item.kind in MODEL_KINDS],
        files=[item for item in items if item.kind not in MODEL_KINDS],
        jobs=kept if "all" in request.args else kept[:_LISTED_JOBS],
        job_ids={job.id for job in kept},
    )


@listing.get("/files/<id>")
def download(id: str) -> Reply:
    """A list or a model, as an ordinary file."""
    item = _item(id)
    return download_of(contents(jobs().workspace.path(item)), item.saved_as())


@listing.post("/files/<id>/use/<name>")
def use(id: str, name: str) -> Reply:
    """Go to a screen with a file chosen. A model is tried at once, and any other file previewed."""
    item = _item(id)
    field = USES.get(item.kind, {}).get(name) or abort(404)
    screen, values = SCREENS[name], MultiDict({f"{field}-kept": item.id})
    maker = jobs().get(item.job)
    if maker and (samples := maker.result.get("samples")) and "words" in screen.first_view:
        values["words"] = "\n".join(samples)
    if item.kind == "mapping":  # it takes the place of the example's grammar
        values.update(dict.fromkeys(("grammar", "features"), ""))
    previewed = "" if item.kind in MODEL_KINDS else field
    form = filled(screen, screen.actions[0], values, MultiDict(), jobs().workspace, previewed)
    job = jobs().start(form, passing=bool(previewed) or name == "show")
    return redirect(url_for("page.show", id=job.id, sent=1), 303)


@listing.post("/<any(files, jobs):part>/<id>/rename")
def rename(part: str, id: str) -> Reply:
    """Give a file or a job the user's own name."""
    if (name := request.form.get("name", "")).strip():
        if part == "files":
            jobs().workspace.rename(_item(id), name)
        else:
            job_called(id).rename(name)
    return redirect(url_for(".everything", _anchor=id), 303)


@listing.post("/<any(files, jobs):part>/<id>/delete")
def delete(part: str, id: str) -> Reply:
    """Remove a file or a job. A second click finds nothing to do."""
    if part == "files" and (item := jobs().workspace.item(id)):
        jobs().workspace.delete(item)
    if part == "jobs" and (job := jobs().get(id)):
        job.delete()
    return redirect(url_for(".everything"), 303)


def _item(id: str) -> Item:
    return jobs().workspace.item(id) or abort(404, "this file is no longer in the workspace")
