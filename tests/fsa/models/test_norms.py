from dataclasses import replace

import numpy as np
import pytest

import fsa
import maxent
from fsa.models.norms import Norms
from helpers import TOY, WORDS, refuses, strings


def test_percentiles_are_the_share_of_real_words_that_are_no_better():
    random = np.random.default_rng(0)
    real, lengths = random.integers(30, size=900) / 3, random.choice([2, 3, 5], 900)
    norms = Norms.of(np.append(real, [1.0] * 19), np.append(lengths, [4] * 19))
    for length in 2, 3, 5:
        asked = np.arange(-1, 32) / 3
        counted = [100 * (real[lengths == length] >= penalty).mean() for penalty in asked]
        assert norms.percentiles(asked, np.full(33, length)) == pytest.approx(counted, abs=0.501)
    assert np.isnan(norms.percentiles(np.ones(3), np.array([1, 4, 6]))).all()


def test_a_fit_keeps_its_words_norms_in_its_file(tmp_path):
    words = [word for word in strings(4) if "a" in word and not word.startswith("m")]
    maxent.fit_wordlikeness(words, TOY).save(tmp_path / "m.fsa")
    longest = [word for word in words if len(word.split()) == 4]
    table = fsa.load(tmp_path / "m.fsa").score(longest, percentiles=True)
    counted = [100 * (table.penalty >= penalty - 1e-9).mean() for penalty in table.penalty]
    assert table.percentile.tolist() == pytest.approx(counted, abs=0.501)


@pytest.mark.parametrize(
    ("word", "fault"),
    [
        ("B N IH1 K", "starts with B N"),
        ("NG AE1 T", "starts with NG"),
        ("B AE1 HH", "ends in HH"),
        ("K AE1 T T IY0", "has T T"),
        ("S T W AE1 K", "starts with S T W"),
        ("S T", "has no vowel"),
        ("K AE1 N AH0 T AH0 L AH0 T IY0", "has too many unstressed syllables in a row"),
        ("B AH0 T", "has no main stress"),
        ("B AE1 T IY1", "has more than one main stress"),
        ("cat", ""),
        ("eye", ""),
    ],
)
def test_english_faults(word, fault):
    assert maxent.score([word], faults=True).fault[0] == fault


def test_a_fault_on_a_tier_skips_what_lies_between():
    bans = {"*a i (tier=[+syllabic])": 3, "*p b": 2, "*p [-syllabic]": 2, "*m": -9}
    grammar = fsa.Grammar.compile(TOY, bans | {"*# # (tier=[+syllabic])": 1})
    table = maxent.score(["m a m i m", "a p b i", "m", "m a", "Q"], grammar, faults=True)
    assert table.fault.tolist() == ["has a … i", "has p b", "has no vowel", "", ""]


def test_a_wordlikeness_model_names_the_cluster_or_the_vowels():
    words = [f"{a} {v} {b} {v} {c}" for a in "ptk" for b in "ptk" for c in "ln" for v in "ai"]
    model = maxent.fit_wordlikeness(words * 3)
    asked = ["t a k i n", "t k a t a n", "t a k a p", "t a ɡ a n"]
    table = maxent.score(asked, model, faults=True)
    assert table.fault.tolist() == [
        "has a k i",
        "starts with t k",
        "ends in k a p",
        "starts with t a ɡ",
    ]
    assert [maxent.score([word], model, faults=True).fault[0] for word in asked] == [*table.fault]


def test_faults_of_stress_and_at_a_tiers_edge():
    model = maxent.fit_wordlikeness([f"ˈ{c}a{d}a" for c in "ps" for d in "tk"] * 9)
    assert "stress" in maxent.score(["ˈpataka"], model, faults=True).fault[0]
    grammar = fsa.Grammar.compile(TOY, {"*i # (tier=[+syllabic])": 1})
    assert maxent.score(["p i m"], grammar, faults=True).fault[0] == "has i as its last vowel"


def test_models_that_cannot_say():
    with refuses("no `percentiles`"):
        replace(maxent.load_model(), norms=None).score(["K AE1 T"], percentiles=True)
    with refuses("cannot name `faults`"):
        maxent.score(WORDS, maxent.fit_ngram(WORDS), faults=True)
    grammar = fsa.Grammar.compile(TOY, [fsa.Constraint("*p", name="fault")])
    with refuses("rename the constraint"):
        maxent.score(WORDS, grammar, faults=True, violations=True)


def test_a_file_gets_the_columns_when_asked(run, write):
    write("B N IH1 K\nK AE1 T\n", "few.txt")
    assert run("score", "--file", "few.txt").rows[0] == ["word", "penalty", "logprob"]
    asked = run("score", "--file", "few.txt", "--percentiles", "--faults")
    assert asked.rows == run("score", "B N IH1 K", "K AE1 T").rows
