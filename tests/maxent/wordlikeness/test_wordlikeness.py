import numpy as np
import pytest
from scipy.special import logsumexp

import fsa
import maxent
from helpers import TOY, WORDS, fst_score, public, refuses, strings
from maxent.wordlikeness import budget

TONES = ["ˈma˥ta˩", "ˈka˩", "pi˥ˈlan˥", "ˈtin˩", "ka˥ˈmi˩", "ˈpla˥ka˩"]


@pytest.fixture(scope="module")
def model():
    return maxent.fit_wordlikeness(WORDS, TOY)


@pytest.fixture(scope="module")
def tonal():
    return maxent.fit_wordlikeness(TONES)


def test_probabilities_add_up_to_one():
    short = maxent.fit_wordlikeness(["p a", "a", "b i", "m a", "i", "a m"] * 30, TOY)
    assert logsumexp(short.score(strings(6)).logprob) == pytest.approx(0, abs=1e-3)
    assert short.partition().log_z == pytest.approx(short.log_z, abs=1e-9)


def test_samples_follow_the_probabilities_and_the_lexicons_length(model):
    words = model.sample(20_000, seed=0)
    chance = np.exp(model.score(["p a"]).logprob[0])
    assert words.count("p a") / len(words) == pytest.approx(chance, rel=0.12)
    lengths = [np.mean([len(word.split()) for word in listed]) for listed in (words, WORDS)]
    assert lengths[0] == pytest.approx(lengths[1], rel=0.03)
    assert model.score(model.sample(20, seed=0, penalty=(5, 7))).penalty.between(5, 7).all()


def test_pynini_the_export_and_the_file_agree_with_the_tables(model, tmp_path):
    words = strings(3)[::3] + WORDS
    expected = model.score(words)
    assert model.score(words, engine="pynini").penalty.tolist() == pytest.approx(expected.penalty)
    fst = model.to_fst()
    assert [fst_score(fst, word) for word in words] == pytest.approx(expected.penalty, abs=1e-6)
    model.save(tmp_path / "m.fsa")
    assert fsa.load(tmp_path / "m.fsa").score(words).equals(expected)
    assert len(model.show()) == model.parameters


def test_the_parts_add_up_by_word_and_by_segment(model):
    scores, rows = model.score(WORDS, violations=True), model.explain(WORDS)
    assert scores.iloc[:, 3:].sum(axis=1).tolist() == pytest.approx(scores.penalty)
    totals = rows.drop(columns="symbol").groupby("word", sort=False).sum().to_numpy()
    assert totals == pytest.approx(scores.drop(columns=["word", "logprob"]).to_numpy())
    assert not rows.vowels[rows.symbol == "p/onset"].any()


def test_open_stress_and_tone_are_summed_over(tonal):
    readings = [f"k {name}" for name in tonal.inventory.segments if "a" in name]
    batch = tonal.encoding.encode_lexicon(fsa.Lexicon(readings))
    for engine in "table", "pynini":
        found = tonal.score(["ka"], engine=engine).penalty[0]
        assert -found == pytest.approx(logsumexp(-tonal.penalties(batch)))


def test_an_unseen_segment_is_a_rare_kind_of_the_nearest(tonal):
    with pytest.warns(fsa.Notice, match="never saw"):
        old, new = tonal.score(["ˈka˩", "ˈɡa˩"], violations=True).penalty
    assert new - old == pytest.approx(np.log(1 + "".join(TONES).count("k")))
    assert tonal.explain(["ˈɡa˩"]).cost.sum() == pytest.approx(new)


def test_harmony_holds_across_a_cluster():
    frames = [("t", "l k", "n"), ("k", "n t", "l"), ("s", "s k", "t"), ("m", "l t", "k")]
    pairs = "a u", "u a", "a a", "u u", "e i", "i e", "e e", "i i"
    words = [f"{a} {v[0]} {b} {v[2]} {c}" for a, b, c in frames for v in pairs]
    scores = maxent.fit_wordlikeness(words).score(["n a l t u s", "n a l t i s", "n e l t u s"])
    assert (scores.penalty[1:] > scores.penalty[0] + 0.5).all()


def test_onsets_count_by_their_logs_and_project_sonority():
    counts = {"p": 900, "t": 800, "k": 2, "n": 400, "l": 300, "p l": 90, "t r": 80, "r": 50}
    onsets = fsa.Lexicon(list(counts), frequencies=np.array(list(counts.values()), float))
    model = maxent.fit_wordlikeness(onsets)
    assert model.info["tokens"] == pytest.approx(np.log1p(list(counts.values())).sum())
    assert model.score(["p l", "t l", "t n", "t p", "l t"]).penalty.is_monotonic_increasing


