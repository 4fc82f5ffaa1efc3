"""Gives typer a declared command in the form that it reads: a function's signature.

Typer has no other public way to be told of options. So from

    Option("best", "integer", "Only the N likeliest.")

we make the parameter that one would otherwise write out:

    best: int = typer.Option(None, "--best", metavar="N", help="Only the N likeliest.")

This is the only place where a function is put together at run time.
"""

from __future__ import annotations

from collections.abc import Callable
from inspect import Parameter, Signature
from types import GenericAlias
from typing import Any, Literal

import typer

from maxent.cli.running import run
from maxent.commands.declaration import Command, Option

_TYPES = {"integer": int, "number": float, "switch": bool}
_METAVARS = {"integer": "N", "number": "X", "text": "TEXT", "names": "NAME", "model": "MODEL"}


def typer_function(command: Command) -> Callable[..., None]:
    """A function that runs the command, and has a parameter for each of its options."""

    def function(context: typer.Context, **values: Any) -> None:
        sources: dict[str, Any] = {name: context.get_parameter_source(name) for name in values}
        run(command, {name: values[name] for name in values if sources[name].name != "DEFAULT"})

    parameters = [Parameter("context", Parameter.KEYWORD_ONLY, annotation=typer.Context)]
    parameters += map(_parameter, command.options)
    function.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    function.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return function


def _parameter(option: Option) -> Parameter:
    annotation: Any = _TYPES.get(option.kind, str)
    if option.kind == "choice" and option.strict:
        annotation = Literal[tuple(option.choices)]
    if option.is_list:
        annotation = GenericAlias(list, annotation)
    is_path = option.is_input or option.kind == "output"
    metavar = option.metavar or _METAVARS.get(option.kind, "FILE" if is_path else None)
    default = ... if option.required else False if option.kind == "switch" else option.default
    settings: dict[str, Any] = {"help": option.help, "metavar": metavar, "min": option.least}
    declare = typer.Argument if option.positional else typer.Option
    declared = declare(default, *option.all_flags, **settings)
    return Parameter(option.name, Parameter.KEYWORD_ONLY, default=declared, annotation=annotation)
