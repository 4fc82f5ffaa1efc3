import itertools
from collections import Counter

import numpy as np
import pytest
from scipy.stats import mannwhitneyu

import fsa
import maxent
from fsa.machines.sums import PathSums
from fsa.notation.encoding import Encoding
from helpers import TOY, WORDS, public, refuses, strings
from maxent.induction import search, shortlist
from maxent.induction.ngrams import ExpectedNgrams, observed_ngrams
from maxent.induction.search import TierSearch
from maxent.induction.selection import Gain
from maxent.phonotactics.counts import each_alone
from maxent.phonotactics.training import Training

VOWELS = fsa.Tier("vowels", "[+syllabic]")
TRUTH = fsa.Grammar.compile(
    TOY,
    {
        "*[]": 1.5,
        "*[+nasal][-voice]": 9,
        "*[+voice,-syllabic] #": 9,
        "*[+high][-high] (tier=[+syllabic])": 9,
    },
).normalized()
CORPUS = TRUTH.sample(3000, seed=0)


def ngram_counts(words, weights, members, length):
    counts = Counter()
    for word, weight in zip(words, weights, strict=True):
        padded = ["#", *(s for s in word.split() if s in members), "#"]
        for start in range(len(padded) - length + 1):
            counts[tuple(padded[start : start + length])] += weight
    return np.reshape(
        [counts[g] for g in itertools.product(members, repeat=length)], (len(members),) * length
    )


def pooled(counts, groups):
    totals = np.zeros((groups.max() + 1,) * counts.ndim)
    np.add.at(totals, np.ix_(*[groups] * counts.ndim), counts)
    return totals


