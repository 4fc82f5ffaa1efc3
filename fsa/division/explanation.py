"""Why a division has its probability: the cues that bear on it."""

from __future__ import annotations

import numpy as np

from fsa.arrays import Array
from fsa.division.best import BestDivisions
from fsa.division.candidates import Divisions
from fsa.division.cues import Cues
from fsa.division.values import Values
from fsa.models.grammar import Grammar
from fsa.models.model import Model
from fsa.tables import Columns


def cue_columns(
    divisions: Divisions,
    found: BestDivisions,
    subwords: Model | None,
    cues: Cues | None,
    weights: Array,
) -> tuple[Array, Columns]:
    """A row for each cue of each division, the heaviest first, or one empty row if it has none.

    A division's probability goes as exp(-Σ `penalty`) among those of its word.

    Returns:
        The division that each row belongs to; and `cue`, `value`, `weight` and `penalty`.
    """
    from scipy.sparse import csr_array, hstack

    names: list[str] = []
    blocks = []  # each of shape (candidates, cues)
    if isinstance(subwords, Grammar):
        names += subwords.labels
        weights = np.append(subwords.weights, weights)
        blocks.append(csr_array(edge_violations(subwords, divisions), dtype=float))
    if cues is not None:
        names += cues.names
        blocks.append(Values(cues, divisions).whole())
    shape = len(found.words), len(divisions)
    choices = csr_array((np.ones(len(found.members)), (found.members, found.candidates)), shape)
    totals = (choices @ hstack(blocks, format="csr")).tocoo()  # (divisions, cues)
    bare = np.setdiff1d(np.arange(len(found.words)), totals.row)
    rows, numbers = np.append(totals.row, bare), np.append(totals.col, np.full(len(bare), -1))
    values, weighed = np.append(totals.data, 0 * bare), np.append(weights, 0)[numbers]
    columns = {
        "cue": np.array([*names, ""], object)[numbers],
        "value": values,
        "weight": weighed,
        "penalty": values * weighed,
    }
    order = np.lexsort([-abs(columns["penalty"]), rows])
    return rows[order], {name: column[order] for name, column in columns.items()}


def edge_violations(grammar: Grammar, divisions: Divisions) -> Array:
    """Each candidate's violations, summed over its two sub-words: (candidates, constraints)."""
    counts = grammar.count(divisions.encoded_subwords(grammar.encoding))
    return counts[::2] + counts[1::2]
