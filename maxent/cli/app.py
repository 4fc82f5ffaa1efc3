"""The tree of commands."""

from __future__ import annotations

from typing import Annotated

import typer

from maxent.cli import serving
from maxent.cli.signatures import typer_function
from maxent.commands import COMMANDS, GROUPS


def _group(description: str) -> typer.Typer:
    return typer.Typer(
        help=description,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )


def _tree() -> typer.Typer:
    root = _group(
        "Learn what a word of a language may look like, score any string, and divide words."
    )
    groups = {name: _group(description) for name, description in GROUPS.items()}
    for name, group in groups.items():
        root.add_typer(group, name=name)
    for command in (*COMMANDS.values(), *serving.COMMANDS):
        first, _, name = command.name.rpartition(" ")
        group = groups[first] if first else root
        group.command(name, help=command.help)(typer_function(command))
    return root


def _version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"phonofsa {version('phonofsa')}")
        raise typer.Exit


app = _tree()


@app.callback()
def _main(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, help="Show the version.")
    ] = False,
) -> None:
    pass