@pytest.mark.parametrize("tier", [fsa.Tier(), VOWELS])
def test_ngram_counts_equal_brute_force(tier):
    # Words past 7 segments have a probability of about one in a hundred thousand.
    grammar = fsa.Grammar.compile(
        TOY, {"*[]": 3.2, "*m p": 1, "*i a (tier=[+syllabic])": 2, "*# b": 1}
    ).normalized()
    words, on_tier = strings(7), tier.members(TOY)
    chances, members = np.exp(grammar.score(words)["logprob"]), TOY.members(on_tier)
    chain = ExpectedNgrams(grammar.machine.table, PathSums.of(grammar.machine).expected(), on_tier)
    batch, alone = Encoding.of(TOY).encode(WORDS), each_alone(on_tier)
    paired = np.where(on_tier, (alone + 1) // 2, alone)
    for length in range(1, 5):
        expected = ngram_counts(words, chances, members, length)
        observed = ngram_counts(WORDS, [1] * len(WORDS), members, length)
        for groups in alone, paired:
            assert chain.counts(groups, length) == pytest.approx(
                pooled(expected, groups[on_tier]), abs=1e-4
            )
            counted = observed_ngrams(batch, np.ones(len(WORDS)), groups, length)
            assert (counted == pooled(observed, groups[on_tier])).all()


@pytest.mark.parametrize("tier", [fsa.Tier(), VOWELS])
def test_candidates_are_counted_as_their_compiled_constraints(tier):
    start = fsa.Grammar.compile(TOY, {"*[]": 1.8}).normalized()
    searcher = TierSearch(Training.of(CORPUS, TOY, "type"), tier, 4, True, Gain(2e4))
    found = searcher.candidates(start.machine.table, 3000 * PathSums.of(start.machine).expected())[
        ::5
    ]
    assert {len(candidate.classes) for candidate in found} == {1, 2, 3, 4}
    counts = fsa.Grammar.compile(TOY, [c.constraint for c in found]).score(CORPUS, violations=True)
    assert counts.iloc[:, 3:].sum().tolist() == [candidate.observed for candidate in found]


@pytest.mark.parametrize("selection", ["gain", "oe"])
def test_the_true_grammar_is_recovered(selection):
    grammar = maxent.learn(CORPUS, TOY, tiers=[VOWELS], selection=selection)
    assert {"*[+nasal][-voice]", "*[-syllabic,+voice]#", "*[+high][-high] (tier=vowels)"} <= set(
        grammar.labels
    )
    held_out = TRUTH.sample(3000, seed=1)
    assert grammar.score(held_out).logprob.mean() > TRUTH.score(held_out).logprob.mean() - 0.02


def narrow_language():
    """CV syllables over 240 segments: 12 common ones, and rare variants with random marks."""
    random = np.random.default_rng(0)
    marks = np.where(random.random((240, 30)) < 0.15, 1, -1)
    marks[:12] = -1
    plain = np.arange(240) % 12
    major = np.where(np.column_stack([plain < 4, plain % 2, plain % 4 < 2, plain < 8]), 1, -1)
    names = ("syllabic", "back", "high", "voice", *(f"mark{i}" for i in range(30)))
    values = np.vstack([np.zeros(34), np.hstack([major, marks])]).astype(np.int8)
    table = fsa.Inventory(tuple(f"s{i}x" for i in range(240)), names, values)

    def segment(kinds):
        return table.segments[
            random.choice(kinds) + 12 * random.integers(20) * (random.random() < 0.01)
        ]

    def syllable():
        return f"{segment(range(4, 12))} {segment(range(4))}"

    return table, [" ".join(syllable() for _ in range(random.integers(1, 4))) for _ in range(2000)]


def test_a_narrow_inventory_is_learned_and_weighted_exactly():
    table, words = narrow_language()
    with refuses("too many natural classes"):
        fsa.natural_classes(table)
    grammar = maxent.learn(words, table, max_constraints=12)
    assert grammar.parameters == 12
    good, *bad = grammar.score(["s4x s0x s5x s1x", "s4x s5x s0x s1x", "s4x s0x s1x s5x"]).penalty
    assert min(bad) > good + 3
    # At the optimum, the excess of expected violations is just the prior's pull.
    observed = grammar.score(words, violations=True).iloc[:, 3:].sum().to_numpy()
    assert grammar.details["expected"] - observed == pytest.approx(grammar.weights / 9, abs=1e-3)


def test_sequences_ignore_what_only_rare_segments_tell_apart(monkeypatch):
    monkeypatch.setattr(shortlist, "CLASSES_ALONE", 4000)
    table, _ = narrow_language()
    tokens = np.where(np.arange(241) <= 12, 10_000, 1)
    classes, combining = shortlist.shortlisted_classes(table, tokens, fsa.Tier())
    first = classes.names[:combining]
    assert {"[+mark0]", "[+syllabic,+back,+high]"} <= set(first)
    assert "[+syllabic,+mark0]" in classes.names[combining:]
    assert len({row.tobytes() for row in classes.members}) == len(classes)


def test_rare_segments_join_the_common_ones_that_they_resemble(monkeypatch):
    monkeypatch.setitem(shortlist.GROUPS, 3, 3)
    table = fsa.Inventory.of({"p": "-v -l", "pː": "-v +l", "a": "+v -l", "aː": "+v +l"})
    groups = shortlist.similar_groups(table, np.array([9, 99, 1, 99, 1]), np.ones(5, bool), 3)
    assert groups.tolist() == [0, 1, 1, 2, 2]


def test_a_narrowed_search_still_recovers_the_grammar(monkeypatch):
    monkeypatch.setattr(search, "CLASSES_IN_ALL_PAIRS", 6)
    monkeypatch.setitem(shortlist.GROUPS, 3, 4)
    grammar, held_out = maxent.learn(CORPUS, TOY, tiers=[VOWELS]), TRUTH.sample(3000, seed=1)
    assert grammar.score(held_out).logprob.mean() > TRUTH.score(held_out).logprob.mean() - 0.02


def test_it_finds_next_to_nothing_in_noise():
    noise = fsa.Grammar.compile(TOY, {"*[]": 1.8}).normalized().sample(3000, seed=0)
    assert (maxent.learn(noise, TOY).show().kind != "frequency").sum() <= 2


def test_the_same_input_gives_the_same_grammar():
    first, second = (maxent.learn(CORPUS, TOY, max_constraints=8).show() for _ in range(2))
    assert len(first) == 8
    assert first.equals(second)


def test_a_starting_grammar_is_kept():
    assert maxent.learn(CORPUS, TOY, start=["*p p p"], max_constraints=4).labels[:2] == [
        "*[]",
        "*p p p",
    ]


def test_an_interrupt_leaves_the_grammar_so_far():
    def interrupt(count, constraint):
        if count == 3:
            raise KeyboardInterrupt

    grammar = maxent.learn(CORPUS, TOY, progress=interrupt)
    size = grammar.parameters - len(TOY)  # without the segments' own weights
    assert (size, grammar.info["interrupted"], grammar.info["converged"]) == (
        3,
        True,
        False,
    )


def test_growth_stops_at_the_state_limit(monkeypatch):
    monkeypatch.setattr(fsa.limits, "STATES", 3)
    with pytest.warns(fsa.Notice, match="stopped at .*too many states"):
        assert maxent.learn(CORPUS, TOY, tiers=[VOWELS]).parameters >= 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"selection": "x"}, "unknown selection"),
        ({"max_gram": 5}, "1 to 4"),
        ({"max_constraints": 0}, "at least 1"),
    ],
)
def test_misuse(options, message):
    with refuses(message):
        maxent.learn(WORDS, TOY, **options)


