"""How far a long job has come, for an interface that cares to show it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

Step = TypeVar("Step")
Watcher = Callable[[str, float | None], object]
"""Takes a line, and the share of the work that is done if that is known."""

_watcher: ContextVar[Watcher | None] = ContextVar("progress", default=None)


@contextmanager
def watching(watcher: Watcher | None) -> Iterator[None]:
    """Hand this block's reports of progress to a function."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def report(line: str, share: float | None = None) -> None:
    """Say what is being done now."""
    if watcher := _watcher.get():
        watcher(line, share)


@contextmanager
def stepping(steps: Sequence[Step], what: str) -> Iterator[Iterator[Step]]:
    """The steps of a loop, each reported as in "resample 3 of 1,000". Those within it are not."""
    watcher = _watcher.get()

    def reported() -> Iterator[Step]:
        for done, step in enumerate(steps):
            if watcher:
                watcher(f"{what} {done + 1:,} of {len(steps):,}", done / len(steps))
            yield step

    with watching(None):
        yield reported()
