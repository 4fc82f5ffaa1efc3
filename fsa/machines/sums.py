"""Exact sums over all the words of a cyclic machine: log Z, expected arc counts, and samples.

This is the forward-backward algorithm. With no bound on length, each pass is a linear system, as in
Lehmann (1977) and Eisner (2002), which is solved directly or by GMRES. `Lattice` sums acyclic ones.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from fsa import limits
from fsa.arrays import Array
from fsa.errors import InputError
from fsa.machines.table import Table
from fsa.machines.weighted import WeightedAcceptor
from fsa.threads import one_thread
from fsa.words.batch import Batch

_DENSE_STATES = 300  # up to this size, a direct solution is quickest
_MOST_TERMS = 500  # enough for terms that fall by a tenth at each step
_POWER_STEPS = 20
EXACT = 1e-12


class DivergenceError(InputError):
    """The sum over words is not a positive, finite number."""


def transitions(table: Table, masses: Array) -> Any:
    """The sparse (state × state) matrix of the masses on a table's arcs, word ends left out."""
    from scipy.sparse import csr_array

    rows = np.arange(len(table) + 1, dtype=np.int32) * (table.width - 1)
    targets = np.maximum(table.next[:, 1:], 0).ravel()
    return csr_array((masses[:, 1:].flatten(), targets, rows), shape=(len(table), len(table)))


@one_thread()
def path_sums(
    matrix: Any, values: Array, check: bool = True, patient: bool = False, tolerance: float = EXACT
) -> Array:
    """Σₙ matrixⁿ · values: for each state, the mass of its paths of every length.

    Args:
        matrix: The sparse or dense (states, states) matrix of the arcs' masses, none negative.
        values: What a path is worth for ending in each state: (states,), or (states, sums) for
            several sums at once.
        check: Whether to prove that the sum is finite, where that is not known.
        patient: Whether to solve directly, which may be slow, if iteration does not settle.
        tolerance: The relative error allowed in the equation sums = values + matrix · sums.

    Raises:
        DivergenceError: The sum is infinite, or did not settle.
    """
    sums = _solve(matrix, values, tolerance, patient)
    if np.isfinite(sums).all() and (not check or _is_finite(matrix, sums, patient)):
        return np.maximum(sums, 0) if values.min() >= 0 else sums
    raise DivergenceError(
        "the words' scores do not add up to a finite total over all lengths; give `max_length`"
    )


def word_sums(matrix: Any, values: Array, check: bool = True, tolerance: float = EXACT) -> Array:
    """`path_sums` for (states,) values of which none is negative, however large the masses are.

    Where arcs' masses differ by many powers of ten, rounding defeats the solver. The series itself
    has no negative term and so loses nothing, but it is slower.
    """
    try:
        return path_sums(matrix, values, check, tolerance=tolerance)
    except DivergenceError:
        sums = term = values
        for _ in range(_MOST_TERMS):
            term = matrix @ term
            sums = sums + term
            if not term.max() < 1e200:
                break
            if (term <= 1e-16 * sums).all():
                return sums
        raise


def diverges(matrix: Any) -> bool:
    """Whether power iteration proves Σₙ matrixⁿ infinite, by an x ≥ 0 with matrix · x ≥ x ≠ 0."""
    masses = np.ones(matrix.shape[0])
    for _ in range(_POWER_STEPS):
        masses += matrix @ masses
        masses /= masses.max()
    for _ in range(_POWER_STEPS):
        if not (shrinks := matrix @ masses < masses).any():
            return bool(masses.any())
        masses[shrinks] = 0
    return False


def _is_finite(matrix: Any, sums: Array, patient: bool) -> bool:
    """Whether Σₙ matrixⁿ is finite, as it is just if some x > 0 has matrix · x < x.

    That is the Collatz-Wielandt bound on the spectral radius. The equations have a solution even
    where the sum is infinite. Where it is finite, that solution is often itself such an x.
    """
    if (abs(matrix @ sums) < (1 - 1e-9) * sums).all():
        return True
    size = len(sums)
    proof = _solve(matrix, np.ones(size), 0.01 / size**0.5, patient)
    return bool((abs(matrix @ proof) < proof).all())


