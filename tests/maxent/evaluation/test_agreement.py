import numpy as np
import pandas as pd
import pytest
from scipy import stats

import fsa
import maxent
from helpers import TOY, refuses
from maxent.evaluation.agreement import Responses, ceiling

GOOD = fsa.Grammar.compile(TOY, {"*p": 1, "*a": 0.31})
POOR = fsa.Grammar.compile(TOY, {"*m": 1, "*a": 0.31})
WORDS = [f"{a} {b} {c}" for a in "pbmai" for b in "pbmai" for c in "pma"]


def study(raters=6, noise=1.0, leniency=0.0, seed=0):
    random, truth = np.random.default_rng(seed), -GOOD.score(WORDS).penalty.to_numpy()
    ratings = truth + random.normal(0, noise, (raters, len(WORDS)))
    ratings += random.normal(0, leniency, (raters, 1))
    who = np.repeat([f"s{n}" for n in range(raters)], len(WORDS))
    return pd.DataFrame({"Subject": who, "word": WORDS * raters, "rating": ratings.ravel()})


def test_the_ceiling_is_the_root_of_cronbachs_alpha_however_lenient_the_raters():
    table = study(leniency=3)
    wide = table.pivot(index="word", columns="Subject", values="rating")
    alpha = 6 / 5 * (1 - wide.var().sum() / wide.sum(axis=1).var())
    assert maxent.evaluate(table, GOOD, 0).ceiling[0] == pytest.approx(alpha**0.5, abs=0.005)
    named = maxent.read_ratings(table.rename(columns={"Subject": "who"}), rater="who")
    assert maxent.evaluate(named, GOOD, 0).ceiling[0] == pytest.approx(alpha**0.5, abs=0.005)
    with refuses("no column is named 'who'"):
        maxent.read_ratings(table, rater="who")


def test_the_true_means_reach_the_ceiling_with_uneven_responses():
    random = np.random.default_rng(0)
    truth, sizes = random.normal(size=4000), random.integers(1, 6, 4000)
    words = np.repeat(np.arange(4000), sizes)
    ratings = truth[words] + random.normal(0, 1.5, len(words))
    reached = stats.pearsonr(truth, np.bincount(words, ratings) / sizes).statistic
    found = ceiling(Responses(words, ratings, np.arange(len(words))))
    assert found == pytest.approx(reached, abs=0.025)


def test_means_have_no_ceiling_and_one_model_no_difference():
    means = study(raters=1)
    found = maxent.evaluate(pd.concat([means, means[:4]]), GOOD, 0)
    assert not {"ceiling", "p_value"} & set(found)


def test_the_ceiling_is_of_the_words_that_are_kept():
    table = study()
    typos = pd.concat([table[:2].assign(word="p Q"), table])
    found = maxent.evaluate(maxent.read_ratings(typos), GOOD, 0, skip_bad=True)
    assert found.ceiling[0] == maxent.evaluate(table, GOOD, 0).ceiling[0]


def test_models_are_compared_with_the_first():
    table = study()
    found = maxent.evaluate(table, {"poor": POOR, "good": GOOD, "same": POOR}, 200)
    assert np.isnan(found.p_value[0])
    assert found.spearman_difference[1] == pytest.approx(found.spearman[1] - found.spearman[0])
    assert found.p_value[1] == 2 / 201
    assert (found.spearman_difference[2], found.p_value[2]) == (0, 1)
    means = table.groupby("word", sort=False).rating.mean().to_numpy()
    peer = stats.bootstrap(
        (*(m.score(WORDS).penalty.round(9).to_numpy() for m in (POOR, GOOD)), means),
        lambda a, b, y: stats.spearmanr(a, y).statistic - stats.spearmanr(b, y).statistic,
        paired=True,
        n_resamples=200,
        method="percentile",
        rng=1,
    ).confidence_interval
    ours = found.spearman_difference_low[1], found.spearman_difference_high[1]
    assert ours == pytest.approx(tuple(peer), abs=0.1)


def test_the_command_shows_both(run):
    study().rename(columns={"Subject": "who"}).to_csv("r.csv", index=False)
    GOOD.save("good.fsa")
    POOR.save("poor.fsa")
    options = "-m", "poor.fsa", "-m", "good.fsa", "--rater-column", "who", "--resamples", 20
    header = run("evaluate", "r.csv", *options, terminal=True).out.splitlines()[0].split()
    assert header[-3:] == ["ceiling", "spearman_difference", "p_value"]


def test_a_word_that_several_groups_rated_counts_once_in_all():
    table, models = study(), {"good": GOOD, "poor": POOR}
    grouped = table.assign(group=np.where(table.Subject < "s2", "native", "learner"))
    found, plain = (maxent.evaluate(t, models, 20) for t in (grouped, table))
    overall = found[found.group == "all"].reset_index(drop=True)
    pd.testing.assert_frame_equal(overall[plain.columns], plain, atol=0.01)
    assert overall.spearman.tolist() == pytest.approx(plain.spearman.tolist())
    native = maxent.evaluate(table[table.Subject < "s2"], GOOD, 0)
    assert found.spearman[1] == pytest.approx(native.spearman[0])


def test_yes_and_no_are_one_and_zero(write):
    path = write("word,response\np a,Yes\np a,no\nb a,NO\nm a,yes\n", "answers.csv")
    assert maxent.read_ratings(path).ratings.tolist() == [0.5, 0, 1]


def test_the_temperature_is_infinite_where_a_straight_line_is_best():
    found = maxent.evaluate(study(noise=0), GOOD, 0)
    assert found.fitted_temperature[0] == np.inf
    assert found.pearson_at_fitted_temperature[0] == pytest.approx(1)
