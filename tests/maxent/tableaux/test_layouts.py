"""The same data, in the files that people really have, give the same fit."""

import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

import fsa
import maxent
from helpers import public, refuses

CLEAN = pd.DataFrame(
    {
        "Input": ["pat", "pat", "pat", "akt", "akt", "akt"],
        "Output": ["pat", "pa", "pata", "akt", "ak", "akta"],
        "Frequency": [30, 10, 5, 4, 9, 6],
        "NoCoda": [1, 0, 0, 2, 1, 1],
        "Max": [0, 2, 0, 0, 1, 0],
        "Dep": [0, 0, 3, 0, 0, 1],
    }
)
CONSTRAINTS = ["NoCoda", "Max", "Dep"]
HARMONY = CLEAN[CONSTRAINTS] @ [0.43, 0.71, 0.29]
Z = np.exp(-HARMONY).groupby(CLEAN.Input).transform("sum")
P = np.exp(-HARMONY) / Z
TOTALS = CLEAN.Frequency.groupby(CLEAN.Input).transform("sum")


def read(data, **options):
    """Tableaux, and the notices that reading them gave."""
    heard = []
    with fsa.notices(heard.append):
        return maxent.read_tableaux(data, **options), "\n".join(map(str, heard))


def assert_clean(tableaux):
    assert tableaux.constraints == CONSTRAINTS
    assert (tableaux.inputs, tableaux.candidates) == (["pat", "akt"], CLEAN.Output.tolist())
    assert tableaux.frequencies.tolist() == CLEAN.Frequency.tolist()
    assert tableaux.violations.toarray().tolist() == CLEAN[CONSTRAINTS].to_numpy().tolist()


@pytest.fixture
def csv(write):
    return lambda table: write(table.to_csv(index=False), "tableaux.csv")


def inserted(table, place, name, values):
    table = table.copy()
    table.insert(place, name, values)
    return table


@pytest.mark.parametrize("place", range(7))
@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("Speaker", (0, 1)),
        ("subject_id", ("Ann", "Bo")),
        ("Item", (1, 2)),
        ("CONDITION", "AB"),
        ("ID", (1, 2)),
        ("ID", ("s1", "s2")),
    ],
)
def test_each_speaker_has_tableaux_of_their_own(csv, name, values, place):
    both = pd.concat([inserted(CLEAN, place, name, value) for value in values])
    tableaux, said = read(csv(both))
    assert (tableaux.constraints, len(tableaux)) == (CONSTRAINTS, 4)
    assert repr(name) in said
    fit = maxent.fit_tableaux(tableaux)
    assert fit.log_likelihood == pytest.approx(2 * maxent.fit_tableaux(CLEAN).log_likelihood)
    assert fit.predict()[name].tolist() == both[name].astype(str).tolist()


def test_two_speakers_by_hand(write):
    text = "Input,Output,Frequency,{},NoCoda,Max\npat,pat,3,1,1,0\npat,pa,7,1,0,1\n"
    text += "pat,pat,8,2,1,0\npat,pa,2,2,0,1\n"
    expected = pytest.approx(11 * np.log(0.55) + 9 * np.log(0.45))
    assert maxent.fit_tableaux(write(text.format("Speaker"))).log_likelihood == expected
    with refuses("lines 2 and 4, and 'Who' tells them apart"):
        maxent.read_tableaux(write(text.format("Who")))
    with refuses("'Who' tells them apart"):
        maxent.read_tableaux(
            write(text.format("Who").replace(",2,1,0", ",0,1,0").replace("2,2", "2,0"))
        )
    ignoring, _ = read(write(text.format("Who")), ignore_columns=["Who"])
    assert maxent.fit_tableaux(ignoring).log_likelihood == expected


def test_conditions_may_differ_in_their_violations(csv):
    both = pd.concat([CLEAN.assign(Tempo="slow"), CLEAN.assign(Tempo="fast", Max=0)])
    assert len(read(csv(both))[0]) == 4


def test_one_row_for_each_response(csv):
    responses = CLEAN.loc[CLEAN.index.repeat(CLEAN.Frequency)].assign(Frequency=1)
    responses["Subject"] = np.arange(len(responses)) % 40
    tableaux, said = read(csv(responses))
    assert_clean(tableaux)
    assert "frequencies of such rows were added" in said
    assert not tableaux.labels


