"""Nonce words that match templates in shape, in score and in neighbourhood."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal

import numpy as np

from fsa import limits
from fsa.arrays import Array, places_in_runs
from fsa.errors import InputError, listing, notify, quote
from fsa.files import PathLike
from fsa.models.grammar import Grammar
from fsa.models.model import Model
from fsa.notation.constraints import Constraint
from fsa.tables import Columns
from fsa.words.batch import Batch
from fsa.words.rows import prepared, results
from maxent.evaluation.neighbours import neighbourhood_density
from maxent.evaluation.old20 import old20
from maxent.phonotactics.training import Words
from maxent.stimuli.pairs import other_differences
from maxent.stimuli.search import MatchSearch, Pool
from maxent.stimuli.setting import Setting
from maxent.stimuli.shapes import Shape, read_keep

if TYPE_CHECKING:
    from pandas import DataFrame

Neighbours = tuple[float, float] | Literal["same"] | None
# Candidates for each match that is wanted: more where the neighbours will rule most of them out.
_CHOICE, _WIDE_CHOICE = 3, 40
_TEMPLATES_AT_ONCE = 2_000


def match(
    words: Iterable[str],
    count: int = 10,
    *,
    model: Model | PathLike | None = None,
    lexicon: Words | None = None,
    seed: int | None = None,
    within: float = 1.0,
    keep: float | str | None = None,
    neighbours: Neighbours = None,
    require: str | Iterable[str] | None = None,
    forbid: str | Iterable[str] | None = None,
    contrast: str | None = None,
) -> DataFrame:
    """Make nonce words that are like some templates.

    A match has its template's stress, tones, and sizes of onsets and codas, and is not in the
    lexicon. Of the candidates drawn, those nearest in penalty and in neighbours come first.

    Args:
        words: The templates. They may be spellings, for English or if `lexicon` has both.
        count: The matches for each.
        model: Draws and scores the words. By default English, or a trigram model of `lexicon`.
        lexicon: The real words, in transcription or in spelling. By default the CMU dictionary.
        seed: Makes the draw repeatable.
        within: How far a match's penalty may be from its template's.
        keep: The share of a template's segments to keep in place, or a part: `onset`, `rime`,
            `vowels`, `consonants`, `first-syllable` or `last-syllable`. By default a match may
            share up to two thirds of its template; with 0 it is drawn without regard to it.
        neighbours: The fewest and the most neighbours, or `same` for the template's number.
        require: A pattern that every match must have, or several.
        forbid: A pattern that none may have, or several.
        contrast: A constraint. Each match obeys it, and gets a `partner` that is one segment
            away and violates it once.

    Returns:
        `template` and `word`, with the `penalty`, `neighbours` and `old20` of each. A template
        that has no match, or cannot be read, keeps one row, with no word.

    Example:
        >>> words = ["pata", "taka", "kapa", "tapa", "paka"]
        >>> maxent.match(["pata"], 1, lexicon=words, seed=0, within=3, keep="rime").word[0][-1]
        'a'
    """
    if count < 1 or not within >= 0 or (seed is not None and seed < 0):
        raise InputError("`count` must be at least 1, and `within` and `seed` cannot be negative")
    if isinstance(neighbours, tuple) and neighbours[0] > neighbours[1]:
        raise InputError("no number is in the range of `neighbours`; put the smaller first")
    keep = read_keep(keep)
    setting = Setting.of(model, lexicon)
    given = prepared(words, setting.model.reader)
    if not len(given):
        raise InputError("there are no templates; give at least one word")
    limits.check(count, limits.MATCHES, "matches for one template", "ask for fewer")
    templates, problems = setting.attempt(given)
    read = np.delete(np.arange(len(given)), list(problems))  # (templates,): their places in `given`
    constraint = None if contrast is None else Constraint.of(contrast)
    required, forbidden = ([p] if isinstance(p, str) else list(p or ()) for p in (require, forbid))
    search = MatchSearch(setting, within, keep, required, forbidden, constraint)

    roles, targets = setting.roles(templates), setting.penalties(templates)
    seed, pools = int(np.random.default_rng(seed).integers(1 << 62)), []
    for start, end, target in zip(templates.starts, templates.ends, targets, strict=True):
        shape = Shape(templates.labels[start:end], roles[start:end])
        pools.append(Pool(shape, target, np.random.default_rng([seed, *shape.segments])))
    wanted = count * (_CHOICE if neighbours is None else _WIDE_CHOICE)
    at_once = max(1, _TEMPLATES_AT_ONCE * 40 // wanted)
    for first in range(0, len(pools), at_once):
        search.fill(pools[first : first + at_once], wanted)
    owners, found, own = _nearest(search, templates, pools, count, neighbours)

    owners = read[owners]
    counts = np.bincount(owners, minlength=len(given))
    if short := [
        f"{quote((given.typed or ())[i])} has {counts[i]}"
        for i in read.tolist()
        if counts[i] < count
    ]:
        notify(
            f"{len(short):,} of the templates have fewer than {count:,} matches: {listing(short)}; "
            "raise `within`, or loosen the conditions"
        )
    # A template with no match takes a last, empty row of what was found.
    empty = np.flatnonzero(counts == 0)
    order = np.argsort(np.append(owners, empty), kind="stable")
    rows, owners = np.minimum(order, len(owners)), np.append(owners, empty)[order]
    table: Columns = {}
    for name, column in found.items():
        if isinstance(column, list):
            table[name] = np.array([*column, ""], object)[rows].tolist()
        else:
            table[name] = np.append(column, np.nan)[rows] if len(empty) else column[rows]
        if name in own:
            values = np.full(len(given), np.nan) if problems else own[name]
            values[read] = own[name]
            table[f"template_{name}"] = values[owners]
    return results(given, table, problems, owners=owners, name="template")


def _nearest(
    search: MatchSearch, templates: Batch, pools: list[Pool], count: int, neighbours: Neighbours
) -> tuple[Array, Columns, Columns]:
    """Each pool's best candidates: their templates' indices, their columns, and the templates'."""
    setting = search.setting
    owners = np.repeat(np.arange(len(pools)), [len(pool.found) for pool in pools])  # (candidates,)
    words = Batch.of_strings(word for pool in pools for word in pool.found)
    penalties = np.array([penalty for pool in pools for penalty in pool.found.values()])
    targets = np.array([pool.target for pool in pools])
    both = Batch(np.append(templates.labels, words.labels))
    own, densities = np.split(neighbourhood_density(setting.lexicon, both), [len(templates)])

    # A quarter more neighbours counts as much as the whole width of the band of penalties.
    distances = abs(penalties - targets[owners]) / (search.within or 1)
    distances += abs(densities - own[owners]) / (1 + own[owners] / 4)
    low, high = (own[owners],) * 2 if neighbours == "same" else neighbours or (0, np.inf)
    keys = [distances]
    if search.contrast is not None:
        partners = Batch.of_strings(pool.partners[word] for pool in pools for word in pool.found)
        if isinstance(setting.model, Grammar):
            keys.append(other_differences(setting.model, words, partners, search.contrast))
    order = np.lexsort([*keys, owners])  # by template, and within each the best first
    order = order[((low <= densities) & (densities <= high))[order]]
    chosen = order[places_in_runs(owners[order]) < count]

    words = words.take(chosen)
    distant = old20(setting.lexicon, Batch(np.append(templates.labels, words.labels)))
    found: Columns = {
        "word": setting.spell(words),
        "penalty": penalties[chosen],
        "neighbours": densities[chosen],
        "old20": distant[len(templates) :],
    }
    if search.contrast is not None:
        partners = partners.take(chosen)
        found["partner"] = setting.spell(partners)
        found["partner_penalty"] = setting.penalties(partners)
        if isinstance(setting.model, Grammar):
            found["other_differences"] = keys[1][chosen]
    return (
        owners[chosen],
        found,
        {"penalty": targets, "neighbours": own, "old20": distant[: len(templates)]},
    )
