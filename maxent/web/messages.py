"""The library's messages in the page's terms, and the field that each error belongs beside."""

from __future__ import annotations

import re

from fsa.errors import InputError
from maxent.commands.arguments import OptionError
from maxent.commands.declaration import NAMED_ARGUMENT
from maxent.web.fields import Field
from maxent.web.forms import Form
from maxent.web.screens import SCREENS

_BUTTONS = {
    action.name: (screen, action) for screen in SCREENS.values() for action in screen.actions
}


def reworded(message: str, form: Form) -> str:
    """A message with the user's names for files, and labels for `arguments` and `functions`."""

    def labelled(match: re.Match[str]) -> str:
        name, value = match[1], match[2] or ""
        if (option := form.action.command.option_called(name)) and option.on_page:
            label, choice = Field(option).label, option.choices.get(value, value)
            return f"“{label}”" if value in ("", "True") else f"“{label}: {choice}”"
        if name in _BUTTONS:
            screen, action = _BUTTONS[name]
            return f"“{action.label}”" + f" under {screen.title}" * (screen != form.screen)
        return match[0]

    for entry in form.files.values():
        message = message.replace(str(entry.file), entry.file_name)
    return NAMED_ARGUMENT.sub(labelled, message)


def complaint(error: InputError, form: Form) -> tuple[str, str]:
    """The name of the field that an error concerns, if that is known, and what to say there.

    An error's `source` is a field's file or its name. One with no source may name an argument.
    """
    sources = {str(entry.file): name for name, entry in form.files.items()}
    source = sources.get(error.source or "", error.source)
    if isinstance(error, OptionError):
        source = error.option
    if source in form.fields:
        return source, reworded(str(InputError(error.message, None, error.line)), form)
    echoed = set(error.message.split("\n  ")[1:2])  # a mistake in a pattern shows the pattern
    named = [name for name in form.fields if echoed & {*form.entries[name].lines.values()}]
    for name, _ in NAMED_ARGUMENT.findall(error.message):
        if (option := form.action.command.option_called(name)) and option.name in form.fields:
            named.append(option.name)
    return next(iter(named), ""), reworded(str(error), form)
