"""Ranking, typology and fits for which a grammar counts the violations."""

import json
import re
from collections import Counter
from itertools import permutations, product
from math import factorial

import numpy as np
import pytest
from brute_force_gen import TABLE, candidates, footed

import fsa
import maxent
from benchmarks.analyses import CV_THEORY, NASAL_STOP, STRESS, stress_marks
from helpers import public

DEVOICING = "*FinalVoice\nIdent[voice]\nMax\n"
GRAMMARS = [
    ["Onset", "NoCoda", "*Complex", "Max", "Dep"],
    ["*VoicedCoda", "Agree[voice]", "Ident[voice]", "Max", "Dep"],
    ["*CC", "*FinalVoice", "Linearity", "Uniformity", "Max"],
]


def languages(listed, size):
    """Each input's winners under each ranking, with the number of rankings that give them."""
    found = Counter()
    for order in permutations(range(size)):
        winners = []
        for rows in listed:
            best = min([marks[i] for i in order] for marks in rows)
            winners.append(
                next(w for marks, w in rows.items() if [marks[i] for i in order] == best)
            )
        found[tuple(map(frozenset, winners))] += 1
    return found


def by_marks(rows):
    outputs = {}
    for output, marks in rows:
        outputs.setdefault(marks, set()).add(output)
    return outputs


def as_found(typology):
    found = Counter()
    for entry in typology.entries:
        found[tuple(frozenset(w.split(" ~ ")) for w in entry.winners)] += entry.rankings
    return found


@pytest.mark.parametrize("names", GRAMMARS, ids=" ".join)
def test_a_typology_and_its_rankings_against_brute_force(names):
    words = ["ad", "dta"]
    expected = languages([by_marks(candidates(word, names, 3)) for word in words], len(names))
    assert as_found(maxent.typology(words, constraints=names, features=TABLE)) == expected

    # Some pairs are consistent just if some language has them all.
    outputs = [sorted({o for language in expected for o in language[i]}) for i in range(2)]
    for chosen in list(product(*outputs))[::3]:
        pairs = list(zip(words, chosen, strict=True))
        has_them = any(all(o in w for o, w in zip(chosen, own, strict=True)) for own in expected)
        assert maxent.rank(pairs, constraints=names, features=TABLE).consistent == has_them, pairs


def test_an_input_that_lacks_an_onset_and_has_a_coda_splits_a_syllable_type():
    def repairs(word):
        """Each way to delete segments and to insert up to one C and one V in each gap."""
        gaps = product(["", "c", "v", "cv", "vc"], repeat=len(word) + 1)
        for added, kept in product(gaps, product([0, 1], repeat=len(word))):
            text = "".join(a + s * k for a, s, k in zip(added, word, kept, strict=False))
            text += added[-1]
            plain = text.upper()
            if re.fullmatch("(C?VC?)*", plain):
                parse = re.findall("C?V(?:C(?!V))?", plain)
                onsetless, codas = (sum(s[i] == x for s in parse) for i, x in ((0, "V"), (-1, "C")))
                marks = onsetless, codas, kept.count(0), text.count("v"), text.count("c")
                yield ".".join(parse) or "∅", marks

    names, words = ["Onset", "NoCoda", "Max", "Dep-V", "Dep-C"], ["V", "CVC", "VC"]
    expected = languages([by_marks(repairs(word)) for word in words], len(names))
    assert len(expected) == 10
    assert as_found(maxent.typology(words, constraints=names)) == expected


def test_a_typology_of_feet_against_brute_force():
    names, words = ["Parse", "FtBin", "AllFeetLeft", "Iamb", "WSP"], ["LLL", "LHLL"]
    listed = [[(p, tuple(marks[n] for n in names)) for p, marks in footed(w)] for w in words]
    expected = languages(list(map(by_marks, listed)), len(names))
    assert as_found(maxent.typology(words, constraints=names)) == expected


