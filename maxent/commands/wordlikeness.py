"""The command that fits the model of people's ratings."""

from __future__ import annotations

import maxent
from maxent.commands import options as o
from maxent.commands.arguments import Arguments
from maxent.commands.declaration import CommandList, Option
from maxent.commands.inputs import training
from maxent.commands.outcome import Outcome, save_model

COMMANDS = CommandList()


@COMMANDS.add(
    "fit wordlikeness",
    o.LEXICON,
    o.MODEL_OUTPUT,
    o.FEATURES,
    o.WEIGHTING,
    Option("bans", "switch", "Put impossible words past 99% of real ones, however short."),
    *o.TRAINING,
)
def fit_wordlikeness(args: Arguments) -> Outcome:
    """Fit the recommended model of people's ratings, to words or to onsets with counts."""
    words, table = training(args)
    args.monitor.step(f"Fitting the model to {len(words):,} words…")
    model = maxent.fit_wordlikeness(words, table, weighting=args.weighting, bans=args.bans)
    return save_model(model, args.output, words)
