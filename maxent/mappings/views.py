"""The phonotactic learner's search, on a tier of segments with or without a kind of boundary."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fsa.arrays import Array
from fsa.mappings.edits import Edits
from fsa.mappings.environments import visible
from fsa.notation.constraints import Tier
from fsa.notation.encoding import Encoding
from fsa.notation.parser import segment_set
from fsa.words.batch import Batch
from fsa.words.lexicon import Lexicon
from maxent.induction.search import TierSearch
from maxent.mappings.preferences import PreferenceGain, by_presence, familiarity, oddities, quoted
from maxent.phonotactics.training import Training

ANY = 0  # the class that heads every list
_MARKS, _EDGES = "<mark>", "<edge>"  # features that make classes of boundaries, without and with #
_SEGMENT_SIZE = 2  # naming one segment is as simple as giving so many features
_SCALE = 4.0  # counts are magnified for the search, whose price of a feature suits a lexicon


class TierView:
    """What a constraint can see, and the search among the classes of that.

    Args:
        edits: The symbols.
        words: Typical words.
        tier: The segments that are seen.
        marks: (labels,) The boundaries that are seen.
        longest: The most classes in a sequence.
    """

    def __init__(self, edits: Edits, words: Batch, tier: Tier, marks: Array, longest: int) -> None:
        self.edits, self.tier, self.marks = edits, tier, marks
        symbols = edits.symbols
        self.seen = np.where(edits.marks, marks, tier.members(symbols))
        if marks.any():
            symbols = symbols.with_feature(_MARKS, marks).with_feature(
                _EDGES, marks | symbols.boundary
            )
        training = Training(Lexicon([]), Encoding.of(symbols), words, np.ones(len(words)))
        listed = replace(
            tier,
            criteria=segment_set(symbols.members(self.seen)),
            features=tuple(sorted(tier.features or symbols.features, key=familiarity)),
        )
        # With so many positions, the gain takes violations as Poisson.
        criterion = PreferenceGain(positions=1e9, symbols=symbols)
        self.search = TierSearch(training, listed, longest, not marks.any(), criterion)
        self._sizes = self.search.classes.sizes + oddities(self.search.classes, symbols)

    def tabulated(
        self, entries: Sequence[tuple[list[Array], Array]]
    ) -> dict[int, tuple[Array, Array]]:
        """Lost and gained counts of each length, from the label in each place and the amounts."""
        counts = {}
        for length in range(1, len(entries[0][0]) + 1):
            groups = self.search.groups[length]
            both = np.zeros((2, *(groups.max() + 1,) * length))
            for table, (places, amounts) in zip(both, entries, strict=True):
                np.add.at(table, tuple(groups[labels] for labels in places[:length]), amounts)
            counts[length] = both[0], both[1]
        return counts

    def best(
        self, counts: dict[int, tuple[Array, Array]], most: int, length: int | None = None
    ) -> list[tuple[tuple[int, ...], float]]:
        """The few best sequences of each length, or of one, with their gains."""
        lost, gained = (
            {n: (_SCALE * both[i]).astype(np.float32) for n, both in counts.items()} for i in (0, 1)
        )
        if self.marks.any():
            # What has no boundary in it is for the view that sees none.
            for size in gained:
                inner = np.setdiff1d(self.search.groups[size][self.seen & ~self.marks], [0])
                gained[size][np.ix_(*[inner] * size)] = 0
        self.search.tried = set()
        found = [c for c in self.search.contrasting(lost, gained) if c.merit > 0]
        return [
            (candidate.classes, candidate.merit / _SCALE)
            for size in ([length] if length else counts)
            for candidate in [c for c in found if len(c.classes) == size][:most]
        ]

    def name(self, index: int) -> str:
        """A class in the notation: by its features, or by its members where that is plainer."""
        name, members = self.search.classes.names[index], self.search.classes.members[index]
        others = self.seen & ~members & ~self.edits.symbols.boundary
        by_features = _MARKS not in name and _EDGES not in name
        if by_features and (self.search.classes.sizes[index] < 2 or not self._is_lone(index)):
            return by_presence(name, members, self.seen, self.edits.symbols)
        names = self.edits.symbols.members
        if others.sum() < members.sum() and not members[0]:
            return "{^" + segment_set(names(others), ",")[1:]
        if members.sum() > 1:
            return segment_set(names(members), ",")
        return quoted(names(members)[0])

    def complexity(self, classes: Sequence[int]) -> float:
        """How much there is to say in a sequence of classes, in features."""
        sizes = self._sizes
        said = (
            min(sizes[i], _SEGMENT_SIZE + 0.1) if self._is_lone(i) else sizes[i] for i in classes
        )
        return float(sum(said)) + 0.5 * (len(classes) - 1)

    def is_everything(self, index: int) -> bool:
        """Whether a class holds every segment."""
        return bool(self.search.classes.members[index, 1 : self.edits.segments + 1].all())

    def is_needed(self, text: str) -> bool:
        """Whether a pattern names the boundaries that are seen here, and so sees them too."""
        return not self.marks.any() or bool(
            (visible(text, self.tier, self.edits) & self.marks).any()
        )

    def _is_lone(self, index: int) -> bool:
        """Whether a class is one segment that its name picks out, or all but one."""
        members, symbols = self.search.classes.members[index], self.edits.symbols
        for chosen in members, self.seen & ~members & ~symbols.boundary:
            if chosen.sum() == 1 and not chosen[0]:
                name = symbols.members(chosen)[0]
                return len(symbols.variants[name]) == 1 and not re.search(r'[,{}"/^]', name)
        return False
