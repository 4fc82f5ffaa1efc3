"""Syllables, feet, metathesis and coalescence, against brute force."""

from collections import Counter

import numpy as np
import pytest
from brute_force_gen import TABLE, candidates, footed

import fsa

GRAMMARS = [
    ["NoCoda", "Max", "Dep"],
    ["Onset", "NoCoda", "*Complex", "Max", "Dep"],
    ["*VoicedCoda", "Onset", "Ident[voice]", "Max"],
    ["*CC", "*FinalVoice", "Linearity", "Ident[voice]", "Max", "Dep"],
    ["Agree[voice]", "*VV", "Uniformity", "Ident[voice]", "Max", "Dep"],
    ["NoCoda", "Linearity", "Uniformity", "Ident[voice]", "Max"],
    ["NoCoda", "*Complex", "Linearity", "Uniformity", "Max", "Dep"],
]


def shares(listed, weights):
    masses = Counter()
    for output, marks in listed:
        masses[output] += np.exp(-np.dot(marks, weights))
    return {output: mass / masses.total() for output, mass in masses.items()}


@pytest.mark.parametrize("names", GRAMMARS, ids=" ".join)
@pytest.mark.parametrize("word", ["adta", "tdad", "aat"])
def test_probabilities_sum_over_every_correspondence(names, word):
    weights = np.random.default_rng(len(word)).uniform(0.3, 2, len(names))
    weights[np.array(names) == "Dep"] = 11  # so that a third insertion is negligible
    grammar = fsa.MappingGrammar.compile(TABLE, names, weights)
    expected = shares(candidates(word, names, 2), weights)
    table = grammar.derive(word, 8)
    assert table.probability.tolist() == pytest.approx(sorted(expected.values())[::-1][:8], 1e-6)
    assert table.probability.tolist() == pytest.approx([expected[o] for o in table.output], 1e-6)
    # An output without its dots stands for all its parses.
    overt = table.output[0].replace(".", "")
    total = sum(p for output, p in expected.items() if output.replace(".", "") == overt)
    assert grammar.probability(word, overt).probability.item() == pytest.approx(total, 1e-6)


@pytest.mark.parametrize("names", GRAMMARS, ids=" ".join)
def test_a_rankings_winners(names):
    random = np.random.default_rng(0)
    listed = {word: candidates(word, names, 3) for word in ("ad", "dta")}
    for _ in range(4):
        order = random.permutation(len(names))
        grammar = fsa.MappingGrammar.compile(TABLE, [names[i] for i in order], ranked=True)
        for word, rows in listed.items():
            best = min([marks[i] for i in order] for _, marks in rows)
            winners = {output for output, marks in rows if [marks[i] for i in order] == best}
            assert set(grammar.derive(word).output) == winners


@pytest.mark.parametrize("seed", range(3))
def test_feet(seed):
    random, words = np.random.default_rng(seed), ["H", "LL", "LHL", "HLLH", "LLHLL"]
    names = random.permutation(list(next(footed("L"))[1]))[:9].tolist()
    weights = random.uniform(0, 2, len(names))
    table = fsa.Inventory.of({"L": "+syllabic -long", "H": "+syllabic +long"})
    grammar = fsa.MappingGrammar.compile(table, names, weights)
    for word in words:
        rows = {parse: [marks[name] for name in names] for parse, marks in footed(word)}
        derived, expected = grammar.derive(word, 60, violations=True), shares(rows.items(), weights)
        assert len(derived) == min(len(rows), 60)
        assert derived.probability.tolist() == pytest.approx([expected[o] for o in derived.output])
        assert derived[names].values.tolist() == [rows[output] for output in derived.output]


def test_the_transducer_has_the_same_paths():
    import pynini

    names, weights = GRAMMARS[0], [1.0, 0.5, 9.0]
    fst = fsa.MappingGrammar.compile(TABLE, names, weights).to_fst()
    lattice = pynini.accep("a d t a", token_type=fst.input_symbols(), arc_type="log64") @ fst
    total = float(pynini.shortestdistance(lattice, 1e-12, reverse=True)[lattice.start()])
    masses = (np.exp(-np.dot(marks, weights)) for _, marks in candidates("adta", names, 2))
    assert total == pytest.approx(-np.log(sum(masses)), abs=1e-5)


@pytest.mark.parametrize(("swaps", "feet"), [(True, False), (False, True)])
def test_a_saved_grammar_keeps_its_gen(tmp_path, swaps, feet):
    names = ["NoCoda", "Ident[voice]", "Dep", *["Linearity"] * swaps, *["Trochee"] * feet]
    grammar = fsa.MappingGrammar.compile(None, names, [3, 1, 4, 2, 1][: len(names)], never=["*z"])
    grammar.save(tmp_path / "m.fsa")
    opened, words = fsa.load(tmp_path / "m.fsa"), ["padka", "ʂat"]
    assert opened.describe_gen() == grammar.describe_gen()
    assert opened.derive(words).equals(grammar.derive(words))


@pytest.mark.parametrize(
    ("names", "options", "word", "message"),
    [
        (["AllFeetLeft", "Max"], {}, "ta", "square of a word's length"),
        (["NoCoda"], {}, "td", "no well-formed output"),
        (["NoCoda"], {"structure": "moras"}, "ta", "syllables or feet"),
        (["Trochee"], {"never": ["AllFeetLeft"]}, "ta", "cannot be a ban"),
        (["Max[+coda]"], {}, "ta", "an input has no syllables"),
    ],
)
def test_what_gen_cannot_do_is_refused(names, options, word, message):
    with pytest.raises(fsa.InputError, match=message):
        fsa.MappingGrammar.compile(TABLE, names, ranked=True, **options).derive(word)
