"""Jobs, each run in a process of its own and recorded in a folder that any server can read.

job.json       its name, screen and command line
form.json      what each field held
work/          the files that the command reads and writes, under the names in its command line
progress.json  how far it has come
result.json    what the page shows, with each whole table in table-N.json and other files in
               downloads/
end.json       how it ended
beat           touched by its server for as long as it runs
stop, cancel   requests, from whichever server the user is at
"""

from __future__ import annotations

import multiprocessing
import os
import sys
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import Any

from fsa import limits
from fsa.files import explaining
from maxent.web import tasks
from maxent.web.fields import Entry, Source
from maxent.web.forms import Form
from maxent.web.screens import SCREENS
from maxent.web.workspace import ID, Workspace, own_name, read_record, remove, share, write_record

_PRELOADED = [__name__, "maxent.induction.learner", "maxent.tableaux.report"]
# In seconds
_TICK = 0.05
_SILENCE = 10  # with no beat for so long, a job's server has gone
_DOUBLE_CLICK = 1
_LAST_FIT = 60  # how long a closing server waits for the grammars so far
_PASSING_LIFE = 7 * 24 * 3600


class Job:
    """One sending of a form, and what has come of it so far.

    Attributes:
        id: Its name in addresses.
        folder: Holds its records.
        name: What the user calls it.
        screen: The name of the screen that it was sent from.
        command: The name of its command.
        command_line: What does the same in a terminal.
        started: When, in seconds since 1970.
        passing: Whether it is an example or a preview, which the workspace does not list.
    """

    def __init__(self, folder: Path, record: Mapping[str, Any]) -> None:
        self.id, self.folder, self._record = folder.name, folder, record
        self.name, self.screen, self.command = record["name"], record["screen"], record["command"]
        self.command_line, self.started = record["command_line"], record["started"]
        self.passing = record.get("passing", False)

    @cached_property
    def form(self) -> Form:
        """What was asked for. An option that is newer than the job is empty."""
        screen, record = SCREENS[self.screen], self._read("form")
        entries = dict.fromkeys((field.name for field in screen.fields), Entry())
        for name, entry in record.get("entries", {}).items():
            sources = tuple(Source(**source) for source in entry["sources"])
            entries[name] = Entry(entry["text"], sources, entry.get("implied", False))
        return Form(screen, screen.action(self.command), entries, record.get("previewed", ""))

    @property
    def end(self) -> dict[str, Any]:
        """Its `state`, `notices`, and any `complaint`, `summary` and `model`. Empty if it runs."""
        with suppress(OSError):
            is_silent = time.time() - (self.folder / "beat").stat().st_mtime > _SILENCE
            if not is_silent:
                return self._read("end")
        return self._read("end") or {"state": "interrupted"}

    @property
    def running(self) -> bool:
        """Whether it has yet to end."""
        return not self.end

    @property
    def result(self) -> dict[str, Any]:
        """What it has to show, as `results.store` recorded it."""
        return self._read("result")

    @property
    def progress(self) -> dict[str, Any]:
        """The latest `line`, any `share` that is done, and whether a stop `keeps` something."""
        progress = {"line": "Working…", "share": None, "keeps": False} | self._read("progress")
        if stopping := (self.folder / "stop").exists():
            progress |= {"line": "Stopping, and fitting the grammar so far…", "share": None}
        return progress | {"stopping": stopping, "seconds": int(time.time() - self.started)}

    def table(self, number: int) -> dict[str, Any]:
        """The whole of one table. It is empty if there is no such."""
        return self._read(f"table-{number}")

    def wait(self, seconds: float) -> None:
        """Wait for it to end, but no longer than this."""
        until = time.monotonic() + seconds
        while self.running and time.monotonic() < until:
            time.sleep(_TICK / 2)

    def stop(self) -> None:
        """Have it hand back what it has, when its round is over."""
        self._ask("stop")

    def cancel(self) -> None:
        """End it at once."""
        self._ask("cancel")
        self.wait(_SILENCE)

    def rename(self, name: str) -> None:
        """Give it the user's own name."""
        record = {**self._record, "name": own_name(name) or self.name}
        write_record(self.folder / "job.json", record)

    def delete(self) -> None:
        """End it and remove it. Any model that it made stays in the workspace."""
        self.cancel()
        remove(self.folder)

    def _ask(self, request: str) -> None:
        if self.running:
            (self.folder / request).touch()

    def _read(self, name: str) -> dict[str, Any]:
        return read_record(self.folder / f"{name}.json") or {}


