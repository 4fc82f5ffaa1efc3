"""Bans that are merged, widened or rewritten, against their violations in all short strings."""

from itertools import product

import numpy as np
import pytest

import fsa
from maxent.induction.merging import Learned, TierMerger
from maxent.induction.shortlist import common_classes
from maxent.induction.statements import BAN, plainest
from maxent.phonotactics.class_names import ClassNames
from maxent.phonotactics.common import common_segments
from maxent.phonotactics.training import Training

CONSONANTS, VOWELS = [*"ptkbdɡsvzmnl"], [*"aiu"]
STRINGS = [" ".join(s) for n in (1, 2, 3) for s in product(CONSONANTS + VOWELS, repeat=n)]
WORTH = 20.0


class Language:
    """Words of the shape C V C C V C, whose cluster is one that `allows` accepts."""

    def __init__(self, allows):
        random = np.random.default_rng(0)
        clusters = [f"{a} {b}" for a, b in product(CONSONANTS, repeat=2) if allows(a, b)]
        places = CONSONANTS, VOWELS, clusters, VOWELS, [*"ptksmnl"]
        self.words = [" ".join(map(random.choice, places)) for _ in range(1500)]
        self.training = Training.of(self.words, None, "type")
        symbols, common = self.training.encoding.symbols, common_segments(self.training)
        self.names = ClassNames(symbols, common)
        self.classes, _ = common_classes(symbols, common, fsa.Tier())
        self.merger = TierMerger(self.training, fsa.Tier(), self.classes, self.names)

    def violations(self, constraints, words):
        """(words, constraints)"""
        grammars = [fsa.Grammar.compile(self.training.encoding, [c], [1.0]) for c in constraints]
        return np.column_stack([grammar.score(words).penalty for grammar in grammars])

    def merged(self, *texts, expected=300.0):
        counts = self.violations(texts, self.words).sum(axis=0)
        pairs = zip(map(fsa.Constraint.of, texts), counts, strict=True)
        return self.merger.merged([Learned(c, 5.0, count, expected) for c, count in pairs], WORTH)


def texts(bans):
    return [ban.constraint.text for ban in bans]


@pytest.fixture(scope="module")
def devoicing():
    """No voiced obstruent stands before an obstruent, or at the end."""
    return Language(lambda first, second: first not in "bdɡvz" or second in "mnl")


def test_fragments_become_the_ban_that_they_are_parts_of(devoicing):
    (ban,) = devoicing.merged("*{b d ɡ} s", "*{v z} t")
    wanted = "*[-sonorant,+voice][-sonorant]"
    mine, theirs = devoicing.violations([ban.constraint, wanted], STRINGS).T
    assert mine.tolist() == theirs.tolist()
    assert (ban.observed, ban.expected) == (0, 600)


def test_a_name_gives_way_to_a_wider_standard_ban(devoicing):
    agreement, rest = "*[-sonorant,+voice][-sonorant,-voice]", "*{v z} {b d ɡ v z}"
    assert texts(devoicing.merged(agreement, rest)) == ["*[-sonorant,+voice][-sonorant]"]


def test_bans_stay_apart_if_their_union_has_exceptions():
    agreeing = Language(lambda a, b: {a in "bdɡvz", b in "bdɡvz"} != {True, False} or "l" in a + b)
    both = "*[-sonorant,+voice][-sonorant,-voice]", "*[-sonorant,-voice][-sonorant,+voice]"
    assert len(agreeing.merged(*both)) == 2


def test_an_edge_joins_no_segment_and_a_tendency_is_left_alone(devoicing):
    assert len(devoicing.merged("*{b d ɡ} #", "*{b d ɡ} s")) == 2
    assert texts(devoicing.merged("*m p", "*n p", expected=30.0)) == ["*m p", "*n p"]


def test_merging_lets_no_violation_go_and_counts_exceptions_exactly(devoicing):
    random, shorter = np.random.default_rng(0), 0
    places = [*CONSONANTS, *VOWELS, "{b d}", "{v z}", "{p t k}", "[+syllabic]", "[+nasal]"]
    for _ in range(6):
        drawn = {
            f"*{random.choice(['', '# '])}{' '.join(random.choice(places, 2))}" for _ in range(12)
        }
        before = sorted(drawn)
        after = devoicing.merged(*before)
        constraints, shorter = [b.constraint for b in after], shorter + len(before) - len(after)
        old, new = (devoicing.violations(c, STRINGS).any(axis=1) for c in (before, constraints))
        assert (new >= old).all()
        counts = devoicing.violations(constraints, devoicing.words).sum(axis=0)
        assert counts.tolist() == [ban.observed for ban in after]
        assert all(b.observed <= BAN * b.expected for b in after if b.constraint.text not in drawn)
    assert shorter


def test_the_plainest_form_has_the_same_violations(devoicing):
    random, names = np.random.default_rng(0), devoicing.classes.names
    trivial = ["[]", "#", "[-word_boundary]"]
    for _ in range(60):
        kinds = random.random(random.integers(1, 4)) < 0.4
        text = "*" + "".join(random.choice(trivial if kind else names[3:]) for kind in kinds)
        if "#" not in text[2:-1]:
            plain = plainest(fsa.Constraint.of(text), devoicing.names)
            old, new = devoicing.violations([text, plain], STRINGS).T
            assert old.tolist() == new.tolist(), (text, plain.text)
