"""What makes a learned grammar one to read: its size, its order, its columns and its page."""

from functools import partial
from itertools import compress

import numpy as np
import pytest

import fsa
import maxent
from helpers import TOY, TOY_TABLE, WORDS, refuses
from maxent.fitting.strings import StringLikelihood
from maxent.induction import learner
from maxent.induction.redundancy import redundant_constraints
from maxent.induction.statements import plainest, sentence
from maxent.phonotactics import class_bigram
from maxent.phonotactics.class_names import ClassNames
from maxent.phonotactics.common import common_segments
from maxent.phonotactics.training import Training

TRUTH = {"*[]": 1.5, "*[+nasal][-voice]": 9, "*b #": 9, "*# m": 1, "*a p i": 2, "*i": 0.5}
CORPUS = fsa.Grammar.compile(TOY, TRUTH).normalized().sample(3000, seed=0)


@pytest.fixture(scope="module")
def grammar():
    return maxent.learn(CORPUS, TOY)


def refitted(constraints):
    return maxent.fit_grammar(CORPUS, constraints, TOY, prior=maxent.Prior(0, 3))


def test_no_constraint_can_be_dropped_for_nothing(grammar):
    for dropped in compress(grammar.constraints, grammar.show().kind != "frequency"):
        rest = refitted([c for c in grammar.constraints if c is not dropped])
        assert rest.info["log_likelihood"] < grammar.info["log_likelihood"] - 2


@pytest.mark.parametrize(
    ("constraints", "count"),
    [
        (["*[]", "*# m", "*# [+nasal]", "*m p"], 1),  # the same twice
        (["*[]", "*[+nasal][-voice]", "*m p a", "*b #"], 1),  # a special case
        (["*[]", "*# m", "*m p", "*b #"], 0),
    ],
)
def test_redundant_constraints_are_those_that_refitting_shows(constraints, count):
    fitted = refitted(constraints)
    likelihood = StringLikelihood(fitted.product(), fitted.details["observed"], 3000, None)
    likelihood.evaluate(fitted.weights)
    redundant = redundant_constraints(likelihood, fitted.weights, 1, 3)
    rest = refitted([c for place, c in enumerate(constraints) if place not in redundant])
    assert len(redundant) == count
    assert rest.info["log_likelihood"] > fitted.info["log_likelihood"] - 3


def test_bans_come_first_and_frequencies_last(grammar):
    shown = grammar.show()
    assert shown.kind.drop_duplicates().tolist() == ["ban", "tendency", "frequency"]
    assert set(shown.constraint[shown.kind == "ban"]) == {"*b #", "*m p"}
    assert list(maxent.grammar_report(grammar).sections)[:2] == ["bans", "tendencies"]


def test_each_row_keeps_its_own_counts(grammar):
    shown, counts = grammar.show(), grammar.score(CORPUS, violations=True)[grammar.labels]
    assert counts.sum().tolist() == shown.observed.tolist()
    rebuilt = fsa.Grammar.compile(TOY, shown.constraint, shown.weight)
    assert rebuilt.score(WORDS).penalty.tolist() == pytest.approx(grammar.score(WORDS).penalty)


def devoicing_words():
    random, consonants = np.random.default_rng(0), [*"ptkbdmnlsz", "t͡s"]
    places = consonants, [*"aiu"], consonants, [*"aiu"], [*"ptkmnls"]
    return [" ".join(map(random.choice, places)) for _ in range(2000)]


def test_slips_change_no_name():
    slips = ["t͡s̯ a t i k", "p a t̪ i m"]
    shown = maxent.learn(devoicing_words() + slips).show()
    said = " ".join([*shown.constraint, *shown.statement])
    assert not [sign for sign in ("is_", "dental", "t͡s̯", "t̪") if sign in said]
    assert shown.observed[shown.name == "rare segments"].tolist() == [2]


@pytest.mark.parametrize(
    ("learned", "plain", "said"),
    [
        (
            "*[-sonorant,+voice]#",
            "*{b d z} #",
            "Final devoicing: words never end in a voiced obstruent.",
        ),
        ("*#[+lateral][]", "*# l", "Words never begin with l."),
        (
            "*[][+nasal][-word_boundary]#",
            "*[+nasal][]#",
            "Words never end in m or n followed by any segment.",
        ),
        ("*## (tier=[+syllabic])", "*##", "Words never lack a vowel."),
        (
            "*[-word_boundary][-word_boundary][-word_boundary] (tier=[+syllabic])",
            "*[-word_boundary][][-word_boundary]",
            "Words never have a vowel 3 times or more.",
        ),
    ],
)
def test_constraints_are_stated_plainly(learned, plain, said):
    training = Training.of(devoicing_words(), None, "type")
    names = ClassNames(training.encoding.symbols, common_segments(training))
    constraint = plainest(fsa.Constraint.of(learned), names)
    assert (constraint.text, sentence(constraint, names, 0)) == (plain, said)


