"""Weights that make winners win: linear inequalities in the differences of violations."""

from functools import lru_cache

import numpy as np

from fsa.arrays import Array


def shortest_solution(rows: Array, margins: Array) -> Array | None:
    """The shortest x with `rows @ x >= margins`, or None if there is none.

    `rows` is (inequalities, unknowns). This is least-distance programming by non-negative least
    squares (Lawson and Hanson 1974), some 30 times as fast as a call to a linear programme. Its
    answer is checked, and the linear programme settles a doubtful one.
    """
    from scipy.optimize import linprog, nnls

    size = rows.shape[1]
    if not len(rows):
        return np.zeros(size)
    system, target = np.concatenate([rows.T, margins[None]]), _identity(size + 1)[-1]
    residual = system @ nnls(system, target, maxiter=100 * len(rows))[0] - target
    if abs(residual).max() < 1e-12:  # Farkas's lemma: some mix of the rows says that 0 ≥ 1
        return None
    if residual[-1] < 0:
        solution = residual[:-1] / -residual[-1]
        if (rows @ solution >= margins - 1e-4).all():
            return solution
    return linprog(np.zeros(size), A_ub=-rows, b_ub=-margins, bounds=(None, None)).x


def winning_weights(differences: Array) -> Array | None:
    """Weights of 1 or more that put each winner ahead by 1 or more, if there are any."""
    rows = np.concatenate([differences, _identity(differences.shape[1])])
    return shortest_solution(rows, np.ones(len(rows)))


@lru_cache(2)
def _identity(size: int) -> Array:
    return np.eye(size)
