"""Ranks each template's candidates, and shares them out so that no word is given twice."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from fsa.arrays import Array, offsets, places_in_runs
from fsa.words.batch import Batch
from maxent.evaluation.neighbours import neighbourhood_density
from maxent.stimuli.search import MatchSearch, Pool

Neighbours = tuple[float, float] | Literal["same"] | None


class Choice(NamedTuple):
    """The matches, by template and with each one's best first.

    Attributes:
        owners: (matches,) The index of each one's template.
        words: The matches.
        partners: Their partners, or no words.
        penalties: (matches,)
        neighbours: (matches,)
        template_neighbours: (templates,)
        are_faultless: (matches,) Whether each has a faultless spelling, or there is no speller.
    """

    owners: Array
    words: Batch
    partners: Batch
    penalties: Array
    neighbours: Array
    template_neighbours: Array
    are_faultless: Array


def choose(
    search: MatchSearch, templates: Batch, pools: list[Pool], count: int, neighbours: Neighbours
) -> Choice:
    """Up to `count` of each pool's candidates. Earlier pools have the first pick in each turn."""
    setting, pairing, unit = search.setting, search.pairing, search.within or 1
    owners = np.repeat(np.arange(len(pools)), [len(pool.found) for pool in pools])  # (candidates,)
    words = Batch.of_strings(word for pool in pools for word in pool.found)
    penalties = np.array([penalty for pool in pools for penalty in pool.found.values()])
    targets = np.array([pool.target for pool in pools])[owners]
    both = Batch(np.append(templates.labels, words.labels))
    own, densities = np.split(neighbourhood_density(setting.lexicon, both), [len(templates)])

    # A quarter more neighbours counts as much as the whole width of the band of penalties.
    distances = abs(penalties - targets) / unit
    distances += abs(densities - own[owners]) / (1 + own[owners] / 4)
    paired = [pool.partners[word] for pool in pools for word in pool.found if pairing]
    partners, keys = Batch.of_strings(partner.word for partner in paired), []
    if pairing is not None:
        if pairing.contrast is None:
            distances += abs(np.array([partner.penalty for partner in paired]) - targets) / unit
        if (others := pairing.other_differences(words, partners)) is not None:
            keys.append(others)
        keys.append(np.array([partner.cost for partner in paired]))
    low, high = (own[owners],) * 2 if neighbours == "same" else neighbours or (0, np.inf)
    is_allowed = (low <= densities) & (densities <= high)
    sides = [words] if pairing is None else [words, partners]
    forms = list(zip(*map(setting.vocabulary.keys, sides), strict=True))
    sizes = np.bincount(owners[is_allowed], minlength=len(pools))

    # Spelling is slow. So a word is taken to have a faultless one, until it is chosen and tried.
    faults = np.zeros((len(sides), len(words)), int)
    is_tried = np.full(len(words), setting.orthography is None)
    for ahead in itertools.count():
        ranked = np.lexsort(
            [distances, faults.sum(axis=0), *keys, owners]
        )  # each template's best first
        ranked = ranked[is_allowed[ranked]]
        taken = set(setting.vocabulary.keys(templates))
        chosen = ranked[_in_turns([forms[i] for i in ranked.tolist()], sizes, count, taken)]
        if setting.orthography is None or not len(new := chosen[~is_tried[chosen]]):
            break
        # A template that keeps losing words tries ever more of its next ones at once.
        waiting = ranked[~is_tried[ranked] & np.isin(owners[ranked], owners[new])]
        new = np.union1d(new, waiting[places_in_runs(owners[waiting]) < 3 ** min(ahead, 9)])
        is_tried[new] = True
        for side, own_faults in zip(sides, faults, strict=True):
            texts = side.take(new).spell(setting.model.inventory.segments)
            own_faults[new] = setting.orthography.faults(texts)
    partners = partners if pairing is None else partners.take(chosen)
    if pairing is not None and pairing.contrast is not None:  # a violation may have no spelling
        faults = faults[:1]
    measures = penalties[chosen], densities[chosen], own, faults[:, chosen].sum(axis=0) == 0
    return Choice(owners[chosen], words.take(chosen), partners, *measures)


def _in_turns(forms: list[tuple[str, ...]], sizes: Array, count: int, taken: set[str]) -> list[int]:
    """The candidates that runs of these sizes get, if each in turn takes its first that is free."""
    bounds, chosen = offsets(sizes).tolist(), []
    queues: list[Iterator[int]] = list(map(iter, map(range, bounds, bounds[1:])))
    for _ in range(count):
        for queue in queues:
            for index in queue:
                if taken.isdisjoint(forms[index]):
                    taken.update(forms[index])
                    chosen.append(index)
                    break
    return sorted(chosen)
