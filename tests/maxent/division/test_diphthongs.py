"""Diphthongs that a list does not mark: finding them, printing them, and being overruled."""

from itertools import product
from math import log

import numpy as np
import pytest

import fsa
import maxent
from maxent.division.evidence import Evidence
from maxent.division.fitting import DivisionTraining
from maxent.division.prior import learn_list_weights, list_cues


def language(nuclei=("ai", "ai", "au", "uo"), count=800):
    """These come in first syllables, and any two vowels may meet at the end."""
    random, words = np.random.default_rng(0), set()
    for _ in range(count):
        c, v = random.choice([*"ptkmnsl"], 3), random.choice([*"aeiou"], 3)
        first = random.choice(nuclei) if random.random() < 0.5 else v[0]
        end = "".join(random.choice([*"aeiou"], 2)) if random.random() < 0.15 else v[2] + "n"
        words.add(c[0] + first + c[1] + (v[1] + c[2]) * random.integers(2) + end)
    return sorted(words)


WORDS = language()
TRIED = "taika", "suomi", "kalia"


def fitted(words, **told):
    said = []
    with fsa.notices(said.append):
        model = maxent.fit_divisions(fsa.Lexicon(words).read_as(**told))
    return model, "\n".join(map(str, said))


def divided(model, words=TRIED):
    return [division.replace(" ", "") for division in model.divide(words, 1).division]


def test_a_fit_finds_and_names_them_and_its_file_keeps_them(tmp_path):
    model, said = fitted(WORDS)
    model.save(tmp_path / "model.fsa")
    assert divided(fsa.load(tmp_path / "model.fsa")) == ["tai.ka", "suo.mi", "ka.li.a"]
    assert "diphthongs with no mark: ai → ai̯, " in said
    assert '`read="ai=a i"`' in said
    assert {*maxent.find_diphthongs(WORDS)[:3]} == {"ai=ai̯", "au=au̯", "uo=uo̯"}
    assert maxent.find_diphthongs(WORDS[::-1]) == maxent.find_diphthongs(WORDS)
    assert {"a i", "a u", "u o"} <= {*maxent.syllables(WORDS).nucleus}


def test_hiatus_alone_gives_no_rows():
    words = language(nuclei=("a",))
    assert maxent.find_diphthongs(words) == []
    assert "diphthongs" not in fitted(words)[1]


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("uo=u o", ["tai.ka", "su.o.mi", "ka.li.a"]),
        ("ia=ia̯", ["tai.ka", "suo.mi", "ka.lia"]),
        ("ai=ai̯", ["tai.ka", "suo.mi", "ka.li.a"]),
    ],
)
def test_a_row_overrules_its_own_pair_and_no_other(row, expected):
    model = fitted(WORDS, read=[row])[0]
    assert divided(model) == expected
    before, after = (m.cues.counts.shares for m in (fitted(WORDS)[0], model))
    assert after == before


def test_the_row_that_the_note_suggests_parts_a_spaced_pair():
    words = [*map(" ".join, WORDS)]
    assert '`read="a i=a i"`' in fitted(words)[1]
    assert divided(fitted(words, read=["a i=a i"])[0], ["t a i k a"]) == ["ta.i.ka"]


@pytest.mark.parametrize("space", ["", " "])
def test_the_printed_profile_can_be_edited_and_passed_back(run, write, space):
    words = [space.join(word.replace("a", "ä")) for word in WORDS]
    path = write("\n".join(words), "list.txt")
    printed = run("profile", path, "--diphthongs", "--read", "ä=a").out.splitlines()
    assert any(line.startswith(f"ä{space}i\tai̯\t") for line in printed)
    kept = [line for line in printed if not line.startswith(f"u{space}o\t")]
    assert len(kept) == len(printed) - 1
    model, said = fitted(words, profile=write("\n".join(kept), "profile.tsv"))
    assert divided(model, [space.join("täikä"), space.join("suomi")]) == [
        "täi.kä",
        "su.o.mi",
    ]
    assert "no row of the profile joins" in said