@pytest.mark.parametrize("place", [0, 2, 3, 6])
@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("Notes", ["", "rare", "", "see 3", "", "12"]),
        ("What I think", ["", "only in songs", "", "", "", ""]),
        ("Kind", ["faithful", "changed", "changed"] * 2),
        ("ID", [11, 12, 13, 21, 22, 23]),
        ("ID", range(6)),
        ("Item", [7, 7, 7, 9, 9, 9]),
    ],
)
def test_labels_are_carried_along(csv, name, values, place):
    table = inserted(CLEAN, place, name, values)
    for data in table, csv(table):
        tableaux, said = read(data)
        assert_clean(tableaux)
        assert tableaux.labels == {name: list(map(str, values))}
        assert repr(name) in said


@pytest.mark.parametrize(
    "marks", [["*", "", "**"], ["", "l", ""], ["x", "", "x"], ["yes", "no", ""]]
)
def test_marks_are_not_taken_for_remarks(csv, marks):
    with refuses("under 'Onset', .* is not a number"):
        maxent.read_tableaux(csv(CLEAN.assign(Onset=marks * 2)))


FIGURES = {
    "Harmony": HARMONY,
    "H": -HARMONY,
    "eHarmony": np.exp(-HARMONY),
    "Z": Z,
    "P": P,
    "Predicted": P * TOTALS,
    "predicted.prob": P,
    "Observed": CLEAN.Frequency / TOTALS,
    "log p": np.log(P),
    "%": 100 * P,
    "Error": P - CLEAN.Frequency / TOTALS,
    "LL": CLEAN.Frequency * np.log(P),
}


@pytest.mark.parametrize("digits", [2, 12])
@pytest.mark.parametrize("name", FIGURES)
def test_a_solvers_figures_are_not_constraints(csv, name, digits):
    tableaux, said = read(csv(CLEAN.assign(**{name: FIGURES[name].round(digits)})))
    assert_clean(tableaux)
    assert f"not used: {name!r}" in said


@pytest.mark.parametrize("values", [*FIGURES.values(), (100 * P).round(), range(1, 7)])
def test_contents_alone_only_cause_a_refusal(csv, values):
    path = csv(CLEAN.assign(Spalte=np.round(values, 2)))
    with refuses('give `keep_columns="Spalte"` if it is a constraint, or `ignore_columns='):
        read(path)
    assert_clean(read(path, ignore_columns="Spalte")[0])
    assert read(path, keep_columns="Spalte")[0].constraints == [*CONSTRAINTS, "Spalte"]


@pytest.mark.parametrize(
    ("name", "values"),
    [("Winner", [1, 0, 0, 0, 1, 0]), ("Count", [9, 1, 1, 2, 3, 4])],
)
def test_other_tallies_are_not_constraints(csv, name, values):
    place = 2 if name == "Winner" else 3
    assert_clean(read(csv(inserted(CLEAN, place, name, values)))[0])


@pytest.mark.parametrize("order", [["Gloss", "Output"], ["Output", "Gloss"]])
def test_a_label_may_do_the_job_of_the_input(csv, order):
    table = CLEAN.rename(columns={"Input": "Gloss"})[[*order, "Frequency", *CONSTRAINTS]]
    assert read(csv(table))[0].starts.tolist() == [0, 3]


def test_figures_that_are_whole_numbers(csv):
    figures = {"H": CLEAN[CONSTRAINTS] @ [3, 1, 2], "Z": 3, "Predicted": CLEAN.Frequency}
    assert_clean(read(csv(CLEAN.assign(**figures)))[0])


@pytest.mark.parametrize("name", ["Harmony", "ID", "H", "Parse", "Obs-Voice"])
def test_constraints_with_unlucky_names_are_kept(csv, name):
    tableaux, said = read(csv(CLEAN.assign(**{name: [0, 1, 0, 0, 0, 2]})))
    assert (tableaux.constraints, said) == ([*CONSTRAINTS, name], "")


def test_violations_may_be_fractions(csv):
    tableaux, said = read(csv(CLEAN.assign(Scaled=[0, 1.125, 0, 0.5, 0, 2], P=P)))
    assert tableaux.constraints == [*CONSTRAINTS, "Scaled"]
    assert "fractions under 'Scaled'" in said


