"""What `score` and `evaluate` do with a grammar from input to output."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import fsa
import maxent
from fsa.errors import InputError
from maxent.commands.arguments import Arguments
from maxent.commands.files import save_table
from maxent.commands.inputs import as_told, typed_words
from maxent.commands.outcome import Outcome

if TYPE_CHECKING:
    from fsa.mappings.grammar import MappingGrammar

_OF_WORDS = "violations percentiles faults keep_columns where variants speller"
_OF_RATINGS = (
    "word_column rating_column rater_column group covariates skip_bad divisions plot grammar "
    "features projections speller"
)


def score_mappings(args: Arguments, grammar: MappingGrammar) -> Outcome:
    """The probability of each pair; or for inputs alone, that of each one's likeliest output."""
    import numpy as np

    from fsa.sheets.sheet import open_sheet
    from maxent.tableaux.pairs import has_arrow, has_outputs

    _refuse(args, _OF_WORDS, "; `derive` explains its outputs")
    if bool(args.words) == (args.file is not None):
        raise InputError('give pairs, as in "bad > bat", or else a `file` of them')
    given: Any = list(args.words) or open_sheet(args.file)
    if any(map(has_arrow, given)) if args.words else not args.column and has_outputs(given):
        table = maxent.score_pairs(as_told(args, maxent.read_pairs(given)), grammar)
        return Outcome([table], model=grammar)
    inputs = typed_words(args) if args.words else maxent.read_forms(given, args.column)
    best = dict(grammar.derive(as_told(args, inputs), 1))
    return Outcome([best | {"logprob": np.log(best["probability"])}], model=grammar)


def evaluate_mappings(args: Arguments, grammars: dict[str, Any]) -> Outcome:
    """Each grammar's accuracy on a file of pairs."""
    _refuse(args, _OF_RATINGS, ", and head the columns input and output")
    for name, grammar in grammars.items():
        if not isinstance(grammar, fsa.MappingGrammar):
            raise InputError("this model maps no inputs to outputs; evaluate it by itself", name)
    pairs = as_told(args, maxent.read_pairs(args.ratings))
    table = maxent.evaluate_mappings(pairs, grammars)
    if args.predictions:
        parts = [
            {"model": [name] * len(scored["input"]), **scored}
            for name, grammar in grammars.items()
            for scored in [dict(maxent.score_pairs(pairs, grammar))]
        ]
        save_table(parts, args.predictions)
    return Outcome([table])


def _refuse(args: Arguments, options: str, cure: str) -> None:
    for option in filter(args.get, options.split()):
        raise InputError(f"`{option}` does not apply to a mapping model; leave it out{cure}")
