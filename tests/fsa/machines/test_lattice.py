"""Lattices against a list of all their paths, with the loops compiled and not."""

from collections import Counter
from itertools import product

import numpy as np
import pytest

from fsa import limits, loops
from fsa.arrays import offsets
from fsa.machines.lattice import FINAL, Lattice
from fsa.machines.readings import LazyProduct
from fsa.machines.table import BLOCKED, Table
from fsa.machines.weighted import WeightedAcceptor
from fsa.words.batch import Batch
from helpers import refuses

pytestmark = pytest.mark.usefixtures("both_ways")


def random_lattice(seed, items=6, scale=1.0):
    """Some states have no arc or cannot be reached, and some arcs weigh inf."""
    random = np.random.default_rng(seed)
    sizes, degrees, targets = random.integers(1, 7, items), [], []
    for first, size in zip(offsets(sizes), sizes, strict=False):
        for state in range(first, first + size):
            degrees.append(random.choice(4, p=[0.1, 0.2, 0.4, 0.3]))
            targets += [*random.choice([*range(state + 1, first + size), FINAL], degrees[-1])]
    weights = np.where(random.random(len(targets)) < 0.1, np.inf, random.normal(size=len(targets)))
    arcs = offsets(np.array(degrees)), np.array(targets, np.intp), np.arange(len(targets))
    return Lattice(offsets(sizes)[:-1], *arcs), scale * weights


def all_paths(lattice, state):
    if state == FINAL:
        return [()]
    arcs = range(lattice.bounds[state], lattice.bounds[state + 1])
    return [(arc, *rest) for arc in arcs for rest in all_paths(lattice, lattice.targets[arc])]


def listed(paths):
    return [*map(tuple, np.split(paths.arcs, np.cumsum(paths.lengths))[:-1])]


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("scale", [1, 2_000])
def test_totals_and_posteriors(seed, scale):
    lattice, weights = random_lattice(seed, scale=scale)
    totals, posteriors = [], np.zeros(len(weights))
    for start in lattice.starts:
        costs = {path: weights[[*path]].sum() for path in all_paths(lattice, start)}
        totals.append(-np.logaddexp.reduce([-np.inf, *(-cost for cost in costs.values())]))
        for path, cost in costs.items():
            posteriors[[*path]] += np.exp(totals[-1] - cost) if cost < np.inf else 0
    assert lattice.total(weights) == pytest.approx(totals)
    assert lattice.posteriors(weights)[1] == pytest.approx(posteriors)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("k", [1, 3, 1_000])
def test_the_k_best_paths(seed, k):
    lattice, weights = random_lattice(seed)
    best = lattice.best(weights, k)
    for item, start in enumerate(lattice.starts):
        every, rows = all_paths(lattice, start), np.flatnonzero(best.owners == item)
        found = [listed(best)[row] for row in rows]
        assert len(set(found)) == len(found) and set(found) <= set(every)
        least = sorted(weights[[*path]].sum() for path in every)[:k]
        assert best.sums(weights)[rows] == pytest.approx(least)


@pytest.mark.parametrize("seed", range(3))
def test_samples_come_in_the_paths_proportions(seed):
    lattice, weights = random_lattice(seed)
    drawn, totals = lattice.sample(weights, 4_000, np.random.default_rng(0)), lattice.total(weights)
    counts = Counter(listed(drawn))
    assert set(drawn.owners) == set(np.flatnonzero(totals < np.inf))
    for item in set(drawn.owners):
        for path in all_paths(lattice, lattice.starts[item]):
            chance = np.exp(totals[item] - weights[[*path]].sum())
            assert counts[path] / 4_000 == pytest.approx(chance, abs=0.03 if chance else 0)


def test_more_paths_than_a_float_can_count():
    targets = np.repeat([*range(1, 1_000), FINAL], 5)
    lattice = Lattice(np.zeros(1, int), 5 * np.arange(1_001), targets, targets)
    totals, posteriors = lattice.posteriors(np.zeros(5_000))
    assert totals == pytest.approx([-1_000 * np.log(5)]) and posteriors == pytest.approx(0.2)


