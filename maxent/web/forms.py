"""A screen's fields, made from its commands' options, and what was sent in them."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

from maxent.commands.arguments import Arguments, Monitor
from maxent.commands.declaration import Command, Option
from maxent.commands.options import MODEL_OUTPUT, WORD_FILE
from maxent.commands.outcome import Outcome
from maxent.web.fields import Entry, Field
from maxent.web.results import Result


@dataclass(frozen=True)
class Action:
    """A button.

    Attributes:
        label: What it says.
        command: What it runs.
        draw: Makes what the page shows from the command's outcome.
        switches: Those of the command's switches that it always turns on.
        model_name: What the model is called, if the command makes one.
    """

    label: str
    command: Command
    draw: Callable[[Arguments, Outcome], Result]
    switches: tuple[str, ...] = ()
    model_name: str = "model"

    @property
    def name(self) -> str:
        """Its name in a request, and in the library's messages."""
        return self.command.stands_for

    @property
    def model(self) -> str:
        """The name of the model file that it makes, if any."""
        return f"{self.model_name}.fsa" if MODEL_OUTPUT in self.command.options else ""

    @property
    def options(self) -> dict[str, Option]:
        """The options that need a field."""
        left_out = WORD_FILE.name, *self.switches
        return {o.name: o for o in self.command.options if o.on_page and o.name not in left_out}


@dataclass(frozen=True)
class Screen:
    """A form with a field for each option of its commands. They share those of the same name.

    Attributes:
        name: Its address.
        title: Its heading.
        lead: What it is for.
        first_view: The options that are not under "More options", each with its example.
        actions: Its buttons. The first is the one that the example shows.
    """

    name: str
    title: str
    lead: str
    first_view: Mapping[str, str]
    actions: tuple[Action, ...]

    @cached_property
    def fields(self) -> tuple[Field, ...]:
        """In the order in which they are shown."""
        names = [*self.first_view, *(name for action in self.actions for name in action.options)]
        return tuple(map(self._field, dict.fromkeys(names)))

    def _field(self, name: str) -> Field:
        users = [action for action in self.actions if name in action.options]
        only_for = () if len(users) == len(self.actions) else tuple(user.label for user in users)
        example, folded = self.first_view.get(name, ""), name not in self.first_view
        return Field(users[0].options[name], example, folded, only_for)


@dataclass(frozen=True)
class Form:
    """A screen, filled in and sent with one of its buttons."""

    screen: Screen
    action: Action
    entries: dict[str, Entry]

    @property
    def fields(self) -> dict[str, Field]:
        """The fields that the button uses, each with its own command's option."""
        options = self.action.options
        return {f.name: Field(options[f.name]) for f in self.screen.fields if f.name in options}

    @property
    def has_more(self) -> bool:
        """Whether anything under "More options" is filled in."""
        return any(self.entries[f.name] != Entry() for f in self.screen.fields if f.folded)

    def arguments(self, monitor: Monitor) -> Arguments:
        """What the command's function is given."""
        values = {option.name: option.when_absent for option in self.action.command.options}
        values |= dict.fromkeys(self.action.switches, True)
        for name, field in self.fields.items():
            values |= field.values(self.entries[name])
        if self.action.model:
            values[MODEL_OUTPUT.name] = self.action.model
        return Arguments(**values, monitor=monitor)

    @property
    def command_line(self) -> str:
        """The command that does the same, quoted for a POSIX shell."""
        command = self.action.command
        parts = ["phonofsa", *command.name.split()]
        parts += [option.flag for option in command.options if option.name in self.action.switches]
        words: list[str] = []
        for name, option in self.action.options.items():
            entry = self.entries[name]
            for value in Field(option).typed(entry):
                if option.kind == "words" and entry.file is None:
                    words.append(value)
                elif option.kind == "words":
                    parts += [WORD_FILE.flag, value]
                elif option.kind == "switch":
                    parts.append(option.flag)
                else:
                    parts += [value] if option.positional else [option.flag, value]
        if self.action.model:
            parts += [MODEL_OUTPUT.flag, self.action.model]
        if any(word.startswith("-") for word in words):
            parts.append("--")
        return shlex.join(parts + words)

    @property
    def files(self) -> dict[str, Entry]:
        """The entries that the command names as files, under their fields' names."""
        return {name: self.entries[name] for name in self.fields if self.entries[name].file}
