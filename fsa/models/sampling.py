"""Exact samples from a model, under the conditions that an experiment needs.

A pattern or a length is met by intersection and ancestral sampling. A band of penalties is met by
exponential tilting, and then rejection sampling undoes the tilt.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np

from fsa import limits
from fsa.arrays import Array
from fsa.errors import InputError, LimitError, notify, plural, quote
from fsa.machines.sums import DivergenceError, PathSums, check_length
from fsa.machines.table import BLOCKED, Table
from fsa.machines.trie import Trie
from fsa.machines.weighted import WeightedAcceptor
from fsa.models.languages import matching
from fsa.models.scorer import Scorer
from fsa.words.batch import Batch
from fsa.words.lexicon import as_lexicon
from fsa.words.rows import retold
from fsa.words.substrings import Substrings

_ROUND = 20_000  # the most words that are drawn at once
_FRUITLESS_ROUNDS = 40  # in a row, before giving up
_STEEPEST = 24.0  # the largest tilt, either way
_ON_TARGET = 0.25  # a mean penalty this close to its target ends the search for a tilt
_NEAR = 2.0  # a mean penalty this close to the band gives enough draws inside it
_LENGTH_BOUNDS = (30, 60, 120)


@dataclass(frozen=True)
class Conditions:
    """What the words must be like. `Model.sample` describes each."""

    pattern: str | None
    length: int | tuple[int, int] | None
    penalty: tuple[float, float] | None
    exclude: Iterable[str]
    distinct: bool


def sample(
    model: Scorer, count: int, seed: int | None, conditions: Conditions, marks: bool
) -> list[str]:
    """Words from the model's distribution, given that they meet the conditions."""
    pattern, length, penalty = conditions.pattern, conditions.length, conditions.penalty
    if count < 0 or (seed is not None and seed < 0):
        raise InputError("the number of words and the seed cannot be negative")
    limits.check(count, limits.SAMPLES, "words to sample", "draw them in several runs")
    random, encoding = np.random.default_rng(seed), model.encoding
    shortest, longest = _length_range(length, model.longest)
    banned = _Banned(conditions.exclude, model)
    plain = length is None and penalty is None and pattern is None
    proposal = _ProposalDistribution(model, shortest, longest, plain)
    if pattern is not None:
        proposal.restrict(matching(encoding, pattern))
    accept = None if penalty is None else proposal.tilt_to_band(*penalty, random)

    words: list[str] = []
    size, fruitless = min(max(2 * count, 1000), _ROUND), 0
    while len(words) < count:
        batch = proposal.partition().sample(size, random)
        drawn, before = encoding.written(batch).words(), len(words)
        spelled = encoding.spell(batch, marks)
        kept = proposal.admits(batch) if accept is None else proposal.admits(batch) & accept(batch)
        wasted = [index for index, word in enumerate(drawn) if word in banned]
        for index in np.flatnonzero(kept):
            if drawn[index] not in banned:
                words.append(spelled[index])
                if conditions.distinct:
                    banned.exact.add(drawn[index])
        fruitless = fruitless + 1 if len(words) == before else 0
        if fruitless > _FRUITLESS_ROUNDS:
            raise _too_few(words)
        # If most draws are banned, take those words out of the machine.
        if len(words) < count and len(wasted) > size // 2:
            try:
                proposal.restrict(_avoiding(batch.take(np.array(wasted)), model))
                proposal.partition()
            except InputError:
                raise _too_few(words) from None
        size = min(2 * size, _ROUND)
    return words[:count]


def _too_few(words: list[str]) -> InputError:
    found = plural(len(words), "word was", "words were")
    return InputError(f"only {found} found; loosen the conditions")


