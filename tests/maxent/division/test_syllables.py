import random
from collections import Counter

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fsa
import maxent

ONSETS, CODAS = ["", "p", "t", "s", "k r", "s t"], ["", "", "n", "s", "r k"]
NUCLEI = {"a": 1, "i": 1, "aː": 2, "ai̯": 2, "a u̯": 2, "a i": 2}
SYLLABLE = st.tuples(*map(st.sampled_from, (ONSETS, list(NUCLEI), CODAS)))
WORDS = st.lists(st.lists(SYLLABLE, min_size=1, max_size=4), min_size=1, max_size=12)
PLAIN = [f"{c}{v}{m}{v}" for c in ("p", "t", "k", "m", "pr") for v in "aeiou" for m in ("nt", "k")]


def spelled(syllable):
    return " ".join(filter(None, syllable))


def marked(word):
    return f". {' . '.join(map(spelled, word))} ."


def position(number, size):
    return {(1, 1): "monosyllable", (1, 0): "initial", (0, 1): "final", (0, 0): "medial"}[
        number == 1, number == size
    ]


def divisions(table):
    words = table.groupby((table.number == 1).cumsum()).syllable
    return [".".join(parts).replace(" ", "") for _, parts in words]


def heard(function, *arguments, **options):
    said = []
    with fsa.notices(said.append):
        return function(*arguments, **options), "\n".join(map(str, said))


@pytest.fixture(scope="module")
def divider():
    words = [marked([(o, n, c)] * 2) for o in ONSETS for n in NUCLEI for c in CODAS]
    return heard(maxent.fit_divisions, words)[0]


@given(WORDS)
@settings(max_examples=40)
def test_words_come_apart_as_they_were_put_together(divider, words):
    expected = [
        [
            *(number, len(word), position(number, len(word)), onset, nucleus, coda),
            "C" * len(onset.split()) + "V" * NUCLEI[nucleus] + "C" * len(coda.split()),
            NUCLEI[nucleus] + bool(coda),
            "light" if NUCLEI[nucleus] == 1 and not coda else "heavy",
            1,
        ]
        for word in words
        for number, (onset, nucleus, coda) in enumerate(word, 1)
    ]
    names = "number syllables position onset nucleus coda shape morae weight probability"
    for model in divider, None:
        table = maxent.syllables(list(map(marked, words)), model)
        assert table[names.split()].values.tolist() == expected
        assert not {"stress", "tone", "problem"} & set(table)


@given(WORDS, st.sampled_from(["onset", "nucleus", "coda", "syllable"]))
@settings(max_examples=40)
def test_counts_by_brute_force(divider, words, part):
    types, tokens = Counter(), Counter()
    for frequency, word in enumerate(words, 3):
        for number, syllable in enumerate(word, 1):
            parts = dict(zip(("onset", "nucleus", "coda"), syllable, strict=True))
            for place in position(number, len(word)), "all":
                types[parts.get(part, spelled(syllable)), place] += 1
                tokens[parts.get(part, spelled(syllable)), place] += frequency
    lexicon = fsa.Lexicon(list(map(marked, words)), np.arange(len(words)) + 3.0)
    table = maxent.syllables(lexicon, divider, "nuclei" if part == "nucleus" else f"{part}s")
    assert sorted(table[part]) == sorted({kind for kind, _ in types})
    assert table.types.is_monotonic_decreasing
    assert [table.share.sum(), table.token_share.sum()] == pytest.approx([1, 1])
    for row in table.to_dict("records"):
        assert (row["types"], row["tokens"]) == (types[row[part], "all"], tokens[row[part], "all"])
        for place in "initial", "medial", "final", "monosyllable":
            assert row[place] == types[row[part], place]
            assert row[f"{place}_tokens"] == tokens[row[part], place]


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("at.ta", "|a|t VC 2, t|a| CV 1"),
        ("a.tːa", "|a|t VC 2, t|a| CV 1"),
        ("atː.a", "|a|t VC 2, t|a| CV 1"),
        ("atːa", "|a|t VC 2, t|a| CV 1"),
        ("ar.tːa", "|a|r t VCC 2, t|a| CV 1"),
        ("atː.ra", "|a|tː VCC 2, r|a| CV 1"),
        ("tːatː", "tː|a|tː CCVCC 2"),
        ("pa.tn̩", "p|a| CV 1, t|n̩| CV 1"),
        ("pr̩ːk", "p|r̩ː|k CVVC 3"),
        ("rit.m", "r|i|t CVC 2, |m| V 1"),
        ("s.ta", "s|| C 0, t|a| CV 1"),
        ("paa.ta", "p|a a| CVV 2, t|a| CV 1"),
        ("paːi̯", "p|aːi̯| CVVV 3"),
        ("paj", "p|a|j CVC 2"),
        ("pɵː", "p|ɵː| CVV 2"),
    ],
)
@pytest.mark.parametrize("is_new", [False, True])
def test_special_nuclei_and_geminates(word, expected, is_new):
    model = maxent.fit_divisions([*PLAIN, "sarja"]) if is_new else None
    table = maxent.syllables([word] if is_new else [*PLAIN, word], model)
    rows = table[table.word == word].to_dict("records")
    found = ", ".join("{onset}|{nucleus}|{coda} {shape} {morae}".format(**row) for row in rows)
    assert found == expected


