"""Fits a grammar to pairs of input and output, and says which pairs it gets wrong."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from fsa import limits
from fsa.errors import InputError, listing, notify
from fsa.files import PathLike
from fsa.formats.grammars import read_projections
from fsa.formats.mappings import Constraints, at_hand, builds_structure, unweighted_grammar
from fsa.formats.tables import records
from fsa.mappings.candidates import log_masses
from fsa.mappings.gen import PLAIN_GEN
from fsa.mappings.grammar import MappingGrammar
from fsa.mappings.junctures import with_sides_of
from fsa.mappings.likeliest import likeliest
from fsa.mappings.parses import parses
from fsa.mappings.profiles import UNMADE
from fsa.mappings.vowel_features import as_in_textbooks
from fsa.notation.constraints import Constraint, Tier
from fsa.segments.inventory import Inventory
from fsa.segments.standins import is_phonetic
from fsa.tables import frame, plain_tables
from fsa.words.batch import Batch
from maxent.fitting.prior import Prior
from maxent.mappings.tableaux import PairModel, PairRows
from maxent.mappings.training import Observations
from maxent.mappings.weights import best_fit, fit_from
from maxent.tableaux.bias import Spread, read_bias
from maxent.tableaux.fit import TableauFit
from maxent.tableaux.pairs import PairData, Pairs, read_pairs

if TYPE_CHECKING:
    from pandas import DataFrame

_TIE = 1e-6  # probabilities that differ by less than this share are equal


def fit_mappings(
    pairs: PairData,
    constraints: Iterable[Constraint | str] | PathLike | None = None,
    features: Inventory | PathLike | None = None,
    prior: Prior | None = None,
    *,
    never: Iterable[str] = (),
    tiers: Sequence[Tier] | PathLike = (),
    bias: PathLike | None = None,
    spread: Spread | None = None,
    weighting: str = "token",
    max_constraints: int = 20,
    seed: int = 0,
    progress: Callable[[int, Constraint], None] | None = None,
) -> MappingFit:
    """Fit a grammar to pairs of input and output, against all possible outputs.

    Args:
        pairs: Whatever `read_pairs` takes. An input may have several outputs.
        constraints: Markedness and faithfulness, or their file. Without any, they are induced.
        features: The feature table. Without it, the words are read as IPA or ARPAbet.
        prior: By default a weak one, with weights of 0 or more.
        never: What GEN is not to make, such as `Dep`.
        tiers: Tiers that the constraints name or the learner is to try, or their file.
        bias: A file of priors for single constraints, as for `read_bias`.
        spread: What its third column is.
        weighting: `token` counts a pair by its frequency. `type` counts each input once.
        max_constraints: The most constraints to induce, besides one for each kind of edit.
        seed: Has no effect, as the learner leaves nothing to chance.
        progress: Called with the number of constraints induced so far, and each new one.

    Returns:
        The `grammar`, with its statistics and the pairs that it gets `wrong`.

    Example:
        >>> pairs = [("tad", "tat"), ("tada", "tada"), ("dat", "dat")]
        >>> faithfulness = ["Ident[voice]", "Ident[^voice]", "Max", "Dep"]
        >>> fit = maxent.fit_mappings(pairs, ["*[+voice,-sonorant] #", *faithfulness])
        >>> fit.grammar.derive("dad", 1).output.item()
        'dat'
    """
    if weighting not in ("token", "type") or max_constraints < 0:
        raise InputError("`weighting` must be token or type, and `max_constraints` 0 or more")
    given, prior, start = read_pairs(pairs), prior or Prior(), None
    listed = None if constraints is None else at_hand(constraints)
    grammar, data, tiers = _grammar_and_data(given, listed, features, list(never), tiers)
    if weighting == "type":
        totals = np.where(data.totals > 0, data.totals, 1)
        data = replace(data, frequencies=data.frequencies / totals[data.owners])
    elif data.frequencies.max() > limits.COUNT:
        raise data.texts.outputs.error(
            int(data.frequencies.argmax()), limits.too_large("frequency")
        )
    data, impossible = _possible(grammar, data)
    if constraints is None:
        from maxent.mappings.induction.learner import induce

        grammar = induce(grammar, data, tiers, max_constraints, progress)
        data, start = replace(data, gen=grammar.gen), grammar.weights
        if features is None:
            _note_central_vowels(grammar)
        if grammar.never:  # a ban in some context may rule out the way that a pair was aligned
            data, unmade = _possible(grammar, data)
            impossible += unmade
    tableaux = PairRows.of(grammar, data)
    prior = prior if bias is None else read_bias(bias, tableaux, spread, prior)
    if start is None:
        fit = best_fit(tableaux.likelihood(), prior)
    else:
        fit = fit_from(grammar.machine, data, prior, start)
    return MappingFit(PairModel(tableaux), prior, fit, impossible=impossible)


def _note_central_vowels(grammar: MappingGrammar) -> None:
    """Say if an induced grammar would mean something else when it is typed with no table."""
    table = grammar.inventory
    if is_phonetic(table) and table.own_name("back") and table.own_name("front"):
        typed = as_in_textbooks(grammar.encoding, grammar.constraints).inventory
        if moved := table.members(typed.feature("back") != table.feature("back")):
            notify(
                f"in this grammar a central vowel ({listing(moved)}) is [-back]; if you edit it "
                "and fit it again, give a table with `features`, or that vowel will be [+back]"
            )


def _grammar_and_data(
    pairs: Pairs,
    constraints: Constraints | None,
    features: Inventory | PathLike | None,
    never: list[str],
    tiers: Sequence[Tier] | PathLike,
) -> tuple[MappingGrammar, Observations, Sequence[Tier]]:
    """The grammar without weights, the pairs in its labels, and the tiers."""
    if constraints is not None and builds_structure(constraints, never):
        # Marks of structure are no segments of a word list, so the grammar reads the words.
        grammar = unweighted_grammar(constraints, features, tiers, never, pairs.inputs.words)
        return (*Observations.read_by(grammar, pairs), ())
    data = Observations.of(pairs, features)
    if isinstance(tiers, str | os.PathLike):
        tiers = read_projections(tiers, data.encoding)
    if constraints is not None:
        automatic = features is None
        grammar = unweighted_grammar(constraints, data.encoding, tiers, never, automatic=automatic)
        if not grammar.gen.structure:
            grammar = replace(grammar, silent=data.silent)
            gen = with_sides_of(grammar, data.inputs.take(data.owners), data.outputs)
            return replace(grammar, gen=gen), replace(data, encoding=grammar.encoding), tiers
    else:
        grammar = MappingGrammar.compile(data.encoding, ["Dep"], never=never, tiers=tiers)
        grammar = replace(grammar, gen=PLAIN_GEN)
    if grammar.gen.structure and constraints is not None:
        return (*Observations.read_by(grammar, pairs), tiers)
    return replace(grammar, silent=data.silent), data, tiers


def _possible(
    grammar: MappingGrammar, data: Observations
) -> tuple[Observations, list[dict[str, Any]]]:
    """The pairs that GEN can make, and the observed ones that it cannot."""
    if grammar.gen is PLAIN_GEN and not grammar.never:
        return data, []
    machine, zeros = grammar.machine, np.zeros(grammar.parameters)
    contexts = machine.contexts(data.inputs).take(data.owners)
    possible = log_masses(machine, contexts, zeros, data.outputs) > -np.inf
    inputs, outputs = data.texts
    rows = np.flatnonzero(~possible & (data.frequencies > 0)).tolist()
    named = listing(f"{inputs.words[i]} → {outputs.words[i]} ({inputs.places([i])})" for i in rows)
    if not data.frequencies[possible].any():
        raise InputError(f"GEN can make none of the pairs: {named}; {UNMADE}", inputs.source)
    if rows:
        notify(f"GEN cannot make these pairs, so they are left out of the fit: {named}; {UNMADE}")
    left_out = [{"input": inputs.words[row], "output": outputs.words[row]} for row in rows]
    return data.take(np.flatnonzero(possible)), left_out


@dataclass(frozen=True, eq=False, repr=False)
class MappingFit(TableauFit[PairRows]):
    """A fitted `grammar`. It has the statistics of a `TableauFit`, and the same functions test it.

    Attributes:
        impossible: The pairs that a narrowed GEN cannot make, which were left out.
    """

    impossible: Sequence[dict[str, Any]] = ()

    @cached_property
    def grammar(self) -> MappingGrammar:
        """The grammar with its weights, to derive with or to save."""
        info = self.fit.summary() | {"pairs": len(self.tableaux.data)}
        return replace(self.tableaux.grammar, weights=self.fit.weights, info=info)

    def save(self, path: PathLike) -> None:
        """Write the grammar to a model file, which `fsa.load` reads."""
        self.grammar.save(path)

    @cached_property
    def wrong(self) -> DataFrame:
        """The inputs for which the grammar prefers some output to the commonest one.

        The columns are `input`, `output`, `frequency`, `probability`, `preferred` and
        `preferred_probability`. A tie with an output that was never observed counts as wrong.
        """
        data, machine = self.tableaux.data, self.tableaux.grammar.machine
        with plain_tables():
            predicted = self.predict()["predicted"]
        commonest = np.lexsort((-predicted, -data.frequencies, data.owners))[data.starts]
        doubtful = commonest[(predicted[commonest] < 0.5 + _TIE) & (data.totals > 0)]
        rows: list[int] = []
        preferred, probabilities = [], []
        if len(doubtful):
            contexts = machine.contexts(data.inputs).take(data.owners[doubtful])
            best = likeliest(machine, contexts, self.fit.weights, 2, prove=False)
            words, places = parses(data.outputs, machine.edits)
            pairs = zip(data.owners[places], words.words(), strict=True)
            observed = dict(zip(pairs, data.frequencies[places], strict=True))
            for place, word in enumerate(best.words.words()):
                row, probability = int(doubtful[best.owners[place]]), np.exp(best.logs[place])
                count = observed.get((data.owners[row], word), 0)
                beats = probability > predicted[row] * (1 + (_TIE if count else -_TIE))
                if beats and count < data.frequencies[row] and rows[-1:] != [row]:
                    rows.append(row)
                    preferred.append(word)
                    probabilities.append(probability)
        inputs, outputs = (side.take(rows).words for side in data.texts)
        columns = {"input": inputs, "output": outputs, "frequency": data.frequencies[rows]}
        spelled = data.forms.spell(Batch.of(preferred), outputs)
        return frame(
            columns
            | {
                "probability": predicted[rows],
                "preferred": spelled,
                "preferred_probability": np.array(probabilities),
            }
        )

    def predict(self, data: Any = None, temperature: float = 1.0) -> DataFrame:
        """Observed beside predicted, for the pairs that were fitted.

        Args:
            data: Not taken; `grammar.probability` predicts new pairs.
            temperature: Divides the penalties.

        Returns:
            `input`, `output`, `frequency`, `observed`, `predicted` and `error`.
        """
        if data is not None:
            raise InputError("for new pairs, use grammar.probability(inputs, outputs)")
        return super().predict(None, temperature)

    def summary(self) -> dict[str, Any]:
        """Everything that `fit mappings` prints by default."""
        summary = super().summary()
        del summary["scales"], summary["framework"]
        counts = {"inputs": summary.pop("tableaux"), "pairs": summary.pop("candidates")}
        return (
            summary
            | counts
            | {"wrong": records(dict(self.wrong)), "impossible": list(self.impossible)}
        )
