import numpy as np
import pytest

import fsa
import maxent
from benchmarks.holes import candidates, foreign_edges, holes
from helpers import public

ENGLISH = maxent.load_model()
WORST_REAL = 19.0  # the BLICK lexicon's 99th percentile
IMPOSSIBLE = [
    *("K AE1 N HH", "NG AE1 P", "B AE1 W", "S R IH1 K", "M W AE1 T", "K AE1 M B", "P IH1 N K"),
    *("K AE1 T T IY0", "B L EH1", "K IH1 AH0 N", "D IY1 NG", "K Y AE1 T"),
    *("S T", "K AH0 T", "K AE1 N AH0 T EH1 N T", "B AE1 N AH0 T AH0 L AH0 T IY0"),
]
POSSIBLE = [
    *("S F IH1 R", "B L IH1 K", "D W EH1 L", "TH W AO1 R T", "S P L IH1 M", "D OY1 T", "G EY1 R"),
    *("D AO1 G Z", "G R AE1 S P T", "B AE1 TH T AH2 B", "D R AO1 IH0 NG", "M EH1 ZH ER0"),
]


@pytest.fixture(scope="module")
def dictionary():
    return sorted(set(fsa.read_lexicon("cmudict")))


def test_impossible_words_are_worse_than_real_ones():
    assert ENGLISH.score(IMPOSSIBLE).query("penalty < @WORST_REAL").word.tolist() == []


def test_rare_words_and_accidental_gaps_are_not_banned():
    assert not ENGLISH.score(POSSIBLE, violations=True)[["gaps", "stress_gaps"]].to_numpy().any()


def test_ordinary_inflections_are_not_impossible():
    words = ["cats", "judges", "grasped", "wanted", "boring", "texts", "sixths", "strengths"]
    assert maxent.score(words).penalty.max() < WORST_REAL


def test_the_search_for_holes_finds_only_accidents(dictionary):
    lexicon = list(fsa.read_lexicon(public("blick-lexicon.txt")))
    threshold = np.percentile(ENGLISH.score(lexicon).penalty, 99)
    assert threshold < WORST_REAL
    left = {
        kind: holes(ENGLISH, found, threshold) for kind, found in candidates(lexicon, dictionary)
    }
    assert all(
        cluster.split()[-1] in ("T", "D", "S", "Z") for cluster in left.pop("final consonants")
    )
    assert all(pattern.count("1") == 1 for pattern in left.pop("stress patterns"))
    # Compounds bring these together, and put NG before a vowel.
    del left["medial pairs"], left["medial triples"], left["pairs and triples with a vowel"]
    left["HH, W, Y in a coda; NG in an onset"].pop("NG", None)
    assert not any(left.values()), left


def test_samples_begin_and_end_as_english_words_do(dictionary):
    assert foreign_edges(ENGLISH.sample(5_000, seed=0), dictionary) < 0.002


def test_class_bigrams_give_the_order_in_albrights_abstract():
    model = maxent.fit_class_bigram(fsa.read_lexicon(public("blick-lexicon.txt")))
    assert model.score([f"B {c} IH1 K" for c in "LWNZ"]).penalty.is_monotonic_increasing
