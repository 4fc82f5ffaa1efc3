"""What a speller's user sees, on a language whose spelling is known."""

import unicodedata
from functools import cache

import numpy as np
import pandas
import pynini
import pytest

import fsa
import maxent
from helpers import public, refuses
from spelled_language import dictionary, dictionary_text, reading, spellings

NEW = [word for word in spellings(400, 1) if word not in dictionary()]


@cache
def speller():
    return maxent.fit_spellings(dictionary())


def test_it_learns_context_digraphs_silent_letters_and_stress():
    read = speller().pronounce(NEW)
    assert read.word.tolist() == NEW
    assert np.mean(read.transcription == list(map(reading, NEW))) > 0.97
    assert speller().info["held_out_accuracy"] > 0.95
    shown = speller().show()
    assert shown[shown.letter == "x"].segments.tolist() == ["k s"]


def test_probabilities_are_those_of_the_variation():
    noise = np.random.default_rng(0)
    noisy, new = maxent.fit_spellings(dictionary(3000, noise=noise)), spellings(2000, 9)
    new = [word for word in new if word not in noisy.dictionary]
    read = noisy.pronounce(new)
    accuracy = np.mean(read.transcription == [reading(word, noise) for word in new])
    assert 0.7 < accuracy < 0.92
    assert read.probability.mean() == pytest.approx(accuracy, abs=0.05)
    assert noisy.pronounce(new[:50], 20).groupby("word").probability.sum().max() < 1 + 1e-9


def test_a_row_stands_alone_and_more_readings_change_no_number():
    english = maxent.load_model("spellings")
    words = ["blicket", "aborigeous", "thone", "xylarch"]
    alone = pandas.concat([english.pronounce([word]) for word in words], ignore_index=True)
    among = english.pronounce([*NEW * 10, *words]).tail(4)
    for other in among, english.pronounce(words, 30).groupby("word", sort=False).head(1):
        assert other.transcription.tolist() == alone.transcription.tolist()
        assert other.probability.tolist() == pytest.approx(alone.probability.tolist(), abs=1e-6)
    said = alone.transcription
    firsts = english.spell(said, 9).groupby("word", sort=False).head(1)
    assert firsts.spelling.tolist() == english.spell(said).spelling.tolist()


