"""Any English spelling, in each job that takes words."""

import numpy as np
import pandas
import pytest

import fsa
import maxent
from fsa.files import shipped
from helpers import refuses
from maxent.english.dictionary import dictionary


def test_the_speller_is_small_and_has_every_citation_form():
    assert shipped("models/spellings.fsa").stat().st_size <= 10_000_000
    words = [word for word in dictionary() if word[0].isalpha()]
    ready = fsa.Lexicon(words, written="spelling")
    found = maxent.load_model("spellings").transcribe(ready, range(len(words)))
    assert found.words == [dictionary()[word][0] for word in words]


def test_a_spelling_scores_as_its_pronunciation():
    scores = maxent.score(["Florp", "F L AO1 R P", "naïve", "bæt", "florp's"])
    assert scores.found.tolist() == ["predicted", "", "looked up", "", "predicted"]
    assert scores.penalty[0] == scores.penalty[1]
    assert scores.transcription[4] == "F L AO1 R P S"


@pytest.mark.parametrize(
    ("word", "division", "spelled"),
    [
        ("lemon", "L EH1 M . AH0 N", "lem.on"),
        ("Machine", "M AH0 . SH IY1 N", "Ma.chine"),
        ("lately", "L EY1 T . L IY0", "late.ly"),
        ("taxi", "T AE1 K . S IY0", "tax.i"),
        ("café", "K AH0 . F EY1", "ca.fé"),
        ("unknown", "AH0 N . N OW1 N", "un.known"),
    ],
)
def test_breaks_are_shown_in_the_spelling(word, division, spelled):
    table = maxent.divide([word, "K AE1 T"])
    assert table[table.division == division].spelled.tolist() == [spelled]
    assert table.spelled.iloc[-1] == ""


def test_ratings_may_be_of_spellings(run, write):
    write("word,rating\nblick,6\nflorp,5\nbnick,2\ncat,7\n", "rated.csv")
    result = run("evaluate", "rated.csv", "--resamples", 0, "--predictions", "words.csv")
    assert "2 predicted (florp as F L AO1 R P" in result.err
    words = pandas.read_csv("words.csv")
    assert words.penalty.tolist() == pytest.approx(maxent.score(words.word).penalty.tolist())
    pearson = float(result.rows[1][result.rows[0].index("pearson")])
    assert pearson == pytest.approx(-np.corrcoef(words.rating, words.penalty)[0, 1])


def test_among_transcriptions_a_rated_word_is_in_doubt():
    table = pandas.DataFrame({"word": ["blɪk", "bit", "bnɪk"], "rating": [6, 4, 1]})
    with refuses("'bit' may be a spelling or IPA"):
        maxent.evaluate(table)


def test_measures_need_no_lexicon(run, write):
    write("word\nflorp\n", "test.txt")
    named = run("measures", "cmudict", "test.txt").rows
    assert run("measures", "test.txt").rows == run("measures", "florp").rows == named
    assert named[1][-2:] == ["F L AO1 R P", "predicted"]
    assert "no words" in run("measures", status=2).err
    assert "two files" in run("measures", "a.txt", "b.txt", "c.txt", status=2).err


def test_matches_are_spelled_and_read_back():
    found = maxent.match(["lemon", "Florp", "banana"], 8, seed=0)
    read = maxent.pronounce(found.spelling)
    assert read.transcription.tolist() == found.word.tolist() and "listed" not in read
    assert found.read_back.tolist() == pytest.approx(read.probability.tolist(), abs=1e-6)
    assert [text.istitle() for text in found.spelling] == (found.template == "Florp").tolist()
    again = maxent.match(["lemon"], 8, seed=0, exclude=found.spelling)
    assert not set(again.spelling) & set(found.spelling)


def test_both_of_a_pair_are_spelled():
    pairs = maxent.match(["lemon"], 3, seed=0, differ="voice")
    assert maxent.pronounce(pairs.partner_spelling).transcription.tolist() == pairs.partner.tolist()


def test_samples_are_read_back_unless_the_model_alone_is_asked_for(run):
    header, *rows = run("sample", "-n", 200, "--seed", 0, "--distinct").rows
    words, texts, _ = zip(*rows, strict=True)
    assert header == ["word", "spelling", "read_back"] and len(set(words)) == 200
    assert maxent.pronounce(texts).transcription.tolist() == list(words)
    plain = run("sample", "-n", 200, "--seed", 0, "--distinct", "--no-spelling").rows
    assert [row[0] for row in plain[1:]] == maxent.load_model().sample(200, 0, distinct=True)


def test_a_sample_can_be_scored_as_it_is_written(run):
    run("sample", "-n", 20, "--seed", 0, "-o", "drawn.tsv")
    scored = run("score", "--file", "drawn.tsv").rows
    assert [row[0] for row in scored[1:]] == pandas.read_table("drawn.tsv").word.tolist()


def test_an_earlier_result_can_be_excluded_and_scored(run):
    asked = "match", "lemon", "-n", 3, "--seed", 1, "--differ", "voice"
    run(*asked, "-o", "before.csv")
    before = pandas.read_csv("before.csv")
    assert set(before.template_sounds) == {"L EH1 M AH0 N"}
    header, *rows = run(*asked, "--exclude", "before.csv").rows
    again = {row[header.index(name)] for row in rows for name in ("word", "partner")}
    assert len(again) == 6 and not again & {*before.word, *before.partner}
    assert [row[0] for row in run("score", "--file", "before.csv").rows[1:]] == before.word.tolist()


@pytest.mark.parametrize(
    ("word", "is_spelling"),
    [
        ("blåp", True),
        ("o'clock", True),
        ("mitn̩", False),
        ("blɪk", False),
        ("SH", False),
        ("/bit/", False),
    ],
)
def test_what_is_a_spelling(word, is_spelling):
    assert ("found" in maxent.score([word, "K AE1 T"])) == is_spelling


def test_a_doubtful_prediction_is_named():
    assert (
        maxent.pronounce(["ngap"]).probability[0] < 0.5 < maxent.pronounce(["florp"]).probability[0]
    )
    with pytest.warns(fsa.Notice, match="1 of the predictions are less likely than not: ngap as"):
        maxent.score(["florp", "ngap"])


def test_a_heading_makes_plain_letters_ipa_for_spell():
    assert maxent.spell(pandas.Series(["bit"], name="ipa")).spelling[0] == "beat"


def test_the_syllables_of_english_spellings():
    words = fsa.Lexicon(["knight", "phone", "lemon"])
    with refuses("not clear whether the words are English spellings"):
        maxent.syllables(words)
    assert maxent.syllables(words.read_as("spelling")).onset.tolist() == ["N", "F", "L", "M"]
