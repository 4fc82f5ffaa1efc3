"""The compiler of rewrite rules, against pynini's own for the rules that both can state."""

import random

import numpy as np
import pynini
import pytest

from fsa.notation.compiler import one_of, regular_language
from fsa.notation.parser import Pattern
from fsa.notation.rewriting import Case, compile_rule
from fsa.words.batch import Batch

DIRECTIONS = {"simultaneous": "sim", "left to right": "ltr", "right to left": "rtl"}
BEGINNING, END = 0xF8FE, 0xF8FF  # pynini's [BOS] and [EOS]


def chain(labels):
    return pynini.accep("".join(map(chr, labels)))


def outputs(fst, word):
    paths = (chain(word) @ fst).project("output").optimize().paths()
    return {tuple(map(ord, text)) for text in paths.ostrings()}


def context(rng):
    def leaf():
        own = Pattern("class", labels=tuple(sorted(rng.sample(range(4), rng.randint(1, 2)))))
        return Pattern(rng.choice("*?"), (own,)) if rng.random() < 0.25 else own

    parts = tuple(leaf() for _ in range(rng.choice([0, 1, 1, 2])))
    return Pattern("sequence", parts) if len(parts) > 1 else next(iter(parts), None)


def string(rng, least=0):
    return tuple(rng.choices([1, 2, 3], k=rng.randint(least, 2)))


def cdrewrite(case, direction, mode):
    change = pynini.accep("") if case.slots else pynini.cross("", chain(case.inserted))
    for slot in case.slots:
        change += pynini.union(*(pynini.cross(chain([a]), chain(b)) for a, b in slot.items()))
    sides = [
        regular_language(side.relabelled(np.array([edge, 1, 2, 3]))) if side else ""
        for side, edge in ((case.left, BEGINNING), (case.right, END))
    ]
    return pynini.cdrewrite(change, *sides, one_of([1, 2, 3]).star, direction, mode)


@pytest.mark.parametrize("mode", ["obl", "opt"])
@pytest.mark.parametrize("direction", DIRECTIONS)
def test_one_case_is_what_cdrewrite_makes_of_it(direction, mode):
    rng = random.Random(direction + mode)
    for _ in range(60):
        slots = tuple(
            {label: string(rng) for label in rng.sample([1, 2, 3], rng.randint(1, 2))}
            for _ in range(rng.choice([0, 1, 1, 1, 2]))
        )
        case = Case(context(rng), context(rng), slots, () if slots else string(rng, 1))
        ours = compile_rule([case], np.zeros(4, bool), direction, mode == "opt")
        theirs, fst = cdrewrite(case, DIRECTIONS[direction], mode), ours.to_fst()
        words = [tuple(rng.choices([1, 2, 3], k=length)) for length in range(7)]
        found, sources = ours.apply(Batch.of(words), np.arange(len(words)))
        for index, word in enumerate(words):
            walked = set(found.take(np.flatnonzero(sources == index)).words())
            assert walked == outputs(fst, word) == outputs(theirs, word), (case, word)
