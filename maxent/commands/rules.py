"""The side of the command derive that goes step by step, through ordered rules or strata."""

from __future__ import annotations

import shutil
from pathlib import Path
from typing import TYPE_CHECKING

import fsa
import maxent
from fsa.errors import InputError
from maxent.commands.arguments import Arguments
from maxent.commands.declaration import Option
from maxent.commands.files import suffix, write_text
from maxent.commands.layout import in_blocks
from maxent.commands.outcome import Outcome

if TYPE_CHECKING:
    from fsa.rules.strata import Stratum

RULES = Option(
    "rules",
    "file",
    "Ordered rules, in place of a grammar.",
    label="Ordered rules",
    hint="In place of a grammar. One on each line, as in t → d / V _ V",
    rows=4,
)
STRATA = Option(
    "strata",
    "file",
    "Rules, a grammar or a model that takes the outputs of the one before.",
    label="Stratum",
    hint="Rules, a grammar or a model. The command takes several, in order.",
    repeated=True,
    flags=("--stratum",),
)
_OF_ONE_GRAMMAR = "best", "violations", "contenders", "reverse", "otsoft"
_OF_GRAMMARS = "projections", "ranked", "never"


def derive_in_steps(args: Arguments, inputs: fsa.Lexicon) -> Outcome:
    """What derive does with `rules` or `strata`."""
    from maxent.tableaux.derivations import derivation_rows

    given = [name for name in ("rules", "strata", "grammar", "model") if args.get(name)]
    if len(given) > 1:
        cure = "give one, or chain their files in order, with `strata` before each"
        raise InputError(f"`{given[0]}` and `{given[1]}` have no order; {cure}")
    for name in _OF_ONE_GRAMMAR + (_OF_GRAMMARS if args.rules else ()):
        if args.get(name):
            raise InputError(f"`{name}` does not go with `{given[0]}`; leave it out")
    notes = []
    if args.rules:
        table = fsa.read_ordered_rules(args.rules, args.features).derive(inputs)
    else:
        strata = _strata(args)
        table = fsa.derive_strata(inputs, strata)
        grammars = {
            name: own for name, own in strata.items() if isinstance(own, fsa.MappingGrammar)
        }
        notes = [f"{name}: {grammar.describe_gen()}" for name, grammar in grammars.items()]
    if args.typeset:
        is_html = suffix(args.typeset) == "html"
        typeset = maxent.derivations_html if is_html else maxent.derivations_latex
        write_text([typeset(table)], args.typeset)
    width = shutil.get_terminal_size((100, 0)).columns
    return Outcome([table], text=lambda: in_blocks(derivation_rows(table), width), notes=notes)


def refuse_rules(path: str) -> None:
    """Say so, if a file that was given as a grammar has rules."""
    from fsa.formats.rules import is_file_of_rules

    if is_file_of_rules(path):
        raise InputError("this file has ordered rules; give it with `rules`", path)


def _strata(args: Arguments) -> dict[str, Stratum]:
    """Each is named after its file, and numbered if two files have one name."""
    stems, options = [Path(path).stem for path in args.strata], args.given(*_OF_GRAMMARS)
    if len(set(stems)) < len(stems):
        stems = [f"{stem} {number}" for number, stem in enumerate(stems, 1)]
    strata = (fsa.read_stratum(path, args.features, **options) for path in args.strata)
    return dict(zip(stems, strata, strict=True))
