"""Fits a divider to a word list with marks or without, or to speakers' judgments."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from fsa.arrays import Array
from fsa.division.cues import Cues
from fsa.division.divider import Divider
from fsa.division.families import JOINED, CueIndex
from fsa.errors import InputError, notices
from fsa.formats.inventories import Features
from fsa.machines.trie import word_numbers
from fsa.tables import frame
from fsa.words.lexicon import Lexicon
from maxent.division.diphthongs import tell_of_rows, with_rows
from maxent.division.evaluation import agreement
from maxent.division.evidence import Divided, Evidence
from maxent.division.prior import SharedWeights, shipped_weights, with_doubt
from maxent.fitting.optimizer import Fit
from maxent.fitting.prior import Prior

if TYPE_CHECKING:
    from pandas import DataFrame

    from maxent.division.design import Design

FAMILIES = (
    ("coda",),
    ("onset",),
    ("coda", "onset"),
    ("rime",),
    ("body",),
    ("coda ends in", "onset begins with"),
    ("rime", "onset"),
    ("coda", "body"),
    ("coda's sonority", "onset's sonority"),
    ("coda's sonority", "onset's sonority", "tense", "before stress"),
    ("stress", "next stress", "tense", "consonants in the coda", "out of"),
    ("vowel", "consonants in the coda", "out of"),
    ("next vowel", "an onset"),
    (JOINED,),
    ("left part",),
    ("right part",),
    ("after the segments",),
    ("before the segments",),
    ("after the four segments",),
    ("before the four segments",),
)
"""What each family of yes-or-no cues asks of a candidate."""
SIGMA, GRADED_SIGMA = 0.5, 1.0
SIGMAS = (0.05, 0.1, 0.2, 0.4, 0.8)
_LEAST = 2  # a cue that only one candidate has tells nothing of other words


def fit_divisions(
    words: Divided,
    lexicon: Lexicon | Iterable[str] | None = None,
    features: Features = None,
    sigma: float | None = None,
) -> Divider:
    """A divider for the language of a word list.

    What word edges, stems and affixes say is counted in the words. How much that counts comes
    from other languages, and is then adjusted to whatever syllable marks the words have. A notice
    names the adjacent vowels that it takes for diphthongs, which are kept in the divider's
    `reader.profile.diphthongs`.

    Args:
        words: Transcriptions, of which none, some or all have `.` between their syllables; or
            the result of `read_judgments`.
        lexicon: More words to count, whose marks are ignored. For judgments in ARPAbet the
            default is the CMU dictionary.
        features: A feature table, if the words are neither IPA nor ARPAbet.
        sigma: The prior's standard deviation for the yes-or-no cues. For judgments the default
            is the one of `SIGMAS` that best predicts a fifth of them from the rest.

    Returns:
        The divider.

    Example:
        >>> words = [c + v + "nt" + v for c in ("p", "t", "k", "m", "pr") for v in "aeiou"]
        >>> maxent.fit_divisions(words).divide(["kantapra"], best=1).division.tolist()
        ['k a n . t a . p r a']
    """
    return DivisionTraining(Evidence.of(words, lexicon, features), sigma).model()


def find_diphthongs(words: Lexicon | Iterable[str], features: Features = None) -> list[str]:
    """The unmarked diphthongs that `fit_divisions` finds, as rows of a profile.

    Args:
        words: Transcriptions, with syllable marks or without.
        features: As in `fit_divisions`.

    Returns:
        Rows for `Lexicon.read_as(read=…)`, commonest first, each of which joins two vowels. A
        pair that the user has parted, or that such a row would match by mistake, has a row too.

    Example:
        >>> words = [c + v + end for c in "ptkmn" for v in ("a", "o", "ai") for end in ("ta", "ko")]
        >>> maxent.find_diphthongs(words)
        ['ai=ai̯']
    """
    with notices(lambda notice: None):  # they are about a divider, which the caller does not get
        divider = DivisionTraining(Evidence.of(words, None, features, strict=False)).model()
    return list(map("=".join, divider.reader.profile.diphthongs.items()))


def cross_validate_divisions(
    words: Divided,
    folds: int = 5,
    seed: int = 0,
    lexicon: Lexicon | Iterable[str] | None = None,
    features: Features = None,
    sigma: float | None = None,
) -> tuple[dict[str, float], DataFrame]:
    """Predict each fold of marked words from a fit to the others.

    Args:
        words: Marked words, or judgments.
        folds: The number of folds. Words that sound alike are in the same one.
        seed: For the drawing of the folds.
        lexicon: As in `fit_divisions`.
        features: As in `fit_divisions`.
        sigma: As in `fit_divisions`. A default is chosen inside each fold.

    Returns:
        The `agreement` of the predictions with the marks; and a row for each candidate, with
        `word`, `division`, `responses` and `probability`.

    Example:
        >>> words = [f"{c}{v}s.t{v}" for c in ("p", "t", "k", "m", "st") for v in "aeiou"]
        >>> maxent.cross_validate_divisions(words)[0]["accuracy"]
        1.0
    """
    return DivisionTraining(Evidence.of(words, lexicon, features), sigma).cross_validate(
        folds, seed
    )


@dataclass(frozen=True, eq=False)
class DivisionTraining:
    """One fit for every kind of list. The prior's mean is `shared`, by default the shipped one."""

    evidence: Evidence
    sigma: float | None = None
    shared: SharedWeights | None = None

    def model(self) -> Divider:
        """The divider fitted to all the marks. With none, its weights are the prior's mean."""
        evidence = self._evidence
        marked = len(np.unique(evidence.divisions.owners))
        info: dict[str, float] = {"words": len(evidence.words), "marked_words": marked}
        weights = np.asarray(self._prior(SIGMA if self.sigma is None else self.sigma).mu)
        if marked:
            fit, sigma = self._fit(evidence.counts)
            weights, info = fit.weights, info | {"sigma": sigma} | fit.summary()
        divider = Divider(evidence.encoding, None, self._cues, weights, info=info)
        divider = with_rows(divider, evidence)
        tell_of_rows(divider, evidence)
        return divider

    def cross_validate(self, folds: int, seed: int = 0) -> tuple[dict[str, float], DataFrame]:
        """See `cross_validate_divisions`."""
        words, divisions, counts = (
            self._evidence.words,
            self._evidence.divisions,
            self._evidence.counts,
        )
        if not len(divisions):
            cause = "no word has a syllable mark, so there is nothing to predict; leave out `folds`"
            raise InputError(cause, words.source)
        assigned, probabilities = self._folds(folds, seed, counts), np.empty(len(counts))
        for fold in range(folds):
            held = assigned == fold
            weights = self._fit(counts * ~held)[0].weights
            logs = self._design.likelihood(counts).log_probabilities(weights)
            if self._evidence.told.single or self._evidence.told.whole:
                guesser = Divider(self._evidence.encoding, None, self._cues, weights)
                logs = with_rows(guesser, self._evidence).log_probabilities(divisions)
            probabilities[held] = np.exp(logs[held])
        rows = divisions.rows(np.argsort(divisions.lefts))  # in the order of the list
        columns = {
            "word": [(words.spellings or words.words)[owner] for owner in divisions.owners[rows]],
            "division": divisions.spell(self._cues.inventory, rows),
            "responses": counts[rows],
            "probability": probabilities[rows],
        }
        return agreement(divisions, counts, probabilities), frame(columns)

    @cached_property
    def _evidence(self) -> Evidence:
        """A fit samples junctions and stops short of the last digits, so order would show."""
        return self.evidence.sorted()

    @cached_property
    def _shared(self) -> SharedWeights:
        return {**shipped_weights(), **(self.shared or {})}

    @cached_property
    def _cues(self) -> Cues:
        """The graded cues, and the yes-or-no cues that the marked junctions have."""
        cues, divisions = self._evidence.cues, self._evidence.divisions
        if not self._evidence.shows_diphthongs:
            cues = with_doubt(cues, self._shared)
        seen = CueIndex.seen(FAMILIES, cues.junctions(divisions), _LEAST)
        return replace(cues, families=tuple(seen.families))

    @cached_property
    def _design(self) -> Design:
        from maxent.division.design import Design  # scipy is slow to import

        return Design(self._cues, self._evidence.divisions)

    def _prior(self, sigma: float) -> Prior:
        graded = np.array([self._shared[name] for name in self._cues.graded])
        padding = (0, len(self._cues) - len(graded))
        sigmas = np.pad(np.full(len(graded), GRADED_SIGMA), padding, constant_values=sigma)
        if not 0 < sigma < np.inf:
            raise InputError("`sigma` must be a number above 0")
        return Prior(np.pad(graded, padding), sigmas, negative=True)

    def _folds(self, folds: int, seed: int, counts: Array) -> Array:
        """A fold for each candidate of the words that have counts, and -1 for the others."""
        divisions = self._evidence.divisions
        sounds = word_numbers(divisions.batch)[divisions.owners]  # (candidates,)
        words = np.unique(sounds[counts > 0])
        if not 2 <= folds <= len(words):
            cause = (
                f"the number of folds must be from 2 to that of the marked words, {len(words):,}"
            )
            raise InputError(f"{cause}, and not {folds}")
        assigned = np.full(sounds.max() + 1, -1)
        assigned[words] = np.random.default_rng(seed).permutation(len(words)) % folds
        return assigned[sounds]

    def _fit(self, counts: Array) -> tuple[Fit, float]:
        """The fit to these counts, and its σ."""
        design, start = self._design, None
        sigma = self.sigma or (SIGMAS[2] if self._evidence.judged else SIGMA)
        # One word's responses are not independent, and how far varies from survey to survey.
        words = len(np.unique(self._evidence.divisions.owners[counts > 0]))
        if self.sigma is None and self._evidence.judged and words >= 50:
            held, least = self._folds(5, 0, counts) == 0, np.inf
            for trial in SIGMAS:
                start = design.fit(counts * ~held, self._prior(trial), start, rough=True).weights
                if (loss := design.likelihood(counts * held).evaluate(start)[0]) >= least:
                    break
                sigma, least = trial, loss
        return design.fit(counts, self._prior(sigma), start), sigma
