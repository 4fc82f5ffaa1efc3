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
from fsa.rules.alphabet import HABITS, Alphabet, habits_of, labels_in, too_long
from fsa.rules.cases import CompiledRule
from fsa.rules.cautions import cautions, miscut
from fsa.rules.derivations import Derivations
from fsa.rules.lines import RuleText, parse_rules
from fsa.rules.rule import OrderedRule
from fsa.rules.sounds import Sounds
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
        habits = np.zeros((len(derivations.inputs), len(HABITS)), bool)
        habits[derivations.owners] = habits_of(forms.words)
        for row, (line, cause) in miscut(self.text, alphabet, words).items():
            problems.setdefault(row, f"in {self._place(line)}, {cause}")
        words = words.take(derivations.fail(problems))
        for line, caution in cautions(self.text, alphabet, words, forms):
            notify(f"{self._place(line)}: {caution}")
        for rule in self.text.rules:
            if not len(words):
                return []
            words = self._apply(rule, alphabet, words, derivations, habits)
        words = alphabet.surface(words) if is_last else words
        return alphabet.spell(words, habits[derivations.owners])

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
        habits: Array,
    ) -> Batch:
        """One step of the derivations, whose rows have these words."""
        with located(self.source or "the rules", rule.line):
            compiled = CompiledRule(rule, alphabet, labels_in(words))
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
        cells[rows] = alphabet.spell(outputs.take(rows), habits[derivations.owners.take(rows)])
        derivations.add(rule.name, cells)
        return outputs

    def _place(self, line: int) -> str:
        return f"{self.source}, line {line}" if self.source else f"line {line}"


def _differing(old: Batch, new: Batch) -> Array:
    """The indices of the words that are not the same in both."""
    differs = old.lengths != new.lengths
    alike = np.flatnonzero(~differs)
    old, new = old.take(alike), new.take(alike)
    differs[alike] = old.any(old.labels != new.labels)
    return np.flatnonzero(differs)
