"""Fits to pairs: against finite differences, against tableaux, and on processes of each kind."""

import io
import json

import numpy as np
import pytest

import fsa
import maxent
from benchmarks.processes import pairs
from helpers import ROOT
from maxent.mappings.likelihood import PairLikelihood
from maxent.mappings.training import Observations

TABLE = fsa.Inventory.of(
    {"a": "+syllabic +voice", "t": "-syllabic -voice", "d": "-syllabic +voice"}
)
FAITHFULNESS = ["Ident[voice]", "Ident[^voice]", "Max", "Dep"]
DEVOICING = ["*[+voice,-sonorant] #", *FAITHFULNESS]
VARYING = [("tad", "tat", 30), ("tad", "tad", 10), ("da", "da", 35), ("da", "ta", 5)]
ONLY_VOICE = ["Max", "Dep", "Ident[^voice]"]


@pytest.mark.parametrize("watched", [[], ["Contiguity", "Anchor-L", "Anchor-R"]])
def test_the_gradient_and_the_hessian_are_the_slopes(watched):
    rows = [
        ("tad.a", "ta.ta", 2),
        ("tad.a", "t.a", 1),
        ("dd", "dad", 3),
        ("a", "∅", 1),
        ("t+a", "da", 1),
    ]
    data = Observations.of(maxent.read_pairs(rows), TABLE)
    texts = [
        "Dep",
        "*d {.,#}",
        "*a a (tier=[+syllabic])",
        'Dep / "+" _',
        "Max / _ a",
        *FAITHFULNESS[:3],
    ]
    grammar = fsa.MappingGrammar(
        data.encoding,
        tuple(map(fsa.Constraint.of, texts + watched)),
        np.ones(8 + len(watched)),
        silent=data.silent,
    )
    likelihood = PairLikelihood(grammar.machine, data)
    weights = np.append(2.0, np.random.default_rng(0).random(likelihood.size - 1))
    steps = 1e-5 * np.eye(likelihood.size)
    ends = [
        (likelihood.evaluate(weights + step), likelihood.evaluate(weights - step)) for step in steps
    ]
    _, gradient = likelihood.evaluate(weights)
    assert gradient == pytest.approx([(a[0] - b[0]) / 2e-5 for a, b in ends], abs=1e-6)
    assert likelihood.information() == pytest.approx(
        np.array([(a[1] - b[1]) / 2e-5 for a, b in ends]), abs=1e-5
    )


def test_a_finite_gen_gives_the_fit_of_tableaux():
    fit = maxent.fit_mappings(VARYING, ["*d #", "Ident[voice]"], TABLE, never=ONLY_VOICE)
    listed = maxent.fit_tableaux(
        {
            "Input": ["tad"] * 4 + ["da"] * 2,
            "Output": ["tat", "tad", "dat", "dad", "da", "ta"],
            "Frequency": [30, 10, 0, 0, 35, 5],
            "*d #": [0, 1, 0, 1, 0, 0],
            "Ident[voice]": [1, 0, 2, 1, 0, 1],
        }
    )
    for name in "weights", "log_likelihood", "standard_errors", "criteria":
        assert getattr(fit, name) == pytest.approx(getattr(listed, name), abs=1e-5)
    assert fit.likelihood_ratio("*d #") == pytest.approx(listed.likelihood_ratio("*d #"), abs=1e-5)
    assert fit.without(["*d #"]).grammar.labels == ["Ident[voice]"]
    assert (fit.unbounded, fit.undetermined, len(fit.wrong)) == ([], [], 0)
    intervals = maxent.bootstrap(fit, 10)
    assert (intervals.low < intervals.weight).all() and (intervals.weight < intervals.high).all()
    held_out = maxent.cross_validate(fit, [0.01, 100], 2).held_out_log_likelihood
    assert held_out[1] > held_out[0]


def test_weights_that_the_data_leave_open_are_named():
    fit = maxent.fit_mappings(VARYING, ["*d #", "*d # (tier=[])", *FAITHFULNESS], TABLE)
    assert set(fit.undetermined) == {"*d #", "*d # (tier=[])"}
    assert set(fit.unbounded) == set(ONLY_VOICE)
    assert fit.likelihood_ratio("Dep")["p"] == 0