def test_a_tendency_has_no_textbook_name():
    training = Training.of(devoicing_words(), None, "type")
    names = ClassNames(training.encoding.symbols, common_segments(training))
    said = sentence(fsa.Constraint.of("*{b d z} #"), names, 0.4)
    assert said == "Words tend not to end in a voiced obstruent."


def test_slips_leave_no_feature_in_the_table():
    words, slips = devoicing_words(), ["t͡s̯ a t i k", "p a tʼ i m", "pʲ a t i m"]
    clean, untouched = (Training.of(w, None, "type").encoding for w in (words, words + slips))
    assert len(untouched.inventory.features) > len(clean.inventory.features)
    assert maxent.learn(words + slips).inventory.features == clean.inventory.features


@pytest.mark.parametrize("fit", [maxent.learn, partial(maxent.fit_grammar, constraints=TRUTH)])
def test_percentiles_are_ranks_among_real_words_of_one_length(fit, tmp_path):
    fit(CORPUS, features=TOY).save(tmp_path / "m")
    model, words = fsa.load(tmp_path / "m"), ["p a", "m p a", "a b", "m a i", "i i i"]
    real, lengths = model.score(CORPUS).penalty, np.array([len(w.split()) for w in CORPUS])
    scores = model.score(words, percentiles=True)
    shares = [
        100 * (real[lengths == len(word.split())] >= penalty - 1e-9).mean()
        for word, penalty in zip(words, scores.penalty, strict=True)
    ]
    assert scores.percentile.tolist() == pytest.approx(shares, abs=1)
    assert min(shares) < 1 < 30 < max(shares)


def test_how_words_begin_is_learned_when_the_product_is_large(monkeypatch):
    monkeypatch.setattr(learner, "ARCS_PER_CONSTRAINT", 0)
    truth = {"*[]": 2.0, "*# p m": 9, "*a p i": 9}
    words = fsa.Grammar.compile(TOY, truth).normalized().sample(3000, seed=0)
    with pytest.warns(fsa.Notice, match="1 or 2 classes, or begin with #"):
        shown = maxent.learn(words, TOY, find_tiers=False).show()
    assert shown.constraint[shown.kind == "ban"].tolist() == ["*# p m"]


def test_an_unseen_segment_costs_as_a_rare_one():
    grammar = maxent.learn(devoicing_words())
    with pytest.warns(fsa.Notice):
        assert grammar.score(["θ a t i k"], violations=True)["rare segments"].tolist() == [1]


def test_the_command_can_do_without_tiers_and_segment_weights(run, write):
    write("\n".join(devoicing_words()), "words.txt")
    run("learn", "words.txt", "--no-tiers", "--no-segment-weights", "-o", "m")
    shown = fsa.load("m").show()
    assert set(shown.tier) == {"default"}
    assert "frequency" not in set(shown.kind)


def test_the_default_size_gives_way_to_a_request(monkeypatch):
    monkeypatch.setattr(learner, "READABLE", 3)
    assert maxent.learn(CORPUS, TOY).parameters == 3 + len(TOY)
    assert maxent.learn(CORPUS, TOY, max_constraints=5).parameters == 5


def test_expected_before_is_what_the_grammar_without_it_expects():
    shown = maxent.learn(CORPUS, TOY, max_constraints=2).show()
    draws = refitted(["*[]"]).sample(30_000, seed=0)
    counts = fsa.Grammar.compile(TOY, [shown.constraint[1]]).score(draws, violations=True)
    assert shown.expected_before[1] == pytest.approx(counts.iloc[:, 3].sum() / 10, rel=0.05)


@pytest.mark.parametrize("selection", ["general", "gain", "oe"])
def test_learning_stops_at_a_maximum_oe(selection):
    def ratios(max_oe):
        shown = maxent.learn(CORPUS, TOY, selection=selection, max_oe=max_oe).show()[1:]
        return shown.observed / shown.expected_before

    assert ratios(0.1).max() <= 0.1 < ratios(0.8).max() <= 0.8
    with refuses("`max_oe` must be above 0"):
        maxent.learn(WORDS, TOY, selection=selection, max_oe=0)


