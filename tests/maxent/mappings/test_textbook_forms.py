"""Induced grammars say what an analyst would."""

import re
from itertools import product

import numpy as np
import pytest

import fsa
import maxent
from benchmarks.processes import change, pairs, rewrite
from fsa.segments.phonetics import ipa_features
from maxent.mappings.initial_constraints import general_faithfulness
from maxent.mappings.textbook import agreements, doubles

TABLE = ipa_features([*"ptkbdɡsmnŋaiu", "t͡ʃ"])


def words(*slots, count=120):
    random = np.random.default_rng(0)
    return list(dict.fromkeys("".join(random.choice(list(s)) for s in slots) for _ in range(count)))


def markedness(grammar):
    return [label for label in grammar.labels if not re.match(r"Max|Dep|Ident|\*Map", label)]


def induced(inputs, process):
    grammar = maxent.fit_mappings([(word, process(word)) for word in inputs]).grammar
    assert grammar.derive(inputs, 1).output.tolist() == list(map(process, inputs))
    return grammar


def test_degemination_is_one_constraint():
    grammar = induced(words("ptksmn", "aiu", "ptksmn", "ptksmn", "aiu"), rewrite(r"(.)\1", r"\1"))
    assert markedness(grammar) == ["*Geminate"]


def test_nasal_assimilation_is_agreement_in_place():
    labial, velar = rewrite("n(?=[pb])", "m"), rewrite("n(?=[kɡ])", "ŋ")
    inputs = words("ptksmn", "aiu", "nnsl", "ptkbdɡ", "aiu", "mnŋs")
    (name,) = markedness(induced(inputs, lambda word: labial(velar(word))))
    assert name.startswith("Agree[place] in [+nasal]")


def test_a_named_constraint_is_shown_in_full_and_read_back(run, write):
    write("".join(f"{a}\t{b}\n" for a, b in pairs("vowel harmony", 200)), "pairs.tsv")
    assert "Agree[front] (tier=[+round])" in run("fit", "mappings", "pairs.tsv", "-o", "a.fsa").err
    run("show", "a.fsa", "-o", "g.tsv")
    run("fit", "mappings", "pairs.tsv", "--constraints", "g.tsv", "-o", "b.fsa")
    first, second = fsa.load("a.fsa"), fsa.load("b.fsa")
    assert first.labels == second.labels
    assert first.weights == pytest.approx(second.weights, abs=0.05)


def test_vowels_are_not_called_dorsal():
    # With no dorsal consonant before a voiced stop, [+dorsal] would fit as well.
    inputs = [word for word, _ in pairs("final devoicing", 400)]
    inputs = [word for word in inputs if not re.search("[kɡ][bdɡ]|y|ø", word)]
    grammar = induced(inputs, change("(?<=[aiueo])[bdɡ](?=[aiueo])", "bdɡ", "βðɣ"))
    (name,) = markedness(grammar)
    assert name == "*[+syllabic][+voice,-delayed_release][+syllabic]"
    assert grammar.show().classes[0] == "{a e i o u}{b d ɡ}{a e i o u}"


def test_one_tie_is_enough_for_a_constraint():
    rows = [("lalu", "ralu"), ("pala", "pala"), ("lupa", "lupa"), ("taru", "taru")]
    rows += [(word, word) for word in words("ptkr", "au", "ptkl", "au", count=30)]
    rows += [("lula", "rula"), ("lala", "rala")]
    assert not len(maxent.fit_mappings(rows).wrong)


def test_no_change_is_free_at_the_start():
    changes = np.zeros((len(TABLE) + 1,) * 2)
    changes[TABLE.labels["k"], TABLE.labels["t͡ʃ"]] = 5
    assert general_faithfulness(changes, TABLE)[0] == ["Ident"]
    changes = np.zeros_like(changes)
    changes[TABLE.labels["d"], TABLE.labels["t"]] = 5
    assert general_faithfulness(changes, TABLE)[0] == ["Ident[voice]"]


def test_a_comparisons_mask_is_what_its_pattern_counts():
    doubled = np.array([TABLE.labels[segment] for segment in "ppattaaii"])
    found = [*doubles(TABLE, doubled), *agreements(TABLE, ["voice", "labial"], fsa.Tier())]
    assert {"*Geminate", "*DoubleVowel"} < {comparison.constraint.name for comparison in found}
    every = [" ".join(pair) for pair in product(TABLE.segments, repeat=2)]
    for constraint, _, mask in found:
        penalties = fsa.Grammar.compile(TABLE, [constraint], [1.0]).score(every).penalty
        assert penalties.tolist() == mask[1:, 1:].ravel().tolist()