def test_wrong_and_impossible_pairs_are_named():
    rows = [("tad", "tat"), ("tada", "tada"), ("data", "data"), ("ta", "tat")]
    with pytest.warns(fsa.Notice, match=r"cannot make these pairs.*ta → tat \(line 4\)"):
        fit = maxent.fit_mappings(rows, FAITHFULNESS, TABLE, never=["Dep"])
    assert fit.wrong[["input", "output", "preferred"]].values.tolist() == [["tad", "tat", "tad"]]
    assert fit.summary()["impossible"] == [{"input": "ta", "output": "tat"}]


@pytest.mark.parametrize(
    "process",
    [
        "final devoicing",
        "cluster simplification",
        "vowel epenthesis",
        "sibilant harmony",
        "devoicing and epenthesis",
    ],
)
def test_a_process_is_induced(process):
    rows = pairs(process, 500)
    grammar = maxent.fit_mappings(rows[:300]).grammar
    inputs, outputs = zip(*rows[300:], strict=True)
    assert (grammar.derive(inputs, 1).output == list(outputs)).mean() >= 0.99
    assert grammar.parameters <= 8


@pytest.mark.parametrize(
    "text",
    [
        "input\toutput\tfrequency\nhund\thunt\t2\nhunda\thunda\t1\n",
        "\ufeffDogs\r\n\r\nGloss;SR;UR;Count\r\ndog;[hunt];/hund/;2\r\npl;[hunda];/hunda/;1\r\n",
        "hund,hunt\nhund,hunt\nhunda,hunda\n",
        "hund -> hunt\nhunda → hunda\nhund > hunt\n",
        "hund hunt 2\nhunda hunda 1\n",
        "My data\nhund\thunt\t2\nhunda\thunda\t1\n",
        "h u n d\th u n t\t2\nh u n d a\th u n d a\t1\n",
        "lemma\tform\nhund\thunt\nhund\thunt\nhunda\thunda\n",
        "input,output,frequency\nhund,hunt,1\n,hunt,1\nhund-a,hunda,1\n",
    ],
)
def test_files_as_people_save_them(write, text):
    data = Observations.of(maxent.read_pairs(write(text)), None)
    assert data.forms.spell(data.outputs, ["unspaced"]) == ["hunt", "hunda"]
    assert data.frequencies.tolist() == [2, 1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no pairs"),
        ("input,output\n", "no pairs"),
        ("input,output\nta,ta\nda,\n", "line 3.*write ∅"),
        ("input,output,count\nta,ta,1\nda,da,\n", "line 3.*missing"),
        ("input,output,count\nta,ta,0\n", "every frequency is 0"),
        ("ta,ta,dog\nda,da,cat\n", "which columns"),
        ("ta,ta,1,2\nda,da,2,3\n", "several columns"),
        ("ta\tta\nda ~ ta\tda\n", "one input on each row"),
    ],
)
def test_a_bad_file_is_refused(write, text, message):
    with pytest.raises(fsa.InputError, match=message):
        maxent.fit_mappings(write(text), FAITHFULNESS, TABLE)


def test_bad_fits_are_refused():
    for rows, options, message in [
        (VARYING, {"constraints": ["Max", "Dep / # _"]}, "add Dep"),
        (VARYING[:1], {"constraints": ["Dep"], "never": ["Ident", "Max"]}, "none of the pairs"),
        ([("ta-da", "tada")], {"constraints": ["*a -", "Dep"]}, "names the boundary -"),
        (VARYING, {"weighting": "log"}, "`weighting`"),
    ]:
        with pytest.raises(fsa.InputError, match=message):
            maxent.fit_mappings(rows, features=TABLE, **options)


def test_a_table_is_given_the_segments_that_it_lacks():
    rows = {
        "a": "+voc -nas",
        "i": "+voc -nas +hi",
        "n": "-voc +nas",
        "d": "-voc -nas",
        "u": "+voc -nas +hi +rd",
    }
    with pytest.warns(fsa.Notice, match=r"ã \(from a\)"):
        table = maxent.fit_mappings(
            [("dinuan", "dinuãn")], ["Max", "Dep", "Ident"], fsa.Inventory.of(rows)
        ).grammar.inventory
    assert table.members((table.feature("nas") > 0) & (table.feature("voc") > 0)) == ["ã"]