def random_machines(random):
    machines = []
    for states in 1, 4, 9:
        next = random.integers(states, size=(states, 4))
        next[:, 0], blocked = 0, random.random(next.shape) < 0.08
        weights = np.where(blocked, np.inf, random.normal(size=next.shape))
        table = Table(np.arange(4), np.where(blocked, BLOCKED, next))
        machines.append(WeightedAcceptor(table, weights))
    return machines


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("room", [4, 1_024])
def test_composition_has_a_path_for_each_reading(seed, room, monkeypatch):
    monkeypatch.setattr("fsa.machines.readings._ROOM", room)
    random = np.random.default_rng(seed)
    machines, readings = random_machines(random), [(0,), (1,), (2,), (3,), (1, 3), (1, 2, 3), ()]
    words = [
        random.choice(7, size, p=[0, *[0.19] * 5, 0.05]) for size in random.integers(6, size=30)
    ]
    lazy, batch = LazyProduct.of(machines), Batch.of(words)
    totals, best = lazy.total(batch, readings), lazy.best(batch, readings)
    assert lazy.total_by_lattice(batch, readings) == pytest.approx(totals)
    for row, word in enumerate(words):
        each = Batch.of(product(*(readings[code] for code in word)))
        weights = np.append(sum(machine.score(each) for machine in machines), np.inf)
        assert totals[row] == pytest.approx(-np.logaddexp.reduce(-weights))
        if totals[row] < np.inf:
            assert best.words()[row] == each.words()[weights.argmin()]


@pytest.mark.parametrize("weight", [-250, -40, 40, 250, 5_000])
def test_the_fused_sum_leaves_extreme_weights_to_the_lattice(weight):
    table = Table(np.arange(3), np.zeros((1, 3), int))
    lazy = LazyProduct.of([WeightedAcceptor(table, np.array([[0, weight, weight + 1.0]]))])
    sizes = np.array([1, 2, 3, 9, 40])
    found = lazy.total(Batch.of([1] * size for size in sizes), [(0,), (1, 2)])
    assert found == pytest.approx(sizes * (weight - np.log1p(np.exp(-1))))


def test_the_fused_sum_leaves_a_crowd_of_paths_to_the_lattice():
    states = 1 << 13  # the machine recalls the last 13 labels
    next = np.pad((2 * np.arange(states)[:, None] + [0, 1]) % states, ((0, 0), (1, 0)))
    lazy = LazyProduct.of([WeightedAcceptor.accepting(Table(np.arange(3), next))])
    found = lazy.total(Batch.of([[1] * 13, [1] * 2]), [(0,), (1, 2)])
    assert found == pytest.approx(-np.log(2) * np.array([13, 2]))


def test_a_word_with_too_many_readings_is_refused(monkeypatch):
    monkeypatch.setattr("fsa.machines.readings._ROOM", 4)
    monkeypatch.setattr(limits, "ARCS", 4)
    lazy = LazyProduct.of([WeightedAcceptor.accepting(Table(np.arange(3), np.zeros((1, 3), int)))])
    with refuses("too many arcs for one word's readings"):
        lazy.best(Batch.of([[1] * 50]), [(0,), (1, 2)])


def test_a_loop_is_compiled_only_once_the_work_pays_for_it(monkeypatch):
    def double(number):
        return 2 * number

    monkeypatch.setattr(loops, "BUDGET", 100)
    monkeypatch.setattr(loops, "_spent", 0)
    # With no folder to keep it in, the compiled loop still runs.
    monkeypatch.setattr("numba.core.caching.CacheImpl._locator_classes", [])
    assert loops.fast(double, 60) is double
    compiled = loops.fast(double, 60)
    assert compiled is not double and compiled(4) == 8


def test_a_loop_runs_when_the_disk_has_no_room_for_its_compiled_form(monkeypatch):
    def halve(number):
        return number // 2

    def fail(*_):
        raise OSError("No space left on device")

    monkeypatch.setattr("numba.core.caching.Cache.save_overload", fail)
    assert loops.fast(halve, 1)(8) == 4


@pytest.mark.parametrize("weights", [[1.0], [1, np.nan], [1, -np.inf]])
def test_weights_that_do_not_fit_are_refused(weights):
    lattice = Lattice(np.zeros(1, int), np.array([0, 2]), np.full(2, FINAL), np.arange(2))
    for operation in lattice.total, lattice.best:
        with pytest.raises(ValueError, match="one weight for each arc"):
            operation(np.array(weights))
    assert lattice.best(np.array([2.0, 1.0]), 10**30).arcs.tolist() == [1, 0]
