"""Noisy Harmonic Grammar (Boersma and Pater 2016): Gaussian noise is added to each weight.

As in Praat's HarmonicGrammar strategy, a weight may then be below 0. A candidate wins within a cone
of weights, so its probability is a multivariate normal integral, as in a multinomial probit model.
It is found by conditional Monte Carlo. Noise along one line into the cone is integrated exactly,
and noise z across the line is averaged over a fixed, scrambled Sobol' sequence:

    P = E_z Φ(min over rivals r of the margin, wall_r · weights + sideways_r · z)

With two candidates there is no z, and P is exact.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from fsa import limits
from fsa.arrays import Array, log_softmax, log_sum_exp, offsets
from fsa.inequalities import shortest_solution

_CELLS = 1 << 20  # of (candidates, rivals, lines) at a time
_LOG_ZERO = -1e9  # finite, so that a count of 0 times it is 0


class _Cones(NamedTuple):
    """Candidates with the same number of rivals.

    Attributes:
        rows: (candidates,) Their rows.
        walls: (candidates, rivals, constraints) The differences in violations, scaled so that each
            margin rises by 1 along the line.
        sideways: (candidates, rivals, dimensions) How noise across the line moves each margin.
    """

    rows: Array
    walls: Array
    sideways: Array


class NoisyHarmony:
    """Each candidate's chance of winning. `blocks` are (rows, constraints), no two rows alike."""

    def __init__(self, blocks: Sequence[Array]) -> None:
        sizes = np.array(list(map(len, blocks)))
        pairs = int(sizes @ (sizes - 1))
        cure = "list fewer candidates, or use another framework"
        limits.check(pairs, limits.NOISY_RIVALS, "pairs of rivals for Noisy HG", cure)
        self._starts, self._owners = offsets(sizes)[:-1], np.repeat(np.arange(len(sizes)), sizes)
        self.possible = np.repeat(sizes == 1, sizes)
        self._sure = self.possible.copy()
        found = defaultdict(list)
        for start, block in zip(self._starts, blocks, strict=True):
            if len(block) == 1:
                continue
            for row in range(len(block)):
                if cone := _cone(np.delete(block, row, axis=0) - block[row]):
                    found[len(block)].append((start + row, *cone))
                    self.possible[start + row] = True
        self._cones = [_Cones(*map(np.array, zip(*same, strict=True))) for same in found.values()]
        dimensions = max((cones.sideways.shape[2] for cones in self._cones), default=0)
        self._lines = _normal_points(dimensions, pairs)
        # The sample puts faint kinks in the likelihood.
        self.precision = 1e-7 if dimensions else 1e-12

    def log_probabilities(self, values: Array) -> Array:
        """`values` are each tableau's weights, (tableaux, constraints), in units of the noise."""
        from scipy.special import log_ndtr

        logs = np.where(self._sure, 0, _LOG_ZERO)
        slopes = np.zeros((len(logs), values.shape[1]))
        for cones in self._cones:
            dimensions = cones.sideways.shape[2]
            lines = self._lines[:dimensions] if dimensions else self._lines[:0, :1]
            step = max(1, _CELLS // (cones.walls.shape[1] * lines.shape[1]))
            for first in range(0, len(cones.rows), step):
                rows, walls, sideways = (part[first : first + step] for part in cones)
                # (candidates, rivals, lines), as is `is_active`
                margins = sideways @ lines + walls @ values[self._owners[rows], :, None]
                least = margins.min(axis=1)  # (candidates, lines)
                firsts = np.arange(len(rows)) * lines.shape[1]
                total = log_sum_exp(log_ndtr(least).ravel(), firsts)[:, None]
                logs[rows] = total[:, 0] - np.log(lines.shape[1])
                # ∂ log P / ∂ least, capped where both of its terms have lost their digits.
                densities = np.exp(np.minimum(-(least**2) / 2 - total, 50)) / np.sqrt(2 * np.pi)
                is_active = margins == least[:, None]  # the wall that binds, or those that tie
                by_margin = np.einsum("crl,cl->cr", is_active, densities / is_active.sum(axis=1))
                slopes[rows] = np.einsum("cr,crk->ck", by_margin, walls)
        logs = log_softmax(logs, self._starts)  # the estimates add up to 1 only roughly
        means = np.add.reduceat(slopes * np.exp(logs)[:, None], self._starts)
        self._slopes = slopes - means[self._owners]
        return logs

    def slopes(self) -> Array:
        """The Jacobian of the log probabilities last found, (candidates, constraints)."""
        return self._slopes

    def gradient(self, counts: Array) -> Array:
        """That of Σ count × log probability, (tableaux, constraints)."""
        return np.add.reduceat(self._slopes * counts[:, None], self._starts)


def _cone(differences: Array) -> tuple[Array, Array] | None:
    """A candidate's walls and their sideways movement, or None if no weights at all pick it."""
    walls = differences / np.linalg.norm(differences, axis=1, keepdims=True)
    line: Any = walls[0] if len(walls) == 1 else shortest_solution(walls, np.ones(len(walls)))
    if line is None:
        return None
    line = line / np.linalg.norm(line)
    walls = walls / (walls @ line)[:, None]
    directions, lengths, _ = np.linalg.svd(walls - line, full_matrices=False)
    return walls, (directions * lengths)[:, : min(walls.shape) - 1]


def _normal_points(dimensions: int, pairs: int) -> Array:
    """Evenly spread standard normal points, (dimensions, lines): more where they cost little."""
    if not dimensions:
        return np.zeros((0, 1))
    from scipy.special import ndtri
    from scipy.stats.qmc import Sobol

    power = int(np.clip(np.log2(4e6 / pairs), 10, 14))
    # Points lie on a grid of 2⁻³⁰. Half a step keeps them off 0, whose quantile is infinite.
    return ndtri(Sobol(dimensions, seed=0).random_base2(power) + 2.0**-31).T.copy()
