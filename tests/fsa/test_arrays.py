import numpy as np
import pytest

from fsa.arrays import distinct, numbered_rows, places_in_runs


@pytest.mark.parametrize("kinds", [1, 7, 5000])
def test_distinct_keys_get_a_number_each(kinds):
    random = np.random.default_rng(kinds)
    keys = random.choice(random.integers(-(1 << 62), 1 << 62, kinds), 10_000)
    numbers, examples = distinct(keys)
    assert sorted(keys[examples]) == sorted(set(keys))
    assert np.array_equal(keys[examples][numbers], keys)


@pytest.mark.parametrize("width", [0, 1, 3, 200])
@pytest.mark.parametrize(("most", "kind"), [(1, np.uint8), (255, np.uint8), (1 << 31, np.int64)])
def test_rows_are_numbered_as_a_dictionary_would(width, most, kind):
    random = np.random.default_rng(width)
    table = random.choice([0, most], (5, width)).astype(kind)[random.integers(5, size=300)]
    for column in table.T:  # so that some rows differ in one cell alone, in any column
        column[random.integers(300)] = random.integers(most + 1)
    book = {}
    expected = [book.setdefault(tuple(row), len(book)) for row in table.tolist()]
    numbers, firsts = numbered_rows(iter(table.T), len(table))
    assert numbers.tolist() == expected
    assert firsts.tolist() == [expected.index(number) for number in range(len(book))]


def test_places_start_again_in_each_run():
    assert places_in_runs(np.array([0, 0, 0, 4, 7, 7])).tolist() == [0, 1, 2, 0, 0, 1]
