"""What a constraint would add to the log-likelihood, and how much pays for one."""

from __future__ import annotations

import numpy as np

from fsa.arrays import Array

LEAST_GAIN_PER_WORD = 0.0005


def least_gain(classes: int, length: int, words: float) -> float:
    """The gain that pays for a constraint.

    It is the log of the number of class sequences that the constraint was the best of, which
    chance alone seldom reaches: the risk inflation criterion (Foster and George 1994). It is never
    less than a fixed amount for each word.
    """
    return max(length * float(np.log(classes)), LEAST_GAIN_PER_WORD * words)


def gain(observed: Array, expected: Array, positions: float) -> Array:
    """The gain of Della Pietra, Della Pietra and Lafferty (1997), approximately, or 0 if O ≥ E.

    That is the rise in log-likelihood from fitting a constraint's weight with all others held.
    Here it is O ln(O/E) - O + E + (E - O)² / (2(N - E)), which treats violations as binomial
    among the N `positions` where one could end.
    """
    # The arrays are large, so they are updated in place.
    observed = np.minimum(observed, expected)
    rest = np.maximum(positions - expected, positions / 4)
    gap = expected - observed
    total = observed * np.log((observed + 1e-9) / (expected + 1e-9))
    total += gap
    gap *= gap
    gap /= 2 * rest
    return total + gap
