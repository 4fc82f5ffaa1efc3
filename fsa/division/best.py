"""The likeliest whole divisions of words, from the probabilities at their junctions."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from fsa.arrays import Array, offsets
from fsa.division.candidates import Divisions, marked
from fsa.machines.lattice import FINAL, Lattice
from fsa.words.batch import Batch


class BestDivisions(NamedTuple):
    """Whole divisions, word by word, with each word's likeliest first.

    Attributes:
        words: (divisions,) The word that each divides.
        probabilities: (divisions,) The probability of each.
        members: (choices,) For each choice at a junction, the division that makes it.
        candidates: (choices,) The candidate that it chooses.
    """

    words: Array
    probabilities: Array
    members: Array
    candidates: Array

    @classmethod
    def of(cls, divisions: Divisions, logs: Array, most: int) -> BestDivisions:
        """Up to `most` divisions of each word, from the candidates' log probabilities."""
        if most == 1:  # junctions are independent, and this is quicker (benchmarks/loops.py)
            count, owners = len(divisions.batch), divisions.batch.owners[divisions.lefts]
            chosen = divisions.likeliest(logs)
            chances = np.exp(np.bincount(owners, logs[chosen], count))
            return cls(np.arange(count), chances, owners, chosen)
        lattice = division_lattice(divisions)
        weights = np.append(-logs, 0)[lattice.labels]
        paths = lattice.best(weights, most)
        members = np.repeat(np.arange(len(paths.owners)), paths.lengths)
        taken = lattice.labels[paths.arcs]
        chances = np.exp(-paths.sums(weights))
        return cls(paths.owners, chances, members[taken >= 0], taken[taken >= 0])

    def spell(self, divisions: Divisions, written: Batch, names: tuple[str, ...]) -> list[str]:
        """The divisions as text, in the segments of any batch that is aligned with theirs."""
        words = written if len(written) == len(self.words) else written.take(self.words)
        shifts = words.starts - divisions.batch.starts[self.words]  # (divisions,)
        breaks = divisions.places[self.candidates] + shifts[self.members]
        return marked(words, breaks[~divisions.joined[self.candidates]], names)


def division_lattice(divisions: Divisions) -> Lattice:
    """A confusion network: a state for each junction, whose arcs are labelled with its candidates.

    A last state has one arc, labelled -1, so that a word with no junction has a path too.
    """
    owners = divisions.batch.owners[divisions.lefts]
    junctions = offsets(np.bincount(owners, minlength=len(divisions.batch)))  # (words + 1,)
    degrees = np.insert(divisions.sizes, junctions[1:], 1)  # (states,)
    labels = np.insert(np.arange(len(divisions)), offsets(divisions.sizes)[junctions[1:]], -1)
    targets = np.where(labels < 0, FINAL, np.repeat(np.arange(len(degrees)) + 1, degrees))
    starts = junctions[:-1] + np.arange(len(divisions.batch))
    return Lattice(starts, offsets(degrees), targets, labels)
