"""Nonce words that match templates in shape, in score and in neighbourhood."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from fsa import limits, progress
from fsa.errors import InputError, listing, notify, plural, quote
from fsa.files import PathLike
from fsa.models.model import Model
from fsa.tables import Columns
from fsa.words.batch import Batch
from fsa.words.lexicon import Lexicon, as_lexicon
from fsa.words.rows import prepared, results, with_empty_rows
from maxent.evaluation.old20 import old20
from maxent.phonotactics.training import Words
from maxent.stimuli.choice import Choice, Neighbours, choose
from maxent.stimuli.pairs import Pairing
from maxent.stimuli.search import MatchSearch, Pool
from maxent.stimuli.setting import Setting
from maxent.stimuli.shapes import Shape, read_keep

if TYPE_CHECKING:
    from pandas import DataFrame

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
    differ: str | None = None,
    exclude: Words | Iterable[Words] = (),
) -> DataFrame:
    """Make nonce words that are like some templates.

    A match has its template's stress, tones, and sizes of onsets and codas. It is not in the
    lexicon, nor a near homophone or a regular inflection of a word that is. Of the candidates
    drawn, those nearest in penalty and in neighbours come first. No word is given twice.

    Args:
        words: The templates. They may be spellings: for English, if `lexicon` has both, or if
            they are a `Lexicon` with a `speller`.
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
        contrast: A constraint. Each match obeys it, and gets a `partner` that violates it once, by
            the change of one segment in the fewest features.
        differ: A feature. Each match gets a `partner` that differs in it, in one segment.
        exclude: More words to treat as real, in transcription or in spelling; or several lists.

    Returns:
        `template` and `word`, with the `penalty`, `neighbours` and `old20` of each. A template
        that has no match, or cannot be read, keeps one row, with no word. Pairs also have
        `partner`, `partner_penalty`, and the `position`, `segment`, `partner_segment` and
        `features` in which they differ. With a speller there are `spelling` and `read_back`, and
        words that are read back as meant come first. For spelled templates, `template_sounds` and
        `template_found` are the `transcription` and `found` of `score`.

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
    listed = as_lexicon(words)
    setting = Setting.of(model, lexicon).spelled_by(listed.speller).excluding(_lists(exclude))
    given = setting.pronounced(prepared(listed, setting.model.reader))
    if not len(given):
        raise InputError("there are no templates; give at least one word")
    limits.check(count, limits.MATCHES, "matches for one template", "ask for fewer")
    templates, targets, problems = setting.attempt(given)
    read = np.delete(np.arange(len(given)), list(problems))  # (templates,): their places in `given`
    # Templates compete for words, so they go in an order of their own and not in the user's.
    typed = [(given.typed or ())[i] for i in read.tolist()]
    keys = list(zip(templates.strings(), typed, strict=True))
    order = np.array(sorted(range(len(keys)), key=keys.__getitem__))
    templates, targets, read = templates.take(order), targets[order], read[order]
    required, forbidden = ([p] if isinstance(p, str) else list(p or ()) for p in (require, forbid))
    pairing = Pairing.of(setting, contrast, differ)
    search = MatchSearch(setting, within, keep, required, forbidden, pairing)

    roles = setting.roles(templates)
    seed, pools = int(np.random.default_rng(seed).integers(1 << 62)), []
    for start, end, target in zip(templates.starts, templates.ends, targets, strict=True):
        shape = Shape(templates.labels[start:end], roles[start:end])
        pools.append(Pool(shape, target, np.random.default_rng([seed, *shape.segments])))
    choice = _found(search, templates, pools, count, neighbours)
    found, own = _columns(search, templates, choice)
    own["penalty"] = targets

    owners = read[choice.owners]
    counts = np.bincount(owners, minlength=len(given))
    if short := [
        f"{quote((given.typed or ())[i])} has {counts[i]}"
        for i in sorted(read.tolist())
        if counts[i] < count
    ]:
        some = plural(len(short), "template has", "of the templates have")
        notify(
            f"{some} fewer than {plural(count, 'match', 'matches')}: {listing(short)}; "
            "raise `within`, or loosen the conditions"
        )
    owners, found = with_empty_rows(owners, found, np.flatnonzero(counts == 0))
    table: Columns = {}
    for name, column in found.items():
        table[name] = column
        if name in own:
            values = np.full(len(given), np.nan) if problems else np.empty_like(own[name])
            values[read] = own[name]
            table[f"template_{name}"] = values[owners]
    for name in table.keys() & {"spelling", "partner_spelling"}:  # as with German nouns
        is_title = [row in given.sources and listed.words[row].istitle() for row in owners.tolist()]
        cells = zip(table[name], is_title, strict=True)
        table[name] = [_capitalized(text, setting) if title else text for text, title in cells]
    if given.sources:  # under headings that no reader will take for those of the matches
        said = [given.words[row] if row in given.sources else "" for row in owners.tolist()]
        sources = [given.sources.get(row, "") for row in owners.tolist()]
        table |= {"template_sounds": said, "template_found": sources}
    return results(replace(given, sources={}), table, problems, owners=owners, name="template")