def test_the_order_of_the_rows_changes_nothing(tmp_path):
    entries = list(dictionary(300).items())
    for name, order in ("a", entries), ("b", entries[::-1]):
        maxent.fit_spellings(order).save(tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


def test_spellings_are_read_back_by_the_true_rules():
    words = list(map(reading, NEW))
    spelled = speller().spell(words)
    assert np.mean([reading(text) for text in spelled.spelling] == spelled.word) > 0.97
    read = speller().pronounce(spelled.spelling, 4)
    chances = dict(
        zip(zip(read.word, read.transcription, strict=True), read.probability, strict=True)
    )
    expected = [chances.get(pair, 0) for pair in zip(spelled.spelling, words, strict=True)]
    assert spelled.read_back.tolist() == pytest.approx(expected, abs=1e-6)


def test_another_real_word_s_spelling_will_not_do():
    assert maxent.spell(["K AE1 T"]).spelling[0] == "cat"
    spelled = maxent.spell(["P IH1 N T", "HH EY1 V"], best=10).spelling.tolist()
    assert "pint" not in spelled and "have" not in spelled and len(spelled) == 20


def test_open_stress_is_read_back_with_any():
    row = maxent.spell(["B L IH K AH T", "/blɪkət/"])
    read = maxent.pronounce([row.spelling[0]], best=4)
    is_meant = read.transcription.str.replace(r"\d", "", regex=True) == "B L IH K AH T"
    assert row.spelling[0] == row.spelling[1] and is_meant[0]
    assert row.read_back[0] == pytest.approx(read.probability[is_meant].sum(), abs=1e-6)


def test_a_listed_word_is_predicted_beside_its_entries():
    read = maxent.pronounce(["Colonel", "read", "florp"])
    assert read.listed.tolist() == ["K ER1 N AH0 L", "R EH1 D, R IY1 D", ""]


@pytest.mark.parametrize("script", ["kana", "hangul", "abugida"])
def test_other_scripts(script):
    random, tones = np.random.default_rng(0), script == "abugida"
    signs = {
        "kana": {"か": "k a", "が": "ɡ a", "き": "k i", "ぎ": "ɡ i", "ま": "m a", "ん": "n"},
        "hangul": {"가": "k a", "간": "k a n", "미": "m i", "민": "m i n", "노": "n o"},
        "abugida": {"क": "k a ˥", "कि": "k i ˩", "म": "m a ˥", "मि": "m i ˩", "तु": "t u ˧"},
    }[script]
    words = {"".join(w): " ".join(map(signs.get, w)) for w in random.choice([*signs], (400, 5))}
    *known, (last, said) = words.items()
    own = maxent.fit_spellings(known)
    # A tone that stands after its syllable in the dictionary does so in a reading.
    assert (
        own.pronounce([last, unicodedata.normalize("NFD", last)]).transcription.tolist()
        == [said] * 2
    )
    assert own.spell([said]).spelling[0] == last and own.inventory.has_tone == tones


def test_an_unspaced_dictionary_with_variants_and_marks():
    entries = [(word, f"/{said.replace(' ', '')}/") for word, said in dictionary(400).items()]
    own = maxent.fit_spellings([*entries, ("Pata", "/pa.ˈta/, /ˈpa.ta/")])
    assert own.pronounce(["pata"]).listed[0] == "p a t ˈa, p ˈa t a"


def test_case_chooses_between_entries():
    own = maxent.fit_spellings({**dictionary(200), "Mat": "m ˈe t", "mat": "m ˈa t"})
    words = fsa.Lexicon(["mat", "Mat"]).read_as(speller=own)
    model = maxent.fit_ngram(list(dictionary(200).values()))
    assert maxent.score(words, model).transcription.tolist() == ["m ˈa t", "m ˈe t"]


def test_words_that_cannot_be_read_keep_their_rows():
    with pytest.warns(fsa.Notice, match="accents .* left out: 'páta'"):
        read = speller().pronounce(["páta", "zata", "", None, "pa" * 101, "pata"])
    assert read.transcription.tolist() == ["p ˈa t a", "", "", "", "", "p ˈa t a"]
    for row, cause in enumerate(["has 'z'", "1 to 200 letters", "not text", "1 to 200"], 1):
        assert cause in read.problem[row]
    spelled = speller().spell(["p ˈa t a", "ʘ a"])
    assert spelled.spelling.tolist() == ["pata", ""] and "ʘ" in spelled.problem[1]


def test_a_series_keeps_its_index():
    words = pandas.Series(["florp", "cat"], index=[7, 3])
    assert maxent.pronounce(words, best=2).index.tolist()[:2] == [7, 7]
    assert maxent.divide(words).index.tolist() == [7, 3]


def test_an_abbreviation_is_only_looked_up():
    with pytest.warns(fsa.Notice, match="1 word is only looked up.*word 201"):
        own = maxent.fit_spellings({**dictionary(200), "tl": "t e e l e t ˈo n e s a"})
    assert own.pronounce(["tl"]).listed[0] == "t e e l e t ˈo n e s a"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: maxent.fit_spellings(["p a", "t a"]), "pairs of a spelling"),
        (lambda: maxent.fit_spellings(fsa.Lexicon(["p a"])), "no spellings"),
        (lambda: maxent.fit_spellings({}), "no words"),
        (lambda: maxent.fit_spellings({"": "p a"}), "no spelling"),
        (lambda: maxent.fit_spellings({"a" * 201: "p a"}), "1 to 200 letters"),
        (lambda: maxent.pronounce(["a"], best=0), "at least 1"),
        (lambda: maxent.spell(["AH0"], best=1001), "limit is 1,000"),
        (lambda: maxent.pronounce(["кот"]), "has 'к'"),
        (lambda: maxent.pronounce(["a"], "edges"), "knows no spellings"),
        (lambda: maxent.score(["a"], "spellings"), "is a speller"),
        (lambda: maxent.divide(["a"], "spellings"), "cannot divide"),
        (lambda: speller().to_fst(["zz"]), "has 'z'"),
        (lambda: fsa.export_openfst(maxent.load_model("divisions"), "x"), "give them with"),
        (lambda: fsa.export_openfst(maxent.load_model("edges"), "x", ["a"]), "leave out `words`"),
    ],
)
def test_mistakes(call, message):
    with refuses(message):
        call()


