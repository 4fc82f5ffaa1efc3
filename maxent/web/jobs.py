"""Runs each form in a process of its own, so that the page stays alive and a job can be ended."""

from __future__ import annotations

import multiprocessing
import os
import secrets
import shutil
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from fsa import limits
from fsa.errors import InputError, notices
from fsa.tables import plain_tables
from maxent.web import tasks
from maxent.web.forms import Form
from maxent.web.messages import complaint, reworded
from maxent.web.results import Result

_KEPT_JOBS = 100
_PRELOADED = [__name__, "maxent.induction.learner", "maxent.tableaux.report"]


class Job:
    """One sending of a form, and what has come of it so far.

    Attributes:
        id: Its name in addresses.
        folder: Holds its files.
        form: What was asked for.
        notices: What the library has said.
        progress: How far it has come.
        result: What it made, once it has succeeded.
        complaint: If it has failed, the field at fault and the message.
        cancelled: Whether the user ended it.
        stopping: Whether the user has asked for what it has so far.
    """

    def __init__(self, folder: Path, form: Form) -> None:
        self.id, self.folder, self.form = folder.name, folder, form
        self.notices: list[str] = []
        self.progress = ""
        self.result: Result | None = None
        self.complaint: tuple[str, str] | None = None
        self.cancelled = self.stopping = False
        self.started = time.time()
        context = _context()
        self._events, sender = context.Pipe()
        self._worker = context.Process(target=_work, args=(form, folder, sender), daemon=True)
        self._worker.start()
        sender.close()
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    @property
    def running(self) -> bool:
        """Whether it has yet to succeed, fail or be cancelled."""
        return self._listener.is_alive()

    @property
    def seconds(self) -> int:
        """The time since it began."""
        return int(time.time() - self.started)

    @property
    def model(self) -> Path | None:
        """The model file that it has made, if any."""
        made = self.result is not None and self.form.action.model
        return self.folder / made if made else None

    @property
    def stoppable(self) -> bool:
        """Whether it has something to hand back already."""
        return self.form.action.command.stoppable and bool(self.progress) and not self.stopping

    def wait(self, seconds: float) -> None:
        """Wait for it to end, but no longer than this."""
        self._listener.join(seconds)

    def stop(self) -> None:
        """Interrupt it as Ctrl-C would, so that it hands back what it has."""
        if self.running and self.stoppable:
            self.stopping = True
            with suppress(OSError):  # it has just ended by itself
                self._events.send("stop")

    def cancel(self) -> None:
        """End it at once."""
        if self.running:
            self.cancelled = True
            self._worker.kill()
            self._listener.join()

    def _listen(self) -> None:
        """Take in what the worker sends, until it has gone."""
        with self._events as events, suppress(EOFError, OSError):
            while True:
                name, value = events.recv()
                if name != "notice":
                    setattr(self, name, value)
                elif value not in self.notices:
                    self.notices.append(value)
        if not (self.result or self.complaint or self.cancelled):
            cause = "the job ended with no result; the terminal that runs the page may say why"
            self.complaint = "", cause


def _context() -> Any:
    """How workers are started. A plain fork would copy our threads' locks."""
    if "forkserver" not in multiprocessing.get_all_start_methods():  # as on Windows
        return multiprocessing.get_context("spawn")
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(_PRELOADED)  # so that the library is imported only once
    return context


def _work(form: Form, folder: Path, events: Connection) -> None:
    """The worker's whole life. Each event names an attribute of the `Job`, or is a notice."""

    def send(name: str, value: Any) -> None:
        events.send((name, value))

    def await_stop() -> None:
        # The worker interrupts itself, as on Windows a signal from outside would kill it.
        with suppress(EOFError, OSError):
            events.recv()
            signal.raise_signal(signal.SIGINT)

    os.chdir(folder)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's `&` would have it ignored
    threading.Thread(target=await_stop, daemon=True).start()
    try:
        worded = partial(reworded, form=form)
        with plain_tables(worded), notices(lambda notice: send("notice", worded(str(notice)))):
            send("result", tasks.perform(form, partial(send, "progress")))
    except InputError as error:
        send("complaint", complaint(error, form))
    except MemoryError:
        send("complaint", ("", "there is not enough memory; try a smaller job"))
    except KeyboardInterrupt:
        send("cancelled", True)


class Jobs:
    """The jobs of one run of the server, each with a folder in `root`."""

    def __init__(self, root: Path) -> None:
        self._root, self._lock = root, threading.Lock()
        self._jobs: dict[str, Job] = {}

    def get(self, id: str) -> Job | None:
        """The job with this name, if it is still kept."""
        return self._jobs.get(id)

    def all(self) -> list[Job]:
        """The jobs, oldest first."""
        return list(self._jobs.values())

    def start(self, fill: Callable[[Path], Form]) -> Job:
        """Begin a job. `fill` puts its files in a new folder, and returns its form."""
        with self._lock:
            running = sum(job.running for job in self.all())
            cure = "wait for one to end, or cancel it"
            limits.check(running + 1, limits.RUNNING_JOBS, "jobs at once", cure)
            (folder := self._root / secrets.token_hex(8)).mkdir()
            job = self._jobs[folder.name] = Job(folder, fill(folder))
            for old in self.all()[:-_KEPT_JOBS]:
                if not old.running and old.model is None:
                    shutil.rmtree(self._jobs.pop(old.id).folder)
        return job

    def cancel(self) -> None:
        """End all that are running."""
        for job in self.all():
            job.cancel()
