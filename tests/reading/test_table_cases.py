"""Tables that were once misread, and others like them. Praat's are in test_praat.py."""

import warnings
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from table_kinds import (
    read_bias,
    read_features,
    read_judgments,
    read_pairs,
    read_ratings,
    read_tableaux,
    read_words,
    reading,
)

import fsa
import maxent
from helpers import refuses

CASES = Path(__file__).parent / "tables"


@pytest.fixture
def like(write):
    """A case's file, with some of its text changed."""
    return lambda name, old, new: write((CASES / name).read_text("utf-8").replace(old, new), name)


@pytest.mark.parametrize("name", ["Parse", "PARSE", "HR", "Subj-Left", "Input", "Weight", "Source"])
def test_prince_and_smolenskys_parse(like, name):
    path = like("parse.csv", "Parse", name)
    expected = 60 * np.log(0.6) + 30 * np.log(0.3) + 10 * np.log(0.1)
    assert maxent.fit_tableaux(path).log_likelihood == pytest.approx(expected)


def test_parse_is_ranked(run):
    assert "Parse" in run("rank", CASES / "parse.csv").out


def test_a_parse_that_is_never_violated(write):
    path = write("Input,Output,Frequency,Parse,Fill\nCVC,CVC,6,,\nCVC,CVCV,3,,1\n")
    assert maxent.read_tableaux(path).constraints == ["Parse", "Fill"]


@pytest.mark.parametrize("name", ["N", "P", "Obs", "Prob"])
def test_a_constraint_that_may_be_the_frequency_is_named(like, name):
    path = like("constraint-n.csv", ",N,", f",{name},")
    with refuses(f"'{name}' may be the frequency or a constraint"):
        maxent.typology(path)
    tableaux = maxent.read_tableaux(path, keep_columns=name, observed=False)
    assert len(maxent.typology(tableaux).entries) == 3


@pytest.mark.parametrize("name", ["ID", "No", "Index", "Item", "Type", "Length", "H"])
def test_a_typology_keeps_its_constraints_and_says_nothing_of_responses(like, name):
    found = reading(maxent.typology, like("constraint-n.csv", ",N,", f",{name},"))
    assert (len(found.rows.entries), found.said) == (3, "")


def test_large_numbers_under_n_are_the_frequency(write):
    path = write("Input,Output,Fill,NoCoda,N\nCVC,CVC,0,1,60\nCVC,CVCV,1,0,30\n")
    for observed in True, False:
        assert maxent.read_tableaux(path, observed=observed).frequencies.tolist() == [60, 30]


@pytest.mark.parametrize("old", ["Max-Activity", "Block"])
@pytest.mark.parametrize("name", ["Bigram Prob", "Source", "RT", "Order", "Lexical Frequency"])
def test_constraints_are_not_left_out(like, old, name):
    names = maxent.read_tableaux(like("lost-constraints.csv", old, name)).constraints
    assert names == [name if c == old else c for c in ["*Coda", "Max", "Max-Activity", "Block"]]


@pytest.mark.parametrize("name", ["Prob", "Log Prob", "Score", "Weight", "Expected", "Subject"])
def test_a_gradient_constraint_named_like_a_figure_is_named(write, name):
    text = (CASES / "lost-constraints.csv").read_text("utf-8")
    path = write(text.replace("Max-Activity", name).replace("0.5", "0.2", 1))
    with refuses(f'give `keep_columns="{name}"` if it is a constraint'):
        maxent.read_tableaux(path)
    assert name in maxent.read_tableaux(path, keep_columns=name).constraints


def test_a_slip_does_not_make_a_constraint_a_label(like):
    with refuses("line 3: under 'Block', '#REF!'"):
        maxent.read_tableaux(like("lost-constraints.csv", "1,0,1,0.5,0", "1,0,1,0.5,#REF!"))


@pytest.mark.parametrize("slip", ["ann", "ANN", "A nn", "Ann.", "Ann\u200b"])
def test_a_speaker_who_is_spelled_in_two_ways(run, like, slip):
    path = like("speaker-case.csv", "ann,", f"{slip},")
    said = run("fit", "tableaux", path, "--random", "NoCoda:Speaker", status=2).err
    assert "line 2: under 'Speaker'" in said and "differs from 'Ann'" in said


