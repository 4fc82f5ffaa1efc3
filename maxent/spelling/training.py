"""Fits one direction of a speller to its aligned words."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from fsa.arrays import Array
from fsa.spelling.transducer import Transducer
from maxent.fitting.adagrad import AdaGrad
from maxent.fitting.optimizer import optimize
from maxent.fitting.prior import Prior
from maxent.phonotactics.ngram import fit_sparse_ngram
from maxent.spelling import traits
from maxent.spelling.alignment import PairPaths
from maxent.spelling.growth import grow, with_weights
from maxent.spelling.likelihood import KEPT_BY_DROPOUT, PathLikelihood
from maxent.spelling.recipe import DAMPING, MEMORY_RATE, TEMPERATURE, SpellerRecipe


class TransducerFit:
    """A fit that can go on with more words, once it has been tested on them.

    Args:
        recipe: The cues and the memories.
        aligned: All the words.
        outputs: What is known of each output symbol.
        first: The indices of the paths that will be learned first.
        kinds: (input symbols,) The class of each, unless its commonest output is to say.
    """

    def __init__(
        self,
        recipe: SpellerRecipe,
        aligned: PairPaths,
        outputs: Sequence[traits.Sound],
        first: Array,
        kinds: Array | None = None,
    ) -> None:
        pairs, paths, _ = aligned
        chunks = [tuple(outputs[label - 1] for label in word) for word in pairs.chunks.words()]
        kinds = traits.commonest_kinds(pairs, chunks) if kinds is None else kinds
        classes = traits.input_classes(kinds, pairs, paths.take(first))
        self.cues, rates = grow(recipe.chains, pairs, chunks, paths, classes)
        memories = [
            traits.memory_table(traits.MEMORIES[name], chunks, pairs.counts)
            for name in recipe.memories
        ]
        self.recipe, self.pairs, self.paths = recipe, pairs, paths
        self.likelihood = PathLikelihood(pairs, self.cues, memories, paths)
        size = self.likelihood.size
        rates = np.append(rates, np.full(size - len(rates), MEMORY_RATE, np.float32))
        self.method = AdaGrad(rates, np.full(size, DAMPING, np.float32))
        self.weights, self.learned = np.zeros(size, np.float32), np.zeros(0, np.intp)

    def learn(self, new: Array) -> Transducer:
        """Learn the paths at some indices, among as many old ones so that those stay learned."""
        old = self.likelihood.random.permutation(self.learned)[: len(new)]
        self.likelihood.words, self.learned = np.append(new, old), np.append(self.learned, new)
        flat = Prior(sigma=np.inf, negative=True)
        fit = optimize(
            self.likelihood,
            flat,
            self.weights,
            self.method,
            iterations=self.recipe.epochs(len(self.paths)),
        )
        self.weights = fit.weights
        cues = with_weights(self.cues, KEPT_BY_DROPOUT * fit.weights[: self.likelihood.first_arc])
        ngram = fit_sparse_ngram(self.paths.take(self.learned), self.recipe.order, len(self.pairs))
        memories = self.likelihood.memories_with(fit.weights)
        return Transducer(self.pairs, cues, memories, ngram, TEMPERATURE)
