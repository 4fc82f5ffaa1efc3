"""C, V, variables and place, against regular expressions over the letters."""

import re
from itertools import product

import pytest

import fsa
from fsa.notation.parser import assignments, parse

TABLE = fsa.Inventory.of(
    {
        "a": "+syl +voi",
        "p": "-syl -voi +labial",
        "b": "-syl +voi +labial",
        "t": "-syl -voi +coronal",
        "m": "-syl +voi +labial +nasal",
        "n": "-syl +voi +coronal +nasal",
    }
)
WORDS = ["".join(word) for size in (1, 2, 3, 4) for word in product("apbtmn", repeat=size)]


@pytest.mark.parametrize(
    ("pattern", "ending"),
    [
        ("*C C", "[^a][^a]"),
        ("*CCV", "[^a][^a]a"),
        ("*VC0V", "a[^a]*a"),
        ("*VC+#", "a[^a]+#"),
        ("*{V,p} t", "[ap]t"),
        ("*[C,+voice] #", "[bmn]#"),
        ("*[C,αvoice][C,-αvoice]", "[pt][bmn]|[bmn][pt]"),
        ("*[+nasal,αplace][C,-αplace]", "m[tn]|n[pbm]"),
        ("*[C,αplace,βvoice] a [C,αplace,-βvoice]", "pa[bm]|[bm]ap|tan|nat"),
        ("*[αnasal][-αnasal]", "[mn][apbt]|[apbt][mn]"),
        ("*[αvoice] [+nasal,αvoice]? [αvoice] #", "([abmn][mn]?[abmn]|[pt][pt])#"),
    ],
)
def test_counts(pattern, ending):
    ends = re.compile(f"({ending.replace('[^a]', '[pbtmn]')})$")
    expected = [
        sum(bool(ends.search(f"{word}#"[:end])) for end in range(len(word) + 2)) for word in WORDS
    ]
    scores = fsa.Grammar.compile(TABLE, {pattern: 1.0}).score([" ".join(w) for w in WORDS])
    assert scores.penalty.tolist() == expected


def test_one_assignment():
    cases = [parse("[+nasal,αplace]", TABLE, values=v) for v in assignments("[αplace]", TABLE)]
    assert [case.labels for case in cases if case.possible] == [(5,), (6,)]


def test_a_segment_comes_before_the_class_of_its_name():
    english = fsa.read_features("arpabet")
    assert english.members(fsa.natural_class("V", english)) == ["V"]
    assert "AA" in english.members(fsa.natural_class("[V]", english))
    for pattern in "*C V", "*CV":
        with pytest.raises(fsa.InputError, match=r"V is a segment here.*\[V\]"):
            parse(pattern, english)
    assert parse('*C "V"', english).is_ngram


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("*[αvoise]", "column 3: unknown feature"),
        ("*[αplace][αvoice]", "another letter"),
        ("*[αvoice,-αvoice]", "every value"),
        ("*[αwb]", "no feature of segments"),
        ('*"C"', "unknown segment"),
    ],
)
def test_mistakes(pattern, message):
    with pytest.raises(fsa.InputError, match=message):
        parse(pattern, TABLE)


def test_a_table_without_the_features():
    for pattern, message in ("*C", "which segments are vowels"), ("*[αplace]", "no feature of"):
        with pytest.raises(fsa.InputError, match=message):
            parse(pattern, fsa.Inventory.of({"t": "-voice"}))