def test_a_syllable_with_no_nucleus_is_no_onset():
    table, said = heard(maxent.syllables, ["s.ta", *["pa.ta.pa"] * 3], count="onsets")
    assert table.onset.tolist() == ["p", "t"]
    assert "1 of the marked syllables have no nucleus" in said


def test_english_agrees_with_divide():
    words = list(fsa.read_lexicon("cmudict").words[::400])
    table, said = heard(maxent.syllables, words)
    best = maxent.divide(words, best=1)
    assert divisions(table) == best.division.str.replace(r"[\d ]", "", regex=True).tolist()
    assert table.probability[table.number == 1].tolist() == pytest.approx(best.probability.tolist())
    assert not said


def test_english_by_hand():
    words = ["HH AE1 P . IY0", "K AA2 N . T EY1 N . ER0", "L EH M . AH N", "S IY1"]
    table = maxent.syllables(words)
    assert table["shape"].tolist() == "CVC V CVVC CVVC V CVC VC CVV".split()  # noqa: SIM905
    first, second, none = "primary", "secondary", "unstressed"
    assert table.stress.tolist() == [first, none, second, first, none, "", "", first]
    assert divisions(maxent.syllables(["l eh1 m ah0 n", "k ae1 t", "ay1"]))[1:] == ["KAET", "AY"]
    for model in "divisions", "edges":
        assert maxent.syllables(["holy"], model).nucleus.tolist() == ["OW", "IY"]


def test_an_unmarked_list_gets_its_own_divider():
    words = [*PLAIN, "kantapra", "kaito"]
    table, said = heard(maxent.syllables, words)
    best = maxent.fit_divisions(words).divide(words, best=1)
    assert divisions(table) == best.division.str.replace(" ", "").tolist()
    assert "fitted to the list itself; it chose breaks in 52 of the 52" in said
    assert "of 1 unmarked pairs of adjacent vowels" in said
    assert "fitted" not in heard(maxent.syllables, ["pa.ta"])[1]


def test_marks_overrule_the_divider_which_fills_their_gaps():
    model = maxent.fit_divisions([*PLAIN, "ˈpata", "ˌpata"])
    words = ["kak.aka", "kaˈntaka", "kakˈaka", "kakˈa.ka"]
    table = maxent.syllables(words, model)
    assert divisions(table) == ["kak.a.ka", "ka.nta.ka", "ka.ka.ka", "kak.a.ka"]
    assert table.probability.iloc[0] < table.probability.iloc[-1] == 1
    assert table.stress.tolist()[:6] == ["", "", "", "unstressed", "primary", "unstressed"]


def test_in_a_marked_list_a_word_with_no_mark_is_one_syllable():
    table = maxent.syllables(["pa.ta", "ka.o", "keo", "ka-o"])
    assert divisions(table)[:3] == ["pa.ta", "ka.o", "keo"]
    assert divisions(table)[3] == "ka.o"  # no nucleus spans a hyphen


def test_tones():
    table = maxent.syllables(["man˥a˩", "mai˧˥", "ma˥i˩", "na˥ma˩", "miau˥"])
    assert divisions(table) == ["man.a", "mai", "ma.i", "na.ma", "miau"]
    assert table.tone.tolist() == ["˥", "˩", "˧˥", "˥", "˩", "˥", "˩", "˥"]
    tones = maxent.syllables(["bá.bà", "bá.ba"], count="tones")
    assert tones[["tone", "types"]].values.tolist() == [["H", 2], ["", 1], ["L", 1]]


def test_results_are_in_the_users_signs():
    words = fsa.Lexicon(["whā.nau", "ta.nga.ta", "a.kka"]).read_as(read=["ng=ŋ", "wh=f", "kk=kː"])
    table = maxent.syllables(words)
    assert table.syllable.tolist() == ["wh ā", "n a u", "t a", "ng a", "t a", "a k", "k a"]
    assert table["shape"].tolist()[0] == "CVV"
    assert "tone" not in table
    table = maxent.syllables(fsa.Lexicon(['S@"ta:', '"Na.t@']).read_as("xsampa"))
    assert table.syllable.tolist() == ["S @", "t a:", "N a", "t @"]
    assert table.stress.tolist() == ["unstressed", "primary", "primary", "unstressed"]


