"""The commands that repeat the two studies."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator
from typing import Any

import fsa
import maxent
from maxent.commands import options as o
from maxent.commands.arguments import Arguments
from maxent.commands.declaration import CommandList, Option
from maxent.commands.files import (
    write_text,
)
from maxent.commands.inputs import (
    given_features,
)
from maxent.commands.layout import aligned
from maxent.commands.outcome import Outcome

COMMANDS = CommandList()
_SHOWN_ROWS = 30


@COMMANDS.add(
    "replicate allen",
    Option("lexicon", "lexicon", "In place of the BLICK lexicon."),
    Option("judgments", "file", "In place of the BYU survey."),
    o.FEATURES,
    o.ALLENS_RULES,
    o.EDGE_CONSTRAINTS,
    o.SIGMA,
    Option("resamples", "integer", "For the ablation's intervals."),
    o.SEED,
    Option("sweep", "switch", "Vary the prior, word list and coding."),
    o.REPORT,
    *o.TABLE_OUTPUT,
)
def allen(args: Arguments) -> Outcome:
    """Allen's word-edge simulation. Piped, it prints JSON."""
    table = given_features(args)
    words = None if args.lexicon is None else fsa.read_lexicon(args.lexicon, table)
    spelled = words if words and words.spellings else None
    study = maxent.replicate_allen(
        words,
        None if args.judgments is None else maxent.read_judgments(args.judgments, spelled),
        features=table,
        **args.given("rules", "constraints", "seed", "sweep", "sigma", "resamples"),
    )
    return _outcome(args, study, "table_18")


@COMMANDS.add(
    "replicate koirala",
    Option("lexicon", "lexicon", "An ARPAbet word list.", default="cmudict"),
    o.REPORT,
    *o.TABLE_OUTPUT,
)
def koirala(args: Arguments) -> Outcome:
    """Koirala's feature PDFAs with syllable positions. Piped, it prints JSON."""
    return _outcome(args, maxent.replicate_koirala(fsa.read_lexicon(args.lexicon)), "clusters")


def _outcome(args: Arguments, study: Any, main: str) -> Outcome:
    def readable() -> Iterator[str]:
        yield f"{study.title}\n"
        for section in study.sections.values():
            if len(lines := list(aligned(section.columns))) <= _SHOWN_ROWS:
                yield from [f"\n{section.title}\n{textwrap.fill(section.text, 90)}\n\n", *lines]

    if args.report is not None:
        write_text([study.html()], args.report)
    table = study.sections[main].columns
    return Outcome([table], text=readable, summary=study.summary, details=study)
