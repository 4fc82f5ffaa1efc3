from collections import Counter

import numpy as np
import pytest
from scipy.stats import chisquare

import fsa
import maxent
from helpers import TOY, WORDS, count_matches, refuses, strings

GRAMMAR = fsa.Grammar.compile(
    TOY, {"*[]": 2.2, "*b": 3.1, "*[-syllabic][-syllabic]": 2.3, "*i #": 0.6}
).normalized()
PDFA = maxent.fit_pdfa(WORDS, TOY, syllables=True)


@pytest.mark.parametrize("model", [GRAMMAR, PDFA])
@pytest.mark.parametrize("quantiles", [None, (0, 0.2), (0.85, 0.97)])
def test_conditions_give_the_exact_conditional_distribution(model, quantiles):
    allowed = [
        w for w in strings(4) if len(w) >= 5 and count_matches("m[ai]", w) and w not in WORDS
    ]
    scores, band = model.score(allowed), None
    if quantiles:
        band = tuple(scores.penalty.quantile(quantiles) + np.array([-1e-6, 1e-6]))
        scores = scores[scores.penalty.between(*band)]
    drawn = Counter(
        model.sample(20_000, 3, pattern="m [+syllabic]", length=(3, 4), penalty=band, exclude=WORDS)
    )
    assert set(drawn) <= set(scores.word)
    expected = np.exp(scores.logprob.to_numpy())
    assert (
        chisquare([drawn[w] for w in scores.word], 20_000 * expected / expected.sum()).pvalue
        > 0.001
    )


def test_rare_conditions_are_met():
    assert all("b b b b b b b b" in word for word in GRAMMAR.sample(5, 0, pattern="b " * 8))
    assert GRAMMAR.score(GRAMMAR.sample(20, 0, penalty=(90, 91))).penalty.between(90, 91).all()


def test_distinct_words_can_exhaust_a_language():
    assert sorted(GRAMMAR.sample(24, 0, length=2, distinct=True, exclude=["p a"])) == sorted(
        set(strings(2)[5:]) - {"p a"}
    )
    with refuses("only 25 words"):
        GRAMMAR.sample(26, 0, length=2, distinct=True)


@pytest.mark.parametrize("written", ["K AE1 T", "K AE T", "ˈkæt", "/kæt/"])
def test_a_word_is_excluded_however_it_is_written(written):
    drawn = maxent.load_model().sample(30, 0, pattern="# K AE1 {T,P} #", exclude=[written])
    assert set(drawn) == {"K AE1 P"}


def test_words_that_exclude_nothing_are_reported():
    with pytest.warns(fsa.Notice, match="1 of the words to exclude"):
        assert set(GRAMMAR.sample(9, 0, pattern="# p (a | i) #", exclude=["pa", "xy"])) == {"p i"}
    with refuses("list of words"):
        GRAMMAR.sample(1, exclude="cmudict")


def test_a_seed_repeats_the_draw():
    assert PDFA.sample(30, 5) == PDFA.sample(30, 5) != PDFA.sample(30, 6)


def test_marks_stand_between_syllables():
    for word in PDFA.sample(200, 0, marks=True, pattern="[+syllabic]"):
        assert all(part.count("a") + part.count("i") == 1 for part in word.split("."))


@pytest.mark.parametrize(
    ("conditions", "message"),
    [
        ({"penalty": (3, 1)}, "band is empty"),
        ({"penalty": (-9, -8)}, "only 0 words"),
        ({"length": (4, 2)}, "no words of"),
        ({"pattern": "# a # a"}, "no word meets"),
        ({"pattern": "a a a", "length": 2}, "no word of those lengths"),
        ({"seed": -1}, "negative"),
    ],
)
def test_impossible_conditions(conditions, message):
    with refuses(message):
        GRAMMAR.sample(1, **conditions)


@pytest.mark.parametrize("fit", [maxent.fit_ngram, maxent.fit_pdfa, maxent.fit_wordlikeness])
@pytest.mark.parametrize("band", [(4, 6), (30, 31)])
def test_every_kind_of_model_meets_a_band_with_no_length(fit, band):
    model = fit(WORDS, TOY)
    assert model.score(model.sample(10, 0, penalty=band)).penalty.between(*band).all()
