"""`score` and `evaluate` with grammars from input to output."""

import numpy as np
import pytest

import fsa
import maxent

TABLE = fsa.Inventory.of(
    {"a": "+syllabic +voice", "t": "-syllabic -voice", "d": "-syllabic +voice"}
)
GRAMMAR = fsa.MappingGrammar.compile(TABLE, {"*d #": 3.0, "Ident[voice]([C])": 1.0})
DEVOICED = 1 / (1 + np.exp(-2))  # of a final d; one elsewhere is kept with the odds e to 1
PAIRS = [("ad", "at", 3), ("ad", "ad", 1), ("da", "ta", 1), ("a", "a", 2)]


def test_pairs_get_their_probabilities():
    table = maxent.score_pairs([*PAIRS, ("ad", "a", 1)], GRAMMAR)
    assert table.probability.tolist() == pytest.approx(
        [DEVOICED, 1 - DEVOICED, 1 / (1 + np.e), 1, 0]
    )
    assert table.likeliest.tolist() == ["at", "at", "da", "a", "at"]
    assert table.right.tolist() == [True, False, False, True, False]


def test_accuracy_is_by_input_and_its_commonest_output():
    row = maxent.evaluate_mappings(PAIRS, GRAMMAR).iloc[0]
    assert (row.inputs, row.changing, row.changing_accuracy, row.impossible) == (3, 2, 0.5, 0)
    assert row.accuracy == pytest.approx(2 / 3)
    assert row.log_likelihood == pytest.approx(np.log(DEVOICED**3 * (1 - DEVOICED) / (1 + np.e)))


def test_a_row_stands_alone():
    grammar = maxent.fit_mappings([("tad", "tat"), ("tada", "tada"), ("da", "da")]).grammar
    rows = [("ab", "ap"), ("ap", "ap"), ("ad", "at"), ("ad", "aɡ")]
    alone = [maxent.score_pairs([row], grammar).probability.item() for row in rows]
    assert maxent.score_pairs(rows, grammar).probability.tolist() == alone


def test_hidden_structure_and_ranks():
    grammar = fsa.MappingGrammar.compile(None, ["NoCoda", "Dep", "Onset", "Max"], ranked=True)
    table = maxent.score_pairs([("patak", "pata"), ("patak", "pa.ta"), ("pat", "pat")], grammar)
    assert table.right.tolist() == [True, True, False]


def test_the_commands(run, write):
    GRAMMAR.save("m.fsa")
    write("input,output,frequency\n" + "".join(f"{a},{b},{n}\n" for a, b, n in PAIRS), "p.csv")
    assert run("score", "--file", "p.csv", "-m", "m.fsa").rows[1][:3] == ["ad", "at", "3"]
    assert run("score", "ad > ad", "-m", "m.fsa").rows[1][5] == "at"
    assert run("score", "ad", "-m", "m.fsa").rows[1][:2] == ["ad", "at"]
    shown = run("evaluate", "p.csv", "-m", "m.fsa", "--predictions", "each.tsv")
    assert shown.rows[1][:2] == ["m.fsa", "3"]
    write("input,output\nad,a\n", "lost.csv")
    assert "1 of the pairs no chance" in run("evaluate", "lost.csv", "-m", "m.fsa").err
    write("input,output\nad,at\nax,at\n", "bad.csv")
    for arguments, message in [
        (("score", "-m", "m.fsa"), "give pairs"),
        (("score", "ad", "-m", "m.fsa", "--violations"), "does not apply"),
        (("evaluate", "p.csv", "-m", "m.fsa", "--group", "x"), "does not apply"),
        (("evaluate", "p.csv", "-m", "m.fsa", "-m", "english"), "by itself"),
        (("evaluate", "bad.csv", "-m", "m.fsa"), "line 3"),
    ]:
        assert message in run(*arguments, status=2).err
