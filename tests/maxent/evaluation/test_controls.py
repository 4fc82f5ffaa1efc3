import numpy as np
import pandas as pd
import pytest

import fsa
import maxent
from helpers import TOY, refuses, strings

GRAMMAR = fsa.Grammar.compile(TOY, {"*p": 1, "*a": 0.3, "*[]": 0.7, "*m i": 0.45})


@pytest.fixture
def table():
    random, words = np.random.default_rng(0), strings(3)[::2]
    penalty, age = GRAMMAR.score(words).penalty.round(10), random.integers(9, size=len(words))
    rating = (age - penalty + random.normal(size=len(words))).round(3)
    return pd.DataFrame({"word": words, "rating": rating, "age": age, "penalty": penalty})


def by_precision(frame, method):
    """The partial correlation of the first two columns, from the inverse correlation matrix."""
    inverse = np.linalg.inv(frame.corr(method))
    return -inverse[0, 1] / np.sqrt(inverse[0, 0] * inverse[1, 1])


@pytest.mark.parametrize("method", ["pearson", "spearman"])
def test_partial_correlations(table, method):
    table["group"] = np.where(table.index % 3, "x", "y")
    found = maxent.evaluate(table, GRAMMAR, 50, covariates=["age", "length", "syllables"])
    counts = {"length": table.word.str.count(" "), "syllables": table.word.str.count("[ai]")}
    sides = pd.DataFrame({"score": -table.penalty, **table[["rating", "age"]], **counts})
    expected = [by_precision(sides[table.group.isin([*g])], method) for g in ("xy", "y", "x")]
    name = f"partial_{method}"
    assert found[name].tolist() == pytest.approx(expected)
    assert found[name].between(found[f"{name}_low"], found[f"{name}_high"]).all()


def test_a_covariate_that_explains_nothing_or_everything(table):
    found = maxent.evaluate(table.assign(length=0.1), GRAMMAR, 0, covariates=["length"])
    assert found.partial_pearson[0] == pytest.approx(found.pearson[0])
    assert np.isnan(maxent.evaluate(table, GRAMMAR, 5, covariates=["penalty"]).partial_pearson[0])


def test_bad_covariates(table):
    with refuses("no column is named 'size'"):
        maxent.evaluate(table, GRAMMAR, covariates=["size"])
    with refuses("must be a column of numbers other than the ratings"):
        maxent.read_ratings(table, rating="rating", covariates=["rating"])
    with refuses("'kind' has categories, such as 'noun'"):
        maxent.read_ratings(table.assign(kind="noun"), covariates=["kind"])
    with refuses("read without the covariate 'age'"):
        maxent.evaluate(maxent.read_ratings(table), GRAMMAR, covariates=["age"])
    gappy = table.assign(age=table.age.where(table.index != 4))
    with refuses("'age' is missing"):
        maxent.evaluate(gappy, GRAMMAR, covariates=["age"])
    assert maxent.evaluate(gappy, GRAMMAR, 0, 0, True, covariates=["age"]).n[0] == len(table) - 1


def test_groups_on_different_scales_are_not_pooled_in_silence(table):
    one = table.assign(rating=-table.penalty, group=np.where(table.index % 2, "x", "y"))
    two = one.assign(rating=one.rating.where(one.group == "x", 100 + 10 * one.rating))
    with pytest.warns(fsa.Notice) as told:
        found = maxent.evaluate(two, GRAMMAR, 0)
    said = " ".join(str(notice.message) for notice in told)
    assert "different ranges" in said and "1.00 within them" in said
    assert found.spearman_within_groups[0] == pytest.approx(1) and found.spearman[0] < 0.7


def test_groups_on_one_scale_need_no_notice(table):
    notices = []
    with fsa.notices(notices.append):
        maxent.evaluate(pd.concat([table.assign(group=name) for name in "xy"]), GRAMMAR, 0)
    assert not [notice for notice in notices if "pool" in str(notice)]


def test_the_command(run, table, write):
    write(table.to_csv(index=False), "r.csv")
    GRAMMAR.save("m.fsa")
    header, row = run("evaluate", "r.csv", "-m", "m.fsa", "--covariates", "age,length").rows
    expected = maxent.evaluate(table, GRAMMAR, 0, covariates=["age", "length"]).partial_spearman[0]
    assert float(row[header.index("partial_spearman")]) == pytest.approx(expected)


def test_the_ratings_named_as_a_covariate_do_not_give_way_to_another_column(table):
    with refuses("'rating' must be a column of numbers other than the ratings"):
        maxent.evaluate(table, GRAMMAR, 0, covariates=["age", "rating"])


@pytest.mark.parametrize(
    ("ratings", "cells", "expected"),
    [
        ("4.5 2 1", "1,426 12 873", [1426, 12, 873]),
        ("4,5 2 1", "1.426 12 873", [1426, 12, 873]),
        ("4 2 1", "1,426 12 1,000,873", [1426, 12, 1000873]),
        ("4 2 1", "TRUE false yes", [1, 0, 1]),
        ("4 2 1", "1,426 12 873", None),
        ("4 2 1", "1.426 12 873", None),
        ("4,5 2 1", "1,426 12 873", None),
    ],
)
def test_a_covariate_is_read_as_other_numbers_are(write, ratings, cells, expected):
    rows = zip(["p a", "m a", "m i"], ratings.split(), cells.split(), strict=True)
    path = write("\n".join(map("\t".join, [("word", "rating", "frequency"), *rows])), "r.tsv")
    if expected is None:
        with refuses("could be 1426 or 1.4260"):
            maxent.read_ratings(path, covariates=["frequency"])
    else:
        found = maxent.read_ratings(path, covariates=["frequency"]).covariates
        assert found["frequency"].tolist() == expected


def test_a_spelling_is_pronounced_once(run, write, monkeypatch):
    asked, readings = [], fsa.Speller._readings

    def counted(self, keys, best):
        asked.extend(keys)
        return readings(self, keys, best)

    monkeypatch.setattr(fsa.Speller, "_readings", counted)
    write("word,rating,group\nglorb,5,a\nbnuck,2,a\nsplim,6,a\nglorb,4,b\nftup,1,b\n", "r.csv")
    run("evaluate", "r.csv", "--covariates", "length", "--predictions", "p.csv", "--resamples", "0")
    assert sorted(asked) == ["bnuck", "ftup", "glorb", "splim"]
