"""What the commands write, and what they leave alone."""

import numpy as np
import openpyxl
import pytest
from rich.cells import cell_len

import fsa
import maxent
import phonofsa
from helpers import refuses

ITEMS = 'item,ipa,penalty,note\n1,K AE1 T,x,=A1\n2,"/bɪt/, /bit/",y,\n'


def test_one_import_has_both_packages_names():
    assert len(phonofsa.__all__) == len(set(phonofsa.__all__)) and not hasattr(phonofsa, "nothing")
    assert (phonofsa.learn, phonofsa.Grammar) == (maxent.learn, fsa.Grammar)


def test_score_keeps_the_other_columns(run, write):
    write(ITEMS, "items.csv")
    header, *rows = run("score", "--file", "items.csv", "--keep-columns", "--variants").rows
    assert header[:6] == ["word", "item", "penalty (file)", "note", "penalty", "logprob"]
    assert [row[:4] for row in rows] == [
        ["K AE1 T", "1", "x", "=A1"],
        ["/bɪt/", "2", "y", ""],
        ["/bit/", "2", "y", ""],
    ]
    assert rows[0][4:6] == run("score", "cat").rows[1][1:3]


def test_a_workbook_has_numbers_and_text(run, write):
    write(ITEMS, "items.csv")
    run("score", "--file", "items.csv", "--keep-columns", "-o", "out.xlsx")
    row = openpyxl.load_workbook("out.xlsx").active[2]
    assert (row[3].value, row[3].data_type) == ("=A1", "s")
    assert row[4].value == pytest.approx(maxent.score("cat").penalty[0])


def test_measures_of_a_word_however_it_is_written(run, write):
    write("K AE1 T\nB AE1 T\nK AH0 T\nK AE1 T S\nDH IH1 NG\n", "train.txt")
    write("id,first,second\n1,K AE1 T,x\n2,K AE T,x\n3,ˈkæt,x\n4,cat,x\n", "test.csv")
    header, *rows = run(
        "measures", "train.txt", "test.csv", "--column", "first", "--keep-columns"
    ).rows
    assert header[:4] == ["word", "id", "second", "word_len"] and header[-2] == "transcription"
    assert {tuple(row[3:-2]) for row in rows} == {tuple(rows[0][3:-2])}
    assert [row[-2] for row in rows] == ["", *["K AE1 T"] * 3]
    assert [row[-1] for row in rows] == ["", "", "", "looked up"]
    assert (rows[0][3], rows[0][header.index("neighbourhood_density")]) == ("3", "3")


def test_measures_choose_the_likeliest_tone_and_name_what_is_not_segments():
    train = ["ma˥", "ma˥ma˥", "pa˩"]
    assert maxent.measures(train, ["pa", "mam"]).transcription.tolist() == ["p a˩", "m a˥ m"]
    with refuses("spaces may be missing"):
        maxent.measures(["K AE1 T"], ["KAE1TS"])


@pytest.mark.parametrize("format", ["tsv", "csv"])
def test_violations_are_written_as_they_are_counted(run, write, format):
    words = ["p a", "a " * 12 + "b", "b a p"]
    write("*p\t1\n*a\t1\n*b\t1\n*m\t1\n*[]\t1\n", "g.txt")
    options = "--grammar", "g.txt", "--features", "features.txt", "--format", format
    lines = run("score", *words, "--violations", *options).out.replace(",", "\t").splitlines()
    counts = [[int(cell) for cell in line.split("\t")[3:]] for line in lines[1:]]
    assert counts == [[1, 1, 0, 0, 4], [0, 12, 1, 0, 15], [1, 1, 1, 0, 5]]


@pytest.mark.parametrize("width", [80, 120])
@pytest.mark.parametrize("model", ["english", "edges"])
def test_show_fits_a_terminal(run, monkeypatch, model, width):
    monkeypatch.setenv("COLUMNS", str(width))
    lines = run("show", model, terminal=True).out.splitlines()
    assert max(map(cell_len, lines)) <= width and "weight" in lines[0]


def test_export_leaves_the_users_files_alone(run, tmp_path):
    before = (tmp_path / "features.txt").read_text()
    assert "--overwrite" in run("export", "edges", "--to", "text", "-o", ".", status=2).err
    assert (tmp_path / "features.txt").read_text() == before
    assert not (tmp_path / "grammar.txt").exists()
    run("export", "edges", "--to", "text", "-o", ".", "--overwrite")
    run("export", "edges", "--to", "text", "-o", ".")


def test_an_interrupted_grammar_goes_beside_the_old_one(run, write, monkeypatch):
    old = write("a good model", "m.fsa")

    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr("maxent.induction.learner.GrowingGrammar.grow", interrupt)
    for partial in "m.partial.fsa", "m.partial1.fsa":
        said = run("learn", "words.txt", "-o", "m.fsa", status=130).err
        assert f"{partial}: " in said and "converged" not in said
        assert fsa.load(partial).info["interrupted"]
    assert old.read_text() == "a good model"


def test_a_pattern_is_sampled_from_a_model_too_large_to_intersect(monkeypatch):
    model = maxent.fit_ngram(["p a", "t a", "t a p a", "a t"], order=3)
    expected = model.score("t a").logprob[0] - model.score_language("# t").logprob
    monkeypatch.setattr("fsa.limits.STATES", 3)
    words = model.sample(5000, 0, pattern="# t")
    assert all(word[0] == "t" for word in words)
    assert words.count("t a") / 5000 == pytest.approx(np.exp(expected), rel=0.1)


def test_a_band_that_only_long_words_reach():
    grammar = fsa.Grammar.compile(fsa.Inventory.of({"a": "+syllabic"}), {"*a": -1.0})
    priced = phonofsa.Grammar(
        grammar.encoding, grammar.constraints, grammar.weights, grammar.parts, syllable_cost=4.0
    ).normalized()
    assert {len(word.split()) for word in priced.sample(20, 0, penalty=(-20, -15))} <= {
        *range(15, 21)
    }


def test_frequencies_under_another_heading(write):
    rows = "\npat,pat,1,0,30\npat,pa,0,1,10\nkat,kat,1,0,10\nkat,ka,0,1,40\n"
    fit = maxent.fit_tableaux(write("Input,Output,NoCoda,Max,Occurrences" + rows))
    assert fit.log_likelihood == pytest.approx(40 * np.log(4 / 9) + 50 * np.log(5 / 9), abs=1e-4)
    with refuses("'NoCoda' or 'Belege' could hold the frequencies"):
        maxent.fit_tableaux(write("Input,Output,NoCoda,Max,Belege" + rows))
    assert fsa.read_lexicon(write("ipa,token_count\npa,100\nta,1\n")).weights("auto")[0] == 100
