"""Allen's study, step by step, with the paper's figure beside each of ours.

The paper is *Learning Principles of Syllabification from Word-Edge Phonotactics*. Each of its words
has one medial consonant, so a tableau has two rows: V.CV at an even place, and then VC.V.
"""

from __future__ import annotations

import json
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, permutations
from typing import Any

import numpy as np

from fsa.arrays import Array
from fsa.errors import InputError
from fsa.files import PathLike, shipped
from fsa.formats.inventories import with_encoding
from fsa.formats.tables import from_records
from fsa.formats.wordlists import read_lexicon
from fsa.pictures.plots import plot_observed
from fsa.segments.inventory import Inventory
from fsa.words.lexicon import Lexicon
from maxent.correlation import bootstrap_samples, interval, pearson
from maxent.division.edges import edge_grammar, standardized
from maxent.division.files import read_judgments
from maxent.division.judgments import Judgments
from maxent.downloads import BLICK, public_file
from maxent.fitting.prior import WEAK_SIGMA, Prior
from maxent.replications import sweep as sweeping
from maxent.replications.exclusions import WORD_LISTS
from maxent.replications.plots import plot_changes
from maxent.replications.simulation import (
    Simulation,
    correlation,
    first_candidates,
    judgment_weights,
)
from maxent.report import Report, Section
from maxent.tableaux.fitting import TableauFit, fit_tableaux

_STRONG_SIGMA = (0.001 / 2) ** 0.5  # the Grammar Tool's sigma^2 is twice the variance


def replicate_allen(
    lexicon: Lexicon | None = None,
    judgments: Judgments | None = None,
    *,
    features: Inventory | None = None,
    rules: PathLike | None = None,
    constraints: PathLike | None = None,
    sigma: float = WEAK_SIGMA,
    resamples: int = 200,
    seed: int = 0,
    sweep: bool = False,
) -> Report:
    """The study on the BLICK lexicon and the BYU judgments, or on the user's own.

    Args:
        lexicon: The words whose edges are counted.
        judgments: Where speakers divide words.
        features: The feature table, if not the shipped one.
        rules: A file of allophone rules in place of Allen's.
        constraints: A file of edge constraints. Every `family` but `phoneme` is ablated.
        sigma: The prior of the lexicon's fit.
        resamples: The size of the bootstrap.
        seed: Makes the bootstrap repeatable.
        sweep: Repeat the ablation under other priors, word lists and codings.

    Returns:
        A report: `report[name]` is a figure or a table, and `report.html()` is a page.

    Example:
        >>> report = maxent.replicate_allen(resamples=0)  # doctest: +SKIP
    """
    if resamples < 0:
        raise InputError("the number of resamples cannot be negative")
    lexicon, encoding = with_encoding(lexicon or read_lexicon(public_file(BLICK)), features)
    judgments = judgments or read_judgments(lexicon=lexicon if lexicon.spellings else None)
    study = _Study(
        Simulation(edge_grammar(encoding, rules, constraints), lexicon, judgments), sigma
    )
    figures, ablation = study.figures(), study.ablation(resamples, seed)
    paper = study.paper["figures"]
    sections = {
        "headline": Section(
            "Headline figures",
            "r_judgment_fit is between the judgment-fitted model and the responses. The other "
            "correlations are between the lexicon's and the judgments' predictions for V.CV, "
            "over words.",
            {
                "figure": list(figures),
                "here": list(figures.values()),
                "paper": [paper.get(n, np.nan) for n in figures],
            },
        ),
        "exclusions": study.exclusions(),
        "example_tableaux": study.examples(),
        "table_15": study.table_15(),
        "unattested_forms": study.unattested_forms(),
        "strong_prior": study.strong_prior(),
        "standardization": study.standardization(),
        "table_18": ablation,
        "weights": study.all_weights(),
    }
    if sweep:
        sections |= sweeping.sweep(study.simulation, study.paper["ablation"])
    by_family = dict(zip(ablation.columns["excluded"][1:], ablation.columns["r"][1:], strict=True))
    title = "Allen: learning principles of syllabification from word-edge phonotactics"
    return Report(title, figures | {"ablation": by_family}, sections)


