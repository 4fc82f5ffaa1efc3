"""Allen's simulation: edge weights from a lexicon, set against edge weights from judgments."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fsa.arrays import Array
from fsa.division.candidates import Divisions
from fsa.division.explanation import edge_violations
from fsa.errors import InputError
from fsa.models.grammar import Grammar
from fsa.words.lexicon import Lexicon
from maxent.correlation import pearson
from maxent.division.edges import EdgeForms, standardized
from maxent.division.judgments import Judgments
from maxent.english.dictionary import pronunciations
from maxent.fitting.optimizer import optimize
from maxent.fitting.prior import Prior
from maxent.replications.exclusions import CLUSTER, exclusions
from maxent.tableaux.tableaux import Tableaux


@dataclass(frozen=True, eq=False)
class Simulation:
    """One coding of a lexicon's edges and of the judged words with one medial consonant."""

    grammar: Grammar
    lexicon: Lexicon
    judgments: Judgments

    @cached_property
    def forms(self) -> EdgeForms:
        """The edge forms, the candidates of the lexicon's one tableau."""
        return EdgeForms(self.grammar)

    @cached_property
    def counts(self) -> Array:
        """How many words of the lexicon have each edge form."""
        return self.forms.frequencies(self.lexicon)

    @cached_property
    def families(self) -> dict[str, Array]:
        """The constraints of each family that is ablated, which is all but `phoneme`."""
        names = np.array([constraint.family for constraint in self.grammar.constraints])
        return {
            name: names == name
            for name in dict.fromkeys(names.tolist())
            if name not in ("", "phoneme")
        }

    @cached_property
    def grounds(self) -> dict[str, Array]:
        """Which judged words each ground of exclusion applies to."""
        known = pronunciations(self.lexicon) if self.lexicon.spellings else {}
        return exclusions(self.judgments.lexicon, self._judged[0], known)

    @cached_property
    def _judged(self) -> tuple[Divisions, Array, Array]:
        divisions, responses = self.judgments.candidates(self.grammar.encoding)
        return divisions, responses, edge_violations(self.grammar, divisions)

    def tableaux(self, grounds: Iterable[str] = (CLUSTER,)) -> Tableaux:
        """The two-candidate tableaux of (11), for the words that no ground excludes."""
        divisions, responses, violations = self._judged
        answered = np.bincount(divisions.owners, responses, len(self.judgments)) > 0
        kept = answered & ~np.any([self.grounds[ground] for ground in grounds], axis=0)
        if kept.sum() < 3:
            raise InputError(
                "fewer than 3 judged words with one medial consonant are left; add more"
            )
        rows, words = np.flatnonzero(kept[divisions.owners]), self.judgments.lexicon
        names = [(words.spellings or words.words)[index] for index in np.flatnonzero(kept).tolist()]
        starts = np.arange(0, len(rows), 2)
        return Tableaux(
            constraints=self.grammar.labels,
            inputs=names,
            starts=starts,
            candidates=divisions.spell(self.grammar.inventory, rows),
            frequencies=responses[rows],
            violations=violations[rows],
        )

    def lexicon_weights(self, sigma: float, without: str | None = None) -> Array:
        """The raw weights. Those of the family left out are 0."""
        kept = (
            np.flatnonzero(~self.families[without])
            if without
            else np.arange(self.grammar.parameters)
        )
        weights = np.zeros(self.grammar.parameters)
        weights[kept] = self.forms.fit(
            self.counts, Prior(0, sigma), constraints=kept.tolist()
        ).weights
        return weights

    def ablated(
        self, raw: Array, judged: Array, family: str, refitted: Array | None = None
    ) -> Array:
        """Standardised lexicon weights without a family: zeroed, or else `refitted` without it."""
        kept = ~self.families[family]
        if refitted is None:
            return standardized(raw, judged.mean(), judged.std()) * kept
        weights = np.zeros(len(raw))
        weights[kept] = standardized(refitted[kept], judged[kept].mean(), judged[kept].std())
        return weights


def judgment_weights(
    tableaux: Tableaux, repeats: Array | None = None, start: Array | None = None
) -> Array:
    """The weights that fit the judgments, or a resample in which each word is repeated so often."""
    if repeats is None:
        return optimize(tableaux.likelihood(), Prior()).weights
    likelihood = tableaux.likelihood(tableaux.frequencies * repeats[tableaux.owners])
    return optimize(likelihood, Prior(), start, tolerance=0.01).weights


def first_candidates(tableaux: Tableaux, weights: Array) -> Array:
    """(words,) The probability of V.CV: the logistic function of the difference in penalties."""
    penalties = tableaux.violations @ weights
    return np.exp(-np.logaddexp(0, penalties[::2] - penalties[1::2]))


def correlation(
    tableaux: Tableaux, first: Array, second: Array, words: Array | slice = slice(None)
) -> float:
    """Pearson's r between two sets of weights' predictions, over the words."""
    return float(
        pearson(first_candidates(tableaux, first)[words], first_candidates(tableaux, second)[words])
    )
