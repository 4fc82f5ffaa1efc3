"""Random rules, typed as text, against a rewriter of plain strings on every short word."""

import random
import re
from itertools import product

import pynini
import pytest

import fsa

LETTERS = "tdai"
WORDS = ["".join(word) for size in range(1, 5) for word in product(LETTERS, repeat=size)]
TABLE = fsa.Inventory.of(
    {
        "t": "-syllabic -sonorant -voice",
        "d": "-syllabic -sonorant +voice",
        "a": "+syllabic +sonorant +voice -high",
        "i": "+syllabic +sonorant +voice +high",
    }
)
# Each term with its regular expressions when α is + and when it is -.
CLASSES = {
    **{letter: (letter, letter) for letter in LETTERS},
    **{"C": ("[td]",) * 2, "V": ("[ai]",) * 2, "{t, a}": ("[ta]",) * 2},
    **{"[+voice]": ("[dai]",) * 2, "[αvoice]": ("[dai]", "t"), "V[-αhigh]": ("a", "i")},
}
TERMS = CLASSES | {
    **{"C0": ("[td]*",) * 2, "(V)": ("[ai]?",) * 2, "...": ("[tdai]*",) * 2},
    **{"{C, #}": ("[td#]",) * 2, "#": ("#",) * 2, "{a t, d}": ("(at|d)",) * 2},
    **{"(t V)₀": ("(t[ai])*",) * 2},
}
# Each change with its target's expression, and what it makes of a target given α.
CHANGES = {
    "t → d": ("t", lambda *_: "d"),
    "V → ∅": ("[ai]", lambda *_: ""),
    "∅ → i": ("", lambda *_: "i"),
    "∅ → a t": ("", lambda *_: "at"),
    "a → i d": ("a", lambda *_: "id"),
    "C C → t": ("[td]{2}", lambda *_: "t"),
    "C V → 2 1": ("[td][ai]", lambda old, _: old[::-1]),
    "{t, a} → {d, i}": ("[ta]", lambda old, _: {"t": "d", "a": "i"}[old]),
    "Cᵢ Cᵢ → Cᵢ": ("tt|dd", lambda old, _: old[0]),
    "C → [-voice]": ("[td]", lambda *_: "t"),
    "t (a) → d": ("ta?", lambda *_: "d"),
    "C → [αvoice]": ("[td]", lambda _, alpha: "dt"[alpha]),
    "C → [-αvoice]": ("[td]", lambda _, alpha: "td"[alpha]),
}


class Rule:
    def __init__(self, rng, direction, optional):
        self.change, self.direction, self.optional = rng.choice(list(CHANGES)), direction, optional
        self.left, self.right = (rng.choices(list(TERMS), k=rng.randint(0, 2)) for _ in "lr")
        if "α" in self.change:  # set by the neighbour, so that it has one value
            self.left.append("[αvoice]")
        self.alphas = (0, 1) if "α" in str(self) else (0,)

    def __str__(self):
        options = ", ".join([self.direction, *["optional"] * self.optional])
        return f"{self.change} / {' '.join([*self.left, '_', *self.right])} ({options})"

    def results(self, before, target, after):
        pattern, change = CHANGES[self.change]
        for alpha in self.alphas if re.fullmatch(pattern, target) else ():
            left, right = ("".join(TERMS[t][alpha] for t in s) for s in (self.left, self.right))
            if re.search(f"{left}$", "#" + before) and re.match(right, after + "#"):
                yield change(target, alpha)

    def outputs(self, word, place=0, done=""):
        """The words that it may make, once `place` letters have been rewritten as `done`."""
        if place > len(word):
            return {done}
        backwards = self.direction == "right to left"
        rest = word[: len(word) - place] if backwards else word[place:]
        found = set()

        def go_on(size, written):
            more = written + done if backwards else done + written
            return self.outputs(word, place + size, more)

        kept = rest[-1:] if backwards else rest[:1]
        for size in (size for size in (2, 1, 0) if size <= len(rest)):
            if backwards:
                parts = rest[: len(rest) - size], rest[len(rest) - size :], done
            else:
                before = word[:place] if self.direction == "simultaneous" else done
                parts = before, rest[:size], rest[size:]
            for new in self.results(*parts):
                found |= (
                    go_on(size, new) if size else go_on(1, kept + new if backwards else new + kept)
                )
            if found:
                break
        return found | go_on(1, kept) if self.optional or not found else found


def derived(rules, words):
    table, found = rules.derive(words), {}
    for word, output in zip(table.input, table.output, strict=True):
        found.setdefault(word, set()).add(output.replace("∅", ""))
    return found


@pytest.mark.parametrize("optional", [False, True])
@pytest.mark.parametrize("direction", ["simultaneous", "left to right", "right to left"])
def test_a_rule_does_what_it_says(direction, optional):
    rng = random.Random(f"{direction}{optional}")
    for number in range(25):
        rule = Rule(rng, direction, optional)
        rules = fsa.OrderedRules.compile(str(rule), TABLE if number % 2 else None)
        # A boundary that the rule does not name makes no difference.
        parted = [f"{word[:2]}+{word[2:]}" for word in WORDS[20::3]]
        expected = {word: rule.outputs(word.replace("+", "")) for word in WORDS + parted}
        assert derived(rules, WORDS + parted) == expected, str(rule)


def test_rules_apply_in_order_in_arrays_and_in_pynini():
    rng = random.Random(0)
    for _ in range(15):
        directions = rng.choices(["simultaneous", "left to right", "right to left"], k=3)
        chain = [Rule(rng, direction, rng.random() < 0.2) for direction in directions]
        rules, words = fsa.OrderedRules.compile(map(str, chain), TABLE), WORDS[:84]
        found, fst = derived(rules, words), rules.to_fst(list(LETTERS))
        for word in words:
            forms = {word}
            for rule in chain:
                forms = {new for form in forms for new in rule.outputs(form)}
            lattice = pynini.accep(" ".join(word), token_type=fst.input_symbols()) @ fst
            paths = lattice.project("output").optimize().paths(None, fst.output_symbols())
            composed = {text.replace(" ", "") for text in paths.ostrings()}
            assert found[word] == forms == composed, (list(map(str, chain)), word)
