"""How few graded cues keep a divider's accuracy: backward elimination, leaving one language out.

The cues are chosen and weighted without the language that they are tested on, and no word of any
list's test fifth is scored. Last comes the order in which all the languages would keep them.

    python -m benchmarks.cues [NUMBER OF CUES]…
"""

import sys
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

import fsa
from benchmarks.common import table
from benchmarks.syllable_lists import Language, languages
from fsa.arrays import Array
from fsa.division.phonology import JOIN_CUES
from maxent.division.evidence import Evidence
from maxent.division.fitting import GRADED_SIGMA, DivisionTraining
from maxent.division.judgments import unmarked
from maxent.division.prior import SHARED_SIGMA, SharedWeights, Teacher, learn_weights
from maxent.fitting.choices import ChoiceLikelihood

Gaussian = tuple[Array, Array]
"""The (cues,) weights of a fit, and their (cues, cues) covariance."""


@dataclass(frozen=True, eq=False)
class Trial:
    """A language, with a quarter of its training words held out to choose by."""

    language: Language

    @cached_property
    def held(self) -> list[str]:
        return self.language.train[3 * len(self.language.train) // 4 :]

    @cached_property
    def lists(self) -> list[Evidence]:
        """With no marks, with 100 words marked, and with all but the held-out ones."""
        counts = 0, 100, len(self.language.train) - len(self.held)
        return [Evidence.of(self.language.with_marks(count), None, None) for count in counts]

    @cached_property
    def alone(self) -> Gaussian:
        """The fit to this language alone. It shows which cues its own marks would need."""
        return gaussian(self.language.teachers, GRADED_SIGMA)

    def accuracies(self, shared: SharedWeights) -> list[float]:
        found, plain = [], [*map(unmarked, self.held)]
        for evidence in self.lists:
            own = replace(evidence, cues=replace(evidence.cues, graded=tuple(shared)))
            divided = DivisionTraining(own, shared=shared).model().divide(plain, 1).division
            found.append(100 * float(np.mean(divided == self.held)))
        return found


def gaussian(teachers: list[Teacher], sigma: float) -> Gaussian:
    """The Laplace approximation to the posterior of the weights."""
    weights = np.array([*learn_weights(teachers, sigma=sigma, fixed={}).values()])
    hessian = np.eye(len(weights)) / sigma**2
    for teacher in teachers:
        teacher.likelihood.evaluate(weights)
        hessian += teacher.likelihood.information()
    return weights, np.linalg.inv(hessian)


def keeping_order(trials: list[Trial]) -> list[int]:
    """The cues, the most needed first, by Optimal Brain Surgeon (Hassibi and Stork 1993).

    Each step drops the cue whose loss costs least, in the shared fit and the languages' own. The
    cues of adjacent vowels stay: these lists write diphthongs as one segment, and cannot test them.
    """
    teachers = [teacher for trial in trials for teacher in trial.language.teachers]
    fits = [gaussian(teachers, SHARED_SIGMA), *(trial.alone for trial in trials)]
    weights, covariances = (np.array(column) for column in zip(*fits, strict=True))
    kept, dropped = list(range(weights.shape[1])), list[int]()
    joins = [cue for cue, name in enumerate(teachers[0].names) if name in JOIN_CUES]
    while kept:
        costs = (weights[:, kept] ** 2 / covariances[:, kept, kept]).sum(axis=0)
        costs[np.isin(kept, joins)] = np.inf
        dropped.append(cue := kept.pop(costs.argmin()))
        slopes = covariances[:, cue] / covariances[:, cue, cue, None]  # (fits, cues)
        weights -= slopes * weights[:, cue, None]
        covariances -= slopes[:, :, None] * covariances[:, None, cue]
    return dropped[::-1]


def with_cues(teacher: Teacher, cues: list[int]) -> Teacher:
    """The teacher of only some cues."""
    own = teacher.likelihood
    fewer = ChoiceLikelihood(own.violations[:, cues], teacher.starts, own.frequencies)
    return Teacher(tuple(teacher.names[cue] for cue in cues), teacher.starts, fewer)


def main() -> None:
    trials = [Trial(language) for language in languages()]
    names = trials[0].language.teachers[0].names
    sizes = [len(names), *map(int, sys.argv[1:] or ["58", "48"])]
    found = np.zeros((len(trials), len(sizes), 3))
    for row, trial in zip(found, trials, strict=True):
        others = [other for other in trials if other is not trial]
        order = keeping_order(others)
        for place, size in enumerate(sizes):
            teachers = [with_cues(t, order[:size]) for o in others for t in o.language.teachers]
            row[place] = trial.accuracies(learn_weights(teachers))
    table(
        ["cues", "no marks", "100 marked", "three fifths marked"],
        ([n, *(f"{x:.2f}" for x in row)] for n, row in zip(sizes, found.mean(axis=0), strict=True)),
    )
    print(*(names[cue] for cue in keeping_order(trials)), sep="\n")


if __name__ == "__main__":
    with fsa.notices(lambda notice: None):
        main()