def test_one_lone_row_does_not_pool_conditions_that_differ(write):
    text = "Condition,Input,Output,Frequency,A\n"
    text += "slow,x,a,3,1\nslow,x,b,0,0\nfast,x,a,3,2\nfast,x,b,1,0\n"
    assert maxent.read_tableaux(write(text + "sung,x,a,2,1\n")).starts.tolist() == [0, 2, 4]


@pytest.mark.parametrize("blank", ["", "NA"])
@pytest.mark.parametrize(
    ("read", "text"),
    [
        (read_tableaux, "Speaker,Input,Output,Count,A\nAnn,x,a,3,1\nAnn,x,b,{},0\n"),
        (read_pairs, "input,output,count\nbad,bat,3\nbad,bad,{}\n"),
        (read_judgments, "division,count\np a . t a,3\np a t . a,{}\n"),
        (read_words, "ipa,count\np a,3\nt a,{}\n"),
    ],
)
def test_a_blank_count_is_refused_alike(write, read, text, blank):
    with refuses("line 3: the .* is missing"):
        read(write(text.format(blank)))


def test_a_merged_violation_is_in_both_rows():
    book = openpyxl.load_workbook(CASES / "merged-count.xlsx")
    (merged,) = book.active.merged_cells.ranges
    tableaux = maxent.read_tableaux(CASES / "merged-count.xlsx")
    column = tableaux.violations.toarray()[
        :, tableaux.place(book.active.cell(1, merged.min_col).value)
    ]
    assert column[merged.min_row - 2 : merged.max_row - 1].tolist() == [1, 1]


def test_merged_inputs_headings_and_titles(tmp_path):
    book = openpyxl.Workbook()
    rows = [
        ["My first tableau"],
        ["Input", "Output", "Frequency", "NoCoda"],
        [None, None, None, "NC"],
    ]
    for row in [*rows, ["pat", "pat", 3, 1], [None, "pa", None, 0]]:
        book.active.append(row)
    for cells in "A1:D1", "A2:A3", "B2:B3", "C2:C3", "A4:A5", "C4:C5":
        book.active.merge_cells(cells)
    book.save(tmp_path / "merged.xlsx")
    expected = [("pat", "pat", 3, ("NoCoda", 1)), ("pat", "pa", 3, ("NoCoda", 0))]
    assert read_tableaux(tmp_path / "merged.xlsx") == expected


@pytest.mark.parametrize("word", ["ur", "sr", "input", "word", "total", "n"])
def test_a_word_among_pairs_is_no_header(like, word):
    path = like("word-ur.tsv", "ur", word)
    assert maxent.read_forms(path).words == ["bad", "tab", word, "dab"]
    assert maxent.read_forms(path, side="output").words == ["bat", "tap", word, "dap"]


@pytest.mark.parametrize("again", ["input,output", "Input,Output", "UR,SR", "\ufeffinput,output"])
def test_a_repeated_header_is_no_pair(like, again):
    found = reading(read_pairs, like("repeated-header.csv", "dak\ninput,output", f"dak\n{again}"))
    assert [row[0] for row in found.rows] == ["bad", "dag", "bada", "daga", "sel"]
    assert "line 4 left out as a repeat of the header" in found.said


@pytest.mark.parametrize(
    "header",
    [
        "stem,plural",
        "singular,plural",
        "sg,pl",
        "Eingabe,Ausgabe",
        "in,out",
        "V1,V2",
        "stem,stem+suffix",
    ],
)
def test_an_unknown_header_is_named(like, header):
    path = like("unknown-header.csv", "stem,plural", header)
    with refuses("line 1: .* may be headings"):
        maxent.read_pairs(path)
    first, second = header.split(",")
    assert len(maxent.read_pairs(path, first, second).inputs) == 5
    assert len(maxent.read_pairs(path, "1").inputs) == 6


def test_a_first_pair_with_a_count_is_no_header(write):
    assert read_pairs(write("gou,went,3\nbad,bat,2\ndab,dap,1\n"))[0] == ("gou", "went", 3)


