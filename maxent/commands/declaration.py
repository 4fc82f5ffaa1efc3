"""What a command and its options are.

A command is a function with its options listed above it:

    @COMMANDS.add(
        "count",
        o.LEXICON,
        Option("cutoff", "integer", "Leave out rarer segments.", label="Least count", default=1),
        *o.TABLE_OUTPUT,
        *o.TRAINING,
    )
    def count(args: Arguments) -> Outcome:
        '''Count the segments of a word list.'''
        words, _ = training(args)
        return Outcome([maxent.count(words, args.cutoff)])

That makes `phonofsa count LEXICON --cutoff N`, and a field for each option on any screen that
names the command. A message names an option in backticks, which each interface puts in its terms.
"""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, Literal

from maxent.commands.arguments import Arguments
from maxent.commands.outcome import Outcome

Kind = Literal[
    "words",  # any number of words, typed out
    "lexicon",  # a file that is a word list
    "model",  # a model file
    "file",  # any other file to read
    "output",  # a file to write
    "choice",
    "switch",
    "integer",
    "number",
    "text",
    "names",  # any number of short texts with no commas in them
]
CommandFunction = Callable[[Arguments], Outcome]

NAMED_ARGUMENT = re.compile(r'`(\w+)(?:="?([^`]+?)"?)?`')
"""How a message names an argument or a function: `max_length`, or `weighting="token"`."""


@dataclass(frozen=True)
class Option:
    """One thing that a user can say to a command.

    Attributes:
        name: The function reads its value as `args.NAME`.
        kind: What sort of value it takes.
        help: A line for `--help`.
        label: What the page calls it. By default its name, or a switch's help.
        hint: The page's line of help, where `help` would not do.
        default: Its value if it is not given. None leaves the matter to the function.
        required: Whether it must be given.
        repeated: Whether it can be given several times, which makes its value a list.
        least: The smallest number that it takes.
        choices: Values, each with its label. For text they are suggestions, for a file to read
            they are shipped data, and for an output they are the endings of its name.
        strict: Whether the command line refuses other choices or endings before any work.
        unset: What the page calls the choice of giving no value.
        rows: The height of a box in which the page lets the words or the file be typed.
        flags: How it is typed. By default `--` and its name.
        positional: Whether it is typed with no flag.
        metavar: What stands for its value in `--help`.
        aliases: What the library's messages call it, where that is not its name.
        on_page: False where the page has downloads in its place.
        is_folder: For an output, tells whether the other options make it a folder.
        takes_mappings: For a model, whether a mapping grammar will do too.
    """

    name: str
    kind: Kind
    help: str
    _: KW_ONLY
    label: str = ""
    hint: str | None = None
    default: Any = None
    required: bool = False
    repeated: bool = False
    least: int | None = None
    choices: Mapping[str, str] = field(default_factory=dict)
    strict: bool = True
    unset: str = ""
    rows: int = 0
    flags: tuple[str, ...] = ()
    positional: bool = False
    metavar: str = ""
    aliases: tuple[str, ...] = ()
    on_page: bool = True
    is_folder: Callable[[Arguments], bool] | None = None
    takes_mappings: bool = False

    def but(self, **changes: Any) -> Option:
        """A shared option as one command needs it."""
        return replace(self, **changes)

    @property
    def all_flags(self) -> tuple[str, ...]:
        """The ways to type it."""
        return () if self.positional else self.flags or (f"--{self.name.replace('_', '-')}",)

    @property
    def flag(self) -> str:
        """The way that messages type it."""
        return max(self.all_flags, key=len, default="")

    @property
    def is_input(self) -> bool:
        """Whether it names a file to read."""
        return self.kind in ("lexicon", "model", "file")

    @property
    def is_list(self) -> bool:
        """Whether its value is a list."""
        return self.repeated or self.kind in ("words", "names")

    @property
    def when_absent(self) -> Any:
        """The value that the function gets if the user says nothing."""
        return [] if self.is_list else False if self.kind == "switch" else self.default


@dataclass(frozen=True)
class Command:
    """A job.

    Attributes:
        name: As it is typed, such as `fit ngram`.
        function: Turns the options' values into calls to the library.
        options: In the order in which they are shown.
        stands_for: The library function that messages name when they mean this command.
        stoppable: Whether an interrupt makes it hand back what it has so far.
    """

    name: str
    function: CommandFunction
    options: tuple[Option, ...]
    stands_for: str
    stoppable: bool

    @property
    def help(self) -> str:
        """The function's docstring."""
        return inspect.getdoc(self.function) or ""

    def run(self, args: Arguments) -> Outcome:
        """Do the job. A result from a ready language names that language's list."""
        outcome = self.function(args)
        return outcome.citing(args.ready.source) if args.ready else outcome

    def option_called(self, name: str) -> Option | None:
        """The option that a message means by a name."""
        by_alias = (option for option in self.options if name in option.aliases)
        by_name = (option for option in self.options if name == option.name)
        return next(by_alias, None) or next(by_name, None)


class CommandList(list[Command]):
    """The commands of one module."""

    def add(
        self, name: str, *options: Option, stands_for: str = "", stoppable: bool = False
    ) -> Callable[[CommandFunction], CommandFunction]:
        """A decorator that lists a function as a command, and leaves it as it is."""

        def listed(function: CommandFunction) -> CommandFunction:
            called = stands_for or name.replace(" ", "_")
            self.append(Command(name, function, options, called, stoppable))
            return function

        return listed
