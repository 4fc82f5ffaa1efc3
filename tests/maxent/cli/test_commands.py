import json
import os
from pathlib import Path

import pytest

import fsa
import maxent
from helpers import TOY, WORDS, public

TRAIN = "words.txt", "--features", "features.txt"
TABLEAUX = (
    "Input,Output,Frequency,Ident\nab,a b,3,0\nab,a p,9,1\nib,i b,2,0\nib,i p,5,1\nba,b a,9,0\n"
    "ba,p a,1,1\n"
)


def test_score_prints_the_librarys_numbers(run):
    rows = run("score", "B L IH1 K", "NG IH1").rows
    expected = maxent.load_model().score(["B L IH1 K", "NG IH1"])
    assert rows[0] == ["word", "penalty", "logprob", "percentile", "fault"]
    assert [float(row[1]) for row in rows[1:]] == pytest.approx(
        expected.penalty.tolist(), rel=1e-11
    )
    assert (
        json.loads(run("score", "NG IH1", "--format", "json").out)[0]["logprob"]
        == expected.logprob[1]
    )


def test_a_text_grammar_and_its_explanation(run, write):
    write("*p\t1.5\n*a\t0.25\n", "g.txt")
    command = "score", "p a p", "--grammar", "g.txt", "--features", "features.txt", "--violations"
    assert run(*command).rows == [
        ["word", "penalty", "logprob", "*p", "*a"],
        ["p a p", "3.25", "", "2", "1"],
    ]
    assert run(*command, terminal=True).out.splitlines() == [
        "word   penalty  constraint  violations   cost",
        "p a p    3.250  *p          2           3.000",
        "                *a          1           0.250",
    ]
    assert float(run(*command, "--max-length", 3).rows[1][2]) < 0


@pytest.mark.parametrize(
    "command",
    [
        ("learn", "--max-constraints", 4, "--find-tiers"),
        ("learn", "--selection", "oe", "--complements", "--syllables", "--start", "c.txt"),
        ("fit", "grammar", "--constraints", "c.txt", "--max-length", 6),
        ("fit", "pdfa", "--syllables", "--segment-factor", "--join", "voice,nasal"),
        ("fit", "ngram", "--order", 3, "-k", 0.5),
        ("fit", "albright"),
    ],
)
def test_fit_then_use(run, write, command):
    write("*b #\n", "c.txt")
    assert "from 16 words" in run(*command, *TRAIN, "-o", "m").err
    assert [row[0] for row in run("score", "--file", "words.txt", "--model", "m").rows[1:]] == WORDS
    assert run("show", "m").rows[0][:3] == ["constraint", "tier", "weight"]
    assert run("sample", "-m", "m", "-n", 7, "--seed", 1, "--length", "2-3").rows[1:] == [
        [w] for w in fsa.load("m").sample(7, 1, length=(2, 3))
    ]
    run("export", "m", "-o", "m.fst")
    run("draw", "m", "--weights", "-o", "w.svg")
    assert Path("m.fst").stat().st_size and Path("w.svg").stat().st_size


def test_a_model_can_be_extended_shown_and_exported(run, write):
    run("learn", *TRAIN, "--no-tiers", "--max-constraints", 3, "-o", "small")
    run("learn", *TRAIN, "--no-tiers", "--max-constraints", 5, "--start", "small", "-o", "large")
    assert fsa.load("large").labels[:3] == fsa.load("small").labels
    run("show", "large", "-o", "shown.csv")
    assert fsa.read_grammar("shown.csv", TOY).weights == pytest.approx(fsa.load("large").weights)
    run("export", "large", "--to", "otsoft", "--tableaux", write(TABLEAUX), "-o", "ot.txt")
    assert len(maxent.read_tableaux("ot.txt").constraints) == 6
    run("export", "large", "--to", "ucla-gui", "-o", "gui")
    again = (
        "export",
        "--grammar",
        "gui/grammar.txt",
        "--features",
        "gui/features.txt",
        "--to",
        "text",
        "-o",
        "gui",
    )
    assert "also an input" in run(*again, status=2).err


def test_conditional_probabilities_and_pictures(run):
    run("fit", "pdfa", *TRAIN, "--syllables", "-o", "m")
    found = run("show", "m", "--probability", "p/onset | m/onset").rows[1]
    assert float(found[2]) == pytest.approx(fsa.load("m").conditional("p/onset", "m/onset"))
    for options in (
        ("m", "--factor", "CODA"),
        ("m",),
        ("--constraint", "*# NG"),
        ("m", "--constraint", "*[+CODA]"),
    ):
        run("draw", *options, "-o", "d.dot")
        assert Path("d.dot").read_text().startswith("digraph")


def test_divide_and_fit_edges(run, write):
    run("fit", "edges", write("K AE1 T\nAE1 N T\nS IY1\n"), "--raw", "-o", "m")
    rows = run("divide", "--file", write("lemon\nalarm\n"), "--model", "m", "--best", 1).rows
    assert [row[0] for row in rows] == ["word", "lemon", "alarm"]


def test_fit_divisions(run, write):
    lines = [f"{a} a . p {b},8\n{a} a p . {b},2" for a in "pbm" for b in "ai"]
    path = write("\n".join(["division,responses", *lines]))
    options = "--lexicon", *TRAIN, "--folds", 3, "--predictions", "p.tsv", "-o", "m"
    assert "accuracy" in run("fit", "divisions", path, *options).err
    assert Path("p.tsv").read_text().startswith("word\tdivision\tresponses\tprobability\n")
    assert "only divides" in run("score", "p a", "-m", "m", status=2).err


