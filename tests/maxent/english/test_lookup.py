"""Plain words among English IPA: spellings, or IPA that needs no special letter."""

import pytest

import fsa
import maxent
from maxent.english.dictionary import dictionary

IPA = ["bɪt", "kæt", "ʃut", "ˈlɛmən", "θɪn"]


def divided(words):
    heard = []
    with fsa.notices(heard.append):
        table = maxent.divide(words, best=1)
    return dict(zip(table.word, table.division, strict=True)), " ".join(map(str, heard))


def test_beside_a_column_of_spellings_they_are_ipa(write):
    path = write("word\tipa\nbeat\tbit\nbit\tbɪt\nee\ti\nsteep\tstip\n")
    found, _ = divided(fsa.read_lexicon(path))
    assert found == {"bit": "B IY1 T", "bɪt": "B IH1 T", "i": "IY1", "stip": "S T IY1 P"}


@pytest.mark.parametrize("others", [IPA, IPA * 100, [*IPA, "cat", "thing"]])
def test_whatever_the_other_words_they_are_looked_up(others):
    found, said = divided([*others, "bit"])
    assert found["bit"] == "B IH1 T" and 'as spellings; give `written="ipa"`' in said


def test_the_user_may_say_that_they_are_ipa():
    found, _ = divided(fsa.Lexicon([*IPA, "bit", "stip"]).read_as("ipa"))
    assert (found["bit"], found["stip"]) == ("B IY1 T", "S T IY1 P")


def test_with_no_heading_beside_spellings_they_are_named(write):
    scores = maxent.score(fsa.read_lexicon(write("beat\tbit\nbit\tbɪt\ncat\tkæt\n")))
    assert "may be a spelling or IPA" in scores.problem[0] and scores.penalty.count() == 2


def test_a_list_of_spellings_gets_no_note():
    assert divided(["bit", "lemon"]) == ({"bit": "B IH1 T", "lemon": "L EH1 . M AH0 N"}, "")


@pytest.mark.parametrize(
    "text", ["spelling,ipa\nbeat,bit\nsoon,sun\n", "Transcription\nbit\nsun\n"]
)
def test_a_heading_settles_that_they_are_ipa(write, text):
    words = fsa.read_lexicon(write(text))
    assert divided(words)[0] == {"bit": "B IY1 T", "sun": "S UW1 N"}
    assert maxent.score(words).penalty.tolist() == maxent.score(["/bit/", "/sun/"]).penalty.tolist()


def test_under_another_heading_they_are_spellings(write):
    assert divided(fsa.read_lexicon(write("word\nbit\n")))[0] == {"bit": "B IH1 T"}


def test_ratings_under_such_a_heading_are_of_ipa(write):
    rows = {"bit": 6, "lid": 5, "bin": 4, "sin": 6, "sun": 3, "blɪk": 2}
    plain, slashed = (
        write("ipa,rating\n" + "".join(f"{s}{word}{s},{n}\n" for word, n in rows.items()), name)
        for s, name in [("", "plain.csv"), ("/", "slashed.csv")]
    )
    expected = maxent.evaluate(slashed, resamples=5)
    assert maxent.evaluate(plain, resamples=5).equals(expected)
    assert maxent.evaluate(maxent.read_ratings(plain), resamples=5).equals(expected)


@pytest.mark.parametrize(
    ("spelling", "form"),
    [
        ("the", "DH IY1"),  # DH AH1 is listed, but ends in a checked vowel
        ("and", "AE1 N D"),
        ("fourteen", "F AO2 R T IY1 N"),
        ("thirteen", "TH ER2 T IY1 N"),  # it is listed only with two main stresses
        ("tv", "T IY2 V IY1"),  # and not *television*, its other variant
        ("tonsil", "T AA1 N S AH0 L"),
        ("murmansk", "M ER0 M AE1 N S K"),
        ("'em", "AH1 M"),
        ("record", "R AH0 K AO1 R D"),  # the first, as it has one main stress
    ],
)
def test_a_spelling_takes_its_citation_form(spelling, form):
    assert dictionary()[spelling][0] == form


def test_common_words_are_not_impossible():
    common = maxent.score(["the", "and", "a", "in", "fourteen", "engineer"], violations=True)
    assert common.penalty.max() < 10 and not common[["gaps", "stress_gaps"]].to_numpy().any()
    firsts = (variants[0] for variants in dictionary().values())
    assert all(word.count("1") == 1 for word in firsts if any(map(str.isdigit, word)))
