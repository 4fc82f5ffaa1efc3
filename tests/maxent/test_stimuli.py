import re
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fsa
import maxent
from fsa.machines.readings import LazyProduct
from fsa.words.batch import Batch
from helpers import TOY, WORDS, refuses, strings
from maxent.evaluation.old20 import old20

SYLLABLES = [
    o + v + c for o in ("p", "t", "k", "m", "s", "pr", "st") for v in "aiu" for c in ("", "n")
]
LEXICON = ["".join(pair) for pair in np.random.default_rng(0).choice(SYLLABLES, (500, 2))]
MODEL = maxent.fit_ngram(LEXICON, order=3)


def match(words, count=5, **options):
    return maxent.match(words, count, **{"model": MODEL, "lexicon": LEXICON, "seed": 0} | options)


def distance(a, b):
    row = list(range(len(b) + 1))
    for i, x in enumerate(a, 1):
        last, row = row, [i]
        for j, y in enumerate(b):
            row.append(min(row[-1] + 1, last[j + 1] + 1, last[j] + (x != y)))
    return row[-1]


LABELS = st.lists(st.sampled_from([1, 2, 3, 38, 65, 300]), min_size=1, max_size=7).map(tuple)


@given(st.lists(LABELS, min_size=2, max_size=40, unique=True), st.lists(LABELS, max_size=4))
def test_old20_by_brute_force(lexicon, words):
    words += lexicon[:1]
    expected = [np.mean(sorted(distance(w, f) for f in lexicon if f != w)[:20]) for w in words]
    assert old20(Batch.of(lexicon * 2), Batch.of(words)) == pytest.approx(expected)


@pytest.mark.parametrize("sharpness", [1, 0.3, -0.5])
def test_a_lattice_draws_from_the_models_words_of_its_shape(sharpness):
    model = maxent.fit_ngram(WORDS, TOY, order=3)
    classes = np.array([~TOY.vowels & ~TOY.boundary, TOY.vowels, ~TOY.boundary])
    words = [w for w in strings(3) if re.fullmatch("[pbm] [ai] .", w)]
    expected = np.exp(-sharpness * model.score(words).penalty.values)
    readings = [[0], *map(np.flatnonzero, classes)]
    [(_, lattice, weights)] = LazyProduct.of(model.machines).compose(
        Batch.of([[1, 2, 3]]), readings
    )
    paths = lattice.sample(sharpness * weights, 40_000, np.random.default_rng(0))
    drawn = Counter(Batch(lattice.labels[paths.arcs]).spell(TOY.segments))
    shares = [drawn[word] / 40_000 for word in words]
    assert shares == pytest.approx(expected / expected.sum(), abs=0.01) and sum(shares) > 0.9999


def test_matches_have_the_shape_and_the_figures_that_the_table_gives():
    table = match(["pranti", "kastu"])
    assert table.template.tolist() == ["pranti"] * 5 + ["kastu"] * 5 and table.word.is_unique
    # In kastu both consonants are an onset, so its matches have pr or st there.
    assert table.word[:5].str.fullmatch("[^aiu]{2}[aiu][^aiu]{2}[aiu]").all()
    assert table.word[5:].str.fullmatch("[^aiu][aiu](pr|st)[aiu]").all()
    assert not table.word.isin(LEXICON).any()
    assert table.penalty.values == pytest.approx(MODEL.score(table.word).penalty.values)
    assert (abs(table.penalty - table.template_penalty) <= 1).all()
    for row in table.itertuples():
        found = sorted(distance(row.word, form) for form in set(LEXICON))
        assert (row.neighbours, row.old20) == (found.count(1), pytest.approx(np.mean(found[:20])))
    assert table.equals(match(["pranti", "kastu"])) and not table.equals(
        match(["pranti", "kastu"], seed=1)
    )


@pytest.mark.parametrize(
    ("options", "pattern"),
    [
        ({"keep": "onset"}, "pr...."),
        ({"keep": "rime"}, ".....i"),
        ({"keep": "vowels"}, "..a..i"),
        ({"keep": "consonants"}, "pr.nt."),
        ({"keep": "first-syllable"}, "pran.."),
        ({"keep": "last-syllable"}, "....ti"),
        ({"require": "u #"}, ".*u"),
        ({"forbid": "[+labial,-syllabic]"}, "[^pm]*"),
    ],
)
def test_conditions(options, pattern):
    words = match(["pranti"], 2, within=3, **options).word
    assert len(words) == 2 and words.str.fullmatch(pattern).all()


