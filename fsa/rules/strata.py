"""Grammars and rules in a chain, each of which takes the outputs of the one before."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from fsa import limits
from fsa.errors import InputError, WordError, notices, notify
from fsa.mappings.forms import EMPTY
from fsa.mappings.grammar import MappingGrammar
from fsa.rules.derivations import Derivations
from fsa.rules.ordered import OrderedRules
from fsa.rules.sounds import UNPRONOUNCED
from fsa.tables import plain_tables
from fsa.words.lexicon import Lexicon

if TYPE_CHECKING:
    from pandas import DataFrame

Stratum = OrderedRules | MappingGrammar
_TIE = 1e-9  # outputs whose probabilities are within this share of each other


def derive_strata(
    inputs: Iterable[str] | str, strata: Mapping[str, Stratum] | Sequence[Stratum]
) -> DataFrame:
    """Each input's derivation through grammars and rules in turn.

    As in Stratal OT, a grammar hands on its winner, or all that tie. A weighted grammar's winner is
    its likeliest output. Morpheme boundaries stay until the end.

    Args:
        inputs: Transcriptions, which may have boundaries.
        strata: `OrderedRules` and `MappingGrammar`s, in order, or a dictionary of them by name.

    Returns:
        The table of `OrderedRules.derive`, in which a grammar is one step. A weighted one adds the
        probability that it gives to that step.

    Example:
        >>> table = fsa.Inventory.of({"t": "-voice", "d": "+voice"})
        >>> ranking = ["*[+voice] #", "Max", "Dep", "Ident[voice]"]
        >>> stem = fsa.MappingGrammar.compile(table, ranking, ranked=True)
        >>> fsa.derive_strata("dd", [stem, fsa.OrderedRules.compile("d → ∅ / # _")]).values.tolist()
        [['dd', 'dt', 't', 't']]
    """
    if not isinstance(strata, Mapping):
        strata = {f"stratum {number}": own for number, own in enumerate(strata, 1)}
    if not strata or not all(isinstance(own, Stratum) for own in strata.values()):
        raise InputError("`strata` are OrderedRules or MappingGrammars; give at least one")
    derivations = Derivations(inputs)
    forms = derivations.underlying
    for number, (name, stratum) in enumerate(strata.items(), 1):
        if isinstance(stratum, OrderedRules):
            reached = stratum.advance(derivations, forms, is_last=number == len(strata))
        else:
            reached = _advance(stratum, name, derivations, forms)
            if number == len(strata):
                reached = _surface(stratum, reached)
        forms = Lexicon([reached[row] for row in derivations.merge(reached).tolist()])
    return derivations.table(forms.words)


def _advance(
    grammar: MappingGrammar, name: str, derivations: Derivations, forms: Lexicon
) -> list[str]:
    """Take derivations through a grammar. Returns the forms that they reach."""
    if not len(forms):
        return []
    winners, problems = _winners(grammar, replace(forms, words=list(dict.fromkeys(forms))))
    causes = {row: problems[form] for row, form in enumerate(forms) if form in problems}
    sizes = np.bincount(derivations.owners, [len(winners[form]) for form in forms])
    for row in np.flatnonzero(sizes.take(derivations.owners) > limits.READINGS).tolist():
        causes[row] = f"over {limits.READINGS:,} outputs tie; add constraints that tell them apart"
    kept = derivations.fail({row: f"in {name}, {cause}" for row, cause in causes.items()})
    given = [forms.words[row] for row in kept.tolist()]
    steps = [(row, form, *own) for row, form in enumerate(given) for own in winners[form]]
    derivations.follow(np.array([row for row, *_ in steps], np.intp))
    cells = [
        "" if new.replace(" ", "") == old.replace(" ", "") else new for _, old, new, _ in steps
    ]
    name = derivations.add(name, np.array(cells, object))
    if not grammar.ranked:
        derivations.add(f"{name} probability", np.array([chance for *_, chance in steps]))
    return [new for _, _, new, _ in steps]


def _winners(
    grammar: MappingGrammar, forms: Lexicon
) -> tuple[dict[str, list[tuple[str, float]]], dict[str, str]]:
    """Under each form its likeliest outputs with their probabilities, or why it has none."""
    winners, problems = defaultdict[str, list[tuple[str, float]]](list), dict[str, str]()
    # Two outputs show whether there is a tie, and only then are more needed.
    for best in (None,) if grammar.ranked else (2, 20, limits.READINGS):
        heard: list[UserWarning] = []
        try:
            with plain_tables(), notices(heard.append):
                table = grammar.derive(forms, best)
        except WordError as error:  # none can be read
            if len(forms) == 1:
                return winners, {forms.words[0]: error.message}
            for form in forms:
                problems |= _winners(grammar, replace(forms, words=[form]))[1]
            return winners, problems
        causes = table.get("problem", [""] * len(table["input"]))
        for notice in (n for n in heard if not any(causes) or "their rows" not in str(n)):
            notify(str(notice))
        winners.update({form: [] for form in forms})
        rows = zip(table["input"], table["output"], table["probability"], causes, strict=True)
        for form, output, chance, cause in rows:
            if cause:
                problems[form] = cause
            elif not winners[form] or chance >= winners[form][0][1] * (1 - _TIE):
                winners[form].append((output, float(chance)))
        if not (tied := [form for form in forms if len(winners[form]) == best]):
            return winners, problems
        forms = replace(forms, words=tied)
    cause = f"{limits.READINGS:,} outputs tie; add constraints that tell them apart"
    return winners, problems | dict.fromkeys(forms, cause)


def _surface(grammar: MappingGrammar, forms: list[str]) -> list[str]:
    marks = [re.escape(mark) for mark in grammar.forms.marks if mark in UNPRONOUNCED]
    return [" ".join(re.sub("|".join(marks), "", form).split()) or EMPTY for form in forms]
