"""Dividers from word lists, through the library and the command."""

import itertools
import json
import warnings
from dataclasses import replace

import numpy as np
import pynini
import pytest

import fsa
import maxent
from fsa.division.values import Values
from fsa.machines import openfst
from helpers import refuses
from maxent.division.evidence import Evidence
from maxent.division.fitting import GRADED_SIGMA, SIGMA, DivisionTraining
from maxent.division.judgments import unmarked
from maxent.division.prior import Teacher, learn_weights, shipped_weights


def language(seed=0, count=700, nuclei=("a", "i", "u", "e")):
    """Marked words in which s before t is a coda, though st begins words, and pr is an onset."""
    random, words = np.random.default_rng(seed), []
    for _ in range(count):
        syllables = [random.choice(["p", "t", "k", "m", "s", "p r", "s t", "k l"])]
        for _ in range(random.integers(1, 3)):
            syllables += [random.choice(nuclei)]
            syllables += [
                random.choice([". p", ". m", "n . t", "s . t", ". p r", "l . k", "t . t"])
            ]
        words.append(" ".join([*syllables, random.choice(nuclei), random.choice(["", "n", "l"])]))
    return [word.strip() for word in words]


MARKED, TEST = language(), language(1, 100)
PLAIN = [*map(unmarked, MARKED)]
TAUGHT = maxent.fit_divisions(language(nuclei=("a", "i", "u", "a i", "i . a")))


def best(model, *words):
    return model.divide(words, 1).division.tolist()


def test_word_edges_alone_divide_a_language():
    model = maxent.fit_divisions(PLAIN)
    assert best(model, "p a n t a p r a", "m i l k a t t a") == [
        *("p a n . t a . p r a", "m i l . k a t . t a")
    ]
    assert model.cue_weights.tolist() == [shipped_weights()[name] for name in model.cues.graded]


def test_a_consonant_at_neither_edge_of_words_is_an_onset_between_vowels():
    """As Italian z is, which stands alone between vowels or opens a cluster."""
    words = [word.replace("a m", "a z").replace("l k", "z m") for word in PLAIN]
    assert best(maxent.fit_divisions(words), "p a z a") == ["p a . z a"]


@pytest.mark.parametrize("habit", ["s . t", ". s t"])
def test_a_few_marks_teach_a_habit(habit):
    marked, test = ([word.replace("s . t", habit) for word in part] for part in (MARKED, TEST))
    for model in (
        maxent.fit_divisions(marked[:40] + PLAIN[40:]),
        maxent.fit_divisions(marked[:40], [word.replace(" ", "") for word in PLAIN]),
    ):
        assert best(model, *test) == test


def test_the_way_of_writing_and_the_order_do_not_matter():
    unspaced = [f"/{word.replace(' ', '')}/" for word in reversed(MARKED)]
    first, second = (maxent.fit_divisions(words).divide(TEST) for words in (MARKED, unspaced))
    assert second.probability.tolist() == pytest.approx(first.probability.tolist(), abs=2e-3)


def test_the_fit_is_the_optimum_of_the_stated_objective():
    evidence = Evidence.of(MARKED[:60], PLAIN, None)
    model = DivisionTraining(evidence).model()
    values = Values(model.cues, evidence.divisions).whole().toarray()
    mean = np.array([shipped_weights().get(name, 0) for name in model.cues.names])
    sigmas = np.where(np.arange(len(mean)) < len(model.cues.graded), GRADED_SIGMA, SIGMA)
    totals = np.add.reduceat(evidence.counts, evidence.divisions.starts)
    expected = totals[evidence.divisions.junctions] * model.probabilities(evidence.divisions)
    gradient = (evidence.counts - expected) @ values + (model.cue_weights - mean) / sigmas**2
    assert abs(gradient).max() < 0.01


def test_shared_weights_carry_a_habit_to_another_language():
    found = {}
    for habit in "s . t", ". s t":
        evidence = Evidence.of([word.replace("s . t", habit) for word in MARKED], None, None)
        shared = learn_weights([Teacher.of(evidence, np.arange(500))])
        other = Evidence.of([word.replace("t", "c") for word in PLAIN], None, None)
        found[habit] = best(DivisionTraining(other, shared=shared).model(), "p a s c a")
    assert found == {"s . t": ["p a s . c a"], ". s t": ["p a . s c a"]}


