"""The commands between letters and sounds, and the list of ready languages."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import maxent
from maxent.commands import options as o
from maxent.commands.arguments import Arguments
from maxent.commands.declaration import CommandList, Option
from maxent.commands.inputs import ready_part, training, word_parts
from maxent.commands.outcome import Outcome, save_model

COMMANDS = CommandList()
_SPELLER = o.MODEL.but(
    help="A speller's file; by default the English one.", choices={"spellings": "English"}
)
_BEST = Option("best", "integer", "Each word's N likeliest.", default=1, least=1)


@COMMANDS.add(
    "pronounce",
    o.WORDS.but(help="Spellings, as in florp.", hint="One spelling on each line."),
    o.WORD_FILE,
    _SPELLER,
    o.LANGUAGE,
    _BEST.but(label="Readings of each word"),
    o.COLUMN,
    o.WHERE,
    o.KEEP_COLUMNS,
    *o.TABLE_OUTPUT,
)
def pronounce(args: Arguments) -> Outcome:
    """Give a spelling's likeliest readings, with their probabilities."""
    speller = _speller(args)
    parts = word_parts(args, speller)
    if args.column is not None:  # it has the spellings, whatever stands beside it
        parts = (replace(part, spellings=None) for part in parts)
    return Outcome((speller.pronounce(part, args.best) for part in parts), model=speller)


@COMMANDS.add(
    "spell",
    o.WORDS.but(hint="One transcription on each line."),
    o.WORD_FILE,
    _SPELLER,
    o.LANGUAGE,
    _BEST.but(label="Spellings of each word"),
    o.COLUMN,
    o.WHERE,
    o.KEEP_COLUMNS,
    o.VARIANTS,
    *o.TABLE_OUTPUT,
    *o.READING,
)
def spell(args: Arguments) -> Outcome:
    """Spell transcriptions so that readers will pronounce them as meant.

    read_back is the probability that a reader says the word on seeing the spelling.
    """
    speller = _speller(args)
    parts = word_parts(args, speller)
    return Outcome((speller.spell(part, args.best) for part in parts), model=speller)


def _speller(args: Arguments) -> Any:
    from maxent.english.spellings import as_speller

    return ready_part(args, "speller") or as_speller(args.model or "spellings")


@COMMANDS.add(
    "fit spellings",
    o.LEXICON.but(
        help="Spellings beside their transcriptions, or cmudict.",
        label="Dictionary",
        hint="Each spelling beside its transcription.",
        metavar="DICTIONARY",
        aliases=("dictionary",),
    ),
    o.MODEL_OUTPUT,
    o.FEATURES,
    *o.TRAINING,
)
def fit_spellings(args: Arguments) -> Outcome:
    """Fit a speller to a pronouncing dictionary, for pronounce, spell and --speller."""
    words, table = training(args)
    if args.lexicon == "cmudict" and not args.no_stress:
        from maxent.english.dictionary import citation_forms_first

        words = citation_forms_first()
    speller = maxent.fit_spellings(words, table, progress=lambda s: args.monitor.step(f"{s}…"))
    return save_model(speller, args.output, words)


@COMMANDS.add(
    "languages",
    Option("name", "text", "Only this language's lists.", positional=True, metavar="[NAME]"),
    *o.TABLE_OUTPUT,
)
def languages(args: Arguments) -> Outcome:
    """List the ready languages, each with its size, its variety and its speller's accuracy."""
    return Outcome([maxent.languages(args.name)])