def test_a_feature_table_says_what_is_long():
    table = fsa.Inventory.of({"C1": "-syllabic", "V1": "+syllabic", "V2": "+syllabic +long"})
    found = maxent.syllables(["C1 V1 . C1 V2"], features=table)
    assert found["shape"].tolist() == ["CV", "CVV"]


@pytest.mark.parametrize("bad", ["", "p s t", float("nan"), "p a " * 600, "..."])
def test_a_word_that_cannot_be_read_keeps_its_row(bad):
    for good in "p a . t a", "P AA1 . T AH0":
        is_upper = good.isupper() and isinstance(bad, str)
        words = pd.Series([good, bad.upper() if is_upper else bad, good], [7, 8, 9])
        table = maxent.syllables(words)
        assert table.index.tolist() == [7, 7, 8, 9, 9]
        assert table.problem.map(bool).tolist() == [False, False, True, False, False]
        assert table.morae.isna().sum() == 1
        assert maxent.syllables(words, count="shapes").types.sum() == 4


def test_the_order_of_rows_changes_nothing():
    words = [*PLAIN, "kas.pa", "ka.spi", "taio"]
    shuffled = random.Random(0).sample(words, len(words))
    counts = [maxent.syllables(some, count="syllables") for some in (words, shuffled)]
    pd.testing.assert_frame_equal(*counts)


def test_a_missing_frequency_is_named():
    lexicon = fsa.Lexicon(["pa.ta", "ta"], np.array([2.5, np.nan]))
    table, said = heard(maxent.syllables, lexicon, count="onsets")
    assert table[["onset", "types", "tokens"]].values.tolist() == [["t", 2, 2.5], ["p", 1, 2.5]]
    assert "leave out 1 of the words" in said


def test_mistakes():
    divided = maxent.syllabify(["pa.ta"])
    for call, cause in (
        (lambda: maxent.syllables(divided, count="feet"), "is one of"),
        (lambda: maxent.syllables(divided, count="tones"), "show no tone"),
        (lambda: maxent.syllables(divided, "divisions"), "divided already"),
        (lambda: maxent.syllables(["pa"], "divisions", features="arpabet"), "has its own"),
        (lambda: maxent.syllables([]), "no words"),
        (lambda: maxent.syllables([None]), "not text"),
        (lambda: maxent.syllables(["S T", "P"]), "no vowel"),
        (lambda: maxent.syllables(["S T", "P"], count="onsets"), "no vowel"),
        (lambda: maxent.syllables(["s t", "p"]), "which segments are vowels"),
        (lambda: maxent.plot_syllables(divided, most=0), "at least 1"),
    ):
        with pytest.raises(fsa.InputError, match=cause):
            call()


def test_the_plot_shows_the_counts():
    lexicon = fsa.Lexicon(["pa.ta", "tan", "a.pa"], np.array([1.0, 10, 2]))
    assert len(maxent.plot_syllables(lexicon).axes) == 8
    types, tokens = maxent.plot_syllables(lexicon, count="onsets").axes
    for axes, expected in (types, {"p": 2, "t": 2, "∅": 1}), (tokens, {"t": 11, "p": 3, "∅": 2}):
        lengths = sum(np.array(stack.datavalues) for stack in axes.containers)
        names = [label.get_text() for label in axes.get_yticklabels()]
        assert list(zip(names, lengths, strict=True)) == list(expected.items())


def test_the_command(run, write):
    write("word,ipa,frequency,gloss\npata,pa.ta,3,duck\nan,an,5,year\npst,pst,1,hush", "list.csv")
    rows = run("syllables", "list.csv").rows
    assert [row[:4] for row in rows[:2]] == [
        ["word", "spelling", "frequency", "number"],
        ["pa.ta", "pata", "3", "1"],
    ]
    assert rows[-1][:4] == ["pst", "pst", "1", ""]
    assert run("syllables", "list.csv", "--keep-columns").rows[1][1:4] == ["pata", "3", "duck"]
    assert ".000  2" not in run("syllables", "list.csv", terminal=True).out
    shown = run("syllables", "list.csv", "--count", "codas", "--plot", "a.svg", terminal=True)
    assert shown.out.splitlines()[1].split()[:2] == ["∅", "2"]
    assert shown.err.count("cannot be read") == 1
    assert "<svg" in write("", "b").with_name("a.svg").read_text()


