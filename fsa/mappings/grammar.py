"""Grammars from input to output: weighted or ranked constraints over all of GEN's candidates."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from fsa.archive.schema import stored_as
from fsa.errors import InputError
from fsa.mappings.compiled import CompiledGrammar
from fsa.mappings.structure import Structure
from fsa.models.weighted_constraints import with_weights
from fsa.notation.constraints import Constraint, Tier
from fsa.notation.encoding import Encoding
from fsa.segments.inventory import Inventory
from fsa.tables import frame

if TYPE_CHECKING:
    from pandas import DataFrame

    from fsa.machines.openfst import Fst


@stored_as("mapping grammar")
@dataclass(frozen=True, eq=False, repr=False)
class MappingGrammar(CompiledGrammar):
    """P(output | input) ∝ Σ over their correspondences of exp(-Σ weight × violations).

    It is normalised over all outputs, of every length. `CompiledGrammar` lists its fields.
    """

    @classmethod
    def compile(
        cls,
        inventory: Inventory | Encoding | None,
        constraints: Mapping[str, float] | Iterable[Constraint | str],
        weights: Iterable[float] | None = None,
        *,
        ranked: bool = False,
        never: Iterable[Constraint | str] = (),
        tiers: Sequence[Tier] = (),
        structure: Structure = "",
        all_edits: bool = False,
    ) -> MappingGrammar:
        """A grammar from constraints and their weights or ranks.

        Args:
            inventory: The segments that outputs may have, and their features. None is the IPA.
            constraints: Standard names or the notation, or a mapping of each to its weight.
            weights: Their weights, unless the mapping gives them.
            ranked: Take the numbers as ranks, with 1 the highest; without any, take the order.
            never: What GEN is not to make, such as `Max[+syllabic]` or `*C C`.
            tiers: The tiers that the constraints name.
            structure: `syllables` or `feet`, for GEN to build those though no constraint asks it.
            all_edits: Let GEN delete, insert and change even what no constraint counts.

        Returns:
            The grammar.

        Example:
            >>> ranking = ["*[+voice] #", "Max", "Dep", "Ident[voice]"]
            >>> table = fsa.Inventory.of({"t": "-voice", "d": "+voice"})
            >>> fsa.MappingGrammar.compile(table, ranking, ranked=True).derive("d d").output.item()
            'd t'
        """
        from fsa.mappings import junctures, library, onsets, universal

        encoding = None if inventory is None else Encoding.of(inventory)
        table = encoding.inventory if encoding else None
        weights = constraints.values() if isinstance(constraints, Mapping) else weights
        given = [library.resolved(constraint, tiers, table) for constraint in constraints]
        listed, values = with_weights(given, weights, tiers, ranked)
        listed = library.settled(listed, table, structure)
        banned = tuple(library.resolved(ban, tiers, table) for ban in never)
        gen = library.gen_for(listed, banned, table, structure, all_edits)
        if encoding is None:
            encoding, gen = universal.for_grammar([*listed, *banned], gen)
        grammar = onsets.with_usual_onsets(cls(encoding, listed, values, ranked, banned, gen=gen))
        grammar = replace(grammar, gen=junctures.with_one_side(grammar))
        _ = grammar.machine  # so that a mistake in the notation shows now
        return grammar

    def score(self, *words: Any, **options: Any) -> Any:
        """Refuses: a mapping grammar scores an output only beside its input."""
        raise InputError("this model maps inputs to outputs; use `score_pairs` or `derive`")

    def derive(
        self,
        inputs: Iterable[str] | str,
        best: int | None = None,
        *,
        violations: bool = False,
        contenders: bool = False,
    ) -> DataFrame:
        """Each input's likeliest outputs, with their exact probabilities among all outputs.

        A ranked grammar gives its winner the probability 1, or shares that among winners that tie.

        Args:
            inputs: Transcriptions, which may have syllable and morpheme boundaries.
            best: The most outputs to list for each. By default 5, or all contenders or winners.
            violations: Add each output's best `alignment`, its `penalty` and its violations.
            contenders: List only the outputs that some weighting could make win.

        Returns:
            `input`, `output` and `probability`, likeliest first. The empty output is `∅`.

        Example:
            >>> weights = {"*[+voice] #": 9, "Ident[voice]": 6, "Max": 20, "Dep": 20}
            >>> table = fsa.Inventory.of({"t": "-voice", "d": "+voice"})
            >>> fsa.MappingGrammar.compile(table, weights).derive("t d", 2).round(3).values.tolist()
            [['t d', 't t', 0.95], ['t d', 't d', 0.047]]
        """
        from fsa.mappings import queries

        return queries.derive(self, inputs, best, violations, contenders)

    def probability(self, inputs: Iterable[str] | str, outputs: Iterable[str] | str) -> DataFrame:
        """The probability of given outputs.

        Args:
            inputs: Transcriptions.
            outputs: One for each input.

        Returns:
            `input`, `output`, `probability` and `logprob`.

        Example:
            >>> grammar = fsa.MappingGrammar.compile(fsa.Inventory.of("td"), {"Max": 9, "Ident": 0})
            >>> grammar.probability("d", "t").probability.round(2).item()
            0.5
        """
        from fsa.mappings import queries

        return frame(queries.probability(self, inputs, outputs))

    def underlying(
        self, outputs: Iterable[str] | str, lexicon: Iterable[str], best: int | None = None
    ) -> DataFrame:
        """Which inputs in a lexicon could give each output.

        Args:
            outputs: Transcriptions, with any boundaries that the grammar's outputs have.
            lexicon: The inputs.
            best: The most inputs to list for each. By default 5.

        Returns:
            `output`, `input`, `probability` (of the output, given the input) and `posterior` (of
            the input, given the output, if all inputs are equally common), likeliest first.

        Example:
            >>> weights = {"*[+voice] #": 20, "Ident[voice]": 9, "Max": 30, "Dep": 30}
            >>> table = fsa.Inventory.of({"t": "-voice", "d": "+voice"})
            >>> grammar = fsa.MappingGrammar.compile(table, weights)
            >>> grammar.underlying("t t", ["t d", "d t", "t t"], 2).input.tolist()
            ['t t', 't d']
        """
        from fsa.mappings import queries

        return frame(queries.underlying(self, outputs, lexicon, best))

    def to_fst(self, outputs: Sequence[str] | None = None) -> Fst:
        """The `log64` pynini transducer in which a path weighs its correspondence's penalty.

        Its symbols are the segments and any boundaries that the grammar uses. It is not
        normalised: divide by an input's total to have probabilities.

        Args:
            outputs: The names of the output symbols, such as a phonotactic model's segments.
                Outputs with other segments are left out, and other boundaries are not written.

        Returns:
            The transducer, with its symbol tables.

        Example:
            >>> grammar = fsa.MappingGrammar.compile(fsa.Inventory.of("td"), {"Max": 9, "Dep": 9})
            >>> grammar.to_fst().num_states()
            2
        """
        from fsa.mappings import queries

        return queries.to_fst(self, outputs)