def test_a_share_and_the_neighbours():
    table = match(["pranti"], keep=0.5, within=3)
    assert {sum(a == b for a, b in zip(w, "pranti", strict=True)) for w in table.word} == {3}
    table = match(["kastu"], 1, neighbours="same", within=3)
    assert table.neighbours[0] == table.template_neighbours[0]
    assert match(["kastu"], neighbours=(0, 2), within=9).neighbours.between(0, 2).all()


def test_pairs_differ_in_one_segment_and_one_constraint():
    grammar = maxent.fit_grammar(
        LEXICON, ["*[-syllabic][-syllabic]", "*[+syllabic][+syllabic]", "*m #", "*u"]
    )
    table = match(["pati"], model=grammar, contrast="*# s")
    assert len(table) == 5 and (table.other_differences == 0).all()
    assert (table.partner == "s" + table.word.str[1:]).all() and not table.word.str.startswith(
        "s"
    ).any()


def test_a_template_with_no_match_keeps_its_row():
    with pytest.warns(fsa.Notice, match="'a' has 0"):
        table = match(["a", "pranti"], 1, require="t")
    assert table.word[0] == "" and np.isnan(table.penalty[0]) and table.template_old20[0] > 0
    assert table.template.tolist() == ["a", "pranti"]


def test_spellings_in_another_script():
    cyrillic = str.maketrans("ptkmsrnaiu", "пткмсрнаиу")
    lexicon = [word.translate(cyrillic).capitalize() for word in LEXICON]
    words = maxent.match(["Пранти"], lexicon=lexicon, seed=0).word
    assert len(words) == 10 and words.str.fullmatch("[^аиу]{2}[аиу][^аиу]{2}[аиу]").all()


def test_english_keeps_its_stress(run):
    header, *rows = run("match", "banana", "-n", 3, "--keep", "1/3", "--seed", 0).rows
    assert header[:2] == ["template", "word"] and len(rows) == 3
    assert {re.sub(r"\D", "", row[1]) for row in rows} == {"010"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"count": 0}, "at least 1"),
        ({"count": 5000}, "too many matches"),
        ({"neighbours": (5, 2)}, "smaller first"),
        ({"keep": 1}, "cannot be kept"),
        ({"keep": "coda"}, "cannot be kept"),
        ({"lexicon": None}, "give its word list"),
        ({"lexicon": ["B AE1 T"]}, "unknown segment"),
        ({"model": "divisions"}, "only divides"),
        ({"words": []}, "no templates"),
        ({"words": ["paQa"]}, "unknown segment"),
    ],
)
def test_misuse(options, message):
    with refuses(message):
        match(**{"words": ["pati"]} | options)


def test_every_pattern_that_is_given_counts(run, write):
    options = "--require", "n", "--require", "u", "--forbid", "k", "--forbid", "m", "--within", 5
    _, *rows = run("match", "pranti", "--lexicon", write("\n".join(LEXICON)), *options).rows
    assert len(rows) == 10
    assert all({"n", "u"} <= set(row[1]) and not {"k", "m"} & set(row[1]) for row in rows)


@pytest.mark.parametrize(("typed", "meant"), [("50%", 0.5), ("1/2", 0.5), ("Rhyme", "rime")])
def test_what_to_keep_may_be_typed_in_several_ways(typed, meant):
    assert match(["pranti"], keep=typed).equals(match(["pranti"], keep=meant))


def test_a_template_may_be_one_of_the_lexicons_spellings():
    lexicon = fsa.Lexicon([*LEXICON, "kasti"], spellings=[*LEXICON, "Casty"])
    with pytest.warns(fsa.Notice, match="casty as kasti"):
        spelled = match(["casty"], lexicon=lexicon)
    assert spelled.word.equals(match(["kasti"], lexicon=lexicon).word)


def test_rare_letters_of_a_known_alphabet_are_not_guessed_at():
    lexicon = [word.translate(str.maketrans("ptkmsrnaiu", "пткмсрнаиу")) for word in LEXICON]
    with pytest.warns(fsa.Notice, match="vowels: а, и, у, ю$"):
        table = match(["пати"], model=None, lexicon=[*lexicon, "сфт", "аюа", "май"], within=9)
    assert table.word.str.fullmatch("([^аиую][аиую]){2}").all()
    table = match(["пати"], 2, model=None, lexicon=lexicon, require="[+syllabic] м", within=9)
    assert (table.word.str[2] == "м").all()