def test_a_listed_candidate_has_its_plainest_correspondence_and_any_that_could_win():
    names, everything = ["*CC", "Ident[voice]", "Linearity", "Max", "Dep"], {}
    for output, marks in candidates("dat", names, 3):
        everything.setdefault(output, set()).add(marks)
    for outputs in ["tad", "dat"], ["tad", "da"], ["tat", "data", "at"]:
        tableaux = maxent.counted_tableaux([("dat", o) for o in outputs], names, TABLE)
        rivals = set().union(*map(everything.get, outputs))
        front = {m for m in rivals if not any(o != m and all(np.less_equal(o, m)) for o in rivals)}
        for output in outputs:
            own = everything[output]
            expected = {m for m in own if m in front or sum(m) == min(map(sum, own))}
            rows = tableaux.violations[np.array(tableaux.candidates) == output]
            assert sorted(map(tuple, rows.tolist())) == sorted(expected)
        assert tableaux.frequencies.sum() == len(outputs)


def test_very_many_ties_are_not_all_listed():
    with pytest.warns(fsa.Notice, match="very many candidates tie"):
        found = maxent.typology(["badagaba"], constraints=["*VoicedObs", "Max", "Ident"])
    assert len(found) == 3
    with pytest.raises(fsa.InputError, match="same winner under every ranking"):
        maxent.typology(["pa"], constraints=["Onset", "Max"])


def test_prince_and_smolenskys_nine_syllable_types():
    found = maxent.typology(["V", "CVC"], constraints=CV_THEORY)
    assert {entry.winners for entry in found.entries} == set(
        product(["V", "∅", "CV"], ["CVC", "CV", "CV.CV"])
    )
    own_names = ["Ons", "-Cod", "Parse", "Fill-Nuc", "Fill-Ons"]
    assert len(maxent.typology(["a", "tat"], constraints=own_names)) == 9


def test_paters_repairs_of_a_nasal_and_a_voiceless_stop():
    found = maxent.typology(["ampa"], constraints=NASAL_STOP)
    assert {entry.grammar[-1]: entry.winners[0] for entry in found.entries} == {
        "*NC̥": "ampa",
        "Max": "apa ~ ama",
        "Dep": "aməpa",
        "Ident-ObsVce": "amba",
        "Ident-I→O[nasal]": "appa ~ abpa",
        "Uniformity": "ama",
    }
    assert {entry.rankings for entry in found.entries} == {factorial(5)}


def test_tesar_and_smolenskys_marks():
    size, alike = stress_marks(public("tableaux/tesar-smolensky.OTGrammar"))
    assert alike == size > 15_000


def test_feet_are_learned_from_stress_alone():
    pairs = [("LLL", "L1 L L"), ("LLLL", "L1 L L2 L"), ("LLLLL", "L1 L L2 L L")]
    assert maxent.rank(pairs, constraints=STRESS).consistent
    assert not maxent.rank([*pairs, ("LL", "L2 L1")], constraints=STRESS).consistent
    assert maxent.rank([("S IH T IY", "S IH1 T IY0")], constraints=STRESS).consistent
    fit = maxent.fit_mappings(pairs, ["Parse", "FtBin", "Trochee", "AllFeetLeft", "MainLeft"])
    assert fit.grammar.derive("LHLLH", 1).output.item() == "(ˈL.H).(ˌL.L).H"


def test_a_fit_with_hidden_syllables_finds_the_weights_that_made_the_data():
    names, weights, pairs = ["Onset", "NoCoda", "*Complex", "Max"], [1.5, 0.7, 1.1, 2.0], Counter()
    for word in "adta", "tadt", "ata":
        listed = candidates(word, names)
        masses = np.exp(-np.array([marks for _, marks in listed]) @ weights)
        for (output, _), share in zip(listed, masses / masses.sum(), strict=True):
            pairs[word, output.replace(".", "")] += 1e5 * share
    fit = maxent.fit_mappings([(*pair, count) for pair, count in pairs.items()], names, TABLE)
    assert list(fit.weights.values()) == pytest.approx(weights, abs=1e-3)


