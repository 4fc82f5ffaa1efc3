"""Derivations against brute force, which lists every correspondence and counts marks by hand."""

import re
from collections import defaultdict
from itertools import product

import numpy as np
import pynini
import pytest

import fsa
from fsa.machines import openfst

TABLE = fsa.Inventory.of(
    {"a": "+syllabic +voice", "t": "-syllabic -voice", "d": "-syllabic +voice"}
)


def correspondences(word, insertions):
    """Lists of (input, output, input position), with no deletion or + just after an insertion."""

    def grow(place, left, inserted):
        if place == len(word):
            yield []
        elif not (inserted and word[place] == "+"):
            symbol = word[place]
            for out in [symbol] if symbol in ".+" else [*"atd", *[""] * (not inserted)]:
                yield from ([(symbol, out, place), *rest] for rest in grow(place + 1, left, False))
        for out in "atd" if left else "":
            yield from ([("", out, place), *rest] for rest in grow(place, left - 1, True))

    return grow(0, insertions, False)


def written(way):
    return "".join(out for _, out, _ in way)


def bare(text):
    return re.sub("[.+]", "", text)


def kept(way):
    return "".join("k" if i and o else "x" for i, o, _ in way if i not in (".", "+"))


def edits(test):
    return lambda word, way: sum(bool(test(i, o, word[:p], word[p + bool(i) :])) for i, o, p in way)


def voicing(i, o):
    return i and o and (i == "t") != (o == "t")


MARKS = {
    "*[+voice,-syllabic] {.,#}": lambda _, way: len(re.findall(r"d\+?(\.|$)", written(way))),
    "*[-syllabic][-syllabic]": lambda _, way: len(re.findall("(?=[td][td])", bare(written(way)))),
    "*t d (tier=[-syllabic])": lambda _, way: re.sub("[a.+]", "", written(way)).count("td"),
    "Max": edits(lambda i, o, *_: not o),
    "Dep": edits(lambda i, o, *_: not i),
    "Dep(t)": edits(lambda i, o, *_: not i and o == "t"),
    "Max[+syllabic]": edits(lambda i, o, *_: i == "a" and not o),
    "Ident[voice]": edits(lambda i, o, *_: voicing(i, o)),
    "Ident[^voice]": edits(lambda i, o, *_: i and o and (i == "a") != (o == "a")),
    "Ident[+voice]([-syllabic])": edits(lambda i, o, *_: (i, o) == ("d", "t")),
    "*Map(t,[+voice])": edits(lambda i, o, *_: i == "t" and o in ("a", "d")),
    "Ident[voice] / _ a": edits(lambda i, o, _, after: voicing(i, o) and bare(after)[:1] == "a"),
    "Max / # _": edits(lambda i, o, before, _: not o and not bare(before)),
    "Dep / [-syllabic] _ #": edits(
        lambda i, o, b, a: not i and re.search("[td]$", bare(b)) and not bare(a)
    ),
    'Ident / _ []* "+"': edits(lambda i, o, _, after: i and o and i != o and "+" in after),
    "Contiguity": lambda _, way: len(re.findall("(?<=k)x+(?=k)", kept(way))),
    "Anchor-L": lambda _, way: kept(way).startswith("x"),
    "Anchor-R": lambda _, way: kept(way).endswith("x"),
}
WORDS = ["ad", "d", "t.d", "d+a"]


def weights_for(seed):
    weights = dict(zip(MARKS, np.random.default_rng(seed).exponential(1, len(MARKS)), strict=True))
    return weights | {"Dep": 9.0}


def profile(word, way, names=MARKS):
    return np.array([MARKS[name](word, way) for name in names], float)


@pytest.fixture(scope="module")
def listed():
    ways = {word: list(correspondences(word, 3)) for word in WORDS}
    return {
        w: (list(map(written, ways[w])), np.array([profile(w, way) for way in ways[w]]))
        for w in WORDS
    }


def brute(listed, word, weights):
    outputs, counts = listed[word]
    masses, totals = np.exp(-counts @ list(weights.values())), defaultdict(float)
    for output, mass in zip(outputs, masses / masses.sum(), strict=True):
        totals[output or "∅"] += mass
    return totals


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("best", [1, 12])
def test_the_likeliest_outputs_are_those_of_brute_force(listed, seed, best):
    weights = weights_for(seed)
    table = fsa.MappingGrammar.compile(TABLE, weights).derive(WORDS, best)
    for word in WORDS:
        truth, rows = brute(listed, word, weights), table[table.input == word]
        assert rows.probability.tolist() == pytest.approx(
            sorted(truth.values())[::-1][:best], abs=1e-9
        )
        assert rows.probability.tolist() == pytest.approx(
            [truth[o.replace(" ", "")] for o in rows.output], abs=1e-9
        )


