import itertools
from dataclasses import replace

import numpy as np
import pytest

import fsa
import maxent
from fsa.machines import openfst
from helpers import TOY, WORDS, public, refuses
from maxent.division.edges import STANDARD, EdgeForms

EDGES = maxent.load_model("edges")
ENGLISH = ["K AE1 T", "AE1 N T", "S IY1", "AH0 L AA1 R M", "P AE1 N"]


def test_a_division_by_hand():
    weight = dict(zip(EDGES.labels, EDGES.weights, strict=True))
    before = [
        *("*EH #", "*[+stress] #", "*[-vglottalized] #", "*[+anticnasal] #", "Anti-NoCoda"),
        *("*# M", "*# [-syllabic]+ [-stress]", "Anti-Onset"),
    ]
    after = [
        *("*M #", "*[+stress] [-syllabic]+ #", "NoCoda"),
        *("*# AH", "*# [-stress]", "*# [-vglottalized]", "*# [+anticnasal]", "Onset"),
    ]
    odds = np.exp(sum(map(weight.get, after)) - sum(map(weight.get, before)))
    found = maxent.divide(["Lemon"], "edges").set_index("division").probability
    assert found["L EH1 . M AH0 N"] == pytest.approx(odds / (1 + odds))


def test_a_long_word_equals_composition_with_all_its_syllables():
    word = "EH2 K S T R AH0 AO1 R D AH0 N EH2 R IY0"
    (allophones,), machines = (
        EDGES.encoding.encode([word]).words(),
        [m.to_fst() for m in EDGES.machines],
    )
    vowels = [i for i, segment in enumerate(word.split()) if segment[-1].isdigit()]
    scores = {}
    for cuts in itertools.product(*(range(a + 1, b + 1) for a, b in itertools.pairwise(vowels))):
        pieces = [slice(a, b) for a, b in itertools.pairwise([0, *cuts, None])]
        chains = [
            openfst.pack(openfst.Graph.chain(np.array(allophones[piece]))) for piece in pieces
        ]
        penalty = sum(
            openfst.total_weight(chain @ machine) for chain in chains for machine in machines
        )
        scores[" . ".join(" ".join(word.split()[piece]) for piece in pieces)] = np.exp(-penalty)
    found = maxent.divide([word], EDGES)
    expected = {text: score / sum(scores.values()) for text, score in scores.items()}
    assert dict(zip(found.division, found.probability, strict=True)) == pytest.approx(expected)
    assert maxent.divide([word], EDGES, best=3).equals(found[:3])


@pytest.mark.parametrize("model", ["divisions", "edges", "english"])
def test_spellings_transcriptions_and_ipa_agree(model):
    found = maxent.divide(["alarm", "AH0 L AA1 R M", "əˈlɑɹm", "cat", "a"], model)
    assert set(found.division[:6]) == {"AH0 . L AA1 R M", "AH0 L . AA1 R M"}
    assert found.probability.tolist() == pytest.approx([*found.probability[:2]] * 3 + [1, 1])


def test_too_many_divisions_are_cut_short():
    with pytest.warns(fsa.Notice, match="10,000 likeliest"):
        assert len(maxent.divide(["B AE1 N " * 12], EDGES)) == 10_000


def test_a_spelling_that_the_dictionary_lacks_is_predicted():
    row = maxent.divide(["blickth"], "edges").iloc[0]
    assert (row.division, row.spelled, row.found) == ("B L IH1 K TH", "blickth", "predicted")


def test_a_word_with_no_vowel_is_one_undivided_row():
    assert maxent.divide(["HH M"]).values.tolist() == [["HH M", "HH M", 1.0]]


@pytest.mark.parametrize("model", ["divisions", "edges", "english"])
@pytest.mark.parametrize("word", ["L EH M AH N", "l ɛ m ə n", "/ˈlɛmən/"])
def test_open_stress_is_that_of_the_dictionary(word, model):
    found, full = maxent.divide([word], model), maxent.divide(["L EH1 M AH0 N"], model)
    assert found.drop(columns="word").equals(full.drop(columns="word"))


def test_a_model_of_whole_words_is_not_confident_of_divisions():
    grammar = maxent.fit_grammar(["p a p a", "p a"] * 50, ["*p #", "*# a"], TOY)
    with pytest.warns(fsa.Notice, match="only rank"):
        chances = maxent.divide(["p a p a"], grammar).probability
    left, right = grammar.score(["p a p", "a", "p a", "p a"]).penalty.values.reshape(2, 2).sum(1)
    assert left - right > 10
    assert chances[0] / chances[1] == pytest.approx(1 + left - right)


def test_misuse():
    with refuses("at least 1"):
        maxent.divide(["lemon"], EDGES, best=0)
    with refuses("use `divide`"):
        maxent.load_model("divisions").score(["K AE1 T"])
    with refuses("allows no division"):
        maxent.divide(["a p a"], maxent.fit_ngram(["m a m"], TOY, smoothing="none"))
    with refuses("no word has a vowel"):
        maxent.fit_edges(["S T"])


