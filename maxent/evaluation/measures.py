"""The measures of the UCI Phonotactic Calculator, and neighbourhood density."""

from __future__ import annotations

from typing import Any

import numpy as np

from fsa.arrays import Array, Columns, frame
from fsa.errors import listing, notify
from fsa.models.alphabet import Alphabet
from fsa.segments.batch import Batch
from fsa.segments.inventory import Inventory
from fsa.segments.lexicon import Lexicon
from maxent.evaluation.neighbours import neighbourhood_density
from maxent.phonotactics.training import Words

_POSITIONS = 100  # the calculator smooths this many positions and no more


def measures(train: Words, test: Words) -> Any:
    """A DataFrame of the test words with the calculator's columns and `neighbourhood_density`.

    The `_freq_weighted` columns weigh each training word by ln(frequency), and are left out if
    there are no frequencies. `uni_prob` and `bi_prob` are natural logs.
    """
    return frame(measure_columns(train, test))


def measure_columns(train: Words, test: Words) -> Columns:
    """`measures` as plain columns."""
    given, lexicon = Lexicon.of(test), Lexicon.of(train).spaced()
    words = (
        given
        if " " in "".join(given.words) or lexicon.segments >= given.segments
        else given.spaced()
    )
    unseen = sorted(words.segments - lexicon.segments)
    if unseen:
        notify(f"the training words never use {listing(unseen)}; words with them get -inf")
    alphabet = Alphabet.of(Inventory.of([*sorted(lexicon.segments), *unseen]))
    known, batch = alphabet.segments(lexicon), alphabet.segments(words)
    weightings = {"": np.ones(len(lexicon))} | _log_frequencies(lexicon)
    columns: Columns = {"word": given.words, "word_len": batch.lengths}
    size, width = len(lexicon.segments), len(alphabet.inventory) + 1
    for family in _Family.all(known, batch, size, width):
        for smoothed in "", "_smoothed":
            for weighted, weights in weightings.items():
                columns[family.name + weighted + smoothed] = family.scores(weights, bool(smoothed))
    return columns | {"neighbourhood_density": neighbourhood_density(known, batch)}


def _log_frequencies(lexicon: Lexicon) -> dict[str, Array]:
    if lexicon.frequencies is None:
        return {}
    frequencies = lexicon.weights("token")
    zero, low, one = (int(n.sum()) for n in (frequencies == 0, frequencies < 1, frequencies == 1))
    if low or one:
        notify(
            f"weighting by ln(frequency) drops the {one:,} training words of frequency 1 and "
            f"subtracts the {low - zero:,} below 1"
            + (
                f"; the {zero:,} of frequency 0 have no logarithm and are dropped too"
                if zero
                else ""
            )
        )
    return {"_freq_weighted": np.log(np.where(frequencies > 0, frequencies, 1))}


class _Family:
    """One kind of event, an outcome in a context, counted in training and looked up in test."""

    def __init__(self, name: str, train: Batch, test: Batch, size: int, width: int) -> None:
        self.name, self._words = name, len(test)
        self._outcomes = {"bi_prob": size + 1, "pos_bi_score": size**2}.get(name, size)
        (self._train, contexts, cells, _), (self._test, asked, wanted, seen) = (
            self._events(batch, size, width) for batch in (train, test)
        )
        self._contexts, self._asked, self._seen = contexts, asked, seen
        keys, self._cells = np.unique(cells, return_inverse=True)
        places = np.minimum(np.searchsorted(keys, wanted), len(keys))
        self._wanted = np.where(np.append(keys, -1)[places] == wanted, places, len(keys))
        self._count = len(keys) + 1

    @classmethod
    def all(cls, *arguments: Any) -> list[_Family]:
        names = "uni_prob", "bi_prob", "pos_uni_score", "pos_bi_score"
        return [cls(name, *arguments) for name in names]

    def _events(self, batch: Batch, size: int, width: int) -> tuple[Array, Array, Array, Array]:
        """Each event's word, context and cell, and whether its segments are known from training."""
        labels, depths = batch.labels, batch.depths
        before = np.roll(batch.labels, 1) * ("bi" in self.name)
        contexts = depths if self.name.startswith("pos") else before
        kept = np.full(len(labels), True) if self.name == "bi_prob" else labels > 0
        if self.name == "pos_bi_score":
            kept &= depths > 0
        cells = (contexts * width + before) * width + labels
        seen = np.maximum(before, labels) <= size
        return batch.owners[kept], contexts[kept], cells[kept], seen[kept]

    def scores(self, weights: Array, smoothed: bool) -> Array:
        positional = self.name.startswith("pos")
        added = smoothed * (self._asked < _POSITIONS if positional else 1.0)
        counts = np.bincount(self._cells, weights[self._train], self._count)[self._wanted]
        totals = np.bincount(self._contexts, weights[self._train], self._asked.max(initial=0) + 1)
        with np.errstate(divide="ignore", invalid="ignore"):
            shares = (counts + added * self._seen) / (totals[self._asked] + added * self._outcomes)
            shares = np.where(self._seen & ((counts != 0) | (added > 0)), shares, 0)
            terms = shares if positional else np.log(shares)
        return np.bincount(self._test, terms, self._words) + float(positional)