@pytest.mark.parametrize("words", [["a"], ["p"], ["a i", "i"], ["p a"] * 50, ["p t", "a"]])
def test_the_smallest_lists_give_proper_models(words):
    model = maxent.fit_wordlikeness(words)
    assert -np.inf < model.score(words[:1]).logprob[0] <= 0
    assert len(model.sample(3, seed=0)) == 3


def test_a_list_with_no_features_or_no_known_vowels_is_fitted_with_a_note():
    with pytest.warns(fsa.Notice, match="no features"):
        assert maxent.fit_wordlikeness(["Q1 @", "X @ Q1"]).parameters
    with pytest.warns(fsa.Notice, match="no feature `syllabic`"):
        maxent.fit_wordlikeness(["p b"], fsa.Inventory.of({"p": "-voice", "b": "+voice"}))


def test_a_small_budget_shrinks_the_machine(model, monkeypatch):
    monkeypatch.setattr(budget, "ARCS", 100)
    small = maxent.fit_wordlikeness(WORDS, TOY)
    assert len(small.machine.table) < len(model.machine.table)
    assert np.corrcoef(*(m.score(strings(4)).penalty for m in (small, model)))[0, 1] > 0.9


def test_scholes_ratings():
    words, features = (public(f"english-onsets/{n}.txt") for n in ("LearningData", "Features"))
    model = maxent.fit_wordlikeness(fsa.read_lexicon(words), features)
    assert maxent.evaluate("scholes", model, 0).spearman[0] > 0.87


def test_the_commands(run):
    run("fit", "wordlikeness", "words.txt", "--features", "features.txt", "-o", "m.fsa")
    assert "vowels" in run("score", "p a", "-m", "m.fsa", "--violations", terminal=True).out
    assert [row[1] for row in run("explain", "p a", "-m", "m.fsa").rows[1:]] == [
        "p/onset",
        "a",
        "#",
    ]
    assert "Q" in run("explain", "p Q", "-m", "m.fsa", status=2).err
    assert "gaps" in run("explain", "cat").rows[0]
    run("fit", "ngram", "words.txt", "--smoothing", "similarity", "-o", "n.fsa")
    assert "no parts" in run("explain", "p a", "-m", "n.fsa", status=2).err
    with refuses("unknown weighting"):
        maxent.fit_wordlikeness(WORDS, weighting="none")


def test_a_model_of_onsets_scores_an_unseen_consonant_and_refuses_a_vowel():
    model = maxent.fit_wordlikeness(["p", "t", "s", "l", "p l", "t r", "s t"])
    with pytest.warns(fsa.Notice, match="never saw .*: b"):
        seen, unseen, reversed_ = model.score(["p l", "b l", "l b"]).penalty
    assert seen < unseen < reversed_
    with pytest.raises(fsa.InputError, match="unknown segment 'a'"):
        model.score(["p l a"])


def test_harmony_holds_across_transparent_vowels():
    random, words = np.random.default_rng(0), []
    for _ in range(2000):
        harmonic = ["a", "u", "o"] if random.random() < 0.7 else ["æ", "y", "ø"]
        vowels = random.choice([*harmonic, "i", "e"], random.integers(2, 5))
        words.append(" ".join(f"{random.choice([*'ptkmsl'])} {vowel}" for vowel in vowels))
    model = maxent.fit_wordlikeness(words)
    asked = ["p y t i k æ", "p y t i k a", "p u t e k i l a", "p u t e k i l æ", "p y k a"]
    table = maxent.score(asked, model, violations=True, faults=True)
    assert table.penalty[0] + 2 < table.penalty[1] and table.penalty[2] + 2 < table.penalty[3]
    assert table.fault[1] == "has y … a"
    assert table.filter(like="tier ").iloc[4].tolist() == [0]  # neighbours are left to `vowels`
    assert model.score(asked, engine="pynini").penalty.tolist() == pytest.approx(table.penalty)
    assert model.partition().log_z == pytest.approx(model.log_z)
    assert len(model.show()) == model.parameters


def test_a_final_consonant_pays_for_its_rarity():
    model = maxent.fit_wordlikeness(["t a t", "t a k", "t a t a", "p a t"])
    # With one added to each, t counts 7 and k 2. Two words end in t, and one in k.
    mean = -(2 * np.log(7) + np.log(2)) / 3
    found = model.score(["k a t", "t a k", "t a k a"], violations=True).ending
    assert found.tolist() == pytest.approx([-np.log(7) - mean, -np.log(2) - mean, 0])
