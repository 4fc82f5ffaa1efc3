"""Runs a form's command. This is done in a worker process, whose working folder is the job's."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from fsa.errors import added_up, notify
from fsa.tables import Columns
from maxent.commands.files import with_same_columns
from maxent.commands.outcome import INTERRUPTED
from maxent.web.forms import Form
from maxent.web.results import Result


@dataclass(frozen=True)
class PageMonitor:
    """The page's `Monitor`. `show` takes the line that says how far the job has come."""

    show: Callable[[str], None]

    def say(self, line: str) -> None:
        """List a line among the notices."""
        notify(line)

    def step(self, line: str) -> None:
        """Show a line until the next."""
        self.show(line)

    @contextmanager
    def rounds(self, total: int | None) -> Iterator[Callable[[int, Any], None]]:
        """Show each round of learning."""
        yield lambda count, newest: self.show(
            f"{count} constraints so far; the newest is {newest.notation}"
        )


def perform(form: Form, show: Callable[[str], None]) -> Result:
    """Run the command and draw its outcome. The files that it writes become downloads."""
    args = form.arguments(PageMonitor(show))
    before = set(Path().iterdir())
    outcome = form.action.command.run(args)
    if outcome.parts is not None:
        with added_up():
            outcome = replace(outcome, parts=[_joined(list(with_same_columns(outcome.parts)))])
    for note in (*outcome.notes, *([INTERRUPTED] if outcome.interrupted else [])):
        notify(note)
    result = form.action.draw(args, outcome)
    written = sorted({*Path().rglob("*")} - before - {Path(form.action.model)})
    files = {path.name: path.read_bytes() for path in written if path.is_file()}
    return replace(result, downloads=result.downloads | files)


def _joined(parts: list[Columns]) -> Columns:
    """A table's parts as one."""
    whole: Columns = {}
    for name, first in parts[0].items():
        if isinstance(first, np.ndarray):
            whole[name] = np.concatenate([part[name] for part in parts])
        else:
            whole[name] = [cell for part in parts for cell in part[name]]
    return whole