def test_the_vowels_of_an_unknown_script_are_those_that_alternate():
    runes = str.maketrans("ptkmsrnaiu", "ᛈᛏᚲᛗᛊᚱᚾᚨᛁᚢ")
    lexicon = [word.translate(runes) for word in LEXICON]
    for model in None, maxent.fit_ngram(lexicon):
        words = match(["pati".translate(runes)], model=model, lexicon=lexicon, within=3).word
        assert len(words) == 5 and words.str.fullmatch("([^ᚨᛁᚢ][ᚨᛁᚢ]){2}").all()


def test_a_greek_accent_stays_in_place():
    plain, accented = (str.maketrans("ptkmsrnaiu", "πτκμσρν" + v) for v in ("αιυ", "άίύ"))
    lexicon = [w[:3].translate(plain) + w[3:].translate(accented) for w in LEXICON[::2]]
    lexicon += [w[:3].translate(accented) + w[3:].translate(plain) for w in LEXICON[1::2]]
    words = match(["πάτι"], 10, model=None, lexicon=lexicon, within=9, keep=0).word
    assert words.str.fullmatch(".[άίύ].[αιυ]").all()


def test_tone_can_be_left_out(run, write):
    path = write("\n".join(word.replace("a", "á") for word in LEXICON))
    _, *rows = run("match", "páti", "--lexicon", path, "--no-tone", "--within", 5).rows
    assert len(rows) == 10 and not any("á" in row[1] for row in rows)
    assert "are for a --lexicon" in run("match", "lemon", "--no-tone", status=2).err


def notes(words, lexicon, **options):
    heard = []
    with fsa.notices(heard.append):
        table = match(words, model=None, lexicon=lexicon, within=9, keep=0, **options)
    return table.word, " ".join(map(str, heard))


def test_a_spellings_accents_and_apostrophes_are_not_tones_or_ejectives():
    lexicon = [*LEXICON, *(word.replace("a", "ã") for word in LEXICON), "t'api", "s'ápu", "Đaki"]
    words, said = notes(["t'ãti"], fsa.Lexicon(lexicon).read_as("spelling"))
    assert words.str.fullmatch("[ts]'ã.[aiu]").all()
    assert "spellings" in said and not re.search("tone|ejective", said)


def test_a_list_is_read_as_a_fit_reads_it():
    assert "with y → j" in notes(["yata"], [w.replace("m", "y") for w in LEXICON])[1]


def test_a_virama_is_no_vowel_and_stays_in_place():
    letters = str.maketrans("ptkmsrnaiu", "पतकमसरनािु")
    lexicon = [re.sub("(?<=[^aiu])(?=[^aiu])", "्", word).translate(letters) for word in LEXICON]
    words, said = notes(["प्राति"], lexicon)
    assert said.endswith("vowels: ा, ि, ु")
    assert words.str.fullmatch("[क-ह]्[क-ह][ािु][क-ह][ािु]").all()


def test_an_unreadable_template_keeps_its_row(run, write):
    result = run("match", "--file", write("lemon\nxq_zy\nB QQ T\ncat\n"), "-n", 1, "--seed", 0)
    assert [row[0] for row in result.rows[1:]] == ["lemon", "xq_zy", "B QQ T", "cat"]
    assert [bool(row[1]) for row in result.rows[1:]] == [True, False, False, True]
    assert result.rows[4][5] == run("match", "cat", "-n", 1).rows[1][5]
    assert "line 2: 'xq_zy' has '_'" in result.err and "line 3: unk" in result.err
    assert "--within" not in result.err


@pytest.mark.parametrize("onsets", [["B L", "S T R", "K"], ["b l", "s t r", "k"]])
def test_a_model_of_onsets_is_named_as_such(onsets):
    with refuses("model of onsets"):
        match(onsets[:1], model=maxent.fit_ngram(onsets * 99), lexicon=onsets)


def test_a_templates_matches_do_not_depend_on_templates_of_other_shapes():
    alone, among = match(["kastu"]), match(["pranti", "kastu", "mapi"])
    assert alone.word.tolist() == among.word[among.template == "kastu"].tolist()


@pytest.mark.usefixtures("both_ways")
@pytest.mark.parametrize(("longest", "labels"), [(6, 3), (12, 90), (70, 3)])
def test_old20_of_long_words_and_large_inventories(longest, labels):
    random = np.random.default_rng(0)
    sizes = [*random.integers(1, longest, 90), *range(max(longest - 10, 0), longest)]
    every = [tuple(random.integers(1, labels + 1, size)) for size in sizes]
    lexicon, words = set(every[::-1][4:]), every[-12:]
    expected = [np.mean(sorted(distance(w, f) for f in lexicon if f != w)[:20]) for w in words]
    assert old20(Batch.of(lexicon), Batch.of(words)) == pytest.approx(expected)