def test_a_row_does_not_take_in_a_longer_vowel():
    words = [*WORDS, *(f"{c}oːk{v}" for c, v in product("ptkmnsl", "aeiou")), "tekuoː"]
    rows = maxent.find_diphthongs(words)
    assert {"uo=uo̯", "uoː=u oː"} <= {*rows}
    assert divided(fitted(words, read=rows)[0], ["suomi", "tekuoː"]) == ["suo.mi", "te.ku.oː"]


def test_a_list_that_marks_its_diphthongs_has_no_others():
    words = [word.replace("ai", "ai̯").replace("au", "au̯") for word in WORDS]
    assert divided(fitted(words)[0], ["suomi"]) == ["su.o.mi"]
    assert divided(fitted([*WORDS, "tai̯ka"])[0], ["suomi"]) == ["suo.mi"]


def test_syllable_marks_overrule_the_guess():
    marked = [f"{c}u.o.{d}a" for c, d in product("ptkmn", "ptk")]
    assert divided(fitted([*marked, *WORDS])[0], ["suomi"]) == ["su.o.mi"]
    table = maxent.syllables(["ta.i.ka", *WORDS])
    assert table.nucleus[:3].tolist() == ["a", "i", "a"]


def test_syllable_marks_add_to_a_whole_profile():
    marked = [f"{c}uo.{d}a" for c, d in product("ptkmn", "ptk")]
    model = fitted([*marked, *WORDS], profile=fsa.Profile.of(["ai=ai̯"]))[0]
    assert divided(model, ["suomi"]) == ["suo.mi"]


def test_the_cue_for_opening_diphthongs_pools_ie_and_uo():
    words = ["tieta", "suota", "tatie", "tio"]
    evidence = Evidence.of(words, None, None, strict=False)
    cues = evidence.cues
    junctions = cues.junctions(cues.candidates(evidence.divisions.batch))
    number = cues.graded.index(
        "one nucleus like ie or uo, by how much such pairs come first in words"
    )
    values = dict(cues.concerning("join"))[number](junctions)[junctions.joined]
    # Two of the three come first, as one of the three single vowels does.
    assert values == pytest.approx([log((2 + 2) / (1 + 2))] * 3 + [0])


def test_a_row_joins_spaced_vowels_whatever_their_tone():
    words = [f"{c} {v} k a" for c in "rptm" for v in ("u ô", "û o", "u ô̯", "â", "ô", "û")]
    model = maxent.fit_ngram(fsa.Lexicon(words).read_as(read=["u o=uo̯"]))
    read = model.reader.read(["r u ô k a", "r u o\u0302 k a", "r û o k a", "r u ô̯ k a"])
    assert read.lengths.tolist() == [4] * 4 and len(set(read.words())) == 1


@pytest.mark.parametrize("space", ["", " "])
@pytest.mark.parametrize("options", [[], ["--diphthongs"]])
def test_the_printed_profile_is_the_stored_one_and_changes_nothing(run, write, space, options):
    words = [*map(space.join, WORDS), space.join(["t", "e", "k", "u", "oː"])]
    printed = run("profile", write("\n".join(words), "list.txt"), *options).out
    model, again = fitted(words)[0], fitted(words, profile=write(printed, "profile.tsv"))[0]
    stored = model.reader.profile.diphthongs
    assert stored[f"u{space}o"] == "uo̯" and again.reader.profile.diphthongs == stored
    assert again.divide(words).equals(model.divide(words))
    rows = [line.split("\t") for line in printed.splitlines()[1 : 1 + len(stored)]]
    assert ({grapheme: sound for grapheme, sound, _ in rows} == stored) == bool(options)
    assert not options or all(int(count) > 0 for *_, count in rows)


