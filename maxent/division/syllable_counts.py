"""Inventories of syllables and of their parts, by type, token and position, and their plot."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from fsa.arrays import Array
from fsa.division.syllables import POSITIONS, Categories
from fsa.errors import InputError, listing, notify, quote
from fsa.files import PathLike
from fsa.models.base import BaseModel
from fsa.pictures.plots import plot_stacks
from fsa.tables import Columns
from fsa.words.lexicon import Lexicon
from fsa.words.rows import report
from maxent.division.syllabification import Syllabified, as_syllabified

COUNTED = {
    "onsets": "onset",
    "codas": "coda",
    "nuclei": "nucleus",
    "shapes": "shape",
    "syllables": "syllable",
    "rimes": "rime",
    "weights": "weight",
    "stresses": "stress",
    "tones": "tone",
}
"""What can be counted, and the property of `Syllables` that each is."""
NOTHING = "∅"
"""How people are shown an empty onset or coda, which in a table is an empty cell."""
_NEED_A_NUCLEUS = "onsets", "codas", "nuclei", "rimes", "weights"
_OVERVIEW = "shapes", "onsets", "nuclei", "codas"


def check_counted(count: str | None) -> None:
    """Refuse what cannot be counted."""
    if count is not None and count not in COUNTED:
        raise InputError(f"`count` is one of {listing(COUNTED, 9)}, and not {quote(str(count))}")


def inventory(words: Syllabified, count: str) -> Columns:
    """The columns of `syllables` for a `count`, with the commonest kind first."""
    found, name = words.syllables, COUNTED[count]
    kinds: Categories = getattr(found, name)
    if count in ("stresses", "tones") and not any(kinds.names[i] for i in np.unique(kinds.codes)):
        raise InputError(f"the words show no {name}; choose another `count`", words.lexicon.source)
    kept = found.has_nucleus | (count not in _NEED_A_NUCLEUS)
    if not kept.all():
        notify(
            f"{(~kept).sum():,} of the marked syllables have no nucleus, and so are not "
            f"counted among the {count}: {words.lexicon.places(np.unique(found.owners[~kept]))}"
        )
    cells = (kinds.codes * len(POSITIONS) + found.position.codes)[kept]
    owners, shape = found.owners[kept], (len(kinds.names), len(POSITIONS))
    types = np.bincount(cells, minlength=np.prod(shape)).reshape(shape)  # (kinds, positions)
    totals = types.sum(axis=1).tolist()
    order = sorted(np.flatnonzero(totals).tolist(), key=lambda i: (-totals[i], kinds.names[i]))

    columns: Columns = {name: [kinds.names[i] for i in order]}
    columns |= _totals(types[order], "types", "share", "")
    frequencies = words.frequencies()
    if frequencies is not None:
        tokens = np.bincount(cells, frequencies[owners], np.prod(shape)).reshape(shape)
        is_whole = (frequencies % 1 == 0).all() and tokens.sum() < 2**53
        tokens = tokens.astype(np.int64) if is_whole else tokens
        columns |= _totals(tokens[order], "tokens", "token_share", "_tokens")
    examples = _examples(words, frequencies, kinds.codes[kept], owners)
    return columns | {"example": [examples[i] for i in order]}


def _totals(counts: Array, total: str, share: str, suffix: str) -> Columns:
    sums = counts.sum(axis=1)
    by_position = {name + suffix: column for name, column in zip(POSITIONS, counts.T, strict=True)}
    return {total: sums, share: sums / (sums.sum() or np.nan), **by_position}


def _examples(
    words: Syllabified, frequencies: Array | None, codes: Array, owners: Array
) -> dict[int, str]:
    """Under each code, the commonest word that has it, or else the shortest."""
    lexicon = words.lexicon
    typed = lexicon.typed or lexicon.words
    texts = [
        a or str(b) for a, b in zip(lexicon.spellings or [""] * len(typed), typed, strict=True)
    ]
    order = np.array(sorted(range(len(texts)), key=texts.__getitem__))
    rarities = np.zeros(len(texts)) if frequencies is None else -frequencies
    order = order[np.lexsort([words.syllables.words.lengths[order], rarities[order]])]
    best = np.full(codes.max() + 1, len(texts))
    np.minimum.at(best, codes, np.argsort(order)[owners])
    return {code: texts[order[rank]] for code, rank in enumerate(best) if rank < len(texts)}


def plot_syllables(
    words: Syllabified | Lexicon | Iterable[str],
    model: BaseModel | PathLike | None = None,
    count: str | None = None,
    most: int = 25,
) -> Any:
    """Bars for the commonest shapes, onsets, nuclei and codas, split by position in the word.

    Args:
        words: As in `syllables`. With frequencies, there are panels for tokens too.
        model: As in `syllables`.
        count: Plot only these, as in `syllables`.
        most: How many bars a panel may have.

    Returns:
        A matplotlib figure.

    Example:
        >>> figure = maxent.plot_syllables(["pa.ta", "pan.ta"], count="shapes")
    """
    check_counted(count)
    if most < 1:
        raise InputError("`most` must be at least 1")
    divided = as_syllabified(words, model)
    report(divided.lexicon, divided.problems)
    rows: dict[str, list[tuple[str, list[str], Array]]] = {}
    for kind in [count] if count else _OVERVIEW:
        table = inventory(divided, kind)
        names = np.array([name or NOTHING for name in table[COUNTED[kind]]], object)
        title = f"{kind}: the commonest {most} of {len(names):,}" if len(names) > most else kind
        for unit, suffix in ("types", ""), ("tokens", "_tokens"):
            if unit in table:
                shown = np.argsort(-table[unit], kind="stable")[:most]
                counts = np.column_stack([table[name + suffix] for name in POSITIONS])[shown]
                rows.setdefault(unit, []).append((title, names[shown].tolist(), counts))
    return plot_stacks([(*panel, unit) for unit in rows for panel in rows[unit]], POSITIONS)
