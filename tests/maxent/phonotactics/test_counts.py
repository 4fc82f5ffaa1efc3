import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fsa.words.batch import Batch
from maxent.phonotactics.counts import OFF_TIER, ngram_counts, projected


@pytest.mark.parametrize("merged", [None, np.array([0, 1, 2, 1])])
@given(st.lists(st.lists(st.integers(1, 5), max_size=5), min_size=1), st.integers(1, 4))
def test_counts_are_those_of_a_window_over_each_padded_word(merged, words, order):
    values, weights = np.array([0, 1, OFF_TIER, 2, 3, 2]), np.arange(1.0, len(words) + 1)
    history = np.arange(4) if merged is None else merged
    expected = np.zeros([history.max() + 1] * (order - 1) + [4])
    for word, weight in zip(words, weights, strict=True):
        padded = [0] * (order - 1) + [values[label] for label in word if label != 2] + [0]
        for end in range(order - 1, len(padded)):
            expected[*history[padded[end - order + 1 : end]], padded[end]] += weight
    found = ngram_counts(projected(Batch.of(words), values), weights, order, 4, merged)
    assert np.array_equal(found, expected)
