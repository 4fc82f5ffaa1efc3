"""A speller's parts against brute force, finite differences and pynini."""

import math
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np
import pynini
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import maxent
from fsa.machines.ranks import RankedSet
from fsa.machines.readings import Choices, LazyProduct
from fsa.machines.trie import ROOT
from fsa.spelling import letters
from fsa.spelling.contexts import VOWEL, Contexts
from fsa.spelling.cues import WEIGHT_UNIT, weigh_pairs
from fsa.spelling.pairs import AlignmentGrids, PairAlphabet
from fsa.words.batch import Batch
from maxent.fitting.adagrad import AdaGrad
from maxent.fitting.optimizer import optimize
from maxent.fitting.prior import Prior
from maxent.phonotactics.ngram import fit_sparse_ngram
from maxent.spelling import likelihood as crf
from maxent.spelling.alignment import align
from maxent.spelling.recipe import READING
from maxent.spelling.training import TransducerFit
from maxent.spelling.traits import Sound
from spelled_language import dictionary, spellings

words = st.lists(st.lists(st.integers(1, 3), min_size=1, max_size=4), min_size=1, max_size=5)


@cache
def noisy_speller():
    return maxent.fit_spellings(dictionary(300, noise=np.random.default_rng(0)))


@settings(max_examples=40)
@given(words, st.data(), st.integers(1, 3))
def test_a_grid_has_each_alignment_once(inputs, data, most):
    outputs = [[1] * data.draw(st.integers(0, 6)) for _ in inputs]
    grids = AlignmentGrids.of(Batch.of(inputs), Batch.of(outputs), most)
    paths = grids.lattice.best(np.zeros(len(grids.inputs)), 1000)
    sizes = np.split(grids.sizes(paths), np.cumsum(paths.lengths))
    found = sorted(
        (int(o), *own[:-1].tolist()) for o, own in zip(paths.owners, sizes, strict=False)
    )
    assert found == [
        (index, *cut)
        for index, word in enumerate(inputs)
        for cut in product(range(most + 1), repeat=len(word))
        if sum(cut) == len(outputs[index])
    ]


def test_known_pairs_align_first_and_any_words_align_at_last(both_ways):
    chunks = Batch.of([[], [1], [], [2, 3]])  # the end, 1:1, 2:nothing and 2:23
    pairs = PairAlphabet(np.array([0, 1, 2, 2]), chunks.labels, np.array([9, 5, 5, 5]))
    inputs, outputs = [[2, 1, 2], [1, 7], [1]], [[1, 2, 3], [1, 4], [1, 1, 1, 1, 1]]
    sizes = pairs.align(Batch.of(inputs), Batch.of(outputs))
    assert sizes.tolist() == [0, 1, 2, 0, 1, 1, 0, 5, 0]


def test_em_finds_the_pairs_that_made_the_words():
    made = {1: [1], 2: [2, 3], 3: [], 4: [4], 5: [1]}
    inputs = np.random.default_rng(0).integers(1, 6, (300, 5)).tolist()
    outputs = [[label for symbol in word for label in made[symbol]] for word in inputs]
    pairs, paths, kept = align(Batch.of([*inputs, [1]]), Batch.of([*outputs, [4] * 9]))
    assert dict(zip(pairs.inputs[1:], map(list, pairs.chunks.words()[1:]), strict=True)) == made
    assert kept.tolist() == list(range(300))
    assert pairs.output_of(paths).words() == list(map(tuple, outputs))


@given(words)
def test_contexts_read_what_their_names_say(inputs):
    batch, cv = Batch.of(inputs), np.array([0, VOWEL, 2, VOWEL])
    contexts = Contexts(batch, {"cv": cv}, np.flatnonzero(batch.labels))
    spots = [(word, i) for word in inputs for i in range(len(word))]

    def nth(items, n):
        return items[n] if 0 <= n < len(items) else 0

    def vowels(items):
        return [label for label in items if cv[label] == VOWEL]

    for name, read in {
        "symbol-2": lambda word, i: nth(word, i - 2),
        "cv+1": lambda word, i: cv[nth(word, i + 1)],
        "edge+2": lambda word, i: nth(word, 1),
        "edge-3": lambda word, i: nth(word[::-1], 2),
        "vowel+2": lambda word, i: nth(vowels(word[i + 1 :]), 1),
        "vowel-1": lambda word, i: nth(vowels(word[:i])[::-1], 0),
        "vowels+1": lambda word, i: len(vowels(word[i + 1 :])),
        "vowels-1": lambda word, i: len(vowels(word[:i])),
    }.items():
        assert contexts[name].tolist() == [read(*spot) for spot in spots], name


