"""Found tiers are judged by the scores of minimal pairs, and not by their names."""

from itertools import product

import numpy as np
import pytest

import fsa
import maxent
from helpers import public
from maxent.induction.selection import Statability
from maxent.induction.shortlist import common_classes
from maxent.phonotactics.class_names import ClassNames
from maxent.phonotactics.common import common_segments
from maxent.phonotactics.tiers import discover_tiers
from maxent.phonotactics.training import Training


def language(nuclei):
    """Words of two to five syllables, whose vowels `nuclei` draws, with one or two consonants."""
    random, onsets = np.random.default_rng(0), ["t", "k", "m", "s", "n t", "s k", "l m"]
    words = (nuclei(random, random.integers(2, 6)) for _ in range(1500))
    return [" ".join(f"{random.choice(onsets)} {vowel}" for vowel in word) for word in words]


def word(vowels):
    return " ".join(f"n t {vowel}" for vowel in vowels.split())


def harmony_across_i(random, count):
    return random.choice([[*"uoi"], [*"yøi"]][random.integers(2)], count)


def one_main_stress(random, count):
    marks = random.choice(["", "ˌ"], count)
    marks[random.integers(count)] = "ˈ"
    return [mark + random.choice([*"aiu"]) for mark in marks]


def no_low_between_highs(random, count):
    while "HLH" in (tones := "".join(random.choice([*"HL"], count))):
        pass
    return [random.choice([*"aiu"]) + {"H": "˥", "L": "˩"}[tone] for tone in tones]


@pytest.mark.parametrize(
    ("nuclei", "pairs"),
    [
        (harmony_across_i, [("u o", "u ø"), ("y ø", "y o"), ("u i i o", "u i i ø")]),
        (one_main_stress, [("ˈa a a ˌa", "ˈa a a ˈa"), ("ˌa a ˈa", "ˌa a ˌa")]),
        (no_low_between_highs, [("a˥ a˩ a˩", "a˥ a˩ a˥"), ("i˥ a˥ u˥", "i˥ a˩ u˥")]),
    ],
)
def test_patterns_at_a_distance_are_learned(nuclei, pairs):
    grammar = maxent.learn(language(nuclei), find_tiers=True, max_constraints=30)
    for pair in pairs:
        good, bad = grammar.score(map(word, pair)).penalty
        assert bad > good + 2, pair


def test_only_the_vowels_are_a_tier_where_vowels_are_independent():
    words = language(lambda random, count: random.choice([*"aiu"], count))
    found = discover_tiers(Training.of(words, None, "type"), [fsa.Tier()])
    assert [tier.name for tier in found if "+syllabic" in tier.criteria] == ["vowels"]


def test_a_given_tier_is_not_found_again():
    training = Training.of(language(harmony_across_i), None, "type")
    vowels = fsa.Tier("vowels", "[+syllabic]")
    assert "vowels" not in [t.name for t in discover_tiers(training, [fsa.Tier(), vowels])]


def test_turkish_harmony_is_the_right_way_round():
    words = fsa.read_lexicon(public("lexicons/turkish-ipa.csv"))
    grammar = maxent.learn(words, find_tiers=True, max_constraints=50)
    for back, front in product(["a", "ɯ", "u"], ["e", "i", "y"]):
        orders = (back, back), (front, front), (back, front), (front, back)
        penalties = grammar.score([f"k {a} l t {b} z" for a, b in orders]).penalty
        assert penalties[:2].sum() < penalties[2:].sum() - 1


def test_transparent_vowels_are_skipped_in_any_order_of_the_words():
    words = language(harmony_across_i)
    for ordered in words, sorted(words):
        found = discover_tiers(Training.of(ordered, None, "type"))
        assert [tier.criteria for tier in found[:2]] == ["[+syllabic]", "{o u y ø}"]


@pytest.mark.parametrize("format", ["text", "ucla-cli"])
def test_a_grammar_with_found_tiers_is_exported_whole(tmp_path, format):
    words = language(harmony_across_i)
    grammar = maxent.learn(words)
    fsa.export_grammar(grammar, tmp_path, format)
    files = (tmp_path / f"{name}.txt" for name in ("grammar", "features", "projections"))
    penalties = fsa.read_grammar(*files).score(words[:50]).penalty
    assert penalties.tolist() == pytest.approx(grammar.score(words[:50]).penalty.tolist())


def test_no_class_of_vowels_is_preferred_to_any_vowel():
    """Or a limit on all vowels would be stated of the unrounded ones, which are nearly all."""
    training = Training.of(language(harmony_across_i), None, "type")
    tier = fsa.Tier("vowels", "[+syllabic]")
    symbols, common = training.encoding.symbols, common_segments(training)
    classes, _ = common_classes(symbols, common, tier)
    bonus = Statability(1.0).familiarity(
        classes, ClassNames(symbols, common), tier.members(symbols)
    )
    assert bonus[classes.names.index("[-word_boundary]")] == bonus.max() > 0
