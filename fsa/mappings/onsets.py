"""Where GEN parts the consonants between two vowels, if the grammar does not say.

Nobody lists `pat.a` or `pa.tka` in a tableau that has no constraint against them. Left in GEN, they
would be free ways round any constraint on codas.
"""

from __future__ import annotations

from dataclasses import replace
from itertools import product
from typing import Any, TypeVar

import numpy as np

from fsa.arrays import Array
from fsa.mappings.compiled import CompiledGrammar
from fsa.mappings.faithfulness import family
from fsa.mappings.gen import CLUSTER, ONSETLESS
from fsa.mappings.markedness import output_acceptor
from fsa.mappings.parses import parses
from fsa.notation.constraints import Constraint
from fsa.segments.ipa import SYLLABLE_MARK
from fsa.words.batch import Batch

Grammar = TypeVar("Grammar", bound=CompiledGrammar)


def with_usual_onsets(grammar: Grammar) -> Grammar:
    """The grammar whose GEN builds VC.V and V.CCV only if some constraint counts them."""
    edits = grammar.forms.edits
    if not edits.structure or not edits.nuclei.any():
        return grammar
    codas = np.flatnonzero(edits.symbols.feature("CODA") > 0)
    if not len(codas):
        return grammar
    first, second = np.array(list(product(codas, repeat=2))).T
    own = [c for c in (*grammar.constraints, *grammar.never) if not family(c.text)]
    acceptors = [output_acceptor(c, edits, grammar.unshown).weighted(np.ones(1)) for c in own]
    labels: dict[str, Any] = {"V": edits.nuclei.argmax(), ".": edits.symbols.labels[SYLLABLE_MARK]}
    labels |= {"T": edits.bases[first], "t": first, "R": edits.bases[second]}  # t is a coda

    def marks(shape: str) -> Array:
        """(constraints, pairs of consonants) The violations of the words of a shape."""
        words = Batch(
            np.column_stack(np.broadcast_arrays(*(labels[sign] for sign in shape), 0)).ravel()
        )
        return np.array([a.score(words) for a in acceptors]).reshape(len(own), len(words))

    # Each must be worse than both its neighbours, or NoCoda and *CC would seem to count them.
    counted = {
        ONSETLESS: (marks("Vt.V") > np.maximum(marks("V.TV"), marks("Vt.TV"))).all(axis=1),
        CLUSTER: marks("V.TRV") > np.maximum(marks("Vt.RV"), marks("V.TV.RV")),
    }
    unbuilt = tuple(ban for ban, by in counted.items() if not by.any())
    return replace(grammar, gen=replace(grammar.gen, unbuilt=unbuilt))


def unbuilt_beside(
    grammar: CompiledGrammar, inputs: Batch, outputs: Batch
) -> tuple[Constraint, ...]:
    """What GEN leaves unbuilt, less whatever the output of some pair needs."""
    if not grammar.gen.unbuilt:
        return ()
    edits = grammar.forms.edits
    words, owners = parses(outputs, edits)

    def first_onsets(side: Batch) -> Array:
        """(pairs,) How many consonants begin each word."""
        plain = side.select(~edits.marks)
        stops = np.flatnonzero(edits.nuclei[plain.labels] | (plain.labels == 0))
        return stops[np.searchsorted(stops, plain.starts)] - plain.starts

    def is_needed(ban: Constraint) -> bool:
        before, after = first_onsets(inputs), first_onsets(outputs)
        if ban.name == CLUSTER.name and ((after > 1) & (after != before)).any():
            return True
        marks = output_acceptor(ban, edits, grammar.unshown).weighted(np.ones(1)).score(words)
        return not np.isin(owners, owners[marks == 0]).all()

    return tuple(ban for ban in grammar.gen.unbuilt if not len(words) or not is_needed(ban))