@pytest.mark.parametrize("order", [2, 3, 4])
def test_the_sparse_ngram_is_the_unfolded_one(order, both_ways):
    random = np.random.default_rng(order)
    texts = [" ".join(random.choice(list("abcd"), random.integers(1, 6))) for _ in range(80)]
    unfolded = maxent.fit_ngram(texts[:50], order=order)
    batch = unfolded.reader.read(texts)
    sparse = fit_sparse_ngram(batch.take(np.arange(50)), order, 5)
    with_empty_word = -np.log1p(-np.exp(-sparse.penalties(Batch.of([[]]))))
    expected = unfolded.penalties(batch) + with_empty_word
    assert sparse.penalties(batch) == pytest.approx(expected, rel=1e-5)


def by_brute_force(transducer, word):
    """Under each string of pairs, its weight, from the tries and the tables one arc at a time."""
    cues, batch = transducer.cues, Batch.of([word])
    contexts = Contexts(batch, cues.classes, np.arange(len(word)))
    bounds, local = np.append(0, np.cumsum(cues.sizes)).astype(int), []
    for position, symbol in enumerate(word):
        traits = Counter()
        for chain, trie, first in zip(cues.chains, cues.tries, cues.firsts, strict=False):
            arcs = zip(trie.sources.tolist(), trie.labels.tolist(), strict=True)
            arcs, state = {arc: target for target, arc in enumerate(arcs, 2)}, ROOT
            for name in chain:
                state = arcs.get((state, contexts[name][position]), 0)
                for entry in range(bounds[first + state], bounds[first + state + 1]):
                    traits[cues.traits[entry]] += cues.weights[entry] * WEIGHT_UNIT
        own = np.flatnonzero(transducer.pairs.inputs == symbol)
        local.append({p: sum(traits[t] for t in cues.pair_traits[p]) for p in own})
    paths = list(product(*local))
    remembered = sum(memory.score(Batch.of(paths)) for memory in transducer.memories)
    own = [sum(weights[p] for weights, p in zip(local, path, strict=True)) for path in paths]
    return dict(zip(paths, remembered + own, strict=True))


def test_paths_have_the_probabilities_of_brute_force(monkeypatch):
    speller = noisy_speller()
    monkeypatch.setattr("fsa.loops.BUDGET", math.inf)
    for module in "cues", "transducer":
        monkeypatch.setattr(f"fsa.spelling.{module}.BEAM", math.inf)
    monkeypatch.setattr("fsa.spelling.cues._MOST_CHOICES", 50)
    for word in speller.labelled(["coto", "oce", "xo"]).words.words():
        weights = by_brute_force(speller.reading, word)
        masses = np.exp(-np.array(list(weights.values())) / speller.reading.temperature)
        found = speller.reading.paths(Batch.of([word]), 10_000)
        expected = dict(zip(weights, masses / masses.sum(), strict=True))
        assert dict(zip(found.words.words(), found.probabilities, strict=True)) == pytest.approx(
            expected, rel=1e-4
        )


def test_pruning_moves_probabilities_only_a_little():
    speller = noisy_speller()
    for word in speller.labelled(["coto", "pomo", "shoce"]).words.words():
        weights = by_brute_force(speller.reading, word)
        masses = np.exp(-np.array(list(weights.values())) / speller.reading.temperature)
        best = speller.reading.paths(Batch.of([word]), 1)
        assert best.words.words()[0] == list(weights)[masses.argmax()]
        assert best.probabilities[0] == pytest.approx(masses.max() / masses.sum(), abs=0.1)


def test_compiled_and_plain_loops_read_alike(monkeypatch):
    speller, found = noisy_speller(), []
    for budget in -1, math.inf:
        monkeypatch.setattr("fsa.loops.BUDGET", budget)
        found.append(speller.pronounce(spellings(10, 5), 3))
    assert found[0].transcription.tolist() == found[1].transcription.tolist()
    assert found[0].probability.tolist() == pytest.approx(found[1].probability.tolist(), abs=1e-5)