def test_the_user_has_the_last_word(csv):
    path = csv(CLEAN.assign(Z=Z, Item=1))
    tableaux, _ = read(path, keep_columns=["Z", "Item"], ignore_columns=["Max"])
    assert tableaux.constraints == ["NoCoda", "Dep", "Z", "Item"]
    assert len(maxent.fit_tableaux(tableaux).predict(path)) == 6
    with refuses("no column is named 'Mux'; they are .*Max"):
        maxent.read_tableaux(path, ignore_columns=["Mux"])


@pytest.mark.parametrize(
    "top",
    [
        ",,,NoCoda,Max,Dep,H,eH,Z,P,\n,,,0.43,0.71,0.29,,,,,-61.2\n",
        ",,,NoCoda,Max,Dep,H,eH,Z,P\n,,,NC,M,D\nweights,,,1,1,1\n",
        ",,weights:,0.43,0.71,0.29\nInput,Output,Frequency,NoCoda,Max,Dep,H,eH,Z,P\n",
        "Input,Output,Frequency,NoCoda,Max,Dep,H,eH,Z,P\n,Weights,,1,0,2\n",
        "Codas,,,Markedness,Faithfulness\nUR,SR,n,NoCoda,Max,Dep,H,eH,Z,P\n,,w,1,0,2\n",
        ",,,Constraints\nInput,Output,Frequency,NoCoda,Max,Dep,H,eH,Z,P\n,,,1,0,2\n",
    ],
)
@pytest.mark.parametrize(
    "bottom", ["", "Total,,64\n", "Log likelihood,-61.2\n", ",,,,,,,,LL,-61.2\nFrom my notes\n"]
)
def test_a_solver_sheet(write, top, bottom):
    sheet = CLEAN.assign(H=HARMONY, eH=np.exp(-HARMONY), Z=Z, P=P)
    tableaux, said = read(write(top + sheet.to_csv(index=False, header=False) + bottom))
    assert_clean(tableaux)
    assert "left out" in said


def test_candidates_may_be_spelled_like_margins(write):
    tableaux, _ = read(write("Input,Output,Frequency,A\nw,w,,1\n,u,2,\nsum,0,1,1\n,total,2,\n"))
    assert tableaux.candidates == ["w", "u", "0", "total"]


def test_stacked_tableaux_repeat_their_header(write):
    assert_clean(read(write(CLEAN[:3].to_csv(index=False) + CLEAN[3:].to_csv(index=False)))[0])


def test_a_table_need_not_start_in_the_corner(write):
    lines = CLEAN.to_csv(index=False).splitlines()
    assert_clean(read(write("\n" + "".join(f",{line}\n" for line in lines)))[0])


@pytest.mark.parametrize("header", ["Candidate,Frequency", "Form,Count", "Output,n"])
def test_one_tableau_needs_no_input(write, header):
    path = write(f"{header},NoCoda,Onset\npat,30,1,0\npa,60,0,0\nat,2,1,1\na,8,0,1\n")
    fit = maxent.fit_tableaux(path)
    assert fit.weights == pytest.approx({"NoCoda": np.log(68 / 32), "Onset": np.log(9)}, abs=1e-4)


@pytest.mark.parametrize("name", ["Word", "Item", "Lemma"])
def test_the_input_may_have_any_heading(csv, name):
    assert_clean(read(csv(inserted(CLEAN.rename(columns={"Input": name}), 0, "Speaker", "a")))[0])


@pytest.mark.parametrize("slip", ["Pat", "/pat/", "p at", "pat\u200b"])
def test_a_slip_in_an_input_is_named(csv, slip):
    table = CLEAN.copy()
    table.loc[2, "Input"] = slip
    with refuses("line 4: .*on lines 2 and 4, differ only in case"):
        maxent.read_tableaux(csv(table))


def test_inputs_that_may_be_meant_to_differ(write):
    text = "Input,Output,Frequency,A\npad,pat,1,0\npad,pad,1,1\npaD,{},1,0\npaD,pa,1,1\n"
    tableaux, said = read(write(text.format("pada")))
    assert len(tableaux) == 2
    assert "'pad' and 'paD', on lines 2 and 4" in said
    assert read(write(text.format("paT")))[1] == ""
    assert "'pda', on line 6, has only one" in read(write(text.format("paT") + "pda,a,1,1\n"))[1]
    assert (
        len(read(write("Input,Output,Frequency,A\npã d,a,1,0\n pa\u0303\u00a0 d ,b,1,1\n"))[0]) == 1
    )


