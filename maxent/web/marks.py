"""Explains the scores that the page shows: each word's percentile, its fault, and its marks."""

from __future__ import annotations

from math import inf, nan
from typing import Any

import fsa
from fsa.formats.tables import records
from fsa.models.faults import worst_faults
from fsa.models.wordlikeness import Wordlikeness
from fsa.tables import Columns
from maxent.commands.arguments import Arguments
from maxent.commands.inputs import word_parts
from maxent.english.spellings import transcribed
from maxent.english.stress import with_stress_in_ipa
from maxent.induction.frequencies import FAMILY
from maxent.web.results import SHOWN_ROWS, Highlights
from maxent.web.signs import OwnSigns

_GRAMMAR_SHADES = 2, 5, 10
# Here every segment has a cost: an ordinary one 2 to 4, a rare one 5, and a banned one over 12.
_WORDLIKENESS_SHADES = 5, 8, 12


def explained(args: Arguments, model: Any, table: Columns) -> tuple[Columns, Highlights | None]:
    """A table's first rows with `percentile` and `fault`, and their marks, if the model can."""
    shown = {name: list(cells[:SHOWN_ROWS]) for name, cells in table.items()}
    # A word that could not be read has NaN, and has been named already.
    rows = [row for row, penalty in enumerate(shown["penalty"]) if penalty < inf]
    if not rows or not isinstance(model, fsa.Grammar | Wordlikeness):
        return shown, None
    with fsa.notices(lambda notice: None):  # scoring has said it all
        parts = word_parts(args, model)
        first = next(parts)
        while len(first) <= rows[-1]:
            first = fsa.Lexicon.joined([first, next(parts)])
        words = with_stress_in_ipa(transcribed(first, model.reader).take(rows), model)
        violations = records(fsa.locate_violations(model, words))
        scores = model.score(words, percentiles=model.norms is not None, measures=[worst_faults])
    for name, blank in ("percentile", nan), ("fault", ""):
        if name in scores:
            known = dict(zip(rows, scores[name], strict=True))
            shown[name] = [known.get(row, blank) for row in range(len(shown["word"]))]
    found: dict[int, list[dict[str, Any]]] = {row: [] for row in rows}
    for violation in violations:
        found[rows[violation["row"]]].append(violation)
    signs, usual = OwnSigns(model.reader), _usual_costs(model)
    for row, own in found.items():
        segments = own[0]["reading"].split() if own else []
        typed = signs.of(shown["word"][row], segments) or segments
        as_typed = dict(zip(segments, typed, strict=True))
        shown["fault"][row] = " ".join(as_typed.get(s, s) for s in shown["fault"][row].split())
        for violation in own:
            violation["reading"] = " ".join(typed)
            # What every word pays is no offence, and nor is anything in an ordinary word.
            if violation["constraint"] in usual or not shown["fault"][row]:
                violation["cost"] = 0.0
        own.sort(key=lambda violation: -violation["cost"])
    shades = _GRAMMAR_SHADES if isinstance(model, fsa.Grammar) else _WORDLIKENESS_SHADES
    order = [name for name in ("word", "percentile", "penalty", "fault") if name in shown]
    shown.pop("transcription", None)  # the marked segments show it
    return {name: shown[name] for name in (*order, *shown)}, Highlights(found, shades)


def _usual_costs(model: Any) -> set[str]:
    """A grammar's constraints on a word's length and on each segment's frequency."""
    if not isinstance(model, fsa.Grammar):
        return set()
    pairs = zip(model.labels, model.constraints, strict=True)
    return {label for label, own in pairs if own.family == FAMILY or own.text == "*[]"}