def test_marks_are_those_of_the_best_alignment(listed):
    weights = weights_for(0)
    table = fsa.MappingGrammar.compile(TABLE, weights).derive(WORDS, 6, violations=True)
    for _, row in table.iterrows():
        outputs, counts = listed[row.input]
        counts = counts[np.array(outputs) == row.output.replace(" ", "").strip("∅")]
        best = counts[(counts @ list(weights.values())).argmin()]
        assert row.iloc[5:].tolist() == best.tolist()
        assert row.penalty == pytest.approx(best @ list(weights.values()))
        pairs = [pair.replace("∅", "").split(":") for pair in row.alignment.split()]
        assert ["".join(p[side] for p in pairs) for side in (0, -1)] == [
            row.input,
            row.output.replace(" ", "").strip("∅"),
        ]


def test_the_infinite_sum_is_exact():
    grammar = fsa.MappingGrammar.compile(fsa.Inventory.of("a"), {"Max": 1.0, "Dep": 0.1})
    runs = 1 / (1 - np.exp(-0.1))
    total = (runs + np.exp(-1)) * runs
    assert grammar.probability("a", "∅").probability.item() == pytest.approx(np.exp(-1) / total)
    lengths = grammar.probability(["a"] * 400, ["∅", *("a" * n for n in range(1, 400))])
    assert lengths.probability.sum() == pytest.approx(1)
    # The best single correspondence is the faithful one, but longer outputs have more of them.
    best = grammar.derive("a", 3)
    assert best.probability.tolist() == pytest.approx(lengths.probability.nlargest(3).tolist())
    assert len(best.output[0].split()) > 5


@pytest.mark.parametrize("seed", range(5))
def test_a_ranking_gives_the_winners_of_brute_force(listed, seed):
    ranks = np.random.default_rng(seed).integers(2, 9, len(MARKS))
    ranks[list(MARKS).index("Dep")] = 1 + seed
    table = fsa.MappingGrammar.compile(TABLE, list(MARKS), ranks, ranked=True).derive(WORDS)
    for word in WORDS:
        outputs, counts = listed[word]
        costs = list(map(tuple, counts @ (ranks[:, None] == np.arange(9))))
        least = min(costs)
        winners = {o or "∅" for o, cost in zip(outputs, costs, strict=True) if cost == least}
        assert set(table[table.input == word].output) == winners
        assert table[table.input == word].probability.sum() == pytest.approx(1)


def test_contenders_are_what_some_weights_make_win(listed):
    names = [
        "*[+voice,-syllabic] {.,#}",
        "*[-syllabic][-syllabic]",
        "Max",
        "Dep",
        "Ident[voice]",
        "Ident[^voice]",
    ]
    grammar = fsa.MappingGrammar.compile(TABLE, names, [3] * 6)
    table = grammar.derive(WORDS, contenders=True)
    trials = np.random.default_rng(0).exponential(size=(6, 2000)) ** 2
    for word in WORDS:
        outputs, counts = listed[word]
        distinct, index = np.unique(
            counts[:, [list(MARKS).index(n) for n in names]], axis=0, return_inverse=True
        )
        wins = np.isin(index.ravel(), (distinct @ trials).argmin(axis=0))
        found = table[table.input == word].output.str.replace(" ", "")
        assert set(found) == {o or "∅" for o in np.array(outputs)[wins]}
    exact = grammar.probability(table.input, table.output).probability
    assert table.probability.tolist() == pytest.approx(exact.tolist())


def test_the_transducer_gives_the_same_probabilities(listed):
    weights = weights_for(1)
    fst = fsa.MappingGrammar.compile(TABLE, weights).to_fst()

    def string(text):
        return pynini.accep(" ".join(text), token_type=fst.input_symbols(), arc_type="log64")

    for word in WORDS:
        lattice = string(word) @ fst
        total = float(pynini.shortestdistance(lattice, reverse=True, delta=1e-14)[lattice.start()])
        for output, chance in list(brute(listed, word, weights).items())[::37]:
            mass = openfst.total_weight(lattice @ string(output.strip("∅")))
            assert np.exp(total - mass) == pytest.approx(chance, rel=1e-6, abs=1e-10)


def test_the_transducer_composes_with_a_phonotactic_model():
    mapping = fsa.MappingGrammar.compile(TABLE, {"Max": 9, "Dep": 9, "Ident": 1, "*d .": 1})
    phonotactics = fsa.Grammar.compile(TABLE.subset("ta"), {"*a #": 5.0})
    fst = mapping.to_fst(phonotactics.inventory.segments) @ phonotactics.to_fst()
    word = pynini.accep("a . a", token_type=fst.input_symbols(), arc_type="log64")
    ((_, labels),) = openfst.best_paths(word @ fst, 1)
    assert [fst.output_symbols().find(label) for label in labels] == ["a", "t"]


