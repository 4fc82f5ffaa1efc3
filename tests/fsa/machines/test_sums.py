import numpy as np
import pytest
from scipy.sparse import csr_array

from fsa.machines.sums import DivergenceError, word_sums


def test_a_badly_scaled_sum_is_added_up_term_by_term():
    # A ring whose arcs each have the mass 1/2, but for a scale of each state's own.
    size = 3_000
    scales = np.exp(np.random.default_rng(0).uniform(-25, 25, size))
    targets = (np.arange(size) + 1) % size
    ring = csr_array((scales / scales[targets] / 2, (np.arange(size), targets)))
    assert word_sums(ring, scales) == pytest.approx(2 * scales, rel=1e-9)
    with pytest.raises(DivergenceError):
        word_sums(ring * 2.1, scales)
