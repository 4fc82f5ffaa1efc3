"""Draws candidates of each template's shape until enough of them are close to it in score.

This is rejection sampling from the model, tempered for each template so that few draws are lost.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np

from fsa.arrays import Array, numbered, offsets, row_keys
from fsa.machines.readings import LazyProduct
from fsa.machines.weighted import WeightedAcceptor
from fsa.models.languages import avoiding, matching
from fsa.notation.constraints import Constraint
from fsa.words.batch import Batch
from maxent.stimuli.pairs import repairs
from maxent.stimuli.setting import Setting
from maxent.stimuli.shapes import Shape

_ROUNDS = 12
_SHARES = (2 / 3, 1 / 2, 1 / 3, 0)
_VIOLATORS = 40  # in a round; each has hundreds of neighbours to try


@dataclass
class Pool:
    """One template's candidates so far.

    Attributes:
        shape: The template.
        target: Its penalty.
        random: Its own source of chance, so that its matches do not depend on other templates.
        sharpness: The power of the model's probabilities that brings draws near that penalty.
        found: Each candidate, as in `Batch.strings`, with its penalty.
        partners: Each candidate's partner, if pairs are wanted.
    """

    shape: Shape
    target: float
    random: np.random.Generator
    sharpness: float = 1.0
    found: dict[str, float] = field(default_factory=dict)
    partners: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class MatchSearch:
    """The conditions that all the templates share. `match` describes each."""

    setting: Setting
    within: float
    keep: float | str | None
    require: list[str]
    forbid: list[str]
    contrast: Constraint | None

    def fill(self, pools: list[Pool], wanted: int) -> None:
        """Draw for each pool until it has so many candidates, or seems to have no more."""
        for number in range(_ROUNDS):
            if not (short := [p for p in pools if len(p.found) < wanted and p.target < np.inf]):
                return
            # Words that share much with a template have much the same neighbours, so go first.
            keep = _SHARES[number % len(_SHARES)] if self.keep is None else self.keep
            kept = [pool.shape.kept(keep, pool.random) for pool in short]
            if self.contrast is None:
                found = self._draw(short, kept, wanted * (4 + number))
                drawn = [(words, words[:, :0]) for words in found]
            else:
                violators = zip(self._draw(short, kept, _VIOLATORS), kept, strict=True)
                drawn = [repairs(self.setting, w, ~own, self.contrast) for w, own in violators]
            # All the pools' draws are scored and parsed together, which is much quicker.
            batch = Batch(np.concatenate([Batch.of_rows(words).labels for words, _ in drawn]))
            if len(batch):
                self._sort_out(short, drawn, batch)

    def _draw(self, pools: list[Pool], kept: list[Array], count: int) -> Iterator[Array]:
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
        for first, lattice, weights in self._product.compose(shapes, readings):
            some = pools[first : first + len(lattice)]
            tempered = weights * np.repeat([pool.sharpness for pool in some], lattice.sizes)
            paths = lattice.sample(tempered, count, [pool.random for pool in some])
            segments = self.setting.model.encoding.segment_labels[lattice.labels[paths.arcs]]
            sizes = np.bincount(paths.owners, paths.lengths, len(some)).astype(int)
            for pool, own in zip(some, np.split(segments, offsets(sizes)[1:-1]), strict=True):
                yield own.reshape(-1, len(pool.shape.segments) + 1)[:, :-1]

    def _sort_out(self, pools: list[Pool], drawn: list[tuple[Array, Array]], batch: Batch) -> None:
        """Add the draws that will do to their pools, and aim each pool's next draws better."""
        setting, counts = self.setting, [len(words) for words, _ in drawn]
        penalties = setting.penalties(batch)  # (words,)
        roles = [
            np.tile(np.append(p.shape.roles, 0), n) for p, n in zip(pools, counts, strict=True)
        ]
        fits = batch.count(setting.roles(batch) != np.concatenate(roles)) == 0
        fits &= abs(penalties - np.repeat([pool.target for pool in pools], counts)) <= self.within
        if self.contrast is not None:  # a repair may have undone what the draw made sure of
            symbols = setting.model.likeliest(setting.model.encoding.annotate(batch))
            for condition in self._conditions:
                fits &= ~condition.table.rejects(symbols)
        fits[fits] = ~setting.are_real(batch.take(np.flatnonzero(fits)))
        for pool, (words, partners), (first, last) in zip(
            pools, drawn, pairwise(offsets(np.array(counts))), strict=True
        ):
            scores, fit = penalties[first:last], fits[first:last]
            fit &= (words != pool.shape.segments).any(axis=1)
            found = Batch.of_rows(words[fit]).strings()
            pool.found.update(zip(found, scores[fit].tolist(), strict=True))
            if self.contrast is not None:
                pairs = zip(found, Batch.of_rows(partners[fit]).strings(), strict=True)
                pool.partners = dict(pairs) | pool.partners
            if len(scores := scores[np.isfinite(scores)]):
                # Newton's step: the mean penalty falls with the sharpness as fast as its variance.
                step = (scores.mean() - pool.target) / (scores.var() + 1)
                pool.sharpness += float(np.clip(step, -0.5, 0.5))

    @cached_property
    def _conditions(self) -> list[WeightedAcceptor]:
        encoding = self.setting.model.encoding
        required = [matching(encoding, pattern) for pattern in self.require]
        return required + [avoiding(encoding, pattern) for pattern in self.forbid]

    @cached_property
    def _product(self) -> LazyProduct:
        model = self.setting.model
        violating = [] if self.contrast is None else [matching(model.encoding, self.contrast)]
        return LazyProduct.of([*model.guards, *model.machines, *self._conditions, *violating])