@dataclass(frozen=True, eq=False)
class _Study:
    simulation: Simulation
    sigma: float

    @cached_property
    def paper(self) -> dict[str, dict[str, float]]:
        return json.loads(shipped("allen/paper.json").read_text(encoding="utf-8"))

    @cached_property
    def judged(self) -> TableauFit:
        return fit_tableaux(self.simulation.tableaux(WORD_LISTS["all exclusions"]))

    @cached_property
    def raw(self) -> Array:
        return self.simulation.lexicon_weights(self.sigma)

    @cached_property
    def versions(self) -> dict[str, Array]:
        """The lexicon's weights before and after each standardisation."""
        target = self.judged.fit.weights
        scaled = standardized(self.raw, target.mean(), target.std())
        return {"raw": self.raw, "standardized": scaled, "minimum_zero": scaled - scaled.min()}

    def figures(self) -> dict[str, float]:
        tableaux, target = self.judged.tableaux, self.judged.fit.weights
        counts = self.simulation.counts
        observed = np.asarray(tableaux.predict(target)["observed"])[::2]
        return {
            "constraints": len(target),
            "lexicon_words": len(self.simulation.lexicon),
            "edge_forms": len(counts),
            "attested_edge_forms": int((counts > 0).sum()),
            "items": len(tableaux),
            "directions_fixed_by_judgments": self.judged.rank,
            "judgment_weight_mean": float(target.mean()),
            "judgment_weight_sd": float(target.std()),
            "r_judgment_fit": float(pearson(first_candidates(tableaux, target), observed)),
            **{f"r_{name}": correlation(tableaux, w, target) for name, w in self.versions.items()},
        }

    def exclusions(self) -> Section:
        judgments = self.simulation.judgments
        removed = {reason: len(words) for reason, words in judgments.left_out.items()}
        total, left = len(judgments) + sum(removed.values()), np.ones(len(judgments), bool)
        for ground, applies in self.simulation.grounds.items():
            removed[ground], left = int((applies & left).sum()), left & ~applies
        counts = np.array(list(removed.values()))
        return Section(
            "The exclusions of (10)",
            f"Applied in turn to {total:,} words. The paper gives neither its counts nor its "
            "list, so these rules stand in for its judgments of what is a morpheme and what is "
            "obscure.",
            {"ground": list(removed), "removed": counts, "left": total - np.cumsum(counts)},
        )

    def examples(self) -> Section:
        tableaux = self.simulation.tableaux()
        words = [i for i, word in enumerate(tableaux.inputs) if word in ("yogi", "wicket")]
        rows = [
            {
                "word": tableaux.inputs[word],
                "division": tableaux.candidates[row],
                "responses": int(tableaux.frequencies[row]),
                "violates": ", ".join(
                    np.array(tableaux.constraints)[
                        tableaux.violations[row] > tableaux.violations[rival]
                    ]
                ),
            }
            for word in words or (0, 1)
            for row, rival in permutations((2 * word, 2 * word + 1))
        ]
        text = (
            "Each candidate with what it violates more than its rival. The paper has 21 to 1 for "
            "yogi and 10 to 10 for wicket."
        )
        return Section("The judgment tableaux of (11)", text, from_records(rows))

    def _beside(self, key: str, **weights: Array) -> dict[str, Any]:
        """The weights of the constraints that the paper reports, beside the paper's."""
        labels = self.simulation.grammar.labels
        names = [name for name in self.paper[key] if name in labels]
        ours = {
            column: values[[labels.index(name) for name in names]]
            for column, values in weights.items()
        }
        return {"constraint": names, **ours, "paper": [self.paper[key][name] for name in names]}

    def table_15(self) -> Section:
        columns, fit = self._beside("table_15", weight=self.judged.fit.weights), self.judged
        fixed = [
            "no" if name in fit.undetermined + fit.unbounded else "yes"
            for name in columns["constraint"]
        ]
        return Section(
            "Weights fitted to the judgments, table (15)",
            f"The judgments fix only {fit.rank} combinations of the {len(fit.weights)} weights, "
            f"and {len(set(fit.undetermined + fit.unbounded))} weights could take other values "
            "that fit as well. The prior picks ours, and the paper's 0.439 is where its optimiser "
            "stopped, so compare differences between rival constraints and not single weights.",
            columns | {"fixed_by_data": fixed},
        )

    def unattested_forms(self) -> Section:
        forms, counts = self.simulation.forms, self.simulation.counts
        attested = forms.fit(counts, Prior(0, self.sigma), forms=counts > 0).weights
        return Section(
            "Leaving out the unattested forms",
            "With attested forms alone nothing violates *#ŋ, so it weighs less than constraints on "
            "rare but legal onsets. The paper's figures are for attested forms alone.",
            self._beside("attested_only", all_forms=self.raw, attested_only=attested),
        )

    def strong_prior(self) -> Section:
        return Section(
            "The prior σ² = 0.001",
            "The paper rejects a strong prior as a way to shrink the weights, because *h# then "
            "weighs less than constraints on attested codas. σ² is meant as in the Grammar Tool.",
            self._beside("strong_prior", weight=self.simulation.lexicon_weights(_STRONG_SIGMA)),
        )

    def standardization(self) -> Section:
        everything = self.simulation.tableaux()
        tableaux, target = self.judged.tableaux, self.judged.fit.weights
        is_holy = "holy" in everything.inputs
        word = everything.inputs.index("holy") if is_holy else 0
        shares = {"observed": np.asarray(everything.predict(target)["observed"])[2 * word]}
        shares |= {name: first_candidates(everything, w)[word] for name, w in self.versions.items()}
        panels = {
            name: first_candidates(tableaux, self.versions[name])
            for name in ("raw", "standardized")
        }
        return Section(
            f"Standardising the weights: {everything.inputs[word]}, (16) and (17)",
            f"The probability of {everything.candidates[2 * word]}: observed, from the raw "
            "weights, from weights with the judgments' mean and deviation, and with that "
            "deviation and a minimum of 0.",
            {
                "weights": list(shares),
                "probability": list(shares.values()),
                "paper": [
                    self.paper["holy"].get(name, np.nan) if is_holy else np.nan for name in shares
                ],
            },
            lambda: plot_observed(
                panels,
                first_candidates(tableaux, target),
                labels=("P(V.CV) from the lexicon", "P(V.CV) from the judgments"),
            ),
        )

    def ablation(self, resamples: int, seed: int) -> Section:
        simulation, tableaux, paper = self.simulation, self.judged.tableaux, self.paper["ablation"]

        def correlations(target: Array, words: Array | slice) -> list[float]:
            whole = standardized(self.raw, target.mean(), target.std())
            versions = [
                whole,
                *(simulation.ablated(self.raw, target, f) for f in simulation.families),
            ]
            return [correlation(tableaux, weights, target, words) for weights in versions]

        names, size = ["none", *simulation.families], len(tableaux)
        found, resampled = np.array(correlations(self.judged.fit.weights, slice(None))), []
        for words in chain.from_iterable(bootstrap_samples(size, resamples, seed)):
            repeats = np.bincount(words, minlength=size)
            resampled.append(
                correlations(judgment_weights(tableaux, repeats, self.judged.fit.weights), words)
            )
        values = np.reshape(resampled, (-1, len(names)))
        changes = dict(zip(names, (values - values[:, :1]).T, strict=True))
        low, high = zip(*map(interval, changes.values()), strict=True)
        theirs = np.array([paper.get(name, np.nan) for name in names])
        return Section(
            "The ablation of (18)",
            "r when a family's standardised weights are set to 0. Each change has a 95% interval "
            f"from {resamples} resamples of the words, with the judgments' weights refitted to "
            "each.",
            {
                "excluded": names,
                "r": found,
                "paper": theirs,
                "change": found - found[0],
                "low": low,
                "high": high,
                "paper_change": theirs - theirs[0],
            },
            lambda: plot_changes({name: changes[name] for name in names[1:]}, paper),
        )

    def all_weights(self) -> Section:
        columns = {
            "constraint": self.simulation.grammar.labels,
            "judgments": self.judged.fit.weights,
        }
        return Section(
            "Both fits",
            "Every weight, from the judgments and from the lexicon.",
            columns | self.versions,
        )