def test_a_shown_grammar_reads_back(run, write):
    write("pat,pa,3\npat,pat,1\napa,ʔapa,2\napa,apa,1\nbad,ba,1\n", "pairs.csv")
    write("Ons\nMine: *C]σ\nMax-C\nDep(ʔ)\n[NoCoda & *VoicedObs]\n", "g.txt")
    run("fit", "mappings", "pairs.csv", "--constraints", "g.txt", "-o", "m.fsa")
    run("show", "m.fsa", "-o", "g.tsv")
    model, text = (
        run("derive", "abad", "--best", 3, *options).rows[1:]
        for options in (["-m", "m.fsa"], ["--grammar", "g.tsv"])
    )
    assert [row[1] for row in model] == [row[1] for row in text] and "." in text[0][1]
    assert [float(row[2]) for row in model] == pytest.approx([float(row[2]) for row in text])


def test_an_output_that_needs_it_widens_gen():
    names = ["NoCoda", "Max", "Dep"]
    for pairs in [("patra", "pa.tra")], [("pətak", "ptak")], [("pat", "pati")]:
        tableaux = maxent.counted_tableaux(pairs, names, candidates="gen")
        assert tableaux.candidates[0] == pairs[0][1]
    assert "pa.tə" not in tableaux.candidates


def test_metathesis_is_fitted():
    pairs = [("hit+sisim", "histisim"), ("hit+ʃipup", "hiʃtipup"), ("hit+madad", "hitmadad")]
    names = ["*t [+strident]", "Linearity", "Linearity(V)", "*CCC", "*VV", "*#CC", "Max", "Dep"]
    fit = maxent.fit_mappings(pairs, names)
    assert fit.grammar.derive("hit+sudim", 1).output.item() == "histudim"


@pytest.mark.parametrize(
    "text",
    [
        "input\toutput\nbad\tbat\ndab\tdap\n",
        "/bad/ → [bat]\n/dab/ → [dap]\n",
        "bad,bat,3\ndab,dap,1\n",
        "UR;SR;Gloss\nbad;bat;bath\ndab;dap;a light touch\n",
        "input\toutput\nbad\tbat\n\t*bad\n\t*ba\n",
        "Input,Output,Frequency\nbad,bat,1\nbad,bad,0\nbad,ba,0\n",
        "\t\t\tMax\n\t\t\tMax\nbad\tbat\t1\t\n\tbad\t\t\n\tba\t\t1\n",
    ],
)
def test_rank_takes_pairs_or_candidates(run, write, text):
    found = json.loads(run("rank", write(text), "--constraints", write(DEVOICING, "g.txt")).out)
    assert found["strata"] == [["*FinalVoice", "Max"], ["Ident[voice]"]]


def test_a_fit_counts_as_one_would_type(run, write):
    rows = [("bat", 6, "0,1,0"), ("bad", 3, "1,0,0"), ("ba", 1, "0,0,1")]
    write("Input,Output,Frequency\n" + "".join(f"bad,{o},{n}\n" for o, n, _ in rows), "own.csv")
    header = "Input,Output,Frequency,*FinalVoice,Ident[voice],Max\n"
    write(header + "".join(f"bad,{o},{n},{marks}\n" for o, n, marks in rows), "typed.csv")
    typed, grammar = run("fit", "tableaux", "typed.csv").out, write(DEVOICING, "g.txt")
    for options in [], ["--candidates", "gen"], ["--predict", "own.csv"]:
        counted = run("fit", "tableaux", "own.csv", "--constraints", grammar, *options).out
        assert json.loads(counted)["weights"] == pytest.approx(json.loads(typed)["weights"])


