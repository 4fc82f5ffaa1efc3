"""The commands that repeat the two studies."""

import textwrap
from collections.abc import Iterator
from typing import Annotated, Any

from typer import Option

import fsa
import maxent
from maxent.cli import options as o
from maxent.cli.output import aligned, write, write_result

Report = Annotated[str | None, o.file_option("Also write one HTML page with plots.")]
_SHOWN_ROWS = 30


def allen(
    lexicon: Annotated[str | None, o.file_option("In place of the BLICK lexicon.")] = None,
    judgments: Annotated[str | None, o.file_option("In place of the BYU survey.")] = None,
    features: o.Features = None,
    rules: o.Rules = None,
    constraints: o.EdgeConstraints = None,
    sigma: o.Sigma = None,
    resamples: Annotated[
        int | None, Option(metavar="N", help="For the ablation's intervals.")
    ] = None,
    seed: o.Seed = 0,
    sweep: Annotated[bool, Option("--sweep", help="Vary the prior, word list and coding.")] = False,
    report: Report = None,
    output: o.Output = None,
    format: o.Format = None,
) -> None:
    """Allen's word-edge simulation. Piped, it prints JSON."""
    table = o.inventory(features)
    words = None if lexicon is None else fsa.read_lexicon(lexicon, table)
    spelled = words if words and words.spellings else None
    result = maxent.replicate_allen(
        words,
        None if judgments is None else maxent.read_judgments(judgments, spelled),
        features=table,
        rules=rules,
        constraints=constraints,
        seed=seed,
        sweep=sweep,
        **o.given(sigma=sigma, resamples=resamples),
    )
    _write(result, "table_18", report, output, format)


def koirala(
    lexicon: Annotated[str, o.file_option("An ARPAbet word list.")] = "cmudict",
    report: Report = None,
    output: o.Output = None,
    format: o.Format = None,
) -> None:
    """Koirala's feature PDFAs with syllable positions. Piped, it prints JSON."""
    _write(maxent.replicate_koirala(fsa.read_lexicon(lexicon)), "clusters", report, output, format)


def _write(
    result: Any, main: str, report: str | None, output: str | None, format: str | None
) -> None:
    def readable() -> Iterator[str]:
        yield f"{result.title}\n"
        for section in result.sections.values():
            if len(lines := list(aligned(section.columns))) <= _SHOWN_ROWS:
                yield from [f"\n{section.title}\n{textwrap.fill(section.text, 90)}\n\n", *lines]

    if report is not None:
        write([result.html()], report)
    write_result(result.summary(), result.sections[main].columns, readable, output, format)