def test_a_kept_model_opens_and_takes_unseen_segments():
    grammar = fsa.load(ROOT / "tests" / "models" / "mappings-2.fsa")
    table = grammar.derive(["kalb", "ʒad", "dad-a"], 1)
    assert table.output.tolist() == ["kalp", "ʒat", "dada"]
    assert table.probability[0] == grammar.derive("kalb", 1).probability.item()
    assert grammar.probability("ʒad", "ʒat").probability.item() == pytest.approx(
        table.probability[1]
    )


def test_the_commands(run, write):
    write(
        "input,output,frequency\n" + "".join(f"{a},{b},{n}\n" for a, b, n in VARYING), "pairs.csv"
    )
    write(
        "Max\nDep\n*[+voice,-sonorant] #\nIdent[voice]\n*Map(a,{t,d})\nnever Ident[^voice]\n",
        "g.txt",
    )
    fitted = json.loads(
        run(
            "fit",
            "mappings",
            "pairs.csv",
            "--constraints",
            "g.txt",
            "--drop",
            "Ident[voice]",
            "-o",
            "m.fsa",
        ).out
    )
    assert fitted["converged"] and fitted["likelihood_ratio_tests"][0]["p"] < 1e-6
    shown = run(
        "derive",
        "--file",
        "pairs.csv",
        "--column",
        "input",
        "-m",
        "m.fsa",
        "--best",
        2,
        "--otsoft",
        "t.txt",
        "--typeset",
        "t.tex",
    )
    assert [row[:2] for row in shown.rows[:3]] == [
        ["input", "output"],
        ["tad", "tat"],
        ["tad", "tad"],
    ]
    assert maxent.read_tableaux("t.txt").candidates == ["tat", "tad", "da", "ta"]
    assert json.loads(run("rank", "t.txt").out)["consistent"]
    assert run("derive", "tat", "-m", "m.fsa", "--reverse", "pairs.csv").rows[1][:2] == [
        "tat",
        "tad",
    ]
    assert run("show", "m.fsa").rows[1][0] == "Max"
    run("draw", "m.fsa", "-o", "m.dot")
    assert "use it with `derive`" in run("explain", "ta", "-m", "m.fsa", status=2).err
    assert "--model alone" in run("derive", "ta", status=2).err
    assert "with --model" in run("derive", "ta", "--grammar", "m.fsa", status=2).err
    assert "has no weight" in run("derive", "ta", "--grammar", "g.txt", status=2).err


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("*d #\nMax\nDep\nIdent[^voice]\nIdent\n", ["--ranked"]),
        ("constraint,rank\nIdent,2\n*d #,1\nMax,1\nDep,1\nIdent[^voice],1\n", []),
    ],
)
def test_ranks(run, write, tmp_path, text, options):
    write("segment,voice,syllabic\na,+,+\nt,-,-\nd,+,-\n", "f.csv")
    common = "derive", "dad", "--grammar", write(text, "g.txt"), "--features", "f.csv", *options
    assert run(*common, "--typeset", "t.html").rows[1:] == [["dad", "dat", "1"]]
    assert "☞ dat" in (tmp_path / "t.html").read_text("utf-8")
    if options:
        assert "line 1: '*d #' has no weight" in run(*common[:-1], status=2).err


def test_a_diacritic_spreads_to_segments_that_the_pairs_do_not_show_with_it():
    rows = [("pan", "pãn"), ("tin", "tĩn"), ("tu", "tu"), ("nap", "nap")]
    constraints = ["*[+syllabic,-nasal][+nasal]", "Ident[nasal]", "Ident[^nasal]", "Max", "Dep"]
    assert maxent.fit_mappings(rows, constraints).grammar.derive("tun", 1).output.item() == "tũn"


