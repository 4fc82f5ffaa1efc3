"""A lexicon made ready for fitting: its encoding, its words as symbols, and their weights."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from fsa.arrays import Array
from fsa.formats.inventories import Features as Features
from fsa.formats.inventories import Rules, with_encoding
from fsa.machines.counted import CountedAcceptor
from fsa.machines.sums import check_length
from fsa.notation.encoding import Encoding
from fsa.words.batch import Batch
from fsa.words.lexicon import Lexicon, Weighting
from maxent.phonotactics.counts import ngram_counts

Words = Lexicon | Iterable[str]


@dataclass(frozen=True, eq=False)
class Training:
    """Words as an encoding's symbols, each with how much it counts."""

    lexicon: Lexicon
    encoding: Encoding
    batch: Batch
    weights: Array

    @classmethod
    def of(
        cls,
        words: Words,
        features: Features,
        weighting: Weighting,
        syllables: bool = False,
        rules: Rules = None,
        **options: bool,
    ) -> Training:
        """Encode a lexicon, by the encoding that `with_encoding` chooses with these arguments."""
        lexicon, encoding = with_encoding(words, features, syllables, rules, **options)
        return cls(lexicon, encoding, encoding.encode_lexicon(lexicon), lexicon.weights(weighting))

    def sorted(self) -> Training:
        """The words in an order that is not the list's, so that their sums round in one way.

        A search that stops short of the optimum, as L-BFGS does, would magnify the difference.
        """
        order = np.lexsort([self.weights, np.array(self.batch.strings(), object)])
        lexicon = self.lexicon.take(order.tolist())
        return Training(lexicon, self.encoding, self.batch.take(order), self.weights[order])

    @property
    def total(self) -> float:
        """The weighted number of words."""
        return float(self.weights.sum())

    @property
    def tokens(self) -> Array:
        """(labels,) The weighted count of each label. That of label 0 counts word ends."""
        return ngram_counts(self.batch, self.weights, 1, len(self.encoding.symbols) + 1)

    def summary(self) -> dict[str, Any]:
        """What a model file records of its training data."""
        return {"words": len(self.lexicon), "tokens": self.total}

    def check_length(self, max_length: int | None) -> None:
        """Refuse a maximum length that would make a training word impossible."""
        if max_length is not None:
            check_length(max_length)
            if (longer := np.flatnonzero(self.batch.lengths > max_length)).size:
                raise self.lexicon.error(
                    int(longer[0]),
                    f"this word and {len(longer) - 1:,} more have over {max_length} segments; "
                    f"raise `max_length` to {self.batch.lengths.max()}, or leave it out",
                )

    def observed(self, acceptor: CountedAcceptor, size: int) -> Array:
        """The weighted total of each of `size` parameters' counts in the words."""
        if (rejected := acceptor.table.rejects(self.batch)).any():
            cause = "a constraint's acceptor rejects this word; remove one or the other"
            raise self.lexicon.error(int(rejected.argmax()), cause)
        return acceptor.total(self.batch, self.weights, size)
