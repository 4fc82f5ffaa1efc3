"""How the toolkit speaks to its user: errors that name a cause and a cure, and notices.

A message names an argument in backticks, as in `max_length` or `weighting="token"`, and a function
likewise. The command line shows those as its own options and commands.
"""

from __future__ import annotations

import difflib
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any


class InputError(ValueError):
    """A mistake in what the user gave, with its file and line where they are known."""

    def __init__(self, message: str, source: str | None = None, line: int | None = None) -> None:
        super().__init__(message)
        self.message, self.source, self.line = message, source, line

    def __str__(self) -> str:
        place = [self.source, None if self.line is None else f"line {self.line}"]
        prefix = ", ".join(filter(None, place))
        return f"{prefix}: {self.message}" if prefix else self.message


class WordError(InputError):
    """A word that cannot be read. `index` is its place among the words given."""

    def __init__(self, message: str, index: int = 0) -> None:
        super().__init__(message)
        self.index = index


class LimitError(InputError):
    """A job past one of the limits in `fsa.limits`."""


class Notice(UserWarning):
    """Something the user should know about a result that is nonetheless right."""


class ConvergenceWarning(UserWarning):
    """The optimiser stopped before it reached the optimum."""


_receiver: ContextVar[Callable[[UserWarning], object] | None] = ContextVar("notices", default=None)


_Wording = Callable[[Counter[Any]], str]
_tallies: ContextVar[dict[str, tuple[Counter[Any], _Wording]] | None] = ContextVar(
    "tallies", default=None
)


def notify(message: str, category: type[UserWarning] = Notice) -> None:
    """Tell the caller something: through `notices` if it is in force, else as a warning."""
    if (receive := _receiver.get()) is None:
        warnings.warn(message, category, stacklevel=3)
    else:
        receive(category(message))


@contextmanager
def notices(receive: Callable[[UserWarning], object]) -> Iterator[None]:
    """Hand this block's notices to a function, and not to Python's warnings.

    Other threads and tasks keep their own, so two jobs can run in one process.

    Args:
        receive: Called with each `Notice` or `ConvergenceWarning`.

    Example:
        >>> heard = []
        >>> with fsa.notices(heard.append):
        ...     grammar = maxent.fit_grammar(["K AE1 T"], ["*# NG"])
        >>> str(heard[0])[:13]
        '*[] was added'
    """
    token = _receiver.set(receive)
    try:
        yield
    finally:
        _receiver.reset(token)


def tally(topic: str, counts: Counter[Any], wording: _Wording) -> None:
    """A notice of what was counted. Within `added_up`, those of one topic become one."""
    if (held := _tallies.get()) is None:
        notify(wording(counts))
    else:
        held.setdefault(topic, (Counter(), wording))[0].update(counts)


@contextmanager
def added_up() -> Iterator[None]:
    """For a file that is worked on in parts: give each `tally` at the end, for the whole of it."""
    held: dict[str, tuple[Counter[Any], _Wording]] = {}
    token = _tallies.set(held)
    try:
        yield
    finally:
        _tallies.reset(token)
        for counts, wording in held.values():
            notify(wording(counts))


@contextmanager
def located(source: str | None, line: int | None = None) -> Iterator[None]:
    """Give a file and line to any `InputError` raised inside that has none yet."""
    try:
        yield
    except InputError as error:
        if error.source is None:
            error.source, error.line = source, error.line or line
        raise


def listing(names: Iterable[object], most: int = 8) -> str:
    """Names joined by commas, cut short when there are many."""
    items = [str(name) for name in names]
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + rest


def plural(count: int, one: str, many: str = "") -> str:
    """A count with its noun, as in `1 word` and `1,200 words`. Give `many` if a verb must agree."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def quote(text: str) -> str:
    """The user's text, fit for a message: short, and with invisible characters spelled out."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def suggestion(name: str, known: Iterable[str]) -> str:
    """The known names nearest to `name`, as the end of a message."""
    names = list(known)
    lowered = [other.lower() for other in names]
    near = difflib.get_close_matches(name[:60].lower(), dict.fromkeys(lowered), n=4, cutoff=0.4)
    matches = [other for match in near for other in names if other.lower() == match]
    return f"the nearest are {listing(matches)}" if matches else f"known are {listing(names, 12)}"
