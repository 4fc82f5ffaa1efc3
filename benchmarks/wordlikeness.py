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
from benchmarks.ratings import SETS, RatedSet
from fsa.arrays import Array
from fsa.models.model import Engine
from fsa.models.wordlikeness import Wordlikeness
from maxent.correlation import spearman
from maxent.evaluation.files import Ratings
from maxent.fitting.similarity import Sharing
from maxent.phonotactics.training import Training
from maxent.wordlikeness.length import syllable_counter
from maxent.wordlikeness.recipe import Recipe, fit_parts, wordlikeness_training

FITS = [
    Recipe(),
    *(Recipe(Sharing(sigma, 1, 0.5, 0.2)) for sigma in (1, 1.5)),
    Recipe(sonority=0),
    *(Recipe(brevity=power, vowel_brevity=power) for power in (0, 2)),
]
TIERS = {
    "vowels": (0, 0.25, 0.5),
    "prosody": (0, 0.5, 1),
    "consonants": (0, 0.25, 0.5),
    "ending": (0, 1, 1.5, 2),
}
FORGIVEN = 0, 0.5, 0.75


@cache
def training(lexicon: str, features: str | None) -> Training:
    return wordlikeness_training(
        fsa.read_lexicon(data(lexicon)), features and data(features), "auto"
    )


@cache
def rated(rated_set: RatedSet) -> Ratings:
    return maxent.read_ratings(rated_set.ratings())


def part_costs(recipe: Recipe) -> Iterator[tuple[dict[str, Array], dict[str, float], Array]]:
    """For each set: each part's penalties, its cost for a syllable, and the words' syllables."""
    fitted = cache(lambda words: fit_parts(words, recipe)[0])
    for rated_set in SETS:
        words = training(rated_set.lexicon, rated_set.features)
        parts, counters = fitted(words), []
        slopes = dict.fromkeys((part.name for part in parts), 0.0)
        if words.encoding.positions:
            counters = [syllable_counter(words.encoding.symbols.vowels)]
            syllables = counters[0].machine.score(words.batch)
            for part in parts:
                slopes[part.name] = np.polyfit(syllables, part.machine.score(words.batch), 1)[0]
        model = Wordlikeness(words.encoding, (*parts, *counters), np.zeros(0))
        costs = model.score(rated(rated_set).words, violations=True)
        yield {name: costs[name].to_numpy() for name in slopes}, slopes, costs.get("length", 0)


def candidates() -> Iterator[tuple[Recipe, list[float]]]:
    """Each recipe, and its ρ on each set. The parts are fitted once for all their weights."""
    for fit in FITS:
        cached = list(part_costs(fit))
        for *tiers, forgiven in product(*TIERS.values(), FORGIVEN):
            weights = {**fit.weights, **dict(zip(TIERS, tiers, strict=True))}
            recipe, figures = replace(fit, weights=weights, forgiven=forgiven), []
            for rated_set, (costs, slopes, syllables) in zip(SETS, cached, strict=True):
                total = sum(recipe.weight(name) * cost for name, cost in costs.items())
                slope = sum(recipe.weight(name) * slope for name, slope in slopes.items())
                scores = np.round(forgiven * slope * np.asarray(syllables) - total, 10)
                figures.append(float(spearman(scores, rated(rated_set).ratings)))
            yield recipe, figures


def row(name: str, recipe: Recipe, figures: Array) -> list[object]:
    sharing = recipe.sharing
    prior = f"{sharing.sigma}, {sharing.before}, {sharing.earlier}, {sharing.own}"
    tiers = ", ".join(str(recipe.weights[tier]) for tier in TIERS)
    settings = prior, recipe.sonority, recipe.brevity, tiers, recipe.forgiven
    return [name, *settings, *(f"{x:.3f}" for x in figures)]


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
    ablations = {
        "default": Recipe(),
        "no length": Recipe(forgiven=0),
        "no sonority": Recipe(sonority=0),
        "no brevity": Recipe(brevity=0, vowel_brevity=0),
    }
    ablations |= {f"no {tier}": Recipe(weights={**Recipe().weights, tier: 0}) for tier in TIERS}
    chosen |= {name: recipes.index(recipe) for name, recipe in ablations.items()}
    header = [
        "chosen",
        "prior",
        "sonority",
        "brevity",
        "tiers",
        "forgiven",
        *(s.name for s in SETS),
    ]
    table(header, (row(name, recipes[best], figures[best]) for name, best in chosen.items()))
    print(f"{len(recipes)} recipes were compared.")


if __name__ == "__main__":
    main()
