"""What `match` takes for a real word, how it shares words out, and its minimal pairs."""

from itertools import product
from pathlib import Path

import numpy as np
import pytest

import fsa
import maxent
from helpers import public, refuses
from maxent.stimuli.setting import Setting

RANDOM = np.random.default_rng(0)
STEMS = sorted(
    {
        " ".join(RANDOM.choice(list(letters)) for letters in [*["ptkbdɡszmnl", "aeiou"] * 3][:size])
        for size in [5, 6] * 400 + [3] * 60
    }
)
FINAL_VOICING = "*[-sonorant,+voice] #"


def real(setting, *words):
    return setting.are_real(setting.read(fsa.Lexicon(words))).tolist()


def match(words, count=5, **options):
    return maxent.match(words, count, **{"lexicon": STEMS, "seed": 0, "within": 2} | options)


@pytest.fixture(scope="module")
def english():
    return Setting.of(None, None)


@pytest.fixture(scope="module")
def german():
    return fsa.read_lexicon(public("wikipron/deu_latn_broad.tsv"))


def test_english_inflections_and_near_homophones_are_real(english):
    inflected = "S L AA1 P S", "P EH1 P T", "HH AA1 K T", "W AA1 P S", "K AH1 L Z"
    assert all(real(english, *inflected, "M AO1 D", "L EH1 M IH0 N", "S L AO1 P S"))
    # The last is *bag* with a suffix that English does not put after a voiced sound.
    assert not any(real(english, "B L IH1 M", "W AH1 G Z", "L EH1 M AH0 P", "B AE1 G T"))


def test_german_words_in_another_notation_are_real(german):
    setting = Setting.of(None, german)
    assert all(real(setting, "f eː l ə r", "v ɛː l ə r", "f a ɪ̯ ə r", "b r oː t", "t oː t ə r"))
    assert not any(real(setting, "m a ŋ ɪ k", "d ɪ ʃ"))


def test_german_pairs_differ_in_voicing(german):
    table = maxent.match(["Tisch", "Brot", "Hut"], lexicon=german, contrast=FINAL_VOICING, seed=1)
    assert table.features.tolist() == ["voice"] * 30
    assert len({*table.word, *table.partner}) == 60


def test_a_suffix_is_learned_with_its_context_and_its_bound_stems():
    closed = [stem for stem in STEMS if len(stem.split()) == 5]
    listed = [f"{stem} {suffix}" for stem in closed[::2] for suffix in ("u f", "i r")]
    setting = Setting.of(None, [*STEMS, *listed, "f a r a k", "r a f a k i r", "r o f o"])
    assert real(setting, "f a r a k u f", "r a f a k u f") == [True, True]
    assert not any(real(setting, "f a r a k u r", "r a f a k", "f i r a k u f"))


def test_a_prefix_is_learned():
    setting = Setting.of(None, [*STEMS, *(f"f u {stem}" for stem in STEMS[::3]), "r a r a"])
    assert real(setting, "f u r a r a", "f a r a r a", "f u r a r i") == [True, False, False]


def test_a_crowded_lexicon_has_no_affixes_by_chance():
    every = list(map(" ".join, product("ptkms", "aiu", "ptkms", "aiu", ["", "n", "s"])))
    is_listed = np.random.default_rng(0).random(len(every)) < 0.4
    setting = Setting.of(
        None, [w.strip() for w, kept in zip(every, is_listed, strict=True) if kept]
    )
    assert real(setting, *map(str.strip, every)) == is_listed.tolist()


@pytest.mark.parametrize("same_spelling", [True, False])
def test_only_variants_of_one_spelling_make_sounds_interchangeable(same_spelling):
    varied = [stem for stem in STEMS if stem.count("l") == 1][:8]
    words = [*STEMS, "l a l a f", *(stem.replace("l", "ə r") for stem in varied)]
    spellings = [
        *STEMS,
        "lalaf",
        *(stem.upper() if same_spelling else "x" + stem for stem in varied),
    ]
    setting = Setting.of(None, fsa.Lexicon(words, spellings=spellings))
    assert real(setting, "ə r a l a f", "ə r a ə r a f") == [same_spelling] * 2
    assert real(setting, "r a l a f") == [False]


@pytest.mark.parametrize("options", [{}, {"differ": "voice"}, {"contrast": FINAL_VOICING}])
def test_no_word_is_given_twice_whatever_the_order(options):
    templates = ["p a t", "t a k", "p a t", "k i s", "/p a t/", "b o k"]
    table, backward = (match(words, 8, **options) for words in (templates, templates[::-1]))
    given = [*table.word, *table.get("partner", ()), "p a t", "t a k", "k i s", "b o k"]
    assert len(table) > 20 and len(set(given)) == len(given)
    assert sorted(map(str, table.values.tolist())) == sorted(map(str, backward.values.tolist()))


def test_a_template_that_others_outdraw_draws_again():
    assert match(["p a t a k"] * 12, 5).word.nunique() == 60


