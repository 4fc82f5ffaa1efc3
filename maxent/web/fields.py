"""An option as a field of a form, and what was entered there as the option's value."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any, Literal

import fsa
from fsa.errors import quote
from maxent.commands.arguments import OptionError
from maxent.commands.declaration import Option
from maxent.commands.options import LANGUAGE, WORD_FILE
from maxent.languages.catalogue import word_lists

_FEW_WORDS = 20
SHIPPED, TYPED = "shipped", "typed"


@dataclass(frozen=True)
class Source:
    """A file that a field stands for.

    Attributes:
        name: What the command is given: the file's name in the job's folder, or shipped data.
        origin: The id of an item in the workspace; or `TYPED` for the field's text; or `SHIPPED`.
    """

    name: str
    origin: str

    @property
    def is_typed(self) -> bool:
        """Whether it was made from the field's text."""
        return self.origin == TYPED

    @property
    def choice(self) -> str:
        """Its value in a menu."""
        return self.name if self.origin == SHIPPED else self.origin


@dataclass(frozen=True)
class Entry:
    """What was entered in one field.

    Attributes:
        text: What was typed or chosen. Several choices have a line each.
        sources: The files that hold the value, if any do.
        implied: Whether it came with another field's choice, and was not entered.
    """

    text: str = ""
    sources: tuple[Source, ...] = ()
    implied: bool = False

    @property
    def chosen(self) -> list[str]:
        """The files and the shipped data that were chosen, as their values in a menu."""
        return [source.choice for source in self.sources if not source.is_typed]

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
        only_for: The commands that use it, if others on its screen do not.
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
    def control(self) -> Literal["tick", "ticks", "menu", "box", "line", "files"]:
        """What it is entered with. Files can also be chosen beside a box."""
        option = self.option
        if option.kind == "switch":
            return "tick"
        if option.kind == "choice" and option.repeated:
            return "ticks"
        if option.rows or (option.kind == "text" and option.repeated):
            return "box"
        if option.kind in ("choice", "output") or self.name == LANGUAGE.name:
            return "menu"
        return "files" if option.is_input else "line"

    @property
    def menu(self) -> dict[str, str]:
        """The values on offer, with their labels. The empty one leaves the option unsaid."""
        option = self.option
        if self.name == LANGUAGE.name:
            return {"": "English, or as the model has it"} | _languages()
        if option.kind == "output" and option.required:
            return dict(option.choices)
        usual = "No file: type in the box" if option.rows else "None"
        unset = option.unset or option.choices.get(option.default, usual)
        offered = {
            v: said for v, said in option.choices.items() if said != unset or option.repeated
        }
        return {"": unset} | offered

    def typed(self, entry: Entry) -> list[str]:
        """The values that were entered, as they would be typed in a terminal."""
        if entry.sources:
            return [source.name for source in entry.sources]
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
        if entry.sources:
            name = WORD_FILE.name if option.kind == "words" else self.name
            return {name: texts if option.repeated else texts[0]}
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


def _languages() -> dict[str, str]:
    """The ready lists by name. A language's first is known by its code, and others by variety."""
    menu: dict[str, str] = {}
    for one in word_lists():
        if one.code in menu:
            menu[one.name] = f"{one.language} ({one.variety})"
        else:
            menu[one.code] = one.language
    return menu
