"""Where rules and their inputs may not mean what their writer thinks."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from fsa.arrays import Array
from fsa.errors import listing
from fsa.rules.alphabet import HABITS, Alphabet, labels_in
from fsa.rules.lines import RuleText
from fsa.rules.rule import OrderedRule, Term
from fsa.rules.sounds import WORD_MARK, Sounds, untied
from fsa.segments import affricates, ipa
from fsa.segments.articulation import VOWEL_QUALITY
from fsa.words.batch import Batch
from fsa.words.lexicon import Lexicon

_OF_VOWELS = {"stress", "mainstress", "long", *VOWEL_QUALITY}
_GLIDE_Y = re.compile(f"y ?[{ipa.VOWELS}]|[{ipa.VOWELS}] ?y")


def miscut(text: RuleText, alphabet: Alphabet, words: Batch) -> dict[int, tuple[int, str]]:
    """The words with a segment such as t͡ʃ that a rule takes for two, each with its line and why."""
    problems: dict[int, tuple[int, str]] = {}
    for label in [] if text.sounds.table else labels_in(words):
        name = alphabet.inventory.parsed[label - 1].letters
        lines = [line for run, line in text.runs.items() if untied(name) in run]
        if lines and len(text.sounds.cut([untied(name)]).batch.labels) > 2:
            cure = f"put the line segments: {untied(name)} above the rules"
            problem = min(lines), f"{untied(name)} is two segments, but here it is one; {cure}"
            problems |= dict.fromkeys(words.owners[words.labels == label].tolist(), problem)
    return problems


def cautions(
    text: RuleText, alphabet: Alphabet, words: Batch, forms: Lexicon
) -> list[tuple[int, str]]:
    """Each thing that is worth saying, with the line of the first rule that it concerns."""
    lines: dict[str, int] = {}
    present = np.isin(np.arange(len(alphabet.names) + 1), labels_in(words))
    for rule in text.rules:
        for caution in _of_rule(rule, alphabet, present, forms):
            lines.setdefault(caution, rule.line)
    edges = [rule.line for rule in text.rules if any(map(_is_syllable_edge, rule.terms()))]
    if edges and (bare := _undivided(alphabet, words)):
        lines[f"there are no syllable marks in {listing(bare)}; write them, as in ba.da"] = edges[0]
    if not text.sounds.table and not forms.told:
        inputs = "\n".join(forms.words)
        for rule in text.rules:
            for caution in _of_signs(rule, text.sounds, inputs):
                lines.setdefault(caution, rule.line)
    return [(line, caution) for caution, line in lines.items()]


def _is_syllable_edge(term: Term) -> bool:
    return term.kind == "boundary" and term.text[0] == ipa.SYLLABLE_MARK


def _undivided(alphabet: Alphabet, words: Batch) -> list[str]:
    """The words that have several vowels and no syllable mark."""
    is_nucleus = np.array([False, *map(alphabet.sounds.is_nucleus, alphabet.names)])
    vowels, marks, spaces = (
        words.count(found[words.labels] & (words.labels > 0))
        for found in (is_nucleus, *map(alphabet.boundaries, (ipa.SYLLABLE_MARK, WORD_MARK)))
    )
    bare = words.take(np.flatnonzero((vowels > spaces + 1) & (marks == 0)))
    return alphabet.spell(bare, np.zeros((len(bare), len(HABITS)), bool))


def _of_rule(
    rule: OrderedRule, alphabet: Alphabet, present: Array, forms: Lexicon
) -> Iterator[str]:
    inventory, sounds, rows = alphabet.inventory, alphabet.sounds, forms.told.rows
    for term in rule.terms():
        if term.kind == "segment" and rows.get(term.text, term.text) != term.text:
            yield f"the profile reads only the inputs' {term.text}; name its IPA in the rules"
        for one, other in pairwise(term.parts if term.kind == "sequence" else ()):
            if one.values == ("V",) and not other.text and {*other.features} & _OF_VOWELS:
                yield "V and the matrix after it are two segments; for one, leave out the space"
        if sounds.table:
            if term.kind == "segment" and term.text in ("C", "V") and len(sounds.table) > 2:
                yield f"{term.text} is a segment of the table; write [{term.text}] for the class"
            continue
        if "back" in term.features and sounds.central_is_back:
            central = [name for name in inventory.members(present) if sounds.is_central(name)]
            if central:
                yield f"as no rule names front, central vowels are [+back]: {listing(central)}"
        if "anterior" in term.features and not {"+coronal", "+strident"} & set(term.values):
            others = (inventory.feature("consonantal") > 0) & (inventory.feature("coronal") < 0)
            if (others & present).any():
                yield "only coronals are [+anterior] or [-anterior]; use labial, dorsal or αplace"


def _of_signs(rule: OrderedRule, sounds: Sounds, inputs: str) -> Iterator[str]:
    """Other traditions use some of the IPA's signs for other things."""
    terms = list(rule.terms())
    features = {name for term in terms for name in term.features}
    if any(term.values for term in terms) and "y" in inputs and _GLIDE_Y.search(inputs):
        yield 'y is read as a vowel; for a glide, give `read="y=j"`'
    if "long" in features and re.search("[āēīōū]", inputs):
        yield 'a macron is read as a tone; for length, give `read="◌̄=◌ː"`'
    if "stress" in features and "ˈ" not in inputs and re.search("[áéíóú\u0301]", inputs):
        yield "an acute is read as a high tone, and not as stress; write V́ in the rules to match it"
    if features & {"back", "front", "round"} and re.search("[üöä]", inputs):
        yield 'ü, ö and ä are read as the IPA\'s central vowels; else give `read="ü=y"` and so on'
    named = [term.text for term in terms if term.kind == "segment"]
    has_classes = any(term.values for term in terms)
    for name in named + (affricates.in_doubt(inputs) if has_classes and not sounds.listed else []):
        if untied(name) in inputs and len(sounds.cut([untied(name)]).batch.labels) > 2:
            yield f"{untied(name)} in a word is two segments, unless the line segments: lists it"