def test_a_templates_syllable_marks_count_as_in_score():
    model = maxent.fit_ngram(STEMS + [f"{s} t a" for s in STEMS[::2]], order=2, syllables=True)
    words = ["p a s . t a", "p a . s t a", "p a s t a"]
    table = match(words, 1, model=model)
    assert table.template_penalty.values == pytest.approx(model.score(words).penalty.values)
    assert table.template_penalty.nunique() == 3


def test_a_partner_makes_the_smallest_change():
    table = match(["p a t", "m a n"], 40, contrast=FINAL_VOICING, within=9)
    nearest = dict(zip("ptksmnl", "bdɡzbdd", strict=True))
    for row in table[table.segment != "l"].itertuples():
        assert row.partner == row.word[:-1] + nearest[row.word[-1]]
    assert (table.position == 3).all() and (table.features[:5] == "voice").all()


@pytest.mark.parametrize(
    ("feature", "pairs", "features"),
    [("voice", "pb td kɡ sz", "voice"), ("nasal", "mb nd", "sonorant nasal")],
)
def test_pairs_differ_in_the_named_feature(feature, pairs, features):
    with pytest.warns(fsa.Notice, match="closest pairs"):
        table = match(["p a t a k"], 20, differ=feature)
    assert len(table) == 20 and set(table.features) == {features}
    assert {*table.word, *table.partner}.isdisjoint(STEMS)
    for row in table.itertuples():
        both = enumerate(zip(row.word.split(), row.partner.split(), strict=True), 1)
        changes = [(place, a, b) for place, (a, b) in both if a != b]
        assert changes == [(row.position, row.segment, row.partner_segment)]
        assert {row.segment, row.partner_segment} in list(map(set, pairs.split()))


def test_a_partner_keeps_what_its_word_must():
    table = match(["p a t a k"], differ="voice", keep="onset", forbid="z")
    assert len(table) == 5 and table.partner.str.fullmatch("p [^z]*").all()
    table = match(["m a n"], differ="voice", contrast=FINAL_VOICING)
    assert set(table.features) == {"voice"} and table.partner.str.fullmatch(".*[bdɡz]").all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"differ": "voicing"}, "unknown feature"),
        ({"differ": "syllabic"}, "another feature"),
        ({"exclude": "words.txt"}, "read_lexicon"),
        ({"exclude": [Path("words.txt")]}, "read_lexicon"),
    ],
)
def test_misuse(options, message):
    with refuses(message):
        match(["p a t"], **options)


def test_excluded_words_are_neither_given_nor_neighbours():
    first = match(["p a t"], differ="voice")
    for exclude in [first.word, list(first.partner)], [*first.word, *first.partner]:
        again = match(["p a t"], differ="voice", exclude=exclude)
        assert {*again.word, *again.partner}.isdisjoint({*first.word, *first.partner})
        assert len(again) == 5 and again.template_neighbours[0] == first.template_neighbours[0]


def test_excluded_spellings_are_looked_up_and_kept(english):
    setting = Setting.of(None, fsa.Lexicon(["B AE1 T", "K AA1 T", "D IH1 G"] * 3))
    with pytest.warns(fsa.Notice, match="no transcription is known for word 2"):
        setting = setting.excluding([fsa.Lexicon(["Cat", "zor_bik", "D AE G"])])
    assert real(setting, "K AE1 T", "D AE1 G", "D AE0 G", "B IH1 T") == [True, True, True, False]
    assert setting.excluded_spellings == {"Cat", "zor_bik"}
    assert real(english.excluding([fsa.Lexicon(["W AH1 G"])]), "W AH1 G Z") == [True]


def test_an_excluded_word_with_no_tone_stands_for_every_tone():
    setting = Setting.of(None, [f"{c} {v}{t}" for c in "pt" for v in "ai" for t in "˥˩"] * 5)
    setting = setting.excluding([fsa.Lexicon(["p a t i", "t a˥ t a˥"])])
    words = "p a˥ t i˩", "p a˩ t i˥", "t a˥ t a˥", "t a˥ t a˩"
    assert real(setting, *words) == [True, True, True, False]


def test_the_command_takes_several_lists(run, write):
    command = "match", "p a t", "--lexicon", write("\n".join(STEMS)), "--seed", 0, "--within", 3
    words = [row[1] for row in run(*command).rows[1:]]
    one, other = write("\n".join(words[:5]), "one.txt"), write("\n".join(words[5:]), "other.txt")
    header, *rows = run(*command, "--exclude", one, "--exclude", other, "--differ", "voice").rows
    assert header[-4:] == ["position", "segment", "partner_segment", "features"] and len(rows) == 10
    assert {cell for row in rows for cell in row}.isdisjoint(words)


def test_a_wordlikeness_model_is_used_without_its_whole_machine():
    model = maxent.fit_wordlikeness(STEMS)
    vars(model).pop("machine", None)
    table = match(["p a t a k"], model=model)
    assert "machine" not in vars(model)
    assert table.penalty.values == pytest.approx(model.score(table.word).penalty.values)
