import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.special import logsumexp

import fsa
import maxent
from helpers import TOY, public, refuses, strings
from maxent.evaluation.ratings import fitted_temperature

ENGLISH = maxent.load_model()
LISTS = st.lists(
    st.lists(st.sampled_from("abc"), min_size=1, max_size=4).map(" ".join), min_size=1, max_size=25
)


def one_edit_away(word):
    s = word.split()
    edits = (
        [*s[:i], *new, *s[i + gone :]]
        for i in range(len(s) + 1)
        for gone in (0, 1)
        for new in ("", *"abc")
    )
    return {" ".join(edit) for edit in edits} - {word}


@given(LISTS, LISTS)
def test_neighbourhood_density_by_brute_force(train, test):
    expected = [len(one_edit_away(word) & set(train)) for word in test]
    assert maxent.measures(train, test).neighbourhood_density.tolist() == expected


def test_measures_by_hand():
    with pytest.warns(fsa.Notice, match="never use x"):
        found = maxent.measures(["a b", "a"], ["a b", "a x", "b b b"])
    assert not any("weighted" in name for name in found)
    assert found.uni_prob.tolist() == pytest.approx([np.log(2 / 9), -np.inf, np.log(1 / 27)])
    assert found.bi_prob_smoothed[0] == pytest.approx(np.log(3 / 5 * 2 / 5 * 2 / 4))
    assert found.pos_uni_score.tolist() == [3, 2, 2]
    assert found.pos_bi_score_smoothed.tolist() == pytest.approx([1 + 2 / 5, 1, 1 + 1 / 5 + 1 / 4])


def test_low_frequencies_are_pointed_out():
    with pytest.warns(
        fsa.Notice, match="drops the 1 .* subtracts the 1 below 1; the 1 of frequency 0"
    ):
        found = maxent.measures(
            fsa.Lexicon(["a b", "a", "b", "b a"], np.array([9, 1, 0.5, 0])), ["a"]
        )
    assert found.uni_prob_freq_weighted[0] == pytest.approx(np.log(np.log(9) / np.log(81 / 2)))


def test_measures_equal_the_uci_calculator():
    found = maxent.measures(
        *(fsa.read_lexicon(public(f"uci/{name}.csv")) for name in ("train", "test"))
    )
    expected = pd.read_csv(public("uci/expected.csv"))
    pd.testing.assert_frame_equal(
        found.iloc[:, : expected.shape[1]], expected, rtol=0, atol=1e-10, check_dtype=False
    )


def test_correlations_equal_scipys(write):
    grammar, words = fsa.Grammar.compile(TOY, {"*p": 1, "*a": 0.3}), strings(2)
    scores = -grammar.score(words).penalty.to_numpy()
    ratings = (scores + np.random.default_rng(0).normal(size=30)).round(1)
    lines = [
        f"{w},{r},{'short' if len(w) == 1 else 'long'}" for w, r in zip(words, ratings, strict=True)
    ]
    with pytest.warns(fsa.Notice, match="a rating is missing in line 32"):
        found = maxent.evaluate(
            write("\n".join(["word,rating,group", *lines, "p,NA,short"])), grammar, 200
        )
    assert found.group.tolist() == ["all", "short", "long"]
    for name, measure in (
        ("pearson", stats.pearsonr),
        ("spearman", stats.spearmanr),
        ("kendall", stats.kendalltau),
    ):
        assert found[name][2] == pytest.approx(measure(scores[5:], ratings[5:]).statistic)
        assert found[f"{name}_low"][0] < found[name][0] < found[f"{name}_high"][0]


def test_a_known_temperature_is_recovered():
    scores = -np.linspace(0, 20, 30)
    assert fitted_temperature(scores, np.exp(scores / 7.4)) == pytest.approx((7.4, 1), rel=1e-3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("word,x,y\np a,1,2\n", "`rating`"),
        ("word,rating\np a,1\nb a,good\n", "line 3: 'good' is not a number"),
        ("word,rating\np a,1\n", "fewer than 3"),
        ("word,subject\np a,1\nb a,2\nm a,3\n", "`rating`"),
    ],
)
def test_bad_ratings(write, text, message):
    with refuses(message):
        maxent.read_ratings(write(text))


@pytest.mark.parametrize(
    ("name", "count", "least"),
    [("daland", 96, 0.90), ("albright-hayes", 58, 0.50), ("scholes", 62, 0.80)],
)
def test_the_english_model_tracks_ratings(name, count, least):
    public("ratings")
    found = maxent.evaluate(name, resamples=0).iloc[0]
    assert found.n == count
    assert found.spearman >= least


def test_the_recipe_rebuilds_the_english_model():
    words = fsa.read_lexicon(public("blick-lexicon.txt"))
    rebuilt = maxent.learn_english(words)
    assert (
        stats.pearsonr(rebuilt.score(words).penalty, ENGLISH.score(words).penalty).statistic > 0.98
    )


def test_english_without_stress_sums_over_stress_patterns():
    stressed = [f"L EH{a} M AH{b} N" for a in "012" for b in "012"]
    for engine in "table", "pynini":
        found = ENGLISH.score("L EH M AH N", engine=engine).logprob[0]
        assert found == pytest.approx(logsumexp(ENGLISH.score(stressed).logprob), abs=1e-9)


def test_english_penalties_are_explained_and_comparable_across_lengths():
    scores = ENGLISH.score(
        ["AH0 B R IY2 V IY0 EY1 SH AH0 N", "B L IH1 K", "B N IH1 K"], violations=True
    )
    assert scores.iloc[:, 3:].sum(axis=1).tolist() == pytest.approx(scores.penalty.tolist())
    assert max(scores.penalty[:2]) + 5 < scores.penalty[2]
    assert ENGLISH.explain(["L EH M AH N"]).cost.sum() == pytest.approx(
        ENGLISH.score("L EH1 M AH0 N").penalty[0]
    )


def test_the_best_english_words_with_a_pattern():
    found = ENGLISH.score_language("# B L", best=3)
    drawn = ENGLISH.sample(20_000, seed=0, pattern="# B L")
    commonest = max(set(drawn), key=drawn.count)
    assert commonest in found.best.word.tolist()
    share = np.exp(ENGLISH.score(commonest).logprob[0] - found.logprob)
    assert drawn.count(commonest) / 20_000 == pytest.approx(share, rel=0.2)


def test_english_probabilities_are_proper():
    """Words of one or two segments are listed; their share of a large sample must match."""
    listed = np.exp(ENGLISH.score(strings(2, ENGLISH.inventory.segments)).logprob).sum()
    drawn = np.mean([word.count(" ") < 2 for word in ENGLISH.sample(100_000, seed=0)])
    assert drawn == pytest.approx(listed, abs=0.003)
    assert ENGLISH.partition().log_z == pytest.approx(ENGLISH.log_z, abs=1e-9)