def test_the_gradient_is_that_of_finite_differences(monkeypatch):
    monkeypatch.setattr("fsa.loops.BUDGET", math.inf)
    monkeypatch.setattr(crf, "_LEAST_SLOPE", 0)
    monkeypatch.setattr("fsa.spelling.cues._LEAST_TRAIT_SLOPE", 0)
    monkeypatch.setattr(crf, "BEAM", math.inf)
    random = np.random.default_rng(0)
    inputs = random.integers(1, 3, (8, 3))
    aligned = align(Batch.of_rows(inputs), Batch.of_rows(inputs + random.integers(0, 2, (8, 3))))
    sounds = [Sound(1, VOWEL), Sound(2), Sound(3, VOWEL, accent="1", is_main=True)]
    likelihood = TransducerFit(READING, aligned, sounds, np.arange(8)).likelihood
    salts = []
    monkeypatch.setattr(crf, "weigh_pairs", lambda *a: salts.append(a[-1]) or weigh_pairs(*a))
    weights, gradient = random.normal(0, 0.03, likelihood.size), np.zeros(likelihood.size)
    for indices, slopes in likelihood.gradients(weights):
        np.add.at(gradient, indices, slopes)

    def loss(weights):
        own = likelihood.symbols, likelihood.cues, aligned.pairs, likelihood.table
        codes, choices = weigh_pairs(*own, weights, *salts)
        machines = replace(likelihood.product, weights=weights[likelihood.first_arc :])
        is_true = choices.labels == np.repeat([0, *aligned.paths.labels], np.diff(choices.bounds))
        only_true = choices._replace(weights=np.where(is_true, choices.weights, np.inf))
        true, every = (
            sum(part.lattice.total(part.weights).sum() for part in machines.search(codes, c))
            for c in (only_true, choices)
        )
        return true - every

    largest = np.argsort(-abs(gradient[: likelihood.first_arc]))[:200:20]
    of_memories = likelihood.first_arc + np.flatnonzero(gradient[likelihood.first_arc :])[::8]
    for index in (*largest, *of_memories, *random.integers(likelihood.size, size=5)):
        step = 0.01 * (np.arange(likelihood.size) == index)
        slope = (loss(weights + step) - loss(weights - step)) / 0.02
        assert gradient[index] == pytest.approx(slope, abs=2e-3)


def test_a_beam_drops_only_states_that_are_far_behind(both_ways):
    bigram = maxent.fit_ngram(["a b", "b a", "a a", "b b"])
    machines, word = LazyProduct.of(bigram.machines), Batch.of([[1, 1]])
    choices = Choices(np.array([0, 1, 3]), np.array([0, 1, 2]), np.array([0, 0, 9.0]))
    for beam, wanted in (np.inf, 4), (5, 1):
        [part] = machines.search(word, choices, beam)
        paths = part.lattice.best(part.weights, 9)
        assert len(paths.owners) == wanted
        assert paths.sums(part.weights)[0] == pytest.approx(bigram.score(["a a"]).penalty[0])


def test_adagrad_descends_and_takes_no_prior():
    class Bowl:
        size = 2

        def gradients(self, weights):
            yield np.arange(2), weights - np.array([3, -1], np.float32)

    method = AdaGrad(np.ones(2, np.float32), np.ones(2, np.float32))
    fit = optimize(Bowl(), Prior(sigma=np.inf, negative=True), None, method, iterations=200)
    assert fit.weights.tolist() == pytest.approx([3, -1], abs=1e-3)
    with pytest.raises(ValueError, match="flat prior"):
        optimize(Bowl(), Prior(), None, method)


def test_a_very_sparse_set_is_ranked():
    members, asked = np.array([3, 10**7, 10**9 - 1]), np.array([0, 3, 4, 10**9 - 1, 10**7])
    assert RankedSet(members, 10**9, 2).ranks(asked).tolist() == [0, 2, 0, 4, 3]


def lightest(fst, spelling, count=1):
    word = pynini.accep(" ".join(spelling), token_type=fst.input_symbols())
    paths = pynini.shortestpath(word @ fst, nshortest=count)
    items = paths.paths(output_token_type=fst.output_symbols()).items()
    return {said: float(weight) for _, said, weight in items}


def test_the_transducer_of_some_words_has_their_readings():
    speller, chosen = noisy_speller(), ["pomoto", "cexo"]
    fst = speller.to_fst(chosen)
    for word in chosen:
        read = speller.pronounce([word], 8)
        expected = dict(zip(read.transcription, -np.log(read.probability), strict=True))
        assert lightest(fst, word, 20) == pytest.approx(expected, abs=1e-4)
    assert lightest(fst, "pomo") == {}


def test_the_open_transducer_is_the_ngram_of_pairs():
    speller = noisy_speller()
    fst, reading = speller.to_fst(), speller.reading
    for spelling in "coto", "shoce", "xi", "prima":
        (word,) = speller.labelled([spelling]).words.words()
        paths = Batch.of(product(*(np.flatnonzero(reading.pairs.inputs == s) for s in word)))
        penalties = reading.ngram.penalties(paths)
        best = reading.pairs.output_of(paths.take(penalties.argmin()[None]))
        ((said, weight),) = lightest(fst, spelling).items()
        # An interpolated probability is never less than the one that backing off gives.
        assert [said] == best.spell(speller.dictionary.symbols)
        assert weight == pytest.approx(penalties.min(), abs=1e-3)


@pytest.mark.parametrize(
    ("typed", "dotless", "wanted"),
    [
        ("Café’s", False, "cafe\u0301's"),
        ("IŞIK İz", True, "ıs\u0327ık iz"),
        ("한", False, "\u1112\u1161\u11ab"),
    ],
)
def test_letters_are_small_and_decomposed(typed, dotless, wanted):
    assert letters.folded([typed], dotless) == [wanted]