def test_the_reverse_question(listed):
    weights = weights_for(2)
    table = fsa.MappingGrammar.compile(TABLE, weights).underlying("at", [*WORDS, "d"])
    truth = {word: brute(listed, word, weights)["at"] for word in ("ad", "d")}
    assert dict(zip(table.input, table.probability, strict=True)) == pytest.approx(truth)
    assert table.posterior.tolist() == pytest.approx(
        sorted(np.array([*truth.values()]) / sum(truth.values()))[::-1]
    )
    ranked = fsa.MappingGrammar.compile(
        TABLE, ["*d #", "Max", "Dep", "Ident[^voice]", "Ident"], ranked=True
    )
    assert ranked.underlying("at", ["ad", "da", "at"]).input.tolist() == ["ad", "at"]


def test_a_narrowed_gen():
    grammar = fsa.MappingGrammar.compile(TABLE, {"*d": 1.0}, never=["Dep", "Max", "Ident[^voice]"])
    table = grammar.derive("dad", 20)
    assert set(table.output) == {f"{a}a{b}" for a, b in product("td", repeat=2)}
    assert table.probability[0] == pytest.approx(1 / (1 + np.exp(-1)) ** 2)


def test_a_constraint_built_in_pynini():
    symbols = fsa.symbol_table(TABLE.segments)
    no_d = pynini.union(*(pynini.accep(s, token_type=symbols) for s in "at")).star.optimize()
    constraints = [fsa.Constraint.from_fst("No d", no_d, TABLE), "Max", "Dep", "Ident[syllabic]"]
    table = fsa.MappingGrammar.compile(TABLE, [*constraints, "Ident"], [1, 9, 9, 9, 0])
    table = table.derive("da.da", 50)
    assert table.output[0] == "ta.ta" and not table.output.str.contains("d").any()


def test_a_long_word_does_not_underflow():
    grammar = fsa.MappingGrammar.compile(
        TABLE, {"*d": 30, "Ident": 20, "Ident[syllabic]": 9, "Max": 40, "Dep": 40}
    )
    assert grammar.derive("da" * 60, 2).output[0] == "ta" * 60


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ({"Dep": 1.0}, "infinite total"),
        ({"Dep(a) / _ t": 50, "Dep(t)": 50}, "no Dep counts the insertion of a"),
        ({"Dep": 900, "Max": 900, "*[-word_boundary]": 900}, "smaller weights"),
        ({"Max[voice]": 1}, "not a feature value"),
        ({"Max[+voice][+voice]": 1}, "write it as Max"),
        ({"Ident[voise]": 1}, "nearest are voice"),
        ({"*Map(t)": 1}, r"as \*Map\(p,v\)"),
        ({"Max / a": 1}, "needs one _"),
        ({"Contiguity[+voice]": 1}, "takes no class"),
        ({"Dep": np.inf}, "finite weight"),
        ({}, "no constraints"),
        ({"*a" + " []" * 10 + " a": 1}, "states in the mapping grammar"),
    ],
)
def test_a_bad_grammar_is_refused(weights, message):
    with pytest.raises(fsa.InputError, match=message):
        fsa.MappingGrammar.compile(TABLE, weights).derive("ta")


def test_bad_questions_are_refused():
    grammar = fsa.MappingGrammar.compile(TABLE, {"Dep": 9})
    ranked = fsa.MappingGrammar.compile(TABLE, ["Max"], ranked=True, all_edits=True)
    for call, message in [
        (lambda: grammar.derive("t q"), "'q'"),
        (lambda: grammar.derive(""), "write ∅"),
        (lambda: grammar.derive("t", 0), "`best`"),
        (lambda: grammar.derive("t." * 600), "over 1,000"),
        (lambda: grammar.probability(["t", "d"], "t"), "pair them"),
        (lambda: ranked.derive("t"), "tie or contend"),
        (ranked.to_fst, "give weights"),
        (
            lambda: fsa.MappingGrammar.compile(TABLE, ["Dep"], never=["*t"]).derive("t"),
            "no well-formed",
        ),
        (
            lambda: fsa.MappingGrammar.compile(
                fsa.Inventory.of(f"s{i}" for i in range(401)), ["Dep"]
            ),
            "too many segments",
        ),
    ]:
        with pytest.raises(fsa.InputError, match=message):
            call()


def test_outputs_are_told_apart_and_spaced_by_their_own_input():
    table = fsa.Inventory.of(
        {"a": "+syllabic +continuant", "t": "-continuant -delayed", "s": "+continuant +delayed"}
        | {"ts": "-continuant +delayed"}
    )
    weights = {"*t #": 9, "Ident[delayed]": 5, "Ident[^delayed]": 12, "Max": 12, "Dep": 5}
    grammar = fsa.MappingGrammar.compile(table, weights)
    alone = grammar.derive(["at"]).output.tolist()
    assert {"a ts", "a t s", "ata"} <= set(alone) and len(set(alone)) == len(alone)
    listed = grammar.probability(["at"] * len(alone), alone).probability.tolist()
    assert listed == pytest.approx(grammar.derive(["at"]).probability.tolist())
    both = grammar.derive(["at", "a t"]).output.tolist()
    assert both[:5] == alone and {"a ts", "a t s", "a t a"} <= set(both[5:])