def test_the_edge_grammar_has_allens_shape():
    forms = EdgeForms(EDGES)
    assert forms.violations.shape == (432, 102)
    counts = forms.frequencies(fsa.Lexicon(ENGLISH))
    assert counts.sum() == 10
    observed = dict(zip(EDGES.labels, counts @ forms.violations, strict=True))
    assert [
        observed[name] for name in ("*[+stopglottalized] #", "*# [+anticnasal]", "Onset", "*# NG")
    ] == [2, 1, 2, 0]


def test_the_shipped_edge_grammar_is_what_the_command_fits():
    grammar = maxent.fit_edges()
    assert grammar.weights == pytest.approx(EDGES.weights, abs=1e-4)
    assert (grammar.weights.mean(), grammar.weights.std()) == pytest.approx(STANDARD)


def test_a_lexicon_without_stress():
    grammar = maxent.fit_edges(fsa.Lexicon(ENGLISH).without_stress())
    assert grammar.parameters == 94
    assert set(maxent.divide(["lemon"], grammar).division) == {"L EH . M AH N", "L EH M . AH N"}


@pytest.mark.parametrize("text", ["*K AE", "*# [] #", "*# K AE T"])
def test_only_edge_constraints_are_fitted_to_edge_forms(write, text):
    with refuses("not an edge constraint"):
        maxent.fit_edges(ENGLISH, constraints=write(text))


def judgments_text():
    """Speakers who put m in the coda and other consonants in the onset."""
    lines = ["word\tdivision\tresponses"]
    for a, v, c, u in itertools.product("pbm", "ai", "pbm", "ai"):
        early = 2 if c == "m" else 18
        lines += [
            f"{a}{v}{c}{u}\t{a} {v} . {c} {u}\t{early}",
            f"{a}{v}{c}{u}\t{a} {v} {c} . {u}\t{20 - early}",
        ]
    return "\n".join(lines)


def test_a_model_for_another_language(write):
    judgments, options = (
        maxent.read_judgments(write(judgments_text())),
        {"lexicon": fsa.Lexicon(WORDS), "features": TOY},
    )
    figures, predictions = maxent.cross_validate_divisions(judgments, **options)
    assert figures["accuracy"] == 1
    assert predictions.groupby("word").probability.sum().tolist() == pytest.approx([1] * 36)
    found = maxent.fit_divisions(judgments, **options).divide(["p i m a", "p i m a p i"], 1)
    assert found.division.tolist() == ["p i m . a", "p i m . a . p i"]
    assert found.probability[0] == pytest.approx(0.9, abs=0.02)
    with pytest.warns(fsa.Notice, match="too small.*`lexicon`"):
        maxent.fit_divisions(judgments, features=TOY)
    with refuses("folds"):
        maxent.cross_validate_divisions(judgments, 1, **options)


def test_a_words_own_responses_do_not_reach_its_prediction(write):
    judgments, options = (
        maxent.read_judgments(write(judgments_text())),
        {"lexicon": fsa.Lexicon(WORDS), "features": TOY},
    )
    changed = replace(
        judgments, responses=[replace(judgments.responses[0], count=5000), *judgments.responses[1:]]
    )
    first, second = (
        maxent.cross_validate_divisions(j, **options)[1].probability for j in (judgments, changed)
    )
    assert first[0] == pytest.approx(second[0])
    assert first.tolist() != pytest.approx(second.tolist())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\n", "no header"),
        ("division,responses\n", "nothing below it"),
        ("division,responses\np a p a,1\n", "line 2: the division has no mark"),
        ("division,responses\np a . p a,-1\n", "negative"),
        ("division,responses\np a . p a,3\np a p . a,\n", "line 3: .*'responses' is missing"),
        ("division,responses\np a . p a,NA\n", "line 2: .*'responses' is missing"),
        ("division,responses\np a . p a,1,200\n", "line 2: .*may be one number"),
        ("division;responses\np a . p a;3\np a p . a;1.200\n", "line 3: .*could be 1200"),
        ("division,responses\np . a p a,1\n", "line 2: a mark leaves no vowel"),
        ("word,division,votes\nx,p a . p a,1\n", "no column is named responses"),
    ],
)
def test_bad_judgments(write, text, message):
    with refuses(message):
        maxent.fit_divisions(
            maxent.read_judgments(write(text)), lexicon=fsa.Lexicon(WORDS), features=TOY
        )


def test_the_byu_survey_is_predicted_out_of_fold():
    public("blick-lexicon.txt")
    judgments = maxent.read_judgments(public("byu-syllabification.csv"))
    assert len(judgments) + sum(map(len, judgments.left_out.values())) == 4990
    figures, _ = maxent.cross_validate_divisions(judgments)
    assert figures["r_all"] >= 0.955
    assert figures["r_vcv"] >= 0.82
    assert figures["accuracy"] >= 0.93
    shipped = maxent.load_model("divisions").info
    assert {name: shipped[name] for name in figures} == pytest.approx(figures, abs=1e-3)