def test_the_commands(run, write):
    write(dictionary_text(), "own.tsv")
    assert "held out right" in run("fit", "spellings", "own.tsv", "-o", "own.fsa").err
    write("id,spelling,ipa\n1,Cepa,x\n2,shoma,y y\n", "new.csv")
    rows = run("pronounce", "--file", "new.csv", "--column", "spelling", "-m", "own.fsa").rows
    assert [row[:2] for row in rows[1:]] == [["Cepa", "s ˈe p a"], ["shoma", "ʃ ˈo m a"]]
    # A dictionary's spellings are pronounced, and not its transcriptions.
    assert run("pronounce", "--file", "own.tsv", "-m", "own.fsa").rows[1][0] == spellings(1, 0)[0]
    assert run("spell", "ˈʃoma", "-m", "own.fsa").rows[1][1] == "shoma"
    run("fit", "wordlikeness", "own.tsv", "-o", "model.fsa")
    scores = run("score", "shomat", "ˈʃomat", "-m", "model.fsa", "--speller", "own.fsa").rows
    assert scores[1][1] == scores[2][1] and scores[1][-1] == "predicted"
    run("export", "own.fsa", "-o", "own.fst", "--words", write("shoma\n"))
    fst = pynini.Fst.read("own.fst")
    assert pynini.shortestpath(fst).string(fst.output_symbols()) == "ʃ ˈo m a"
    assert "only the speller's n-gram" in run("export", "own.fsa", "-o", "open.fst").err
    assert run("show", "own.fsa").rows[0] == ["letter", "segments", "count", "probability"]
    assert "use it with `pronounce`" in run("score", "a", "-m", "own.fsa", status=2).err


def test_a_long_file_has_the_columns_of_a_short_one(run, write):
    write("word\n" + "florp\n" * 90_000 + "cat\n", "long.txt")
    assert len(list(fsa.stream_lexicon("long.txt"))) > 1
    rows, short = run("pronounce", "--file", "long.txt").rows, run("pronounce", "florp", "cat").rows
    assert [rows[0], rows[-1][:2], rows[-1][3]] == [short[0], short[2][:2], "K AE1 T"]


def test_real_words_are_mostly_read_rightly():
    own = maxent.fit_spellings(fsa.read_lexicon(public("spellings/medium/hun_train.tsv")))
    held = fsa.read_lexicon(public("spellings/medium/hun_dev.tsv"))
    assert np.mean(own.pronounce(held).transcription == list(held.words)) > 0.96


def test_spellings_may_have_spaces_if_the_language_s_do():
    pairs = zip(spellings(300, 2), spellings(300, 3), strict=True)
    own = maxent.fit_spellings(
        {f"{a} {b}": f"{reading(a)} {reading(b)}" for a, b in pairs} | {"o a": "ˈo ˈa"}
    )
    words = fsa.Lexicon(["o a", "pa ta", "p ˈa t a"]).read_as(speller=own)
    model = maxent.fit_ngram(list(dictionary(200).values()))
    assert maxent.score(words, model).found.tolist() == ["looked up", "predicted", ""]


def test_syllables_are_of_the_sounds_and_not_the_letters():
    found = maxent.syllables(fsa.Lexicon(["shoce", "cisha"]).read_as(speller=speller()))
    assert found.syllable.tolist() == ["ʃ o s", "s i", "ʃ a"]


def test_a_speller_of_another_language_is_not_used_with_english(run):
    speller().save("own.fsa")
    for command in "score", "divide", "match", "measures", "sample":
        words = () if command == "sample" else ("pata",)
        assert "language" in run(command, *words, "--speller", "own.fsa", status=2).err
    assert (
        "takes the speller's readings"
        in run("score", "pata", "--speller", "own.fsa", "-m", "english").err
    )