def narrow_words():
    random = np.random.default_rng(0)
    words = [f"{random.choice([*'ptkmns'])} {random.choice([*'aiu'])}" for _ in range(3000)]
    return words + [f"{c}{mark} a" for c in "ptkmn" for mark in "ʲʷː"]


def test_rare_segments_share_one_constraint(tmp_path):
    grammar = maxent.learn(narrow_words(), max_constraints=6)
    assert sorted(grammar.constraints[1].text[3:-1].split()) == [*"aikmnpstu"]
    with pytest.warns(fsa.Notice):
        scores = grammar.score(["p a", "pʲ a", "θ a"], violations=True)
    assert scores["rare segments"].tolist() == [0, 1, 1]
    more = maxent.learn(narrow_words(), start=grammar.constraints, max_constraints=7)
    assert more.labels[:6] == grammar.labels
    assert "rare segments (2)" not in more.labels
    for format in "text", "ucla-cli":
        fsa.export_grammar(grammar, tmp_path / format, format)
        assert (tmp_path / format / "grammar.txt").exists()


def test_class_bigrams_keep_to_the_simplest_of_too_many_classes(monkeypatch):
    whole = maxent.fit_class_bigram(WORDS, TOY)
    monkeypatch.setattr(class_bigram, "_BLOCK", 3)
    assert maxent.fit_class_bigram(WORDS, TOY).scores == pytest.approx(whole.scores)
    monkeypatch.setattr(fsa.limits, "NATURAL_CLASSES", 6)
    monkeypatch.setattr(class_bigram, "MOST_CLASSES", 3)
    with pytest.warns(fsa.Notice, match="fewest features"):
        few = maxent.fit_class_bigram(WORDS, TOY)
    assert (few.scores <= whole.scores + 1e-12).all()
    assert few.scores.max() == pytest.approx(whole.scores.max())  # the commonest bigram by itself


def test_the_report_groups_by_tier_and_edge():
    constraints = ["*i", "*# m", "*b #", "*# a #", "*m p", "*i a (tier=[+syllabic])"]
    report = maxent.grammar_report(fsa.Grammar.compile(TOY, constraints))
    assert {name: report[name].constraint.tolist() for name in report.sections} == {
        "default: single segments": ["*i"],
        "default: at the start of the word": ["*# m"],
        "default: at the end of the word": ["*b #"],
        "default: the whole word": ["*# a #"],
        "default: anywhere in the word": ["*m p"],
        "[+syllabic]: anywhere in the word": ["*i a"],
    }
    with refuses("only a constraint grammar"):
        maxent.grammar_report(maxent.fit_ngram(WORDS))


def test_the_fit_is_plotted_from_the_first_constraint_to_the_last(grammar):
    fit = maxent.grammar_report(grammar)["fit"]
    ends = [
        model.score(CORPUS).logprob.mean()
        for model in (refitted(["*[]", *(f"*{s}" for s in TOY.segments)]), grammar)
    ]
    assert fit.constraints.iloc[[0, -1]].tolist() == [1, grammar.parameters - len(TOY)]
    assert fit.mean_logprob.iloc[[0, -1]].tolist() == pytest.approx(ends, abs=1e-3)


def test_the_page_keeps_users_text_as_text(run, write):
    write("\n".join(CORPUS[:300]).replace("m", "<u>"), "marked.txt")
    write(TOY_TABLE.replace("\nm\t", "\n<u>\t").replace("nasal", "n&l"), "marked.tsv")
    run("learn", "marked.txt", "--features", "marked.tsv", "-o", "m", "--report", "page.html")
    page = maxent.grammar_report(fsa.load("m")).html()
    with open("page.html", encoding="utf-8") as written:
        assert written.read().partition("</details>")[2] == page.partition("</details>")[2]
    assert "&lt;u&gt;" in page
    assert "<u>" not in page
    assert "<img" in page


def test_a_terminal_shows_each_sentence_whole(grammar, run, tmp_path):
    grammar.save(tmp_path / "g.fsa")
    printed, shown = run("show", "g.fsa", terminal=True).out, grammar.show()
    assert printed.startswith("Bans\n") and "Segment frequency\n" in printed
    assert all(statement in printed for statement in shown.statement)
    assert printed.count("O/E") == shown.kind.isin(["ban", "tendency"]).sum()
