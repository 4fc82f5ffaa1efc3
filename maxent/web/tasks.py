"""A worker process's whole life: it runs a form's command, and records what comes of it."""

from __future__ import annotations

import multiprocessing
import os
import shutil
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from fsa.errors import InputError, added_up, notices, notify, plural
from fsa.progress import watching
from fsa.tables import Columns, plain_tables
from maxent.commands.files import with_same_columns
from maxent.commands.outcome import Outcome
from maxent.web import previews, results
from maxent.web.forms import Form
from maxent.web.messages import complaint, reworded
from maxent.web.models import known_of
from maxent.web.workspace import Workspace, share, write_record

_STOPPED = "stopped: this is the grammar so far. To go on, choose it as `start`"
_BETWEEN_REPORTS = 0.2  # seconds


class PageMonitor:
    """The page's `Monitor`, which writes to the job's folder."""

    def __init__(self, folder: Path, stoppable: bool) -> None:
        self._folder, self._stoppable, self._written = folder, stoppable, -np.inf
        self._in_rounds = self.keeps = False

    def say(self, line: str) -> None:
        """List a line among the notices, and show it until the next."""
        notify(line)
        self.step(line.partition("\n")[0])

    def step(self, line: str, share: float | None = None) -> None:
        """Show a line until the next, with the share of the work that is done."""
        progress = {"line": line[:1].upper() + line[1:], "share": share, "keeps": self.keeps}
        with suppress(InputError):  # Windows refuses while the server is reading the last
            write_record(self._folder / "progress.json", progress)
        self._written = time.monotonic()

    def report(self, line: str, share: float | None) -> None:
        """Show some of the library's own lines, which come thick and fast."""
        if not self._in_rounds and time.monotonic() - self._written > _BETWEEN_REPORTS:
            self.step(line, share)

    @contextmanager
    def rounds(self, total: int | None) -> Iterator[Callable[[int, Any], None]]:
        """Show each round of learning. A stop is heeded only here, so it cannot spoil a fit."""

        def show(count: int, newest: Any) -> None:
            self._in_rounds, self.keeps = True, self._stoppable
            line = f"{plural(count, 'constraint')} so far; the newest is {newest.notation}"
            self.step(line, count / total if total else None)
            if self.keeps and (self._folder / "stop").exists():
                raise KeyboardInterrupt

        yield show
        self._in_rounds = False


def work(form: Form, folder: Path, workspace: Workspace, passing: bool) -> None:
    """Do a job. Unless it is `passing`, any model that it makes is kept in the workspace."""
    for name in "SIGINT", "SIGHUP":  # the terminal's are for the server, which ends its jobs
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.SIG_IGN)
    monitor = PageMonitor(folder, form.action.command.stoppable)
    threading.Thread(target=_end_with_the_server, args=(folder, monitor), daemon=True).start()
    os.chdir(folder / "work")
    worded = partial(reworded, form=form)
    said: dict[str, None] = {}  # each notice once, in order
    end: dict[str, Any] = {"state": "done"}
    try:
        with (
            plain_tables(worded),
            notices(lambda notice: said.update({worded(str(notice)): None})),
            watching(monitor.report),
        ):
            if form.previewed:
                end["preview"] = {}
                previews.look(form, monitor, end["preview"])
            else:
                _perform(form, monitor, folder, None if passing else workspace, end)
    except InputError as error:
        fault = complaint(error, form)
        end |= {"state": "failed", "complaint": asdict(fault)}
        end["preview"] = end.get("preview") or previews.cells(form, fault.field)
    except MemoryError:
        fault = complaint(InputError("there is not enough memory; try a smaller job"), form)
        end |= {"state": "failed", "complaint": asdict(fault)}
    write_record(folder / "end.json", end | {"notices": [*said]})


def _end_with_the_server(folder: Path, monitor: PageMonitor) -> None:
    """If the server crashes, keep the grammar so far, or else stop working for nobody."""
    if server := multiprocessing.parent_process():
        server.join()
        if not monitor.keeps:
            os._exit(1)
        (folder / "stop").touch()


def _perform(
    form: Form, monitor: PageMonitor, folder: Path, keeper: Workspace | None, end: dict[str, Any]
) -> None:
    """Run the command and draw its outcome. The files that it writes become downloads."""
    args = form.arguments(monitor)
    outcome = form.action.command.run(args)
    if outcome.saved and keeper:
        end["model"] = _keep_model(form, outcome, folder.name, keeper)
    if outcome.parts is not None:
        with added_up():
            parts = with_same_columns(_counted(outcome.parts, monitor))
            outcome = replace(outcome, parts=[_joined(list(parts))])
    for note in (*outcome.notes, *([_STOPPED] if outcome.interrupted else [])):
        notify(note)
    result = form.action.draw(args, outcome)
    written = sorted({*Path().rglob("*")} - {*map(Path, [*form.files, form.action.model])})
    files = {path.name: path.read_bytes() for path in written if path.is_file()}
    results.store(replace(result, downloads=result.downloads | files), folder)
    end["summary"] = result.summary


def _keep_model(form: Form, outcome: Outcome, job: str, workspace: Workspace) -> str:
    """Put a new model in the workspace beside its word list, and give its id."""
    name, trained_on = form.action.model, {}
    for file, field in list(form.files.items())[:1]:
        name = f"{form.action.model_name} of {Path(file).stem}.fsa"
        if field == "lexicon":
            source = form.entries[field].sources[0]
            item = workspace.item(source.origin)
            item = item or workspace.add(file, partial(shutil.copyfile, file), "list")
            reading = (n for n in ("column", "where") if n in form.fields)
            trained_on = {"item": item.id} | {n: form.entries[n].text for n in reading}
    made: dict[str, Any] = {"command_line": form.command_line, "job": job, "trained_on": trained_on}
    write = partial(share, Path(outcome.saved))
    return workspace.add(name, write, **known_of(outcome.model), **made).id


def _counted(parts: Iterable[Columns], monitor: PageMonitor) -> Iterator[Columns]:
    rows = 0
    for part in parts:
        rows += len(next(iter(part.values()), ()))
        monitor.report(f"{plural(rows, 'row')} so far", None)
        yield part


def _joined(parts: list[Columns]) -> Columns:
    """A table's parts as one."""
    whole: Columns = {}
    for name, first in parts[0].items():
        if isinstance(first, np.ndarray):
            whole[name] = np.concatenate([part[name] for part in parts])
        else:
            whole[name] = [cell for part in parts for cell in part[name]]
    return whole
