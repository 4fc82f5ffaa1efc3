"""Wrong outputs that the grammar so far would give, and how they differ from the right ones.

The learner looks for what the rivals have and the observed outputs lack. Rivals are drawn by
importance sampling, from a flattened distribution over edits, so that even a nearly perfect grammar
shows its closest ones.
"""

from __future__ import annotations

from functools import cached_property

import numpy as np

from fsa.arrays import Array, numbered
from fsa.machines.trie import word_numbers
from fsa.mappings.faithfulness import Faithfulness, family
from fsa.mappings.machine import output_acceptor
from fsa.mappings.sums import OutputSums, Steps
from fsa.mappings.walks import Walks
from fsa.notation.constraints import Constraint
from fsa.words.batch import Batch
from maxent.fitting.choices import ChoiceLikelihood
from maxent.fitting.optimizer import optimize
from maxent.fitting.prior import Prior
from maxent.induction.ngrams import ngram_cells
from maxent.mappings.likelihood import PairLikelihood
from maxent.mappings.training import same

WALKS = 12_000
_FEWEST_WALKS, _MOST_WALKS = 4, 200  # for each pair
_ERRORS = 1.0  # in each walk, on average
_HIGHEST_RATE = 0.3  # of errors for each edit, so that a short word is not all errors
_LEEWAY = 10.0  # the σ by which other weights may shift in an estimate


class Rivals:
    """A sample of the wrong outputs of each pair's input.

    Args:
        likelihood: The pairs, under the grammar's constraints.
        inputs: Each pair's input, with all its boundaries.
        weights: The grammar's weights.
        random: The source of chance.

    Attributes:
        pairs: (rivals,) The pair of each rival.
        outputs: The rivals.
        shares: (rivals,) How often the grammar expects each among the observations.
        right: (positions, edits) The edits that lead to the observed outputs.
    """

    def __init__(
        self, likelihood: PairLikelihood, inputs: Batch, weights: Array, random: np.random.Generator
    ) -> None:
        self.machine, self.weights, self.inputs = likelihood.machine, weights, inputs
        self.contexts, self.observed = likelihood.pairs.contexts, likelihood.pairs.outputs
        self.frequencies, count = likelihood.frequencies, len(likelihood.frequencies)
        sums = OutputSums.of(Steps.of(self.machine, self.contexts, weights), self.contexts)
        logs, self.right, _ = likelihood.pairs.expected(
            weights, np.ones(count), np.arange(len(self.contexts.numbers))
        )
        self._log_right = logs - sums.log_z

        each = min(max(WALKS // count, _FEWEST_WALKS), _MOST_WALKS)
        pairs = np.repeat(np.arange(count), each)
        rates = np.minimum(_ERRORS / (self.contexts.inputs.lengths[pairs] + 1), _HIGHEST_RATE)
        walks = Walks.drawn(sums, pairs, rates, random)
        # Walks of one pair with the same edits count as one. `END` closes each, as in a batch.
        numbers, firsts = numbered(word_numbers(Batch(walks.edits)) * count + pairs)
        wrong = ~same(walks.outputs.take(firsts), self.observed.take(pairs[firsts]))
        kept = firsts[wrong]
        self.pairs, self.outputs = pairs[kept], walks.outputs.take(kept)
        self._probabilities = np.maximum(
            np.bincount(numbers, walks.importance)[wrong] / each, 1e-200
        )
        self.shares = self._probabilities * self.frequencies[self.pairs]
        made = np.isin(walks.owners, kept)
        self._owners = np.searchsorted(kept, walks.owners[made])
        self._positions, self._edits = walks.positions[made], walks.edits[made]

    def ngrams(self, groups: Array, length: int) -> tuple[Array, Array]:
        """The n-grams that rivals lose and those that they gain, by the rivals' shares."""
        size = int(groups.max()) + 1
        found = [
            ngram_cells(words, groups, length) for words in (self._observed_of_rivals, self.outputs)
        ]
        keys = [owners * size**length + cells for owners, cells in found]
        distinct, index = np.unique(np.concatenate(keys), return_inverse=True)
        rivals, cells = np.divmod(distinct, size**length)
        net = np.bincount(index, np.repeat([-1, 1], list(map(len, keys)))) * self.shares[rivals]
        lost, gained = (
            np.bincount(cells, np.maximum(sign * net, 0), size**length) for sign in (-1, 1)
        )
        return lost.reshape((size,) * length), gained.reshape((size,) * length)

    @cached_property
    def differences(self) -> tuple[Array, Array]:
        """(positions, edits) The right edits that rivals leave out, and their wrong ones."""
        made = np.zeros(self.right.shape)
        np.add.at(made, (self._positions, self._edits), self.shares[self._owners])
        by_pair = np.bincount(self.pairs, self.shares, len(self.contexts))
        totals = by_pair[self.contexts.inputs.owners]  # (positions,)
        missed = self.right * np.maximum(totals[:, None] - made, 0)
        return missed, made * np.maximum(1 - self.right, 0)

    def excess(self, constraint: Constraint) -> Array:
        """(rivals,) How many more violations each rival has than the observed output."""
        machine = self.machine
        if family(constraint.text) is None:
            counts = output_acceptor(constraint, machine.edits, machine.silent).weighted(np.ones(1))
            return counts.score(self.outputs) - counts.score(self.observed)[self.pairs]
        faith, labels = Faithfulness.of(constraint, machine.edits), self.contexts.inputs.labels
        holds = np.ones(len(labels), bool)
        if faith.environment is not None:
            holds = faith.environment.holds(self.inputs)[~machine.silent[self.inputs.labels]]
        made = faith.counts[labels[self._positions], self._edits] * holds[self._positions]
        positions, edits = self._right_edits
        right = (
            self.right[positions, edits] * faith.counts[labels[positions], edits] * holds[positions]
        )
        observed = np.bincount(self.contexts.inputs.owners[positions], right, len(self.contexts))
        return np.bincount(self._owners, made, len(self.pairs)) - observed[self.pairs]

    def refit(
        self, excesses: Array, start: Array, without: int | None = None
    ) -> tuple[float, Array]:
        """The objective and weights of a fit to the (rivals, constraints) excesses alone.

        The first columns are those of the grammar's own constraints, of which the one that it is
        to do `without` has no say. Each pair is a tableau of its observed output and its rivals,
        whose multiplicities make their odds at the present weights those that were sampled.
        """
        count, own = len(self.contexts), len(self.weights)
        rows = np.argsort(np.append(np.arange(count), self.pairs), kind="stable")
        log_multiplicities = (
            np.log(self._probabilities)
            - self._log_right[self.pairs]
            + excesses[:, :own] @ self.weights
        )
        likelihood = ChoiceLikelihood(
            np.pad(excesses * (np.arange(len(start)) != without), ((count, 0), (0, 0)))[rows],
            np.flatnonzero(rows < count),
            np.pad(self.frequencies, (0, len(self.pairs)))[rows],
            multiplicities=np.exp(np.pad(log_multiplicities.clip(-600, 600), (count, 0)))[rows],
        )
        prior = Prior(np.pad(self.weights, (0, len(start) - own)), _LEEWAY)
        fit = optimize(likelihood, prior, start, tolerance=0.05, iterations=25, warn=False)
        return fit.objective, fit.weights

    @cached_property
    def _observed_of_rivals(self) -> Batch:
        return self.observed.take(self.pairs)

    @cached_property
    def _right_edits(self) -> tuple[Array, ...]:
        return np.nonzero(self.right > 1e-6)
