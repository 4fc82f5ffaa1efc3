"""The command that fits a divider, and the part of evaluate that tests dividers."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import fsa
import maxent
from fsa.errors import InputError, notify, plural
from maxent.commands import options as o
from maxent.commands.arguments import Arguments
from maxent.commands.declaration import CommandList, Option
from maxent.commands.files import (
    save_table,
)
from maxent.commands.inputs import (
    as_told,
    given_features,
    stripped,
)
from maxent.commands.layout import aligned
from maxent.commands.outcome import Outcome, save_model

COMMANDS = CommandList()


@COMMANDS.add(
    "fit divisions",
    o.LEXICON.but(
        help="A word list, with . marks or not; judgments; or byu.",
        metavar="WORDS",
        aliases=("words",),
    ),
    o.MODEL_OUTPUT,
    Option(
        "more_words",
        "lexicon",
        "More words, which need no marks.",
        hint="They need no marks.",
        flags=("--lexicon",),
        aliases=("lexicon",),
    ),
    Option(
        "suggest",
        "integer",
        "List the N words that are best to mark next.",
        label="Words to suggest",
        hint="Those that are best to mark next.",
        least=1,
    ),
    Option("folds", "integer", "Cross-validate by word first.", metavar="K"),
    o.PREDICTIONS.but(help="Write the out-of-fold predictions."),
    o.FEATURES,
    o.SIGMA,
    o.SEED,
    *o.TRAINING,
    o.FORMAT,
)
def fit_divisions(args: Arguments) -> Outcome:
    """Fit a divider to a word list in any language, or to speakers' judgments."""
    args.monitor.step("Counting what the words' edges say of their syllables…")
    table, more = given_features(args), None
    if args.more_words is not None:
        more = as_told(args, fsa.read_lexicon(args.more_words, table))
    given = _read(args, args.lexicon, more, table, args.column)
    if isinstance(given, fsa.Lexicon):
        given = stripped(args, given)
    elif args.no_stress or args.no_tone:
        cause = "`no_stress` and `no_tone` go with a word list; leave them out"
        raise InputError(cause, args.lexicon)
    figures: dict[str, float] = {}
    if args.folds is not None or args.predictions is not None:
        figures, columns = maxent.cross_validate_divisions(
            given, 5 if args.folds is None else args.folds, args.seed, more, table, args.sigma
        )
        lines = aligned({"out of fold": [*figures], "value": [*figures.values()]})
        args.monitor.say("".join(lines).rstrip())
        if args.predictions is not None:
            save_table([columns], args.predictions)
    model = maxent.fit_divisions(given, more, table, args.sigma)
    if marked := model.info["marked_words"]:
        notify(f"the weights are fitted to the breaks in {marked:,} of the words")
    else:
        notify("no . shows where a word breaks, so the weights are those of other languages")
    own = given if isinstance(given, fsa.Lexicon) else given.marked
    outcome = save_model(replace(model, info=model.info | figures), args.output, own)
    if args.suggest is None:
        return outcome
    every = fsa.Lexicon([word for word in (*own, *(more or ())) if word])
    return replace(outcome, parts=[maxent.words_to_mark(every, model, args.suggest)])


def evaluate_dividers(args: Arguments, models: dict[str, Any]) -> Outcome:
    """Compare each model's divisions with the marks in a list."""
    given = _read(args, args.ratings, None, next(iter(models.values())).inventory, args.word_column)
    results = {name: maxent.evaluate_divisions(given, model) for name, model in models.items()}
    rows: list[dict[str, Any]] = [
        {"model": name} | figures for name, (figures, _) in results.items()
    ]
    table = {name: [row[name] for row in rows] for name in rows[0]}
    remarks = []
    for row, (_, errors) in zip(rows, results.values(), strict=True):
        kinds = zip(*errors.values(), strict=True)
        row["errors"] = [dict(zip(errors, kind, strict=True)) for kind in kinds]
        if row["errors"]:
            remarks += [f"\nThe commonest errors of {row['model']}:\n", *aligned(errors)]
    return Outcome(
        [table],
        text=lambda: [*aligned(table), *remarks],
        summary=lambda: {"models": rows},
        json_by_default=False,
        aside="".join(remarks).strip(),
    )


def _read(args: Arguments, path: str, lexicon: Any, inventory: Any, column: str | None) -> Any:
    given = maxent.read_divisions(path, lexicon, inventory, column, args.get("where"))
    if not isinstance(given, fsa.Lexicon):
        for reason, left_out in given.left_out.items():
            args.monitor.say(f"left out {plural(len(left_out), 'word')}: {reason}")
    return as_told(args, given)
