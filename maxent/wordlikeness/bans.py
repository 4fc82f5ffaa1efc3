"""How much each gap costs: just enough to put its words past nearly all real ones.

Maximum likelihood gives what never occurs a cost of about the log of its expected count, which
leaves a short impossible word better than a long real one. But one great cost for every gap
predicts ratings badly, as people prefer *tlick* to a word that is legal and odd throughout.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from fsa.machines.weighted import WeightedAcceptor
from fsa.models.wordlikeness import Wordlikeness
from fsa.words.batch import Batch
from maxent.phonotactics.training import Training
from maxent.wordlikeness.gaps import gap_parts, unattested_part
from maxent.wordlikeness.length import later_vowels

PERCENTILE = 99
_PAST = 0.1  # so that no banned word ties with the line, and every gap shows in `violations`
_SYMBOLS = 10  # on each side of a gap, in the search for its best word


def with_bans(
    model: Wordlikeness, training: Training, graded: float, attested: Batch | None = None
) -> tuple[Wordlikeness, WeightedAcceptor]:
    """The model with parts that ban what its lexicon lacks, and the product of all its parts.

    Args:
        model: One that only grades.
        training: Its words, with syllable positions.
        graded: The share that is kept of the distance by which a gap's best word is worse than
            the median real word. It is what still grades one gap against another.
        attested: The words, as symbols, that show what is no gap. By default the training words.
    """
    encoding, words = training.encoding, training.batch
    gaps = gap_parts(encoding, words if attested is None else attested)
    model = replace(model, parts=(*model.parts, unattested_part(encoding, words)))
    penalties = model.penalties(words)
    later = later_vowels(encoding.symbols.vowels, words, penalties)
    real = penalties + later.machine.score(words)
    median, line = np.percentile(
        real, [50, PERCENTILE], weights=training.weights, method="inverted_cdf"
    )

    # The product is built just once, and the new parts' weights are then added to its arcs.
    product = replace(model, parts=(*model.parts, *(p.scaled(0) for p in (*gaps, later)))).machine
    table = product.table
    weights = product.weights + later.machine.weights.take(table.arcs_of(later.machine.table))
    # Endings are sought with no later vowel forgiven, or the best would be a run of schwas.
    endings = product.best_endings(_SYMBOLS)[table.next]
    endings[:, 0] = 0
    beginnings = WeightedAcceptor(table, weights).best_beginnings(_SYMBOLS)
    best = beginnings[:, None] + weights + endings  # (states, columns) the best word by each arc

    bans = []
    for part in gaps:
        own, arcs = part.machine, table.arcs_of(part.machine.table)
        least = np.full(own.weights.shape, np.inf)  # the best word by each of its own arcs
        np.minimum.at(least.reshape(-1), arcs.ravel(), best.ravel())
        is_gap, costs = (own.weights > 0) & np.isfinite(least), np.zeros(least.shape)
        wanted = line + graded * np.maximum(least[is_gap] - median, 0)
        costs[is_gap] = np.maximum(wanted - least[is_gap], 0) + _PAST
        bans.append(replace(part, machine=WeightedAcceptor(own.table, costs)))
        weights += costs.take(arcs)
    return replace(model, parts=(*model.parts, *bans, later)), WeightedAcceptor(table, weights)