COUNTED = {
    read_words: ("ipa{0}{1}", "p a", "t a"),
    read_pairs: ("input{0}output{0}{1}", "pad{0}pat", "pad{0}pad"),
    read_judgments: ("division{0}{1}", "p a . t a", "p a t . a"),
    read_tableaux: ("Input{0}Output{0}A{0}{1}", "x{0}a{0}1", "x{0}b{0}0"),
}


@pytest.mark.parametrize("read", COUNTED)
@pytest.mark.parametrize(
    ("separator", "heading", "cells", "expected"),
    [
        (",", "Token Frequency", ("7", "3"), [7, 3]),
        (",", "token_freq", ("7", "3"), [7, 3]),
        (",", "Counts", ("7", "3"), [7, 3]),
        ("\t", "frequency", ("4,667", "3"), None),
        ("\t", "frequency", ("4.667", "3"), None),
        (";", "frequency", ("4,667", "3"), None),
        (";", "frequency", ("4,667", "3,5"), [4.667, 3.5]),
        ("\t", "frequency", ("4,667", "1,000,000"), [4667, 1e6]),
        ("\t", "frequency", ("4 667", "3"), [4667, 3]),
    ],
)
def test_counts_are_read_alike(write, read, separator, heading, cells, expected):
    header, *rows = (text.format(separator, heading) for text in COUNTED[read])
    path = write("\n".join([header, *map(separator.join, zip(rows, cells, strict=True))]))
    found = reading(read, path)
    if expected is None:
        assert found.error.line == 2
    else:
        assert [next(x for x in row if isinstance(x, float)) for row in found.rows] == expected


def test_other_numbers_are_read_by_their_columns_too(write):
    biases = write("Constraint\tMu\tSigma\n*muŋi\t4,667\t1,250\n*nadi\t0,5\t2,5\n")
    assert read_bias(biases) == [("*muŋi", 4.667, 1.25), ("*nadi", 0.5, 2.5)]
    ratings = write("ipa;rating\np a;4,667\nt a;2\nk a;3\n")
    assert read_ratings(ratings) == [("p a", 4.667), ("t a", 2), ("k a", 3)]


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("starred.tsv", "*", "*"),
        ("starred.tsv", "*", "* "),
        ("winner-column.tsv", "winner", "winner"),
        ("winner-column.tsv", "winner", "Optimal"),
        ("winner-column.tsv", "winner", "attested"),
        ("winner-column.tsv", "\t0", "\t"),
        ("winner-column.tsv", "\t0", "\tno"),
        ("winner-column.tsv", "\t1", "\t☞"),
    ],
)
def test_losers_are_not_observed(like, name, old, new):
    rows = read_pairs(like(name, old, new))
    assert [row[1:] for row in rows] == [
        ("bat", 1),
        ("bad", 0),
        ("tap", 1),
        ("tab", 0),
        ("bada", 1),
    ]


@pytest.mark.parametrize(("old", "new"), [("winner", "grammatical"), ("winner", "Menge")])
def test_unknown_marks_on_rivals_are_named(like, old, new):
    with refuses("line 1: .* may say which outputs were observed"):
        read_pairs(like("winner-column.tsv", old, new))


def test_losers_are_not_taken_for_the_outputs(write):
    path = write("input,winner,loser\nbad,bat,bad\ntab,tap,tab\n")
    with refuses("'winner' may say"):
        maxent.read_pairs(path)
    assert maxent.read_pairs(path, output_column="winner").outputs.words == ["bat", "tap"]


@pytest.mark.parametrize("form", ["", "x"])
def test_each_tableau_may_have_its_total(write, form):
    text = f"Input,Output,Frequency,A\nx,a,3,1\nx,Sum,1,0\n{form},Total,4,\ny,a,1,1\ny,total,2,0\n"
    found = reading(read_tableaux, write(text))
    assert [row[1] for row in found.rows] == ["a", "Sum", "a", "total"]
    assert "line 4 left out as a total" in found.said


def test_hgrs_p_is_the_frequency_even_for_a_typology(write):
    path = write("UR,SR,p,HR,A\nx,a,1,(a),1\nx,a,1,<a>,2\nx,b,0,(b),0\n")
    assert maxent.read_tableaux(path, observed=False).constraints == ["A"]