def test_stress_marks_show_breaks_unless_they_are_all_on_vowels():
    before_st = [w.replace("s . t", "ˈs t").replace(". p", "ˈp").replace(" .", "") for w in MARKED]
    with pytest.warns(fsa.Notice, match="stress marks are taken"):
        model = maxent.fit_divisions([word.replace(" ", "") for word in before_st])
    assert best(model, "paˈsta") == ["p a . s t ˈa"]
    assert maxent.fit_divisions([w.replace("a", "ˈa") for w in PLAIN]).info["marked_words"] == 0


def test_an_apostrophe_for_stress_shows_the_same_breaks():
    words = ["ˈ" + w.replace("s . t", "ˈs t").replace(".", "").replace(" ", "") for w in MARKED]
    marked, typed = (Evidence.of([w.replace("ˈ", m) for w in words], None, None) for m in "ˈ'")
    assert marked.counts.any() and typed.counts.tolist() == marked.counts.tolist()


def test_evaluate_says_when_it_compares_with_stress_marks():
    with pytest.warns(fsa.Notice, match="1 stress mark is taken"):
        assert maxent.evaluate_divisions(["pasˈta"], TAUGHT)[0]["breaks"] == 1


@pytest.mark.parametrize("form", [". {} .", "{} .", ". {}"])
def test_marks_at_the_edges_of_words_change_nothing(form):
    bare, edged = (Evidence.of(words, None, None) for words in (MARKED, map(form.format, MARKED)))
    assert edged.counts.tolist() == bare.counts.tolist()


@pytest.mark.parametrize(("between", "joined"), [(" ", 0), ("-", 0), ("", 1)])
def test_vowels_in_two_parts_of_a_phrase_are_not_taught_as_one_nucleus(between, joined):
    words = [*(word.replace(" ", "") for word in MARKED), f"pa.ta{between}i.ma"]
    evidence = Evidence.of(words, None, None)
    assert evidence.counts[evidence.divisions.joined].sum() == joined


@pytest.mark.parametrize("mark", "-·|")
def test_another_syllable_mark_is_named(mark):
    with pytest.warns(fsa.Notice, match="700 words have ., which is not read as a syllable mark"):
        maxent.fit_divisions([word.replace(" ", "").replace(".", mark) for word in MARKED])


def test_doubled_vowels_are_long_where_many_words_have_them():
    doubling = [*map(unmarked, language(nuclei=("a", "i", "u", "a a", "i i")))]
    assert best(maxent.fit_divisions(doubling), "k i i t a") == ["k i i . t a"]
    assert best(maxent.fit_divisions([*PLAIN, "m i i t a"]), "k i i t a") == ["k i . i . t a"]


def test_marks_say_which_vowels_are_one_nucleus():
    assert best(TAUGHT, "m a i p i a", "k a i") == ["m a i . p i . a", "k a i"]


def test_stress_marks_alone_teach_nothing_of_adjacent_vowels():
    evidence = Evidence.of([*PLAIN, *(f"p a ˈi {c} ˈt a" for c in "nlsk")], None, None)
    assert (evidence.counts.sum(), evidence.divisions.joinable.sum()) == (4, 0)


def test_syllabic_consonants_are_nuclei():
    assert best(maxent.fit_divisions([*PLAIN, "p a t n̩"]), "m a p n̩") == ["m a . p n̩"]
    assert best(maxent.fit_divisions(PLAIN), "k r m a") == ["k r m a"]
    for more in ["k r k", "p r s t", "s m r t"], ["k r . m a", "t r . p i", "s r . n a"]:
        with pytest.warns(fsa.Notice, match="taken as nuclei.*: r"):
            model = maxent.fit_divisions([*PLAIN, *more])
        assert best(model, "k r m a", "p r a", "k r k") == ["k r . m a", "p r a", "k r k"]


