import re

import numpy as np
import pytest

import fsa
from fsa.formats import ucla
from helpers import TOY, english_grammar, refuses, rows, strings

WEIGHTS = {
    "*[]": 1.5,
    "*[^+nasal][-word_boundary]": 0.25,
    "*[+VOICE -Syllabic]#": 2.0,
    "*[0high][0high]": -0.5,
    "*{p,a,m}{p,i}": 3e-7,
    "*[+high][-high] (tier=[+SYLLABIC])": 1.0,
    "*[-voice][] (tier=[^+nasal])": 0.5,
}


def as_the_command_line_learner(folder, words):
    """Violations and weights as that program gets them: exact names, and + and - values alone."""
    (_, *features), *body = rows(folder / "features.txt")
    values = {name: set(map(str.__add__, signs, features)) for name, *signs in body}
    tiers = {name: criteria for name, criteria, *_ in rows(folder / "projections.txt")}

    def has(segment, bundle):
        wanted = set(bundle.split(",")) - {"", "any"}
        assert all(value[0] in "+-" and value[1:] in features for value in wanted)
        return wanted <= values[segment]

    def count(word, tier, text):
        seen = ["<#", *(s for s in word.split() if has(s, tiers[tier])), "#>"]
        bundles = re.findall(r"\[(.*?)\]", text)
        starts = range(len(seen) - len(bundles) + 1)
        return sum(all(map(has, seen[start:], bundles)) for start in starts)

    _, *lines = rows(folder / "grammar.txt")
    assert all(re.fullmatch(r"-?\d+\.\d+", weight) for *_, weight in lines)
    counts = [[count(word, tier, text) for tier, text, _ in lines] for word in words]
    return np.array(counts), np.array([float(weight) for *_, weight in lines])


def read_back(folder):
    return fsa.read_grammar(*(folder / f"{n}.txt" for n in ("grammar", "features", "projections")))


def test_the_command_line_learner_gets_our_violations(tmp_path):
    grammar, words = fsa.Grammar.compile(TOY, WEIGHTS, max_length=4), strings(3)
    fsa.export_grammar(grammar, tmp_path, "ucla-cli")
    counts, weights = as_the_command_line_learner(tmp_path, words)
    assert (counts == grammar.score(words, violations=True).iloc[:, 3:].to_numpy()).all()
    assert (weights == grammar.weights).all()
    assert ["-doNotAddStarSeg"] in rows(tmp_path / "params.txt")
    assert ["-maxWordLength", "4"] in rows(tmp_path / "params.txt")


@pytest.mark.parametrize("dialect", ["ucla-gui", "ucla-cli"])
def test_split_and_merged_constraints_keep_the_scores(tmp_path, monkeypatch, dialect):
    monkeypatch.setattr(ucla, "MOST_NEW_FEATURES", 0)
    grammar = fsa.Grammar.compile(TOY, WEIGHTS | {"*{#,b}{#,a}": 0.75, "*p": 1, "*[-voice]": 2})
    with pytest.warns(match="with the same scores"):
        fsa.export_grammar(grammar, tmp_path, dialect)
    lines = [tuple(row[:2]) for row in rows(tmp_path / "grammar.txt")]
    assert len(set(lines)) == len(lines)
    ours, theirs = (g.score(strings(3)).penalty.tolist() for g in (grammar, read_back(tmp_path)))
    assert theirs == pytest.approx(ours)


def test_tiers_get_distinct_names_and_the_features_that_they_use(tmp_path):
    tiers = [fsa.Tier("projection", "[+syllabic]", ("VOICE",)), fsa.Tier("projection:", "{p,a}")]
    texts = ["*[+high][+high] (tier=projection)", "*p p (tier=projection:)"]
    fsa.export_grammar(fsa.Grammar.compile(TOY, texts, tiers=tiers), tmp_path, "ucla-cli")
    _, first, second = rows(tmp_path / "projections.txt")
    assert len({"projection", first[0], second[0]}) == 3
    assert first[2] == "voice,high,wb"


def test_a_grammar_with_syllables_is_exported_with_its_scores(tmp_path):
    english = english_grammar()
    with pytest.warns(match="same scores|already written"):
        fsa.export_grammar(english, tmp_path, "ucla-cli")
    counts, weights = as_the_command_line_learner(tmp_path, ["K/onset AE1 N/coda HH/coda"])
    assert counts @ weights == pytest.approx(english.score("K AE1 N HH").penalty[0])


def test_segments_that_features_do_not_part_are_exported_apart(tmp_path, monkeypatch):
    monkeypatch.setattr(ucla, "MOST_NEW_FEATURES", 0)
    table = fsa.Inventory.of({"a": "+x", "b": "+x", "c": "+x +y", "d": "-x -y"})
    grammar, words = fsa.Grammar.compile(table, {"*a": 1, "*{b d}": 2}), [*"abcd"]
    with pytest.warns(match="same scores|already written"):
        fsa.export_grammar(grammar, tmp_path, "ucla-cli")
    counts, weights = as_the_command_line_learner(tmp_path, words)
    assert (counts @ weights).tolist() == [1, 2, 0, 2]


def test_what_the_learners_cannot_read(tmp_path):
    with refuses("cannot read"):
        odd = fsa.Inventory.of({"a": "+x*", "b": "-x*"})
        fsa.export_grammar(fsa.Grammar.compile(odd, ["*a"]), tmp_path, "ucla-cli")
    with refuses("no features pick out just a"):
        twins = fsa.Inventory.of({"a": "+x", "b": "+x"})
        fsa.export_grammar(fsa.Grammar.compile(twins, ["*{# a}"]), tmp_path, "ucla-cli")
