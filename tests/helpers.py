"""A toy language, and independent ways to get the answers that the toolkit should give."""

import itertools
import os
import re
from pathlib import Path

import numpy as np
import pynini
import pytest

import fsa
import maxent

ROOT = Path(__file__).parent.parent
TOY = fsa.Inventory.of(
    {
        "p": "-syllabic -voice -nasal",
        "b": "-syllabic +voice -nasal",
        "m": "-syllabic +voice +nasal",
        "a": "+syllabic +voice -nasal -high",
        "i": "+syllabic +voice -nasal +high",
    }
)
TOY_TABLE = (
    "\tsyllabic\tvoice\tnasal\thigh\n"
    "p\t-\t-\t-\t0\nb\t-\t+\t-\t0\nm\t-\t+\t+\t0\na\t+\t+\t-\t-\ni\t+\t+\t-\t+\n"
)
WORDS = [
    *("p a", "b a m", "m a p a", "a m p a", "p i", "b i m i", "i m", "p a p", "m i m b i"),
    *("b a", "a p a", "p m a", "m a m", "p i p i", "a", "b a p m a"),
]


def english_grammar():
    """A small grammar over ARPAbet with stress, whose words are parsed by maximal onset."""
    words = ["K AE1 P", "AE1 N T IY0", "S T R IH1 NG K S", "B L AE1 K", "HH AE1 N D AH0 L"]
    bans = ["*HH #", "*[+CODA][+CODA]", "*[+stress][+stress] (tier=[+syllabic])", "*# NG"]
    return maxent.fit_grammar(words, bans, "arpabet-stress", syllables=True)


def strings(longest, segments=TOY.segments):
    """Every word of 1 to `longest` segments."""
    lengths = range(1, longest + 1)
    return [" ".join(word) for n in lengths for word in itertools.product(segments, repeat=n)]


def count_matches(regex, word, tier="pbmai"):
    """The positions where a match ends, by Python's own regular expressions."""
    text = "#" + "".join(s for s in word.split() if s in tier) + "#"
    return sum(bool(re.search(f"(?:{regex})$", text[:end])) for end in range(1, len(text) + 1))


def fst_score(fst, word):
    """A word's weight by plain pynini."""
    string = pynini.accep(word, arc_type=fst.arc_type(), token_type=fst.input_symbols())
    lattice = string @ fst
    if lattice.start() < 0:
        return np.inf
    return float(pynini.shortestdistance(lattice, delta=1e-14, reverse=True)[lattice.start()])


def total_probability(model):
    """The probability of all non-empty words, by linear algebra on the exported arcs."""
    fst = model.to_fst()
    size = fst.num_states()
    matrix, finals = np.zeros((size, size)), np.zeros(size)
    for state in fst.states():
        finals[state] = np.exp(-float(fst.final(state)))
        for arc in fst.arcs(state):
            matrix[state, arc.nextstate] += np.exp(-float(arc.weight))
    total = (matrix @ np.linalg.solve(np.eye(size) - matrix, finals))[fst.start()]
    return total * np.exp(-model.log_normalizer)


def finite_differences(function, point, step=1e-5):
    steps = np.eye(len(point)) * step
    return np.array([(function(point + s) - function(point - s)) / (2 * step) for s in steps])


def public(name):
    """A file of outside data, or a skip that says how to get it."""
    path = Path(os.environ.get("PHONOFSA_DATA", ROOT / "no-data")) / name
    if not path.exists():
        pytest.skip(f"{name} is outside data; set PHONOFSA_DATA to a folder that has it")
    return path


def rows(path):
    return [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()]


def refuses(pattern):
    return pytest.raises(fsa.InputError, match=pattern)
