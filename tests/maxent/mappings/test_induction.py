"""Induced grammars say what an analyst would, and the learner counts as the engine does."""

import re
from itertools import product

import numpy as np
import pytest
from scipy.optimize import minimize

import fsa
import maxent
from benchmarks.processes import both, change, pairs, rewrite
from maxent.mappings import weights
from maxent.mappings.induction import learner, search
from maxent.mappings.induction.trials import Trials


def words(*slots, count=100, seed=0):
    random = np.random.default_rng(seed)
    drawn = ("".join(random.choice(list(slot)) for slot in slots) for _ in range(count))
    return list(dict.fromkeys(drawn))


def markedness(grammar):
    return [label for label in grammar.labels if not re.match(r"Max|Dep|Ident|Lin|\*Map", label)]


def induced(inputs, process, **options):
    grammar = maxent.fit_mappings([(word, process(word)) for word in inputs], **options).grammar
    assert grammar.derive(inputs, 1).output.tolist() == list(map(process, inputs))
    return grammar


def test_final_devoicing_is_the_two_constraints_of_the_textbooks():
    grammar = induced(words("ptbdmn", "aiu", "ptkbdɡmn", ["", "a"]), change("[bdɡ]$", "bdɡ", "ptk"))
    assert grammar.labels == ["*FinalVoice", "Ident[voice]"]
    assert grammar.describe_gen() == "GEN changes b↔p, d↔t, k↔ɡ"


def test_degemination_is_one_constraint():
    grammar = induced(words("ptksmn", "aiu", "ptksmn", "ptksmn", "aiu"), rewrite(r"(.)\1", r"\1"))
    assert grammar.labels == ["*Geminate", "Max-C"]


def test_nasal_assimilation_is_agreement_in_place():
    inputs = words("ptksmn", "aiu", "nnsl", "ptkbdɡ", "aiu", "mnŋs")
    grammar = induced(inputs, both(rewrite("n(?=[pb])", "m"), rewrite("n(?=[kɡ])", "ŋ")))
    assert markedness(grammar) in (["NasalAssimilation"], ["Agree[place]"])


def test_a_suffix_gives_way_to_the_root():
    suffix = both(rewrite(r"(?<=[ptkf])\+z", "s"), rewrite(r"\+", ""))
    grammar = induced(words("bpɡks", "æɪ", "ptbdɡfvmnl", ["", "+z"]), suffix)
    assert markedness(grammar) == ["Agree[voice]"]
    assert grammar.derive("bæk+z", 1).output.item() == "bæks"


def test_a_tone_is_one_feature_for_every_vowel():
    inputs = words("ptk", "aiuáíú", "mns", "aiuáíú", count=60)
    grammar = induced(inputs, change("[áíú]$", "áíú", "aiu"))
    assert len(grammar.labels) == 2 and grammar.labels[1].startswith("Ident[tone")


def test_metathesis_is_one_edit():
    swap = both(rewrite(r"t\+([sʃ])", r"\1t"), rewrite(r"\+", ""))
    inputs = words(["hit+"], "sʃbkmd", "aiu", "pmsl", "aiu", "pmsl")
    grammar = induced(inputs, swap)
    assert grammar.derive(inputs, 1).probability.min() > 0.9  # and no other swap ties with it
    assert "Linearity" in grammar.labels and len(grammar.labels) <= 4


def test_an_archiphoneme_takes_its_value_from_the_left_past_a_neutral_vowel():
    vowels = {"u": "+back +high +round", "y": "-back +high +round", "i": "-back +high -round"}
    vowels |= {"a": "+back -high -round", "æ": "-back -high -round", "A": "-high -round"}
    table = fsa.Inventory.of({"t": "-syllabic"} | {v: f"+syllabic {f}" for v, f in vowels.items()})

    def harmony(word):
        return word.replace("A", "a" if re.search("[ua][ti]*A", word) else "æ")

    inputs = ["".join(w) for w in product("uyaæ", ["t", "tit", "titit"], "A", ["", "t", "ti"])]
    grammar = induced(inputs, harmony, features=table)
    assert grammar.derive(["utitititA", "ytitititA"], 1).output.str[-1].tolist() == ["a", "æ"]


def test_neither_the_seed_nor_the_order_of_rows_matters():
    rows = pairs("deletion and harmony", 60)
    shuffled = [rows[i] for i in np.random.default_rng(0).permutation(len(rows))]
    first, second = maxent.fit_mappings(rows).weights, maxent.fit_mappings(shuffled, seed=7).weights
    assert list(first) == list(second)
    assert first == pytest.approx(second, abs=0.01)


def test_a_grammar_is_shown_in_full_and_read_back(run, write):
    text = "".join(f"{a}\t{b}\n" for a, b in pairs("suffix harmony", 120))
    assert "central vowel (a)" in run("fit", "mappings", write(text, "a.tsv"), "-o", "a.fsa").err
    write(text.replace("a", "i"), "pairs.tsv")
    assert "GEN changes" in run("fit", "mappings", "pairs.tsv", "-o", "a.fsa").err
    run("show", "a.fsa", "-o", "g.tsv")
    run("fit", "mappings", "pairs.tsv", "--constraints", "g.tsv", "-o", "b.fsa")
    first, second = fsa.load("a.fsa"), fsa.load("b.fsa")
    assert any(label.startswith("Ident-Root") for label in first.labels)
    assert (first.labels, first.describe_gen()) == (second.labels, second.describe_gen())
    assert first.weights == pytest.approx(second.weights, abs=0.05)


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        ([("ta", "ta"), ("da", "da")], {}),
        ([("ta", "∅")], {}),
        ([("∅", "a"), ("ta", "ta")], {}),
        ([("tad", "tat", 5), ("tad", "tad", 0), ("tad", "ta", 0), ("da", "da", 1)], {}),
        ([("tad", "tat"), ("da", "da")], {"never": ["Ident[^voice]", "Dep"]}),
        ([("tad", "tada"), ("ta", "ta")], {"never": ["*C #"]}),
        ([("ta.tad", "ta.tat"), ("tad.da", "tat.da"), ("da", "da")], {}),
        ([("ab", "aa"), ("ba", "ba")], {"features": fsa.Inventory.of("ab")}),
    ],
)
def test_small_and_odd_data(rows, options):
    fit = maxent.fit_mappings(rows, **options)
    assert not len(fit.wrong) and not fit.impossible
    assert np.isfinite(fit.summary()["log_likelihood"])