def language(name):
    folder = public(f"learn/{name}")
    return (
        folder,
        fsa.read_lexicon(folder / "corpus.txt"),
        fsa.read_features(folder / "features.txt"),
    )


@pytest.mark.parametrize(
    ("name", "longest", "size", "margin"),
    [
        ("english", 14, 100, 0.8),
        ("quechua", 10, 50, 0.4),
        ("shona", 12, 50, 0.4),
        ("shona-vowels", 12, 50, 0.4),
    ],
)
def test_held_out_words_are_likelier_than_under_the_ucla_learner(name, longest, size, margin):
    folder, words, features = language(name)
    tiers = fsa.read_projections(folder / "projections.txt", features)
    ours = maxent.learn(words, features, tiers=tiers, max_constraints=size, max_length=longest)
    theirs = fsa.read_grammar(folder / "reference-grammar.txt", features, tiers, longest)
    test = fsa.read_lexicon(folder / "test.txt")
    assert ours.parameters == size
    assert ours.score(test).logprob.mean() > theirs.score(test).logprob.mean() + margin


@pytest.mark.parametrize("size", [None, 50])
def test_quechua_laryngeal_restrictions_are_found(size):
    folder, words, features = language("quechua")
    grammar = maxent.learn(words, features, find_tiers=True, max_constraints=size)
    wugs, labels = zip(
        *(line.split("\t") for line in (folder / "wugs.txt").read_text().splitlines()), strict=True
    )
    penalties, legal = grammar.score(wugs).penalty, np.array(labels) == "legal"
    assert (
        mannwhitneyu(penalties[~legal], penalties[legal]).statistic / legal.sum() / (~legal).sum()
        >= 0.98
    )


def test_the_shona_vowel_tier_is_found():
    _, words, features = language("shona")
    grammar = maxent.learn(words, features, find_tiers=True, max_constraints=50)
    assert any(
        set(features.members(c.tier.members(features))) == set("#aeiou")
        for c in grammar.constraints
    )


def test_an_ipa_lexicon_needs_no_feature_table():
    grammar = maxent.learn(fsa.read_lexicon(public("lexicons/turkish-ipa.csv")), max_constraints=25)
    assert "back" in grammar.inventory.features
    assert grammar.score(["k a t a", "t͡ʃ k p a"]).penalty.is_monotonic_increasing
