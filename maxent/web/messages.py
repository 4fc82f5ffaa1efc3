"""The library's messages in the page's terms, and the field that each error belongs beside."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass

from fsa.errors import InputError
from maxent.commands import COMMANDS
from maxent.commands.arguments import OptionError
from maxent.commands.declaration import NAMED_ARGUMENT, Option
from maxent.web.fields import Field
from maxent.web.forms import Form
from maxent.web.screens import SCREENS

_BUTTONS = {
    name: (screen, action)
    for screen in reversed(SCREENS.values())
    for action in screen.actions
    for name in (action.name, action.command.name)
}
_TERMINAL_COMMAND = re.compile(r"`phonofsa ((?:fit |replicate )?\w+)[^`]*`")
_SETTING = r"`\w+=[^`]+`"
# Settings that go together, and the case in which they are right. An example is no answer.
_ANSWER = re.compile(
    rf"(as in |such as )?({_SETTING}(?:(?: | and ){_SETTING})*)( (?:if|for|to) [^,;`\n]+)?"
)


@dataclass(frozen=True)
class Complaint:
    """An error, as the page shows it.

    Attributes:
        field: The name of the field that it concerns, if that is known.
        message: What to say there.
        named: The fields that it names, which are brought out from under "More options".
        answers: Under the label of each button that answers it, its settings as JSON.
    """

    field: str
    message: str
    named: list[str]
    answers: dict[str, str]


def reworded(message: str, form: Form) -> str:
    """A message with labels for `arguments`, `functions` and commands."""

    def button(name: str) -> str:
        screen, action = _BUTTONS[name]
        return f"“{action.label}”" + f" on the screen “{screen.title}”" * (screen != form.screen)

    def labelled(match: re.Match[str]) -> str:
        name, value = match[1], match[2] or ""
        option = form.action.command.option_called(name)
        if option is None and name in _BUTTONS:
            return button(name)
        # It may be advice about another screen.
        others = (command.option_called(name) for command in COMMANDS.values())
        if (option := option or next(filter(None, others), None)) is None:
            return match[0]
        label, choice = Field(option).label, option.choices.get(value, value)
        return f"“{label}”" if value in ("", "True") else f"“{label}: {choice}”"

    message = _TERMINAL_COMMAND.sub(lambda m: button(m[1]) if m[1] in _BUTTONS else m[0], message)
    return NAMED_ARGUMENT.sub(labelled, message)


def complaint(error: InputError, form: Form) -> Complaint:
    """An error's `source` is a field's file or its name. One with no source may name a field."""
    options = (_field_option(name, form) for name, _ in NAMED_ARGUMENT.findall(error.message))
    named = [option.name for option in options if option]
    source = error.option if isinstance(error, OptionError) else error.source or ""
    source = form.files.get(source, source)
    if source in form.fields:
        has_several = len(form.entries[source].sources) > 1
        text = str(error if has_several else InputError(error.message, None, error.line))
    else:
        entries = {name: form.entries[name] for name in form.fields}
        echoed = set(error.message.split("\n  ")[1:2])  # a mistake in a pattern shows the pattern
        suspects = [name for name, entry in entries.items() if echoed & {*entry.lines.values()}]
        # A field that was left empty is named as a cure, and is not at fault.
        suspects += [name for name in named if entries[name].lines or entries[name].sources]
        source, text = next(iter(suspects), form.previewed), str(error)
    return Complaint(source, reworded(text, form), named, _answers(error.message, form))


def _field_option(name: str, form: Form) -> Option | None:
    option = form.action.command.option_called(name)
    return option if option and option.name in form.fields else None


def _answers(message: str, form: Form) -> dict[str, str]:
    answers = {}
    for is_example, settings, case in _ANSWER.findall(message):
        said = [(_field_option(name, form), v) for name, v in NAMED_ARGUMENT.findall(settings)]
        pairs = [(option.name, value) for option, value in said if option]
        if not is_example and len(pairs) == len(said):
            label = re.sub("[“”]", "", reworded(settings + case, form))
            answers[label.strip().removesuffix(" or")] = json.dumps(pairs)
    return answers
