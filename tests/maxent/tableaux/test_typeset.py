"""Weights by name, and the pointing at winners."""

import re

import numpy as np
import pandas
import pytest

import maxent
from fsa.errors import InputError
from maxent.tableaux.markup import starred

ROWS = {
    "Input": "pat",
    "Output": ["pat", "pa", "pati"],
    "Frequency": [5, 1, 0],
    "NoCoda": [1, 0, 0],
    "Max": [0, 1, 0],
    "Dep": [0, 0, 1],
}


def pointed(weights, rows=ROWS):
    return re.findall("☞ (.*?)<", maxent.tableaux_html(maxent.read_tableaux(rows), weights))


@pytest.mark.parametrize("kind", [dict, pandas.Series])
def test_weights_go_by_name_in_any_order(kind):
    table = maxent.read_tableaux(ROWS).predict(kind({"Dep": 3, "NoCoda": 2, "max": 1}))
    assert table.penalty.tolist() == [2, 1, 3]


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ({"Dep": 1, "Max": 1}, "no weight for NoCoda"),
        ({"Dep": 1, "Max": 1, "NoCod": 1}, "nearest are NoCoda"),
        ({"Dep": 1, "Max": 1, "NoCoda": 1, "max": 2}, "two weights"),
        ({"Dep": 1, "Max": 1, "NoCoda": "high"}, "finite weight"),
        ([1, 2], "finite weight"),
    ],
)
def test_bad_weights(weights, message):
    with pytest.raises(InputError, match=message):
        maxent.read_tableaux(ROWS).predict(weights)


def test_the_winner_is_pointed_at():
    assert pointed(None) == ["pat"]
    assert pointed({"NoCoda": 2, "Max": 1, "Dep": 3}) == ["pa"]
    assert pointed([2, 1, 1]) == ["pa", "pati"]
    assert pointed(None, ROWS | {"Frequency": 0}) == []
    latex = maxent.tableaux_latex(maxent.read_tableaux(ROWS), [3, 2, 1])
    assert re.findall(r"\\hand\{\} (\w+)", latex) == ["pati"]


def test_the_winner_is_the_best_parse_of_the_likeliest_candidate():
    rows = {"Input": "x", "Output": list("abb"), "hidden": list("pqr"), "Frequency": [1, 0, 0]}
    assert pointed([0.1], rows | {"C": [0, 2, 1]}) == ["b r"]


def test_the_first_violation_too_many_is_fatal():
    counts = np.array([[1, 0, 1, 0], [3, 0, 0, 0], [1, 1, 1, 0], [1, 1, 0, 9], [1, 1, 0, 0]], float)
    assert starred(counts, np.array([1, 2, 2, 3])) == [
        ["*", "", "*", ""],
        ["**!*", "", "", ""],
        ["*", "*", "*!", ""],
        ["*", "*", "", "9!"],
        ["*", "*", "", ""],
    ]


def test_a_ranked_grammar_shows_why_the_faithful_candidate_loses(run, write, tmp_path):
    run("derive", "bad", "--grammar", write("*FinalVoice >> Ident[voice]"), "--typeset", "t.html")
    page = (tmp_path / "t.html").read_text("utf-8")
    assert "<td>☞ bat</td><td></td><td>*</td>" in page and "<td>bad</td><td>*!</td>" in page
