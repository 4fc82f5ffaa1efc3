"""The likelihood of a lexicon against all possible strings, by forward-backward.

The model is that of Hayes and Wilson (2008). Expected violations come from the expected arc counts
of the constraints' product (Eisner 2002).
"""

from __future__ import annotations

import numpy as np

from fsa.arrays import Array
from fsa.machines.counted import CountedAcceptor
from fsa.machines.sums import EXACT, DivergenceError, PathSums, path_sums
from fsa.machines.table import BLOCKED
from fsa.machines.weighted import WeightedAcceptor
from maxent.fitting.choices import scaled_rows


class StringLikelihood:
    """P(word) = exp(-Σ weight × violations) / Z, over the strings of 1 to `max_length` symbols.

    Args:
        product: The product of the constraints, with their violations on its arcs.
        observed: (constraints,) Each one's violations in the lexicon.
        words: The number of words in the lexicon.
        max_length: The most symbols in a string, or None for no bound.
        negligible: The curvature treats an arc roughly if the lexicon is expected to take it less
            often than this. Most arcs of a large product are such. It does not move the optimum.
        tolerance: The relative error that is allowed in the sums over all strings.

    Attributes:
        partition: The sums over all strings, at the weights last evaluated.
        arc_counts: (states, columns) The expected arc counts of one word, at those weights.
        expected: (constraints,) The violations then expected in the lexicon.
    """

    exact = False

    def __init__(
        self,
        product: CountedAcceptor,
        observed: Array,
        words: float,
        max_length: int | None,
        negligible: float = 0.0,
        tolerance: float = EXACT,
    ) -> None:
        self.table, self.observed, self.words = product.table, observed, words
        self.size, self.max_length = len(observed), max_length
        self._negligible, self._tolerance = negligible, tolerance
        self._counts = product.matrix(self.size)  # sparse (arcs, constraints)
        self._transposed = self._counts.T
        self._blocked = np.where(self.table.next == BLOCKED, np.inf, 0.0)

    def evaluate(self, weights: Array) -> tuple[float, Array]:
        """The negative log-likelihood and its gradient, or inf if Z is infinite."""
        penalties = (self._counts @ weights).reshape(self._blocked.shape) + self._blocked
        machine = WeightedAcceptor(self.table, penalties)
        try:
            self.partition = PathSums.of(machine, self.max_length, tolerance=self._tolerance)
        except DivergenceError:
            return np.inf, np.zeros(self.size)
        self.arc_counts = self.partition.expected()
        self.expected = self.words * (self._transposed @ self.arc_counts.ravel())
        value = self.observed @ weights + self.words * self.partition.log_z
        return float(value), self.observed - self.expected

    def curvature(self) -> Array:
        """The covariance of the violations, on the Markov chain that has the model's arc counts.

        That chain is the model itself unless length is bounded. Two violations in a word are
        either on one arc, or on an arc and on what comes after it.
        """
        from scipy.sparse import csr_array

        table, arc_counts = self.table, self.arc_counts.ravel()
        arcs = np.flatnonzero(self.words * arc_counts > self._negligible)
        counts = self._counts[arcs]  # sparse (arcs, constraints)
        weighted, entries = scaled_rows(counts, arc_counts[arcs]), np.diff(counts.indptr)
        sources, columns = np.divmod(arcs, table.width)
        # A word's end leads to an extra state, which is left out, as nothing follows it.
        targets = np.where(columns == 0, len(table), table.next.ravel()[arcs]).astype(np.intp)

        def by_state(states: Array) -> Array:
            """(states, constraints) `weighted`, summed by a state given for each arc."""
            cells = np.repeat(states * self.size, entries) + weighted.indices
            totals = np.bincount(cells, weighted.data, (len(table) + 1) * self.size)
            return totals.reshape(-1, self.size)[:-1]

        leaving, arriving = by_state(sources), by_state(targets)
        visits = np.maximum(self.arc_counts.sum(axis=1), 1e-200)  # (states,)
        probabilities, shape = arc_counts[arcs] / visits[sources], (len(table), len(table) + 1)
        transitions = csr_array((probabilities, (sources, targets)), shape)[:, :-1]
        # (states, constraints) The violations that are expected in the rest of the word.
        backward = path_sums(
            transitions, leaving / visits[:, None], check=False, patient=True, tolerance=0.01
        )
        across, mean = arriving.T @ backward, leaving.sum(axis=0)
        within = (counts.T @ weighted).toarray()
        # Violations on negligible arcs count as rare, independent events.
        rest = np.diag(abs(self.expected / self.words - mean))
        return self.words * (within + across + across.T - np.outer(mean, mean) + rest)
