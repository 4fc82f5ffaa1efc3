"""Allen's edge grammar: constraints on word edges, fitted to the edges of a lexicon."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from fsa.arrays import Array, numbered, row_keys
from fsa.errors import InputError, notify, plural, quote
from fsa.files import PathLike, shipped
from fsa.formats.features import read_features
from fsa.formats.grammars import read_constraints, read_rules
from fsa.formats.inventories import with_encoding
from fsa.formats.wordlists import read_lexicon
from fsa.models.grammar import Grammar
from fsa.notation.allophony import Rule
from fsa.notation.encoding import Encoding
from fsa.segments.inventory import Inventory
from fsa.words.batch import Batch
from fsa.words.lexicon import Lexicon, Weighting
from maxent.english.dictionary import is_arpabet
from maxent.fitting.choices import ChoiceLikelihood
from maxent.fitting.optimizer import Fit, optimize
from maxent.fitting.prior import WEAK_SIGMA, Prior
from maxent.phonotactics.training import Words

STANDARD = 0.403, 0.531
"""The mean and standard deviation of the weights that `replicate allen` fits to judgments."""


def fit_edges(
    words: Words | None = None,
    features: Inventory | None = None,
    *,
    rules: PathLike | None = None,
    constraints: PathLike | None = None,
    sigma: float = WEAK_SIGMA,
    standard: tuple[float, float] | None = STANDARD,
    weighting: Weighting = "type",
) -> Grammar:
    """The edge grammar of a lexicon, by default the CMU dictionary.

    The weights are rescaled to the mean and standard deviation in `standard`, since the raw
    ones predict far less variation than speakers show. None leaves them raw.

    Args:
        words: The lexicon.
        features: Its feature table, if not the automatic one.
        rules: A file of allophone rules in place of Allen's.
        constraints: A file of edge constraints in place of Allen's.
        sigma: The prior's standard deviation.
        standard: The mean and the standard deviation to give the weights, or None.
        weighting: Count a word once (`type`), by its frequency (`token`), or by its `log`.

    Returns:
        A grammar for `divide`. It has no `logprob`.

    Example:
        >>> maxent.fit_edges(["K AE1 T", "AH0 B AW1 T"]).parameters
        102
    """
    lexicon, encoding = with_encoding(read_lexicon("cmudict") if words is None else words, features)
    forms = EdgeForms(edge_grammar(encoding, rules, constraints))
    counts = forms.frequencies(lexicon, weighting)
    fit = forms.fit(counts, Prior(0, sigma))
    return replace(
        forms.grammar,
        weights=fit.weights if standard is None else standardized(fit.weights, *standard),
        details={"raw_weight": fit.weights, "observed": counts @ forms.violations},
        info={"words": len(lexicon), "edge_forms": len(counts), "attested": int((counts > 0).sum())}
        | fit.summary(),
    )


def edge_grammar(
    segments: Encoding | Inventory,
    rules: PathLike | tuple[Rule, ...] | None = None,
    constraints: PathLike | None = None,
) -> Grammar:
    """Edge constraints over allophones, not yet weighted. The defaults are Allen's."""
    encoding = Encoding.of(segments)
    inventory = encoding.inventory
    if not isinstance(rules, tuple):
        rules = read_rules(rules or shipped("allen/rules.tsv"), inventory)
    # These weights are no probabilities of words, so a sum over stresses would mean nothing.
    encoding = Encoding(replace(encoding.reader, stress="written"), rules=rules)
    if constraints is None and is_arpabet(inventory) and not inventory.find_feature("stress"):
        notify("the words have no stress digits, so the constraints on stress are left out")
        stressed = edge_grammar(read_features("arpabet-stress"), rules).constraints
        return Grammar.compile(encoding, [c for c in stressed if c.family != "stress"])
    return Grammar.compile(
        encoding, read_constraints(constraints or shipped("allen/constraints.tsv"), encoding)
    )


def standardized(weights: Array, mean: float, deviation: float) -> Array:
    """Weights moved and scaled to a given mean and standard deviation."""
    return mean + (weights - weights.mean()) * deviation / (weights.std() or 1)