def test_the_limit_on_constraints_holds():
    rows = pairs("devoicing and epenthesis", 60)
    assert len(markedness(maxent.fit_mappings(rows, max_constraints=1).grammar)) == 1
    assert not markedness(maxent.fit_mappings(rows, max_constraints=0).grammar)


def test_what_a_sample_lacks_is_learned_from_the_errors(monkeypatch):
    monkeypatch.setattr(learner, "SAMPLE", 3)
    monkeypatch.setattr(weights, "_FEW", 10)
    rows = pairs("devoicing and epenthesis", 150)
    fit = maxent.fit_mappings(rows)
    assert not len(fit.wrong)
    plain = maxent.fit_mappings(rows, fit.grammar.constraints)
    assert fit.weights == pytest.approx(plain.weights, abs=0.05)


@pytest.mark.parametrize("shown", [False, True])
def test_every_template_counts_what_its_notation_does(monkeypatch, shown):
    searches = []
    monkeypatch.setattr(search.Search, "improved", lambda s, start, _: searches.append(s) or start)
    process = both(change("[bd]$", "bd", "pt"), change("(?<=[uo].[+])i", "i", "u"))
    process = both(process, both(rewrite("^s", "es"), rewrite("^m", "")))
    inputs = words("sptbm", "aiuoe", "tdbn", "+", "iiae", ["", "d", "b"], count=40)
    maxent.fit_mappings([(w, process(w).replace("+", "+" * shown)) for w in inputs])
    own, random = searches[0], np.random.default_rng(0)
    for template in own.templates:
        chosen = tuple(int(random.integers(len(slot.classes))) for slot in template.slots)
        proposal = template.proposal(chosen)
        if not proposal.excess.any() and "α" in proposal.constraint.text:
            continue  # its classes have no value in common, so it is never chosen
        counted = own.rivals.excess(proposal.constraint)[0]
        assert proposal.excess.tolist() == counted.tolist(), proposal.constraint


def test_trials_find_the_optimum_of_the_plain_objective():
    random = np.random.default_rng(0)
    owners, frequencies = np.sort(random.integers(20, size=200)), random.random(20) + 1
    excess = random.choice([-1, 0, 0, 0, 1, 1, 2], (4, 200))

    def cost(w):
        odds = np.bincount(owners, np.exp(-w @ excess), 20)
        return frequencies @ np.log1p(odds) + w @ w / 2 / 15**2

    best = minimize(cost, np.ones(4), bounds=[(0, None)] * 4)
    trials = Trials(owners, frequencies, excess[:3])
    costs, found = trials.adding(np.ones(3), excess[3:], np.array([1e9]))
    assert costs[0] == pytest.approx(best.fun, abs=0.01) == pytest.approx(cost(found[0]), abs=0.02)


def test_an_affricate_is_not_taken_for_a_diacritic(write):
    pairs = write("mati,matʃi\nmate,mate\nkase,kase\nkati,katʃi\nkasi,kasi\n", "pairs.csv")
    assert "sʃ" not in maxent.fit_mappings(pairs).grammar.inventory.segments


def test_pairs_with_an_untied_ts_get_a_notice(write):
    with pytest.warns(fsa.Notice, match="ts in a word is two segments"):
        maxent.fit_mappings(write("matu,matsu\nmate,mate\nkasu,kasu\n", "pairs.csv"))


def test_tying_one_affricate_leaves_the_others_as_they_were(write):
    pairs = write("matu,mat͡su\nmati,matʃi\nmate,mate\nkasu,kasu\n", "pairs.csv")
    assert {"t͡s", "tʃ"} <= set(maxent.fit_mappings(pairs).grammar.inventory.segments)


def test_functions_of_words_name_those_of_pairs(write):
    pairs = write("tag,tak\ntagə,tagə\n", "pairs.csv")
    grammar = maxent.fit_mappings(pairs).grammar
    with pytest.raises(fsa.InputError, match="score_pairs"):
        maxent.score(["tag"], grammar)
    with pytest.raises(fsa.InputError, match="evaluate_mappings"):
        maxent.evaluate(pairs, grammar)


def test_an_edited_constraint_that_keeps_a_standard_name_is_pointed_out(write):
    pairs = write("wɛst,wɛs\nsɛt,sɛt\n", "pairs.csv")
    edited = write("constraint\tweight\tname\n*[C]{t}\t1\tOCP[place]\nMax[C]\t1\tMax-C\n", "g.tsv")
    with pytest.warns(fsa.Notice) as said:
        maxent.fit_mappings(pairs, edited)
    renamed = [str(notice.message) for notice in said if "rename it" in str(notice.message)]
    assert len(renamed) == 1 and renamed[0].startswith("OCP[place] is here")