def test_typed_marks_are_checked_or_kept(write):
    text = "Input,Output,Frequency,Max,Loan\nbad,bat,1,0,1\nbad,ba,0,2,0\n"
    with pytest.warns(fsa.Notice, match="differ from the typed ones for bad → ba$"):
        tableaux = maxent.counted_tableaux(write(text), ["Max", "Ident[voice]"])
    assert tableaux.constraints == ["Loan", "Max", "Ident[voice]"]
    assert tableaux.violations.tolist() == [[1, 0, 1], [0, 1, 0]]


def test_a_change_that_nothing_counts_is_named():
    with pytest.warns(fsa.Notice, match="a Max and a Dep: a→e in bad → bed"):
        maxent.rank([("bad", "bed")], constraints=["Max", "Dep", "Ident[voice]"])


def test_a_ranking_in_the_file_is_not_passed_over_in_silence(run, write):
    grammar = write("NoCoda >> Max\nDep-V\n", "g.txt")
    result = run("typology", write("pat\n"), "--constraints", grammar)
    assert len(result.rows) == 4 and "ranking plays no part" in result.err


@pytest.mark.parametrize(
    ("command", "text", "options", "message"),
    [
        ("rank", "input,output\nbad,bat\ndab,dabə\n", [], "line 3: GEN deletes any segment"),
        ("rank", "bad,bat,1\nbad,bad,0\ndab,dap,1\n", [], "--candidates listed"),
        ("rank", "bad\ndab\n", [], "pairs"),
        ("typology", "bad\ndab\n", ["--candidates", "listed"], "only inputs"),
        ("typology", "Input,Output,Loan\nbad,bat,1\nbad,bad,0", ["--candidates", "gen"], "Loan"),
        ("typology", "bad\nb?d\n", [], "line 2"),
        ("typology", "bad\n", ["--never", "*a", "--never", "Max"], "no well-formed output"),
    ],
)
def test_bad_data_are_refused(run, write, command, text, options, message):
    grammar = write(DEVOICING, "g.txt")
    assert message in run(command, write(text), "--constraints", grammar, *options, status=2).err


def test_options_of_a_grammar_need_one(run, write):
    path = write("Input,Output,Frequency,Max\nbad,bat,1,0\nbad,ba,0,1\n")
    assert "goes with --constraints" in run("rank", path, "--never", "Dep", status=2).err


def test_a_derivation_keeps_every_alignment_that_could_win(run, write):
    write("segment,voice\nt,-\nd,+\n", "f.csv")
    write("*d\t10\n*# #\t10\nIdent\t10\nMax\t10\nDep\t10\n", "g.txt")
    grammar = "g.txt", "--features", "f.csv"
    run("derive", "d", "--grammar", *grammar, "--contenders", "--otsoft", "t.txt")
    for arguments in ["t.txt"], [write("d\n"), "--constraints", *grammar]:
        shares = {row[1]: float(row[2]) * 120 for row in run("typology", *arguments).rows[1:]}
        assert shares == pytest.approx({"t": 60, "d": 46, "∅": 14})


def test_a_derivation_keeps_the_observed_outputs(run, write):
    write("input\toutput\nbad\tbat\ndad\tdad\n", "pairs.tsv")
    grammar = write(DEVOICING + "Dep\n", "g.txt")
    run("derive", "--file", "pairs.tsv", "--grammar", grammar, "--ranked", "--otsoft", "t.txt")
    assert not json.loads(run("rank", "t.txt").out)["consistent"]


def test_a_ranked_tableau_shows_why_the_winner_wins():
    names = ["*FinalVoice", "Max", "Dep", "*VoicedObs", "Ident[voice]"]
    grammar = fsa.MappingGrammar.compile(None, names, ranked=True)
    brief = maxent.derived_tableaux(grammar, "bad", brief=True)
    assert brief.candidates == ["pat", "bad", "a", "bat"]
    assert brief.violations[1].tolist() == [1, 0, 0, 2, 0]
    assert set(brief.candidates) < set(maxent.derived_tableaux(grammar, "bad").candidates)