class Jobs:
    """A workspace's jobs, and the workers of those that this server began."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self._root = workspace, workspace.folder / "jobs"
        self._lock, self._closing = threading.Lock(), False
        self._workers: dict[Job, Any] = {}
        for job in self.all():
            if job.passing and time.time() - job.started > _PASSING_LIFE:
                remove(job.folder)

    def get(self, id: str) -> Job | None:
        """The job with this id, if there is one."""
        record = read_record(self._root / id / "job.json") if ID.fullmatch(id) else None
        with suppress(KeyError):  # the record lacks something
            return Job(self._root / id, record or {})
        return None

    def all(self) -> list[Job]:
        """The jobs, newest first."""
        found = filter(None, map(self.get, os.listdir(self._root)))
        return sorted(found, key=lambda job: -job.started)

    def start(self, form: Form, passing: bool = False) -> Job:
        """Begin a job, unless the same form has only just been sent or is still being worked on."""
        with self._lock:
            live = [j for j in self.all() if j.running or time.time() - j.started < _DOUBLE_CLICK]
            for job in live:
                if job.form == form and job.passing == passing:
                    return job
            cure = "wait for one to end, or cancel it under Workspace"
            running = sum(job.running for job in live)
            limits.check(running + 1, limits.RUNNING_JOBS, "jobs at once", cure)
            folder = self.workspace.new_folder("jobs")
            with explaining(self.workspace.folder, "write"):
                self._lay_out(form, folder)
                arguments = form, folder, self.workspace, passing
                worker = _context().Process(target=tasks.work, args=arguments, daemon=True)
                worker.start()
                (folder / "beat").touch()
            record = {"name": form.title, "screen": form.screen.name, "passing": passing}
            record |= {"command": form.action.command.name, "command_line": form.command_line}
            record |= {"started": time.time()}
            write_record(folder / "job.json", record)
            self._workers[job := Job(folder, record)] = worker
            threading.Thread(target=self._watch, args=(job, worker), daemon=True).start()
        return job

    def close(self) -> None:
        """End this server's jobs. Those that are learning a grammar keep what they have."""
        self._closing, workers = True, dict(self._workers)
        for job, worker in workers.items():
            job.stop()
            if job.progress["keeps"]:
                with suppress(OSError):  # the terminal has been closed
                    print("Fitting the grammar so far, to keep it…", file=sys.stderr)
            else:
                worker.kill()
        for job in workers:
            job.wait(_LAST_FIT)

    def _lay_out(self, form: Form, folder: Path) -> None:
        entries = {name: asdict(entry) for name, entry in form.entries.items()}
        write_record(folder / "form.json", {"entries": entries, "previewed": form.previewed})
        (work := folder / "work").mkdir()
        for name, field in form.files.items():
            entry = form.entries[field]
            source = next(source for source in entry.sources if source.name == name)
            if item := self.workspace.item(source.origin):
                share(self.workspace.path(item), work / name)
            elif source.is_typed:
                (work / name).write_text(entry.text, encoding="utf-8")

    def _watch(self, job: Job, worker: Any) -> None:
        """Show that a job lives, and record its end if its worker could not."""
        with suppress(OSError, ValueError):  # its folder has been deleted
            while worker.is_alive():
                (job.folder / "beat").touch()
                if (job.folder / "cancel").exists():
                    worker.kill()
                worker.join(_TICK)
            if not (end := job.folder / "end.json").exists():
                state = "interrupted" if self._closing else "lost"
                is_cancelled = (job.folder / "cancel").exists()
                write_record(end, {"state": "cancelled" if is_cancelled else state})
        del self._workers[job]


def _context() -> Any:
    """How workers are started. A plain fork would copy our threads' locks."""
    if "forkserver" not in multiprocessing.get_all_start_methods():  # as on Windows
        return multiprocessing.get_context("spawn")
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(_PRELOADED)  # so that the library is imported only once
    return context
