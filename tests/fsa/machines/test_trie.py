import numpy as np
import pytest

from fsa.machines.trie import DEAD, ROOT, Trie, first_of_each
from fsa.words.batch import Batch
from fsa.words.substrings import Substrings


def random_words(seed, labels, count):
    random = np.random.default_rng(seed)
    return [tuple(random.integers(1, labels + 1, random.integers(5))) for _ in range(count)]


@pytest.mark.parametrize("labels", [1, 3, 63, 200])
@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("cells", [0, 10**6])
def test_a_trie_has_one_state_for_each_prefix(labels, step, cells, monkeypatch):
    monkeypatch.setattr("fsa.machines.ranks._LARGEST_TABLE", cells)
    words = random_words(0, labels, 300)
    trie, ends = Trie.of(Substrings.of(Batch.of(words), step))
    prefixes = {word[::step][:end] for word in words for end in range(5)}
    states = {p: ROOT + i for i, p in enumerate(sorted(prefixes, key=lambda p: (len(p), p)))}
    assert ends.tolist() == [states[word[::step]] for word in words]
    others = words + random_words(1, labels + 5, 300)
    walked = trie.walk(Substrings.of(Batch.of(others), step))
    assert walked.tolist() == [states.get(word[::step], DEAD) for word in others]


def test_stretches_read_either_way():
    stretches = Substrings(np.arange(9), np.array([1, 5, 4]), np.array([3, 0, 2]))
    assert stretches.batch().words() == [(1, 2, 3), (), (4, 5)]
    assert stretches.reversed().batch().words() == [(3, 2, 1), (), (5, 4)]
    assert sorted(first_of_each(Batch.of([(1, 2), (1,), (1, 2)]))) == [0, 1]


def test_a_tries_table_accepts_just_its_strings():
    words, others = random_words(0, 3, 40), random_words(1, 4, 200)
    trie, ends = Trie.of(Substrings.of(Batch.of(words)))
    rejected = trie.to_table(ends, 4).rejects(Batch.of(others))
    assert rejected.tolist() == [word not in words for word in others]