def test_words_keep_their_own_segments():
    model = maxent.fit_divisions([word.replace("a", "ˈa", 1) for word in MARKED])
    with pytest.warns(fsa.Notice, match="never saw.*pʰ as p"):
        found = model.divide(["pʰ ˈa n t i", "p ˈa n t i", "/panti/, /pinta/", "s t"], 1)
    assert found.division.tolist() == [*("pʰ ˈa n . t i", "p ˈa n . t i", "p a n . t i", "s t")]
    assert found.probability[0] == found.probability[1]
    toned = maxent.fit_divisions([word.replace("a", "a˥").replace("i", "i˩") for word in MARKED])
    assert best(toned, "pa˥nti˩", "panti") == ["p a˥ n . t i˩", "p a n . t i"]


def test_a_rare_unreadable_word_has_an_empty_row():
    with pytest.warns(fsa.Notice, match="cannot be read"):
        found = TAUGHT.divide(["p a 7%", *PLAIN], 1)
    assert (found.division[0], np.isnan(found.probability[0]), len(found)) == ("", True, 701)
    assert TAUGHT.divide([]).empty


@pytest.mark.parametrize(
    ("model", "words"),
    [
        (TAUGHT, [*map(unmarked, language(2, 25, ("a", "a i", "i a i"))), "p", "a", "a"]),
        ("divisions", ["EH2 K S T R AH0 AO1 R D AH0 N EH2 R IY0", "HH M", "L EH1 M AH0 N"]),
        ("edges", ["EH1 K S T R AH0", "K AE1 T"]),
    ],
)
def test_composition_equals_divide(model, words):
    model = fsa.Divider.of(maxent.load_model(model) if isinstance(model, str) else model)
    fst = model.to_fst(words)
    symbols = fst.input_symbols()
    for word in words:
        lattice = pynini.accep(word, arc_type="log64", token_type=symbols) @ fst
        found = model.divide([word])
        paths = {
            text: np.exp(-float(weight))
            for _, text, weight in lattice.paths(symbols, symbols).items()
        }
        assert paths == pytest.approx(dict(zip(found.division, found.probability, strict=True)))
        assert openfst.total_weight(lattice) == pytest.approx(0, abs=1e-9)
    for most in 1, 3:
        every = [model.divide([word]).probability[:most] for word in words]
        found = model.divide(words, most).probability
        assert found.tolist() == pytest.approx([*itertools.chain(*every)])


@pytest.mark.parametrize("model", ["divisions", "edges"])
def test_violations_add_up_to_the_probabilities(model):
    rows = maxent.divide(["extra", "cat", "banana"], model, violations=True)
    assert rows.penalty.tolist() == pytest.approx((rows.value * rows.weight).tolist())
    for _, word in rows.groupby("word"):
        divisions = word.groupby("division").agg({"penalty": "sum", "probability": "first"})
        odds = np.exp(-divisions.penalty)
        assert (odds / odds.sum()).tolist() == pytest.approx(divisions.probability.tolist())
    with refuses("has violations"):
        maxent.divide(["extra"], "english", violations=True)


def test_a_saved_divider_is_the_same(tmp_path):
    TAUGHT.save(tmp_path / "m.fsa")
    assert fsa.load(tmp_path / "m.fsa").divide(TEST).equals(TAUGHT.divide(TEST))
    assert {"coda s, onset t", "one nucleus of a i"} <= {*TAUGHT.show().constraint}
    with pytest.raises(ValueError, match="no such cue"):
        replace(TAUGHT.cues, graded=("unheard of",))


def test_evaluation_counts_marked_breaks():
    words = ["p a s . t a . m a", "p a . s t a . m a", "m a . s t i", "m a n t a . p i", "p a"]
    figures, errors = maxent.evaluate_divisions(words, TAUGHT)
    assert (figures["words"], figures["breaks"]) == (3, 4)
    assert (figures["word_accuracy"], figures["break_accuracy"]) == pytest.approx((2 / 3, 3 / 4))
    assert errors.values.tolist() == [["V . s t V", "V s . t V", 1, "m a . s t i"]]
    with refuses("no word has a syllable mark"):
        maxent.evaluate_divisions(PLAIN, TAUGHT)


def test_the_words_to_mark_have_the_doubtful_clusters():
    words = ["p a . s t a", *PLAIN]
    model = maxent.fit_divisions(PLAIN)
    found = maxent.words_to_mark(words, model, 5)
    assert len({*found.word} - {"p a s t a"}) == 5
    assert found.probability[0] < model.divide(PLAIN, 1).probability.quantile(0.1)
    assert all(any(cluster in word for word in found.word) for cluster in ("s t", "t t"))
    assert maxent.words_to_mark(MARKED, TAUGHT).empty
    with refuses("at least 1"):
        maxent.words_to_mark(PLAIN, TAUGHT, 0)


