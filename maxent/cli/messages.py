"""The library's messages in the command line's terms: `max_length` becomes --max-length."""

from __future__ import annotations

import re

from maxent.commands import COMMANDS
from maxent.commands.declaration import NAMED_ARGUMENT, Command

_RENAMED = {c.stands_for: c.name for c in COMMANDS.values() if c.stands_for != c.name}


def reworded(message: str, command: Command) -> str:
    """A message with each `argument`, `argument=value` and `function` as the user would type it."""

    def typed(match: re.Match[str]) -> str:
        name, value = match[1], match[2] or ""
        if (option := command.option_called(name)) and option.flag:
            is_plain = re.fullmatch(r"[\w.:=-]+", value)  # or the shell would need quote marks
            shown = value if is_plain else f'"{value}"'
            return option.flag if value in ("", "True") else f"{option.flag} {shown}"
        return f"`phonofsa {_RENAMED[name]}`" if name in _RENAMED else match[0]

    return NAMED_ARGUMENT.sub(typed, message)