def _solve(matrix: Any, values: Array, tolerance: float, patient: bool) -> Array:
    """The x with x = values + matrix · x, or NaN."""
    size = len(values)
    with suppress(np.linalg.LinAlgError, RuntimeError):  # the system is singular
        if isinstance(matrix, np.ndarray):
            return np.linalg.solve(np.eye(size) - matrix, values)
        if size <= _DENSE_STATES:
            return np.linalg.solve(np.eye(size) - matrix.toarray(), values)
        from scipy.sparse import eye_array
        from scipy.sparse.linalg import LinearOperator, gmres, splu

        # A rough answer needs only single precision, which is twice as fast.
        precision = np.float32 if tolerance >= 1e-4 and values.ndim > 1 else np.float64
        scales = np.maximum(np.linalg.norm(values, axis=0), 1e-150)  # so that small sums count too
        step, side = (
            matrix.astype(precision, copy=False),
            (values / scales).astype(precision).ravel(),
        )
        system = LinearOperator(
            (side.size, side.size),
            lambda x: x - (step @ x.reshape(values.shape)).ravel(),
            dtype=precision,
        )
        restart = 80 if values.ndim == 1 else 12  # each step keeps a copy of all the values
        solution, failed = gmres(
            system, side, rtol=tolerance, restart=restart, maxiter=240 // restart
        )
        if not failed:
            return solution.reshape(values.shape) * scales
        if patient:
            return splu((eye_array(size) - matrix).tocsc()).solve(values.astype(float))
    return np.full(values.shape, np.nan)