@pytest.mark.parametrize(("heading", "mark"), [("division", "."), ("syllabified", "-")])
def test_the_column_with_the_marks_is_read(run, write, heading, mark):
    lines = [f"w{c},{c}ɑstə,{c}ɑst{mark}ə,4" for c in "ptk"]
    write("\n".join([f"word,ipa,{heading},frequency", *lines]), "list.csv")
    rows = run("syllables", "list.csv", "--count", "codas").rows
    assert [(row[0], row[1], row[7]) for row in rows[1:]] == [("", "3", "12"), ("s t", "3", "12")]


def test_syllable_frequency_by_hand():
    train = fsa.Lexicon(["pa.ta", "ta.ˈpa.pa", "pa", "kan.a"], np.array([2.0, 3, 10, 7]))
    table = maxent.measures(train, ["pa.ta", "ta.ki", "kana", "ka.na", "pt"])
    assert table.syllable_count.tolist()[:4] == [2] * 4
    for name, expected in {
        "mean_log_syllable_frequency": np.log([5 * 3, 3, 2 * 2, 1]) / 2,
        "mean_log_syllable_frequency_token": np.log([19 * 6, 6, 8 * 8, 1]) / 2,
        "first_syllable_frequency": [2, 1, 1, 0],
        "first_syllable_frequency_token": [12, 3, 7, 0],
    }.items():
        assert table[name].tolist() == pytest.approx([*expected, np.nan], nan_ok=True)
    assert "problem" not in table


def test_syllable_frequency_agrees_with_the_counts():
    train = fsa.read_lexicon("cmudict").words[::50]
    counts = maxent.syllables(train, count="syllables").set_index("syllable")
    rows = maxent.syllables(["lemon", "contest", "B L IH1 K"], "divisions")
    logs = np.log1p(rows.syllable.map(counts.types).fillna(0)).groupby(rows.word, sort=False)
    table = maxent.measures(train, rows.word.unique().tolist())
    assert table.mean_log_syllable_frequency.tolist() == pytest.approx(logs.mean().tolist())
    assert not any("token" in name for name in table)


@pytest.mark.parametrize(
    "train",
    [
        fsa.Lexicon(["pata", "tapa"]).read_as("spelling"),
        fsa.Lexicon(["X1 Y2", "Y2 Z3 X1"]).read_as("symbols"),
        fsa.Lexicon(["p t", "s t k"]),
        fsa.Lexicon(["P T", "S T K"]),
    ],
)
def test_measures_do_without_syllables(train):
    table, said = heard(maxent.measures, train, train)
    assert list(table)[-1] == "neighbourhood_density"
    assert "no syllable measures" in said


def test_measures_take_a_divider(divider):
    table, said = heard(maxent.measures, ["p a t a", "t a"], ["t a p a"], divider)
    assert table.syllable_count.tolist() == [2]
    assert "a fit" not in said
    with pytest.raises(fsa.InputError, match="unknown segment"):
        maxent.measures(["X1 Y2"], ["X1"], divider)


@pytest.mark.parametrize("options", [[], ["--best", "1"], ["--best", "2", "--violations"]])
def test_divide_keeps_the_other_columns(run, write, options):
    own = {"007": ["lemon", "-1.5", "=1"], "8": ["blick2", "", "b"], "9": ["lemon", "20", "c"]}
    lines = [",".join([key, *cells]) for key, cells in own.items()]
    path = write("\n".join(["id,word,z,note", *lines]), "items.csv")
    command = "divide", "--file", "items.csv", "--keep-columns", *options
    header, *rows = run(*command).rows
    assert header[:5] == ["word", "id", "z", "note", "division"]
    assert [row[:4] for row in rows] == [[own[r[1]][0], r[1], *own[r[1]][1:]] for r in rows]
    assert list(dict.fromkeys(row[1] for row in rows)) == list(own)

    best = int(options[1]) if options else None
    lexicon = fsa.read_lexicon(path, keep_columns=True)
    table = maxent.divide(lexicon, best=best, violations="--violations" in options)
    assert table.iloc[:, :5].values.tolist() == [row[:5] for row in rows]
    assert run(*command, "--format", "csv").out.splitlines()[1].startswith("lemon,007,-1.5,'=1,")
    run(*command, "-o", "out.xlsx")
    cells = list(openpyxl.load_workbook("out.xlsx").active.values)
    assert (cells[1][:4], cells[-1][:4]) == (("lemon", "007", -1.5, "=1"), ("lemon", "9", 20, "c"))
    assert run(*command, terminal=True).out.count("007") == (best or 2)
