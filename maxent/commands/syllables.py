"""The command that lists and counts the syllables of a word list."""

from __future__ import annotations

import math

import fsa
import maxent
from fsa.errors import InputError
from fsa.tables import Columns
from maxent.commands import options as o
from maxent.commands.arguments import Arguments
from maxent.commands.declaration import CommandList, Option
from maxent.commands.inputs import as_told, given_features, named_model, ready_part
from maxent.commands.outcome import Outcome

COMMANDS = CommandList()

DIVIDER = o.MODEL.but(
    help="The divider; by default English for ARPAbet, else one fitted to the list.",
    choices={"divisions": "English", "edges": "English word edges"},
    unset="One that suits the list",
)
_COUNTED = "onsets codas nuclei shapes syllables rimes weights stresses tones"


@COMMANDS.add(
    "syllables",
    o.LEXICON.but(
        help="A word list, with . marks or not; or cmudict. By default, that of --language.",
        required=False,
        metavar="[LEXICON]",
        aliases=("words",),
    ),
    DIVIDER,
    *o.SPELLED,
    Option(
        "count",
        "choice",
        "Count these, by type, token and position.",
        choices={name: name.capitalize() for name in _COUNTED.split()},
        unset="Nothing: list each syllable",
    ),
    Option("plot", "output", "Plot the commonest, by position.", choices=o.PICTURE_FILES),
    o.FEATURES,
    o.COLUMN,
    o.WHERE,
    o.KEEP_COLUMNS,
    o.VARIANTS,
    *o.TABLE_OUTPUT,
    *o.READING,
)
def syllables(args: Arguments) -> Outcome:
    """Give each syllable's onset, nucleus, coda, stress, weight and shape, or count them."""
    from maxent.division.files import read_marked

    model = None if args.model is None else named_model(args.model, scores=False)
    model, features = model or ready_part(args, "divider"), given_features(args)
    table = features if model is None else model.inventory
    if args.lexicon is not None:
        listed = read_marked(args.lexicon, table, args.column, args.keep_columns, args.where)
    elif args.ready:
        listed = args.ready.lexicon
    else:
        raise InputError("there are no words; name a word list, or a ready `language`")
    words = as_told(args, listed)
    if args.variants:
        words = words.with_variants(table.segments if table else ())
    args.monitor.step(f"Dividing {len(words):,} words…")
    divided = maxent.syllabify(words, model, features)
    result = maxent.syllables(divided, count=args.count)
    if args.plot:
        fsa.save_picture(maxent.plot_syllables(divided, count=args.count), args.plot)
    return Outcome([result], for_reading=_with_nothing if args.count else _with_whole_numbers)


def _with_nothing(table: Columns) -> Columns:
    """Counts in which the lack of an onset or a coda can be seen."""
    from maxent.division.syllable_counts import NOTHING

    kind = next(iter(table))
    return table | {kind: [name or NOTHING for name in table[kind]]}


def _with_whole_numbers(table: Columns) -> Columns:
    """Rows whose counts have no decimals, which an empty cell among them would bring."""
    return table | {
        name: [cell if math.isnan(cell) else int(cell) for cell in table[name]]
        for name in ("number", "syllables", "morae")
    }