@dataclass(frozen=True, eq=False)
class PathSums:
    """Forward and backward masses of a machine, scaled so that their products are probabilities.

    A mass is exp(-weight). At step t a word is in state q and takes column c with probability
    `forward[t, q] * masses[q, c] * backward[t, next[q, c]]`, or ends with probability
    `forward[t, q] * masses[q, 0] * ending[t]`. With unbounded length the last step stands for all
    later ones.

    Attributes:
        table: The machine's states and arcs.
        masses: (states, columns) The mass of each arc, for all the labels of its column together.
        log_z: The log of the total mass of all words.
        forward: (steps, states) The mass of the ways to reach each state.
        backward: (steps, states) The mass of the ways to end a word from each state.
        ending: (steps,) The scale for a word that ends at each step.
    """

    table: Table
    masses: Array
    log_z: float
    forward: Array
    backward: Array
    ending: Array

    @classmethod
    def of(
        cls,
        machine: WeightedAcceptor,
        longest: int | None = None,
        shortest: int = 1,
        tolerance: float = EXACT,
    ) -> PathSums:
        """Sum over the words of `shortest` to `longest` segments, or over all if that is None.

        `tolerance` is that of `path_sums`, which only the sum over all lengths needs.
        """
        table = machine.table
        with np.errstate(over="ignore", invalid="ignore", divide="ignore"):
            masses = np.exp(-machine.weights) * table.multiplicities
            matrix, stop = transitions(table, masses), masses[:, 0].copy()
            if longest is None:
                log_z, forward, backward, ending = _unbounded(matrix, stop, tolerance)
            else:
                check_length(longest)
                log_z, forward, backward, ending = _bounded(matrix, stop, shortest, longest)
        if not (np.isfinite(log_z) and np.isfinite(backward).all()):
            raise DivergenceError(
                "no word of those lengths has a usable score; check the lengths and the weights"
            )
        return cls(table, masses, log_z, forward, backward, ending)

    @classmethod
    def of_pdfa(cls, machine: WeightedAcceptor) -> PathSums:
        """For sampling a machine that is normalised at every state, where no sum is needed."""
        ones = np.ones((1, len(machine.table)))
        masses = np.exp(-machine.weights) * machine.table.multiplicities
        return cls(machine.table, masses, 0.0, ones * np.nan, ones, np.ones(1))

    @classmethod
    def of_finite(cls, machine: WeightedAcceptor) -> PathSums:
        """For sampling a machine whose sum is known to be finite, with no forward pass or proof."""
        masses = np.exp(-machine.weights) * machine.table.multiplicities
        matrix = transitions(machine.table, masses)
        log_z, backward, ending = _backward(matrix, masses[:, 0].copy(), check=False)
        return cls(machine.table, masses, log_z, backward * np.nan, backward, ending)

    def expected(self) -> Array:
        """How often one word is expected to take each arc, as a (state × column) matrix."""
        forward, backward = self.forward.T.copy(), self.backward.T.copy()  # (states, steps)
        counts = np.empty_like(self.masses)
        block = max(1, 100_000 // (self.table.width * len(self.ending)))  # to stay in the cache
        for first in range(0, len(counts), block):
            rows = slice(first, first + block)
            onward = backward.take(self.table.next[rows], axis=0)  # (block, columns, steps)
            counts[rows] = (onward @ forward[rows, :, None])[..., 0]
        counts[:, 0] = forward @ self.ending
        return counts * self.masses

    def sample(self, count: int, random: np.random.Generator) -> Batch:
        """Independent words drawn exactly from the distribution, all a symbol at a time."""
        table = self.table
        # The labels column by column, and where each column's begin.
        labels = np.argsort(table.columns, kind="stable")
        firsts = np.cumsum(table.multiplicities) - table.multiplicities
        words, states = np.arange(count), np.zeros(count, np.intp)  # those not yet ended
        owners: list[Array] = []  # for each step, the words that drew a label
        drawn = []
        while len(words):
            limits.check(
                len(owners) - 1, limits.WORD_LENGTH, "segments in a sampled word", "give `length`"
            )
            step = min(len(owners), len(self.ending) - 1)
            distinct, index = np.unique(states, return_inverse=True)
            odds = self.masses[distinct] * self.backward[step][table.next[distinct]]
            odds[:, 0] = self.masses[distinct, 0] * self.ending[step]
            cumulative = np.cumsum(odds, axis=1)[index]  # (words, columns)
            points = random.random(len(words)) * cumulative[:, -1]
            columns = (cumulative <= points[:, None]).sum(axis=1)
            owners.append(words)
            drawn.append(labels[firsts[columns] + random.integers(table.multiplicities[columns])])
            words, states = words[columns > 0], table.next[states, columns][columns > 0]
        return Batch(np.concatenate(drawn)[np.argsort(np.concatenate(owners), kind="stable")])


def check_length(longest: int) -> None:
    """Refuse a maximum word length that is out of range."""
    if not 1 <= longest <= limits.WORD_LENGTH:
        raise InputError(f"a length must be from 1 to {limits.WORD_LENGTH:,}, not {longest}")


def _bounded(
    matrix: Any, stop: Array, shortest: int, longest: int
) -> tuple[float, Array, Array, Array]:
    """`log_z`, `forward`, `backward` and `ending`. `stop` is each state's mass of ending.

    Each step's forward masses are scaled to add up to 1, as in Rabiner (1989), against underflow.
    """
    forward, scales = np.zeros((longest + 1, len(stop))), np.ones(longest + 1)
    forward[0, 0], transposed = 1, matrix.T
    for step in range(1, longest + 1):
        reached = transposed @ forward[step - 1]
        scales[step] = reached.sum()
        forward[step] = reached / (scales[step] or 1)
    log_scales = np.cumsum(np.log(scales))
    log_scales[:shortest] = -np.inf
    log_z = float(np.logaddexp.reduce(log_scales + np.log(forward @ stop)))
    ending, backward = np.exp(log_scales - log_z), np.zeros_like(forward)
    for step in range(longest, 0, -1):
        backward[step - 1] = (stop * ending[step] + matrix @ backward[step]) / (scales[step] or 1)
    return log_z, forward, backward, ending


def _unbounded(matrix: Any, stop: Array, tolerance: float) -> tuple[float, Array, Array, Array]:
    """The same for words of any length."""
    log_z, backward, ending = _backward(matrix, stop, tolerance=tolerance)
    start = np.eye(1, len(stop))[0]
    later = word_sums(matrix.T, matrix.T @ start, check=False, tolerance=tolerance)
    return log_z, np.array([start, later]), backward, ending


def _backward(
    matrix: Any, stop: Array, check: bool = True, tolerance: float = EXACT
) -> tuple[float, Array, Array]:
    """The backward pass over all lengths. The first step stands apart, as no word is empty."""
    onward = word_sums(matrix, stop, check, tolerance)
    total = (matrix.T @ np.eye(1, len(stop))[0]) @ onward
    return float(np.log(total)), np.array([onward, onward]) / total, np.arange(2) / total
