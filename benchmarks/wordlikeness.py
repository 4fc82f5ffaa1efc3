"""Chooses the wordlikeness recipe by leaving out one set of ratings at a time, and times it."""

import time
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import product
from typing import Any

import numpy as np

import fsa
import maxent
from benchmarks.common import data, random_words, table
from benchmarks.ratings import SETS
from fsa.arrays import Array
from fsa.models.model import Engine
from fsa.models.wordlikeness import Wordlikeness
from maxent.correlation import spearman
from maxent.fitting.similarity import Sharing
from maxent.phonotactics.training import Training
from maxent.wordlikeness.recipe import Recipe, fit_parts, wordlikeness_training

SHARINGS = Sharing(1.5, 1, 0.5, 0.2), Sharing(1, 1, 0.5, 0.2), Sharing(2, 0.7, 0.7, 0.3)
TIERS = {"vowels": (0, 0.25, 0.5), "prosody": (0, 0.25, 0.5), "consonants": (0, 0.25, 0.5)}


@cache
def training(lexicon: str, features: str | None) -> Training:
    return wordlikeness_training(
        fsa.read_lexicon(data(lexicon)), features and data(features), "auto"
    )


def candidates() -> Iterator[tuple[Recipe, list[float]]]:
    """Each recipe, and its ρ on each set. The parts are fitted once for all their weights."""
    fits = [Recipe(sharing) for sharing in SHARINGS] + [Recipe(sonority=0), Recipe(brevity=0)]
    rated = [maxent.read_ratings(rated_set.ratings()) for rated_set in SETS]
    for recipe in fits:
        models, costs = {}, []
        for rated_set, ratings in zip(SETS, rated, strict=True):
            words = training(rated_set.lexicon, rated_set.features)
            if words not in models:
                parts = tuple(fit_parts(words, recipe)[0])
                models[words] = Wordlikeness(words.encoding, parts, np.zeros(0))
            costs.append(models[words].score(ratings.words, violations=True))
        for tiers in product(*TIERS.values()):
            weights = {**recipe.weights, **dict(zip(TIERS, tiers, strict=True))}
            totals = (sum(w * c[name] for name, w in weights.items() if name in c) for c in costs)
            scores = (-np.round(np.asarray(total), 10) for total in totals)
            figures = [float(spearman(s, r.ratings)) for s, r in zip(scores, rated, strict=True)]
            yield replace(recipe, weights=weights), figures


def row(name: str, recipe: Recipe, figures: Array) -> list[object]:
    sharing = recipe.sharing
    prior = f"{sharing.sigma}, {sharing.before}, {sharing.earlier}, {sharing.own}"
    tiers = ", ".join(str(recipe.weights[tier]) for tier in TIERS)
    return [name, prior, recipe.sonority, recipe.brevity, tiers, *(f"{x:.3f}" for x in figures)]


def speed() -> None:
    words = fsa.read_lexicon(data("blick-lexicon.txt"))
    start = time.process_time()
    model = maxent.fit_wordlikeness(words)
    print(f"{len(words):,} words were fitted in {time.process_time() - start:.1f} s.\n")
    rows = []
    counts: dict[Engine, int] = {"table": 200_000, "pynini": 2_000}
    for engine, count in counts.items():
        test = random_words(model.inventory.segments, count)
        model.score(test[:1], engine=engine)
        start = time.process_time()
        model.score(test, engine=engine)
        rows.append([engine, f"{count / (time.process_time() - start):,.0f}"])
    table(["engine", "words a second"], rows)


def main() -> None:
    speed()
    recipes, listed = zip(*candidates(), strict=True)
    figures = np.array(listed)  # (recipes, sets)
    chosen: dict[str, Any] = {
        f"without {rated_set.name}": np.delete(figures, left_out, axis=1).mean(axis=1).argmax()
        for left_out, rated_set in enumerate(SETS)
    }
    chosen["on all"] = figures.mean(axis=1).argmax()
    ablations = {"no sonority": Recipe(sonority=0), "no brevity": Recipe(brevity=0)}
    ablations["no tiers"] = Recipe(weights={**Recipe().weights, **dict.fromkeys(TIERS, 0)})
    chosen |= {name: recipes.index(recipe) for name, recipe in ablations.items()}
    header = ["chosen", "prior", "sonority", "brevity", "tiers", *(s.name for s in SETS)]
    table(header, (row(name, recipes[best], figures[best]) for name, best in chosen.items()))
    print(f"{len(recipes)} recipes were compared.")


if __name__ == "__main__":
    main()