def test_a_name_that_starts_two_tableaux_is_read_as_its_tool_would(write):
    body = "x,a,3,1\n,b,1,\ny,a,1,1\n,b,1,\nx,c,1,2\n,d,1,\n"
    assert read(write("Input,Output,Frequency,A\n" + body))[0].inputs == ["x", "y"]
    assert read(write(",,,A\n,,,A\n" + body))[0].inputs == ["x", "y", "x"]


def test_homophones_stay_rivals(write):
    tableaux, said = read(write(",,,A,B\nx,a,3,1,\n,a,,,1\n,b,1,2,\n,c,,,2\n"))
    assert tableaux.candidates == ["a", "a", "b", "c"]
    assert "'a' is in one tableau twice, on lines 2 and 3" in said


def test_awkward_text_survives_our_own_csv(write, tmp_path):
    text = (
        'Input,Output,Frequency,=1+1,"-x""q"\n-ed,=SUM(1),3,1,0\n-ed,"a\nb",1,0,1\n-ed,@d,1,1,1\n'
    )
    first = maxent.read_tableaux(write(text, "first.csv"))
    maxent.write_otsoft(first, tmp_path / "second.csv")
    assert ",'=SUM(1)," in (tmp_path / "second.csv").read_text()
    for tableaux in first, maxent.read_tableaux(tmp_path / "second.csv"):
        assert (tableaux.inputs, tableaux.candidates) == (["-ed"], ["=SUM(1)", "a b", "@d"])
        assert tableaux.constraints == ["=1+1", '-x"q']
    assert first.lines.tolist() == [2, 3, 5]


def test_a_workbook_gives_its_visible_table(tmp_path):
    book = openpyxl.Workbook()
    for row in ["Input", "Output", "Frequency", "A"], ["x", "a", 3, '=""'], ["x", "b", 1, 1.125]:
        book.active.append(row)
    hidden = book.create_sheet()
    hidden.sheet_state = "hidden"
    for _ in range(50):
        hidden.append([1, 2, 3])
    book.save(tmp_path / "raw.xlsx")
    # Excel marks a formula whose result is text.
    with (
        zipfile.ZipFile(tmp_path / "raw.xlsx") as raw,
        zipfile.ZipFile(tmp_path / "b.xlsx", "w") as out,
    ):
        for name in raw.namelist():
            out.writestr(name, raw.read(name).replace(b'<c r="D2"', b'<c r="D2" t="str"'))
    assert read(tmp_path / "b.xlsx")[0].violations.toarray().tolist() == [[0], [1.125]]


def test_r_writes_a_blank_as_na(write):
    assert_clean(read(write(CLEAN.replace(0, np.nan).to_csv(na_rep="NA")))[0])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Input,Output,Frequency,Agree(back,local),B\nx,a,1,0,1\nx,b,1,1,0\n", "cut a name in two"),
        ("Input,Speaker,Frequency,A\nx,1,1,0\nx,2,1,1\n", "no column holds the candidates"),
        ("Input,Output,Speaker\nx,a,1\nx,b,1\n", "there are no constraints"),
        ("Input,Output,Frequency,A\nx,a,1,0\ny,b,1,1\n", "no input has two candidates"),
        ("x,a,1,0\nx,b,1,l\nx,c,1,1\n", "no header"),
    ],
)
def test_what_cannot_be_read_is_named(write, text, message):
    with refuses(message):
        maxent.fit_tableaux(write(text))


def test_the_persian_speakers():
    tableaux, _ = read(public("tableaux/persian-speakers.csv"))
    assert len(tableaux.constraints) == 10
    assert maxent.fit_tableaux(tableaux).log_likelihood == pytest.approx(-989.3, abs=0.05)


def test_violations_with_minus_signs_are_penalties():
    negative = CLEAN.assign(**{name: -CLEAN[name] for name in CONSTRAINTS})
    tableaux, heard = read(negative)
    assert_clean(tableaux)
    assert "minus sign" in heard
    with fsa.notices([].append):
        assert maxent.rank(negative).strata == maxent.rank(CLEAN).strata
        fit = maxent.fit_tableaux(negative)
        assert np.allclose(fit.predict(negative).predicted, fit.predict().predicted)


