"""An option as a field of a form, and what was entered there as the option's value."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import fsa
from fsa.errors import quote
from maxent.commands.arguments import OptionError
from maxent.commands.declaration import Option
from maxent.commands.options import WORD_FILE

_FEW_WORDS = 20


@dataclass(frozen=True)
class Entry:
    """What was entered in one field.

    Attributes:
        text: What was typed or chosen. Several choices have a line each.
        file: The file that holds the value, if one does. The server chose its name.
        file_name: What the user knows that file as. It is only ever shown.
        uploaded: Whether the user sent the file itself.
    """

    text: str = ""
    file: Path | None = None
    file_name: str = ""
    uploaded: bool = False

    @property
    def lines(self) -> dict[int, str]:
        """The typed lines that are not empty, under their numbers."""
        numbered = enumerate(map(str.strip, self.text.split("\n")), 1)
        return {number: line for number, line in numbered if line}

    @property
    def is_few_words(self) -> bool:
        """Whether it is a short list, such as one would type after a command, and no table."""
        return len(self.lines) <= _FEW_WORDS and not re.search(r"[\t\0]|[,;]\S", self.text)


@dataclass(frozen=True)
class Field:
    """One thing that a form asks for.

    Attributes:
        option: What it stands for. A field of words stands for `--file` too.
        example: What it holds at first.
        folded: Whether it stands under "More options".
        only_for: The labels of the buttons that use it, if others do not.
    """

    option: Option
    example: str = ""
    folded: bool = False
    only_for: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        """Its name in a request."""
        return self.option.name

    @property
    def label(self) -> str:
        """What the page calls it."""
        if self.option.kind == "switch":
            return self.option.label or self.option.help.removesuffix(".")
        return self.option.label or self.name.replace("_", " ").capitalize()

    @property
    def hint(self) -> str:
        """A line of help."""
        if self.option.hint is not None:
            return self.option.hint
        return "" if self.option.kind == "switch" else self.option.help

    @property
    def takes_file(self) -> bool:
        """Whether a file can be uploaded for it."""
        return self.option.is_input or self.option.kind == "words"

    @property
    def control(self) -> Literal["tick", "ticks", "menu", "box", "line", "upload"]:
        """What it is entered with. A file can also be uploaded beside a menu or a box."""
        option = self.option
        if option.kind == "switch":
            return "tick"
        if option.kind == "choice" and option.repeated:
            return "ticks"
        if option.rows or (option.kind == "text" and option.repeated):
            return "box"
        if option.kind in ("choice", "model", "output") or (option.is_input and option.choices):
            return "menu"
        return "upload" if option.is_input else "line"

    @property
    def menu(self) -> dict[str, str]:
        """The values on offer, with their labels. The empty one leaves the option unsaid."""
        option = self.option
        if option.kind == "output" and option.required:
            return dict(option.choices)
        unset = option.unset or option.choices.get(option.default, "None")
        return {"": unset} | {
            value: said for value, said in option.choices.items() if said != unset
        }

    def typed(self, entry: Entry) -> list[str]:
        """The values that were entered, as they would be typed in a terminal."""
        if entry.file is not None:
            return [f"./{entry.file_name}" if entry.file_name[:1] == "-" else entry.file_name]
        if self.option.kind == "names":
            return [part.strip() for part in entry.text.split(",") if part.strip()]
        if self.option.is_list:
            return list(entry.lines.values())
        if not (text := entry.text.strip()):
            return []
        return [f"{self.name}.{text}" if self.option.kind == "output" else text]

    def values(self, entry: Entry) -> dict[str, Any]:
        """What was entered, under the name of its option. An empty field says nothing."""
        option, texts = self.option, self.typed(entry)
        if entry.file is not None:
            name = WORD_FILE.name if option.kind == "words" else self.name
            return {name: [str(entry.file)] if option.repeated else str(entry.file)}
        if not texts:
            if option.required or option.kind == "words":
                raise OptionError("this is empty; fill it in", self.name)
            return {}
        if option.kind == "words":
            return {self.name: fsa.Lexicon(texts, source=self.name, lines=list(entry.lines))}
        # Any other text in the place of a file would be taken for a path.
        if option.is_input or option.kind in ("choice", "output"):
            for text in texts if option.is_list else [entry.text.strip()]:
                if text not in option.choices:
                    raise OptionError(f"{quote(text)} is not on offer; choose another", self.name)
        parsed = list(map(self._parsed, texts))
        return {self.name: parsed if option.is_list else parsed[0]}

    def _parsed(self, text: str) -> Any:
        kind, least = self.option.kind, self.option.least
        if kind not in ("integer", "number"):
            return True if kind == "switch" else text
        try:
            number = int(text) if kind == "integer" else float(text)
        except ValueError:
            wanted = "a whole number" if kind == "integer" else "a number, such as 2.5"
            raise OptionError(f"{quote(text)} is not {wanted}; correct it", self.name) from None
        if least is not None and number < least:
            raise OptionError(f"this must be at least {least}; correct it", self.name)
        return number
