"""Draws candidates of each template's shape until enough of them are close to it in score.

This is rejection sampling from the model, tempered for each template so that few draws are lost.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from fsa.arrays import Array, numbered, offsets, row_keys
from fsa.machines.readings import LazyProduct
from fsa.machines.weighted import WeightedAcceptor
from fsa.models.languages import avoiding, matching
from fsa.notation.constraints import Constraint
from fsa.notation.encoding import Encoding
from fsa.words.batch import Batch
from maxent.stimuli.pairs import Pairing, best_of_each
from maxent.stimuli.setting import Setting
from maxent.stimuli.shapes import Shape

_ROUNDS = 12
_SHARES = (2 / 3, 1 / 2, 1 / 3, 0)
_PARTNER_BAND = 3  # times `within`; few short words have two nonce forms in one narrow band
_VIOLATORS = 40  # in a round; each has hundreds of neighbours to try


class Partner(NamedTuple):
    """A candidate's partner, as in `Batch.strings`. Pairs of a lower `cost` are chosen first."""

    word: str
    penalty: float
    cost: float


@dataclass
class Pool:
    """One template's candidates so far.

    Attributes:
        shape: The template.
        target: Its penalty.
        random: Its own source of chance, so that its candidates do not depend on other templates.
        sharpness: The power of the model's probabilities that brings draws near that penalty.
        rounds: How many times it has been drawn for.
        found: Each candidate, as in `Batch.strings`, with its penalty.
        partners: Each candidate's partner, if pairs are wanted.
    """

    shape: Shape
    target: float
    random: np.random.Generator
    sharpness: float = 1.0
    rounds: int = 0
    found: dict[str, float] = field(default_factory=dict)
    partners: dict[str, Partner] = field(default_factory=dict)

    @property
    def is_spent(self) -> bool:
        """Whether nothing more will be drawn for it."""
        return self.rounds == _ROUNDS or self.target == np.inf

    def has(self, wanted: int) -> bool:
        """Whether it has so many candidates. Of pairs, only those of its least cost count."""
        costs = [partner.cost for partner in self.partners.values()]
        return (costs.count(min(costs)) if costs else len(self.found)) >= wanted


