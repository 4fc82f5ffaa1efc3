"""Shows a job's progress on standard error."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from maxent.cli.output import say


class TerminalMonitor:
    """The command line's `Monitor`."""

    def say(self, line: str) -> None:
        """Print a line."""
        say(line)

    def step(self, line: str) -> None:
        """Print nothing, as the line would stay."""

    @contextmanager
    def rounds(self, total: int | None) -> Iterator[Callable[[int, Any], None]]:
        """Show each round of learning: in a bar on a terminal, else on a line."""
        if not sys.stderr.isatty():
            yield lambda count, constraint: say(f"{count:4} {constraint.label}")
            return
        from rich import console, progress

        parts = (
            progress.BarColumn(20),
            progress.MofNCompleteColumn(),
            progress.TimeElapsedColumn(),
            progress.TextColumn("{task.description}", markup=False),
        )
        with progress.Progress(*parts, console=console.Console(stderr=True), transient=True) as bar:
            task = bar.add_task("", total=total)
            yield lambda count, constraint: bar.update(
                task, completed=count, description=constraint.label
            )
