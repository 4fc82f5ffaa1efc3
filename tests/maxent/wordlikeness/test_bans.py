from itertools import product

import numpy as np
import pytest

import fsa
import maxent
from fsa.machines.sums import diverges
from fsa.machines.table import Table
from fsa.machines.weighted import WeightedAcceptor
from fsa.words.batch import Batch
from helpers import refuses, strings

SEGMENTS = ["p", "t", "k", "s", "l", "n", "a", "i", "u"]


@pytest.fixture(scope="module")
def words():
    """Words of one to three syllables. Only n and s are codas, and no consonant is doubled."""
    random = np.random.default_rng(0)
    onsets, codas = ["p", "t", "k", "s", "l", "n", "p l", "k l"], ["", "", "n", "s"]

    def syllable():
        return " ".join(random.choice(part) for part in (onsets, ["a", "i", "u"], codas))

    drawn = {" ".join(syllable() for _ in range(random.integers(1, 4))) for _ in range(3000)}
    drawn = {" ".join(word.split()) for word in drawn}
    return sorted(word for word in drawn if "n n" not in word and "s s" not in word)


@pytest.fixture(scope="module")
def model(words):
    return maxent.fit_wordlikeness(words, bans=True)


def test_every_short_word_with_a_gap_is_past_99_percent_of_real_ones(model, words):
    real = model.score(words, violations=True)
    assert not real.gaps.any()
    scores = model.score(strings(5, SEGMENTS), violations=True).set_index("word")
    assert scores.gaps[["t l a", "l p a", "p a k", "p a n s", "p a n n a"]].all()
    assert scores.penalty[scores.gaps > 0].min() > np.percentile(real.penalty, 99, method="lower")


def test_a_gap_is_named_as_the_fault(model):
    faults = maxent.score(["t l a", "p a k", "p a n n a"], model, faults=True).fault
    assert faults.tolist() == ["starts with t l", "ends in k", "has n n"]


def test_violations_say_why_an_english_word_is_bad(run):
    header, row = run("score", "B N IH1 K", "--violations").rows
    said = dict(zip(header, row, strict=True))
    assert said["fault"] == "starts with B N" and float(said["gaps"]) > 0


def test_probabilities_add_up_to_one(model):
    listed = np.exp(model.score(strings(4, SEGMENTS)).logprob).sum()
    assert model.partition().log_z == pytest.approx(model.log_z)
    drawn = np.mean([word.count(" ") < 4 for word in model.sample(50_000, seed=0)])
    assert drawn == pytest.approx(listed, abs=0.01)


def test_show_lists_only_the_arcs_that_ban(model):
    shown = model.show()
    assert (shown.weight[shown.tier == "gaps"] > 0).all()
    assert "# t/onset l/onset" in shown.constraint[shown.tier == "gaps"].tolist()


def test_a_short_list_shows_no_gap(words):
    with pytest.warns(fsa.Notice, match="initial clusters that the list lacks are graded but not"):
        model = maxent.fit_wordlikeness(words[::40], bans=True)
    assert "gaps" not in model.show().tier.tolist()


def test_onsets_have_no_bans():
    with refuses("`bans` needs whole words"):
        maxent.fit_wordlikeness(["p", "t", "p l", "s t"], bans=True)


def random_machine(random, states):
    table = Table(np.arange(3), random.integers(states, size=(states, 3)).astype(np.int32))
    return WeightedAcceptor(table, random.normal(size=(states, 3)))


@pytest.mark.parametrize("seed", range(5))
def test_best_beginnings_and_endings_by_brute_force(seed):
    machine = random_machine(np.random.default_rng(seed), 5)
    beginnings, endings = np.full(5, np.inf), np.full(5, np.inf)
    for first in range(5):
        for path in (path for size in range(5) for path in product((1, 2), repeat=size)):
            state, weight = first, 0.0
            for label in path:
                weight += machine.weights[state, label]
                state = machine.table.next[state, label]
            endings[first] = min(endings[first], weight + machine.weights[state, 0])
            if first == 0:
                beginnings[state] = min(beginnings[state], weight)
    assert machine.best_beginnings(4) == pytest.approx(beginnings)
    assert machine.best_endings(4) == pytest.approx(endings)


@pytest.mark.parametrize("seed", range(5))
def test_a_products_arcs_are_traced_to_a_factor(seed):
    random = np.random.default_rng(seed)
    one, other = random_machine(random, 4), random_machine(random, 3)
    table = one.intersect(other).table
    batch = Batch.of([list(path) for path in product((1, 2), repeat=5)])
    assert (table.arcs_of(one.table).take(table.paths(batch)) == one.table.paths(batch)).all()


@pytest.mark.parametrize("seed", range(20))
def test_divergence_is_proved_only_where_the_spectral_radius_is_past_one(seed):
    random = np.random.default_rng(seed)
    matrix = random.random((6, 6)) * (random.random((6, 6)) < 0.5) + np.eye(6) / 10
    matrix /= abs(np.linalg.eigvals(matrix)).max()
    assert diverges(1.5 * matrix) and not diverges(0.99 * matrix)