@pytest.mark.parametrize(
    ("words", "options", "message"),
    [
        (PLAIN[:5] * 10, {}, "only 5 distinct words.*too small"),
        ([*PLAIN, "p . t a"], {}, "no nucleus, in a syllable of 'p . t a'"),
        ([*PLAIN, "p a . t . k a"], {}, "no nucleus"),
        (MARKED, {"sigma": 0}, "`sigma` must be"),
        (MARKED, {"lexicon": ["K AE1 T"]}, "only one of the two lists is in ARPAbet"),
    ],
)
def test_lists_that_cannot_teach(words, options, message):
    with refuses(message):
        maxent.fit_divisions(words, **options)


def test_a_slip_among_many_marks_is_named_and_left_out():
    with pytest.warns(fsa.Notice, match=r"marks of 1 word are left out \(word 701\)"):
        maxent.fit_divisions([*MARKED, "p a . t . k a"])
    with refuses("nothing to predict"):
        maxent.cross_validate_divisions(PLAIN)


@pytest.mark.parametrize("division", ["pa.ˈsta", "p a . ˈ s t a", "/pa.stˈa/"])
def test_judgments_in_the_ipa(write, division):
    judgments = maxent.read_divisions(write(f"division,responses\n{division},9\n"))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        evidence = Evidence.of(judgments, PLAIN, None)
    assert evidence.counts.tolist() == [9, 0, 0]


def test_the_commands(run, write):
    rows = (f"w{i},{word.replace(' ', '')}" for i, word in enumerate([*MARKED[:50], *PLAIN[50:]]))
    words = write("\n".join(["word,division", *rows]), "words.csv")
    assert "other languages" in run("fit", "divisions", write("\n".join(PLAIN)), "-o", "n").err
    fitted = run("fit", "divisions", words, "--suggest", 3, "-o", "m")
    assert f"breaks in {len({*MARKED[:50]})} of the words" in fitted.err
    asked = fitted.rows
    assert (asked[0], len(asked)) == (["word", "division", "probability"], 4)
    assert run("divide", "pasta", "-m", "m", "--best", 1).rows[1][1] == "p a s . t a"
    explained = run("divide", "pasta", "-m", "m", "--violations", terminal=True).out
    assert (explained.count("pasta"), "coda s, onset t" in explained) == (3, True)
    test = write("\n".join([*TEST[:9], "m a . s t i"]), "test.txt")
    result = run("evaluate", test, "-m", "m")
    assert float(dict(zip(*result.rows, strict=True))["word_accuracy"]) == 0.9
    assert "V . s t V" in result.err
    (found,) = json.loads(run("evaluate", test, "-m", "m", "--format", "json").out)["models"]
    assert found["errors"][0]["example"] == "m a . s t i"
    assert "alone" in run("evaluate", test, "-m", "m", "--skip-bad", status=2).err
    bad = write("\n".join([*PLAIN, "p . t a"]), "bad.txt")
    assert "line 701" in run("fit", "divisions", bad, "-o", "x", status=2).err


def test_words_that_are_not_compared_are_counted():
    heard = []
    with fsa.notices(heard.append):
        figures, _ = maxent.evaluate_divisions(["pat.ta", "pat-ta", "ka-pra", "pan"], TAUGHT)
    said = " ".join(map(str, heard))
    assert figures["words"] == 1
    assert "such as 'ka-pra', cannot be compared" in said and "2 words have -" in said


def test_the_marks_may_be_in_a_column_of_their_own(write):
    path = write("word,ipa,syllables\ncappa,kappa,kap.pa\ncane,kane,ka.ne\ntre,tre,tre\n")
    with pytest.warns(fsa.Notice, match="words: 'syllables'"):
        assert maxent.read_divisions(path).words == ["kap.pa", "ka.ne", "tre"]
    path = write("word,ipa,syllables\ncappa,kappa,cap.pa\ncane,kane,ca.ne\n")
    assert maxent.read_divisions(path).words == ["kappa", "kane"]