def test_assimilation_is_stated_by_constraints_that_the_outputs_obey():
    random, rows = np.random.default_rng(1), []
    for _ in range(260):
        stem, rest = (
            "".join(random.choice(list(kind)) for kind in ("ptkbdɡsl", "aiueo") * 2) for _ in "12"
        )
        nasal = {"p": "m", "b": "m", "k": "ŋ", "ɡ": "ŋ"}.get(rest[0], "n")
        rows.append((f"{stem}n-{rest}", stem + nasal + rest))
    grammar = maxent.fit_mappings(rows[:60]).grammar
    inputs, outputs = zip(*rows[60:], strict=True)
    table = grammar.derive(inputs, 1, violations=True)
    assert table.output.tolist() == list(outputs)
    markedness = [name for name in grammar.labels if name.startswith(("*", "Agree"))]
    markedness = [name for name in markedness if "Map" not in name]
    assert markedness and not table[markedness].to_numpy().any()


def test_a_slashed_o_alone_is_an_empty_morpheme():
    grammar = maxent.fit_mappings([("tad-Ø", "tat"), ("tad-a", "tada")], DEVOICING).grammar
    assert set(grammar.inventory.segments) == set("tad")
    assert grammar.derive("dad-Ø", 1).output.item() == "dat"


def test_a_morpheme_boundary_that_is_not_the_grammars_is_named():
    grammar = fsa.MappingGrammar.compile(TABLE, {'Dep / "+" _': 5, "Dep": 9, "Max": 9, "Ident": 9})
    with pytest.warns(fsa.Notice, match=r"boundary is \+, and its constraints pass over -"):
        grammar.derive("ta-da", 1)
    assert "_" not in dict(map(reversed, grammar.to_fst().input_symbols()))


@pytest.mark.parametrize("gap", [",", "\t", " → ", " "])
@pytest.mark.parametrize("header", [[], [("UR", "SR")]])
def test_forms_come_from_their_own_side_of_a_file_of_pairs(write, gap, header):
    rows = [("lado", "laðo"), ("boda", "boða"), ("dama", "dama")]
    path = write("".join(f"{a}{gap}{b}\n" for a, b in header + rows))
    for side, words in zip(("input", "output"), zip(*rows, strict=True), strict=True):
        assert maxent.read_forms(path, side=side).words == list(words)


@pytest.mark.parametrize("text", ["word,ipa\nlado,laðo\nboda,boða\n", "laðo\nboða\n"])
def test_forms_come_from_a_word_list_even_in_a_pipe(monkeypatch, text):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    assert maxent.read_forms("-").words == ["laðo", "boða"]


def test_inputs_that_only_a_boundary_rules_out_are_mentioned():
    grammar = fsa.MappingGrammar.compile(TABLE, {"Dep": 9, "Max": 9, "Ident": 9})
    with pytest.warns(fsa.Notice, match=r"inputs with \+ are ruled out"):
        assert grammar.underlying("tada", ["tad+a", "tata"]).input.tolist() == ["tata"]


@pytest.mark.parametrize("row", ["[bat],/bad/", "[bat],bad", "bat,/bad/", "bath,[bat],/bad/"])
def test_slashes_and_brackets_show_which_is_the_input(write, row):
    with pytest.warns(fsa.Notice, match="inputs: column [23]; outputs: column [12]"):
        inputs, outputs = maxent.read_pairs(write(f"{row}\n{row}\n"))
    assert (inputs.words[0].strip("/"), outputs.words[0].strip("[]")) == ("bad", "bat")


def test_one_side_of_such_pairs_is_read(write):
    assert maxent.read_forms(write("[bat],/bad/\n[tak],/tag/\n")).words == ["/bad/", "/tag/"]


def test_the_command_speaks_of_its_own_options(run, write):
    unclear = run("fit", "mappings", write("pa,ba,ma\npa,ba,ma\n"), "-o", "m.fsa", status=2)
    assert "head them input and output, or give --input-column" in unclear.err
    pairs = write("UR,SR\nbad,ˈbát\nbada,ˈbáda\ntad,ˈtàt\ntata,ˈtàta\n")
    fit = ["fit", "mappings", pairs, "-o", "m.fsa", "--max-constraints", 1]
    assert "--no-stress leaves it out" in run(*fit).err
    assert "is marked" not in run(*fit, "--no-stress", "--no-tone").err
    derived = [row[1:] for row in run("derive", "ˈbád", "-m", "m.fsa").rows]
    write("UR,SR\nbad,bat\nbada,bada\ntad,tat\ntata,tata\n")
    run(*fit)
    assert derived == [row[1:] for row in run("derive", "bad", "-m", "m.fsa").rows]
