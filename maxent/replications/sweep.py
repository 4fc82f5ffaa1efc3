"""Allen's ablation under every choice that the paper leaves open."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from fsa.arrays import Array
from fsa.formats.tables import from_records
from fsa.models.grammar import Grammar
from fsa.segments.inventory import Inventory
from fsa.words.reader import WordReader
from maxent.division.edges import standardized
from maxent.fitting.prior import WEAK_SIGMA
from maxent.replications.exclusions import WORD_LISTS
from maxent.replications.plots import plot_changes
from maxent.replications.simulation import Simulation, correlation, judgment_weights
from maxent.report import Section

SIGMAS = WEAK_SIGMA, 10.0, 1.0, 0.1
_ROBUST, _REVERSED = 0.9, 0.1  # shares of the settings that give the paper's sign


def codings(grammar: Grammar) -> dict[str, Grammar]:
    """The grammar, and each other reading of the paper that its features and rules allow."""
    encoding, inventory = grammar.encoding, grammar.inventory
    others = {}
    if {"stress", "mainstress"} <= set(inventory.features):
        values = inventory.values.copy()
        values[:, inventory.features.index("stress")] = inventory.feature("mainstress")
        recoded = WordReader(Inventory(inventory.segments, inventory.features, values))
        others["secondary stress is no stress"] = replace(encoding, reader=recoded)
    changes: dict[str, tuple[str, dict[str, Any]]] = {
        "every final consonant is glottalised": ("stopglottalized", {"segments": "[-syllabic]"}),
        "no nasalisation before an onset": (
            "anticnasal",
            {"context": "_ [+nasal] ([-syllabic] | #)"},
        ),
    }
    for name, (feature, change) in changes.items():
        rules = tuple(replace(r, **change) if r.feature == feature else r for r in encoding.rules)
        if rules != encoding.rules:
            others[name] = replace(encoding, rules=rules)
    return {"as given": grammar} | {
        n: Grammar.compile(a, grammar.constraints) for n, a in others.items()
    }


def sweep(base: Simulation, paper: dict[str, float]) -> dict[str, Section]:
    """r for each setting and ablation, and how often each ablation goes the paper's way."""
    rows = []
    for coding, grammar in codings(base.grammar).items():
        simulation = replace(base, grammar=grammar)
        lists = {name: simulation.tableaux(grounds) for name, grounds in WORD_LISTS.items()}
        judged = {name: judgment_weights(tableaux) for name, tableaux in lists.items()}
        for sigma in SIGMAS:
            raw = simulation.lexicon_weights(sigma)
            refits = {name: simulation.lexicon_weights(sigma, name) for name in simulation.families}
            for words, tableaux in lists.items():
                target = judged[words]
                whole = correlation(
                    tableaux, standardized(raw, target.mean(), target.std()), target
                )
                for method in "zero", "refit":
                    row: dict[str, Any] = {
                        "coding": coding,
                        "sigma": sigma,
                        "words": words,
                        "method": method,
                        "none": whole,
                    }
                    for family, refit in refits.items():
                        weights = simulation.ablated(
                            raw, target, family, refit if method == "refit" else None
                        )
                        row[family] = correlation(tableaux, weights, target)
                    rows.append(row)
    columns = from_records(rows)
    changes = {family: np.subtract(columns[family], columns["none"]) for family in base.families}
    verdicts = [
        _verdict(family, change, paper.get(family, np.nan) - paper["none"])
        for family, change in changes.items()
    ]
    return {
        "robustness": Section(
            "Which conclusions are robust",
            f"The change in r when a family is excluded, over {len(rows)} settings of prior, word "
            "list, coding, and zeroing or refitting. A conclusion is robust if at least 90% of "
            "them give the paper's sign, and reversed if at most 10% do.",
            from_records(verdicts),
            lambda: plot_changes(changes, paper),
        ),
        "sweep": Section("The sweep", "r for every setting, by the family excluded.", columns),
    }


def _verdict(family: str, changes: Array, theirs: float) -> dict[str, Any]:
    """The row that sets a family's (settings,) changes in r against the paper's, if it has one."""
    share, verdict = np.nan, ""
    if not np.isnan(theirs):
        share = float((np.sign(changes.round(9)) == np.sign(theirs)).mean())
        if share >= _ROBUST:
            verdict = "robust"
        elif share <= _REVERSED:
            verdict = "reversed"
        else:
            verdict = "depends on the settings"
    return {
        "excluded": family,
        "paper_change": theirs,
        "least_change": changes.min(),
        "median_change": np.median(changes),
        "greatest_change": changes.max(),
        "share_with_paper_sign": share,
        "verdict": verdict,
    }