@dataclass(frozen=True, eq=False)
class MatchSearch:
    """The conditions that all the templates share. `match` describes each."""

    setting: Setting
    within: float
    keep: float | str | None
    require: list[str]
    forbid: list[str]
    pairing: Pairing | None

    def fill(self, pools: list[Pool], wanted: int, exhaust: bool = False) -> None:
        """Draw until each pool has so many candidates or is spent. With `exhaust`, until spent."""
        for number in range(_ROUNDS):
            due = (pool for pool in pools if pool.rounds == number and not pool.is_spent)
            if not (short := [pool for pool in due if exhaust or not pool.has(wanted)]):
                continue
            # Words that share much with a template have much the same neighbours, so go first.
            keep = _SHARES[number % len(_SHARES)] if self.keep is None else self.keep
            kept = [pool.shape.kept(keep, pool.random) for pool in short]
            # Even one match may need many draws, as most that suit a short template are real.
            count = max(wanted * (4 + number), 2**number // 2)
            drawn = list(self._draw(self._product, short, kept, count))
            fitting = self._sort_out(short, drawn)
            if self.pairing is not None and self.pairing.contrast is not None:
                # Few of those are one change from violating a narrow constraint, but repairs are.
                violators = zip(
                    self._draw(self._violating, short, kept, _VIOLATORS), kept, strict=True
                )
                drawn = [self.pairing.repairs(words, ~own) for words, own in violators]
                fitting = [
                    (np.concatenate([one[0], other[0]]), np.append(one[1], other[1]))
                    for one, other in zip(fitting, self._sort_out(short, drawn, True), strict=True)
                ]
            if self.pairing is not None:
                free = [~own | (self.keep is None) for own in kept]
                fitting = self._pair(self.pairing, short, fitting, free)
            for pool, (words, penalties) in zip(short, fitting, strict=True):
                found = Batch.of_rows(words).strings()
                pool.found.update(zip(found, penalties.tolist(), strict=True))
                pool.rounds += 1

    def _draw(
        self, product: LazyProduct, pools: list[Pool], kept: list[Array], count: int
    ) -> Iterator[Array]:
        """For each pool, (words, places) segments drawn from the lattice of its shape's words."""
        is_share = not isinstance(self.keep, str) and bool(self.keep)
        classes = [
            pool.shape.classes(self.setting, own, is_share)
            for pool, own in zip(pools, kept, strict=True)
        ]
        # Each distinct class is a code, so that a shape is a word that leaves every place open.
        places = np.concatenate(classes)  # (all the shapes' places, labels)
        codes, examples = numbered(row_keys(places))
        readings = [[0], *(np.flatnonzero(members).tolist() for members in places[examples])]
        shapes = Batch(np.insert(codes + 1, offsets(np.array(list(map(len, classes))))[1:], 0))
        for first, lattice, weights in product.compose(shapes, readings):
            some = pools[first : first + len(lattice)]
            tempered = weights * np.repeat([pool.sharpness for pool in some], lattice.sizes)
            paths = lattice.sample(tempered, count, [pool.random for pool in some])
            segments = self.setting.model.encoding.segment_labels[lattice.labels[paths.arcs]]
            sizes = np.bincount(paths.owners, paths.lengths, len(some)).astype(int)
            for pool, own in zip(some, np.split(segments, offsets(sizes)[1:-1]), strict=True):
                yield own.reshape(-1, len(pool.shape.segments) + 1)[:, :-1]

    def _sort_out(
        self, pools: list[Pool], drawn: list[Array], repaired: bool = False
    ) -> list[tuple[Array, Array]]:
        """Each pool's draws that will do, with their penalties. Its next draws are aimed better."""
        # All the pools' draws are scored and parsed together, which is much quicker.
        batch, runs = _joined(drawn)
        if not len(batch):
            return [(words, np.zeros(0)) for words in drawn]
        penalties = self.setting.penalties(batch)  # (words,)
        fits = self._are_like(pools, drawn, batch, penalties, self.within)
        if repaired:
            fits &= self._meet(batch)  # a repair may have undone what the draw made sure of
        fits[fits] = ~self.setting.are_real(batch.take(np.flatnonzero(fits)))
        fitting = []
        for pool, words, run in zip(pools, drawn, runs, strict=True):
            scores, fit = penalties[run], fits[run] & (words != pool.shape.segments).any(axis=1)
            fitting.append((words[fit], scores[fit]))
            if not repaired and len(scores := scores[np.isfinite(scores)]):
                # Newton's step: the mean penalty falls with the sharpness as fast as its variance.
                step = (scores.mean() - pool.target) / (scores.var() + 1)
                pool.sharpness += float(np.clip(step, -0.5, 0.5))
        return fitting

    def _pair(
        self,
        pairing: Pairing,
        pools: list[Pool],
        fitting: list[tuple[Array, Array]],
        free: list[Array],
    ) -> list[tuple[Array, Array]]:
        """Give the pools their words' partners, and keep the words that have one.

        A word whose smallest change is a real word gets no partner, rather than a remoter one.
        """
        nearest = [
            pairing.nearest(words, places, self._meet)
            for (words, _), places in zip(fitting, free, strict=True)
        ]
        changed = [partners for partners, _, _ in nearest]
        batch, runs = _joined(changed)
        if not len(batch):
            return [(words[:0], own[:0]) for words, own in fitting]
        penalties, texts = self.setting.penalties(batch), batch.strings()
        fits = np.isfinite(penalties) & ~self.setting.are_real(batch)
        if pairing.contrast is None:  # a partner with nothing to violate must be a fair match too
            fits &= self._are_like(pools, changed, batch, penalties, _PARTNER_BAND * self.within)
        paired = []
        for pool, (words, own), (_, owners, costs), run in zip(
            pools, fitting, nearest, runs, strict=True
        ):
            scores, rows = penalties[run], np.flatnonzero(fits[run])
            rows = rows[best_of_each(owners[rows], abs(scores - own[owners])[rows])]
            words, own = words[owners[rows]], own[owners[rows]]
            for word, row in zip(Batch.of_rows(words).strings(), rows.tolist(), strict=True):
                partner = Partner(texts[run.start + row], scores[row], costs[row])
                pool.partners.setdefault(word, partner)
            paired.append((words, own))
        return paired

    def _are_like(
        self, pools: list[Pool], drawn: list[Array], batch: Batch, penalties: Array, within: float
    ) -> Array:
        """Whether each drawn word, also in the batch, is like its template in shape and penalty."""
        roles = [
            np.tile(np.append(pool.shape.roles, 0), len(words))
            for pool, words in zip(pools, drawn, strict=True)
        ]
        targets = np.repeat([pool.target for pool in pools], list(map(len, drawn)))
        fits = batch.count(self.setting.roles(batch) != np.concatenate(roles)) == 0
        return fits & (abs(penalties - targets) <= within)

    def _meet(self, words: Batch) -> Array:
        """Whether each word has the required patterns, and lacks the forbidden ones."""
        fits = np.ones(len(words), bool)
        if self._conditions:
            symbols = self.setting.symbols(words)
            for condition in self._conditions:
                fits &= ~condition.table.rejects(symbols)
        return fits

    @cached_property
    def _conditions(self) -> list[WeightedAcceptor]:
        encoding = self.setting.model.encoding
        required = [matching(encoding, pattern) for pattern in self.require]
        return required + [avoiding(encoding, pattern) for pattern in self.forbid]

    @cached_property
    def _product(self) -> LazyProduct:
        """The model with the conditions, and with any constraint obeyed."""
        return self._with_contrast(avoiding)

    @cached_property
    def _violating(self) -> LazyProduct:
        return self._with_contrast(matching)

    def _with_contrast(
        self, machine: Callable[[Encoding, Constraint], WeightedAcceptor]
    ) -> LazyProduct:
        model = self.setting.model
        contrast = None if self.pairing is None else self.pairing.contrast
        own = [] if contrast is None else [machine(model.encoding, contrast)]
        return LazyProduct.of([*model.guards, *model.machines, *self._conditions, *own])


def _joined(groups: list[Array]) -> tuple[Batch, list[slice]]:
    """Groups of (words, places) segments as one batch, and where each group's words are in it."""
    bounds = offsets(np.array(list(map(len, groups)))).tolist()
    batch = Batch(np.concatenate([Batch.of_rows(words).labels for words in groups]))
    return batch, [slice(*pair) for pair in pairwise(bounds)]
