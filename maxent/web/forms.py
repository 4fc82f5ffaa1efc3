"""A screen's fields, made from its commands' options, and what was sent in them."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from maxent.commands.arguments import Arguments, Monitor
from maxent.commands.declaration import Command, Option
from maxent.commands.options import KEEP_COLUMNS, MODEL_OUTPUT, WORD_FILE
from maxent.commands.outcome import Outcome
from maxent.web.fields import SHIPPED, Entry, Field
from maxent.web.results import Result


@dataclass(frozen=True)
class Action:
    """A button.

    Attributes:
        label: What it says.
        command: What it runs.
        draw: Makes what the page shows from the command's outcome.
        model_name: What the model is called, if the command makes one.
    """

    label: str
    command: Command
    draw: Callable[[Arguments, Outcome], Result]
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
        return {o.name: o for o in self.command.options if o.on_page and o.name != WORD_FILE.name}


@dataclass(frozen=True, eq=False)
class Screen:
    """A form with a field for each option of its commands. They share those of the same name.

    Attributes:
        name: Its address. Jobs are stored under it, so it does not change.
        title: Its heading.
        lead: What it is for.
        first_view: The options that are not under "More options", each with its example.
        actions: Its buttons. The first is the one that the example shows.
        ticked: The switches under "More options" that are on at first.
        is_slow: Whether its example takes too long to be worked out unasked.
        examples: Further worked examples under their titles, each with its fields' text.
        key: The name of its key to the notation, if it has one.
    """

    name: str
    title: str
    lead: str
    first_view: Mapping[str, str]
    actions: tuple[Action, ...]
    ticked: tuple[str, ...] = ()
    is_slow: bool = False
    examples: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    key: str = ""

    @cached_property
    def fields(self) -> tuple[Field, ...]:
        """In the order in which they are shown."""
        names = [*self.first_view, *(name for action in self.actions for name in action.options)]
        return tuple(map(self._field, dict.fromkeys(names)))

    def action(self, name: str | None) -> Action:
        """The button of this name or this command, or else the first."""
        named = (action for action in self.actions if name in (action.name, action.command.name))
        return next(named, self.actions[0])

    def _field(self, name: str) -> Field:
        users = [action for action in self.actions if name in action.options]
        only_for = () if len(users) == len(self.actions) else tuple(user.name for user in users)
        example = self.first_view.get(name, "on" if name in self.ticked else "")
        return Field(users[0].options[name], example, name not in self.first_view, only_for)


@dataclass(frozen=True)
class Form:
    """A screen, filled in and sent with one of its buttons.

    If a field is `previewed`, the command goes only so far as to read that field's file.
    """

    screen: Screen
    action: Action
    entries: dict[str, Entry]
    previewed: str = ""

    @property
    def fields(self) -> dict[str, Field]:
        """The fields that the button uses, each with its own command's option."""
        options = self.action.options
        if "words" in options and not self.entries["words"].sources:  # they have no other columns
            options.pop(KEEP_COLUMNS.name, None)
        return {name: Field(option) for name, option in options.items()}

    @property
    def title(self) -> str:
        """What the job is called until the user renames it."""
        entries = [self.entries[name] for name in self.screen.first_view if name in self.fields]
        entry = next((entry for entry in entries if entry.sources or entry.lines), Entry())
        subjects = [source.name for source in entry.sources] or [*entry.lines.values()]
        subject = ", ".join(subjects[:3]) + "…" * (len(subjects) > 3)
        return f"{self.action.label}: {subject}"[:100].removesuffix(": ")

    def entered(self, field: Field) -> Entry:
        """What a field shows. What was implied is left out, or it would outlast its cause."""
        entry = self.entries[field.name]
        return Entry() if entry.implied else entry

    def is_changed(self, field: Field) -> bool:
        """Whether a field holds anything but its example."""
        entry = self.entered(field)
        return bool(entry.chosen) or entry.text.strip() != field.example.strip()

    def arguments(self, monitor: Monitor) -> Arguments:
        """What the command's function is given."""
        values = {option.name: option.when_absent for option in self.action.command.options}
        for name, each in self.fields.items():
            values |= each.values(self.entries[name])
        if self.action.model:
            values[MODEL_OUTPUT.name] = self.action.model
        return Arguments(**values, monitor=monitor)

    @property
    def command_line(self) -> str:
        """The command that does the same, quoted for a POSIX shell."""
        parts = ["phonofsa", *self.action.command.name.split()]
        words: list[str] = []
        for name, each in self.fields.items():
            entry, option = self.entries[name], each.option
            for value in each.typed(entry):
                if option.kind == "words" and not entry.sources:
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
    def files(self) -> dict[str, str]:
        """Under the name of each file that the command reads, the name of its field."""
        sources = ((s, name) for name in self.fields for s in self.entries[name].sources)
        return {source.name: name for source, name in sources if source.origin != SHIPPED}