def test_fit_tableaux(run, write):
    write("constraint\tname\n*[+voice,-syllabic] #\tDevoice\n", "c.txt")
    write("Constraint,Mu,Sigma\nIdent,0,10\n", "bias.csv")
    command = (
        "fit",
        "tableaux",
        write(TABLEAUX),
        "--constraints",
        "c.txt",
        "--features",
        "features.txt",
    )
    extras = "--bias", "bias.csv", "--test-each", "--bootstrap", 20, "--cross-validate", "1,10"
    files = "--typeset", "t.tex", "--otsoft", "o.txt", "--plot", "p.png"
    result = json.loads(run(*command, *extras, *files).out)
    assert list(result["weights"]) == ["Ident", "Devoice"]
    assert result["converged"]
    assert [
        len(result[n])
        for n in ("likelihood_ratio_tests", "bootstrap", "cross_validation", "predictions")
    ] == [2, 2, 2, 6]
    assert all(Path(name).stat().st_size for name in files[1::2])
    assert "AIC" in run(*command, terminal=True).out
    assert run(*command, "--format", "tsv").rows[0] == ["constraint", "weight", "standard_error"]


def test_evaluate_and_measures(run, write):
    path = write("item,likert\nB L IH1 K,5\nB W IH1 K,3\nB N IH1 K,1\n")
    rows = run("evaluate", path, "-m", "english", "-m", "edges", "--plot", "p.svg").rows
    assert dict(zip(rows[0], rows[1], strict=True))["spearman"] == "1"
    assert "[" in run("evaluate", path, terminal=True).out
    assert run("measures", "words.txt", "words.txt").rows[0][10] == "neighbourhood_density"


def test_replicate(run):
    assert (
        json.loads(run("replicate", "koirala", "--report", "r.html").out)["parameters"]["feature"]
        == 133
    )
    public("blick-lexicon.txt"), public("byu-syllabification.csv")
    assert "The ablation of (18)" in run("replicate", "allen", "--resamples", 5, terminal=True).out


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (("score",), "no words"),
        (("score", "P AA", "-m", "edges"), "unknown segment"),
        (("score", "p", "-m", "words.txt"), "not a model file"),
        (("score", "p", "-m", "missing"), "no such file"),
        (("score", "p", "--grammar", "words.txt"), "goes with --features"),
        (("score", "p", "--features", "features.txt"), "go with --grammar"),
        (("score", "p", "--keep-columns"), "goes with --file"),
        (("score", "K AE1 T", "-o", "x.xls"), "name it .xlsx or .csv"),
        (("score", "K AE1 T", "-o", "no/x"), "no such folder"),
        (("score", "K AE1 T", "-o", "."), "this is a folder"),
        (("sample", "--length", "x"), "not a range"),
        (("show", "--probability", "a | b"), "only PDFAs"),
        (("draw", "-o", "x.svg"), "nothing to draw"),
        (("draw", "edges", "-o", "x.svg"), "too many states to draw"),
        (("export", "edges", "--to", "otsoft", "-o", "x"), "--tableaux"),
        (("fit", "ngram", "words.txt", "-k", 1, "--smoothing", "none", "-o", "m"), "-k goes with"),
        (("fit", "tableaux", "words.txt", "--plot", "x.png", "-o", "x.png"), "another output"),
    ],
)
def test_mistakes_exit_with_one_message(run, command, message):
    assert message in run(*command, status=2).err


@pytest.mark.parametrize("output", ["words.txt", "./features.txt", "link"])
def test_an_input_is_never_overwritten(run, output):
    os.symlink("words.txt", "link")
    assert "also an input" in run("fit", "ngram", *TRAIN, "-o", output, status=2).err
    assert Path("words.txt").read_text() == "\n".join(WORDS)


def test_a_users_file_wins_over_a_shipped_model_of_that_name(run):
    run("fit", "ngram", *TRAIN, "-o", "english")
    assert "5 segments" in run("show", "english").err
    assert "69 segments" in run("show").err


def test_a_late_error_leaves_the_old_output(run, write):
    write("old", "out.tsv")
    assert (
        "line 100001"
        in run(
            "score",
            "--file",
            write(b"K AE1 T\n" * 100_000 + b"K \xff\n"),
            "-o",
            "out.tsv",
            status=2,
        ).err
    )
    assert Path("out.tsv").read_text() == "old"


@pytest.mark.parametrize("command", ["score", "divide"])
def test_a_long_files_notices_are_added_up(run, write, command):
    words = ["k æ t"] * 7000
    words[1000] = words[6500] = "y ɛ s"
    result = run(command, "--file", write("\n".join(words)), "--violations")
    assert result.err.count("cannot be read") == 1
    assert (
        "2 of the words cannot be read, and their rows are empty\n  line 1001, 6501" in result.err
    )
    assert len(set(map(len, result.rows))) == 1 and result.rows[0][-1] == "problem"
    assert "write j for the glide" in result.err and result.err.count("left open") <= 1


def test_show_explains_constraints_on_length(run, write):
    grammar = write("*[]\t3\n*#[]#\t1\n")
    said = run("show", "--grammar", grammar, "--features", "features.txt").err
    assert "*#[]# is violated by a word with just one segment" in said
    assert said.count("violated by") == 1
