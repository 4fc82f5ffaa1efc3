"""Stages in any combination: the tables against pynini, and both against their definitions."""

import re
from itertools import product

import numpy as np
import pynini
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fsa
import maxent
from fsa.machines import openfst
from fsa.machines.readings import LazyProduct
from fsa.machines.table import Table
from fsa.machines.weighted import WeightedAcceptor
from fsa.notation.allophony import Rule
from fsa.notation.encoding import Encoding
from fsa.words.batch import Batch
from fsa.words.reader import WordReader
from helpers import TOY, WORDS, english_grammar, refuses, strings

TABLE = fsa.Inventory.of(
    {
        "p": "-syllabic -nasal",
        "m": "-syllabic +nasal",
        "AA0": "+syllabic -stress",
        "AA1": "+syllabic +stress",
    }
)
NASAL = Rule("nasalized", "[+syllabic]", "_ [+nasal]", "~")
FLAP = Rule("flapped", "p", "[+stress] _ [-stress]", "*")
CLOSED = Rule("short", "[+syllabic]", "_ [+CODA]", "'")
ENCODINGS = [
    Encoding(WordReader(TABLE, "open"), positions, onsets, rules)
    for positions, onsets in [(False, None), (True, None), (True, ((1,), (1, 2)))]
    for rules in [(), (NASAL, FLAP), (CLOSED, NASAL)][: 2 + positions]
]
WORD = st.lists(st.sampled_from(["p", "m", "AA", "AA0", "AA1"]), min_size=1, max_size=6).map(
    " ".join
)


@pytest.mark.parametrize("encoding", ENCODINGS)
@given(st.lists(WORD, min_size=1, max_size=4))
def test_tables_give_the_readings_that_pynini_does(encoding, words):
    codes, tokens = encoding.encode(words).words(), encoding.reader.read(words).words()
    for coded, word in zip(codes, tokens, strict=True):
        lattice = (
            openfst.pack(openfst.Graph.chain(np.array(word)), "standard") @ encoding.transducer
        )
        paths, outputs = pynini.project(lattice, "output").paths(), []
        while not paths.done():
            outputs.append(paths.olabels())
            paths.next()
        expected = [tuple(sorted(set(labels))) for labels in zip(*outputs, strict=True)]
        assert [encoding.readings[code] for code in coded] == expected


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_sums_and_best_readings_equal_composition(encoding):
    names = [f'*"{name}"' for name in encoding.symbols.segments] + ["*[+syllabic][+syllabic]"]
    grammar = fsa.Grammar.compile(encoding, names, np.random.default_rng(0).random(len(names)))
    words = strings(4, ["p", "m", "AA", "AA1"])[::3]
    scores = grammar.score(words, violations=True)
    composed = grammar.score(words, engine="pynini").penalty.values
    assert scores.penalty.values == pytest.approx(composed, abs=1e-10)
    for word, counts in zip(encoding.reader.read(words).words(), scores.values[:, 3:], strict=True):
        lattice = openfst.unpack(grammar.compose(openfst.pack(openfst.Graph.chain(np.array(word)))))
        tropical = openfst.pack(lattice, "standard")
        best = float(pynini.shortestdistance(tropical, reverse=True)[tropical.start()])
        assert counts @ grammar.weights == pytest.approx(best, abs=1e-5)


def test_readings_are_summed_over_many_machines():
    # Each machine recalls the label before. Together their states need more than 64 bits.
    table, random = Table(np.arange(3), np.tile(np.arange(3), (3, 1))), np.random.default_rng(0)
    machines = [WeightedAcceptor(table, random.random((3, 3))) for _ in range(70)]
    each = Batch.of(list(product([1, 2], repeat=6)))
    weights = sum(machine.score(each) for machine in machines)
    word, readings = Batch.of([[3] * 6]), [(0,), (1,), (2,), (1, 2)]
    lazy = LazyProduct.of(machines)
    assert lazy.total(word, readings) == pytest.approx(-np.logaddexp.reduce(-weights))
    best = lazy.best(word, readings)
    assert sum(machine.score(best) for machine in machines) == pytest.approx(weights.min())


def test_allophones_and_positions_both_apply():
    rules = [Rule("nasalized", "[+syllabic]", "_ [+nasal,+CODA]", "~")]
    constraints = ["*[+nasalized]", "*[+CODA]"]
    grammar = maxent.fit_grammar(WORDS, constraints, TOY, syllables=True, rules=rules, max_length=5)
    words = strings(5)
    scores = grammar.score(words, violations=True)
    # The initial onsets are p, b, m and pm, so m is a coda unless a vowel follows at once.
    expected = [len(re.findall("[ai] m(?! [ai])", word)) for word in words]
    assert scores["*[+nasalized]"].tolist() == expected
    assert np.exp(scores.logprob).sum() == pytest.approx(1)


def test_the_edge_grammar_can_be_sampled(run):
    assert len(run("sample", "-m", "edges", "--max-length", 4, "-n", 3).rows) == 4


@pytest.mark.parametrize("name", ["edges", "onsets", "marks", "tones"])
def test_a_text_grammar_reads_back_with_its_stages(name, tmp_path):
    words = ["K AE1 P", "AE1 N T IY0", "S T R IH1 NG K S"]
    if name == "marks":
        model = maxent.fit_grammar(["a p . m a", *WORDS], ["*p", "*[+CODA]"], TOY, syllables=True)
        words = ["a p m a", "a . p m a"]
    elif name == "tones":
        model = maxent.fit_grammar(["ˈma˥", "ma˩ˈti˥"], ["*[+tone_5]", "*t"], syllables=True)
        words = ["mati", "ˈma˩ ti˥", "ˈka˥"]
    elif name == "onsets":
        model = english_grammar()
    else:
        model = maxent.load_model(name)
    fsa.export_grammar(model, tmp_path)
    read = fsa.read_grammar(
        *(tmp_path / f"{n}.txt" for n in ("grammar", "features", "projections"))
    )
    assert read.score(words).penalty.values == pytest.approx(model.score(words).penalty.values)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("with onsets\tp\tx", "line 1: .*no segment 'x'"),
        ("with rule\tf\tp", "line 1: a rule needs"),
    ],
)
def test_bad_stage_lines(write, line, message):
    with refuses(message):
        fsa.read_grammar(write(f"{line}\n*p\t1\n"), TOY)
