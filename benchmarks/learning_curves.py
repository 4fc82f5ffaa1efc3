"""Held-out perplexity against training size, on the BLICK lexicon without stress."""

import argparse
from functools import partial
from typing import Any

import numpy as np

import fsa
import maxent
from benchmarks.common import table
from fsa.pictures.plots import new_axes, new_figure

DRAWS = 5
ADDED = 0.003, 0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 1.0
MODELS: dict[str, list[Any]] = {
    "features": [maxent.fit_pdfa],
    "features, syllables": [partial(maxent.fit_pdfa, syllables=True)],
    "features, counts": [partial(maxent.fit_pdfa, estimator="counts")],
    "features + segment factor": [partial(maxent.fit_pdfa, segment_factor=True)],
    "bigram, best add-k": [partial(maxent.fit_ngram, smoothing="add-k", k=k) for k in ADDED],
    "bigram, Kneser-Ney": [maxent.fit_ngram],
    "bigram, syllables": [partial(maxent.fit_ngram, syllables=True)],
    "5-gram, Kneser-Ney": [partial(maxent.fit_ngram, order=5)],
    "Albright": [maxent.fit_class_bigram],
    "learned grammar": [maxent.learn],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plot", help="where to save the plot")
    path = parser.parse_args().plot
    words = list(fsa.read_lexicon(maxent.public_file("blick-lexicon.txt")).without_stress())
    test, pool = words[::10], [word for index, word in enumerate(words) if index % 10]
    symbols = sum(len(word.split()) + 1 for word in test)
    sizes = [30, 100, 300, 1_000, 3_000, len(pool)]

    def perplexity(fit: Any, size: int) -> float:
        """The mean over seeded random draws of the training words."""
        draws = (
            np.random.default_rng(seed).permutation(pool)[:size].tolist()
            for seed in range(DRAWS if size < len(pool) else 1)
        )
        return float(
            np.mean([np.exp(-fit(draw).score(test).logprob.sum() / symbols) for draw in draws])
        )

    curves = {
        name: [min(perplexity(fit, size) for fit in fits) for size in sizes]
        for name, fits in MODELS.items()
    }
    table(
        ["training words", *(f"{size:,}" for size in sizes)],
        ([name, *(f"{v:,.2f}" for v in values)] for name, values in curves.items()),
    )

    figure = new_figure(7.2, 4)
    axes = new_axes(figure)
    for name, values in curves.items():
        if min(values) < 40:
            axes.plot(sizes, values, "o--" if "gram," in name else "o-", label=name, markersize=3)
    axes.set(xscale="log", xlabel="training words", ylabel="held-out perplexity per symbol")
    axes.set_xticks(sizes, [f"{size:,}" for size in sizes])
    figure.legend(frameon=False, loc="outside right center", fontsize=9)
    fsa.save_picture(figure, path)


if __name__ == "__main__":
    main()