class _ProposalDistribution:
    """What words are drawn from: the machine, restricted, with q ∝ p × exp(tilt × penalty)."""

    def __init__(self, model: Scorer, shortest: int, longest: int | None, plain: bool) -> None:
        self.model, self.shortest, self.longest = model, shortest, longest
        self.machine, self.tilt = model.distribution(), 0.0
        self._partition = model.partition() if plain else None
        self._filters: list[Table] = []

    def restrict(self, allowed: WeightedAcceptor) -> None:
        """Keep to the words that a machine accepts: in the draw, or after it for a huge model."""
        try:
            self.machine, self._partition = self.machine.intersect(allowed), None
        except LimitError:
            self._filters.append(allowed.table)

    def admits(self, batch: Batch) -> Array:
        """Whether each drawn word meets the conditions that were left until after the draw."""
        rejected = [table.rejects(batch) for table in self._filters]
        return ~np.any([np.zeros(len(batch), bool), *rejected], axis=0)

    def partition(self) -> PathSums:
        if self._partition is None:
            table, weights = self.machine.table, self.machine.weights
            if self.tilt:
                weights = weights - self.tilt * self._penalties()
            self._partition = PathSums.of(
                WeightedAcceptor(table, weights), self.longest, self.shortest
            )
        return self._partition

    def _penalties(self) -> Array:
        """Each arc's share of the penalty, which leaves out any price of length."""
        costs = self.model.column_costs(self.machine.table)
        return np.nan_to_num(self.machine.weights - costs, posinf=0)

    def tilt_to_band(
        self, low: float, high: float, random: np.random.Generator
    ) -> Callable[[Batch], Array]:
        """Tilt the weights until the mean penalty is in the band, however rare the band is.

        Returns the rejection step. It keeps a draw in the band with the probability
        exp(-tilt × (penalty - target)), which undoes the tilt exactly.
        """
        if not low <= high:
            raise InputError("the penalty band is empty; give its lower end first")
        encoding = self.model.encoding
        # With several parses a path outweighs its word by no fixed amount, so only an upward
        # tilt can be undone.
        lowest = 0.0 if encoding.positions and encoding.onsets is None else -_STEEPEST
        target = min(max(self._mean_penalty(), low), high)
        if not self._tilt_to(target, lowest) and self.longest is None and self.tilt < 0:
            # Only long words score so low, and a tilt towards them has no finite total.
            for bound in _LENGTH_BOUNDS:
                self.longest = bound
                if self._tilt_to(target, lowest):
                    break
            notify(f"the words have at most {self.longest} segments; `length` sets another bound")

        def accept(batch: Batch) -> Array:
            scores = self.model.penalties(encoding.annotate(encoding.written(batch)))
            log_acceptance = -self.tilt * (self.model.penalties(batch) - target)
            log_uniform = -random.exponential(size=len(batch))
            return (low <= scores) & (scores <= high) & (log_uniform < log_acceptance)

        return accept

    def _tilt_to(self, target: float, lowest: float) -> bool:
        """Bisect for the tilt whose mean penalty is near a target, and say if there is one."""
        self.tilt, self._partition = 0.0, None
        mean = self._mean_penalty()
        safe, beyond = 0.0, (_STEEPEST if target > mean else lowest)
        # Upwards, the mean grows fast just before the total diverges. Downwards it may never.
        finest = 0.2 if self.longest is None and target < mean else 1e-4
        while abs(mean - target) >= _ON_TARGET and abs(beyond - safe) > finest:
            self.tilt, self._partition = (safe + beyond) / 2, None
            try:
                reached = self._mean_penalty()
            except DivergenceError:
                beyond = self.tilt
                continue
            if abs(reached - target) < _ON_TARGET:
                return True
            if (reached < target) == (mean < target):
                safe, mean = self.tilt, reached
            else:
                beyond = self.tilt
        self.tilt, self._partition = safe, None
        return abs(mean - target) < _NEAR

    def _mean_penalty(self) -> float:
        return float((self.partition().expected() * self._penalties()).sum())


def _length_range(length: int | tuple[int, int] | None, most: int | None) -> tuple[int, int | None]:
    if length is None:
        return 1, most
    shortest, longest = length if isinstance(length, tuple) else (length, length)
    check_length(shortest)
    check_length(longest)
    if shortest > min(longest, most or longest):
        raise InputError(f"the model has no words of {shortest} to {longest} segments; change it")
    return shortest, min(longest, most or longest)


class _Banned:
    """Words to leave out, however they were written. A word without stress bans every stress."""

    def __init__(self, words: Iterable[str], model: Scorer) -> None:
        if isinstance(words, str):
            raise InputError("exclude takes a list of words, or fsa.read_lexicon(path)")
        reader = replace(model.reader, stress="open")
        listed = retold(as_lexicon(words).with_variants(model.inventory.segments), reader).words
        reading, choices = reader.attempt(listed), reader.tokens.choices
        if reading.problems:
            notify(
                f"{len(reading.problems):,} of the words to exclude, such as "
                f"{quote(listed[min(reading.problems)])}, are not written in the model's segments, "
                "so they exclude nothing"
            )
        self._bases = model.inventory.base_labels
        self.exact: set[tuple[int, ...]] = set()
        self._open: dict[tuple[int, ...], list[list[tuple[int, ...]]]] = defaultdict(list)
        mark = reader.tokens.mark
        for index, word in enumerate(reading.batch.without(mark).words()):
            if index in reading.problems:
                continue
            if max(word) < mark:
                self.exact.add(word)
            else:
                options = [choices[token] for token in word]
                self._open[tuple(self._bases[labels[0]] for labels in options)].append(options)

    def __contains__(self, word: tuple[int, ...]) -> bool:
        if word in self.exact:
            return True
        if not self._open:
            return False
        alike = self._open.get(tuple(self._bases[label] for label in word), [])
        return any(all(map(tuple.__contains__, options, word)) for options in alike)


def _avoiding(batch: Batch, model: Scorer) -> WeightedAcceptor:
    """The machine that accepts everything but these words, in any of their readings."""
    trie, ends = Trie.of(Substrings.of(model.encoding.written(batch)))
    listed = trie.to_table(ends, len(model.inventory)).next
    # The complement: every other string goes to a sink state, and the final states change places.
    next = np.pad(listed, ((0, 1), (0, 0)), constant_values=BLOCKED)
    is_final = next[:, 0] == 0
    next[next == BLOCKED] = len(listed)
    next[:, 0] = np.where(is_final, BLOCKED, 0)
    return WeightedAcceptor.accepting(Table(model.encoding.segment_labels, next))
