"""What a command's function is given: its options' values, and someone to tell of its progress."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from types import SimpleNamespace
from typing import Any, Protocol

import fsa
from fsa.errors import InputError


class Monitor(Protocol):
    """How an interface shows a job that is under way."""

    def say(self, line: str) -> None:
        """Tell the user something that they will want to keep."""

    def step(self, line: str) -> None:
        """Say what is being done now, if there is a place for lines that pass."""

    def rounds(self, total: int | None) -> AbstractContextManager[Callable[[int, Any], None]]:
        """The function to call with the count of constraints, and the newest, in each round."""


class Arguments(SimpleNamespace):
    """The value of each option, as an attribute of its name."""

    monitor: Monitor

    def get(self, name: str) -> Any:
        """An option's value, or None if the command has no such option."""
        return getattr(self, name, None)

    def given(self, *names: str) -> dict[str, Any]:
        """Those of these options that have a value, so that the library's defaults hold."""
        return {name: value for name in names if (value := getattr(self, name)) is not None}

    @cached_property
    def reading(self) -> dict[str, Any]:
        """How the words are written, as the arguments of `Lexicon.read_as`."""
        profile = None if self.get("profile") is None else fsa.Profile.read(self.profile)
        told = {"written": self.get("written"), "profile": profile, "read": self.get("read") or ()}
        if self.get("speller") is not None:
            from maxent.english.spellings import as_speller

            return told | {"speller": as_speller(self.speller)}
        return told | {"speller": self.ready.speller} if self.ready else told

    @cached_property
    def ready(self) -> Any:
        """The ready `Language` that was named, or None."""
        if self.get("language") is None:
            return None
        from maxent.languages.ready import load_language

        with blaming("language"):
            return load_language(self.language, self.monitor.say)


class OptionError(InputError):
    """A mistake in one option, which the page shows beside that field."""

    def __init__(self, message: str, option: str) -> None:
        super().__init__(message)
        self.option = option


@contextmanager
def blaming(option: str) -> Iterator[None]:
    """Put down to an option any mistake that is found inside, where no file is being read."""
    try:
        yield
    except InputError as error:
        raise OptionError(error.message, option) from None