def _lists(exclude: Words | Iterable[Words]) -> list[Lexicon]:
    """The lists of words to exclude, whether one was given or several."""
    is_one = isinstance(exclude, Lexicon | os.PathLike) or hasattr(exclude, "iloc")
    items: list[Any] = [exclude] if is_one else list(exclude)
    if isinstance(exclude, str) or not all(isinstance(item, Iterable) for item in items):
        raise InputError("`exclude` takes lists of words; read a file with fsa.read_lexicon(path)")
    words = [item for item in items if isinstance(item, str)]
    lists = [item for item in items if not isinstance(item, str)]
    return [lexicon for lexicon in map(as_lexicon, [*lists, words]) if len(lexicon)]


def _found(
    search: MatchSearch, templates: Batch, pools: list[Pool], count: int, neighbours: Neighbours
) -> Choice:
    """Draw and choose, and draw on for any template that is left with too few."""
    wanted = count * (_CHOICE if neighbours is None else _WIDE_CHOICE)
    at_once, short = max(1, _TEMPLATES_AT_ONCE * 40 // wanted), pools
    while True:
        for first in range(0, len(short), at_once):
            progress.report(
                f"drawing words for template {first + 1:,} of {len(short):,}", first / len(short)
            )
            search.fill(short[first : first + at_once], wanted, exhaust=short is not pools)
        choice = choose(search, templates, pools, count, neighbours)
        counts = np.bincount(choice.owners, choice.are_faultless, len(pools))
        short = [p for p, n in zip(pools, counts, strict=True) if n < count and not p.is_spent]
        if not short or neighbours is not None:  # a wide choice has had its share of draws
            return choice


def _columns(search: MatchSearch, templates: Batch, choice: Choice) -> tuple[Columns, Columns]:
    """The columns of the matches, and those of the templates."""
    setting, words, partners = search.setting, choice.words, choice.partners
    distant = old20(setting.lexicon, Batch(np.append(templates.labels, words.labels)))
    found: Columns = {
        "word": setting.spell(words),
        **_spellings(setting, words),
        "penalty": choice.penalties,
        "neighbours": choice.neighbours,
        "old20": distant[len(templates) :],
    }
    if search.pairing is not None:
        found["partner"] = setting.spell(partners)
        found |= _spellings(setting, partners, "partner_")
        found["partner_penalty"] = setting.penalties(partners)
        if (others := search.pairing.other_differences(words, partners)) is not None:
            found["other_differences"] = others
        found |= search.pairing.described(words, partners)
    return found, {"neighbours": choice.template_neighbours, "old20": distant[: len(templates)]}


def _spellings(setting: Setting, words: Batch, prefix: str = "") -> Columns:
    spelled = setting.orthography
    return spelled.columns(words.spell(setting.model.inventory.segments), prefix) if spelled else {}


def _capitalized(spelling: str, setting: Setting) -> str:
    is_dotted = setting.speller and setting.speller.dictionary.dotless and spelling[:1] == "i"
    return ("İ" if is_dotted else spelling[:1].title()) + spelling[1:]