def test_rewards_keep_their_signs():
    negative = CLEAN.assign(**{name: -CLEAN[name] for name in CONSTRAINTS})
    fit = maxent.fit_tableaux(read(negative, keep_columns=["Max"])[0])
    assert fit.tableaux.violations.min() == -3 and "reward" in "".join(fit.cautions)
    assert np.allclose(fit.predict(negative).penalty, fit.predict().penalty)
    assert read(CLEAN.assign(Dep=-CLEAN.Dep))[0].violations.min() == -3


@pytest.mark.parametrize(("yes", "no"), [("TRUE", "FALSE"), (True, False), ("☞", ""), ("y", "n")])
def test_winners_that_are_marked_and_not_counted(yes, no):
    marked = CLEAN.drop(columns="Frequency").assign(Winner=[yes, no, no, no, yes, no])
    tableaux, _ = read(marked)
    assert tableaux.frequencies.tolist() == [1, 0, 0, 0, 1, 0]
    assert tableaux.constraints == CONSTRAINTS


@pytest.mark.parametrize("name", ["NoCoda", "*Coda", "Max-IO", "Ident(voice)"])
def test_a_constraint_is_not_taken_for_the_frequency(name):
    with refuses("looks like a constraint"):
        read(CLEAN.drop(columns="Frequency").rename(columns={"NoCoda": name}))


def test_single_letters_before_the_candidates_are_labels():
    tableaux, _ = read(pd.concat([pd.DataFrame({"Style": [*"fffccc"]}), CLEAN], axis=1))
    assert_clean(tableaux)
    assert tableaux.labels == {"Style": [*"fffccc"]}


def test_an_input_does_not_inherit_the_number_of_the_one_above():
    with refuses("the value for 'akt' is missing"):
        read(CLEAN.assign(Loan=[1, *[None] * 5]), covariates=["Loan"])
    once = CLEAN.assign(Loan=["1", "", "", "0", "", ""])
    assert read(once, covariates=["Loan"])[0].labels["Loan"] == [*"111000"]
    blocks = pd.concat([CLEAN, CLEAN]).assign(Rate=["1", *[""] * 5, "2", *[""] * 5])
    assert read(blocks, covariates=["Rate"])[0].labels["Rate"] == [*"111111222222"]


@pytest.mark.parametrize("header", ["Input,Output,Frequency,NoCoda,Max", ",,,NoCoda,Max"])
def test_percentages_are_proportions(write, header):
    fit = maxent.fit_tableaux(write(f"{header}\npat,pat,30%,1,0\n,pa,70 %,0,1\n,p,0,0,2\n"))
    assert fit.tableaux.frequencies.tolist() == [0.3, 0.7, 0]
    assert "not whole numbers" in fit.cautions[-1]
    with refuses("line 3: this column has percentages, and '70' is not"):
        maxent.read_tableaux(write(f"{header}\npat,pat,30%,1,0\n,pa,70,0,1\n"))


def test_percentages_beside_the_counts_are_no_constraint(write):
    text = "Input,Output,Count,Rate,NoCoda\npat,pat,3,12%,1\npat,pa,7,40%,0\n"
    assert maxent.read_tableaux(write(text)).constraints == ["NoCoda"]


def test_the_criteria_count_every_weight_and_a_caution_says_so(write):
    fit = maxent.fit_tableaux(write("Input,Output,Count,A,B\npat,pat,3,1,1\npat,pa,7,0,0\n"))
    assert fit.criteria["aic"] == pytest.approx(4 - 2 * fit.log_likelihood)
    assert "counting 1 would lower AIC by 2" in fit.cautions[0]


def test_rows_are_added_up_just_if_their_violations_are_equal(tmp_path):
    path = tmp_path / "close.csv"
    rows = ["x,a,1,900000000,0", "x,a,2,900000000,0.000000001", "x,a,4,900000000.0,", "x,b,8,0,1"]
    path.write_text("\n".join(["Input,Output,Frequency,A,B", *rows]))
    tableaux = maxent.read_tableaux(path, keep_columns=["A", "B"])
    assert tableaux.frequencies.tolist() == [5, 2, 8]