@dataclass(frozen=True, eq=False)
class EdgeForms:
    """All that an edge can be: a vowel, or a consonant with the stress of the nearest vowel.

    Left forms come first, then the same forms on the right. Allophones that differ only in
    their degree of stress share a form.
    """

    grammar: Grammar

    @cached_property
    def _forms(self) -> tuple[Array, list[tuple[int, ...]]]:
        """The form of each (edge symbol, nearest vowel), and a string to stand for each form."""
        symbols = self.grammar.encoding.symbols
        kept = [i for i, name in enumerate(symbols.features) if name.lower() != "mainstress"]
        # Symbols are of one kind if they differ in stress alone: in its name, and in mainstress.
        rows = zip(symbols.segments, symbols.written, symbols.parsed, strict=True)
        names = np.array(
            ["#", *(name.replace(w, s.plain(tone=False).name, 1) for name, w, s in rows)]
        )
        kinds, _ = numbered(
            row_keys(np.column_stack([numbered(names)[0], symbols.values[:, kept]]))
        )
        vowels = np.flatnonzero(symbols.vowels)
        stress = symbols.feature("stress") if symbols.find_feature("stress") else 0 * kinds
        edges, nearest = (
            grid.ravel() for grid in np.meshgrid(np.arange(1, len(kinds)), vowels, indexing="ij")
        )
        numbers, firsts = numbered(3 * kinds[edges] + stress[nearest] * ~symbols.vowels[edges])
        table = np.zeros((len(kinds), len(kinds)), np.intp)
        table[edges, nearest] = numbers
        pairs = zip(edges[firsts].tolist(), nearest[firsts].tolist(), strict=True)
        return table, [(edge,) if symbols.vowels[edge] else (edge, vowel) for edge, vowel in pairs]

    @cached_property
    def violations(self) -> Array:
        """The (form × constraint) matrix. A constraint sees only the forms of its own edge."""
        strings, left = self._forms[1], self._on_the_left()
        sides = (strings, left), ([string[::-1] for string in strings], ~left)
        return np.vstack([self.grammar.count(Batch.of(forms)) * own for forms, own in sides])

    def frequencies(self, lexicon: Lexicon, weighting: Weighting = "type") -> Array:
        """How many of the lexicon's words have each form. Every word has one on each side."""
        encoding, weights = self.grammar.encoding, lexicon.weights(weighting)
        batch, vowels = encoding.encode_lexicon(lexicon), encoding.symbols.vowels
        vowelless = batch.count(vowels[batch.labels]) == 0
        if vowelless.all():
            raise lexicon.error(0, "no word has a vowel, so none has edge forms; add some")
        if vowelless.any():
            example = quote(lexicon.words[int(vowelless.argmax())])
            some = plural(int(vowelless.sum()), "word")
            notify(f"there are no edge forms for {some} with no vowel, such as {example}")
        batch, weights = batch.take(np.flatnonzero(~vowelless)), weights[~vowelless]
        (before, after), labels = batch.nearest(vowels[batch.labels]), batch.labels
        (table, strings), firsts, lasts = self._forms, batch.starts, batch.ends - 1
        forms = (
            table[labels[firsts], labels[after[firsts]]],
            table[labels[lasts], labels[before[lasts]]],
        )
        counts = np.concatenate([np.bincount(side, weights, len(strings)) for side in forms])
        size = self.grammar.parameters
        in_words = sum(part.total(batch, weights, size) for part in self.grammar.parts)
        for index in np.flatnonzero(~np.isclose(in_words, counts @ self.violations))[:1]:
            raise _not_at_an_edge(self.grammar.labels[index])
        return counts

    def fit(
        self,
        counts: Array,
        prior: Prior,
        forms: Array | slice = slice(None),
        constraints: Sequence[int] | slice = slice(None),
    ) -> Fit:
        """The weights for one tableau whose candidates are all the forms, or only some."""
        violations = self.violations[forms][:, constraints]
        return optimize(ChoiceLikelihood(violations, np.zeros(1, int), counts[forms]), prior)

    def _on_the_left(self) -> Array:
        sides = []
        for constraint in self.grammar.constraints:
            classes = constraint.pattern(self.grammar.encoding.symbols).classes()
            if (classes[0] == (0,)) == (classes[-1] == (0,)):
                raise _not_at_an_edge(constraint.label)
            sides.append(classes[0] == (0,))
        return np.array(sides)


def _not_at_an_edge(name: str) -> InputError:
    return InputError(
        f"{quote(name)} is not an edge constraint: it must have # at one end, and see only the "
        "segment there and the stress of the nearest vowel; use `fit_grammar` for others"
    )