def test_the_file_keeps_the_rows_and_they_may_be_given_again(tmp_path):
    fitted(WORDS, read=["ia=ia̯", "uo=u o"])[0].save(tmp_path / "model.fsa")
    model = fsa.load(tmp_path / "model.fsa")
    profile = model.reader.profile
    assert {"ai", "ia"} <= profile.diphthongs.keys() and profile.diphthongs["uo"] == "u o"
    expected = ["t a i . k a", "s u . o . m i", "k a . l i a"]
    for again in model, fitted(WORDS, profile=profile)[0]:
        for words in TRIED, fsa.Lexicon(TRIED).read_as(read=["ia=ia̯"]):
            assert again.divide(words, 1).division.tolist() == expected


def test_a_row_that_changes_a_sound_is_read_as_any_other():
    model = fitted([word.replace("ai", "ej") for word in WORDS], read=["ej=ai̯"])[0]
    assert model.divide(["tejka"], 1).division.tolist() == ["t ej . k a"]


@pytest.mark.parametrize("gap", [" ", "-"])
def test_no_diphthong_spans_the_parts_of_a_phrase(gap):
    phrases = [f"{c}ata{gap}ɨ{d}o" for c, d in product("ptkmnsl", "ptkmnsl")]
    assert "aɨ=aɨ̯" in maxent.find_diphthongs([*WORDS, *(p.replace(gap, "") for p in phrases)])
    model = fitted([*WORDS, *phrases])[0]
    assert "aɨ" not in model.reader.profile.diphthongs
    phrase = f"kata{gap}ilai"
    assert divided(model, [phrase, "katailai"]) == ["ka.ta.i.lai", "ka.tai.lai"]
    assert maxent.syllables([phrase], model).nucleus.tolist() == ["a", "a", "i", "a i"]


def test_tones_do_not_multiply_the_pairs():
    random = np.random.default_rng(0)
    toned = [
        "".join(s + random.choice(["\u0301", "\u0300"]) * (s in "aeiou") for s in word)
        for word in WORDS
    ]
    plain, other = (Evidence.of(words, None, None).cues.counts for words in (WORDS, toned))
    assert other.shares == pytest.approx(plain.shares)


def test_a_list_in_doubt_joins_nothing_and_names_the_likeliest():
    evidence, said = Evidence.of(WORDS, None, None), []
    even = dict.fromkeys(list_cues(evidence.cues.counts), 0.0)
    cue = "one nucleus, by the doubt that the list has any"
    with fsa.notices(said.append):
        model = DivisionTraining(evidence, shared=even | {cue: 100}).model()
    assert model.cues.counts.shares["doubt"] == pytest.approx(log(2))
    assert divided(model) == ["ta.i.ka", "su.o.mi", "ka.li.a"]
    assert "not clear" in str(said[0]) and '`read="ai=ai̯"`' in str(said[0])


def test_the_two_sorts_of_list_count_alike():
    some, none = (Evidence.of(w, None, None).cues.counts for w in (WORDS, language(nuclei=("a",))))
    few = learn_list_weights([(some, True)] * 3 + [(none, False)] * 3)
    assert learn_list_weights([(some, True)] * 5 + [(none, False)]) == pytest.approx(few, abs=1e-4)
    penalties = [sum(few[k] * v for k, v in list_cues(counts).items()) for counts in (some, none)]
    assert penalties[0] < 0 < penalties[1]


@pytest.mark.parametrize(("fitted", "asked", "count"), [("ai̯", "a i", 3), ("a i", "ai̯", 2)])
def test_a_row_overrules_a_saved_divider(fitted, asked, count):
    words = [f"{a}{v}{b}o" for a in "ptkms" for b in "ptkms" for v in ("ai", "a", "i")]
    divider = maxent.fit_divisions(fsa.Lexicon(words).read_as(read=[f"ai={fitted}"]))
    word = fsa.Lexicon(["taiko"]).read_as(read=[f"ai={asked}"])
    for table in maxent.divide(word, divider, 1), divider.divide(word, 1):
        assert table.division[0].count(".") + 1 == count
        assert table.probability[0] > 0.9
    assert len(maxent.syllables(word, divider)) == count
    assert divider.divide(["taiko"], 1).division[0].count(".") + 1 != count