def test_small_counts_of_several_languages(write):
    rows = [f"{language},x,{rival}" for language in "123" for rival in ("a,1,0", "b,0,1")]
    path = write("\n".join(["language,UR,SR,p,A", *rows]))
    assert maxent.read_tableaux(path).constraints == ["A"]


def test_small_numbers_that_all_differ_are_not_taken_for_row_numbers(write):
    with refuses("'Length' may be a label or a constraint"):
        read_tableaux(write("Input,Output,Count,Length\nx,a,1,3\nx,b,4,2\nx,c,0,4\nx,d,3,5\n"))


def test_a_comma_in_a_form_is_named(run):
    said = run("fit", "mappings", CASES / "comma.tsv", "-o", "m.fsa", status=2).err
    assert "line 6: ',' in 'a,ta' is no segment" in said


def test_a_strict_workbook_gets_its_cure_and_nothing_else():
    with warnings.catch_warnings(record=True) as heard:
        warnings.simplefilter("always")
        with refuses('Strict Open XML workbook; save it as an "Excel Workbook"'):
            maxent.read_tableaux(CASES / "strict.xlsx")
    assert not heard


def test_a_turned_feature_table_lists_what_it_leaves_out(write):
    text = "My own features\n,p,b,m\nvoice,-,+,+\nclass,-,-,+\ncount,12,3,5\n"
    found = reading(read_features, write(text))
    assert found.rows[1] == ("b", ("class", -1), ("voice", 1))
    assert "line 1 left out as a title; line 5 left out as a remark" in found.said


def test_one_missing_rating(write):
    with pytest.warns(fsa.Notice, match="a rating is missing in line 3$"):
        assert len(read_ratings(write("ipa,rating\np a,4\nb a,\nt a,2\nk a,3\n"))) == 3


def test_a_few_numbers_under_notes_are_named(write):
    with refuses("'Page' may be a label or a constraint"):
        maxent.read_tableaux(write("Input,Output,Frequency,A,Page\npat,pat,3,1,\npat,pa,7,0,31\n"))


def test_numbered_parses_are_named(write):
    with refuses("head it `Hidden`"):
        maxent.read_tableaux(
            write("Input,Output,parse,Frequency,A\nta,ta,1,3,1\nta,ta,2,3,0\nta,t,1,7,0\n")
        )


def test_a_losers_count_may_be_blank_among_numbered_items(write):
    text = "Item,Input,Output,Frequency,A\n1,pat,pat,1,0\n1,pat,pa,,1\n2,ta,ta,1,0\n2,ta,t,,1\n"
    assert maxent.read_tableaux(write(text)).frequencies.tolist() == [1, 0, 1, 0]


@pytest.mark.parametrize(
    ("heading", "cell", "cause"),
    [
        ("Lapse", "1-Jan", "line 3"),
        ("Lapse", "1 (final)", "line 3"),
        ("Dep", "one", "line 3"),
    ],
)
def test_one_bad_cell_does_not_remove_a_sparse_constraint(write, heading, cell, cause):
    text = f"Input,Output,Frequency,Max,{heading}\npat,pa,3,1,\npat,pata,7,,{cell}\n"
    with refuses(cause):
        maxent.read_tableaux(write(text))


def test_a_tableaus_own_frequency_is_named(write):
    text = "input,candidate,obs.prob,tab.prob,A\nta,ta,1,4008,0\nta,t,0,4008,1\n"
    with refuses("'tab.prob' never tells rivals apart"):
        maxent.read_tableaux(write(text))


def test_a_second_header_in_another_order_is_named(write):
    with refuses("line 3: this header has the columns in another order"):
        maxent.read_pairs(write("input,output\nbad,bat\nSR,UR\ntak,tag\n"))


def test_a_column_that_classifies_rated_words_is_not_them(write):
    words = ["blick", "stip", "frap", "plat", "snib", "grop", "trop", "klep", "dwep"]

    def ratings(kinds):
        rows = (
            f"{rater},{w},{kinds[n % len(kinds)]},{n}\n"
            for rater in "ab"
            for n, w in enumerate(words)
        )
        return maxent.read_ratings(write("subject,word,vowel,rating\n" + "".join(rows)))

    assert list(ratings("æɪ").words) == words
    with refuses("could each be the words; choose one with `word="):
        ratings("æɪɛɑʌ")
