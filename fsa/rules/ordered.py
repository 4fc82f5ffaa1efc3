"""Rules that apply in order, each to the output of the one before."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from fsa.arrays import Array
from fsa.errors import listing, located, notify, quote
from fsa.machines import openfst
from fsa.notation.compiler import one_of
from fsa.rules.alphabet import Alphabet, too_long
from fsa.rules.cases import CompiledRule
from fsa.rules.derivations import Derivations
from fsa.rules.lines import RuleText, parse_rules
from fsa.rules.rule import OrderedRule
from fsa.rules.sounds import Sounds
from fsa.segments import ipa
from fsa.segments.inventory import Inventory
from fsa.words.batch import Batch
from fsa.words.lexicon import Lexicon
from fsa.words.reader import WordReader

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, eq=False, repr=False)
class OrderedRules:
    """Rewrite rules, `A → B / left _ right`, that apply in order.

    Attributes:
        text: The rules, with the segments that they may meet.
        source: The file that they came from.
    """

    text: RuleText
    source: str | None = None

    @classmethod
    def compile(
        cls,
        rules: str | Iterable[str],
        features: Inventory | WordReader | None = None,
        source: str | None = None,
    ) -> OrderedRules:
        """Rules from their text.

        Args:
            rules: A text with a rule on each line, or those lines.
            features: A feature table. Without one, the segments are the IPA's.
            source: What messages are to call the text.

        Returns:
            The rules.

        Example:
            >>> fsa.OrderedRules.compile(["Devoicing: [-sonorant] → [-voice] / _ #"])
            <1 ordered rule: Devoicing>
        """
        text = rules if isinstance(rules, str) else "\n".join(rules)
        reader = WordReader(features) if isinstance(features, Inventory) else features
        return cls(parse_rules(text.splitlines(), Sounds(reader), source), source)

    def __repr__(self) -> str:
        names = [rule.name for rule in self.text.rules]
        return f"<{len(names)} ordered rule{'s' * (len(names) > 1)}: {listing(names, 4)}>"

    def derive(self, inputs: Iterable[str] | str) -> DataFrame:
        """Each input's derivation, step by step.

        Args:
            inputs: Transcriptions, which may have boundaries of syllables, morphemes and words.

        Returns:
            `input`; for each rule the form that it made, or nothing if it made no change; and
            `output`, which has no morpheme boundaries. Optional rules give a row for each output.

        Example:
            >>> rules = fsa.OrderedRules.compile(["∅ → ə / s _ + z", "z → s / [-voice] _"])
            >>> rules.derive(["bʌs+z", "kæt+z"]).values.tolist()
            [['bʌs+z', 'bʌsə+z', '', 'bʌsəz'], ['kæt+z', '', 'kæt+s', 'kæts']]
        """
        derivations = Derivations(inputs)
        return derivations.table(self.advance(derivations, derivations.underlying, is_last=True))

    def advance(self, derivations: Derivations, forms: Lexicon, is_last: bool) -> list[str]:
        """Take derivations on from their rows' `forms`. Returns the forms that they reach."""
        if not len(forms):
            return []
        alphabet = Alphabet(self.text.sounds)
        words, problems = alphabet.read(forms)
        spaced = np.zeros(len(derivations.inputs), bool)
        spaced[derivations.owners] = [" " in form.strip() for form in forms]
        words = words.take(derivations.fail(self._miscut(alphabet, words) | problems))
        self._caution(alphabet, words, forms)
        for rule in self.text.rules:
            if not len(words):
                return []
            words = self._apply(rule, alphabet, words, derivations, spaced)
        words = alphabet.surface(words) if is_last else words
        return alphabet.spell(words, spaced.take(derivations.owners))

    def to_fst(self, segments: Sequence[str]) -> openfst.Fst:
        """The rules composed into one pynini transducer, which keeps boundaries.

        Args:
            segments: The segments and boundaries that its inputs may have.

        Returns:
            A `standard` transducer with symbol tables. An input on which a rule fails has no path.

        Example:
            >>> import pynini
            >>> fst = fsa.OrderedRules.compile("C → [-voice] / _ #").to_fst(["b", "a", "d"])
            >>> word = pynini.accep("b a d", token_type=fst.input_symbols())
            >>> (word @ fst).string(fst.output_symbols())
            'b a t'
        """
        alphabet = Alphabet(self.text.sounds)
        present = [alphabet.label(alphabet.sounds.own_name(name)) for name in segments]
        result = one_of(present).star.optimize()
        for rule in self.text.rules:
            with located(self.source or "the rules", rule.line):
                result = (
                    result @ CompiledRule(rule, alphabet, present).rewriter.to_fst()
                ).optimize()
            present = np.setdiff1d(openfst.unpack(result).outputs, [0]).tolist()
        return openfst.with_symbols(result.arcsort("ilabel"), alphabet.names)

    def _apply(
        self,
        rule: OrderedRule,
        alphabet: Alphabet,
        words: Batch,
        derivations: Derivations,
        spaced: Array,
    ) -> Batch:
        """One step of the derivations, whose rows have these words."""
        with located(self.source or "the rules", rule.line):
            compiled = CompiledRule(rule, alphabet, _present(words))
        outputs, sources = compiled.rewriter.apply(words, derivations.owners)
        derivations.follow(sources)
        causes = too_long(outputs)
        for place in np.flatnonzero(outputs.labels < 0)[::-1].tolist():
            causes[int(outputs.owners[place])] = compiled.failures[int(outputs.labels[place])]
        if causes:
            where = f"in {quote(rule.name)} ({self._place(rule.line)})"
            kept = derivations.fail({row: f"{where}, {cause}" for row, cause in causes.items()})
            outputs, sources = outputs.take(kept), sources.take(kept)
        if rule.optional and len(outputs):
            kept = derivations.merge(outputs.strings())
            outputs, sources = outputs.take(kept), sources.take(kept)
        rows, cells = _differing(words.take(sources), outputs), np.full(len(outputs), "", object)
        cells[rows] = alphabet.spell(outputs.take(rows), spaced.take(derivations.owners.take(rows)))
        derivations.add(rule.name, cells)
        return outputs

    def _place(self, line: int) -> str:
        return f"{self.source}, line {line}" if self.source else f"line {line}"

    def _miscut(self, alphabet: Alphabet, words: Batch) -> dict[int, str]:
        """The words with a segment such as tʃ that a rule spells, and takes for two."""
        problems: dict[int, str] = {}
        for label in [] if alphabet.sounds.table else _present(words):
            name = alphabet.inventory.parsed[label - 1].letters
            lines = [line for run, line in self.text.runs.items() if name in run]
            if lines and len(ipa.split_letters(name)) > 1 and name not in alphabet.sounds.listed:
                cause = (
                    f"{name} is one segment here, and several in {self._place(min(lines))}; "
                    f"put the line segments: {name} above the rules"
                )
                problems |= dict.fromkeys(words.owners[words.labels == label].tolist(), cause)
        return problems

    def _caution(self, alphabet: Alphabet, words: Batch, forms: Lexicon) -> None:
        """Say where a rule may mean something other than its writer thinks."""
        inventory, present, said = alphabet.inventory, _present(words), {}
        central = []
        if not alphabet.sounds.table:
            is_central = (inventory.feature("back") < 0) & (inventory.feature("front") < 0)
            central = [alphabet.names[i - 1] for i in present if (is_central & inventory.vowels)[i]]
        for rule in reversed(self.text.rules):
            terms = list(rule.terms())
            features = {value.lstrip("+-0αβγδ") for term in terms for value in term.values}
            matched = {
                v for sides in rule.contexts for s in sides for t in s.walk() for v in t.values
            }
            if central and "front" not in features and any(v.endswith("back") for v in matched):
                said["back"] = (
                    rule.line,
                    (
                        f"the IPA's {listing(central)} is central, so [-back] and [-front]; use front, "
                        "a back vowel's letter such as ɑ, or `features`"
                    ),
                )
            names_syllables = any(t.kind == "boundary" and t.text[0] == "." for t in terms)
            if names_syllables and alphabet.label(ipa.SYLLABLE_MARK) not in present:
                said["."] = rule.line, "the inputs have no syllable marks; write them, as in ba.da"
            if signs := [t.text for t in terms if forms.told.rows.get(t.text, t.text) != t.text]:
                if any(t.kind == "segment" and t.text == signs[0] for t in terms):
                    said["sign"] = (
                        rule.line,
                        f"the profile reads only the inputs' {signs[0]}; name its IPA",
                    )
        for line, notice in said.values():
            notify(f"{self._place(line)}: {notice}")


def _present(words: Batch) -> list[int]:
    return (np.flatnonzero(np.bincount(words.labels)[1:]) + 1).tolist()


def _differing(old: Batch, new: Batch) -> Array:
    """The indices of the words that are not the same in both."""
    differs = old.lengths != new.lengths
    alike = np.flatnonzero(~differs)
    old, new = old.take(alike), new.take(alike)
    differs[alike] = old.any(old.labels != new.labels)
    return np.flatnonzero(differs)
